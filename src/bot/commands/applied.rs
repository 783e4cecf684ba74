use anyhow::Result;

use super::{Action, Command, CommandContext, decline};
use crate::bot::planning::plan;
use crate::bot::pull_request::Trigger;
use crate::bot::repo::{BranchName, Purpose};
use crate::bot::text::from_message;
use crate::finding::code_list;
use crate::forge::PullState;

pub const COMMAND: Command = Command {
    verb: "applied",
    arguments: "",
    effect: "Confirms that a merged `first` stage has been applied, which releases the bump",
    parse: |input| input.without_arguments(Action::run(run)),
};

async fn run(cx: &CommandContext<'_>) -> Result<String> {
    let unmerged = cx.pull.as_ref().filter(|pull| pull.state != PullState::Merged);
    if unmerged.and_then(|pull| BranchName::parse(&pull.branch)).is_some_and(|it| it.purpose == Purpose::FirstStage) {
        return decline("This is not merged. Merge it and apply it, and then say `/regrade applied`.");
    }
    if cx.module(None)?.is_some() {
        return decline("A module's stage needs no confirmation. Apply it before you merge the module's next upgrade.");
    }
    let mut instructions = cx.instructions();
    let mut prepared = plan(cx.repo, cx.base, &instructions).await.without_errors()?.prepared;
    // On one of regrade's pull requests, it is about that one alone.
    if let Some(run) = &cx.run {
        prepared
            .retain(|(provider, root)| run.provider.iter().all(|own| own == provider) && run.modules.contains(root));
    }
    if prepared.is_empty() {
        return decline("No upgrade here is waiting for a merged `first` stage to be applied.");
    }
    instructions.applied.extend(prepared.clone());
    cx.remember(&instructions).await?;
    let mut due = plan(cx.repo, cx.base, &instructions).await.without_errors()?;
    due.changes.retain(|change| change.moves_any_of(&prepared));
    let noted = format!("Noted: the `first` stage is applied in {}.", code_list(prepared.iter().map(|(_, root)| root)));
    let proposed = cx.propose_all(&due, Trigger::Asked, "The upgrade is still held back.").await?;
    Ok(format!("{}\n\n{proposed}", from_message(&noted)))
}
