//! Looks at one repository's default branch, proposes each upgrade that is due, and closes what no longer is.

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::agenda::Agenda;
use super::propose::{Occasion, Proposed};
use super::visit::Visit;
use super::{Site, settings_issue};
use crate::finding::cause;
use crate::forge::PullRequest;
use crate::store::{Instructions, Scan};

pub async fn scan(site: &Site<'_>) -> Result<()> {
    let Site { bot, stored, .. } = site;
    let Some(visit) = Visit::open(site).await? else { return Ok(()) };
    let open = visit.own_open_pulls().await?;
    let state = state(&visit, &open);
    if stored.scan_key == Some(scan_key(site, &state, &stored.providers).await) {
        return Ok(());
    }
    let commit = visit.branches.default_tip().to_string();
    let settings = match visit.settings().await? {
        Ok(settings) => settings,
        Err(error) => {
            settings_issue::report(&visit, &cause(&error)).await?;
            let (providers, findings) = (stored.providers.clone(), stored.findings.0.clone());
            let (key, settings_error) = (Some(scan_key(site, &state, &providers).await), Some(cause(&error)));
            let scan = Scan { commit, key, providers, findings, settings_error, is_reviewed: false };
            return bot.store.record_scan(stored.id, &scan).await;
        }
    };
    settings_issue::withdraw(&visit).await?;
    let base = visit.base(settings, open).await?;
    let providers = base.provider_addresses();
    // Taken before the work, so that a release that appears during it is not mistaken for one that was seen.
    let key = scan_key(site, &state, &providers).await;
    let mut agenda = Agenda::of(&base, &stored.instructions).await;
    let mut instructions = agenda.still_needed(&stored.instructions);
    let mut errors = std::mem::take(&mut agenda.errors);
    // First, since it makes room under the limits.
    errors.extend(base.retire_all_but(&agenda).await.err());
    let mut is_settled = agenda.is_settled;
    for change in &agenda.changes {
        match base.propose(change, Occasion::Routine).await {
            Ok(Proposed::Declined(_)) => instructions.wishes.retain(|wish| Some(wish) != change.wish.as_ref()),
            Ok(proposed) => is_settled &= proposed.is_settled(),
            Err(error) => errors.push(error.context(change.branch.clone())),
        }
    }
    if instructions != *stored.instructions {
        bot.store.record_instructions(stored.id, &instructions).await?;
    }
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

/// All that a scan's result depends on, but for the releases.
fn state(visit: &Visit, open: &[PullRequest]) -> String {
    let Site { bot, stored, .. } = visit.site;
    let instructions: &Instructions = &stored.instructions;
    let own = (visit.own_branches().collect::<Vec<_>>(), open.iter().map(|pull| pull.number).collect::<Vec<i64>>());
    format!(
        "{} {} {} {} {} {instructions:?} {own:?}",
        visit.branches.default_tip(),
        env!("CARGO_PKG_VERSION"),
        bot.upgrader.catalog.digest(),
        visit.site.proof_settings(),
        bot.config.written_defaults,
    )
}

async fn scan_key(site: &Site<'_>, state: &str, providers: &[String]) -> String {
    let mut digest = Sha256::new_with_prefix(state);
    for provider in providers {
        let releases = site.bot.upgrader.registry.releases(provider).await.ok().map(|releases| releases.versions);
        digest.update(format!("\n{provider} {releases:?}"));
    }
    hex::encode(digest.finalize())
}
