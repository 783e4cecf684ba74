//! Follows findings from one state of the code to another.

use std::collections::HashMap;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::Codebase;
use crate::finding::Finding;

/// Moves findings whose lines count in `from` to the lines that correspond in `to`.
pub fn relocate<'a>(findings: impl IntoIterator<Item = &'a mut Finding>, from: &Codebase, to: &Codebase) {
    let mut diffs: HashMap<String, Vec<DiffOp>> = HashMap::new();
    for finding in findings {
        let (Some(old), Some(new)) = (from.text(&finding.file), to.text(&finding.file)) else { continue };
        if std::ptr::eq(old, new) {
            continue;
        }
        let diff = diffs.entry(finding.file.clone());
        let diff = diff.or_insert_with(|| capture_diff_slices(Algorithm::Myers, &squeezed(old), &squeezed(new)));
        let index = finding.line.saturating_sub(1);
        if let Some(op) = diff.iter().find(|op| op.old_range().contains(&index)) {
            let offset = (index - op.old_range().start).min(op.new_range().len().saturating_sub(1));
            finding.line = op.new_range().start + offset + 1;
        }
    }
}

/// Only the words of each line, so that it is recognised after it was indented or gained an `=`.
fn squeezed(text: &str) -> Vec<String> {
    text.lines().map(|line| line.replace(|c: char| !c.is_alphanumeric(), "")).collect()
}
