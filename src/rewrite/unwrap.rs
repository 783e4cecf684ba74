//! Mends references to a value that was a collection of one object and is now the object.
//!
//! `x[*]` turns an object into a list of one and null into an empty list, so it gives any reader the old shape.
//! Where the code takes the one element, that step is dropped instead.

use super::pack::{Presence, Subject};
use super::pass::{Era, Pass};
use super::reads::{self, Read};
use crate::codebase::File;
use crate::finding::{Outcome, code};
use crate::hcl::{Block, Expr, ExprKind, Span, StepKind};

pub fn mend(pass: &mut Pass, subject: &Subject, path: &[String], presence: Presence) {
    let found = reads::find(pass.module, pass.provider, subject, path);
    let name = path.last().map_or("", String::as_str);
    for read in &found.reads {
        Site { read, name, presence, shown: code(read.file.document.source(&read.expr.span)) }.mend(pass);
    }
    if found.escapes.is_empty() || pass.era == Era::New {
        return;
    }
    for (file, expr) in &found.escapes {
        let message = format!(
            "{} is handed on whole, and {} in it becomes one object.",
            code(file.document.source(&expr.span)),
            code(name)
        );
        pass.advise(
            file.place(&expr.span),
            Outcome::Note,
            message,
            format!("Whatever reads {} from it must drop the index.", code(format!("{name}[0]"))),
        );
    }
    for (file, expr) in
        pass.module.tree().into_iter().flat_map(|module| module.files()).flat_map(|file| untraced(file, name))
    {
        if !found.reads.iter().any(|read| std::ptr::eq(read.expr, expr)) {
            let message = format!(
                "{} may read the changed {}; where its value comes from could not be traced.",
                code(file.document.source(&expr.span)),
                code(name)
            );
            pass.advise(file.place(&expr.span), Outcome::Manual, message, "If it does, drop the index.");
        }
    }
}

struct Site<'r, 'a> {
    read: &'r Read<'a>,
    name: &'r str,
    presence: Presence,
    shown: String,
}

impl<'a> Site<'_, 'a> {
    fn mend(&self, pass: &mut Pass<'a>) {
        let read = self.read;
        let in_legacy_splat = read.splat.is_some_and(|splat| matches!(splat.kind, StepKind::LegacySplat));
        match read.after {
            [] if read.is_ignore_entry => {}
            [] => self.mend_whole(pass),
            [next, ..]
                if in_legacy_splat && !matches!(next.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_)) =>
            {
                if pass.era != Era::New {
                    self.decline(
                        pass,
                        "puts a bracket after `.*`, where it picks an instance",
                        "Index the resource itself",
                    );
                }
            }
            [next, ..] if next.is_splat() => {}
            [next, ..] if next.name().is_some() => pass.saw_new_shape = true,
            [next, rest @ ..] if next.is_first_element() => {
                self.take_element(pass, std::slice::from_ref(&next.span), rest.is_empty(), 0)
            }
            _ if pass.era == Era::New => {}
            _ => self.decline(pass, "has an index that is not plainly 0", "Drop the index"),
        }
    }

    /// The attribute is used as a whole.
    fn mend_whole(&self, pass: &mut Pass<'a>) {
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
                    return self.take_element(
                        pass,
                        &around(steps[0].span.end, outer.span.start),
                        steps.len() == 1,
                        levels + 1,
                    );
                }
                Some((parent, _)) if calls(parent, &["lookup", "keys", "values"], outer) => {
                    return pass.saw_new_shape = true;
                }
                Some((parent, _))
                    if calls(parent, &["length"], outer)
                        && self.presence == Presence::Filled
                        && pass.era != Era::New =>
                {
                    let problem = "is counted, but the provider now fills it in even where it is not set, and `length` would count its keys";
                    return self.decline(pass, problem, "Test the setting that configures it instead");
                }
                _ => {}
            }
        }
        // Only the old shape can be given to `tolist`.
        match if levels > 0 { Era::Old } else { pass.era } {
            Era::Old => self.keep_list(pass),
            Era::Unsure => {
                let message =
                    format!("{} is now one object, and the code does not show which shape it expects.", self.shown);
                pass.advise(
                    self.read.file.place(span),
                    Outcome::Note,
                    message,
                    "If its readers expect a list, append `[*]`.",
                );
            }
            Era::New => {}
        }
    }

    /// Deletes `spans`, which pick the element. `levels` counts the parents that they belong to.
    fn take_element(&self, pass: &mut Pass<'a>, spans: &[Span], is_last: bool, levels: usize) {
        let read = self.read;
        let mut around = read.parents.iter().rev().skip(levels);
        let is_guarded =
            around.any(|parent| matches!(&parent.kind, ExprKind::Call(name, _) if name == "try" || name == "can"));
        if is_last && is_guarded && self.presence != Presence::Always {
            return self.decline(
                pass,
                "relies on an error to tell that it is not set, but is now null or filled in",
                "Drop the index and compare with `null`",
            );
        }
        if spans.iter().any(|span| !read.file.document.comments_in(span).is_empty()) {
            return self.decline(pass, "has a comment in the part that must go", "Drop the index or conversion");
        }
        spans.iter().for_each(|span| pass.edits(read.file).replace(span.clone(), ""));
        self.report(pass, format!("{} now reads {} as one object.", self.shown, code(self.name)));
    }

    fn keep_list(&self, pass: &mut Pass<'a>) {
        let read = self.read;
        if let Some(splat) = read.splat {
            pass.edits(read.file).replace(splat.span.clone(), "[*]");
        }
        pass.edits(read.file).insert(read.expr.span.end, "[*]");
        self.report(pass, format!("{} gets `[*]`, so that its readers still see a list.", self.shown));
    }

    fn report(&self, pass: &mut Pass<'a>, message: String) {
        let risk = self.presence == Presence::Filled && !self.read.is_ignore_entry;
        let risk = risk.then(|| {
            format!("Where {} is not set, this now reads the provider's defaults instead of nothing.", code(self.name))
        });
        pass.rewrote(self.read.file.place(&self.read.expr.span), message, risk);
    }

    fn decline(&self, pass: &mut Pass<'a>, problem: &str, remedy: &str) {
        let remedy = format!("{remedy}: {} is now one object.", code(self.name));
        pass.advise(
            self.read.file.place(&self.read.expr.span),
            Outcome::Manual,
            format!("{} {problem}.", self.shown),
            remedy,
        );
    }
}

/// Expressions that take `name[0]` of something that is not plainly a resource or a data source.
fn untraced<'a>(file: File<'a>, name: &str) -> Vec<(File<'a>, &'a Expr)> {
    let mut blocks: Vec<&Block> = file.document.body.blocks().collect();
    let mut pending: Vec<&Expr> = Vec::new();
    while let Some(block) = blocks.pop() {
        blocks.extend(block.body.blocks().filter(|nested| nested.kind != "lifecycle"));
        pending.extend(block.body.attributes().map(|attribute| &attribute.value));
    }
    let mut found = Vec::new();
    while let Some(expr) = pending.pop() {
        pending.extend(expr.children());
        let ExprKind::Traversal(_, steps) = &expr.kind else { continue };
        let is_address = expr.root_name().is_some_and(|root| {
            root == "data" || root == "self" || (root.contains('_') && steps[0].name() != Some(name))
        });
        if !is_address && steps.windows(2).any(|pair| pair[0].name() == Some(name) && pair[1].is_first_element()) {
            found.push((file, expr));
        }
    }
    found
}
