//! Rule packs. `pack` is what one says, `format`, `harmless`, `step` and `program_change` read it, and
//! `catalog` holds them all.

mod catalog;
pub mod examples;
pub mod explanation;
mod facts;
mod format;
mod harmless;
mod index;
mod pack;
mod program_change;
mod step;

pub use catalog::{Catalog, PackFiles};
pub use facts::{Facts, Overlap};
pub use format::read_pack_file;
pub use pack::{Details, OnManual, Pack, Rule};
pub use program_change::{Action, Form, MovedSetting, ProgramChange, Releases};
