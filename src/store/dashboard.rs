//! What the dashboard shows of one repository: what its scan saw, and the states that follow from that and its runs.

use anyhow::Result;
use chrono::{DateTime, Utc};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Store, storable_json};
use crate::id::{RepositoryId, RunId};

/// A root module on its way to the target. Gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "state", rename_all = "lowercase")]
#[derive(strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Failed,
    Manual,
    Blocked,
    Review,
    Ready,
    Waiting,
    Unknown,
    Ignored,
    Current,
}

/// What a pull request's evidence comes to. Gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "verdict", rename_all = "lowercase")]
#[derive(strum::IntoStaticStr, strum::VariantNames, strum::EnumIter)]
#[strum(serialize_all = "lowercase")]
pub enum Grade {
    Destroys,
    Failed,
    Manual,
    Review,
    Unproved,
    Ready,
}

/// Why something needs a person. Most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, sqlx::Type)]
#[serde(rename_all = "lowercase")]
#[sqlx(type_name = "text", rename_all = "lowercase")]
#[derive(strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
pub enum Need {
    Destroys,
    Failed,
    Manual,
    Blocked,
    Review,
}

#[derive(Default, Serialize)]
pub struct DashboardState {
    pub roots: Vec<Root>,
    pub usages: Vec<Usage>,
    pub proposals: Vec<Proposal>,
    pub tasks: Vec<Task>,
    /// Whatever else the sums depend on.
    #[serde(skip)]
    pub basis: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Root {
    pub dir: String,
    pub state: State,
    pub tool: String,
    pub required_version: Option<String>,
    pub calls: Vec<String>,
    /// Gravest first.
    #[serde(default)]
    pub remote_modules: Vec<ModuleUsage>,
}

/// A remote module's release in one root module.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct ModuleUsage {
    /// As `calls` has it.
    pub call: String,
    pub version: Option<String>,
    pub target: Option<String>,
    pub state: State,
    pub causes: Vec<String>,
    /// The run of the pull request that moves it.
    pub run_id: Option<RunId>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Usage {
    pub dir: String,
    pub provider: String,
    pub version: Option<String>,
    pub series: Option<String>,
    pub target: Option<String>,
    pub state: State,
    /// Worded alike in every repository, so that they can be counted. Backticks mark code.
    pub causes: Vec<String>,
    pub run_id: Option<RunId>,
}

/// A run that is for several providers has one for each.
#[derive(Serialize)]
pub struct Proposal {
    pub run_id: RunId,
    pub provider: Option<String>,
    pub series: Option<String>,
    pub verdict: Grade,
    /// The verdict in words.
    pub evidence: String,
    pub is_offered: bool,
    pub roots: usize,
}

#[derive(Serialize)]
pub struct Task {
    pub kind: Need,
    pub urgency: u8,
    pub title: String,
    pub detail: String,
    pub roots: usize,
    pub run_id: Option<RunId>,
    pub reviewers: Vec<String>,
    /// `None` for as long as this title has been on the list.
    pub since: Option<DateTime<Utc>>,
}

impl Store {
    pub async fn record_inventory(
        &self,
        id: RepositoryId,
        inventory: &impl Serialize,
        source_url: Option<&str>,
    ) -> Result<()> {
        let sql = "WITH linked AS (UPDATE repositories SET source_url = $3 WHERE id = $1)
                   INSERT INTO inventories VALUES ($1, $2::jsonb) ON CONFLICT (repository_id) DO UPDATE SET inventory = $2::jsonb";
        self.execute(bind!(sql, id, storable_json(inventory)?, source_url)).await
    }

    /// `None` too for one that an earlier release wrote in another form. The next scan replaces that.
    pub async fn inventory<T: DeserializeOwned>(&self, id: RepositoryId) -> Result<Option<T>> {
        let sql = "SELECT inventory FROM inventories WHERE repository_id = $1";
        let stored: Option<serde_json::Value> = self.values(bind!(sql, id)).await?.pop();
        Ok(stored.and_then(|stored| serde_json::from_value(stored).ok()))
    }

    /// Those of regrade's open pull requests.
    pub async fn open_branches(&self, id: RepositoryId) -> Result<Vec<String>> {
        let sql = "SELECT branch FROM pulls WHERE repository_id = $1 AND is_open AND number IS NOT NULL";
        self.values(bind!(sql, id)).await
    }

    /// Only the holder of the repository's lock may call it. It also ends the rollouts that are complete.
    pub async fn record_dashboard_state(&self, id: RepositoryId, state: &DashboardState) -> Result<()> {
        let json = storable_json(state)?;
        let digest = hex::encode(&Sha256::new_with_prefix(&json).chain_update(&state.basis).finalize()[..12]);
        let sql = "SELECT EXISTS (SELECT FROM standings WHERE repository_id = $1 AND digest = $2)";
        if self.value(bind!(sql, id, &digest)).await? {
            return Ok(());
        }
        let mut transaction = self.pool.begin().await?;
        let replace = "WITH given AS (SELECT $2::jsonb AS s),
                       old_roots AS (DELETE FROM roots WHERE repository_id = $1),
                       old_usages AS (DELETE FROM usages WHERE repository_id = $1),
                       old_proposals AS (DELETE FROM proposals WHERE repository_id = $1),
                       old_tasks AS (DELETE FROM tasks WHERE repository_id = $1 RETURNING title, since),
                       new_roots AS (INSERT INTO roots SELECT $1, dir, state, tool, required_version, calls, remote_modules
                                     FROM given, jsonb_populate_recordset(NULL::roots, s->'roots')),
                       new_usages AS (INSERT INTO usages SELECT $1, dir, provider, version, series, target, state, causes, run_id
                                      FROM given, jsonb_populate_recordset(NULL::usages, s->'usages')),
                       new_proposals AS (INSERT INTO proposals SELECT $1, run_id, provider, series, verdict, is_offered, roots, evidence
                                         FROM given, jsonb_populate_recordset(NULL::proposals, s->'proposals'))
                       INSERT INTO tasks SELECT $1, kind, urgency, title, detail, roots, run_id, reviewers,
                                                coalesce(since, (SELECT min(since) FROM old_tasks WHERE title = t.title), now())
                       FROM given, jsonb_populate_recordset(NULL::tasks, s->'tasks') t";
        bind!(replace, id, json).execute(&mut *transaction).await?;
        bind!("SELECT summarise($1, $2)", id, digest).execute(&mut *transaction).await?;
        let end = "DELETE FROM rollouts o WHERE repository_id = $1 AND NOT EXISTS (
                       SELECT FROM usages u WHERE u.repository_id = $1 AND u.provider = o.provider AND u.state <> 'current'
                       AND (u.series IS NULL OR u.state IN ('failed', 'unknown')
                            OR EXISTS (SELECT FROM unnest(o.series) s WHERE starts_with(u.target, s || '.'))))";
        bind!(end, id).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }
}
