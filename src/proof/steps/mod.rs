//! The steps of a proof. Each runs terraform on both sides of one root.

pub mod backend;
pub mod compare;
mod plan;
mod test;
mod validate;

pub use plan::plan;
pub use test::{runs_of, test};
pub use validate::{validate, validate_one};
