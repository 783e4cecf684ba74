//! Makes one branch and its pull request match one upgrade. It is safe to run again at any point.

use anyhow::{Context, Result};
use git2::Oid;
use sha2::{Digest, Sha256};

use super::Bot;
use super::description::{Description, commit_message, title};
use super::verdict::Verdict;
use crate::finding::cause;
use crate::forge::{Forge, Proposal, PullRequest, PullState, Repository};
use crate::git::{Author, Branches, Git};
use crate::proof::{Level, Proof, Prover};
use crate::runner::Access;
use crate::store::{NewRun, Run};
use crate::upgrade::Upgrade;
use crate::worktree::Worktree;

/// One repository at the tip of its default branch.
pub struct Target<'a> {
    pub bot: &'a Bot,
    pub forge: &'a dyn Forge,
    pub repository: &'a Repository,
    pub repository_id: i64,
    pub git: &'a Git,
    pub branches: &'a Branches,
    pub worktree: &'a Worktree,
    pub level: Level,
    pub access: &'a Access,
    /// Whatever of the configuration bears on a run's result.
    pub settings: &'a str,
}

/// Whether the same commit would give the same result again. An outage, or a missing terraform, may pass.
#[derive(PartialEq)]
pub enum Settled {
    Yes,
    No,
}

impl Target<'_> {
    pub async fn propose(&self, branch: &str, subject: &str, upgrade: &Upgrade) -> Result<Settled> {
        let (base, tip) = (self.branches.default_tip().to_string(), self.branches.tips.get(branch).copied());
        let fingerprint = self.fingerprint(upgrade);
        let earlier = self.bot.store.latest_run(self.repository_id, branch).await?;
        let earlier = earlier.filter(|run| run.fingerprint == fingerprint && settled(&run.proofs) == Settled::Yes);
        // Every push starts the team's CI, so a branch stays as long as its own files do, and its proof held.
        let is_current = |run: &Run| {
            tip.is_some_and(|tip| run.head_commit == Some(tip.to_string()))
                && (run.base_commit == base || !run.is_draft)
        };
        if earlier.as_ref().is_some_and(is_current) || self.is_left_to_people(branch, tip).await? {
            return Ok(Settled::Yes);
        }
        let proofs = match earlier.filter(|run| run.base_commit == base) {
            Some(run) => run.proofs.0,
            None => {
                let prover = Prover { runner: &self.bot.upgrader.runner, access: self.access, level: self.level };
                prover.prove(self.worktree, &upgrade.after, &upgrade.claims()).await
            }
        };
        let findings = upgrade.findings_in_changed_stacks();
        let verdict = Verdict::of(&proofs, &findings);
        let description = Description {
            upgrade,
            catalog: &self.bot.upgrader.catalog,
            findings: &findings,
            proofs: &proofs,
            verdict: &verdict,
            base: &base,
        };
        let proposal = Proposal {
            branch: branch.to_owned(),
            base: self.branches.default.clone(),
            title: title(subject, upgrade),
            description: description.render(),
            is_draft: verdict.is_draft,
        };
        let run = NewRun {
            repository_id: self.repository_id,
            base_commit: &base,
            fingerprint: &fingerprint,
            proposal: &proposal,
            verdict: &verdict.text,
            diff: &upgrade.diff(),
            proofs: &proofs,
        };
        let id = self.bot.store.record_run(run).await?;
        match self
            .publish(&proposal, upgrade, &commit_message(&proposal.title, &findings, &self.bot.upgrader.catalog), tip)
            .await
        {
            Ok((head, pull)) => {
                self.bot.store.record_published(id, &head.to_string(), pull.as_ref()).await?;
                tracing::info!(
                    "{}: {}. {}",
                    pull.as_ref().map_or(branch, |pull| &pull.url),
                    proposal.title,
                    verdict.text
                );
                Ok(settled(&proofs))
            }
            Err(error) => self.bot.store.record_unpublished(id, &cause(&error)).await.and(Err(error)),
        }
    }

    fn author(&self) -> Author<'_> {
        Author { name: &self.bot.config.upgrade.author_name, email: &self.bot.config.upgrade.author_email }
    }

    fn fingerprint(&self, upgrade: &Upgrade) -> String {
        let mut digest = Sha256::new_with_prefix(self.settings);
        let files = upgrade
            .changed_files()
            .into_iter()
            .map(|path| format!("{:?}", (path, upgrade.before.text(path), upgrade.after.text(path))));
        let proved = upgrade.claims().into_iter().map(|claim| format!("{:?}", (claim.module, claim.after)));
        files.chain(proved).for_each(|part| digest.update(part));
        hex::encode(digest.finalize())
    }

    /// A person's commit is never overwritten, and what a person closed is not opened again.
    async fn is_left_to_people(&self, branch: &str, tip: Option<Oid>) -> Result<bool> {
        if let Some(tip) = tip {
            self.git.fetch(&self.forge.remote(self.repository).await?, branch, tip)?;
            if branch == self.branches.default || !self.git.is_by(tip, &self.author())? {
                tracing::info!("{branch} has someone else's commit, and is left alone");
                return Ok(true);
            }
        }
        let pull = self.forge.find_pull_request(self.repository, branch).await?;
        Ok(pull.is_some_and(|pull| pull.state == PullState::Declined))
    }

    async fn publish(
        &self,
        proposal: &Proposal,
        upgrade: &Upgrade,
        message: &str,
        tip: Option<Oid>,
    ) -> Result<(Oid, Option<PullRequest>)> {
        let files = upgrade.changed_files().into_iter().filter_map(|path| Some((path, upgrade.after.text(path)?)));
        let commit = self.git.commit(self.branches.default_tip(), files, &self.author(), message)?;
        // Asked again, since the proof may have taken long.
        let pull = self.forge.find_pull_request(self.repository, &proposal.branch).await?;
        anyhow::ensure!(
            pull.as_ref().is_none_or(|pull| pull.state != PullState::Declined),
            "the pull request was closed meanwhile"
        );
        let head = match tip {
            Some(tip) if self.git.have_same_files(tip, commit)? => tip,
            _ => self
                .git
                .push(&self.forge.remote(self.repository).await?, &proposal.branch, commit, tip)
                .map(|()| commit)?,
        };
        let open = pull.filter(|pull| pull.state == PullState::Open).map(|pull| pull.number);
        Ok((
            head,
            self.forge.publish(self.repository, open, proposal).await.context("cannot publish the pull request")?,
        ))
    }
}

/// A failure is final only if the old code could at least be installed.
fn settled(proofs: &[Proof]) -> Settled {
    if proofs.iter().all(|proof| proof.passed || proof.valid_before.is_some()) { Settled::Yes } else { Settled::No }
}
