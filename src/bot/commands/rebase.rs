use anyhow::Result;

use super::{Action, Command, CommandContext, decline};
use crate::bot::pull_request::Trigger;
use crate::forge::PullState;

pub const COMMAND: Command = Command {
    verb: "rebase",
    arguments: "",
    effect: "Rebuilds regrade's branch on the base, and replays other people's commits on top",
    parse: |input| input.without_arguments(Action::run(run)),
};

async fn run(cx: &CommandContext<'_>) -> Result<String> {
    if cx.own_pull()?.state != PullState::Open {
        return decline("This pull request is closed. `/regrade recreate` opens a new one.");
    }
    cx.propose_again(Trigger::Rebase).await
}
