//! Runs one upgrade on some roots, within what the settings leave out and what people have confirmed.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Layout, Planner};
use crate::codebase::{Codebase, Module};
use crate::finding::{Builtin, Finding, Place, code, folder};
use crate::upgrade::{Request, Upgrade, Upgrader};

impl<'a> Planner<'a> {
    /// Releases the bump for just those roots whose `first` stage a person has confirmed.
    pub async fn run_if_applied(&mut self, roots: &[Module<'a>], request: &mut Request) -> Result<Upgrade> {
        let (held, findings) = within_bounds(self.upgrader, self.layout, roots, request).await?;
        let Some(provider) =
            request.provider.clone().filter(|_| request.to.is_some() && findings.iter().any(is_held_back))
        else {
            return Ok(self.keep(request, (held, findings)));
        };
        let upgrader = self.upgrader;
        let mut release = async |layout: Layout<'_>, roots: &[Module<'_>]| {
            request.applied = true;
            let released = within_bounds(upgrader, layout, roots, request).await;
            request.applied = false;
            released
        };
        let moving = |upgrade: &Upgrade| -> BTreeSet<(String, String)> {
            upgrade
                .moves
                .iter()
                .flat_map(|moved| moved.modules.keys())
                .map(|dir| (provider.clone(), dir.clone()))
                .collect()
        };
        let prepared = &moving(&release(self.layout, roots).await?.0) - &moving(&held);
        self.agenda.prepared.extend(prepared.clone());
        let unconfirmed = &prepared - &self.instructions.applied;
        if unconfirmed == prepared {
            return Ok(self.keep(request, (held, findings)));
        }
        let (waiting, free): (Vec<Module>, Vec<Module>) =
            roots.iter().partition(|root| unconfirmed.iter().any(|(_, dir)| dir == root.dir));
        let released = release(self.layout, &free).await?;
        self.run(&waiting, request).await?;
        Ok(self.keep(request, released))
    }

    pub async fn run(&mut self, roots: &[Module<'_>], request: &Request) -> Result<Upgrade> {
        let done = within_bounds(self.upgrader, self.layout, roots, request).await?;
        Ok(self.keep(request, done))
    }

    /// Clean-up that needs a newer provider simply waits for the bump.
    fn keep(&mut self, request: &Request, (upgrade, findings): (Upgrade, Vec<Finding>)) -> Upgrade {
        self.agenda
            .findings
            .extend(findings.into_iter().filter(|finding| !(request.only_cleanup && is_held_back(finding))));
        upgrade
    }
}

/// Upgrades those of `roots` that need no edit in a folder that is left out. The findings count in the old code.
pub async fn within_bounds(
    upgrader: &Upgrader,
    layout: Layout<'_>,
    roots: &[Module<'_>],
    request: &Request,
) -> Result<(Upgrade, Vec<Finding>)> {
    let (mut roots, mut findings) = (roots.to_vec(), Vec::new());
    let is_used = |root: &Module, name: &str| {
        Codebase::providers(root.tree().into_iter()).iter().any(|used| used.is_called(name))
    };
    roots.retain(|root| request.provider.as_deref().is_none_or(|name| is_used(root, name)));
    loop {
        // With nothing in scope, a named provider would be an error.
        let nothing = roots.is_empty().then(|| Request { only_cleanup: true, ..Request::default() });
        let upgrade = upgrader.upgrade(&layout.narrowed(&roots), nothing.as_ref().unwrap_or(request)).await?;
        let count = roots.len();
        roots.retain(|root| {
            let Some(path) = layout.forbidden_edit(*root, &upgrade) else { return true };
            let message =
                format!("{} is left alone: it needs an edit to {}, which is left out.", folder(root.dir), code(&path));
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

pub fn is_held_back(finding: &Finding) -> bool {
    finding.rule == Builtin::HeldBack.id()
}
