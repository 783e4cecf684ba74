//! What a caller asks to have proved.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;
use serde::Serialize;

use super::result::DEFAULT_WORKSPACE;
use crate::codebase::{Address, Codebase, Module};
use crate::rewrite::ExpectedChange;
use crate::worktree::Worktree;

/// The provider versions to run a module on, beyond what its lock file says.
pub type Versions = BTreeMap<Address, Version>;

/// A module to prove, and the versions to judge each side on.
#[derive(Clone, Debug, Default)]
pub struct ProofRequest {
    pub module: String,
    pub before: Versions,
    pub after: Versions,
    /// Whether more than versions changed.
    pub is_rewritten: bool,
    /// Whether Terraform 0.11 ran the old code.
    pub was_0_11: bool,
    /// By type, the first release of each provider that 0.11 cannot run.
    pub too_new_for_0_11: BTreeMap<String, Version>,
    pub plan_env: BTreeMap<String, String>,
    pub expected: Vec<ExpectedChange>,
    pub in_modules: ModuleChanges,
    /// For a backend that rules may have edited, values for the settings that it needs and may lack.
    pub backend_stand_ins: Vec<(String, String)>,
}

/// What may change inside the remote modules that move to another release.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ModuleChanges {
    /// By the caller's folder and the call's name, the `differs` of the packs that the call crosses.
    pub differs: BTreeMap<String, BTreeMap<String, BTreeSet<Vec<String>>>>,
    /// By provider, what its rules say about arguments that moved. The new release may have followed any of them.
    pub followed: BTreeMap<String, Vec<ExpectedChange>>,
}

impl ModuleChanges {
    /// Those that bear on one root.
    pub fn of_root(&self, root: Module) -> Self {
        let own = root.tree().into_iter().filter_map(|module| self.differs.get_key_value(module.dir));
        let differs: BTreeMap<_, _> = own.map(|(dir, calls)| (dir.clone(), calls.clone())).collect();
        let mut followed = BTreeMap::new();
        if !differs.is_empty() {
            let providers = root.remote_modules().providers();
            let own = providers.into_iter().filter_map(|provider| self.followed.get_key_value(&provider.to_string()));
            followed.extend(own.map(|(provider, changes)| (provider.clone(), changes.clone())));
        }
        Self { differs, followed }
    }
}

/// Which of a root's states a plan is made on, and with which values.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Workspace {
    pub name: Option<String>,
    /// By their paths from the module.
    pub var_files: Vec<String>,
}

impl Workspace {
    /// Environments that share the default workspace are told apart by their variable files.
    pub fn label(&self) -> &str {
        self.name.as_ref().or(self.var_files.last()).map_or(DEFAULT_WORKSPACE, String::as_str)
    }
}

/// The old code and the new, each with the files around it.
pub type Sides<'a> = [(&'a Worktree, &'a Codebase); 2];

/// Indexes into any pair of sides.
pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;
