//! Writes the title, the description and the draft state of regrade's own pull request, around what people did there.

use anyhow::Result;

use crate::bot::repo::{Repo, pull_description};
use crate::bot::text::{with_edited_title, with_notes};
use crate::forge::{Proposal, PullRequest};
use crate::proof::{Grade, Verdict};
use crate::store::{DraftState, Run};

/// `description` is whole and has its ticks, and `offered` is the run that it is from.
/// Returns the pull request as it is afterwards.
pub async fn update(
    repo: &Repo<'_>,
    pull: &PullRequest,
    offered: &Run,
    description: &str,
    verdict: &Verdict,
) -> Result<PullRequest> {
    let Some(tracker) = repo.tracker else { return Ok(pull.clone()) };
    let (store, written) = (repo.store, repo.store.written(repo.id, pull.number).await?);
    let own = pull_description(repo, description, offered.id);
    // A withdrawal takes no lock, and leaves the draft state to the verdict that follows.
    let draft = if verdict.grade == Grade::Pending { None } else { Some(draft_after(*written.draft, pull, verdict)) };
    let proposal = Proposal {
        branch: pull.branch.clone(),
        base: pull.base.clone(),
        title: with_edited_title(&offered.title, pull.plain_title(), &written.titles),
        description: with_notes(&own, &pull.description, &written.descriptions, tracker.text_limit()),
        is_draft: draft.and_then(|draft| draft.left_as).unwrap_or(pull.is_draft),
    };
    // First, so that after a crash none of it is taken for a person's.
    store.record_written(repo.id, pull.number, &offered.title, &own).await?;
    if let Some(draft) = draft.filter(|_| proposal.is_draft != pull.is_draft) {
        store
            .record_draft(repo.id, pull.number, DraftState { left_as: None, shown: written.draft.shown, ..draft })
            .await?;
    }
    if !pull.shows(&proposal) {
        tracker.update_pull(&repo.on_forge, pull, &proposal).await?;
    }
    if let Some(draft) = draft {
        store.record_draft(repo.id, pull.number, draft).await?;
    }
    let Proposal { title, description, is_draft, .. } = proposal;
    Ok(PullRequest { title, description, is_draft, ..pull.clone() })
}

/// For a pull request that was just opened with `proposal`.
pub async fn record_opened(repo: &Repo<'_>, pull: &PullRequest, proposal: &Proposal, verdict: &Verdict) -> Result<()> {
    repo.store.record_written(repo.id, pull.number, &proposal.title, &proposal.description).await?;
    let draft = DraftState { left_as: Some(pull.is_draft), chosen: None, shown: Some((verdict.grade, verdict.manual)) };
    repo.store.record_draft(repo.id, pull.number, draft).await
}

/// A person's draft stays one. What a person marked ready stays so, until the verdict is worse than the one they saw.
fn draft_after(before: DraftState, pull: &PullRequest, verdict: &Verdict) -> DraftState {
    let mut chosen = if before.left_as == Some(!pull.is_draft) { Some(pull.is_draft) } else { before.chosen };
    let is_worse = before
        .shown
        .is_some_and(|(grade, manual)| verdict.grade < grade && verdict.grade.falls_short() || verdict.manual > manual);
    if chosen == Some(false) && (is_worse || !verdict.needs_person()) {
        chosen = None;
    }
    let left_as = Some(chosen.unwrap_or(verdict.needs_person()));
    DraftState { left_as, chosen, shown: Some((verdict.grade, verdict.manual)) }
}
