//! Tells people what follows from closing one of regrade's pull requests, and how to undo that.

use anyhow::Result;
use itertools::Itertools;

use crate::bot::planning::TrackedModule;
use crate::bot::repo::{Repo, Topic, add_or_edit_comment};
use crate::bot::text::from_message;
use crate::bot::unless_refused;
use crate::codebase::Series;
use crate::finding::code;
use crate::forge::{PullState, Thread, is_refusal};
use crate::store::{Release, Run};

const UNDO: &str = "To undo that, reopen this pull request, or comment `/regrade upgrade` on it.";

/// For those that were open at the last scan.
pub async fn answer_all(repo: &Repo<'_>) -> Result<()> {
    let Some(tracker) = repo.tracker else { return Ok(()) };
    for number in repo.store.newly_closed_pulls(repo.id).await? {
        let pull = match tracker.pull(&repo.on_forge, number).await {
            // It may have been deleted.
            Err(error) if is_refusal(&error) => None,
            pull => Some(pull?),
        };
        if pull.as_ref().is_some_and(|pull| pull.state == PullState::Open) {
            continue;
        } else if let Some(pull) = pull.filter(|pull| pull.state == PullState::Declined)
            && let Some(run) = repo.store.offered_run(repo.id, &pull.branch, Some(number)).await?
        {
            repo.store.record_declined(repo.id, number, true).await?;
            let text = from_message(&format!("{} {UNDO}", what_is_skipped(&run)));
            // Its conversation may be locked.
            unless_refused(add_or_edit_comment(repo, Thread::Pull(number), Topic::Closed, &text).await)?;
        }
        repo.store.record_closed_pull(repo.id, number).await?;
    }
    Ok(())
}

/// Backticks mark code.
fn what_is_skipped(run: &Run) -> String {
    let name = |release: &Release| match TrackedModule::name_in(&release.key) {
        Some(module) => format!("the module {}", code(module)),
        None => code(&release.key),
    };
    let (majors, minors): (Vec<&Release>, Vec<&Release>) =
        run.edit.releases.iter().partition(|release| release.is_major);
    let mut sentences = Vec::new();
    if !majors.is_empty() {
        let majors = majors.iter().map(|it| format!("{} {}.x", name(it), Series::of(&it.version))).join(", ");
        sentences
            .push(format!("regrade does not propose this upgrade to {majors} again, nor to a later release of that."));
    }
    if !minors.is_empty() {
        let minors = minors.iter().map(|it| format!("{} {}", name(it), it.version)).join(", ");
        sentences.push(format!("regrade skips {minors} in these root modules, and proposes the next release."));
    }
    match (sentences.is_empty(), &run.target) {
        (false, _) => sentences.join(" "),
        // Release 0.1.0 kept only the target.
        (true, Some(target)) => {
            format!("regrade skips {target} here. If this was a new major version, it skips all of that.")
        }
        (true, None) => "regrade does not propose this change again.".to_owned(),
    }
}
