//! One file for each kind of `store::Job`. Its `run` does the work, and returns any jobs that follow from it.
//!
//! `dispatch` takes the repository's lock and calls that function. `supervise` decides what becomes of a queued job
//! that fails or crashes, and `upkeep` queues the rescans. `applies` tells a scan what has been applied.

mod applies;
mod dispatch;
mod supervise;
mod upkeep;

mod acknowledge;
mod cancel_merges;
mod catch_up_comments;
mod check_for_changes;
mod discover;
mod review;
mod run_commands;
mod scan;
mod update_verdicts;
mod withdraw;
