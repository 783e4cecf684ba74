//! The writes that offer a change: the push, the pull request, its labels and reviewers, and the status.

use anyhow::{Context, Result, ensure};
use git2::Oid;

use super::{Action, Offer};
use crate::bot::agenda::Change;
use crate::bot::description::commit_message;
use crate::bot::pause::Paused;
use crate::bot::visit::new_texts;
use crate::bot::{Site, unless_refused};
use crate::forge::{Proposal, PullRequest, PullState, Tracker, is_refusal};
use crate::proof::Verdict;

impl Offer<'_> {
    /// `is_unfinished` says that an earlier attempt may have got as far as opening the pull request.
    pub(super) async fn publish(
        &self,
        run_id: i64,
        proposal: Proposal,
        verdict: &Verdict,
        is_unfinished: bool,
    ) -> Result<(Oid, Option<PullRequest>, Action)> {
        let (Site { bot, forge, stored, repository }, branch) = (self.site, &self.change.branch);
        let action = if self.current.is_some() { Action::NotPushed } else { Action::Pushed };
        let Some(tracker) = forge.tracker() else { return Ok((self.push().await?, None, action)) };
        let proposal = Proposal { description: self.site.pull_description(&proposal.description, run_id), ..proposal };
        let (head, pull, action) = match self.open {
            Some(open) => {
                // Asked again, since the proof may have taken long.
                let pull = tracker.pull(repository, open.number).await?;
                ensure!(pull.state == PullState::Open, "the pull request was closed meanwhile");
                if action == Action::Pushed || !verdict.is_harmless() {
                    self.site.cancel_merge(pull.number).await?;
                }
                let head = self.push().await?;
                if !pull.shows(&proposal) {
                    tracker.update_pull(repository, &pull, &proposal).await?;
                }
                (head, pull, action)
            }
            None => self.open_new(tracker, &proposal).await.map(|(head, pull)| (head, pull, Action::Opened))?,
        };
        // Only once: what people take off stays off.
        if action == Action::Opened || is_unfinished && !bot.store.has_published(stored.id, pull.number).await? {
            let (labels, reviewers) = (&self.base.settings.labels, self.base.settings.reviewers());
            if !labels.is_empty() {
                unless_refused(tracker.add_labels(repository, pull.number, labels).await)?;
            }
            if !reviewers.is_empty() {
                unless_refused(tracker.add_reviewers(repository, pull.number, &reviewers).await)?;
            }
        }
        self.site.set_label(&pull, verdict).await?;
        self.site.set_status(branch, head, verdict, bot.link_to_run(run_id)).await?;
        Ok((head, Some(PullRequest { title: proposal.title, ..pull }), action))
    }

    /// Its place under the limits stays reserved for as long as the pull request may exist.
    async fn open_new(&self, tracker: &dyn Tracker, proposal: &Proposal) -> Result<(Oid, PullRequest)> {
        let Site { bot, stored, repository, .. } = self.site;
        let settle = async |number| bot.store.settle_pull(stored.id, &proposal.branch, number).await;
        let head = match self.push().await {
            Ok(head) => head,
            Err(error) => return settle(None).await.and(Err(error)),
        };
        tracing::info!("opening the pull request");
        let created = self.site.while_unpaused(&self.pausable(), tracker.create_pull(repository, proposal)).await;
        match created.context("cannot open the pull request") {
            Ok(pull) => settle(Some(pull.number)).await.map(|()| (head, pull)),
            Err(error) if is_refusal(&error) || error.is::<Paused>() => settle(None).await.and(Err(error)),
            Err(error) => Err(error),
        }
    }

    async fn push(&self) -> Result<Oid> {
        if let Some(tip) = self.current {
            return Ok(tip);
        }
        let (visit, Change { branch, upgrade, .. }) = (self.base.visit, self.change);
        tracing::info!("pushing {}", crate::finding::code(branch));
        let message = commit_message(&self.title, &self.findings, &self.site.bot.upgrader.catalog);
        let commit = visit.git.prepare(self.base.commit, new_texts(upgrade), message)?;
        let commit = commit.sealed(branch, &self.change.digest());
        self.site.while_unpaused(&self.pausable(), visit.push(branch, &commit)).await
    }
}
