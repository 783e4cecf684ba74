//! Moves providers to their new source address, in the code and in the lock files, before their versions move.

use std::collections::BTreeSet;

use anyhow::Result;
use semver::Version;

use crate::codebase::{Address, Codebase, Module};
use crate::finding::{Builtin, Finding, Outcome, code, folder};
use crate::hcl::quoted;
use crate::rewrite::language::{SOURCE_MOVE, source_obstacle};
use crate::rewrite::{Rewrite, delete};
use crate::upgrade::hold_back::{Reason, undo};
use crate::upgrade::{Draft, ModuleTree, Patch, Task, Upgrader, module_dirs, root_modules, whole_constraint};

/// Before this, Terraform knew a provider only by its name.
const FIRST_WITH_SOURCES: Version = Version::new(0, 13, 0);

/// Each old address that is due to move, with its new one.
pub fn due_sources<'a>(code: &Codebase, task: &Task<'a>) -> Vec<(&'a Address, &'a Address)> {
    let Some((pack, rule)) = task.catalog.rule(SOURCE_MOVE) else { return Vec::new() };
    let used = Codebase::providers(code.modules_in(&task.asked));
    let is_due = |old: &Address| task.upgrades(old) || task.chosen.contains(SOURCE_MOVE);
    let moved = pack.facts.former_sources.iter().filter(|(old, _)| used.contains(old) && is_due(old));
    moved.filter(|_| !task.skips(pack, rule)).collect()
}

pub async fn move_source<'a>(
    upgrader: &Upgrader,
    code: &'a Codebase,
    (old, new): (&Address, &Address),
    task: &Task<'_>,
) -> Result<Draft<'a>> {
    let roots = root_modules(code).into_iter().filter(|root| root.tree_providers().contains(old));
    let trees: Vec<ModuleTree> = roots.map(ModuleTree::of_any_provider).collect();
    let mut rewrite = Rewrite::new(code);
    let modern = code.modules_in(module_dirs(&trees)).filter(|module| !module.is_0_11());
    rewrite.move_source(&modern.map(|module| module.dir).collect::<Vec<_>>(), old, new);
    let (mut draft, mut patch) = (Draft::of(code, rewrite, BTreeSet::new()), Patch::default());
    for tree in &trees {
        let Some(root) = draft.code.module(tree.root.dir) else { continue };
        move_lock_entry(&mut patch, upgrader, root, (old, new), task).await;
        if let Some(finding) = joined_configurations(tree, old, new) {
            patch.report(root.dir, finding);
        }
    }
    draft.apply(patch)?;
    let edited = draft.code.clone();
    undo(&mut draft, &trees, &task.scope, |tree| reason_to_stay(tree, &edited, old, new));
    Ok(draft)
}

/// The release stays. An entry that the new address has already takes the old one's place.
async fn move_lock_entry(
    patch: &mut Patch,
    upgrader: &Upgrader,
    root: Module<'_>,
    (old, new): (&Address, &Address),
    task: &Task<'_>,
) {
    let Some((lock, entry)) = root.lock().zip(root.locked(old)) else { return };
    let (place, constraint) = (lock.place(&entry.block.span), whole_constraint(root, new));
    if let Some(kept) = root.locked(new) {
        delete(lock.document, patch.edit(lock), &entry.block.span, None);
        kept.replace(patch.edit(lock), &kept.version, &constraint, &kept.hashes);
        let message = format!("{old} leaves the lock file, which has {new} {}.", kept.version);
        return patch.report(root.dir, place.finding(SOURCE_MOVE, Outcome::Rewritten, message));
    }
    let (address, mut hashes) =
        (new.on(entry.host), Vec::from_iter(entry.hashes.iter().map(|hash| (*hash).to_owned())));
    // Where the release is out of reach, `init` checks the new package against the old hashes.
    if !task.options.is_preview
        && let Ok(fetched) = upgrader.registry.hashes(&address, &entry.version, (&entry.version, &entry.hashes)).await
    {
        hashes.extend(fetched.all);
        hashes.sort();
        hashes.dedup();
    }
    patch.edit(lock).replace(entry.block.kind_span.end..entry.block.braces.start, format!(" {} ", quoted(&address)));
    entry.replace(patch.edit(lock), &entry.version, &constraint, &hashes);
    patch.report(root.dir, place.finding(SOURCE_MOVE, Outcome::Rewritten, format!("The lock entry is now for {new}.")));
}

/// To Terraform the two addresses were two providers, each with a configuration of its own.
fn joined_configurations(tree: &ModuleTree, old: &Address, new: &Address) -> Option<Finding> {
    let mut blocks = tree.modules.iter().flat_map(|module| [module.blocks_of(old), module.blocks_of(new)].concat());
    let has_settings = blocks.any(|(_, block)| block.kind == "provider" && !block.body.items.is_empty());
    if !has_settings || !tree.root.tree_providers().contains(new) {
        return None;
    }
    let first = tree.modules.iter().find_map(|module| module.requirements().of(old).next())?;
    let message = format!(
        "Both {old} and {new} were used in {}. A `provider` block for one did not reach the modules that used the other, and now does.",
        folder(tree.root.dir)
    );
    let remedy = "Check that it names the same account as the environment variables that those modules ran with.";
    Some(first.place.clone().finding(SOURCE_MOVE, Outcome::Review, message).with_remedy(remedy))
}

/// A module that kept the old address would lose the `provider` block that it inherits, and run with an empty one.
fn reason_to_stay(tree: &ModuleTree, edited: &Codebase, old: &Address, new: &Address) -> Option<Reason> {
    let root = tree.root;
    if root.program_range(root.product_or_default()).is_below(&FIRST_WITH_SOURCES)
        || tree.modules.iter().any(|module| module.is_0_11())
    {
        return Some(Reason::Silent);
    }
    let mut left = edited.module(root.dir)?.tree().into_iter().filter(|it| it.requirements().of(old).next().is_some());
    let cause = if let Some(module) = left.next() {
        format!("{} {}", folder(module.dir), source_obstacle(module, old).unwrap_or("could not be edited"))
    } else if root.remote_modules().providers().contains(old) {
        "a remote module that it calls uses the old address".to_owned()
    } else if root.generated_requirements().of(old).any(|requirement| requirement.entry.is_some()) {
        "Terragrunt generates code that names the old address".to_owned()
    } else {
        return None;
    };
    let place = tree.modules.iter().find_map(|module| module.requirements().of(old).next())?.place.clone();
    let message = format!("In {}, {old} cannot become {new}: {cause}.", folder(root.dir));
    let remedy = format!("Give that code {}, then run regrade again.", code(format!("source = \"{new}\"")));
    Some(Reason::Reported(place.manual(Builtin::HeldBack, message, remedy)))
}
