//! What the code shows of a list or a map: its form, and its entries where they are written out.

use std::collections::BTreeMap;

use super::scope::Scope;
use super::term::{Precedence, Term};
use crate::codebase::default_of;
use crate::hcl::{Document, Expr, ExprKind, evaluate};

/// Locals are followed this deep.
const MAX_DEPTH: usize = 16;

impl Scope<'_> {
    /// Whether the value is a map, where the code shows that it is either that or a list.
    pub fn is_map(&self, value: &Expr) -> Option<bool> {
        self.form_at(value, 0)
    }

    fn form_at(&self, value: &Expr, depth: usize) -> Option<bool> {
        let inner = |expr: &Expr| if depth < MAX_DEPTH { self.form_at(expr, depth + 1) } else { None };
        match (&value.kind, value.as_reference()) {
            (ExprKind::Object(_), _) => Some(true),
            (ExprKind::List(_), _) => Some(false),
            (ExprKind::For(each), _) => Some(each.key.is_some()),
            (ExprKind::Wrapped(only), _) => inner(only),
            (ExprKind::Conditional(parts), _) => inner(&parts[1]).or_else(|| inner(&parts[2])),
            // These are also the names of types.
            _ if value.is_call_to(&["merge", "tomap", "zipmap", "map", "object"]) => Some(true),
            _ if value.is_call_to(&[
                "concat", "flatten", "compact", "distinct", "values", "tolist", "toset", "list", "set",
            ]) =>
            {
                Some(false)
            }
            (_, Some(("local", [name]))) => inner(self.module.local(name.name()?)?.1),
            (_, Some(("var", [name]))) => {
                let (_, variable) = self.module.blocks_named("variable", &[name.name()?]).next()?;
                variable.body.value("type").and_then(inner).or_else(|| inner(default_of(self.module, value)?.1))
            }
            _ => None,
        }
    }
}

impl Term {
    /// Each with its position or its key, in Terraform's order.
    pub fn entries(&self) -> Option<Vec<(Self, Self)>> {
        let document = Document::parse_expression(&self.text).ok().filter(|_| self.guards.is_empty())?;
        let term = |expr: &Expr| {
            let (text, binding) =
                (document.source(&expr.span), if expr.has_operator() { Precedence::Choice } else { Precedence::Atom });
            Self { constant: evaluate(text), origins: self.origins.clone(), ..Self::code(text.to_owned(), binding) }
        };
        let whole = document.expression()?;
        if let Some(items) = whole.as_list() {
            return Some(items.iter().enumerate().map(|(at, item)| (Self::constant(at), term(item))).collect());
        }
        let members = whole.as_object()?.iter().map(|(key, value)| Some((key.as_text()?, value)));
        let members: BTreeMap<&str, &Expr> = members.collect::<Option<_>>()?;
        Some(members.into_iter().map(|(key, value)| (Self::constant(key), term(value))).collect())
    }
}
