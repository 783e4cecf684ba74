//! Chooses the version to move to.

use std::str::FromStr;

use anyhow::{Context, Result, bail};
use semver::Version;

use crate::codebase::{Address, parse_version};
use crate::registry::Releases;

/// A version as people type it. `3` and `3.1` stand for the newest release that starts so.
#[derive(Clone, Debug)]
pub struct Wanted {
    pub version: Version,
    precision: usize,
}

impl FromStr for Wanted {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (version, precision) = parse_version(text.trim().trim_start_matches(['v', 'V']))?;
        Ok(Self { version, precision })
    }
}

impl Wanted {
    fn matches(&self, release: &Version) -> bool {
        let numbers = |version: &Version| [version.major, version.minor, version.patch];
        numbers(release)[..self.precision] == numbers(&self.version)[..self.precision]
            && release.pre == self.version.pre
    }

    /// The target, and whether a release of that number was seen.
    pub fn resolve(&self, provider: &Address, releases: Option<&Releases>) -> Result<(Version, bool)> {
        let Some(releases) = releases else { return Ok((self.version.clone(), false)) };
        match releases.versions.iter().rfind(|release| self.matches(release)) {
            Some(release) => Ok((release.clone(), true)),
            None if releases.is_complete => {
                bail!("{provider} has no release {}; its newest is {}", self.version, newest(releases, |_| true)?)
            }
            None => Ok((self.version.clone(), false)),
        }
    }
}

pub fn newest(releases: &Releases, is_acceptable: impl Fn(&Version) -> bool) -> Result<Version> {
    releases
        .versions
        .iter()
        .rfind(|release| release.pre.is_empty() && is_acceptable(release))
        .cloned()
        .context("it has no stable release")
}
