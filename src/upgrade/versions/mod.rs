//! Stage 3: moves the remote `modules` that are in a provider's way, then its `constraints` and `lock` entries.
//! `module_needs` has the rest of a root follow the modules that have moved.

mod constraints;
mod lock;
mod module_needs;
mod modules;

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

pub use constraints::keep_below;
pub use module_needs::{providers_behind, settle};
use modules::Blocked;

use super::notes::steps;
use super::{Draft, Effects, ModuleReader, ModuleTree, Move, Selection, TargetRelease, Task, first_uncovered};
use crate::rewrite::Pack;
use crate::rewrite::schema::guide_to;

/// `needs` has the release that each rewritten file needs.
pub async fn move_to(
    draft: &mut Draft<'_>,
    reader: &ModuleReader<'_>,
    selection: &Selection<'_>,
    target: &TargetRelease<'_>,
    needs: &BTreeMap<String, Version>,
    task: &Task<'_>,
) -> Result<Blocked> {
    let mut blocked = modules::move_blockers(draft, reader, selection, target, task).await?;
    let registry = if task.options.is_preview { None } else { Some(&reader.upgrader.registry) };
    let mut reasons = BTreeMap::new();
    for provider in selection.providers() {
        constraints::move_constraints(draft, selection, provider, &target.version, needs)?;
        reasons.extend(lock::move_entries(draft, &selection.trees, provider, target, registry).await?);
    }
    reasons.append(&mut blocked.reasons);
    Ok(Blocked { reasons, ..blocked })
}

/// The move that the `pack`'s first stage prepares in `trees`.
pub fn prepared(selection: &Selection, target: &TargetRelease, trees: &[&ModuleTree], pack: &Pack) -> Move {
    let is_safe = |before: &Version| pack.first_on.as_ref().is_none_or(|lowest| before >= lowest);
    let before = |tree: &ModuleTree| tree.version_before(Some(&pack.since), target.releases).filter(is_safe);
    move_of(selection, target, trees, before)
}

pub fn bumped(selection: &Selection, target: &TargetRelease, trees: &[&ModuleTree], effects: &Effects) -> Option<Move> {
    let before = |tree: &ModuleTree| tree.version_before(effects.first_refusing(tree), target.releases);
    let steps = steps::of_packs(selection, trees, effects);
    let bump = move_of(selection, target, trees, before);
    let uncovered =
        trees.iter().filter_map(|tree| first_uncovered(tree, &selection.packs, target)).min().map(|series| {
            let guide = guide_to(&selection.packs, selection.provider, &series, &target.version);
            (series, guide)
        });
    (!trees.is_empty()).then_some(Move { steps, uncovered, ..bump })
}

/// Each tree comes with the release that its old code is judged on.
fn move_of(
    selection: &Selection,
    target: &TargetRelease,
    trees: &[&ModuleTree],
    before: impl Fn(&ModuleTree) -> Option<Version>,
) -> Move {
    Move {
        provider: selection.provider.clone(),
        from: trees.iter().filter_map(|tree| tree.describe_version()).collect(),
        to: target.version.clone(),
        modules: trees.iter().map(|tree| (tree.root.dir.to_owned(), before(tree))).collect(),
        uncovered: None,
        steps: Vec::new(),
        providers: selection.providers().into_iter().cloned().collect(),
    }
}
