//! What keeps a long-running service in order: whose turn it is to rescan, old rows, and the state of the queue.

use std::time::Duration;

use anyhow::Result;
use graphile_worker::worker_utils::types::CleanupTask;
use sqlx::FromRow;

use super::Store;

#[derive(FromRow)]
pub struct Backlog {
    pub running: f64,
    pub due: f64,
    pub later: f64,
    pub failed: f64,
    pub set_aside: f64,
    /// In seconds, among those that are due.
    pub longest_wait: f64,
}

impl Store {
    /// False if some process began a rescan of the forge within `period`.
    pub async fn claim_rescan(&self, forge: &str, period: Duration) -> Result<bool> {
        // A little less than the period, since the database's clock is not the one that the process slept by.
        let sql = "INSERT INTO rescans VALUES ($1, now()) ON CONFLICT (forge) DO UPDATE SET started_at = now()
                   WHERE $2 = 0 OR extract(epoch FROM now() - rescans.started_at) >= 0.9 * $2";
        Ok(bind!(sql, forge, period.as_secs_f64()).execute(&self.pool).await?.rows_affected() > 0)
    }

    /// Jobs look up a branch's latest run, the latest that was pushed, the latest that regrade proposed, and that of
    /// each pull request. Those stay, as do the ones that the dashboard links to.
    pub async fn forget_old_runs(&self, age: Duration) -> Result<()> {
        let sql = "DELETE FROM runs r
                   WHERE extract(epoch FROM now() - created_at) > $1 AND NOT is_merging
                     AND EXISTS (SELECT FROM runs newer
                                 WHERE (newer.repository_id, newer.branch) = (r.repository_id, r.branch)
                                   AND newer.id > r.id AND newer.created_at >= r.created_at
                                   AND (r.head_commit IS NULL OR newer.head_commit IS NOT NULL)
                                   AND (r.modules = '{}' OR newer.modules <> '{}')
                                   AND (r.pull_number IS NULL OR newer.pull_number = r.pull_number))
                     AND NOT EXISTS (SELECT FROM proposals WHERE repository_id = r.repository_id AND run_id = r.id)
                     AND NOT EXISTS (SELECT FROM usages WHERE repository_id = r.repository_id AND run_id = r.id)
                     AND NOT EXISTS (SELECT FROM tasks WHERE repository_id = r.repository_id AND run_id = r.id)";
        self.execute(bind!(sql, age.as_secs_f64())).await
    }

    /// No forge repeats a delivery after a week, and the rescan takes the place of jobs that gave up.
    pub async fn tidy(&self) -> Result<()> {
        self.jobs().cleanup(&[CleanupTask::DeletePermanentlyFailedJobs]).await?;
        sqlx::raw_sql(
            "DELETE FROM deliveries WHERE received_at < now() - interval '8 days';
             DELETE FROM sessions WHERE expires_at < now();
             DELETE FROM shifts WHERE day < current_date - 91;
             DELETE FROM starts WHERE started_at < now() - interval '30 days';
             DELETE FROM attempts WHERE started_at < now() - interval '30 days'
                 AND NOT (status = 'failed' AND key IN (SELECT key FROM starts WHERE is_set_aside));
             DELETE FROM ticks WHERE received_at < now() - interval '8 days';
             DELETE FROM written w WHERE written_at < now() - interval '1 year'
                 AND NOT EXISTS (SELECT FROM pulls p WHERE p.repository_id = w.repository_id AND number = pull_number);
             DELETE FROM commands WHERE received_at < now() - interval '8 days';
             DELETE FROM plans p WHERE reported_at < now() - interval '30 days'
                 AND NOT EXISTS (SELECT FROM runs r WHERE r.repository_id = p.repository_id AND head_commit = commit);
             DELETE FROM applies WHERE reported_at < now() - interval '30 days';
             DELETE FROM pulls WHERE NOT is_open AND NOT is_newly_closed AND opened_at < now() - interval '1 hour'",
        )
        .execute(&self.pool)
        .await?;
        Ok(())
    }

    pub async fn backlog(&self) -> Result<Backlog> {
        let sql = "SELECT count(*) FILTER (WHERE state = 'running')::float8 AS running,
                          count(*) FILTER (WHERE state = 'due')::float8 AS due,
                          count(*) FILTER (WHERE state = 'later')::float8 AS later,
                          count(*) FILTER (WHERE state = 'failed')::float8 AS failed,
                          (SELECT count(*) FROM starts LEFT JOIN repositories r ON r.id = repository_id
                           WHERE is_set_aside AND is_gone IS NOT true)::float8 AS set_aside,
                          coalesce(extract(epoch FROM now() - min(run_at) FILTER (WHERE state = 'due')), 0)::float8 AS longest_wait
                   FROM (SELECT run_at, CASE WHEN locked_at IS NOT NULL THEN 'running'
                                             WHEN attempts >= max_attempts THEN 'failed'
                                             WHEN run_at > now() THEN 'later' ELSE 'due' END AS state
                         FROM graphile_worker.jobs) AS jobs";
        Ok(sqlx::query_as(sql).fetch_one(&self.readers).await?)
    }
}
