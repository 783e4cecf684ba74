//! Commits, made without a work tree.

use std::path::Path;

use anyhow::Result;
use git2::build::TreeUpdateBuilder;
use git2::{FileMode, Oid, Signature};

use super::Git;

pub struct Author<'a> {
    pub name: &'a str,
    pub email: &'a str,
}

impl Git {
    /// A child of `base` in which `files` have the given text.
    pub fn commit<'a>(
        &self,
        base: Oid,
        files: impl Iterator<Item = (&'a str, &'a str)>,
        author: &Author,
        message: &str,
    ) -> Result<Oid> {
        let base = self.repository.find_commit(base)?;
        let old_tree = base.tree()?;
        let mut update = TreeUpdateBuilder::new();
        for (path, text) in files {
            let is_executable = old_tree
                .get_path(Path::new(path))
                .is_ok_and(|entry| entry.filemode() == i32::from(FileMode::BlobExecutable));
            update.upsert(
                path,
                self.repository.blob(text.as_bytes())?,
                if is_executable { FileMode::BlobExecutable } else { FileMode::Blob },
            );
        }
        let tree = self.repository.find_tree(update.create_updated(&self.repository, &old_tree)?)?;
        let signature = Signature::now(author.name, author.email)?;
        Ok(self.repository.commit(None, &signature, &signature, message, &tree, &[&base])?)
    }

    /// Amending or rebasing a commit changes its committer, so both names must match.
    pub fn is_by(&self, commit: Oid, author: &Author) -> Result<bool> {
        let commit = self.repository.find_commit(commit)?;
        Ok([commit.author(), commit.committer()]
            .iter()
            .all(|signature| signature.email_bytes() == author.email.as_bytes()))
    }

    pub fn have_same_files(&self, a: Oid, b: Oid) -> Result<bool> {
        Ok(self.repository.find_commit(a)?.tree_id() == self.repository.find_commit(b)?.tree_id())
    }
}
