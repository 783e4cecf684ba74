//! Pull requests, issues, comments and statuses: what a forge adds to git.

use anyhow::Result;
use async_trait::async_trait;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Repository;
use crate::id::{CommentId, CommitSha, ForgeRepositoryId, IssueNumber, PullNumber, UserId};

/// Ends the title of a pull request that regrade closed. One write both closes and marks it, so the two cannot part.
const OBSOLETE: &str = " (obsolete)";
/// The name of the commit status.
pub const STATUS_NAME: &str = "regrade";

pub struct Proposal {
    pub branch: String,
    pub base: String,
    pub title: String,
    pub description: String,
    pub is_draft: bool,
}

#[derive(Clone, Debug)]
pub struct PullRequest {
    pub number: PullNumber,
    pub url: String,
    pub state: PullState,
    /// Without the prefix that marks a draft.
    pub title: String,
    pub description: String,
    pub is_draft: bool,
    pub branch: String,
    pub base: String,
    pub head: CommitSha,
    pub is_from_fork: bool,
    pub labels: Vec<String>,
    pub created_at: DateTime<Utc>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PullState {
    Open,
    Merged,
    /// Closed by a person, without being merged.
    Declined,
    /// Closed by regrade.
    Obsolete,
}

/// GitLab numbers issues and merge requests apart.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thread {
    Issue(IssueNumber),
    Pull(PullNumber),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct User {
    pub id: UserId,
    pub login: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comment {
    pub id: CommentId,
    pub thread: Thread,
    pub author: User,
    pub body: String,
    pub created_at: DateTime<Utc>,
    pub is_edited: bool,
}

/// The latest change to an issue or a pull request.
pub struct Activity {
    pub repository_id: ForgeRepositoryId,
    pub at: DateTime<Utc>,
    /// The thread's number, if it is such a one.
    pub uncommented_open_pull: Option<PullNumber>,
}

pub struct Issue {
    pub number: IssueNumber,
    pub title: String,
    pub description: String,
    pub is_open: bool,
}

/// One change to one box.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tick {
    /// The rest of the box's line, as the forge quotes it.
    pub text: String,
    pub is_ticked: bool,
    /// `None` where the forge does not know, or no longer does.
    pub user: Option<User>,
}

/// What a forge has kept of the changes to a description, oldest first.
pub enum DescriptionEvent {
    Ticked(Tick),
    /// The text changed, and the forge does not say how.
    Edited,
}

/// Every forge has these names for the emoji.
#[derive(Clone, Copy, Serialize)]
pub enum Reaction {
    #[serde(rename = "eyes")]
    Seen,
    #[serde(rename = "confused")]
    Refused,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Label {
    pub name: &'static str,
    /// Such as `#2da44e`, for a forge that does not create labels by itself.
    pub color: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StatusState {
    Pending,
    Success,
    Failure,
}

pub struct Status<'a> {
    pub commit: &'a CommitSha,
    pub branch: &'a str,
    pub state: StatusState,
    /// At most 140 characters.
    pub description: String,
    pub link: Option<String>,
}

/// regrade's own account: who it is, what it may do, and what it sees.
#[async_trait]
pub trait Account: Send + Sync {
    /// The login that regrade writes under.
    async fn account(&self) -> Result<String>;

    /// How many characters a description or a comment may have.
    fn text_limit(&self) -> usize;

    /// Whether regrade's role would let it push to a branch that is closed to those who give it commands.
    async fn outranks_writers_on(&self, repository: &Repository, branch: &str) -> Result<bool>;

    /// Every thread of one owner's `repositories` that has changed, in a few requests. It may hold others too.
    async fn activity(&self, owner: &str, repositories: &[&Repository], since: DateTime<Utc>) -> Result<Vec<Activity>>;
}

/// Opens, updates and merges pull requests.
#[async_trait]
pub trait PullWriter: Send + Sync {
    async fn create_pull(&self, repository: &Repository, proposal: &Proposal) -> Result<PullRequest>;

    async fn update_pull(&self, repository: &Repository, pull: &PullRequest, proposal: &Proposal) -> Result<()>;

    /// Has the forge merge the pull request once its checks pass, provided that `head` is still its head.
    async fn merge_when_green(&self, repository: &Repository, number: PullNumber, head: &CommitSha) -> Result<()>;

    /// Does nothing if it is not set to merge.
    async fn cancel_merge(&self, repository: &Repository, number: PullNumber) -> Result<()>;
}

#[async_trait]
pub trait Tracker: Account + PullWriter {
    /// By the forge's permission API, with teams and groups counted.
    async fn may_write(&self, repository: &Repository, user: &User) -> Result<bool>;

    async fn pull(&self, repository: &Repository, number: PullNumber) -> Result<PullRequest>;

    async fn open_pulls(&self, repository: &Repository) -> Result<Vec<PullRequest>>;

    /// The pull request from one of the repository's own branches that is open, or else its newest.
    async fn find_pull(&self, repository: &Repository, branch: &str) -> Result<Option<PullRequest>>;

    /// `None` where the forge's API does not say who changed a description.
    async fn description_history(
        &self,
        repository: &Repository,
        number: PullNumber,
    ) -> Result<Option<Vec<DescriptionEvent>>>;

    async fn close_as_obsolete(&self, repository: &Repository, pull: &PullRequest) -> Result<()>;

    async fn add_labels(&self, repository: &Repository, number: PullNumber, labels: &[String]) -> Result<()>;

    /// Creates the label if the repository lacks it.
    async fn swap_labels(
        &self,
        repository: &Repository,
        number: PullNumber,
        old: &[&str],
        new: Option<Label>,
    ) -> Result<()>;

    /// A team is `organisation/team`.
    async fn add_reviewers(&self, repository: &Repository, number: PullNumber, reviewers: &[String]) -> Result<()>;

    /// Does nothing if the commit has that status already.
    async fn ensure_status(&self, repository: &Repository, status: &Status<'_>) -> Result<()>;

    async fn comments(&self, repository: &Repository, thread: Thread) -> Result<Vec<Comment>>;

    /// `None` once its author's account is deleted.
    async fn description(&self, repository: &Repository, thread: Thread) -> Result<Option<Comment>>;

    /// From every thread, with the descriptions of the new ones. It may hold older ones too.
    async fn comments_since(&self, repository: &Repository, since: DateTime<Utc>) -> Result<Vec<Comment>>;

    async fn add_comment(&self, repository: &Repository, thread: Thread, body: &str) -> Result<()>;

    async fn edit_comment(&self, repository: &Repository, comment: &Comment, body: &str) -> Result<()>;

    async fn react(&self, repository: &Repository, comment: &Comment, reaction: Reaction) -> Result<()>;

    /// Those that regrade opened, in any state.
    async fn own_issues(&self, repository: &Repository) -> Result<Vec<Issue>>;

    async fn create_issue(&self, repository: &Repository, title: &str, description: &str) -> Result<()>;

    /// Sets its description, and closes it if it is not to be open.
    async fn update_issue(&self, repository: &Repository, issue: &Issue) -> Result<()>;
}

impl PullState {
    pub(super) fn of(is_open: bool, is_merged: bool, title: &str) -> Self {
        match (is_open, is_merged) {
            (true, _) => Self::Open,
            (_, true) => Self::Merged,
            _ if title.ends_with(OBSOLETE) => Self::Obsolete,
            _ => Self::Declined,
        }
    }
}

impl PullRequest {
    /// Forges trim a description, and a browser gives it CRLF.
    pub fn shows(&self, proposal: &Proposal) -> bool {
        (&self.title, self.is_draft) == (&proposal.title, proposal.is_draft)
            && is_same_text(&self.description, &proposal.description)
    }

    /// Without the mark that it still has if it was obsolete, and has been reopened.
    pub fn plain_title(&self) -> &str {
        self.title.trim_end_matches(OBSOLETE)
    }

    pub(super) fn obsolete_title(&self) -> String {
        format!("{}{OBSOLETE}", self.plain_title())
    }

    /// What [`Tracker::find_pull`] picks.
    pub(super) fn best(pulls: impl IntoIterator<Item = Self>, branch: &str) -> Option<Self> {
        let own = pulls.into_iter().filter(|pull| pull.branch == branch && !pull.is_from_fork);
        own.max_by_key(|pull| (pull.state == PullState::Open, pull.number))
    }
}

impl Proposal {
    /// For forges that tell a draft by its title.
    pub(super) fn title_with(&self, draft_prefix: &str) -> String {
        // A person may have used one of the forge's other spellings.
        let (word, title) = (draft_prefix.trim_end_matches([':', ' ']).to_lowercase(), self.title.to_lowercase());
        let is_marked = [format!("{word}:"), format!("[{word}]")].iter().any(|mark| title.starts_with(mark));
        format!("{}{}", if self.is_draft && !is_marked { draft_prefix } else { "" }, self.title)
    }
}

impl Comment {
    /// A thread's description, as its first comment. No forge's list says whether just the text has changed since.
    pub(super) fn description(thread: Thread, author: User, body: String, times: [DateTime<Utc>; 2]) -> Self {
        let [created_at, updated_at] = times;
        // No comment has a negative id.
        let id = CommentId(-2 * thread.number() - i64::from(matches!(thread, Thread::Pull(_))));
        Self { id, thread, author, body, created_at, is_edited: (updated_at - created_at).num_seconds() > 0 }
    }

    pub fn is_description(&self) -> bool {
        self.id.0 < 0
    }
}

impl Thread {
    pub(super) fn number(self) -> i64 {
        let (Self::Issue(IssueNumber(number)) | Self::Pull(PullNumber(number))) = self;
        number
    }
}

pub fn is_same_text(a: &str, b: &str) -> bool {
    a.trim().lines().eq(b.trim().lines())
}
