//! Plans the old code on the old providers and the new code on the new ones, from empty state and with no credentials,
//! and compares the values. Each part uses only those before it:
//!
//! - `value`, `code`: single planned values, and what the code sets
//! - `stand_ins`: invented values, and the code as it is planned
//! - `block`: compares the values of one block
//! - `plans`: pairs the instances of the two plans, and finds what neither shows

mod block;
mod code;
mod plans;
mod stand_ins;
mod value;

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use tokio::time::timeout;

use code::{Inputs, NewAnswers, Origins};
use plans::{Moves, PlanPair, Planned, SidePlan, Totals, errors, instance, remote, unplanned};
use stand_ins::{Answers, BlockCopies, Variables, offline_code, unread_data_sources, variables};

use crate::codebase::{Address, Installed, Module, package_of};
use crate::finding::code_list;
use crate::proof::offline::{Offline, azure_cli};
use crate::proof::workdir::{OldTool, PLAN_FILE, Root, Workdir, write_file};
use crate::proof::{AFTER, BEFORE, Comparison, Diagnostic, Gap};
use crate::runner::{Access, Env};

const INVENTED: &str = ".regrade-invented.tfvars.json";
/// A provider that keeps trying to reach its service would use up the runner's own limit.
const PLAN_TIMEOUT: Duration = Duration::from_secs(240);
/// Each takes two more plans.
const MAX_VARIABLE_FILES: usize = 6;

/// What the two plans show.
pub struct Compared {
    pub comparison: Comparison,
    /// Why the new code does not plan, where the old code does.
    pub errors: Vec<Diagnostic>,
    /// Of both sides, whatever their cause. This and `planned` are filled only for `lists_all`.
    pub all_errors: Vec<Diagnostic>,
    /// The new side's values by address. They may hold secrets.
    pub planned: Vec<(String, serde_json::Value)>,
}

/// One root. Each pair has the old side first.
struct Job<'a> {
    root: &'a Root<'a>,
    lists_all: bool,
    offline: &'a Offline,
    /// The root as the repository has it.
    own: [Module<'a>; 2],
    /// The same, with the code of its remote modules.
    modules: [Module<'a>; 2],
    installed: &'a [Installed; 2],
    copies: &'a BlockCopies<'a>,
}

/// Added up over all variable files.
#[derive(Default)]
struct Progress {
    totals: Totals,
    errors: BTreeSet<Diagnostic>,
    invented: BTreeSet<String>,
    all_errors: Vec<Diagnostic>,
}

/// An error says why the sides could not be planned at all.
pub async fn compare(root: &Root<'_>, lists_all: bool) -> Result<Compared> {
    let [old, new] = root.modules();
    let own: [Module; 2] = old.zip(new).context("it is not on both sides")?.into();
    let installed = &own.map(Installed::of);
    let modules = [BEFORE, AFTER].map(|side| installed[side].code.module(own[side].dir).unwrap_or(own[side]));
    let (offline, changes) = (&Offline::read()?, &root.request.expected);
    let origins = [BEFORE, AFTER]
        .map(|side| Origins::new(modules[side], offline, &root.providers[side], Inputs::default(), NewAnswers::new()));
    let copies = &BlockCopies::find(modules, origins.each_ref(), changes, offline);
    let job = Job { root, lists_all, offline, own, modules, installed, copies };
    let (mut files, mut progress) = (variables::named_files(own[BEFORE]), Progress::default());
    let left_out = files.split_off(files.len().min(MAX_VARIABLE_FILES));
    if files.is_empty() {
        job.compare_with(None, &mut progress).await?;
    }
    for file in &files {
        job.compare_with(Some(file), &mut progress).await?;
    }
    let Progress { mut totals, errors, invented, all_errors } = progress;
    for file in left_out {
        totals.gaps.insert(Gap::of_whole(file, &format!("only {MAX_VARIABLE_FILES} variable files are planned")));
    }
    if super::backend::edited_backend([old, new]).is_some() {
        totals.gaps.insert(Gap::of_whole(
            "backend".to_owned(),
            "it was edited, and only `init` shows that it reaches the state",
        ));
    }
    if matches!(root.old_tool, OldTool::Missing) {
        let reason =
            "the old code was planned with the new release, since no earlier one that can be compared is at hand";
        totals.gaps.insert(Gap::of_whole("required_version".to_owned(), reason));
    }
    let has_moved = |provider: &Address| {
        let [old, new] = root.providers.each_ref().map(|releases| releases.get(provider));
        !provider.is_builtin() && (old.is_none() || old != new)
    };
    let code = unplanned::Code { roots: modules, origins: origins.each_ref(), changes, has_moved: &has_moved };
    let not_compared = code.find_gaps(copies, &mut totals);
    let unread = modules[AFTER].tree().into_iter().flat_map(|it| unread_data_sources(it, offline));
    let mut files = files.into_iter();
    let comparison = Comparison {
        compared: totals.resources.len(),
        not_compared,
        differences: totals.differences.into_iter().collect(),
        gaps: totals.gaps.into_iter().collect(),
        invented_variables: invented.into_iter().collect(),
        variable_file: files.next(),
        other_variable_files: files.collect(),
        stand_ins: unread.sorted().dedup().collect(),
    };
    Ok(Compared { comparison, errors: errors.into_iter().collect(), all_errors, planned: totals.planned })
}

impl Job<'_> {
    /// `file` is a variable file that Terraform does not load by itself.
    async fn compare_with(&self, file: Option<&String>, progress: &mut Progress) -> Result<()> {
        let Self { root, lists_all, offline, own, modules, installed, copies } = *self;
        let (variables, access) = (&variables::choose(own[BEFORE], file, offline), Access::default());
        let mut answers = Answers::new(offline, &root.request.expected, &root.providers);
        let mut prepare = |side: usize| -> Result<Workdir> {
            let files = offline_code(modules[side], side, offline, copies, &mut answers)?;
            let (remote, local): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, _)| package_of(path).is_some());
            let mut code = own[side].codebase.clone();
            for (path, document) in local {
                code.set(&path, document);
            }
            let workdir = Workdir::prepare(root, side, &code, &access)?;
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
        };
        let sides = [prepare(BEFORE)?, prepare(AFTER)?];
        let (plans, filled) = self.plan_both(&sides, variables).await?;
        let invented: BTreeSet<String> = variables.invented.keys().cloned().chain(filled).collect();
        if let Some(error) = sides.iter().find_map(Workdir::fetch_error) {
            return Err(error.into());
        }
        let [(old, mut old_errors), (new, mut errors)] = plans;
        errors::drop_errors_of_sensitive_outputs(modules, [&mut old_errors, &mut errors]);
        let cannot_plan = |side: &str, errors: &[Diagnostic]| {
            anyhow!("the {side} code cannot be planned without credentials: {}", code_list(errors.first()))
        };
        let (old, has_new_plan) = (old.ok_or_else(|| cannot_plan("old", &old_errors))?, new.is_some());
        let (new, moves) = (new.unwrap_or_default(), &Moves::of(modules[AFTER]));
        let destinations = &moves.destinations(&old, &new);
        let mut moved = remote::moved_blocks(modules, [&old, &new], destinations);
        let mut side_plan = |side: usize, planned: Planned, errors: Vec<Diagnostic>, new_answers: NewAnswers| {
            let mut resources = remote::planned_resources(modules[side], &planned, errors.is_empty());
            if side == BEFORE {
                resources.moved = std::mem::take(&mut moved);
            }
            let inputs = Inputs { invented: invented.clone(), given: variables.given.clone() };
            let origins = Origins::new(modules[side], offline, &root.providers[side], inputs, new_answers)
                .with_resources(resources);
            SidePlan { root: modules[side], planned, errors, origins }
        };
        let old = side_plan(BEFORE, old, old_errors, NewAnswers::new());
        let new = side_plan(AFTER, new, errors, answers.new);
        let (faults, gaps) = errors::classify(&old, &new, offline);
        if !has_new_plan && faults.is_empty() {
            return Err(cannot_plan("new", &new.errors));
        }
        let changes = &root.request.expected;
        let mut plans = PlanPair {
            sides: [&old, &new],
            changes,
            in_modules: &root.request.in_modules,
            moves,
            destinations,
            copies,
            lists_all,
            schemas: None,
            needs_schemas: false.into(),
        };
        let mut totals = plans.compare();
        if plans.needs_schemas.get() {
            let (old, new) = (sides[BEFORE].schemas().await, sides[AFTER].schemas().await);
            let cannot_read =
                |errors: Vec<Diagnostic>| anyhow!("a schema cannot be read: {}", code_list(errors.first()));
            plans.schemas = Some([old.map_err(cannot_read)?, new.map_err(cannot_read)?]);
            totals = plans.compare();
        }
        totals.gaps.extend(gaps);
        progress.totals.add(totals);
        progress.errors.extend(faults);
        progress.invented.extend(invented);
        if lists_all {
            progress.all_errors.extend(old.errors.iter().chain(&new.errors).cloned());
        }
        Ok(())
    }

    /// Also returns the variables whose empty default was replaced by a value.
    async fn plan_both(&self, sides: &[Workdir<'_>; 2], variables: &Variables) -> Result<([Attempt; 2], Vec<String>)> {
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
            return Ok((plans, Vec::new()));
        }
        env.extend(filled.iter().map(|(name, value)| (format!("TF_VAR_{name}"), value.clone())));
        Ok((plan_both(&env).await?, filled.into_keys().collect()))
    }
}

/// The plan, if terraform got far enough to save one, and its errors.
type Attempt = (Option<Planned>, Vec<Diagnostic>);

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
