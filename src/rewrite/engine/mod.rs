//! Runs the rules of packs over modules.
//!
//! `packs` puts packs in order and takes each through its phases. `survey` decides what each module was written for,
//! with what `bounds` found beforehand. `due` picks the rules for some code, and `passes` runs their operations on one
//! module. `calls` takes a call to a remote module from one release to another, through `call_passes`.
//! `test_files` repeats a pass for the tests, and `json_files` runs a pack on JSON.

mod bounds;
mod call_passes;
mod calls;
mod due;
mod json_files;
mod packs;
mod passes;
mod survey;
mod test_files;

pub use calls::Hop;
pub use packs::ProviderMove;
pub use survey::InUse;
