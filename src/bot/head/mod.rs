//! The verdict on the tip of a branch, whoever made that commit: withdrawn, proved, recorded and shown.

mod edit;
mod needs;
mod old_side;
mod proving;
mod withdraw;

use anyhow::{Context, Result};
use git2::Oid;

use needs::Needs;
pub use withdraw::after_push;

use super::description::{at, first_line, on_top_of, proof_section, with_new_proof, with_tasks, with_ticks};
use super::visit::{BRANCH_PREFIX, Visit};
use super::{Site, journal};
use crate::config::Settings;
use crate::finding::printable;
use crate::forge::{Proposal, PullRequest, Thread, Tracker};
use crate::proof::{Proof, Verdict};
use crate::store::{Edit, FollowedHead, NewRun, Run};

/// The subject of the comment on a person's pull request.
const PLANS: &str = "plans";

#[derive(Clone, Copy)]
pub struct Head<'a> {
    pub visit: &'a Visit<'a>,
    pub settings: &'a Settings,
    pub branch: &'a str,
    pub commit: Oid,
    /// `None` where the forge has no pull requests.
    pub pull: Option<&'a PullRequest>,
}

/// What was found about a commit that regrade did not propose.
pub struct Record<'a> {
    pub title: String,
    pub description: String,
    pub diff: String,
    pub verdict: &'a Verdict,
    pub proofs: &'a [Proof],
    /// The proofs, with the plans that were reported or are awaited.
    pub shown: &'a [Proof],
    pub edit: Edit,
}

impl Head<'_> {
    fn site(&self) -> &Site<'_> {
        self.visit.site
    }

    fn is_regrades(&self) -> bool {
        self.branch.starts_with(BRANCH_PREFIX)
    }

    /// Whether each of its commits is to be proved: the branch is regrade's, or a command has given it a verdict.
    pub async fn is_followed(&self) -> Result<bool> {
        let Site { bot, stored, .. } = self.site();
        Ok(self.is_regrades() || bot.store.followed_head(stored.id, self.branch).await?.is_some())
    }

    pub async fn follow(&self) -> Result<()> {
        let Site { bot, stored, .. } = self.site();
        if !self.is_followed().await? {
            let head = FollowedHead { commit: self.commit.to_string(), is_drafted: false };
            bot.store.follow_head(stored.id, self.branch, &head).await?;
        }
        Ok(())
    }

    pub async fn run(&self) -> Result<Option<Run>> {
        let Site { bot, stored, .. } = self.site();
        bot.store.run_at(stored.id, self.branch, &self.commit.to_string()).await
    }

    /// `proofs`, with the plans of this commit and those that it still lacks.
    pub async fn with_plans(&self, proofs: &[Proof], modules: &[String], is_proposed: bool) -> Result<Vec<Proof>> {
        let shown = self.site().with_reported(proofs, modules, Some(self.commit), self.settings).await?;
        self.site().with_awaited(shown, modules, self.pull, is_proposed).await
    }

    pub async fn record(&self, record: Record<'_>) -> Result<Run> {
        let (Site { bot, stored, .. }, commit) = (self.site(), self.commit.to_string());
        let proposal = Proposal {
            branch: self.branch.to_owned(),
            base: self.base().to_owned(),
            title: record.title.clone(),
            description: record.description,
            is_draft: record.verdict.needs_person(),
        };
        let run = NewRun {
            repository_id: stored.id,
            base_commit: &commit,
            fingerprint: &record.title,
            provider: None,
            target: None,
            modules: Vec::new(),
            waiting: None,
            proposal: &proposal,
            verdict: record.verdict,
            diff: &record.diff,
            proofs: record.proofs,
            shown: record.shown,
            edit: &record.edit,
        };
        let id = bot.store.record_run(run).await?;
        journal::made_run(id);
        bot.store.record_published(id, &commit, self.pull).await?;
        self.run().await?.context("the run is gone")
    }

    pub fn base(&self) -> &str {
        self.pull.map_or(&self.visit.branches.default, |pull| &pull.base)
    }

    /// Draws the verdict from `run` and the plans that are known by now, and makes the forge show it.
    /// Returns it, and whether the pull request is a draft now. The run is written last, so that an attempt which fails
    /// is repeated. `is_fresh` says that it was just recorded.
    pub async fn show(&self, run: &Run, is_fresh: bool) -> Result<(Verdict, bool)> {
        let site @ Site { bot, stored, .. } = self.site();
        let is_proposed = !run.modules.is_empty();
        let proofs = self.with_plans(&run.proofs, &run.roots(), is_proposed).await?;
        let verdict = Verdict::new(&proofs, run.manual.try_into()?, run.review.try_into()?);
        if !(is_proposed && verdict.is_harmless() && self.settings.auto_merge)
            && let Some(pull) = self.pull
        {
            site.cancel_merge(pull.number).await?;
        }
        let basis = if is_proposed { on_top_of(&run.base_commit) } else { at(self.commit) };
        let (section, old) = (proof_section(&proofs, &basis), site.description_of(run).await?);
        let description = with_new_proof(&old, &verdict, &section);
        let (followed, proposal) =
            (bot.store.followed_head(stored.id, self.branch).await?, site.proposal(self.branch, self.pull).await?);
        let shown_commit = match &followed {
            Some(followed) => Some(&followed.commit),
            None => proposal.as_ref().unwrap_or(run).head_commit.as_ref(),
        };
        let is_new =
            is_fresh || proofs != run.evidence() || description != old || shown_commit != run.head_commit.as_ref();
        let mut is_draft = self.pull.is_some_and(|pull| pull.is_draft);
        if let Some((tracker, pull)) = site.forge.tracker().zip(self.pull) {
            // A withdrawal takes no lock, so it may have come after the verdict that it was meant to precede.
            let is_withdrawn = match &proposal {
                Some(_) => !pull.description.starts_with(first_line(&verdict).trim_end()),
                None => followed.is_some(),
            };
            if is_new || is_withdrawn {
                if let Some(proposal) = &proposal {
                    let mut whole = with_new_proof(&site.description_of(proposal).await?, &verdict, &section);
                    if !is_proposed {
                        whole = with_tasks(&whole, &proposal.edit.findings(), &run.edit.open_tasks);
                    }
                    // A draft that was not regrade's doing is a person's word.
                    let was_drafted = followed.as_ref().map_or(proposal.is_draft, |followed| followed.is_drafted);
                    is_draft = verdict.needs_person() || (pull.is_draft && !was_drafted);
                    site.describe(tracker, pull, proposal.id, &whole, is_draft).await?;
                } else {
                    let text = site.shortened(&format!("{}{section}", first_line(&verdict)), run.id);
                    match run.reported_plans.is_empty() {
                        true => site.correct(Thread::Pull(pull.number), PLANS, &text).await?,
                        false => site.say(Thread::Pull(pull.number), PLANS, &text).await?,
                    }
                }
                site.set_label(pull, &verdict).await?;
            }
            // Where the status may be required, a plan that nobody asked regrade to judge must not block anybody.
            let has_status = !self.settings.auto_merge || self.is_followed().await?;
            if has_status && (is_new || is_withdrawn || followed.is_some()) {
                site.set_status(self.branch, self.commit, &verdict, bot.link_to_run(run.id)).await?;
            }
        }
        if is_proposed {
            bot.store.forget_head(stored.id, self.branch).await?;
        } else if self.is_followed().await? {
            let head = FollowedHead { commit: self.commit.to_string(), is_drafted: verdict.needs_person() };
            bot.store.follow_head(stored.id, self.branch, &head).await?;
        }
        if is_new {
            bot.store.record_verdict(run, &verdict, &proofs, &description).await?;
            tracing::info!("{}: {}", printable(self.branch), verdict.text);
        }
        Ok((verdict, is_draft))
    }
}

impl Site<'_> {
    /// The run in which regrade last offered its own change on the branch.
    async fn proposal(&self, branch: &str, pull: Option<&PullRequest>) -> Result<Option<Run>> {
        self.bot.store.offered_run(self.stored.id, branch, pull.map(|pull| pull.number)).await
    }

    pub async fn description_of(&self, run: &Run) -> Result<String> {
        Ok(self.bot.store.run(run.id).await?.context("the run is gone")?.1.description)
    }

    /// Gives regrade's own pull request another description, and leaves its title and its ticks.
    async fn describe(
        &self,
        tracker: &dyn Tracker,
        pull: &PullRequest,
        run_id: i64,
        description: &str,
        is_draft: bool,
    ) -> Result<()> {
        let description = with_ticks(&self.pull_description(description, run_id), &pull.description);
        let (branch, base, title) = (pull.branch.clone(), pull.base.clone(), pull.title.clone());
        let proposal = Proposal { branch, base, title, description, is_draft };
        if pull.shows(&proposal) { Ok(()) } else { tracker.update_pull(&self.repository, pull, &proposal).await }
    }
}
