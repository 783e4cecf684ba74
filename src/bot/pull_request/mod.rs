//! Keeps pull requests in step with what is due, and their verdicts in step with their commits.
//!
//! `propose` opens or rebuilds regrade's own, `obsolete` closes them, and `closed` answers when a person does.
//! For a commit of anybody's, `needs` finds what its code lacks, `prove_head` proves it, and `head` shows the verdict,
//! or withdraws it after a push.
//! `tasks` follows what is left to people, and `ticks` what they accept. `update` writes to a pull request without
//! undoing their edits, and `auto_merge` sets it to merge.

pub mod auto_merge;
pub mod closed;
mod head;
mod needs;
pub mod obsolete;
mod old_side;
mod propose;
pub mod prove_head;
pub mod tasks;
pub mod ticks;
mod update;

pub use head::{Head, Record, description_of, withdraw, withdraw_outdated};
pub use needs::Needs;
pub use propose::{Action, Hold, Proposed, Trigger, propose};
