//! The values in a plan, also in one that stopped halfway.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde_json::Value;

use super::super::stand_ins::STAND_INS;
use super::address::Address;
use crate::proof::UNKNOWN;
use crate::proof::plan::{Plan, PlannedChange, ResourceChange};

/// By address; an output's is `output.NAME`.
pub type Planned = BTreeMap<String, Instance>;

#[derive(Clone, Default)]
pub struct Instance {
    /// Empty for an output.
    pub address: Address,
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

pub fn read(json: &str) -> Result<Planned> {
    let (plan, mut planned) = (Plan::parse(json)?, Planned::new());
    let instance = |kind: String, name: String, mut change: PlannedChange| {
        mark_unknown(&mut change.after, &change.after_unknown);
        Instance { kind, name, values: change.after, sensitive: change.after_sensitive, ..Instance::default() }
    };
    for ResourceChange { address, module_address, mode, kind, name, index, change, .. } in plan.resource_changes {
        if mode == "managed" && !address.ends_with(STAND_INS) {
            let parsed = Address::parse(&address).context("the plan has an address that regrade cannot read")?;
            let calls = parsed.calls().cloned().collect();
            planned.insert(
                address,
                Instance { address: parsed, module_address, calls, key: index, ..instance(kind, name, change) },
            );
        }
    }
    for (name, change) in plan.output_changes {
        planned.insert(format!("output.{name}"), instance("output".to_owned(), name, change));
    }
    Ok(planned)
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
            for (item, mark) in items.iter_mut().zip(marks) {
                mark_unknown(item, mark);
            }
        }
        (Value::Object(marks), Value::Object(members)) => {
            for (key, mark) in marks {
                mark_unknown(members.entry(key).or_insert(Value::Null), mark);
            }
        }
        _ => {}
    }
}

impl Instance {
    pub fn is_output(&self) -> bool {
        self.kind == "output"
    }

    /// `TYPE.NAME`
    pub fn local_name(&self) -> String {
        format!("{}.{}", self.kind, self.name)
    }

    /// The address of something else in the same instance of its module.
    pub fn beside(&self, local: &str) -> String {
        if self.module_address.is_empty() { local.to_owned() } else { format!("{}.{local}", self.module_address) }
    }

    /// Without any keys.
    pub fn block_address(&self) -> String {
        let calls: String = self.calls.iter().map(|call| format!("module.{call}.")).collect();
        calls + &self.local_name()
    }

    /// A `terraform_data`, with its input for its values.
    pub fn input(&self) -> Self {
        Self { values: with_booleans(&self.values["input"]), ..self.clone() }
    }
}
