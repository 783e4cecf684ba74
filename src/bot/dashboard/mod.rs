//! What the dashboard shows of a repository. A scan's `survey`, with that of the remote `modules`, gives an `inventory`,
//! which is stored. After each job, `state` joins that with the latest runs.

mod inventory;
mod modules;
mod state;
mod survey;

pub use state::record_state;
pub use survey::take_inventory;
