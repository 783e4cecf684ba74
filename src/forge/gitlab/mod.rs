//! GitLab, hosted or self-managed, through an access token. Projects go by their id, which survives a move.

mod tracker;
mod webhook;
mod wire;

use anyhow::{Result, bail};
use async_trait::async_trait;
use chrono::{NaiveDate, TimeDelta, Utc};
use http::{HeaderMap, Method};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::api::{Api, Paging};
use super::login::{self, Dialect, Login};
use super::{Delivery, Fault, Forge, Hooks, Host, Issuer, Moved, Refusal, Repository, Tracker};
use crate::config::{self, Secret};
use crate::git::Remote;

const DEVELOPER: i64 = 30;
const MAINTAINER: i64 = 40;

pub struct GitLab {
    host: Host,
    api: Api,
    token: Secret,
    webhook_secret: Option<Secret>,
    /// If the secret is a signing token.
    signing_key: Option<Vec<u8>>,
    account: OnceCell<wire::User>,
    issuer: Issuer,
    logins: Option<Login>,
}

#[derive(Deserialize)]
struct Token {
    scopes: Vec<String>,
    expires_at: Option<NaiveDate>,
}

impl GitLab {
    pub fn new(config: &config::Forge) -> Result<Self> {
        let host = Host::new(config, Some("https://gitlab.com"))?;
        let (api, token) = host.api(config, "GitLab", "api/v4", Paging::Linked)?;
        let webhook_secret = config.webhook_secret.clone();
        let signing_key = webhook_secret.as_ref().and_then(webhook::signing_key).transpose()?;
        let logins = Login::new(Dialect::GitLab, &host, &api.base, login::client(config))?;
        let issuer = Issuer::new(host.url.as_str(), "project_id")?;
        Ok(Self { host, api, token, webhook_secret, signing_key, issuer, logins, account: OnceCell::new() })
    }

    fn project(&self, repository: &Repository) -> Api {
        let write_condition = repository.write_condition.clone();
        Api { prefix: format!("projects/{}/", repository.id), write_condition, ..self.api.clone() }
    }

    async fn user(&self) -> Result<&wire::User> {
        self.account.get_or_try_init(|| self.api.get("user", &[])).await
    }

    /// A role in a group counts for its subgroups too.
    async fn projects(&self, role: i64) -> Result<Vec<Repository>> {
        let role = role.to_string();
        let query = [("membership", "true"), ("min_access_level", &role), ("order_by", "id"), ("sort", "asc")];
        let projects: Vec<wire::Project> = self.api.list("projects", &query).await?;
        Ok(projects.iter().filter_map(|project| project.wanted(&self.host)).collect())
    }
}

#[async_trait]
impl Forge for GitLab {
    async fn repositories(&self) -> Result<Vec<Repository>> {
        self.projects(DEVELOPER).await
    }

    fn covers(&self, repository: &Repository) -> bool {
        self.host.patterns.matches(&repository.name)
    }

    async fn confirm(&self, repository: &Repository) -> Result<()> {
        let project: Option<wire::Project> = self.project(repository).find("").await?;
        match project.and_then(|project| project.wanted(&self.host)) {
            Some(found) if found.name == repository.name => Ok(()),
            _ => Err(Moved.into()),
        }
    }

    fn read_webhook(&self, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal> {
        self.authenticate(headers, body)?;
        webhook::read(&self.host, headers, body)
    }

    async fn remote(&self, repository: &Repository) -> Result<Remote> {
        self.host.remote(repository, "oauth2", self.token.current().value)
    }

    async fn faults(&self) -> Result<Vec<Fault>> {
        let mut faults = Vec::new();
        let token: Token = self.api.get("personal_access_tokens/self", &[]).await?;
        if !token.scopes.iter().any(|scope| scope == "api") {
            faults.push(Fault::new("the token lacks the scope api", "Make a token with that scope."));
        }
        if let Some(day) = token.expires_at.filter(|day| *day < Utc::now().date_naive() + TimeDelta::days(14)) {
            faults.push(Fault::new(format!("the token expires on {day}"), "Rotate it."));
        }
        let (all, maintained) = (self.projects(DEVELOPER).await?, self.projects(MAINTAINER).await?);
        if self.webhook_secret.is_some() {
            let lacking = all.iter().filter(|project| !maintained.iter().any(|other| other.id == project.id));
            faults.extend(Fault::among(
                lacking.map(|project| project.name.as_str()),
                "the account is no Maintainer, so it cannot register a webhook",
                "Give it that role, or add the webhook by hand.",
            ));
        }
        Ok(faults)
    }

    fn tracker(&self) -> Option<&dyn Tracker> {
        Some(self)
    }

    fn issuer(&self) -> Option<&Issuer> {
        Some(&self.issuer)
    }

    fn logins(&self) -> Option<&Login> {
        self.logins.as_ref()
    }

    fn source_path(&self) -> &'static str {
        "-/blob"
    }

    fn hooks(&self) -> Option<&dyn Hooks> {
        Some(self)
    }
}

#[async_trait]
impl Hooks for GitLab {
    fn secret(&self) -> Option<&Secret> {
        self.webhook_secret.as_ref()
    }

    async fn register(&self, repository: &Repository, url: &str, secret: &Secret) -> Result<()> {
        let api = self.project(repository);
        let remove = async |hook: &Value| api.delete(&format!("hooks/{}", hook["id"])).await;
        for hook in api.list::<Value>("hooks", &[]).await?.iter().filter(|hook| hook["url"] == url) {
            remove(hook).await?;
        }
        let field = if self.signing_key.is_some() { "signing_token" } else { "token" };
        let body = json!({
            "url": url, field: secret.expose(),
            "push_events": true, "merge_requests_events": true, "note_events": true, "confidential_note_events": true,
            "issues_events": true, "confidential_issues_events": true,
        });
        let hook: Value = api.write(Method::POST, "hooks", body).await?;
        // An older GitLab passes over the field, and every delivery would then be refused.
        if self.signing_key.is_some() && hook["signing_token_present"] != true {
            remove(&hook).await?;
            bail!("this GitLab cannot sign webhooks; use a `webhook_secret` that does not start with `whsec_`");
        }
        Ok(())
    }
}
