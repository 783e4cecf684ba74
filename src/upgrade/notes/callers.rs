//! What a raised constraint means for the callers of a module that others use.

use std::collections::BTreeSet;

use crate::codebase::{Address, Module, Series};
use crate::finding::{Builtin, Finding, Place, code, folder};
use crate::upgrade::{Draft, ModuleTree, module_dirs};

/// Where a module's own repository shows how to call it.
const DEMONSTRATIONS: [&str; 4] = ["example", "examples", "test", "tests"];

/// One note for each shared module in `trees` that no longer allows a major version of `provider`.
pub fn raised_floors(draft: &Draft, trees: &[&ModuleTree], provider: &Address) -> Vec<(String, Finding)> {
    let mut notes = Vec::new();
    let dirs: BTreeSet<&str> = module_dirs(trees.iter().copied());
    for old in draft.original.modules_in(dirs).filter(|module| is_shared(*module)) {
        let Some(new) = draft.code.module(old.dir) else { continue };
        let constraint = new.requirements().constraint(provider);
        let major = Series::of(&constraint.range().low);
        if !old.requirements().constraint(provider).range().reaches_below(&major.0) {
            continue;
        }
        let Some(place) = place_of(old, provider) else { continue };
        let message = format!(
            "The module in {} now requires {provider} {}, so callers on a version before {major} fail at `init`.",
            folder(old.dir),
            code(constraint)
        );
        let remedy = "Release it as a new major version.";
        notes.push((old.dir.to_owned(), place.note(Builtin::BreaksCallers, message, remedy)));
    }
    notes
}

/// It takes inputs, has no state of its own, and the repository calls it only to show or test it.
fn is_shared(module: Module) -> bool {
    let only_demonstrates = |caller: Module| caller.dir.split('/').any(|name| DEMONSTRATIONS.contains(&name));
    !module.is_root()
        && !module.is_unit_source()
        && !only_demonstrates(module)
        && module.declared("variable").next().is_some()
        && module.with_all_callers().into_iter().all(|it| it.dir == module.dir || only_demonstrates(it))
}

fn place_of(module: Module, provider: &Address) -> Option<Place> {
    let requirement = module.requirements().of(provider).next()?;
    let version = requirement.versions.first();
    Some(version.map_or(requirement.place.clone(), |site| site.file.place(&site.expr.span)))
}
