//! Compares expressions apart from their layout and the names of the inputs that they read.

use std::collections::BTreeMap;

use crate::codebase::File;
use crate::hcl::{Expr, ExprKind, Span};

/// By the address of a resource in the old release, its name in the new one.
pub type ResourceNames = BTreeMap<String, String>;

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub file: File<'a>,
    pub expr: &'a Expr,
}

pub struct Shape<'a> {
    /// Without blanks, comments and the names of inputs.
    pub text: String,
    /// Those names, in order.
    pub inputs: Vec<&'a str>,
}

impl<'a> Code<'a> {
    pub fn shape(self, resources: &ResourceNames) -> Shape<'a> {
        let (span, mut inputs) = (&self.expr.span, Vec::new());
        let mut replaced: Vec<(Span, String)> = Vec::new();
        replaced.extend(self.file.document.comments_in(span).iter().map(|comment| (comment.clone(), String::new())));
        self.expr.walk(&mut |expr| {
            let Some((root, [step, ..])) = expr.as_reference() else { return };
            let Some(name) = step.name() else { return };
            if root == "var" {
                inputs.push(name);
                replaced.push((step.span.clone(), String::new()));
            } else if let Some(new) = resources.get(&format!("{root}.{name}")) {
                replaced.push((step.span.clone(), format!(".{new}")));
            }
        });
        replaced.sort_by_key(|(span, _)| span.start);
        let (mut text, mut cursor) = (String::new(), span.start);
        for (part, new) in replaced {
            text += self.file.source(&(cursor..part.start.max(cursor)));
            text += &new;
            cursor = part.end.max(cursor);
        }
        text += self.file.source(&(cursor..span.end));
        Shape { text: text.split_whitespace().collect(), inputs }
    }

    /// The names after `root.` that it reads, such as those of inputs or of locals.
    pub fn reads(self, root: &str) -> Vec<&'a str> {
        let mut names = Vec::new();
        self.expr.walk(&mut |expr| {
            if let Some((first, [step, ..])) = expr.as_reference()
                && first == root
            {
                names.extend(step.name());
            }
        });
        names
    }

    /// The parts of two expressions that have the same role: members under one key, or operands of one operation.
    pub fn counterparts(self, new: Self) -> Vec<(Self, Self)> {
        let pairs: Vec<(&Expr, &Expr)> = match (&self.expr.kind, &new.expr.kind) {
            (ExprKind::Object(members), ExprKind::Object(_)) => {
                members.iter().filter_map(|(key, value)| Some((value, new.expr.member(key.as_text()?)?))).collect()
            }
            (ExprKind::Call(old_name, old), ExprKind::Call(name, now))
                if old_name == name && old.len() == now.len() =>
            {
                old.iter().zip(now).collect()
            }
            (ExprKind::Conditional(old), ExprKind::Conditional(now)) if is_same_test(self, &old[0], new, &now[0]) => {
                old.iter().zip(now.iter()).collect()
            }
            _ => Vec::new(),
        };
        pairs.into_iter().map(|(old, now)| (Self { expr: old, ..self }, Self { expr: now, ..new })).collect()
    }
}

fn is_same_test(old: Code, old_test: &Expr, new: Code, new_test: &Expr) -> bool {
    let shape = |code: Code, expr| Code { expr, ..code }.shape(&ResourceNames::new()).text;
    shape(old, old_test) == shape(new, new_test)
}
