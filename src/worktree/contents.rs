//! What is in a folder that a command works in. That command is not trusted, and may have left a process running.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nix::fcntl::{OFlag, openat};
use nix::sys::stat::Mode;
use sha2::{Digest, Sha256};

use super::file_tree::{MAX_FILE_BYTES, walk};

const MAX_ENTRIES: usize = 1_000_000;

pub struct Contents {
    /// Held open, so that nothing else can take its place.
    folder: File,
    path: PathBuf,
}

#[derive(PartialEq)]
pub enum Content {
    /// With its length, and the digest of as much as regrade would read.
    File(u64, Vec<u8>),
    Link(PathBuf),
    Other,
}

impl Contents {
    /// Before the command runs.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { folder: File::open(path)?, path: path.to_owned() })
    }

    /// All but the folders, by path from the top.
    pub fn list(&self) -> Result<BTreeMap<PathBuf, Content>> {
        ensure!(self.path.symlink_metadata().is_ok_and(|it| it.is_dir()), "it removed the repository's folder");
        let mut all = BTreeMap::new();
        for (index, entry) in walk(&self.path, |_| true).enumerate() {
            ensure!(index < MAX_ENTRIES, "there are more than {MAX_ENTRIES} files");
            let entry = entry?;
            let path = entry.path().strip_prefix(&self.path)?;
            let content = match entry.file_type() {
                kind if kind.is_dir() => continue,
                kind if kind.is_symlink() => Content::Link(fs::read_link(entry.path())?),
                kind if kind.is_file() => {
                    Content::File(entry.metadata()?.len(), Sha256::digest(self.start_of(path)?).to_vec())
                }
                _ => Content::Other,
            };
            all.insert(path.to_owned(), content);
        }
        Ok(all)
    }

    pub fn text(&self, path: &Path) -> Result<String> {
        let bytes = self.start_of(path)?;
        ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "is larger than {} MiB", MAX_FILE_BYTES >> 20);
        String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).context("is not UTF-8 text")
    }

    /// No link is followed on the way, since regrade can read files that the command cannot.
    fn start_of(&self, path: &Path) -> Result<Vec<u8>> {
        let flags = OFlag::O_RDONLY | OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC;
        let mut file = self.folder.try_clone()?;
        for name in path {
            file = openat(&file, name, flags, Mode::empty()).context("a file cannot be read")?.into();
        }
        let mut bytes = Vec::new();
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
