//! From 0.13 on, a provisioner that runs on destroy can read only its own resource.
//!
//! Adding `triggers` would replace the resource, and so run the provisioner. No edit here does that. A value that the
//! resource has already is read from `self`. Otherwise the provisioner moves to a new resource that has the values.
//!
//! - `inputs`: the values that such a provisioner reads from elsewhere
//! - `split`: the new resource, and what must wait for it

mod inputs;
mod split;

use inputs::Input;
use split::Dependencies;

use super::CleanUpInput;
use super::connection_host::connection;
use crate::codebase::{File, Module, shows_null};
use crate::finding::{Outcome, code_list};
use crate::hcl::{Block, Expr, ExprKind, is_identifier, quoted};
use crate::rewrite::edit::Changes;
use crate::rewrite::operation::{address, ignored_changes, other_parts};

const BY_HAND: &str = "Move the provisioner to a new `null_resource` with those values in its `triggers`, and read them \
    from `self`. New `triggers` on a resource that exists would replace it, and run the provisioner.";

pub fn read_only_self(changes: &mut Changes, _: &CleanUpInput) {
    let (module, mut dependencies) = (changes.module, Dependencies::default());
    for (file, resource) in module.blocks("resource") {
        let provisioners: Vec<&Block> =
            resource.body.blocks_of("provisioner").filter(|it| is_for_destroy(it)).collect();
        let Some(first) = provisioners.first() else { continue };
        let blocks: Vec<&Block> = provisioners.iter().copied().chain(connection(resource)).collect();
        let inputs = inputs::find(file, &blocks, false);
        if inputs.is_empty() {
            continue;
        }
        let (place, shown) = (file.place(&first.span), address(resource));
        let mut values: Vec<&str> = inputs.iter().map(|input| file.source(&input.expr.span)).collect();
        values.sort_unstable();
        values.dedup();
        let values = code_list(values);
        let own: Option<Vec<String>> = inputs.iter().map(|input| from_self(module, file, resource, input)).collect();
        let result = match own {
            _ if other_parts(module, resource).next().is_some() => Err("an override file has a say in it".to_owned()),
            Some(own) => {
                for (input, text) in inputs.iter().zip(own) {
                    changes.edits(file).replace(input.expr.span.clone(), text);
                }
                let message = format!("{shown}: what runs on destroy now takes {values} from the resource itself.");
                let remedy = "When the resource is replaced, that is now the old value. It used to be the new one.";
                Ok((message, remedy.to_owned()))
            }
            None => split::split(changes, file, resource, &provisioners, &mut dependencies),
        };
        match result {
            Ok((message, remedy)) => changes.report(place, Outcome::Review, message, Some(&remedy)),
            Err(problem) => {
                let message = format!(
                    "{shown}: what runs on destroy can no longer read {values}. It stays as it is, because {problem}."
                );
                changes.manual(place, message, BY_HAND);
            }
        }
    }
    dependencies.write(changes);
}

fn is_for_destroy(provisioner: &Block) -> bool {
    provisioner.body.value("when").and_then(Expr::root_name) == Some("destroy")
}

/// The same value, where the state of the resource has it already.
fn from_self(module: Module, file: File, resource: &Block, input: &Input) -> Option<String> {
    let wanted = file.source(&input.expr.span);
    if let Some(attribute) = wanted.strip_prefix(&format!("{}.", resource.labels.join(".")))
        && is_identifier(attribute)
    {
        return Some(format!("self.{attribute}"));
    }
    if ignored_changes(resource).next().is_some() || input.is_collection {
        return None;
    }
    let is_wanted = |value: &Expr| file.source(&unwrapped(value).span) == wanted;
    if resource.label(0) == Some("null_resource") {
        let (key, _) = resource.body.value("triggers")?.as_object()?.iter().find(|(_, value)| is_wanted(value))?;
        return Some(trigger(key.as_text()?));
    }
    // A provider may store a hash, or nothing, for other arguments than those that identify something.
    let identifies =
        |name: &str| matches!(name.rsplit('_').next(), Some("id" | "arn" | "name" | "project" | "region" | "zone"));
    let argument = resource.body.attributes().find(|it| identifies(&it.name) && is_wanted(&it.value))?;
    (!shows_null(module, file, input.expr)).then(|| format!("self.{}", argument.name))
}

fn trigger(key: &str) -> String {
    if is_identifier(key) { format!("self.triggers.{key}") } else { format!("self.triggers[{}]", quoted(key)) }
}

fn unwrapped(value: &Expr) -> &Expr {
    if let ExprKind::Wrapped(inner) = &value.kind { unwrapped(inner) } else { value }
}
