//! Why a change is not offered yet.

use anyhow::Result;
use chrono::Utc;

use super::{Occasion, Offer, are_final};
use crate::bot::Site;
use crate::bot::verdict::Verdict;
use crate::codebase::Series;
use crate::finding::counted;
use crate::store::{Limit, Rollout, Run};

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
        let rollout = self.rollout().await?;
        if let Some(reason) = &self.change.waits_for {
            return Ok(Some(Hold::Behind(reason.clone())));
        } else if self.occasion != Occasion::Routine || (is_new && self.change.wish.is_some()) {
            return Ok(None);
        } else if is_new && rollout.as_ref().is_some_and(|rollout| rollout.is_paused) {
            return Ok(Some(Hold::Paused));
        } else if is_new && settings.observe && rollout.is_none() {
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

    /// Read afresh, so that a pause also stops a scan that is under way.
    async fn rollout(&self) -> Result<Option<Rollout>> {
        let Some((provider, target)) = self.change.provider.as_ref().zip(self.change.target.as_ref()) else {
            return Ok(None);
        };
        let covers = |rollout: &Rollout| rollout.is_paused || rollout.series.contains(&Series::of(target).to_string());
        let rollouts = self.site.bot.store.rollouts(self.site.stored.id).await?;
        Ok(rollouts.into_iter().find(|rollout| rollout.provider == provider.to_string() && covers(rollout)))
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
