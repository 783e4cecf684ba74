//! Works out the equations of a rule's `keeps` on planned values.

use ::hcl::eval::Func;
use serde_json::{Value, json};

use super::super::value::{
    self, UNKNOWN, all_pending, are_spelled_alike, is_block, is_empty, is_unset, pending_spelling, spelled,
};
use crate::hcl::{evaluate_with, functions};
use crate::rewrite::Reading;

/// The key under which `toset` puts its elements.
const SET: &str = "(set)";

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Equality {
    Different,
    Unsure,
    Same,
}

/// The planned values that an expression can read.
pub struct Inputs<'a> {
    pub old: &'a Value,
    pub new: &'a Value,
    pub top: &'a Value,
    /// The length of the path to `old` and `new`.
    pub depth: usize,
}

impl Inputs<'_> {
    /// `None` where it cannot be worked out, or hangs on a value that is unknown until apply.
    pub fn evaluate(&self, reading: &Reading) -> Option<Value> {
        let variables = [("old", self.old), ("new", self.new), ("top", self.top)];
        let variables = variables.into_iter().map(|(name, value)| Some((name, ::hcl::to_value(value).ok()?)));
        let result = evaluate_with(&reading.text, variables.collect::<Option<_>>()?, &FUNCTIONS)?;
        let result = serde_json::to_value(result).ok()?;
        let kept = all_pending(&result);
        let is_kept = |read: &Value| all_pending(read).iter().all(|spelling| kept.contains(spelling));
        self.read_by(reading).iter().all(is_kept).then(|| result.clone())
    }

    pub fn read_by(&self, reading: &Reading) -> Vec<Value> {
        let mut values = Vec::new();
        for read in &reading.reads {
            let value = match read.is_new {
                true => at(self.new, read.path.get(self.depth..).unwrap_or_default()),
                false if read.is_from_top => at(self.top, &read.path),
                false => at(self.old, read.path.get(self.depth..).unwrap_or_default()),
            };
            // Only a list that is unknown as a whole cannot be counted.
            values.push(if read.is_count && pending_spelling(&value).is_none() { Value::Null } else { value });
        }
        values
    }
}

/// A path leads through blocks: to one value if there is one block, and else to a list. What the provider will compute
/// is not set, and so null.
pub fn at(value: &Value, path: &[String]) -> Value {
    match (value, path) {
        _ if value == UNKNOWN => Value::Null,
        (_, []) => value.clone(),
        (Value::Object(members), [name, rest @ ..]) => match members.get(name) {
            Some(member) => at(member, rest),
            None => match pending_spelling(value).map(|spelling| spelling.strip_suffix(".id")) {
                // The id of a resource stands for that resource.
                Some(Some(resource)) => value::pending(&format!("{resource}.{name}"), None),
                Some(None) => value.clone(),
                None => Value::Null,
            },
        },
        (Value::Array(blocks), _) => match &blocks[..] {
            [] => Value::Null,
            [only] => at(only, path),
            _ => blocks.iter().flat_map(|block| elements(&at(block, path))).collect(),
        },
        // An id ends in the name of what it stands for.
        (Value::String(id), [name]) if name == "name" => id.rsplit('/').next().unwrap_or_default().into(),
        (Value::String(id), [name]) if let Some(kind) = name.strip_suffix("_name") => {
            let heading = format!("{}s", kind.replace('_', ""));
            id.split('/').skip_while(|segment| !segment.eq_ignore_ascii_case(&heading)).nth(1).into()
        }
        _ => Value::Null,
    }
}

fn elements(value: &Value) -> Vec<Value> {
    match value.get(SET).unwrap_or(value) {
        Value::Array(items) => items.clone(),
        value if is_empty(value) => Vec::new(),
        value => vec![value.clone()],
    }
}

const FUNCTIONS: [(&str, Func); 9] =
    functions!(call: "at" "coalesce" "concat" "flatten" "items" "jsondecode" "length" "toset" "trimsuffix");

/// These functions take null for empty.
fn call(function: &str, arguments: &[::hcl::Value]) -> Option<::hcl::Value> {
    let arguments: Vec<Value> = arguments.iter().filter_map(|it| serde_json::to_value(it).ok()).collect();
    let result: Value = match (function, &arguments[..]) {
        ("at", [value, path @ ..]) => {
            at(value, &Vec::from_iter(path.iter().filter_map(Value::as_str).map(str::to_owned)))
        }
        ("coalesce", all) => all.iter().find(|value| !is_empty(value)).cloned().unwrap_or_default(),
        ("concat", all) => all.iter().flat_map(elements).collect(),
        ("flatten", [lists]) => elements(lists).iter().flat_map(elements).collect(),
        ("items", [value]) if is_block(value) && value.get(SET).is_none() => value.clone(),
        ("items", [value]) => elements(value).into(),
        ("jsondecode", [text]) => spelled(text),
        ("length", [Value::Object(members)]) => members.len().into(),
        ("length", [value]) => elements(value).len().into(),
        ("toset", [value]) => json!({ SET: elements(value) }),
        ("trimsuffix", [Value::String(text), Value::String(end)]) => text.strip_suffix(end).unwrap_or(text).into(),
        ("trimsuffix", [other, _]) => other.clone(),
        _ => return None,
    };
    ::hcl::to_value(result).ok()
}

pub fn equality(old: &Value, new: &Value) -> Equality {
    let [old, new] = [old, new].map(|value| if value == UNKNOWN { &Value::Null } else { value });
    if old.get(SET).is_some() || new.get(SET).is_some() {
        return of_sets(&elements(old), &elements(new));
    }
    match (pending_spelling(old), pending_spelling(new)) {
        (Some(old), Some(new)) if old == new => return Equality::Same,
        (Some(_), None) if is_empty(new) => return Equality::Different,
        (Some(_), _) | (_, Some(_)) => return Equality::Unsure,
        (None, None) => {}
    }
    match (old, new) {
        _ if is_empty(old) && is_unset(new) => Equality::Same,
        // A provider that tells these apart would fall back on a default of its own.
        _ if is_unset(old) && is_empty(new) => Equality::Unsure,
        (Value::Object(old), Value::Object(new)) => {
            let mut worst = Equality::Same;
            for (key, value) in old {
                worst = worst.min(equality(value, new.get(key).unwrap_or(&Value::Null)));
            }
            for (key, value) in new {
                if !old.contains_key(key) && !is_unset(value) && value != UNKNOWN {
                    worst = worst.min(Equality::Unsure);
                }
            }
            worst
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let in_order = old.iter().zip(new).map(|(old, new)| equality(old, new)).min().unwrap_or(Equality::Same);
            // The blocks of a set are listed by their hashes, and only the rule can say that it is one.
            if in_order != Equality::Same && old.iter().all(is_block) {
                return of_sets(old, new).min(Equality::Unsure);
            }
            in_order
        }
        (Value::Array(one), _) if one.len() == 1 && !new.is_array() => equality(&one[0], new),
        (_, Value::Array(one)) if one.len() == 1 && !old.is_array() => equality(old, &one[0]),
        _ if are_spelled_alike(old, new) => Equality::Same,
        _ => Equality::Different,
    }
}

fn of_sets(old: &[Value], new: &[Value]) -> Equality {
    let mut worst = Equality::Same;
    for value in old {
        worst = worst.min(new.iter().map(|other| equality(value, other)).max().unwrap_or(Equality::Different));
    }
    for value in new {
        worst = worst.min(old.iter().map(|other| equality(other, value)).max().unwrap_or(Equality::Different));
    }
    worst
}

/// Without the marks of sets.
pub fn displayed(result: &Value) -> Value {
    match result.get(SET).unwrap_or(result) {
        Value::Array(items) => items.iter().map(displayed).collect(),
        Value::Object(members) if is_block(result) => {
            members.iter().map(|(key, member)| (key.clone(), displayed(member))).collect()
        }
        other => value::displayed(other),
    }
}
