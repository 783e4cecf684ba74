//! GitLab's JSON. Only the fields in use are read.

use chrono::{DateTime, Utc};
use serde::Deserialize;

use crate::forge::{self, Comment, DescriptionEvent, Host, PullRequest, PullState, Repository, Thread, Tick};
use crate::id::{CommentId, CommitSha, IssueNumber, PullNumber, UserId};

pub const DRAFT: &str = "Draft: ";

#[derive(Deserialize)]
pub struct Project {
    id: i64,
    path_with_namespace: String,
    pub default_branch: Option<String>,
    archived: Option<bool>,
    mirror: Option<bool>,
    merge_requests_access_level: Option<String>,
}

#[derive(Deserialize)]
pub struct User {
    pub id: UserId,
    pub username: String,
}

#[derive(Deserialize)]
pub struct MergeRequest {
    iid: PullNumber,
    web_url: String,
    state: String,
    title: String,
    description: Option<String>,
    draft: bool,
    source_branch: String,
    target_branch: String,
    sha: Option<CommitSha>,
    /// Null once the fork is deleted.
    source_project_id: Option<i64>,
    target_project_id: i64,
    created_at: DateTime<Utc>,
    #[serde(default)]
    pub reviewers: Vec<User>,
    #[serde(default)]
    labels: Vec<String>,
    #[serde(default)]
    pub merge_when_pipeline_succeeds: bool,
}

#[derive(Deserialize)]
pub struct Note {
    id: CommentId,
    body: String,
    author: User,
    system: bool,
    noteable_type: String,
    noteable_iid: Option<i64>,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
}

#[derive(Deserialize)]
pub struct Event {
    pub note: Option<Note>,
}

#[derive(Deserialize)]
pub struct Issue {
    pub iid: IssueNumber,
    pub title: String,
    pub description: Option<String>,
    pub state: String,
}

/// An issue or a merge request, as far as its description goes.
#[derive(Deserialize)]
pub struct Described {
    pub iid: i64,
    description: Option<String>,
    author: Option<User>,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
}

/// An issue or a merge request, in a group's list.
#[derive(Deserialize)]
pub struct Changed {
    pub project_id: i64,
    pub iid: PullNumber,
    pub state: String,
    pub user_notes_count: i64,
    pub updated_at: DateTime<Utc>,
}

#[derive(Deserialize)]
pub struct Status {
    pub status: String,
    pub description: Option<String>,
}

impl Project {
    pub fn wanted(&self, host: &Host) -> Option<Repository> {
        let is_closed = self.archived == Some(true)
            || self.mirror == Some(true)
            || self.merge_requests_access_level.as_deref() == Some("disabled");
        if is_closed { None } else { host.repository(self.id, &self.path_with_namespace, None) }
    }
}

impl From<User> for forge::User {
    fn from(user: User) -> Self {
        Self { id: user.id, login: user.username }
    }
}

impl From<MergeRequest> for PullRequest {
    fn from(request: MergeRequest) -> Self {
        // It is `locked` only while it is being merged.
        let is_merged = ["merged", "locked"].contains(&request.state.as_str());
        Self {
            number: request.iid,
            url: request.web_url,
            state: PullState::of(request.state == "opened", is_merged, &request.title),
            title: request.title.trim_start_matches(DRAFT).to_owned(),
            description: request.description.unwrap_or_default(),
            is_draft: request.draft,
            branch: request.source_branch,
            base: request.target_branch,
            head: request.sha.unwrap_or_default(),
            is_from_fork: request.source_project_id != Some(request.target_project_id),
            labels: request.labels,
            created_at: request.created_at,
        }
    }
}

impl Described {
    pub fn read(self, thread: Thread) -> Option<Comment> {
        Some(Comment::description(thread, self.author?.into(), self.description?, [self.created_at, self.updated_at]))
    }
}

impl Note {
    /// GitLab writes a note of its own for each box that is ticked, and for each other change to the description.
    pub fn description_event(self) -> Option<DescriptionEvent> {
        if !self.system {
            return None;
        } else if self.body == "changed the description" {
            return Some(DescriptionEvent::Edited);
        }
        let (text, state) = self.body.strip_prefix("marked the checklist item **")?.rsplit_once("** as ")?;
        let (text, is_ticked) = (text.to_owned(), state == "completed");
        Some(DescriptionEvent::Ticked(Tick { text, is_ticked, user: Some(self.author.into()) }))
    }

    /// `None` for what GitLab writes by itself, and for notes on commits and snippets.
    pub fn read(self) -> Option<Comment> {
        let thread = match self.noteable_type.as_str() {
            _ if self.system => return None,
            "MergeRequest" => Thread::Pull(PullNumber(self.noteable_iid?)),
            "Issue" => Thread::Issue(IssueNumber(self.noteable_iid?)),
            _ => return None,
        };
        let Self { id, body, created_at, .. } = self;
        // A new note's two times differ by some milliseconds.
        let is_edited = (self.updated_at - created_at).num_seconds() > 0;
        Some(Comment { id, thread, author: self.author.into(), body, created_at, is_edited })
    }
}
