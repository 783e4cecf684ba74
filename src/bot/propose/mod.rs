//! Makes one branch and its pull request match one change. It is safe to run again at any point.

mod hold;
mod publish;

use anyhow::{Result, ensure};
use git2::Oid;
use sha2::{Digest, Sha256};

use hold::Hold;

use super::agenda::Change;
use super::description::{Description, on_top_of, title};
use super::markdown::from_message;
use super::pause::Paused;
use super::proving::{Code, modules_of, outage};
use super::rounds::{Reuse, Round};
use super::visit::Base;
use super::{Site, journal};
use crate::finding::{Finding, cause};
use crate::forge::{Proposal, PullRequest, PullState, Thread};
use crate::git::{Branches, Sealed};
use crate::proof::{Claim, Level, Proof, Prover, Verdict};
use crate::store::{Edit, NewRun, Run};

/// The subject of the one comment that regrade makes unasked on its own pull request.
pub const NOTICE: &str = "notice";

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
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
        is_settled: bool,
        /// What kept its proof from an end, if that may be back in a moment.
        outage: Option<anyhow::Error>,
    },
    Waiting(Hold),
    Declined(PullRequest),
    /// The branch has someone else's commit.
    Theirs,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Opened,
    Pushed,
    NotPushed,
}

/// One change on its way.
struct Offer<'a> {
    base: &'a Base<'a>,
    site: &'a Site<'a>,
    change: &'a Change,
    occasion: Occasion,
    title: String,
    /// Of all that its run depends on, but for the base.
    fingerprint: String,
    findings: Vec<Finding>,
    open: Option<&'a PullRequest>,
    /// The branch's tip, if it need not be pushed again.
    current: Option<Oid>,
}

impl Base<'_> {
    pub async fn propose(&self, change: &Change, occasion: Occasion) -> Result<Proposed> {
        let (site, branch) = (self.visit.site, &change.branch);
        Round::current()?.mind_commands().await?;
        journal::turn_to(branch);
        let (title, findings) = (title(&change.subject, &change.upgrade), change.upgrade.findings_in_changed_stacks());
        crate::disk::ensure_none_blames(findings.iter().map(|finding| &finding.message))?;
        let claims: Vec<_> = change.upgrade.claims().into_iter().map(|claim| (claim.module, claim.after)).collect();
        let tasks =
            findings.iter().filter(|finding| !finding.is_edit()).map(|finding| (&finding.file, &finding.message));
        let facts = (site.proof_settings(), change.digest(), &title, claims, tasks.collect::<Vec<_>>());
        let fingerprint = hex::encode(Sha256::digest(format!("{facts:?}")));
        let tip = self.visit.fetch(branch).await?;
        let sealed = tip.map(|tip| self.visit.git.as_sealed(branch, tip)).transpose()?.flatten();
        let current = match &sealed {
            Some(sealed) if self.can_stay(change, sealed, occasion).await? => tip,
            _ => None,
        };
        let open = self.open.iter().find(|pull| pull.branch == *branch);
        let is_theirs = match tip.filter(|tip| sealed.is_none() && occasion != Occasion::Recreate(Some(*tip))) {
            Some(tip) => open.is_some() || !self.has_all_of(branch, tip).await?,
            None => false,
        };
        Offer { base: self, site, change, occasion, title, fingerprint, findings, open, current }.make(is_theirs).await
    }

    /// Every push starts the team's CI. While the files are the same, only a rewritten history can conflict.
    async fn can_stay(&self, change: &Change, sealed: &Sealed, occasion: Occasion) -> Result<bool> {
        if sealed.change != change.digest() || sealed.parent == self.commit {
            return Ok(sealed.change == change.digest());
        }
        let branches = [change.branch.as_str(), &self.visit.branches.default];
        Ok(!matches!(occasion, Occasion::Rebase | Occasion::Recreate(_))
            && self.visit.merge_base(branches).await? == Some(sealed.parent))
    }

    /// Whether the branch was merged, squashed or not, and just never deleted.
    async fn has_all_of(&self, branch: &str, tip: Oid) -> Result<bool> {
        let (git, default) = (&self.visit.git, &self.visit.branches.default);
        Ok(branch != default
            && self.visit.merge_base([branch, default]).await?.is_some()
            && git.merged(self.commit, tip)? == Some(git.tree_of(self.commit)?))
    }
}

impl Offer<'_> {
    async fn make(&self, is_theirs: bool) -> Result<Proposed> {
        let Site { bot, forge, stored, repository } = self.site;
        let latest = bot.store.latest_run(stored.id, &self.change.branch).await?;
        let was_offered = latest.is_some();
        let earlier = latest.filter(|run| run.fingerprint == self.fingerprint);
        if let (Some(tracker), None) = (forge.tracker(), self.open) {
            let is_named = matches!(self.occasion, Occasion::Named | Occasion::Recreate(_));
            match tracker.find_pull(repository, &self.change.branch).await?.filter(|_| !is_named) {
                Some(pull) if pull.state == PullState::Declined => return Ok(Proposed::Declined(pull)),
                // It may have been merged a moment ago, after this job took its base.
                Some(pull) if pull.state == PullState::Merged && self.current.is_some() => {
                    let branches = Branches::of(&self.base.visit.remote().await?).await?;
                    ensure!(
                        branches.is_some_and(|now| now.default_tip() == self.base.commit),
                        "the base moved meanwhile"
                    );
                }
                _ => {}
            }
        }
        if is_theirs {
            return self.leave_to_people(was_offered, earlier).await.map(|()| Proposed::Theirs);
        }
        if let Some(run) = earlier.as_ref().filter(|run| self.is_done(run)) {
            let again = self.prove_on_new_base(run).await?;
            if !are_final(&again) || !again.iter().any(falls_short) {
                let (pull, verdict, is_settled) = (self.open.cloned(), run.verdict.clone(), are_final(&again));
                return Ok(Proposed::Offered {
                    pull,
                    action: Action::NotPushed,
                    verdict,
                    is_settled,
                    outage: outage(&again),
                });
            }
        }
        if let Some(hold) = self.hold().await? {
            return self.wait(&hold, earlier).await.map(|()| Proposed::Waiting(hold));
        }
        let is_unfinished = earlier.as_ref().is_some_and(|run| run.head_commit.is_none() && run.waiting.is_none());
        let proofs = self.prove(earlier).await?;
        let modules = modules_of(&self.change.upgrade.claims());
        let shown = self.site.with_reported(&proofs, &modules, self.current, &self.base.settings).await?;
        let shown = self.site.with_awaited(shown, &modules, self.open, true).await?;
        let verdict = Verdict::of(&shown, &self.findings);
        let (id, proposal) = self.record(&proofs, &shown, &verdict, None).await?;
        let (head, pull, action) = match self.publish(id, proposal, &verdict, is_unfinished).await {
            Ok(published) => published,
            Err(error) if error.is::<Paused>() => return self.wait_for_pause().await,
            Err(error) => return bot.store.record_unpublished(id, &cause(&error)).await.and(Err(error)),
        };
        bot.store.record_published(id, &head.to_string(), pull.as_ref()).await?;
        bot.store.forget_head(stored.id, &self.change.branch).await?;
        let place = pull.as_ref().map_or(&self.change.branch, |pull| &pull.url);
        tracing::info!(target: journal::RESULT, "{place}: {}. {}", self.title, verdict.text);
        Ok(Proposed::Offered {
            pull,
            action,
            verdict: verdict.text,
            is_settled: are_final(&proofs),
            outage: outage(&proofs),
        })
    }

    /// A proof that fell short is made again on each new base, which may hold the cure.
    fn is_done(&self, run: &Run) -> bool {
        let is_on_base = run.base_commit == self.base.commit.to_string();
        self.current.is_some_and(|tip| run.head_commit == Some(tip.to_string()))
            && run.pull_number == self.open.map(|pull| pull.number)
            && are_final(&run.proofs)
            && (is_on_base || !run.proofs.iter().any(falls_short))
            && self.occasion != Occasion::Reprove
    }

    /// A push may break a root without touching the upgrade's own files. Only the roots that can read it cost anything.
    /// Real plans are not made unasked again, and nothing is written unless a root now falls short.
    async fn prove_on_new_base(&self, run: &Run) -> Result<Vec<Proof>> {
        if self.occasion != Occasion::Routine || run.base_commit == self.base.commit.to_string() {
            return Ok(Vec::new());
        }
        let (worktree, upgrade) = (&self.base.checkout.worktree, &self.change.upgrade);
        let prove = async |prover: Prover<'_>, claims: &[Claim]| match prover.level {
            Level::Plan => Ok(Vec::new()),
            _ => prover.prove(worktree, &upgrade.after, claims).await,
        };
        self.site.prove(Code::Merged, Reuse::Allowed, &upgrade.claims(), prove).await
    }

    async fn leave_to_people(&self, was_offered: bool, earlier: Option<Run>) -> Result<()> {
        match (self.open, earlier) {
            (_, Some(_)) => Ok(()),
            (None, None) => self.wait(&Hold::Occupied, None).await,
            (Some(pull), None) if was_offered && self.occasion == Occasion::Routine => {
                let text = format!(
                    "regrade would now rebuild this branch (“{}”), but it has someone else's commits and is left alone. \
                     `/regrade migrate` adds the rewrites that it lacks; `/regrade recreate` starts afresh, and drops those commits.",
                    from_message(&self.title)
                );
                self.site.say(Thread::Pull(pull.number), NOTICE, &text).await
            }
            (Some(_), None) => Ok(()),
        }
    }

    async fn prove(&self, earlier: Option<Run>) -> Result<Vec<Proof>> {
        let is_fresh =
            |run: &Run| run.base_commit == self.base.commit.to_string() && self.occasion != Occasion::Reprove;
        if let Some(run) = earlier.filter(|run| is_fresh(run) && !run.proofs.is_empty() && are_final(&run.proofs)) {
            return Ok(run.proofs.0);
        }
        let (worktree, upgrade) = (&self.base.checkout.worktree, &self.change.upgrade);
        let prove = async |prover: Prover<'_>, claims: &[Claim]| prover.prove(worktree, &upgrade.after, claims).await;
        let reuse = if self.occasion == Occasion::Reprove { Reuse::Never } else { Reuse::Allowed };
        self.site.prove(Code::Merged, reuse, &upgrade.claims(), prove).await
    }

    /// `shown` are the proofs with the plans that were reported.
    async fn record(
        &self,
        proofs: &[Proof],
        shown: &[Proof],
        verdict: &Verdict,
        waiting: Option<&str>,
    ) -> Result<(i64, Proposal)> {
        let (Site { bot, stored, .. }, Change { branch, upgrade, provider, target, .. }) = (self.site, self.change);
        let (catalog, findings, base) = (&bot.upgrader.catalog, &self.findings, self.base.commit);
        let proposal = Proposal {
            branch: branch.clone(),
            base: self.base.visit.branches.default.clone(),
            title: self.title.clone(),
            description: Description { upgrade, catalog, findings, proofs: shown, verdict, basis: &on_top_of(base) }
                .render(),
            is_draft: verdict.needs_person(),
        };
        let worktree = &self.base.checkout.worktree;
        let edit = match waiting {
            Some(_) => Edit::default(),
            None => self.site.edit_of(upgrade, findings, worktree, &worktree.codebase, &self.base.settings).await?,
        };
        let run = NewRun {
            repository_id: stored.id,
            base_commit: &base.to_string(),
            fingerprint: &self.fingerprint,
            provider: provider.as_ref().map(ToString::to_string),
            target: target.as_ref().map(ToString::to_string),
            modules: modules_of(&upgrade.claims()),
            waiting,
            proposal: &proposal,
            verdict,
            diff: &upgrade.diff(),
            proofs,
            shown,
            edit: &edit,
        };
        Ok((bot.store.record_run(run).await.inspect(|id| journal::made_run(*id))?, proposal))
    }
}

impl Proposed {
    /// Whether it waits for a place under its organisation's limits.
    pub fn is_crowded_out(&self) -> bool {
        matches!(self, Self::Waiting(Hold::Crowded(_)))
    }

    /// Whether the same commit would give the same result again.
    pub fn is_settled(&self) -> bool {
        !matches!(self, Self::Offered { is_settled: false, .. } | Self::Waiting(Hold::ForNow(_)))
    }
}

fn are_final(proofs: &[Proof]) -> bool {
    proofs.iter().all(Proof::is_final)
}

fn falls_short(proof: &Proof) -> bool {
    proof.grade().falls_short()
}
