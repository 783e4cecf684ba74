//! What a group waits for: that those before it have merged a release, have applied it, and have had it long enough.

use std::collections::BTreeSet;
use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use itertools::Itertools;
use semver::Version;

use super::Change;
use crate::codebase::Range;
use crate::config::{Policy, Settings};
use crate::finding::{code, code_list};
use crate::store::{Arrival, Arrivals};

/// For one provider or module in one root. With more, a soak would have to outlast that many upgrades.
const ARRIVALS_KEPT: usize = 20;

/// How far one root has got with a provider or a module.
pub struct EarlierRoot {
    pub dir: String,
    /// The position of its group.
    pub group: usize,
    /// Whether any root of its pull request has yet to move.
    pub is_behind: bool,
    pub in_use: Version,
    pub arrivals: Vec<Arrival>,
}

/// Judges the changes of the group at `position`, for one provider or module.
pub struct Gate<'a> {
    pub settings: &'a Settings,
    pub position: usize,
    /// In the order in which they move.
    pub earlier: &'a [EarlierRoot],
}

impl Gate<'_> {
    fn roots(&self) -> impl Iterator<Item = &EarlierRoot> {
        self.earlier.iter().filter(|root| root.group < self.position)
    }

    /// What must happen first. `is_capped` says that the change goes less far than it could, to follow the others.
    pub fn obstacle(&self, change: &Change, is_capped: bool) -> Option<String> {
        let (policy, release) = (self.settings.group_policy(self.position, change.is_major), change.least_release());
        let name = |root: &EarlierRoot| self.settings.group_name(root.group);
        let lacks_it = |root: &&EarlierRoot| {
            root.is_behind && (!is_capped || root.in_use < release)
                || asks_for_more_than_a_merge(&policy) && root.arrivals.iter().all(|it| it.version < release)
        };
        if let Some(root) = self.roots().filter(lacks_it).min_by_key(|root| root.group) {
            return Some(format!("the group {} goes first", code(name(root))));
        } else if !asks_for_more_than_a_merge(&policy) {
            return None;
        }
        let ready_at = |root: &EarlierRoot| first_ready_at(&root.arrivals, &release, &policy);
        let unapplied = self.roots().filter(|root| ready_at(root).is_none()).min_set_by_key(|root| root.group);
        if let Some(root) = unapplied.first() {
            let (dirs, command) =
                (code_list(unapplied.iter().map(|it| &it.dir)), format!("/regrade applied {}", name(root)));
            return Some(format!(
                "the group {} must apply it first, in {dirs}; confirm that with {} or `regrade report --applied`",
                code(name(root)),
                code(command)
            ));
        }
        let (end, root) = self.roots().filter_map(|root| Some((ready_at(root)?, root))).max_by_key(|(end, _)| *end)?;
        let until = end.format("%Y-%m-%d %H:%M UTC");
        (end > Utc::now()).then(|| format!("it soaks in the group {} until {until}", code(name(root))))
    }

    /// The newest releases that a minor and a major may go to now, highest first.
    pub fn caps(&self) -> Vec<Version> {
        let mut caps = BTreeSet::new();
        for is_major in [false, true] {
            let policy = self.settings.group_policy(self.position, is_major);
            let reached = |root: &EarlierRoot| {
                if !asks_for_more_than_a_merge(&policy) {
                    return root.is_behind.then(|| root.in_use.clone());
                }
                let ready = root.arrivals.iter().rfind(|it| ready_at(it, &policy).is_some_and(|at| at <= Utc::now()));
                Some(ready.map_or(Range::ANY.low, |it| it.version.clone()))
            };
            caps.extend(self.roots().filter_map(reached).min());
        }
        caps.into_iter().rev().collect()
    }
}

fn asks_for_more_than_a_merge(policy: &Policy) -> bool {
    policy.waits_for_apply || !policy.soak.is_zero()
}

/// `None` while it waits for an apply.
fn ready_at(arrival: &Arrival, policy: &Policy) -> Option<DateTime<Utc>> {
    let start = if policy.waits_for_apply { arrival.applied_at? } else { arrival.merged_at };
    Some(after(start, policy.soak))
}

/// A later release counts for an earlier one.
fn first_ready_at(arrivals: &[Arrival], release: &Version, policy: &Policy) -> Option<DateTime<Utc>> {
    arrivals.iter().filter(|it| it.version >= *release).filter_map(|it| ready_at(it, policy)).min()
}

/// Whatever the settings say, the result is a date that can be stored.
fn after(start: DateTime<Utc>, soak: Duration) -> DateTime<Utc> {
    let longest = TimeDelta::days(36_500);
    start + TimeDelta::from_std(soak).map_or(longest, |soak| soak.min(longest))
}

/// The root is on `in_use` now. If it went back, what it had before counts no more.
pub fn note(arrivals: &mut Vec<Arrival>, in_use: &Version) {
    arrivals.retain(|arrival| arrival.version <= *in_use);
    if arrivals.last().is_none_or(|last| last.version != *in_use) {
        arrivals.push(Arrival { version: in_use.clone(), merged_at: Utc::now(), applied_at: None });
    }
    arrivals.drain(..arrivals.len().saturating_sub(ARRIVALS_KEPT));
}

pub fn forget_from(arrivals: &mut Vec<Arrival>, release: &Version) {
    arrivals.retain(|arrival| arrival.version < *release);
}

/// Whether the earlier groups are through with all that the change moves, including what it takes along. This also
/// holds for a change that was opened out of turn, as `--dir` does.
pub fn may_merge_by_itself(
    change: &Change,
    arrivals: &Arrivals,
    settings: &Settings,
    moved: &[(String, Version)],
) -> bool {
    let policy = change.policy(settings);
    let Ok(position) = change.roots.iter().map(|root| settings.group_of(root)).all_equal_value() else {
        return policy.auto_merge && settings.groups.is_empty();
    };
    if !policy.auto_merge || change.waits_for.is_some() {
        return false;
    } else if position == 0 {
        return true;
    }
    let is_through = |(key, release): &(String, Version)| {
        let Some(by_root) = arrivals.get(key) else { return !asks_for_more_than_a_merge(&policy) };
        let mut earlier = by_root.iter().filter(|(root, _)| settings.group_of(root) < position);
        earlier.all(|(_, arrivals)| first_ready_at(arrivals, release, &policy).is_some_and(|at| at <= Utc::now()))
    };
    moved.iter().all(is_through) && (!moved.is_empty() || !asks_for_more_than_a_merge(&policy))
}

/// The next moment at which a soak may end.
pub fn next_soak_end(arrivals: &Arrivals, settings: &Settings) -> Option<DateTime<Utc>> {
    let mut ends = Vec::new();
    for policy in settings.policies().filter(|policy| !policy.soak.is_zero()) {
        let all = arrivals.values().flat_map(|by_root| by_root.values().flatten());
        ends.extend(all.filter_map(|arrival| ready_at(arrival, &policy)).filter(|end| *end > Utc::now()).min());
    }
    ends.into_iter().min()
}
