//! The code before or after an upgrade, in a scratch copy that no other root uses.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use semver::Version;

use super::Workspace;
use super::diagnostic::{Diagnostic, errors};
use super::footprint::replace;
use super::roots::Root;
use super::schemas::{ByProvider, Schemas};
use super::summary::PlanSummary;
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Codebase, LOCK_FILE, LockEntry, Module};
use crate::registry::FetchError;
use crate::runner::{Access, Locked, Output, Runner, Session, Tool};

pub const BEFORE: usize = 0;
pub const AFTER: usize = 1;

/// The provider versions that a module is to be judged on, beyond what its lock file says.
pub type Pins = BTreeMap<Address, Version>;

#[derive(Default)]
pub struct Judgement {
    pub was_installed: bool,
    pub errors: Vec<Diagnostic>,
}

pub struct Side<'a> {
    session: Session<'a>,
    has_credentials: bool,
    root: &'a Root<'a>,
    /// [`BEFORE`] or [`AFTER`].
    side: usize,
    fetch_error: RefCell<Option<FetchError>>,
}

impl<'a> Side<'a> {
    /// `code` is that side's, or made from it.
    pub fn prepare(
        runner: &'a Runner,
        access: &'a Access,
        root: &'a Root<'a>,
        side: usize,
        code: &Codebase,
    ) -> Result<Self> {
        let (session, has_credentials) = (Session::new(runner, access)?, !access.is_empty());
        let mut side = Self { session, has_credentials, root, side, fetch_error: RefCell::default() };
        root.footprints[side.side].write(code, &side.session.code())?;
        if let Some(module) = code.module(side.module()) {
            let locked = side.locked(module);
            side.add_file(LOCK_FILE, &lock_file(&locked, &root.tool))?;
            if let Some(providers) = missing_aliases(module) {
                side.add_file("regrade-aliases.tf", &providers)?;
            }
            side.session.supply(module, locked)?;
        }
        Ok(side)
    }

    fn module(&self) -> &'a str {
        &self.root.claim.module
    }

    fn pins(&self) -> &Pins {
        [&self.root.claim.before, &self.root.claim.after][self.side]
    }

    /// By its path from the module. Only before the first command.
    pub fn add_file(&self, path: &str, text: &str) -> Result<()> {
        let dir = self.session.code().join(self.module());
        let path = dir.join(path);
        // The repository may have a link by the name of one of regrade's folders.
        if let Some(link) = path.parent().filter(|parent| *parent != dir && parent.is_symlink()) {
            std::fs::remove_file(link)?;
        }
        replace(&path, text)
    }

    pub fn add_program(&self, name: &str, script: &str) -> Result<()> {
        self.session.add_program(name, script)
    }

    /// What kept a provider or a module from this side, if anything has. Its errors then say nothing of the code.
    pub fn fetch_error(&self) -> Option<FetchError> {
        self.fetch_error.borrow().clone()
    }

    /// Why a command failed.
    fn errors(&self, output: Result<Output>) -> Vec<Diagnostic> {
        if let Some(error) = output.as_ref().err().and_then(FetchError::of) {
            self.fetch_error.replace(Some(error));
        }
        let errors = errors(&self.session, self.module(), output);
        if errors.iter().any(Diagnostic::may_be_outage) {
            self.root.doubt();
        }
        errors
    }

    async fn install(&self) -> Result<Output> {
        let output = self.session.install(&self.root.tool, self.module()).await;
        let is_expected =
            |(provider, version): &(Address, Version)| self.root.providers[self.side].get(provider) == Some(version);
        if !self.session.locked(self.module()).is_ok_and(|installed| installed.iter().all(is_expected)) {
            self.root.doubt();
        }
        output
    }

    pub async fn validate(&self) -> Judgement {
        self.judge(self.install().await, &self.root.tool, &["validate", "-json"]).await
    }

    pub async fn validate_in_0_11(&self, tool: &Tool) -> Judgement {
        let pin = |name: &str| self.pins().iter().find(|(provider, _)| provider.name == name);
        let may_use = |name: &str, release: &Version| match pin(name) {
            Some((_, pinned)) => pinned == release,
            None => self.root.claim.too_new_for_0_11.get(name).is_none_or(|first| release < first),
        };
        let installed = self.session.install_for_0_11(tool, self.module(), may_use).await;
        self.judge(installed, tool, &["validate", "-check-variables=false", "-no-color"]).await
    }

    async fn judge(&self, installed: Result<Output>, tool: &Tool, validate: &[&str]) -> Judgement {
        match self.errors(installed) {
            none if none.is_empty() => Judgement {
                was_installed: true,
                errors: self.errors(self.session.run(tool, self.module(), validate).await),
            },
            errors => Judgement { was_installed: false, errors },
        }
    }

    /// The plan takes no lock on the state, and writes nothing to it.
    pub async fn plan(
        &self,
        schemas: &Schemas<'_>,
        workspace: &Workspace,
        env: &BTreeMap<String, String>,
    ) -> Result<PlanSummary, Vec<Diagnostic>> {
        const PLAN: &[&str] = &["plan", "-input=false", "-lock=false", "-json", "-out=.terraform/regrade.tfplan"];
        let files: Vec<String> = workspace.var_files.iter().map(|path| format!("-var-file={path}")).collect();
        let plan: Vec<&str> = PLAN.iter().copied().chain(files.iter().map(String::as_str)).collect();
        let chosen = workspace.name.clone().map(|name| ("TF_WORKSPACE".to_owned(), name));
        let env = &env.clone().into_iter().chain(chosen).collect();
        let (tool, module, mut json) = (&self.root.tool, self.module(), String::new());
        for arguments in
            [&["init", "-input=false", "-no-color"], &plan[..], &["show", "-json", ".terraform/regrade.tfplan"]]
        {
            let mut output = self.session.run_on_real_state(tool, module, arguments, env).await;
            if let Some(output) = output.as_mut().ok().filter(|output| output.succeeded) {
                json = std::mem::take(&mut output.stdout);
            }
            let mut errors = self.errors(output);
            // With credentials, a provider's explanation may quote the state or the cloud.
            errors.iter_mut().filter(|_| self.has_credentials).for_each(|error| error.detail.clear());
            passed(errors)?;
        }
        let summary = PlanSummary::of(&json, |_, _, _| true).map_err(as_diagnostic)?;
        if summary.changes.iter().all(|change| change.shifted.is_empty()) {
            return Ok(summary);
        }
        let schemas = self.schemas(schemas).await?;
        let is_list = |provider: &str, kind: &str, path: &[String]| {
            let schema =
                provider.parse().ok().and_then(|provider: Address| schemas.get(&provider)?.of("resource", kind));
            schema.is_some_and(|schema| schema.is_list_at(path))
        };
        PlanSummary::of(&json, is_list).map_err(as_diagnostic)
    }

    /// The plan as JSON, and its errors. Terraform also saves a plan that stops halfway.
    pub async fn plan_from_nothing(
        &self,
        variable_files: &[&str],
        env: &BTreeMap<String, String>,
    ) -> (Option<String>, Vec<Diagnostic>) {
        const PLAN: &str = ".terraform/regrade.tfplan";
        let (tool, module) = (&self.root.tool, self.module());
        let failures = self.errors(self.install().await);
        if !failures.is_empty() {
            return (None, failures);
        }
        let mut arguments: Vec<String> =
            ["plan", "-input=false", "-lock=false", "-json", "-state=.terraform/none.tfstate"]
                .map(str::to_owned)
                .into();
        arguments.extend(variable_files.iter().map(|path| format!("-var-file={path}")).chain([format!("-out={PLAN}")]));
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let failures = self.errors(self.session.run_with(tool, module, &arguments, env).await);
        match self.session.run_with(tool, module, &["show", "-json", PLAN], env).await {
            // Each side has its own scratch folder, which `path.cwd` and `abspath` would show.
            Ok(shown) if shown.succeeded => {
                (Some(shown.stdout.replace(&*self.session.code().to_string_lossy(), "")), failures)
            }
            failed if failures.is_empty() => (None, self.errors(failed)),
            _ => {
                self.root.doubt();
                (None, failures)
            }
        }
    }

    /// Of the providers as they are installed.
    pub async fn schemas(&self, shared: &Schemas<'_>) -> Result<ByProvider, Vec<Diagnostic>> {
        let (tool, installed) = (&self.root.tool, self.session.locked(self.module()));
        let installed = installed.inspect_err(|_| self.root.doubt()).map_err(as_diagnostic)?;
        if let Ok(schemas) = shared.of(installed.clone(), tool).await {
            return Ok(schemas);
        }
        // The tool may start only with what this session can read.
        self.root.doubt();
        match self.session.schemas_of(tool, &installed).await {
            Ok(output) if output.succeeded => {
                let schemas = Schema::all(&output.stdout).map_err(as_diagnostic)?;
                Ok(schemas.into_iter().map(|(provider, schema)| (provider, Arc::new(schema))).collect())
            }
            failed => Err(self.errors(failed)),
        }
    }

    /// The lock file's entries, with the pins laid over them.
    fn locked(&self, module: Module) -> BTreeMap<Address, Locked> {
        let own_host = self.root.tool.registry();
        let mut entries: BTreeMap<Address, Locked> = BTreeMap::new();
        for entry in module.lock().iter().flat_map(|lock| LockEntry::all(lock.document)) {
            // A file that both tools have written has an entry for each registry.
            if entries.get(&entry.provider).is_none_or(|earlier| earlier.host != own_host) {
                let hashes = entry.hashes.into_iter().map(str::to_owned).collect();
                entries
                    .insert(entry.provider, Locked { host: entry.host.to_lowercase(), version: entry.version, hashes });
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

/// It needs no hashes, since terraform sees only packages that were held against them.
fn lock_file(locked: &BTreeMap<Address, Locked>, tool: &Tool) -> String {
    let mut text = String::new();
    for (provider, Locked { version, .. }) in locked {
        text += &format!("provider \"{}\" {{\nversion = \"{version}\"\n}}\n", provider.on(tool.registry()));
    }
    text
}

fn as_diagnostic(error: anyhow::Error) -> Vec<Diagnostic> {
    vec![Diagnostic { summary: error.to_string(), ..Diagnostic::default() }]
}

fn passed(errors: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// A module that expects provider configurations from a caller cannot be validated without them.
fn missing_aliases(module: Module) -> Option<String> {
    let requirements = module.requirements();
    let lists = requirements
        .providers
        .values()
        .filter_map(|requirement| requirement.entry?.1.value.member("configuration_aliases")?.as_list());
    let is_configured = |name: &str, alias: &str| {
        module.blocks("provider").any(|(_, block)| block.labels == [name] && block.body.text("alias") == Some(alias))
    };
    let blocks = lists.flatten().filter_map(|reference| {
        let (name, steps) = reference.as_reference()?;
        let alias = steps.first()?.name().filter(|alias| !is_configured(name, alias))?;
        Some(format!("provider \"{name}\" {{\nalias = {}\n}}\n", crate::hcl::quoted(alias)))
    });
    Some(blocks.collect::<String>()).filter(|blocks| !blocks.is_empty() && !module.has_caller())
}
