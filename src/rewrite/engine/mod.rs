//! Runs the rules of packs over modules.
//!
//! `packs` puts packs in order and takes each through its phases. `survey` decides what each module was written for,
//! with what `bounds` found beforehand. `due` picks the rules for some code, and `passes` runs their operations on one
//! module. `calls` takes a call to a remote module from one release to another, through `call_passes`.

mod bounds;
mod call_passes;
mod calls;
mod due;
mod packs;
mod passes;
mod survey;

pub use calls::Hop;
pub use packs::ProviderMove;
pub use survey::InUse;
