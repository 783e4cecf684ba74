//! Finds a rule's blocks, their `provider` blocks, the `objects` inside a call, and the expressions that read them.

pub mod configurations;
mod objects;
pub mod reads;
mod relabel;
mod sources;
mod subject;

pub use configurations::{Configuration, MAX_DEPTH, configurations};
pub use objects::{Object, Objects, as_block, key_text};
pub use reads::{Declaration, Doubt, Read, Reads, route, through_blocks};
pub use relabel::{Relabel, Relabels};
pub use sources::{import_target, sources};
pub use subject::Subject;
