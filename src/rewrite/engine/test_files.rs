//! Tests follow the code, and have no say in what becomes of it: a stale one must not show which release the code was
//! written for, or hold a rewrite back. So a pass is made a second time, on code that sees its tests, and only what it
//! then does to test files is kept.

use std::collections::BTreeMap;

use super::due::{Due, RulesByType, types_in};
use super::passes::shared_pass;
use crate::codebase::{Codebase, is_test};
use crate::finding::Outcome;
use crate::hcl::Edits;
use crate::rewrite::edit::{Changes, Rewrite};
use crate::rewrite::operation::Pass;

impl Rewrite {
    /// `passes` are the shared ones of the code that `tested` was made from.
    pub(super) fn share_with_tests(&mut self, tested: &Codebase, index: &RulesByType, passes: &[Pass]) {
        let (due, mut all) = (index.due(&types_in(tested)), Vec::new());
        for first in passes.iter().filter(|pass| !pass.module.outline.tests.is_empty()) {
            let allowed: Vec<Due> = due.iter().filter(|due| !first.barred.contains(&due.rule.id)).cloned().collect();
            let Some(module) = tested.module(first.module.dir) else { continue };
            let pass = Pass { in_use: first.in_use.clone(), ..Pass::new(module, first.release, first.written_for) };
            all.push(shared_pass(pass, &allowed).changes);
        }
        self.absorb_in_tests(all, tested);
    }

    /// Each module that a file runs edits the parts that are about itself, so their edits add up.
    pub(super) fn absorb_in_tests(&mut self, mut all: Vec<Changes>, before: &Codebase) {
        let mut merged: BTreeMap<String, Edits> = BTreeMap::new();
        for changes in &mut all {
            changes.edited.retain(|path, _| is_test(path));
            for (path, edits) in &changes.edited {
                merged.entry(path.clone()).or_default().merge(edits);
            }
            // Notes and risks are about infrastructure, and are told where the code is.
            changes.findings.retain(|finding| is_test(&finding.file) && finding.outcome != Outcome::Note);
            for finding in changes.findings.iter_mut().filter(|finding| finding.outcome == Outcome::Review) {
                (finding.outcome, finding.remedy) = (Outcome::Rewritten, None);
            }
        }
        for (path, edits) in all.iter_mut().flat_map(|changes| &mut changes.edited) {
            edits.clone_from(&merged[path]);
        }
        self.absorb(all, before);
    }
}
