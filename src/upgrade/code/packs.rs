//! Runs one provider's packs. For a release that none covers, the target's schema is all there is to go by.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use semver::Version;

use super::dialect::{keep_proven_dialect, needs_0_12, settle_dialect, start};
use super::first_stage::remove_markers;
use super::language::Language;
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Codebase, Module, Range, Series, relocate};
use crate::finding::{Builtin, Finding, Outcome};
use crate::rewrite::{OnManual, Pack, Rewrite, Rule, Stage, schema};
use crate::upgrade::{Draft, ModuleTree, Selection, TargetRelease, Task, Upgrader, module_dirs};

/// What the later stages must know of the rules' work.
pub struct Effects<'a> {
    /// The release that each rewritten file needs.
    pub needs: BTreeMap<String, Version>,
    /// By module, why its version must not move yet.
    pub must_wait: BTreeMap<String, Finding>,
    /// The code just after any conversion from 0.11.
    pub converted: Codebase,
    /// Whether the target's schema could be read. `None` where the packs cover every release on the way.
    pub schema: Option<Result<()>>,
    /// Those up to the target.
    packs: Vec<&'a Pack>,
    /// By release, the modules that may cross it.
    crossings: BTreeMap<Version, BTreeSet<String>>,
    /// By module, the releases that its code and its remote modules leave for the version in use.
    bounds: BTreeMap<String, Range>,
}

impl<'a> Effects<'a> {
    pub fn crosses(&self, tree: &ModuleTree, pack: &Pack) -> bool {
        self.crossings.get(&pack.since).is_some_and(|dirs| tree.modules.iter().any(|module| dirs.contains(module.dir)))
    }

    pub fn crossed_by(&self, tree: &ModuleTree) -> impl Iterator<Item = &'a Pack> {
        self.packs.iter().copied().filter(|pack| self.crosses(tree, pack))
    }

    /// The Terraform release that the tree's move calls for.
    pub fn terraform_needed(&self, tree: &ModuleTree) -> Option<&'a Version> {
        self.crossed_by(tree).filter_map(|pack| pack.terraform.as_ref()).max()
    }

    /// The earliest release that the tree's old code is known not to run on.
    pub fn first_refusing(&self, tree: &ModuleTree) -> Option<&Version> {
        let bound = self.bounds.get(tree.root.dir).and_then(|range| range.high.as_ref());
        self.first_needed(tree).into_iter().chain(bound).min()
    }

    /// The earliest release that one of the tree's rewritten files needs.
    pub fn first_needed(&self, tree: &ModuleTree) -> Option<&Version> {
        tree.paths().filter_map(|path| self.needs.get(path)).min()
    }
}

/// Runs the packs that 0.11 can run, converts the code if the target has left 0.11, and runs the others.
pub async fn rewrite<'a>(
    mut rewrite: Rewrite,
    upgrader: &Upgrader,
    selection: &Selection<'a>,
    target: &TargetRelease<'_>,
    task: &Task<'_>,
    kept_in_0_11: &BTreeSet<String>,
) -> Result<(Draft<'a>, Effects<'a>)> {
    let (provider, version) = (selection.provider, &target.version);
    let moves = selection.moves(version);
    let mut must_wait = remove_markers(&mut rewrite, selection, &moves[0], task)?;
    let is_due = |pack: &Pack, rule: &Rule| {
        task.runs(pack, rule, Stage::Required, version)
            || (task.adds_cleanup() && task.runs(pack, rule, Stage::Cleanup, version))
    };
    let packs = selection.packs.iter().filter(|pack| pack.since <= *version);
    let (late, early): (Vec<&Pack>, Vec<&Pack>) = packs.partition(|pack| needs_0_12(selection, &pack.since));
    rewrite.run_packs(&moves, &early, is_due);

    let language = Language::new(upgrader, task);
    let was_0_11 = settle_dialect(&mut rewrite, language, selection, version, kept_in_0_11, &mut must_wait).await;
    rewrite.proved_old.extend(was_0_11.clone());
    let converted = rewrite.codebase.clone();

    let uncovered = uncovered_modules(&converted, selection, target);
    let read_schema = async |users: &[Module<'_>]| upgrader.schema(provider, version, users).await;
    let mut schema = if uncovered.is_empty() { None } else { Some(read_schema(&uncovered).await) };
    let as_pack = |schema| schema::pack(schema, provider, Series::of(version).0, &uncovered);
    let from_schema = schema.iter().flatten().next().map(as_pack);
    rewrite.run_packs(&moves, &Vec::from_iter(late.iter().copied().chain(&from_schema)), is_due);
    must_wait.extend(reasons_to_wait(&rewrite, &selection.packs));
    let (needs, crossings) = (std::mem::take(&mut rewrite.needs), std::mem::take(&mut rewrite.crossings));
    let bounds = std::mem::take(&mut rewrite.bounds);
    let mut draft = Draft::of(selection.code, rewrite, was_0_11);

    // Rules may have written blocks of other types.
    let rewritten: Vec<Module> = uncovered.iter().filter_map(|module| draft.code.module(module.dir)).collect();
    let has_other_types = rewritten.iter().zip(&uncovered).any(|(now, then)| now.types().ne(then.types()));
    if has_other_types && matches!(schema, Some(Ok(_))) {
        schema = Some(read_schema(&rewritten).await);
    }
    if let Some(Ok(schema)) = &schema {
        audit(&mut draft, &uncovered, provider, schema, version);
    }
    let (schema, packs) = (schema.map(|schema| schema.map(drop)), [early, late].concat());
    Ok((draft, Effects { needs, must_wait, converted, schema, packs, crossings, bounds }))
}

/// Runs just the chosen rules, on the versions in use. Also returns the release that each rewritten file needs.
pub fn apply_chosen<'a>(selection: &Selection<'a>, task: &Task) -> Option<(Draft<'a>, BTreeMap<String, Version>)> {
    let is_chosen = |rule: &Rule| task.chosen.contains(rule.id.as_str()) && selection.may_run(rule);
    if !selection.packs.iter().flat_map(|pack| &pack.rules).any(is_chosen) {
        return None;
    }
    let mut rewrite = start(selection);
    for is_first in [true, false] {
        let is_due = |rule: &Rule| is_chosen(rule) && (rule.stage == Stage::First) == is_first;
        for pack in selection.packs.iter().filter(|pack| pack.rules.iter().any(is_due)) {
            rewrite.run_pack(&selection.moves(&pack.since), pack, |_, rule| is_due(rule));
        }
        // What must be applied first ships alone.
        if rewrite.codebase.changed_since(selection.code).next().is_some() {
            break;
        }
    }
    keep_proven_dialect(&mut rewrite, selection);
    let needs = std::mem::take(&mut rewrite.needs);
    Some((Draft::of(selection.code, rewrite, BTreeSet::new()), needs))
}

/// By module, a step that a person must take before the version moves, or a rewrite that had to be dropped.
fn reasons_to_wait(rewrite: &Rewrite, packs: &[&Pack]) -> BTreeMap<String, Finding> {
    // Reading `on_manual` parses a built-in rule, so only those with a finding are looked at.
    let rules: BTreeMap<&String, &Rule> = packs.iter().flat_map(|pack| &pack.rules).map(|it| (&it.id, it)).collect();
    let waits = |id: &String| rules.get(id).is_some_and(|rule| rule.on_manual == OnManual::HoldBack);
    let holds_back = |finding: &&Finding| {
        finding.rule == Builtin::RewriteRefused.id() || (finding.outcome == Outcome::Manual && waits(&finding.rule))
    };
    let reasons = rewrite.findings.iter();
    reasons.filter_map(|(module, all)| Some((module.clone(), all.iter().find(holds_back)?.clone()))).collect()
}

/// The modules whose way to `target` has a breaking release that no pack covers, or may have one.
/// A schema says nothing of code that stays in 0.11, where blocks and maps look alike.
fn uncovered_modules<'c>(code: &'c Codebase, selection: &Selection, target: &TargetRelease) -> Vec<Module<'c>> {
    let trees = selection.in_scope().filter(|tree| first_uncovered(tree, &selection.packs, target).is_some());
    code.modules_in(module_dirs(trees)).filter(|module| !module.is_0_11()).collect()
}

pub fn first_uncovered(tree: &ModuleTree, packs: &[&Pack], target: &TargetRelease) -> Option<Series> {
    let (range, version) = (tree.range(), &target.version);
    let lower_bound = || Some(range.low.clone()).filter(|low| *low > Range::ANY.low);
    if range.high.is_some()
        && let Some(oldest) = tree.version_before(None, target.releases).or_else(lower_bound)
    {
        let next = |series: &Series| Some(series.next_towards(version));
        let mut on_the_way = std::iter::successors(next(&Series::of(&oldest)), next).take_while(|it| it.0 <= *version);
        return on_the_way.find(|series| packs.iter().all(|pack| pack.since != series.0));
    }
    // The version in use is unknown.
    Some(Series::of(version)).filter(|series| packs.is_empty() && range.reaches_below(&series.0))
}

/// Adds what the schema says of the rewritten code, except on lines that a rule has already left to a person.
fn audit(draft: &mut Draft, modules: &[Module], provider: &Address, schema: &Schema, target: &Version) {
    let release = format!("{provider} {target}");
    for module in modules.iter().filter_map(|module| draft.code.module(module.dir)) {
        let mut found = schema::audit(module, provider, schema, &release);
        relocate(&mut found, &draft.code, draft.original);
        let known = draft.findings.entry(module.dir.to_owned()).or_default();
        let mut left: BTreeMap<(&str, usize), Vec<&str>> = BTreeMap::new();
        for old in known.iter().filter(|old| old.outcome == Outcome::Manual) {
            left.entry((&old.file, old.line)).or_default().push(&old.rule);
        }
        found.retain(|new| left.get(&(new.file.as_str(), new.line)).into_iter().flatten().all(|it| *it == new.rule));
        known.extend(found);
    }
}
