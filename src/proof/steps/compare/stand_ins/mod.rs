//! Makes a root plannable with no account. Both sides get the same invented `variables` and answers of `data_sources`.
//! For both, `values` guesses a value from a name. `computed` stands in for what is unknown until apply.
//! `offline_code` writes the code that is planned.

mod block_copies;
mod computed;
mod data_sources;
mod offline_code;
mod values;
pub mod variables;

pub use block_copies::BlockCopies;
pub use computed::Computed;
pub use data_sources::Answers;
pub use offline_code::{STAND_INS, offline_code, unread_data_sources};
pub use variables::Variables;
