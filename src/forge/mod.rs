//! Where repositories and pull requests live. Nothing above this module asks which forge it has.

mod gitea;
mod github;
mod plain;
mod webhook;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use http::HeaderMap;
use url::Url;

pub use webhook::{Delivery, Event, Refusal};

use crate::config::{self, ForgeKind, Patterns};
use crate::git::Remote;

#[derive(Clone, Debug)]
pub struct Repository {
    /// The forge's own id, which survives a rename.
    pub id: String,
    pub name: String,
    pub web_url: Option<String>,
    /// The GitHub App installation that reaches it.
    pub installation_id: Option<i64>,
}

pub struct Proposal {
    pub branch: String,
    pub base: String,
    pub title: String,
    pub description: String,
    pub is_draft: bool,
}

pub struct PullRequest {
    pub number: i64,
    pub url: String,
    pub state: PullState,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PullState {
    Open,
    Merged,
    /// Closed without being merged.
    Declined,
}

#[async_trait]
pub trait Forge: Send + Sync {
    /// Those that the configuration covers, and that can take a pull request.
    async fn repositories(&self) -> Result<Vec<Repository>>;

    /// Whether the configuration still covers a repository that was stored earlier.
    fn covers(&self, repository: &Repository) -> bool;

    /// Checks the signature first. `None` is a genuine delivery that calls for no work.
    fn read_webhook(&self, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal>;

    /// Ask again before each use: its token may be short-lived.
    async fn remote(&self, repository: &Repository) -> Result<Remote>;

    /// The newest pull request from `branch`, in any state.
    async fn find_pull_request(&self, repository: &Repository, branch: &str) -> Result<Option<PullRequest>>;

    /// Updates the pull request `open`, or opens one. `None` where the forge has no pull requests.
    async fn publish(
        &self,
        repository: &Repository,
        open: Option<i64>,
        proposal: &Proposal,
    ) -> Result<Option<PullRequest>>;
}

pub fn connect(config: &config::Forge) -> Result<Box<dyn Forge>> {
    let connect = || -> Result<Box<dyn Forge>> {
        let has_github_keys = config.app_id.is_some() || config.private_key.is_some() || config.api_url.is_some();
        ensure!(
            config.kind == ForgeKind::Github || !has_github_keys,
            "`app_id`, `private_key` and `api_url` are for GitHub only"
        );
        Ok(match config.kind {
            ForgeKind::Github => Box::new(github::GitHub::new(config)?),
            ForgeKind::Gitea => Box::new(gitea::Gitea::new(config)?),
            ForgeKind::Git => Box::new(plain::PlainGit::new(config)?),
        })
    };
    connect().with_context(|| format!("the forge `{}`", config.name))
}

/// What GitHub and Gitea have in common.
struct Host {
    url: Url,
    patterns: Patterns,
    webhook_secret: Option<config::Secret>,
}

impl Host {
    fn new(config: &config::Forge, url: Url) -> Result<Self> {
        ensure!(["http", "https"].contains(&url.scheme()), "`url` must start with https:// or http://");
        ensure!(url.username().is_empty() && url.password().is_none(), "`url` must hold no credentials; use `token`");
        let patterns = if config.repositories.is_empty() { vec!["*".to_owned()] } else { config.repositories.clone() };
        Ok(Self { url, patterns: patterns.try_into()?, webhook_secret: config.webhook_secret.clone() })
    }

    /// URLs are built from the configuration, never taken from a payload, so a token goes to no other host.
    fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.url.as_str().trim_end_matches('/'))
    }

    fn repository(&self, listed: &webhook::ListedRepository, installation_id: Option<i64>) -> Option<Repository> {
        let name = &listed.full_name;
        let is_wanted = self.patterns.matches(name) && !listed.archived && !listed.mirror;
        is_wanted.then(|| Repository {
            id: listed.id.to_string(),
            name: name.clone(),
            web_url: Some(self.url(name)),
            installation_id,
        })
    }

    fn remote(&self, repository: &Repository, token: secrecy::SecretString) -> Result<Remote> {
        Ok(Remote::Http {
            url: self.url(&format!("{}.git", repository.name)).parse()?,
            login: Some(("x-access-token".to_owned(), token)),
        })
    }
}

impl PullState {
    fn of(state: &str, merged_at: Option<&str>) -> Self {
        match (state, merged_at) {
            ("open", _) => Self::Open,
            (_, Some(_)) => Self::Merged,
            (_, None) => Self::Declined,
        }
    }
}
