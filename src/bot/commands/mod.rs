//! Commands in comments: found, authorised, and then obeyed, with one reply for each comment.

mod answers;
mod branch;
mod ignore;
pub mod lines;
mod obey;
pub mod parse;
mod upgrade;

use anyhow::Result;
use git2::Oid;

pub use obey::obey;
use parse::{Command, Task, parse};

use super::markdown::from_message;
use super::visit::Base;
use super::{Site, unless_refused};
use crate::codebase::Address;
use crate::finding::{cause, code, code_list};
use crate::forge::{Comment, PullRequest, Reaction, Thread, is_refusal};
use crate::store::{Instructions, Job, Receipt, Run};

const MAX_COMMANDS: usize = 10;

/// One command that is being obeyed. Each method returns its reply, as Markdown.
struct Order<'a> {
    site: &'a Site<'a>,
    base: &'a Base<'a>,
    comment: &'a Comment,
    /// Which of the comment's commands it is.
    index: usize,
    pull: Option<PullRequest>,
    /// If the pull request is one that regrade proposed.
    run: Option<Run>,
    /// The pull request's head when the comment arrived.
    seen_head: Option<Oid>,
    /// Whether it was begun before, and gave way.
    is_resumed: bool,
}

/// Why a command cannot be obeyed, as a message in which backticks mark code. It is a reply, and no failure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Decline(String);

fn decline<T>(message: impl Into<String>) -> Result<T> {
    Err(Decline(message.into()).into())
}

/// The comment with nothing but its commands, if it has any. The rest is none of regrade's business.
pub fn only_commands(comment: Comment) -> Option<Comment> {
    let mut lines = lines::command_lines(&comment.body);
    lines.truncate(MAX_COMMANDS + 1);
    (!lines.is_empty()).then(|| Comment { body: lines.join("\n"), ..comment })
}

pub async fn acknowledge(site: &Site<'_>, comment: &Comment) -> Result<Vec<Job>> {
    let Site { bot, forge, stored, repository } = site;
    let Some(tracker) = forge.tracker() else { return Ok(Vec::new()) };
    if comment.author.login == tracker.account().await? || bot.store.receipt(stored.id, comment.id).await?.is_answered {
        return Ok(Vec::new());
    }
    let refusal = match tracker.may_write(repository, &comment.author).await {
        Ok(true) => None,
        Ok(false) => Some("regrade takes commands only from people with write access to this repository."),
        Err(error) if is_refusal(&error) => {
            tracing::warn!("{}", cause(&error));
            Some(
                "regrade may not look up whether you have write access, so it does not obey. `regrade doctor` tells its operator why.",
            )
        }
        Err(error) => return Err(error),
    };
    unless_refused(tracker.react(repository, comment, refusal.map_or(Reaction::Seen, |_| Reaction::Refused)).await)?;
    if let Some(refusal) = refusal {
        // Once for each person in a thread, so that a stranger cannot make it noisy.
        return reply(site, comment, &format!("refusal of {}", comment.author.id), refusal).await.map(|()| Vec::new());
    }
    let answers: Option<Vec<String>> = match comment.body.lines().count() {
        ..=MAX_COMMANDS => comment.body.lines().map(|line| answer(site, line).ok()).collect(),
        _ => Some(vec![format!("A comment may hold at most {MAX_COMMANDS} commands. None was obeyed.")]),
    };
    if let Some(answers) = answers {
        return reply(site, comment, &subject(comment), &joined(comment, answers)).await.map(|()| Vec::new());
    }
    if let Thread::Pull(number) = comment.thread {
        let head_commit = Some(tracker.pull(repository, number).await?.head);
        bot.store.add_to_receipt(stored.id, comment.id, Receipt { head_commit, ..Receipt::default() }).await?;
    }
    Ok(vec![Job::Obey { repository_id: stored.id, comment: comment.clone(), is_resumed: false }])
}

/// The reply to a line, or else the task that it takes.
fn answer(site: &Site, line: &str) -> Result<String, Task> {
    let catalog = &site.bot.upgrader.catalog;
    match parse(line) {
        Err(mistake) => Ok(from_message(&mistake)),
        Ok(Command::Help) => Ok(answers::help()),
        Ok(Command::Explain(name)) => Ok(answers::explain(catalog, &name)),
        Ok(Command::Task(Task::Migrate(Some(name)))) if catalog.named(&name).is_err() => {
            Ok(answers::unknown_rule(catalog, &name))
        }
        Ok(Command::Task(task)) => Err(task),
    }
}

fn unfinished(reason: &str) -> String {
    from_message(&format!("regrade could not finish this: {}. Give the command again to retry.", code(reason)))
}

/// Answers without obeying, unless the work was done and only its reply is missing.
pub async fn give_up(site: &Site<'_>, comment: &Comment, reason: &str) -> Result<()> {
    let kept = site.bot.store.receipt(site.stored.id, comment.id).await?.reply;
    reply(site, comment, &subject(comment), &kept.unwrap_or_else(|| unfinished(reason))).await
}

fn subject(comment: &Comment) -> String {
    format!("reply to {}", comment.id)
}

fn joined(comment: &Comment, answers: Vec<String>) -> String {
    if comment.body.lines().count() == 1 {
        return answers.concat();
    }
    let parts = comment.body.lines().zip(answers);
    parts.map(|(line, answer)| format!("> {}\n\n{}\n\n", from_message(&code(line)), answer.trim_end())).collect()
}

async fn reply(site: &Site<'_>, comment: &Comment, subject: &str, text: &str) -> Result<()> {
    site.say(comment.thread, subject, text).await?;
    site.bot.store.add_to_receipt(site.stored.id, comment.id, Receipt { is_answered: true, ..Receipt::default() }).await
}

impl Order<'_> {
    fn instructions(&self) -> Instructions {
        self.site.stored.instructions.0.clone()
    }

    async fn remember(&self, instructions: &Instructions) -> Result<()> {
        self.site.bot.store.record_instructions(self.site.stored.id, instructions).await
    }

    /// The one that is named, or else the one that the pull request is about.
    fn provider(&self, name: Option<&str>) -> Result<Option<Address>> {
        let Some(name) = name else { return Ok(self.run.as_ref().and_then(|run| run.provider.as_ref()?.parse().ok())) };
        let used = self.base.layout().providers();
        match used.iter().filter(|provider| provider.is_called(name)).collect::<Vec<&Address>>()[..] {
            [only] => Ok(Some(only.clone())),
            [] if used.is_empty() => decline("No module here uses a provider."),
            [] => {
                let guess = parse::closest(name, used.iter().map(|provider| provider.name.as_str()));
                let hint = guess
                    .map_or(format!("In use: {}.", code_list(&used)), |guess| format!("Did you mean {}?", code(guess)));
                decline(format!("No module here uses a provider called {}. {hint}", code(name)))
            }
            ref several => decline(format!("{} may be {}. Give the source address.", code(name), code_list(several))),
        }
    }
}
