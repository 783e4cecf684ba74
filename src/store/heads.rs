//! The branches whose verdict is about a commit that regrade did not propose.

use anyhow::Result;

use super::Store;
use crate::id::{CommitSha, RepositoryId};

impl Store {
    /// The commit that its verdict is about.
    pub async fn followed_head(&self, repository_id: RepositoryId, branch: &str) -> Result<Option<CommitSha>> {
        let sql = "SELECT commit FROM heads WHERE repository_id = $1 AND branch = $2";
        Ok(self.values(bind!(sql, repository_id, branch)).await?.pop())
    }

    pub async fn follow_head(&self, repository_id: RepositoryId, branch: &str, commit: &CommitSha) -> Result<()> {
        let sql = "INSERT INTO heads VALUES ($1, $2, $3) ON CONFLICT (repository_id, branch) DO UPDATE SET commit = $3";
        self.execute(bind!(sql, repository_id, branch, commit)).await
    }

    pub async fn forget_head(&self, repository_id: RepositoryId, branch: &str) -> Result<()> {
        self.execute(bind!("DELETE FROM heads WHERE repository_id = $1 AND branch = $2", repository_id, branch)).await
    }

    pub async fn forget_heads_except(&self, repository_id: RepositoryId, branches: &[&str]) -> Result<()> {
        let sql = "DELETE FROM heads WHERE repository_id = $1 AND branch <> ALL($2)";
        self.execute(bind!(sql, repository_id, branches)).await
    }

    /// Kept apart from the settings, since it must also be known while they cannot be read.
    pub async fn record_auto_merge(&self, repository_id: RepositoryId, is_on: bool) -> Result<()> {
        let sql = "UPDATE repositories SET has_auto_merge = $2 WHERE id = $1 AND has_auto_merge <> $2";
        self.execute(bind!(sql, repository_id, is_on)).await
    }

    pub async fn has_auto_merge(&self, repository_id: RepositoryId) -> Result<bool> {
        self.value(bind!("SELECT has_auto_merge FROM repositories WHERE id = $1", repository_id)).await
    }
}
