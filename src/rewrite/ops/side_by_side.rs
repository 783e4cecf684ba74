//! Joins an old argument with its successor where the code sets both, as a module that serves both does.

use crate::codebase::{File, Module, is_never_null};
use crate::finding::code;
use crate::hcl::{Attribute, Document, Expr, Item, substitute};
use crate::rewrite::edit::delete;
use crate::rewrite::operation::Pass;
use crate::rewrite::template::{Scope, is_heredoc, mapped};

pub struct Pair<'a> {
    old: &'a Attribute,
    new: &'a Attribute,
    /// An expression in which `old` is the old value.
    mapping: Option<&'a str>,
    keeps: Keeps,
}

#[derive(Clone, Copy, PartialEq)]
enum Keeps {
    Old,
    New,
    OldUnlessNull,
    NewUnlessNull,
}

impl<'a> Pair<'a> {
    /// `None` where both always have a value. Where the old one `replaces` the new, only it may come first.
    pub fn of(
        module: Module,
        file: File,
        [old, new]: [&'a Attribute; 2],
        mapping: Option<&'a str>,
        replaces: bool,
    ) -> Option<Self> {
        let document = file.document;
        let is_same = mapping.is_none() && file.source(&old.value.span) == file.source(&new.value.span);
        let is_awkward =
            |it: &&Attribute| is_heredoc(document, &it.value) || !document.comments_in(&it.value.span).is_empty();
        let keeps = if old.value.is_null() || is_same {
            Keeps::New
        } else if document.is_legacy() || [old, new].iter().any(is_awkward) {
            return None;
        } else if new.value.is_null() {
            Keeps::Old
        } else if !replaces && !is_never_null(module, file, &new.value) {
            Keeps::NewUnlessNull
        } else if !is_never_null(module, file, &old.value) {
            Keeps::OldUnlessNull
        } else {
            return None;
        };
        Some(Self { old, new, mapping, keeps })
    }

    /// Leaves only the new argument. Returns the risk, if there is one.
    pub fn join(&self, pass: &mut Pass, file: File) -> Option<String> {
        let document = file.document;
        let old = pass.edits(file).take(document, &self.old.value.span);
        let new = pass.edits(file).take(document, &self.new.value.span);
        let (tested, new_operand) = (operand(&self.old.value, &old), operand(&self.new.value, &new));
        let text = match (self.keeps, self.mapping) {
            (Keeps::New, _) => new,
            (Keeps::Old, None) => old,
            (Keeps::Old, Some(mapping)) => mapped(pass.module, file, mapping, &self.old.value, &old),
            (Keeps::NewUnlessNull, None) => format!("{new_operand} != null ? {new_operand} : {tested}"),
            (Keeps::NewUnlessNull, Some(mapping)) => {
                let old = mapped(pass.module, file, mapping, &self.old.value, &old);
                format!("{new_operand} != null ? {new_operand} : ({old})")
            }
            (Keeps::OldUnlessNull, None) => format!("{tested} != null ? {tested} : {new_operand}"),
            (Keeps::OldUnlessNull, Some(mapping)) => {
                format!("{tested} != null ? ({}) : {new_operand}", substitute(mapping, "old", &tested))
            }
        };
        pass.edits(file).replace(self.new.value.span.clone(), text);
        delete(document, pass.edits(file), &self.old.span, None);
        let first = match self.keeps {
            Keeps::Old | Keeps::New => return None,
            Keeps::OldUnlessNull => self.old,
            Keeps::NewUnlessNull => self.new,
        };
        Some(precedence(first))
    }
}

/// `result` is `text`, which a template wrote for the `taken` items. An argument that the block has too is taken as
/// well, if it is null, is the same, or can come first where it is not null. Returns the text and the risks.
pub fn join_successors<'a>(
    scope: &Scope<'a>,
    result: &Document,
    taken: &mut Vec<&'a Item>,
    mut text: String,
) -> (String, Vec<String>) {
    let (file, mut risks) = (scope.file, Vec::new());
    for new in result.body.items.iter().rev().filter_map(Item::as_attribute) {
        let Some(item) = scope.old.body.items_named(&new.name).next() else { continue };
        let Some(own) = item.as_attribute().filter(|_| !taken.iter().any(|it| std::ptr::eq(*it, item))) else {
            continue;
        };
        let (first, second) = (file.source(&own.value.span), result.source(&new.value.span));
        // To a module, null is not the same as leaving an input out.
        if scope.top.kind == "module" {
            continue;
        }
        if !own.value.is_null() && first != second {
            if first.contains('\n') || second.contains('\n') || is_never_null(scope.module, file, &own.value) {
                continue;
            }
            let (first, second) = (operand(&own.value, first), operand(&new.value, second));
            text.replace_range(new.value.span.clone(), &format!("{first} != null ? {first} : {second}"));
            risks.push(precedence(own));
        }
        taken.push(item);
    }
    (text, risks)
}

fn operand(value: &Expr, text: &str) -> String {
    if value.has_operator() { format!("({text})") } else { text.to_owned() }
}

fn precedence(first: &Attribute) -> String {
    format!("If both can have a value at once, that of {} now counts. Check that it did.", code(&first.name))
}
