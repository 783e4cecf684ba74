//! The count of regrade's pull requests, against the limits.

use anyhow::Result;
use sqlx::PgConnection;

use super::{Store, StoredRepository};
use crate::config::Limits;
use crate::forge::PullRequest;
use crate::id::{PullNumber, RepositoryId};

pub enum Limit {
    Repository,
    Organisation,
    Hourly,
}

impl Store {
    /// Takes `open` for all that is open in the repository, which also frees places that were reserved in vain.
    pub async fn record_open_pulls(&self, repository_id: RepositoryId, open: &[PullRequest]) -> Result<()> {
        let sql = "WITH listed AS (SELECT * FROM unnest($2::text[], $3::bigint[], $4::timestamptz[]) AS t(branch, number, opened_at)),
                   unused AS (DELETE FROM pulls WHERE repository_id = $1 AND number IS NULL),
                   closed AS (UPDATE pulls SET is_open = false, is_newly_closed = is_newly_closed OR is_open
                              WHERE repository_id = $1 AND number IS NOT NULL AND number <> ALL($3))
                   INSERT INTO pulls (repository_id, branch, number, opened_at) SELECT DISTINCT $1, * FROM listed
                   ON CONFLICT (repository_id, number) DO UPDATE SET is_open = true, is_newly_closed = false";
        let (branches, numbers, times): (Vec<_>, Vec<_>, Vec<_>) =
            open.iter().map(|pull| (pull.branch.as_str(), pull.number, pull.created_at)).collect();
        self.execute(bind!(sql, repository_id, branches, numbers, times)).await
    }

    /// Keeps a place for a new pull request, or names the limit that is reached. An organisation is the first part
    /// of a repository's name.
    pub async fn reserve_pull(
        &self,
        repository: &StoredRepository,
        branch: &str,
        max_open: u32,
        limits: Limits,
    ) -> Result<Option<Limit>> {
        let mut transaction = self.pool.begin().await?;
        sqlx::query("SELECT pg_advisory_xact_lock(hashtext('regrade limits'))").execute(&mut *transaction).await?;
        if let Some(limit) = limit_reached(&mut transaction, repository, max_open, limits).await? {
            return Ok(Some(limit));
        }
        let insert = "INSERT INTO pulls (repository_id, branch) VALUES ($1, $2)";
        bind!(insert, repository.id, branch).execute(&mut *transaction).await?;
        transaction.commit().await?;
        Ok(None)
    }

    /// Whether the repository's organisation is at one of its limits.
    pub async fn is_organisation_at_limit(&self, repository: &StoredRepository, limits: Limits) -> Result<bool> {
        Ok(limit_reached(&mut *self.pool.acquire().await?, repository, u32::MAX, limits).await?.is_some())
    }

    /// Ends a reservation: the pull request was opened, or it will not be.
    pub async fn settle_pull(
        &self,
        repository_id: RepositoryId,
        branch: &str,
        number: Option<PullNumber>,
    ) -> Result<()> {
        let sql = "WITH used AS (DELETE FROM pulls WHERE repository_id = $1 AND branch = $2 AND number IS NULL)
                   INSERT INTO pulls (repository_id, branch, number) SELECT $1, $2, $3 WHERE $3 IS NOT NULL
                   ON CONFLICT DO NOTHING";
        self.execute(bind!(sql, repository_id, branch, number)).await
    }

    /// Those that were open when regrade last dealt with them.
    pub async fn newly_closed_pulls(&self, repository_id: RepositoryId) -> Result<Vec<PullNumber>> {
        let sql = "SELECT number FROM pulls WHERE repository_id = $1 AND is_newly_closed ORDER BY 1";
        self.values(bind!(sql, repository_id)).await
    }

    pub async fn record_declined(
        &self,
        repository_id: RepositoryId,
        number: PullNumber,
        is_declined: bool,
    ) -> Result<()> {
        let sql = "UPDATE runs SET is_declined = $3 WHERE repository_id = $1 AND pull_number = $2 AND modules <> '{}'";
        self.execute(bind!(sql, repository_id, number, is_declined)).await
    }

    /// regrade has closed it, or has dealt with its closing.
    pub async fn record_closed_pull(&self, repository_id: RepositoryId, number: PullNumber) -> Result<()> {
        let sql = "UPDATE pulls SET is_open = false, is_newly_closed = false WHERE repository_id = $1 AND number = $2";
        self.execute(bind!(sql, repository_id, number)).await
    }
}

async fn limit_reached(
    connection: &mut PgConnection,
    repository: &StoredRepository,
    max_open: u32,
    limits: Limits,
) -> Result<Option<Limit>> {
    let count = "SELECT count(*) FILTER (WHERE is_open AND r.id = $1), count(*) FILTER (WHERE is_open),
                        count(*) FILTER (WHERE opened_at > now() - interval '1 hour')
                 FROM pulls JOIN repositories r ON r.id = repository_id
                 WHERE NOT is_gone AND forge = $2 AND lower(split_part(name, '/', 1)) = lower(split_part($3, '/', 1))";
    let count = sqlx::query_as(count).bind(repository.id).bind(&repository.forge).bind(&repository.name);
    let (here, open, recent): (i64, i64, i64) = count.fetch_one(connection).await?;
    let usage = [
        (Limit::Repository, here, max_open),
        (Limit::Organisation, open, limits.open),
        (Limit::Hourly, recent, limits.hourly),
    ];
    Ok(usage.into_iter().find(|(_, used, allowed)| *used >= i64::from(*allowed)).map(|(limit, ..)| limit))
}
