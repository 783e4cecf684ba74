//! Tells errors that the upgrade caused from those caused by planning with invented values and no account.

use super::super::code::{Origins, Scope};
use super::side::{SidePlan, block_name};
use crate::codebase::{File, Module, file_name};
use crate::finding::code;
use crate::hcl::{Block, Item, Span};
use crate::proof::offline::Offline;
use crate::proof::{Diagnostic, Gap};

/// The errors that the upgrade caused, and a gap for every other error of either side.
/// Any error may be from an invented value in plans that have stand-ins for computed values.
pub fn classify(
    old: &SidePlan,
    new: &SidePlan,
    offline: &Offline,
    has_computed_values: bool,
) -> (Vec<Diagnostic>, Vec<Gap>) {
    let (mut faults, mut gaps) = (Vec::new(), Vec::new());
    for error in &old.errors {
        gaps.push(gap(old, error, "the old code does not plan with stand-ins"));
    }
    for error in &new.errors {
        let reason = if !plans_in_old_code(old, new, error) {
            "the new code does not plan with stand-ins"
        } else if offline.needs_account(&format!("{} {}", error.summary, error.detail)) || error.file.is_none() {
            "the new release does not plan it from empty state without an account"
        } else if has_computed_values || may_be_from_invented_value(new, error) {
            "the new code does not plan, perhaps for an invented value"
        } else {
            faults.push(error.clone());
            continue;
        };
        let gap = gap(new, error, reason);
        if gaps.iter().all(|other| other.address != gap.address) {
            gaps.push(gap);
        }
    }
    (faults, gaps)
}

/// Only a root must declare an output sensitive, and a module is planned as one. Each pair has the old side first.
pub fn drop_errors_of_sensitive_outputs(roots: [Module; 2], errors: [&mut Vec<Diagnostic>; 2]) {
    let output = |side: usize, error: &Diagnostic| {
        let (_, _, block) = block_of(roots[side], error)?;
        (error.summary == "Output refers to sensitive values" && !roots[side].is_root()).then(|| block.labels.clone())
    };
    let refused = [0, 1].map(|side| errors[side].iter().filter_map(|it| output(side, it)).collect::<Vec<_>>());
    for (side, errors) in errors.into_iter().enumerate() {
        errors.retain(|error| output(side, error).is_none_or(|name| !refused[1 - side].contains(&name)));
    }
}

fn gap(plan: &SidePlan, error: &Diagnostic, reason: &str) -> Gap {
    let address = match block_of(plan.root, error) {
        Some((module, _, block)) => block_name(plan.root, module, block),
        None => error.file.clone().unwrap_or_else(|| plan.root.dir.to_owned()),
    };
    Gap::of_whole(address, &format!("{reason}: {}", code(&error.summary)))
}

fn has_line(file: File, span: &Span, error: &Diagnostic) -> bool {
    error.line.is_some_and(|line| (file.document.line_of(span.start)..=file.document.line_of(span.end)).contains(&line))
}

fn block_of<'a>(root: Module<'a>, error: &Diagnostic) -> Option<(Module<'a>, File<'a>, &'a Block)> {
    root.tree().into_iter().find_map(|module| {
        let file = module.files().chain(module.json_files()).find(|file| error.file.as_deref() == Some(file.path))?;
        Some((module, file, file.document.body.blocks().find(|block| has_line(file, &block.span, error))?))
    })
}

/// An error in the old code also keeps all that depends on it from being planned.
fn plans_in_old_code(old: &SidePlan, new: &SidePlan, error: &Diagnostic) -> bool {
    if old.errors.is_empty() {
        return true;
    }
    let name = |root: Module, error| block_of(root, error).map(|(module, _, block)| block_name(root, module, block));
    let Some(own) = name(new.root, error) else { return false };
    old.errors.iter().all(|error| name(old.root, error).as_ref() != Some(&own))
        && old.planned.values().any(|instance| old.name_of(instance) == own)
}

fn may_be_from_invented_value(new: &SidePlan, error: &Diagnostic) -> bool {
    let origins = &new.origins;
    let Some((module, file, block)) = block_of(new.root, error) else {
        // Any other file is one that regrade added.
        let is_remote = error
            .file
            .as_ref()
            .is_some_and(|file| file.contains(".terraform/") && !file_name(file).starts_with("regrade"));
        let mut modules = new.root.tree().into_iter();
        return !is_remote
            || modules.any(|module| {
                module.remote_sites().iter().any(|site| origins.of_blocks(module, "module", &[site.name]).is_invented)
            });
    };
    match (block.kind.as_str(), block.labels.first()) {
        ("provider", _) => true,
        ("variable", Some(name)) => origins.of_variable(module, name).is_invented,
        _ => {
            let mut arguments = Vec::new();
            arguments_at(origins, &origins.scope(module, file, block), block, error, &mut arguments);
            // A provider's error is often at the block, and names the argument.
            let message = format!("{} {}", error.summary, error.detail);
            let words: Vec<&str> = message.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let is_named = |name: &str| words.contains(&name);
            let any_is_named = arguments.iter().any(|(name, _)| is_named(name));
            arguments.iter().any(|(name, is_invented)| *is_invented && (is_named(name) || !any_is_named))
        }
    }
}

/// The argument on the error's line, or else all of the innermost block there. Each with whether it is invented.
fn arguments_at<'a>(
    origins: &Origins<'a>,
    scope: &Scope<'a>,
    block: &'a Block,
    error: &Diagnostic,
    found: &mut Vec<(&'a str, bool)>,
) {
    let on_line = block.body.items.iter().find(|item| has_line(scope.file, &item.span(), error));
    for item in on_line.map_or(&block.body.items[..], std::slice::from_ref) {
        match item {
            Item::Attribute(attribute) if on_line.is_none() && attribute.name == "count" => {}
            Item::Attribute(attribute) => {
                found.push((&attribute.name, origins.of_value(scope, &attribute.value).is_invented));
            }
            Item::Block(nested) => arguments_at(origins, &origins.in_dynamic(scope, nested), nested, error, found),
        }
    }
}
