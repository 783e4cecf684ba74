//! Fetching, committing and pushing. Every call blocks.
//!
//! `listing` reads a remote's branches, `transport` fetches and pushes over HTTP, `cache` keeps the clones, `commit`
//! makes commits, `history` compares them, `replay` makes them again on another, `subjects` reads their wording, and
//! `size` holds the limits.

mod cache;
mod commit;
mod history;
mod listing;
mod replay;
mod size;
mod subjects;
mod transport;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use git2::build::CheckoutBuilder;
use git2::{Oid, Repository, Signature};
use secrecy::SecretString;
use url::Url;

pub use commit::{NewCommit, with_trailer};
use listing::Listing;
pub use replay::{Committers, ReplayObstacle, Replayed};
pub use size::TooLarge;

#[derive(Clone)]
pub enum Remote {
    /// On this machine. It is worked on in place, through its objects and branches only.
    Path(PathBuf),
    /// The URL holds no credentials: they would end up in error messages.
    Http { url: Url, login: Option<(String, SecretString)> },
}

pub struct Git {
    repository: Repository,
    /// On one fetch, and on the files of one commit.
    size_limit: ByteSize,
}

/// The branches of a remote that has at least one commit.
#[derive(Clone)]
pub struct Branches {
    pub default: String,
    pub tips: BTreeMap<String, Oid>,
}

impl Branches {
    pub async fn of(remote: &Remote) -> Result<Option<Self>> {
        let Listing { head, references } = match remote {
            Remote::Http { url, login } => {
                listing::list(url, login.as_ref()).await.with_context(|| format!("cannot reach {url}"))?
            }
            Remote::Path(path) => listing::list_in_place(&open_in_place(path)?)?,
        };
        let branch = |name: &str| name.strip_prefix("refs/heads/").map(str::to_owned);
        let tips: BTreeMap<String, Oid> =
            references.iter().filter_map(|(name, tip)| Some((branch(name)?, *tip))).collect();
        if tips.is_empty() {
            return Ok(None);
        }
        let default = head
            .as_deref()
            .and_then(branch)
            .filter(|name| tips.contains_key(name))
            .context("its HEAD names no existing branch")?;
        Ok(Some(Self { default, tips }))
    }

    pub fn default_tip(&self) -> Oid {
        self.tips[&self.default]
    }
}

/// Where `dir` lies in its work tree, and the commit that is checked out there.
pub fn position(dir: &Path) -> Result<(String, Oid)> {
    let repository = Repository::discover(dir)?;
    let top = std::fs::canonicalize(repository.workdir().context("the repository has no work tree")?)?;
    let path = std::fs::canonicalize(dir)?.strip_prefix(top)?.to_string_lossy().into_owned();
    Ok((path, repository.head()?.peel_to_commit()?.id()))
}

/// Writes into `folder` the files of the last commit that the work tree at `top` shares with `base`.
pub fn export_merge_base(top: &Path, base: &str, folder: &Path) -> Result<()> {
    const HINT: &str = "in CI, fetch the whole history, as with `fetch-depth: 0` or `GIT_DEPTH: 0`";
    let repository = open_in_place(top)?;
    let commit = |name: &str| repository.revparse_single(name).and_then(|it| it.peel_to_commit()).map(|it| it.id());
    // A clone in CI has the base only as a remote's branch.
    let base = commit(base).or_else(|_| commit(&format!("origin/{base}")));
    let base = base.ok().with_context(|| format!("there is no such branch, tag or commit; {HINT}"))?;
    let shared = repository.merge_base(commit("HEAD").context("nothing is checked out")?, base);
    let shared = shared.ok().with_context(|| format!("it shares no commit with HEAD; {HINT}"))?;
    Git { repository, size_limit: ByteSize(u64::MAX) }.export(shared, folder)
}

fn open_in_place(path: &Path) -> Result<Repository> {
    Repository::open(path).with_context(|| format!("{} is not the top of a git repository", path.display()))
}

impl Git {
    /// `cache` holds what is fetched over HTTP.
    pub fn open(remote: &Remote, cache: &Path, size_limit: ByteSize) -> Result<Self> {
        let repository = match remote {
            Remote::Path(path) => open_in_place(path)?,
            Remote::Http { .. } => cache::open(cache).with_context(|| format!("cannot create {}", cache.display()))?,
        };
        Ok(Self { repository, size_limit })
    }

    /// Makes `tip`, the tip of `branch`, available.
    pub fn fetch(&self, remote: &Remote, branch: &str, tip: Oid) -> Result<()> {
        if let (Remote::Http { url, login }, false) = (remote, self.has(tip)) {
            // Once the history is here, it is kept whole.
            let is_whole = !self.repository.is_shallow() && self.repository.references()?.next().is_some();
            transport::fetch(self, url, login.as_ref(), &[branch], if is_whole { 0 } else { 1 })?;
        }
        // Fetching a branch that has gone, or moved, is no error to libgit2.
        ensure!(self.has(tip), "{branch} moved while it was being fetched");
        Ok(())
    }

    pub fn has(&self, commit: Oid) -> bool {
        self.repository.find_commit(commit).is_ok()
    }

    /// Writes the files of a commit or a tree into `folder` byte for byte.
    pub fn export(&self, commit: Oid, folder: &Path) -> Result<()> {
        let mut options = CheckoutBuilder::new();
        options.target_dir(folder).force().recreate_missing(true).update_index(false).disable_filters(true);
        // A bare view leaves the index and the work tree of a local repository out of it.
        let objects = Repository::open_bare(self.repository.commondir())?;
        let tree = objects.find_object(commit, None)?.peel_to_tree()?;
        size::check_tree(&objects, tree.id(), self.size_limit)?;
        objects.checkout_tree(tree.as_object(), Some(&mut options)).context("cannot write out the repository's files")
    }

    /// Points `branch` at `commit`, or deletes it, provided that it is still at `expected`.
    pub fn push(&self, remote: &Remote, branch: &str, commit: Option<Oid>, expected: Option<Oid>) -> Result<()> {
        let name = format!("refs/heads/{branch}");
        if let Remote::Http { url, login } = remote {
            return transport::push(&self.repository, url, login.as_ref(), &name, commit, expected);
        }
        ensure!(!self.is_checked_out(&name)?, "{branch} is checked out");
        let mut transaction = self.repository.transaction()?;
        transaction.lock_ref(&name)?;
        ensure!(self.repository.refname_to_id(&name).ok() == expected, "someone else moved {branch} meanwhile");
        match commit {
            Some(commit) => transaction.set_target(&name, commit, Some(&Signature::now("regrade", "-")?), "regrade")?,
            None => transaction.remove(&name)?,
        }
        Ok(transaction.commit()?)
    }

    fn is_checked_out(&self, reference: &str) -> Result<bool> {
        let mut checkouts = vec![Repository::open(self.repository.commondir())?];
        for name in self.repository.worktrees()?.iter_bytes() {
            checkouts.extend(Repository::open_from_worktree(
                &self.repository.find_worktree(&String::from_utf8_lossy(name))?,
            ));
        }
        Ok(checkouts.iter().any(|checkout| {
            !checkout.is_bare() && checkout.head().is_ok_and(|head| head.name_bytes() == reference.as_bytes())
        }))
    }
}
