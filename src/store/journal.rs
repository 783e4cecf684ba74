//! Each attempt at a job, with its steps and its log.

use anyhow::Result;
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::Serialize;
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Job, Store, storable};

/// Beyond those that made a run.
const ATTEMPTS_KEPT: i64 = 10;

#[derive(Clone, FromRow, Serialize, JsonSchema)]
pub struct LogLine {
    pub at: DateTime<Utc>,
    /// `step`, `output`, `warning` or `error`. A step lasts until the next one.
    pub level: String,
    /// Null where the line is about the whole repository.
    pub branch: Option<String>,
    pub text: String,
}

impl Store {
    pub async fn begin_attempt(&self, job: &Job, started_at: DateTime<Utc>) -> Result<i64> {
        self.supersede_attempts(job).await?;
        let query = sqlx::query_scalar(
            "WITH old AS (DELETE FROM attempts WHERE id IN (
                 SELECT id FROM attempts WHERE repository_id = $1 AND run_ids = '{}' AND status NOT IN ('running', 'failed')
                 ORDER BY id DESC OFFSET $5))
             INSERT INTO attempts (repository_id, job, key, started_at) VALUES ($1, $2, $3, $4) RETURNING id",
        );
        let query = query.bind(job.repository_id()).bind(Json(job)).bind(job.key()).bind(started_at);
        Ok(query.bind(ATTEMPTS_KEPT).fetch_one(&self.pool).await?)
    }

    /// One job never runs twice at once, so an earlier attempt that seems to be running was cut short.
    pub async fn supersede_attempts(&self, job: &Job) -> Result<()> {
        let query = sqlx::query(
            "UPDATE attempts SET status = CASE status WHEN 'failed' THEN 'retried' ELSE 'interrupted' END,
                 finished_at = coalesce(finished_at, (SELECT max(at) FROM log_lines WHERE attempt_id = id), started_at)
             WHERE key = $1 AND status IN ('running', 'failed')",
        );
        query.bind(job.key()).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn add_log_lines(&self, attempt: i64, lines: &[LogLine]) -> Result<()> {
        if lines.is_empty() {
            return Ok(());
        }
        let query = sqlx::query(
            "INSERT INTO log_lines (attempt_id, at, level, branch, text)
             SELECT $1, * FROM unnest($2::timestamptz[], $3::text[], $4::text[], $5::text[])",
        );
        let (times, levels, branches, texts): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = lines
            .iter()
            .map(|line| (line.at, line.level.as_str(), line.branch.as_deref(), storable(&line.text)))
            .collect();
        query.bind(attempt).bind(times).bind(levels).bind(branches).bind(texts).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn link_run(&self, attempt: i64, run_id: i64) -> Result<()> {
        let query = sqlx::query("UPDATE attempts SET run_ids = array_remove(run_ids, $2) || $2 WHERE id = $1");
        query.bind(attempt).bind(run_id).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn end_attempt(&self, attempt: i64, status: &str, error: Option<&str>) -> Result<()> {
        let query = sqlx::query("UPDATE attempts SET status = $2, error = $3, finished_at = now() WHERE id = $1");
        query.bind(attempt).bind(status).bind(error.map(storable)).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn log_lines(&self, attempt: i64) -> Result<Vec<LogLine>> {
        let query = sqlx::query_as("SELECT * FROM log_lines WHERE attempt_id = $1 ORDER BY position");
        Ok(query.bind(attempt).fetch_all(&self.pool).await?)
    }
}
