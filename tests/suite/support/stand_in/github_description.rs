//! GitHub's published OpenAPI description: which operations exist, and what goes in and out of each.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use boon::{Compiler, Draft, Schemas};
use serde_json::{Value, json};

use crate::support::tool;

static DESCRIPTION: LazyLock<Value> =
    LazyLock::new(|| serde_json::from_slice(&std::fs::read(tool("api.github.com.json")).unwrap()).unwrap());

pub struct Operation {
    spec: &'static Value,
    pub id: &'static str,
    /// The values of the path's parameters.
    pub arguments: Vec<String>,
}

fn resolve(value: &'static Value) -> &'static Value {
    value["$ref"].as_str().map_or(value, |reference| resolve(DESCRIPTION.pointer(&reference[1..]).unwrap()))
}

pub fn example(name: &str) -> Value {
    DESCRIPTION["components"]["examples"][name]["value"].clone()
}

impl Operation {
    pub fn find(method: &str, path: &str) -> Option<Self> {
        let parts: Vec<&str> = path.split('/').collect();
        let candidates = DESCRIPTION["paths"].as_object().unwrap().iter().filter_map(|(template, methods)| {
            let spec = methods.get(method.to_lowercase()).filter(|_| template.split('/').count() == parts.len())?;
            let (variable, fixed): (Vec<_>, Vec<_>) =
                template.split('/').zip(&parts).partition(|(wanted, _)| wanted.starts_with('{'));
            let arguments = variable.iter().map(|(_, part)| part.to_string()).collect();
            fixed.iter().all(|(wanted, part)| wanted == *part).then(|| Self {
                spec,
                id: spec["operationId"].as_str().unwrap(),
                arguments,
            })
        });
        candidates.min_by_key(|operation| operation.arguments.len())
    }

    pub fn is_for_apps(&self) -> bool {
        self.spec["x-github"]["enabledForGitHubApps"] == true
    }

    pub fn check_request(&self, query: &HashMap<String, String>, body: &Value) -> Result<(), String> {
        let parameters: Vec<&Value> = self.spec["parameters"].as_array().into_iter().flatten().map(resolve).collect();
        for (name, value) in query {
            let parameter = parameters
                .iter()
                .find(|known| known["name"] == *name)
                .ok_or(format!("{}: no parameter {name}", self.id))?;
            check(&parameter["schema"], &value.parse::<i64>().map_or(json!(value), Value::from))?;
        }
        let schema = &self.spec["requestBody"]["content"]["application/json"]["schema"];
        let forms = || schema["oneOf"].as_array().into_iter().flatten().chain([schema]);
        let is_known = |key: &String| forms().any(|form| form["properties"].get(key).is_some());
        if let Some(unknown) = body.as_object().into_iter().flatten().find(|(key, _)| !is_known(key)) {
            return Err(format!("{}: no field {}", self.id, unknown.0));
        }
        if (body.is_null() || schema.is_null()) && self.spec["requestBody"]["required"] != true {
            Ok(())
        } else {
            check(schema, body)
        }
    }

    pub fn check_response(&self, status: u16, body: &Value) -> Result<(), String> {
        let response =
            self.spec["responses"].get(status.to_string()).ok_or(format!("{} never answers {status}", self.id))?;
        check(&resolve(response)["content"]["application/json"]["schema"], body)
            .map_err(|fault| format!("{}: {fault}", self.id))
    }
}

fn check(schema: &'static Value, value: &Value) -> Result<(), String> {
    type Compiled = (Schemas, boon::SchemaIndex);
    static COMPILED: LazyLock<Mutex<HashMap<usize, Compiled>>> = LazyLock::new(Mutex::default);
    let mut compiled = COMPILED.lock().unwrap();
    let (schemas, index) = compiled.entry(std::ptr::from_ref(schema) as usize).or_insert_with(|| {
        let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
        compiler.set_default_draft(Draft::V2020_12);
        compiler.add_resource("urn:schema", as_json_schema(schema)).unwrap();
        let index = compiler.compile("urn:schema", &mut schemas).unwrap();
        (schemas, index)
    });
    schemas.validate(value, *index).map_err(|fault| fault.to_string())
}

/// Inlines references, and spells OpenAPI's `nullable` as JSON Schema does.
fn as_json_schema(schema: &'static Value) -> Value {
    match resolve(schema) {
        Value::Array(items) => items.iter().map(as_json_schema).collect(),
        Value::Object(keywords) => {
            let converted: Value = keywords.iter().map(|(key, value)| (key.clone(), as_json_schema(value))).collect();
            if keywords.get("nullable") == Some(&json!(true)) {
                json!({ "anyOf": [{ "type": "null" }, converted] })
            } else {
                converted
            }
        }
        other => other.clone(),
    }
}
