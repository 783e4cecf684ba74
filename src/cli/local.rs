//! `upgrade`: the pipeline on a local folder, with no database and no account.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use globset::{Glob, GlobSet};

use super::args::{self, Format};
use super::outcome::Report;
use super::settings::LocalSettings;
use super::{Answer, interrupt, json, text};
use crate::cache::Key;
use crate::config::DEFAULT_TIMEOUT;
use crate::finding::printable;
use crate::proof::{DiskCache, Level, Verdict, Workspace};
use crate::registry::{Allowed, CliConfig};
use crate::runner::{Access, Settings};
use crate::upgrade::{Dependency, Goal, Options, Target, Upgrader, VersionChoice};
use crate::worktree::{self, Finished, Lock, Written, recover, write_all};

pub async fn upgrade(args: args::Upgrade) -> Result<(Answer, Option<Written>)> {
    let access = access(&args)?;
    let upgrader = upgrader(&args.packs, &args.providers.allowed, &args.lock_platforms, args.terraform.clone())?;
    let upgrader = Upgrader { level: args.proof, ..upgrader };
    let settings = LocalSettings::find(&args.dir, args.no_settings, &upgrader.catalog)?;
    settings.ensure_not_skipped(args.provider.as_deref(), &args.rules, &upgrader.catalog)?;
    let (mut worktree, asked, level) =
        (settings.read(&args.dir)?, request_key(&args)?, serde_json::to_string(&args.proof)?);
    let mut other_needs_person = false;
    if !worktree.leftovers.is_empty() && !args.dry_run {
        let Finished { mut answers, written } = recover(&worktree).await?;
        let own = answers.iter().position(|answer| answer.request == asked).map(|at| answers.remove(at));
        for other in answers {
            other_needs_person |= other.needs_person;
            let lines: Vec<String> = other.text.lines().map(printable).collect();
            tracing::warn!("another upgrade was interrupted, and is now finished:\n{}", lines.join("\n"));
        }
        if let Some(mut answer) = own {
            let lacks_proof = args.proof != Level::None && answer.proof != level;
            answer.needs_person |= other_needs_person || lacks_proof;
            interrupt::ignore_from_now()?;
            tracing::warn!("this upgrade was interrupted, and is now finished; its report and proof are from then");
            return Ok((in_format(answer, args.format), Some(written)));
        }
        written.close()?;
        worktree = settings.read(&args.dir)?;
    }
    upgrader.read_remote_modules(&mut worktree).await;
    let from = args.from.as_ref().map(|from| from.version.clone());
    let (provider, names_version) = (args.provider.clone(), args.to.is_some());
    let options = Options { provider, from, names_version, ..settings.options(names_version) };
    ensure!(!settings.leaves_out_all(&worktree), "{}", settings.why_nothing(&args.dir));
    let (upgrade, held_back) = settings.run(&upgrader, &mut worktree, goal(&args), options).await?;
    let workspace =
        &Workspace { name: std::env::var("TF_WORKSPACE").ok().filter(|name| !name.is_empty()), var_files: Vec::new() };
    let cache = DiskCache::open(upgrader.proofs.clone());
    let prover = upgrader.prover(&cache, &access, workspace, args.proof);
    let mut report = Report::new(&worktree, &upgrade, if args.dry_run { &upgrade.before } else { &upgrade.after });
    report.findings.extend(held_back);
    let prove = async |requests: Vec<_>| prover.prove(&worktree, &upgrade.after, &requests).await;
    let proved = upgrade.prove(&report.findings, prove).await?;
    report.add_proofs(&upgrade, proved);
    report.diff = args.dry_run.then(|| upgrade.diff());
    let answer = worktree::Answer {
        request: asked,
        proof: level,
        text: text::upgrade(&report),
        json: json(&report)?,
        needs_person: other_needs_person || report.verdict.as_ref().is_some_and(Verdict::needs_person),
    };
    if args.dry_run || report.changed_files.is_empty() {
        return Ok((in_format(answer, args.format), None));
    }
    let lock = Lock::on(&worktree.root).await?;
    interrupt::ignore_from_now()?;
    let written = write_all(&worktree.root, &upgrade.before, &upgrade.after, answer.clone(), lock)?;
    Ok((in_format(answer, args.format), Some(written)))
}

fn goal(args: &args::Upgrade) -> Goal {
    if !args.rules.is_empty() {
        return Goal::Rules(args.rules.clone());
    }
    let target = |(name, to)| Target { dependency: Dependency::Provider(name), to: VersionChoice::Matching(to) };
    let mut targets = Vec::from_iter(args.provider.clone().zip(args.to.clone()).map(target));
    let to = args.to.clone().map_or(VersionChoice::Newest, VersionChoice::Matching);
    targets.extend(args.module.clone().map(|name| Target { dependency: Dependency::Module(name), to }));
    Goal::Upgrade { targets, cleanup: args.cleanup, first_stage_applied: args.applied }
}

/// Of all that decides which edits are made.
fn request_key(
    args::Upgrade { dir, provider, module, to, from, rules, cleanup, applied, .. }: &args::Upgrade,
) -> Result<String> {
    let flags = (provider, module, to, from, rules, cleanup, applied);
    Ok(Key::default().path("dir", &std::fs::canonicalize(dir)?).field("flags", flags).finish())
}

fn in_format(answer: worktree::Answer, format: Format) -> Answer {
    let output = match format {
        Format::Text => answer.text,
        Format::Json => answer.json,
    };
    Answer { output, needs_person: answer.needs_person }
}

fn cache_folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no cache folder; set XDG_CACHE_HOME")?.join("regrade"))
}

pub fn upgrader(
    packs: &args::Packs,
    providers: &[String],
    platforms: &[String],
    program: Option<PathBuf>,
) -> Result<Upgrader> {
    let (allowed, downloads) = (Allowed::only_providers(providers).context("--allow-provider")?, Default::default());
    // Where there is no sandbox, terraform still runs, with just the providers that the person names.
    let settings =
        Settings { program, timeout: DEFAULT_TIMEOUT, parallel: None, allow_unconfined: true, allowed, downloads };
    super::upgrader(packs, &cache_folder()?, platforms, CliConfig::from_environment()?, settings)
}

fn access(args: &args::Upgrade) -> Result<Access> {
    let for_plans = if args.proof == Level::Plan { vec!["TF_VAR_*", "TF_WORKSPACE"] } else { Vec::new() };
    let globs = args.env_patterns.iter().map(String::as_str).chain(for_plans).map(Glob::new);
    let patterns = GlobSet::new(globs.collect::<Result<Vec<Glob>, _>>().context("--pass-env")?)?;
    let variables =
        std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
    let resolve = |path: &PathBuf| path.canonicalize().with_context(|| format!("--allow-read {}", path.display()));
    Ok(Access {
        env: variables.filter(|(name, _)| patterns.is_match(name)).map(|(name, value)| (name, value.into())).collect(),
        readable: args.readable.iter().map(resolve).collect::<Result<_>>()?,
    })
}
