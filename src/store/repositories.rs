//! Repositories, and what their latest scan found.

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{ConnectOptions, FromRow, PgConnection};

use super::{Store, storable};
use crate::finding::Finding;
use crate::forge::Repository;

#[derive(FromRow, Serialize)]
pub struct StoredRepository {
    pub id: i64,
    pub forge: String,
    #[serde(skip)]
    pub external_id: String,
    pub name: String,
    pub web_url: Option<String>,
    #[serde(skip)]
    pub installation_id: Option<i64>,
    pub scanned_commit: Option<String>,
    pub scanned_at: Option<DateTime<Utc>>,
    #[serde(skip)]
    pub scan_key: Option<String>,
    pub providers: Vec<String>,
    pub error: Option<String>,
    pub findings: Json<Vec<Finding>>,
}

pub struct Scan {
    pub commit: String,
    pub key: Option<String>,
    pub providers: Vec<String>,
    pub findings: Vec<Finding>,
}

impl StoredRepository {
    pub fn on_forge(&self) -> Repository {
        Repository {
            id: self.external_id.clone(),
            name: self.name.clone(),
            web_url: self.web_url.clone(),
            installation_id: self.installation_id,
        }
    }
}

pub(super) async fn upsert(connection: &mut PgConnection, forge: &str, repository: &Repository) -> Result<i64> {
    let query = sqlx::query_scalar(
        "INSERT INTO repositories (forge, external_id, name, web_url, installation_id) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (forge, external_id) DO UPDATE
         SET name = $3, web_url = $4, installation_id = coalesce($5, repositories.installation_id)
         RETURNING id",
    );
    let Repository { id, name, web_url, installation_id } = repository;
    Ok(query.bind(forge).bind(id).bind(name).bind(web_url).bind(installation_id).fetch_one(connection).await?)
}

impl Store {
    pub async fn add_repository(&self, forge: &str, repository: &Repository) -> Result<i64> {
        upsert(&mut *self.pool.acquire().await?, forge, repository).await
    }

    /// One repository, or all.
    pub async fn repositories(&self, only: Option<i64>) -> Result<Vec<StoredRepository>> {
        let query = sqlx::query_as(
            "SELECT r.*, (SELECT coalesce(jsonb_agg(f ORDER BY file, line), '[]') FROM findings f WHERE repository_id = r.id) AS findings
             FROM repositories r WHERE $1::bigint IS NULL OR id = $1 ORDER BY forge, name",
        );
        Ok(query.bind(only).fetch_all(&self.pool).await?)
    }

    /// Keeps other processes, `--once` runs included, off the repository until the connection is dropped.
    pub async fn lock_repository(&self, id: i64) -> Result<PgConnection> {
        let mut connection = self.pool.connect_options().connect().await?;
        sqlx::query("SELECT pg_advisory_lock(hashtextextended('regrade repository', $1))")
            .bind(id)
            .execute(&mut connection)
            .await?;
        Ok(connection)
    }

    pub async fn record_scan(&self, id: i64, scan: &Scan) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        sqlx::query("UPDATE repositories SET scanned_commit = $2, scan_key = $3, providers = $4 WHERE id = $1")
            .bind(id)
            .bind(&scan.commit)
            .bind(&scan.key)
            .bind(&scan.providers)
            .execute(&mut *transaction)
            .await?;
        sqlx::query("DELETE FROM findings WHERE repository_id = $1").bind(id).execute(&mut *transaction).await?;
        sqlx::query(
            "INSERT INTO findings (repository_id, rule, outcome, file, line, message, remedy)
             SELECT $1, rule, outcome, file, line, message, remedy FROM jsonb_populate_recordset(NULL::findings, $2)",
        )
        .bind(id)
        .bind(Json(&scan.findings))
        .execute(&mut *transaction)
        .await?;
        Ok(transaction.commit().await?)
    }

    /// Notes that the repository was looked at just now, and what went wrong if anything did.
    pub async fn record_visit(&self, id: i64, error: Option<&str>) -> Result<()> {
        let query = sqlx::query("UPDATE repositories SET scanned_at = now(), error = $2 WHERE id = $1");
        query.bind(id).bind(error.map(storable)).execute(&self.pool).await?;
        Ok(())
    }
}
