//! An upgrade that is ready to be shown, proved or written.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;
use semver::Version;
use similar::TextDiff;

use super::module_move::{ModuleMove, moved_calls};
use super::proof_requests::Expected;
use super::{DerivedEdit, Draft, Move, RemoteCall, Task, notes, root_modules};
use crate::codebase::{Codebase, Module, relocate};
use crate::finding::Finding;
use crate::proof::{Proof, ProofRequest, Verdict};
use crate::rewrite::Catalog;
use crate::worktree::Worktree;

pub struct Upgrade {
    pub before: Codebase,
    pub after: Codebase,
    pub moves: Vec<Move>,
    /// The bumps that wait until these edits have been applied.
    pub prepares: Vec<Move>,
    /// What people must do around the merge, in order.
    pub steps: Vec<String>,
    /// The modules that Terraform 0.11 ran.
    pub(super) was_0_11: BTreeSet<String>,
    /// With the module that each is about. Lines count in `before`.
    pub(super) findings: Vec<(String, Finding)>,
    pub(super) derived: Vec<DerivedEdit>,
    /// About no one module, and with lines that no edit moves.
    pub(super) on_whole: Vec<Finding>,
    /// The modules in whose folders a command has written.
    pub(super) written_in: BTreeSet<String>,
    expected: Expected,
}

impl Upgrade {
    pub fn unchanged(worktree: &Worktree) -> Self {
        Self {
            before: worktree.codebase.clone(),
            after: worktree.codebase.clone(),
            moves: Vec::new(),
            prepares: Vec::new(),
            steps: Vec::new(),
            was_0_11: BTreeSet::new(),
            findings: worktree.problems.clone(),
            derived: Vec::new(),
            on_whole: Vec::new(),
            written_in: BTreeSet::new(),
            expected: Expected::default(),
        }
    }

    pub(super) fn absorb(&mut self, mut draft: Draft, Task { catalog, options, .. }: &Task) {
        // Nothing of a preview is proved.
        if !options.is_preview {
            self.expected.record(&draft, catalog);
        }
        notes::steps::add(&mut self.steps, &draft, catalog);
        relocate(draft.findings.values_mut().flatten(), draft.original, &self.before);
        for (module, findings) in draft.findings {
            self.findings.extend(findings.into_iter().map(|finding| (module.clone(), finding)));
        }
        self.after = draft.code;
        self.derived.extend(draft.derived);
        self.was_0_11.extend(draft.was_0_11);
        self.prepares.extend(draft.prepares);
        self.moves.extend(draft.bump);
    }

    /// This upgrade and `next` as one. `next` started from this one's result.
    pub fn then(mut self, mut next: Self, catalog: &Catalog) -> Self {
        self.expected.add(next.expected, &next.before, &next.after, catalog);
        relocate(next.findings.iter_mut().map(|(_, finding)| finding), &next.before, &self.before);
        self.findings.extend(next.findings);
        next.steps.retain(|step| !self.steps.contains(step));
        self.steps.extend(next.steps);
        self.derived.extend(next.derived);
        self.was_0_11.extend(next.was_0_11);
        self.prepares.extend(next.prepares);
        self.moves.extend(next.moves);
        Self { after: next.after, ..self }
    }

    pub fn module_moves(&self) -> Vec<ModuleMove> {
        ModuleMove::between(&self.before, &self.after)
    }

    /// Each as it was, with the release that it moves to.
    pub fn moved_calls(&self) -> Vec<(RemoteCall<'_>, Version)> {
        moved_calls(&self.before, &self.after)
    }

    pub fn changed_files(&self) -> Vec<&str> {
        self.after.changed_since(&self.before).collect()
    }

    /// In file order, with lines that count in `code`: either side of the upgrade.
    pub fn findings_in(&self, code: &Codebase) -> Vec<Finding> {
        self.findings_about(code, |_| true)
    }

    /// The findings in the modules that are proved, and in those they call. Lines count in `after`.
    pub fn findings_in_changed_roots(&self) -> Vec<Finding> {
        let modules = self.changed_roots().into_iter().flat_map(Module::tree);
        let dirs: BTreeSet<&str> =
            modules.flat_map(|module| module.outline.calls.values().map(String::as_str).chain([module.dir])).collect();
        self.findings_about(&self.after, |module| dirs.contains(module))
    }

    fn findings_about(&self, code: &Codebase, is_wanted: impl Fn(&str) -> bool) -> Vec<Finding> {
        let wanted = self.findings.iter().filter(|(module, _)| is_wanted(module));
        let mut findings: Vec<Finding> = wanted.map(|(_, finding)| finding).sorted().dedup().cloned().collect();
        relocate(&mut findings, &self.before, code);
        findings.extend(self.on_whole.iter().cloned());
        findings.sort();
        findings
    }

    /// Every root that reaches a changed file.
    fn changed_roots(&self) -> Vec<Module<'_>> {
        let changed: BTreeSet<&str> = self.changed_files().into_iter().collect();
        let is_changed = |module: &Module| {
            self.written_in.contains(module.dir) || module.all_paths().any(|path| changed.contains(path))
        };
        let has_other_pin = |root: &Module| root.version_files().any(|path| changed.contains(path));
        let roots = root_modules(&self.after).into_iter();
        roots.filter(|root| root.tree().iter().any(is_changed) || has_other_pin(root)).collect()
    }

    /// What must be proved.
    pub fn proof_requests(&self) -> Vec<ProofRequest> {
        let request = |root| self.expected.request(root, &self.was_0_11, &self.prepares, &self.moves);
        self.changed_roots().into_iter().map(request).collect()
    }

    /// Joins the upgrade, its proofs and their verdict.
    /// `prove` is given a request for each changed root. `findings` are those that the verdict counts.
    pub async fn prove(
        &self,
        findings: &[Finding],
        prove: impl AsyncFnOnce(Vec<ProofRequest>) -> Result<Vec<Proof>>,
    ) -> Result<Proved> {
        let proofs = prove(self.proof_requests()).await?;
        Ok(Proved { verdict: Verdict::of(&proofs, findings), shown: proofs.clone(), proofs })
    }

    /// A unified diff that `git apply` takes at the root.
    pub fn diff(&self) -> String {
        let diffs = self.changed_files().into_iter().map(|path| {
            let (old, new) = (self.before.text(path), self.after.text(path).unwrap_or_default());
            let old_name = old.map_or("/dev/null".to_owned(), |_| format!("a/{path}"));
            let diff = TextDiff::from_lines(old.unwrap_or_default(), new);
            diff.unified_diff().header(&old_name, &format!("b/{path}")).to_string()
        });
        diffs.collect()
    }
}

pub struct Proved {
    pub proofs: Vec<Proof>,
    /// What the verdict is drawn from: the proofs, with any plans that were reported or are awaited.
    pub shown: Vec<Proof>,
    pub verdict: Verdict,
}

impl Proved {
    pub fn with_plans(self, shown: Vec<Proof>) -> Self {
        Self { verdict: Verdict::new(&shown, self.verdict.manual, self.verdict.review), shown, ..self }
    }
}
