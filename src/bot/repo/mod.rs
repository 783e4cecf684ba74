//! One repository, as a job works on it: its clone, the names of regrade's branches, comments and statuses on the
//! forge, the pause of a rollout, the commands to run after a rewrite, and proofs under the operator's grants.

mod after_rewrite;
mod branch_name;
mod clone;
mod comments;
mod pause;
mod proof_batch;
mod proving;
mod repository;
pub mod settings_issue;
mod status;

pub use after_rewrite::run_after_rewrite;
pub use branch_name::{BranchName, Purpose};
pub use clone::{Checkout, DefaultBranch, RepoClone, own_branches};
pub use comments::{Topic, add_or_edit_comment, edit_comment_if_present, has_comment, pull_description, shortened};
pub use pause::{Paused, is_paused, while_unpaused};
pub use proof_batch::{ProofBatch, Reuse, Yielded};
pub use proving::{Code, config_key, grants, listed_workspaces, modules_of, outage, prove_by_grant, with_plans};
pub use repository::Repo;
pub use status::{has_label, set_label, set_status, write_status};
