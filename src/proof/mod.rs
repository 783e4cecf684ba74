//! What the real terraform says about an upgrade. Each part uses only those before it:
//!
//! - `diagnostic`, `plan`: terraform's errors and plans, as regrade reads them
//! - `result`: what was shown about one root, and its grade
//! - `verdict`: the same for a whole change
//! - `reported`: plans from a repository's own CI
//! - `request`, `cache`: what to prove, and where results are kept
//! - `workdir`: one side of a root, in a scratch copy
//! - `offline`, `defaults`: planning with no account, and a release's defaults and deprecations
//! - `steps`: `validate`, `compare`, `test` and `plan`
//! - `prover`: runs the steps over the roots

mod cache;
mod defaults;
mod diagnostic;
mod offline;
mod plan;
mod prover;
mod reported;
mod request;
mod result;
mod steps;
mod verdict;
mod workdir;

pub use cache::{DiskCache, Entry, MAX_RESULT_AGE, ProofCache};
pub use defaults::{Planner, planned_defaults};
pub use diagnostic::{Diagnostic, errors};
pub use plan::{Action, PlanSummary, UNKNOWN};
pub use prover::Prover;
pub use reported::{ReportedPlan, with_awaited, with_reported};
use request::{AFTER, BEFORE};
pub use request::{ModuleChanges, ProofRequest, Sides, Versions, Workspace};
pub use result::{Comparison, DEFAULT_WORKSPACE, Grade, Level, Proof, StopReason};
use result::{Difference, Failure, Gap, Stop, TestOutcome, TestRun};
pub use verdict::Verdict;
pub use workdir::SchemaSource;
