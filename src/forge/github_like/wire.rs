//! The JSON that GitHub and Gitea share. Only the fields in use are read, so new ones and new actions do no harm.

use chrono::{DateTime, Utc};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::forge::ticks::changed_boxes;
use crate::forge::{self, Event, Host, PullRequest, PullState, Refusal, Thread, User};
use crate::id::{CommentId, CommitSha, InstallationId, IssueNumber, PullNumber};

#[derive(Deserialize)]
pub struct Repository {
    pub id: i64,
    pub full_name: String,
    #[serde(default)]
    default_branch: String,
    #[serde(default)]
    archived: bool,
    #[serde(default)]
    mirror: bool,
    #[serde(default)]
    pub permissions: Permissions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Permissions {
    pub admin: bool,
    pub push: bool,
    pub pull: bool,
}

#[derive(Deserialize)]
pub struct Identified {
    pub id: i64,
}

#[derive(Deserialize)]
pub struct Pull {
    number: PullNumber,
    #[serde(default)]
    pub node_id: String,
    html_url: String,
    state: String,
    title: String,
    body: Option<String>,
    merged_at: Option<String>,
    #[serde(default)]
    pub draft: bool,
    head: Side,
    base: Side,
    created_at: DateTime<Utc>,
    pub labels: Option<Vec<Label>>,
    /// GitHub's.
    pub auto_merge: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Label {
    pub id: i64,
    pub name: String,
}

#[derive(Deserialize)]
struct Side {
    label: Option<String>,
    #[serde(rename = "ref")]
    reference: String,
    sha: CommitSha,
    repo: Option<Identified>,
}

#[derive(Deserialize)]
pub struct Comment {
    id: CommentId,
    html_url: String,
    /// Null once the account is deleted.
    user: Option<User>,
    #[serde(default)]
    body: String,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
}

#[derive(Deserialize)]
pub struct Issue {
    pub number: IssueNumber,
    pub title: String,
    pub body: Option<String>,
    pub state: String,
    pub user: Option<User>,
    pub pull_request: Option<IgnoredAny>,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
}

#[derive(Deserialize)]
pub struct Status {
    pub id: i64,
    pub context: String,
    /// Gitea calls it `status`.
    #[serde(alias = "status")]
    pub state: String,
    pub description: Option<String>,
}

#[derive(Deserialize)]
struct Payload {
    #[serde(default)]
    action: String,
    #[serde(rename = "ref")]
    reference: Option<String>,
    number: Option<PullNumber>,
    comment: Option<Comment>,
    #[serde(default)]
    pull_request: Value,
    #[serde(default)]
    issue: Value,
    #[serde(default)]
    changes: Value,
    sender: Option<User>,
    repository: Repository,
    installation: Option<Identified>,
}

impl Repository {
    pub fn wanted(&self, host: &Host, installation_id: Option<InstallationId>) -> Option<forge::Repository> {
        if self.archived || self.mirror { None } else { host.repository(self.id, &self.full_name, installation_id) }
    }
}

impl Side {
    /// GitHub's label is `owner:branch`. Gitea's is the branch, which its `ref` stops being once that is deleted.
    fn branch(self) -> String {
        self.label.filter(|label| !label.contains(':')).unwrap_or(self.reference)
    }
}

impl From<Pull> for PullRequest {
    fn from(pull: Pull) -> Self {
        let id = |side: &Side| side.repo.as_ref().map(|repository| repository.id);
        // Gitea lets any reader push a pull request that has no branch.
        let is_from_fork = id(&pull.head) != id(&pull.base) || pull.head.label.as_deref() == Some("");
        Self {
            number: pull.number,
            url: pull.html_url,
            state: PullState::of(pull.state == "open", pull.merged_at.is_some(), &pull.title),
            title: pull.title.trim_start_matches(super::GITEA_DRAFT).to_owned(),
            description: pull.body.unwrap_or_default(),
            is_draft: pull.draft,
            head: pull.head.sha.clone(),
            branch: pull.head.branch(),
            base: pull.base.branch(),
            is_from_fork,
            labels: pull.labels.into_iter().flatten().map(|label| label.name).collect(),
            created_at: pull.created_at,
        }
    }
}

impl Comment {
    /// Only its address tells in every answer which thread it is in: `…/pull/7#issuecomment-1`.
    pub fn read(self) -> Option<forge::Comment> {
        let mut parts = self.html_url.split('#').next()?.rsplit('/');
        let number = parts.next()?.parse().ok()?;
        let thread = if parts.next()? == "issues" {
            Thread::Issue(IssueNumber(number))
        } else {
            Thread::Pull(PullNumber(number))
        };
        let Self { id, body, created_at, .. } = self;
        let is_edited = self.updated_at > created_at;
        Some(forge::Comment { id, thread, author: self.user?, body, created_at, is_edited })
    }
}

impl Issue {
    pub fn description(self) -> Option<forge::Comment> {
        let is_pull = self.pull_request.is_some();
        let thread = if is_pull { Thread::Pull(PullNumber(self.number.0)) } else { Thread::Issue(self.number) };
        Some(forge::Comment::description(thread, self.user?, self.body?, [self.created_at, self.updated_at]))
    }
}

/// Of a thread that was opened just now. A pull request has the fields of an issue, but for the one that says so.
fn first_description(thread: Value, is_pull: bool) -> Option<forge::Comment> {
    let issue: Issue = serde_json::from_value(thread).ok()?;
    Issue { pull_request: is_pull.then_some(IgnoredAny), ..issue }.description()
}

pub fn event(host: &Host, kind: &str, body: &[u8]) -> Result<Option<Event>, Refusal> {
    if !["push", "pull_request", "issues", "issue_comment"].contains(&kind) {
        return Ok(None);
    }
    let payload: Payload = serde_json::from_slice(body)?;
    let installation_id = payload.installation.map(|installation| InstallationId(installation.id));
    let Some(repository) = payload.repository.wanted(host, installation_id) else { return Ok(None) };
    let default = format!("refs/heads/{}", payload.repository.default_branch);
    Ok(match (kind, payload.action.as_str()) {
        ("push", _) if payload.reference == Some(default) => Some(Event::Changed(repository)),
        ("pull_request", "closed" | "reopened") => Some(Event::Changed(repository)),
        ("pull_request", "opened") => payload
            .number
            .map(|number| Event::Proposed(repository, number, first_description(payload.pull_request, true))),
        ("pull_request", "synchronize" | "synchronized") => {
            payload.number.map(|number| Event::Proposed(repository, number, None))
        }
        ("issues", "opened") => first_description(payload.issue, false).map(|it| Event::Commented(repository, it)),
        ("pull_request", "edited") => {
            let texts = payload.changes["body"]["from"].as_str().zip(payload.pull_request["body"].as_str());
            let ticks = texts.map(|(before, after)| changed_boxes(before, after, payload.sender.as_ref()));
            payload.number.zip(ticks).map(|(number, ticks)| Event::Ticked(repository, number, ticks))
        }
        ("issue_comment", "created") => {
            payload.comment.and_then(Comment::read).map(|comment| Event::Commented(repository, comment))
        }
        _ => None,
    })
}
