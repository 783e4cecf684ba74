//! A digest of all that a scan's result depends on, so that an unchanged repository costs one request and no clone.

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::Site;
use crate::git::Branches;
use crate::store::Job;

/// Ends the key of a scan that held a pull request back for its organisation's limits.
const CROWDED: &str = " crowded";

/// What others decide: the base, the settings, the rules and the releases.
pub struct Inputs(Sha256);

impl Site<'_> {
    /// Queues a scan, unless that would find nothing new. It takes regrade's open pull requests to be the stored ones.
    pub(super) async fn glance(&self) -> Result<Vec<Job>> {
        let is_unchanged = async {
            let Some(branches) = Branches::of(&self.forge.remote(&self.repository).await?).await? else {
                return Ok(false);
            };
            self.is_scanned(&self.inputs(&branches, &self.stored.providers).await?, &branches).await
        };
        // An error is the scan's to report.
        if !is_unchanged.await.unwrap_or(false) {
            return Ok(vec![Job::Scan { repository_id: self.stored.id }]);
        }
        self.bot.store.record_visit(self.stored.id, None).await.map(|()| Vec::new())
    }

    pub(super) async fn inputs(&self, branches: &Branches, providers: &[String]) -> Result<Inputs> {
        let (Site { bot, stored, .. }, commit) = (self, branches.default_tip().to_string());
        let mut digest = Sha256::new_with_prefix(format!(
            "{commit} {} {} {} {} {:?} {:?}",
            env!("CARGO_PKG_VERSION"),
            bot.upgrader.catalog.digest(),
            self.proof_settings(),
            bot.config.written_defaults,
            bot.store.reported_plans(stored.id, &commit).await?,
            bot.store.rollouts(stored.id).await?,
        ));
        for provider in providers {
            let releases = self.registry().releases(provider).await.ok().map(|releases| releases.versions);
            digest.update(format!("\n{provider} {releases:?}"));
        }
        let calls = bot.store.module_calls(stored.id).await?;
        if calls.is_empty() {
            return Ok(Inputs(digest));
        }
        let origin = self.origin().await?;
        for (host, call) in calls {
            digest.update(format!("\n{} {:?}", call.source, bot.upgrader.module_releases(&origin, &host, &call).await));
        }
        Ok(Inputs(digest))
    }

    /// Adds what a scan changes itself, as it is now.
    pub(super) async fn scan_key(&self, inputs: &Inputs, branches: &Branches, is_crowded: bool) -> Result<String> {
        let own: Vec<_> = super::visit::own_branches(branches).collect();
        let (open, instructions) = self.bot.store.open_pulls_and_instructions(self.stored.id).await?;
        let digest = inputs.0.clone().chain_update(format!("\n{own:?} {open:?} {instructions:?}"));
        Ok(hex::encode(digest.finalize()) + if is_crowded { CROWDED } else { "" })
    }

    pub(super) async fn is_scanned(&self, inputs: &Inputs, branches: &Branches) -> Result<bool> {
        let (Site { bot, stored, .. }, Some(known)) = (self, &self.stored.scan_key) else { return Ok(false) };
        let is_crowded = known.ends_with(CROWDED) && bot.store.is_crowded(stored, bot.config.limits).await?;
        Ok(self.scan_key(inputs, branches, is_crowded).await? == *known)
    }
}
