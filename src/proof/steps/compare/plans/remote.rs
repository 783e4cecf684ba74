//! What is special about the instances in remote modules: how references to them are spelled, and what packs allow.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::super::code::{PlannedResources, ResourceBlock};
use super::address::Address;
use super::instance::{Instance, Planned};
use crate::codebase::Module;
use crate::proof::ModuleChanges;

pub fn block_of(root: Module, instance: &Instance) -> Option<(ResourceBlock, bool)> {
    let module = instance.calls.iter().try_fold(root, |module, call| module.callee(call))?;
    Some(((module.dir.to_owned(), instance.local_name()), module.is_installed()))
}

fn is_first(instance: &Instance) -> bool {
    instance.key.is_null() || instance.key == 0
}

/// A plan `is_whole` if it has no errors.
pub fn planned_resources(root: Module, planned: &Planned, is_whole: bool) -> PlannedResources {
    let mut modules: BTreeMap<String, BTreeSet<&String>> = BTreeMap::new();
    let mut with_first: BTreeMap<ResourceBlock, usize> = BTreeMap::new();
    for instance in planned.values() {
        let Some((block, true)) = block_of(root, instance) else { continue };
        modules.entry(block.0.clone()).or_default().insert(&instance.module_address);
        *with_first.entry(block).or_default() += usize::from(is_first(instance));
    }
    let always = with_first.iter().filter(|((dir, _), count)| modules[dir].len() == **count);
    let always = always.map(|(block, _)| block.clone()).collect();
    PlannedResources { always, ever: is_whole.then(|| with_first.into_keys().collect()), ..PlannedResources::default() }
}

/// For [`PlannedResources::moved`]. Each pair has the old side first.
pub fn moved_blocks(
    roots: [Module; 2],
    [old, new]: [&Planned; 2],
    destinations: &BTreeMap<String, String>,
) -> BTreeMap<ResourceBlock, Option<ResourceBlock>> {
    let mut moved: BTreeMap<ResourceBlock, Option<ResourceBlock>> = BTreeMap::new();
    for (address, before) in old {
        let Some(after) = new.get(destinations.get(address).unwrap_or(address)) else { continue };
        let Some(((from, was_remote), (to, is_remote))) = block_of(roots[0], before).zip(block_of(roots[1], after))
        else {
            continue;
        };
        if was_remote || is_remote {
            let to = (before.key == after.key || (is_first(before) && is_first(after))).then_some(to);
            let known = moved.entry(from).or_insert_with(|| to.clone());
            if *known != to {
                *known = None;
            }
        }
    }
    moved
}

/// The paths in a resource that the packs of its module let differ. An empty one lets the resource come or go.
pub fn allowed<'c>(changes: &'c ModuleChanges, root: Module, address: &Address) -> Vec<&'c [String]> {
    let (mut module, mut paths) = (root, Vec::new());
    let with_key = address.0.last().and_then(|resource| Some(format!("{}[{}]", resource.name, resource.key.as_ref()?)));
    for (depth, call) in address.calls().enumerate() {
        let names: Vec<&String> = address.0[depth + 1..].iter().flat_map(|part| [&part.kind, &part.name]).collect();
        for path in changes.differs.get(module.dir).and_then(|calls| calls.get(call)).into_iter().flatten() {
            let fits =
                |(step, name): (&String, &&String)| step == *name || step == "*" || Some(step) == with_key.as_ref();
            if path.iter().zip(&names).all(fits) {
                paths.push(path.get(names.len()..).unwrap_or_default());
            }
        }
        let Some(callee) = module.callee(call) else { break };
        module = callee;
    }
    paths
}

/// `path` has no indexes.
pub fn remove_at(value: &mut Value, path: &[String]) {
    match (value, path) {
        (Value::Array(items), _) => {
            for item in items {
                remove_at(item, path);
            }
        }
        (Value::Object(members), [last]) => members.retain(|key, _| key != last && last != "*"),
        (Value::Object(members), [first, rest @ ..]) => {
            for (_, member) in members.iter_mut().filter(|(key, _)| *key == first || first == "*") {
                remove_at(member, rest);
            }
        }
        _ => {}
    }
}

/// Whether a call runs other code on the new side. Each pair has the old side first.
pub fn has_new_release(roots: [Module; 2]) -> bool {
    let [old, new] = roots.map(|root| {
        let files = root.tree().into_iter().filter(|module| module.is_installed()).flat_map(|module| module.files());
        files.map(|file| &file.document.text).collect::<BTreeSet<_>>()
    });
    old != new
}

/// A release may write the block whether or not it is given a timeout.
pub fn drop_empty_timeouts(values: &mut Value) {
    if let Some(timeouts) = values.get_mut("timeouts")
        && timeouts.as_object().is_some_and(|members| members.values().all(Value::is_null))
    {
        *timeouts = Value::Null;
    }
}
