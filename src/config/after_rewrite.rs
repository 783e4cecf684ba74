//! `[after_rewrite.NAME]`: a command that the operator lets repositories have run on regrade's edits.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::folders::Folders;
use crate::codebase::is_word;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AllowedCommand {
    /// The program and its arguments. No shell reads them.
    pub run: Vec<String>,
    /// The files that it may change.
    #[serde(serialize_with = "as_written")]
    pub writes: Folders,
    #[serde(default)]
    pub run_in: RunIn,
    #[serde(default)]
    pub readable: Vec<PathBuf>,
    #[serde(default = "default_timeout", with = "humantime_serde")]
    pub timeout: Duration,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunIn {
    /// Once in each module that regrade has edited.
    #[default]
    Module,
    /// Once, at the top.
    Repository,
}

impl AllowedCommand {
    pub(super) fn check(&self, name: &str) -> Result<()> {
        ensure!(is_word(name), "the name of `after_rewrite.{name}` must be letters, digits, `-` or `_`");
        let has_program = self.run.first().is_some_and(|program| !program.trim().is_empty());
        ensure!(has_program, "`after_rewrite.{name}.run` must start with a program");
        ensure!(!self.writes.written().is_empty(), "`after_rewrite.{name}.writes` must list the files it may change");
        ensure!(!self.timeout.is_zero(), "`after_rewrite.{name}.timeout` must be longer than 0");
        Ok(())
    }
}

fn as_written<S: serde::Serializer>(paths: &Folders, serializer: S) -> Result<S::Ok, S::Error> {
    paths.written().serialize(serializer)
}

fn default_timeout() -> Duration {
    Duration::from_secs(2 * 60)
}
