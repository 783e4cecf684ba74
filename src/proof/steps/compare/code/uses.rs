//! What the place of a reference says about its value.

use crate::codebase::{File, Module};
use crate::hcl::BinaryOperator::{And, Eq, NotEq, Or};
use crate::hcl::UnaryOperator::Not;
use crate::hcl::{Block, Expr, ExprKind, Item};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Unknown,
    Bool,
    Number,
    /// A string that is decoded.
    Base64,
    Json,
    List,
    Map,
}

#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub file: File<'a>,
    pub expr: &'a Expr,
    pub shape: Shape,
    /// The top-level block, and the argument that the reference stands in.
    pub block: &'a Block,
    pub argument: &'a str,
    /// Whether it is that argument's value, or an element of it.
    pub is_whole: bool,
}

/// Every reference with steps, outer ones first. Those that only name something are left out.
pub fn uses(module: Module<'_>) -> Vec<Use<'_>> {
    let mut found = Vec::new();
    for file in module.files() {
        for block in file.document.body.blocks() {
            in_block(file, block, block, &mut found);
        }
    }
    found
}

fn in_block<'a>(file: File<'a>, top: &'a Block, block: &'a Block, found: &mut Vec<Use<'a>>) {
    for item in &block.body.items {
        match item {
            Item::Block(nested) => in_block(file, top, nested, found),
            Item::Attribute(attribute) => {
                let shape = match attribute.name.as_str() {
                    "depends_on" | "ignore_changes" | "replace_triggered_by" | "provider" | "providers" => continue,
                    "count" => Shape::Number,
                    "for_each" if block.is_dynamic() => Shape::List,
                    "for_each" | "tags" | "labels" => Shape::Map,
                    _ => Shape::Unknown,
                };
                let (expr, argument) = (&attribute.value, attribute.name.as_str());
                in_expr(Use { file, expr, shape, block: top, argument, is_whole: true }, found);
            }
        }
    }
}

fn in_expr<'a>(at: Use<'a>, found: &mut Vec<Use<'a>>) {
    if at.expr.as_reference().is_some_and(|(_, steps)| !steps.is_empty()) {
        found.push(at);
    }
    for (position, expr) in at.expr.children().into_iter().enumerate() {
        let shape = match (&at.expr.kind, position) {
            (ExprKind::Conditional(_), 0) => Shape::Bool,
            (ExprKind::Wrapped(_) | ExprKind::Conditional(_), _) => at.shape,
            (ExprKind::For(each), 0) if each.key_name.is_some() => Shape::Map,
            (ExprKind::For(_), 0) => Shape::List,
            (ExprKind::Unary(Not, _) | ExprKind::Binary(And | Or, _), _) => Shape::Bool,
            (ExprKind::Binary(Eq | NotEq, _), _) => Shape::Unknown,
            (ExprKind::Unary(..) | ExprKind::Binary(..), _) => Shape::Number,
            (ExprKind::Call(function, _), _) => match (function.as_str(), position) {
                ("try" | "coalesce", _) => at.shape,
                ("merge", _) | ("lookup" | "keys" | "values", 0) => Shape::Map,
                ("concat" | "coalescelist" | "zipmap" | "setunion", _) | ("join", 1..) => Shape::List,
                ("element" | "slice" | "toset" | "tolist" | "compact" | "distinct", 0) => Shape::List,
                ("contains" | "sort" | "flatten" | "length" | "index" | "one", 0) => Shape::List,
                ("max" | "min" | "range", _) => Shape::Number,
                ("base64decode", _) => Shape::Base64,
                ("jsondecode" | "yamldecode", _) => Shape::Json,
                _ => Shape::Unknown,
            },
            _ => Shape::Unknown,
        };
        let passes_on = match at.expr.kind {
            ExprKind::List(_) | ExprKind::Wrapped(_) => true,
            ExprKind::Conditional(_) => position > 0,
            _ => false,
        };
        in_expr(Use { expr, shape, is_whole: at.is_whole && passes_on, ..at }, found);
    }
}
