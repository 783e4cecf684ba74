//! Runs the commands that a repository has chosen on regrade's edits, and makes what they write part of the upgrade.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use git2::Oid;
use itertools::Itertools;

use super::Repo;
use crate::cache::{Cache, Key};
use crate::codebase::parent;
use crate::config::{AllowedCommand, RunIn, SETTINGS_FILE, Settings};
use crate::finding::{Builtin, Place, cause, code, code_list, folder, printable};
use crate::runner::{Access, Output, Session};
use crate::upgrade::{Upgrade, WrittenFile};
use crate::worktree::{Content, Contents, Listing, Worktree};

const MAX_FILES: usize = 1_000;
const MAX_TOTAL_BYTES: usize = 16 << 20;
const MAX_OUTPUT_CHARS: usize = 300;
/// The operator may replace a program.
const KEEP_RESULT: Duration = Duration::from_secs(24 * 60 * 60);

/// `worktree` has the files of `commit`. A command that fails changes nothing, and leaves a task for a person.
pub async fn run_after_rewrite(
    repo: &Repo<'_>,
    settings: &Settings,
    worktree: &Worktree,
    commit: Oid,
    upgrade: &mut Upgrade,
) {
    if settings.after_rewrite.is_empty() || upgrade.changed_files().is_empty() {
        return;
    }
    let modules = upgrade.edited_modules();
    for name in &settings.after_rewrite {
        let (message, remedy) = match repo.config.allowed_command(name) {
            Some((name, command)) => {
                let run = CommandRun { repo, settings, worktree, command, modules: &modules };
                let written = run.cached(commit, upgrade).await;
                let Err(error) = written.and_then(|files| upgrade.add_written(name, files)) else { continue };
                let remedy = "Nothing that it wrote was kept. Run it on this branch yourself, or mend the cause.";
                (format!("The command {} failed after the rewrite: {}.", code(name), cause(&error)), remedy.to_owned())
            }
            None => {
                let allowed = code_list(repo.config.after_rewrite.keys());
                let allowed = if allowed.is_empty() { "none".to_owned() } else { allowed };
                let remedy = format!("Mend `after_rewrite`, or ask whoever runs regrade. They allow {allowed}.");
                (format!("There is no command {} to run after the rewrite.", code(name)), remedy)
            }
        };
        tracing::warn!("{message}");
        upgrade.report_on_whole(Place::line(SETTINGS_FILE, 1).manual(Builtin::AfterRewrite, message, remedy));
    }
}

struct CommandRun<'a> {
    repo: &'a Repo<'a>,
    settings: &'a Settings,
    worktree: &'a Worktree,
    command: &'a AllowedCommand,
    /// The folders of those that regrade has edited.
    modules: &'a BTreeSet<String>,
}

impl CommandRun<'_> {
    /// A job may plan several times, and must get the same files even from a command that writes the time.
    async fn cached(&self, commit: Oid, upgrade: &Upgrade) -> Result<Vec<WrittenFile>> {
        let key = Key::default()
            .field("repository", (self.repo.full_name(), commit.to_string()))
            .field("command", self.command)
            .field("skip_paths", self.settings.skip_paths.written())
            .field("edits", upgrade.diff());
        let cache = Cache(self.repo.config.server.data_dir.join("cache/after-rewrite"));
        cache.get_or(&key.finish(), KEEP_RESULT, self.run(upgrade)).await
    }

    async fn run(&self, upgrade: &Upgrade) -> Result<Vec<WrittenFile>> {
        let (program, arguments) = self.command.run.split_first().context("it has no program")?;
        let found = which::which(program).ok().with_context(|| format!("{} is not installed", code(program)))?;
        let (program, runner) = (std::path::absolute(found)?, &self.repo.upgrader.runner);
        let access = Access { readable: self.command.readable.clone(), ..Access::default() };
        let (_turn, session) = (runner.take_turn().await?, Session::new(runner, &access)?);
        Listing::of(self.worktree).copy(Path::new(""), &session.code())?;
        for path in upgrade.changed_files() {
            fs::create_dir_all(session.code().join(parent(path)))?;
            fs::write(session.code().join(path), upgrade.after.text(path).unwrap_or_default())?;
        }
        let contents = Contents::open(&session.code())?;
        let before = contents.list()?;
        let dirs = match self.command.run_in {
            RunIn::Module => self.modules.iter().map(String::as_str).collect(),
            RunIn::Repository => vec!["."],
        };
        for dir in dirs {
            tracing::info!("running {} in {}", code(self.command.run.join(" ")), folder(dir));
            let output = session.run_program(&program, dir, arguments, self.command.timeout).await?;
            ensure!(output.succeeded, "in {}, {}", folder(dir), complaint(&session, &output));
        }
        let (after, mut files, mut bytes) = (contents.list()?, Vec::new(), 0);
        for path in before.keys().merge(after.keys()).dedup().filter(|path| before.get(*path) != after.get(*path)) {
            let (old, new, name) = (before.get(path), after.get(path), path.to_string_lossy());
            if self.settings.skip_paths.contains(parent(&name)) || (old.is_none() && !self.may_write(&name)) {
                tracing::debug!("{} is not committed", code(&name));
                continue;
            }
            let shown = code(&name);
            ensure!(self.may_write(&name), "it changed {shown}, which it may not write");
            ensure!(path.to_str().is_some_and(is_plain_name), "it wrote {shown}, whose name git may refuse");
            match (old, new) {
                (_, None) => bail!("it deleted {shown}"),
                (None | Some(Content::File(..)), Some(Content::File(..))) => {}
                _ => bail!("it wrote {shown}, which is or was a link or a special file"),
            }
            let new = contents.text(path).map_err(|error| anyhow::anyhow!("it wrote {shown}, which {error}"))?;
            let old = self.committed_text(path).with_context(|| format!("it replaced {shown}"))?;
            bytes += new.len();
            files.push(WrittenFile { path: name.into_owned(), old, new });
            ensure!(files.len() <= MAX_FILES, "it wrote more than {MAX_FILES} files");
            ensure!(bytes <= MAX_TOTAL_BYTES, "it wrote more than {} MiB", MAX_TOTAL_BYTES >> 20);
        }
        Ok(files)
    }

    fn may_write(&self, path: &str) -> bool {
        self.command.writes.contains(path) && !path.eq_ignore_ascii_case(SETTINGS_FILE)
    }

    /// The copy lacks the links that leave the repository, so the command may have put a file in the place of one.
    fn committed_text(&self, path: &Path) -> Result<Option<String>> {
        let root = &self.worktree.root;
        for folder in path.ancestors().skip(1) {
            ensure!(
                !root.join(folder).symlink_metadata().is_ok_and(|it| !it.is_dir()),
                "a part of its path is no folder"
            );
        }
        let Ok(found) = root.join(path).symlink_metadata() else { return Ok(None) };
        ensure!(found.is_file(), "it was no plain file");
        Contents::open(root)?.text(path).map(Some).map_err(|error| anyhow::anyhow!("the old file {error}"))
    }
}

fn is_plain_name(path: &str) -> bool {
    let is_gits = |name: &str| [".git", ".gitmodules"].iter().any(|own| name.eq_ignore_ascii_case(own));
    !path.contains(|c: char| c.is_control() || c == '\\') && !path.split('/').any(is_gits)
}

/// The end of what it printed, where programs say why they stop.
fn complaint(session: &Session, output: &Output) -> String {
    let said = if output.stderr.trim().is_empty() { &output.stdout } else { &output.stderr };
    let said = printable(&session.redact(said));
    match said.char_indices().rev().nth(MAX_OUTPUT_CHARS) {
        _ if said.is_empty() => "it ended with an error and printed nothing".to_owned(),
        Some((at, _)) => format!("it printed {}", code(format!("…{}", &said[at..]))),
        None => format!("it printed {}", code(said)),
    }
}
