//! What was shown about one module, in one workspace. `grade` ranks it, `text` words it, and `json` stores it.

mod comparison;
mod grade;
mod json;
mod stop;
mod test_run;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use comparison::{Comparison, Difference, Gap};
pub use grade::Grade;
use json::ProofJson;
pub use stop::{Stop, StopReason};
pub use test_run::{TestOutcome, TestRun, count_tests};

use super::diagnostic::Diagnostic;
use super::plan::PlanSummary;
use crate::finding::counted;
use crate::registry::FetchError;

pub const DEFAULT_WORKSPACE: &str = "default";

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Do not run terraform
    None,
    /// `init` and `validate`, before and after
    Validate,
    /// Also both sides' planned values, from empty state and with no credentials
    #[default]
    Compare,
    /// Also `plan`, on the state that the backend gives
    Plan,
}

/// Only facts. What they come to is [`Proof::grade`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "ProofJson", into = "ProofJson")]
pub struct Proof {
    pub module: String,
    pub workspace: String,
    pub asked: Level,
    /// The highest level that gave a verdict.
    pub level: Level,
    /// Such as "Terraform 1.15.5".
    pub tool: Option<String>,
    /// `None` where the old code could not be judged.
    pub valid_before: Option<bool>,
    pub failure: Option<Failure>,
    pub stops: Vec<Stop>,
    pub errors: Vec<Diagnostic>,
    pub plan: Option<PlanSummary>,
    /// Whether the repository's CI made the plan.
    pub is_reported: bool,
    /// Also where it covers too little to raise the level.
    pub comparison: Option<Comparison>,
    /// Its own, and those of the local modules that it calls.
    pub tests: Vec<TestRun>,
}

/// The check that the new code failed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    Validate,
    /// With no error but those that the old code has too.
    ValidateBeforeToo,
    /// The plan that `compare` makes.
    PlanWithStandIns,
    Values,
    Plan,
    /// Only in JSON. A proof has it in `tests`, which no later plan clears.
    Tests,
}

impl Proof {
    pub(super) fn unproved(module: &str, workspace: &str, asked: Level) -> Self {
        Self {
            module: module.to_owned(),
            workspace: workspace.to_owned(),
            asked,
            level: Level::None,
            tool: None,
            valid_before: None,
            failure: None,
            stops: Vec::new(),
            errors: Vec::new(),
            plan: None,
            is_reported: false,
            comparison: None,
            tests: Vec::new(),
        }
    }

    /// For a module that regrade does not prove itself.
    pub fn awaited(module: &str) -> Self {
        let mut proof = Self::unproved(module, DEFAULT_WORKSPACE, Level::Plan);
        proof.await_plan();
        proof
    }

    /// For a module on which terraform was not run.
    pub fn stopped(module: &str, asked: Level, reason: StopReason, detail: &str) -> Self {
        Self { stops: vec![Stop::new(reason, detail)], ..Self::unproved(module, DEFAULT_WORKSPACE, asked) }
    }

    pub(super) fn await_plan(&mut self) {
        self.asked = Level::Plan;
        self.stop(StopReason::AwaitsPlan, "no plan of this commit has been made or reported");
    }

    pub(super) fn stop(&mut self, reason: StopReason, detail: impl Into<String>) {
        self.stops.push(Stop::new(reason, detail));
    }

    /// Returns whether a download failed. The errors then say nothing about the code.
    pub(super) fn stop_for_download(&mut self, error: Option<FetchError>) -> bool {
        let Some(error) = error else { return false };
        self.stops.push(Stop::of_fetch(error));
        true
    }

    pub fn stopped_by(&self, reason: StopReason) -> Option<&Stop> {
        self.stops.iter().find(|stop| stop.reason == reason)
    }

    /// Whether terraform was never meant to run on it here.
    pub fn is_awaited(&self) -> bool {
        self.level == Level::None && !self.stops.is_empty() && self.stops.iter().all(|stop| stop.reason.wants_plan())
    }

    /// Whether proving the same commit again would give the same.
    pub fn is_final(&self) -> bool {
        !self.stops.iter().any(|stop| stop.reason.is_transient())
    }

    /// Only a plan on the existing state says anything about running infrastructure.
    pub fn real_plan(&self) -> Option<&PlanSummary> {
        self.plan.as_ref().filter(|plan| !plan.from_empty_state)
    }

    /// Tells the errors that the old code has too from the new ones.
    pub(super) fn mark_errors(&mut self, old_errors: &[Diagnostic]) {
        for error in &mut self.errors {
            error.is_preexisting = old_errors.iter().any(|old| old.is_same_as(error));
        }
    }

    pub fn failed_tests(&self) -> impl Iterator<Item = &TestRun> {
        self.tests.iter().filter(|test| test.outcome == TestOutcome::Fails)
    }

    pub(super) fn has_new_errors(&self) -> bool {
        self.errors.iter().any(|error| !error.is_preexisting)
    }

    pub(super) fn is_valid(&self) -> bool {
        self.level != Level::None && self.failure.is_none() && self.is_final()
    }

    pub(super) fn is_to_be_compared(&self) -> bool {
        self.asked >= Level::Compare && self.is_valid() && self.real_plan().is_none()
    }

    /// `errors` are why the new code does not plan, where the old code does.
    pub(super) fn take_comparison(&mut self, comparison: Comparison, errors: Vec<Diagnostic>) {
        if !errors.is_empty() {
            self.failure = Some(Failure::PlanWithStandIns);
        } else if !comparison.differences.is_empty() {
            self.failure = Some(Failure::Values);
        }
        if self.failure.is_some() || (comparison.gaps.is_empty() && comparison.compared > 0) {
            self.level = self.level.max(Level::Compare);
        } else if let Some((first, others)) = comparison.gaps.split_first() {
            let more =
                if others.is_empty() { String::new() } else { format!(" ({})", counted(others.len(), "other gap")) };
            self.stop(StopReason::Gaps, format!("{first}{more}"));
        } else {
            self.stop(StopReason::NothingPlanned, "no resource was planned on both sides");
        }
        self.errors.extend(errors);
        self.comparison = Some(comparison);
    }

    /// Takes over the comparison of `earlier`, which was made of the same code.
    pub fn compare_as(&mut self, earlier: &Self) {
        if self.is_to_be_compared() && earlier.level != Level::None {
            (self.level, self.failure) = (self.level.max(earlier.level.min(Level::Compare)), earlier.failure);
            (self.stops, self.errors) = (earlier.stops.clone(), earlier.errors.clone());
            (self.comparison, self.tests) = (earlier.comparison.clone(), earlier.tests.clone());
        }
    }

    /// For a change that is no upgrade. Its differences are listed, and are no fault.
    pub fn excuse_authors_changes(&mut self) {
        self.tests.retain(|test| test.outcome != TestOutcome::Fails);
        if matches!(self.grade(), Grade::ValuesDiffer | Grade::NotCompared) {
            (self.level, self.failure) = (self.level_without_comparison(), None);
            self.stops = vec![Stop::new(StopReason::NoUpgrade, "it moves no version, so its changes are its author's")];
        }
    }

    /// Counts each difference as not compared, because its cause is not known.
    pub fn doubt_differences(&mut self, reason: &str) {
        if self.failure == Some(Failure::Values)
            && let Some(mut comparison) = self.comparison.take()
        {
            for difference in std::mem::take(&mut comparison.differences) {
                let (address, attribute) = (difference.address, difference.attribute);
                comparison.gaps.push(Gap { address, attribute, reason: reason.to_owned() });
            }
            (self.level, self.failure) = (self.level_without_comparison(), None);
            self.take_comparison(comparison, Vec::new());
        }
    }

    fn level_without_comparison(&self) -> Level {
        if self.plan.is_some() { Level::Plan } else { Level::Validate }
    }
}
