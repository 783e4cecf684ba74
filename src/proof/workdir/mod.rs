//! The code before or after an upgrade, in a scratch copy that no other root uses. `files` says what is copied.

mod files;
mod root;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

pub use files::{Hashes, Snapshot, write_file};
pub use root::{ByProvider, OldTool, Root, SchemaSource, Schemas};

use super::diagnostic::{Diagnostic, errors};
use super::request::{BEFORE, Versions};
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Codebase, LOCK_FILE, LockEntry, Module};
use crate::hcl::{Edits, Expr, quoted};
use crate::registry::FetchError;
use crate::runner::{Access, Locked, Output, Session, Tool};

pub const PLAN_FILE: &str = ".terraform/regrade.tfplan";

pub struct Workdir<'a> {
    pub session: Session<'a>,
    pub root: &'a Root<'a>,
    /// `BEFORE` or `AFTER`.
    side: usize,
    fetch_error: RefCell<Option<FetchError>>,
}

impl<'a> Workdir<'a> {
    /// `code` is that side's, or made from it.
    pub fn prepare(root: &'a Root<'a>, side: usize, code: &Codebase, access: &'a Access) -> Result<Self> {
        let session = Session::new(root.runner, access)?;
        root.files[side].write(code, &session.code())?;
        let mut workdir = Self { session, root, side, fetch_error: RefCell::default() };
        if let Some(module) = code.module(workdir.module()) {
            let locked = workdir.locked(module);
            workdir.add_file(LOCK_FILE, &lock_file(&locked, workdir.tool()))?;
            if side == BEFORE && matches!(root.old_tool, OldTool::Missing) {
                workdir.allow_any_release(module)?;
            }
            let providers = missing_aliases(module);
            if !providers.is_empty() && !module.has_caller() {
                workdir.add_file("regrade-aliases.tf", &providers)?;
            }
            workdir.session.prepare(module, locked)?;
        }
        Ok(workdir)
    }

    pub fn module(&self) -> &'a str {
        &self.root.request.module
    }

    pub fn tool(&self) -> &'a Tool {
        match &self.root.old_tool {
            OldTool::Own(tool) if self.side == BEFORE => tool,
            _ => &self.root.tool,
        }
    }

    fn allow_any_release(&self, root: Module) -> Result<()> {
        let mut files = BTreeMap::new();
        for (file, expr) in root.tree().into_iter().flat_map(Module::required_versions) {
            let (_, edits) = files.entry(file.path).or_insert((file.document, Edits::default()));
            edits.replace(expr.span.clone(), quoted(">= 0.12"));
        }
        for (path, (document, mut edits)) in files {
            write_file(&self.session.code().join(path), &edits.take(document, &(0..document.text.len())))?;
        }
        Ok(())
    }

    pub fn pins(&self) -> &Versions {
        [&self.root.request.before, &self.root.request.after][self.side]
    }

    /// By its path from the module. Only before the first command.
    pub fn add_file(&self, path: &str, text: &str) -> Result<()> {
        let dir = self.session.code().join(self.module());
        let path = dir.join(path);
        // The repository may have a link by the name of one of regrade's folders.
        if let Some(link) = path.parent().filter(|parent| *parent != dir && parent.is_symlink()) {
            std::fs::remove_file(link)?;
        }
        write_file(&path, text)
    }

    /// What kept a provider or a module from this side, if anything has. Its errors then say nothing about the code.
    pub fn fetch_error(&self) -> Option<FetchError> {
        self.fetch_error.borrow().clone()
    }

    /// Why a command failed.
    pub fn errors(&self, output: Result<Output>) -> Vec<Diagnostic> {
        if let Some(error) = output.as_ref().err().and_then(FetchError::of) {
            self.fetch_error.replace(Some(error));
        }
        let errors = errors(&self.session, self.module(), output);
        if errors.iter().any(Diagnostic::may_be_outage) {
            self.root.mark_uncacheable();
        }
        errors
    }

    /// Returns the errors of `init`.
    pub async fn install(&self) -> Vec<Diagnostic> {
        let output = self.session.install(self.tool(), self.module()).await;
        let is_expected =
            |(provider, version): &(Address, _)| self.root.providers[self.side].get(provider) == Some(version);
        if !self.session.locked(self.module()).is_ok_and(|installed| installed.iter().all(is_expected)) {
            self.root.mark_uncacheable();
        }
        self.errors(output)
    }

    /// The schemas of the installed providers.
    pub async fn schemas(&self) -> Result<ByProvider, Vec<Diagnostic>> {
        let (tool, installed) = (self.tool(), self.session.locked(self.module()));
        let installed = installed.inspect_err(|_| self.root.mark_uncacheable()).map_err(as_diagnostics)?;
        if let Ok(schemas) = self.root.schemas.of(installed.clone(), tool).await {
            return Ok(schemas);
        }
        // The tool may start only with what this session can read.
        self.root.mark_uncacheable();
        match self.session.schemas_of(tool, &installed).await {
            Ok(output) if output.succeeded => {
                let schemas = Schema::all(&output.stdout).map_err(as_diagnostics)?;
                Ok(schemas.into_iter().map(|(provider, schema)| (provider, Arc::new(schema))).collect())
            }
            failed => Err(self.errors(failed)),
        }
    }

    /// The lock file's entries, with the pins laid over them.
    fn locked(&self, module: Module) -> BTreeMap<Address, Locked> {
        let own_host = self.tool().registry();
        let mut entries: BTreeMap<Address, Locked> = BTreeMap::new();
        for entry in module.lock().iter().flat_map(|lock| LockEntry::all(lock.document)) {
            // A file that both tools have written has an entry for each registry.
            if entries.get(&entry.provider).is_none_or(|earlier| earlier.host != own_host) {
                let hashes = entry.hashes.into_iter().map(str::to_owned).collect();
                let locked = Locked { host: entry.host.to_lowercase(), version: entry.version, hashes };
                entries.insert(entry.provider, locked);
            }
        }
        for (provider, version) in self.pins() {
            if entries.get(provider).is_none_or(|locked| locked.version != *version) {
                let pinned = Locked { host: own_host.to_owned(), version: version.clone(), hashes: Vec::new() };
                entries.insert(provider.clone(), pinned);
            }
        }
        entries
    }
}

/// It needs no hashes, since terraform sees only packages that were checked against them.
fn lock_file(locked: &BTreeMap<Address, Locked>, tool: &Tool) -> String {
    let mut text = String::new();
    for (provider, Locked { version, .. }) in locked {
        text += &format!("provider \"{}\" {{\nversion = \"{version}\"\n}}\n", provider.on(tool.registry()));
    }
    text
}

pub fn as_diagnostics(error: anyhow::Error) -> Vec<Diagnostic> {
    vec![Diagnostic::plain(error)]
}

pub fn has_provider_block(module: Module, name: &str, alias: Option<&str>) -> bool {
    module.declared("provider").any(|(_, block)| block.labels == [name] && block.body.text("alias") == alias)
}

/// A module that expects provider configurations from a caller cannot be validated without them.
fn missing_aliases(module: Module) -> String {
    let entries = module.requirements().providers.values().filter_map(|requirement| Some(&requirement.entry?.1.value));
    let missing = entries.flat_map(aliases_in).filter(|(name, alias)| !has_provider_block(module, name, Some(alias)));
    missing.map(|(name, alias)| block_text("provider", &[name], Some(alias), "")).collect()
}

/// The `configuration_aliases` of an entry in `required_providers`, each with the provider's local name.
pub fn aliases_in(entry: &Expr) -> impl Iterator<Item = (&str, &str)> {
    let list = entry.member("configuration_aliases").and_then(Expr::as_list).unwrap_or_default();
    list.iter().filter_map(Expr::as_reference).filter_map(|(name, steps)| Some((name, steps.first()?.name()?)))
}

pub fn block_text(kind: &str, labels: &[impl AsRef<str>], alias: Option<&str>, lines: &str) -> String {
    let labels: String = labels.iter().map(|label| format!(" {}", quoted(label.as_ref()))).collect();
    let alias = alias.map(|alias| format!("alias = {}\n", quoted(alias))).unwrap_or_default();
    format!("{kind}{labels} {{\n{alias}{lines}\n}}\n")
}
