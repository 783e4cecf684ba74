//! Keeps each pull request's verdict in step with the real plans of its head, and sets it to merge where they allow.

use anyhow::{Context, Result};
use chrono::Utc;
use git2::Oid;

use super::agenda::Layout;
use super::description::{first_line, has_plan, on_top_of, proof_section, with_new_proof, with_ticks};
use super::verdict::Verdict;
use super::visit::{BRANCH_PREFIX, Visit};
use super::{Site, unless_refused};
use crate::config::Settings;
use crate::finding::printable;
use crate::forge::{Proposal, PullRequest, Thread, Tracker};
use crate::proof::Proof;
use crate::store::{NewRun, Run};

/// The subject of the comment on a person's pull request.
const PLANS: &str = "plans";

/// The tip of one branch.
struct Head<'a> {
    visit: &'a Visit<'a>,
    site: &'a Site<'a>,
    settings: &'a Settings,
    branch: &'a str,
    commit: Oid,
    /// `None` where the forge has no pull requests.
    pull: Option<&'a PullRequest>,
}

pub async fn conclude(site: &Site<'_>) -> Result<()> {
    let Some(visit) = &Visit::open(site).await? else { return Ok(()) };
    let Ok(settings) = &visit.settings().await? else { return Ok(()) };
    let mut pulls = Vec::new();
    let branches: Vec<(&String, Option<&PullRequest>)> = match site.forge.tracker() {
        Some(tracker) => {
            pulls.extend(tracker.open_pulls(&site.repository).await?);
            pulls.iter().filter(|pull| !pull.is_from_fork).map(|pull| (&pull.branch, Some(pull))).collect()
        }
        None => visit.own_branches().map(|(branch, _)| (branch, None)).collect(),
    };
    let mut result = Ok(());
    for (branch, pull) in branches {
        let Some(commit) = visit.branches.tips.get(branch).copied() else { continue };
        let concluded = Head { visit, site, settings, branch, commit, pull }.conclude().await;
        result = result.and(concluded.with_context(|| printable(branch)));
    }
    result
}

impl Head<'_> {
    async fn conclude(&self) -> Result<()> {
        let Site { bot, stored, .. } = self.site;
        let own =
            bot.store.latest_run(stored.id, self.branch).await?.filter(|_| self.branch.starts_with(BRANCH_PREFIX));
        // A scan was cut short while it published, and will go on.
        if own.as_ref().is_some_and(|run| run.head_commit.is_none() && run.waiting.is_none()) {
            return self.cancel_merge().await;
        }
        let own = own.filter(|run| run.pull_number == self.pull.map(|pull| pull.number));
        let Some(run) = self.run(own.as_ref()).await? else { return self.cancel_merge().await };
        let own = if run.modules.is_empty() { own.as_ref() } else { Some(&run) };
        let proofs = self.site.with_reported(&run.proofs, &run.modules, Some(self.commit), self.settings).await?;
        let verdict = Verdict::new(&proofs, run.manual.try_into()?);
        // Only regrade's own commit: a plan does not show all that somebody else's may hold.
        let may_merge = self.settings.auto_merge && verdict.is_harmless() && !run.modules.is_empty();
        if !may_merge {
            self.cancel_merge().await?;
        }
        let is_shown_anew = self.show(&run, own, &proofs, &verdict).await?;
        // A draft that regrade did not just lift is a person's word.
        let is_ready = |pull: &&PullRequest| !pull.is_draft || is_shown_anew && run.is_draft;
        match self.pull.filter(is_ready).filter(|_| may_merge && self.settings.schedule.includes(Utc::now())) {
            Some(pull) => self.site.merge_when_green(pull.number, self.commit).await,
            None => Ok(()),
        }
    }

    /// A commit that regrade has not proved gets a run once it has a plan, or once it outdates one.
    async fn run(&self, own: Option<&Run>) -> Result<Option<Run>> {
        let (Site { bot, stored, .. }, commit) = (self.site, &self.commit.to_string());
        if let Some(run) = bot.store.run_at(stored.id, self.branch, commit).await? {
            return Ok(Some(run));
        }
        let plans = bot.store.reported_plans(stored.id, commit).await?;
        let outdates_one = own.is_some() && self.pull.is_some_and(|pull| has_plan(&pull.description));
        if plans.is_empty() && !outdates_one {
            return Ok(None);
        }
        let base = self.pull.map_or(&self.visit.branches.default, |pull| &pull.base);
        let Some(merge_base) = self.visit.merge_base([self.branch, base]).await? else { return Ok(None) };
        let checkout = self.visit.checkout(self.commit).await?;
        let layout = Layout { worktree: &checkout.worktree, settings: self.settings };
        let mut roots = layout.roots_touched_by(&self.visit.git.changed_paths(merge_base, self.commit)?);
        roots.retain(|root| root.is_root() || plans.iter().any(|plan| plan.module == root.dir));
        let mut proofs: Vec<Proof> = roots.iter().map(|root| Proof::awaited(root.dir)).collect();
        if let Some(own) = own.filter(|_| proofs.is_empty()) {
            proofs.extend(own.modules.iter().map(|module| Proof::awaited(module)));
        }
        let title = format!("Plans of {}", printable(self.branch));
        let (branch, base) = (self.branch.to_owned(), base.clone());
        let run = NewRun {
            repository_id: stored.id,
            base_commit: commit,
            fingerprint: &title.clone(),
            provider: None,
            target: None,
            modules: Vec::new(),
            waiting: None,
            proposal: &Proposal { branch, base, title, description: String::new(), is_draft: false },
            verdict: "",
            diff: "",
            proofs: &proofs,
            manual: 0,
        };
        if !proofs.is_empty() {
            bot.store.record_published(bot.store.record_run(run).await?, commit, self.pull).await?;
        }
        bot.store.run_at(stored.id, self.branch, commit).await
    }

    /// Returns whether there was anything new. The run is written last, so that an attempt which fails is repeated.
    async fn show(&self, run: &Run, own: Option<&Run>, proofs: &[Proof], verdict: &Verdict) -> Result<bool> {
        let store = &self.site.bot.store;
        let text_of = async |run: &Run| anyhow::Ok(store.run(run.id).await?.context("the run is gone")?.1.description);
        let is_proposal = !run.modules.is_empty();
        let basis = if is_proposal { on_top_of(&run.base_commit) } else { format!("at `{:.7}`", self.commit) };
        let (section, old) = (proof_section(proofs, &basis), text_of(run).await?);
        let description = with_new_proof(&old, verdict, &section);
        let is_recorded = description == old || (run.reported_plans.is_empty() && !old.is_empty());
        // The branch may have been forced back to this commit from another.
        let is_of_another = |pull: &PullRequest| {
            own.is_some() && has_plan(&pull.description) && !pull.description.contains(first_line(verdict).trim_end())
        };
        if is_recorded && !self.pull.is_some_and(is_of_another) {
            return Ok(false);
        }
        if let Some((tracker, pull)) = self.site.forge.tracker().zip(self.pull) {
            if let Some(own) = own {
                let whole = with_new_proof(&text_of(own).await?, verdict, &section);
                // With somebody else's commit, a pull request is theirs to call ready.
                let is_draft = match is_proposal && verdict.is_draft != run.is_draft {
                    true => verdict.is_draft,
                    false => pull.is_draft || verdict.destroys(),
                };
                self.site.describe(tracker, pull, own.id, &whole, is_draft).await?;
            } else {
                let text = self.site.shortened(&format!("{}{section}", first_line(verdict)), run.id);
                self.site.say(Thread::Pull(pull.number), PLANS, &text).await?;
            }
            self.site.set_label(pull, verdict).await?;
            self.site.set_status(self.branch, self.commit, verdict, self.site.bot.link_to_run(run.id)).await?;
        }
        store.record_verdict(run.id, &verdict.text, verdict.is_draft, &description).await?;
        tracing::info!("{}: {}", printable(self.branch), verdict.text);
        Ok(true)
    }

    async fn cancel_merge(&self) -> Result<()> {
        let Some(pull) = self.pull else { return Ok(()) };
        self.site.cancel_merge(pull.number).await
    }
}

impl Site<'_> {
    /// Gives regrade's own pull request another description, and leaves its title and its ticks.
    pub async fn describe(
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
