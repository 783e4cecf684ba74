//! Works out what is due in a repository, as one `change` for each branch. Nothing is written to the forge here.
//!
//! `layout` says which roots count, `targets` which release each moves to, and `upgrades` runs them. `planner` gathers
//! the `provider_bumps`, the `module_bumps` of remote `modules`, and the `rewrites` that move no version. `groups` sorts
//! their roots into branches, `waiting` says what a later group waits for, and `combined` puts several upgrades on one
//! branch. `scan_key` says whether any of that can have changed since the last scan.
//! `declined` says what closed pull requests rule out.

mod change;
mod combined;
pub mod declined;
mod due;
mod groups;
mod layout;
mod module_bumps;
mod modules;
mod planner;
mod provider_bumps;
mod request;
mod rewrites;
pub mod scan_key;
mod targets;
mod upgrades;
mod waiting;

pub use change::Change;
pub use due::DueChanges;
pub use layout::Layout;
pub use modules::TrackedModule;
pub use planner::{plan, plan_requested};
pub use request::UpgradeRequest;
pub use rewrites::cleanup_key;
pub use targets::{Targets, restrictions};
pub use upgrades::is_held_back;
