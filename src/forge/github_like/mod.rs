//! Gitea's API follows GitHub's. This is the part in which they agree.

pub mod wire;

use anyhow::Result;
use async_trait::async_trait;
use chrono::{DateTime, SecondsFormat, Utc};
use serde_json::{Value, json};

use super::api::{Api, Paging, is_refusal, segment};
use super::{
    Account, Comment, DescriptionEvent, Issue, Label, PullRequest, PullWriter, Reaction, Repository, STATUS_NAME,
    Status, StatusState, Thread, Tracker, User,
};
use crate::id::PullNumber;

pub const GITEA_DRAFT: &str = "WIP: ";

/// The part in which they differ, beyond [`Account`] and [`PullWriter`].
#[async_trait]
pub trait GitHubLike: Account + PullWriter {
    /// The parameter that picks issues by their author.
    const BY_AUTHOR: &str;

    fn api(&self, repository: &Repository) -> Result<Api>;

    /// Whether the user may write in a way that the permission of a collaborator does not show.
    async fn writes_through_team(&self, _: &Repository, _login: &str) -> Result<bool> {
        Ok(false)
    }

    /// At least the open and the newest pull request from the branch.
    async fn pulls_from(&self, repository: &Repository, branch: &str) -> Result<Vec<wire::Pull>>;

    /// Gitea shows a description's earlier versions only to a browser.
    async fn history(&self, _: &Repository, _: PullNumber) -> Result<Option<Vec<DescriptionEvent>>> {
        Ok(None)
    }

    /// Makes sure that the label can be added by its name.
    async fn provide_label(&self, _: &Repository, _: Label) -> Result<()> {
        Ok(())
    }

    /// As the last part of the route that takes it off.
    fn label_segment(label: &wire::Label) -> String;
}

#[async_trait]
impl<H: GitHubLike> Tracker for H {
    async fn may_write(&self, repository: &Repository, user: &User) -> Result<bool> {
        let login = segment(&user.login);
        let route = format!("collaborators/{login}/permission");
        let answer: Value = self.api(repository)?.find(&route).await?.unwrap_or_default();
        // The login may have passed to somebody else.
        if answer["user"]["id"].as_i64().is_some_and(|id| id != user.id.0) {
            return Ok(false);
        }
        Ok(matches!(answer["permission"].as_str(), Some("write" | "admin" | "owner"))
            || self.writes_through_team(repository, &login).await?)
    }

    async fn pull(&self, repository: &Repository, number: PullNumber) -> Result<PullRequest> {
        Ok(self.api(repository)?.get::<wire::Pull>(&format!("pulls/{number}"), &[]).await?.into())
    }

    async fn open_pulls(&self, repository: &Repository) -> Result<Vec<PullRequest>> {
        let pulls: Vec<wire::Pull> = self.api(repository)?.list("pulls", &[("state", "open")]).await?;
        Ok(pulls.into_iter().map(PullRequest::from).collect())
    }

    async fn find_pull(&self, repository: &Repository, branch: &str) -> Result<Option<PullRequest>> {
        Ok(PullRequest::best(self.pulls_from(repository, branch).await?.into_iter().map(PullRequest::from), branch))
    }

    async fn description_history(
        &self,
        repository: &Repository,
        number: PullNumber,
    ) -> Result<Option<Vec<DescriptionEvent>>> {
        self.history(repository, number).await
    }

    async fn close_as_obsolete(&self, repository: &Repository, pull: &PullRequest) -> Result<()> {
        let body = json!({ "state": "closed", "title": pull.obsolete_title() });
        self.api(repository)?.patch(&format!("pulls/{}", pull.number), body).await
    }

    async fn add_labels(&self, repository: &Repository, number: PullNumber, labels: &[String]) -> Result<()> {
        self.api(repository)?.post(&format!("issues/{number}/labels"), json!({ "labels": labels })).await
    }

    async fn swap_labels(
        &self,
        repository: &Repository,
        number: PullNumber,
        old: &[&str],
        new: Option<Label>,
    ) -> Result<()> {
        let api = self.api(repository)?;
        if !old.is_empty() {
            let pull: wire::Pull = api.get(&format!("pulls/{number}"), &[]).await?;
            for label in pull.labels.iter().flatten().filter(|label| old.contains(&label.name.as_str())) {
                api.delete(&format!("issues/{number}/labels/{}", H::label_segment(label))).await?;
            }
        }
        let Some(new) = new else { return Ok(()) };
        self.provide_label(repository, new).await?;
        self.add_labels(repository, number, &[new.name.to_owned()]).await
    }

    async fn add_reviewers(&self, repository: &Repository, number: PullNumber, reviewers: &[String]) -> Result<()> {
        let people: Vec<&String> = reviewers.iter().filter(|name| !name.contains('/')).collect();
        let teams: Vec<&str> = reviewers.iter().filter_map(|name| Some(name.split_once('/')?.1)).collect();
        let route = format!("pulls/{number}/requested_reviewers");
        self.api(repository)?.post(&route, json!({ "reviewers": people, "team_reviewers": teams })).await
    }

    async fn ensure_status(&self, repository: &Repository, status: &Status<'_>) -> Result<()> {
        let api = self.api(repository)?;
        let state = match status.state {
            StatusState::Pending => "pending",
            StatusState::Success => "success",
            StatusState::Failure => "failure",
        };
        let all: Vec<wire::Status> = api.list(&format!("commits/{}/statuses", status.commit), &[]).await?;
        let latest = all.into_iter().filter(|known| known.context == STATUS_NAME).max_by_key(|known| known.id);
        if latest.is_some_and(|known| known.state == state && known.description.as_ref() == Some(&status.description)) {
            return Ok(());
        }
        let body = json!({
            "context": STATUS_NAME, "state": state, "description": status.description, "target_url": status.link,
        });
        api.post(&format!("statuses/{}", status.commit), body).await
    }

    async fn comments(&self, repository: &Repository, thread: Thread) -> Result<Vec<Comment>> {
        let (api, route) = (self.api(repository)?, format!("issues/{}/comments", thread.number()));
        let comments: Vec<wire::Comment> = match api.paging {
            Paging::Linked => api.list(&route, &[]).await?,
            // Gitea gives the whole of this list, whatever page is asked for.
            Paging::UntilEmpty => api.get(&route, &[]).await?,
        };
        Ok(comments.into_iter().filter_map(wire::Comment::read).collect())
    }

    async fn description(&self, repository: &Repository, thread: Thread) -> Result<Option<Comment>> {
        Ok(self.api(repository)?.get::<wire::Issue>(&format!("issues/{}", thread.number()), &[]).await?.description())
    }

    async fn comments_since(&self, repository: &Repository, since: DateTime<Utc>) -> Result<Vec<Comment>> {
        let (api, since) = (self.api(repository)?, since.to_rfc3339_opts(SecondsFormat::Secs, true));
        let threads: Vec<wire::Issue> = match api.list("issues", &[("state", "open"), ("since", &since)]).await {
            // Issues may be switched off.
            Err(error) if is_refusal(&error) => Vec::new(),
            threads => threads?,
        };
        let comments: Vec<wire::Comment> = api.list("issues/comments", &[("since", &since)]).await?;
        let descriptions = threads.into_iter().filter_map(wire::Issue::description);
        Ok(descriptions.chain(comments.into_iter().filter_map(wire::Comment::read)).collect())
    }

    async fn add_comment(&self, repository: &Repository, thread: Thread, body: &str) -> Result<()> {
        self.api(repository)?.post(&format!("issues/{}/comments", thread.number()), json!({ "body": body })).await
    }

    async fn edit_comment(&self, repository: &Repository, comment: &Comment, body: &str) -> Result<()> {
        self.api(repository)?.patch(&format!("issues/comments/{}", comment.id), json!({ "body": body })).await
    }

    async fn react(&self, repository: &Repository, comment: &Comment, reaction: Reaction) -> Result<()> {
        let route = match comment.is_description() {
            true => format!("issues/{}/reactions", comment.thread.number()),
            false => format!("issues/comments/{}/reactions", comment.id),
        };
        self.api(repository)?.post(&route, json!({ "content": reaction })).await
    }

    async fn own_issues(&self, repository: &Repository) -> Result<Vec<Issue>> {
        let login = self.account().await?;
        let issues: Vec<wire::Issue> =
            self.api(repository)?.list("issues", &[("state", "all"), (H::BY_AUTHOR, &login)]).await?;
        let is_own = |issue: &wire::Issue| issue.user.as_ref().is_some_and(|user| user.login == login);
        let own = issues.into_iter().filter(|issue| issue.pull_request.is_none() && is_own(issue));
        let read = |issue: wire::Issue| Issue {
            number: issue.number,
            title: issue.title,
            description: issue.body.unwrap_or_default(),
            is_open: issue.state == "open",
        };
        Ok(own.map(read).collect())
    }

    async fn create_issue(&self, repository: &Repository, title: &str, description: &str) -> Result<()> {
        let body = json!({ "title": title, "body": description });
        self.api(repository)?.post("issues", body).await
    }

    async fn update_issue(&self, repository: &Repository, issue: &Issue) -> Result<()> {
        let mut body = json!({ "body": issue.description });
        if !issue.is_open {
            body["state"] = "closed".into();
        }
        self.api(repository)?.patch(&format!("issues/{}", issue.number), body).await
    }
}
