use anyhow::Result;

use super::accept::{proved_head, tasks_at};
use super::{Action, Command, CommandContext, decline};
use crate::bot::text::first_line;
use crate::finding::counted;

pub const COMMAND: Command = Command {
    verb: "unaccept",
    arguments: "PLACE",
    effect: "Takes that back, as unticking does",
    parse: |input| {
        let [place] = input.arguments else { return None };
        let place = place.to_string();
        Some(Action::run(async move |cx| run(cx, &place).await))
    },
};

async fn run(cx: &CommandContext<'_>, place: &str) -> Result<String> {
    let (head, number, run) = proved_head(cx).await?;
    let (tasks, mut accepted) = (tasks_at(&run, place)?, cx.repo.store.acceptances(cx.repo.id, number).await?);
    accepted.retain(|acceptance| tasks.iter().any(|task| task.id == acceptance.task));
    if accepted.is_empty() {
        return decline("Nothing there is accepted.");
    }
    // The description gets a marker for each tick first, or the tick would count again.
    head.show(&run, true).await?;
    for acceptance in &accepted {
        cx.repo.store.forget_acceptance(acceptance.id).await?;
    }
    let (verdict, _) = head.show(&run, true).await?;
    Ok(format!("regrade has opened {} again. {}", counted(accepted.len(), "task"), first_line(&verdict)))
}
