//! Asks for one upgrade of some roots, within what the settings leave out.

use anyhow::Result;

use super::Layout;
use super::layout::uses;
use crate::codebase::{Address, Codebase, Module};
use crate::config::Settings;
use crate::finding::{Builtin, Finding, Place, code, folder};
use crate::rewrite::{Catalog, Stage};
use crate::upgrade::{Goal, Options, Restrictions, Upgrade, Upgrader};

#[derive(Clone)]
pub struct UpgradeRequest {
    pub goal: Goal,
    pub options: Options,
}

impl UpgradeRequest {
    pub fn new(goal: Goal, settings: &Settings, provider: Option<&Address>) -> Self {
        let (provider, skipped_rules) = (provider.map(Address::to_string), settings.skipped_rules());
        Self {
            goal,
            options: Options { provider, skipped_rules, restrictions: settings.restrictions(), ..Options::default() },
        }
    }

    pub fn within(mut self, restrictions: &Restrictions) -> Self {
        self.options.restrictions = restrictions.clone();
        self
    }

    /// The rewrites that code needs on the versions it is on. No version moves.
    pub fn migration(settings: &Settings, before: &Codebase, cleanup: bool) -> Self {
        Self::new(Goal::FollowBump { before: before.clone(), cleanup }, settings, None)
    }

    /// The same, for just one rule or pack.
    pub fn migration_by(name: &str, catalog: &Catalog, settings: &Settings, before: &Codebase) -> Result<Self> {
        let named = catalog.named(name)?;
        let mut required = named.iter().filter(|(_, rule)| rule.stage == Stage::Required);
        let Some((pack, _)) = required.find(|(pack, _)| !pack.provider.is_builtin() && pack.module.is_none()) else {
            return Ok(Self::new(Goal::Rules(vec![name.to_owned()]), settings, None));
        };
        let mut request = Self::migration(settings, before, true);
        request.options.provider = Some(pack.provider.name.clone());
        for (_, rule) in catalog.rules_near(&pack.provider.name).chain(catalog.rules_near("terraform")) {
            if !named.iter().any(|(_, chosen)| chosen.id == rule.id) {
                request.options.skipped_rules.push(rule.id.clone());
            }
        }
        Ok(request)
    }

    /// Upgrades those of `roots` that need no edit in a folder that is left out. The findings count in the old code.
    pub async fn run(
        &self,
        upgrader: &Upgrader,
        layout: Layout<'_>,
        roots: &[Module<'_>],
    ) -> Result<(Upgrade, Vec<Finding>)> {
        let (mut roots, mut findings) = (roots.to_vec(), Vec::new());
        if let Some(name) = &self.options.provider {
            let is_named = |root: &Module| root.tracked_providers().iter().any(|used| used.is_called(name));
            let address = name.parse::<Address>().ok();
            roots
                .retain(|root| is_named(root) || address.as_ref().is_some_and(|it| uses(*root, it, &upgrader.catalog)));
        }
        loop {
            let (worktree, count) = (layout.narrowed(&roots), roots.len());
            let upgrade = match count {
                // With nothing in scope, a named provider would be an error.
                0 => Upgrade::unchanged(&worktree),
                _ => upgrader.run(&worktree, &self.goal, &self.options).await?,
            };
            roots.retain(|root| {
                let Some(path) = layout.forbidden_edit(*root, &upgrade) else { return true };
                let (root, file) = (folder(root.dir), code(&path));
                let message = format!("{root} is left alone: it needs an edit to {file}, which is left out.");
                let remedy = "Upgrade that module where it comes from, or change `skip_paths` or `skip_fixtures`.";
                findings.push(Place::line(&path, 1).manual(Builtin::HeldBack, message, remedy));
                false
            });
            if roots.len() == count {
                findings.extend(upgrade.findings_in(&upgrade.before));
                return Ok((upgrade, findings));
            }
        }
    }
}
