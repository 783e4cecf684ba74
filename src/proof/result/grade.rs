//! The one ranking of what was shown. The exit code, the JSON, a pull request's first line, label, draft state and
//! status, auto-merge and the dashboard all go by it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Comparison, Failure, Level, Proof, StopReason};
use crate::proof::PlanSummary;

/// What a proof comes to. Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// A plan replaces or destroys something.
    Destroys,
    Invalid,
    PlanFails,
    ValuesDiffer,
    /// A test passed before, and no longer does.
    TestsFail,
    /// Terraform could not judge the change.
    NotProved,
    /// The proof is still to come.
    Pending,
    /// It needs a real plan, and has none.
    NotPlanned,
    /// Some of what the upgrade touched was not compared.
    NotCompared,
    /// A real plan has changes, which a person should read.
    PlanChanges,
    /// No proof was asked for, or there is nothing to prove.
    Unchecked,
    /// It is valid, and no more was asked for.
    ValidOnly,
    /// All that the upgrade touched plans the same values.
    SameValues,
    /// A real plan changes nothing.
    NoChanges,
}

impl Grade {
    /// Whether a check failed, as opposed to not being made.
    pub fn is_failure(self) -> bool {
        self <= Self::NotProved
    }

    /// Whether the change itself was found wrong. Code that was invalid before says nothing about it.
    pub fn shows_a_fault(self) -> bool {
        self < Self::NotProved
    }

    /// Whether it shows a fault, or less than was asked for.
    pub fn falls_short(self) -> bool {
        self <= Self::NotCompared
    }

    pub fn is_ready(self) -> bool {
        self >= Self::SameValues
    }
}

impl Proof {
    pub fn grade(&self) -> Grade {
        if self.plan.as_ref().is_some_and(PlanSummary::destroys) {
            return Grade::Destroys;
        }
        match self.failure {
            Some(Failure::Validate) => return Grade::Invalid,
            Some(Failure::Plan | Failure::PlanWithStandIns) => return Grade::PlanFails,
            Some(Failure::Values) => return Grade::ValuesDiffer,
            Some(Failure::ValidateBeforeToo) => return Grade::NotProved,
            Some(Failure::Tests) | None => {}
        }
        if self.failed_tests().next().is_some() {
            return Grade::TestsFail;
        }
        if let Some(plan) = self.real_plan() {
            return if plan.is_no_op() { Grade::NoChanges } else { Grade::PlanChanges };
        }
        let is_compared = |it: &Comparison| it.compared > 0 && it.gaps.is_empty() && it.differences.is_empty();
        if self.stopped_by(StopReason::EarlierRelease).is_some() {
            Grade::Pending
        } else if self.stopped_by(StopReason::NoModule).is_some() {
            Grade::Unchecked
        } else if !self.is_final() || (self.level == Level::None && !self.is_awaited()) {
            Grade::NotProved
        } else if self.is_awaited() || self.stops.iter().any(|stop| stop.reason.wants_plan()) {
            Grade::NotPlanned
        } else if self.comparison.as_ref().is_some_and(is_compared) {
            Grade::SameValues
        } else if self.asked <= Level::Validate || self.stopped_by(StopReason::NoUpgrade).is_some() {
            Grade::ValidOnly
        } else {
            Grade::NotCompared
        }
    }
}
