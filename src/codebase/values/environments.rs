//! The sets of variable values that a module is used with.

use std::sync::Arc;

use itertools::Itertools;

use super::evaluator::Evaluator;
use super::scope::{MAX_DEPTH, Scope, Variables};
use super::value::{Value, decode};
use crate::codebase::{File, Module, load_order};
use crate::hcl::{Block, Document, Expr, ExprKind};

const MAX_ENVIRONMENTS: usize = 256;

/// One value for each environment that the module is used in: each variable file of a root, and each local call.
pub fn possible_values(module: Module, file: File, expr: &Expr) -> Vec<Value> {
    environments(module, 0).iter().map(|variables| Scope::new(module, file, variables).value(expr)).collect()
}

pub fn environment_count(module: Module) -> usize {
    environments(module, 0).len()
}

fn environments(module: Module, depth: usize) -> Arc<Vec<Variables>> {
    module.codebase.remember("environments", format!("{depth} {}", module.dir), || find_environments(module, depth))
}

fn find_environments(module: Module, depth: usize) -> Vec<Variables> {
    let mut given: Vec<Option<Variables>> = Vec::new();
    let calls = if depth < MAX_DEPTH { module.calls_to_it() } else { Vec::new() };
    for (caller, file, call) in calls {
        for variables in environments(caller, depth + 1).iter() {
            given.push(Some(Scope::new(caller, file, variables).arguments(&call.body)));
        }
    }
    let has_caller = module.has_caller();
    if module.is_root() || (!has_caller && !own_files(module).is_empty()) {
        given.extend(variable_files(module));
    } else if !has_caller {
        given.push(None);
    }
    if module.has_unread_caller() {
        given.push(None);
    }
    given.dedup();
    if given.is_empty() || given.len() > MAX_ENVIRONMENTS {
        given = vec![None];
    }
    let values = |given: &Option<Variables>| -> Variables {
        let declared = module.blocks("variable");
        declared.filter_map(|(file, block)| variable(module, file, block, given.as_ref(), has_caller)).collect()
    };
    given.iter().map(values).collect()
}

/// The module's variable files, by their path from it.
fn own_files(module: Module<'_>) -> Vec<(&str, &str)> {
    let files = module.outline.variable_files.iter().filter_map(|path| Some((path, module.codebase.text(path)?)));
    files.map(|(path, text)| (path.strip_prefix(&format!("{}/", module.dir)).unwrap_or(path), text)).collect()
}

/// Whether a file that cannot be tied to one module mentions the variable. It may be meant for this one.
fn may_be_set_elsewhere(module: Module, name: &str) -> bool {
    let code = module.codebase.whole.as_deref().unwrap_or(module.codebase);
    let declares = |holder: Module| holder.blocks_named("variable", &[name]).next().is_some();
    let is_loose = |path: &str| !path.contains(".tfvars") || !code.nearest_module(path).is_some_and(declares);
    let search = || code.variable_files.iter().any(|(path, text)| text.contains(name) && is_loose(path));
    !code.variable_files.is_empty() && *code.remember("set elsewhere", name.to_owned(), search)
}

/// Terraform loads some files by itself. Each other one is taken for an environment.
fn variable_files(module: Module) -> Vec<Option<Variables>> {
    let read = |path: &str, text: &str| -> Option<Variables> {
        if path.ends_with(".json") {
            return decode(text).into_members();
        }
        let document = Document::parse(text).ok()?;
        Some(Scope::new(module, File { path, document: &document }, &Variables::new()).arguments(&document.body))
    };
    let files = own_files(module).into_iter();
    let (mut automatic, named): (Vec<_>, Vec<_>) = files.partition(|(path, _)| load_order(".", path).is_some());
    automatic.sort_by_key(|(path, _)| load_order(".", path));
    let layered = |last: Option<(&str, &str)>| {
        let mut layers = automatic.iter().copied().chain(last).map(|(path, text)| read(path, text));
        layers.fold_options(Variables::new(), |earlier, layer| earlier.into_iter().chain(layer).collect())
    };
    // The workspace that is run with no file at all counts too, unless it would lack a value.
    let bare = layered(None).filter(|bare: &Variables| {
        named.is_empty()
            || module.blocks("variable").all(|(_, block)| {
                block.body.value("default").is_some() || block.labels.iter().any(|name| bare.contains_key(name))
            })
    });
    let environments = named.iter().map(|file| layered(Some(*file))).chain(bare.map(Some)).collect_vec();
    if environments.is_empty() { vec![None] } else { environments }
}

/// `given` is `None` where the values come from outside the repository.
fn variable(
    module: Module,
    file: File,
    block: &Block,
    given: Option<&Variables>,
    has_caller: bool,
) -> Option<(String, Value)> {
    let name = block.labels.first()?;
    let default = || Some(Scope::new(module, file, &Variables::new()).value(block.body.value("default")?));
    let value = match given {
        Some(given) if has_caller || !may_be_set_elsewhere(module, name) => given.get(name).cloned().or_else(default),
        _ => None,
    };
    let value = value.unwrap_or(Value::Unknown);
    // Where null is not allowed, it stands for the default.
    let value = if value == Value::Null && block.body.value("nullable").is_some() { Value::Unknown } else { value };
    Some((name.clone(), block.body.value("type").into_iter().fold(value, typed)))
}

/// The value after Terraform has converted it to the type.
pub fn typed(value: Value, kind: &Expr) -> Value {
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
