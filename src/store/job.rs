//! The kinds of job, and where each goes in the queue. Jobs outlive a release, so `kind` and the keys never change.

use chrono::{DateTime, Utc};
use graphile_worker::{JobKeyMode, JobSpec, JobSpecBuilder};
use serde::{Deserialize, Serialize};
use tracing::Span;
use tracing::field::Empty;

use crate::forge::Comment;
use crate::id::{PullNumber, RepositoryId};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Job {
    /// Lists a forge's repositories, and queues what each needs of the next three.
    Discover { forge: String },
    /// Registers the webhook, and looks for commands that it missed.
    #[serde(rename = "sweep")]
    CatchUpComments { repository_id: RepositoryId },
    /// Queues a scan if anything has changed. It takes no lock.
    #[serde(rename = "glance")]
    CheckForChanges { repository_id: RepositoryId },
    /// Finds the upgrades that are due, and opens, updates or closes their pull requests.
    Scan { repository_id: RepositoryId },
    /// Comments on a pull request that is not regrade's own.
    Review { repository_id: RepositoryId, number: PullNumber },
    /// Takes back the verdict on a pull request that was pushed to. It takes no lock.
    Withdraw { repository_id: RepositoryId, number: PullNumber },
    /// Brings verdicts up to date with new commits and real plans, and sets to merge what may be.
    #[serde(rename = "conclude")]
    UpdateVerdicts { repository_id: RepositoryId },
    /// Takes back the merges that regrade has asked for, where their rollout is now paused. It takes no lock.
    CancelMerges { repository_id: RepositoryId },
    /// Checks who gave a command, reacts to it, and answers what needs no work.
    Acknowledge {
        repository_id: RepositoryId,
        comment: Comment,
        /// A rescan found it, and it is too old to obey, or may no longer be its author's words.
        #[serde(default)]
        is_doubtful: bool,
    },
    /// Carries out the commands of a comment.
    #[serde(rename = "obey")]
    RunCommands {
        repository_id: RepositoryId,
        comment: Comment,
        /// It has had its first answer, and now takes turns with the scans.
        #[serde(default)]
        is_resumed: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Attempt {
    NotLast,
    Last,
    /// Under `--once`, where no job waits for it.
    Unqueued,
}

impl Job {
    /// The same for every attempt at it.
    pub fn key(&self) -> String {
        self.spec(None).job_key.unwrap_or_default()
    }

    /// Whether it has the workers that never wait behind proofs.
    pub fn is_quick(&self) -> bool {
        matches!(self, Self::Acknowledge { .. } | Self::Withdraw { .. } | Self::CancelMerges { .. })
    }

    pub(super) fn kind(&self) -> String {
        serde_json::to_value(self).unwrap_or_default()["kind"].as_str().unwrap_or_default().to_owned()
    }

    /// For its lines in the log. The other fields are filled in by whoever learns them. The span also
    /// carries the job's stored log, so it has a target that `REGRADE_LOG` cannot switch off.
    pub fn span(&self) -> Span {
        tracing::info_span!(target: "regrade", "job", kind = %self.kind(), id = Empty, attempt = Empty, repository = Empty)
    }

    pub fn repository_id(&self) -> Option<RepositoryId> {
        serde_json::to_value(self).ok()?["repository_id"].as_i64().map(RepositoryId)
    }

    /// The jobs of one queue run one at a time, and at most one with a key waits. A lower priority goes first.
    pub(super) fn spec(&self, run_at: Option<DateTime<Utc>>) -> JobSpec {
        let (queue, key, priority) = match self {
            Self::Discover { forge } => (format!("forge:{forge}"), "discover".to_owned(), -1),
            Self::CatchUpComments { repository_id: id } => (format!("sweep:{id}"), "sweep".to_owned(), -1),
            Self::CheckForChanges { repository_id: id } => (format!("sweep:{id}"), "glance".to_owned(), 0),
            Self::Scan { repository_id: id } => (format!("repository:{id}"), "scan".to_owned(), 0),
            Self::Review { repository_id: id, number } => (format!("repository:{id}"), format!("review:{number}"), 0),
            Self::Withdraw { repository_id: id, number } => (format!("pushes:{id}"), number.to_string(), 0),
            Self::UpdateVerdicts { repository_id: id } => (format!("repository:{id}"), "conclude".to_owned(), -1),
            Self::CancelMerges { repository_id: id } => (format!("merges:{id}"), "cancel".to_owned(), -2),
            Self::Acknowledge { repository_id: id, comment, .. } => {
                (format!("comments:{id}"), comment.id.to_string(), 0)
            }
            Self::RunCommands { repository_id: id, comment, is_resumed } => {
                (format!("repository:{id}"), comment.id.to_string(), if *is_resumed { 0 } else { -2 })
            }
        };
        // A person is told of a failure within a minute. For the rest, the periodic rescan takes over.
        let attempts: i16 = if matches!(self, Self::RunCommands { .. }) { 4 } else { 6 };
        let spec = JobSpecBuilder::new().job_key(format!("{queue}:{key}")).queue_name(queue);
        // A waiting job keeps its place, or rescans in quick succession would never reach the last repositories.
        let job_key_mode = run_at.is_none().then_some(JobKeyMode::PreserveRunAt);
        JobSpec { run_at, job_key_mode, ..spec.priority(priority as i16).max_attempts(attempts).build() }
    }
}
