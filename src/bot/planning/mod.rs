//! Works out what is due in a repository, as one change for each branch. Nothing is written to the forge here.
//!
//! `layout` says which roots count, `targets` which release each moves to, `upgrades` runs them, and `planner` sorts
//! the results into branches. Remote `modules` get their releases in `module_bumps`. `scan_key` says whether any of that
//! can have changed since the last scan.

mod due;
mod layout;
mod module_bumps;
mod modules;
mod planner;
mod request;
pub mod scan_key;
mod targets;
mod upgrades;

pub use due::{Change, DueChanges};
pub use layout::Layout;
pub use modules::TrackedModule;
pub use planner::{plan, plan_requested};
pub use request::UpgradeRequest;
pub use targets::{Targets, restrictions};
pub use upgrades::is_held_back;
