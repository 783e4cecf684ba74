//! How far releases have got through a repository's groups, and the applies that its CI reported.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use chrono::{DateTime, Utc};
use semver::Version;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Job, Store};
use crate::id::{CommitSha, RepositoryId};
use crate::proof::ReportedPlan;

/// What a scan leaves for the jobs after it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub arrivals: Arrivals,
    /// The branches of the upgrades that failed their proof together with others, and so have their own pull request.
    pub split_off: BTreeSet<String>,
    /// By branch, the changes that neither the settings nor an earlier group keep from merging by themselves.
    pub mergeable: BTreeMap<String, Mergeable>,
}

/// By provider or module, and then by root. The last of a list is the release that the root is on.
pub type Arrivals = BTreeMap<String, BTreeMap<String, Vec<Arrival>>>;

/// A release in a root that a later group follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    pub version: Version,
    /// When regrade first saw it on the default branch.
    pub merged_at: DateTime<Utc>,
    pub applied_at: Option<DateTime<Utc>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mergeable {
    /// The change's, as in the marker of its commit.
    pub digest: String,
    pub roots: Vec<String>,
    pub is_major: bool,
}

#[derive(FromRow)]
pub struct Apply {
    pub module: String,
    pub workspace: String,
    pub commit: CommitSha,
    pub is_counted: bool,
    pub reported_at: DateTime<Utc>,
}

impl Store {
    /// Records that the plan was applied, and queues a scan, in one transaction.
    pub async fn accept_apply(&self, repository_id: RepositoryId, plan: &ReportedPlan) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        let insert = "INSERT INTO applies (repository_id, module, workspace, commit) VALUES ($1, $2, $3, $4)
                      ON CONFLICT (repository_id, module, workspace) DO UPDATE
                      SET commit = $4, is_counted = false, reported_at = clock_timestamp()";
        bind!(insert, repository_id, &plan.module, &plan.workspace, &plan.commit).execute(&mut *transaction).await?;
        self.add(&mut transaction, Job::Scan { repository_id }, None).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn applies(&self, repository_id: RepositoryId) -> Result<Vec<Apply>> {
        self.all(bind!("SELECT * FROM applies WHERE repository_id = $1 ORDER BY module, workspace", repository_id))
            .await
    }

    /// One that was reported again since it was read is left to the next scan.
    pub async fn record_counted(&self, repository_id: RepositoryId, apply: &Apply) -> Result<()> {
        let sql = "UPDATE applies SET is_counted = true
                   WHERE repository_id = $1 AND module = $2 AND workspace = $3 AND reported_at = $4";
        self.execute(bind!(sql, repository_id, &apply.module, &apply.workspace, apply.reported_at)).await
    }
}
