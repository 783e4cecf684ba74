//! What an upgrade is asked to do.

use semver::Version;

use super::Wanted;
use crate::codebase::Codebase;
use crate::rewrite::{Pack, Rule};

#[derive(Default)]
pub struct Request {
    /// A type or a source address. Without one, every provider.
    pub provider: Option<String>,
    pub to: Option<Wanted>,
    pub from: Option<Version>,
    /// Ids or pack names. With any, only these run and no version moves.
    pub rules: Vec<String>,
    /// Ids or pack names that never run.
    pub skipped_rules: Vec<String>,
    pub cleanup: bool,
    /// Only the clean-up rules run, and no version moves: those of `provider`, or without one those of the language.
    pub only_cleanup: bool,
    /// Confirms that the stage `first` has been applied.
    pub applied: bool,
    /// The code before somebody else moved the versions. The target is then whatever they moved to.
    pub bumped_from: Option<Codebase>,
    /// Only the findings are wanted, so nothing is hashed, and nothing is held back for reaching outside the folder.
    pub is_preview: bool,
}

impl Request {
    pub(super) fn moves_versions(&self) -> bool {
        self.rules.is_empty() && !self.only_cleanup
    }

    pub(super) fn skips(&self, pack: &Pack, rule: &Rule) -> bool {
        self.skipped_rules.iter().any(|name| rule.id.eq_ignore_ascii_case(name) || pack.provider.is_called(name))
    }
}
