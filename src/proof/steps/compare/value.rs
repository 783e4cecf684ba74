//! Single planned values: which are unknown or empty, and which spellings are one value.

use serde_json::{Map, Value};

pub use crate::proof::plan::UNKNOWN;
pub use crate::rewrite::{is_empty, text_of};

/// An argument whose expression is unknown until apply, as an object with the key [`UNKNOWN`]. Two are equal if they are
/// spelled alike. Where it plainly reads a resource, it also holds that one's names, for `keeps` to identify it.
pub fn pending(spelling: &str, target: Option<Value>) -> Value {
    let mut members = Map::new();
    if let Some(Value::Object(target)) = target {
        let is_shown = |value: &Value| (value.is_string() && value != UNKNOWN) || pending_spelling(value).is_some();
        members.extend(target.into_iter().filter(|(_, value)| is_shown(value)));
    }
    members.insert(UNKNOWN.to_owned(), spelling.into());
    members.into()
}

pub fn pending_spelling(value: &Value) -> Option<&str> {
    value.get(UNKNOWN)?.as_str()
}

/// The spellings of all pending values in it.
pub fn all_pending(value: &Value) -> Vec<&str> {
    match (pending_spelling(value), value) {
        (Some(spelling), _) => vec![spelling],
        (_, Value::Array(items)) => items.iter().flat_map(all_pending).collect(),
        (_, Value::Object(members)) => members.values().flat_map(all_pending).collect(),
        _ => Vec::new(),
    }
}

/// As a plan shows it.
pub fn displayed(value: &Value) -> Value {
    match value {
        _ if pending_spelling(value).is_some() => UNKNOWN.into(),
        Value::Array(items) => items.iter().map(displayed).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), displayed(member))).collect(),
        _ => value.clone(),
    }
}

pub fn is_block(value: &Value) -> bool {
    value.is_object() && pending_spelling(value).is_none()
}

/// Most providers cannot tell these from null.
pub fn is_unset(value: &Value) -> bool {
    is_empty(value) || *value == false || *value == 0
}

/// `"2"` is `2`, but the version `"1.10"` is not `"1.1"`.
pub fn are_spelled_alike(old: &Value, new: &Value) -> bool {
    let (old_held, new_held) = (spelled(old), spelled(new));
    if old.is_string() && new.is_string() && old_held.is_number() {
        return old == new;
    }
    old_held == new_held
}

/// A string that holds JSON, such as a number or a policy, counts as what it holds.
pub fn spelled(value: &Value) -> Value {
    match value.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok()) {
        Some(policy) if policy.get("Statement").is_some() => as_policy(policy),
        Some(containers) if containers[0].get("image").is_some() => without_empty_members(containers),
        held => held.unwrap_or_else(|| value.clone()),
    }
}

/// In an access policy, a list has no order, a list of one is that one, and a statement's name has no effect.
fn as_policy(value: Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<Value> = items.into_iter().map(as_policy).collect();
            items.sort_by_cached_key(Value::to_string);
            items.dedup();
            if items.len() == 1 { items.remove(0) } else { items.into() }
        }
        Value::Object(members) => {
            let members = members.into_iter().filter(|(key, it)| !is_empty(it) && key != "Sid");
            members.map(|(key, it)| (key, as_policy(it))).collect()
        }
        scalar => scalar,
    }
}

/// ECS reads an empty member of a container's definition as a missing one.
fn without_empty_members(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(without_empty_members).collect(),
        Value::Object(members) => {
            let members = members.into_iter().map(|(key, it)| (key, without_empty_members(it)));
            members.filter(|(_, it)| it.is_string() || !is_empty(it)).collect()
        }
        scalar => scalar,
    }
}
