//! Rule packs, and the engine that applies them. Text goes in; text and findings come out.
//!
//! Each part uses only those above it.
//!
//! | Part | Job |
//! |---|---|
//! | `paths`, `defaults` | How a pack names arguments; what may be decided about a changed default |
//! | `edit` | Collects edits and findings, and applies them |
//! | `template` | Writes new code from old |
//! | `simplify` | Shortens and lays out what the rules have written |
//! | `references` | Finds a rule's blocks, and what reads them |
//! | `operation` | The trait that every operation implements, and what it works with |
//! | `ops` | One file for each operation, and the list of their keywords |
//! | `rules` | The pack format and the catalog |
//! | `language` | The pack for Terraform's own language |
//! | `module_diff` | What two releases of a remote module show, and the edits that a call needs |
//! | `json` | Shows a `.tf.json` file to rules as HCL, and writes their edits back |
//! | `engine` | Runs packs over modules |
//! | `schema`, `coverage` | Rules and findings from a provider's schema; rules held against it |
//! | `harness`, `mutants` | Checks the rules' examples; wrong edits with which to try the proof |

pub mod coverage;
mod defaults;
mod edit;
mod engine;
mod harness;
mod json;
pub mod language;
mod module_diff;
mod mutants;
mod operation;
mod ops;
mod paths;
mod references;
mod rules;
pub mod schema;
mod simplify;
mod template;

pub use defaults::{Decision, Unset, decide, is_empty, text_of};
pub use edit::markers::markers;
pub use edit::{Changes, Rewrite, delete, settings};
pub use engine::{Hop, InUse, ProviderMove};
pub use harness::{check_example, check_left_alone, left_alone_cases, run_example};
pub use mutants::{Mutant, Mutation, mutants};
pub use operation::{Change, Effect, ExpectedChange, Keeps, Pin, Read, Reading, Stage, holds_imports};
pub use ops::advise::Advise;
pub use ops::convert::{Conversion, Convert, Shape};
pub use ops::fill::Fill;
pub use ops::freeze_order::as_frozen;
pub use ops::redirect::Redirect;
pub use references::{Configuration, Subject};
pub use rules::examples::{Example, examples};
pub use rules::explanation::Explanation;
pub use rules::{Catalog, OnManual, Pack, PackFiles, Rule};
