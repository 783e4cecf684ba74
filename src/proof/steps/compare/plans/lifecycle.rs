//! The settings of a resource that act only on one that exists, so that no plan from empty state shows them.

use std::collections::BTreeSet;

use crate::codebase::File;
use crate::hcl::{Block, Expr, Step};
use crate::proof::Gap;

/// For a resource of a remote module. `parts` are its old block and its new one, each with its overrides.
pub fn in_remote_resource(name: String, parts: [&[(File, &Block)]; 2]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let [Some((_, old)), Some((_, new))] = parts.map(|parts| parts.first()) else { return gaps };
    let mut add = |attribute: &str, reason: &str| {
        gaps.push(Gap { address: name.clone(), attribute: attribute.to_owned(), reason: reason.to_owned() });
    };
    if old.label(0) != new.label(0) {
        add("", "only a plan on the real state shows what its move does");
    }
    let [before, after] = parts.map(|parts| lifecycle_entries(parts, "ignore_changes"));
    if !before.iter().all(|path| after.iter().any(|kept| path.starts_with(kept) || kept == &["all"])) {
        add(
            "lifecycle.ignore_changes",
            "the new release ignores less, and only a plan on the real state shows what that does",
        );
    }
    let [before, after] = parts.map(|parts| lifecycle_entries(parts, "replace_triggered_by"));
    if !after.is_subset(&before) {
        add("lifecycle.replace_triggered_by", "it changed, and only a plan on the real state shows what that does");
    }
    gaps
}

/// Each as its steps, without the index 0, which rewrites add and drop.
pub fn lifecycle_entries(parts: &[(File, &Block)], name: &str) -> BTreeSet<Vec<String>> {
    let lists =
        parts.iter().flat_map(|(_, block)| block.body.blocks_of("lifecycle")).filter_map(|it| it.body.value(name));
    let mut entries = BTreeSet::new();
    for entry in lists.flat_map(Expr::as_items) {
        let step_text = |step: &Step| step.name().map(str::to_owned).or(step.position().map(|it| it.to_string()));
        let mut path: Vec<String> = match entry.as_reference() {
            Some((root, steps)) => [root.to_owned()].into_iter().chain(steps.iter().filter_map(step_text)).collect(),
            None => entry.as_text().unwrap_or_default().split('.').map(str::to_owned).collect(),
        };
        path.retain(|step| step != "0");
        entries.insert(path);
    }
    entries
}
