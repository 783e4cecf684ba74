//! `terraform test`, before and after, with no network and no credentials. Only a run that passes on the old code says
//! anything about the new.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::codebase::{File, Module, Test, run_target};
use crate::finding::{cause, code, printable};
use crate::hcl::Block;
use crate::proof::workdir::{Root, Workdir};
use crate::proof::{AFTER, BEFORE, Diagnostic, TestOutcome, TestRun, errors};
use crate::registry::FetchError;
use crate::runner::{Access, Env, Isolation, Output, required_providers};

const MAX_REASON_CHARS: usize = 200;

/// By its label, each run that terraform reported, with why it did not pass.
type Results = BTreeMap<String, Result<(), String>>;

#[derive(Deserialize)]
struct Message {
    #[serde(rename = "@testrun")]
    about: Option<String>,
    test_run: Option<Status>,
}

#[derive(Deserialize)]
struct Status {
    run: String,
    /// Terraform also reports a run that is under way.
    status: Option<String>,
}

/// The module's own test files that have a run, with the labels of those.
pub fn runs_of<'a>(module: Module<'a>) -> Vec<(File<'a>, &'a Test, Vec<&'a str>)> {
    let labels = |file: File<'a>| file.document.body.blocks_of("run").filter_map(|run| run.label(0)).collect();
    let mut all: Vec<(File, &Test, Vec<&str>)> =
        module.own_tests().map(|(file, it)| (file, it, labels(file))).collect();
    all.retain(|(.., labels)| !labels.is_empty());
    all
}

/// An error says nothing about the code.
pub async fn test(root: &Root<'_>) -> Result<Vec<TestRun>> {
    let [Some(old), Some(new)] = root.modules() else { return Ok(Vec::new()) };
    let access = Access::default();
    let [before, after] = [BEFORE, AFTER].map(|side| Workdir::prepare(root, side, root.code()[side], &access));
    let (before, after, mut all) = (before?, after?, Vec::new());
    // Providers may wait long for a network, and would do so again in each file.
    let mut has_timed_out = false;
    for (file, test, labels) in runs_of(new) {
        let mut sides = [old, new].into_iter().flat_map(|it| Some((it, it.codebase.file(file.path)?)));
        let was = match sides.find_map(|(module, file)| refusal(root, module, file)) {
            _ if !old.outline.tests.contains_key(file.path) => Err("it is new".to_owned()),
            Some(reason) => Err(reason),
            None if has_timed_out => Err("an earlier test did not finish".to_owned()),
            None => run_file(&before, test, &labels).await.map_err(|error| {
                has_timed_out = true;
                cause(&error)
            }),
        };
        let has_passed = was.as_ref().is_ok_and(|results| results.values().any(Result::is_ok));
        let now = if has_passed { run_file(&after, test, &labels).await? } else { Results::new() };
        if let Some(error) =
            before.fetch_error().or(after.fetch_error()).filter(|it| matches!(it, FetchError::Unavailable(_)))
        {
            bail!(error);
        }
        for label in labels {
            let (outcome, detail) = match (was.as_ref().map(|results| &results[label]), now.get(label)) {
                (Err(reason), _) => (TestOutcome::NotRun, Some(reason.clone())),
                (Ok(Err(why)), _) => (TestOutcome::NotRun, Some(format!("the old code does not pass here ({why})"))),
                (Ok(Ok(())), Some(Ok(()))) => (TestOutcome::Passes, None),
                (Ok(Ok(())), failed) => (TestOutcome::Fails, failed.cloned().and_then(Result::err)),
            };
            all.push(TestRun { outcome, file: printable(file.path), run: printable(label), detail });
        }
    }
    // A provider that ran out of memory fails a test too.
    if all.iter().any(|test| test.outcome == TestOutcome::Fails) {
        root.mark_uncacheable();
    }
    Ok(all)
}

/// Why the file may not run on this system.
fn refusal(root: &Root, module: Module, file: File) -> Option<String> {
    match root.runner.isolation() {
        Isolation::Lacks(missing) => Some(format!("this system has no {missing} to confine a test")),
        Isolation::ReachesSockets if may_apply_for_real(module, file) => {
            Some("it may apply for real, and this system cannot hide its sockets from a test".to_owned())
        }
        Isolation::ReachesSockets | Isolation::Whole => None,
    }
}

/// Whether a run applies with a provisioner, with a provider that is not mocked, or with code that was not looked at.
fn may_apply_for_real(owner: Module, file: File) -> bool {
    let body = &file.document.body;
    let is_mocked = |name: &str| {
        let mut mocks = body.blocks_of("mock_provider");
        mocks.any(|mock| mock.label(0) == Some(name) && !mock.body.has("alias"))
    };
    let is_inert = |module: Module| {
        let has_provisioner = |it: Module| it.blocks("resource").any(|(_, block)| block.body.has("provisioner"));
        let is_plain = |it: Module| {
            let is_configured = it.blocks("provider").any(|(_, block)| it.dir != module.dir || block.body.has("alias"));
            it.remote_sites().is_empty() && !it.outline.has_json() && !has_provisioner(it) && !is_configured
        };
        let names = module.requirements().providers.iter();
        let mocked = Vec::from_iter(names.filter(|(name, _)| is_mocked(name)).map(|(_, it)| &it.provider));
        module.tree().into_iter().all(is_plain) && required_providers(module).keys().all(|it| mocked.contains(&it))
    };
    let applies = |run: &&Block| run.body.value("command").is_none_or(|it| it.root_name() != Some("plan"));
    let is_harmless = |run: &Block| {
        let module = run_target(owner.dir, run).and_then(|dir| owner.codebase.module(&dir));
        !body.has("provider") && module.is_some_and(is_inert)
    };
    !body.blocks_of("run").filter(applies).all(is_harmless)
}

/// Has a result for each of the `labels`. An error means that terraform did not finish.
async fn run_file(workdir: &Workdir<'_>, test: &Test, labels: &[&str]) -> Result<Results> {
    let (session, tool, module) = (&workdir.session, workdir.tool(), workdir.module());
    let (filter, folder) =
        (format!("-filter={}", test.name), test.directory().map(|it| format!("-test-directory={it}")));
    let mut failures = workdir.install().await;
    if let (Some(folder), []) = (&folder, &failures[..]) {
        failures = workdir.errors(session.install_for_tests(tool, module, folder).await);
    }
    if let Some(first) = failures.first() {
        return Ok(labels.iter().map(|label| ((*label).to_owned(), Err(shown(first)))).collect());
    }
    let arguments = Vec::from_iter(["test", "-json", &filter].into_iter().chain(folder.as_deref()));
    let env = Env::from([("AWS_MAX_ATTEMPTS".to_owned(), "1".to_owned())]);
    let output = session.run_with(tool, module, &arguments, &env).await?;
    let (mut statuses, mut lines) = (BTreeMap::new(), BTreeMap::<Option<String>, String>::new());
    for line in output.stdout.lines() {
        let Ok(Message { about, test_run }) = serde_json::from_str(line) else { continue };
        statuses.extend(test_run.and_then(|it| Some((it.run, it.status?))));
        *lines.entry(about).or_default() += line;
    }
    let mut results = Results::new();
    for label in labels.iter().map(|label| (*label).to_owned()) {
        let stdout = lines.get(&Some(label.clone())).filter(|_| statuses.contains_key(&label)).or(lines.get(&None));
        let result = match statuses.get(&label).map(String::as_str) {
            Some("pass") => Ok(()),
            None if output.succeeded => Err("this program does not run the file".to_owned()),
            Some("skip") => Err("it is skipped after an error".to_owned()),
            _ => {
                let (stdout, stderr) = (stdout.cloned().unwrap_or_default(), output.stderr.clone());
                Err(shown(&errors(session, module, Ok(Output { succeeded: false, stdout, stderr }))[0]))
            }
        };
        results.insert(label, result);
    }
    Ok(results)
}

fn shown(error: &Diagnostic) -> String {
    let text = error.to_string();
    let start: String = text.chars().take(MAX_REASON_CHARS).collect();
    code(if start.len() < text.len() { start + "…" } else { start })
}
