//! What was shown about one module, in one workspace.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Comparison, Diagnostic, PlanSummary};
use crate::finding::{code, folder};

pub const DEFAULT_WORKSPACE: &str = "default";
const AWAITED: &str = "no plan of this commit has been made or reported";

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Proof {
    pub module: String,
    pub workspace: String,
    /// The highest level that gave a verdict.
    pub level: Level,
    pub passed: bool,
    /// Such as "Terraform 1.15.5".
    pub tool: Option<String>,
    /// `None` where the old code could not be judged.
    pub valid_before: Option<bool>,
    /// Why it did not reach the level that was asked for.
    pub limit: Option<String>,
    pub errors: Vec<Diagnostic>,
    pub plan: Option<PlanSummary>,
    /// Also where it covers too little to raise the level.
    #[serde(default)]
    pub comparison: Option<Comparison>,
}

impl Proof {
    /// Adds a reason why it got no higher.
    pub(super) fn stop(&mut self, reason: String) {
        self.limit = Some(self.limit.take().map_or(reason.clone(), |earlier| format!("{earlier}; {reason}")));
    }

    pub(super) fn unproved(module: &str) -> Self {
        Self {
            module: module.to_owned(),
            workspace: DEFAULT_WORKSPACE.to_owned(),
            level: Level::None,
            passed: false,
            tool: None,
            valid_before: None,
            limit: None,
            errors: Vec::new(),
            plan: None,
            comparison: None,
        }
    }

    /// For a commit that regrade has not looked at.
    pub fn awaited(module: &str) -> Self {
        Self { limit: Some(AWAITED.to_owned()), ..Self::unproved(module) }
    }

    pub fn is_awaited(&self) -> bool {
        self.limit.as_deref() == Some(AWAITED)
    }

    /// Only a plan on the existing state says anything about running infrastructure.
    pub fn real_plan(&self) -> Option<&PlanSummary> {
        self.plan.as_ref().filter(|plan| !plan.from_empty_state)
    }

    pub fn shows_no_changes(&self) -> bool {
        self.passed && self.real_plan().is_some_and(PlanSummary::is_no_op)
    }

    /// The module, and the workspace unless it is the default one. Backticks mark code.
    pub fn place(&self) -> String {
        match self.workspace.as_str() {
            DEFAULT_WORKSPACE => folder(&self.module),
            workspace => format!("{} ({})", folder(&self.module), code(workspace)),
        }
    }

    /// What was shown, in a few words.
    pub fn headline(&self) -> String {
        let is_old_fault = self.errors.iter().all(|error| error.is_preexisting);
        match (self.level, self.passed, &self.plan) {
            (_, _, Some(plan)) => format!("valid, and {}", plan.headline()),
            (Level::Compare, passed, _) => {
                let coverage = self.comparison.as_ref().map(Comparison::coverage).unwrap_or_default();
                format!("valid, {} planned values; {coverage}", if passed { "with the same" } else { "but with other" })
            }
            (Level::None, ..) => "not proved".to_owned(),
            (Level::Validate, true, _) => "valid; not planned".to_owned(),
            (Level::Validate, false, _) if is_old_fault => {
                "not proved: it fails `validate` before the upgrade too".to_owned()
            }
            (Level::Validate, false, _) => "fails `validate`".to_owned(),
            (Level::Plan, ..) => "valid, but `plan` fails".to_owned(),
        }
    }
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Validate => "validate",
            Self::Compare => "compare",
            Self::Plan => "plan",
        }
    }
}
