//! Deletes a data source that looked up a policy's principal, and writes the principal that took its place.

use anyhow::Result;

use crate::codebase::{File, Module};
use crate::finding::code;
use crate::hcl::{Block, Expr, ExprKind, Span, Step, quoted};
use crate::rewrite::edit::delete;
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, Phase, Properties, address, other_parts};
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::template::{Declined, is_heredoc};

#[derive(Debug)]
struct ReplacePrincipal {
    old_type: String,
    new_type: String,
    name: String,
    otherwise: String,
}

type Edit<'a> = (File<'a>, Span, String);

/// One principal of a policy, which is the only one of its type there.
struct Principal {
    /// The word for its type, without quotes.
    kind: Span,
    /// With its quotes, if it is a string.
    name: Span,
}

pub fn parse(fields: Fields, _: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["old_type", "new_type", "name", "otherwise"])?;
    Ok(Box::new(ReplacePrincipal {
        old_type: fields.required("old_type")?,
        new_type: fields.required("new_type")?,
        name: fields.required("name")?,
        otherwise: fields.required("otherwise")?,
    }))
}

impl Operation for ReplacePrincipal {
    fn names(&self) -> Names {
        Names::handling([&Vec::new()])
    }

    /// The policy does change, and the proof should say so.
    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let (place, shown) = (file.place(&owner.span), address(owner));
        let edits = match self.plan(pass.module, owner) {
            Ok(edits) => edits,
            Err(problem) => {
                let message = format!("{shown} {}. It stays as it is, because {problem}.", pass.departure());
                return pass.advise(place, pass.urgency(), message, &self.otherwise);
            }
        };
        delete(file.document, pass.edits(file), &owner.span, None);
        if edits.is_empty() {
            return pass.changes.rewrote(place, format!("{shown} is deleted; nothing reads it."));
        }
        for (file, span, text) in edits {
            pass.edits(file).replace(span, text);
        }
        let (kind, name) = (code(&self.new_type), code(&self.name));
        pass.rewrote(
            place,
            format!("{shown} is deleted, and policies name the {kind} principal {name} instead."),
            None,
        );
    }

    fn properties(&self) -> Properties<'_> {
        Properties { phase: Phase::OwnPass { adds_types: false, updates_references: false }, ..Properties::default() }
    }

    fn fault_with(&self, subjects: &[Subject]) -> Option<&'static str> {
        let are_data = subjects.iter().all(|subject| matches!(subject, Subject::Data(_)));
        (!are_data).then_some("`replace_principal` is only for data sources")
    }

    fn shows_old_code(&self, _: Module, _: &Block) -> bool {
        true
    }
}

impl ReplacePrincipal {
    /// Every reference must be a principal, or the value of a local whose own references all are.
    fn plan<'a>(&self, module: Module<'a>, owner: &Block) -> Result<Vec<Edit<'a>>, Declined> {
        if module.files().any(|file| file.document.is_legacy()) {
            return Err("the code is still in Terraform 0.11".to_owned());
        }
        if other_parts(module, owner).next().is_some() || module.is_named_outside_hcl(&owner.labels.join(".")) {
            return Err("an override, JSON or test file names it".to_owned());
        }
        if let Some(block) = owner.body.blocks().next() {
            return Err(format!("its {} block would be lost", code(&block.kind)));
        }
        let is_other =
            |file: File, expr: &Expr| format!("{} is not plainly a policy's principal", file.shown(&expr.span));
        let mut edits = Vec::new();
        for (file, read) in references(module, "data", &owner.labels) {
            if let Some(Principal { kind, name }) = self.principal(file, read) {
                edits.extend([(file, kind, self.new_type.clone()), (file, name, quoted(&self.name))]);
                continue;
            }
            let holder = file.document.body.block_at(read.span.start).filter(|block| block.kind == "locals");
            let local = holder.and_then(|block| block.body.attributes().find(|it| is_name(file, &it.value, read)));
            let Some(local) = local.filter(|it| !module.is_named_outside_hcl(&format!("local.{}", it.name))) else {
                return Err(is_other(file, read));
            };
            edits.push((file, local.value.span.clone(), quoted(&self.name)));
            for (file, read) in references(module, "local", std::slice::from_ref(&local.name)) {
                let principal = self.principal(file, read).filter(|it| is_only(file, &it.name, read));
                edits.push((file, principal.ok_or_else(|| is_other(file, read))?.kind, self.new_type.clone()));
            }
        }
        Ok(edits)
    }

    /// The principal that `read` names: in a block, in an object, or in the JSON of a heredoc.
    fn principal(&self, file: File, read: &Expr) -> Option<Principal> {
        let top = file.document.body.block_at(read.span.start)?;
        if let Some(principal) = self.in_block(file, top, read) {
            return Some(principal);
        }
        for expr in top.body.expressions().into_iter().filter(|expr| expr.span.contains(&read.span.start)) {
            if let Some([(key, value)]) = expr.as_object()
                && let Some(principal) = self.pair(file, key, value, read)
            {
                return Some(principal);
            }
            if is_heredoc(file.document, expr) && expr.children().iter().any(|part| part.span == read.span) {
                return self.in_json(file, &expr.span, read);
            }
        }
        None
    }

    /// A block with just a type and a list of names.
    fn in_block(&self, file: File, block: &Block, read: &Expr) -> Option<Principal> {
        if let Some(nested) = block.body.block_at(read.span.start) {
            return self.in_block(file, nested, read);
        }
        let [first, second] = &block.body.items[..] else { return None };
        let (first, second) = (&first.as_attribute()?.value, &second.as_attribute()?.value);
        let (kind, names) = if first.as_list().is_some() { (second, first) } else { (first, second) };
        names.as_list().and(self.pair(file, kind, names, read))
    }

    fn pair(&self, file: File, kind: &Expr, names: &Expr, read: &Expr) -> Option<Principal> {
        let [name] = names.as_items() else { return None };
        if kind.as_text() != Some(&self.old_type) || !is_name(file, name, read) {
            return None;
        }
        let start = kind.span.start + file.source(&kind.span).find(&self.old_type)?;
        Some(Principal { kind: start..start + self.old_type.len(), name: name.span.clone() })
    }

    /// `{ "TYPE": "${read}" }`, where the string may be in a list of its own.
    fn in_json(&self, file: File, heredoc: &Span, read: &Expr) -> Option<Principal> {
        let text = &file.document.text;
        let start = heredoc.start + text[heredoc.start..read.span.start].rfind('"')?;
        let end = read.span.end + text[read.span.end..heredoc.end].find('"')? + 1;
        let (before, after) = (text[..start].trim_end(), text[end..].trim_start());
        let (before, after) = match before.strip_suffix('[') {
            Some(before) => (before.trim_end(), after.strip_prefix(']')?.trim_start()),
            None => (before, after),
        };
        let before = before.strip_suffix(':')?.trim_end().strip_suffix(&quoted(&self.old_type))?;
        let is_alone = before.trim_end().ends_with('{') && after.starts_with('}');
        let kind = before.len() + 1..before.len() + 1 + self.old_type.len();
        (is_alone && names_only_it(file, &(start..end), read)).then_some(Principal { kind, name: start..end })
    }
}

/// The expressions that start with `root` and these names.
fn references<'a>(module: Module<'a>, root: &str, names: &[String]) -> Vec<(File<'a>, &'a Expr)> {
    let mut found = Vec::new();
    for file in module.files() {
        for expr in file.document.body.expressions() {
            if let Some((first, steps)) = expr.as_reference()
                && first == root
                && steps.iter().take(names.len()).map(Step::name).eq(names.iter().map(|name| Some(name.as_str())))
            {
                found.push((file, expr));
            }
        }
    }
    found
}

/// Whether `value` is one string: `read`, or an ARN that is built around it.
fn is_name(file: File, value: &Expr, read: &Expr) -> bool {
    let is_single = read.as_reference().is_some_and(|(_, steps)| !steps.iter().any(Step::is_splat));
    let is_part = matches!(value.kind, ExprKind::Wrapped(_) | ExprKind::Template(_))
        && value.children().iter().any(|part| part.span == read.span);
    is_single && (value.span == read.span || is_part) && names_only_it(file, &value.span, read)
}

fn names_only_it(file: File, name: &Span, read: &Expr) -> bool {
    let text = file.source(name);
    is_only(file, name, read) || (text.starts_with("\"arn:") && !text.contains(['\n', ',']) && !text.contains("%{"))
}

fn is_only(file: File, name: &Span, read: &Expr) -> bool {
    *name == read.span || file.source(name) == format!("\"${{{}}}\"", file.source(&read.span))
}
