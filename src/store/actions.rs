//! What people do on the dashboard. Each action is recorded in the transaction that carries it out.

use anyhow::Result;
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Job, Store};

#[derive(Debug, FromRow)]
pub struct Rollout {
    pub provider: String,
    pub series: Vec<String>,
    pub is_paused: bool,
    /// Makes each change of mind a reason to scan again.
    #[expect(dead_code, reason = "it is read as part of a scan's key")]
    changed_at: chrono::DateTime<chrono::Utc>,
}

impl Store {
    pub async fn rollouts(&self, repository_id: i64) -> Result<Vec<Rollout>> {
        let query = sqlx::query_as("SELECT * FROM rollouts WHERE repository_id = $1 ORDER BY provider");
        Ok(query.bind(repository_id).fetch_all(&self.pool).await?)
    }

    /// Starts or pauses a provider's rollout in repositories that `actor` was found to have write access to.
    pub async fn steer_rollout(&self, actor: &str, provider: &str, ids: &[i64], is_paused: bool) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let query = sqlx::query(
            "WITH recorded AS (INSERT INTO actions (repository_id, actor, action, subject)
                               SELECT unnest($3), $1, CASE WHEN $4 THEN 'pause' ELSE 'start' END, $2)
             INSERT INTO rollouts (repository_id, provider, series, is_paused)
             SELECT repository_id, $2, array_agg(DISTINCT series), $4 FROM proposals
             WHERE repository_id IN (SELECT unnest($3)) AND provider = $2 AND series IS NOT NULL GROUP BY 1
             ON CONFLICT (repository_id, provider) DO UPDATE SET series = excluded.series, is_paused = $4, changed_at = now()",
        );
        query.bind(actor).bind(provider).bind(ids).bind(is_paused).execute(&mut *transaction).await?;
        self.add_all(&mut transaction, ids.iter().map(|id| Job::Scan { repository_id: *id }).collect()).await?;
        Ok(transaction.commit().await?)
    }

    /// Queues the job of a failed attempt again. False if it is not failed, or no longer.
    pub async fn retry(&self, actor: &str, attempt: i64) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        let query = sqlx::query_scalar(
            "WITH taken AS (UPDATE attempts SET status = 'retried' WHERE id = $2 AND status = 'failed' RETURNING *),
             recorded AS (INSERT INTO actions (repository_id, actor, action, subject)
                          SELECT repository_id, $1, 'retry', id::text FROM taken)
             SELECT job FROM taken",
        );
        let job: Option<Json<Job>> = query.bind(actor).bind(attempt).fetch_optional(&mut *transaction).await?;
        let Some(Json(job)) = job else { return Ok(false) };
        sqlx::query("DELETE FROM starts WHERE key = $1").bind(job.key()).execute(&mut *transaction).await?;
        self.add(&mut transaction, job, None).await?;
        transaction.commit().await?;
        Ok(true)
    }
}
