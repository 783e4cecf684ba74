//! What regrade writes for people.
//!
//! `description` puts a pull request's text together from its `tasks`, `changes` and `proof`, which share `parts`.
//! `fold` makes it fit on a screen, and `notes` keeps what people add to it. `commit` words the title and the commit, in
//! the `conventional` way where the history does. `markdown` keeps all of it safe.

mod changes;
mod commit;
mod conventional;
mod description;
mod fold;
mod markdown;
mod notes;
mod parts;
mod proof;
mod tasks;

pub use commit::Wording;
pub use description::Description;
pub use fold::folded;
pub use markdown::{abridged, fenced, fit, from_message, link};
pub use notes::{with_edited_title, with_notes};
pub use parts::findings_list;
pub use proof::{at, first_line, on_top_of, proof_section, with_new_proof, with_new_verdict};
pub use tasks::{TaskLine, Ticks, with_tasks};
