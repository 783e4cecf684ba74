//! The sections, lists and lines that descriptions and comments are made of.

use super::markdown::from_message;
use crate::finding::{Finding, code};

pub const TASKS: &str = "What needs a person";
pub const NO_TASKS: &str = "Nothing in the code.";
pub const STEPS: &str = "When you roll it out";
pub const CHANGES: &str = "What changed";
pub const EDITS: &str = "Every edit";
pub const NOTES: &str = "Good to know";

pub fn section(heading: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("\n## {heading}\n\n{}\n", text.trim_end()) }
}

/// One list item for each.
pub fn findings_list<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    list(findings.into_iter().map(|finding| format!("- {}", item(finding))))
}

pub fn place(finding: &Finding) -> String {
    from_message(&code(format!("{}:{}", finding.file, finding.line)))
}

pub fn item(finding: &Finding) -> String {
    let message = format!("{} {}", finding.message, finding.remedy.as_deref().unwrap_or_default());
    format!("{} {}", place(finding), from_message(&message))
}

pub fn list(lines: impl Iterator<Item = String>) -> String {
    lines.map(|line| line + "\n").collect()
}
