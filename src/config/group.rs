//! A `[[group]]` of root modules, and the keys that it or a table for minors or majors may set.

use std::time::Duration;

use serde::Deserialize;
use toml::Spanned;

use super::folders::Folders;
use super::schedule::Schedule;

/// A key that is unset is taken from the next wider table.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Overrides {
    pub(super) auto_merge: Option<bool>,
    pub(super) schedule: Option<Schedule>,
    pub(super) reviewers: Option<Vec<String>>,
    #[serde(with = "humantime_serde")]
    pub(super) soak: Option<Duration>,
    pub(super) wait_for_apply: Option<bool>,
}

#[derive(Deserialize)]
#[serde(from = "WrittenGroup")]
pub struct Group {
    pub name: Spanned<String>,
    pub paths: Folders,
    pub(super) for_all: Overrides,
    pub(super) for_minors: Overrides,
    pub(super) for_majors: Overrides,
}

/// serde cannot both flatten [`Overrides`] and refuse unknown keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenGroup {
    name: Spanned<String>,
    paths: Folders,
    auto_merge: Option<bool>,
    schedule: Option<Schedule>,
    reviewers: Option<Vec<String>>,
    #[serde(default, with = "humantime_serde")]
    soak: Option<Duration>,
    wait_for_apply: Option<bool>,
    #[serde(default)]
    for_minors: Overrides,
    #[serde(default)]
    for_majors: Overrides,
}

impl From<WrittenGroup> for Group {
    fn from(written: WrittenGroup) -> Self {
        let WrittenGroup { name, paths, auto_merge, schedule, reviewers, soak, wait_for_apply, .. } = written;
        let for_all = Overrides { auto_merge, schedule, reviewers, soak, wait_for_apply };
        Self { name, paths, for_all, for_minors: written.for_minors, for_majors: written.for_majors }
    }
}
