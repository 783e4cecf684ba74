//! Points the readers of an output at what took its place.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use globset::{Glob, GlobSet, GlobSetBuilder};

use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Block, Document, Expr, ExprKind, Span, Step, StepKind, substitute};
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, Properties, WrittenFor, mocks};
use crate::rewrite::paths::{Path, path};
use crate::rewrite::references::{Declaration, Doubt, Read, Reads, Subject, reads};
use crate::rewrite::template::{Certainty, Formula, Scope};

#[derive(Debug)]
pub struct Redirect {
    /// `*` stands for each element of a list.
    pub path: Path,
    /// An expression in which `new` is the resource.
    to: Formula,
    /// The old output is still there, with another meaning.
    pub stays_valid: bool,
    /// Which resources it is about.
    when: Option<Formula>,
    /// `when` holds only for code that the release refuses.
    shows_old: bool,
    /// The arguments that want the new meaning, so that a reader there stays.
    except_in: GlobSet,
    /// The arguments that want the old meaning, whichever release the code was written for.
    always_in: GlobSet,
}

impl Operation for Redirect {
    fn names(&self) -> Names {
        let mut names = Names { written: self.targets(), ..Names::handling([&self.path]) };
        names.add_formulas(&[], &self.when);
        names
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        let is_plain = |_: &Document, expr: &Expr| match &expr.kind {
            ExprKind::Call(function, arguments) if function == "toset" => {
                arguments.iter().all(|it| it.as_reference().is_some())
            }
            _ => expr.as_reference().is_some(),
        };
        let is_plain = self.to.parsed(is_plain).unwrap_or_default();
        let outputs = self.targets().into_iter().filter_map(|mut target| target.pop());
        outputs.map(|output| (self.path.clone(), Change::ReadAs { output, is_plain })).collect()
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        let written_for = if self.stays_valid && !self.shows_old { pass.written_for } else { WrittenFor::Old };
        if written_for == WrittenFor::New || (!self.stays_valid && !reads::may_be_read(pass.module, &self.path)) {
            return;
        }
        let found = self.trace(pass, subject);
        let (name, new) = (code(self.path.join(".")), code(self.to.0.replace("new.", "")));
        let remedy = format!("Read {new} instead.");
        for read in &found.reads {
            let (place, shown) = (read.place(), read.shown());
            if self.stays_valid && (read.is_ignore_entry || read.is_trigger() || stands_in(read, &self.except_in)) {
                continue;
            }
            if let Some(declaration) = read.declaration() {
                if written_for == WrittenFor::Old {
                    redeclare(pass, subject, self, read, declaration);
                }
            } else if written_for == WrittenFor::Unknown
                && !(read.declarations.is_empty() && stands_in(read, &self.always_in))
            {
                pass.unsure(place, format!("{shown} now means something else"), &remedy);
            } else if let Some(edits) = self.edits(read) {
                for (span, text) in edits {
                    pass.edits(read.file).replace(span, text);
                }
                pass.rewrote(place, format!("{shown} now reads {new}."), None);
            } else if let Some(doubt) = read.doubt {
                let change = if self.stays_valid { "now means something else" } else { pass.departure() };
                let message = format!(
                    "{shown} reads the {name} of {}, which {change}. It stays as it is, because {}.",
                    code(subject.key().1),
                    doubt.reason()
                );
                let remedy = format!("Read {new} instead, or pass that value in its place.");
                pass.manual(place, message, remedy);
            } else {
                let message = format!("{shown} reads {name} in a way that cannot be rewritten.");
                pass.manual(place, message, &remedy);
            }
        }
        if !self.stays_valid {
            return;
        }
        for (file, expr) in found.escapes {
            let (place, shown) = (file.place(&expr.span), file.shown(&expr.span));
            let change = format!("{shown} is handed on whole, and {name} in it now means something else");
            let remedy = format!("Have whatever reads it read {new} instead, or hand on only what is needed.");
            if written_for == WrittenFor::Unknown {
                pass.unsure(place, change, &remedy);
            } else {
                pass.advise(place, pass.urgency(), format!("{change}."), remedy);
            }
        }
    }

    fn properties(&self) -> Properties<'_> {
        Properties { is_about_outputs: true, redirected_route: Some(&self.path), ..Properties::default() }
    }

    fn update_mocks(&self, pass: &mut Pass, subject: &Subject) {
        if self.stays_valid && !self.shows_old && pass.written_for != WrittenFor::Old {
            return;
        }
        // A remote module goes on reading what is only deprecated.
        let has_remote_code = || pass.module.tree().iter().any(|module| !module.remote_sites().is_empty());
        match self.sibling() {
            Some(to) if self.stays_valid || (pass.is_clean_up() && has_remote_code()) => {
                mocks::copy(pass, subject, &self.path, &to);
            }
            Some(to) => mocks::rename(pass, subject, &self.path, &to),
            None if self.stays_valid => {}
            None => mocks::report(pass, subject, &self.path),
        }
    }

    fn lost_outputs(&self) -> Vec<Path> {
        if self.stays_valid { Vec::new() } else { vec![self.path.clone()] }
    }

    fn may_apply_to(&self, _: &Block) -> bool {
        false
    }
}

fn stands_in(read: &Read, arguments: &GlobSet) -> bool {
    !arguments.is_empty() && read.destination().is_some_and(|argument| arguments.is_match(argument))
}

fn argument_patterns(fields: Fields, key: &str) -> Result<GlobSet> {
    let mut patterns = GlobSetBuilder::new();
    for pattern in fields.texts(key)? {
        patterns.add(Glob::new(&pattern).with_context(|| fields.fault(&format!("{} is not a glob", code(&pattern))))?);
    }
    Ok(patterns.build()?)
}

/// A variable's type must let through what the updated readers read, and cannot ask for what is gone.
fn redeclare(pass: &mut Pass, subject: &Subject, redirect: &Redirect, read: &Read, own: Declaration) {
    let (place, shown, document) = (read.place(), read.shown(), read.file.document);
    let Some(target) = redirect.member(read) else {
        if !redirect.stays_valid {
            let new = code(redirect.to.0.replace("new.", ""));
            pass.report_lost_read(read, &format!("Declare what {new} needs instead, or pass that value in its place."));
        }
        return;
    };
    let mut is_still_needed = false;
    if redirect.stays_valid {
        let mut later = Vec::new();
        for module in pass.module.sharing_state() {
            let found = reads::find(module, pass.provider, subject, &redirect.path);
            is_still_needed |= !found.escapes.is_empty();
            later.extend(found.reads.into_iter().filter(|read| read.declarations.contains(&own)));
        }
        let is_updated = |read: &Read| redirect.edits(read).is_some() && !stands_in(read, &redirect.except_in);
        let has_reader = |of: Declaration| later.iter().any(|read| read.declarations.contains(&of) && is_updated(read));
        if !has_reader(own) {
            return;
        }
        is_still_needed |= !later.iter().all(|read| match read.declaration() {
            Some(declaration) => redirect.member(read).is_some() && has_reader(declaration),
            None => is_updated(read),
        });
    }
    if is_still_needed {
        let start = own.key.span.start;
        let starts_line = document.text[document.line_start(start)..start].trim().is_empty();
        let separator = if starts_line { document.newline() } else { ", " };
        pass.edits(read.file).insert(start, &format!("{target} = {}{separator}", document.source(&own.kind.span)));
        pass.rewrote(place, format!("{shown} is joined by {}.", code(target)), None);
    } else {
        pass.edits(read.file).replace(read.name.clone(), read.renamed(&target));
        pass.rewrote(place, format!("{shown} becomes {}.", code(target)), None);
    }
}

/// A string that takes the place of a whole interpolation needs no `${}` around it.
fn within_string(document: &Document, span: &Span, text: &str) -> Option<(Span, String)> {
    let string = Document::parse_expression(text).ok()?;
    let content = text.strip_prefix('"')?.strip_suffix('"')?;
    // A heredoc has no escapes.
    let is_plain = matches!(string.expression()?.kind, ExprKind::Template(_))
        && !content.contains(['\\', '~'])
        && !content.starts_with('{')
        && !content.ends_with(['$', '%']);
    let is_bare = document.text[..span.start].ends_with("${") && document.text[span.end..].starts_with('}');
    (is_plain && is_bare).then(|| (span.start - 2..span.end + 1, content.to_owned()))
}

impl Redirect {
    pub fn parse(fields: Fields, label: &str) -> Result<Self> {
        fields.allow(&["to", "stays_valid", "when", "shows_old", "except_in", "always_in"])?;
        let to = fields.formula("to").with_context(|| fields.missing("to"))?;
        let redirect = Self {
            path: path(label),
            to,
            stays_valid: fields.flag("stays_valid")?,
            when: fields.formula("when"),
            shows_old: fields.flag("shows_old")?,
            except_in: argument_patterns(fields, "except_in")?,
            always_in: argument_patterns(fields, "always_in")?,
        };
        let fault = "`to` is an expression that reads `new`, such as `new.name`";
        ensure!(!redirect.targets().is_empty(), fields.fault(fault));
        Ok(redirect)
    }

    /// The readers of the resources for which `when` holds.
    fn trace<'a>(&self, pass: &Pass<'a>, subject: &Subject) -> Reads<'a> {
        let mut found = pass.trace(subject, &self.path);
        let Some(when) = &self.when else { return found };
        if found.reads.is_empty() && found.escapes.is_empty() {
            return found;
        }
        // Where the readers of those resources stand, and the readers of the others.
        let (mut wanted, mut others) = (BTreeSet::new(), BTreeSet::new());
        let position = |file: File<'a>, expr: &Expr| (file.path, expr.span.start, expr.span.end);
        for module in pass.module.sharing_state() {
            for (file, block) in subject.blocks(module, pass.provider) {
                let holds = when.certainty(&Scope::new(module, file, block, block)) == Certainty::Holds;
                let only = block.labels.last().map(|name| (module.dir, name.as_str()));
                let own = reads::find_of(pass.module, pass.provider, subject, &self.path, only);
                let all = own.reads.iter().map(|read| (read.file, read.expr)).chain(own.escapes);
                if holds { &mut wanted } else { &mut others }.extend(all.map(|(file, expr)| position(file, expr)));
            }
        }
        found.escapes.retain(|(file, expr)| wanted.contains(&position(*file, expr)));
        found.reads.retain(|read| wanted.contains(&position(read.file, read.expr)));
        for read in &mut found.reads {
            if others.contains(&position(read.file, read.expr)) {
                read.doubt = Some(Doubt::Mixed);
            }
        }
        found
    }

    /// The one attribute that `to` reads, where that has the type of the old one.
    fn counterpart(&self) -> Option<String> {
        let keeps_type = self.to.parsed(|_, expr| matches!(expr.kind, ExprKind::Traversal(..) | ExprKind::Template(_)));
        let has_index = self.to.0.contains('[');
        match (&self.path[..], &self.targets().concat()[..]) {
            ([_], [target]) if keeps_type.unwrap_or_default() && !has_index => Some(target.clone()),
            _ => None,
        }
    }

    /// The name that `to` reads, where it is nothing but a path that ends beside the old one.
    fn sibling(&self) -> Option<String> {
        let ends_in_name = |_: &Document, expr: &Expr| Some(expr.as_reference()?.1.last()?.name().is_some());
        let mut target = self.targets().pop().filter(|_| self.to.parsed(ends_in_name).ok().flatten() == Some(true))?;
        let (name, (_, within)) = (target.pop()?, self.path.split_last()?);
        within.iter().filter(|step| *step != "*").eq(&target).then_some(name)
    }

    /// The member that a variable's type needs in place of this one, where it lacks it and can be given it.
    fn member(&self, read: &Read) -> Option<String> {
        let (declaration, target) = (read.declaration()?, self.counterpart()?);
        if read.doubt.is_some() || declaration.is_beside(&target) { None } else { Some(target) }
    }

    /// The names that `to` reads from the resource.
    fn targets(&self) -> Vec<Path> {
        fn visit(expr: &Expr) -> Vec<Path> {
            match expr.as_reference() {
                Some(("new", steps)) => vec![steps.iter().filter_map(Step::name).map(str::to_owned).collect()],
                _ => expr.children().into_iter().flat_map(visit).collect(),
            }
        }
        self.to.parsed(|_, expr| visit(expr)).unwrap_or_default()
    }

    pub fn edits(&self, read: &Read) -> Option<Vec<(Span, String)>> {
        let is_cut_off = !read.declarations.is_empty() && self.counterpart().is_none();
        if read.doubt.is_some() || read.is_declaration || is_cut_off {
            return None;
        }
        let (start, document) = (self.start(read)?, read.file.document);
        let form = |_: &Document, expr: &Expr| {
            // The reader's further steps would apply to each element of a splat.
            let is_open =
                !read.after.is_empty() && expr.as_reference().is_some_and(|(_, it)| it.iter().any(Step::is_splat));
            (expr.root_name() == Some("new") && !is_open, !expr.has_operator() && !is_open)
        };
        let (is_path, is_atom) = self.to.parsed(form).ok()?;
        let is_name = read.is_ignore_entry || read.is_trigger();
        let starts_entry = read.is_ignore_entry && start == read.expr.span.start;
        let is_key = !starts_entry && !document.source(&read.name).starts_with('.');
        let steps = match &self.targets()[..] {
            _ if is_path && !is_key => self.to.0["new".len()..].to_owned(),
            [target] if (is_path || is_name) && target.len() == 1 && self.path.len() == 1 => {
                return Some(vec![(read.name.clone(), read.renamed(&target[0]))]);
            }
            _ if is_key || is_name => return None,
            _ if let Some(splat) = read.splat => return self.for_each_instance(read, splat, start),
            _ => {
                let span = read.expr.span.start..read.name.end;
                let text = substitute(&self.to.0, "new", document.source(&(span.start..start)));
                if let Some(edit) = within_string(document, &span, &text) {
                    return Some(vec![edit]);
                }
                let is_alone = read.after.is_empty() && read.parents.is_empty();
                return Some(vec![(span, if is_atom || is_alone { text } else { format!("({text})") })]);
            }
        };
        let text = if start == read.expr.span.start { &steps[1..] } else { &steps[..] };
        let mut edits = vec![(start..read.name.end, text.to_owned())];
        // A bracket would end `.*`.
        if let Some(splat) = read.splat
            && matches!(splat.kind, StepKind::LegacySplat)
            && steps.contains('[')
        {
            if read.after.iter().any(|step| matches!(step.kind, StepKind::Index(_) | StepKind::Splat)) {
                return None;
            }
            edits.push((splat.span.clone(), "[*]".to_owned()));
        }
        Some(edits)
    }

    /// A splat can only take steps, so a `for` expression takes its place.
    fn for_each_instance(&self, read: &Read, splat: &Step, start: usize) -> Option<Vec<(Span, String)>> {
        let instances = read.file.source(&(read.expr.span.start..splat.span.start));
        let is_last = splat.span.end == start && read.after.is_empty();
        if !is_last || instances.contains('*') || read.file.document.is_legacy() {
            return None;
        }
        let text = format!("[for item in {instances}[*] : {}]", substitute(&self.to.0, "new", "item"));
        Some(vec![(read.expr.span.start..read.name.end, text)])
    }

    /// Where the path's first name stands, if all of the path is written in this one expression, with no splat.
    fn start(&self, read: &Read) -> Option<usize> {
        let ExprKind::Traversal(_, steps) = &read.expr.kind else {
            return (self.path.len() == 1).then_some(read.name.start);
        };
        let count = steps.iter().take_while(|step| step.span.end <= read.name.end).count();
        if read.is_ignore_entry {
            return (count + 1 == self.path.len()).then_some(read.expr.span.start);
        }
        let own = &steps[count.checked_sub(self.path.len())?..count];
        let fits = |(step, name): (&Step, &String)| {
            if name == "*" { step.is_first_element() } else { step.name() == Some(name) }
        };
        own.iter().zip(&self.path).all(fits).then(|| own[0].span.start)
    }
}
