//! Has terraform plan both sides of one root.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use tokio::time::timeout;

use super::plans::{Planned, instance};
use super::stand_ins::{Answers, BlockCopies, Computed, Variables, offline_code};
use crate::codebase::{Installed, Module, package_of};
use crate::proof::offline::{Offline, azure_cli};
use crate::proof::workdir::{PLAN_FILE, Root, Workdir, write_file};
use crate::proof::{AFTER, BEFORE, Diagnostic};
use crate::runner::{Access, Env};

const INVENTED: &str = ".regrade-invented.tfvars.json";
/// A provider that keeps trying to reach its service would use up the runner's own limit.
const PLAN_TIMEOUT: Duration = Duration::from_secs(240);

/// One root. Each pair has the old side first.
pub struct Job<'a> {
    pub root: &'a Root<'a>,
    pub lists_all: bool,
    pub offline: &'a Offline,
    /// The root as the repository has it.
    pub own: [Module<'a>; 2],
    /// The same, with the code of its remote modules.
    pub modules: [Module<'a>; 2],
    pub installed: &'a [Installed; 2],
    pub copies: &'a BlockCopies<'a>,
}

impl<'a> Job<'a> {
    pub fn prepare(
        &self,
        side: usize,
        variables: &Variables,
        computed: &Computed,
        answers: &mut Answers,
        access: &'a Access,
    ) -> Result<Workdir<'a>> {
        let Self { root, offline, own, modules, installed, copies, .. } = *self;
        let files = offline_code(modules[side], side, offline, copies, computed, answers)?;
        let (remote, local): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| package_of(path).is_some());
        let mut code = own[side].codebase.clone();
        for (path, document) in local {
            code.set(&path, document);
        }
        let workdir = Workdir::prepare(root, side, &code, access)?;
        workdir.session.copy_packages(modules[side], &installed[side].packages)?;
        for (path, document) in remote {
            write_file(&workdir.session.code().join(path), &document.text)?;
        }
        workdir.add_file(INVENTED, &serde_json::to_string(&variables.invented)?)?;
        for (path, text) in offline.files() {
            workdir.add_file(path, text)?;
        }
        // With no provider and no module to install, `init` does not make the plan's folder.
        workdir.add_file(&format!("{PLAN_FILE}.folder"), "")?;
        workdir.session.add_program("az", &azure_cli())?;
        Ok(workdir)
    }

    /// Also returns the variables whose empty default was replaced by a value.
    pub async fn plan_both(
        &self,
        sides: &[Workdir<'_>; 2],
        variables: &Variables,
    ) -> Result<([Attempt; 2], BTreeSet<String>)> {
        let plan_both = async |env: &Env| {
            let [old, new] =
                sides.each_ref().map(|side| timeout(PLAN_TIMEOUT, plan(side, variables, env, self.offline)));
            let plans: [_; 2] = tokio::join!(old, new).into();
            let [old, new] = plans.map(|plan| plan.unwrap_or_else(|_| Err(anyhow!("it was stopped after 4 minutes"))));
            anyhow::Ok([old.context("the old code's plan")?, new.context("the new code's plan")?])
        };
        let mut env = self.offline.environment();
        let plans = plan_both(&env).await?;
        let mut filled = variables.for_empty_defaults(self.own[BEFORE], &plans[BEFORE].1, self.offline);
        // A root's defaults are what it runs with, so only a module's callers can excuse the new code.
        if !self.modules[AFTER].is_root() {
            filled.extend(variables.for_empty_defaults(self.own[AFTER], &plans[AFTER].1, self.offline));
        }
        if filled.is_empty() {
            return Ok((plans, BTreeSet::new()));
        }
        env.extend(filled.iter().map(|(name, value)| (format!("TF_VAR_{name}"), value.clone())));
        Ok((plan_both(&env).await?, filled.into_keys().collect()))
    }
}

/// The plan, if terraform got far enough to save one, and its errors.
pub type Attempt = (Option<Planned>, Vec<Diagnostic>);

/// From empty state. Terraform also saves a plan that stops halfway.
async fn plan(workdir: &Workdir<'_>, variables: &Variables, env: &Env, offline: &Offline) -> Result<Attempt> {
    let errors = workdir.install().await;
    if !errors.is_empty() {
        return Ok((None, errors));
    }
    let env = &mut env.clone();
    for (provider, version) in workdir.session.locked(workdir.module()).unwrap_or_default() {
        env.extend(offline.environment_of(&provider, &version));
    }
    let files = variables.file.as_deref().into_iter().chain([INVENTED]);
    let flags: Vec<String> =
        files.map(|path| format!("-var-file={path}")).chain([format!("-out={PLAN_FILE}")]).collect();
    let mut arguments = vec!["plan", "-input=false", "-lock=false", "-json", "-state=.terraform/none.tfstate"];
    arguments.extend(flags.iter().map(String::as_str));
    let (Workdir { session, root, .. }, module) = (workdir, workdir.module());
    let errors = workdir.errors(session.run_with(workdir.tool(), module, &arguments, env).await);
    match session.run_with(workdir.tool(), module, &["show", "-json", PLAN_FILE], env).await {
        Ok(shown) if shown.succeeded => {
            // Each side has its own scratch folder, which `path.cwd` and `abspath` would show.
            let json = shown.stdout.replace(&*session.code().to_string_lossy(), "");
            Ok((Some(instance::read(&json)?), errors))
        }
        failed if errors.is_empty() => Ok((None, workdir.errors(failed))),
        _ => {
            root.mark_uncacheable();
            Ok((None, errors))
        }
    }
}
