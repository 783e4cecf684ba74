//! Shows a verdict as a commit's status and as a pull request's label.

use anyhow::Result;
use git2::Oid;

use super::Repo;
use crate::bot::unless_refused;
use crate::forge::{Label, PullRequest, Status, StatusState};
use crate::id::RunId;
use crate::proof::{Grade, Verdict};

/// GitHub's limit, and the lowest.
const MAX_STATUS_CHARS: usize = 140;

const DESTROYS: Label = Label { name: "regrade: destroys", color: "#cf222e" };
const NOT_READY: Label = Label { name: "regrade: not ready", color: "#bc4c00" };
const NOT_COMPARED: Label = Label { name: "regrade: not compared", color: "#8250df" };
const CHANGES: Label = Label { name: "regrade: changes", color: "#bf8700" };
const NOT_PLANNED: Label = Label { name: "regrade: not planned", color: "#6e7781" };
const NO_CHANGES: Label = Label { name: "regrade: no changes", color: "#2da44e" };
const LABELS: [Label; 6] = [DESTROYS, NOT_READY, NOT_COMPARED, CHANGES, NOT_PLANNED, NO_CHANGES];

pub async fn set_status(repo: &Repo<'_>, branch: &str, tip: Oid, verdict: &Verdict, run: Option<RunId>) -> Result<()> {
    let state = match verdict.grade {
        Grade::Pending => StatusState::Pending,
        _ if verdict.needs_person() => StatusState::Failure,
        _ => StatusState::Success,
    };
    let (description, link) = (verdict.text.clone(), run.and_then(|run| repo.link_to_run(run)));
    write_status(repo, Status { commit: &tip.into(), branch, state, description, link }).await
}

/// Makes the description plain text, and short enough.
pub async fn write_status(repo: &Repo<'_>, status: Status<'_>) -> Result<()> {
    let Some(tracker) = repo.tracker else { return Ok(()) };
    let mut description = status.description.replace('`', "");
    if description.chars().count() > MAX_STATUS_CHARS {
        description = description.chars().take(MAX_STATUS_CHARS - 1).chain(['…']).collect();
    }
    unless_refused(tracker.ensure_status(&repo.on_forge, &Status { description, ..status }).await)
}

/// Takes regrade's other labels off, and with no verdict all of them.
pub async fn set_label(repo: &Repo<'_>, pull: &PullRequest, verdict: Option<&Verdict>) -> Result<()> {
    let Some(tracker) = repo.tracker else { return Ok(()) };
    let (wanted, has) = (verdict.and_then(label), |name: &str| pull.labels.iter().any(|label| label == name));
    let outdated = LABELS.iter().filter(|label| has(label.name) && Some(**label) != wanted);
    let (old, new) = (outdated.map(|label| label.name).collect::<Vec<_>>(), wanted.filter(|it| !has(it.name)));
    if old.is_empty() && new.is_none() {
        return Ok(());
    }
    unless_refused(tracker.swap_labels(&repo.on_forge, pull.number, &old, new).await)
}

fn label(verdict: &Verdict) -> Option<Label> {
    Some(match verdict.grade {
        Grade::Unchecked => return None,
        Grade::Destroys => DESTROYS,
        _ if verdict.manual > 0 => NOT_READY,
        Grade::Invalid | Grade::PlanFails | Grade::ValuesDiffer | Grade::TestsFail => NOT_READY,
        Grade::NotProved | Grade::Pending | Grade::NotPlanned => NOT_READY,
        Grade::NotCompared => NOT_COMPARED,
        Grade::PlanChanges => CHANGES,
        Grade::ValidOnly | Grade::SameValues => NOT_PLANNED,
        Grade::NoChanges => NO_CHANGES,
    })
}

pub fn has_label(pull: &PullRequest) -> bool {
    LABELS.iter().any(|label| pull.labels.iter().any(|name| name == label.name))
}
