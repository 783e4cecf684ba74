//! The walk that evaluates an expression. Terraform and Terragrunt each give it their own names and functions.

use std::collections::BTreeMap;

use super::value::Value;
use crate::hcl::{Body, Expr, ExprKind, Step};

pub trait Evaluator {
    fn reference(&self, root: &str, steps: &[Step]) -> Option<Value>;

    /// A function call, a template, an operation or a `for`.
    fn compute(&self, expr: &Expr) -> Option<Value>;

    /// The walk comes here for each part, so this is the place to limit it.
    fn value(&self, expr: &Expr) -> Value {
        self.walk(expr)
    }

    fn walk(&self, expr: &Expr) -> Value {
        if let Some((root, steps)) = expr.as_reference() {
            return self.reference(root, steps).unwrap_or(Value::Unknown);
        }
        match &expr.kind {
            ExprKind::Null => Value::Null,
            ExprKind::Bool(constant) => Value::Bool(*constant),
            ExprKind::Number(digits) => Value::Number(digits.clone()),
            ExprKind::Text(text) => Value::Text(text.clone()),
            ExprKind::Wrapped(inner) => self.value(inner),
            ExprKind::List(items) => Value::List(Some(items.iter().map(|item| self.value(item)).collect())),
            ExprKind::Object(members) => {
                let member = |(key, value): &(Expr, Expr)| Some((self.value(key).into_text()?, self.value(value)));
                Value::Sorted(members.iter().map(member).collect())
            }
            ExprKind::Traversal(base, steps) => self.follow(self.value(base), steps),
            ExprKind::Conditional(parts) => match self.value(&parts[0]) {
                Value::Bool(holds) => self.value(&parts[if holds { 1 } else { 2 }]),
                Value::Text(text) if let Ok(holds) = text.parse::<bool>() => {
                    self.value(&parts[if holds { 1 } else { 2 }])
                }
                _ => self.either(&parts[1], &parts[2]),
            },
            _ => self.compute(expr).unwrap_or(Value::Unknown),
        }
    }

    /// What two results have in common, where the condition is not known.
    fn either(&self, _: &Expr, _: &Expr) -> Value {
        Value::Unknown
    }

    fn arguments(&self, body: &Body) -> BTreeMap<String, Value> {
        body.attributes().map(|attribute| (attribute.name.clone(), self.value(&attribute.value))).collect()
    }

    fn follow(&self, start: Value, steps: &[Step]) -> Value {
        steps.iter().fold(start, |value, step| self.key(step).map_or(Value::Unknown, |key| value.member(&key)))
    }

    fn key(&self, step: &Step) -> Option<String> {
        step.name().map(str::to_owned).or_else(|| self.value(step.index()?).into_text())
    }
}
