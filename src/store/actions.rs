//! Retrying a job from the dashboard. It is recorded in the transaction that carries it out.

use anyhow::Result;
use sqlx::types::Json;

use super::{Job, Store};

impl Store {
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
