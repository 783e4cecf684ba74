//! The values in a plan, also in one that stopped halfway.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::trial::STAND_INS;
use super::value::UNKNOWN;

/// By address; an output's is `output.NAME`.
pub type Planned = BTreeMap<String, Instance>;

#[derive(Clone, Default)]
pub struct Instance {
    /// Empty in the root module.
    pub module_address: String,
    /// The names of the calls that lead to its module.
    pub calls: Vec<String>,
    pub kind: String,
    pub name: String,
    /// Null without `count` and `for_each`.
    pub key: Value,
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
    #[serde(default)]
    index: Value,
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
        Instance {
            calls,
            kind: kind.to_owned(),
            name,
            values: change.after,
            sensitive: change.after_sensitive,
            ..Instance::default()
        }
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
        let instance = instance(calls.collect(), &resource.kind, resource.name, resource.change);
        (resource.address, Instance { module_address: resource.module_address, key: resource.index, ..instance })
    });
    let outputs = plan
        .output_changes
        .into_iter()
        .map(|(name, change)| (format!("output.{name}"), instance(Vec::new(), "output", name, change)));
    Ok(resources.chain(outputs).collect())
}

/// People write `"true"` for `true`, and an input has no schema to convert it.
fn with_booleans(value: &Value) -> Value {
    match value {
        Value::String(text) => text.parse::<bool>().map_or_else(|_| value.clone(), Value::Bool),
        Value::Array(items) => items.iter().map(with_booleans).collect(),
        Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), with_booleans(member))).collect(),
        _ => value.clone(),
    }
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
    pub fn is_output(&self) -> bool {
        self.kind == "output"
    }

    /// Without any keys.
    pub fn block_address(&self) -> String {
        let calls: String = self.calls.iter().map(|call| format!("module.{call}.")).collect();
        format!("{calls}{}.{}", self.kind, self.name)
    }

    /// A `terraform_data`, with its input for its values.
    pub fn input(&self) -> Self {
        Self { values: with_booleans(&self.values["input"]), ..self.clone() }
    }
}
