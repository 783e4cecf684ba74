//! The sets of variable values that a module is used with.

use std::sync::Arc;

use super::values::{MAX_DEPTH, Scope, Value, Variables, decode};
use super::{Codebase, File, Module, parent};
use crate::hcl::{Block, Document, Expr, ExprKind};

const MAX_ENVIRONMENTS: usize = 256;

pub fn environments(module: Module, depth: usize) -> Arc<Vec<Variables>> {
    module.codebase.remember("environments", format!("{depth} {}", module.dir), || find_environments(module, depth))
}

fn find_environments(module: Module, depth: usize) -> Vec<Variables> {
    let mut given: Vec<Option<Variables>> = Vec::new();
    for (caller, file, call) in module.calls_to_it().into_iter().filter(|_| depth < MAX_DEPTH) {
        for variables in environments(caller, depth + 1).iter() {
            given.push(Some(Scope::new(caller, variables).arguments(file, &call.body)));
        }
    }

    if module.is_root() || (!module.has_caller() && !own_files(module).is_empty()) {
        given.extend(variable_files(module));
    } else if !module.has_caller() {
        given.push(None);
    }
    given.extend(module.has_opaque_caller().then_some(None));
    given.dedup();
    if given.is_empty() || given.len() > MAX_ENVIRONMENTS {
        given = vec![None];
    }
    let has_caller = module.has_caller();
    given
        .iter()
        .map(|given| {
            module
                .blocks("variable")
                .filter_map(|(file, block)| variable(module, file, block, given.as_ref(), has_caller))
                .collect()
        })
        .collect()
}

pub fn gives_variables(path: &str) -> bool {
    [".tfvars", ".tfvars.json", "terragrunt.hcl"].iter().any(|suffix| path.ends_with(suffix))
}

/// Where the file comes among those that Terraform loads by itself in `dir`: `terraform.tfvars`, its JSON form, and then
/// `*.auto.tfvars` in either form. `None` for one that must be named.
pub fn load_order(dir: &str, path: &str) -> Option<u8> {
    match path.rsplit('/').next().filter(|_| parent(path) == dir)? {
        "terraform.tfvars" => Some(0),
        "terraform.tfvars.json" => Some(1),
        name => [".auto.tfvars", ".auto.tfvars.json"].iter().any(|end| name.ends_with(end)).then_some(2),
    }
}

/// The nearest module whose folder holds `path`.
pub fn holder<'a>(codebase: &'a Codebase, path: &str) -> Option<Module<'a>> {
    let mut dirs = std::iter::successors(Some(parent(path)), |dir| (*dir != ".").then(|| parent(dir)));
    dirs.find_map(|dir| codebase.module(dir))
}

/// The module's variable files, by their path from it.
fn own_files(module: Module<'_>) -> Vec<(&str, &str)> {
    let files = module.outline.variable_files.iter().filter_map(|path| Some((path, module.codebase.text(path)?)));
    files.map(|(path, text)| (path.strip_prefix(&format!("{}/", module.dir)).unwrap_or(path), text)).collect()
}

/// Whether a file that cannot be tied to one module mentions the variable. It may be meant for this one.
fn may_be_set_elsewhere(module: Module, name: &str) -> bool {
    let code = module.codebase.whole();
    let declares = |holder: Module| holder.blocks_named("variable", &[name]).next().is_some();
    let is_loose = |path: &str| !path.contains(".tfvars") || !holder(code, path).is_some_and(declares);
    let search = || code.variable_files.iter().any(|(path, text)| text.contains(name) && is_loose(path));
    !code.variable_files.is_empty() && *code.remember("set elsewhere", name.to_owned(), search)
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
    let files = own_files(module).into_iter();
    let (mut automatic, named): (Vec<_>, Vec<_>) = files.partition(|(path, _)| load_order(".", path).is_some());
    automatic.sort_by_key(|(path, _)| load_order(".", path));
    let layered = |last: Option<(&str, &str)>| {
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
fn variable(
    module: Module,
    file: File,
    block: &Block,
    given: Option<&Variables>,
    has_caller: bool,
) -> Option<(String, Value)> {
    let name = block.labels.first()?;
    let default = || Some(Scope::new(module, &Variables::new()).value(file, block.body.value("default")?));
    let given = given.filter(|_| has_caller || !may_be_set_elsewhere(module, name));
    let value = given.and_then(|given| given.get(name).cloned().or_else(default)).unwrap_or(Value::Unknown);
    // Where null is not allowed, it stands for the default.
    let value = if value == Value::Null && block.body.value("nullable").is_some() { Value::Unknown } else { value };
    Some((name.clone(), block.body.value("type").into_iter().fold(value, typed)))
}

/// The value after Terraform has converted it to the type.
fn typed(value: Value, kind: &Expr) -> Value {
    let ExprKind::Call(name, arguments) = &kind.kind else { return value };
    match (name.as_str(), value, arguments.first()) {
        // A null may become the default.
        ("optional", Value::Null, Some(inner)) => typed(Value::Unknown, inner),
        (_, Value::Null, _) => Value::Null,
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

#[cfg(test)]
mod tests {
    use super::load_order;

    #[test]
    fn only_terraforms_own_names_in_the_modules_folder_are_loaded() {
        let order = |name: &str| load_order("app", &format!("app/{name}"));
        let loaded = ["terraform.tfvars", "terraform.tfvars.json", "a.auto.tfvars", "a.auto.tfvars.json"];
        assert_eq!(loaded.map(order), [0, 1, 2, 2].map(Some));
        let named =
            ["terraform.prod.tfvars", "terraform.tfvars.d/a.tfvars", "envs/a.auto.tfvars", "a.auto.tfvars.old.tfvars"];
        assert_eq!(named.map(order), [None; 4]);
    }
}
