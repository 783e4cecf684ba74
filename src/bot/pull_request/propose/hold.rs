//! Why a change is not offered yet.

use anyhow::Result;
use chrono::Utc;

use super::{Offer, Proposed, Trigger, are_final};
use crate::bot::repo::is_paused;
use crate::finding::counted;
use crate::proof::Verdict;
use crate::store::{Limit, Run};
use crate::upgrade::Proved;

#[derive(PartialEq)]
pub enum Hold {
    Observing,
    /// Someone paused the provider's rollout on the dashboard.
    Paused,
    /// Another change must be merged, or closed, first.
    Behind(String),
    OutsideSchedule,
    OrganisationLimit(String),
    BranchTaken,
}

impl Hold {
    /// Backticks mark code.
    pub fn reason(&self) -> &str {
        match self {
            Self::Observing => "regrade is only observing; a rollout or `/regrade upgrade` opens it",
            Self::Paused => "the rollout is paused",
            Self::Behind(reason) | Self::OrganisationLimit(reason) => reason,
            Self::OutsideSchedule => "it is outside the schedule",
            Self::BranchTaken => "its branch has someone else's commits; delete the branch to go on",
        }
    }
}

impl Offer<'_> {
    /// If nothing holds a new pull request up, its place under the limits is now reserved.
    pub(super) async fn hold(&self) -> Result<Option<Hold>> {
        let (repo, settings) = (self.repo, &self.base.settings);
        let has_branch = self.clone.branches.tips.contains_key(&self.change.branch);
        let is_new = if repo.tracker.is_some() { self.open.is_none() } else { !has_branch };
        let is_paused = is_paused(repo, &self.pausable()).await?;
        if let Some(reason) = &self.change.waits_for {
            return Ok(Some(Hold::Behind(reason.clone())));
        } else if is_paused && (is_new || self.branch.current.is_none()) {
            return Ok(Some(Hold::Paused));
        } else if self.trigger != Trigger::Routine || (is_new && self.was_asked_for()) {
            return Ok(None);
        } else if is_new && settings.observe && !self.change.has_rollout(&repo.store.rollouts(repo.id).await?) {
            return Ok(Some(Hold::Observing));
        } else if (is_new || self.branch.current.is_none())
            && !self.change.policy(settings).schedule.includes(Utc::now())
        {
            return Ok(Some(Hold::OutsideSchedule));
        } else if !is_new || repo.tracker.is_none() {
            return Ok(None);
        }
        let (limits, pulls) = (repo.config.limits, |count: u32| counted(count as usize, "pull request"));
        let limit = repo.store.reserve_pull(&repo.stored, &self.change.branch, settings.max_open, limits).await?;
        let organisation = |limit: String| Hold::OrganisationLimit(format!("the organisation may {limit}"));
        Ok(limit.map(|limit| match limit {
            Limit::Repository => Hold::Behind(format!("the repository may have {} open", pulls(settings.max_open))),
            Limit::Organisation => organisation(format!("have {} open", pulls(limits.open))),
            Limit::Hourly => organisation(format!("get {} an hour", pulls(limits.hourly))),
        }))
    }

    /// The providers whose pause holds it. None where a person asked: whoever may do that could also lift the pause.
    pub(super) fn pausable(&self) -> Vec<String> {
        if self.trigger == Trigger::Routine { self.change.providers() } else { Vec::new() }
    }

    fn was_asked_for(&self) -> bool {
        let awaited = &self.repo.stored.instructions.awaited;
        self.change.requested.is_some() || awaited.iter().any(|branch| self.change.has_branch(branch))
    }

    /// Shows it on the dashboard. It is proved only for someone who is watching what regrade would do.
    pub(super) async fn wait(&self, hold: Hold, earlier: Option<&Run>) -> Result<Proposed> {
        let proved = match earlier {
            Some(run) if run.waiting.as_deref() == Some(hold.reason()) && are_final(&run.proofs) => {
                return Ok(Proposed::Waiting(hold));
            }
            _ if hold == Hold::Observing => self.prove(earlier).await?,
            Some(run) if run.base_commit == self.base.commit && !run.proofs.is_empty() => {
                self.change.upgrade.prove(&self.findings, async |_| Ok(run.proofs.to_vec())).await?
            }
            _ => Proved { proofs: Vec::new(), shown: Vec::new(), verdict: Verdict::not_yet() },
        };
        self.record(&proved, Some(hold.reason())).await?;
        Ok(Proposed::Waiting(hold))
    }
}
