//! One proof in words. Backticks mark code.

use super::{Comparison, DEFAULT_WORKSPACE, Failure, Grade, Level, Proof, Stop, StopReason, TestOutcome, count_tests};
use crate::finding::{code, folder};

impl Proof {
    /// The module, and the workspace unless it is the default one.
    pub fn place(&self) -> String {
        match self.workspace.as_str() {
            DEFAULT_WORKSPACE => folder(&self.module),
            workspace => format!("{} ({})", folder(&self.module), code(workspace)),
        }
    }

    /// Why it got no further.
    pub fn limit(&self) -> Option<String> {
        joined(self.stops.iter())
    }

    /// The same, for a place that lists the comparison's gaps anyway.
    pub fn limit_without_gaps(&self) -> Option<String> {
        joined(self.stops.iter().filter(|stop| stop.reason != StopReason::Gaps))
    }

    /// What was shown, in a few words.
    pub fn headline(&self) -> String {
        let headline = self.headline_without_tests();
        count_tests(&self.tests).map_or(headline.clone(), |tests| format!("{headline}; {tests}"))
    }

    /// A line for each test that fails, and for each file of those that were not run for one reason.
    pub fn test_details(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for alike in self.tests.chunk_by(|a, b| (a.outcome, &a.file, &a.detail) == (b.outcome, &b.file, &b.detail)) {
            match (alike[0].outcome, &alike[0].detail) {
                (TestOutcome::Passes, _) => {}
                (TestOutcome::NotRun, Some(detail)) if alike.len() > 1 => {
                    lines.push(format!("{} tests in {} count as not run: {detail}", alike.len(), code(&alike[0].file)));
                }
                _ => lines.extend(alike.iter().map(ToString::to_string)),
            }
        }
        lines
    }

    fn headline_without_tests(&self) -> String {
        let coverage = self.comparison.as_ref().map(Comparison::coverage);
        let coverage = coverage.map(|coverage| format!("; {coverage}")).unwrap_or_default();
        let planned = self.plan.as_ref().map(|plan| plan.headline());
        let shown = match self.grade() {
            Grade::Destroys | Grade::PlanChanges | Grade::NoChanges => {
                return format!("valid, and {}", planned.unwrap_or_default());
            }
            Grade::Invalid => "fails `validate`".to_owned(),
            Grade::PlanFails => "valid, but `plan` fails".to_owned(),
            Grade::ValuesDiffer => format!("valid, but with other planned values{coverage}"),
            Grade::TestsFail => format!("valid{coverage}"),
            Grade::NotProved if self.failure == Some(Failure::ValidateBeforeToo) => {
                "not proved: it fails `validate` before the upgrade too".to_owned()
            }
            Grade::NotProved | Grade::Pending | Grade::Unchecked => "not proved".to_owned(),
            Grade::NotPlanned if self.level == Level::None => "not planned".to_owned(),
            Grade::NotPlanned => format!("valid, but not planned on the real state{coverage}"),
            Grade::NotCompared if coverage.is_empty() => "valid, but not compared".to_owned(),
            Grade::NotCompared => format!("valid, but not fully compared{coverage}"),
            Grade::ValidOnly if planned.is_none() => "valid; not planned".to_owned(),
            Grade::ValidOnly => "valid".to_owned(),
            Grade::SameValues => format!("valid, with the same planned values{coverage}"),
        };
        planned.map_or(shown.clone(), |planned| format!("{shown}; {planned}"))
    }
}

fn joined<'a>(stops: impl Iterator<Item = &'a Stop>) -> Option<String> {
    stops.map(|stop| stop.detail.clone()).reduce(|all, next| format!("{all}; {next}"))
}
