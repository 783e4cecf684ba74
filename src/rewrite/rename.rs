//! Gives an argument another name, and its value another form.

use super::pack::{Rename, Subject};
use super::pass::{Pass, address};
use super::reads;
use crate::codebase::File;
use crate::finding::{Outcome, code};
use crate::hcl::{Block, Expr, ExprKind, Item, substitute};

pub fn rename<'a>(pass: &mut Pass<'a>, file: File<'a>, owner: &'a Block, rename: &Rename) {
    for (holder, item) in owner.items_at(&rename.path) {
        let (old, new, place) = (code(item.name()), code(&rename.to), file.place(&item.span()));
        let is_taken = holder.body.items.iter().any(|other| other.name() == rename.to);
        let (Item::Attribute(attribute), false) = (item, is_taken) else {
            let problem = if is_taken { format!("{new} is set too") } else { "it is written as a block".to_owned() };
            pass.advise(
                place,
                Outcome::Manual,
                format!("{}: {old} stays as it is, because {problem}.", address(owner)),
                format!("Keep only {new}, as an argument."),
            );
            continue;
        };
        let edits = pass.edits(file);
        edits.replace(attribute.span.start..attribute.span.start + attribute.name.len(), &rename.to);
        if let Some(mapping) = &rename.value {
            let written = edits.take(file.document, &attribute.value.span);
            edits.replace(attribute.value.span.clone(), mapped(mapping, &attribute.value, &written));
        }
        pass.rewrote(place, format!("{}: {old} becomes {new}.", address(owner)), None);
    }
}

/// Null means "not set", and must stay so.
fn mapped(mapping: &str, value: &Expr, written: &str) -> String {
    let operand = match value.kind {
        ExprKind::Null => return written.to_owned(),
        ExprKind::Conditional(_) | ExprKind::Operation(_) => format!("({written})"),
        _ => written.to_owned(),
    };
    let expression = substitute(mapping, "old", &operand);
    match value.kind {
        ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {
            crate::hcl::fold(&expression).unwrap_or(expression)
        }
        ExprKind::Template(_) => expression,
        _ => format!("{operand} == null ? null : ({expression})"),
    }
}

/// Where the value changes form too, a reader would get something else under the new name.
pub fn mend(pass: &mut Pass, subject: &Subject, route: &[String], to: &str, changes_value: bool) {
    for read in reads::find(pass.module, pass.provider, subject, route).reads {
        let (place, shown) = (read.file.place(&read.expr.span), read.shown());
        if changes_value && !read.is_ignore_entry {
            let remedy = format!("Read {} instead, and convert its value back where the old form is needed.", code(to));
            pass.advise(place, Outcome::Manual, format!("{shown} reads an argument that is gone."), remedy);
        } else {
            pass.edits(read.file).replace(read.name.clone(), read.renamed(to));
            pass.rewrote(place, format!("{shown} now reads {}.", code(to)), None);
        }
    }
}
