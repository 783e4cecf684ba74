//! Works through a comment's commands. One that takes long gets a first answer, which the result then replaces.

use std::time::Duration;

use anyhow::Result;
use git2::Oid;
use tokio::time::{Instant, timeout_at};

use super::parse::Task;
use super::{Decline, Order, answer, decline, joined, reply, subject, unfinished};
use crate::bot::markdown::from_message;
use crate::bot::rounds::{GaveWay, Round};
use crate::bot::visit::{BRANCH_PREFIX, Visit};
use crate::bot::{Site, log, settings_issue};
use crate::finding::cause;
use crate::forge::{Comment, Thread, limited_until};
use crate::store::{Attempt, Job, Receipt};

/// With the wait for a proof to give way, this leaves time to spare in a minute.
const FIRST_ANSWER_AFTER: Duration = Duration::from_secs(20);

pub async fn obey(site: &Site<'_>, comment: &Comment, attempt: Attempt) -> Result<Vec<Job>> {
    let Site { bot, stored, .. } = site;
    let receipt = bot.store.receipt(stored.id, comment.id).await?;
    let text = match receipt.reply {
        _ if receipt.is_answered => return Ok(Vec::new()),
        Some(text) => text,
        None => match answers(site, comment, receipt, attempt).await {
            Err(error) if error.is::<GaveWay>() => {
                return Ok(vec![Job::Obey { repository_id: stored.id, comment: comment.clone(), is_resumed: true }]);
            }
            answers => joined(comment, answers?),
        },
    };
    // Kept first, so that trouble with the reply does not have the work done again.
    bot.store
        .add_to_receipt(stored.id, comment.id, Receipt { reply: Some(text.clone()), ..Receipt::default() })
        .await?;
    reply(site, comment, &subject(comment), &text).await?;
    Ok(vec![Job::Scan { repository_id: stored.id }])
}

/// Goes on from the line that gave way, since a later comment may have undone those before it.
async fn answers(site: &Site<'_>, comment: &Comment, receipt: Receipt, attempt: Attempt) -> Result<Vec<String>> {
    let seen_head = receipt.head_commit.and_then(|head| head.parse().ok());
    let (resumed_at, mut answers) = (receipt.answers.as_ref().map(Vec::len), receipt.answers.unwrap_or_default());
    let due = Instant::now() + FIRST_ANSWER_AFTER;
    for (index, line) in comment.body.lines().enumerate().skip(answers.len()) {
        let task = match answer(site, line) {
            Ok(answer) => {
                answers.push(answer);
                continue;
            }
            Err(task) => task,
        };
        let round = Round::new(site, format!("command {}.{index}", comment.id), attempt);
        let say_so_far = async || {
            let so_far = answers.iter().cloned().chain([first_answer(&round)]).collect();
            site.say(comment.thread, &subject(comment), &joined(comment, so_far)).await
        };
        let work = carry_out(site, comment, index, task, seen_head, resumed_at == Some(index));
        let mut work = Box::pin(round.clone().run(work));
        let result = match timeout_at(due, &mut work).await {
            Ok(result) => result,
            // The work goes on meanwhile, since it may hold the forge's turn to write.
            Err(_) => tokio::join!(work, async { say_so_far().await.inspect_err(log) }).0,
        };
        if result.as_ref().is_err_and(anyhow::Error::is::<GaveWay>) {
            site.bot.store.record_answers(site.stored.id, comment.id, &answers).await?;
            say_so_far().await?;
            return Err(GaveWay.into());
        }
        answers.push(result.or_else(|error| as_reply(error, attempt))?);
    }
    Ok(answers)
}

fn first_answer(round: &Round) -> String {
    let progress = round.progress().map(|progress| format!(" It is {progress}.")).unwrap_or_default();
    format!("regrade is working on this, and will put the result here.{progress}")
}

fn as_reply(error: anyhow::Error, attempt: Attempt) -> Result<String> {
    match error.downcast_ref() {
        Some(Decline(message)) => Ok(from_message(message)),
        None if attempt != Attempt::Last || limited_until(&error).is_some() => Err(error),
        None => {
            log(&error);
            Ok(unfinished(&cause(&error)))
        }
    }
}

/// Each task starts from the repository as it now is, since the one before may have changed it.
async fn carry_out(
    site: &Site<'_>,
    comment: &Comment,
    index: usize,
    task: Task,
    seen_head: Option<Oid>,
    is_resumed: bool,
) -> Result<String> {
    let Some(site) = &site.bot.site(site.stored.id).await? else {
        return decline("regrade no longer covers this repository.");
    };
    let Some(visit) = Visit::open(site).await? else { return decline("This repository has no commits yet.") };
    let settings = match visit.settings().await? {
        Ok(settings) => settings,
        Err(error) => return Ok(settings_issue::explanation(&cause(&error))),
    };
    let base = visit.base(settings, visit.own_open_pulls().await?).await?;
    let pull = match (site.forge.tracker(), comment.thread) {
        (Some(tracker), Thread::Pull(number)) => Some(tracker.pull(&site.repository, number).await?),
        _ => None,
    };
    let run = match pull.as_ref().filter(|pull| pull.branch.starts_with(BRANCH_PREFIX) && !pull.is_from_fork) {
        Some(pull) => site.bot.store.latest_run(site.stored.id, &pull.branch).await?,
        None => None,
    };
    let order = Order { site, base: &base, comment, index, pull, run, seen_head, is_resumed };
    match task {
        Task::Upgrade { subject, dir } => order.upgrade(subject, dir).await,
        Task::Migrate(rule) if order.pull.is_none() => order.open_migration(rule).await,
        Task::Migrate(rule) => order.migrate(rule.as_deref()).await,
        Task::Plan => order.plan().await,
        Task::Applied => order.applied().await,
        Task::Rebase => order.rebase().await,
        Task::Recreate => order.recreate().await,
        Task::Ignore(subject, reach) => order.ignore(subject, reach).await,
        Task::Unignore(provider) => order.unignore(provider.as_deref()).await,
    }
}
