//! Where repositories and pull requests live. Nothing above this module asks which forge it has.
//!
//! [`Forge`] and [`Tracker`] are implemented by `github`, `gitea` (both through `github_like`), `gitlab` and `plain`.
//! They share `api` for requests, `host` for URLs, `webhook` for deliveries, `ticks` for checklists,
//! `login` for OAuth, and `issuer` for OIDC.

mod api;
mod condition;
mod gitea;
mod github;
mod github_like;
mod gitlab;
mod host;
mod issuer;
mod login;
mod plain;
mod ticks;
mod tracker;
mod webhook;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use async_trait::async_trait;
use git2::Oid;
use http::HeaderMap;
use url::Url;

pub use api::{client, is_refusal, limited_until};
pub use condition::WriteCondition;
use host::Host;
pub use issuer::Issuer;
pub use login::{Grant, Login, is_logged_out};
pub use ticks::checkbox;
use tracker::{Account, PullWriter, STATUS_NAME};
pub use tracker::{
    Activity, Comment, DescriptionEvent, Issue, Label, Proposal, PullRequest, PullState, Reaction, Status, StatusState,
    Thread, Tick, Tracker, User, is_same_text,
};
pub use webhook::{Delivery, Event, Refusal, header};

use crate::config::{self, ForgeKind, Secret};
use crate::finding::code_list;
use crate::git::{NewCommit, Remote};
use crate::id::{ForgeRepositoryId, InstallationId};

#[derive(Clone)]
pub struct Repository {
    pub id: ForgeRepositoryId,
    pub name: String,
    pub web_url: Option<String>,
    /// The GitHub App installation that reaches it.
    pub installation_id: Option<InstallationId>,
    /// For every write that is given this value.
    pub write_condition: Option<Arc<dyn WriteCondition>>,
}

/// A job's name for its repository is out of date. The forge's next listing has the new one, if there is any.
#[derive(Debug, thiserror::Error)]
#[error("the repository was renamed, transferred or removed")]
pub struct Moved;

impl Repository {
    /// The organisation, the top group or the user.
    pub fn owner(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }
}

/// Something that `doctor` found, and how to mend it.
pub struct Fault {
    pub problem: String,
    pub remedy: String,
}

#[async_trait]
pub trait Forge: Send + Sync {
    /// Those that the configuration covers, and that can take a pull request.
    async fn repositories(&self) -> Result<Vec<Repository>>;

    /// Whether the configuration still covers a repository that was stored earlier.
    fn covers(&self, repository: &Repository) -> bool;

    /// Fails with [`Moved`] unless the repository with that id still has that name. Git reaches it by nothing else.
    async fn confirm(&self, repository: &Repository) -> Result<()>;

    /// Checks the signature first. `None` is a genuine delivery that calls for no work.
    fn read_webhook(&self, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal>;

    /// Ask again before each use: its token may be short-lived.
    async fn remote(&self, repository: &Repository) -> Result<Remote>;

    /// Drops a short-lived token, which may be what made a job fail.
    fn forget_token(&self, _: &Repository) {}

    /// What the credentials lack. It changes nothing.
    async fn faults(&self) -> Result<Vec<Fault>> {
        Ok(Vec::new())
    }

    /// `None` where there are no pull requests.
    fn tracker(&self) -> Option<&dyn Tracker> {
        None
    }

    /// Where the forge's CI gives its jobs OIDC tokens.
    fn issuer(&self) -> Option<&Issuer> {
        None
    }

    /// Where regrade registers its webhook with each repository.
    fn hooks(&self) -> Option<&dyn Hooks> {
        None
    }

    /// Where the forge is to make regrade's commits.
    fn signer(&self) -> Option<&dyn Signer> {
        None
    }

    /// Where people may log in through it.
    fn logins(&self) -> Option<&Login> {
        None
    }

    /// What comes between a repository's URL and a commit, in a link to a file.
    fn source_path(&self) -> &'static str {
        "blob"
    }

    /// While the forge has no credentials, and can make them.
    fn setup(&self) -> Option<&dyn Setup> {
        None
    }
}

#[async_trait]
pub trait Hooks: Send + Sync {
    fn secret(&self) -> Option<&Secret>;

    /// Leaves exactly one webhook to `url`. No forge shows a hook's secret, so one that exists is replaced.
    async fn register(&self, repository: &Repository, url: &str, secret: &Secret) -> Result<()>;
}

#[async_trait]
pub trait Signer: Send + Sync {
    /// Makes the commit and points `branch` at it, provided that it is still at `expected`.
    async fn push(
        &self,
        repository: &Repository,
        branch: &str,
        commit: &NewCommit,
        expected: Option<Oid>,
    ) -> Result<Oid>;
}

#[async_trait]
pub trait Setup: Send + Sync {
    /// Where a browser posts the manifest. Without an organisation, the App is the user's own.
    fn form_url(&self, organization: Option<&str>, state: &str) -> Result<Url>;

    fn manifest(&self, public_url: &str, webhook_url: &str, return_url: &str, login_url: &str) -> String;

    /// Trades the code for credentials, and keeps them. Returns the page on which the App is installed.
    async fn finish(&self, code: &str) -> Result<String>;
}

pub fn connect(config: &config::Forge, data_dir: &Path) -> Result<Box<dyn Forge>> {
    let connect = || -> Result<Box<dyn Forge>> {
        let has_github_keys = config.app_id.is_some()
            || config.private_key.is_some()
            || config.api_url.is_some()
            || config.verified_commits;
        ensure!(
            config.kind == ForgeKind::Github || !has_github_keys,
            "`app_id`, `private_key`, `api_url` and `verified_commits` are for GitHub only"
        );
        ensure!(
            config.client_id.is_some() == config.client_secret.is_some(),
            "give both `client_id` and `client_secret`"
        );
        ensure!(
            config.kind != ForgeKind::Git || config.client_id.is_none(),
            "plain git has no login, so no `client_id`"
        );
        Ok(match config.kind {
            ForgeKind::Github => Box::new(github::GitHub::new(config, data_dir)?),
            ForgeKind::Gitlab => Box::new(gitlab::GitLab::new(config)?),
            ForgeKind::Gitea => Box::new(gitea::Gitea::new(config)?),
            ForgeKind::Git => Box::new(plain::PlainGit::new(config)?),
        })
    };
    connect().with_context(|| format!("the forge `{}`", config.name))
}

impl Fault {
    pub fn new(problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { problem: problem.into(), remedy: remedy.into() }
    }

    /// `None` if no repository has the problem.
    fn among<'a>(names: impl Iterator<Item = &'a str>, problem: &str, remedy: &str) -> Option<Self> {
        let names = code_list(names);
        (!names.is_empty()).then(|| Self::new(format!("{problem}: {names}"), remedy))
    }
}
