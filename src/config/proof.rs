//! `[proof]`: how far code is proved, what the service may plan, and who may report plans.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::folders::Folders;
use super::{Patterns, Secret};
use crate::proof::{Level, Workspace};
use crate::runner::Access;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15 * 60);
/// Anyone who reaches the service may try to guess one.
const MIN_SECRET_CHARS: usize = 16;

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Proof {
    pub level: Level,
    pub terraform: Option<PathBuf>,
    #[serde(with = "humantime_serde")]
    pub timeout: Duration,
    pub parallel: Option<NonZeroUsize>,
    pub allow_unconfined: bool,
    #[serde(rename = "plan")]
    plans: Vec<PlanGrant>,
    #[serde(rename = "report")]
    pub reporters: Vec<Reporter>,
}

/// Allows `plan` in one workspace of some roots, and gives it what it needs.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlanGrant {
    repositories: Patterns,
    /// Without it, the patterns apply on every forge.
    forge: Option<String>,
    /// Without it, every root.
    paths: Option<Folders>,
    workspace: Option<String>,
    #[serde(default)]
    var_files: Vec<String>,
    #[serde(default)]
    env: BTreeMap<String, Secret>,
    #[serde(default)]
    readable: Vec<PathBuf>,
    /// Whether code that is not merged yet gets them too.
    #[serde(default)]
    pub pull_requests: bool,
}

/// Lets whoever has the secret report the plans of one repository.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reporter {
    pub repository: String,
    pub forge: Option<String>,
    pub secret: Secret,
}

impl Proof {
    pub fn runs_terraform(&self) -> bool {
        self.level != Level::None || !self.plans.is_empty()
    }

    pub fn grants(&self, forge: &str, repository: &str) -> Vec<&PlanGrant> {
        let applies = |grant: &&PlanGrant| {
            grant.repositories.matches(repository) && grant.forge.as_deref().is_none_or(|only| only == forge)
        };
        self.plans.iter().filter(applies).collect()
    }

    /// For each of the root's workspaces, the first that matches.
    pub fn grants_for_root(&self, forge: &str, repository: &str, root: &str) -> Vec<&PlanGrant> {
        let (mut grants, mut seen) = (self.grants(forge, repository), BTreeSet::new());
        grants.retain(|grant| {
            grant.paths.as_ref().is_none_or(|paths| paths.contains(root))
                && seen.insert(grant.workspace().label().to_owned())
        });
        grants
    }

    pub(super) fn check(&self, forges: &BTreeSet<&String>) -> Result<()> {
        let named = self.plans.iter().map(|grant| ("plan", &grant.forge));
        for (table, name) in named.chain(self.reporters.iter().map(|reporter| ("report", &reporter.forge))) {
            let Some(name) = name else { continue };
            ensure!(forges.contains(name), "`proof.{table}` names the forge `{name}`, which is not configured");
        }
        for grant in &self.plans {
            ensure!(!grant.env.contains_key("TF_WORKSPACE"), "in `proof.plan`, give `workspace` for TF_WORKSPACE");
            let mut names = grant.workspace.iter().chain(&grant.var_files);
            ensure!(names.all(|name| !name.trim().is_empty()), "`proof.plan` has an empty workspace or variable file");
        }
        let mut owners = BTreeMap::new();
        for Reporter { repository, secret, .. } in &self.reporters {
            ensure!(
                secret.expose().len() >= MIN_SECRET_CHARS,
                "the secret of `{repository}` in `proof.report` must have at least {MIN_SECRET_CHARS} characters"
            );
            if let Some(other) = owners.insert(secret.expose(), repository) {
                anyhow::bail!("`{other}` and `{repository}` have the same secret in `proof.report`");
            }
        }
        Ok(())
    }
}

impl PlanGrant {
    pub fn workspace(&self) -> Workspace {
        Workspace { name: self.workspace.clone(), var_files: self.var_files.clone() }
    }

    pub fn access(&self) -> Access {
        let env = self.env.iter().map(|(name, value)| (name.clone(), value.current().value));
        Access { env: env.collect(), readable: self.readable.clone() }
    }

    /// Whatever of it bears on a result, but for the secrets.
    pub fn outline(&self) -> Value {
        json!({
            "paths": self.paths.as_ref().map(Folders::written), "workspace": self.workspace, "var_files": self.var_files,
            "env": Vec::from_iter(self.env.keys()), "readable": self.readable,
        })
    }
}

impl Default for Proof {
    fn default() -> Self {
        Self {
            level: Level::default(),
            terraform: None,
            timeout: DEFAULT_TIMEOUT,
            parallel: None,
            allow_unconfined: false,
            plans: Vec::new(),
            reporters: Vec::new(),
        }
    }
}
