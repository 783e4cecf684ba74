//! The files on disk: where a repository ends, reading it, copying it, and writing an upgrade back.
//! Nothing is read or written through a link that leaves the repository.
//!
//! `load` reads the modules, helped by `file_tree` and `terragrunt`. `write` replaces files under a `lock` and a `journal`,
//! from which `recover` works after a kill. `contents` shows what a command has done to a copy.

mod contents;
mod copy;
mod file_tree;
mod journal;
mod load;
mod lock;
mod origin;
mod recover;
mod terragrunt;
mod write;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub use contents::{Content, Contents};
pub use copy::{Entry, Listing, copy_folder};
pub use file_tree::{TooManyModules, is_code};
pub use journal::Answer;
pub use lock::Lock;
pub use origin::{ForgeAccess, Origin};
pub use recover::{Finished, recover};
pub use write::{Written, write_all};

use crate::codebase::Codebase;
use crate::finding::Finding;
use crate::rewrite::PackFiles;

#[derive(Clone)]
pub struct Worktree {
    /// What paths are relative to.
    pub root: PathBuf,
    pub codebase: Codebase,
    /// The modules under the folder that was asked for, and the local modules they call. Sorted.
    pub scope: Vec<String>,
    /// What could not be read, by module.
    pub problems: Vec<(String, Finding)>,
    pub origin: Origin,
    /// The journals and staged files of upgrades that were killed, or are writing now.
    pub leftovers: Vec<PathBuf>,
    /// The folders that make up the repository.
    areas: Vec<PathBuf>,
}

impl Worktree {
    /// The repository is the git work tree around `dir`. Without one, it is `dir` and the local modules it calls.
    pub fn around(dir: &Path) -> Result<Self> {
        let dir = fs::canonicalize(dir).with_context(|| format!("cannot open {}", dir.display()))?;
        ensure!(dir.is_dir(), "{} is a file; give the folder that holds it", dir.display());
        match dir.ancestors().find(|folder| folder.join(".git").exists()) {
            Some(repository) => load::load(repository, &dir, false),
            None => load::load(&dir, &dir, true),
        }
    }

    /// The repository is `top`, and `dir` lies in it.
    pub fn within(top: &Path, dir: &Path) -> Result<Self> {
        let open = |dir: &Path| fs::canonicalize(dir).with_context(|| format!("cannot open {}", dir.display()));
        load::load(&open(top)?, &open(dir)?, false)
    }

    /// The repository is `dir` and nothing else.
    pub fn exactly(dir: &Path) -> Result<Self> {
        let dir = fs::canonicalize(dir).with_context(|| format!("cannot open {}", dir.display()))?;
        load::load(&dir, &dir, false)
    }

    pub fn is_in_scope(&self, dir: &str) -> bool {
        self.scope.binary_search_by(|asked| asked.as_str().cmp(dir)).is_ok()
    }
}

/// The `.hcl` and `.md` files under a folder of rule packs.
pub fn read_pack_files(dir: &Path) -> Result<PackFiles> {
    let mut files = PackFiles::new();
    for entry in file_tree::walk(dir, |_| true) {
        let path = entry.with_context(|| format!("cannot read the rule packs in {}", dir.display()))?.into_path();
        if path.extension().is_some_and(|extension| extension == "hcl" || extension == "md") {
            let text = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
            files.insert(path.display().to_string(), text.into());
        }
    }
    ensure!(files.keys().any(|path| path.ends_with(".hcl")), "there is no rule pack (*.hcl) in {}", dir.display());
    Ok(files)
}
