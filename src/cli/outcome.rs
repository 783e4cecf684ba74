//! The result of `check` or `upgrade`. Its JSON form is a promise to scripts.

use semver::Version;
use serde::Serialize;

use crate::codebase::Codebase;
use crate::finding::Finding;
use crate::proof::{Proof, Verdict};
use crate::upgrade::{ModuleMove, Move, Proved, Upgrade};
use crate::worktree::Worktree;

#[derive(Serialize)]
pub struct Report<'a> {
    /// What every path is relative to.
    root: String,
    pub findings: Vec<Finding>,
    pub proofs: Vec<Proof>,
    /// `None` for `check`, and where there is nothing to change and nothing for a person.
    pub verdict: Option<Verdict>,
    pub upgrades: Vec<Moved<'a>>,
    pub module_upgrades: Vec<ModuleMove>,
    /// The upgrades that wait until this change has been applied.
    pub prepares: Vec<Moved<'a>>,
    pub steps: &'a [String],
    pub changed_files: Vec<&'a str>,
    /// Only for a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The code as it is on disk afterwards, which the findings' lines count in.
    #[serde(skip)]
    pub code: &'a Codebase,
    #[serde(skip)]
    pub module_count: usize,
}

#[derive(Serialize)]
pub struct Moved<'a> {
    provider: String,
    from: Vec<&'a String>,
    to: &'a Version,
    modules: Vec<&'a String>,
    #[serde(skip)]
    pub summary: String,
}

impl<'a> Report<'a> {
    pub fn of_check(worktree: &Worktree, upgrade: &'a Upgrade) -> Self {
        let mut report = Self::new(worktree, upgrade, &upgrade.before);
        // A preview also works out the upgrades of modules outside the folder.
        for moved in &mut report.upgrades {
            moved.modules.retain(|module| worktree.is_in_scope(module));
        }
        report.upgrades.retain(|moved| !moved.modules.is_empty());
        for moved in &mut report.module_upgrades {
            moved.modules.retain(|module| worktree.is_in_scope(module));
        }
        report.module_upgrades.retain(|moved| !moved.modules.is_empty());
        report
    }

    pub fn add_proofs(&mut self, upgrade: &'a Upgrade, Proved { proofs, verdict, .. }: Proved) {
        (self.changed_files, self.proofs) = (upgrade.changed_files(), proofs);
        self.verdict = (verdict.manual > 0 || !self.changed_files.is_empty()).then_some(verdict);
    }

    pub fn new(worktree: &Worktree, upgrade: &'a Upgrade, code: &'a Codebase) -> Self {
        let shown = |moved: &'a Move| Moved {
            provider: moved.provider.to_string(),
            from: moved.from.iter().collect(),
            to: &moved.to,
            modules: moved.modules.keys().collect(),
            summary: moved.describe(),
        };
        Self {
            root: worktree.root.display().to_string(),
            findings: upgrade.findings_in(code),
            proofs: Vec::new(),
            verdict: None,
            upgrades: upgrade.moves.iter().map(shown).collect(),
            module_upgrades: upgrade.module_moves(),
            prepares: upgrade.prepares.iter().map(shown).collect(),
            steps: &upgrade.steps,
            changed_files: Vec::new(),
            diff: None,
            code,
            module_count: worktree.scope.len(),
        }
    }
}
