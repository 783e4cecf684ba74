//! GitHub and GitHub Enterprise Server, as an App or with a token.

mod activity;
mod app;
mod commits;
mod history;
mod pulls;
mod transport;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use http::HeaderMap;
use octocrab::Octocrab;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::OnceCell;

use super::api::{self, Api, Bearer, Paging, RateLimiter, Transport, is_refusal, segment};
use super::github_like::{GitHubLike, wire};
use super::login::{self, Dialect, Login};
use super::webhook::{header, verify};
use super::{
    Account, Activity, Delivery, DescriptionEvent, Event, Fault, Forge, Host, Issuer, Refusal, Repository, Setup,
    Signer, Tracker, User,
};
use crate::config::{self, Secret};
use crate::finding::cause;
use crate::git::Remote;
use crate::id::{InstallationId, PullNumber};

pub struct GitHub {
    host: Host,
    api_url: String,
    client: reqwest::Client,
    write_interval: Duration,
    /// Empty until the set-up page has made the App.
    credentials: OnceLock<Credentials>,
    /// Where the set-up page keeps them.
    app_file: PathBuf,
    has_verified_commits: bool,
    /// By installation, since each has its own limits. `None` is the App itself, or the token.
    limiters: Mutex<HashMap<Option<InstallationId>, Arc<RateLimiter>>>,
    /// Each client keeps its installation's token until that expires.
    installations: Mutex<HashMap<InstallationId, Octocrab>>,
    login: OnceCell<String>,
    issuer: Issuer,
    /// Empty until the configuration or the App's file gives a client.
    logins: OnceLock<Login>,
}

struct Credentials {
    identity: Identity,
    webhook_secret: Option<Secret>,
}

enum Identity {
    Token(Secret),
    App(Box<Octocrab>),
}

#[derive(Deserialize)]
struct Installation {
    id: InstallationId,
    suspended_at: Option<String>,
    html_url: String,
    permissions: BTreeMap<String, String>,
    events: Vec<String>,
}

impl GitHub {
    pub fn new(config: &config::Forge, data_dir: &Path) -> Result<Self> {
        let host = Host::new(config, Some("https://github.com"))?;
        let api_url = match (&config.api_url, host.url.host_str().unwrap_or_default()) {
            (Some(url), _) => url.as_str().trim_end_matches('/').to_owned(),
            (None, name) if name == "github.com" || name.ends_with(".ghe.com") => format!("https://api.{name}"),
            (None, _) => host.url("api/v3"),
        };
        let issuer = match host.url.host_str().unwrap_or_default() {
            "github.com" => "https://token.actions.githubusercontent.com".to_owned(),
            name if name.ends_with(".ghe.com") => format!("https://token.actions.{name}"),
            _ => host.url("_services/token"),
        };
        let github = Self {
            issuer: Issuer::new(&issuer, "repository_id")?,
            host,
            api_url,
            client: api::client()?,
            write_interval: config.write_interval,
            credentials: OnceLock::new(),
            app_file: data_dir.join("apps").join(format!("{}.json", config.name)),
            has_verified_commits: config.verified_commits,
            limiters: Mutex::default(),
            installations: Mutex::default(),
            login: OnceCell::new(),
            logins: OnceLock::new(),
        };
        github.allow_logins(
            if config.token.is_some() { Dialect::GitHub } else { Dialect::GitHubApp },
            login::client(config),
        )?;
        let webhook_secret = config.webhook_secret.clone();
        match (&config.token, config.app_id, &config.private_key) {
            (Some(token), None, None) => {
                ensure!(!config.verified_commits, "`verified_commits` needs an App; GitHub signs for no token");
                github
                    .credentials
                    .get_or_init(|| Credentials { identity: Identity::Token(token.clone()), webhook_secret });
            }
            (None, Some(id), Some(key)) => github.become_app(id, key, webhook_secret)?,
            (None, None, None) => github.load_app(webhook_secret)?,
            _ => bail!("give either `token`, or `app_id` and `private_key`"),
        }
        Ok(github)
    }

    /// octocrab is built without its retries, which would repeat a POST at once.
    fn become_app(&self, id: u64, key: &Secret, webhook_secret: Option<Secret>) -> Result<()> {
        let builder = Octocrab::builder().base_uri(&self.api_url)?.app_from_rsa_pem(id.into(), key.expose());
        let app = builder.ok().context("`private_key` is not an RSA key in PEM form")?;
        let identity = Identity::App(Box::new(app.build_with_reqwest(self.client.clone())?));
        self.credentials.get_or_init(|| Credentials { identity, webhook_secret });
        Ok(())
    }

    fn allow_logins(&self, dialect: Dialect, client: Option<(String, Secret)>) -> Result<()> {
        if let Some(login) = Login::new(dialect, &self.host, &self.api_url, client)? {
            _ = self.logins.set(login);
        }
        Ok(())
    }

    fn identity(&self) -> Result<&Identity> {
        Ok(&self.credentials.get().context("the App has not been created yet")?.identity)
    }

    fn api_through(&self, transport: impl Transport, installation_id: Option<InstallationId>) -> Api {
        let mut limiters = self.limiters.lock().unwrap_or_else(PoisonError::into_inner);
        let limiter = limiters.entry(installation_id).or_insert_with(|| RateLimiter::new(self.write_interval)).clone();
        Api::new("GitHub", &self.api_url, Paging::Linked, transport, limiter)
    }

    /// Speaks as that installation, or else as the App itself. A token is the same for all.
    fn api_as(&self, installation_id: Option<InstallationId>) -> Result<Api> {
        Ok(match (self.identity()?, installation_id) {
            (Identity::Token(token), _) => {
                self.api_through(Bearer { client: self.client.clone(), token: token.clone() }, None)
            }
            (Identity::App(app), None) => self.api_through(Octocrab::clone(app), None),
            (Identity::App(app), Some(id)) => self.api_through(self.installation(app, id)?, installation_id),
        })
    }

    fn installation(&self, app: &Octocrab, id: InstallationId) -> Result<Octocrab> {
        let fresh = app.installation(u64::try_from(id.0)?.into())?;
        Ok(self.installations.lock().unwrap_or_else(PoisonError::into_inner).entry(id).or_insert(fresh).clone())
    }

    async fn token(&self, repository: &Repository) -> Result<Secret> {
        match self.identity()? {
            Identity::Token(token) => Ok(token.current()),
            Identity::App(app) => {
                let id = repository.installation_id.context("the App is not installed on this repository")?;
                let token = self.installation(app, id)?.installation_token().await;
                Ok(token.map_err(transport::explain).context("GitHub gives no token for the installation")?.into())
            }
        }
    }

    async fn all_installations(&self) -> Result<Vec<Installation>> {
        self.api_as(None)?.list("app/installations", &[]).await
    }
}

#[async_trait]
impl Forge for GitHub {
    async fn repositories(&self) -> Result<Vec<Repository>> {
        let wanted = |listed: Vec<wire::Repository>, id: Option<InstallationId>| {
            listed.into_iter().filter_map(move |listed| listed.wanted(&self.host, id))
        };
        match self.identity() {
            Err(_) => return Ok(Vec::new()),
            Ok(Identity::Token(_)) => {
                return Ok(wanted(self.api_as(None)?.list("user/repos", &[]).await?, None).collect());
            }
            Ok(Identity::App(_)) => {}
        }
        let mut repositories = Vec::new();
        for Installation { id, .. } in self.all_installations().await?.iter().filter(|one| one.suspended_at.is_none()) {
            match self.api_as(Some(*id))?.list_at("/repositories", "installation/repositories", &[]).await {
                // One organisation's allow list must not stop the others.
                Err(error) if is_refusal(&error) => tracing::warn!("installation {id}: {}", cause(&error)),
                listed => repositories.extend(wanted(listed?, Some(*id))),
            }
        }
        Ok(repositories)
    }

    fn covers(&self, repository: &Repository) -> bool {
        self.host.patterns.matches(&repository.name)
    }

    async fn confirm(&self, repository: &Repository) -> Result<()> {
        self.api(repository)?.confirm().await
    }

    fn read_webhook(&self, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal> {
        let secret = self.credentials.get().and_then(|credentials| credentials.webhook_secret.as_ref());
        verify(secret, header(headers, "x-hub-signature-256"), body)?;
        let event = match header(headers, "x-github-event") {
            // Suspension, removal, renames and transfers all show in the next listing.
            "installation" | "installation_repositories" | "installation_target" | "repository" => {
                Some(Event::RepositoriesChanged)
            }
            kind => wire::event(&self.host, kind, body)?,
        };
        Ok(event.map(|event| Delivery::new(header(headers, "x-github-delivery"), body, event)))
    }

    async fn remote(&self, repository: &Repository) -> Result<Remote> {
        self.api(repository)?.limiter.wait().await?;
        self.host.remote(repository, "x-access-token", self.token(repository).await?.value)
    }

    fn forget_token(&self, repository: &Repository) {
        let mut installations = self.installations.lock().unwrap_or_else(PoisonError::into_inner);
        installations.retain(|id, _| Some(*id) != repository.installation_id);
    }

    async fn faults(&self) -> Result<Vec<Fault>> {
        if let Identity::App(_) = self.identity()? {
            return Ok(self.all_installations().await?.iter().flat_map(app::faults).collect());
        }
        let listed: Vec<wire::Repository> = self.api_as(None)?.list("user/repos", &[]).await?;
        let lacking =
            listed.iter().filter(|listed| !listed.permissions.push && listed.wanted(&self.host, None).is_some());
        Ok(Vec::from_iter(Fault::among(
            lacking.map(|listed| listed.full_name.as_str()),
            "the account cannot push",
            "Give it the Write role there, or narrow `repositories`.",
        )))
    }

    fn tracker(&self) -> Option<&dyn Tracker> {
        Some(self)
    }

    fn issuer(&self) -> Option<&Issuer> {
        Some(&self.issuer)
    }

    fn logins(&self) -> Option<&Login> {
        self.logins.get()
    }

    fn signer(&self) -> Option<&dyn Signer> {
        self.has_verified_commits.then_some(self)
    }

    fn setup(&self) -> Option<&dyn Setup> {
        self.credentials.get().is_none().then_some(self)
    }
}

#[async_trait]
impl GitHubLike for GitHub {
    const BY_AUTHOR: &str = "creator";

    fn api(&self, repository: &Repository) -> Result<Api> {
        Ok(self.api_as(repository.installation_id)?.about(repository))
    }

    async fn pulls_from(&self, repository: &Repository, branch: &str) -> Result<Vec<wire::Pull>> {
        let head = format!("{}:{branch}", repository.owner());
        self.api(repository)?.list("pulls", &[("state", "all"), ("head", &head)]).await
    }

    async fn history(&self, repository: &Repository, number: PullNumber) -> Result<Option<Vec<DescriptionEvent>>> {
        self.edit_history(repository, number).await.map(Some)
    }

    fn label_segment(label: &wire::Label) -> String {
        segment(&label.name)
    }
}

#[async_trait]
impl Account for GitHub {
    async fn account(&self) -> Result<String> {
        let ask = async || match (self.identity()?, self.api_as(None)?) {
            (Identity::Token(_), api) => Ok(api.get::<User>("user", &[]).await?.login),
            (Identity::App(_), api) => {
                let app: Value = api.get("app", &[]).await?;
                app["slug"].as_str().map(|slug| format!("{slug}[bot]")).context("GitHub gives the App no name")
            }
        };
        self.login.get_or_try_init(ask).await.cloned()
    }

    fn text_limit(&self) -> usize {
        65_536
    }

    /// A branch's protection does not bind an administrator, unless that is switched on.
    async fn outranks_writers_on(&self, repository: &Repository, branch: &str) -> Result<bool> {
        let api = self.api(repository)?;
        let about: wire::Repository = api.get("", &[]).await?;
        if !about.permissions.admin {
            return Ok(false);
        }
        let branch: Value = api.get(&format!("branches/{}", segment(branch)), &[]).await?;
        Ok(branch["protected"] == true)
    }

    async fn activity(&self, owner: &str, repositories: &[&Repository], _: DateTime<Utc>) -> Result<Vec<Activity>> {
        self.latest_activity(owner, repositories).await
    }
}
