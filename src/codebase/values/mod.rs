//! As much of an expression's value as the repository shows. Whatever is not certain is `Unknown`.
//!
//! `evaluator` walks an expression, `scope` gives it a module's names and functions, and `environments` finds the
//! values of the variables. `nullness` tells whether a value can be null, and `required` where the module would then
//! fail. `type_constraint` finds a reference's declared type, and `called` evaluates a remote module under the inputs of
//! one call.

mod called;
mod environments;
mod evaluator;
mod nullness;
mod required;
mod scope;
mod type_constraint;
mod value;

pub use called::{Called, certain_inputs};
pub use environments::{environment_count, possible_values};
pub use evaluator::Evaluator;
pub use nullness::{default_of, is_never_null, shows_empty, shows_null};
pub use type_constraint::{type_constraint, without_optional};
pub use value::{Value, decode};
