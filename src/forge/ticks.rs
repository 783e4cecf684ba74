//! The boxes of a checklist, and which of them an edit changed.

use std::collections::BTreeMap;

use super::{Tick, User};

/// Whether the line's box is ticked, and the text after it.
pub fn checkbox(line: &str) -> Option<(bool, &str)> {
    let (mark, text) = line.trim_start().strip_prefix(['-', '*', '+'])?.strip_prefix(" [")?.split_once("] ")?;
    match mark {
        " " => Some((false, text.trim_end())),
        "x" | "X" => Some((true, text.trim_end())),
        _ => None,
    }
}

/// The boxes that one edit changed. A box that is new counts as having been empty.
pub(super) fn changed_boxes(before: &str, after: &str, user: Option<&User>) -> Vec<Tick> {
    let old: BTreeMap<&str, bool> =
        before.lines().filter_map(checkbox).map(|(is_ticked, text)| (identity(text), is_ticked)).collect();
    let mut ticks = Vec::new();
    for (is_ticked, text) in after.lines().filter_map(checkbox) {
        if is_ticked != old.get(identity(text)).copied().unwrap_or_default() {
            ticks.push(Tick { text: text.to_owned(), is_ticked, user: user.cloned() });
        }
    }
    ticks
}

/// A line with a hidden comment stays the same box when its words are edited.
fn identity(text: &str) -> &str {
    let comment = text.rsplit_once("<!--").and_then(|(_, rest)| rest.split_once("-->"));
    comment.map_or(text, |(comment, _)| comment)
}
