//! Which changes people have turned down, by closing a pull request.
//!
//! Such a change is still due, so that its group counts as behind, and no later group overtakes it.

use anyhow::Result;
use semver::Version;

use super::Change;
use crate::bot::repo::{BranchName, DefaultBranch, Repo};
use crate::codebase::Series;
use crate::forge::{PullRequest, PullState};
use crate::store::Run;

/// The closed pull request that keeps the change from being proposed.
pub async fn declined_in(repo: &Repo<'_>, base: &DefaultBranch, change: &Change) -> Result<Option<PullRequest>> {
    let (Some(tracker), None) = (repo.tracker, base.open_pull(&change.branch)) else { return Ok(None) };
    // What was turned down along with others may have another branch by now.
    for run in repo.store.declined_runs(repo.id).await? {
        let Some(number) = run.pull_number.filter(|_| BranchName::is_combined(&run.branch) && covers(&run, change))
        else {
            continue;
        };
        let pull = tracker.pull(&repo.on_forge, number).await?;
        if pull.state == PullState::Declined {
            return Ok(Some(pull));
        }
        repo.store.record_declined(repo.id, number, false).await?;
    }
    let last = tracker.find_pull(&repo.on_forge, &change.branch).await?;
    let Some(pull) = last.filter(|pull| pull.state == PullState::Declined) else { return Ok(None) };
    let (run, releases) =
        (repo.store.offered_run(repo.id, &change.branch, Some(pull.number)).await?, change.releases());
    let holds = match run {
        Some(run) if !run.edit.releases.is_empty() => covers(&run, change),
        _ if releases.iter().all(|release| release.is_major) => true,
        // Release 0.1.0 kept only the target.
        Some(run) => {
            run.target.and_then(|it| Version::parse(&it).ok()).is_none_or(|closed| change.target <= Some(closed))
        }
        // The database is newer than the pull request.
        None => releases.iter().all(|release| mentions(&pull, &release.version)),
    };
    Ok(holds.then_some(pull))
}

/// Whether the run's pull request was for all that the change is: that major, or at least that release of a minor.
pub fn covers(run: &Run, change: &Change) -> bool {
    let is_for_its_roots = run.branch == change.branch || change.roots.iter().all(|root| run.modules.contains(root));
    let releases = change.releases();
    let is_closed = releases.iter().all(|due| {
        run.edit.releases.iter().any(|closed| {
            (&closed.key, Series::of(&closed.version)) == (&due.key, Series::of(&due.version))
                && if due.is_major { closed.is_major } else { due.version <= closed.version }
        })
    });
    is_for_its_roots && is_closed && !releases.is_empty()
}

fn mentions(pull: &PullRequest, release: &Version) -> bool {
    let (text, release) = (format!("{} {}", pull.title, pull.description), release.to_string());
    text.split(|c: char| !c.is_ascii_digit() && c != '.').any(|word| word.trim_end_matches('.') == release)
}
