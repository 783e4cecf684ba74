//! The command line. `args` defines it. `check` and `local`, for `upgrade`, run within a repository's `settings`, and their
//! `outcome` is printed as `text`, JSON or `sarif`. Each other command has a file of its name. Results go to standard
//! output; all else to standard error.

mod args;
mod check;
mod coverage;
mod doctor;
mod draft;
mod interrupt;
mod local;
mod mutate;
mod outcome;
mod progress;
mod report;
mod rules;
mod sarif;
mod serve;
mod settings;
mod text;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser};
use tokio::runtime::Builder;
use tokio::signal::unix::{SignalKind, signal};

use args::{Cli, Command, Packs};
pub use mutate::root_calling;

use crate::cache::Cache;
use crate::codebase::{Series, parse_version};
use crate::proof::Level;
use crate::registry::{CliConfig, Registry};
use crate::rewrite::Catalog;
use crate::runner::{self, Runner};
use crate::upgrade::Upgrader;
use crate::worktree::{Written, read_pack_files};
use crate::{launch, parallel};

/// What a command has to say, and whether that leaves something for a person.
struct Answer {
    output: String,
    needs_person: bool,
}

impl From<String> for Answer {
    fn from(output: String) -> Self {
        Self { output, needs_person: false }
    }
}

pub fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1).peekable();
    let result = match arguments.next_if(|first| first == launch::MARKER) {
        Some(_) => launch::become_child(arguments).map(|()| String::new().into()),
        None => run(Cli::parse().command),
    };
    match result.and_then(|answer| print(&answer.output).map(|()| answer.needs_person)) {
        Ok(needs_person) => ExitCode::from(u8::from(needs_person)),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<Answer> {
    // A job runs the whole pipeline on one of these threads, which is too deep for the usual 2 MiB.
    let runtime = Builder::new_multi_thread().enable_all().thread_stack_size(parallel::STACK_BYTES).build()?;
    if matches!(command, Command::Check(_) | Command::Upgrade(_)) {
        parallel::join_pool();
    }
    match command {
        Command::Check(check) => runtime.block_on(progress::show(check::run(check))),
        Command::Upgrade(upgrade) => {
            let (answer, written) = runtime.block_on(progress::show(local::upgrade(*upgrade)))?;
            // Until the answer is out, a kill would lose it.
            print(&answer.output)?;
            written.map_or(Ok(()), Written::close)?;
            Ok(Answer { output: String::new(), ..answer })
        }
        Command::Rules(rules) => runtime.block_on(progress::show(rules::run(rules))),
        Command::Report(args) => runtime.block_on(report::report(args)),
        Command::Doctor(service) => Ok(runtime.block_on(doctor::examine(&service))),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "regrade", &mut script);
            Ok(String::from_utf8(script)?.into())
        }
        Command::Serve(serve) => {
            let answer = runtime.block_on(serve::serve(serve));
            // A scan that is stuck in a git call cannot be cancelled.
            runtime.shutdown_timeout(std::time::Duration::from_secs(5));
            answer
        }
    }
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

/// A reader that has seen enough, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Listens from the call on, not only once it is awaited.
fn interrupted() -> Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

fn catalog(packs: &Packs) -> Result<Catalog> {
    let mut files = Catalog::built_in_files();
    let mut majors = Vec::new();
    for name in &packs.skipped {
        if let Some((provider, major)) = name.split_once('@') {
            let (version, _) = parse_version(major).with_context(|| format!("--skip-pack {name}"))?;
            majors.push((provider.to_lowercase(), Series::of(&version)));
            continue;
        }
        let count = files.len();
        files.retain(|path, _| !path.starts_with(&format!("{}/", name.to_lowercase())));
        anyhow::ensure!(files.len() < count, "there is no built-in pack called `{name}`");
    }
    for folder in &packs.folders {
        files.extend(read_pack_files(&std::path::absolute(folder)?)?);
    }
    Catalog::without(&files, &majors)
}

fn upgrader(
    packs: &Packs,
    cache: &Path,
    platforms: &[String],
    config: CliConfig,
    settings: runner::Settings,
) -> Result<Upgrader> {
    let registry = Registry::new(config, settings.allowed.clone(), cache, platforms)?;
    Ok(Upgrader {
        catalog: catalog(packs)?.into(),
        schemas: Cache(cache.join("schemas")),
        modules: Cache(cache.join("modules")),
        level: Level::None,
        proofs: cache.join("proofs"),
        runner: Runner::new(settings, registry.clone(), cache)?,
        registry,
    })
}
