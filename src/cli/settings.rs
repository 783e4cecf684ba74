//! What a repository's `.regrade.toml` means for `check` and `upgrade`. Without the file, nothing is left out.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::bot::{Layout, UpgradeRequest};
use crate::codebase::{Address, Module};
use crate::config::{SETTINGS_FILE, Settings};
use crate::finding::{Builtin, Finding, code};
use crate::rewrite::Catalog;
use crate::upgrade::{Goal, Options, Upgrade, Upgrader};
use crate::worktree::Worktree;

pub struct LocalSettings {
    /// The folder that has the file, and what it says.
    found: Option<(PathBuf, Settings)>,
}

impl LocalSettings {
    /// The file is at the top of the git work tree. Without git, it is the nearest one in or above `dir`.
    pub fn find(dir: &Path, is_off: bool, catalog: &Catalog) -> Result<Self> {
        // Reading the code reports a folder that is missing.
        let Some(dir) = fs::canonicalize(dir).ok().filter(|dir| dir.is_dir() && !is_off) else {
            return Ok(Self { found: None });
        };
        let path = match dir.ancestors().find(|folder| folder.join(".git").exists()) {
            Some(top) => file_in(top),
            None => dir.ancestors().find_map(file_in),
        };
        let Some((path, top)) = path.as_ref().and_then(|path| Some((path, path.parent()?))) else {
            return Ok(Self { found: None });
        };
        let read = || Settings::read(&fs::read(path)?, &toml::Table::new(), catalog);
        let settings =
            read().with_context(|| format!("cannot read {} (--no-settings goes on without it)", path.display()))?;
        Ok(Self { found: Some((top.to_owned(), settings)) })
    }

    pub fn get(&self) -> Option<&Settings> {
        self.found.as_ref().map(|(_, settings)| settings)
    }

    /// The code, with paths that count from where those of the settings do.
    pub fn read(&self, dir: &Path) -> Result<Worktree> {
        tracing::info!("reading {}", dir.display());
        match &self.found {
            Some((top, _)) => Worktree::within(top, dir),
            None => Worktree::around(dir),
        }
    }

    /// Doing nothing for what a person has named would look like success.
    pub fn ensure_not_skipped(&self, provider: Option<&str>, rules: &[String], catalog: &Catalog) -> Result<()> {
        let Some(settings) = self.get() else { return Ok(()) };
        let why = |name: &str| format!("{SETTINGS_FILE} skips {}; change that, or pass --no-settings", code(name));
        if let Some(name) = provider {
            ensure!(!name.trim().parse().is_ok_and(|provider: Address| settings.skips(&provider)), why(name));
        }
        let mut skipped = Vec::new();
        for name in settings.skipped_rules() {
            skipped.extend(catalog.named(&name)?.into_iter().map(|(_, rule)| &rule.id));
        }
        for name in rules {
            ensure!(catalog.named(name)?.iter().any(|(_, rule)| !skipped.contains(&&rule.id)), why(name));
        }
        Ok(())
    }

    /// A version that a person names overrules what only keeps the noise down, as it does in a comment.
    pub fn options(&self, names_version: bool) -> Options {
        let Some(settings) = self.get() else { return Options::default() };
        let mut restrictions = settings.restrictions();
        if !names_version {
            (restrictions.keeps_majors, restrictions.keeps_minors) = (!settings.majors, !settings.minors);
            restrictions.min_release_age = settings.min_release_age;
        }
        Options { skipped_rules: settings.skipped_rules(), restrictions, ..Options::default() }
    }

    pub fn leaves_out_all(&self, worktree: &Worktree) -> bool {
        let Some(settings) = self.get().filter(|_| !worktree.scope.is_empty()) else { return false };
        starting_points(Layout { worktree, settings }).is_empty()
    }

    pub fn why_nothing(&self, dir: &Path) -> String {
        format!("{SETTINGS_FILE} leaves out every module in {}; --no-settings takes them in", dir.display())
    }

    /// Narrows the worktree's scope to what is not left out, and upgrades that.
    /// Also returns a finding for each root that would need an edit in a folder that is left out.
    pub async fn run(
        &self,
        upgrader: &Upgrader,
        worktree: &mut Worktree,
        goal: Goal,
        options: Options,
    ) -> Result<(Upgrade, Vec<Finding>)> {
        let layout = self.get().map(|settings| Layout { worktree, settings });
        let is_affected = |layout: &Layout| {
            worktree.scope.iter().chain(worktree.problems.iter().map(|(dir, _)| dir)).any(|dir| layout.leaves_out(dir))
        };
        let Some(layout) = layout.filter(is_affected) else {
            return Ok((upgrader.run(worktree, &goal, &options).await?, Vec::new()));
        };
        let roots = starting_points(layout);
        let narrowed = layout.narrowed(&roots);
        // A folder none of whose files can be read is no module, and so in no root's tree.
        let mut unread = worktree.problems.clone();
        unread.retain(|problem| !layout.leaves_out(&problem.0) && !narrowed.problems.contains(problem));
        unread.retain(|(dir, _)| worktree.codebase.module(dir).is_none());
        let (upgrade, mut findings) = if is_unused(options.provider.as_deref(), &roots, layout, &upgrader.catalog) {
            // It fails, and says which providers there are.
            (upgrader.run(&narrowed, &goal, &options).await?, Vec::new())
        } else {
            UpgradeRequest { goal, options }.run(upgrader, layout, &roots).await?
        };
        let own = upgrade.findings_in(&upgrade.before);
        findings.retain(|finding| finding.rule == Builtin::HeldBack.id() && !own.contains(finding));
        findings.extend(unread.into_iter().map(|(_, finding)| finding));
        *worktree = narrowed;
        Ok((upgrade, findings))
    }
}

/// In any letter case, as the service finds it.
fn file_in(folder: &Path) -> Option<PathBuf> {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let other_case = || Some(entries.find(|entry| entry.file_name().eq_ignore_ascii_case(SETTINGS_FILE))?.path());
    Some(folder.join(SETTINGS_FILE)).filter(|path| path.exists()).or_else(other_case)
}

/// The roots in scope that are not left out, and the modules that are in scope although their callers are not.
fn starting_points(layout: Layout<'_>) -> Vec<Module<'_>> {
    let (worktree, roots) = (layout.worktree, layout.entry_modules());
    let is_start = |module: &Module| {
        let mut callers = module.calls_to_it().into_iter().map(|(caller, ..)| caller.dir);
        roots.iter().any(|root| root.dir == module.dir)
            || callers.any(|dir| !worktree.is_in_scope(dir) && !layout.leaves_out(dir))
    };
    worktree
        .codebase
        .modules_in(&worktree.scope)
        .filter(|module| !layout.leaves_out(module.dir))
        .filter(is_start)
        .collect()
}

fn is_unused(provider: Option<&str>, roots: &[Module], layout: Layout, catalog: &Catalog) -> bool {
    let Some(name) = provider.map(str::trim).filter(|_| !roots.is_empty()) else { return false };
    !layout.providers().iter().chain(&layout.upgradable(catalog)).any(|provider| provider.is_called(name))
}
