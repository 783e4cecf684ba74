//! What a scan saw, as it is stored: each root module, each provider and remote module in it, and what is due.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use git2::Oid;
use serde::{Deserialize, Serialize};

use crate::bot::pull_request::Proposed;
use crate::bot::repo::Repo;
use crate::codebase::{Module, parent};
use crate::finding::{Finding, code};
use crate::store::Need;
use crate::store::dashboard::{Root, Usage};

#[derive(Default, Serialize, Deserialize)]
pub struct Inventory {
    pub roots: Vec<Root>,
    /// Each with the branch that moves it. Its state then goes by the findings alone, and the run has the last word.
    pub usages: Vec<(Usage, Option<String>)>,
    /// The same for remote modules. Each has its call in the place of a provider.
    #[serde(default)]
    pub modules: Vec<(Usage, Option<String>)>,
    /// By branch.
    pub due: BTreeMap<String, Due>,
    /// What needs a person and is in no pull request, by title.
    pub obstacles: BTreeMap<String, Obstacle>,
    pub reviewers: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Due {
    /// The most serious finding that is for a person, with its place.
    pub concern: Option<String>,
    /// Those of its group.
    pub reviewers: Option<Vec<String>>,
    #[serde(rename = "fate")]
    pub state: Option<BranchState>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum BranchState {
    Declined,
    #[serde(rename = "Theirs")]
    EditedByOthers,
    Failed,
}

#[derive(Serialize, Deserialize)]
pub struct Obstacle {
    pub kind: Need,
    pub detail: String,
    pub roots: usize,
}

impl Inventory {
    /// The dashboard shows it after the next `record_state`, with which every job ends.
    pub async fn record(&self, repo: &Repo<'_>, commit: Oid) -> Result<()> {
        let source = repo.on_forge.web_url.as_ref().map(|url| format!("{url}/{}/{commit}/", repo.forge.source_path()));
        repo.store.record_inventory(repo.id, self, source.as_deref()).await
    }

    pub fn set_branch_state(&mut self, branch: &str, proposed: &Result<Proposed>) {
        self.due.entry(branch.to_owned()).or_default().state = match proposed {
            Ok(Proposed::Declined(_)) => Some(BranchState::Declined),
            Ok(Proposed::EditedByOthers(_)) => Some(BranchState::EditedByOthers),
            Ok(_) => None,
            Err(_) => Some(BranchState::Failed),
        };
    }

    pub fn add_obstacle(&mut self, title: String, kind: Need, detail: String) {
        self.obstacles.entry(title).or_insert(Obstacle { kind, detail, roots: 0 }).roots += 1;
    }
}

pub fn located(finding: &Finding) -> String {
    format!("{} {}", code(format!("{}:{}", finding.file, finding.line)), finding.message)
}

pub fn within<'f>(root: Module, findings: impl IntoIterator<Item = &'f Finding>) -> Vec<&'f Finding> {
    let dirs: BTreeSet<&str> = root.tree().into_iter().map(|module| module.dir).collect();
    findings.into_iter().filter(|finding| dirs.contains(parent(&finding.file))).collect()
}
