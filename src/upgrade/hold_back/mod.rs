//! Stage 4: finds why a root cannot move, and has `undo` take its edits back.

mod undo;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use semver::Version;

pub use undo::{Reason, in_any_root, undo};

use super::{Draft, Effects, ModuleTree, Selection, TargetRelease, Task, root_dirs, root_modules};
use crate::codebase::{Address, Generated, Module, Requirements, Series};
use crate::finding::{Builtin, Finding, Outcome, Place, code, folder};
use crate::rewrite::language::CONVERSION;
use crate::rewrite::{Pack, Rule, Stage};

/// Returns the trees that move. `blocked` has, by root, the reasons that moving the versions came upon.
pub fn where_blocked<'s, 'a>(
    draft: &mut Draft,
    selection: &'s Selection<'a>,
    target: &TargetRelease,
    effects: &Effects,
    blocked: &BTreeMap<String, Finding>,
    task: &Task,
) -> Vec<&'s ModuleTree<'a>> {
    let (provider, own, mut trees) = (selection.provider, root_dirs(&selection.trees), selection.trees.clone());
    // A conversion also reaches roots that do not use the provider, through a module that they share.
    if !draft.was_0_11.is_empty() {
        let is_converted = |root: &Module| root.tree().iter().any(|module| draft.was_0_11.contains(module.dir));
        let others = root_modules(selection.code).into_iter().filter(|it| !own.contains(it.dir) && is_converted(it));
        trees.extend(others.map(ModuleTree::of_any_provider));
    }
    let of_companions = selection.companions.iter().flat_map(|(_, trees)| trees).into_group_map_by(|it| it.root.dir);
    let unconverted = failed_conversions(draft, effects);
    let moving = undo(draft, &trees, selection.scope, |tree| {
        let (dir, is_own) = (tree.root.dir, own.contains(tree.root.dir));
        let is_behind = |selected: Version| Series::of(&selected) < Series::of(&target.version);
        if task.before_bump().is_some() && is_own && tree.selected(provider, target.releases).is_none_or(is_behind) {
            return Some(Reason::Silent);
        }
        if let Some(finding) = tree.modules.iter().find_map(|it| effects.must_wait.get(it.dir)).or(blocked.get(dir)) {
            return Some(Reason::Reported(finding.clone()));
        }
        let mut same_root = [tree].into_iter().chain(of_companions.get(dir).into_iter().flatten().copied());
        if is_own { same_root.find_map(|tree| conflict(tree, provider, target, effects)) } else { None }
    });
    draft.report_all(unconverted);
    let moving: BTreeSet<&str> = moving.iter().map(|tree| tree.root.dir).collect();
    selection.trees.iter().filter(|tree| moving.contains(tree.root.dir)).collect()
}

/// For chosen rules, which move no version. `needs` has the release that each rewritten file needs.
pub fn where_too_old(draft: &mut Draft, selection: &Selection, needs: &BTreeMap<String, Version>, task: &Task) {
    let provider = selection.provider;
    let has_run = |rule: &&Rule| task.chosen.contains(rule.id.as_str()) && selection.may_run(rule);
    let only_cleans_up = |pack: &Pack| pack.rules.iter().filter(has_run).all(|rule| rule.stage == Stage::Cleanup);
    undo(draft, &selection.trees, selection.scope, |tree| {
        let needed = tree.paths().filter_map(|path| needs.get(path)).max()?;
        // Clean-up is a choice, so it waits until the version is certain.
        let is_cleanup = selection.packs.iter().any(|pack| pack.since == *needed && only_cleans_up(pack));
        if !(tree.range().is_below(needed) || is_cleanup && tree.range().reaches_below(needed)) {
            return None;
        }
        let version = tree.describe_version().map_or("a version that no lock file gives".to_owned(), code);
        let root = folder(tree.root.dir);
        let message = format!("The rewrite needs {provider} {needed} or later, and {root} is on {version}.");
        let command = code(format!("regrade upgrade --provider {} --cleanup", provider.name));
        let remedy = format!("Run {command}, which moves the version too.");
        Some(Reason::Reported(tree.place.clone().manual(Builtin::HeldBack, message, remedy)))
    });
}

/// Why they failed. Those findings outlast the edits that are taken back.
fn failed_conversions(draft: &Draft, effects: &Effects) -> Vec<(String, Finding)> {
    let is_cause = |finding: &&Finding| {
        finding.outcome == Outcome::Manual
            && [CONVERSION, Builtin::RewriteRefused.id()].contains(&finding.rule.as_str())
    };
    let waiting = draft.findings.iter().filter(|(module, _)| effects.must_wait.contains_key(*module));
    waiting.flat_map(|(module, all)| all.iter().filter(is_cause).map(|it| (module.clone(), it.clone()))).collect()
}

/// Between the target and the tree's own constraints.
fn conflict(tree: &ModuleTree, provider: &Address, target: &TargetRelease, effects: &Effects) -> Option<Reason> {
    let (root, version) = (effects.converted.module(tree.root.dir)?, &target.version);
    let held = |place: &Place, cause: &str, remedy: &str| {
        let message = format!("In {}, {provider} cannot move to {version}: {cause}.", folder(root.dir));
        Some(Reason::Reported(place.clone().manual(Builtin::HeldBack, message, remedy)))
    };
    let lowest = tree.range().low.max(tree.constraint.range().low);
    if lowest > *version {
        let cause = format!("it is on {lowest} or later, and regrade does not downgrade");
        let reported = held(&tree.place, &cause, "Choose a later version.");
        return if target.is_named { reported } else { Some(Reason::Silent) };
    }
    if tree.constraint.bans(version) {
        return held(&tree.place, "a constraint excludes that release", "Choose another version, or delete the `!=`.");
    }
    let remote = tree.unread_constraint(provider);
    if !remote.is_empty() && !remote.allows(version) {
        let cause = format!("its lock file shows that a remote module requires {}", code(remote));
        return held(&tree.place, &cause, "Upgrade that module first.");
    }
    if let Some(finding) = generated_limit(tree, provider, version) {
        return Some(Reason::Reported(finding));
    }
    let (terraform, product) = (effects.terraform_needed(tree), root.product_or_default());
    let upgrade_first = format!("Upgrade {product} first, with `--provider {}`.", product.address().name);
    // A pin to 0.11 is reported with the conversion.
    if let Some((needed, pin)) = terraform.zip(root.pin(product).filter(|pin| !pin.is_0_11()))
        && pin.constraint().is_some_and(|allowed| allowed.range().is_below(needed))
    {
        let cause = format!("that needs Terraform {needed}, and the version file says {}", code(&pin.wanted));
        return held(&Place::line(&pin.path, pin.line), &cause, &upgrade_first);
    }
    root.tree().into_iter().map(|module| module.requirements()).find_map(|requirements| {
        if let Some(garbled) = requirements.of(provider).find(|requirement| requirement.has_invalid_version) {
            return held(&garbled.place, "a version constraint cannot be read", "Correct the constraint.");
        }
        let terraform = terraform?;
        let (place, allowed) = requirements.terraform.iter().find(|(_, it)| it.range().is_below(terraform))?;
        let cause = format!("that needs Terraform {terraform}, and `required_version` is {}", code(allowed));
        held(place, &cause, &upgrade_first)
    })
}

/// A Terragrunt `generate` block whose constraint on the provider excludes `target`, or may.
pub fn generated_limit(tree: &ModuleTree, provider: &Address, target: &Version) -> Option<Finding> {
    let held = |generated: &Generated, cause: &str, remedy: &str| {
        let root = folder(tree.root.dir);
        let message =
            format!("In {root}, {provider} cannot move to {target}: this `generate` block has a constraint {cause}.");
        Some(generated.place().manual(Builtin::HeldBack, message, remedy))
    };
    let counted = tree.root.generated_requirements().constraint(provider);
    // An override file has the last word.
    for generated in tree.root.generated().into_iter().rev() {
        let (requirements, text) = (Requirements::read(generated.file().as_slice()), &generated.text);
        let is_unread =
            generated.file().is_none() && text.contains("required_providers") && text.contains(&provider.name);
        if is_unread || requirements.of(provider).any(|requirement| requirement.has_invalid_version) {
            let remedy = "Write it as a plain string, in the block or in a local, then run regrade again.";
            return held(generated, "that cannot be worked out", remedy);
        }
        let own = requirements.constraint(provider);
        if !own.allows(target) && !counted.allows(target) {
            let widened = code(format!(">= {}, < {}.0.0", own.range().low, target.major + 1));
            let mut remedy =
                format!("Widen it to {widened}, here or in the local that it reads, then run regrade again.");
            if tree.known_version.is_none() {
                remedy += " No lock file gives the version in use, so name it with `--provider` and `--from`, and apply nothing in between.";
            }
            return held(generated, &format!("that excludes it, {}", code(own)), &remedy);
        }
    }
    None
}
