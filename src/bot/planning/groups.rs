//! Sorts the roots of one upgrade into pull requests: by group and in their order, or by directory.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use semver::Version;

use super::layout::{clusters, edits_of, uses};
use super::planner::Planner;
use super::upgrades::Whole;
use super::waiting::{EarlierRoot, Gate, forget_from, note};
use super::{Change, UpgradeRequest};
use crate::codebase::{Address, Module, Range, parent};
use crate::config::Split;
use crate::finding::{code, code_list, counted};
use crate::store::RequestedChange;
use crate::upgrade::Upgrade;

/// Roots that share a pull request, unless they are split by directory.
#[derive(Clone)]
pub(super) struct Group<'a> {
    /// From the settings, or the folder that was asked for.
    pub name: Option<String>,
    pub roots: Vec<Module<'a>>,
}

/// What is due for one provider or module in one group.
pub(super) struct Bumps {
    pub changes: Vec<Change>,
    /// Whether any of the roots has yet to move, even if it is held back.
    pub is_behind: bool,
    /// By root that has it, the lowest release that it may be on.
    pub in_use: BTreeMap<String, Version>,
}

impl<'a> Planner<'a> {
    /// Those that use the provider, under the folder that was asked for.
    pub(super) fn roots(&self, provider: Option<&Address>, requested: Option<&RequestedChange>) -> Vec<Module<'a>> {
        let mut roots = self.layout.roots_under(requested.and_then(RequestedChange::dir).unwrap_or("."));
        if let Some(provider) = provider {
            roots.retain(|root| uses(*root, provider, self.catalog));
        }
        roots
    }

    /// A group gets only what those before it have. `key` names what moves. `bumps` is given a group, and the release
    /// that it may not pass.
    pub(super) async fn add_by_group(
        &mut self,
        key: &str,
        roots: Vec<Module<'a>>,
        requested: Option<&RequestedChange>,
        mut bumps: impl AsyncFnMut(&mut Self, &Group<'a>, Option<&Version>) -> Result<Bumps>,
    ) -> Result<()> {
        let (settings, dir) = (self.layout.settings, requested.and_then(RequestedChange::dir));
        if dir.is_some() || settings.groups.is_empty() {
            let group = Group { name: dir.map(|dir| self.layout.branch_part(dir)), roots };
            for change in bumps(self, &group, None).await?.changes {
                self.add(Change { requested: requested.cloned(), ..change });
            }
            return Ok(());
        }
        let mut together = Vec::new();
        if self.groups_share_files(&roots) {
            let all = Group { name: Some(String::new()), roots: roots.clone() };
            for change in bumps(self, &all, None).await?.changes {
                together.extend(clusters(&roots, &change.upgrade));
            }
        }
        let last = roots.iter().map(|root| settings.group_of(root.dir)).max().unwrap_or_default();
        let known = self.due.arrivals.get(key).cloned().unwrap_or_default();
        let mut earlier: Vec<EarlierRoot> = Vec::new();
        for (positions, group) in self.in_order(roots, together) {
            let Bumps { changes, is_behind, in_use } = bumps(self, &group, None).await?;
            let position = positions.last().copied().unwrap_or_default();
            let mut followed = Vec::new();
            for (dir, in_use) in in_use.into_iter().filter(|(dir, _)| settings.group_of(dir) < last) {
                let mut arrivals = known.get(&dir).cloned().unwrap_or_default();
                note(&mut arrivals, &in_use);
                // A root may be on the release already, and still lack the edit.
                for change in changes.iter().filter(|change| change.roots.contains(&dir)) {
                    forget_from(&mut arrivals, &change.least_release());
                }
                followed.push(EarlierRoot { group: settings.group_of(&dir), dir, is_behind, in_use, arrivals });
            }
            let gate = Gate { settings, position, earlier: &earlier };
            let (free, waiting): (Vec<Change>, Vec<Change>) =
                changes.into_iter().partition(|change| gate.obstacle(change, false).is_none());
            let mut capped = Vec::new();
            if !waiting.is_empty() || (is_behind && free.is_empty()) {
                for cap in gate.caps().iter().filter(|cap| **cap > Range::ANY.low) {
                    capped.extend(bumps(self, &group, Some(cap)).await?.changes);
                }
                let is_lower = |change: &Change| free.iter().chain(&waiting).all(|full| full.target != change.target);
                capped.retain(|change| is_lower(change) && gate.obstacle(change, true).is_none());
            }
            // The first to want a branch gets it.
            let waiting =
                waiting.into_iter().map(|change| Change { waits_for: gate.obstacle(&change, false), ..change });
            for change in free.into_iter().chain(capped).chain(waiting) {
                if positions.len() == 1 || !self.is_covered_by_a_request(&change) {
                    self.add(Change { requested: requested.cloned(), ..change });
                }
            }
            earlier.extend(followed);
        }
        self.due.arrivals.insert(key.to_owned(), earlier.into_iter().map(|root| (root.dir, root.arrivals)).collect());
        self.followed.insert(key.to_owned());
        Ok(())
    }

    /// Whether an edit for one group could reach another.
    fn groups_share_files(&self, roots: &[Module<'a>]) -> bool {
        let mut groups: BTreeMap<&str, usize> = BTreeMap::new();
        for root in roots {
            let position = self.layout.settings.group_of(root.dir);
            let mut paths = root.tree().into_iter().flat_map(Module::paths).chain(root.version_files());
            if paths.any(|path| *groups.entry(path).or_insert(position) != position) {
                return true;
            }
        }
        false
    }

    /// Each comes with the positions of its roots' groups in the settings. Roots of several groups that must move
    /// `together` leave those, and go just before the last of them.
    fn in_order(&self, roots: Vec<Module<'a>>, together: Vec<Vec<Module<'a>>>) -> Vec<(BTreeSet<usize>, Group<'a>)> {
        let settings = self.layout.settings;
        let mut joined: Vec<BTreeSet<&str>> = Vec::new();
        for cluster in together {
            let mut dirs: BTreeSet<&str> = cluster.iter().map(|root| root.dir).collect();
            // A root is in two where its calls of one module go to different majors.
            for other in joined.extract_if(.., |other| !other.is_disjoint(&dirs)).collect_vec() {
                dirs.extend(other);
            }
            joined.push(dirs);
        }
        let mut positions_of: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for dirs in joined {
            let positions: BTreeSet<usize> = dirs.iter().map(|dir| settings.group_of(dir)).collect();
            positions_of.extend(dirs.into_iter().map(|dir| (dir, positions.clone())));
        }
        let mut by_positions: BTreeMap<BTreeSet<usize>, Vec<Module>> = BTreeMap::new();
        for root in roots {
            let positions = positions_of.remove(root.dir).unwrap_or_else(|| [settings.group_of(root.dir)].into());
            by_positions.entry(positions).or_default().push(root);
        }
        let mut groups = Vec::new();
        for (positions, roots) in by_positions {
            let name = positions.iter().map(|position| settings.group_name(*position)).join("-and-");
            groups.push((positions, Group { name: Some(name), roots }));
        }
        groups.sort_by_key(|(positions, _)| (positions.last().copied(), positions.len() == 1));
        groups
    }

    /// `--dir` also moves the roots of several groups, on a branch of its own.
    fn is_covered_by_a_request(&self, change: &Change) -> bool {
        let mut requested = self.due.changes.iter().filter(|other| other.requested.is_some());
        requested.any(|other| {
            (&other.key, other.series()) == (&change.key, change.series())
                && change.roots.iter().all(|root| other.roots.contains(root))
        })
    }

    /// For a change to the roots of several groups: why it is one, and the order to apply it in.
    pub(super) fn steps_across_groups(&self, change: &Change) -> Vec<String> {
        let settings = self.layout.settings;
        let by_group = change.roots.iter().into_group_map_by(|root| settings.group_of(root));
        if by_group.len() < 2 {
            return Vec::new();
        }
        let mut groups_of: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for root in change.upgrade.after.modules_in(&change.roots) {
            for path in edits_of(root, &change.upgrade) {
                let is_in_module = change.upgrade.after.module(parent(path)).is_some() && parent(path) != ".";
                let shared = if is_in_module { parent(path) } else { path };
                groups_of.entry(shared).or_default().insert(settings.group_of(root.dir));
            }
        }
        groups_of.retain(|_, groups| groups.len() > 1);
        let positions = by_group.keys().copied().sorted().collect_vec();
        let names = code_list(positions.iter().map(|position| settings.group_name(*position)));
        let mut why = match groups_of.is_empty() {
            true => format!("This changes the groups {names} at once."),
            false => format!("The groups {names} move together, since they share {}.", code_list(groups_of.keys())),
        };
        if change.policy(settings).auto_merge {
            why += " So it does not merge by itself.";
        }
        let mut steps = vec![why];
        for (index, position) in positions.into_iter().enumerate() {
            let (name, roots) = (code(settings.group_name(position)), code_list(&by_group[&position]));
            let soak = settings.group_policy(position, change.is_major).soak;
            steps.push(if index == 0 {
                format!("Apply {name} first: {roots}.")
            } else if soak.is_zero() {
                format!("Then apply {name}: {roots}.")
            } else {
                format!("After {}, apply {name}: {roots}.", in_words(soak))
            });
        }
        steps
    }

    /// One upgrade for each pull request, with the last part of its branch's name. Some may change nothing.
    pub(super) async fn split(
        &mut self,
        group: Group<'a>,
        request: &UpgradeRequest,
    ) -> Result<Vec<(Option<String>, Upgrade)>> {
        let Group { name, mut roots } = group;
        if name.is_some() || self.base.settings.split == Split::Repository {
            return Ok(vec![(name, self.upgrades.run_if_applied(&roots, request).await?)]);
        }
        let mut parts = Vec::new();
        // Where a `first` stage is due, an upgrade holds nothing else, so the rest may take another pass.
        while !roots.is_empty() {
            let upgrade = self.upgrades.run_if_applied(&roots, request).await?;
            let (clusters, whole) = (clusters(&roots, &upgrade), Whole::of(&upgrade));
            if clusters.is_empty() {
                break;
            }
            for cluster in clusters {
                roots.retain(|root| cluster.iter().all(|member| member.dir != root.dir));
                let share = Box::pin(self.upgrades.share_of(&whole, &cluster, request)).await?;
                parts.push((Some(self.layout.branch_part(cluster[0].dir)), share));
            }
        }
        Ok(parts)
    }
}

/// Such as "2 days" or "36 hours", rounded up.
fn in_words(time: Duration) -> String {
    match time.as_secs().div_ceil(60) {
        minutes if minutes % (24 * 60) == 0 => counted((minutes / (24 * 60)) as usize, "day"),
        minutes if minutes % 60 == 0 => counted((minutes / 60) as usize, "hour"),
        minutes => counted(minutes as usize, "minute"),
    }
}
