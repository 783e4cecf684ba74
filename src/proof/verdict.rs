//! The one ranking of what was shown. The exit code, the JSON, a pull request's first line, label, draft state and
//! status, auto-merge and the dashboard all go by it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::wording::sentence;
use super::{Comparison, Failure, Level, PlanSummary, Proof, StopReason};
use crate::finding::{Finding, Outcome, counted};

/// What a proof comes to. Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// A plan replaces or destroys something.
    Destroys,
    Invalid,
    PlanFails,
    ValuesDiffer,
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
            None => {}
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

/// On a whole change: its weakest proof, and what it leaves to people.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Verdict {
    pub grade: Grade,
    /// Whether it can be merged on regrade's word alone.
    pub is_ready: bool,
    /// How many places need a person.
    pub manual: usize,
    /// How many rewrites have a named risk, or a step to take.
    pub review: usize,
    /// Backticks mark code.
    pub text: String,
}

impl Verdict {
    pub fn of(proofs: &[Proof], findings: &[Finding]) -> Self {
        let count = |outcome: Outcome| findings.iter().filter(|finding| finding.outcome == outcome).count();
        Self::new(proofs, count(Outcome::Manual), count(Outcome::Review))
    }

    pub fn new(proofs: &[Proof], manual: usize, review: usize) -> Self {
        let grade = proofs.iter().map(Proof::grade).min().unwrap_or(Grade::Unchecked);
        let person = match manual {
            0 => String::new(),
            1 => " 1 place needs a person.".to_owned(),
            _ => format!(" {} need a person.", counted(manual, "place")),
        };
        let is_ready = grade.is_ready() && manual == 0 && review == 0;
        Self { grade, is_ready, manual, review, text: sentence(grade, proofs) + &person }
    }

    /// On a change or a commit that is still to be proved.
    pub fn not_yet() -> Self {
        Self { grade: Grade::Pending, is_ready: false, manual: 0, review: 0, text: sentence(Grade::Pending, &[]) }
    }

    /// `upgrade` then exits with 1, a pull request is a draft, and its status does not succeed.
    pub fn needs_person(&self) -> bool {
        self.grade.falls_short() || self.manual > 0
    }

    /// Whether it may be merged unread: it is ready, and each workspace of each root has a real plan that is a no-op.
    pub fn is_harmless(&self) -> bool {
        self.is_ready && self.grade == Grade::NoChanges
    }
}
