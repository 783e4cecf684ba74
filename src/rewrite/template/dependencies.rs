//! What a block waits for, and whether a data source is read in time for a plan.

use std::collections::BTreeSet;

use super::scope::Declined;
use crate::codebase::Module;
use crate::finding::code;
use crate::hcl::{Block, Expr};

/// The addresses of the resources, data sources, locals and module calls that the expressions need, however indirectly.
pub fn needed_by<'a>(module: Module<'a>, mut todo: Vec<&'a Expr>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    while let Some(expr) = todo.pop() {
        todo.extend(expr.children());
        let Some((root, steps)) = expr.as_reference() else { continue };
        let names: Vec<&str> = steps.iter().map_while(|step| step.name()).collect();
        let (kind, labels) = match (root, &names[..]) {
            ("local", [name, ..]) => {
                if found.insert(format!("local.{name}")) {
                    todo.extend(module.local(name).map(|(_, value)| value));
                }
                continue;
            }
            ("module", [name, ..]) => ("module", vec![*name]),
            ("data", [kind, name, ..]) => ("data", vec![*kind, *name]),
            (_, [name, ..]) => ("resource", vec![root, *name]),
            _ => continue,
        };
        for (_, block) in module.declared_as(kind, &labels) {
            if found.insert(reference_to(block)) {
                todo.extend(block.body.attributes().map(|attribute| &attribute.value));
                todo.extend(block.body.blocks().flat_map(|nested| nested.body.expressions()));
            }
        }
    }
    found
}

pub fn reference_to(block: &Block) -> String {
    let labels = block.labels.join(".");
    if block.kind == "resource" { labels } else { format!("{}.{labels}", block.kind) }
}

/// Terraform reads a data source only at the apply if a resource that it names has changes, or anything in its own
/// `depends_on` or in that of a call around it. What it gives is then unknown, which replaces a resource that takes it
/// in an argument that cannot be updated. `Ok` holds the risk, if not every call is in sight.
pub fn is_read_in_time(module: Module, data: Option<&Block>, address: &str) -> Result<Option<String>, Declined> {
    let put_off = |cause: String| {
        Err(format!("{cause} can put off reading {} until the apply, and that would replace it", code(address)))
    };
    if data.is_some_and(|data| data.body.has("depends_on")) {
        return put_off(code("depends_on"));
    }
    for expr in data.iter().flat_map(|data| data.body.expressions()) {
        if let Some((root, [step, ..])) = expr.as_reference()
            && let [(_, resource), ..] = module.declared_as("resource", &[root, step.name().unwrap_or_default()])
        {
            return put_off(format!("a change to {}", code(reference_to(resource))));
        }
    }
    let modules = module.with_all_callers();
    for (_, _, call) in modules.iter().flat_map(|module| module.calls_to_it()) {
        if call.body.has("depends_on") {
            return put_off(format!("the `depends_on` of {}", code(reference_to(call))));
        }
    }
    let is_in_sight = modules.iter().all(|it| it.has_caller() || it.is_root() || it.is_unit_source());
    Ok((!is_in_sight).then(|| {
        format!(
            "It reads {}. A caller's `depends_on` on this module would put that off until the apply, and so replace the resource.",
            code(address)
        )
    }))
}
