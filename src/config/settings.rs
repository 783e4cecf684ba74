//! A repository's `.regrade.toml`, laid over the operator's `[defaults]`. Nothing here raises the proof level or reaches a secret.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use semver::Version;
use serde::Deserialize;
use toml::Spanned;

use super::folders::Folders;
use super::group::{Group, Overrides};
use super::schedule::Schedule;
use super::template::{MessageTemplate, TitleTemplate};
use super::{from_toml, line_at};
use crate::codebase::{Address, Constraint, is_word, parse_version};
use crate::finding::code;
use crate::rewrite::Catalog;
use crate::upgrade::{Dependency, Restrictions};

pub const SETTINGS_FILE: &str = ".regrade.toml";

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub observe: bool,
    pub skip_paths: Folders,
    pub skip_fixtures: bool,
    skip_providers: Vec<ProviderName>,
    skip_modules: Vec<ModuleName>,
    skip_rules: Vec<Spanned<String>>,
    ceilings: BTreeMap<ProviderName, Ceiling>,
    module_ceilings: BTreeMap<ModuleName, Ceiling>,
    pub majors: bool,
    pub minors: bool,
    pub modules: bool,
    pub cleanup: bool,
    pub split: Split,
    #[serde(rename = "group")]
    pub groups: Vec<Group>,
    pub combine_minors: bool,
    provider_groups: BTreeMap<ProviderGroupName, Vec<Spanned<ProviderName>>>,
    pub(super) schedule: Schedule,
    #[serde(with = "humantime_serde")]
    pub(super) soak: Duration,
    pub(super) wait_for_apply: Option<bool>,
    pub(super) for_minors: Overrides,
    pub(super) for_majors: Overrides,
    #[serde(with = "humantime_serde")]
    pub min_release_age: Duration,
    pub max_open: u32,
    pub labels: Vec<String>,
    pub(super) reviewers: Vec<String>,
    pub title: Option<TitleTemplate>,
    pub commit_message: Option<MessageTemplate>,
    pub sign_off: bool,
    /// Names of the operator's commands.
    pub after_rewrite: Vec<String>,
    pub review: bool,
    pub replay_commits: bool,
    /// E-mail addresses.
    pub bot_authors: Vec<String>,
    pub(super) auto_merge: bool,
    workspaces: BTreeMap<FolderGlob, Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Split {
    Repository,
    Directory,
}

/// One that [`Folders`] takes.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct FolderGlob(String);

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct ProviderName(String);

/// It is part of a branch's name.
#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct ProviderGroupName(String);

#[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct ModuleName(String);

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
enum Ceiling {
    /// `5` allows any 5.x, and `5.1` any 5.1.x. With how many numbers were written.
    UpTo(Version, usize),
    Within(Constraint),
}

impl Settings {
    /// A key in the file takes the place of the default. Only the ceilings are merged, name by name.
    pub fn read(file: &[u8], defaults: &toml::Table, catalog: &Catalog) -> Result<Self> {
        let text = std::str::from_utf8(file).ok().filter(|text| !text.contains('\0'));
        let text = text.context("line 1: the file is not saved as UTF-8")?;
        let at_line =
            |(offset, problem): (usize, anyhow::Error)| problem.context(format!("line {}", line_at(text, offset)));
        from_toml::<Self>(text)?.check(catalog).map_err(at_line)?;
        let mut merged = defaults.clone();
        for (key, value) in from_toml::<toml::Table>(text)? {
            match (merged.get_mut(&key), value) {
                (Some(toml::Value::Table(old)), toml::Value::Table(new)) if key.ends_with("ceilings") => {
                    old.extend(new)
                }
                (_, value) => _ = merged.insert(key, value),
            }
        }
        // Through text, since a table does not hand TOML's own times on as they are.
        from_toml(&merged.to_string())
    }

    /// What the types cannot say. The error comes with its offset in the file.
    pub fn check(&self, catalog: &Catalog) -> Result<(), (usize, anyhow::Error)> {
        for name in &self.skip_rules {
            catalog.named(name.get_ref()).map_err(|error| (name.span().start, error))?;
        }
        for (index, Group { name, .. }) in self.groups.iter().enumerate() {
            let (offset, name) = (name.span().start, name.get_ref());
            let check = || {
                ensure!(is_word(name), "the group name {} must be letters, digits, `-` or `_`", code(name));
                let is_taken = self.groups[..index].iter().any(|other| other.name.get_ref().eq_ignore_ascii_case(name));
                ensure!(!is_taken, "two groups are called {}", code(name));
                ensure!(!name.eq_ignore_ascii_case(Self::REST), "{} is kept for what is in no group", code(name));
                ensure!(self.split == Split::Repository, "groups do not go with `split = \"directory\"`");
                Ok(())
            };
            check().map_err(|error| (offset, error))?;
        }
        let mut grouped = BTreeSet::new();
        for name in self.provider_groups.values().flatten() {
            if !grouped.insert(name.get_ref().0.to_lowercase()) {
                return Err((name.span().start, anyhow!("`provider_groups` has {} twice", code(&name.get_ref().0))));
            }
        }
        Ok(())
    }

    /// The last group, which holds what no other does.
    pub const REST: &str = "rest";

    pub fn skipped_rules(&self) -> Vec<String> {
        self.skip_rules.iter().map(|name| name.get_ref().clone()).collect()
    }

    pub fn skips(&self, provider: &Address) -> bool {
        self.skip_providers.iter().any(|name| provider.is_called(&name.0))
    }

    pub fn allows(&self, provider: &Address, version: &Version) -> bool {
        self.ceilings.iter().all(|(name, ceiling)| !provider.is_called(&name.0) || ceiling.allows(version))
    }

    /// What is skipped or capped.
    pub fn restrictions(&self) -> Restrictions {
        let provider = |name: &ProviderName| Dependency::Provider(name.0.clone());
        let module = |name: &ModuleName| Dependency::Module(name.0.clone());
        let mut restrictions = Restrictions::default();
        restrictions.skipped_providers.extend(self.skip_providers.iter().map(|name| name.0.clone()));
        for skipped in self.skip_providers.iter().map(provider).chain(self.skip_modules.iter().map(module)) {
            restrictions.add(skipped, |_| false);
        }
        let of_providers = self.ceilings.iter().map(|(name, ceiling)| (provider(name), ceiling.clone()));
        let of_modules = self.module_ceilings.iter().map(|(name, ceiling)| (module(name), ceiling.clone()));
        for (capped, ceiling) in of_providers.chain(of_modules) {
            restrictions.add(capped, move |release| ceiling.allows(release));
        }
        restrictions
    }

    /// Those that are listed for the root.
    pub fn workspaces(&self, root: &str) -> impl Iterator<Item = String> {
        let holds = |glob: &FolderGlob| Folders::try_from(vec![glob.0.clone()]).is_ok_and(|paths| paths.contains(root));
        let lists = self.workspaces.iter().filter(move |(glob, _)| holds(glob));
        lists.flat_map(|(_, names)| names).map(|name| name.trim().to_owned())
    }

    /// The name of the first of `provider_groups` that has it.
    pub fn provider_group(&self, provider: &Address) -> Option<&str> {
        let has_it = |names: &[Spanned<ProviderName>]| names.iter().any(|name| provider.is_called(&name.get_ref().0));
        self.provider_groups.iter().find(|(_, names)| has_it(names)).map(|(group, _)| group.0.as_str())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            observe: false,
            skip_paths: Folders::default(),
            skip_fixtures: true,
            skip_providers: Vec::new(),
            skip_modules: Vec::new(),
            skip_rules: Vec::new(),
            ceilings: BTreeMap::new(),
            module_ceilings: BTreeMap::new(),
            majors: true,
            minors: true,
            modules: true,
            cleanup: true,
            split: Split::Repository,
            groups: Vec::new(),
            combine_minors: true,
            provider_groups: BTreeMap::new(),
            schedule: Schedule::default(),
            soak: Duration::ZERO,
            wait_for_apply: None,
            for_minors: Overrides::default(),
            for_majors: Overrides::default(),
            min_release_age: Duration::ZERO,
            max_open: 5,
            labels: Vec::new(),
            reviewers: Vec::new(),
            title: None,
            commit_message: None,
            sign_off: false,
            after_rewrite: Vec::new(),
            review: false,
            replay_commits: true,
            bot_authors: Vec::new(),
            auto_merge: false,
            workspaces: BTreeMap::new(),
        }
    }
}

impl TryFrom<String> for FolderGlob {
    type Error = anyhow::Error;

    fn try_from(glob: String) -> Result<Self> {
        Folders::try_from(vec![glob.clone()]).map(|_| Self(glob))
    }
}

impl TryFrom<String> for Split {
    type Error = anyhow::Error;

    fn try_from(word: String) -> Result<Self> {
        match word.trim().to_lowercase().as_str() {
            "repository" => Ok(Self::Repository),
            "directory" => Ok(Self::Directory),
            _ => bail!("`split` is \"repository\" or \"directory\", not {}", code(word)),
        }
    }
}

impl TryFrom<String> for ProviderName {
    type Error = anyhow::Error;

    fn try_from(name: String) -> Result<Self> {
        name.trim().parse::<Address>()?;
        Ok(Self(name.trim().to_owned()))
    }
}

impl TryFrom<String> for ProviderGroupName {
    type Error = anyhow::Error;

    fn try_from(name: String) -> Result<Self> {
        let is_name = is_word(&name) && name.split('-').all(|part| !part.is_empty());
        ensure!(is_name, "the group name {} must be letters, digits or `_`, with single `-` between them", code(&name));
        Ok(Self(name))
    }
}

impl TryFrom<String> for ModuleName {
    type Error = anyhow::Error;

    fn try_from(name: String) -> Result<Self> {
        let name = name.trim();
        let is_name = name.starts_with(char::is_alphanumeric) && !name.contains([' ', '*']);
        ensure!(is_name, "{} is not a remote module's name or source, such as \"vpc\" or \"acme/vpc/aws\"", code(name));
        Ok(Self(name.to_owned()))
    }
}

impl Ceiling {
    fn allows(&self, version: &Version) -> bool {
        let numbers = |version: &Version| [version.major, version.minor, version.patch];
        match self {
            Self::UpTo(top, precision) => numbers(version)[..*precision] <= numbers(top)[..*precision],
            Self::Within(constraint) => constraint.allows(version),
        }
    }
}

impl TryFrom<String> for Ceiling {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let bare = parse_version(text.trim().trim_start_matches(['v', 'V']).trim_end_matches(".x"));
        let constraint = || text.parse().ok().filter(|constraint: &Constraint| !constraint.is_empty());
        let ceiling = bare.ok().map(|(top, precision)| Self::UpTo(top, precision));
        let ceiling = ceiling.or_else(|| constraint().map(Self::Within));
        ceiling.with_context(|| format!("{} is not a ceiling such as \"5\", \"5.80\" or \"< 6.0\"", code(&text)))
    }
}
