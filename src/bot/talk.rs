//! Comments, labels and statuses, each written at most once.

use anyhow::Result;
use git2::Oid;

use super::labels::{LABELS, label};
use super::markdown::{abridged, fit};
use super::{Site, unless_refused};
use crate::forge::{Comment, Label, PullRequest, Status, StatusState, Thread, is_same_text};
use crate::proof::{Grade, Verdict};

/// GitHub's limit, and the lowest.
const MAX_STATUS_CHARS: usize = 140;

/// A hidden first line by which regrade finds its comment on a subject again.
fn marker(subject: &str) -> String {
    format!("<!-- regrade: {subject} -->")
}

impl Site<'_> {
    /// Makes regrade's one comment on `subject` in the thread say `text`.
    pub async fn say(&self, thread: Thread, subject: &str, text: &str) -> Result<()> {
        self.write_comment(thread, subject, text, true).await
    }

    /// The same, but only if there is such a comment already.
    pub async fn correct(&self, thread: Thread, subject: &str, text: &str) -> Result<()> {
        self.write_comment(thread, subject, text, false).await
    }

    async fn write_comment(&self, thread: Thread, subject: &str, text: &str, may_add: bool) -> Result<()> {
        let Some(tracker) = self.forge.tracker() else { return Ok(()) };
        let (marker, account) = (marker(subject), tracker.account().await?);
        let body = fit(&format!("{marker}\n{text}"), tracker.text_limit());
        let is_it = |comment: &Comment| comment.author.login == account && comment.body.starts_with(&marker);
        match tracker.comments(&self.repository, thread).await?.into_iter().find(is_it) {
            Some(comment) if is_same_text(&comment.body, &body) => Ok(()),
            Some(comment) => tracker.edit_comment(&self.repository, &comment, &body).await,
            None if may_add => tracker.add_comment(&self.repository, thread, &body).await,
            None => Ok(()),
        }
    }

    pub async fn set_status(&self, branch: &str, commit: Oid, verdict: &Verdict, link: Option<String>) -> Result<()> {
        let state = match verdict.grade {
            Grade::Pending => StatusState::Pending,
            _ if verdict.needs_person() => StatusState::Failure,
            _ => StatusState::Success,
        };
        self.write_status(branch, &commit.to_string(), state, &verdict.text, link).await
    }

    pub async fn write_status(
        &self,
        branch: &str,
        commit: &str,
        state: StatusState,
        text: &str,
        link: Option<String>,
    ) -> Result<()> {
        let Some(tracker) = self.forge.tracker() else { return Ok(()) };
        let mut description = text.replace('`', "");
        if description.chars().count() > MAX_STATUS_CHARS {
            description = description.chars().take(MAX_STATUS_CHARS - 1).chain(['…']).collect();
        }
        let status = Status { commit, branch, state, description, link };
        unless_refused(tracker.ensure_status(&self.repository, &status).await)
    }

    pub async fn set_label(&self, pull: &PullRequest, verdict: &Verdict) -> Result<()> {
        self.write_label(pull, label(verdict)).await
    }

    pub async fn remove_label(&self, pull: &PullRequest) -> Result<()> {
        self.write_label(pull, None).await
    }

    async fn write_label(&self, pull: &PullRequest, wanted: Option<Label>) -> Result<()> {
        let Some(tracker) = self.forge.tracker() else { return Ok(()) };
        let has = |name: &str| pull.labels.iter().any(|label| label == name);
        let outdated = LABELS.iter().filter(|label| has(label.name) && Some(**label) != wanted);
        let (old, new) = (outdated.map(|label| label.name).collect::<Vec<_>>(), wanted.filter(|it| !has(it.name)));
        if old.is_empty() && new.is_none() {
            return Ok(());
        }
        unless_refused(tracker.swap_labels(&self.repository, pull.number, &old, new).await)
    }

    pub fn pull_description(&self, description: &str, run_id: i64) -> String {
        format!(
            "{}\n---\n\nComment `/regrade help` to see what regrade can do here.\n",
            self.shortened(description, run_id)
        )
    }

    /// A run's description as the forge can take it, with room left for the lines around it.
    pub fn shortened(&self, description: &str, run_id: i64) -> String {
        let limit = self.forge.tracker().map_or(usize::MAX, |tracker| tracker.text_limit() - 1_000);
        abridged(description, limit, self.bot.link_to_run(run_id).as_deref())
    }
}
