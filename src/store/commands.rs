//! Comment commands, and what they leave to be remembered.

use std::collections::BTreeSet;

use anyhow::Result;
use semver::Version;
use serde::{Deserialize, Serialize};
use sqlx::FromRow;
use sqlx::types::Json;

use super::{Progress, Store, storable};
use crate::codebase::Series;
use crate::id::{CommentId, CommitSha, RepositoryId};

/// Providers are named by their source address here, and remote modules as `module:NAME`. Only the holder of the repository's lock changes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Instructions {
    pub ignored: BTreeSet<(String, Ignore)>,
    /// Newest first.
    #[serde(rename = "wishes")]
    pub requested: Vec<RequestedChange>,
    /// The provider and the root module of each `first` stage that is confirmed.
    pub applied: BTreeSet<(String, String)>,
    /// The branches that someone asked for along with everything else, and that had to wait.
    pub awaited: BTreeSet<String>,
    pub progress: Progress,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ignore {
    /// The whole provider or module.
    Provider,
    /// The series that this version is in.
    Series(Version),
    /// This release, and the earlier ones of its series.
    Release(Version),
}

impl Ignore {
    pub fn covers(&self, release: &Version) -> bool {
        match self {
            Self::Provider => true,
            Self::Series(version) => Series::of(version) == Series::of(release),
            Self::Release(version) => Series::of(version) == Series::of(release) && release <= version,
        }
    }
}

/// A pull request that someone asked for. It is kept up until it is merged or closed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RequestedChange {
    /// `version` is how the target's number starts.
    Upgrade {
        provider: String,
        version: String,
        dir: Option<String>,
    },
    Migrate {
        rule: Option<String>,
    },
}

impl RequestedChange {
    pub fn version(&self) -> Option<&str> {
        if let Self::Upgrade { version, .. } = self { Some(version) } else { None }
    }

    pub fn dir(&self) -> Option<&str> {
        if let Self::Upgrade { dir, .. } = self { dir.as_deref() } else { None }
    }
}

/// How far regrade has got with the commands of one comment.
#[derive(Default, FromRow)]
pub struct CommandProgress {
    pub head_commit: Option<CommitSha>,
    pub reply: Option<String>,
    /// Whether they were passed on to be carried out.
    pub is_begun: bool,
    pub is_answered: bool,
    /// Once a command has yielded to other work: the replies to the lines before it.
    pub answers: Option<Vec<String>>,
}

impl Store {
    /// Records the comment if it is new.
    pub async fn command_progress(
        &self,
        repository_id: RepositoryId,
        comment_id: CommentId,
    ) -> Result<CommandProgress> {
        let sql = "INSERT INTO commands (repository_id, comment_id) VALUES ($1, $2)
                   ON CONFLICT (repository_id, comment_id) DO UPDATE SET comment_id = $2 RETURNING *";
        self.one(bind!(sql, repository_id, comment_id)).await
    }

    /// Nothing that is known already is replaced.
    pub async fn record_command_progress(
        &self,
        repository_id: RepositoryId,
        comment_id: CommentId,
        progress: CommandProgress,
    ) -> Result<()> {
        let sql = "UPDATE commands
                   SET head_commit = coalesce(head_commit, $3), reply = coalesce(reply, $4), is_answered = is_answered OR $5,
                       is_begun = is_begun OR $6
                   WHERE repository_id = $1 AND comment_id = $2";
        let CommandProgress { head_commit, reply, is_answered, is_begun, .. } = progress;
        let reply = reply.as_deref().map(storable);
        self.execute(bind!(sql, repository_id, comment_id, head_commit, reply, is_answered, is_begun)).await
    }

    pub async fn record_answers(
        &self,
        repository_id: RepositoryId,
        comment_id: CommentId,
        answers: &[String],
    ) -> Result<()> {
        let answers: Vec<String> = answers.iter().map(|answer| storable(answer)).collect();
        let sql = "UPDATE commands SET answers = $3 WHERE repository_id = $1 AND comment_id = $2";
        self.execute(bind!(sql, repository_id, comment_id, answers)).await
    }

    /// Whether work was begun on a command that came after this one.
    pub async fn is_overtaken(&self, repository_id: RepositoryId, comment_id: CommentId) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT FROM commands this JOIN commands later USING (repository_id)
                                  WHERE repository_id = $1 AND this.comment_id = $2 AND later.received_at > this.received_at
                                    AND (later.reply IS NOT NULL OR later.answers IS NOT NULL))";
        self.value(bind!(sql, repository_id, comment_id)).await
    }

    pub async fn record_instructions(&self, repository_id: RepositoryId, instructions: &Instructions) -> Result<()> {
        let sql = "UPDATE repositories SET instructions = $2 WHERE id = $1";
        self.execute(bind!(sql, repository_id, Json(instructions))).await
    }
}
