//! Plans the old code on the old providers and the new code on the new ones, from empty state and with no credentials,
//! and compares the values.

mod difference;
mod invent;
mod offline;
mod planned;
mod result;
mod stand_in;
mod trial;
mod uses;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use anyhow::{Context, Result};

use offline::Offline;
use result::Outcome;
pub use result::{Comparison, Gap};
use variables::Variables;

use super::Diagnostic;
use super::roots::Root;
use super::side::{AFTER, BEFORE, Side};
use crate::codebase::Module;
use crate::finding::code;
use crate::runner::{Access, Runner};

const INVENTED: &str = ".regrade-invented.tfvars.json";
/// A provider that keeps trying to reach its service would use up the runner's own limit.
const PATIENCE: Duration = Duration::from_secs(240);

/// What the two plans show.
pub struct Compared {
    pub comparison: Comparison,
    /// Why the new code does not plan, where the old code does.
    pub errors: Vec<Diagnostic>,
}

/// An error says why the sides could not be planned at all.
pub async fn compare(runner: &Runner, root: &Root<'_>, _schemas: &super::Schemas<'_>) -> Result<Compared> {
    let [old, new] = root.code().map(|code| code.module(&root.claim.module));
    let (old, new) = old.zip(new).context("it is not on both sides")?;
    let (offline, access) = (Offline::read()?, Access::default());
    let environment = offline.environment();
    let (variables, mut answers) = (&variables::choose(old, &offline), trial::Answers::new());
    let mut prepare = |side: usize, top: Module| -> Result<Side> {
        let side = Side::prepare(runner, &access, root, side, &trial::trial(top, &offline, &mut answers)?)?;
        side.add_file(INVENTED, &serde_json::to_string(&variables.invented)?)?;
        offline.files().try_for_each(|(path, text)| side.add_file(path, text))?;
        Ok(side)
    };
    let (before, after) = (prepare(BEFORE, old)?, prepare(AFTER, new)?);
    let plan_both = async |environment: &BTreeMap<String, String>| {
        tokio::join!(plan(&before, old, variables, environment), plan(&after, new, variables, environment))
    };
    let mut plans = plan_both(&environment).await;
    let sides =
        [(&plans.0, old), (&plans.1, new)].into_iter().filter_map(|(plan, top)| Some((&plan.as_ref().ok()?.1, top)));
    let filled: BTreeMap<String, String> =
        sides.flat_map(|(errors, top)| variables.for_empty_defaults(top, errors, &offline)).collect();
    if plans.0.is_err() || plans.1.is_err() {
        root.doubt();
    }
    if !filled.is_empty() {
        let more = filled.iter().map(|(name, value)| (format!("TF_VAR_{name}"), value.clone()));
        plans = plan_both(&environment.clone().into_iter().chain(more).collect()).await;
    }
    let (old, old_errors) = plans.0.context("the old code cannot be planned without credentials")?;
    let (new, mut errors) = plans.1.context("the new code cannot be planned without credentials")?;
    let mut comparison = result::compare(&old, &new, &root.claim.intents);
    comparison.invented_variables = variables.invented.keys().chain(filled.keys()).cloned().collect();
    comparison.variable_file = variables.file.clone();
    let unread: BTreeSet<String> = new.top.tree().into_iter().flat_map(|it| trial::unread(it, &offline)).collect();
    comparison.stand_ins = unread.into_iter().collect();
    errors.retain(|error| !old_errors.iter().any(|old| (&old.file, &old.summary) == (&error.file, &error.summary)));
    Ok(Compared { comparison, errors })
}

async fn plan<'m>(
    side: &Side<'_>,
    top: Module<'m>,
    variables: &Variables,
    environment: &BTreeMap<String, String>,
) -> Result<(Outcome<'m>, Vec<Diagnostic>)> {
    let files: Vec<&str> = variables.file.as_deref().into_iter().chain([INVENTED]).collect();
    let planning = tokio::time::timeout(PATIENCE, stand_in::plan(side, &files, environment));
    let (json, errors) = planning.await.ok().context("it was stopped after 4 minutes")?;
    let json = json.with_context(|| errors.first().map_or_else(String::new, code))?;
    Ok((Outcome { top, planned: planned::read(&json)?, is_complete: errors.is_empty() }, errors))
}
