//! Reports the values that no longer suit an input's type, and the keys in them that the new release would ignore
//! without a word.

use std::collections::BTreeSet;

use super::release::Judged;
use super::renames::Difference;
use super::shape::{Code, ResourceNames};
use crate::codebase::{File, Module, default_of, without_optional};
use crate::finding::code;
use crate::hcl::{Block, Expr, ExprKind, Step};
use crate::rewrite::operation::{Pass, address};
use crate::rewrite::references::MAX_DEPTH;

/// For a call whose inputs have their new names.
pub fn report_members(pass: &mut Pass, (file, call): (File, &Block), difference: &Difference, judged: &Judged) {
    let (read_before, read_now) = (names_read(difference.old.module), names_read(difference.new.module));
    for attribute in call.body.attributes() {
        let Some(input) = difference.new.inputs.get(attribute.name.as_str()) else { continue };
        let was = difference.inputs.iter().find(|(_, now)| **now == attribute.name).map(|(was, _)| *was);
        let earlier = difference.old.inputs.get(was.unwrap_or(&attribute.name));
        let text = |kind: Option<Code>| kind.map(|kind| kind.shape(&ResourceNames::new()).text);
        let mut check = Check {
            pass,
            call,
            judged,
            read_before: &read_before,
            read_now: &read_now,
            is_retyped: earlier.is_some_and(|earlier| text(earlier.kind) != text(input.kind)),
        };
        let kinds = [earlier.and_then(|earlier| earlier.kind), input.kind].map(|kind| Some(kind?.expr));
        check.value(&format!("var.{}", attribute.name), Code { file, expr: &attribute.value }, kinds, 0);
    }
}

struct Check<'c, 'p> {
    pass: &'c mut Pass<'p>,
    call: &'c Block,
    judged: &'c Judged,
    read_before: &'c BTreeSet<&'c str>,
    read_now: &'c BTreeSet<&'c str>,
    is_retyped: bool,
}

/// A value's type in the old release and in the new one, where they give it one.
type Kinds<'k> = [Option<&'k Expr>; 2];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Single,
    List,
    Map,
}

impl Check<'_, '_> {
    /// `path` has a `*` for each key of a map and each element of a list.
    fn value(&mut self, path: &str, value: Code, kinds: Kinds, depth: usize) {
        if depth == MAX_DEPTH {
            return;
        }
        let (kinds, module) = (kinds.map(|kind| kind.map(without_optional)), self.pass.module);
        let (written, wanted) = (form_of_value(value.expr), kinds[1].and_then(form_of_type));
        let parts = sources(module, value);
        // Where the code does not show the form, it is the old one, unless a pack has converted it.
        let is_untouched = parts.is_empty() && !value.expr.is_null() && !self.is_judged(path);
        let was = kinds[0].and_then(form_of_type).filter(|_| is_untouched);
        if let (true, Some(has), Some(wanted)) = (self.is_retyped, written.or(was), wanted)
            && has != wanted
        {
            let message = format!("{}: {} must now be {}.", address(self.call), shown(path), wanted.name());
            let remedy = "Give it the form that the module's documentation shows.";
            return self.pass.manual(value.file.place(&value.expr.span), message, remedy);
        }
        for part in parts {
            self.value(path, part, kinds, depth + 1);
        }
        let elements = kinds.map(|kind| kind?.only_argument(&["list", "set", "map"]));
        match &value.expr.kind {
            ExprKind::List(items) => {
                for expr in items {
                    self.value(&format!("{path}.*"), Code { expr, ..value }, elements, depth + 1);
                }
            }
            ExprKind::For(each) => {
                self.value(&format!("{path}.*"), Code { expr: &each.value, ..value }, elements, depth + 1);
            }
            ExprKind::Object(members) => {
                for (key, expr) in members {
                    self.member(path, Code { expr: key, ..value }, expr, kinds, depth + 1);
                }
            }
            _ => {}
        }
    }

    fn member(&mut self, within: &str, key: Code, expr: &Expr, kinds: Kinds, depth: usize) {
        let (value, objects) = (Code { expr, ..key }, kinds.map(|kind| kind?.only_argument(&["object"])));
        let elements = kinds.map(|kind| kind?.only_argument(&["map"]));
        let (Some(name), None) = (key.expr.as_text(), elements[1]) else {
            // In a map of strings, the module may still look keys up.
            let is_flat = elements[1].is_some_and(|element| form_of_type(element) != Some(Form::Map));
            return match key.expr.as_text().filter(|name| is_flat && self.is_no_longer_read(name)) {
                Some(name) if expr.as_object().is_none() && !within.ends_with("tags") => {
                    self.ignored(within, name, key)
                }
                _ => self.value(&format!("{within}.*"), value, elements, depth),
            };
        };
        let had_effect = objects[0].is_none_or(|old| old.member(name).is_some()) && self.read_before.contains(name);
        let is_ignored = match objects[1] {
            Some(new) => new.member(name).is_none(),
            None => !self.read_now.contains(name) && expr.as_object().is_none(),
        };
        if had_effect && is_ignored && !expr.is_null() {
            return self.ignored(within, name, key);
        }
        let is_own_name = objects[1].is_none() && !self.read_now.contains(name);
        let inner = [0, 1].map(|side| objects[side].and_then(|object| object.member(name)).or(elements[side]));
        self.value(&format!("{within}.{}", if is_own_name { "*" } else { name }), value, inner, depth);
    }

    fn is_judged(&self, path: &str) -> bool {
        self.judged.contains(&path.replace(".*", ""))
    }

    fn is_no_longer_read(&self, name: &str) -> bool {
        self.read_before.contains(name) && !self.read_now.contains(name)
    }

    fn ignored(&mut self, within: &str, name: &str, key: Code) {
        if !self.is_judged(&format!("{within}.{name}")) {
            let (call, release) = (address(self.call), self.pass.release.since);
            let message =
                format!("{call}: release {release} ignores {} in {}, with no error.", code(name), shown(within));
            let remedy = "Look in the module's upgrade guide for what took its place.";
            self.pass.manual(key.file.place(&key.expr.span), message, remedy);
        }
    }
}

/// The expressions that a value, or each of its members, comes from.
fn sources<'a>(module: Module<'a>, value: Code<'a>) -> Vec<Code<'a>> {
    let here = |expr| Code { expr, ..value };
    let elsewhere = match &value.expr.kind {
        ExprKind::Wrapped(inner) => return vec![here(inner)],
        ExprKind::Conditional(parts) => return parts[1..].iter().map(here).collect(),
        ExprKind::Call(_, parts) if value.expr.is_call_to(&["merge", "concat", "try", "coalesce"]) => {
            return parts.iter().map(here).collect();
        }
        _ => match value.expr.as_reference() {
            Some(("local", [step])) => step.name().and_then(|name| module.local(name)),
            _ => default_of(module, value.expr),
        },
    };
    elsewhere.map(|(file, expr)| Code { file, expr }).into_iter().collect()
}

/// Every name that the module's code reads from some object.
fn names_read(module: Module<'_>) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for expr in module.tree().into_iter().flat_map(Module::files).flat_map(|file| file.document.body.expressions()) {
        match &expr.kind {
            ExprKind::Traversal(_, steps) => {
                let is_declared = matches!(expr.as_reference(), Some(("var" | "local", _)));
                names.extend(steps.iter().skip(usize::from(is_declared)).filter_map(Step::name));
            }
            ExprKind::Call(name, arguments) if name == "lookup" => {
                names.extend(arguments.get(1).and_then(Expr::as_text))
            }
            _ => {}
        }
    }
    names
}

fn form_of_type(kind: &Expr) -> Option<Form> {
    let (ExprKind::Call(name, _) | ExprKind::Variable(name)) = &kind.kind else { return None };
    match name.as_str() {
        "string" | "number" | "bool" => Some(Form::Single),
        "list" | "set" | "tuple" => Some(Form::List),
        "map" | "object" => Some(Form::Map),
        _ => None,
    }
}

fn form_of_value(value: &Expr) -> Option<Form> {
    match &value.kind {
        ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Template(_) => Some(Form::Single),
        ExprKind::List(_) => Some(Form::List),
        ExprKind::Object(_) => Some(Form::Map),
        ExprKind::For(each) => Some(if each.key.is_some() { Form::Map } else { Form::List }),
        _ => None,
    }
}

impl Form {
    fn name(self) -> &'static str {
        match self {
            Self::Single => "a single value",
            Self::List => "a list",
            Self::Map => "a map or an object",
        }
    }
}

fn shown(path: &str) -> String {
    code(path.trim_start_matches("var."))
}
