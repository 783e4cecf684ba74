//! What a module's declarations say about the values that it names.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::codebase::{File, Module, Type, is_never_null};
use crate::hcl::{Document, Expr, ExprKind, Step};

#[derive(Clone, Default)]
pub struct Declared {
    pub kind: Type,
    pub is_never_null: bool,
}

pub struct Names<'a> {
    pub module: Module<'a>,
    path: &'a str,
    looked_up: RefCell<FxHashMap<String, Declared>>,
}

impl<'a> Names<'a> {
    pub fn new(module: Module<'a>, file: File<'a>) -> Self {
        Self { module, path: file.path, looked_up: RefCell::default() }
    }

    /// `text` is a reference or a call.
    pub fn declared(&self, text: &str) -> Declared {
        let look_up = || {
            let document = Document::parse_expression(text).ok()?;
            let (file, expr) = (File { path: self.path, document: &document }, document.expression()?);
            let kind = self.constraint(expr).map(kind_of).unwrap_or_default();
            Some(Declared { kind, is_never_null: is_never_null(self.module, file, expr) })
        };
        self.looked_up.borrow_mut().entry(text.to_owned()).or_insert_with(|| look_up().unwrap_or_default()).clone()
    }

    /// The type constraint of a variable, or of a member of one.
    fn constraint(&self, expr: &Expr) -> Option<&'a Expr> {
        let Some(("var", [name, members @ ..])) = expr.as_reference() else { return None };
        let declarations = self.module.blocks_named("variable", &[name.name()?]);
        let mut constraint = declarations.filter_map(|(_, block)| block.body.value("type")).last()?;
        for member in members.iter().map(Step::attribute) {
            constraint = constraint.only_argument(&["object"])?.member(member?)?;
            if constraint.is_call_to(&["optional"]) {
                constraint = constraint.children().first()?;
            }
        }
        Some(constraint)
    }
}

fn kind_of(constraint: &Expr) -> Type {
    match (&constraint.kind, constraint.children().first()) {
        (ExprKind::Variable(name), _) if name == "string" => Type::Text,
        (ExprKind::Variable(name), _) if name == "number" => Type::Number,
        (ExprKind::Variable(name), _) if name == "bool" => Type::Bool,
        (ExprKind::Call(name, _), Some(element)) if name == "list" => Type::List(kind_of(element).into()),
        (ExprKind::Call(name, _), Some(element)) if name == "set" => Type::Set(kind_of(element).into()),
        (ExprKind::Call(name, _), Some(element)) if name == "map" => Type::Map(kind_of(element).into()),
        _ => Type::Unknown,
    }
}
