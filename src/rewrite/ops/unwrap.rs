//! Updates references to a value that was a collection of one object and is now the object.
//!
//! `x[*]` turns an object into a list of one and null into an empty list, so it gives any reader the old shape.
//! Where the code takes the one element, that step is dropped instead.

use std::collections::HashSet;

use anyhow::Result;

use crate::codebase::{Address, File, Module};
use crate::finding::{Outcome, code};
use crate::hcl::{Block, Expr, ExprKind, Span, Step};
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, Properties, WrittenFor, has_item, mocks};
use crate::rewrite::paths::{Path, path};
use crate::rewrite::references::{Doubt, Read, Subject, reads};

/// A value that was a collection of at most one object is now that object.
#[derive(Debug)]
pub struct Unwrap {
    pub path: Path,
    pub presence: Presence,
}

/// When an object is there, compared with the collection that it replaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// Null where the collection was empty.
    Optional,
    /// Never null, and the collection was never empty.
    Always,
    /// The provider now fills it in where the collection was empty.
    Filled,
    /// It was a single block, which references already saw as an object.
    Unchanged,
    /// Only the new shape is known.
    Unknown,
}

pub fn parse_presence(fields: Fields) -> Result<Presence> {
    let choices = [
        ("optional", Presence::Optional),
        ("always", Presence::Always),
        ("filled", Presence::Filled),
        ("unchanged", Presence::Unchanged),
    ];
    fields.choice("presence", &choices)
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["presence"])?;
    Ok(Box::new(Unwrap { path: path(label), presence: parse_presence(fields)? }))
}

impl Operation for Unwrap {
    fn names(&self) -> Names {
        Names::handling([&self.path])
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        unwrap_readers(pass, subject, &self.path, self.presence);
    }

    fn update_mocks(&self, pass: &mut Pass, subject: &Subject) {
        if self.presence != Presence::Unchanged {
            mocks::unwrap(pass, subject, &self.path);
        }
    }

    fn properties(&self) -> Properties<'_> {
        Properties { changes_shape: true, fixes_syntax: true, ..Properties::default() }
    }

    fn shows_new_code(&self, module: Module, provider: &Address, subject: &Subject) -> bool {
        let takes_member = |read: &Read| read.is_strict(subject) && read.after.first().and_then(Step::name).is_some();
        self.presence != Presence::Unchanged
            && reads::readers(module, provider, subject, &self.path).iter().any(takes_member)
    }

    fn may_apply_to(&self, block: &Block) -> bool {
        has_item(block, &self.path[0])
    }
}

pub fn unwrap_readers(pass: &mut Pass, subject: &Subject, path: &[String], presence: Presence) {
    if presence == Presence::Unchanged {
        return;
    }
    let found = pass.trace(subject, path);
    let name = path.last().map_or("", String::as_str);
    for read in &found.reads {
        Reader { read, name, presence, shown: read.shown() }.update(pass);
    }
    if pass.is_new_code() {
        return;
    }
    for (file, expr) in &found.escapes {
        if presence == Presence::Unknown || !pass.escapes.insert((file.path, expr.span.start)) {
            continue;
        }
        let shown = file.shown(&expr.span);
        let message = format!("{shown} is handed on whole, and {} in it becomes one object.", code(name));
        let remedy = "Whatever reads that as a list must read it as an object.";
        pass.advise(file.place(&expr.span), Outcome::Note, message, remedy);
    }
    let traced: HashSet<*const Expr> = found.reads.iter().map(|read| std::ptr::from_ref(read.expr)).collect();
    let files = pass.module.files().filter(|file| file.document.text.contains(name));
    let mut suspects: Vec<(File, &Expr)> = files.flat_map(|file| untraced(file, name)).collect();
    suspects.retain(|(_, expr)| !traced.contains(&std::ptr::from_ref(*expr)));
    let leaks = |module: &Module| !reads::find(*module, pass.provider, subject, path).escapes.is_empty();
    if suspects.is_empty() || !pass.module.sharing_state().iter().any(leaks) {
        return;
    }
    for (file, expr) in suspects {
        let shown = file.shown(&expr.span);
        let message =
            format!("{shown} may read the changed {}; where its value comes from could not be traced.", code(name));
        pass.manual(file.place(&expr.span), message, "If it does, read it as one object, with no index.");
    }
}

struct Reader<'a> {
    read: &'a Read<'a>,
    name: &'a str,
    presence: Presence,
    shown: String,
}

impl Reader<'_> {
    fn update(&self, pass: &mut Pass) {
        let read = self.read;
        match read.after {
            _ if read.declaration().is_some_and(|it| matches!(it.type_name(), "list" | "set" | "tuple")) => {
                self.decline(pass, "is a collection", "Declare an object, and drop the index where it is read")
            }
            // Its readers see the variable's type, whatever the provider gives.
            _ if read.is_declaration || read.is_converted() => {}
            [] if read.is_ignore_entry => {}
            [] => self.update_whole(pass),
            [next, ..] if read.is_in_legacy_splat() && !next.is_dotted() => {
                if !pass.is_new_code() {
                    let problem = "puts a bracket after `.*`, where it picks an instance";
                    self.decline(pass, problem, "Index the resource itself");
                }
            }
            [next, ..] if next.is_splat() => {}
            [next, ..] if next.name().is_some() => self.note_new_shape(pass),
            [next, rest @ ..] if next.is_first_element() => {
                self.take_element(pass, std::slice::from_ref(&next.span), rest.is_empty(), 0)
            }
            _ if pass.is_new_code() => {}
            _ => self.decline(pass, "has an index that is not plainly 0", "Drop the index"),
        }
    }

    /// The attribute is used as a whole.
    fn update_whole(&self, pass: &mut Pass) {
        let read = self.read;
        let (span, mut outer, mut levels) = (&read.expr.span, read.expr, 0);
        let mut parents = read.parents.iter().rev().copied().peekable();
        let calls = |parent: &Expr, names: &[&str], inner: &Expr| matches!(&parent.kind, ExprKind::Call(name, arguments) if names.contains(&name.as_str()) && arguments[0].span == inner.span);
        if read.splat.is_none() {
            while let Some(conversion) = parents.next_if(|parent| calls(parent, &["tolist", "toset"], outer)) {
                (outer, levels) = (conversion, levels + 1);
            }
            let around = |end: usize, start: usize| [start..span.start, span.end..end];
            match parents.next().map(|parent| (parent, &parent.kind)) {
                Some((parent, _)) if calls(parent, &["one"], outer) => {
                    return self.take_element(pass, &around(parent.span.end, parent.span.start), false, levels + 1);
                }
                Some((parent, ExprKind::Call(_, arguments)))
                    if calls(parent, &["element"], outer) && arguments.get(1).is_some_and(Expr::is_zero) =>
                {
                    let is_last = !matches!(parents.next().map(|next| &next.kind), Some(ExprKind::Traversal(..)));
                    return self.take_element(pass, &around(parent.span.end, parent.span.start), is_last, levels + 1);
                }
                Some((_, ExprKind::Traversal(base, steps)))
                    if base.span == outer.span && steps[0].is_first_element() =>
                {
                    let spans = around(steps[0].span.end, outer.span.start);
                    return self.take_element(pass, &spans, steps.len() == 1, levels + 1);
                }
                Some((parent, _)) if calls(parent, &["lookup", "keys", "values"], outer) => {
                    return self.note_new_shape(pass);
                }
                Some((parent, _)) if calls(parent, &["length"], outer) && !pass.is_new_code() => {
                    if self.presence == Presence::Filled {
                        let problem = "is counted, but the provider now fills it in even where it is not set, and `length` would count its keys";
                        return self.decline(pass, problem, "Test the setting that configures it instead");
                    } else if self.presence == Presence::Unknown {
                        let problem = "is counted, and `length` of an object counts its keys";
                        return self.decline(pass, problem, "If it was a list, append `[*]`");
                    }
                }
                _ => {}
            }
        }
        // Only the old shape can be given to `tolist`.
        if levels > 0 || (pass.written_for == WrittenFor::Old && self.presence != Presence::Unknown) {
            self.keep_list(pass);
        } else if !pass.is_new_code() {
            let message =
                format!("{} is now one object, and the code does not show which shape it expects.", self.shown);
            pass.advise(read.place(), Outcome::Note, message, "If its readers expect a list, append `[*]`.");
        }
    }

    fn note_new_shape(&self, pass: &mut Pass) {
        pass.saw_new_shape |= self.read.doubt != Some(Doubt::Mixed);
    }

    /// Deletes `spans`, which pick the element. `levels` counts the parents that they belong to.
    fn take_element(&self, pass: &mut Pass, spans: &[Span], is_last: bool, levels: usize) {
        let read = self.read;
        if let Some(doubt) = read.doubt {
            let problem = format!("takes an element, and stays as it is because {}", doubt.reason());
            return self.decline(pass, &problem, "Drop the index");
        }
        let mut around = read.parents.iter().rev().skip(levels);
        let is_guarded = around.any(|parent| parent.is_call_to(&["try", "can"]));
        if is_last && is_guarded && self.presence != Presence::Always {
            let problem = "relies on an error to tell that it is not set, but is now null or filled in";
            return self.decline(pass, problem, "Drop the index and compare with `null`");
        }
        if spans.iter().any(|span| !read.file.document.comments_in(span).is_empty()) {
            return self.decline(pass, "has a comment in the part that must go", "Drop the index or conversion");
        }
        for span in spans {
            pass.edits(read.file).replace(span.clone(), "");
        }
        self.report(pass, format!("{} now reads {} as one object.", self.shown, code(self.name)));
    }

    fn keep_list(&self, pass: &mut Pass) {
        let read = self.read;
        if let Some(doubt) = read.doubt {
            let problem = format!("expects a list, and stays as it is because {}", doubt.reason());
            return self.decline(pass, &problem, "Append `[*]`");
        }
        if let Some(splat) = read.splat {
            pass.edits(read.file).replace(splat.span.clone(), "[*]");
        }
        pass.edits(read.file).insert(read.expr.span.end, "[*]");
        self.report(pass, format!("{} gets `[*]`, so that its readers still see a list.", self.shown));
    }

    fn report(&self, pass: &mut Pass, message: String) {
        let risk = self.presence == Presence::Filled && !self.read.is_ignore_entry;
        let risk = risk.then(|| {
            format!("Where {} is not set, this now reads the provider's defaults instead of nothing.", code(self.name))
        });
        pass.rewrote(self.read.place(), message, risk);
    }

    fn decline(&self, pass: &mut Pass, problem: &str, remedy: &str) {
        let remedy = format!("{remedy}: {} is now one object.", code(self.name));
        pass.manual(self.read.place(), format!("{} {problem}.", self.shown), remedy);
    }
}

/// Expressions that may take `name` for a list, of something that is not plainly a resource or a data source.
fn untraced<'a>(file: File<'a>, name: &str) -> Vec<(File<'a>, &'a Expr)> {
    let is_suspect = |expr: &&Expr| {
        let ExprKind::Traversal(_, steps) = &expr.kind else { return false };
        // These steps name a variable, a local or an output, not an attribute of its value.
        let own_steps = match expr.root_name() {
            Some("data" | "self") => steps.len(),
            Some("var" | "local") => 1,
            Some("module") => steps.iter().skip(1).position(|step| step.attribute().is_some()).map_or(0, |at| at + 2),
            Some(root) if root.contains('_') && steps[0].name() != Some(name) => steps.len(),
            _ => 0,
        };
        let at = steps.iter().skip(own_steps).position(|step| step.name() == Some(name));
        at.is_some_and(|at| steps.get(own_steps + at + 1).is_none_or(|next| next.name().is_none() && !next.is_splat()))
    };
    file.document.body.expressions().into_iter().filter(is_suspect).map(|expr| (file, expr)).collect()
}
