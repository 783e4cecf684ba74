//! Merge requests, notes, issues and statuses.

use anyhow::Result;
use async_trait::async_trait;
use chrono::{DateTime, SecondsFormat, TimeDelta, Utc};
use http::Method;
use serde_json::{Value, json};

use super::wire::{self, DRAFT, MergeRequest};
use super::{DEVELOPER, GitLab};
use crate::finding::{cause, code};
use crate::forge::api::{is_refusal, segment};
use crate::forge::{
    Account, Activity, Comment, DescriptionEvent, Issue, Label, Proposal, PullRequest, PullWriter, Reaction,
    Repository, STATUS_NAME, Status, StatusState, Thread, Tracker, User,
};
use crate::id::{CommitSha, IssueNumber, PullNumber, UserId};

fn thread_path(thread: Thread) -> String {
    match thread {
        Thread::Issue(number) => format!("issues/{number}"),
        Thread::Pull(number) => format!("merge_requests/{number}"),
    }
}

fn note_path(comment: &Comment) -> String {
    if comment.is_description() {
        return thread_path(comment.thread);
    }
    format!("{}/notes/{}", thread_path(comment.thread), comment.id)
}

impl GitLab {
    async fn merge_requests(&self, repository: &Repository, filter: (&str, &str)) -> Result<Vec<PullRequest>> {
        let requests: Vec<MergeRequest> = self.project(repository).list("merge_requests", &[filter]).await?;
        Ok(requests.into_iter().map(PullRequest::from).collect())
    }

    async fn edit(&self, repository: &Repository, number: PullNumber, body: Value) -> Result<()> {
        self.project(repository).put(&thread_path(Thread::Pull(number)), body).await
    }
}

#[async_trait]
impl Account for GitLab {
    async fn account(&self) -> Result<String> {
        Ok(self.user().await?.username.clone())
    }

    fn text_limit(&self) -> usize {
        1_000_000
    }

    /// Maintainers may push to a protected branch unless that is switched off.
    async fn outranks_writers_on(&self, repository: &Repository, branch: &str) -> Result<bool> {
        let route = format!("repository/branches/{}", segment(branch));
        let branch: Value = self.project(repository).get(&route, &[]).await?;
        Ok(branch["protected"] == true && branch["developers_can_push"] != true)
    }

    /// A user's own projects are in no group, so that fails.
    async fn activity(&self, owner: &str, _: &[&Repository], since: DateTime<Utc>) -> Result<Vec<Activity>> {
        let (since, mut all) = (since.to_rfc3339_opts(SecondsFormat::Secs, true), Vec::new());
        for (kind, are_pulls) in [("merge_requests", true), ("issues", false)] {
            let route = format!("groups/{}/{kind}", segment(owner));
            let threads: Vec<wire::Changed> =
                self.api.list(&route, &[("scope", "all"), ("updated_after", &since)]).await?;
            all.extend(threads.into_iter().map(|thread| {
                let is_plain = are_pulls && thread.state == "opened" && thread.user_notes_count == 0;
                let uncommented_open_pull = is_plain.then_some(thread.iid);
                Activity { repository_id: thread.project_id.into(), at: thread.updated_at, uncommented_open_pull }
            }));
        }
        Ok(all)
    }
}

#[async_trait]
impl PullWriter for GitLab {
    async fn create_pull(&self, repository: &Repository, proposal: &Proposal) -> Result<PullRequest> {
        let body = json!({
            "title": proposal.title_with(DRAFT), "description": proposal.description,
            "source_branch": proposal.branch, "target_branch": proposal.base, "remove_source_branch": true,
        });
        Ok(self.project(repository).write::<MergeRequest>(Method::POST, "merge_requests", body).await?.into())
    }

    async fn update_pull(&self, repository: &Repository, pull: &PullRequest, proposal: &Proposal) -> Result<()> {
        let body = json!({ "title": proposal.title_with(DRAFT), "description": proposal.description });
        self.edit(repository, pull.number, body).await
    }

    /// `auto_merge` took the place of the other switch in 17.11.
    async fn merge_when_green(&self, repository: &Repository, number: PullNumber, head: &CommitSha) -> Result<()> {
        let route = format!("{}/merge", thread_path(Thread::Pull(number)));
        let body = json!({ "auto_merge": true, "merge_when_pipeline_succeeds": true, "sha": head });
        self.project(repository).put(&route, body).await
    }

    async fn cancel_merge(&self, repository: &Repository, number: PullNumber) -> Result<()> {
        let route = thread_path(Thread::Pull(number));
        if !self.project(repository).get::<MergeRequest>(&route, &[]).await?.merge_when_pipeline_succeeds {
            return Ok(());
        }
        self.project(repository).post(&format!("{route}/cancel_merge_when_pipeline_succeeds"), Value::Null).await
    }
}

#[async_trait]
impl Tracker for GitLab {
    /// Without `all`, members of the groups above the project are missed.
    async fn may_write(&self, repository: &Repository, user: &User) -> Result<bool> {
        let member: Value =
            self.project(repository).find(&format!("members/all/{}", user.id)).await?.unwrap_or_default();
        Ok(member["access_level"].as_i64().is_some_and(|level| level >= DEVELOPER))
    }

    async fn pull(&self, repository: &Repository, number: PullNumber) -> Result<PullRequest> {
        Ok(self.project(repository).get::<MergeRequest>(&thread_path(Thread::Pull(number)), &[]).await?.into())
    }

    async fn open_pulls(&self, repository: &Repository) -> Result<Vec<PullRequest>> {
        self.merge_requests(repository, ("state", "opened")).await
    }

    async fn find_pull(&self, repository: &Repository, branch: &str) -> Result<Option<PullRequest>> {
        Ok(PullRequest::best(self.merge_requests(repository, ("source_branch", branch)).await?, branch))
    }

    async fn description_history(
        &self,
        repository: &Repository,
        number: PullNumber,
    ) -> Result<Option<Vec<DescriptionEvent>>> {
        let route = format!("{}/notes", thread_path(Thread::Pull(number)));
        let notes: Vec<wire::Note> = self.project(repository).list(&route, &[("sort", "asc")]).await?;
        Ok(Some(notes.into_iter().filter_map(wire::Note::description_event).collect()))
    }

    async fn close_as_obsolete(&self, repository: &Repository, pull: &PullRequest) -> Result<()> {
        self.edit(repository, pull.number, json!({ "state_event": "close", "title": pull.obsolete_title() })).await
    }

    async fn add_labels(&self, repository: &Repository, number: PullNumber, labels: &[String]) -> Result<()> {
        self.edit(repository, number, json!({ "add_labels": labels.join(",") })).await
    }

    async fn swap_labels(
        &self,
        repository: &Repository,
        number: PullNumber,
        old: &[&str],
        new: Option<Label>,
    ) -> Result<()> {
        let new = new.map_or("", |label| label.name);
        self.edit(repository, number, json!({ "remove_labels": old.join(","), "add_labels": new })).await
    }

    /// The list can only be replaced, so it starts from those who are on it.
    async fn add_reviewers(&self, repository: &Repository, number: PullNumber, reviewers: &[String]) -> Result<()> {
        let request: MergeRequest = self.project(repository).get(&thread_path(Thread::Pull(number)), &[]).await?;
        let mut ids: Vec<UserId> = request.reviewers.iter().map(|user| user.id).collect();
        for name in reviewers {
            match self.api.get::<Vec<wire::User>>("users", &[("username", name)]).await?.first() {
                Some(user) if ids.contains(&user.id) => {}
                Some(user) => ids.push(user.id),
                None => tracing::warn!("GitLab has no user {} to ask for a review", code(name)),
            }
        }
        self.edit(repository, number, json!({ "reviewer_ids": ids })).await
    }

    async fn ensure_status(&self, repository: &Repository, status: &Status<'_>) -> Result<()> {
        let state = match status.state {
            StatusState::Pending => "pending",
            StatusState::Success => "success",
            StatusState::Failure => "failed",
        };
        let route = format!("repository/commits/{}/statuses", status.commit);
        let latest: Vec<wire::Status> = self.project(repository).list(&route, &[("name", STATUS_NAME)]).await?;
        // GitLab refuses a change from pending to pending.
        let is_pending = status.state == StatusState::Pending;
        let is_same = |known: &wire::Status| is_pending || known.description.as_ref() == Some(&status.description);
        if latest.iter().any(|known| known.status == state && is_same(known)) {
            return Ok(());
        }
        let mut body =
            json!({ "name": STATUS_NAME, "state": state, "ref": status.branch, "description": status.description });
        if let Some(link) = &status.link {
            body["target_url"] = link.as_str().into();
        }
        self.project(repository).post(&format!("statuses/{}", status.commit), body).await
    }

    async fn comments(&self, repository: &Repository, thread: Thread) -> Result<Vec<Comment>> {
        let route = format!("{}/notes", thread_path(thread));
        let notes: Vec<wire::Note> = self.project(repository).list(&route, &[("sort", "asc")]).await?;
        Ok(notes.into_iter().filter_map(wire::Note::read).collect())
    }

    async fn description(&self, repository: &Repository, thread: Thread) -> Result<Option<Comment>> {
        Ok(self.project(repository).get::<wire::Described>(&thread_path(thread), &[]).await?.read(thread))
    }

    /// `after` is a day, which is itself left out. `target_type=note` would leave out replies in threads.
    async fn comments_since(&self, repository: &Repository, since: DateTime<Utc>) -> Result<Vec<Comment>> {
        let after = (since - TimeDelta::days(2)).date_naive().to_string();
        let query = [("action", "commented"), ("after", &after), ("sort", "asc")];
        let events: Vec<wire::Event> = self.project(repository).list("events", &query).await?;
        let (since, mut all) = (since.to_rfc3339_opts(SecondsFormat::Secs, true), Vec::new());
        let kinds: [(&str, fn(i64) -> Thread); 2] = [
            ("issues", |iid| Thread::Issue(IssueNumber(iid))),
            ("merge_requests", |iid| Thread::Pull(PullNumber(iid))),
        ];
        for (route, thread_of) in kinds {
            let query = [("state", "opened"), ("created_after", &since)];
            let threads: Vec<wire::Described> = match self.project(repository).list(route, &query).await {
                // Issues may be switched off.
                Err(error) if is_refusal(&error) => Vec::new(),
                threads => threads?,
            };
            for described in threads {
                let thread = thread_of(described.iid);
                all.extend(described.read(thread));
            }
        }
        all.extend(events.into_iter().filter_map(|event| event.note?.read()));
        Ok(all)
    }

    async fn add_comment(&self, repository: &Repository, thread: Thread, body: &str) -> Result<()> {
        self.project(repository).post(&format!("{}/notes", thread_path(thread)), json!({ "body": body })).await
    }

    async fn edit_comment(&self, repository: &Repository, comment: &Comment, body: &str) -> Result<()> {
        self.project(repository).put(&note_path(comment), json!({ "body": body })).await
    }

    async fn react(&self, repository: &Repository, comment: &Comment, reaction: Reaction) -> Result<()> {
        let route = format!("{}/award_emoji", note_path(comment));
        match self.project(repository).post(&route, json!({ "name": reaction })).await {
            Err(error) if cause(&error).contains("has already been taken") => Ok(()),
            done => done,
        }
    }

    async fn own_issues(&self, repository: &Repository) -> Result<Vec<Issue>> {
        let author = self.user().await?.id.to_string();
        let issues: Vec<wire::Issue> = self.project(repository).list("issues", &[("author_id", &author)]).await?;
        let issues = issues.into_iter().map(|issue| Issue {
            number: issue.iid,
            title: issue.title,
            description: issue.description.unwrap_or_default(),
            is_open: issue.state == "opened",
        });
        Ok(issues.collect())
    }

    async fn create_issue(&self, repository: &Repository, title: &str, description: &str) -> Result<()> {
        let body = json!({ "title": title, "description": description });
        self.project(repository).post("issues", body).await
    }

    async fn update_issue(&self, repository: &Repository, issue: &Issue) -> Result<()> {
        let mut body = json!({ "description": issue.description });
        if !issue.is_open {
            body["state_event"] = "close".into();
        }
        self.project(repository).put(&thread_path(Thread::Issue(issue.number)), body).await
    }
}
