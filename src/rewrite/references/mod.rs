//! Finds a rule's blocks, their `provider` blocks, the `objects` inside a call, the expressions that read them, and
//! the `mocks` that stand in for them in tests.

pub mod configurations;
pub mod mocks;
mod objects;
pub mod reads;
mod relabel;
mod sources;
mod subject;

pub use configurations::{Configuration, MAX_DEPTH, configurations};
pub use objects::{Object, Objects, as_block, key_text};
pub use reads::{Declaration, Doubt, Read, Reads, route, through_blocks};
pub use relabel::{Relabel, Relabels, relabel_tests};
pub use sources::{import_target, sources};
pub use subject::Subject;
