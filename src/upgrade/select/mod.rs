//! Stage 1: chooses the dependencies, finds the module `tree`s that use each provider, and picks its `release`, which
//! `blockers` among the remote modules may lower. A `remote_call` gets its `module_release` by what that `demands` of
//! the roots.

mod blockers;
mod demands;
mod module_release;
mod release;
mod remote_call;
mod selection;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

pub use blockers::Aim;
pub use demands::{Demand, admits_selected_terraform, on_provider};
pub use module_release::{module_targets, requirements};
pub use release::{TargetRelease, newest, release};
pub use remote_call::{ModuleRelease, RemoteCall};
pub use selection::Selection;
use selection::companions_of;
pub use tree::{ModuleTree, module_dirs, root_dirs, root_modules, whole_constraint};
use tree::{module_trees, through_remote_modules};

use super::{Dependency, Goal, Target, Task, VersionChoice};
use crate::codebase::{Address, Codebase, Product};
use crate::finding::{Builtin, Finding, code, code_list};
use crate::rewrite::{Pack, Stage};
use crate::worktree::Worktree;

/// In the order that they are upgraded in, and without companions. Whoever asks for a companion alone gets a note.
pub fn providers(
    worktree: &Worktree,
    task: &Task,
    notes: &mut Vec<(String, Finding)>,
) -> Result<Vec<(Address, VersionChoice)>> {
    let mut used = Codebase::providers(worktree.codebase.modules_in(&worktree.scope));
    for root in worktree.codebase.modules_in(&worktree.scope) {
        used.extend(through_remote_modules(root, task));
    }
    let (chosen, mut providers) = (chosen(worktree, &used, task)?, Vec::new());
    for (&provider, &choice) in chosen.iter().filter(|(provider, _)| !task.skips_provider(provider)) {
        let Some(leader) = used.iter().find(|other| companions_of(other, task).contains(provider)) else {
            providers.push((provider.clone(), choice.clone()));
            continue;
        };
        if task.moves_versions() && chosen.get(leader) != Some(&choice) {
            let trees = module_trees(&worktree.codebase, provider, task);
            let Some(tree) = trees.into_iter().find(|tree| task.asked.contains(tree.root.dir)) else { continue };
            let message = format!("{provider} moves together with {leader}.");
            let remedy = format!("Upgrade with {}.", code(format!("--provider {}", leader.name)));
            notes.push((tree.root.dir.to_owned(), tree.place.note(Builtin::HeldBack, message, remedy)));
        }
    }
    // A first stage may need 0.11, which another provider's upgrade would leave.
    providers.sort_by_key(|(provider, _)| !task.catalog.packs_for(provider).into_iter().any(has_first_stage));
    Ok(providers)
}

fn chosen<'a>(
    worktree: &Worktree,
    used: &'a BTreeSet<Address>,
    task: &Task<'a>,
) -> Result<BTreeMap<&'a Address, &'a VersionChoice>> {
    let called = |name: &str| -> Result<Vec<&'a Address>> {
        let (name, mut found) = (name.trim(), Vec::from_iter(used));
        found.retain(|provider| task.is_called(provider, name));
        // The provider may be in a file that could not be read, which is reported.
        if found.is_empty() && worktree.problems.is_empty() && Product::named(name).is_none() {
            let all = if used.is_empty() { "none".to_owned() } else { code_list(used) };
            bail!("no module here uses a provider called `{name}`; the providers in use are: {all}");
        }
        Ok(found)
    };
    let allowed = task.options.provider.as_deref().map_or_else(|| Ok(Vec::from_iter(used)), called)?;
    if task.targets().is_empty() {
        return Ok(allowed.into_iter().map(|provider| (provider, &VersionChoice::Newest)).collect());
    }
    ensure!(task.options.from.is_none() || task.targets().len() == 1, "the version in use fits only one target");
    let mut chosen = BTreeMap::new();
    for Target { dependency, to } in task.targets() {
        let Dependency::Provider(name) = dependency else { continue };
        let (name, found) = (name.trim(), called(name)?);
        let is_clear = found.iter().map(|provider| task.catalog.current_source(provider)).all_equal()
            || *to == VersionChoice::Newest;
        ensure!(is_clear, "`{name}` may be {}; give the source address", code_list(&found));
        for provider in found.into_iter().filter(|provider| allowed.contains(provider)) {
            ensure!(chosen.insert(provider, to).is_none(), "{provider} has more than one target");
        }
    }
    Ok(chosen)
}

/// For [`Task::chosen`].
pub fn rules<'a>(providers: &[(Address, VersionChoice)], task: &Task<'a>) -> Result<BTreeSet<&'a str>> {
    let (mut rules, mut to_clean_up) = (Vec::new(), Vec::new());
    match task.goal {
        Goal::Rules(names) => {
            for name in names {
                rules.extend(task.catalog.named(name)?);
            }
        }
        Goal::Cleanup if task.options.provider.is_some() => {
            to_clean_up.extend(providers.iter().flat_map(|(provider, _)| task.catalog.packs_for(provider)))
        }
        _ if matches!(task.goal, Goal::Cleanup) || task.adds_cleanup() => to_clean_up.extend(task.catalog.language()),
        _ => {}
    }
    for pack in to_clean_up {
        rules.extend(pack.rules.iter().filter(|rule| rule.stage == Stage::Cleanup).map(|rule| (pack, rule)));
    }
    Ok(rules.into_iter().filter(|(pack, rule)| !task.skips(pack, rule)).map(|(_, rule)| rule.id.as_str()).collect())
}

pub fn has_first_stage(pack: &Pack) -> bool {
    pack.rules.iter().any(|rule| rule.stage == Stage::First)
}
