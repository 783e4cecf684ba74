//! When regrade first saw each release.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::{DateTime, Utc};
use semver::Version;

use super::Store;

impl Store {
    /// By version. Those that are new count from now.
    pub async fn first_seen(
        &self,
        provider: &str,
        versions: &BTreeSet<Version>,
    ) -> Result<BTreeMap<String, DateTime<Utc>>> {
        let versions: Vec<String> = versions.iter().map(Version::to_string).collect();
        let insert =
            sqlx::query("INSERT INTO releases (provider, version) SELECT $1, unnest($2) ON CONFLICT DO NOTHING");
        insert.bind(provider).bind(versions).execute(&self.pool).await?;
        let query = sqlx::query_as("SELECT version, first_seen_at FROM releases WHERE provider = $1");
        Ok(query.bind(provider).fetch_all(&self.pool).await?.into_iter().collect())
    }
}
