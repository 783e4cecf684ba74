//! The service's configuration file. `config.example.toml` explains each key.
//!
//! `proof`, `registry` and `after_rewrite` read the tables of those names.
//! `settings` is what a repository may set itself, with `folders`, `group`, `schedule` and `template` as its parts.
//! `policy` says which of them hold for one pull request.

mod after_rewrite;
mod folders;
mod group;
mod policy;
mod proof;
mod registry;
mod schedule;
mod secret;
mod settings;
mod template;

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;
use url::Url;

pub use after_rewrite::{AllowedCommand, RunIn};
pub use policy::Policy;
pub use proof::{DEFAULT_TIMEOUT, PlanGrant, Proof};
pub use secret::Secret;
pub use settings::{SETTINGS_FILE, Settings, Split};

use crate::registry::{Allowed, Downloads};

/// The forge that `--repo` adds.
pub const COMMAND_LINE_FORGE: &str = "command-line";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub server: Server,
    pub database: Database,
    #[serde(rename = "forge")]
    pub forges: Vec<Forge>,
    pub proof: Proof,
    pub upgrade: Upgrade,
    pub after_rewrite: BTreeMap<String, AllowedCommand>,
    pub limits: Limits,
    pub allow: Allowed,
    #[serde(rename = "registry")]
    pub registries: Vec<registry::Registry>,
    pub download: Downloads,
    pub defaults: Settings,
    /// `defaults` as it was written, for a repository's file to be laid over.
    #[serde(skip)]
    pub written_defaults: toml::Table,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    pub listen: SocketAddr,
    pub public_url: Option<Url>,
    pub data_dir: PathBuf,
    pub admin_token: Option<Secret>,
    #[serde(with = "humantime_serde")]
    pub rescan_every: Duration,
    pub workers: NonZeroUsize,
    pub metrics_listen: Option<SocketAddr>,
    pub cache_size: ByteSize,
    #[serde(with = "humantime_serde")]
    pub keep_runs: Duration,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Database {
    pub url: Option<Secret>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forge {
    pub name: String,
    pub kind: ForgeKind,
    pub url: Option<Url>,
    pub api_url: Option<Url>,
    pub token: Option<Secret>,
    pub app_id: Option<u64>,
    pub private_key: Option<Secret>,
    pub webhook_secret: Option<Secret>,
    pub client_id: Option<String>,
    pub client_secret: Option<Secret>,
    #[serde(default)]
    pub repositories: Vec<String>,
    #[serde(default = "default_write_interval", with = "humantime_serde")]
    pub write_interval: Duration,
    #[serde(default)]
    pub verified_commits: bool,
}

/// What GitHub asks for, and what keeps within GitLab's 60 notes a minute.
fn default_write_interval() -> Duration {
    Duration::from_secs(1)
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// On pull requests, for each organisation as a whole, as is the next.
    pub open: u32,
    pub hourly: u32,
    pub repository_size: ByteSize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ForgeKind {
    Github,
    Gitlab,
    Gitea,
    #[default]
    Git,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Upgrade {
    pub rule_folders: Vec<PathBuf>,
    pub lock_platforms: Vec<String>,
    pub author_name: String,
    pub author_email: String,
}

/// Globs over repository names. Forges ignore letter case in those, and so does this.
#[derive(Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct Patterns(GlobSet);

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        Self::parse(&text).with_context(|| path.display().to_string())
    }

    /// By the name that a repository gives, in any letter case.
    pub fn allowed_command(&self, name: &str) -> Option<(&String, &AllowedCommand)> {
        self.after_rewrite.iter().find(|(known, _)| known.eq_ignore_ascii_case(name.trim()))
    }

    pub fn parse(text: &str) -> Result<Self> {
        let mut config: Self = from_toml(text)?;
        if let Some(toml::Value::Table(defaults)) = from_toml::<toml::Table>(text)?.remove("defaults") {
            config.written_defaults = defaults;
        }
        let mut names = BTreeSet::new();
        for name in config.forges.iter().map(|forge| &forge.name) {
            let is_plain = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
            ensure!(
                is_plain,
                "the forge name `{name}` must be letters, digits, `-`, `_` or `.`, since it is part of a URL"
            );
            ensure!(names.insert(name), "two forges are called `{name}`");
        }
        config.proof.check(&names)?;
        for (name, command) in &config.after_rewrite {
            command.check(name)?;
        }
        for name in &config.defaults.after_rewrite {
            let is_allowed = config.allowed_command(name).is_some();
            ensure!(is_allowed, "`defaults.after_rewrite` has `{name}`, but there is no `[after_rewrite.{name}]`");
        }
        for registry in &config.registries {
            registry.check(&names)?;
        }
        ensure!(
            config.server.public_url.is_some() || config.forges.iter().all(|forge| forge.client_id.is_none()),
            "`client_id` needs `server.public_url`, to which the forge sends people back"
        );
        ensure!(!config.server.rescan_every.is_zero(), "`server.rescan_every` must be longer than 0");
        ensure!(
            config.server.public_url.as_ref().is_none_or(|url| url.scheme().starts_with("http") && url.path() == "/"),
            "`server.public_url` must be like https://regrade.example.com, without a path"
        );
        Ok(config)
    }
}

/// The error's own rendering quotes the line, which may hold a secret.
fn from_toml<T: serde::de::DeserializeOwned>(text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error: toml::de::Error| {
        anyhow!("line {}: {}", line_at(text, error.span().map_or(0, |span| span.start)), error.message())
    })
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

impl Server {
    /// How others reach `path`, if they can.
    pub fn public(&self, path: &str) -> Option<String> {
        self.public_url.as_ref().map(|url| format!("{}/{path}", url.origin().ascii_serialization()))
    }

    /// Where a forge sends people back to after they log in.
    pub fn login_url(&self, forge: &str) -> Option<String> {
        self.public(&format!("login/{forge}/done"))
    }

    pub fn webhook_url(&self, forge: &str) -> Option<String> {
        self.public(&format!("webhooks/{forge}"))
    }
}

impl Patterns {
    pub fn matches(&self, name: &str) -> bool {
        self.0.is_match(name)
    }
}

impl TryFrom<Vec<String>> for Patterns {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, Self::Error> {
        let globs = patterns.iter().map(|pattern| GlobBuilder::new(pattern.trim()).case_insensitive(true).build());
        GlobSet::new(globs.collect::<Result<Vec<_>, _>>()?).map(Self)
    }
}

impl Default for Server {
    fn default() -> Self {
        // Postgres does not run as root, and could not enter root's home.
        let own = if nix::unistd::geteuid().is_root() { None } else { dirs::data_local_dir() };
        Self {
            listen: SocketAddr::from(([127, 0, 0, 1], 8080)),
            data_dir: own.unwrap_or_else(|| "/var/lib".into()).join("regrade"),
            public_url: None,
            admin_token: None,
            rescan_every: Duration::from_secs(60 * 60),
            workers: NonZeroUsize::MIN.saturating_add(1),
            metrics_listen: None,
            cache_size: ByteSize::gib(10),
            keep_runs: Duration::from_secs(90 * 24 * 60 * 60),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { open: 20, hourly: 10, repository_size: ByteSize::gib(4) }
    }
}

impl Default for Upgrade {
    fn default() -> Self {
        Self {
            rule_folders: Vec::new(),
            lock_platforms: Vec::new(),
            author_name: "regrade".into(),
            author_email: "bot@regrade.invalid".into(),
        }
    }
}
