//! The settings that may differ between groups of root modules, and between minors and majors.

use std::collections::BTreeSet;
use std::time::Duration;

use super::schedule::Schedule;
use super::settings::Settings;

/// What holds for one pull request.
pub struct Policy<'a> {
    pub auto_merge: bool,
    pub schedule: &'a Schedule,
    pub reviewers: Vec<String>,
    /// For how long the earlier groups must have had a release.
    pub soak: Duration,
    /// Whether they must have applied it. The soak then counts from that.
    pub waits_for_apply: bool,
}

impl Settings {
    /// The position of the first group that has the root. That of `rest` comes after them all.
    pub fn group_of(&self, root: &str) -> usize {
        self.groups.iter().position(|group| group.paths.contains(root)).unwrap_or(self.groups.len())
    }

    pub fn group_name(&self, position: usize) -> &str {
        self.groups.get(position).map_or(Self::REST, |group| group.name.get_ref())
    }

    /// For a change to `roots`. If they are in several groups, the last one's holds, with the reviewers of all.
    pub fn policy(&self, roots: &[String], is_major: bool) -> Policy<'_> {
        let mut positions: BTreeSet<usize> = roots.iter().map(|root| self.group_of(root)).collect();
        let mut policy = self.group_policy(positions.pop_last().unwrap_or(self.groups.len()), is_major);
        for position in positions {
            for name in self.group_policy(position, is_major).reviewers {
                if !policy.reviewers.contains(&name) {
                    policy.reviewers.push(name);
                }
            }
        }
        policy
    }

    /// Every one that a pull request can get.
    pub fn policies(&self) -> impl Iterator<Item = Policy<'_>> {
        (0..=self.groups.len()).flat_map(|position| [false, true].map(|is_major| self.group_policy(position, is_major)))
    }

    pub fn has_any_auto_merge(&self) -> bool {
        self.policies().any(|policy| policy.auto_merge)
    }

    pub fn group_policy(&self, position: usize, is_major: bool) -> Policy<'_> {
        // Narrowest first.
        let mut tables = Vec::new();
        if let Some(group) = self.groups.get(position) {
            tables.extend([if is_major { &group.for_majors } else { &group.for_minors }, &group.for_all]);
        }
        tables.push(if is_major { &self.for_majors } else { &self.for_minors });
        let auto_merge = tables.iter().find_map(|it| it.auto_merge).unwrap_or(self.auto_merge);
        let reviewers = tables.iter().find_map(|it| it.reviewers.as_ref()).unwrap_or(&self.reviewers);
        let wait_for_apply = tables.iter().find_map(|it| it.wait_for_apply).or(self.wait_for_apply);
        Policy {
            auto_merge,
            schedule: tables.iter().find_map(|it| it.schedule.as_ref()).unwrap_or(&self.schedule),
            reviewers: logins(reviewers),
            soak: tables.iter().find_map(|it| it.soak).unwrap_or(self.soak),
            waits_for_apply: wait_for_apply.unwrap_or(auto_merge),
        }
    }

    /// For what is in no pull request.
    pub fn reviewers(&self) -> Vec<String> {
        logins(&self.reviewers)
    }
}

/// People write them as they mention them.
fn logins(names: &[String]) -> Vec<String> {
    names.iter().map(|name| name.trim().trim_start_matches('@').to_owned()).collect()
}
