//! What a module's declarations say about the values that it names.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::codebase::{File, Module, Type, is_never_null, type_constraint, without_optional};
use crate::hcl::{Document, Expr, ExprKind};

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
            let kind = type_constraint(self.module, file, expr).map(without_optional).map(kind_of).unwrap_or_default();
            Some(Declared { kind, is_never_null: is_never_null(self.module, file, expr) })
        };
        self.looked_up.borrow_mut().entry(text.to_owned()).or_insert_with(|| look_up().unwrap_or_default()).clone()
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
