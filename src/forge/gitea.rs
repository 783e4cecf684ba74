//! Gitea, through a bot user's token.

use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use http::{HeaderMap, Method};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::webhook::{ListedRepository, header, verify};
use super::{Delivery, Forge, Host, Proposal, PullRequest, PullState, Refusal, Repository};
use crate::config::{self, Secret};
use crate::finding::printable;
use crate::git::Remote;
use crate::registry::http_client;

pub struct Gitea {
    host: Host,
    token: Secret,
    client: reqwest::Client,
}

#[derive(Deserialize)]
struct Pull {
    number: i64,
    html_url: String,
    state: String,
    merged_at: Option<String>,
    head: Head,
}

#[derive(Deserialize)]
struct Head {
    /// The branch's name, also after the branch is deleted.
    label: String,
    repo_id: i64,
}

impl Gitea {
    pub fn new(config: &config::Forge) -> Result<Self> {
        let host = Host::new(config, config.url.clone().context("`url` is missing")?)?;
        Ok(Self { host, token: config.token.clone().context("`token` is missing")?, client: http_client()? })
    }

    async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        query: &[(&str, &str)],
        body: Option<Value>,
    ) -> Result<T> {
        let shown = format!("Gitea: {method} /{path}");
        let request = self
            .client
            .request(method, self.host.url(&format!("api/v1/{path}")))
            .bearer_auth(self.token.expose())
            .query(query);
        let response =
            body.iter().fold(request, reqwest::RequestBuilder::json).send().await.with_context(|| shown.clone())?;
        let status = response.status();
        if !status.is_success() {
            // Gitea quotes a token that it does not know.
            let answer: Value = response.json().await.unwrap_or_default();
            bail!(
                "{shown}: {status}: {}",
                printable(&answer["message"].as_str().unwrap_or_default().replace(self.token.expose(), "[redacted]"))
            );
        }
        response.json().await.context(shown)
    }

    /// Pages until one is empty or `is_enough`. The server may give fewer items a page than asked for.
    async fn list<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
        is_enough: impl Fn(&T) -> bool,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for page in (1..).map(|number: u32| number.to_string()) {
            let batch: Vec<T> =
                self.call(Method::GET, path, &[query, &[("limit", "50"), ("page", &page)]].concat(), None).await?;
            let is_last = batch.is_empty() || batch.iter().any(&is_enough);
            items.extend(batch);
            if is_last {
                break;
            }
        }
        Ok(items)
    }
}

#[async_trait]
impl Forge for Gitea {
    async fn repositories(&self) -> Result<Vec<Repository>> {
        let listed: Vec<ListedRepository> = self.list("user/repos", &[], |_| false).await?;
        Ok(listed.iter().filter_map(|listed| self.host.repository(listed, None)).collect())
    }

    fn covers(&self, repository: &Repository) -> bool {
        self.host.patterns.matches(&repository.name)
    }

    fn read_webhook(&self, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal> {
        verify(self.host.webhook_secret.as_ref(), header(headers, "x-gitea-signature"), body)?;
        let event = if header(headers, "x-gitea-event") == "push" { self.host.read_push(body)? } else { None };
        Ok(event.map(|event| Delivery::new(header(headers, "x-gitea-delivery"), body, event)))
    }

    async fn remote(&self, repository: &Repository) -> Result<Remote> {
        self.host.remote(repository, self.token.0.clone())
    }

    async fn find_pull_request(&self, repository: &Repository, branch: &str) -> Result<Option<PullRequest>> {
        // The list, newest first, cannot be filtered by branch. A fork may have a branch of the same name.
        let is_ours = |pull: &Pull| pull.head.label == branch && pull.head.repo_id.to_string() == repository.id;
        let pulls = self.list(&format!("repos/{}/pulls", repository.name), &[("state", "all")], is_ours).await?;
        Ok(pulls.into_iter().find(is_ours).map(PullRequest::from))
    }

    async fn publish(
        &self,
        repository: &Repository,
        open: Option<i64>,
        proposal: &Proposal,
    ) -> Result<Option<PullRequest>> {
        let title = format!("{}{}", if proposal.is_draft { "WIP: " } else { "" }, proposal.title);
        let pulls = format!("repos/{}/pulls", repository.name);
        let (method, path, body) = match open {
            Some(number) => {
                (Method::PATCH, format!("{pulls}/{number}"), json!({ "title": title, "body": proposal.description }))
            }
            None => (
                Method::POST,
                pulls,
                json!({ "title": title, "body": proposal.description, "head": proposal.branch, "base": proposal.base }),
            ),
        };
        Ok(Some(self.call::<Pull>(method, &path, &[], Some(body)).await?.into()))
    }
}

impl From<Pull> for PullRequest {
    fn from(pull: Pull) -> Self {
        Self { number: pull.number, url: pull.html_url, state: PullState::of(&pull.state, pull.merged_at.as_deref()) }
    }
}
