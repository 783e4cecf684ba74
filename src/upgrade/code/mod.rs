//! Stage 2: runs the rules. A provider has its `packs`, perhaps with a `first_stage`, in the `dialect` of its code.
//! Where their `coverage` ends, `uncovered` takes over, with `derived` rules.
//! `module_calls` moves calls to remote modules, and `language` runs the pack for Terraform itself.

mod coverage;
mod derived;
mod dialect;
mod first_stage;
mod language;
mod module_calls;
mod packs;
mod template_provider;
mod uncovered;

pub use coverage::first_uncovered;
pub use dialect::{start, waiting_in_0_11};
pub use first_stage::first_stage;
pub use language::Language;
pub use module_calls::{move_call, move_module_calls};
pub use packs::{Effects, apply_chosen, rewrite};
pub use template_provider::remove_template_provider;
pub use uncovered::Reach;
