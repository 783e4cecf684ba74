//! GitHub and GitHub Enterprise Server, as an App or with a token.
//!
//! octocrab is built without its retries, which would repeat a POST at once. Whole jobs are retried instead.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use async_trait::async_trait;
use http::HeaderMap;
use octocrab::Octocrab;
use octocrab::models::InstallationId;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Mutex;

use super::webhook::{Installation, ListedRepository, header, verify};
use super::{Delivery, Event, Forge, Host, Proposal, PullRequest, PullState, Refusal, Repository};
use crate::config::{self, Secret};
use crate::finding::printable;
use crate::git::Remote;
use crate::registry::http_client;

const PAGE_SIZE: usize = 100;

pub struct GitHub {
    host: Host,
    api_url: String,
    /// Speaks as the App, or with the token.
    client: Octocrab,
    token: Option<Secret>,
    /// Each client keeps its installation's token until that expires.
    installations: Mutex<HashMap<i64, Octocrab>>,
}

#[derive(Deserialize)]
struct Pull {
    number: i64,
    node_id: String,
    html_url: String,
    state: String,
    merged_at: Option<String>,
    #[serde(default)]
    draft: bool,
}

impl GitHub {
    pub fn new(config: &config::Forge) -> Result<Self> {
        let host = Host::new(config, config.url.clone().map_or_else(|| "https://github.com".parse(), Ok)?)?;
        let api_url = match (&config.api_url, host.url.host_str().unwrap_or_default()) {
            (Some(url), _) => url.as_str().trim_end_matches('/').to_owned(),
            (None, name) if name == "github.com" || name.ends_with(".ghe.com") => format!("https://api.{name}"),
            (None, _) => host.url("api/v3"),
        };
        let builder = Octocrab::builder().base_uri(&api_url)?;
        let builder = match (&config.token, config.app_id, &config.private_key) {
            (Some(token), None, None) => builder.personal_token(token.0.clone()),
            (None, Some(id), Some(key)) => builder
                .app_from_rsa_pem(id.into(), key.expose())
                .ok()
                .context("`private_key` is not an RSA key in PEM form")?,
            _ => bail!("give either `token`, or `app_id` and `private_key`"),
        };
        Ok(Self {
            host,
            api_url,
            client: builder.build_with_reqwest(http_client()?)?,
            token: config.token.clone(),
            installations: Mutex::default(),
        })
    }

    async fn client_for(&self, installation_id: Option<i64>) -> Result<Octocrab> {
        if self.token.is_some() {
            return Ok(self.client.clone());
        }
        let id = installation_id.context("the App is not installed on this repository")?;
        let fresh = self.client.installation(InstallationId(id.try_into()?))?;
        Ok(self.installations.lock().await.entry(id).or_insert(fresh).clone())
    }

    /// REST cannot change whether a pull request is a draft.
    async fn set_draft(&self, repository: &Repository, pull: &Pull, is_draft: bool) -> Result<()> {
        let mutation = if is_draft { "convertPullRequestToDraft" } else { "markPullRequestReadyForReview" };
        let query =
            format!("mutation($id: ID!) {{ {mutation}(input: {{ pullRequestId: $id }}) {{ clientMutationId }} }}");
        let token = self.token_for(repository).await?;
        // Enterprise Server has it beside /api/v3, not under it.
        let client = Octocrab::builder()
            .base_uri(self.api_url.trim_end_matches("/v3"))?
            .personal_token(token)
            .build_with_reqwest(http_client()?)?;
        let body = json!({ "query": query, "variables": { "id": pull.node_id } });
        let answer: Value = client.post("/graphql", Some(&body)).await.map_err(explain)?;
        let error = answer["errors"][0]["message"].as_str();
        ensure!(error.is_none_or(lacks_drafts), "GitHub: {mutation}: {}", printable(error.unwrap_or_default()));
        Ok(())
    }

    async fn token_for(&self, repository: &Repository) -> Result<secrecy::SecretString> {
        match &self.token {
            Some(token) => Ok(token.0.clone()),
            None => self.client_for(repository.installation_id).await?.installation_token().await.map_err(explain),
        }
    }
}

#[async_trait]
impl Forge for GitHub {
    async fn repositories(&self) -> Result<Vec<Repository>> {
        if self.token.is_some() {
            let listed: Vec<ListedRepository> = list(&self.client, "/user/repos", "").await?;
            return Ok(listed.iter().filter_map(|listed| self.host.repository(listed, None)).collect());
        }
        let mut repositories = Vec::new();
        let installations: Vec<Installation> = list(&self.client, "/app/installations", "").await?;
        for id in installations
            .iter()
            .filter(|installation| installation.suspended_at.is_none())
            .map(|installation| Some(installation.id))
        {
            let listed: Vec<ListedRepository> =
                list(&self.client_for(id).await?, "/installation/repositories", "/repositories").await?;
            repositories.extend(listed.iter().filter_map(|listed| self.host.repository(listed, id)));
        }
        Ok(repositories)
    }

    fn covers(&self, repository: &Repository) -> bool {
        self.host.patterns.matches(&repository.name)
    }

    fn read_webhook(&self, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal> {
        verify(self.host.webhook_secret.as_ref(), header(headers, "x-hub-signature-256"), body)?;
        let event = match header(headers, "x-github-event") {
            "push" => self.host.read_push(body)?,
            "installation" | "installation_repositories" => Some(Event::RepositoriesChanged),
            _ => None,
        };
        Ok(event.map(|event| Delivery::new(header(headers, "x-github-delivery"), body, event)))
    }

    async fn remote(&self, repository: &Repository) -> Result<Remote> {
        self.host.remote(repository, self.token_for(repository).await?)
    }

    async fn find_pull_request(&self, repository: &Repository, branch: &str) -> Result<Option<PullRequest>> {
        let owner = repository.name.split('/').next().unwrap_or_default();
        let query =
            json!({ "state": "all", "head": format!("{owner}:{branch}"), "sort": "created", "direction": "desc" });
        let client = self.client_for(repository.installation_id).await?;
        let pulls: Vec<Pull> =
            client.get(format!("/repos/{}/pulls", repository.name), Some(&query)).await.map_err(explain)?;
        Ok(pulls.into_iter().next().map(PullRequest::from))
    }

    async fn publish(
        &self,
        repository: &Repository,
        open: Option<i64>,
        proposal: &Proposal,
    ) -> Result<Option<PullRequest>> {
        let client = self.client_for(repository.installation_id).await?;
        let pulls = format!("/repos/{}/pulls", repository.name);
        let Proposal { branch, base, title, description, is_draft } = proposal;
        if let Some(number) = open {
            let pull: Pull = client
                .patch(format!("{pulls}/{number}"), Some(&json!({ "title": title, "body": description })))
                .await
                .map_err(explain)?;
            if pull.draft != *is_draft {
                self.set_draft(repository, &pull, *is_draft).await?;
            }
            return Ok(Some(pull.into()));
        }
        let create = async |draft: bool| {
            let body = json!({ "title": title, "body": description, "head": branch, "base": base, "draft": draft });
            client.post::<Value, Pull>(&pulls, Some(&body)).await.map_err(explain)
        };
        let pull = match create(*is_draft).await {
            Err(error) if *is_draft && lacks_drafts(&error.to_string()) => create(false).await?,
            created => created?,
        };
        Ok(Some(pull.into()))
    }
}

/// Every page of a list, which sits at the JSON `pointer` of each.
async fn list<T: DeserializeOwned>(client: &Octocrab, route: &str, pointer: &str) -> Result<Vec<T>> {
    let mut items: Vec<T> = Vec::new();
    for page in 1_u32.. {
        let answer: Value =
            client.get(route, Some(&json!({ "per_page": PAGE_SIZE, "page": page }))).await.map_err(explain)?;
        let batch: Vec<T> = Vec::deserialize(answer.pointer(pointer).unwrap_or(&Value::Null))
            .with_context(|| format!("GitHub: GET {route}"))?;
        let is_last = batch.len() < PAGE_SIZE;
        items.extend(batch);
        if is_last {
            break;
        }
    }
    Ok(items)
}

/// Not every plan has draft pull requests. The description's first line still gives the verdict.
fn lacks_drafts(message: &str) -> bool {
    message.contains("Draft pull requests are not supported")
}

/// octocrab's own text is just "GitHub", or ends in a backtrace.
fn explain(error: octocrab::Error) -> anyhow::Error {
    let text = match &error {
        octocrab::Error::GitHub { source, .. } => {
            let details = source.errors.iter().flatten().filter_map(|detail| detail["message"].as_str());
            format!(
                "{}: {}",
                source.status_code,
                [source.message.as_str()].into_iter().chain(details).collect::<Vec<&str>>().join(": ")
            )
        }
        other => anyhow::Chain::new(other)
            .skip(1)
            .map(ToString::to_string)
            .reduce(|a, b| format!("{a}: {b}"))
            .unwrap_or_else(|| other.to_string()),
    };
    anyhow!("GitHub: {}", printable(&text))
}

impl From<Pull> for PullRequest {
    fn from(pull: Pull) -> Self {
        Self { number: pull.number, url: pull.html_url, state: PullState::of(&pull.state, pull.merged_at.as_deref()) }
    }
}
