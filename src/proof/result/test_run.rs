//! What became of each `run` block of the tests.

use std::collections::BTreeSet;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::finding::{code, counted};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct TestRun {
    pub outcome: TestOutcome,
    pub file: String,
    /// The label of the `run` block.
    pub run: String,
    /// Why it fails or was not run. Backticks mark code.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TestOutcome {
    /// It passed before the upgrade, and no longer does.
    Fails,
    /// It did not pass on the old code, or may not run here. It shows nothing.
    NotRun,
    /// On both sides.
    Passes,
}

impl TestRun {
    pub fn name(&self) -> String {
        format!("{} in {}", code(&self.run), code(&self.file))
    }
}

impl fmt::Display for TestRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let outcome = match self.outcome {
            TestOutcome::Fails => "passed before the upgrade, and no longer does",
            TestOutcome::NotRun => "counts as not run",
            TestOutcome::Passes => "passes",
        };
        write!(f, "test {} {outcome}", self.name())?;
        self.detail.iter().try_for_each(|detail| write!(f, ": {detail}"))
    }
}

/// Such as "2 tests pass, 1 was not run". Roots that call one module share its tests, which count once.
pub fn count_tests<'a>(tests: impl IntoIterator<Item = &'a TestRun>) -> Option<String> {
    let (tests, mut parts) = (BTreeSet::from_iter(tests), Vec::new());
    for (outcome, one, many) in [
        (TestOutcome::Fails, "fails", "fail"),
        (TestOutcome::Passes, "passes", "pass"),
        (TestOutcome::NotRun, "was not run", "were not run"),
    ] {
        let count = tests.iter().filter(|test| test.outcome == outcome).count();
        if count > 0 {
            let subject = if parts.is_empty() { counted(count, "test") } else { count.to_string() };
            parts.push(format!("{subject} {}", if count == 1 { one } else { many }));
        }
    }
    if parts.is_empty() { None } else { Some(parts.join(", ")) }
}
