//! The list of what a person must do in the code.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::parts::{item, list};
use crate::finding::{Finding, Outcome};

pub(super) fn task_list(findings: &[Finding]) -> String {
    let with = |outcome: Outcome| findings.iter().filter(move |finding| finding.outcome == outcome);
    let (mut kinds, mut tasks) = (BTreeSet::new(), with(Outcome::Manual).chain(with(Outcome::Review)).collect_vec());
    // The end of a long list is folded, so one of each kind comes before the second of any.
    let repeats = tasks.extract_if(.., |task| !kinds.insert((task.rule.clone(), task.outcome))).collect_vec();
    let tasks = list(tasks.into_iter().chain(repeats).map(|task| format!("- [ ] {}", item(task))));
    if tasks.is_empty() { "Nothing in the code.\n".to_owned() } else { tasks }
}

/// A description that was rendered with the tasks `old`, with `new` in their place.
pub fn with_tasks(description: &str, old: &[Finding], new: &[Finding]) -> String {
    description.replacen(&task_list(old), &task_list(new), 1)
}

/// `new`, with the tasks ticked that people have ticked in `old`.
pub fn with_ticks(new: &str, old: &str) -> String {
    let done: BTreeSet<&str> =
        old.lines().filter_map(|line| line.strip_prefix("- [x] ").or(line.strip_prefix("- [X] "))).collect();
    list(new.lines().map(|line| match line.strip_prefix("- [ ] ").filter(|task| done.contains(task)) {
        Some(task) => format!("- [x] {task}"),
        None => line.to_owned(),
    }))
}
