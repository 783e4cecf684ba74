use anyhow::Result;

use super::{Action, Command, CommandContext, decline};
use crate::bot::pull_request::Trigger;
use crate::bot::repo::{Topic, edit_comment_if_present};

pub const COMMAND: Command = Command {
    verb: "recreate",
    arguments: "",
    effect: "Rebuilds it, and drops those commits",
    parse: |input| input.without_arguments(Action::run(run)),
};

/// How far the clock of a person who commits may be ahead.
const CLOCK_SKEW_SECONDS: i64 = 120;

/// It drops only what was there when the person wrote the comment.
async fn run(cx: &CommandContext<'_>) -> Result<String> {
    let branch = &cx.own_pull()?.branch;
    let tip = match cx.clone.fetch(branch).await? {
        Some(tip) if cx.clone.git.as_marked(branch, tip)?.is_none() => tip,
        _ => return cx.propose_again(Trigger::Recreate(None)).await,
    };
    let is_newer = cx.clone.git.committed_at(tip)? > cx.comment.created_at.timestamp() + CLOCK_SKEW_SECONDS;
    if Some(tip) != cx.seen_head || is_newer {
        return decline(
            "The branch got a commit after that comment, so nothing was dropped. Say it again if it still holds.",
        );
    }
    let reply = cx.propose_again(Trigger::Recreate(Some(tip))).await?;
    let notice = "The branch was recreated, and regrade keeps it up again.";
    edit_comment_if_present(cx.repo, cx.comment.thread, Topic::Notice, notice).await?;
    Ok(format!("{reply}\nBefore, the branch was at `{tip}`.\n"))
}
