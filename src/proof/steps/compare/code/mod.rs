//! What the code of one side says, where a plan does not show it.

mod config;
mod origins;
mod resources;
mod uses;

pub use config::{Config, mark_pending, meta_arguments};
pub use origins::{Inputs, NewAnswers, Origins, Scope, inner_positions};
pub use resources::{PlannedResources, ResourceBlock};
pub use uses::{Shape, Use, uses};
