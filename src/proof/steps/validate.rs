//! `init` and `validate`, before and after. Only errors that the old code lacks count against the upgrade.

use itertools::Itertools;
use semver::Version;

use crate::codebase::Module;
use crate::finding::{Place, code, printable};
use crate::proof::workdir::{ByProvider, Workdir};
use crate::proof::{Diagnostic, Failure, Level, Proof, Stop, StopReason};
use crate::rewrite::schema::unknown_keys;
use crate::runner::{NO_TOOL_FOR_0_11, Tool, has_0_11_code};

#[derive(Default)]
pub struct Validation {
    was_installed: bool,
    pub errors: Vec<Diagnostic>,
}

pub async fn validate([before, after]: [&Workdir<'_>; 2], proof: &mut Proof) {
    let root = after.root;
    let (was_0_11, [old_module, new_module]) = (root.request.was_0_11, root.modules());
    let old_tool = match old_module {
        Some(module) if was_0_11 => root.runner.tool_for_0_11(module).await.ok(),
        _ => None,
    };
    if new_module.is_some_and(has_0_11_code) {
        let Some(tool) = old_tool else { return proof.stop(StopReason::NotRun, NO_TOOL_FOR_0_11) };
        let (old, new) = tokio::join!(run_in_0_11(before, &tool), run_in_0_11(after, &tool));
        proof.tool = root.runner.name_of(&tool, after.session.access).await.ok().flatten();
        return record(proof, [before, after], old, new);
    }
    let old = async {
        match &old_tool {
            Some(tool) => run_in_0_11(before, tool).await,
            None if was_0_11 || old_module.is_none() => Validation::default(),
            None => validate_one(before).await,
        }
    };
    let (old, mut new) = tokio::join!(old, validate_one(after));
    if new.was_installed {
        new.errors.extend(super::backend::errors(after).await);
    }
    proof.tool = root.tool_name.clone();
    record(proof, [before, after], old, new);
    if was_0_11 && old_tool.is_none() {
        proof.stop(StopReason::OldTerraform, NO_TOOL_FOR_0_11);
    }
    if proof.is_valid() && root.request.is_rewritten {
        proof.errors = match after.schemas().await {
            Ok(schemas) => added_unknown_keys(root.modules(), &schemas),
            Err(errors) => errors,
        };
        if !proof.errors.is_empty() && !proof.stop_for_download(after.fetch_error()) {
            proof.failure = Some(Failure::Validate);
        }
    }
}

pub async fn validate_one(workdir: &Workdir<'_>) -> Validation {
    after_init(workdir, workdir.install().await, workdir.tool(), &["validate", "-json"]).await
}

async fn run_in_0_11(workdir: &Workdir<'_>, tool: &Tool) -> Validation {
    let pin = |name: &str| workdir.pins().iter().find(|(provider, _)| provider.name == name);
    let may_use = |name: &str, release: &Version| match pin(name) {
        Some((_, pinned)) => pinned == release,
        None => workdir.root.request.too_new_for_0_11.get(name).is_none_or(|first| release < first),
    };
    let errors = workdir.errors(workdir.session.install_for_0_11(tool, workdir.module(), may_use).await);
    after_init(workdir, errors, tool, &["validate", "-check-variables=false", "-no-color"]).await
}

async fn after_init(workdir: &Workdir<'_>, errors: Vec<Diagnostic>, tool: &Tool, arguments: &[&str]) -> Validation {
    if !errors.is_empty() {
        return Validation { was_installed: false, errors };
    }
    let output = workdir.session.run(tool, workdir.module(), arguments).await;
    Validation { was_installed: true, errors: workdir.errors(output) }
}

fn record(proof: &mut Proof, [before, after]: [&Workdir; 2], old: Validation, new: Validation) {
    proof.valid_before = old.was_installed.then_some(old.errors.is_empty());
    proof.errors = new.errors;
    proof.mark_errors(&old.errors);
    if !proof.errors.is_empty() && proof.stop_for_download(after.fetch_error()) {
        return;
    }
    if !new.was_installed
        && !proof.has_new_errors()
        && let Some(first) = proof.errors.first()
    {
        let why = format!("`init` fails with or without this change: {}", code(&first.summary));
        return proof.stop(StopReason::NotInstalled, why);
    }
    proof.level = Level::Validate;
    if proof.has_new_errors() {
        proof.failure = Some(Failure::Validate);
    } else if !proof.errors.is_empty() {
        proof.failure = Some(Failure::ValidateBeforeToo);
    }
    let old_stop = before.fetch_error().map(Stop::of_fetch);
    proof.stops.extend(old_stop.filter(|stop| stop.reason == StopReason::Outage));
}

/// The keys in object attributes that the upgrade wrote, and that the installed providers do not have.
/// It is the one mistake in a rewrite that terraform itself would not report.
fn added_unknown_keys([before, after]: [Option<Module>; 2], schemas: &ByProvider) -> Vec<Diagnostic> {
    let unknown = |root: Option<Module>| -> Vec<(Place, String)> {
        let pairs = root.into_iter().flat_map(Module::tree).cartesian_product(schemas);
        pairs.flat_map(|(module, (provider, schema))| unknown_keys(module, provider, schema)).collect()
    };
    let (mut old, mut diagnostics) = (unknown(before), Vec::new());
    for (place, key) in unknown(after) {
        if let Some(earlier) =
            old.iter().position(|(old_place, old_key)| old_place.file == place.file && *old_key == key)
        {
            old.swap_remove(earlier);
            continue;
        }
        diagnostics.push(Diagnostic {
            file: Some(printable(&place.file)),
            line: Some(place.line),
            detail: format!("The provider's schema has no {}, and Terraform would drop it silently.", printable(&key)),
            ..Diagnostic::plain("Unknown key")
        });
    }
    diagnostics
}
