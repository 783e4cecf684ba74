//! regrade's comments. A thread has at most one on each topic, which is edited in place.

use anyhow::Result;

use super::Repo;
use crate::bot::text::{abridged, fit, folded};
use crate::forge::{Comment, Thread, is_same_text};
use crate::id::{CommentId, RunId, UserId};

#[derive(strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Topic {
    /// What regrade has done with its branch unasked, or why it could not.
    Notice,
    /// What follows from a person's closing it.
    Closed,
    /// The verdict on a person's pull request.
    Plans,
    Review,
    #[strum(to_string = "reply to {0}")]
    ReplyTo(CommentId),
    #[strum(to_string = "refusal of {0}")]
    RefusalOf(UserId),
}

pub async fn add_or_edit_comment(repo: &Repo<'_>, thread: Thread, topic: Topic, text: &str) -> Result<()> {
    write(repo, thread, topic, text, true).await
}

pub async fn edit_comment_if_present(repo: &Repo<'_>, thread: Thread, topic: Topic, text: &str) -> Result<()> {
    write(repo, thread, topic, text, false).await
}

pub async fn has_comment(repo: &Repo<'_>, thread: Thread, topic: Topic) -> Result<bool> {
    Ok(find(repo, thread, &topic).await?.is_some())
}

/// A hidden first line by which regrade finds the comment again.
fn marker(topic: &Topic) -> String {
    format!("<!-- regrade: {topic} -->")
}

async fn find(repo: &Repo<'_>, thread: Thread, topic: &Topic) -> Result<Option<Comment>> {
    let Some(tracker) = repo.tracker else { return Ok(None) };
    let (marker, account) = (marker(topic), tracker.account().await?);
    let is_it = |comment: &Comment| comment.author.login == account && comment.body.starts_with(&marker);
    Ok(tracker.comments(&repo.on_forge, thread).await?.into_iter().find(is_it))
}

async fn write(repo: &Repo<'_>, thread: Thread, topic: Topic, text: &str, may_add: bool) -> Result<()> {
    let Some(tracker) = repo.tracker else { return Ok(()) };
    let body = fit(&format!("{}\n{text}", marker(&topic)), tracker.text_limit());
    match find(repo, thread, &topic).await? {
        Some(comment) if is_same_text(&comment.body, &body) => Ok(()),
        Some(comment) => tracker.edit_comment(&repo.on_forge, &comment, &body).await,
        None if may_add => tracker.add_comment(&repo.on_forge, thread, &body).await,
        None => Ok(()),
    }
}

/// A run's description as the forge can take it, with room left for its folds and the lines around it.
fn cut_to_length(repo: &Repo, description: &str, run: RunId) -> (String, Option<String>) {
    let limit = repo.tracker.map_or(usize::MAX, |tracker| tracker.text_limit() - 2_500);
    abridged(description, limit, repo.link_to_run(run).as_deref())
}

/// For a comment.
pub fn shortened(repo: &Repo, description: &str, run: RunId) -> String {
    match cut_to_length(repo, description, run) {
        (text, Some(note)) => format!("{text}\n{note}\n"),
        (text, None) => text,
    }
}

pub fn pull_description(repo: &Repo, description: &str, run: RunId) -> String {
    let (text, note) = cut_to_length(repo, description, run);
    let note = note.map(|note| note + " ").unwrap_or_default();
    folded(&text, &format!("{note}Comment `/regrade help` to see what regrade can do here."))
}
