//! Decides, for each module, which side of a release it was written for and which rules may edit it.

use std::collections::{BTreeMap, BTreeSet};

use super::due::Due;
use super::passes::shared_pass;
use crate::codebase::{Address, Codebase, Module, Range};
use crate::finding::Outcome;
use crate::parallel;
use crate::rewrite::operation::{Pass, Release, Stage, WrittenFor};
use crate::rewrite::paths::Path;
use crate::rewrite::references::reads;
use crate::rewrite::rules::{OnManual, Rule};

/// What is known of the release that a module runs on.
#[derive(Clone)]
pub struct InUse {
    pub range: Range,
    /// What its own constraints allow.
    pub allowed: Range,
    /// Whether somebody has moved the version since the code was written.
    pub is_bumped: bool,
}

pub struct Survey<'a> {
    release: Release<'a>,
    modules: Vec<(Module<'a>, &'a InUse)>,
    /// The folders of each module that has no caller, and of all that it calls.
    trees: Vec<BTreeSet<&'a str>>,
}

impl<'a> Survey<'a> {
    pub fn new(codebase: &'a Codebase, in_use: &'a BTreeMap<String, InUse>, release: Release<'a>) -> Self {
        let modules: Vec<(Module, &InUse)> =
            codebase.modules().filter_map(|module| Some((module, in_use.get(module.dir)?))).collect();
        let roots = modules.iter().filter(|(module, _)| module.is_proved_alone());
        let trees = roots.map(|(root, _)| root.tree().iter().map(|module| module.dir).collect()).collect();
        Self { release, modules, trees }
    }

    /// One pass for each module. `proved_old` holds the modules that predate all the releases still to come, and
    /// `bounds` gains what this release shows.
    pub fn passes(
        &self,
        rules: &[Due<'a>],
        proved_old: &BTreeSet<String>,
        bounds: &mut BTreeMap<String, Range>,
    ) -> Vec<Pass<'a>> {
        let since = self.release.since;
        let in_use: BTreeMap<&str, &Range> =
            self.modules.iter().map(|(module, known)| (module.dir, &known.range)).collect();
        let run = |module: Module<'a>, rules: &[Due<'a>], written_for: WrittenFor| {
            let mut pass = Pass::new(module, self.release, written_for);
            pass.in_use = in_use[module.dir].clone();
            shared_pass(pass, rules)
        };
        // A first pass edits only what can be nothing but old, and so shows what the code was written for.
        let mut probes: Vec<Pass> =
            parallel::map(&self.modules, |(module, _)| run(*module, rules, WrittenFor::Unknown));
        let mut old: BTreeSet<&str> = BTreeSet::new();
        for (probe, (module, known)) in probes.iter().zip(&self.modules) {
            let is_open = known.range.reaches_below(since) && !known.range.is_below(since);
            if probe.saw_old_shape
                || proved_old.contains(module.dir)
                || bounds.get(module.dir).is_some_and(|range| range.is_below(since))
                || (module.is_proved_alone() && self.is_stated_old(known))
                || (is_open && !probe.is_idle && has_old_shape(*module, self.release.provider, rules))
            {
                old.insert(module.dir);
            }
        }
        let without_old = self.trees.iter().filter(|tree| tree.iter().all(|dir| !old.contains(dir)));
        let runs_without_old_code: BTreeSet<&str> = without_old.flatten().copied().collect();

        for (pass, (module, known)) in probes.iter_mut().zip(&self.modules) {
            let runs_with_old_code = old.contains(module.dir) || !runs_without_old_code.contains(module.dir);
            if runs_with_old_code && *since > Range::ANY.low && !self.is_stated_old(known) {
                let range = bounds.entry(module.dir.to_owned()).or_insert(Range::ANY);
                *range = range.clone().intersect(Range::below(since));
            }
            let is_newer = bounds.get(module.dir).is_some_and(|range| !range.reaches_below(since));
            pass.written_for = self.written_for(pass, known, runs_with_old_code, is_newer && *since > Range::ANY.low);
        }
        let again = |probe: &Pass<'a>| {
            let is_decided = probe.written_for != WrittenFor::Unknown;
            (is_decided && !probe.is_idle).then(|| run(probe.module, rules, probe.written_for))
        };
        let repeated = parallel::map(&probes, again);
        let mut passes: Vec<Pass> =
            repeated.into_iter().zip(probes).map(|(pass, probe)| pass.unwrap_or(probe)).collect();
        let all_or_nothing = rules.iter().map(|due| due.rule).filter(|rule| rule.on_manual == OnManual::EditNothing);
        let barred: BTreeMap<&str, BTreeSet<&str>> =
            all_or_nothing.map(|rule| (rule.id.as_str(), self.barred(&passes, rule))).collect();
        for pass in passes.iter_mut().filter(|pass| barred.values().any(|dirs| dirs.contains(pass.module.dir))) {
            let is_barred = |id: &str| barred.get(id).is_some_and(|dirs| dirs.contains(pass.module.dir));
            let allowed: Vec<Due> = rules.iter().filter(|due| !is_barred(&due.rule.id)).cloned().collect();
            if allowed.len() < rules.len() {
                let mut reasons = std::mem::take(&mut pass.changes.findings);
                reasons.retain(|finding| finding.outcome == Outcome::Manual && is_barred(&finding.rule));
                *pass = run(pass.module, &allowed, pass.written_for);
                pass.changes.findings.extend(reasons);
                pass.barred = rules.iter().map(|due| due.rule.id.clone()).filter(|id| is_barred(id)).collect();
            }
        }
        passes
    }

    fn written_for(&self, probe: &Pass, known: &InUse, runs_with_old_code: bool, is_newer: bool) -> WrittenFor {
        let in_use = &known.range;
        match (probe.saw_old_shape, probe.saw_new_shape) {
            (_, false) if self.is_stated_old(known) => WrittenFor::Old,
            (_, false) if runs_with_old_code && in_use.reaches_below(self.release.since) => WrittenFor::Old,
            (false, has_new) if has_new || is_newer || !in_use.reaches_below(self.release.since) => WrittenFor::New,
            _ => WrittenFor::Unknown,
        }
    }

    /// A rewritten module demands the new release, which keeps a second run with the same `--from` from editing.
    fn is_stated_old(&self, known: &InUse) -> bool {
        known.range.is_below(self.release.since) && known.allowed.reaches_below(self.release.since)
    }

    /// The modules where `rule` needs a person, and all that may share a state with one of them.
    fn barred(&self, passes: &[Pass<'a>], rule: &Rule) -> BTreeSet<&'a str> {
        let needs_person = |pass: &&Pass| {
            pass.changes.findings.iter().any(|finding| finding.outcome == Outcome::Manual && finding.rule == rule.id)
        };
        let mut barred: BTreeSet<&str> = passes.iter().filter(needs_person).map(|pass| pass.module.dir).collect();
        let mut count = 0;
        while barred.len() > std::mem::replace(&mut count, barred.len()) {
            for tree in &self.trees {
                if tree.iter().any(|dir| barred.contains(dir)) {
                    barred.extend(tree);
                }
            }
        }
        barred
    }
}

/// Whether the release of `rules` refuses something in the module, whether or not a rule can rewrite it.
fn has_old_shape(module: Module, provider: &Address, rules: &[Due]) -> bool {
    for Due { rule, subjects } in rules.iter().filter(|due| due.rule.stage == Stage::Required) {
        for subject in subjects {
            let blocks = subject.blocks(module, provider);
            let is_read = |route: &Path| {
                reads::readers(module, provider, subject, route).iter().any(|read| read.is_strict(subject))
            };
            for operation in &rule.operations {
                if blocks.iter().any(|(_, block)| operation.shows_old_code(module, block))
                    || operation.lost_outputs().iter().any(is_read)
                {
                    return true;
                }
            }
        }
    }
    false
}
