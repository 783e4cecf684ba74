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
pub use result::Comparison;
use result::Outcome;
use stand_in::StandIn;
use variables::Variables;

use super::roots::Root;
use super::side::{AFTER, BEFORE, Side};
use super::{Claim, Diagnostic, Level, Proof};
use crate::codebase::Module;
use crate::finding::{cause, code, code_list};
use crate::runner::{Access, Runner};

const INVENTED: &str = ".regrade-invented.tfvars.json";
/// A provider that keeps trying to reach its service would use up the runner's own limit.
const PATIENCE: Duration = Duration::from_secs(240);

/// Raises a proof that reached `validate` to `compare`, or says in its `limit` why not.
pub async fn compare(runner: &Runner, root: &Root<'_>, proof: &mut Proof) -> Result<()> {
    let [old, new] = root.code().map(|code| code.module(&root.claim.module));
    let (old, new) = old.zip(new).context("it is not on both sides")?;
    let (offline, stand_in, access) = (Offline::read()?, StandIn::start().await?, Access::default());
    let environment = offline.environment(stand_in.as_ref().map(|server| server.url.as_str()));
    let (variables, mut answers) = (&variables::choose(old, &offline), trial::Answers::new());
    let mut prepare = |side: usize, top: Module| -> Result<Side> {
        let side = Side::prepare(runner, &access, None, root, side, &trial::trial(top, &offline, &mut answers)?)?;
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
    let (side, error) = match plans {
        (Ok(old), Ok(new)) => {
            let mut comparison = judge(proof, &root.claim, [&old, &new]);
            comparison.invented_variables = variables.invented.keys().chain(filled.keys()).cloned().collect();
            comparison.variable_file = variables.file.clone();
            let unread: BTreeSet<String> =
                new.0.top.tree().into_iter().flat_map(|module| trial::unread(module, &offline)).collect();
            proof.comparison = Some(Comparison { stand_ins: unread.into_iter().collect(), ..comparison });
            return Ok(());
        }
        (Err(error), _) => ("old", error),
        (_, Err(error)) => ("new", error),
    };
    root.doubt();
    proof.stop(format!("the {side} code cannot be planned without credentials: {}", cause(&error)));
    Ok(())
}

async fn plan<'m>(
    side: &Side<'_>,
    top: Module<'m>,
    variables: &Variables,
    environment: &BTreeMap<String, String>,
) -> Result<(Outcome<'m>, Vec<Diagnostic>)> {
    let files: Vec<&str> = variables.file.as_deref().into_iter().chain([INVENTED]).collect();
    let planning = tokio::time::timeout(PATIENCE, side.plan_from_nothing(&files, environment));
    let (json, errors) = planning.await.ok().context("it was stopped after 4 minutes")?;
    let json = json.with_context(|| errors.first().map_or_else(String::new, code))?;
    Ok((Outcome { top, planned: planned::read(&json)?, is_complete: errors.is_empty() }, errors))
}

fn judge(
    proof: &mut Proof,
    claim: &Claim,
    [(old, old_errors), (new, errors)]: [&(Outcome, Vec<Diagnostic>); 2],
) -> Comparison {
    let (comparison, unproved) = result::compare(old, new, &claim.intents);
    // Whether an error is the upgrade's or an invented value's, only a person or a real plan can tell.
    let fresh = errors
        .iter()
        .find(|error| !old_errors.iter().any(|old| (&old.file, &old.summary) == (&error.file, &error.summary)));
    let because =
        errors.first().or(old_errors.first()).map(|error| format!(": {}", code(&error.summary))).unwrap_or_default();
    match fresh {
        _ if !comparison.differences.is_empty() => (proof.level, proof.passed) = (Level::Compare, false),
        Some(error) => proof.stop(format!("only the new code fails to plan with stand-ins: {}", code(error))),
        None if comparison.compared == 0 => proof.stop(format!("no resource was planned on both sides{because}")),
        None if !unproved.is_empty() => {
            proof.stop(format!("{} was rewritten, and not planned on both sides{because}", code_list(unproved)))
        }
        None => proof.level = Level::Compare,
    }
    comparison
}
