//! Reads files and resolves paths without leaving the repository, and keeps what could not be read.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::codebase::VERSION_FILES;
use crate::finding::{Builtin, Finding, Place, cause};
use crate::worktree::file_tree::{FileTree, MAX_FILE_BYTES};

pub struct Reader {
    pub tree: FileTree,
    /// The folders that make up the repository. The first is the one that was walked.
    pub areas: Vec<PathBuf>,
    /// Whether a local module outside them is added to them.
    pub follows_calls_out: bool,
    /// Each with its folder.
    pub problems: Vec<(String, Finding)>,
    /// By folder, the problems that hide some of its code.
    pub unreadable: BTreeMap<String, Vec<Finding>>,
}

pub fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Reader {
    /// Also returns the path with its links resolved.
    pub fn read_text(&self, path: &Path) -> Result<(String, String)> {
        let (target, bytes) = self.read_bytes(path)?;
        Ok((target, String::from_utf8(bytes).ok().context("it is not valid UTF-8")?))
    }

    pub fn read_bytes(&self, path: &Path) -> Result<(String, Vec<u8>)> {
        let target = self.tree.real_path(path)?;
        ensure!(self.tree.has_file(&target) || self.contains(&target), "it is a link that leaves the repository");
        let metadata = fs::metadata(&target)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(metadata.len() <= MAX_FILE_BYTES, "it is larger than {} MiB", MAX_FILE_BYTES >> 20);
        Ok((target.to_str().context("its name is not UTF-8")?.to_owned(), fs::read(&target)?))
    }

    /// One that cannot be read is kept as text that does not parse, so that it is not overlooked.
    pub fn read_data(&self, path: &Path) -> String {
        self.read_text(path).map_or_else(|_| "{".to_owned(), |(_, text)| text)
    }

    fn contains(&self, path: &Path) -> bool {
        let is_other_repository = |dir: &Path| dir.ends_with(".git") || dir.join(".git").exists();
        self.tree.has_folder(path)
            || self.areas.iter().any(|area| {
                path.starts_with(area) && !path.ancestors().take_while(|dir| dir != area).any(is_other_repository)
            })
    }

    pub fn is_in_nested_checkout(&self, path: &Path) -> bool {
        fs::canonicalize(path).is_ok_and(|path| self.areas.iter().any(|area| path.starts_with(area)))
    }

    /// The version files that count in `dir`, the nearest first: each one's path, its text, and whether that can be edited.
    pub fn read_version_files(&self, dir: &Path) -> Vec<(String, String, bool)> {
        let folders = dir.ancestors().take_while(|folder| self.areas.iter().any(|area| folder.starts_with(area)));
        let paths = folders.flat_map(|folder| {
            VERSION_FILES.iter().filter(|name| self.tree.may_have(folder, name)).map(|name| folder.join(name))
        });
        let mut files = Vec::new();
        for path in paths {
            let Ok((target, text)) = self.read_text(&path) else { continue };
            // Only its name says how a file is read, so a link to another name stands for itself.
            let is_namesake = Path::new(&target).file_name() == path.file_name();
            files.push((if is_namesake { target } else { key(&path) }, text, is_namesake));
        }
        files
    }

    pub fn resolve_call(&mut self, dir: &Path, source: &str) -> Result<PathBuf> {
        let mut written = dir.to_owned();
        for part in Path::new(&source.replace('\\', "/")).components() {
            if part == Component::ParentDir {
                written.pop();
            } else if part != Component::CurDir {
                written.push(part);
            }
        }
        let callee = self.tree.real_path(&written)?;
        if !self.contains(&callee) {
            ensure!(self.follows_calls_out && callee == written, "it lies outside the repository");
            self.areas.push(callee.clone());
        }
        Ok(callee)
    }

    pub fn add_unreadable(&mut self, dir: &Path, problem: Finding) {
        self.unreadable.entry(key(dir)).or_default().push(problem.clone());
        self.problems.push((key(dir), problem));
    }

    pub fn cannot_read(&mut self, dir: &Path, path: &Path, error: &anyhow::Error) {
        let message = format!("This cannot be read: {}.", cause(error));
        let remedy = "Make it a readable UTF-8 file inside the repository. Nothing in it was checked or changed.";
        self.add_unreadable(dir, Place::line(&key(path), 1).manual(Builtin::Unreadable, message, remedy));
    }
}
