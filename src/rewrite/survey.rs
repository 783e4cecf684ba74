//! Decides, for each module, which side of a release it was written for and which rules may edit it.

use std::collections::{BTreeMap, BTreeSet};

use super::InUse;
use super::pack::{OnManual, Rule};
use super::pass::{Era, Pass, Release};
use super::subject::Due;
use crate::codebase::{Address, Codebase, Module, Range};
use crate::finding::{Finding, Outcome};
use crate::parallel;

pub struct Survey<'a> {
    provider: &'a Address,
    release: Release<'a>,
    modules: Vec<(Module<'a>, &'a InUse)>,
    /// The folders of each module that has no caller, and of all that it calls.
    trees: Vec<BTreeSet<&'a str>>,
}

impl<'a> Survey<'a> {
    pub fn new(
        codebase: &'a Codebase,
        provider: &'a Address,
        in_use: &'a BTreeMap<String, InUse>,
        release: Release<'a>,
    ) -> Self {
        let modules: Vec<(Module, &InUse)> =
            codebase.modules().filter_map(|module| Some((module, in_use.get(module.dir)?))).collect();
        let tops = modules.iter().filter(|(module, _)| module.stands_alone());
        let trees = tops.map(|(top, _)| top.tree().iter().map(|module| module.dir).collect()).collect();
        Self { provider, release, modules, trees }
    }

    /// One pass for each module. `proved_old` holds the modules whose code predates an earlier release, and so this one.
    pub fn passes(&self, rules: &[Due<'a>], proved_old: &mut BTreeSet<String>) -> Vec<Pass<'a>> {
        let run = |module: Module<'a>, rules: &[Due<'a>], era: Era| {
            Pass::new(module, self.provider, self.release, era).run(rules)
        };
        // A first pass edits only what can be nothing but old, and so shows what the code was written for.
        let probes: Vec<Pass> = parallel::map(&self.modules, |(module, _)| run(*module, rules, Era::Unsure));
        let is_old = |probe: &&Pass| probe.saw_old_shape || proved_old.contains(probe.module.dir);
        let with_old_shapes: BTreeSet<&str> = probes.iter().filter(is_old).map(|probe| probe.module.dir).collect();
        if *self.release.since > Range::ANY.low {
            proved_old.extend(with_old_shapes.iter().map(|dir| (*dir).to_owned()));
        }
        let without_old = self.trees.iter().filter(|tree| tree.iter().all(|dir| !with_old_shapes.contains(dir)));
        let runs_without_old_code: BTreeSet<&str> = without_old.flatten().copied().collect();
        let mut passes = probes;
        for (pass, (module, known)) in passes.iter_mut().zip(&self.modules) {
            let runs_with_old_code =
                with_old_shapes.contains(module.dir) || !runs_without_old_code.contains(module.dir);
            pass.era = self.era(pass, known, runs_with_old_code);
        }
        let again = |probe: &Pass<'a>| {
            (probe.era != Era::Unsure && !probe.is_idle).then(|| run(probe.module, rules, probe.era))
        };
        for (index, pass) in parallel::map(&passes, again).into_iter().enumerate() {
            pass.into_iter().for_each(|pass| passes[index] = pass);
        }
        let all_or_nothing = rules.iter().map(|due| due.rule).filter(|rule| rule.on_manual == OnManual::EditNothing);
        let barred: BTreeMap<&str, BTreeSet<&str>> =
            all_or_nothing.map(|rule| (rule.id.as_str(), self.barred(&passes, rule))).collect();
        for pass in passes.iter_mut().filter(|pass| barred.values().any(|dirs| dirs.contains(pass.module.dir))) {
            let is_barred = |id: &str| barred.get(id).is_some_and(|dirs| dirs.contains(pass.module.dir));
            let allowed: Vec<Due> = rules.iter().filter(|due| !is_barred(&due.rule.id)).cloned().collect();
            if allowed.len() < rules.len() {
                let reasons: Vec<Finding> = pass
                    .changes
                    .findings
                    .iter()
                    .filter(|finding| finding.outcome == Outcome::Manual && is_barred(&finding.rule))
                    .cloned()
                    .collect();
                *pass = run(pass.module, &allowed, pass.era);
                pass.changes.findings.extend(reasons);
            }
        }
        passes
    }

    fn era(&self, probe: &Pass, known: &InUse, runs_with_old_code: bool) -> Era {
        let in_use = &known.range;
        // A rewritten module demands the new release, which keeps a second run with the same `--from` from editing.
        let admits_old = known.allowed.reaches_below(self.release.since);
        match (probe.saw_old_shape, probe.saw_new_shape) {
            (_, false) if in_use.is_below(self.release.since) && admits_old => Era::Old,
            (_, false) if runs_with_old_code && in_use.reaches_below(self.release.since) => Era::Old,
            (false, has_new) if has_new || !in_use.reaches_below(self.release.since) => Era::New,
            _ => Era::Unsure,
        }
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
