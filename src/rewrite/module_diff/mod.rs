//! What the code of two releases of a remote module shows by itself, and the edits that a call needs for it.
//!
//! `release` reads one release, and `shape` compares expressions. `renames` pairs the names of two releases. A call then
//! follows in its `inputs`, the `members` of those, the readers of its `outputs`, and the `addresses` of its resources.

mod addresses;
mod inputs;
mod members;
mod outputs;
mod release;
mod renames;
mod shape;

pub use addresses::keep_addresses;
pub use inputs::update_inputs;
pub use members::report_members;
pub use outputs::update_readers;
pub use release::Judged;
pub use renames::Difference;
