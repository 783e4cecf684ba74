//! Which parts of a module name each resource, variable, local and call, so that a search for readers can pass over the rest.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::data_files::Templates;
use crate::codebase::{File, equal_range, is_json, is_test};
use crate::hcl::{Attribute, Block, Expr, ExprKind, Item, Step};

/// A kind of block, its type if it has one, and its name.
type Named<'a> = (&'a str, &'a str, &'a str);

#[derive(Clone, Copy)]
pub enum Statement<'a> {
    /// At the top level, and no `locals`.
    Block(&'a Block),
    Local(&'a Attribute),
}

/// Scopes are ignored, so a loop variable may be taken for a resource. No real mention is missed.
#[derive(Default)]
pub struct Mentions<'a> {
    /// In the order of the code.
    pub statements: Vec<(File<'a>, Statement<'a>)>,
    /// The positions of those in test files, which come last.
    pub in_tests: Range<usize>,
    /// Sorted, each with the position of a statement.
    named: Vec<(Named<'a>, usize)>,
    words: FxHashSet<&'a str>,
    /// Parsed when a search first enters one.
    pub(super) templates: OnceLock<Templates>,
}

impl<'a> Mentions<'a> {
    pub(super) fn new(files: impl Iterator<Item = File<'a>>) -> Self {
        let mut mentions = Self::default();
        for file in files.filter(|file| !is_json(file.path)) {
            for block in file.document.body.blocks() {
                if block.kind == "locals" {
                    for local in block.body.attributes() {
                        mentions.add_expression(&local.value);
                        mentions.statements.push((file, Statement::Local(local)));
                    }
                } else {
                    mentions.add_block(block);
                    mentions.statements.push((file, Statement::Block(block)));
                }
            }
        }
        mentions.named.sort_unstable();
        let first_test = mentions.statements.partition_point(|(file, _)| !is_test(file.path));
        mentions.in_tests = first_test..mentions.statements.len();
        mentions
    }

    /// The positions of the statements that declare or refer to a block of this type, or only to the one `name`.
    /// The kinds `variable`, `locals` and `module` have the empty type.
    pub fn of(&self, kind: &str, of_type: &str, name: Option<&str>) -> impl Iterator<Item = usize> + use<'_, 'a> {
        let found = equal_range(&self.named, |(own, _)| own.cmp(&(kind, of_type, name.unwrap_or(own.2))));
        found.iter().map(|(_, position)| *position)
    }

    /// Whether it is the name of a variable, of a step, of a key that is looked up or of a member of an object type.
    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    fn add_block(&mut self, block: &'a Block) {
        if let [of_type, name, ..] = &block.labels[..] {
            self.named.push(((&block.kind, of_type, name), self.statements.len()));
        }
        if let ("variable", [name]) = (block.kind.as_str(), &block.labels[..]) {
            self.named.push((("variable", "", name), self.statements.len()));
        }
        for item in &block.body.items {
            match item {
                Item::Attribute(attribute) => self.add_expression(&attribute.value),
                Item::Block(nested) => self.add_block(nested),
            }
        }
    }

    fn add_expression(&mut self, expr: &'a Expr) {
        expr.walk(&mut |expr| {
            self.named.extend(named_by(expr).map(|named| (named, self.statements.len())));
            match &expr.kind {
                ExprKind::Variable(name) => _ = self.words.insert(name),
                ExprKind::Traversal(_, steps) => self.words.extend(steps.iter().filter_map(Step::name)),
                ExprKind::Call(name, arguments) if name == "object" => {
                    self.words.extend(arguments.iter().flat_map(Expr::children).filter_map(Expr::as_text));
                }
                ExprKind::Call(_, arguments) => self.words.extend(arguments.get(1).and_then(Expr::as_text)),
                _ => {}
            }
        });
    }
}

fn named_by(expr: &Expr) -> Option<Named<'_>> {
    let (root, steps) = expr.as_reference()?;
    let name = |index: usize| steps.get(index).and_then(Step::name);
    match root {
        "var" => Some(("variable", "", name(0)?)),
        "local" => Some(("locals", "", name(0)?)),
        "module" => Some(("module", "", name(0)?)),
        "data" | "ephemeral" => Some((root, name(0)?, name(1)?)),
        _ => Some(("resource", root, name(0)?)),
    }
}
