//! The names and functions of Terraform code: enough to tell a collection's kind and its keys.

use std::collections::BTreeMap;

use super::evaluator::Evaluator;
use super::value::{Value, decode};
use crate::codebase::module::decoded_call;
use crate::codebase::{File, Module, file_text};
use crate::hcl::{Expr, ExprKind, For, Step};

/// Locals and callers are followed this deep, which also ends cycles.
pub const MAX_DEPTH: usize = 16;

/// The value of each variable in one environment.
pub type Variables = BTreeMap<String, Value>;

#[derive(Clone)]
pub struct Scope<'a> {
    module: Module<'a>,
    file: File<'a>,
    variables: &'a Variables,
    /// The variables of `for` expressions, innermost last.
    bound: Vec<(&'a str, Value)>,
    depth: usize,
}

impl Evaluator for Scope<'_> {
    fn reference(&self, root: &str, steps: &[Step]) -> Option<Value> {
        if let Some((_, value)) = self.bound.iter().rfind(|(name, _)| *name == root) {
            return Some(self.follow(value.clone(), steps));
        }
        let name = steps.first()?.name()?;
        // A JSON file may override anything.
        if self.depth >= MAX_DEPTH || self.module.outline.has_json() {
            return None;
        }
        let value_in = |file, expr| Scope { file, bound: Vec::new(), depth: self.depth + 1, ..*self }.value(expr);
        let value = match root {
            "var" => self.variables.get(name)?.clone(),
            "local" => self.module.local(name).map(|(file, expr)| value_in(file, expr))?,
            // A resource with `for_each` has that collection's keys.
            _ => {
                let parts = self.module.blocks_named("resource", &[root, name]);
                let (file, each) = parts.filter_map(|(file, it)| Some((file, it.body.value("for_each")?))).last()?;
                let members = value_in(file, each).into_members();
                Value::Sorted(members.map(|members| members.into_keys().map(|key| (key, Value::Unknown)).collect()))
            }
        };
        Some(self.follow(value, &steps[1..]))
    }

    fn compute(&self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::For(each) => Some(repeat(self, each, |names| Scope {
                bound: self.bound.iter().cloned().chain(names).collect(),
                ..*self
            })),
            _ if let Some(read) = decoded_call(expr) => file_text(self.module, self.file, read).map(decode),
            ExprKind::Call(name, arguments) => Some(call(name, arguments.iter().map(|it| self.value(it)).collect())),
            _ => None,
        }
    }

    fn either(&self, yes: &Expr, no: &Expr) -> Value {
        match (self.value(yes), self.value(no)) {
            (Value::Sorted(_), Value::Sorted(_)) => Value::Sorted(None),
            (Value::List(_), Value::List(_)) => Value::List(None),
            _ => Value::Unknown,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn new(module: Module<'a>, file: File<'a>, variables: &'a Variables) -> Self {
        Self { module, file, variables, bound: Vec::new(), depth: 0 }
    }
}

/// A `for` expression. `bind` gives the evaluator for one turn, with the loop's variables.
pub fn repeat<'e, E: Evaluator>(
    outer: &impl Evaluator,
    each: &'e For,
    bind: impl Fn(Vec<(&'e str, Value)>) -> E,
) -> Value {
    let collection = outer.value(&each.collection);
    let Some(key_expr) = &each.key else {
        return match collection {
            Value::List(_) => Value::List(None),
            Value::Sorted(_) | Value::Derived => Value::Derived,
            _ => Value::Unknown,
        };
    };
    let entries: Vec<(Value, Value)> = match collection {
        Value::Sorted(Some(members)) => members.into_iter().map(|(key, value)| (Value::Text(key), value)).collect(),
        Value::List(Some(items)) => items.into_iter().map(|item| (Value::Unknown, item)).collect(),
        _ => return Value::Sorted(None),
    };
    let mut members = BTreeMap::new();
    for (key, value) in entries {
        let mut names = Vec::from_iter(each.key_name.as_deref().map(|name| (name, key)));
        names.push((each.value_name.as_str(), value));
        let inner = bind(names);
        let is_kept = each.condition.as_ref().map_or(Value::Bool(true), |condition| inner.value(condition));
        match (is_kept, inner.value(key_expr)) {
            (Value::Bool(false), _) => {}
            (Value::Bool(true), Value::Text(key)) if !each.grouping => {
                _ = members.insert(key, inner.value(&each.value))
            }
            _ => return Value::Sorted(None),
        }
    }
    Value::Sorted(Some(members))
}

pub fn call(function: &str, mut arguments: Vec<Value>) -> Value {
    if function == "merge" {
        let maps: Option<Vec<Variables>> = arguments.into_iter().map(Value::into_members).collect();
        return Value::Sorted(maps.map(|maps| maps.into_iter().flatten().collect()));
    }
    let only = if arguments.len() == 1 { arguments.pop() } else { None };
    match (function, only) {
        ("toset", Some(value)) => value.into_set(),
        ("tomap", Some(map @ Value::Sorted(_))) => map,
        ("tomap" | "zipmap", _) => Value::Sorted(None),
        ("keys" | "values" | "sort", _) | ("tolist", Some(Value::Sorted(_) | Value::Derived)) => Value::Derived,
        ("tolist", Some(list @ Value::List(_))) => list,
        _ => Value::Unknown,
    }
}
