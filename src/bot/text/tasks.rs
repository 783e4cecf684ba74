//! The list of what a person must do in the code, and the hidden markers by which its boxes are known.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::markdown::from_message;
use super::parts::{NO_TASKS, item, list};
use crate::finding::{Finding, Outcome, code};
use crate::forge::checkbox;
use crate::store::{Acceptance, OpenTask};

const MARKER: &str = "<!-- regrade:task ";
const UNCOUNTED: &str =
    "**Not counted:** the forge does not say who ticked this. Comment `/regrade accept` with its place and a reason.";

/// What people have made of a pull request's tasks.
#[derive(Default)]
pub struct Ticks {
    pub accepted: Vec<Acceptance>,
    /// The tasks that somebody unknown has ticked.
    pub uncounted: Vec<String>,
    /// Whether the description shows something else.
    pub has_news: bool,
}

/// A task's line, as a forge has it.
pub struct TaskLine<'a> {
    pub id: &'a str,
    pub is_ticked: bool,
    /// The acceptance that regrade last showed on it.
    pub acceptance: Option<i64>,
    /// Between the box and the marker.
    pub text: &'a str,
    /// What a person has added after the marker.
    pub tail: &'a str,
}

impl Ticks {
    pub fn acceptance_of(&self, task: &OpenTask) -> Option<&Acceptance> {
        self.accepted.iter().find(|acceptance| acceptance.task == task.id)
    }

    /// The ids of those that are accepted.
    pub fn among(&self, tasks: &[OpenTask]) -> Vec<String> {
        tasks.iter().filter(|task| self.acceptance_of(task).is_some()).map(|task| task.id.clone()).collect()
    }
}

impl<'a> TaskLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (is_ticked, text) = checkbox(line)?;
        // The last one, since code that the line quotes may look like one.
        let (text, rest) = text.rsplit_once(MARKER)?;
        let (marker, tail) = rest.split_once(" -->")?;
        let (id, acceptance) = marker.split_once(' ').map_or((marker, None), |(id, rest)| (id, rest.parse().ok()));
        let is_id = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id.then_some(Self { id, is_ticked, acceptance, text: text.trim_end(), tail: tail.trim() })
    }
}

pub(super) fn task_list(findings: &[Finding]) -> String {
    or_nothing(list(
        in_order(findings.iter().collect(), |it| it).into_iter().map(|task| format!("- [ ] {}", item(task))),
    ))
}

/// A description that was rendered with the tasks `old`, with `new` in their place, and the accepted ones last.
pub fn with_tasks(description: &str, old: &[OpenTask], new: &[OpenTask], ticks: &Ticks) -> String {
    let mut tasks = in_order(new.iter().collect(), |task| &task.finding);
    tasks.sort_by_key(|task| ticks.acceptance_of(task).is_some());
    let lines = tasks.into_iter().map(|task| {
        let (id, text) = (&task.id, item(&task.finding));
        match ticks.acceptance_of(task) {
            Some(acceptance) => {
                format!("- [x] {text} {MARKER}{id} {} -->\n  {}", acceptance.id, accepted_by(acceptance))
            }
            None if ticks.uncounted.contains(id) => format!("- [x] {text} {MARKER}{id} -->\n  {UNCOUNTED}"),
            None => format!("- [ ] {text} {MARKER}{id} -->"),
        }
    });
    let old = old.iter().map(|task| task.finding.clone()).collect_vec();
    description.replacen(&task_list(&old), &or_nothing(list(lines)), 1)
}

fn accepted_by(Acceptance { login, reason, .. }: &Acceptance) -> String {
    from_message(&match reason {
        Some(reason) => format!("Accepted by {}: {reason}", code(login)),
        None => format!("Accepted by {}, with a tick.", code(login)),
    })
}

/// The end of a long list is folded, so one of each kind comes before the second of any.
fn in_order<T>(mut tasks: Vec<&T>, finding: impl Fn(&T) -> &Finding) -> Vec<&T> {
    tasks.retain(|task| finding(task).outcome <= Outcome::Review);
    tasks.sort_by_key(|task| finding(task).outcome);
    let mut kinds = BTreeSet::new();
    let repeats = tasks.extract_if(.., |task| !kinds.insert((finding(task).rule.clone(), finding(task).outcome)));
    let repeats = repeats.collect_vec();
    tasks.extend(repeats);
    tasks
}

fn or_nothing(tasks: String) -> String {
    if tasks.is_empty() { format!("{NO_TASKS}\n") } else { tasks }
}
