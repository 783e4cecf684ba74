//! Stage 5: what people should know beyond the edits, about versions, a module's `callers`, code that is left
//! `unedited`, and the `steps` of the rollout.

mod callers;
pub mod steps;
mod unedited;

use std::collections::BTreeSet;

use anyhow::Result;
use semver::Version;

use super::hold_back::generated_limit;
use super::{Draft, Effects, ModuleReader, ModuleTree, Patch, Reach, Selection, TargetRelease, Task, first_uncovered};
use crate::codebase::{Address, Codebase, Series};
use crate::finding::{Builtin, Finding, Outcome, Place, cause, code};
use crate::rewrite::language::{CONVERSION, Facts};
use crate::rewrite::schema::guide_to;
use crate::worktree::Worktree;

pub fn on_provider(
    draft: &mut Draft,
    selection: &Selection,
    target: &TargetRelease,
    effects: &Effects,
    moving: &[&ModuleTree],
    task: &Task,
) {
    let (provider, version) = (selection.provider, &target.version);
    for tree in moving {
        draft.report(tree.root.dir, on_move(tree, provider, version, effects));
        draft.report(tree.root.dir, unedited::left_unedited(tree, selection, target, effects, task));
        draft.report(tree.root.dir, no_rules(tree, selection, target, effects));
    }
    draft.report_all(callers::raised_floors(draft, moving, provider));
    let moving: BTreeSet<&str> = moving.iter().map(|tree| tree.root.dir).collect();
    for tree in selection.in_scope().filter(|tree| !moving.contains(tree.root.dir)) {
        // A Terragrunt unit may have nothing to edit but the constraint that it generates.
        if task.before_bump().is_none() && tree.range().low <= *version {
            draft.report(tree.root.dir, generated_limit(tree, provider, version));
        }
        draft.report(tree.root.dir, unknown_version(tree, provider, version));
        // With no constraint to raise, it gets to the target with no edit.
        let is_free = tree.constraint.allows(version) && tree.root.locked(provider).is_none();
        if is_free && (tree.known_version.is_some() || has_findings_without_pack(draft, tree)) {
            draft.report(tree.root.dir, no_rules(tree, selection, target, effects));
        }
    }
}

fn on_move(tree: &ModuleTree, provider: &Address, target: &Version, effects: &Effects) -> Vec<Finding> {
    let mut notes = Vec::new();
    if let (Some(needed), None) = (effects.first_needed(tree), tree.range().high) {
        let message = format!(
            "No lock file or upper bound says which {provider} is in use; from the code, it was inferred to be older than {needed}."
        );
        let remedy = "Check that against the state, or commit a lock file.";
        notes.push(tree.place.clone().note(Builtin::VersionsUnknown, message, remedy));
    }
    let mut recommended = effects.crossed_by(tree).filter_map(|pack| pack.recommended.as_ref());
    if let Some((version, why)) = recommended.find(|(version, _)| target < version) {
        let message = format!("{provider} {target} has known faults.");
        let finding = tree.place.clone().finding(Builtin::Outdated.id(), Outcome::Review, message);
        notes.push(finding.with_remedy(format!("Aim at {version} or later. {why}")));
    }
    let Some(terraform) = effects.terraform_needed(tree) else { return notes };
    for (place, allowed) in &tree.root.requirements().terraform {
        if allowed.range().reaches_below(terraform) {
            let message =
                format!("{provider} {target} needs Terraform {terraform}, and {} allows older ones.", code(allowed));
            notes.push(place.clone().note(Builtin::Outdated, message, "Check that nobody still runs one."));
        }
    }
    notes
}

fn no_rules(tree: &ModuleTree, selection: &Selection, target: &TargetRelease, effects: &Effects) -> Option<Finding> {
    let series = first_uncovered(tree, &selection.packs, target)?;
    let shortfall = effects.without_pack.iter().find(|reach| !matches!(reach, Reach::Derived));
    let consequence = match shortfall.or(effects.without_pack.first())? {
        Reach::Derived => "so it went by what the provider shows of itself".to_owned(),
        Reach::Partial(error) => format!("and may have missed renames or changed defaults ({})", cause(error)),
        Reach::NoSchema(error) => format!("and its schema could not be read ({})", cause(error)),
    };
    let message = format!("regrade has no rules for {} {series}, {consequence}.", selection.provider);
    let guide = guide_to(&selection.packs, selection.provider, &series, &target.version);
    let link = guide.map(|url| format!(": {url}")).unwrap_or(".".to_owned());
    let remedy =
        format!("Only `compare` or a plan can make this upgrade ready. Read the provider's upgrade guide{link}");
    Some(tree.place.clone().note(Builtin::NoRules, message, remedy))
}

fn has_findings_without_pack(draft: &Draft, tree: &ModuleTree) -> bool {
    let ids = [Builtin::Schema, Builtin::Removed, Builtin::ChangedDefault].map(Builtin::id);
    let mut findings = tree.modules.iter().filter_map(|module| draft.findings.get(module.dir)).flatten();
    findings.any(|finding| ids.contains(&finding.rule.as_str()))
}

/// A root that may be on any version is never called current.
fn unknown_version(tree: &ModuleTree, provider: &Address, target: &Version) -> Option<Finding> {
    let range = tree.range();
    let is_unknown = tree.root.is_root() && range.high.is_none() && range.reaches_below(&Series::of(target).0);
    let message = format!("No lock file or upper bound says which {provider} is in use; the newest is {target}.");
    let remedy = "Commit `.terraform.lock.hcl`, or pass `--from`.";
    is_unknown.then(|| tree.place.clone().note(Builtin::VersionsUnknown, message, remedy))
}

/// For each call in scope whose module has a later release.
pub async fn outdated_modules(modules: &ModuleReader<'_>, worktree: &Worktree) -> Vec<(String, Finding)> {
    let mut notes = Vec::new();
    for module in worktree.codebase.modules_in(&worktree.scope) {
        for site in module.remote_sites() {
            let Some(current) = module.codebase.remote(&site.call()) else { continue };
            let is_allowed = |release: &Version| {
                let allows =
                    |from| modules.restrictions.allows_module(&site.call(), from, release, &modules.upgrader.catalog);
                current.version.as_ref().is_some_and(allows)
            };
            let later = modules.later_releases(&site.call(), current).await;
            let newest = later.into_iter().rfind(|(release, _)| is_allowed(release));
            if let (Some((newest, _)), Some(version)) = (newest, &current.version) {
                let (location, name) = (code(&current.location), code(site.name));
                let message = format!("{location} {newest} is available; the module {name} is on {version}.");
                let source = site.call().package_name().unwrap_or_default();
                let remedy = format!("Run {}.", code(format!("regrade upgrade --module {source}")));
                notes.push((module.dir.to_owned(), site.place().note(Builtin::OutdatedModule, message, remedy)));
            }
        }
    }
    notes
}

/// In each module that has left 0.11 since `before`, the constraints that keep a provider or the tool there.
pub fn left_in_0_11(draft: &mut Draft, before: &Codebase, was_0_11: &BTreeSet<String>, facts: &Facts) -> Result<()> {
    let (now, mut patch) = (&draft.code, Patch::default());
    for module in now.modules_in(was_0_11.union(&draft.was_0_11)) {
        if module.is_0_11() || module.paths().all(|path| now.text(path) == before.text(path)) {
            continue;
        }
        for requirement in module.requirements().providers.values() {
            let provider = &requirement.provider;
            let Some(from) = facts.overlaps.get(&provider.name).map(|overlap| &overlap.from) else { continue };
            let too_old = requirement.versions.iter().find(|site| site.constraint.range().is_below(from));
            let Some(site) = too_old else { continue };
            let old = code(&site.constraint);
            let command = code(format!("regrade upgrade --provider {}", provider.name));
            let message = format!(
                "The converted code needs {provider} {from} or later, since {old} runs only under Terraform 0.11."
            );
            let remedy = format!("Upgrade the provider instead, with {command}. That converts the code when it must.");
            let finding = site.file.place(&site.expr.span).finding(CONVERSION, Outcome::Manual, message);
            patch.report(module.dir, finding.with_remedy(remedy));
        }
        if let Some(pin) = module.outline.pins.first().filter(|pin| pin.is_0_11()) {
            let message = "This selects Terraform 0.11, which cannot run the converted code.";
            let remedy = "Name the release that you move to, once all the code under this folder is converted.";
            let finding = Place::line(&pin.path, pin.line).finding(CONVERSION, Outcome::Manual, message);
            patch.report(module.dir, finding.with_remedy(remedy));
        }
    }
    draft.apply(patch)
}
