//! The two plans as wholes: their instances, where those move, their errors, and what they leave out.

mod address;
mod computed;
pub mod errors;
pub mod instance;
mod lifecycle;
mod moves;
mod pairing;
pub mod remote;
mod side;
pub mod unplanned;

pub use computed::ComputedValues;
pub use instance::Planned;
pub use moves::Moves;
pub use pairing::{PlanPair, Totals};
pub use side::SidePlan;
