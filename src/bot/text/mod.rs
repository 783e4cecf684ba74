//! What regrade writes for people.
//!
//! `description` puts a pull request's text together from its `tasks`, `changes` and `proof`, which share `parts`.
//! `fold` makes it fit on a screen. `commit` words the title and the commit, in the `conventional` way where the history
//! does. `markdown` keeps all of it safe.

mod changes;
mod commit;
mod conventional;
mod description;
mod fold;
mod markdown;
mod parts;
mod proof;
mod tasks;

pub use commit::Wording;
pub use description::Description;
pub use fold::folded;
pub use markdown::{abridged, fenced, fit, from_message, link};
pub use parts::findings_list;
pub use proof::{at, first_line, on_top_of, proof_section, with_new_proof};
pub use tasks::{with_tasks, with_ticks};
