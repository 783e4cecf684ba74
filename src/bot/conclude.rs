//! Keeps each pull request's verdict in step with its head and that commit's real plans, and sets it to merge where
//! they allow.

use anyhow::{Context, Result};
use chrono::Utc;
use git2::Oid;

use super::agenda::Layout;
use super::head::{Head, Record};
use super::labels::has_label;
use super::proving::outage;
use super::rounds::{GaveWay, Reuse};
use super::visit::{BRANCH_PREFIX, Visit};
use super::{Site, journal, unless_refused};
use crate::finding::printable;
use crate::forge::{Moved, PullRequest, StatusState};
use crate::proof::{Proof, Verdict};
use crate::store::{Edit, Run};

const NOT_OURS: &str = "regrade did not make this pull request and has not checked it, so it does not hold it up.";

pub async fn conclude(site: &Site<'_>) -> Result<()> {
    let Site { bot, forge, stored, repository } = site;
    let Some(visit) = &Visit::open(site).await? else { return Ok(()) };
    let mut pulls = Vec::new();
    let branches: Vec<(&str, Option<&PullRequest>)> = match forge.tracker() {
        Some(tracker) => {
            pulls.extend(tracker.open_pulls(repository).await?);
            pulls.iter().filter(|pull| !pull.is_from_fork).map(|pull| (pull.branch.as_str(), Some(pull))).collect()
        }
        None => visit.own_branches().map(|(branch, _)| (branch.as_str(), None)).collect(),
    };
    bot.store.forget_heads_except(stored.id, &branches.iter().map(|(branch, _)| *branch).collect::<Vec<_>>()).await?;
    let Ok(settings) = &visit.settings().await? else { return site.let_others_pass(&pulls).await };
    bot.store.record_auto_merge(stored.id, settings.auto_merge).await?;
    // Proofs take minutes, so all else goes first.
    let (mut result, mut unproved) = (Ok(()), Vec::new());
    for (branch, pull) in branches {
        let Some(commit) = visit.branches.tips.get(branch).copied() else { continue };
        let head = Head { visit, settings, branch, commit, pull };
        match head.bring_up_to_date().await {
            Ok(Concluded::Yes) => {}
            Ok(Concluded::NeedsProof) => unproved.push(head),
            Err(error) => result = result.and(Err(error.context(printable(branch)))),
        }
    }
    result = result.and(site.let_others_pass(&pulls).await);
    for head in unproved {
        site.record_standing().await?;
        match Box::pin(head.prove_and_show()).await {
            Err(error) if error.is::<GaveWay>() || error.is::<Moved>() => return Err(error),
            proved => result = result.and(proved.with_context(|| printable(head.branch))),
        }
    }
    result
}

enum Concluded {
    Yes,
    NeedsProof,
}

impl Head<'_> {
    async fn bring_up_to_date(&self) -> Result<Concluded> {
        let (site, run) = (self.visit.site, self.run().await?);
        if self.branch.starts_with(BRANCH_PREFIX) {
            self.visit.fetch(self.branch).await?;
            if self.visit.git.as_sealed(self.branch, self.commit)?.is_some() {
                return self.conclude_proposal(run).await.map(|()| Concluded::Yes);
            }
        }
        let is_followed = self.is_followed().await?;
        let is_proved = |run: &Run| run.proofs.iter().all(|proof| proof.is_final() && !proof.is_awaited());
        match run {
            Some(run) if !is_followed || is_proved(&run) => _ = self.show(&run, false).await?,
            _ if is_followed => {
                site.withdraw(self.branch, self.commit, self.pull).await?;
                return Ok(Concluded::NeedsProof);
            }
            _ => self.show_reported_plans().await?,
        }
        Ok(Concluded::Yes)
    }

    /// Only regrade's own commit is set to merge: a plan does not show all that somebody else's may hold.
    async fn conclude_proposal(&self, run: Option<Run>) -> Result<()> {
        let site = self.visit.site;
        // A scan proves it, or was cut short while it published and will go on.
        let Some(run) = run.filter(|run| run.pull_number == self.pull.map(|pull| pull.number)) else {
            let Some(pull) = self.pull else { return Ok(()) };
            return site.cancel_merge(pull.number).await;
        };
        let (verdict, is_draft) = self.show(&run, false).await?;
        let may_merge = self.settings.auto_merge && verdict.is_harmless() && !is_draft && !run.modules.is_empty();
        match self.pull {
            Some(pull) if may_merge && self.settings.schedule.includes(Utc::now()) => {
                site.unless_paused(pull.number, site.merge_when_green(pull.number, self.commit)).await
            }
            _ => Ok(()),
        }
    }

    async fn prove_and_show(&self) -> Result<()> {
        journal::turn_to(self.branch);
        let merge_base = self.visit.merge_base([self.branch, self.base()]).await?;
        let needs = self.needs(merge_base.context("it shares no history with its base")?, None).await?;
        let run = self.prove(&needs, Reuse::Allowed).await?;
        self.show(&run, true).await?;
        outage(&run.proofs).map_or(Ok(()), Err)
    }

    /// A person's commit that regrade was not asked to prove gets a run once it has a plan.
    async fn show_reported_plans(&self) -> Result<()> {
        let site @ Site { bot, stored, .. } = self.visit.site;
        let plans = bot.store.reported_plans(stored.id, &self.commit.to_string()).await?;
        if plans.is_empty() {
            if let Some(pull) = self.pull
                && has_label(pull)
            {
                site.withdraw(self.branch, self.commit, self.pull).await?;
            }
            return Ok(());
        }
        let Some(merge_base) = self.visit.merge_base([self.branch, self.base()]).await? else { return Ok(()) };
        let checkout = self.visit.checkout(self.commit).await?;
        let layout = Layout { worktree: &checkout.worktree, settings: self.settings };
        let mut roots = layout.roots_touched_by(&self.visit.git.changed_paths(merge_base, self.commit)?);
        roots.retain(|root| root.is_root() || plans.iter().any(|plan| plan.module == root.dir));
        let proofs: &Vec<Proof> = &roots.iter().map(|root| Proof::awaited(root.dir)).collect();
        if proofs.is_empty() {
            return Ok(());
        }
        let modules: Vec<String> = roots.iter().map(|root| root.dir.to_owned()).collect();
        let shown = &self.with_plans(proofs, &modules, false).await?;
        let (title, verdict) = (format!("Plans of {}", printable(self.branch)), &Verdict::new(shown, 0, 0));
        let (description, diff, edit) = (String::new(), String::new(), Edit::default());
        let run = self.record(Record { title, description, diff, verdict, proofs, shown, edit }).await?;
        self.show(&run, true).await.map(drop)
    }
}

impl Site<'_> {
    /// With `auto_merge`, the branch's protection should require regrade's status, and so every pull request needs one.
    async fn let_others_pass(&self, open: &[PullRequest]) -> Result<()> {
        let (store, id) = (&self.bot.store, self.stored.id);
        if !store.has_auto_merge(id).await? {
            return Ok(());
        }
        // A status belongs to a commit, and anybody can open a second pull request with the head of one of regrade's.
        let mut judged = Vec::new();
        for pull in open.iter().filter(|pull| !pull.is_from_fork) {
            if pull.branch.starts_with(BRANCH_PREFIX) || store.followed_head(id, &pull.branch).await?.is_some() {
                judged.push(&pull.head);
            }
        }
        for pull in open.iter().filter(|pull| !judged.contains(&&pull.head)) {
            self.write_status(&pull.branch, &pull.head, StatusState::Success, NOT_OURS, None).await?;
        }
        Ok(())
    }

    /// Only once, so that what a person cancels stays so. A forge that is not ready yet is asked again.
    async fn merge_when_green(&self, number: i64, head: Oid) -> Result<()> {
        let (store, id) = (&self.bot.store, self.stored.id);
        let Some(tracker) = self.forge.tracker() else { return Ok(()) };
        if store.is_merging(id, number).await? {
            return Ok(());
        }
        // Noted first: a merge that regrade did not know of could not be taken back.
        store.record_merging(id, number, true).await?;
        if let Err(error) = tracker.merge_when_green(&self.repository, number, &head.to_string()).await {
            self.cancel_merge(number).await?;
            return Err(error.context("cannot set it to merge"));
        }
        tracing::info!("pull request {number} is set to merge once its checks pass");
        Ok(())
    }

    /// Only what regrade itself has set.
    pub async fn cancel_merge(&self, number: i64) -> Result<()> {
        let (store, id) = (&self.bot.store, self.stored.id);
        if let Some(tracker) = self.forge.tracker()
            && store.is_merging(id, number).await?
        {
            unless_refused(tracker.cancel_merge(&self.repository, number).await)?;
            store.record_merging(id, number, false).await?;
        }
        Ok(())
    }
}
