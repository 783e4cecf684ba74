//! What an operation is, and what it works with. The operations themselves are in `ops`.
//!
//! An operation is read from [`Fields`], and edits and reports through a [`Pass`]. It describes itself with [`Names`]
//! for coverage, and with [`Change`]s for `compare`. `mocks` has the edits that the values in tests need.

mod blocks;
mod expected;
mod fields;
mod imports;
mod keeps;
pub mod mocks;
mod names;
mod pass;
mod rule_info;
mod taking;

use std::any::Any;
use std::fmt::Debug;

use semver::Version;

pub use blocks::{
    address, has_item, ignored_changes, ignores_changes, is_left_to_other_part, other_parts, sets, sets_any,
};
pub use expected::{Change, ExpectedChange, Pin, Spellings};
pub use fields::Fields;
pub use imports::{Adoption, adopt, call_keys, ensure_terraform, holds_imports};
pub use keeps::{Keeps, Read, Reading, as_reading, read_keeps};
pub use names::Names;
pub use pass::{Pass, Release, WrittenFor};
pub use rule_info::{Effect, RuleInfo, Stage};
pub use taking::{Condition, Taking, starts, with_all_comments};

use super::defaults::Ruling;
use super::paths::Path;
use super::references::Subject;
use crate::codebase::{Address, File, Module};
use crate::hcl::Block;

/// What the engine and others must know of an operation. The defaults suit one that edits arguments in place.
#[derive(Default)]
pub struct Properties<'a> {
    pub phase: Phase,
    /// The first release that had the old behaviour. Older code is passed over.
    pub introduced: Option<&'a Version>,
    /// Readers get a value of another shape. They are then sought in every module, and show old code.
    pub changes_shape: bool,
    /// Only then are references to a module call updated, since its inputs are unrelated to outputs of the same name.
    pub is_about_outputs: bool,
    /// The route whose readers it points elsewhere. The rule's other operations leave those alone.
    pub redirected_route: Option<&'a Path>,
    /// A block that it may apply to is invalid without it.
    pub fixes_syntax: bool,
    /// It leaves the subject's blocks as they are, but for deleting a null.
    pub only_reports: bool,
    /// Its expected changes also hold for code that needed no edit.
    pub holds_unedited: bool,
    /// Its findings tell of the rule's effect, so that what `differs` counts as reported.
    pub warns_of_effect: bool,
    /// For `rules explain`.
    pub remedy: Option<&'a str>,
}

/// When an operation edits, among those of its pack.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    /// In one pass with the others, after all their reference updates.
    #[default]
    Shared,
    /// Next, alone and on code that was parsed again, so that what it writes overlaps no other edit. The flags spare
    /// the engine a search for more rules, and one for modules that are handed the block.
    OwnPass { adds_types: bool, updates_references: bool },
    /// In one more pass, which sees the blocks that the others have made.
    Last,
}

/// An operation of the last phase, with its rule.
pub struct InRule<'a> {
    pub rule: RuleInfo<'a>,
    pub subjects: &'a [Subject],
    pub operation: &'a dyn Operation,
}

/// Most operations need only the first few methods.
pub trait Operation: Any + Debug + Send + Sync {
    /// What it reads and writes in the provider's schema, which `rules coverage` checks.
    fn names(&self) -> Names;

    /// What it does to planned values. `compare` fails on any other difference.
    fn expected_changes(&self) -> Vec<(Path, Change)>;

    /// Edits one block of the subject.
    fn edit(&self, _pass: &mut Pass, _subject: &Subject, _file: File, _owner: &Block) {}

    /// Edits or reports the expressions that read the subject. A `provider` block has none.
    fn update_references(&self, _pass: &mut Pass, _subject: &Subject) {}

    /// Edits or reports the values that tests give the subject in place of the provider.
    fn update_mocks(&self, pass: &mut Pass, subject: &Subject) {
        for route in self.lost_outputs() {
            if !pass.rule.redirected.contains(&route) {
                mocks::report(pass, subject, &route);
            }
        }
    }

    /// The arguments whose names are no longer valid. [`Self::shows_old_code`] and [`Self::may_apply_to`] look for them,
    /// so an operation that keeps a name implements those two instead.
    fn old_paths(&self) -> Vec<Path> {
        Vec::new()
    }

    fn properties(&self) -> Properties<'_> {
        Properties::default()
    }

    /// Runs along with the reference updates, for any kind of subject.
    fn report(&self, _pass: &mut Pass, _subject: &Subject) {}

    /// For the last phase. Of `all` the operations of that phase, it is called on the first of each type.
    fn edit_module<'a>(&self, _pass: &mut Pass<'a>, _all: &[InRule<'a>]) {}

    /// Why a rule for these subjects cannot have it.
    fn fault_with(&self, _subjects: &[Subject]) -> Option<&'static str> {
        None
    }

    /// Whether the release refuses the block, whether or not it can be rewritten.
    fn shows_old_code(&self, _module: Module, block: &Block) -> bool {
        sets_any(block, &self.old_paths())
    }

    /// The routes that can no longer be read.
    fn lost_outputs(&self) -> Vec<Path> {
        Vec::new()
    }

    /// Whether earlier releases refuse the module. A new name shows nothing: most came while the old one still worked.
    fn shows_new_code(&self, _module: Module, _provider: &Address, _subject: &Subject) -> bool {
        false
    }

    /// For a block that is not edited, such as one in JSON. Only the names of its own items count.
    fn may_apply_to(&self, block: &Block) -> bool {
        let paths = self.old_paths();
        paths.is_empty() || paths.iter().any(|path| has_item(block, &path[0]))
    }

    /// The defaults that it pins or reports.
    fn rulings_on_defaults(&self) -> Vec<(Path, Ruling)> {
        Vec::new()
    }
}

impl dyn Operation {
    pub fn downcast<T: Operation>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}
