//! Whether two expressions, which may stand in different blocks, have the same value.

use super::trace::{Site, block_at};
use crate::codebase::{Value, possible_values};
use crate::hcl::{Expr, ExprKind, Step, quoted};
use crate::rewrite::references::MAX_DEPTH;

/// Worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Different,
    Unknown,
    /// For each value that the repository gives its variables.
    SameForKnownValues,
    Same,
}

/// `is_paired` says that both blocks are looked at in the instance with the same key.
pub fn likeness(one: (&Site, &Expr), other: (&Site, &Expr), is_paired: bool) -> Likeness {
    let [first, second] = [one, other].map(|(site, expr)| spelling(site, expr, 0));
    if first == second && (is_paired || !first.contains(INSTANCE)) {
        return Likeness::Same;
    }
    let is_literal = |text: &str| text.starts_with('"');
    if is_literal(&first) && is_literal(&second) {
        return Likeness::Different;
    }
    if one.0.module.dir != other.0.module.dir {
        return Likeness::Unknown;
    }
    let [first, second] = [one, other].map(|(site, expr)| possible_values(site.module, site.file, expr));
    let pair = |(one, other): (Value, Value)| match one.into_text().zip(other.into_text()) {
        Some((one, other)) if one == other => Likeness::SameForKnownValues,
        Some(_) => Likeness::Different,
        None => Likeness::Unknown,
    };
    first.into_iter().zip(second).map(pair).min().unwrap_or(Likeness::Unknown)
}

/// Marks a value that differs between the instances of a block.
const INSTANCE: &str = "\0instance";

/// The expression with each name replaced by what it stands for. Only a literal string starts with a quote.
fn spelling(site: &Site, expr: &Expr, depth: usize) -> String {
    if let Some((root, steps)) = expr.as_reference() {
        let known = if depth < MAX_DEPTH { meaning(site, root, steps, depth + 1) } else { None };
        let (mut text, used) = known.unwrap_or_else(|| (format!("in {}: {root}", site.module.dir), 0));
        for step in &steps[used..] {
            match (step.name(), step.index()) {
                (Some(name), _) => text += &format!(".{name}"),
                (None, Some(index)) => text += &format!("[{}]", spelling(site, index, depth)),
                (None, None) => text += site.file.source(&step.span),
            }
        }
        return text;
    }
    match &expr.kind {
        ExprKind::Text(text) => quoted(text),
        ExprKind::Wrapped(inner) => spelling(site, inner, depth),
        _ => {
            let (mut text, mut cursor) = ("(".to_owned(), expr.span.start);
            for child in expr.children() {
                text += site.file.document.text.get(cursor..child.span.start).unwrap_or_default();
                text += &spelling(site, child, depth);
                cursor = child.span.end;
            }
            text + site.file.document.text.get(cursor..expr.span.end).unwrap_or_default() + ")"
        }
    }
}

/// The spelling of what the start of a reference stands for, and how many steps that takes.
fn meaning(site: &Site, root: &str, steps: &[Step], depth: usize) -> Option<(String, usize)> {
    let (module, names) = (site.module, Vec::from_iter(steps.iter().map(Step::name)));
    let first = (*names.first()?)?;
    let (site, value, used) = match root {
        "each" | "count" => {
            let (file, top) = site.top?;
            let source = top.body.value(if root == "each" { "for_each" } else { "count" })?;
            return Some((format!("{INSTANCE}({})", spelling(&Site::new(module, file, None), source, depth)), 0));
        }
        "local" => module.local(first).map(|(file, value)| (Site::new(module, file, None), value, 1))?,
        "var" if module.has_caller() && !module.is_root() => {
            let [(caller, file, call)] = module.calls_to_it()[..] else { return None };
            (Site::new(caller, file, Some(call)), call.body.value(first)?, 1)
        }
        "module" => {
            let callee = module.callee(first)?;
            let [(file, output)] = callee.declared_as("output", &[(*names.get(1)?)?]) else { return None };
            (Site::new(callee, *file, None), output.body.value("value")?, 2)
        }
        // An argument can be read as an output.
        _ => {
            let (site, block, used) = block_at(module, root, &names)?;
            let at = used + usize::from(block.is_repeated());
            let is_splat = steps.iter().any(Step::is_splat);
            (site, block.body.value((*names.get(at)?)?).filter(|_| !is_splat)?, at + 1)
        }
    };
    let text = spelling(&site, value, depth);
    (!text.contains(INSTANCE)).then_some((text, used))
}
