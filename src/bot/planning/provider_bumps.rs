//! The planner's upgrades of providers, and of Terraform itself.

use anyhow::Result;
use itertools::Itertools;
use semver::Version;

use super::groups::{Bumps, Group};
use super::modules::as_word;
use super::planner::Planner;
use super::upgrades::is_held_back;
use super::{Change, Targets, UpgradeRequest};
use crate::bot::repo::{BranchName, Purpose};
use crate::codebase::{Address, Product, Range, Series, Source};
use crate::finding::counted;
use crate::registry::FetchError;
use crate::store::RequestedChange;
use crate::upgrade::{Goal, Target, Upgrade};

impl<'a> Planner<'a> {
    pub(super) async fn add_bumps(&mut self, provider: &Address, requested: Option<&RequestedChange>) -> Result<()> {
        let (roots, asked) = (self.roots(Some(provider), requested), requested.and_then(RequestedChange::version));
        let mut targets = match Targets::new(self.repo, self.base, provider, self.instructions, asked).await {
            Ok(targets) => targets,
            Err(error) => {
                // The upgrade reports it as a finding. Its edits are dropped: they are not checked against the settings.
                self.mark_unsure(Some(provider));
                let request = UpgradeRequest::new(Goal::upgrade(Vec::new()), &self.base.settings, Some(provider));
                self.upgrades.run(&roots, &request).await?;
                // A job that fails is tried again.
                return if FetchError::is_transient(&error) { Err(error) } else { Ok(()) };
            }
        };
        let bumps = async |planner: &mut Self, group: &Group<'a>, cap: Option<&Version>| {
            planner.bumps(group, &mut targets, cap).await
        };
        self.add_by_group(&provider.to_string(), roots, requested, bumps).await?;
        self.due.may_change |= targets.has_young;
        Ok(())
    }

    async fn bumps(&mut self, group: &Group<'a>, targets: &mut Targets<'_>, cap: Option<&Version>) -> Result<Bumps> {
        let (mut changes, mut is_behind, provider) = (Vec::new(), false, targets.provider);
        let name = self.branch_subject(provider);
        for (target, roots) in targets.assign(&group.roots, cap).await? {
            let goal = Goal::upgrade(vec![Target::provider(provider, &target)]);
            let request = UpgradeRequest::new(goal, &self.base.settings, Some(provider)).within(&targets.restrictions);
            for (part, upgrade) in self.split(Group { name: group.name.clone(), roots }, &request).await? {
                is_behind |= upgrade.findings_in(&upgrade.before).iter().any(is_held_back);
                let series = Series::of(&target);
                let (purpose, subject) = match (upgrade.moves.first(), upgrade.prepares.first()) {
                    (Some(moved), _) => {
                        (Purpose::Upgrade, format!("Upgrade {}{}", moved.describe(), with_modules(&upgrade)))
                    }
                    (None, Some(_)) => (Purpose::FirstStage, format!("Prepare for {provider} {series}")),
                    (None, None) if upgrade.changed_files().is_empty() => continue,
                    (None, None) => match Product::of(provider) {
                        Some(product) => (Purpose::Upgrade, format!("Rewrite backend settings that {product} refuses")),
                        None => (Purpose::Upgrade, format!("Move to the source address {provider}")),
                    },
                };
                let branch = BranchName { subject: name.clone(), series, purpose, part };
                let change = Change::new(branch, subject, upgrade, Some(provider), self.layout);
                changes.push(change.moving(provider.to_string(), target.clone(), &request));
            }
        }
        is_behind |= !changes.is_empty();
        // With no lock file and no upper bound, a root that needs no edit gets the newest release from `init`.
        let unknown = targets.newest().filter(|_| !is_behind).cloned().unwrap_or(Range::ANY.low);
        let in_use = group.roots.iter().map(|it| (it.dir.to_owned(), targets.in_use(*it).unwrap_or(unknown.clone())));
        Ok(Bumps { changes, is_behind, in_use: in_use.collect() })
    }
}

fn with_modules(upgrade: &Upgrade) -> String {
    let moved = upgrade.moved_calls().into_iter().filter_map(|(call, to)| {
        Some(format!("{} {to}", as_word(&call.site.call().source.parse::<Source>().ok()?.short_module_name())))
    });
    along_with(moved, "module")
}

/// The end of a title, such as ", with the modules eks 21.0.0 and vpc 6.0.1".
pub(super) fn along_with(others: impl Iterator<Item = String>, kind: &str) -> String {
    match &others.sorted().dedup().collect_vec()[..] {
        [] => String::new(),
        [only] => format!(", with the {kind} {only}"),
        [first, second] => format!(", with the {kind}s {first} and {second}"),
        all => format!(", with {}", counted(all.len(), kind)),
    }
}
