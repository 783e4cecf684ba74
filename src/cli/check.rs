//! `check`: what an upgrade would change, as a report and as an exit status for CI.

use std::path::Path;

use anyhow::{Context, Result};

use super::args::{Check, CheckFormat, FailOn};
use super::local::upgrader;
use super::outcome::Report;
use super::settings::LocalSettings;
use super::{Answer, json, sarif, text};
use crate::codebase::{Codebase, Product};
use crate::finding::{Builtin, Finding, Outcome, without};
use crate::rewrite::Stage;
use crate::upgrade::{Goal, Options, Upgrade, Upgrader};
use crate::worktree::Worktree;
use crate::{git, scratch};

struct Checker<'a> {
    upgrader: &'a Upgrader,
    settings: &'a LocalSettings,
    provider: Option<&'a str>,
}

pub async fn run(args: Check) -> Result<Answer> {
    let upgrader = upgrader(&args.packs, &args.providers.allowed, &[], None)?;
    let settings = LocalSettings::find(&args.dir, args.no_settings, &upgrader.catalog)?;
    settings.ensure_not_skipped(args.provider.as_deref(), &[], &upgrader.catalog)?;
    let mut worktree = settings.read(&args.dir)?;
    if settings.leaves_out_all(&worktree) {
        tracing::warn!("{}", settings.why_nothing(&args.dir));
    }
    upgrader.read_remote_modules(&mut worktree).await;
    let checker = Checker { upgrader: &upgrader, settings: &settings, provider: args.provider.as_deref() };
    let (upgrade, mut findings) = checker.findings(&mut worktree, None).await?;
    if let Some(base) = &args.base {
        let added = checker.added_since(base, &args.dir, &worktree, findings).await;
        findings = added.with_context(|| format!("--base {base}"))?;
    }
    let mut report = Report::of_check(&worktree, &upgrade);
    report.findings = findings;
    let output = match args.format {
        CheckFormat::Text => text::check(&report, args.base.as_deref()),
        CheckFormat::Json => json(&report)?,
        CheckFormat::Sarif => sarif::render(&report.findings, &upgrader.catalog)?,
    };
    let needs_person = report.findings.iter().any(|finding| fails(finding.outcome, args.fail_on));
    // The process is about to end, and freeing every tree takes a while.
    std::mem::forget((upgrade, worktree, upgrader));
    Ok(Answer { output, needs_person })
}

fn fails(outcome: Outcome, fail_on: FailOn) -> bool {
    match fail_on {
        FailOn::Never => false,
        FailOn::Manual => outcome == Outcome::Manual,
        FailOn::Review => outcome <= Outcome::Review,
        FailOn::Fixable => outcome != Outcome::Note,
        FailOn::Note => true,
    }
}

impl Checker<'_> {
    /// For the newest releases. With `before`, for those that the code has moved to since.
    async fn findings(&self, worktree: &mut Worktree, before: Option<&Codebase>) -> Result<(Upgrade, Vec<Finding>)> {
        let settings = self.settings.get();
        let cleanup = settings.is_none_or(|settings| settings.cleanup);
        let goal = match before {
            Some(before) => Goal::FollowBump { before: before.clone(), cleanup: false },
            None => Goal::Upgrade { targets: Vec::new(), cleanup, first_stage_applied: false },
        };
        let provider = self.provider.map(str::to_owned);
        let mut options = Options { provider, is_preview: true, ..self.settings.options(false) };
        if self.provider.is_some_and(|name| Product::named(name).is_none()) {
            let rules = self.upgrader.catalog.language().into_iter().flat_map(|pack| &pack.rules);
            options.skipped_rules.extend(rules.filter(|rule| rule.stage == Stage::Cleanup).map(|rule| rule.id.clone()));
        }
        let (upgrade, mut findings) = self.settings.run(self.upgrader, worktree, goal, options).await?;
        findings.extend(upgrade.findings_in(&upgrade.before));
        if self.provider.is_some() || settings.is_some_and(|settings| !settings.modules) {
            findings.retain(|finding| finding.rule != Builtin::OutdatedModule.id() || finding.outcome != Outcome::Note);
        }
        findings.sort();
        Ok((upgrade, findings))
    }

    /// Those of `found` that the merge base lacks. Both sides are checked with the work tree's settings.
    async fn added_since(&self, base: &str, dir: &Path, head: &Worktree, found: Vec<Finding>) -> Result<Vec<Finding>> {
        let folder = scratch::folder()?;
        git::export_merge_base(&head.root, base, folder.path())?;
        let old_dir = folder.path().join(std::fs::canonicalize(dir)?.strip_prefix(&head.root)?);
        if !old_dir.is_dir() {
            return Ok(found);
        }
        let mut old = Worktree::within(folder.path(), &old_dir)?;
        self.upgrader.read_remote_modules(&mut old).await;
        // The branch may be the first to use the provider.
        let is_used = |name: &str| {
            let mut used = old.codebase.modules_in(&old.scope).flat_map(|module| module.tracked_providers());
            Product::named(name).is_some() || used.any(|provider| provider.is_called(name.trim()))
        };
        if old.scope.is_empty() || !self.provider.is_none_or(is_used) {
            return Ok(found);
        }
        let mut added = without(found, self.findings(&mut old, None).await?.1);
        // Old syntax was only outdated at the base. A branch that raises the version and leaves it breaks the code.
        let before = old.codebase.clone();
        let broken = self.findings(&mut head.clone(), Some(&before)).await?.1;
        if !broken.is_empty() {
            let broken = without(broken, self.findings(&mut old, Some(&before)).await?.1);
            added.extend(without(broken, added.clone()));
        }
        added.sort();
        Ok(added)
    }
}
