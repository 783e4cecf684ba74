//! Looks at one repository's default branch, proposes each upgrade that is due, and closes what no longer is.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::applies::plan_with_applies;
use crate::bot::dashboard;
use crate::bot::planning::{Layout, scan_key};
use crate::bot::pull_request::{Hold, Proposed, Trigger, closed, obsolete, propose, withdraw_outdated};
use crate::bot::repo::{DefaultBranch, ProofBatch, Repo, RepoClone, Yielded, outage, settings_issue};
use crate::codebase::Call;
use crate::finding::{cause, code};
use crate::forge::Moved;
use crate::store::Scan;

const SHOW_PROGRESS_EVERY: Duration = Duration::from_secs(5);

pub async fn run(repo: &Repo<'_>, batch: &ProofBatch) -> Result<()> {
    let Repo { store, stored, .. } = repo;
    let Some(clone) = &RepoClone::open(repo).await? else { return Ok(()) };
    let (open, commit) = (clone.own_open_pulls().await?, clone.branches.default_tip().into());
    closed::answer_all(repo).await?;
    let known_inputs = scan_key::inputs(repo, &clone.branches, &stored.providers).await?;
    if scan_key::is_scanned(repo, known_inputs.clone(), &clone.branches).await? {
        return Ok(());
    }
    withdraw_outdated(repo, clone, &open).await?;
    tracing::info!("fetching {}", code(&clone.branches.default));
    let settings = match clone.settings().await?.map_err(|error| cause(&error)) {
        Ok(settings) => settings,
        Err(error) => {
            settings_issue::report(repo, clone, &error).await?;
            let (providers, findings) = (stored.providers.clone(), stored.findings.0.clone());
            let key = Some(scan_key::finish(scan_key::with_state(repo, known_inputs, &clone.branches).await?, false));
            let scan = Scan { commit, key, providers, findings, settings_error: Some(error), ..Scan::default() };
            return store.record_scan(repo.id, &scan).await;
        }
    };
    settings_issue::close(repo, clone).await?;
    store.record_auto_merge(repo.id, settings.has_any_auto_merge()).await?;
    tracing::info!("reading the modules");
    let base = &clone.default_branch(settings, open).await?;
    let providers: Vec<String> = Layout::of(base).providers().iter().map(|provider| base.address(provider)).collect();
    store.record_module_calls(repo.id, &module_calls(base)).await?;
    // Taken before the work, so that a release that appears during it is not mistaken for one that was seen.
    let inputs = scan_key::inputs(repo, &clone.branches, &providers).await?;
    let applies = store.applies(repo.id).await?;
    let (mut due, mut instructions) = plan_with_applies(repo, clone, batch, base, &applies).await?;
    let planned_with = instructions.clone();
    crate::disk::ensure_disk_not_blamed(due.findings.iter().map(|finding| &finding.message))?;
    let mut inventory = dashboard::take_inventory(repo, base, &due, &instructions).await;
    let mut errors = std::mem::take(&mut due.errors);
    // First, since it makes room under the limits.
    errors.extend(obsolete::close_all(repo, clone, base, &due).await.err());
    let (mut may_change, mut is_at_limit, mut shown_at) = (due.may_change, false, None);
    for change in &due.changes {
        // Proofs take minutes, and the dashboard need not wait for the last.
        let is_stale = shown_at.is_none_or(|moment: Instant| moment.elapsed() > SHOW_PROGRESS_EVERY);
        if is_stale && repo.config.proof.runs_terraform() {
            inventory.record(repo, base.commit).await?;
            dashboard::record_state(repo).await?;
            shown_at = Some(Instant::now());
        }
        let proposed = propose(repo, clone, batch, base, change, Trigger::Routine).await;
        inventory.set_branch_state(&change.branch, &proposed);
        if let Ok(Proposed::Offered { .. } | Proposed::Declined(_)) = proposed {
            instructions.awaited.retain(|branch| !change.has_branch(branch));
        }
        match proposed {
            Err(error) if error.is::<Yielded>() || error.is::<Moved>() => return Err(error),
            Err(error) => errors.push(error.context(change.branch.clone())),
            Ok(Proposed::Declined(_)) => instructions.requested.retain(|it| Some(it) != change.requested.as_ref()),
            Ok(Proposed::Offered { proofs, .. }) if let Some(error) = outage(&proofs) => {
                errors.push(error.context(change.branch.clone()));
            }
            Ok(Proposed::Waiting(Hold::OrganisationLimit(_))) => is_at_limit = true,
            Ok(proposed) => may_change |= proposed.may_change(),
        }
    }
    if instructions != planned_with {
        store.record_instructions(repo.id, &instructions).await?;
    }
    inventory.record(repo, base.commit).await?;
    let key = scan_key::with_state(repo, inputs, &clone.branches_now()).await?;
    let key = if may_change || !errors.is_empty() { None } else { Some(scan_key::finish(key, is_at_limit)) };
    let (findings, is_reviewed) = (due.findings.into_iter().collect(), base.settings.review);
    let scan =
        Scan { commit, key, key_expires_at: due.soak_end, providers, findings, is_reviewed, settings_error: None };
    store.record_scan(repo.id, &scan).await?;
    errors.into_iter().next().map_or(Ok(()), Err)
}

fn module_calls(base: &DefaultBranch) -> Vec<(String, Call)> {
    let calls: BTreeSet<Call> = base.worktree.codebase.modules().flat_map(|module| module.remote_calls()).collect();
    // Postgres cannot keep a NUL, and no module has one in its address.
    let calls = calls.into_iter().filter(|call| !call.source.contains('\0') && !call.version.contains('\0'));
    calls.filter(|call| !call.may_hold_secret()).map(|call| (base.public_registry.clone(), call)).collect()
}
