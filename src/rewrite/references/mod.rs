//! Finds a rule's blocks, their `provider` blocks, and the expressions that read them.

pub mod configurations;
pub mod reads;
mod relabel;
mod sources;
mod subject;

pub use configurations::{Configuration, MAX_DEPTH, configurations};
pub use reads::{Declaration, Doubt, Read, Reads, route, through_blocks};
pub use relabel::{Relabel, Relabels};
pub use sources::{import_target, sources};
pub use subject::Subject;
