//! The steps for rolling an upgrade out: each once, in order, and only where it applies.

use crate::rewrite::{Catalog, Pack};
use crate::upgrade::module_move::crossed_packs;
use crate::upgrade::{Draft, Effects, ModuleTree, Selection};

/// Those of the packs that `trees` cross.
pub fn of_packs(selection: &Selection, trees: &[&ModuleTree], effects: &Effects) -> Vec<String> {
    let mut steps = Vec::new();
    for pack in selection.packs.iter().filter(|pack| !pack.steps.is_empty()) {
        let crossing: Vec<&ModuleTree> = trees.iter().copied().filter(|tree| effects.crosses(tree, pack)).collect();
        merge(&mut steps, &applying(pack, &crossing, selection));
    }
    steps
}

fn applying(pack: &Pack, trees: &[&ModuleTree], selection: &Selection) -> Vec<String> {
    let (providers, mut texts) = (selection.providers(), Vec::new());
    for step in &pack.steps {
        let applies = |tree: &&ModuleTree| {
            step.is_for_all()
                || providers.iter().any(|provider| {
                    // What a remote module declares is not in sight.
                    tree.root.remote_modules().providers().contains(*provider)
                        || tree.modules.iter().any(|module| step.concerns(*module, provider))
                })
        };
        if trees.iter().any(applies) {
            texts.push(step.text.clone());
        }
    }
    texts
}

/// The language's steps prepare the state, and those of other rules say what to look for in the plan.
pub fn add(steps: &mut Vec<String>, draft: &Draft, catalog: &Catalog) {
    let edits = draft.findings.values().flatten().filter(|finding| finding.is_edit());
    let rules = edits.filter_map(|edit| catalog.rule(&edit.rule));
    let (of_language, others): (Vec<_>, Vec<_>) = rules.partition(|(pack, _)| pack.provider.is_builtin());
    for (_, rule) in of_language {
        merge(steps, &rule.steps);
    }
    if let Some(bump) = &draft.bump {
        merge(steps, &bump.steps);
    }
    for pack in crossed_packs(draft.original, &draft.code, catalog) {
        merge(steps, &Vec::from_iter(pack.steps.iter().map(|step| step.text.clone())));
    }
    for (_, rule) in others {
        merge(steps, &rule.steps);
    }
}

/// Keeps the order of both lists: a new step goes before the next of its list that is there already, or else last.
fn merge(steps: &mut Vec<String>, more: &[String]) {
    for (index, step) in more.iter().enumerate() {
        if !steps.contains(step) {
            let next = more[index + 1..].iter().find_map(|later| steps.iter().position(|known| known == later));
            steps.insert(next.unwrap_or(steps.len()), step.clone());
        }
    }
}
