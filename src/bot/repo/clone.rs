//! A repository's clone, with its branches as they were at the start of the job.

use std::cell::RefCell;
use std::collections::BTreeSet;

use anyhow::{Context, Result};
use git2::Oid;

use super::{BranchName, Repo};
use crate::bot::text::Wording;
use crate::codebase::Address;
use crate::config::{SETTINGS_FILE, Settings};
use crate::forge::{Moved, PullRequest, Repository};
use crate::git::{Branches, Committers, Git, NewCommit, TooLarge};
use crate::scratch::{self, Scratch};
use crate::upgrade::Upgrade;
use crate::worktree::Worktree;

pub struct RepoClone<'a> {
    repo: &'a Repo<'a>,
    pub git: Git,
    pub branches: Branches,
    /// With what this job has pushed.
    branches_now: RefCell<Branches>,
}

/// The files of one commit, for as long as this lives.
pub struct Checkout {
    pub worktree: Worktree,
    _folder: Scratch,
}

/// The only source of settings, and the base of regrade's pull requests.
pub struct DefaultBranch {
    pub commit: Oid,
    pub settings: Settings,
    pub worktree: Worktree,
    /// The host of the providers that name none.
    pub public_registry: String,
    /// regrade's, whether or not they have a pull request.
    pub own_branches: BTreeSet<String>,
    /// From regrade's branches.
    open_pulls: Vec<PullRequest>,
    _folder: Scratch,
}

impl<'a> RepoClone<'a> {
    /// `None` for an empty repository.
    pub async fn open(repo: &'a Repo<'a>) -> Result<Option<Self>> {
        let list = async {
            let remote = repo.forge.remote(&repo.on_forge).await?;
            anyhow::Ok((Branches::of(&remote).await?, remote))
        };
        // Confirmed afterwards, so that these are the branches of no other repository. All else is read by commit.
        let (branches, remote) = match (list.await, repo.forge.confirm(&repo.on_forge).await) {
            (_, Err(error)) if error.is::<Moved>() => return Err(error),
            (Err(error), _) | (_, Err(error)) => return Err(error),
            (Ok(listed), Ok(())) => listed,
        };
        let Some(branches) = branches else { return Ok(None) };
        let cache = repo.config.server.data_dir.join("clones").join(repo.id.to_string());
        let git = Git::open(&remote, &cache, repo.config.limits.repository_size)?;
        Ok(Some(Self { repo, git, branches_now: branches.clone().into(), branches }))
    }

    pub fn branches_now(&self) -> Branches {
        self.branches_now.borrow().clone()
    }

    /// Also brings the count for the limits up to date. Without a branch there is none, and nothing is asked.
    pub async fn own_open_pulls(&self) -> Result<Vec<PullRequest>> {
        let (repo, has_branch) = (self.repo, own_branches(&self.branches).next().is_some());
        let mut open = match repo.tracker {
            Some(tracker) if has_branch => tracker.open_pulls(&repo.on_forge).await?,
            _ => Vec::new(),
        };
        open.retain(|pull| BranchName::is_regrades(&pull.branch) && !pull.is_from_fork);
        repo.store.record_open_pulls(repo.id, &open).await?;
        Ok(open)
    }

    /// The branch's tip, if there is such a branch.
    pub async fn fetch(&self, branch: &str) -> Result<Option<Oid>> {
        let Some(tip) = self.branches.tips.get(branch).copied() else { return Ok(None) };
        if !self.git.has(tip) {
            self.git.fetch(&self.repo.confirmed_remote().await?, branch, tip)?;
        }
        Ok(Some(tip))
    }

    /// The inner error is the file's own, with its line.
    pub async fn settings(&self) -> Result<Result<Settings>> {
        self.fetch(&self.branches.default).await?;
        let (file, repo) = (self.git.top_file(self.branches.default_tip(), SETTINGS_FILE)?, self.repo);
        let read = |file: Vec<u8>| Settings::read(&file, &repo.config.written_defaults, &repo.upgrader.catalog);
        Ok(file.unwrap_or(Ok(Vec::new())).and_then(read))
    }

    pub async fn default_branch(&self, settings: Settings, open_pulls: Vec<PullRequest>) -> Result<DefaultBranch> {
        let Repo { config, stored, upgrader, .. } = self.repo;
        let grants = |name| config.proof.grants(&stored.forge, name).len();
        if grants(&stored.name) > grants(&stored.granted_name) {
            tracing::warn!(
                "what `proof.plan` grants to this name is for the repository that had it first; this one is {}",
                crate::finding::code(&stored.granted_name)
            );
        }
        let commit = self.branches.default_tip();
        let Checkout { worktree, _folder } = self.checkout(commit).await?;
        let public_registry = upgrader.public_registry(&worktree.codebase).to_owned();
        let own_branches = own_branches(&self.branches).map(|(branch, _)| branch.clone()).collect();
        Ok(DefaultBranch { commit, settings, worktree, public_registry, own_branches, open_pulls, _folder })
    }

    pub async fn checkout(&self, commit_or_tree: Oid) -> Result<Checkout> {
        let folder = scratch::folder()?;
        self.git.export(commit_or_tree, folder.path())?;
        let mut worktree = Worktree::exactly(folder.path())?;
        worktree.origin = self.repo.origin().await?;
        self.repo.upgrader.read_remote_modules(&mut worktree).await;
        Ok(Checkout { worktree, _folder: folder })
    }

    pub async fn merge_base(&self, branches: [&str; 2]) -> Result<Option<Oid>> {
        let (Some(a), Some(b)) = (self.fetch(branches[0]).await?, self.fetch(branches[1]).await?) else {
            return Ok(None);
        };
        self.git.merge_base(&self.repo.confirmed_remote().await?, branches, a, b)
    }

    /// `None` for a fork's, which may share its name with a branch here, and for one that is gone or unrelated.
    pub async fn merge_base_of(&self, pull: &PullRequest) -> Result<Option<Oid>> {
        if pull.is_from_fork { Ok(None) } else { self.merge_base([&pull.branch, &pull.base]).await }
    }

    /// How the repository wants its titles and commits. Its history is fetched only if the settings do not say.
    pub async fn wording(&self, settings: &Settings) -> Result<Wording> {
        let (author, tip) = (&self.repo.config.upgrade, self.branches.default_tip());
        let read = || self.git.recent_subjects(tip, &author.author_email);
        let mut subjects = if settings.title.is_some() { Some(Vec::new()) } else { read() };
        if subjects.is_none() {
            match self.git.deepen(&self.repo.confirmed_remote().await?, &self.branches.default) {
                Err(error) if error.is::<TooLarge>() => {
                    tracing::warn!("the history is too large to learn how commits are worded; set `title`");
                }
                fetched => subjects = fetched.map(|()| read())?,
            }
        }
        Ok(Wording::new(settings, &subjects.unwrap_or_default(), author))
    }

    /// A child of `parent` with the upgrade's edits.
    pub fn prepare_commit(&self, parent: Oid, upgrade: &Upgrade, message: String) -> Result<NewCommit> {
        let files = upgrade.changed_files().into_iter().filter_map(|path| Some((path, upgrade.after.text(path)?)));
        self.git.prepare(parent, files, message)
    }

    /// Fails unless the branch is still where it was when the job began, so nothing that lands meanwhile is lost.
    /// `on_forge` is the clone's own repository, with any condition on the push.
    pub async fn push(&self, on_forge: &Repository, branch: &str, commit: &NewCommit) -> Result<Oid> {
        let (Repo { config, forge, .. }, expected) = (self.repo, self.branches.tips.get(branch).copied());
        let Some(signer) = forge.signer() else {
            let made = self.git.commit(commit, &config.upgrade.author_name, &config.upgrade.author_email)?;
            return self.push_made(on_forge, branch, made).await.map(|()| made);
        };
        let made =
            signer.push(on_forge, branch, commit, expected).await.with_context(|| format!("cannot push {branch}"))?;
        self.branches_now.borrow_mut().tips.insert(branch.to_owned(), made);
        Ok(made)
    }

    /// The same, for a commit that is in the clone already.
    pub async fn push_made(&self, on_forge: &Repository, branch: &str, commit: Oid) -> Result<()> {
        let remote = self.repo.confirmed_remote().await?;
        if let Some(condition) = &on_forge.write_condition {
            condition.check().await?;
        }
        self.git.push(&remote, branch, Some(commit), self.branches.tips.get(branch).copied())?;
        self.branches_now.borrow_mut().tips.insert(branch.to_owned(), commit);
        Ok(())
    }

    pub fn committers<'s>(&'s self, settings: &'s Settings) -> Committers<'s> {
        let upgrade = &self.repo.config.upgrade;
        Committers { name: &upgrade.author_name, email: &upgrade.author_email, bots: &settings.bot_authors }
    }
}

impl DefaultBranch {
    pub fn open_pull(&self, branch: &str) -> Option<&PullRequest> {
        self.open_pulls.iter().find(|pull| pull.branch == branch)
    }

    /// As the registry names it.
    pub fn address(&self, provider: &Address) -> String {
        provider.on(&self.public_registry)
    }
}

pub fn own_branches(branches: &Branches) -> impl Iterator<Item = (&String, &Oid)> {
    branches.tips.iter().filter(|(name, _)| BranchName::is_regrades(name) && **name != branches.default)
}
