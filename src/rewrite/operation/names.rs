//! The names of a provider's schema that an operation reads and writes.

use crate::rewrite::paths::Path;
use crate::rewrite::template::{Formula, Usage};

#[derive(Default)]
pub struct Names {
    /// What it is about, on the old side. The empty path is the type itself.
    pub handled: Vec<Path>,
    /// Whether it does not deal with what lies inside those.
    pub is_shallow: bool,
    /// What else it reads, which may be the work of an earlier rule.
    pub read: Vec<Path>,
    /// Read by the conditions of a `become`, which so keep out the code that lacks them.
    pub checked: Vec<Path>,
    /// On the new side.
    pub written: Vec<Path>,
    /// In blocks of other types.
    pub elsewhere: Vec<(String, Path)>,
    /// The type that the block becomes, with what is done inside the block.
    pub new_type: Option<(String, Box<Names>)>,
}

impl Names {
    /// Takes routes too.
    pub fn handling<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { handled: paths.into_iter().map(|path| joined(path, &[])).collect(), ..Self::default() }
    }

    pub fn reading(paths: &[Path]) -> Self {
        Self { read: paths.to_vec(), ..Self::default() }
    }

    pub fn add_formulas<'a>(&mut self, within: &[String], formulas: impl IntoIterator<Item = &'a Formula>) {
        self.add_usage(within, Usage::default().with(formulas));
    }

    pub fn add_usage(&mut self, within: &[String], usage: Usage) {
        self.read.extend(usage.reads.iter().chain(&usage.copies).map(|path| joined(within, path)));
        self.read.extend(usage.top);
        self.written.extend(usage.writes.iter().map(|path| joined(within, path)));
    }

    pub fn add(&mut self, other: Self) {
        self.handled.extend(other.handled);
        self.read.extend(other.read);
        self.written.extend(other.written);
    }
}

/// A schema has no name for the `*` of a route.
fn joined(within: &[String], path: &[String]) -> Path {
    within.iter().chain(path).filter(|name| *name != "*").cloned().collect()
}
