//! Repositories, and what their latest scan found.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::{DateTime, Utc};
use sqlx::pool::PoolConnection;
use sqlx::types::Json;
use sqlx::{FromRow, PgConnection, Postgres};

use super::{Instructions, Store, storable};
use crate::finding::Finding;
use crate::forge::Repository;
use crate::id::{CommitSha, ForgeRepositoryId, InstallationId, PullNumber, RepositoryId};

#[derive(FromRow)]
pub struct StoredRepository {
    pub id: RepositoryId,
    pub forge: String,
    pub external_id: ForgeRepositoryId,
    pub name: String,
    /// What the operator's grants must match: the name, with `#` and the forge's id if another repository had it first.
    pub granted_name: String,
    pub web_url: Option<String>,
    pub installation_id: Option<InstallationId>,
    pub added_at: DateTime<Utc>,
    #[sqlx(rename = "swept_at")]
    pub comments_read_at: DateTime<Utc>,
    pub hook_key: Option<String>,
    pub instructions: Json<Instructions>,
    pub scanned_commit: Option<CommitSha>,
    pub scan_key: Option<String>,
    pub scan_key_expires_at: Option<DateTime<Utc>>,
    pub providers: Vec<String>,
    pub is_reviewed: bool,
    pub settings_error: Option<String>,
    pub error: Option<String>,
    pub findings: Json<Vec<Finding>>,
}

/// What a rescan needs to know of a repository.
pub struct ListedRepository {
    pub id: RepositoryId,
    pub repository: Repository,
    pub hook_key: Option<String>,
    pub comments_read_at: DateTime<Utc>,
    /// Whether its last scan left nothing to try again.
    pub is_settled: bool,
    /// The numbers of regrade's own, but for those with a box to tick.
    pub open_pulls: Vec<PullNumber>,
}

#[derive(Default)]
pub struct Scan {
    pub commit: CommitSha,
    pub key: Option<String>,
    /// When time alone will change the result.
    pub key_expires_at: Option<DateTime<Utc>>,
    pub providers: Vec<String>,
    pub findings: Vec<Finding>,
    pub is_reviewed: bool,
    pub settings_error: Option<String>,
}

impl StoredRepository {
    pub fn on_forge(&self) -> Repository {
        Repository {
            id: self.external_id.clone(),
            name: self.name.clone(),
            web_url: self.web_url.clone(),
            installation_id: self.installation_id,
            write_condition: None,
        }
    }
}

/// Where the facts about a repository come from.
#[derive(PartialEq)]
pub(super) enum Source {
    Listing,
    /// It may be late or repeated, so it renames none, and is not believed about one that it calls otherwise.
    Webhook,
}

/// Returns regrade's ids, by the forge's name and its own id.
pub(super) async fn upsert_all(
    connection: &mut PgConnection,
    source: Source,
    repositories: impl Iterator<Item = (&str, &Repository)>,
) -> Result<BTreeMap<(String, ForgeRepositoryId), RepositoryId>> {
    // Each once, and in one order, so that two such statements cannot deadlock.
    let sorted: BTreeMap<(&str, &str), &Repository> =
        repositories.map(|(forge, repository)| ((forge, repository.id.as_str()), repository)).collect();
    let sql = "INSERT INTO repositories AS r (forge, external_id, name, web_url, installation_id)
               SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::bigint[])
               ON CONFLICT (forge, external_id) DO UPDATE
               SET (name, web_url, seen_at, is_gone, installation_id) = (
                   SELECT excluded.name, excluded.web_url, now(), false, coalesce(excluded.installation_id, r.installation_id)
                   WHERE $6 OR r.name = excluded.name
                   UNION ALL
                   SELECT r.name, r.web_url, r.seen_at, r.is_gone, r.installation_id WHERE NOT $6 AND r.name <> excluded.name)
               RETURNING forge, external_id, id";
    let (forges, ids): (Vec<&str>, Vec<&str>) = sorted.keys().copied().unzip();
    let (names, urls, installations): (Vec<_>, Vec<_>, Vec<_>) =
        sorted.values().map(|one| (one.name.as_str(), one.web_url.as_deref(), one.installation_id)).collect();
    let query = sqlx::query_as(sql).bind(forges).bind(ids).bind(names).bind(urls).bind(installations);
    let rows: Vec<(String, _, _)> = query.bind(source == Source::Listing).fetch_all(connection).await?;
    Ok(rows.into_iter().map(|(forge, external_id, id)| ((forge, external_id), id)).collect())
}

impl Store {
    /// Marks as gone each repository that the listing lacks, unless a webhook named it while the listing was being made.
    pub async fn record_listing(
        &self,
        forge: &str,
        list: impl Future<Output = Result<Vec<Repository>>>,
    ) -> Result<Vec<ListedRepository>> {
        let started: DateTime<Utc> = self.value(bind!("SELECT now()")).await?;
        let (repositories, mut connection) = (list.await?, self.pool.acquire().await?);
        let named = repositories.iter().map(|repository| (forge, repository));
        let ids = upsert_all(&mut connection, Source::Listing, named).await?;
        let by_id: BTreeMap<RepositoryId, Repository> =
            repositories.into_iter().map(|one| (ids[&(forge.to_owned(), one.id.clone())], one)).collect();
        let sql = "UPDATE repositories SET is_gone = true WHERE forge = $1 AND seen_at < $2";
        bind!(sql, forge, started).execute(&mut *connection).await?;
        let sql = "SELECT hook_key, swept_at,
                          scan_key IS NOT NULL AND error IS NULL
                              AND NOT EXISTS (SELECT FROM attempts WHERE repository_id = r.id AND status = 'failed'),
                          ARRAY(SELECT number FROM pulls WHERE repository_id = r.id AND is_open AND number IS NOT NULL
                                EXCEPT SELECT pull_number FROM runs WHERE repository_id = r.id AND manual + review > 0)
                   FROM repositories r WHERE id = ANY($1) ORDER BY id";
        let rows = sqlx::query_as(sql).bind(by_id.keys().collect::<Vec<_>>()).fetch_all(&mut *connection).await?;
        let join = |((id, repository), (hook_key, comments_read_at, is_settled, open_pulls))| ListedRepository {
            id,
            repository,
            hook_key,
            comments_read_at,
            is_settled,
            open_pulls,
        };
        Ok(by_id.into_iter().zip(rows).map(join).collect())
    }

    pub async fn record_comments_read(&self, id: RepositoryId, started: DateTime<Utc>) -> Result<()> {
        self.execute(bind!("UPDATE repositories SET swept_at = $2 WHERE id = $1", id, started)).await
    }

    /// The numbers of regrade's own, and what people have asked for.
    pub async fn open_pulls_and_instructions(&self, id: RepositoryId) -> Result<(Vec<PullNumber>, Instructions)> {
        let sql = "SELECT ARRAY(SELECT number FROM pulls WHERE repository_id = $1 AND is_open AND number IS NOT NULL ORDER BY 1),
                          instructions
                   FROM repositories WHERE id = $1";
        let (open, Json(instructions)) = self.one(bind!(sql, id)).await?;
        Ok((open, instructions))
    }

    pub async fn record_hook(&self, id: RepositoryId, key: &str) -> Result<()> {
        self.execute(bind!("UPDATE repositories SET hook_key = $2 WHERE id = $1", id, key)).await
    }

    /// `None` for one that is gone.
    pub async fn repository(&self, id: RepositoryId) -> Result<Option<StoredRepository>> {
        let sql = "SELECT r.*, granted_name(r),
                          (SELECT coalesce(jsonb_agg(f ORDER BY file, line), '[]') FROM findings f WHERE repository_id = r.id) AS findings
                   FROM repositories r WHERE NOT is_gone AND id = $1";
        self.optional(bind!(sql, id)).await
    }

    /// The ids and forges of the repositories that the operator means by that name, or with that id on their forge.
    pub async fn find_repositories(
        &self,
        name: Option<&str>,
        external_id: Option<&ForgeRepositoryId>,
    ) -> Result<Vec<(RepositoryId, String)>> {
        let sql = "SELECT id, forge FROM repositories r
                   WHERE NOT is_gone AND (starts_with(lower($1), lower(name)) AND lower(granted_name(r)) = lower($1)
                                          OR external_id = $2)";
        self.all(bind!(sql, name, external_id)).await
    }

    /// Keeps other processes, `--once` runs included, off the repository until the connection is dropped.
    pub async fn lock_repository(&self, id: RepositoryId) -> Result<PoolConnection<Postgres>> {
        let mut connection = self.locks.acquire().await?;
        bind!("SELECT pg_advisory_lock(hashtextextended('regrade repository', $1))", id)
            .execute(&mut *connection)
            .await?;
        Ok(connection)
    }

    /// Returns once the lock is gone, as it is after a restart of Postgres. Another process may then take it.
    pub async fn loss_of(lock: Option<&mut PgConnection>) -> anyhow::Error {
        let Some(lock) = lock else { return std::future::pending().await };
        loop {
            tokio::time::sleep(std::time::Duration::from_secs(2)).await;
            if let Err(error) = sqlx::Connection::ping(lock).await {
                return anyhow::Error::from(error).context("the connection that held the repository's lock was lost");
            }
        }
    }

    pub async fn record_scan(&self, id: RepositoryId, scan: &Scan) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let update = "UPDATE repositories SET scanned_commit = $2, scan_key = $3, providers = $4, is_reviewed = $5, settings_error = $6,
                          scan_key_expires_at = $7
                      WHERE id = $1";
        bind!(
            update,
            id,
            &scan.commit,
            &scan.key,
            &scan.providers,
            scan.is_reviewed,
            &scan.settings_error,
            scan.key_expires_at
        )
        .execute(&mut *transaction)
        .await?;
        bind!("DELETE FROM findings WHERE repository_id = $1", id).execute(&mut *transaction).await?;
        let sql = "INSERT INTO findings (repository_id, rule, outcome, file, line, message, remedy)
                   SELECT $1, rule, outcome, file, line, message, remedy FROM jsonb_populate_recordset(NULL::findings, $2)";
        bind!(sql, id, Json(&scan.findings)).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Notes that the repository was looked at just now, and what went wrong if anything did.
    pub async fn record_check(&self, id: RepositoryId, error: Option<&str>) -> Result<()> {
        let sql = "UPDATE repositories SET scanned_at = now(), error = $2 WHERE id = $1";
        self.execute(bind!(sql, id, error.map(storable))).await
    }
}
