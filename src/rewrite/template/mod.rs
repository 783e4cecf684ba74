//! New code that a pack writes from the old: expressions and blocks in which `old.name` is an old value.
//!
//! A [`Scope`] looks up the old code. `expression` and `functions` turn a pack's expression into a [`Term`], and `render`
//! turns a pack's block into text. `iterator`, `instances` and `value_text` write loops, `count` and single values.
//!
//! `ids` turns names into ids. For that, `trace` follows a reference to its resources, `other_output` reads something else
//! from those, `likeness` compares values, and `dependencies` tells what waits for what. `provider_data` finds a data
//! source that describes the provider, and `needs` collects what such expressions bring with them.

mod collections;
mod dependencies;
mod expression;
mod functions;
mod ids;
mod instances;
mod iterator;
mod likeness;
mod needs;
mod other_output;
mod provider_data;
mod render;
mod scope;
mod term;
mod trace;
mod usage;
mod value_text;

use std::sync::{Arc, OnceLock};

pub use dependencies::is_read_in_time;
pub use instances::Instances;
pub use iterator::{Loop, mentions, over};
pub use render::{Renderer, block};
pub use scope::{Declined, Occurrence, Scope};
pub use term::{Precedence, Term};
use usage::Position;
pub use usage::Usage;
pub use value_text::{expression, is_heredoc, is_one_of, literal, mapped, may_be};

use crate::codebase::environment_count;
use crate::hcl::{Block, Document, Expr, ParseError};

/// The keys that steer a block of a template, and are not written.
pub const DIRECTIVES: [&str; 5] = ["_when", "_each", "_over", "_over_map", "_copy"];

/// One expression. Like a template, it is parsed on first use, since most are never used.
#[derive(Clone, Debug)]
pub struct Formula(pub String, Parsed);

/// One block, whose inside is written.
#[derive(Clone, Debug)]
pub struct Template(pub String, Parsed);

type Parsed = OnceLock<Result<Arc<Document>, Declined>>;

fn parse_once(cell: &Parsed, parse: impl FnOnce() -> Result<Document, ParseError>) -> Result<&Arc<Document>, Declined> {
    cell.get_or_init(|| parse().map(Arc::new).map_err(|error| error.to_string())).as_ref().map_err(String::clone)
}

/// How sure a condition is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Holds,
    /// It holds for each value that the repository gives its variables.
    HoldsForKnownValues,
    Unknown,
    Fails,
}

impl Certainty {
    /// What a person should check about an edit that rests on the condition.
    pub fn risk(self) -> Option<String> {
        let risk =
            "This holds for the values that the repository gives its variables. Check any that come from elsewhere.";
        (self == Self::HoldsForKnownValues).then(|| risk.to_owned())
    }
}

impl Formula {
    pub fn new(text: String) -> Self {
        Self(text, Parsed::new())
    }

    pub fn parsed<T>(&self, read: impl FnOnce(&Document, &Expr) -> T) -> Result<T, Declined> {
        let document = parse_once(&self.1, || Document::parse_expression(&self.0))?;
        Ok(read(document, document.expression().ok_or("the rule has no expression")?))
    }

    pub fn value(&self, scope: &Scope) -> Result<Term, Declined> {
        self.parsed(|pack, expr| scope.evaluate(pack, expr))?
    }

    pub fn certainty(&self, scope: &Scope) -> Certainty {
        match self.truth(scope, None) {
            Some(true) => Certainty::Holds,
            Some(false) => Certainty::Fails,
            None if self.is_for_known_values(scope, true) => Certainty::HoldsForKnownValues,
            None => Certainty::Unknown,
        }
    }

    /// Whether it comes out as `truth` for each value that the repository gives its variables.
    pub fn is_for_known_values(&self, scope: &Scope, truth: bool) -> bool {
        (0..environment_count(scope.module)).all(|index| self.truth(scope, Some(index)) == Some(truth))
    }

    fn truth(&self, scope: &Scope, environment: Option<usize>) -> Option<bool> {
        let mut scope = scope.clone();
        scope.environment = environment;
        self.value(&scope).ok()?.condition().truth()
    }
}

impl Usage {
    /// Adds what the formulas read.
    pub fn with<'a>(mut self, formulas: impl IntoIterator<Item = &'a Formula>) -> Self {
        for formula in formulas {
            _ = formula.parsed(|_, expr| self.add_expression(expr, &Position::default()));
        }
        self
    }
}

impl Template {
    pub fn new(text: String) -> Self {
        Self(text, Parsed::new())
    }

    pub fn parsed<T>(&self, read: impl FnOnce(&Document, &Block) -> T) -> Result<T, Declined> {
        let document = parse_once(&self.1, || Document::parse(format!("{}\n", self.0)))?;
        Ok(read(document, document.body.blocks().next().ok_or("the rule has no template")?))
    }

    pub fn usage(&self) -> Usage {
        let mut usage = Usage::default();
        _ = self.parsed(|_, block| usage.add_block(block, &Position::default()));
        usage
    }
}
