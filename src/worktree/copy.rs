//! The scratch copy that terraform works in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Worktree, walk};

/// Copies every file, since code may read any with `file()`. Links that leave the repository are left out.
pub fn copy_to(worktree: &Worktree, destination: &Path) -> Result<()> {
    copy(&worktree.root, &worktree.areas, destination)
}

/// The same, for a module's package.
pub fn copy_folder(folder: &Path, destination: &Path) -> Result<()> {
    let folder = fs::canonicalize(folder)?;
    copy(&folder, std::slice::from_ref(&folder), destination)
}

fn copy(root: &Path, areas: &[PathBuf], destination: &Path) -> Result<()> {
    // Cargo, pip and others tag the folders that they can rebuild.
    let entries = areas.iter().flat_map(|area| walk(area, |dir| !dir.join("CACHEDIR.TAG").exists()));
    // What cannot be listed was reported when the code was read.
    for entry in entries.flatten() {
        let relative = entry.path().strip_prefix(root)?;
        let copy = destination.join(relative);
        let copied = if entry.file_type().is_dir() {
            fs::create_dir_all(&copy)
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &copy).map(drop)
        } else if let Some(target) = link_target(root, areas, entry.path()).filter(|_| !copy.is_symlink()) {
            std::os::unix::fs::symlink(destination.join(target), &copy)
        } else {
            Ok(())
        };
        copied.with_context(|| format!("cannot copy {}", relative.display()))?;
    }
    Ok(())
}

fn link_target(root: &Path, areas: &[PathBuf], link: &Path) -> Option<PathBuf> {
    let target = fs::canonicalize(link)
        .ok()
        .filter(|target| link.is_symlink() && areas.iter().any(|area| target.starts_with(area)))?;
    Some(target.strip_prefix(root).ok()?.to_owned())
}
