//! `remove` deletes arguments that had no effect, and keeps their comments. `gone` deletes only a null, and reports
//! any other value.

use anyhow::Result;

use super::old_value::DirectRead;
use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Block, Expr, Item};
use crate::rewrite::edit::delete;
use crate::rewrite::operation::{
    Change, Condition, Fields, Names, Operation, Pass, Properties, address, other_parts, sets,
};
use crate::rewrite::paths::Path;
use crate::rewrite::references::{Read, Subject, route};
use crate::rewrite::template::{Scope, is_one_of};

/// Arguments that the old provider ignored, or that the new one has no setting for.
#[derive(Debug, Default)]
struct Remove {
    paths: Vec<Path>,
    /// Only where the value is literally `{}` or `[]`.
    only_empty: bool,
    /// Only where it is literally null. Anything else is for a person.
    only_null: bool,
    /// Another rule deals with the blocks that set it.
    only_unset: bool,
    /// Only with one of these literals, and with none of those.
    values: Vec<String>,
    unless: Vec<String>,
    /// Only beside these arguments, with these literals.
    beside: Vec<(String, String)>,
    condition: Condition,
    /// It is an output now, so its readers are left alone.
    stays_readable: bool,
    /// What its readers got where it was not set.
    was: Option<String>,
    reason: Option<String>,
    risk: Option<String>,
}

pub fn parse(fields: Fields, _: &str) -> Result<Box<dyn Operation>> {
    let keys = ["arguments", "only_empty", "values", "unless", "beside", "stays_readable", "was"];
    fields.allow(&[&keys[..], &["only_if", "otherwise", "reason", "risk"]].concat())?;
    Ok(Box::new(Remove {
        paths: fields.required_paths("arguments")?,
        only_null: false,
        only_unset: false,
        stays_readable: fields.flag("stays_readable")?,
        only_empty: fields.flag("only_empty")?,
        values: fields.literals("values")?,
        unless: fields.literals("unless")?,
        beside: fields.literal_pairs("beside")?,
        condition: Condition::parse(fields)?,
        was: fields.source("was"),
        reason: fields.text("reason")?,
        risk: fields.text("risk")?,
    }))
}

pub fn parse_gone(fields: Fields, _: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["paths", "remedy", "stays_readable", "only_unset", "was"])?;
    let condition = Condition { only_if: None, otherwise: Some(fields.required("remedy")?) };
    let (paths, stays_readable) = (fields.required_paths("paths")?, fields.flag("stays_readable")?);
    let (only_unset, was) = (fields.flag("only_unset")?, fields.source("was"));
    Ok(Box::new(Remove { paths, only_null: true, only_unset, stays_readable, was, condition, ..Remove::default() }))
}

impl Operation for Remove {
    fn names(&self) -> Names {
        let mut names = Names::handling(&self.paths);
        names.add_formulas(&self.paths[0][..self.paths[0].len() - 1], &self.condition.only_if);
        names
    }

    /// `gone` says nothing about any value other than null.
    fn expected_changes(&self) -> Vec<(Path, Change)> {
        let literals = (self.only_empty || !self.values.is_empty()).then(|| self.values.clone());
        if self.only_null { Vec::new() } else { Change::Leaves(literals).at_each(&self.paths) }
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        if self.only_unset {
            return;
        }
        for (holder, item) in self.paths.iter().flat_map(|path| owner.items_at(path)) {
            let (place, name) = (file.place(&item.span()), code(item.name()));
            let is_overridden = other_parts(pass.module, owner).any(|part| part.body.value(item.name()).is_some());
            let scope = Scope::new(pass.module, file, owner, holder);
            let checked = if self.holds_for(holder, item) { self.condition.check(&scope).ok() } else { None };
            let (reason, risk) = match checked {
                Some(_) if !self.is_gone() && is_overridden => {
                    let problem = "is also set through an override file, so deleting it would bring the other value in";
                    let message = format!("{}: {name} {problem}.", address(owner));
                    pass.manual(place, message, "Delete it in both places, or set it to null.");
                    continue;
                }
                _ if item.is_null() && self.is_gone() => ("it was null", None),
                Some(risk) => {
                    let reason = if self.only_empty { "it was empty" } else { "the old provider ignored it" };
                    (self.reason.as_deref().unwrap_or(reason), self.risk.clone().or(risk))
                }
                None => {
                    let change = if self.stays_readable && !pass.is_clean_up() {
                        "can no longer be set"
                    } else if self.only_null || pass.is_clean_up() {
                        pass.departure()
                    } else {
                        "is gone, and deleting it may change something"
                    };
                    let message = format!("{}: {name} {change}.", address(owner));
                    if let Some(remedy) = &self.condition.otherwise {
                        pass.advise(place, pass.urgency(), message, remedy);
                    }
                    continue;
                }
            };
            delete(file.document, pass.edits(file), &item.span(), None);
            pass.rewrote(place, format!("{}: {name} is deleted; {reason}.", address(owner)), risk);
        }
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        for path in &self.paths {
            if !self.is_gone() || self.stays_readable || pass.rule.redirected.contains(&route(path)) {
                continue;
            }
            let is_set = pass.blocks(subject).iter().any(|(_, block)| sets(block, path));
            let remedy = self.condition.otherwise.as_deref();
            for read in pass.readers(subject, &route(path)) {
                if !read.is_ignore_entry {
                    if !self.keep_value(pass, subject, path, &read) {
                        pass.report_lost_read(&read, remedy.unwrap_or("Use the expression that it was set to."));
                    }
                } else if self.only_unset {
                    if !read.top_block().is_some_and(|block| sets(block, path)) {
                        delete_entry(pass, &read);
                    }
                } else if (is_set && remedy.is_some()) || (self.only_null && pass.is_clean_up()) {
                    // While the argument stays, so does the reason to ignore it. A deprecated one still works, so
                    // without the entry a plan would undo what was set elsewhere.
                    let message = format!("{} {}.", read.shown(), pass.departure());
                    pass.advise(read.place(), pass.urgency(), message, "Delete the entry along with the argument.");
                } else {
                    delete_entry(pass, &read);
                }
            }
        }
    }

    /// Terraform ignores the key, and its readers are dealt with where they stand.
    fn update_mocks(&self, _: &mut Pass, _: &Subject) {}

    fn old_paths(&self) -> Vec<Path> {
        if self.is_gone() && !self.only_empty { self.paths.clone() } else { Vec::new() }
    }

    fn properties(&self) -> Properties<'_> {
        Properties {
            only_reports: self.only_null,
            remedy: if self.only_null { self.condition.otherwise.as_deref() } else { None },
            ..Properties::default()
        }
    }

    fn lost_outputs(&self) -> Vec<Path> {
        if self.stays_readable { Vec::new() } else { self.old_paths().iter().map(|path| route(path)).collect() }
    }
}

fn delete_entry(pass: &mut Pass, read: &Read) {
    let (document, span) = (read.file.document, &read.expr.span);
    let after = &document.text[span.end..];
    let comma = after.trim_start_matches([' ', '\t']).strip_prefix(',').map(|rest| after.len() - rest.len());
    let entry = span.start..span.end + comma.unwrap_or_default();
    let (lines, rest) = (document.lines_of(&entry), &document.text[entry.end..]);
    // Within a line, the last entry leaves the comma before it, which is allowed.
    let is_alone = document.line_start(lines.end) == lines.end;
    let deleted =
        if is_alone { lines } else { entry.start..entry.end + rest.len() - rest.trim_start_matches(' ').len() };
    pass.edits(read.file).replace(deleted, "");
    let message = format!("{} leaves `ignore_changes`, since the argument is gone.", read.shown());
    pass.rewrote(read.place(), message, None);
}

impl Remove {
    /// Otherwise it only clears away some values of an argument that stays.
    fn is_gone(&self) -> bool {
        let is_conditional = self.only_empty
            || self.condition.only_if.is_some()
            || self.values.len() + self.unless.len() + self.beside.len() > 0;
        self.condition.otherwise.is_some() || !is_conditional
    }

    /// Whether the reader could be given the value that it had. An argument that stays keeps its readers.
    fn keep_value<'a>(&self, pass: &mut Pass<'a>, subject: &Subject, path: &[String], read: &Read<'a>) -> bool {
        let Some(direct) = DirectRead::of(pass, subject, read) else { return false };
        for (holder, item) in direct.owner.items_at(path) {
            let scope = Scope::new(pass.module, direct.file, direct.owner, holder);
            let is_deleted = item.is_null() || (self.holds_for(holder, item) && self.condition.check(&scope).is_ok());
            if !is_deleted {
                return false;
            }
        }
        !pass.is_clean_up() && direct.replace(pass, self.was.as_deref())
    }

    fn holds_for(&self, holder: &Block, item: &Item) -> bool {
        let value = item.as_attribute().map(|attribute| &attribute.value);
        let is = |value: Option<&Expr>, literals: &[String]| value.is_some_and(|value| is_one_of(value, literals));
        !self.only_null
            && (!self.only_empty || value.is_some_and(Expr::is_empty))
            && (self.values.is_empty() || is(value, &self.values))
            && !is(value, &self.unless)
            && self.beside.iter().all(|(name, literal)| is(holder.body.value(name), std::slice::from_ref(literal)))
    }
}
