//! What one release of a provider shows of itself: its schema, and what it answers when it is started.

use std::collections::BTreeMap;
use std::sync::Arc;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::codebase::schema::Schema;
use crate::rewrite::defaults::Unset;
use crate::rewrite::paths::Path;

pub struct Release {
    pub version: Version,
    pub schema: Arc<Schema>,
    /// By kind of block and type.
    pub answers: BTreeMap<(String, String), Answers>,
}

/// What no schema shows of one type.
#[derive(Default, Serialize, Deserialize)]
pub struct Answers {
    /// What it plans for the arguments that are left unset.
    pub defaults: Vec<(Path, Unset)>,
    /// What it says of those that are deprecated.
    pub deprecations: Vec<(Path, String)>,
}

impl Answers {
    pub fn default_at(&self, path: &[String]) -> Option<&Unset> {
        self.defaults.iter().find(|(own, _)| own == path).map(|(_, default)| default)
    }

    pub fn deprecation_at(&self, path: &[String]) -> Option<&str> {
        self.deprecations.iter().find(|(own, _)| own == path).map(|(_, text)| text.as_str())
    }
}
