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

use super::side::{Pins, Side};
use super::{Claim, Diagnostic, Level, Proof};
use crate::codebase::{Codebase, Module, join};
use crate::finding::{cause, code, code_list};
use crate::runner::{Access, Runner, Tool};
use crate::worktree::Worktree;

const INVENTED: &str = ".regrade-invented.tfvars.json";
/// A provider that keeps trying to reach its service would use up the runner's own limit.
const PATIENCE: Duration = Duration::from_secs(240);

/// The proofs that reached `validate`, each with its claim and its tool.
pub type Pending<'a> = Vec<(&'a mut Proof, &'a Claim, Tool)>;

type Sides<'a> = [(&'a Worktree, &'a Codebase); 2];

/// Raises each proof to `compare`, or says in its `limit` why not.
pub async fn compare(runner: &Runner, sides: Sides<'_>, mut pending: Pending<'_>) {
    if let Err(error) = compare_all(runner, sides, &mut pending).await {
        pending
            .iter_mut()
            .for_each(|(proof, ..)| proof.stop(format!("the values could not be compared: {}", cause(&error))));
    }
}

async fn compare_all(runner: &Runner, sides: Sides<'_>, pending: &mut Pending<'_>) -> Result<()> {
    if pending.is_empty() {
        return Ok(());
    }
    let [(_, original), (_, upgraded)] = sides;
    let (offline, stand_in, access) = (Offline::read()?, StandIn::start().await?, Access::default());
    let environment = offline.environment(stand_in.as_ref().map(|server| server.url.as_str()));
    let tops: BTreeSet<&str> = pending.iter().map(|(_, claim, _)| claim.module.as_str()).collect();
    let variables: BTreeMap<&str, Variables> =
        tops.iter().filter_map(|dir| Some((*dir, variables::choose(original.module(dir)?, &offline)))).collect();
    let mut answers = trial::Answers::new();
    let mut prepare = |(worktree, code): (&Worktree, &Codebase), pins: fn(&Claim) -> &Pins| -> Result<Side> {
        let modules: Vec<_> =
            pending.iter().map(|(_, claim, tool)| (claim.module.as_str(), tool, pins(claim))).collect();
        let side =
            Side::prepare(runner, &access, worktree, &trial::trial(code, &tops, &offline, &mut answers)?, &modules)?;
        for (dir, variables) in &variables {
            side.add_file(&join(dir, INVENTED), &serde_json::to_string(&variables.invented)?)?;
            offline.files().try_for_each(|(path, text)| side.add_file(&join(dir, path), text))?;
        }
        Ok(side)
    };
    let (before, after) = (prepare(sides[0], |claim| &claim.before)?, prepare(sides[1], |claim| &claim.after)?);
    for (proof, claim, tool) in pending {
        let Some(((old, new), variables)) = original
            .module(&claim.module)
            .zip(upgraded.module(&claim.module))
            .zip(variables.get(claim.module.as_str()))
        else {
            continue;
        };
        tracing::info!("comparing {}", crate::finding::folder(&claim.module));
        let plan_both = async |environment: &BTreeMap<String, String>| {
            tokio::join!(
                plan(&before, tool, old, variables, environment),
                plan(&after, tool, new, variables, environment)
            )
        };
        let mut plans = plan_both(&environment).await;
        let sides = [(&plans.0, old), (&plans.1, new)]
            .into_iter()
            .filter_map(|(plan, top)| Some((&plan.as_ref().ok()?.1, top)));
        let filled: BTreeMap<String, String> =
            sides.flat_map(|(errors, top)| variables.for_empty_defaults(top, errors, &offline)).collect();
        if !filled.is_empty() {
            let more = filled.iter().map(|(name, value)| (format!("TF_VAR_{name}"), value.clone()));
            plans = plan_both(&environment.clone().into_iter().chain(more).collect()).await;
        }
        match plans {
            (Ok(old), Ok(new)) => {
                let mut comparison = judge(proof, claim, [&old, &new]);
                comparison.invented_variables = variables.invented.keys().chain(filled.keys()).cloned().collect();
                comparison.variable_file = variables.file.clone();
                let unread: BTreeSet<String> =
                    new.0.top.tree().into_iter().flat_map(|module| trial::unread(module, &offline)).collect();
                proof.comparison = Some(Comparison { stand_ins: unread.into_iter().collect(), ..comparison });
            }
            (Err(error), _) => {
                proof.stop(format!("the old code cannot be planned without credentials: {}", cause(&error)))
            }
            (_, Err(error)) => {
                proof.stop(format!("the new code cannot be planned without credentials: {}", cause(&error)))
            }
        }
    }
    Ok(())
}

async fn plan<'m>(
    side: &Side<'_>,
    tool: &Tool,
    top: Module<'m>,
    variables: &Variables,
    environment: &BTreeMap<String, String>,
) -> Result<(Outcome<'m>, Vec<Diagnostic>)> {
    let files: Vec<&str> = variables.file.as_deref().into_iter().chain([INVENTED]).collect();
    let planning = tokio::time::timeout(PATIENCE, side.plan_from_nothing(tool, top.dir, &files, environment));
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
