//! The writes that offer a change: the push, the pull request, its labels and reviewers, and the status.

use anyhow::{Context, Result, ensure};
use git2::Oid;

use super::{Action, Offer};
use crate::bot::planning::Change;
use crate::bot::pull_request::auto_merge;
use crate::bot::repo::{Paused, pull_description, set_label, set_status, while_unpaused};
use crate::bot::text::with_ticks;
use crate::bot::unless_refused;
use crate::forge::{Proposal, PullRequest, PullState, Tracker, is_refusal};
use crate::id::RunId;
use crate::proof::Verdict;
use crate::store::Run;

impl Offer<'_> {
    /// `previous` is the run that was the latest before `run`.
    pub(super) async fn publish(
        &self,
        run: RunId,
        mut proposal: Proposal,
        verdict: &Verdict,
        previous: Option<&Run>,
    ) -> Result<(Oid, Option<PullRequest>, Action)> {
        let (repo, action) = (self.repo, if self.current.is_some() { Action::NotPushed } else { Action::Pushed });
        let Some(tracker) = repo.tracker else { return Ok((self.push().await?, None, action)) };
        proposal.description = pull_description(repo, &proposal.description, run);
        let (head, pull, action) = if let Some(open) = self.open {
            // Asked again, since the proof may have taken long.
            let pull = tracker.pull(&repo.on_forge, open.number).await?;
            ensure!(pull.state == PullState::Open, "the pull request was closed meanwhile");
            if action == Action::Pushed || !verdict.is_harmless() {
                auto_merge::cancel(repo, pull.number).await?;
            }
            let head = self.push().await?;
            // A new fingerprint for the same commit must not undo what people did: their ticks, or making it a draft.
            if let Some(previous) = previous.filter(|run| run.fingerprint != self.fingerprint && self.is_shown(run)) {
                proposal.description = with_ticks(&proposal.description, &pull.description);
                proposal.is_draft |= pull.is_draft && !previous.is_draft;
            }
            if !pull.shows(&proposal) {
                tracker.update_pull(&repo.on_forge, &pull, &proposal).await?;
            }
            (head, pull, action)
        } else {
            self.open_new(tracker, &proposal).await.map(|(head, pull)| (head, pull, Action::Opened))?
        };
        // Only once, so that what people take off stays off. An unfinished attempt may have opened it and got no further.
        let is_unfinished = previous.is_some_and(|run| run.head_commit.is_none() && run.waiting.is_none());
        if action == Action::Opened || is_unfinished && !repo.store.has_published(repo.id, pull.number).await? {
            let (labels, reviewers) = (&self.base.settings.labels, self.change.policy(&self.base.settings).reviewers);
            if !labels.is_empty() {
                unless_refused(tracker.add_labels(&repo.on_forge, pull.number, labels).await)?;
            }
            if !reviewers.is_empty() {
                unless_refused(tracker.add_reviewers(&repo.on_forge, pull.number, &reviewers).await)?;
            }
        }
        set_label(repo, &pull, Some(verdict)).await?;
        set_status(repo, &proposal.branch, head, verdict, Some(run)).await?;
        Ok((head, Some(PullRequest { title: proposal.title, ..pull }), action))
    }

    /// Its place under the limits stays reserved for as long as the pull request may exist.
    async fn open_new(&self, tracker: &dyn Tracker, proposal: &Proposal) -> Result<(Oid, PullRequest)> {
        let repo = self.repo;
        let settle = async |number| repo.store.settle_pull(repo.id, &proposal.branch, number).await;
        let head = match self.push().await {
            Ok(head) => head,
            Err(error) => return settle(None).await.and(Err(error)),
        };
        tracing::info!("opening the pull request");
        let create = async { tracker.create_pull(&while_unpaused(repo, &self.pausable()).await?, proposal).await };
        match create.await.context("cannot open the pull request") {
            Ok(pull) => settle(Some(pull.number)).await.map(|()| (head, pull)),
            Err(error) if is_refusal(&error) || error.is::<Paused>() => settle(None).await.and(Err(error)),
            Err(error) => Err(error),
        }
    }

    async fn push(&self) -> Result<Oid> {
        if let Some(tip) = self.current {
            return Ok(tip);
        }
        let Self { repo, clone, base, change: change @ Change { branch, upgrade, .. }, .. } = *self;
        tracing::info!("pushing {}", crate::finding::code(branch));
        let message = self.wording.commit_message(&self.title, &self.findings, &repo.upgrader.catalog);
        let commit =
            clone.prepare_commit(base.commit, upgrade, message)?.marked(branch, &self.wording.digest(change.digest()));
        clone.push(&while_unpaused(repo, &self.pausable()).await?, branch, &commit).await
    }
}
