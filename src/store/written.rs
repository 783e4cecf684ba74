//! What regrade wrote on its own pull requests, by which it knows what people have changed there.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Store, storable};
use crate::id::{PullNumber, RepositoryId};
use crate::proof::Grade;

/// The latest few of each, newest first, and without anything that people wrote.
#[derive(Default, FromRow)]
pub struct Written {
    pub titles: Vec<String>,
    pub descriptions: Vec<String>,
    pub draft: Json<DraftState>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DraftState {
    /// Whether it was a draft after regrade's last write. `None` while a write may be under way.
    pub left_as: Option<bool>,
    /// Whether a person has made it a draft, or marked it ready.
    pub chosen: Option<bool>,
    /// The grade that was last shown, and how many places then needed a person.
    pub shown: Option<(Grade, usize)>,
}

impl Store {
    pub async fn written(&self, repository_id: RepositoryId, number: PullNumber) -> Result<Written> {
        let sql = "SELECT * FROM written WHERE repository_id = $1 AND pull_number = $2";
        Ok(self.optional(bind!(sql, repository_id, number)).await?.unwrap_or_default())
    }

    pub async fn record_written(
        &self,
        repository_id: RepositoryId,
        number: PullNumber,
        title: &str,
        description: &str,
    ) -> Result<()> {
        let sql = "INSERT INTO written AS w VALUES ($1, $2, ARRAY[$3], ARRAY[$4])
                   ON CONFLICT (repository_id, pull_number) DO UPDATE
                   SET titles = (ARRAY[$3] || array_remove(w.titles, $3))[1:6], written_at = now(),
                       descriptions = (ARRAY[$4] || array_remove(w.descriptions, $4))[1:6]";
        self.execute(bind!(sql, repository_id, number, storable(title), storable(description))).await
    }

    pub async fn record_draft(&self, repository_id: RepositoryId, number: PullNumber, draft: DraftState) -> Result<()> {
        let sql = "UPDATE written SET draft = $3 WHERE repository_id = $1 AND pull_number = $2";
        self.execute(bind!(sql, repository_id, number, Json(draft))).await
    }
}
