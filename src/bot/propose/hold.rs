//! Why a change is not offered yet.

use anyhow::Result;
use chrono::Utc;

use super::{Occasion, Offer, Proposed, are_final};
use crate::bot::Site;
use crate::codebase::Series;
use crate::finding::counted;
use crate::proof::Verdict;
use crate::store::{Limit, Run};

#[derive(PartialEq)]
pub enum Hold {
    Observing,
    /// Someone paused the provider's rollout on the dashboard.
    Paused,
    /// Another change must be merged, or closed, first.
    Behind(String),
    /// Time alone ends it.
    ForNow(String),
    /// The organisation is at a limit.
    Crowded(String),
    Occupied,
}

impl Hold {
    /// Backticks mark code.
    pub fn reason(&self) -> String {
        match self {
            Self::Observing => "regrade is only observing; a rollout or `/regrade upgrade` opens it".to_owned(),
            Self::Paused => "the rollout is paused".to_owned(),
            Self::Behind(reason) | Self::ForNow(reason) | Self::Crowded(reason) => reason.clone(),
            Self::Occupied => "its branch has someone else's commits; delete the branch to go on".to_owned(),
        }
    }
}

impl Offer<'_> {
    /// If nothing holds a new pull request up, its place under the limits is now reserved.
    pub(super) async fn hold(&self) -> Result<Option<Hold>> {
        let (Site { bot, forge, stored, .. }, settings) = (self.site, &self.base.settings);
        let has_branch = self.base.visit.branches.tips.contains_key(&self.change.branch);
        let is_new = if forge.tracker().is_some() { self.open.is_none() } else { !has_branch };
        let is_paused = self.site.is_paused(&self.pausable()).await?;
        if let Some(reason) = &self.change.waits_for {
            return Ok(Some(Hold::Behind(reason.clone())));
        } else if is_paused && (is_new || self.current.is_none()) {
            return Ok(Some(Hold::Paused));
        } else if self.occasion != Occasion::Routine || (is_new && self.change.wish.is_some()) {
            return Ok(None);
        } else if is_new && settings.observe && !self.is_started().await? {
            return Ok(Some(Hold::Observing));
        } else if (is_new || self.current.is_none()) && !settings.schedule.includes(Utc::now()) {
            return Ok(Some(Hold::ForNow("it is outside the schedule".into())));
        } else if !is_new || forge.tracker().is_none() {
            return Ok(None);
        }
        let limits = bot.config.limits;
        let limit = bot.store.reserve_pull(stored, &self.change.branch, settings.max_open, limits).await?;
        let pulls = |count: u32| counted(count as usize, "pull request");
        Ok(limit.map(|limit| match limit {
            Limit::Repository => Hold::Behind(format!("the repository may have {} open", pulls(settings.max_open))),
            Limit::Organisation => Hold::Crowded(format!("the organisation may have {} open", pulls(limits.open))),
            Limit::Hourly => Hold::Crowded(format!("the organisation may get {} an hour", pulls(limits.hourly))),
        }))
    }

    /// The providers whose pause holds it. None where a person asked: whoever may do that could also lift the pause.
    pub(super) fn pausable(&self) -> Vec<String> {
        if self.occasion != Occasion::Routine {
            return Vec::new();
        }
        let moved = self.change.upgrade.moves.iter().map(|moved| &moved.provider);
        let mut providers: Vec<String> = self.change.provider.iter().chain(moved).map(ToString::to_string).collect();
        providers.dedup();
        providers
    }

    async fn is_started(&self) -> Result<bool> {
        let Some((provider, target)) = self.change.provider.as_ref().zip(self.change.target.as_ref()) else {
            return Ok(false);
        };
        let (provider, series) = (provider.to_string(), Series::of(target).to_string());
        let rollouts = self.site.bot.store.rollouts(self.site.stored.id).await?;
        Ok(rollouts.iter().any(|rollout| rollout.provider == provider && rollout.series.contains(&series)))
    }

    /// For a pause that came while the change was being proved or pushed. The proofs of its run are kept.
    pub(super) async fn wait_for_pause(&self) -> Result<Proposed> {
        let run = self.site.bot.store.latest_run(self.site.stored.id, &self.change.branch).await?;
        self.wait(&Hold::Paused, run).await?;
        Ok(Proposed::Waiting(Hold::Paused))
    }

    /// Shows it on the dashboard. It is proved only for someone who is watching what regrade would do.
    pub(super) async fn wait(&self, hold: &Hold, earlier: Option<Run>) -> Result<()> {
        let reason = hold.reason();
        if earlier.as_ref().is_some_and(|run| run.waiting.as_ref() == Some(&reason) && are_final(&run.proofs)) {
            return Ok(());
        }
        let is_proved = |run: &Run| run.base_commit == self.base.commit.to_string() && !run.proofs.is_empty();
        let proofs = match earlier {
            _ if *hold == Hold::Observing => Some(self.prove(earlier).await?),
            earlier => earlier.filter(is_proved).map(|run| run.proofs.0),
        };
        let verdict = proofs.as_ref().map_or_else(Verdict::not_yet, |proofs| Verdict::of(proofs, &self.findings));
        let proofs = proofs.unwrap_or_default();
        self.record(&proofs, &proofs, &verdict, Some(&reason)).await.map(drop)
    }
}
