//! A proof as JSON, which scripts read and the database keeps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Comparison, Failure, Grade, Level, Proof, Stop, StopReason, TestRun};
use crate::proof::{Diagnostic, PlanSummary};

/// What was shown about one module, in one workspace.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ProofJson {
    module: String,
    workspace: String,
    /// What it all comes to.
    verdict: Option<Grade>,
    /// The level that was asked for. Release 0.1.0 did not keep it.
    asked: Option<Level>,
    /// The highest level that gave a verdict.
    level: Level,
    /// Whether terraform ran, and no check failed. It does not say that all was checked: `verdict` does.
    passed: bool,
    failure: Option<Failure>,
    /// Such as "Terraform 1.15.5".
    tool: Option<String>,
    /// Null where the old code could not be judged.
    valid_before: Option<bool>,
    /// Why it got no further.
    #[serde(default)]
    stops: Vec<Stop>,
    /// The same, as one text.
    limit: Option<String>,
    errors: Vec<Diagnostic>,
    plan: Option<PlanSummary>,
    /// Whether the repository's CI made the plan.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_reported: bool,
    /// Also where it covers too little to raise the level.
    comparison: Option<Comparison>,
    /// Each `run` block of its tests, and of those of the local modules that it calls.
    #[serde(default)]
    tests: Vec<TestRun>,
}

impl From<Proof> for ProofJson {
    fn from(proof: Proof) -> Self {
        let grade = proof.grade();
        let failure = proof.failure.or(proof.failed_tests().next().map(|_| Failure::Tests));
        Self {
            verdict: Some(grade),
            passed: proof.level != Level::None && failure.is_none() && grade != Grade::Destroys,
            limit: proof.limit(),
            module: proof.module,
            workspace: proof.workspace,
            asked: Some(proof.asked),
            level: proof.level,
            failure,
            tool: proof.tool,
            valid_before: proof.valid_before,
            stops: proof.stops,
            errors: proof.errors,
            plan: proof.plan,
            is_reported: proof.is_reported,
            comparison: proof.comparison,
            tests: proof.tests,
        }
    }
}

impl From<ProofJson> for Proof {
    fn from(json: ProofJson) -> Self {
        let mut proof = Self {
            module: json.module,
            workspace: json.workspace,
            asked: json.asked.unwrap_or(json.level),
            level: json.level,
            tool: json.tool,
            valid_before: json.valid_before,
            failure: json.failure.filter(|failure| *failure != Failure::Tests),
            stops: json.stops,
            errors: json.errors,
            plan: json.plan,
            is_reported: json.is_reported,
            comparison: json.comparison,
            tests: json.tests,
        };
        if json.asked.is_none() {
            proof.failure = if json.passed { None } else { earlier_failure(&proof) };
            proof.stops.extend(json.limit.map(|limit| Stop::new(StopReason::EarlierRelease, limit)));
            proof.stop(StopReason::EarlierRelease, "an earlier release of regrade, which compared less, proved it");
        }
        proof
    }
}

/// Release 0.1.0 kept only the level at which a proof did not pass.
fn earlier_failure(proof: &Proof) -> Option<Failure> {
    match proof.level {
        Level::None => None,
        Level::Validate if proof.has_new_errors() => Some(Failure::Validate),
        Level::Validate => Some(Failure::ValidateBeforeToo),
        Level::Compare => Some(Failure::Values),
        Level::Plan if proof.plan.is_some() => None,
        Level::Plan => Some(Failure::Plan),
    }
}
