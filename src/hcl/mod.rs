//! HCL as text with spans. Nothing here prints a tree: changes are byte ranges spliced into the original.

mod document;
mod edits;
mod layout;
mod lower;
mod mask;
mod syntax;
mod template;
mod tokens;

pub use document::{Document, ParseError};
pub use edits::Edits;
pub use layout::is_laid_out;
pub use syntax::{Attribute, Block, Body, Expr, ExprKind, For, Item, Step, StepKind};
pub use template::{fold, substitute};

pub type Span = std::ops::Range<usize>;

/// A string literal that HCL reads back as `text`.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace("${", "$${").replace("%{", "%%{")
}
