//! The verdict on the tip of a branch, whoever made that commit: recorded, shown, and withdrawn after a push.

use anyhow::{Context, Result};
use git2::Oid;

use super::update::update;
use super::{auto_merge, ticks};
use crate::bot::job_log;
use crate::bot::repo::{
    BranchName, ProofBatch, Repo, RepoClone, Topic, add_or_edit_comment, edit_comment_if_present, own_branches,
    set_label, set_status, shortened, with_plans,
};
use crate::bot::text::{Ticks, at, first_line, on_top_of, proof_section, with_new_proof, with_tasks};
use crate::config::{Policy, Settings};
use crate::finding::printable;
use crate::forge::{Proposal, PullRequest, Thread};
use crate::proof::{Proof, Verdict};
use crate::store::{Edit, NewRun, Run};
use crate::upgrade::Proved;

#[derive(Clone, Copy)]
pub struct Head<'a> {
    pub repo: &'a Repo<'a>,
    pub clone: &'a RepoClone<'a>,
    pub batch: &'a ProofBatch,
    pub settings: &'a Settings,
    pub branch: &'a str,
    pub commit: Oid,
    /// `None` where the forge has no pull requests.
    pub pull: Option<&'a PullRequest>,
}

/// What was found about a commit that regrade did not propose, beside its proofs.
#[derive(Default)]
pub struct Record {
    pub title: String,
    pub description: String,
    pub diff: String,
    pub edit: Edit,
}

impl Head<'_> {
    pub fn is_regrades(&self) -> bool {
        BranchName::is_regrades(self.branch)
    }

    pub fn base(&self) -> &str {
        self.pull.map_or(&self.clone.branches.default, |pull| &pull.base)
    }

    /// Whether each of its commits is to be proved: the branch is regrade's, or a command has given it a verdict.
    pub async fn is_followed(&self) -> Result<bool> {
        Ok(self.is_regrades() || self.repo.store.followed_head(self.repo.id, self.branch).await?.is_some())
    }

    pub async fn follow(&self) -> Result<()> {
        self.repo.store.follow_head(self.repo.id, self.branch, &self.commit.into()).await
    }

    pub async fn run(&self) -> Result<Option<Run>> {
        self.repo.store.run_at(self.repo.id, self.branch, &self.commit.into()).await
    }

    /// The run in which regrade last offered its own change on the branch.
    pub async fn offered_run(&self) -> Result<Option<Run>> {
        self.repo.store.offered_run(self.repo.id, self.branch, self.pull.map(|pull| pull.number)).await
    }

    /// The runs in which regrade edited the branch.
    pub async fn edits(&self) -> Result<Vec<Run>> {
        self.repo.store.edits(self.repo.id, self.branch, self.pull.map(|pull| pull.number)).await
    }

    /// `Some` if the settings and the earlier groups let this commit merge by itself. The latest scan has judged that.
    pub async fn merge_policy(&self) -> Result<Option<Policy<'_>>> {
        let Some(mergeable) = self.repo.stored.instructions.progress.mergeable.get(self.branch) else {
            return Ok(None);
        };
        self.clone.fetch(self.branch).await?;
        let is_judged = self.clone.git.has(self.commit)
            && self.clone.git.as_marked(self.branch, self.commit)?.is_some_and(|it| it.change == mergeable.digest);
        // The settings may be newer than that scan.
        let policy = self.settings.policy(&mergeable.roots, mergeable.is_major);
        Ok((is_judged && policy.auto_merge).then_some(policy))
    }

    /// `None` if the clone lacks the run's commit.
    pub fn paths_changed_since(&self, run: &Run) -> Option<Vec<String>> {
        self.clone.git.changed_paths(run.head_commit.as_ref()?.oid().ok()?, self.commit).ok()
    }

    /// `proofs`, with the plans of this commit and those that it still lacks.
    pub async fn with_plans(&self, proofs: &[Proof], modules: &[String], is_proposed: bool) -> Result<Vec<Proof>> {
        with_plans(self.repo, self.settings, proofs, modules, Some(self.commit), self.pull, is_proposed).await
    }

    pub async fn record(&self, Proved { proofs, shown, verdict }: &Proved, record: Record) -> Result<Run> {
        let (Record { title, description, diff, edit }, commit) = (record, &self.commit.into());
        let (branch, base) = (self.branch.to_owned(), self.base().to_owned());
        let proposal = &Proposal { branch, base, title, description, is_draft: verdict.needs_person() };
        let run = NewRun {
            repository_id: self.repo.id,
            base_commit: commit,
            fingerprint: &proposal.title,
            provider: None,
            target: None,
            modules: Vec::new(),
            waiting: None,
            proposal,
            verdict,
            diff: &diff,
            proofs,
            shown,
            edit: &edit,
        };
        let id = self.repo.store.record_run(run).await?;
        job_log::link_run(id);
        self.repo.store.record_published(id, commit, self.pull).await?;
        self.run().await?.context("the run is gone")
    }

    /// Draws the verdict from `run` and the plans and acceptances that are known by now, and makes the forge show it.
    /// Returns it, and whether the pull request is a draft now. The run is written last, so that an attempt which fails
    /// is repeated. `is_fresh` says that it was just recorded.
    pub async fn show(&self, run: &Run, is_fresh: bool) -> Result<(Verdict, bool)> {
        let (repo, is_proposed) = (self.repo, !run.modules.is_empty());
        let proofs = self.with_plans(&run.proofs, &run.roots(), is_proposed).await?;
        // A proof takes long enough for people to edit it, and for a push's webhook to have it changed.
        let pull = match repo.tracker.zip(self.pull) {
            Some((tracker, pull)) if is_fresh => Some(tracker.pull(&repo.on_forge, pull.number).await?),
            _ => self.pull.cloned(),
        };
        let ticks = if let Some(pull) = &pull { ticks::read(repo, pull).await? } else { Ticks::default() };
        let accepted = ticks.among(&run.edit.open_tasks);
        let verdict = run.judged_by(&proofs, &accepted);
        if !(is_proposed && verdict.is_harmless() && self.merge_policy().await?.is_some())
            && let Some(pull) = self.pull
        {
            auto_merge::cancel(repo, pull.number).await?;
        }
        let basis = if is_proposed { on_top_of(&run.base_commit) } else { at(self.commit) };
        let (section, old) = (proof_section(&proofs, &basis), description_of(repo, run).await?);
        let description = with_new_proof(&old, &verdict, &section);
        let (followed, offered) = (repo.store.followed_head(repo.id, self.branch).await?, self.offered_run().await?);
        let shown = followed.as_ref().or(offered.as_ref().unwrap_or(run).head_commit.as_ref());
        let is_new = is_fresh
            || (proofs.as_slice(), &accepted, &description) != (run.evidence(), &run.accepted, &old)
            || shown != run.head_commit.as_ref();
        let mut is_draft = pull.as_ref().is_some_and(|pull| pull.is_draft);
        if let Some(pull) = &pull {
            // A withdrawal takes no lock, so it may have come after the verdict that it was meant to precede.
            let is_withdrawn = match &offered {
                Some(_) => !pull.description.starts_with(first_line(&verdict).trim_end()),
                None => followed.is_some(),
            };
            if is_new || is_withdrawn || ticks.has_news {
                if let Some(offered) = &offered {
                    let whole = with_new_proof(&description_of(repo, offered).await?, &verdict, &section);
                    let whole = with_tasks(&whole, &offered.edit.open_tasks, &run.edit.open_tasks, &ticks);
                    is_draft = update(repo, pull, offered, &whole, &verdict).await?.is_draft;
                } else {
                    let text = shortened(repo, &(first_line(&verdict) + &section), run.id);
                    match run.reported_plans.is_empty() {
                        true => edit_comment_if_present(repo, Thread::Pull(pull.number), Topic::Plans, &text).await?,
                        false => add_or_edit_comment(repo, Thread::Pull(pull.number), Topic::Plans, &text).await?,
                    }
                }
                set_label(repo, pull, Some(&verdict)).await?;
            }
            // Where the status may be required, a plan that nobody asked regrade to judge must not block anybody.
            let has_status = !self.settings.has_any_auto_merge() || self.is_followed().await?;
            if has_status && (is_new || is_withdrawn || followed.is_some()) {
                set_status(repo, self.branch, self.commit, &verdict, Some(run.id)).await?;
            }
        }
        if is_proposed {
            repo.store.forget_head(repo.id, self.branch).await?;
        } else if self.is_followed().await? {
            self.follow().await?;
        }
        if is_new {
            repo.store.record_verdict(run, &proofs, &accepted, &description).await?;
            tracing::info!("{}: {}", printable(self.branch), verdict.text);
        }
        Ok((verdict, is_draft))
    }
}

pub async fn description_of(repo: &Repo<'_>, run: &Run) -> Result<String> {
    Ok(repo.store.run(run.id).await?.context("the run is gone")?.1.description)
}

/// For the pushes to regrade's own branches that no webhook told of.
pub async fn withdraw_outdated(repo: &Repo<'_>, clone: &RepoClone<'_>, open: &[PullRequest]) -> Result<()> {
    for (branch, tip) in own_branches(&clone.branches) {
        let pull = open.iter().find(|pull| pull.branch == *branch);
        if pull.is_some() || repo.tracker.is_none() {
            clone.fetch(branch).await?;
            if clone.git.as_marked(branch, *tip)?.is_none() {
                withdraw(repo, branch, *tip, pull).await?;
            }
        }
    }
    Ok(())
}

/// Takes back what is shown about any other commit than `commit`. Returns whether there was such a verdict.
pub async fn withdraw(repo: &Repo<'_>, branch: &str, commit: Oid, pull: Option<&PullRequest>) -> Result<bool> {
    let (store, id, head) = (repo.store, repo.id, commit.into());
    let followed = store.followed_head(id, branch).await?;
    let offered = store.offered_run(id, branch, pull.map(|pull| pull.number)).await?;
    let shown = followed.as_ref().or(offered.as_ref().and_then(|run| run.head_commit.as_ref()));
    let is_followed = followed.is_some() || BranchName::is_regrades(branch);
    if (shown == Some(&head) || !is_followed) && store.run_at(id, branch, &head).await?.is_some() {
        return Ok(false);
    }
    if is_followed {
        store.follow_head(id, branch, &head).await?;
    }
    let Some(pull) = pull else { return Ok(true) };
    let (thread, verdict) = (Thread::Pull(pull.number), Verdict::not_yet());
    auto_merge::cancel(repo, pull.number).await?;
    if !is_followed {
        set_label(repo, pull, None).await?;
        edit_comment_if_present(repo, thread, Topic::Plans, "No plan of the latest commit has been reported.").await?;
        return Ok(true);
    }
    set_status(repo, branch, commit, &verdict, None).await?;
    set_label(repo, pull, Some(&verdict)).await?;
    match offered {
        Some(run) => {
            let description = with_new_proof(&description_of(repo, &run).await?, &verdict, "");
            let (latest, ticks) = (store.latest_run_on(id, pull.number).await?, ticks::read(repo, pull).await?);
            let tasks = &latest.as_ref().unwrap_or(&run).edit.open_tasks;
            update(repo, pull, &run, &with_tasks(&description, &run.edit.open_tasks, tasks, &ticks), &verdict).await?;
        }
        None => edit_comment_if_present(repo, thread, Topic::Plans, &first_line(&verdict)).await?,
    }
    Ok(true)
}
