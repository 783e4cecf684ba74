//! Looks at one repository's default branch, proposes each upgrade that is due, and closes what no longer is.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::agenda::Agenda;
use super::inventory::Inventory;
use super::propose::{Occasion, Proposed};
use super::proving::Code;
use super::rounds::GaveWay;
use super::visit::{Base, Visit};
use super::{Site, settings_issue};
use crate::codebase::Call;
use crate::finding::{cause, code};
use crate::forge::Moved;
use crate::proof::Level;
use crate::store::{Instructions, Scan};

const SHOW_PROGRESS_EVERY: Duration = Duration::from_secs(5);

pub async fn scan(site: &Site<'_>) -> Result<()> {
    let Site { bot, stored, .. } = site;
    let Some(visit) = Visit::open(site).await? else { return Ok(()) };
    let open = visit.own_open_pulls().await?;
    let commit = visit.branches.default_tip().to_string();
    let known_inputs = site.inputs(&visit.branches, &stored.providers).await?;
    if site.is_scanned(&known_inputs, &visit.branches).await? {
        return Ok(());
    }
    visit.withdraw_outdated(&open).await?;
    tracing::info!("fetching {}", code(&visit.branches.default));
    let settings = match visit.settings().await? {
        Ok(settings) => settings,
        Err(error) => {
            settings_issue::report(&visit, &cause(&error)).await?;
            let (providers, findings) = (stored.providers.clone(), stored.findings.0.clone());
            let key = Some(site.scan_key(&known_inputs, &visit.branches, false).await?);
            let settings_error = Some(cause(&error));
            let scan = Scan { commit, key, providers, findings, settings_error, is_reviewed: false };
            return bot.store.record_scan(stored.id, &scan).await;
        }
    };
    settings_issue::withdraw(&visit).await?;
    bot.store.record_auto_merge(stored.id, settings.auto_merge).await?;
    tracing::info!("reading the modules");
    let base = visit.base(settings, open).await?;
    let providers = base.provider_addresses();
    // Taken before the work, so that a release that appears during it is not mistaken for one that was seen.
    bot.store.record_module_calls(stored.id, &module_calls(&base)).await?;
    let inputs = site.inputs(&visit.branches, &providers).await?;
    let (mut agenda, instructions) = agenda_after_plans(&base).await?;
    crate::disk::ensure_none_blames(agenda.findings.iter().map(|finding| &finding.message))?;
    let mut instructions = agenda.still_needed(&instructions);
    let mut inventory = Inventory::of(&base, &agenda, &instructions).await;
    let mut errors = std::mem::take(&mut agenda.errors);
    // First, since it makes room under the limits.
    errors.extend(base.retire_all_but(&agenda).await.err());
    let (mut is_settled, mut is_crowded, mut shown_at) = (agenda.is_settled, false, None);
    for change in &agenda.changes {
        // Proofs take minutes, and the dashboard need not wait for the last.
        let is_stale = shown_at.is_none_or(|moment: Instant| moment.elapsed() > SHOW_PROGRESS_EVERY);
        if is_stale && bot.config.proof.runs_terraform() {
            site.record_inventory(&inventory, &commit).await?;
            site.record_standing().await?;
            shown_at = Some(Instant::now());
        }
        let proposed = match base.propose(change, Occasion::Routine).await {
            Err(error) if error.is::<GaveWay>() || error.is::<Moved>() => return Err(error),
            proposed => proposed,
        };
        inventory.learn(&change.branch, &proposed);
        is_crowded |= proposed.as_ref().is_ok_and(Proposed::is_crowded_out);
        match proposed {
            Ok(Proposed::Declined(_)) => instructions.wishes.retain(|wish| Some(wish) != change.wish.as_ref()),
            Ok(Proposed::Offered { outage: Some(error), .. }) => errors.push(error.context(change.branch.clone())),
            Ok(proposed) => is_settled &= proposed.is_settled(),
            Err(error) => errors.push(error.context(change.branch.clone())),
        }
    }
    if instructions != *stored.instructions {
        bot.store.record_instructions(stored.id, &instructions).await?;
    }
    site.record_inventory(&inventory, &commit).await?;
    let key = site.scan_key(&inputs, &visit.branches_now(), is_crowded).await?;
    let scan = Scan {
        commit,
        key: (is_settled && errors.is_empty()).then_some(key),
        providers,
        findings: agenda.findings.into_iter().collect(),
        is_reviewed: base.settings.review,
        settings_error: None,
    };
    bot.store.record_scan(stored.id, &scan).await?;
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// A real plan of the base with no changes shows that a `first` stage is applied, as a person's word does.
async fn agenda_after_plans(base: &Base<'_>) -> Result<(Agenda, Instructions)> {
    let site = base.visit.site;
    let mut instructions = site.stored.instructions.0.clone();
    let mut agenda = Agenda::of(base, &instructions).await;
    let mut is_settled = true;
    for (provider, root) in &agenda.prepared - &instructions.applied {
        if base.is_applied_in(&root).await? {
            instructions.applied.insert((provider, root));
        } else {
            // An apply changes no commit, so the service must plan again to see it.
            is_settled &= site.grants(&root, Code::Merged).is_empty() && site.bot.config.proof.level != Level::Plan;
        }
    }
    if instructions != *site.stored.instructions {
        agenda = Agenda::of(base, &instructions).await;
    }
    agenda.is_settled &= is_settled;
    Ok((agenda, instructions))
}

fn module_calls(base: &Base) -> Vec<(String, Call)> {
    let code = &base.checkout.worktree.codebase;
    let host = base.visit.site.bot.upgrader.public_registry(code);
    let calls: BTreeSet<Call> = code.modules().flat_map(|module| module.remote_calls()).collect();
    // Postgres cannot keep a NUL, and no module has one in its address.
    let calls = calls.into_iter().filter(|call| !call.source.contains('\0') && !call.version.contains('\0'));
    calls.filter(|call| !call.may_hold_secret()).map(|call| (host.to_owned(), call)).collect()
}
