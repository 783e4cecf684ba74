//! Gives an argument or a block another name, and an argument's value another form.

use anyhow::Result;

use super::side_by_side::Pair;
use crate::codebase::{File, Module};
use crate::finding::code;
use crate::hcl::{Attribute, Block, ExprKind, Item};
use crate::rewrite::edit::delete;
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, Properties, WrittenFor, address, mocks, sets};
use crate::rewrite::paths::{Path, child, path};
use crate::rewrite::references::{Subject, route};
use crate::rewrite::template::is_heredoc;

#[derive(Debug)]
struct Rename {
    path: Path,
    to: String,
    /// An expression in which `old` is the old value.
    value: Option<String>,
    /// Where both names are set, the old one counted.
    replaces: bool,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["to", "value", "replaces"])?;
    let (to, value, replaces) = (fields.required("to")?, fields.source("value"), fields.flag("replaces")?);
    Ok(Box::new(Rename { path: path(label), to, value, replaces }))
}

impl Operation for Rename {
    fn names(&self) -> Names {
        Names { written: vec![child(&self.path[..self.path.len() - 1], &self.to)], ..Names::handling([&self.path]) }
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Change::moved(self.path.clone(), vec![self.to.clone()], self.value.is_none())
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        for (holder, item) in owner.items_at(&self.path) {
            let (old, new, place) = (code(item.name()), code(&self.to), file.place(&item.span()));
            if let (Item::Attribute(attribute), true) = (item, item.name() == self.to) {
                change_form(pass, file, owner, attribute, self);
                continue;
            }
            let taken = holder.body.items_named(&self.to).next();
            // An empty value overruled nothing.
            let is_filled = matches!(item, Item::Attribute(attribute) if attribute.value.as_text().is_some_and(|text| !text.is_empty()));
            let overrules = self.replaces && is_filled;
            // To a module, null is not the same as leaving an input out.
            if !overrules
                && owner.kind != "module"
                && let (Item::Attribute(first), Some(Item::Attribute(second))) = (item, taken)
                && let Some(pair) = Pair::of(pass.module, file, [first, second], self.value.as_deref(), self.replaces)
            {
                let risk = pair.join(pass, file);
                pass.rewrote(place, format!("{}: {old} is joined with {new}.", address(owner)), risk);
                continue;
            }
            // A `dynamic` block may make nothing, so the two can be alternatives.
            let is_alternative = matches!((item, taken), (Item::Block(first), Some(Item::Block(second)))
                if first.is_dynamic() && second.is_dynamic());
            let taken = taken.filter(|_| !is_alternative);
            let problem = match item {
                _ if taken.is_some() && !overrules => Some(format!("{new} is set too")),
                Item::Attribute(attribute) if self.value.is_some() && is_heredoc(file.document, &attribute.value) => {
                    Some("it is a heredoc".to_owned())
                }
                Item::Block(_) if self.value.is_some() => Some("it is written as a block".to_owned()),
                Item::Block(block) if block.is_dynamic() && block.body.value("iterator").is_none() => {
                    let line = format!("{}iterator = {}", file.document.newline(), block.name());
                    pass.edits(file).insert(block.braces.start + 1, &line);
                    None
                }
                _ => None,
            };
            if let Some(problem) = problem {
                pass.decline(place, owner, &old, &problem, format!("Keep only {new}, as an argument."));
                continue;
            }
            let edits = pass.edits(file);
            match item {
                Item::Attribute(attribute) => {
                    edits.replace(attribute.name_span.clone(), &self.to);
                    if let Some(mapping) = &self.value {
                        pass.map_value(file, &attribute.value, mapping);
                    }
                }
                Item::Block(block) if block.is_dynamic() => {
                    let header = block.kind_span.end..block.braces.start;
                    edits.replace(header.clone(), file.source(&header).replacen(block.name(), &self.to, 1));
                }
                Item::Block(block) => edits.replace(block.kind_span.clone(), &self.to),
            }
            if let Some(overruled) = taken {
                delete(file.document, pass.edits(file), &overruled.span(), None);
            }
            let replaced = if taken.is_some() { ", in place of the one that it overruled" } else { "" };
            let risk =
                is_alternative.then(|| format!("Another block makes {new} too. If both can at once, both count."));
            pass.rewrote(place, format!("{}: {old} becomes {new}{replaced}.", address(owner)), risk);
        }
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        let route = route(&self.path);
        if !pass.rule.redirected.contains(&route) {
            rename_readers(pass, subject, &route, &self.to, self.value.is_some());
        }
    }

    fn update_mocks(&self, pass: &mut Pass, subject: &Subject) {
        let route = route(&self.path);
        match self.value {
            _ if pass.rule.redirected.contains(&route) || self.lost_outputs().is_empty() => {}
            None => mocks::rename(pass, subject, &route, &self.to),
            Some(_) => mocks::report(pass, subject, &route),
        }
    }

    fn old_paths(&self) -> Vec<Path> {
        vec![self.path.clone()]
    }

    fn properties(&self) -> Properties<'_> {
        Properties { fixes_syntax: true, ..Properties::default() }
    }

    fn shows_old_code(&self, _: Module, block: &Block) -> bool {
        self.path.last() != Some(&self.to) && sets(block, &self.path)
    }

    fn lost_outputs(&self) -> Vec<Path> {
        if self.path.last() == Some(&self.to) { Vec::new() } else { vec![route(&self.path)] }
    }
}

/// A string became a list. Only a literal shows which of the two it is.
fn change_form(pass: &mut Pass, file: File, owner: &Block, attribute: &Attribute, rename: &Rename) {
    let (value, place, name) = (&attribute.value, file.place(&attribute.span), code(&attribute.name));
    let is_old = match (&value.kind, pass.written_for) {
        _ if is_heredoc(file.document, value) => {
            let message = format!("{}: {name} has another type now, and is a heredoc.", address(owner));
            return pass.manual(place, message, "Convert it as `regrade rules explain` shows.");
        }
        (ExprKind::Text(_) | ExprKind::Template(_), _) => true,
        (ExprKind::List(_) | ExprKind::For(_) | ExprKind::Null, _) => false,
        (ExprKind::Call(function, _), _) if function == "split" => false,
        (_, WrittenFor::Unknown) => {
            let message = format!("{}: the code does not show which type {name} has.", address(owner));
            let remedy = "If it is still the old one, convert it as `regrade rules explain` shows.";
            return pass.manual(place, message, remedy);
        }
        (_, written_for) => written_for == WrittenFor::Old,
    };
    if is_old && let Some(mapping) = &rename.value {
        pass.map_value(file, value, mapping);
        pass.rewrote(place, format!("{}: {name} gets its new type.", address(owner)), None);
    }
}

/// Where the value changes form too, a reader would get something else under the new name.
pub fn rename_readers(pass: &mut Pass, subject: &Subject, route: &[String], to: &str, changes_value: bool) {
    let keeps_name = route.last().is_some_and(|name| name == to);
    for read in pass.readers(subject, route) {
        let (place, shown) = (read.place(), read.shown());
        if keeps_name && (read.is_ignore_entry || pass.is_new_code()) {
            continue;
        } else if changes_value && !read.is_ignore_entry {
            let remedy = format!("Read {} instead, and convert its value back where the old form is needed.", code(to));
            pass.manual(place, format!("{shown} reads an argument that is gone, or has another form."), remedy);
        } else if let Some(doubt) = read.doubt {
            let message =
                format!("{shown} names what is now {}. It stays as it is, because {}.", code(to), doubt.reason());
            pass.advise(place, pass.urgency(), message, "Use the new name, or pass that value under the old one.");
        } else if read.declaration().is_some_and(|declaration| declaration.is_beside(to)) {
            pass.report_lost_read(&read, &format!("Keep only {}.", code(to)));
        } else {
            let verb = if read.is_declaration { "becomes" } else { "now reads" };
            pass.edits(read.file).replace(read.name.clone(), read.renamed(to));
            pass.rewrote(place, format!("{shown} {verb} {}.", code(to)), None);
        }
    }
}
