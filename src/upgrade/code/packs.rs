//! Runs one provider's packs.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;
use semver::Version;

use super::dialect::{keep_proven_dialect, needs_0_12, settle_dialect, start};
use super::first_stage::remove_markers;
use super::language::Language;
use super::uncovered::{Reach, Uncovered};
use crate::codebase::{Codebase, Range};
use crate::finding::{Builtin, Finding, Outcome};
use crate::rewrite::{OnManual, Pack, Rewrite, Rule, Stage};
use crate::upgrade::{Draft, ModuleTree, Selection, TargetRelease, Task, Upgrader};

/// What the later stages must know of the rules' work.
pub struct Effects<'a> {
    /// The release that each rewritten file needs.
    pub needs: BTreeMap<String, Version>,
    /// By module, why its version must not move yet.
    pub must_wait: BTreeMap<String, Finding>,
    /// The code just after any conversion from 0.11.
    pub converted: Codebase,
    /// For the provider and its companions. Empty where the packs cover every release on the way.
    pub without_pack: Vec<Reach>,
    /// By JSON file and by a pack's release, why that pack did not see the file.
    pub left_in_json: BTreeMap<String, BTreeMap<Version, String>>,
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
    let version = &target.version;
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

    let packs = [&early[..], &late].concat();
    let mut uncovered = Uncovered::find(&converted, upgrader, selection, target, task, &moves).await;
    // Under a clean-up rule, what is left would be said to work still.
    let mut required_later = BTreeSet::new();
    for (each, pack) in uncovered.iter().cartesian_product(&packs).filter(|_| task.adds_cleanup()) {
        required_later.extend(each.required_cleanups(pack, &converted).into_iter().map(|rule| rule.id));
    }
    rewrite.run_packs(&moves, &late, |pack, rule| is_due(pack, rule) && !required_later.contains(&rule.id));
    let (mut derived, mut results) = (Vec::new(), Vec::new());
    for each in &mut uncovered {
        results.push(Box::pin(each.adapt(&mut rewrite, &packs, &mut derived)).await);
    }
    must_wait.extend(reasons_to_wait(&rewrite, &selection.packs));
    let (needs, crossings) = (std::mem::take(&mut rewrite.needs), std::mem::take(&mut rewrite.crossings));
    let (bounds, left_in_json) = (std::mem::take(&mut rewrite.bounds), std::mem::take(&mut rewrite.left_in_json));
    let mut draft = Draft { derived, ..Draft::of(selection.code, rewrite, was_0_11) };
    let without_pack =
        uncovered.into_iter().zip(results).map(|(each, result)| each.audit(&mut draft, result)).collect();
    Ok((draft, Effects { needs, must_wait, converted, without_pack, left_in_json, packs, crossings, bounds }))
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
