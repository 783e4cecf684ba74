//! Compares the planned values of one resource on two releases of a provider.

use serde_json::{Map, Value};

use crate::rewrite::Intent;

/// Stands in a value where the plan says "known after apply".
pub const UNKNOWN: &str = "(known after apply)";

/// A path, with the value on each side.
pub type Found = (Vec<String>, Value, Value);

pub struct Comparer<'a> {
    pub intents: Vec<&'a Intent>,
    /// Whether the old code sets the argument at a path.
    pub was_set: &'a dyn Fn(&[String]) -> bool,
}

impl Comparer<'_> {
    pub fn differences(&self, path: &[String], old: &Value, new: &Value) -> Vec<Found> {
        match (old, new) {
            _ if old == new || old == UNKNOWN || self.intents.iter().any(|intent| intent.allows(path)) => Vec::new(),
            (Value::Object(old), Value::Object(new)) => self.in_objects(path, old, new),
            // A default that gave way to a computed value leaves what is deployed as it is.
            _ if new == UNKNOWN && !(self.was_set)(path) => Vec::new(),
            // A block that became an object, or the other way.
            (Value::Array(one), Value::Object(_)) if one.len() == 1 => self.differences(path, &one[0], new),
            (Value::Object(_), Value::Array(one)) if one.len() == 1 => self.differences(path, old, &one[0]),
            (Value::Array(old), Value::Array(new)) if old.len() == new.len() => self.in_lists(path, old, new),
            _ if is_unset(old)
                && (is_unset(new) || new == UNKNOWN)
                && (is_empty(old) || is_empty(new) || new == UNKNOWN) =>
            {
                Vec::new()
            }
            _ if spelled(old) == spelled(new) => Vec::new(),
            _ => vec![(path.to_vec(), old.clone(), new.clone())],
        }
    }

    fn in_objects(&self, path: &[String], old: &Map<String, Value>, new: &Map<String, Value>) -> Vec<Found> {
        let at = |key: &str| [path, &[key.to_owned()]].concat();
        // A schema gives every key, so only a map lacks one. A map's keys are not the names of arguments.
        let is_map = (self.was_set)(path)
            && old.keys().chain(new.keys()).all(|key| !(self.was_set)(&at(key)))
            && old.values().chain(new.values()).all(|value| !value.is_null() && !value.is_array());
        let (mut found, mut arrivals) = (Vec::new(), Vec::new());
        for (key, value) in old {
            let path = at(key);
            // A rename is taken at its word only where the schemas show one. Between two lasting arguments, it is a change.
            let moved = self
                .intents
                .iter()
                .find_map(|intent| intent.destination(&path))
                .filter(|(to, _)| !new.contains_key(key) || !old.contains_key(&to[0]));
            match (moved, new.get(key)) {
                (Some((to, keeps_value)), _) if (self.was_set)(&path) => {
                    let arrived = to[1..].iter().fold(new.get(&to[0]).unwrap_or(&Value::Null), |block, name| {
                        block.get(0).unwrap_or(block).get(name).unwrap_or(&Value::Null)
                    });
                    arrivals.push(&to[0]);
                    if keeps_value || is_empty(arrived) {
                        found.extend(self.differences(&path, value, arrived));
                    }
                }
                (_, Some(other)) => found.extend(self.differences(&path, value, other)),
                _ if self.intents.iter().any(|intent| intent.removes(&path)) => {}
                _ if is_map || (self.was_set)(&path) => found.extend(self.differences(&path, value, &Value::Null)),
                _ => {}
            }
        }
        found.retain(|(found, ..)| arrivals.iter().all(|key| !found.starts_with(&at(key))));
        let added = new.iter().filter(|(key, _)| is_map && !old.contains_key(*key));
        found.extend(added.flat_map(|(key, value)| self.differences(&at(key), &Value::Null, value)));
        found
    }

    /// A set of blocks is listed by their hashes, which change with the schema. So each is paired with its likest.
    fn in_lists(&self, path: &[String], old: &[Value], new: &[Value]) -> Vec<Found> {
        let in_order: Vec<Found> =
            old.iter().zip(new).flat_map(|(old, new)| self.differences(path, old, new)).collect();
        let is_unordered = old.iter().all(Value::is_object) || self.intents.iter().any(|intent| intent.reorders(path));
        if in_order.is_empty() || !is_unordered {
            return in_order;
        }
        let (mut rest, mut unmatched): (Vec<&Value>, Vec<&Value>) = (new.iter().collect(), Vec::new());
        for block in old {
            match rest.iter().position(|other| self.differences(path, block, other).is_empty()) {
                Some(index) => drop(rest.remove(index)),
                None => unmatched.push(block),
            }
        }
        let likest = |block: &Value| {
            let (index, found) = rest
                .iter()
                .map(|other| self.differences(path, block, other))
                .enumerate()
                .min_by_key(|(_, found)| found.len())?;
            rest.remove(index);
            Some(found)
        };
        unmatched.into_iter().filter_map(likest).flatten().collect()
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Most providers cannot tell these from null.
fn is_unset(value: &Value) -> bool {
    is_empty(value) || *value == false || *value == 0
}

/// A string that holds JSON, such as a number or a policy, counts as what it holds.
fn spelled(value: &Value) -> Value {
    match value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok()) {
        Some(policy) if policy.get("Statement").is_some() => as_policy(policy),
        held => held.unwrap_or_else(|| value.clone()),
    }
}

/// In an access policy, a list has no order, and a list of one is that one.
fn as_policy(value: Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<Value> = items.into_iter().map(as_policy).collect();
            items.sort_by_cached_key(Value::to_string);
            items.dedup();
            if items.len() == 1 { items.remove(0) } else { items.into() }
        }
        Value::Object(members) => members
            .into_iter()
            .filter(|(_, member)| !is_empty(member))
            .map(|(key, member)| (key, as_policy(member)))
            .collect(),
        scalar => scalar,
    }
}
