//! Puts packs in order, and takes each through its phases.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use semver::Version;

use super::due::{Due, RulesByType, types_in, types_with_tests};
use super::passes::{last_pass, own_pass};
use super::survey::{InUse, Survey};
use crate::codebase::{Address, Codebase, File, Module, Range};
use crate::parallel;
use crate::rewrite::edit::{Changes, Rewrite, markers};
use crate::rewrite::operation::{InRule, Operation, Pass, Phase, Release, Stage, WrittenFor, adopt};
use crate::rewrite::references::{reads, relabel_tests};
use crate::rewrite::rules::{Pack, Rule};

/// One provider's way to a version, for the modules that take it.
pub struct ProviderMove<'a> {
    pub provider: &'a Address,
    pub target: &'a Version,
    pub in_use: BTreeMap<String, InUse>,
    /// The modules that were asked for.
    pub scope: &'a BTreeSet<&'a str>,
}

impl ProviderMove<'_> {
    /// The same, for those of its modules that are in `dirs`.
    pub fn only(&self, dirs: &BTreeSet<&str>) -> Self {
        let mut in_use = self.in_use.clone();
        in_use.retain(|dir, _| dirs.contains(dir.as_str()));
        Self { in_use, ..*self }
    }
}

/// What each module was written for, by its folder.
type Sides<'a> = BTreeMap<&'a str, WrittenFor>;

/// Some of a pack's rules, for one provider. They are all of the stage `first`, or all of others.
struct PackRun<'a> {
    provider_move: &'a ProviderMove<'a>,
    pack: &'a Pack,
    rules: Vec<&'a Rule>,
}

impl<'a> PackRun<'a> {
    fn release(&self) -> Release<'a> {
        let ProviderMove { provider, target, .. } = *self.provider_move;
        Release { provider, publisher: &self.pack.provider, since: &self.pack.since, target }
    }

    fn is_first(&self) -> bool {
        self.rules.iter().any(|rule| rule.stage == Stage::First)
    }

    /// Whether its rules must be applied on a version that the module has left.
    fn is_too_late(&self, dir: &str) -> bool {
        let (known, since) = (&self.provider_move.in_use[dir], &self.pack.since);
        self.is_first() && (known.is_bumped || !known.range.reaches_below(since) || !known.allowed.reaches_below(since))
    }

    /// Whether it matters who crosses its release, even where no rule is due.
    fn has_remarks(&self) -> bool {
        !self.pack.steps.is_empty() || self.pack.terraform.is_some() || self.pack.recommended.is_some()
    }
}

/// The `first` rules of every pack come before all other rules.
fn in_order<'a>(
    pairs: impl Iterator<Item = (&'a Pack, &'a ProviderMove<'a>)>,
    is_due: impl Fn(&Pack, &Rule) -> bool,
) -> Vec<PackRun<'a>> {
    let (mut runs, mut later) = (Vec::new(), Vec::new());
    for (pack, provider_move) in pairs {
        let due = pack.rules.iter().filter(|rule| is_due(pack, rule));
        let (first, rules): (Vec<&Rule>, Vec<&Rule>) = due.partition(|rule| rule.stage == Stage::First);
        let rest = PackRun { provider_move, pack, rules };
        if !rest.rules.is_empty() || (first.is_empty() && rest.has_remarks()) {
            later.push(rest);
        }
        if !first.is_empty() {
            runs.push(PackRun { provider_move, pack, rules: first });
        }
    }
    runs.extend(later);
    runs
}

impl Rewrite {
    /// Runs the due rules of `packs`, which are in version order. Each pack runs for the moves that it covers.
    pub fn run_packs(&mut self, moves: &[ProviderMove], packs: &[&Pack], is_due: impl Fn(&Pack, &Rule) -> bool) {
        let pairs = packs.iter().flat_map(|pack| moves.iter().map(move |it| (*pack, it)));
        let covered = pairs.filter(|(pack, it)| pack.covers(it.provider) || pack.provider == *it.provider);
        self.run_all(&in_order(covered, is_due));
    }

    /// Runs the due rules of one pack for all of `moves`, whether or not it names their providers.
    pub fn run_pack(&mut self, moves: &[ProviderMove], pack: &Pack, is_due: impl Fn(&Pack, &Rule) -> bool) {
        self.run_all(&in_order(moves.iter().map(|it| (pack, it)), is_due));
    }

    fn run_all(&mut self, runs: &[PackRun]) {
        if runs.is_empty() {
            return;
        }
        let whole = self.codebase.clone();
        let types = whole.map_modules(Module::types);
        let mut anywhere: FxHashSet<&str> = types.into_iter().flatten().map(|(_, name)| name).collect();
        let in_json = whole.modules().filter(|module| !module.outline.json.is_empty()).flat_map(Module::json_files);
        anywhere.extend(in_json.flat_map(File::provider_users).filter_map(|block| block.label(0)));
        let indexes: Vec<RulesByType> = runs.iter().map(|run| RulesByType::new(&run.rules, &anywhere)).collect();
        let is_moving = |dir: &str| runs.iter().any(|run| run.provider_move.in_use.contains_key(dir));
        self.on_connected(is_moving, |group| {
            let before = group.codebase.clone();
            let has_json = group.codebase.modules().any(|module| !module.outline.json.is_empty());
            let mut types = types_with_tests(&group.codebase);
            for (run, index) in runs.iter().zip(&indexes) {
                // A first stage leaves markers, and JSON has no comments.
                if has_json && !run.is_first() {
                    let ProviderMove { provider, in_use, .. } = run.provider_move;
                    group.with_json_as_hcl((provider, in_use), &run.pack.since, &run.rules, |viewed| {
                        if run.has_remarks() || !index.is_idle(&types_with_tests(&viewed.codebase)) {
                            viewed.run_phases(run, index);
                        }
                    });
                } else if run.has_remarks() || !index.is_idle(&types) {
                    group.run_phases(run, index);
                    types = types_with_tests(&group.codebase);
                }
            }
            group.simplify_since(&before);
        });
        parallel::discard(whole);
    }

    fn run_phases(&mut self, run: &PackRun, index: &RulesByType) {
        let (release, before) = (run.release(), self.codebase.clone());
        let due = index.due(&types_in(&before));
        let survey = Survey::new(&before, &run.provider_move.in_use, release);
        let passes = survey.passes(&due, &self.proved_old, &mut self.bounds);
        let sides: Sides = passes.iter().map(|pass| (pass.module.dir, pass.written_for)).collect();
        let crossing = sides.iter().filter(|(_, side)| **side != WrittenFor::New).map(|(dir, _)| (*dir).to_owned());
        self.crossings.entry(release.since.clone()).or_default().extend(crossing);
        let tested = before.with_tests().filter(|_| !run.is_first());
        if let Some(tested) = &tested {
            self.share_with_tests(tested, index, &passes);
        }
        if due.is_empty() && tested.is_none() {
            return;
        }
        let mut changed = self.absorb_passes(run, passes, &before);
        changed.extend(self.run_own_passes(run, index, &sides));
        changed.extend(self.run_last_phase(run, index, &sides));
        if *release.since > Range::ANY.low && !run.is_first() {
            self.needs.extend(changed.into_iter().map(|path| (path, release.since.clone())));
        }
    }

    fn run_own_passes(&mut self, run: &PackRun, index: &RulesByType, sides: &Sides) -> BTreeSet<String> {
        let (mut changed, mut present) = (BTreeSet::new(), index.present(&types_with_tests(&self.codebase)));
        while let Some(position) = present.pop_first() {
            let rule = run.rules[position];
            for operation in &rule.operations {
                let Phase::OwnPass { adds_types, .. } = operation.properties().phase else { continue };
                let code = self.codebase.clone();
                let passes_on = |code| self.own_passes(code, run, (rule, operation.as_ref()), sides);
                let tested = code.with_tests().filter(|_| !run.is_first());
                let (passes, in_tests) = (passes_on(&code), tested.as_ref().map(passes_on));
                if let Some((tested, passes)) = tested.as_ref().zip(in_tests) {
                    self.absorb_in_tests(passes.into_iter().map(|pass| pass.changes).collect(), tested);
                }
                changed.extend(self.absorb_passes(run, passes, &code));
                if adds_types {
                    present = index.present(&types_with_tests(&self.codebase)).split_off(&(position + 1));
                }
            }
        }
        changed
    }

    fn own_passes<'a>(
        &self,
        code: &'a Codebase,
        run: &PackRun<'a>,
        (rule, operation): (&'a Rule, &dyn Operation),
        sides: &Sides,
    ) -> Vec<Pass<'a>> {
        let mut modules = concerned(code, rule, sides);
        if let Some(first) = operation.properties().introduced {
            modules.retain(|module| {
                let (stated, shown) = (&run.provider_move.in_use[module.dir].range, self.bounds.get(module.dir));
                let is_shown_older = stated.reaches_below(first) && shown.is_some_and(|it| it.is_below(first));
                !stated.is_below(first) && !is_shown_older
            });
        }
        parallel::map(&modules, |module| {
            own_pass(Pass::new(*module, run.release(), sides[module.dir]), rule, operation)
        })
    }

    fn run_last_phase(&mut self, run: &PackRun, index: &RulesByType, sides: &Sides) -> BTreeSet<String> {
        let (rules, mut last) = (index.due(&types_in(&self.codebase)), Vec::new());
        for &Due { rule, .. } in &rules {
            for operation in rule.operations.iter().filter(|operation| operation.properties().phase == Phase::Last) {
                last.push(InRule { rule: rule.info(), subjects: &rule.subjects, operation: operation.as_ref() });
            }
        }
        if last.is_empty() {
            return BTreeSet::new();
        }
        let code = self.codebase.clone();
        let passes = sides.iter().filter_map(|(dir, side)| Some(Pass::new(code.module(dir)?, run.release(), *side)));
        self.absorb_passes(run, passes.map(|pass| last_pass(pass, &rules, &last)).collect(), &code)
    }

    /// Returns the paths that the passes themselves changed.
    fn absorb_passes(&mut self, run: &PackRun, passes: Vec<Pass>, before: &Codebase) -> BTreeSet<String> {
        if passes.iter().all(|pass| pass.changes.findings.is_empty() && !pass.changes.has_edits()) {
            return BTreeSet::new();
        }
        let (mut all, mut adoptions, mut relabels, rule) =
            (Vec::new(), Vec::new(), BTreeMap::new(), passes[0].changes.rule);
        for mut pass in passes {
            if run.is_too_late(pass.module.dir) {
                markers::refuse(&mut pass.changes, pass.release.publisher, pass.release.since);
            }
            adoptions.extend(pass.adoptions);
            if !pass.relabels.is_empty() {
                relabels.insert(pass.module.dir, pass.relabels);
            }
            all.push(pass.changes);
        }
        let changed = self.absorb(all, before);
        if adoptions.is_empty() && relabels.is_empty() {
            return changed;
        }
        let edited = before.modules().filter(|module| module.paths().any(|path| changed.contains(path)));
        let edited: BTreeSet<&str> = edited.map(|module| module.dir).collect();
        adoptions.retain(|adoption| edited.contains(adoption.dir.as_str()));
        relabels.retain(|dir, _| edited.contains(dir));
        // Imports come first, since their ids may read what gets a new type.
        if !adoptions.is_empty() {
            let code = self.codebase.clone();
            self.absorb(adopt(&code, run.provider_move.scope, rule, &adoptions, before), &code);
        }
        if !relabels.is_empty() {
            let code = self.codebase.clone();
            let modules = code.modules().filter(|module| run.provider_move.in_use.contains_key(module.dir));
            let updated = modules.map(|module| {
                let mut changes = Changes::new(module, rule);
                if let Some(relabels) = relabels.get(module.dir) {
                    relabels.apply(&mut changes);
                }
                changes
            });
            self.absorb(updated.collect(), &code);
            let tested = code.modules().filter(|module| !module.outline.tests.is_empty());
            let mut in_tests: Vec<Changes> = tested.map(|module| Changes::new(module, rule)).collect();
            for changes in &mut in_tests {
                relabel_tests(changes, &relabels);
            }
            self.absorb_in_tests(in_tests, &code);
        }
        changed
    }
}

/// The modules that have one of the rule's types, call one that does or are handed one, and those that share a file with them.
fn concerned<'a>(code: &'a Codebase, rule: &Rule, sides: &Sides) -> Vec<Module<'a>> {
    let types = types_in(code);
    let holders = rule.subjects.iter().filter_map(|subject| types.get(subject.key().1)).flatten();
    let mut modules = Module::with_all_callers_of(code.modules_in(holders).collect());
    let mut phases = rule.operations.iter().map(|operation| operation.properties().phase);
    if phases.any(|phase| matches!(phase, Phase::OwnPass { updates_references: true, .. })) {
        let is_handed = |module: &Module| rule.subjects.iter().any(|subject| reads::is_handed(*module, subject));
        modules.extend(code.modules().filter(is_handed));
    }
    let paths = modules.iter().flat_map(|module| &module.outline.files);
    let mut dirs: Vec<&str> = paths.filter(|path| code.is_linked(path)).flat_map(|path| code.holders(path)).collect();
    dirs.extend(modules.iter().map(|module| module.dir));
    dirs.sort_unstable();
    dirs.dedup();
    code.modules_in(dirs).filter(|module| sides.contains_key(module.dir)).collect()
}
