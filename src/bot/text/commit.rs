//! The title of a pull request, and the message of its commit.

use itertools::Itertools;

use crate::finding::{Builtin, Finding, printable};
use crate::rewrite::Catalog;
use crate::upgrade::Upgrade;

pub fn title(subject: &str, upgrade: &Upgrade) -> String {
    let is_plain = |dir: &str| dir.len() <= 80 && dir.chars().all(|c| c.is_alphanumeric() || "/-_.".contains(c));
    let breaking = if breaks_callers(&upgrade.findings_in_changed_roots()) { "Breaking: " } else { "" };
    match &upgrade.proof_requests()[..] {
        [only] if only.module != "." && is_plain(&only.module) => format!("{breaking}{subject} in {}", only.module),
        _ => format!("{breaking}{subject}"),
    }
}

fn breaks_callers(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.rule == Builtin::BreaksCallers.id())
}

pub fn commit_message(title: &str, findings: &[Finding], catalog: &Catalog) -> String {
    let mut message = format!("{title}\n");
    let applied = findings.iter().filter(|finding| finding.is_edit()).map(|finding| &finding.rule).sorted().dedup();
    message.extend(applied.filter_map(|id| catalog.rule(id)).map(|(_, rule)| format!("\n{}\n", printable(&rule.why))));
    if breaks_callers(findings) {
        // Release tools take this footer for a new major.
        message += "\nBREAKING CHANGE: callers must import the new resources.\n";
    }
    message
}
