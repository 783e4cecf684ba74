//! Turns the boxes that people tick into acceptances, where the forge says who it was and they may write.

use anyhow::Result;
use pulldown_cmark::{Event, Parser};

use crate::bot::repo::{BranchName, Repo, Topic, add_or_edit_comment};
use crate::bot::text::{TaskLine, Ticks, from_message};
use crate::finding::{cause, code};
use crate::forge::{DescriptionEvent, PullRequest, Thread, Tick, Tracker, User, is_refusal};

/// Brings the acceptances up to date with the description. It must come before each write to that.
pub async fn read(repo: &Repo<'_>, pull: &PullRequest) -> Result<Ticks> {
    let (store, mut ticks) = (repo.store, Ticks::default());
    let Some(tracker) = repo.tracker else { return Ok(ticks) };
    let (known, mut new) = (store.acceptances(repo.id, pull.number).await?, Vec::new());
    // Anybody else's description is its author's to write, markers and all.
    let description = if BranchName::is_regrades(&pull.branch) { pull.description.as_str() } else { "" };
    for line in description.lines().filter_map(TaskLine::parse) {
        let acceptance = known.iter().find(|acceptance| acceptance.task == line.id);
        ticks.has_news |= line.acceptance != acceptance.map(|it| it.id) || line.is_ticked != acceptance.is_some();
        match acceptance {
            // A command's acceptance may not have reached the description yet.
            Some(it) if !line.is_ticked && (it.reason.is_none() || line.acceptance == Some(it.id)) => {
                store.forget_acceptance(it.id).await?;
            }
            // A tick that regrade wrote itself is none.
            None if line.is_ticked && line.acceptance.is_none() => new.push(line),
            _ => {}
        }
    }
    let history = if new.is_empty() { Vec::new() } else { history(repo, tracker, pull).await? };
    for line in new {
        let account = tracker.account().await?;
        let Some(user) = who_ticked(&line, &history).filter(|user| user.login != account) else {
            ticks.uncounted.push(line.id.to_owned());
            continue;
        };
        if may_write(repo, tracker, user).await? {
            store.accept(repo.id, pull.number, line.id, user, None).await?;
        } else {
            let text = format!(
                "regrade takes commands and ticks only from people with write access to this repository, and cannot \
                 confirm that {} has it.",
                from_message(&code(&user.login))
            );
            add_or_edit_comment(repo, Thread::Pull(pull.number), Topic::RefusalOf(user.id), &text).await?;
        }
        store.forget_ticks(repo.id, pull.number, line.id).await?;
    }
    ticks.accepted = store.acceptances(repo.id, pull.number).await?;
    Ok(ticks)
}

/// A delivered tick as it is stored, with the task's id for its text. `None` for any other box.
pub fn of_a_task(tick: Tick) -> Option<Tick> {
    let id = TaskLine::parse(&format!("- [x] {}", tick.text))?.id.to_owned();
    Some(Tick { text: id, ..tick })
}

/// A webhook is believed only where the forge keeps no history.
async fn history(repo: &Repo<'_>, tracker: &dyn Tracker, pull: &PullRequest) -> Result<Vec<DescriptionEvent>> {
    match tracker.description_history(&repo.on_forge, pull.number).await? {
        Some(history) => Ok(history),
        None => {
            let delivered = repo.store.delivered_ticks(repo.id, pull.number).await?;
            Ok(delivered.into_iter().map(DescriptionEvent::Ticked).collect())
        }
    }
}

async fn may_write(repo: &Repo<'_>, tracker: &dyn Tracker, user: &User) -> Result<bool> {
    match tracker.may_write(&repo.on_forge, user).await {
        Err(error) if is_refusal(&error) => {
            tracing::warn!("{}", cause(&error));
            Ok(false)
        }
        answer => answer,
    }
}

/// By the last change to that box.
fn who_ticked<'a>(line: &TaskLine, history: &'a [DescriptionEvent]) -> Option<&'a User> {
    let (words, mut is_same_text) = (visible(line.text), true);
    for event in history.iter().rev() {
        match event {
            DescriptionEvent::Edited => is_same_text = false,
            // A forge may quote the line without its marker. The same words may have been about other code earlier.
            DescriptionEvent::Ticked(tick) => {
                if tick.text.contains(line.id)
                    || is_same_text && !tick.text.contains("<!--") && visible(&tick.text) == words
                {
                    return tick.user.as_ref().filter(|_| tick.is_ticked);
                }
            }
        }
    }
    None
}

/// The letters and digits that a reader sees.
fn visible(markdown: &str) -> String {
    let mut text = String::new();
    for event in Parser::new(markdown) {
        if let Event::Text(part) | Event::Code(part) = event {
            text.extend(part.chars().filter(|character| character.is_alphanumeric()));
        }
    }
    text
}
