//! Commits, made without a work tree, and the marker by which regrade knows its own.

use std::path::Path;

use anyhow::Result;
use git2::build::TreeUpdateBuilder;
use git2::{FileMode, Oid, Signature};

use super::Git;
use crate::cache::short_digest;
use crate::codebase::is_word;

/// Open pull requests carry it, so neither its name nor its digest may change.
const TRAILER: &str = "\nRegrade-Seal: ";

pub struct NewFile {
    pub path: String,
    pub text: String,
    pub is_executable: bool,
}

/// All of a commit but its author.
pub struct NewCommit {
    pub parent: Oid,
    pub parent_tree: Oid,
    pub tree: Oid,
    pub files: Vec<NewFile>,
    pub message: String,
}

/// A commit that regrade made straight on the base, and that nobody has amended, rebased or moved to another branch.
pub struct MarkedCommit {
    pub parent: Oid,
    /// Names the change, whatever base it is on.
    pub change: String,
}

impl NewCommit {
    /// Names and addresses prove nothing: amending keeps the author, and a forge that signs a commit sets both.
    pub fn marked(mut self, branch: &str, change: &str) -> Self {
        let digest = digest(branch, self.parent, self.tree, self.message.trim(), change);
        self.message = with_trailer(&self.message, &format!("{}{change}-{digest}", TRAILER.trim_start()));
        self
    }
}

/// Git takes only the last paragraph for trailers, so one that follows others joins theirs.
pub fn with_trailer(message: &str, trailer: &str) -> String {
    let is_trailer = |line: &str| line.split_once(": ").is_some_and(|(key, _)| is_word(key));
    let has_trailers = message.trim().rsplit_once("\n\n").is_some_and(|(_, last)| last.lines().all(is_trailer));
    format!("{}\n{}{trailer}\n", message.trim(), if has_trailers { "" } else { "\n" })
}

fn digest(branch: &str, parent: Oid, tree: Oid, message: &str, change: &str) -> String {
    short_digest(format!("{branch} {parent} {tree} {change} {message}"), 8)
}

impl Git {
    /// A child of `parent` in which `files` have the given text.
    pub fn prepare<'a>(
        &self,
        parent: Oid,
        files: impl Iterator<Item = (&'a str, &'a str)>,
        message: String,
    ) -> Result<NewCommit> {
        let old_tree = self.repository.find_commit(parent)?.tree()?;
        let is_executable = |path: &str| {
            old_tree
                .get_path(Path::new(path))
                .is_ok_and(|entry| entry.filemode() == i32::from(FileMode::BlobExecutable))
        };
        let files: Vec<NewFile> = files
            .map(|(path, text)| NewFile { path: path.into(), text: text.into(), is_executable: is_executable(path) })
            .collect();
        let mut update = TreeUpdateBuilder::new();
        for file in &files {
            let mode = if file.is_executable { FileMode::BlobExecutable } else { FileMode::Blob };
            update.upsert(file.path.as_str(), self.repository.blob(file.text.as_bytes())?, mode);
        }
        let tree = update.create_updated(&self.repository, &old_tree)?;
        Ok(NewCommit { parent, parent_tree: old_tree.id(), tree, files, message })
    }

    pub fn commit(&self, commit: &NewCommit, name: &str, email: &str) -> Result<Oid> {
        let (tree, parent) = (self.repository.find_tree(commit.tree)?, self.repository.find_commit(commit.parent)?);
        let signature = Signature::now(name, email)?;
        Ok(self.repository.commit(None, &signature, &signature, &commit.message, &tree, &[&parent])?)
    }

    pub fn as_marked(&self, branch: &str, tip: Oid) -> Result<Option<MarkedCommit>> {
        let (tree, message) = (self.tree_of(tip)?, self.message(tip)?);
        let trailer =
            message.trim().rsplit_once(TRAILER).and_then(|(text, value)| Some((text, value.split_once('-')?)));
        let (Some((text, (change, given))), Some(parent)) = (trailer, self.only_parent(tip)?) else { return Ok(None) };
        let is_intact = digest(branch, parent, tree, text.trim_end(), change) == given;
        Ok(is_intact.then(|| MarkedCommit { parent, change: change.to_owned() }))
    }

    pub fn message(&self, commit: Oid) -> Result<String> {
        Ok(String::from_utf8_lossy(self.repository.find_commit(commit)?.message_bytes()).into_owned())
    }

    /// In seconds since 1970.
    pub fn committed_at(&self, commit: Oid) -> Result<i64> {
        Ok(self.repository.find_commit(commit)?.time().seconds())
    }

    pub fn only_parent(&self, commit: Oid) -> Result<Option<Oid>> {
        Ok(if let [only] = parents(&self.repository.find_commit(commit)?)[..] { Some(only) } else { None })
    }
}

/// From the commit's text, since a shallow clone hides the parents of its oldest commits. libgit2 goes on hiding them
/// after the history has been fetched.
pub(super) fn parents(commit: &git2::Commit) -> Vec<Oid> {
    let header = String::from_utf8_lossy(commit.raw_header_bytes());
    header.lines().filter_map(|line| line.strip_prefix("parent ")?.parse().ok()).collect()
}
