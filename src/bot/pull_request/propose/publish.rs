//! The writes that offer a change: the push, the pull request, its labels and reviewers, and the status.

use anyhow::{Context, Result, ensure};
use git2::Oid;

use super::others::Rebuilt;
use super::{Action, Offer};
use crate::bot::pull_request::update::{record_opened, update};
use crate::bot::pull_request::{auto_merge, ticks};
use crate::bot::repo::{Paused, pull_description, set_label, set_status, while_unpaused};
use crate::bot::text::{Ticks, with_new_proof, with_new_verdict, with_tasks};
use crate::bot::unless_refused;
use crate::forge::{Proposal, PullRequest, PullState, Tracker, is_refusal};
use crate::git::Replayed;
use crate::id::RunId;
use crate::proof::Verdict;
use crate::store::Run;

pub(super) struct Published {
    /// regrade's commit.
    pub own: Oid,
    pub tip: Oid,
    pub pull: Option<PullRequest>,
    pub action: Action,
    /// On the tip.
    pub verdict: Verdict,
}

impl Offer<'_> {
    /// `previous` is the run that was the latest before this one.
    pub(super) async fn publish(
        &self,
        id: RunId,
        rebuilt: Option<&Rebuilt>,
        previous: Option<&Run>,
    ) -> Result<Published> {
        let (repo, branch) = (self.repo, &self.change.branch);
        let (run, text) = repo.store.run(id).await?.context("the run is gone")?;
        let action = if self.branch.current.is_some() { Action::NotPushed } else { Action::Pushed };
        let open = match repo.tracker.zip(self.open) {
            // Asked again, since the proof may have taken long.
            Some((tracker, open)) => Some(tracker.pull(&repo.on_forge, open.number).await?),
            None => None,
        };
        ensure!(open.iter().all(|pull| pull.state == PullState::Open), "the pull request was closed meanwhile");
        let ticks = if let Some(pull) = &open { ticks::read(repo, pull).await? } else { Ticks::default() };
        let (tasks, accepted) = (&run.edit.open_tasks, ticks.among(&run.edit.open_tasks));
        let mut verdict = run.judged_by(run.evidence(), &accepted);
        let mut description = with_new_verdict(&text.description, &verdict);
        repo.store.record_verdict(&run, run.evidence(), &accepted, &description).await?;
        // What was proved is regrade's commit, and not those on top of it.
        if rebuilt.map_or(self.branch.shared_tip, |rebuilt| rebuilt.replayed.tip).is_some() {
            verdict = Verdict::not_yet();
            description = with_new_proof(&description, &verdict, "");
        }
        let description = with_tasks(&description, tasks, tasks, &ticks);
        let Some(tracker) = repo.tracker else {
            let (own, tip) = self.push(rebuilt).await?;
            return Ok(Published { own, tip, pull: None, action, verdict });
        };
        let ((own, tip), pull, action) = if let Some(pull) = open {
            if action == Action::Pushed || !verdict.is_harmless() {
                auto_merge::cancel(repo, pull.number).await?;
            }
            (self.push(rebuilt).await?, update(repo, &pull, &run, &description, &verdict).await?, action)
        } else {
            let proposal = Proposal {
                branch: branch.clone(),
                base: self.clone.branches.default.clone(),
                title: self.title.clone(),
                description: pull_description(repo, &description, id),
                is_draft: verdict.needs_person(),
            };
            let (commits, pull) = self.open_new(tracker, &proposal, rebuilt).await?;
            record_opened(repo, &pull, &proposal, &verdict).await?;
            (commits, pull, Action::Opened)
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
        set_label(repo, &pull, Some(&verdict)).await?;
        set_status(repo, branch, tip, &verdict, Some(id)).await?;
        Ok(Published { own, tip, pull: Some(pull), action, verdict })
    }

    /// Its place under the limits stays reserved for as long as the pull request may exist.
    async fn open_new(
        &self,
        tracker: &dyn Tracker,
        proposal: &Proposal,
        rebuilt: Option<&Rebuilt>,
    ) -> Result<((Oid, Oid), PullRequest)> {
        let repo = self.repo;
        let settle = async |number| repo.store.settle_pull(repo.id, &proposal.branch, number).await;
        let commits = match self.push(rebuilt).await {
            Ok(commits) => commits,
            Err(error) => return settle(None).await.and(Err(error)),
        };
        tracing::info!("opening the pull request");
        let create = async { tracker.create_pull(&while_unpaused(repo, &self.pausable()).await?, proposal).await };
        match create.await.context("cannot open the pull request") {
            Ok(pull) => settle(Some(pull.number)).await.map(|()| (commits, pull)),
            Err(error) if is_refusal(&error) || error.is::<Paused>() => settle(None).await.and(Err(error)),
            Err(error) => Err(error),
        }
    }

    /// Returns regrade's commit, and the tip.
    async fn push(&self, rebuilt: Option<&Rebuilt>) -> Result<(Oid, Oid)> {
        if let Some(own) = self.branch.current {
            return Ok((own, self.branch.shared_tip.unwrap_or(own)));
        }
        let (clone, branch) = (self.clone, &self.change.branch);
        tracing::info!("pushing {}", crate::finding::code(branch));
        let on_forge = while_unpaused(self.repo, &self.pausable()).await?;
        let Some(Rebuilt { own, replayed: Replayed { tip: Some(tip), .. } }) = rebuilt else {
            return clone.push(&on_forge, branch, &self.new_commit()?).await.map(|own| (own, own));
        };
        clone.push_made(&on_forge, branch, *tip).await.map(|()| (*own, *tip))
    }
}
