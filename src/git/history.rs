//! Questions about commits and the files in them.

use anyhow::{Result, ensure};
use git2::{ErrorCode, FileMode, Oid};

use super::{Git, Remote, transport};

impl Git {
    /// Most repositories never need their history, so it is fetched only when it is asked for. Both commits must be
    /// the tips of `branches`, or lie behind them.
    pub fn merge_base(&self, remote: &Remote, branches: [&str; 2], a: Oid, b: Oid) -> Result<Option<Oid>> {
        if let (Remote::Http { url, login }, true) = (remote, self.repository.is_shallow()) {
            transport::fetch(self, url, login.as_ref(), &branches, transport::WHOLE_HISTORY)?;
        }
        match self.repository.merge_base(a, b) {
            Err(error) if error.code() == ErrorCode::NotFound && self.has(a) && self.has(b) => Ok(None),
            found => Ok(Some(found?)),
        }
    }

    /// The tree that merging the two would give, or `None` if they conflict.
    pub fn merged(&self, a: Oid, b: Oid) -> Result<Option<Oid>> {
        let (a, b) = (self.repository.find_commit(a)?, self.repository.find_commit(b)?);
        let mut index = self.repository.merge_commits(&a, &b, None)?;
        if index.has_conflicts() { Ok(None) } else { Ok(Some(index.write_tree_to(&self.repository)?)) }
    }

    pub fn tree_of(&self, commit: Oid) -> Result<Oid> {
        Ok(self.repository.find_commit(commit)?.tree_id())
    }

    pub fn changed_paths(&self, old: Oid, new: Oid) -> Result<Vec<String>> {
        let tree = |commit: Oid| self.repository.find_commit(commit)?.tree();
        let diff = self.repository.diff_tree_to_tree(Some(&tree(old)?), Some(&tree(new)?), None)?;
        Ok(diff.deltas().filter_map(|delta| Some(delta.new_file().path()?.to_string_lossy().into_owned())).collect())
    }

    /// A file at the top of the repository, in any letter case. The inner error is about the file.
    pub fn top_file(&self, commit: Oid, name: &str) -> Result<Option<Result<Vec<u8>>>> {
        let tree = self.repository.find_commit(commit)?.tree()?;
        let entry = tree.get_name(name);
        let entry =
            entry.or_else(|| tree.iter().find(|entry| entry.name_bytes().eq_ignore_ascii_case(name.as_bytes())));
        Ok(entry.map(|entry| {
            let is_file = [FileMode::Blob, FileMode::BlobExecutable].map(i32::from).contains(&entry.filemode());
            ensure!(is_file, "line 1: it must be a plain file, not a link or a folder");
            Ok(self.repository.find_blob(entry.id())?.content().to_vec())
        }))
    }
}
