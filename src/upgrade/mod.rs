//! Works out an upgrade in memory, for the command line and for the service. A [`Goal`] goes through five stages:
//!
//! 1. [`select`]: the dependencies, the roots that use them, and the release to move to.
//! 2. [`code`]: runs the rules.
//! 3. [`versions`]: moves constraints, lock files, and remote modules that are in the way.
//! 4. [`hold_back`]: undoes the edits in roots that cannot move.
//! 5. [`notes`]: adds what people should know.
//!
//! Before them, [`sources`] gives providers their new source address. After them, [`program`] upgrades Terraform or
//! OpenTofu itself, with its backends, and [`readme`] brings the tables of terraform-docs up to date.
//!
//! The stages pass a [`Draft`] along and write nothing, so they can run again, as they do if the proof has
//! [`objections`] to a derived rule. All downloads are in [`fetch`]. People may rule out releases of a [`dependency`].
//! [`release_notes`] finds where to read about those that are crossed. [`written`] adds the files of other programs.

mod code;
mod dependency;
mod draft;
mod fetch;
mod goal;
mod hold_back;
mod module_move;
mod notes;
mod objections;
mod program;
mod proof_requests;
mod readme;
mod release_notes;
mod result;
mod select;
mod sources;
#[cfg(test)]
mod tests;
mod versions;
mod written;

use std::collections::BTreeSet;

use anyhow::Result;
use futures_util::future::join_all;

use code::{Effects, Language, Reach, first_uncovered};
pub use dependency::{Dependency, Restrictions, is_called};
pub use draft::Move;
use draft::{DerivedEdit, Draft, Patch};
pub use fetch::{ModuleReader, Upgrader};
use goal::Task;
pub use goal::{Goal, Options, Target, VersionChoice, VersionPrefix};
pub use module_move::{ModuleMove, add_module_changes};
pub use release_notes::ReleaseNotes;
pub use result::{Proved, Upgrade};
use select::{ModuleTree, Selection, TargetRelease, has_first_stage, module_dirs, root_dirs, whole_constraint};
pub use select::{RemoteCall, root_modules};
pub use written::WrittenFile;

use crate::codebase::Module;
use crate::parallel;
use crate::worktree::Worktree;

impl Upgrader {
    async fn run_once(&self, worktree: &Worktree, goal: &Goal, options: &Options) -> Result<Upgrade> {
        let mut upgrade = self.upgrade_code(worktree, goal, options).await?;
        if !options.is_preview {
            readme::update_tables(&mut upgrade);
        }
        Ok(upgrade)
    }

    /// Takes each provider in turn, then the remote modules and what those need, and last the language itself.
    async fn upgrade_code(&self, worktree: &Worktree, goal: &Goal, options: &Options) -> Result<Upgrade> {
        let modules = &self.module_reader(worktree).within(&options.restrictions);
        let asked: BTreeSet<&str> = worktree.scope.iter().map(String::as_str).collect();
        let all = || worktree.codebase.modules().map(|module| module.dir).collect();
        let scope = if options.is_preview { all() } else { asked.clone() };
        let mut task = Task { goal, options, catalog: &self.catalog, asked, scope, chosen: BTreeSet::new() };
        let mut upgrade = Upgrade::unchanged(worktree);
        let mut providers = select::providers(worktree, &task, &mut upgrade.findings)?;
        task.chosen = select::rules(&providers, &task)?;
        for addresses in sources::due_sources(&worktree.codebase, &task) {
            let code = upgrade.after.clone();
            let mut draft = sources::move_source(self, &code, addresses, &task).await?;
            draft.keep_findings_in(&task.asked);
            upgrade.absorb(draft, &task);
            let mut moved = worktree.clone();
            moved.codebase = upgrade.after.clone();
            providers = select::providers(&moved, &task, &mut Vec::new())?;
        }
        let task @ Task { asked, scope, .. } = &task;
        let moving = if task.moves_versions() { &providers[..] } else { &[] };
        let listings = join_all(moving.iter().map(|(it, _)| modules.upgrader.releases(it, modules.public_host))).await;
        if options.is_preview {
            upgrade.findings.extend(notes::outdated_modules(modules, worktree).await);
        }

        let mut kept_in_0_11 = BTreeSet::new();
        for (index, (provider, choice)) in providers.iter().enumerate() {
            let code = upgrade.after.clone();
            let selection = &Selection::new(&code, provider, task);
            let mut draft = Draft::unchanged(&code);
            if let Some(listing) = listings.get(index) {
                let (target, doubt) = select::release(selection, choice, listing, task, modules).await?;
                tracing::info!("upgrading the code for {provider}");
                if let Some(target) = &target {
                    draft = move_provider(modules, selection, target, task, &kept_in_0_11).await?;
                }
                draft.report_all(doubt);
            } else if let Some((rewritten, needs)) = code::apply_chosen(selection, task) {
                draft = rewritten;
                hold_back::where_too_old(&mut draft, selection, &needs, task);
            }
            if options.is_preview {
                draft.keep_findings_in(asked);
            }
            kept_in_0_11.extend(code::waiting_in_0_11(selection, &draft));
            upgrade.absorb(draft, task);
            parallel::discard(code);
        }

        let code = upgrade.after.clone();
        let mut draft = code::move_module_calls(modules, &code, task).await?;
        if draft.has_edits() {
            hold_back::in_any_root(&mut draft, asked);
        }
        upgrade.absorb(draft, task);
        follow_modules(modules, &mut upgrade, task).await?;

        let Some(language) = &Language::new(&modules.upgrader, task) else { return Ok(upgrade) };
        let code = upgrade.after.clone();
        let (mut draft, passed_over) = language.rewrite(&code).await;
        hold_back::in_any_root(&mut draft, scope);
        draft.report_all(passed_over);
        notes::left_in_0_11(&mut draft, &upgrade.before, &upgrade.was_0_11, language.facts)?;
        draft.keep_findings_in(asked);
        upgrade.absorb(draft, task);

        let code = upgrade.after.clone();
        let mut draft = code::remove_template_provider(language, &code, &upgrade.was_0_11)?;
        hold_back::in_any_root(&mut draft, asked);
        upgrade.absorb(draft, task);

        let code = upgrade.after.clone();
        let draft = program::upgrade(self, &code, &upgrade.was_0_11, task).await?;
        upgrade.absorb(draft, task);
        Ok(upgrade)
    }
}

/// Moves the providers that the moved modules ask more of, in just the roots that call those, and then the lock files.
async fn follow_modules(modules: &ModuleReader<'_>, upgrade: &mut Upgrade, task: &Task<'_>) -> Result<()> {
    for ((provider, version), roots) in versions::providers_behind(modules, &upgrade.before, &upgrade.after).await {
        let code = upgrade.after.clone();
        let mut scope: BTreeSet<&str> = code.modules_in(&roots).flat_map(Module::tree).map(|it| it.dir).collect();
        scope.retain(|dir| task.scope.contains(dir));
        let options = &Options { from: None, provider: None, ..task.options.clone() };
        let own = &Task { options, asked: scope.clone(), scope, chosen: BTreeSet::new(), ..*task };
        let releases = modules.upgrader.releases(&provider, modules.public_host).await.ok();
        let target = TargetRelease { version, releases: releases.as_ref(), is_named: true };
        let selection = Selection::new(&code, &provider, own);
        let mut draft = Box::pin(move_provider(modules, &selection, &target, own, &BTreeSet::new())).await?;
        draft.keep_findings_in(&task.asked);
        upgrade.absorb(draft, task);
    }
    let code = upgrade.after.clone();
    let mut draft = versions::settle(modules, &upgrade.before, &code, task).await?;
    draft.keep_findings_in(&task.asked);
    upgrade.absorb(draft, task);
    Ok(())
}

/// Stages 2 to 5, for one provider and its companions.
async fn move_provider<'a>(
    modules: &ModuleReader<'_>,
    selection: &Selection<'a>,
    target: &TargetRelease<'_>,
    task: &Task<'_>,
    kept_in_0_11: &BTreeSet<String>,
) -> Result<Draft<'a>> {
    let (upgrader, mut rewrite) = (&modules.upgrader, code::start(selection));
    // What must be applied on the old version ships alone.
    if let Some((mut draft, pack)) = code::first_stage(&mut rewrite, selection, &target.version, task) {
        versions::keep_below(&mut draft, selection, pack)?;
        let prepared = hold_back::undo(&mut draft, &selection.trees, selection.scope, |_| None);
        if !prepared.is_empty() {
            return Ok(Draft { prepares: Some(versions::prepared(selection, target, &prepared, pack)), ..draft });
        }
    }
    let (mut draft, effects) = code::rewrite(rewrite, upgrader, selection, target, task, kept_in_0_11).await?;
    let blocked = versions::move_to(&mut draft, modules, selection, target, &effects.needs, task).await?;
    let moving = hold_back::where_blocked(&mut draft, selection, target, &effects, &blocked.reasons, task);
    draft.report_all(blocked.notes);
    notes::on_provider(&mut draft, selection, target, &effects, &moving, task);
    Ok(Draft { bump: versions::bumped(selection, target, &moving, &effects), ..draft })
}
