//! Checks who gave a comment's commands, reacts to it, and answers those that need no work.

use anyhow::Result;
use chrono::{TimeDelta, Utc};

use crate::bot::commands::{Action, MAX_COMMANDS, action_for, only_commands, reply};
use crate::bot::pull_request::ticks;
use crate::bot::repo::{Repo, Topic, has_comment};
use crate::bot::{Bot, unless_refused};
use crate::finding::cause;
use crate::forge::{Comment, Delivery, Event, Reaction, Thread, Tracker, is_refusal};
use crate::store::{CommandProgress, Job};

/// Less than the time for which regrade remembers that it has run a command.
pub const OLDEST_ANSWERED: TimeDelta = TimeDelta::days(7);
const ACCESS_UNKNOWN: &str = "regrade may not look up whether you have write access, so it does not obey. `regrade doctor` tells its operator why.";
const TOO_LATE: &str = "regrade saw this only now, and does not obey it: it is over a day old, or may have been \
    edited. Say it again in a new comment if it still holds.";

impl Bot {
    /// The delivery as it is to be queued: of a comment only the commands are kept, and of a description only the ticks on
    /// regrade's tasks. `None` if there is no work in it.
    pub fn sift(mut delivery: Delivery) -> Option<Delivery> {
        delivery.event = match delivery.event {
            Event::Commented(repository, comment) => Event::Commented(repository, only_commands(comment)?),
            Event::Proposed(repository, number, description) => {
                Event::Proposed(repository, number, description.and_then(only_commands))
            }
            Event::Ticked(repository, number, all) => {
                let ticks: Vec<_> = all.into_iter().filter_map(ticks::of_a_task).collect();
                if ticks.is_empty() {
                    return None;
                }
                Event::Ticked(repository, number, ticks)
            }
            other => other,
        };
        Some(delivery)
    }
}

pub async fn run(repo: &Repo<'_>, delivered: &Comment, is_doubtful: bool) -> Result<Vec<Job>> {
    let is_answered = async || anyhow::Ok(repo.store.command_progress(repo.id, delivered.id).await?.is_answered);
    let Some(tracker) = repo.tracker else { return Ok(Vec::new()) };
    let progress = repo.store.command_progress(repo.id, delivered.id).await?;
    if progress.is_answered || is_doubtful && progress.is_begun {
        return Ok(Vec::new());
    }
    let Some(comment) = as_on_forge(repo, tracker, delivered).await? else {
        tracing::warn!("comment {} is not obeyed: the forge has no such recent comment", delivered.id);
        return Ok(Vec::new());
    };
    if comment.author.login == tracker.account().await? || is_answered().await? {
        return Ok(Vec::new());
    }
    // An earlier database may have known of it.
    if comment.created_at < repo.stored.added_at
        && has_comment(repo, comment.thread, Topic::ReplyTo(comment.id)).await?
    {
        let progress = CommandProgress { is_answered: !progress.is_begun, ..CommandProgress::default() };
        return repo.store.record_command_progress(repo.id, comment.id, progress).await.map(|()| Vec::new());
    }
    let refusal = match tracker.may_write(&repo.on_forge, &comment.author).await {
        Ok(true) => None,
        Ok(false) => Some("regrade takes commands only from people with write access to this repository."),
        Err(error) if is_refusal(&error) => {
            tracing::warn!("{}", cause(&error));
            Some(ACCESS_UNKNOWN)
        }
        Err(error) => return Err(error),
    };
    let reaction = if refusal.is_some() || is_doubtful { Reaction::Refused } else { Reaction::Seen };
    unless_refused(tracker.react(&repo.on_forge, &comment, reaction).await)?;
    if let Some(refusal) = refusal {
        // Once for each person in a thread, so that a stranger cannot make it noisy.
        return reply::send(repo, &comment, Topic::RefusalOf(comment.author.id), refusal).await.map(|()| Vec::new());
    } else if is_doubtful {
        return reply::send(repo, &comment, Topic::ReplyTo(comment.id), TOO_LATE).await.map(|()| Vec::new());
    }
    let answer =
        |line| if let Action::Reply(text) = action_for(line, &repo.upgrader.catalog) { Some(text) } else { None };
    let answers: Option<Vec<String>> = match comment.body.lines().count() {
        ..=MAX_COMMANDS => comment.body.lines().map(answer).collect(),
        _ => Some(vec![format!("A comment may hold at most {MAX_COMMANDS} commands. None was obeyed.")]),
    };
    if let Some(answers) = answers {
        reply::send(repo, &comment, Topic::ReplyTo(comment.id), &reply::joined(&comment, answers)).await?;
        return Ok(Vec::new());
    }
    let head_commit = match comment.thread {
        Thread::Pull(number) => Some(tracker.pull(&repo.on_forge, number).await?.head),
        Thread::Issue(_) => None,
    };
    let progress = CommandProgress { head_commit, is_begun: true, ..CommandProgress::default() };
    repo.store.record_command_progress(repo.id, comment.id, progress).await?;
    Ok(vec![Job::RunCommands { repository_id: repo.id, comment, is_resumed: false }])
}

/// The comment as the forge has it, if that is recent and gives the same commands. One secret serves every repository's
/// webhook, and their administrators can get at it, so a delivery does not prove who said what.
async fn as_on_forge(repo: &Repo<'_>, tracker: &dyn Tracker, delivered: &Comment) -> Result<Option<Comment>> {
    repo.forge.confirm(&repo.on_forge).await?;
    let comments = match delivered.is_description() {
        true => tracker.description(&repo.on_forge, delivered.thread).await.map(Vec::from_iter),
        false => tracker.comments(&repo.on_forge, delivered.thread).await,
    };
    let comments = match comments {
        Err(error) if is_refusal(&error) => Vec::new(),
        comments => comments?,
    };
    let found = comments.into_iter().find(|comment| comment.id == delivered.id).and_then(only_commands);
    Ok(found.filter(|comment| comment.body == delivered.body && comment.created_at > Utc::now() - OLDEST_ANSWERED))
}
