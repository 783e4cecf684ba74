//! Looks at one repository's default branch, and proposes each upgrade that is due.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use git2::Oid;
use sha2::{Digest, Sha256};

use super::Bot;
use super::propose::{Settled, Target};
use crate::codebase::{Address, Series};
use crate::finding::{Builtin, Finding};
use crate::forge::Forge;
use crate::git::Git;
use crate::rewrite::Stage;
use crate::store::{Scan, StoredRepository};
use crate::upgrade::{Request, providers_in_scope};
use crate::worktree::Worktree;

pub async fn scan(bot: &Bot, forge: &dyn Forge, stored: &StoredRepository) -> Result<()> {
    let repository = stored.on_forge();
    let remote = forge.remote(&repository).await?;
    let git = Git::open(&remote, &bot.config.server.data_dir.join("clones").join(stored.id.to_string()))?;
    let Some(branches) = git.branches(&remote)? else { return Ok(()) };
    let base = branches.default_tip();
    let (level, access) = bot.config.proof.for_repository(&stored.forge, &stored.name);
    let settings =
        format!("{level:?} {:?} {:?} {:?}", access.env.keys(), access.readable, bot.config.upgrade.lock_platforms);
    if stored.scan_key == Some(scan_key(bot, base, &settings, &stored.providers).await) {
        return Ok(());
    }
    git.fetch(&remote, &branches.default, base)?;
    let checkout = tempfile::Builder::new().prefix("regrade-").tempdir()?;
    git.export(base, checkout.path())?;
    let worktree = Worktree::exactly(checkout.path())?;
    let providers = providers_in_scope(&worktree);
    let host = bot.upgrader.public_registry(&worktree.codebase);
    let addresses: Vec<String> = providers.iter().map(|provider| provider.on(host)).collect();
    // Taken before the work, so that a release that appears during it is not mistaken for one that was seen.
    let key = scan_key(bot, base, &settings, &addresses).await;
    let target = Target {
        bot,
        forge,
        repository: &repository,
        repository_id: stored.id,
        git: &git,
        branches: &branches,
        worktree: &worktree,
        level,
        access: &access,
        settings: &settings,
    };
    let mut findings: BTreeSet<Finding> = worktree.problems.iter().map(|(_, finding)| finding.clone()).collect();
    let mut results: Vec<Result<Settled>> = Vec::new();
    for provider in &providers {
        let is_ambiguous = providers.iter().any(|other| other.name == provider.name && other != provider);
        let stem = format!(
            "regrade/{}",
            if is_ambiguous { provider.to_string().replace(['/', ':'], "-") } else { provider.name.clone() }
        );
        results.push(bump(&target, provider, &stem, &mut findings).await.with_context(|| provider.to_string()));
        results.push(clean_up(&target, provider, &stem, &mut findings).await.with_context(|| provider.to_string()));
    }
    let is_settled = results.iter().all(|result| matches!(result, Ok(Settled::Yes)));
    let scan = Scan {
        commit: base.to_string(),
        key: is_settled.then_some(key),
        providers: addresses,
        findings: findings.into_iter().collect(),
    };
    bot.store.record_scan(stored.id, &scan).await?;
    results.into_iter().try_for_each(|result| result.map(drop))
}

async fn bump(
    target: &Target<'_>,
    provider: &Address,
    stem: &str,
    findings: &mut BTreeSet<Finding>,
) -> Result<Settled> {
    let request = Request { provider: Some(provider.to_string()), ..Request::default() };
    let upgrade = target.bot.upgrader.upgrade(target.worktree, &request).await?;
    findings.extend(upgrade.findings_in(&upgrade.before));
    let Some(moved) = upgrade.moves.first() else { return Ok(Settled::Yes) };
    target
        .propose(&format!("{stem}-{}", Series::of(&moved.to)), &format!("Upgrade {}", moved.describe()), &upgrade)
        .await
}

async fn clean_up(
    target: &Target<'_>,
    provider: &Address,
    stem: &str,
    findings: &mut BTreeSet<Finding>,
) -> Result<Settled> {
    let packs = target.bot.upgrader.catalog.packs_for(provider);
    let rules = packs.iter().flat_map(|pack| {
        pack.rules.iter().filter(|rule| rule.stage == Stage::Cleanup).map(|rule| (rule.id.clone(), &pack.since))
    });
    let (rules, since): (Vec<String>, Vec<_>) = rules.unzip();
    let Some(since) = since.last() else { return Ok(Settled::Yes) };
    let request = Request { provider: Some(provider.to_string()), rules, ..Request::default() };
    let upgrade = target.bot.upgrader.upgrade(target.worktree, &request).await?;
    // Clean-up that needs a newer provider simply waits for the bump.
    findings.extend(
        upgrade.findings_in(&upgrade.before).into_iter().filter(|finding| finding.rule != Builtin::HeldBack.id()),
    );
    if upgrade.changed_files().is_empty() {
        return Ok(Settled::Yes);
    }
    target
        .propose(
            &format!("{stem}-{}-cleanup", Series::of(since)),
            &format!("Clean up deprecated {provider} syntax"),
            &upgrade,
        )
        .await
}

/// A digest of all that a scan's result depends on.
async fn scan_key(bot: &Bot, commit: Oid, settings: &str, providers: &[String]) -> String {
    let mut key = format!("{commit} {} {} {settings}", env!("CARGO_PKG_VERSION"), bot.upgrader.catalog.digest());
    for provider in providers {
        key += &format!(
            "\n{provider} {:?}",
            bot.upgrader.registry.releases(provider).await.ok().map(|releases| releases.versions)
        );
    }
    hex::encode(Sha256::digest(key))
}
