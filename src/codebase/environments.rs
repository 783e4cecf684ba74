//! The sets of variable values that a module is used with.

use super::values::{MAX_DEPTH, Scope, Value, Variables, decode};
use super::{File, Module};
use crate::hcl::{Block, Document, Expr, ExprKind};

const MAX_ENVIRONMENTS: usize = 256;

pub fn environments(module: Module, depth: usize) -> Vec<Variables> {
    let mut given: Vec<Option<Variables>> = Vec::new();
    for (caller, file, call) in module.calls_to_it().into_iter().filter(|_| depth < MAX_DEPTH) {
        for variables in environments(caller, depth + 1) {
            given.push(Some(Scope::new(caller, &variables).arguments(file, &call.body)));
        }
    }
    let files = variable_files(module);
    if module.is_root() || (!module.has_caller() && module.outline.data.keys().any(|path| path.contains(".tfvars"))) {
        given.extend(files);
    } else if !module.has_caller() {
        given.push(None);
    }
    given.dedup();
    if given.is_empty() || given.len() > MAX_ENVIRONMENTS {
        given = vec![None];
    }
    given
        .iter()
        .map(|given| {
            module
                .blocks("variable")
                .filter_map(|(file, block)| variable(module, file, block, given.as_ref()))
                .collect()
        })
        .collect()
}

/// Terraform loads some files by itself. Each other one is taken for an environment.
fn variable_files(module: Module) -> Vec<Option<Variables>> {
    let read = |path: &str, text: &str| -> Option<Variables> {
        if path.ends_with(".json") {
            return if let Value::Sorted(members) = decode(text) { members } else { None };
        }
        let document = Document::parse(text).ok()?;
        Some(Scope::new(module, &Variables::new()).arguments(File { path, document: &document }, &document.body))
    };
    let is_default = |path: &str| path.starts_with("terraform.tfvars");
    let files = module.outline.data.iter().filter(|(path, _)| path.contains(".tfvars"));
    let (mut automatic, named): (Vec<_>, Vec<_>) =
        files.partition(|(path, _)| is_default(path) || (path.contains(".auto.tfvars") && !path.contains('/')));
    automatic.sort_by_key(|(path, _)| !is_default(path));
    let layered = |last: Option<(&String, &String)>| {
        let layers: Option<Vec<Variables>> =
            automatic.iter().copied().chain(last).map(|(path, text)| read(path, text)).collect();
        layers.map(|layers| layers.into_iter().flatten().collect())
    };
    // The workspace that is run with no file at all counts too, unless it would lack a value.
    let bare = layered(None).filter(|bare: &Variables| {
        named.is_empty()
            || module.blocks("variable").all(|(_, block)| {
                block.body.value("default").is_some() || block.labels.iter().any(|name| bare.contains_key(name))
            })
    });
    let environments: Vec<Option<Variables>> =
        named.iter().map(|file| layered(Some(*file))).chain(bare.map(Some)).collect();
    if environments.is_empty() { vec![None] } else { environments }
}

/// `given` is `None` where the values come from out of sight.
fn variable(module: Module, file: File, block: &Block, given: Option<&Variables>) -> Option<(String, Value)> {
    let name = block.labels.first()?;
    let default = || Some(Scope::new(module, &Variables::new()).value(file, block.body.value("default")?));
    let value = given.and_then(|given| given.get(name).cloned().or_else(default)).unwrap_or(Value::Unknown);
    Some((name.clone(), block.body.value("type").into_iter().fold(value, typed)))
}

/// The value after Terraform has converted it to the type.
fn typed(value: Value, kind: &Expr) -> Value {
    let ExprKind::Call(name, arguments) = &kind.kind else { return value };
    match (name.as_str(), value, arguments.first()) {
        // A null becomes the default, and null is `Unknown` here.
        ("optional", value, Some(inner)) => typed(value, inner),
        ("object", value, Some(Expr { kind: ExprKind::Object(members), .. })) => {
            let member = |(key, kind): &(Expr, Expr)| {
                Some((key.as_text()?.to_owned(), typed(value.member(key.as_text()?), kind)))
            };
            Value::Sorted(members.iter().map(member).collect())
        }
        ("map", Value::Sorted(Some(members)), Some(inner)) => {
            Value::Sorted(Some(members.into_iter().map(|(key, value)| (key, typed(value, inner))).collect()))
        }
        ("map", ..) => Value::Sorted(None),
        ("set", value, _) => value.into_set(),
        ("list", Value::List(Some(items)), Some(inner)) => {
            Value::List(Some(items.into_iter().map(|item| typed(item, inner)).collect()))
        }
        ("list" | "tuple", Value::Sorted(_) | Value::Derived, _) => Value::Derived,
        ("list" | "tuple", ..) => Value::List(None),
        _ => Value::Unknown,
    }
}
