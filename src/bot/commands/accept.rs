use anyhow::Result;

use super::{Action, Command, CommandContext, decline};
use crate::bot::pull_request::{Head, ticks};
use crate::bot::text::{findings_list, first_line};
use crate::finding::{code, code_list};
use crate::id::PullNumber;
use crate::store::{OpenTask, Run};

pub const COMMAND: Command = Command {
    verb: "accept",
    arguments: "PLACE REASON",
    effect: "Counts the task at `main.tf:12`, or `all`, as settled for as long as its code is unchanged",
    parse: |input| {
        let (place, reason) = input.text.split_once(' ')?;
        // A path with a blank in it is quoted.
        let (place, reason) = match input.text.strip_prefix(['"', '`', '“']) {
            Some(rest) => rest.split_once(['"', '`', '”'])?,
            None => (place, reason),
        };
        let (place, reason) = (place.to_owned(), reason.trim_start_matches([' ', ':', '-', '—']).to_owned());
        reason.contains(char::is_alphanumeric).then(|| Action::run(async move |cx| run(cx, &place, &reason).await))
    },
};

/// Only what was listed when the person wrote the comment.
async fn run(cx: &CommandContext<'_>, place: &str, reason: &str) -> Result<String> {
    let (head, number, run) = proved_head(cx).await?;
    let tasks = tasks_at(&run, place)?;
    if cx.seen_head != Some(head.commit) {
        let seen = match cx.seen_head {
            Some(commit) => Head { commit, ..head }.run().await?,
            None => None,
        };
        let seen = seen.map(|run| run.edit.0.open_tasks).unwrap_or_default();
        if tasks.iter().any(|task| seen.iter().all(|seen| seen.id != task.id)) {
            return decline(
                "The code changed after that comment, so nothing was accepted. Say it again if it still holds.",
            );
        }
    }
    for task in &tasks {
        cx.repo.store.accept(cx.repo.id, number, &task.id, &cx.comment.author, Some(reason)).await?;
    }
    let (verdict, _) = head.show(&run, true).await?;
    let accepted = findings_list(tasks.iter().map(|task| &task.finding));
    Ok(format!("Accepted, for as long as the code is unchanged:\n\n{accepted}\n{}", first_line(&verdict)))
}

/// The pull request's head with its run, once the ticks in its description are recorded.
pub async fn proved_head<'a>(cx: &'a CommandContext<'_>) -> Result<(Head<'a>, PullNumber, Run)> {
    let (head, _) = cx.head().await?;
    let (Some(pull), Some(run)) = (head.pull, head.run().await?) else {
        return decline("regrade has no verdict on the latest commit. Say it again after `/regrade plan`.");
    };
    ticks::read(cx.repo, pull).await?;
    Ok((head, pull.number, run))
}

/// `place` is `all`, a file, or a file with a line.
pub fn tasks_at<'a>(run: &'a Run, place: &str) -> Result<Vec<&'a OpenTask>> {
    let (all, place) = (&run.edit.open_tasks, place.trim_end_matches([':', ',', '.']).replace('\\', "/"));
    let place = place.trim_start_matches("./");
    let place_of = |task: &OpenTask| format!("{}:{}", task.finding.file, task.finding.line);
    let named = |is_same: fn(&str, &str) -> bool| -> Vec<&OpenTask> {
        let is_named =
            |task: &&OpenTask| [&place_of(task), &task.finding.file, "all"].iter().any(|it| is_same(it, place));
        all.iter().filter(is_named).collect()
    };
    let exact = named(|a, b| a == b);
    let tasks = if exact.is_empty() { named(str::eq_ignore_ascii_case) } else { exact };
    if all.is_empty() && run.manual + run.review > 0 {
        decline("An earlier regrade listed these tasks. Say it again after `/regrade plan`.")
    } else if all.is_empty() {
        decline("This pull request has no task.")
    } else if tasks.is_empty() {
        decline(format!("There is no task at {}. There are: {}.", code(place), code_list(all.iter().map(place_of))))
    } else {
        Ok(tasks)
    }
}
