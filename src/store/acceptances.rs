//! The tasks that people have accepted, and the ticks that webhooks told of.

use anyhow::Result;
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Store, storable};
use crate::forge::{Tick, User};
use crate::id::{PullNumber, RepositoryId};

#[derive(Clone, FromRow)]
pub struct Acceptance {
    pub id: i64,
    /// The id of an `OpenTask`.
    pub task: String,
    pub login: String,
    /// `None` for a tick.
    pub reason: Option<String>,
}

impl Store {
    /// Also those whose code has changed since.
    pub async fn acceptances(&self, repository_id: RepositoryId, number: PullNumber) -> Result<Vec<Acceptance>> {
        let sql = "SELECT * FROM acceptances WHERE repository_id = $1 AND pull_number = $2 ORDER BY id";
        self.all(bind!(sql, repository_id, number)).await
    }

    /// A reason takes the place of what was recorded before. A tick does not.
    pub async fn accept(
        &self,
        repository_id: RepositoryId,
        number: PullNumber,
        task: &str,
        user: &User,
        reason: Option<&str>,
    ) -> Result<()> {
        let sql = "INSERT INTO acceptances (repository_id, pull_number, task, user_id, login, reason)
                   VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (repository_id, pull_number, task) DO UPDATE
                   SET id = DEFAULT, user_id = $4, login = $5, reason = $6, accepted_at = now() WHERE $6 IS NOT NULL";
        self.execute(bind!(sql, repository_id, number, task, user.id, &user.login, reason.map(storable))).await
    }

    pub async fn forget_acceptance(&self, id: i64) -> Result<()> {
        self.execute(bind!("DELETE FROM acceptances WHERE id = $1", id)).await
    }

    /// Oldest first.
    pub async fn delivered_ticks(&self, repository_id: RepositoryId, number: PullNumber) -> Result<Vec<Tick>> {
        let sql = "SELECT tick FROM ticks WHERE repository_id = $1 AND pull_number = $2 ORDER BY id";
        let ticks: Vec<Json<Tick>> = self.values(bind!(sql, repository_id, number)).await?;
        Ok(ticks.into_iter().map(|tick| tick.0).collect())
    }

    /// So that none is taken for a later tick, whose own webhook is lost.
    pub async fn forget_ticks(&self, repository_id: RepositoryId, number: PullNumber, task: &str) -> Result<()> {
        let sql = "DELETE FROM ticks WHERE repository_id = $1 AND pull_number = $2 AND tick->>'text' = $3";
        self.execute(bind!(sql, repository_id, number, task)).await
    }

    /// Whether one of regrade's open pull requests has a box that someone may have ticked.
    pub async fn has_open_tasks(&self, repository_id: RepositoryId) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM pulls p JOIN runs r USING (repository_id)
                                  WHERE repository_id = $1 AND is_open AND pull_number = number AND manual + review > 0)";
        self.value(bind!(sql, repository_id)).await
    }
}
