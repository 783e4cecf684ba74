//! Points the readers of an output at what took its place.

use super::pack::Subject;
use super::pass::{Era, Pass};
use super::reads::{self, Read};
use super::template::Formula;
use crate::finding::{Outcome, code};
use crate::hcl::{Expr, ExprKind, Span, Step, StepKind, substitute};

#[derive(Debug)]
pub struct Redirect {
    /// `*` stands for each element of a list.
    pub path: Vec<String>,
    /// An expression in which `new` is the resource.
    pub to: Formula,
    /// The old output is still there, with another meaning.
    pub stays_valid: bool,
}

pub fn mend(pass: &mut Pass, subject: &Subject, redirect: &Redirect) {
    let era = if redirect.stays_valid { pass.era } else { Era::Old };
    if !redirect.stays_valid && !reads::may_be_read(pass.module, &redirect.path) {
        return;
    }
    let found = reads::find(pass.module, pass.provider, subject, &redirect.path);
    let (name, remedy) =
        (code(redirect.path.join(".")), format!("Read {} instead.", code(redirect.to.0.replace("new.", ""))));
    for read in found
        .reads
        .iter()
        .filter(|read| era != Era::New && !(redirect.stays_valid && (read.is_ignore_entry || read.is_trigger())))
    {
        let (place, shown) = (read.file.place(&read.expr.span), read.shown());
        match redirect.edits(read) {
            _ if era == Era::Unsure => pass.unsure(place, format!("{shown} now means something else"), &remedy),
            Some(edits) => {
                edits.into_iter().for_each(|(span, text)| pass.edits(read.file).replace(span, text));
                pass.rewrote(place, format!("{shown} now reads {}.", code(redirect.to.0.replace("new.", ""))), None);
            }
            None => pass.advise(
                place,
                Outcome::Manual,
                format!("{shown} reads {name} in a way that cannot be rewritten."),
                &remedy,
            ),
        }
    }
    for (file, expr) in found.escapes.iter().filter(|_| redirect.stays_valid && era != Era::New) {
        let message = format!(
            "{} is handed on whole, and {name} in it now means something else.",
            code(file.document.source(&expr.span))
        );
        pass.advise(file.place(&expr.span), Outcome::Note, message, &remedy);
    }
}

impl Redirect {
    /// The names that `to` reads from the resource.
    pub fn targets(&self) -> Vec<Vec<String>> {
        fn visit(expr: &Expr) -> Vec<Vec<String>> {
            match expr.as_reference() {
                Some(("new", steps)) => vec![steps.iter().filter_map(Step::name).map(str::to_owned).collect()],
                _ => expr.children().into_iter().flat_map(visit).collect(),
            }
        }
        self.to.parsed(|_, expr| visit(expr)).unwrap_or_default()
    }

    pub fn edits(&self, read: &Read) -> Option<Vec<(Span, String)>> {
        let (start, document) = (self.start(read)?, read.file.document);
        let (is_path, is_atom) = self
            .to
            .parsed(|_, expr| {
                (
                    expr.root_name() == Some("new"),
                    !matches!(expr.kind, ExprKind::Operation(_) | ExprKind::Conditional(_)),
                )
            })
            .ok()?;
        let is_name = read.is_ignore_entry || read.is_trigger();
        let starts_entry = read.is_ignore_entry && start == read.expr.span.start;
        let is_key = !starts_entry && !document.source(&read.name).starts_with('.');
        let steps = match &self.targets()[..] {
            _ if is_path && !is_key => self.to.0["new".len()..].to_owned(),
            [target] if (is_path || is_name) && target.len() == 1 && self.path.len() == 1 => {
                return Some(vec![(read.name.clone(), read.renamed(&target[0]))]);
            }
            _ if is_key || is_name || read.splat.is_some() => return None,
            _ => {
                let (span, text) = (
                    read.expr.span.start..read.name.end,
                    substitute(&self.to.0, "new", document.source(&(read.expr.span.start..start))),
                );
                let is_alone = read.after.is_empty() && read.parents.is_empty();
                return Some(vec![(span, if is_atom || is_alone { text } else { format!("({text})") })]);
            }
        };
        let mut edits = vec![(
            start..read.name.end,
            if start == read.expr.span.start { steps[1..].to_owned() } else { steps.clone() },
        )];
        // A bracket would end `.*`.
        if let Some(splat) =
            read.splat.filter(|splat| matches!(splat.kind, StepKind::LegacySplat) && steps.contains('['))
        {
            let has_bracket = read.after.iter().any(|step| matches!(step.kind, StepKind::Index(_) | StepKind::Splat));
            edits.push((!has_bracket).then(|| (splat.span.clone(), "[*]".to_owned()))?);
        }
        Some(edits)
    }

    /// Where the path's first name stands, if all of the path is written in this one expression, with no splat.
    fn start(&self, read: &Read) -> Option<usize> {
        let ExprKind::Traversal(_, steps) = &read.expr.kind else {
            return (self.path.len() == 1).then_some(read.name.start);
        };
        let count = steps.iter().take_while(|step| step.span.end <= read.name.end).count();
        if read.is_ignore_entry {
            return Some(read.expr.span.start).filter(|_| count + 1 == self.path.len());
        }
        let own = &steps[count.checked_sub(self.path.len())?..count];
        let fits = |(step, name): (&Step, &String)| {
            if name == "*" { step.is_first_element() } else { step.name() == Some(name) }
        };
        own.iter().zip(&self.path).all(fits).then(|| own[0].span.start)
    }
}
