//! The planner's changes that move no version: clean-up, and what `/regrade migrate` asks for.

use anyhow::Result;
use semver::Version;

use super::groups::{Bumps, Group};
use super::planner::Planner;
use super::{Change, UpgradeRequest};
use crate::bot::repo::{BranchName, Purpose};
use crate::codebase::{Address, Product, Range};
use crate::rewrite::Stage;
use crate::store::RequestedChange;
use crate::upgrade::Goal;

/// What a clean-up goes by, where an upgrade goes by its provider or module.
pub fn cleanup_key(branch: &BranchName) -> String {
    format!("cleanup:{}", branch.subject)
}

impl<'a> Planner<'a> {
    pub(super) async fn add_cleanup(&mut self, provider: Option<&Address>) -> Result<()> {
        let (branch, syntax) = match provider {
            None => (BranchName::for_language(), "Terraform".to_owned()),
            Some(program) if Product::of(program).is_some() => (
                BranchName { subject: format!("{}-backend", program.name), ..BranchName::for_language() },
                "backend".to_owned(),
            ),
            Some(provider) => {
                let packs = self.catalog.packs_for(provider);
                let pack = packs.iter().rfind(|pack| pack.rules.iter().any(|rule| rule.stage == Stage::Cleanup));
                let Some(pack) = pack else { return Ok(()) };
                (BranchName::new(self.branch_subject(provider), &pack.since), provider.to_string())
            }
        };
        let request = UpgradeRequest::new(Goal::Cleanup, &self.base.settings, provider);
        let (key, subject) = (cleanup_key(&branch), format!("Clean up deprecated {syntax} syntax"));
        // It has no releases, so a root has all of it or none, and nothing is capped.
        let cleanups = async |planner: &mut Self, group: &Group<'a>, _: Option<&Version>| {
            let mut changes = Vec::new();
            for (part, upgrade) in planner.split(group.clone(), &request).await? {
                if !upgrade.changed_files().is_empty() {
                    let branch = BranchName { purpose: Purpose::Cleanup, part, ..branch.clone() };
                    let change = Change::new(branch, subject.clone(), upgrade, provider, planner.layout);
                    changes.push(Change { key: Some(key.clone()), ..change });
                }
            }
            let in_use = group.roots.iter().map(|root| (root.dir.to_owned(), Range::ANY.low)).collect();
            Ok(Bumps { is_behind: !changes.is_empty(), changes, in_use })
        };
        self.add_by_group(&key, self.roots(provider, None), None, cleanups).await
    }

    pub(super) async fn add_migration(&mut self, name: Option<&str>, requested: &RequestedChange) -> Result<()> {
        let (catalog, settings, code) = (self.catalog, &self.base.settings, &self.base.worktree.codebase);
        let (mut branch, subject, request) = if let Some(name) = name {
            // The operator may have taken the rule away since.
            let Some((pack, _)) = catalog.named(name).unwrap_or_default().pop() else { return Ok(()) };
            let request = UpgradeRequest::migration_by(name, catalog, settings, code)?;
            (BranchName::new(pack.provider.name.clone(), &pack.since), format!("Apply {name}"), request)
        } else {
            let request = UpgradeRequest::migration(settings, code, true);
            (BranchName::for_language(), "Rewrite outdated syntax".to_owned(), request)
        };
        let rule = name.and_then(|name| catalog.rule(name)?.1.id.split_once('/'));
        branch.part = Some(rule.map_or("migrate", |(_, rule)| rule).to_owned());
        let upgrade = self.upgrades.run(&self.layout.entry_modules(), &request).await?;
        if !upgrade.changed_files().is_empty() {
            let change = Change::new(branch, subject, upgrade, None, self.layout);
            self.add(Change { requested: Some(requested.clone()), ..change });
        }
        Ok(())
    }
}
