//! Adds to an upgrade the files that a command wrote after the rewrite, so that they are proved and committed with it.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};

use super::Upgrade;
use crate::codebase::{LOCK_FILE, file_name, is_test, parent, parse_file};
use crate::finding::{Builtin, Finding, Outcome, Place, code};
use crate::worktree::is_code;

#[derive(Serialize, Deserialize)]
pub struct WrittenFile {
    pub path: String,
    /// Before the upgrade. `None` for a new file.
    pub old: Option<String>,
    pub new: String,
}

impl Upgrade {
    /// The folders of the modules with an edit in their own code.
    pub fn edited_modules(&self) -> BTreeSet<String> {
        let code = self.changed_files().into_iter().filter(|path| !is_test(path));
        let dirs = code.flat_map(|path| self.after.holders(path));
        self.after.modules_in(dirs).map(|module| module.dir.to_owned()).collect()
    }

    /// Adds all of the files, or none.
    pub fn add_written(&mut self, command: &str, files: Vec<WrittenFile>) -> Result<()> {
        let (mut before, mut after) = (self.before.clone(), self.after.clone());
        for WrittenFile { path, old, new } in &files {
            if let (Some(old), None) = (old, before.text(path)) {
                before.set_text(path, old.clone());
            }
            let is_parsed = after.file(path).is_some_and(|file| !file.document.body.items.is_empty());
            if is_parsed || is_code(file_name(path)) || (file_name(path) == LOCK_FILE && after.file(path).is_some()) {
                let document = parse_file(path, new.clone());
                after.set(path, document.map_err(|_| anyhow!("it left {} so that it cannot be parsed", code(path)))?);
            } else {
                after.set_text(path, new.clone());
            }
        }
        (self.before, self.after) = (before, after);
        for WrittenFile { path, old, .. } in files {
            // A module may read any file in its folder, but hardly its documentation.
            let mut dirs = std::iter::successors(Some(parent(&path)), |dir| (*dir != ".").then(|| parent(dir)));
            let module = dirs.find(|dir| self.after.module(dir).is_some()).filter(|_| !path.ends_with(".md"));
            self.written_in.extend(module.map(str::to_owned));
            let message = format!("{} {} this file.", code(command), if old.is_some() { "changed" } else { "added" });
            self.report_on_whole(Place::line(&path, 1).finding(
                Builtin::AfterRewrite.id(),
                Outcome::Rewritten,
                message,
            ));
        }
        Ok(())
    }

    /// For a finding that is about no one module.
    pub fn report_on_whole(&mut self, finding: Finding) {
        self.on_whole.push(finding);
    }
}
