//! A repository's branches as they are at the start of a job.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use git2::Oid;

use super::Site;
use crate::config::{SETTINGS_FILE, Settings};
use crate::forge::{Moved, PullRequest, check_write};
use crate::git::{Branches, Git, NewCommit, Remote};
use crate::registry::Registry;
use crate::scratch::{self, Scratch};
use crate::upgrade::Upgrade;
use crate::worktree::{ForgeAccess, Origin, Worktree};

pub const BRANCH_PREFIX: &str = "regrade/";

pub struct Visit<'a> {
    pub site: &'a Site<'a>,
    pub git: Git,
    pub branches: Branches,
    pushed: Mutex<BTreeMap<String, Oid>>,
}

/// The files of one commit, for as long as this lives.
pub struct Checkout {
    pub worktree: Worktree,
    _folder: Scratch,
}

/// The default branch, which is the only source of settings.
pub struct Base<'a> {
    pub visit: &'a Visit<'a>,
    pub commit: Oid,
    pub settings: Settings,
    pub checkout: Checkout,
    /// From regrade's branches.
    pub open: Vec<PullRequest>,
}

/// Somebody's pull request, from a branch of the repository itself.
pub struct Branch {
    pub head: Oid,
    pub target: Oid,
    pub merge_base: Oid,
}

impl<'a> Visit<'a> {
    /// `None` for an empty repository.
    pub async fn open(site: &'a Site<'a>) -> Result<Option<Self>> {
        let list = async {
            let remote = site.forge.remote(&site.repository).await?;
            anyhow::Ok((Branches::of(&remote).await?, remote))
        };
        // Confirmed afterwards, so that these are the branches of no other repository. All else is read by commit.
        let (branches, remote) = match (list.await, site.forge.confirm(&site.repository).await) {
            (_, Err(error)) if error.is::<Moved>() => return Err(error),
            (Err(error), _) | (_, Err(error)) => return Err(error),
            (Ok(listed), Ok(())) => listed,
        };
        let Some(branches) = branches else { return Ok(None) };
        let cache = site.bot.config.server.data_dir.join("clones").join(site.stored.id.to_string());
        let git = Git::open(&remote, &cache, site.bot.config.limits.repository_size)?;
        Ok(Some(Self { site, git, branches, pushed: Mutex::default() }))
    }

    /// Ask again before each use: its URL has the repository's name, which may pass to another during a long proof.
    pub async fn remote(&self) -> Result<Remote> {
        self.site.forge.confirm(&self.site.repository).await?;
        self.site.forge.remote(&self.site.repository).await
    }

    pub fn own_branches(&self) -> impl Iterator<Item = (&String, &Oid)> {
        own_branches(&self.branches)
    }

    /// With what this job has pushed.
    pub fn branches_now(&self) -> Branches {
        let mut branches = self.branches.clone();
        branches.tips.extend(self.pushed.lock().unwrap_or_else(PoisonError::into_inner).clone());
        branches
    }

    /// Also brings the count for the limits up to date. Without a branch there is none, and nothing is asked.
    pub async fn own_open_pulls(&self) -> Result<Vec<PullRequest>> {
        let Site { bot, forge, stored, repository } = self.site;
        let mut open = match forge.tracker().filter(|_| self.own_branches().next().is_some()) {
            Some(tracker) => tracker.open_pulls(repository).await?,
            None => Vec::new(),
        };
        open.retain(|pull| pull.branch.starts_with(BRANCH_PREFIX) && !pull.is_from_fork);
        bot.store.record_open_pulls(stored.id, &open).await?;
        Ok(open)
    }

    /// The branch's tip, if there is such a branch.
    pub async fn fetch(&self, branch: &str) -> Result<Option<Oid>> {
        let Some(tip) = self.branches.tips.get(branch).copied() else { return Ok(None) };
        if !self.git.has(tip) {
            self.git.fetch(&self.remote().await?, branch, tip)?;
        }
        Ok(Some(tip))
    }

    /// The inner error is the file's own, with its line.
    pub async fn settings(&self) -> Result<Result<Settings>> {
        self.fetch(&self.branches.default).await?;
        let (file, bot) = (self.git.top_file(self.branches.default_tip(), SETTINGS_FILE)?, self.site.bot);
        let read = |file: Vec<u8>| Settings::read(&file, &bot.config.written_defaults, &bot.upgrader.catalog);
        Ok(file.unwrap_or(Ok(Vec::new())).and_then(read))
    }

    pub async fn base(&'a self, settings: Settings, open: Vec<PullRequest>) -> Result<Base<'a>> {
        self.site.warn_of_withheld_grants();
        let commit = self.branches.default_tip();
        Ok(Base { visit: self, commit, settings, checkout: self.checkout(commit).await?, open })
    }

    pub async fn checkout(&self, commit_or_tree: Oid) -> Result<Checkout> {
        let folder = scratch::folder(std::env::temp_dir())?;
        self.git.export(commit_or_tree, folder.path())?;
        let mut worktree = Worktree::exactly(folder.path())?;
        worktree.origin = self.site.origin().await?;
        self.site.bot.upgrader.read_remote_modules(&mut worktree).await;
        Ok(Checkout { worktree, _folder: folder })
    }

    pub async fn merge_base(&self, branches: [&str; 2]) -> Result<Option<Oid>> {
        let (Some(a), Some(b)) = (self.fetch(branches[0]).await?, self.fetch(branches[1]).await?) else {
            return Ok(None);
        };
        self.git.merge_base(&self.remote().await?, branches, a, b)
    }

    /// `None` for a fork's, which may share its name with a branch here, and for one that is gone or unrelated.
    pub async fn branch_of(&self, pull: &PullRequest) -> Result<Option<Branch>> {
        if pull.is_from_fork {
            return Ok(None);
        }
        let merge_base = self.merge_base([&pull.branch, &pull.base]).await?;
        let tips = &self.branches.tips;
        Ok(merge_base.map(|merge_base| Branch { head: tips[&pull.branch], target: tips[&pull.base], merge_base }))
    }

    /// Fails unless the branch is still where it was when the job began, so nothing that lands meanwhile is lost.
    pub async fn push(&self, branch: &str, commit: &NewCommit) -> Result<Oid> {
        let (Site { bot, forge, repository, .. }, expected) = (self.site, self.branches.tips.get(branch).copied());
        let made = match forge.signer() {
            Some(signer) => {
                let pushed = signer.push(repository, branch, commit, expected).await;
                pushed.with_context(|| format!("cannot push {branch}"))?
            }
            None => {
                let made =
                    self.git.commit(commit, &bot.config.upgrade.author_name, &bot.config.upgrade.author_email)?;
                let remote = self.remote().await?;
                check_write().await?;
                self.git.push(&remote, branch, Some(made), expected)?;
                made
            }
        };
        self.pushed.lock().unwrap_or_else(PoisonError::into_inner).insert(branch.to_owned(), made);
        Ok(made)
    }
}

impl Site<'_> {
    fn warn_of_withheld_grants(&self) {
        let (proof, stored) = (&self.bot.config.proof, &self.stored);
        if proof.grants(&stored.forge, &stored.name).len() > proof.grants(&stored.forge, &stored.granted_name).len() {
            tracing::warn!(
                "what `proof.plan` grants to this name is for the repository that had it first; this one is {}",
                crate::finding::code(&stored.granted_name)
            );
        }
    }

    pub(super) async fn origin(&self) -> Result<Origin> {
        let forge = match self.forge.remote(&self.repository).await? {
            Remote::Http { url, login } => Some(ForgeAccess::new(&url, &self.repository.name, login)),
            Remote::Path(_) => None,
        };
        Ok(Origin::Service { repository: self.full_name(), forge })
    }

    /// As `forge/owner/name`, with the name that the operator's grants must match.
    pub(super) fn full_name(&self) -> String {
        format!("{}/{}", self.stored.forge, self.stored.granted_name)
    }

    /// With the tokens that serve this repository.
    pub(super) fn registry(&self) -> Registry {
        self.bot.upgrader.registry.on_behalf_of(&self.full_name())
    }
}

pub fn own_branches(branches: &Branches) -> impl Iterator<Item = (&String, &Oid)> {
    branches.tips.iter().filter(|(name, _)| name.starts_with(BRANCH_PREFIX) && **name != branches.default)
}

/// Each file that the upgrade changes, with its new text.
pub fn new_texts(upgrade: &Upgrade) -> impl Iterator<Item = (&str, &str)> {
    upgrade.changed_files().into_iter().filter_map(|path| Some((path, upgrade.after.text(path)?)))
}
