//! Compares the two sides for one set of variables, and plans them once more where unknown values are in the way.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};

use super::block::ONLY_AT_APPLY;
use super::code::{Inputs, NewAnswers, Origins};
use super::plans::{ComputedValues, Moves, PlanPair, Planned, SidePlan, Totals, errors, remote};
use super::run::Job;
use super::stand_ins::{Answers, Variables};
use crate::finding::code_list;
use crate::proof::workdir::{ByProvider, Workdir};
use crate::proof::{AFTER, BEFORE, Diagnostic};
use crate::runner::Access;

/// What one pair of plans shows, or several together.
#[derive(Default)]
pub struct Round {
    pub totals: Totals,
    /// The errors that the upgrade caused.
    pub faults: BTreeSet<Diagnostic>,
    pub invented_variables: BTreeSet<String>,
    /// Filled only for `lists_all`.
    pub all_errors: Vec<Diagnostic>,
    pub has_computed_values: bool,
}

impl Round {
    pub fn add(&mut self, other: Self) {
        self.totals.add(other.totals);
        self.faults.extend(other.faults);
        self.invented_variables.extend(other.invented_variables);
        self.all_errors.extend(other.all_errors);
        self.has_computed_values |= other.has_computed_values;
    }
}

pub async fn compare_with(job: &Job<'_>, variables: &Variables) -> Result<Round> {
    let (mut first, computed) = plan_and_compare(job, variables, &ComputedValues::default()).await?;
    if computed.is_empty() {
        return Ok(first);
    }
    // A provider may refuse an invented value, which says nothing about the upgrade.
    let Ok((second, _)) = plan_and_compare(job, variables, &computed).await else {
        job.root.mark_uncacheable();
        return Ok(first);
    };
    first.totals.refine(second.totals);
    first.has_computed_values = true;
    Ok(first)
}

/// Also returns the values for a second round, where this is the first and one may show more.
async fn plan_and_compare(
    job: &Job<'_>,
    variables: &Variables,
    computed: &ComputedValues,
) -> Result<(Round, ComputedValues)> {
    let Job { root, lists_all, offline, modules, copies, .. } = *job;
    let (access, mut answers) = (&Access::default(), Answers::new(offline, &root.request.expected, &root.providers));
    let mut prepare = |side: usize| job.prepare(side, variables, &computed.sides[side], &mut answers, access);
    let sides = [prepare(BEFORE)?, prepare(AFTER)?];
    let (plans, mut invented) = job.plan_both(&sides, variables).await?;
    invented.extend(variables.invented.keys().cloned());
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
    // What exists on one side is of use only if the same is known of the other.
    let is_whole = old_errors.is_empty() && errors.is_empty();
    let mut side_plan = |side: usize, planned: Planned, errors: Vec<Diagnostic>, new_answers: NewAnswers| {
        let mut resources = remote::planned_resources(modules[side], &planned, is_whole);
        if !computed.is_empty() {
            resources.unknown = Some(computed.still_unknown(side, modules[side], &planned));
        }
        if side == BEFORE {
            resources.moved = std::mem::take(&mut moved);
        }
        let inputs = Inputs { invented: invented.clone(), given: variables.given.clone() };
        let origins =
            Origins::new(modules[side], offline, &root.providers[side], inputs, new_answers).with_resources(resources);
        SidePlan { root: modules[side], planned, errors, origins }
    };
    let old = side_plan(BEFORE, old, old_errors, NewAnswers::new());
    let new = side_plan(AFTER, new, errors, answers.new);
    let (faults, gaps) = errors::classify(&old, &new, offline, !computed.is_empty());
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
        computed,
        lists_all,
        schemas: None,
        needs_schemas: false.into(),
    };
    let mut totals = plans.compare();
    if plans.needs_schemas.get() {
        plans.schemas = Some(schemas(&sides).await?);
        totals = plans.compare();
    }
    // Two releases of a module seldom spell a value alike. Elsewhere, a rule changed the expression on purpose.
    let has_unknown_values = !is_whole || totals.gaps.iter().any(|gap| gap.reason == ONLY_AT_APPLY);
    let mut next = ComputedValues::default();
    if computed.is_empty() && has_unknown_values && faults.is_empty() && remote::has_new_release(modules) {
        let schemas = match plans.schemas.take() {
            Some(schemas) => schemas,
            None => schemas(&sides).await?,
        };
        next = ComputedValues::invent([&old, &new], destinations, &schemas, &root.providers, offline);
    }
    totals.gaps.extend(gaps);
    let all_errors = old.errors.iter().chain(&new.errors).filter(|_| lists_all).cloned().collect();
    let faults = faults.into_iter().collect();
    Ok((Round { totals, faults, invented_variables: invented, all_errors, has_computed_values: false }, next))
}

async fn schemas(sides: &[Workdir<'_>; 2]) -> Result<[ByProvider; 2]> {
    let cannot_read = |errors: Vec<Diagnostic>| anyhow!("a schema cannot be read: {}", code_list(errors.first()));
    Ok([sides[BEFORE].schemas().await.map_err(cannot_read)?, sides[AFTER].schemas().await.map_err(cannot_read)?])
}
