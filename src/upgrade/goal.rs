//! What an upgrade is asked to do.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use anyhow::Result;
use semver::Version;
use serde::Serialize;

use super::dependency::{Dependency, Restrictions};
use crate::codebase::{Address, Codebase, Product, parse_version};
use crate::rewrite::{Catalog, Pack, Rule, Stage};

#[derive(Clone)]
pub enum Goal {
    /// Move versions, and rewrite the code for them. With no targets, every dependency moves to its newest release.
    Upgrade { targets: Vec<Target>, cleanup: bool, first_stage_applied: bool },
    /// Somebody else has moved the versions since `before`. Rewrite the code for whatever they moved to.
    FollowBump { before: Codebase, cleanup: bool },
    /// Run only the clean-up rules: those of [`Options::provider`], or else those of the language.
    Cleanup,
    /// Run only these rules or packs.
    Rules(Vec<String>),
}

#[derive(Clone)]
pub struct Target {
    pub dependency: Dependency,
    pub to: VersionChoice,
}

#[derive(Clone, PartialEq)]
pub enum VersionChoice {
    Newest,
    Matching(VersionPrefix),
}

/// A version as people type it. `3` and `3.1` stand for the newest release that starts so.
#[derive(Clone, PartialEq, Serialize)]
pub struct VersionPrefix {
    pub version: Version,
    precision: usize,
}

/// What holds for any goal. The roots are the worktree's scope.
#[derive(Clone, Default)]
pub struct Options {
    /// Leaves all other providers alone. It is a type or a source address, or `terraform` or `opentofu`.
    pub provider: Option<String>,
    /// The version in use, in place of the lock file's.
    pub from: Option<Version>,
    /// Ids or pack names that never run.
    pub skipped_rules: Vec<String>,
    /// A person named the release. The upgrade then goes past a module's stop, and a module may take a provider to
    /// another major.
    pub names_version: bool,
    /// On all that moves, and on what that takes along.
    pub restrictions: Restrictions,
    /// Of the calls that a goal about modules covers, only these move. Each is a folder and the name of a block.
    pub only_calls: Option<BTreeSet<(String, String)>>,
    /// Only the findings are wanted, so nothing is hashed, and nothing is held back for reaching outside the scope.
    pub is_preview: bool,
    /// By argument, why the proof did not agree with a derived edit. Callers leave it empty.
    pub objections: BTreeMap<String, String>,
}

/// A goal and its options, resolved against the worktree and the catalog. Every stage may read it.
pub struct Task<'a> {
    pub goal: &'a Goal,
    pub options: &'a Options,
    pub catalog: &'a Catalog,
    /// The modules that were asked for.
    pub asked: BTreeSet<&'a str>,
    /// Those that may be edited: the same, or in a preview all.
    pub scope: BTreeSet<&'a str>,
    /// The ids of the rules that run although no move of a version calls for them.
    pub chosen: BTreeSet<&'a str>,
}

impl Goal {
    pub fn upgrade(targets: Vec<Target>) -> Self {
        Self::Upgrade { targets, cleanup: false, first_stage_applied: false }
    }
}

impl Target {
    pub fn provider(provider: &Address, to: &Version) -> Self {
        let to = VersionChoice::Matching(VersionPrefix { version: to.clone(), precision: 3 });
        Self { dependency: Dependency::Provider(provider.to_string()), to }
    }
}

impl VersionPrefix {
    /// Whether it has all three numbers.
    pub fn is_whole(&self) -> bool {
        self.precision == 3
    }

    pub fn matches(&self, release: &Version) -> bool {
        let numbers = |version: &Version| [version.major, version.minor, version.patch];
        numbers(release)[..self.precision] == numbers(&self.version)[..self.precision]
            && release.pre == self.version.pre
    }
}

impl FromStr for VersionPrefix {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (version, precision) = parse_version(text.trim().trim_start_matches(['v', 'V']))?;
        Ok(Self { version, precision })
    }
}

impl<'a> Task<'a> {
    pub fn targets(&self) -> &'a [Target] {
        if let Goal::Upgrade { targets, .. } = self.goal { targets } else { &[] }
    }

    pub fn moves_versions(&self) -> bool {
        matches!(self.goal, Goal::Upgrade { .. } | Goal::FollowBump { .. })
    }

    pub fn moves_everything(&self) -> bool {
        self.moves_versions() && self.targets().is_empty() && self.options.provider.is_none()
    }

    /// Terraform or OpenTofu, where that is named in place of a provider.
    pub fn program(&self) -> Option<Product> {
        Product::named(self.options.provider.as_ref()?)
    }

    /// Whether `name` means the provider, by the source address that it has in the code or by another that it had.
    pub fn is_called(&self, provider: &Address, name: &str) -> bool {
        let current = self.catalog.current_source(provider);
        provider.is_called(name)
            || (name.contains('/') && name.parse().is_ok_and(|named| self.catalog.current_source(&named) == current))
    }

    /// Whether regrade itself is to move the provider's version.
    pub fn upgrades(&self, provider: &Address) -> bool {
        let is_target =
            |it: &Target| matches!(&it.dependency, Dependency::Provider(name) if self.is_called(provider, name.trim()));
        matches!(self.goal, Goal::Upgrade { .. })
            && !self.skips_provider(provider)
            && self.options.provider.as_ref().is_none_or(|name| self.is_called(provider, name.trim()))
            && (self.targets().is_empty() || self.targets().iter().any(is_target))
    }

    /// By any of its addresses. The code still follows a version that somebody else has moved.
    pub fn skips_provider(&self, provider: &Address) -> bool {
        let restrictions = &self.options.restrictions;
        matches!(self.goal, Goal::Upgrade { .. })
            && (restrictions.skips(provider) || restrictions.skips(self.catalog.current_source(provider)))
    }

    pub fn adds_cleanup(&self) -> bool {
        matches!(self.goal, Goal::Upgrade { cleanup: true, .. } | Goal::FollowBump { cleanup: true, .. })
    }

    pub fn before_bump(&self) -> Option<&'a Codebase> {
        if let Goal::FollowBump { before, .. } = self.goal { Some(before) } else { None }
    }

    pub fn skips(&self, pack: &Pack, rule: &Rule) -> bool {
        self.options.skipped_rules.iter().any(|it| rule.id.eq_ignore_ascii_case(it) || pack.provider.is_called(it))
    }

    /// Whether the rule is of that `stage`, and runs on the way to `target`.
    pub fn runs(&self, pack: &Pack, rule: &Rule, stage: Stage, target: &Version) -> bool {
        rule.stage == stage && rule.applies_at(target) && !self.skips(pack, rule)
    }
}
