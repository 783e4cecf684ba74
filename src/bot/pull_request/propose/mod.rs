//! Makes one branch and its pull request match one change. It is safe to run again at any point.

mod hold;
mod others;
mod publish;
mod split_off;

use anyhow::{Result, ensure};
use git2::Oid;

pub use hold::Hold;
use others::Branch;
use publish::Published;

use super::tasks::edit_of;
use crate::bot::job_log;
use crate::bot::planning::declined::declined_in;
use crate::bot::planning::{Change, Layout};
use crate::bot::repo::{
    Code, DefaultBranch, Paused, ProofBatch, Repo, RepoClone, Reuse, config_key, modules_of, prove_by_grant, with_plans,
};
use crate::bot::text::{Description, Wording, on_top_of};
use crate::finding::{Finding, cause};
use crate::forge::{Proposal, PullRequest, PullState};
use crate::git::{Branches, NewCommit};
use crate::id::RunId;
use crate::proof::{Level, Proof, ProofRequest, Prover, Verdict};
use crate::store::{Edit, NewRun, Run};
use crate::upgrade::Proved;

#[derive(Clone, Copy, PartialEq)]
pub enum Trigger {
    Routine,
    /// A person asked, so neither the schedule nor a limit holds it up.
    Asked,
    /// They named this very change, so it is opened even if it was closed before.
    Named,
    Reprove,
    Rebase,
    /// This tip may be dropped, whoever made it.
    Recreate(Option<Oid>),
}

pub enum Proposed {
    Offered {
        pull: Option<PullRequest>,
        action: Action,
        verdict: String,
        /// Those that were made just now.
        proofs: Vec<Proof>,
    },
    Waiting(Hold),
    Declined(PullRequest),
    /// Other commits were put on top of regrade's again, and the new tip is still to be proved. Backticks mark code.
    Replayed(String),
    /// With why it is left alone. Backticks mark code.
    EditedByOthers(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Opened,
    Pushed,
    NotPushed,
}

/// One change on its way to the forge.
struct Offer<'a> {
    repo: &'a Repo<'a>,
    clone: &'a RepoClone<'a>,
    batch: &'a ProofBatch,
    base: &'a DefaultBranch,
    change: &'a Change,
    trigger: Trigger,
    wording: Wording,
    title: String,
    /// Of all that its run depends on, except the base. It only saves work: no push or comment depends on it.
    fingerprint: String,
    findings: Vec<Finding>,
    open: Option<&'a PullRequest>,
    branch: Branch,
}

pub async fn propose(
    repo: &Repo<'_>,
    clone: &RepoClone<'_>,
    batch: &ProofBatch,
    base: &DefaultBranch,
    change: &Change,
    trigger: Trigger,
) -> Result<Proposed> {
    let Change { branch, upgrade, subject, .. } = change;
    batch.yield_to_commands().await?;
    job_log::set_branch(branch);
    let (wording, findings) = (clone.wording(&base.settings).await?, upgrade.findings_in_changed_roots());
    let (title, digest) = (wording.title(subject, upgrade), wording.digest(change.digest()));
    crate::disk::ensure_disk_not_blamed(findings.iter().map(|finding| &finding.message))?;
    let mut key = config_key(repo).field("change", &digest).field("title", &title);
    for request in upgrade.proof_requests() {
        let versions = Vec::from_iter(request.after.iter().map(|(provider, version)| (provider.to_string(), version)));
        key = key.field("root", (&request.module, versions));
    }
    for task in findings.iter().filter(|finding| !finding.is_edit()) {
        key = key.field("task", (&task.file, &task.message));
    }
    let (open, branch) = (base.open_pull(branch), Branch::of(clone, base, branch, &digest, trigger).await?);
    let fingerprint = key.finish();
    Offer { repo, clone, batch, base, change, trigger, wording, title, fingerprint, findings, open, branch }
        .make()
        .await
}

impl Offer<'_> {
    async fn make(&self) -> Result<Proposed> {
        let Self { repo, base, change: Change { branch, upgrade, .. }, .. } = *self;
        let latest = repo.store.latest_run(repo.id, branch).await?;
        if let (Some(tracker), None) = (repo.tracker, self.open)
            && !matches!(self.trigger, Trigger::Named | Trigger::Recreate(_))
        {
            if let Some(pull) = declined_in(repo, base, self.change).await? {
                return Ok(Proposed::Declined(pull));
            }
            // It may have been merged a moment ago, after this job took its base.
            if self.branch.current.is_some()
                && tracker.find_pull(&repo.on_forge, branch).await?.is_some_and(|pull| pull.state == PullState::Merged)
            {
                let tip = Branches::of(&repo.confirmed_remote().await?).await?.map(|now| now.default_tip());
                ensure!(tip == Some(base.commit), "the base moved meanwhile");
            }
        }
        if let Some(left) = self.left_to_people(latest.as_ref()).await? {
            return Ok(left);
        }
        // The verdict is the tip's, and `head` keeps that up.
        if let Some((own, tip)) = self.branch.current.zip(self.branch.shared_tip)
            && (self.open.is_some() || repo.tracker.is_none())
            && repo.store.run_at(repo.id, branch, &own.into()).await?.is_some()
        {
            let run = repo.store.run_at(repo.id, branch, &tip.into()).await?;
            let (pull, verdict) = (self.open.cloned(), run.map_or(Verdict::not_yet().text, |run| run.verdict));
            return Ok(Proposed::Offered { pull, action: Action::NotPushed, verdict, proofs: Vec::new() });
        }
        let earlier = latest.as_ref().filter(|run| run.fingerprint == self.fingerprint);
        if let Some(run) = earlier.filter(|run| self.is_done(run)) {
            let proofs = self.prove_on_new_base(run).await?;
            if !are_final(&proofs) || !fall_short(&proofs) {
                let (pull, verdict) = (self.open.cloned(), run.verdict.clone());
                return Ok(Proposed::Offered { pull, action: Action::NotPushed, verdict, proofs });
            }
        }
        if let Some(hold) = self.hold().await? {
            return self.wait(hold, earlier).await;
        }
        let rebuilt = match self.branch.shared_tip.filter(|_| self.branch.current.is_none()) {
            Some(_) => match self.rebuild().await? {
                Ok(rebuilt) => Some(rebuilt),
                Err(left) => return Ok(left),
            },
            None => None,
        };
        let (proved, modules) = (self.prove(earlier).await?, modules_of(&upgrade.proof_requests()));
        let (current, is_alone) = (self.branch.current, self.branch.shared_tip.is_none());
        let shown = with_plans(repo, &base.settings, &proved.proofs, &modules, current, self.open, is_alone).await?;
        let proved = proved.with_plans(shown);
        let id = self.record(&proved, None).await?;
        let Published { own, tip, pull, action, verdict } =
            match self.publish(id, rebuilt.as_ref(), latest.as_ref()).await {
                Ok(published) => published,
                // The proofs of the run are kept.
                Err(error) if error.is::<Paused>() => {
                    return self.wait(Hold::Paused, repo.store.latest_run(repo.id, branch).await?.as_ref()).await;
                }
                Err(error) => return repo.store.record_unpublished(id, &cause(&error)).await.and(Err(error)),
            };
        repo.store.record_published(id, &own.into(), pull.as_ref()).await?;
        if tip == own {
            repo.store.forget_head(repo.id, branch).await?;
        } else {
            repo.store.follow_head(repo.id, branch, &tip.into()).await?;
        }
        let (place, verdict) = (pull.as_ref().map_or(branch, |pull| &pull.url), verdict.text);
        tracing::info!(target: job_log::RESULT, "{place}: {}. {verdict}", self.title);
        if let Some((rebuilt, old_tip)) = rebuilt.zip(self.branch.shared_tip) {
            return self.say_replayed(&rebuilt.replayed, old_tip).await;
        }
        Ok(Proposed::Offered { pull, action, verdict, proofs: proved.proofs })
    }

    /// Whether the run is about the pull request and its tip as they are to stay.
    fn is_shown(&self, run: &Run) -> bool {
        self.branch.current.is_some_and(|tip| run.head_commit == Some(tip.into()))
            && run.pull_number == self.open.map(|pull| pull.number)
    }

    /// A proof that fell short is made again on each new base, which may hold the fix.
    fn is_done(&self, run: &Run) -> bool {
        self.is_shown(run)
            && are_final(&run.proofs)
            && (run.base_commit == self.base.commit || !fall_short(&run.proofs))
            && self.trigger != Trigger::Reprove
    }

    /// A push may break a root without touching the upgrade's own files. Only the roots that can read it cost anything.
    /// Real plans are not made unasked again, and nothing is written unless a root now falls short.
    async fn prove_on_new_base(&self, run: &Run) -> Result<Vec<Proof>> {
        if self.trigger != Trigger::Routine || run.base_commit == self.base.commit {
            return Ok(Vec::new());
        }
        let upgrade = &self.change.upgrade;
        let prove = async |prover: Prover<'_>, requests: &[ProofRequest]| match prover.level {
            Level::Plan => Ok(Vec::new()),
            _ => prover.prove(&self.base.worktree, &upgrade.after, requests).await,
        };
        prove_by_grant(self.repo, self.batch, Code::Merged, Reuse::Allowed, &upgrade.proof_requests(), prove).await
    }

    fn new_commit(&self) -> Result<NewCommit> {
        let Self { repo, clone, base, change: change @ Change { branch, upgrade, .. }, .. } = *self;
        let members = Vec::from_iter(self.change.members.iter().map(|member| member.subject.as_str()));
        let message = self.wording.commit_message(&self.title, &members, &self.findings, &repo.upgrader.catalog);
        Ok(clone.prepare_commit(base.commit, upgrade, message)?.marked(branch, &self.wording.digest(change.digest())))
    }

    async fn prove(&self, earlier: Option<&Run>) -> Result<Proved> {
        let (worktree, upgrade) = (&self.base.worktree, &self.change.upgrade);
        let reuse = if self.trigger == Trigger::Reprove { Reuse::Never } else { Reuse::Allowed };
        let earlier = earlier.filter(|run| run.base_commit == self.base.commit && !run.proofs.is_empty());
        let prove = async |prover: Prover<'_>, requests: &[ProofRequest]| {
            prover.prove(worktree, &upgrade.after, requests).await
        };
        let proofs = async |requests: Vec<ProofRequest>| match earlier {
            Some(run) if reuse == Reuse::Allowed && are_final(&run.proofs) => Ok(run.proofs.to_vec()),
            _ => {
                let proofs = prove_by_grant(self.repo, self.batch, Code::Merged, reuse, &requests, prove).await?;
                Box::pin(self.split_off_failures(&proofs)).await.map(|()| proofs)
            }
        };
        upgrade.prove(&self.findings, proofs).await
    }

    async fn record(&self, proved: &Proved, waiting: Option<&str>) -> Result<RunId> {
        let (Self { repo, base, findings, .. }, Proved { proofs, shown, verdict }) = (self, proved);
        let Change { branch, upgrade, provider, target, .. } = self.change;
        let (catalog, basis) = (&repo.upgrader.catalog, &on_top_of(base.commit));
        let release_notes = &repo.upgrader.on_behalf_of(&repo.full_name()).release_notes(upgrade).await;
        let proposal = Proposal {
            branch: branch.clone(),
            base: self.clone.branches.default.clone(),
            title: self.title.clone(),
            description: Description { upgrade, catalog, findings, release_notes, proofs: shown, verdict, basis }
                .render(),
            is_draft: verdict.needs_person(),
        };
        let mut edit = match waiting {
            Some(_) => Edit::default(),
            None => edit_of(repo.upgrader, upgrade, findings, Layout::of(base), &base.worktree.codebase).await?,
        };
        edit.releases = self.change.releases();
        edit.is_replayed = self.branch.shared_tip.is_some();
        let run = NewRun {
            repository_id: repo.id,
            base_commit: &base.commit.into(),
            fingerprint: &self.fingerprint,
            provider: provider.as_ref().map(ToString::to_string),
            target: target.as_ref().map(ToString::to_string),
            modules: modules_of(&upgrade.proof_requests()),
            waiting,
            proposal: &proposal,
            verdict,
            diff: &upgrade.diff(),
            proofs,
            shown,
            edit: &edit,
        };
        let id = repo.store.record_run(run).await?;
        job_log::link_run(id);
        Ok(id)
    }
}

impl Proposed {
    /// Whether the same commit may give another result later.
    pub fn may_change(&self) -> bool {
        match self {
            Self::Offered { proofs, .. } => !are_final(proofs),
            _ => matches!(self, Self::Waiting(Hold::OutsideSchedule)),
        }
    }
}

fn are_final(proofs: &[Proof]) -> bool {
    proofs.iter().all(Proof::is_final)
}

fn fall_short(proofs: &[Proof]) -> bool {
    proofs.iter().any(|proof| proof.grade().falls_short())
}
