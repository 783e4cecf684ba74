//! Folders of a repository, as settings name them.

use anyhow::{Result, ensure};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::finding::code;

/// Globs from the top of the repository. Each stands for a folder and all that is under it.
#[derive(Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Folders(GlobSet, Vec<String>);

impl Folders {
    pub fn written(&self) -> &[String] {
        &self.1
    }

    pub fn contains(&self, dir: &str) -> bool {
        let mut lineage = std::iter::successors(Some(dir), |dir| (*dir != ".").then(|| crate::codebase::parent(dir)));
        lineage.any(|folder| self.0.is_match(folder) && (folder != "." || dir == "."))
    }
}

impl TryFrom<Vec<String>> for Folders {
    type Error = anyhow::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self> {
        let globs = patterns.iter().map(|written| {
            let pattern = written.trim().replace('\\', "/");
            let pattern = pattern.trim_start_matches("./").trim_matches('/');
            // `legacy/**` is meant to hold `legacy` itself.
            let pattern = pattern.strip_suffix("/**").unwrap_or(pattern);
            ensure!(!pattern.starts_with('!'), "{} cannot be negated", code(written));
            let pattern = if pattern.is_empty() { "." } else { pattern };
            Ok(GlobBuilder::new(pattern).literal_separator(true).case_insensitive(true).build()?)
        });
        Ok(Self(GlobSet::new(globs.collect::<Result<Vec<_>>>()?)?, patterns))
    }
}
