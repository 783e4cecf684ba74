//! Gitea, through a bot user's token.

use std::collections::BTreeMap;

use anyhow::Result;
use async_trait::async_trait;
use chrono::{DateTime, SecondsFormat, Utc};
use http::{HeaderMap, Method, StatusCode};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::api::{Api, Paging, is_refusal, segment, status_of};
use super::github_like::{GITEA_DRAFT, GitHubLike, wire};
use super::login::{self, Dialect, Login};
use super::webhook::{header, verify};
use super::{
    Account, Activity, Delivery, Fault, Forge, Hooks, Host, Label, Proposal, PullRequest, PullWriter, Refusal,
    Repository, Tracker, User,
};
use crate::config::{self, Secret};
use crate::finding::cause;
use crate::git::Remote;
use crate::id::{CommitSha, PullNumber};

pub struct Gitea {
    host: Host,
    api: Api,
    token: Secret,
    webhook_secret: Option<Secret>,
    login: OnceCell<String>,
    logins: Option<Login>,
}

#[derive(Deserialize)]
struct Team {
    id: i64,
    name: String,
    units_map: Option<BTreeMap<String, String>>,
}

#[derive(Deserialize)]
struct FoundThread {
    repository: wire::Identified,
    number: PullNumber,
    state: String,
    comments: i64,
    updated_at: DateTime<Utc>,
    pull_request: Option<IgnoredAny>,
}

impl Gitea {
    pub fn new(config: &config::Forge) -> Result<Self> {
        let host = Host::new(config, None)?;
        let (api, token) = host.api(config, "Gitea", "api/v1", Paging::UntilEmpty)?;
        let logins = Login::new(Dialect::Gitea, &host, &api.base, login::client(config))?;
        Ok(Self { host, api, token, webhook_secret: config.webhook_secret.clone(), login: OnceCell::new(), logins })
    }

    /// A repository that a user owns has none.
    async fn writing_teams(&self, repository: &Repository) -> Result<Vec<Team>> {
        let mut teams: Vec<Team> = match self.api(repository)?.get("teams", &[]).await {
            Err(error) if status_of(&error) == Some(StatusCode::METHOD_NOT_ALLOWED) => Vec::new(),
            teams => teams?,
        };
        teams.retain(|team| {
            team.units_map.iter().flatten().any(|(unit, access)| unit == "repo.code" && access == "write")
        });
        Ok(teams)
    }

    /// Only a team's members, and the organisation's owners, may ask.
    async fn is_member(&self, team: &Team, login: &str) -> Result<bool> {
        Ok(self.api.find::<Value>(&format!("teams/{}/members/{login}", team.id)).await?.is_some())
    }

    async fn listed(&self) -> Result<Vec<(Repository, wire::Permissions)>> {
        let listed: Vec<wire::Repository> = self.api.list("user/repos", &[]).await?;
        Ok(listed
            .into_iter()
            .filter_map(|listed| Some((listed.wanted(&self.host, None)?, listed.permissions)))
            .collect())
    }
}

#[async_trait]
impl Forge for Gitea {
    async fn repositories(&self) -> Result<Vec<Repository>> {
        Ok(self.listed().await?.into_iter().map(|(repository, _)| repository).collect())
    }

    fn covers(&self, repository: &Repository) -> bool {
        self.host.patterns.matches(&repository.name)
    }

    async fn confirm(&self, repository: &Repository) -> Result<()> {
        self.api(repository)?.confirm().await
    }

    fn read_webhook(&self, headers: &HeaderMap, body: &[u8]) -> Result<Option<Delivery>, Refusal> {
        verify(self.webhook_secret.as_ref(), header(headers, "x-gitea-signature"), body)?;
        let event = wire::event(&self.host, header(headers, "x-gitea-event"), body)?;
        Ok(event.map(|event| Delivery::new(header(headers, "x-gitea-delivery"), body, event)))
    }

    async fn remote(&self, repository: &Repository) -> Result<Remote> {
        self.host.remote(repository, "x-access-token", self.token.current().value)
    }

    async fn faults(&self) -> Result<Vec<Fault>> {
        let listed = self.listed().await?;
        let lacking = listed.iter().filter(|(_, permissions)| !permissions.admin);
        let mut faults = Vec::from_iter(Fault::among(
            lacking.map(|(repository, _)| repository.name.as_str()),
            "the account is no administrator, so it can neither check who may give commands nor register a webhook",
            "Put it in a team with administrator access, or make it a collaborator with that access.",
        ));
        let mut teams = BTreeMap::new();
        for (repository, _) in listed.iter().filter(|(_, permissions)| permissions.admin) {
            teams.extend(self.writing_teams(repository).await?.into_iter().map(|team| (team.id, team)));
        }
        let mut hidden = Vec::new();
        for team in teams.values() {
            if self.is_member(team, &self.account().await?).await.is_err_and(|error| is_refusal(&error)) {
                hidden.push(team.name.as_str());
            }
        }
        faults.extend(Fault::among(
            hidden.into_iter(),
            "the account cannot see who is in these teams, so their commands are refused",
            "Add it to each of them, or to Owners, and give the token the scope read:organization.",
        ));
        // A token cannot ask for its own scopes. They are checked before the request is, and an empty one is invalid.
        for (route, scope) in [("pulls", "write:repository"), ("issues", "write:issue")] {
            let Some((repository, _)) = listed.first() else { break };
            let error = self.api(repository)?.post(route, json!({})).await.err();
            if error.is_some_and(|error| status_of(&error) == Some(StatusCode::FORBIDDEN)) {
                let remedy = "Make a token with write:repository, write:issue, read:organization and read:user.";
                faults.push(Fault::new(format!("the token lacks the scope {scope}"), remedy));
            }
        }
        Ok(faults)
    }

    fn tracker(&self) -> Option<&dyn Tracker> {
        Some(self)
    }

    fn logins(&self) -> Option<&Login> {
        self.logins.as_ref()
    }

    fn source_path(&self) -> &'static str {
        "src/commit"
    }

    fn hooks(&self) -> Option<&dyn Hooks> {
        Some(self)
    }
}

#[async_trait]
impl GitHubLike for Gitea {
    const BY_AUTHOR: &str = "created_by";

    fn api(&self, repository: &Repository) -> Result<Api> {
        Ok(self.api.clone().about(repository))
    }

    /// Gitea 1.25 gives `none` as the permission of someone whose team may write to the code.
    async fn writes_through_team(&self, repository: &Repository, login: &str) -> Result<bool> {
        let mut answer = Ok(false);
        for team in self.writing_teams(repository).await? {
            match self.is_member(&team, login).await {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                Err(error) => answer = Err(error),
            }
        }
        answer
    }

    /// The list cannot be filtered by branch, and other people's closed ones may run to thousands.
    async fn pulls_from(&self, repository: &Repository, _: &str) -> Result<Vec<wire::Pull>> {
        let api = self.api(repository)?;
        let mut pulls: Vec<wire::Pull> = api.list("pulls", &[("state", "open")]).await?;
        pulls.extend(api.list("pulls", &[("state", "closed"), ("poster", &self.account().await?)]).await?);
        Ok(pulls)
    }

    /// Gitea passes over a name that it does not know.
    async fn provide_label(&self, repository: &Repository, Label { name, color }: Label) -> Result<()> {
        let api = self.api(repository)?;
        if api.list::<wire::Label>("labels", &[]).await?.iter().any(|label| label.name == name) {
            return Ok(());
        }
        api.post("labels", json!({ "name": name, "color": color })).await
    }

    fn label_segment(label: &wire::Label) -> String {
        label.id.to_string()
    }
}

#[async_trait]
impl Account for Gitea {
    async fn account(&self) -> Result<String> {
        let ask = async || anyhow::Ok(self.api.get::<User>("user", &[]).await?.login);
        self.login.get_or_try_init(ask).await.cloned()
    }

    /// Gitea sets none. This is GitLab's.
    fn text_limit(&self) -> usize {
        1_000_000
    }

    /// An allow list may well have the administrators' team, which regrade must be in.
    async fn outranks_writers_on(&self, repository: &Repository, branch: &str) -> Result<bool> {
        let api = self.api(repository)?;
        let branch: Value = api.get(&format!("branches/{}", segment(branch)), &[]).await?;
        if branch["protected"] != true {
            return Ok(false);
        }
        let rules: Vec<Value> = api.get("branch_protections", &[]).await?;
        let rule = rules.iter().find(|rule| rule["rule_name"] == branch["effective_branch_protection_name"]);
        Ok(rule.is_none_or(|rule| rule["enable_push"] != true || rule["enable_push_whitelist"] == true))
    }

    async fn activity(&self, owner: &str, _: &[&Repository], since: DateTime<Utc>) -> Result<Vec<Activity>> {
        let since = since.to_rfc3339_opts(SecondsFormat::Secs, true);
        let query = [("owner", owner), ("state", "all"), ("since", &since)];
        let threads: Vec<FoundThread> = self.api.list("repos/issues/search", &query).await?;
        let read = |thread: FoundThread| {
            let is_plain = thread.pull_request.is_some() && thread.state == "open" && thread.comments == 0;
            let uncommented_open_pull = is_plain.then_some(thread.number);
            Activity { repository_id: thread.repository.id.into(), at: thread.updated_at, uncommented_open_pull }
        };
        Ok(threads.into_iter().map(read).collect())
    }
}

#[async_trait]
impl PullWriter for Gitea {
    async fn create_pull(&self, repository: &Repository, proposal: &Proposal) -> Result<PullRequest> {
        let Proposal { branch, base, description, .. } = proposal;
        let body =
            json!({ "title": proposal.title_with(GITEA_DRAFT), "body": description, "head": branch, "base": base });
        Ok(self.api(repository)?.write::<wire::Pull>(Method::POST, "pulls", body).await?.into())
    }

    async fn update_pull(&self, repository: &Repository, pull: &PullRequest, proposal: &Proposal) -> Result<()> {
        let body = json!({ "title": proposal.title_with(GITEA_DRAFT), "body": proposal.description });
        self.api(repository)?.patch(&format!("pulls/{}", pull.number), body).await
    }

    async fn merge_when_green(&self, repository: &Repository, number: PullNumber, head: &CommitSha) -> Result<()> {
        let about: Value = self.api(repository)?.get("", &[]).await?;
        let style = about["default_merge_style"].as_str().unwrap_or("merge");
        let body = json!({ "Do": style, "merge_when_checks_succeed": true, "head_commit_id": head });
        match self.api(repository)?.post(&format!("pulls/{number}/merge"), body).await {
            Err(error) if cause(&error).contains("already scheduled") => Ok(()),
            done => done,
        }
    }

    async fn cancel_merge(&self, repository: &Repository, number: PullNumber) -> Result<()> {
        match self.api(repository)?.delete(&format!("pulls/{number}/merge")).await {
            Err(error) if status_of(&error) == Some(StatusCode::NOT_FOUND) => Ok(()),
            done => done,
        }
    }
}

#[async_trait]
impl Hooks for Gitea {
    fn secret(&self) -> Option<&Secret> {
        self.webhook_secret.as_ref()
    }

    async fn register(&self, repository: &Repository, url: &str, secret: &Secret) -> Result<()> {
        let api = self.api(repository)?;
        for hook in api.list::<Value>("hooks", &[]).await?.iter().filter(|hook| hook["config"]["url"] == url) {
            api.delete(&format!("hooks/{}", hook["id"])).await?;
        }
        // `pull_request` brings the comments on pull requests; `issue_comment` only those on issues.
        let body = json!({
            "type": "gitea", "active": true, "events": ["push", "pull_request", "issues", "issue_comment"],
            "config": { "url": url, "content_type": "json", "secret": secret.expose() },
        });
        api.post("hooks", body).await
    }
}
