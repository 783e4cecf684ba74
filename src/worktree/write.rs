//! Writes all of an upgrade's files, or none.

use std::collections::BTreeSet;
use std::fs::{self, OpenOptions, Permissions};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::file_tree::is_code;
use super::journal::{Answer, JOURNAL, Journal, RESTORED, Replacement, STAGED, beside, remove};
use super::lock::Lock;
use crate::codebase::{Codebase, LOCK_FILE, Module, Requirements};
use crate::finding::printable;

const CHANGED: &str = "it changed after regrade read it";

/// Files that are in place. Until this is closed, the next run repeats their upgrade's answer.
pub struct Written {
    pub(super) journals: Vec<PathBuf>,
    pub(super) _lock: Lock,
}

impl Written {
    /// Call it once the answer has been given.
    pub fn close(self) -> Result<()> {
        self.journals.iter().try_for_each(|path| remove(path))
    }
}

/// Brings the files under `root` from the state `before` to the state `after`. `lock` is on `root`.
pub fn write_all(root: &Path, before: &Codebase, after: &Codebase, answer: Answer, lock: Lock) -> Result<Written> {
    let mut paths: Vec<&str> = after.changed_since(before).collect();
    ensure_as_read(root, before, &paths)?;
    // Even if the journal is deleted, no version has then moved without its code.
    paths.sort_by_cached_key(|path| (path.ends_with(LOCK_FILE), has_constraint(after, path)));
    let replacement = |path: &&str| Replacement {
        path: root.join(path),
        before: before.text(path).map(str::to_owned),
        after: after.text(path).unwrap_or_default().to_owned(),
    };
    let Some(mut journal) = Journal::new(paths.iter().map(replacement).collect(), answer) else {
        return Ok(Written { journals: Vec::new(), _lock: lock });
    };
    if let Err(error) = prepare(&mut journal, &paths) {
        remove_staged(&journal)?;
        return Err(error);
    }
    for (count, target) in journal.targets().enumerate() {
        if let Err(error) = fs::rename(beside(&target, STAGED), &target) {
            let texts = journal.targets().zip(&journal.files).map(|(target, file)| (target, file.before.clone()));
            take_back(&journal, texts.take(count).collect()).with_context(|| {
                format!("cannot write {}: {error}; the next `regrade upgrade` starts again", paths[count])
            })?;
            bail!("cannot write {}; nothing was changed: {error}", paths[count]);
        }
    }
    Ok(Written { journals: vec![journal.path()], _lock: lock })
}

/// The journal comes last. While it exists, a file that is still staged has therefore not been replaced.
fn prepare(journal: &mut Journal, paths: &[&str]) -> Result<()> {
    for ((target, file), path) in journal.targets().zip(&journal.files).zip(paths) {
        stage(&target, STAGED, &file.after).with_context(|| format!("cannot write {path}; nothing was changed"))?;
    }
    journal.create().with_context(|| format!("cannot write {}; nothing was changed", journal.path().display()))
}

fn has_constraint(code: &Codebase, path: &str) -> bool {
    let requirements = Requirements::read(code.file(path).as_slice());
    requirements.providers.values().any(|requirement| !requirement.versions.is_empty())
}

/// A file that was saved meanwhile has not been through the rules, even if the upgrade does not edit it.
fn ensure_as_read(root: &Path, code: &Codebase, changed: &[&str]) -> Result<()> {
    let failed = |path: &str| format!("cannot write {}; nothing was changed", printable(path));
    for path in changed {
        ensure_text(&root.join(path), code.text(path)).with_context(|| failed(path))?;
    }
    let changed: BTreeSet<&str> = changed.iter().copied().collect();
    let holders = code.modules_in(changed.iter().flat_map(|path| code.holders(path)));
    let trees = Module::with_all_callers_of(holders.collect()).into_iter().flat_map(Module::tree);
    for module in code.modules_in(trees.map(|module| module.dir).collect::<BTreeSet<&str>>()) {
        for path in module.paths().filter(|path| !changed.contains(path)) {
            let checked = ensure_text(&root.join(path), code.text(path));
            checked.with_context(|| format!("cannot upgrade {}; nothing was changed", printable(path)))?;
        }
        for entry in fs::read_dir(root.join(module.dir))?.flatten() {
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let is_new = is_code(&entry.file_name().to_string_lossy()) && !module.outline.names.contains(&name);
            ensure!(
                !is_new || entry.path().is_dir(),
                "{} was added after regrade read its folder; nothing was changed",
                entry.path().display()
            );
        }
    }
    let targets: Vec<PathBuf> = changed.iter().map(|path| root.join(path)).collect();
    let folders: BTreeSet<&Path> = targets.iter().flat_map(|target| target.ancestors().skip(1)).collect();
    for journal in folders.iter().filter_map(|folder| Journal::read(&folder.join(JOURNAL)).ok().flatten()) {
        let overlaps = journal.targets().any(|target| target.parent().is_some_and(|dir| folders.contains(dir)));
        ensure!(!overlaps, "another upgrade was interrupted here meanwhile; nothing was changed, so run this again");
    }
    Ok(())
}

fn ensure_text(target: &Path, expected: Option<&str>) -> Result<()> {
    match fs::symlink_metadata(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => ensure!(expected.is_none(), CHANGED),
        found => ensure!(found?.is_file() && Some(&fs::read(target)?[..]) == expected.map(str::as_bytes), CHANGED),
    }
    Ok(())
}

/// Puts `text` beside `target`, with its permissions.
fn stage(target: &Path, suffix: &str, text: &str) -> Result<PathBuf> {
    let permissions = fs::metadata(target).map_or(Permissions::from_mode(0o644), |metadata| metadata.permissions());
    let staged = beside(target, suffix);
    remove(&staged)?;
    let mut file = OpenOptions::new().write(true).create_new(true).mode(0o600).open(&staged)?;
    file.write_all(text.as_bytes())?;
    file.set_permissions(permissions)?;
    Ok(staged)
}

/// Replaces one file in one step, whatever is staged for it. `None` deletes it.
pub(super) fn replace(target: &Path, text: Option<&str>) -> Result<()> {
    let Some(text) = text else { return remove(target) };
    let replaced = stage(target, RESTORED, text).and_then(|staged| Ok(fs::rename(staged, target)?));
    replaced.with_context(|| format!("cannot write {}", target.display()))
}

/// Gives files the `texts` that they have without the upgrade, versions first. A kill may cut this short too.
pub(super) fn take_back(journal: &Journal, texts: Vec<(PathBuf, Option<String>)>) -> Result<()> {
    for (target, text) in texts.iter().rev() {
        replace(target, text.as_deref())?;
    }
    remove(&journal.path())?;
    remove_staged(journal)
}

pub(super) fn remove_staged(journal: &Journal) -> Result<()> {
    journal.targets().try_for_each(|target| remove(&beside(&target, STAGED)))
}
