//! The code before or after an upgrade, in a scratch copy where terraform can judge it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use semver::Version;

use super::diagnostic::{Diagnostic, errors};
use super::summary::PlanSummary;
use super::{Claim, Workspace};
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Codebase, LOCK_FILE, LockEntry, Module};
use crate::runner::{Access, Output, Runner, Session, Tool};
use crate::worktree::{Worktree, copy_to, write_all};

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
}

impl<'a> Side<'a> {
    pub fn prepare(
        runner: &'a Runner,
        access: &'a Access,
        worktree: &Worktree,
        code: &Codebase,
        modules: &[(&str, &Tool, &Pins)],
    ) -> Result<Self> {
        let side = Self { session: Session::new(runner, access)?, has_credentials: !access.is_empty() };
        let root = side.session.code();
        copy_to(worktree, &root)?;
        write_all(&root, &worktree.codebase, code)?;
        for (module, tool, pins) in modules.iter().filter_map(|(dir, tool, pins)| Some((code.module(dir)?, tool, pins)))
        {
            replace(&root.join(module.dir).join(LOCK_FILE), &side.lock_file(module, tool, pins))?;
            if let Some(providers) = missing_aliases(module) {
                replace(&root.join(module.dir).join("regrade-aliases.tf"), &providers)?;
            }
            side.session.supply(module)?;
        }
        Ok(side)
    }

    /// Only before the first command.
    pub fn add_file(&self, path: &str, text: &str) -> Result<()> {
        let path = self.session.code().join(path);
        path.parent().into_iter().try_for_each(fs::create_dir_all)?;
        replace(&path, text)
    }

    pub async fn tool_version(&self, tool: &Tool, module: &str) -> Option<String> {
        let output = self.session.run(tool, module, &["version"]).await.ok().filter(|output| output.succeeded)?;
        Some(crate::finding::printable(output.stdout.lines().next()?).replace(" v", " "))
    }

    pub async fn validate(&self, tool: &Tool, module: &str) -> Judgement {
        self.judge(module, self.session.install(tool, module).await, tool, &["validate", "-json"]).await
    }

    pub async fn validate_in_0_11(&self, tool: &Tool, claim: &Claim, pins: &Pins) -> Judgement {
        let may_use = |name: &str, release: &Version| match pins.iter().find(|(provider, _)| provider.name == name) {
            Some((_, pinned)) => pinned == release,
            None => claim.too_new_for_0_11.get(name).is_none_or(|first| release < first),
        };
        let installed = self.session.install_for_0_11(tool, &claim.module, may_use).await;
        self.judge(&claim.module, installed, tool, &["validate", "-check-variables=false", "-no-color"]).await
    }

    async fn judge(&self, module: &str, installed: Result<Output>, tool: &Tool, validate: &[&str]) -> Judgement {
        match errors(&self.session, module, installed) {
            none if none.is_empty() => Judgement {
                was_installed: true,
                errors: errors(&self.session, module, self.session.run(tool, module, validate).await),
            },
            errors => Judgement { was_installed: false, errors },
        }
    }

    /// The plan takes no lock on the state, and writes nothing to it.
    pub async fn plan(
        &self,
        tool: &Tool,
        module: &str,
        workspace: &Workspace,
        env: &BTreeMap<String, String>,
    ) -> Result<PlanSummary, Vec<Diagnostic>> {
        const PLAN: &[&str] = &["plan", "-input=false", "-lock=false", "-json", "-out=.terraform/regrade.tfplan"];
        let files: Vec<String> = workspace.var_files.iter().map(|path| format!("-var-file={path}")).collect();
        let plan: Vec<&str> = PLAN.iter().copied().chain(files.iter().map(String::as_str)).collect();
        let chosen = workspace.name.clone().map(|name| ("TF_WORKSPACE".to_owned(), name));
        let env = &env.clone().into_iter().chain(chosen).collect();
        let mut json = String::new();
        for arguments in
            [&["init", "-input=false", "-no-color"], &plan[..], &["show", "-json", ".terraform/regrade.tfplan"]]
        {
            let mut output = self.session.run_with(tool, module, arguments, env).await;
            if let Some(output) = output.as_mut().ok().filter(|output| output.succeeded) {
                json = std::mem::take(&mut output.stdout);
            }
            let mut errors = errors(&self.session, module, output);
            // With credentials, a provider's explanation may quote the state or the cloud.
            errors.iter_mut().filter(|_| self.has_credentials).for_each(|error| error.detail.clear());
            passed(errors)?;
        }
        let summary = PlanSummary::of(&json, |_, _, _| true).map_err(as_diagnostic)?;
        if summary.changes.iter().all(|change| change.shifted.is_empty()) {
            return Ok(summary);
        }
        let schemas = self.schemas(tool, module).await?;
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
        tool: &Tool,
        module: &str,
        variable_files: &[&str],
        env: &BTreeMap<String, String>,
    ) -> (Option<String>, Vec<Diagnostic>) {
        const PLAN: &str = ".terraform/regrade.tfplan";
        let failures = errors(&self.session, module, self.session.install(tool, module).await);
        if !failures.is_empty() {
            return (None, failures);
        }
        let mut arguments: Vec<String> =
            ["plan", "-input=false", "-lock=false", "-json", "-state=.terraform/none.tfstate"]
                .map(str::to_owned)
                .into();
        arguments.extend(variable_files.iter().map(|path| format!("-var-file={path}")).chain([format!("-out={PLAN}")]));
        let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
        let failures = errors(&self.session, module, self.session.run_with(tool, module, &arguments, env).await);
        match self.session.run_with(tool, module, &["show", "-json", PLAN], env).await {
            // Each side has its own scratch folder, which `path.cwd` and `abspath` would show.
            Ok(shown) if shown.succeeded => {
                (Some(shown.stdout.replace(&*self.session.code().to_string_lossy(), "")), failures)
            }
            failed if failures.is_empty() => (None, errors(&self.session, module, failed)),
            _ => (None, failures),
        }
    }

    /// Of the providers as they are installed.
    pub async fn schemas(&self, tool: &Tool, module: &str) -> Result<BTreeMap<Address, Schema>, Vec<Diagnostic>> {
        match self.session.schemas(tool, module).await {
            Ok(output) if output.succeeded => Schema::all(&output.stdout).map_err(as_diagnostic),
            failed => Err(errors(&self.session, module, failed)),
        }
    }

    /// Hashes stay only where they guard credentials: a lock file made on one platform often fails on another.
    fn lock_file(&self, module: Module, tool: &Tool, pins: &Pins) -> String {
        let mut entries: BTreeMap<Address, (Version, Vec<&str>)> = BTreeMap::new();
        for entry in module.lock().iter().flat_map(|lock| LockEntry::all(lock.document)) {
            entries
                .insert(entry.provider, (entry.version, if self.has_credentials { entry.hashes } else { Vec::new() }));
        }
        for (provider, version) in pins {
            if entries.get(provider).is_none_or(|(locked, _)| locked != version) {
                entries.insert(provider.clone(), (version.clone(), Vec::new()));
            }
        }
        let blocks = entries.iter().map(|(provider, (version, hashes))| {
            let hashes = if hashes.is_empty() { String::new() } else { format!("hashes = {hashes:?}\n") };
            format!("provider \"{}\" {{\nversion = \"{version}\"\n{hashes}}}\n", provider.on(tool.registry()))
        });
        blocks.collect()
    }
}

fn as_diagnostic(error: anyhow::Error) -> Vec<Diagnostic> {
    vec![Diagnostic { summary: error.to_string(), ..Diagnostic::default() }]
}

fn passed(errors: Vec<Diagnostic>) -> Result<(), Vec<Diagnostic>> {
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}

/// Writes a file of this module alone, also where it was a link.
fn replace(path: &Path, text: &str) -> Result<()> {
    if path.is_symlink() {
        fs::remove_file(path)?;
    }
    Ok(fs::write(path, text)?)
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
