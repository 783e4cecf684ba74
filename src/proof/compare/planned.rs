//! The values in a plan, also in one that stopped halfway.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::difference::UNKNOWN;
use super::trial::STAND_INS;

/// By address; an output's is `output.NAME`.
pub type Planned = BTreeMap<String, Instance>;

pub struct Instance {
    /// The names of the calls that lead to its module.
    pub calls: Vec<String>,
    pub kind: String,
    pub name: String,
    pub values: Value,
    pub sensitive: Value,
}

#[derive(Deserialize)]
struct Plan {
    #[serde(default)]
    resource_changes: Vec<Resource>,
    #[serde(default)]
    output_changes: BTreeMap<String, Change>,
}

#[derive(Deserialize)]
struct Resource {
    address: String,
    #[serde(default)]
    module_address: String,
    mode: String,
    #[serde(rename = "type")]
    kind: String,
    name: String,
    change: Change,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Change {
    after: Value,
    after_unknown: Value,
    after_sensitive: Value,
}

pub fn read(json: &str) -> Result<Planned> {
    // A serde error would quote the value that it stumbled over.
    let plan: Plan = serde_json::from_str(json).ok().context("terraform's plan is not in a form that regrade knows")?;
    let instance = |calls: Vec<String>, kind: &str, name: String, mut change: Change| {
        mark_unknown(&mut change.after, &change.after_unknown);
        Instance { calls, kind: kind.to_owned(), name, values: change.after, sensitive: change.after_sensitive }
    };
    let resources = plan
        .resource_changes
        .into_iter()
        .filter(|resource| resource.mode == "managed" && !resource.address.ends_with(STAND_INS));
    let resources = resources.map(|resource| {
        let calls = resource
            .module_address
            .split("module.")
            .skip(1)
            .filter_map(|call| call.split(['.', '[']).next())
            .map(str::to_owned);
        (resource.address, instance(calls.collect(), &resource.kind, resource.name, resource.change))
    });
    let outputs = plan
        .output_changes
        .into_iter()
        .map(|(name, change)| (format!("output.{name}"), instance(Vec::new(), "output", name, change)));
    Ok(resources.chain(outputs).collect())
}

fn mark_unknown(value: &mut Value, unknown: &Value) {
    match (unknown, value) {
        (Value::Bool(true), value) => *value = UNKNOWN.into(),
        (Value::Array(marks), Value::Array(items)) => {
            items.iter_mut().zip(marks).for_each(|(item, mark)| mark_unknown(item, mark))
        }
        (Value::Object(marks), Value::Object(members)) => {
            marks.iter().for_each(|(key, mark)| mark_unknown(members.entry(key).or_insert(Value::Null), mark))
        }
        _ => {}
    }
}

impl Instance {
    /// Whether anything on or under `path`, which has no indexes, is sensitive.
    pub fn is_sensitive_at(&self, path: &[String]) -> bool {
        fn search(marks: &Value, path: &[String]) -> bool {
            match (marks, path) {
                (Value::Array(items), _) => items.iter().any(|item| search(item, path)),
                (Value::Object(members), [key, rest @ ..]) => {
                    members.get(key).is_some_and(|member| search(member, rest))
                }
                (Value::Object(members), []) => members.values().any(|member| search(member, path)),
                _ => *marks == true,
            }
        }
        search(&self.sensitive, path)
    }
}
