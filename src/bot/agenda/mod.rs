//! What is due in a repository, as one change for each branch. Nothing is written here.

mod layout;
mod parts;
mod planner;
mod running;
mod targets;

use std::collections::BTreeSet;

use anyhow::Result;
use semver::Version;
use sha2::{Digest, Sha256};

pub use layout::Layout;
use planner::Planner;
pub use running::within_bounds;
pub use targets::Targets;

use super::visit::Base;
use crate::codebase::{Address, Codebase};
use crate::config::Settings;
use crate::finding::Finding;
use crate::rewrite::{Catalog, Stage};
use crate::store::{Instructions, Wish};
use crate::upgrade::{Request, Upgrade};

pub struct Change {
    pub branch: String,
    pub subject: String,
    pub upgrade: Upgrade,
    pub provider: Option<Address>,
    pub target: Option<Version>,
    pub wish: Option<Wish>,
    /// What must happen first. Backticks mark code.
    pub waits_for: Option<String>,
}

#[derive(Default)]
pub struct Agenda {
    pub changes: Vec<Change>,
    pub findings: BTreeSet<Finding>,
    /// The provider and the root of each `first` stage that is merged, and that a bump follows.
    pub prepared: BTreeSet<(String, String)>,
    pub errors: Vec<anyhow::Error>,
    /// False if time alone may change it.
    pub is_settled: bool,
    /// What could not be found out: how the names of its branches start, and the provider if it is about one.
    unsure: Vec<(String, Option<String>)>,
}

impl Agenda {
    /// What people asked for comes first, and so wins where two changes want one branch.
    pub async fn of(base: &Base<'_>, instructions: &Instructions) -> Self {
        let mut planner = Planner::new(base, instructions);
        for wish in &instructions.wishes {
            planner.add_wish(wish).await;
        }
        planner.add_routine().await;
        let unapplied = planner.agenda.unapplied();
        planner.agenda.keeping_0_11_for(&unapplied, base)
    }

    pub async fn of_wish(base: &Base<'_>, instructions: &Instructions, wish: &Wish) -> Self {
        let mut planner = Planner::new(base, instructions);
        planner.add_wish(wish).await;
        if !planner.agenda.changes.iter().any(|change| change.converts_the_language(base)) {
            return planner.agenda;
        }
        planner.agenda.keeping_0_11_for(&Self::of(base, instructions).await.unapplied(), base)
    }

    /// The provider and the root of each `first` stage that is due or merged.
    fn unapplied(&self) -> BTreeSet<(String, String)> {
        let due = self.changes.iter().flat_map(|change| &change.upgrade.prepares);
        let due = due.flat_map(|bump| bump.modules.keys().map(|root| (bump.provider.to_string(), root.clone())));
        due.chain(self.prepared.clone()).collect()
    }

    /// A `first` stage may have to be applied under Terraform 0.11, which another provider's upgrade would leave.
    fn keeping_0_11_for(mut self, unapplied: &BTreeSet<(String, String)>, base: &Base) -> Self {
        for change in self.changes.iter_mut().filter(|change| change.converts_the_language(base)) {
            let (own, claims) = (change.provider.as_ref().map(Address::to_string), change.upgrade.claims());
            let mut others = unapplied.iter().filter(|(provider, _)| Some(provider) != own.as_ref());
            if let Some((provider, _)) = others.find(|(_, root)| claims.iter().any(|claim| claim.module == *root)) {
                change.waits_for =
                    Some(format!("it leaves Terraform 0.11, and {provider} has a `first` stage to finish there"));
            }
        }
        self
    }

    pub fn is_unsure_of(&self, branch: &str) -> bool {
        self.unsure.iter().any(|(start, _)| branch.starts_with(start))
    }

    /// Drops wishes that are fulfilled, and confirmations that are used up: the next `first` stage needs its own.
    pub fn still_needed(&self, instructions: &Instructions) -> Instructions {
        let mut needed = instructions.clone();
        let is_unsure = |provider: &String| {
            self.unsure.iter().any(|(_, about)| about.as_ref().is_none_or(|about| about == provider))
        };
        needed.applied.retain(|confirmed| self.prepared.contains(confirmed) || is_unsure(&confirmed.0));
        needed.wishes.retain(|wish| {
            let is_pending = match wish {
                Wish::Upgrade { provider, .. } => {
                    is_unsure(provider) || self.prepared.iter().any(|(other, _)| other == provider)
                }
                Wish::Migrate { .. } => !self.errors.is_empty(),
            };
            is_pending || self.changes.iter().any(|change| change.wish.as_ref() == Some(wish))
        });
        needed
    }
}

impl Change {
    fn converts_the_language(&self, base: &Base) -> bool {
        let findings = self.upgrade.findings_in_changed_stacks();
        let mut rules = findings
            .iter()
            .filter(|finding| finding.is_edit())
            .filter_map(|edit| base.visit.site.bot.upgrader.catalog.rule(&edit.rule));
        rules.any(|(pack, rule)| pack.provider.is_builtin() && rule.stage == Stage::Required)
    }

    /// The same for as long as the files that it edits are, before and after.
    pub fn digest(&self) -> String {
        let Upgrade { before, after, .. } = &self.upgrade;
        let files = self.upgrade.changed_files().into_iter().map(|path| (path, before.text(path), after.text(path)));
        hex::encode(&Sha256::digest(serde_json::json!(files.collect::<Vec<_>>()).to_string())[..8])
    }
}

impl Base<'_> {
    pub fn layout(&self) -> Layout<'_> {
        Layout { worktree: &self.checkout.worktree, settings: &self.settings }
    }

    /// As the registry names it.
    pub fn address(&self, provider: &Address) -> String {
        provider.on(self.visit.site.bot.upgrader.public_registry(&self.checkout.worktree.codebase))
    }

    pub fn provider_addresses(&self) -> Vec<String> {
        self.layout().providers().iter().map(|provider| self.address(provider)).collect()
    }
}

pub fn request(settings: &Settings, provider: Option<&Address>) -> Request {
    Request {
        provider: provider.map(Address::to_string),
        skipped_rules: settings.skipped_rules(),
        ..Request::default()
    }
}

/// The rewrites that code needs on the versions it is on, or just those of a rule or pack. No version moves.
pub fn migration(catalog: &Catalog, settings: &Settings, name: Option<&str>, before: &Codebase) -> Result<Request> {
    let mut request = request(settings, None);
    if let Some(name) = name {
        let named = catalog.named(name)?;
        let Some((pack, _)) = named
            .iter()
            .find(|(pack, rule)| rule.stage == Stage::Required && !pack.provider.is_builtin() && pack.module.is_none())
        else {
            return Ok(Request { rules: vec![name.to_owned()], ..request });
        };
        let others = catalog
            .rules_near(&pack.provider.name)
            .chain(catalog.rules_near("terraform"))
            .filter(|(_, rule)| !named.iter().any(|(_, chosen)| chosen.id == rule.id));
        request.skipped_rules.extend(others.map(|(_, rule)| rule.id.clone()));
        (request.provider, request.cleanup) = (Some(pack.provider.name.clone()), true);
    }
    Ok(Request { bumped_from: Some(before.clone()), ..request })
}
