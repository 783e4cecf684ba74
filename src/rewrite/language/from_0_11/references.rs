//! References, which 0.11 read as one dotted name.

use std::rc::Rc;

use super::Scope;
use super::coercion::{Hil, Written};
use super::value::{Form, Kind, Leaf, Origin, Value};
use super::variables::modern_name;
use crate::codebase::{Fields, Type};
use crate::hcl::legacy::{Member, Term, TermKind};
use crate::hcl::{Span, is_identifier, quoted};

/// Chains of locals and variables are followed this far.
const MAX_DEPTH: usize = 48;
const REMOTE_STATE_ARGUMENTS: [&str; 5] = ["backend", "config", "defaults", "id", "workspace"];

impl<'a> Scope<'a> {
    /// `instance` picks one from a splat.
    pub fn reference(self, name: &str, instance: Option<&Written>, span: &Span) -> Written {
        let segments: Vec<&str> = name.split('.').collect();
        let plain = |text: &str, value: Value| Written::stored(text, value, span);
        match segments[..] {
            ["var", variable] => {
                self.check_name(&modern_name(variable), span);
                plain(&format!("var.{}", modern_name(variable)), self.variable(variable))
            }
            ["local", local] => {
                if !is_identifier(local) && self.local(local).is_none() {
                    self.check_name(local, span);
                }
                self.needs().read.insert((self.module.dir.to_owned(), local.to_owned()));
                let define = || {
                    let (scope, siblings, member) = self.local(local)?;
                    scope.value_of(member, siblings, &Type::Unknown)
                };
                plain(name, self.named(name, define))
            }
            ["module", call, output, ref rest @ ..] => {
                plain(&format!("module{}", steps(&[&[call, output], rest].concat())), self.output(call, output))
            }
            ["count", "index"] => {
                let is_counted = self.owner.is_some_and(|owner| self.is_counted(owner));
                // A call to a module has no owner, and may have a `count` today.
                if !is_counted && self.owner.is_some() {
                    self.note_only_0_11_accepts_this();
                }
                Written::new(if is_counted { name } else { "0" }, Leaf::number(true), Hil::Int, span)
            }
            ["terraform", _] => plain("terraform.workspace", Value::scalar(Kind::Text)),
            ["path", "cwd"] => plain(name, Value::scalar(Kind::Text)),
            ["path", which] => {
                plain(&format!("path{}", steps(&[which])), Leaf { origin: Origin::Path, ..Leaf::default() }.into())
            }
            ["self", ref path @ ..] => {
                self.attribute("self".to_owned(), self.owner.and_then(|owner| self.fields(owner)), path, span)
            }
            ["data", kind, label, ref path @ ..] => self.resource("data", [kind, label], path, instance, span),
            [kind, label, ref path @ ..] => self.resource("resource", [kind, label], path, instance, span),
            _ => plain(name, Form::Unknown.into()),
        }
    }

    pub fn index(self, [base, key]: &'a [Term; 2], span: &Span) -> Written {
        let key = self.term(key);
        // `a.*.b[0]` is the first of the list. `a[*].b[0]` would be the first of each `b`.
        if let TermKind::Reference(name) = &base.kind
            && name.contains(".*.")
        {
            return self.reference(name, Some(&self.as_number(key, Hil::Int)), span);
        }
        let mut base = self.term(base);
        let key = if base.value.has_list() {
            self.as_number(key, Hil::Int)
        } else {
            self.spell(&key);
            key
        };
        if base.value.has_set() {
            self.note_set(span);
            base.text = format!("tolist({})", base.text);
        }
        Written::stored(format!("{}[{}]", base.text, key.text), base.value.element(key.literal.as_deref()), span)
    }

    pub fn local(self, name: &str) -> Option<(Self, &'a [Member], &'a Member)> {
        let definition =
            |(scope, locals): (Self, &'a Member)| Some((scope, locals.value.members(), locals.value.member(name)?));
        self.declared_in(self.module, "locals", &[]).filter_map(definition).last()
    }

    /// The value that `address` has in this module, worked out once.
    fn named(self, address: &str, define: impl FnOnce() -> Option<Written>) -> Value {
        self.remembered(address, || define().map_or(Form::Unknown.into(), |written| written.value))
    }

    pub fn remembered(self, address: &str, define: impl FnOnce() -> Value) -> Value {
        let (round, key) = (&self.converter.round, (self.module.dir.to_owned(), address.to_owned()));
        if !round.named.borrow().contains_key(&key) {
            if round.depth.get() >= MAX_DEPTH {
                return Form::Unknown.into();
            }
            // Entered first, so that a cycle ends.
            round.named.borrow_mut().insert(key.clone(), (Form::Unknown.into(), false));
            let (saw_secret, depth) = (round.saw_secret.replace(false), round.depth.replace(round.depth.get() + 1));
            let value = define();
            round.depth.set(depth);
            round.named.borrow_mut().insert(key.clone(), (value, round.saw_secret.replace(saw_secret)));
        }
        let (value, is_secret) = round.named.borrow()[&key].clone();
        round.saw_secret.set(round.saw_secret.get() || is_secret);
        value
    }

    fn output(self, call: &str, name: &str) -> Value {
        let callee = self.module.callee(call).filter(|callee| self.converter.dirs.contains(callee.dir));
        let outputs = callee.into_iter().flat_map(|callee| self.declared_in(callee, "output", &[name]));
        let Some((scope, output)) = outputs.last() else { return Form::Unknown.into() };
        let define = || scope.value_of(output.value.member("value")?, output.value.members(), &Type::Unknown);
        scope.named(&format!("output.{name}"), define)
    }

    /// In any of the files that declare it.
    fn is_counted(self, resource: &'a Member) -> bool {
        let labels: Vec<&str> = resource.labels.iter().map(|label| label.name.as_str()).collect();
        self.declared_in(self.module, resource.name(), &labels).any(|(_, block)| block.value.member("count").is_some())
    }

    fn resource(
        self,
        kind: &'a str,
        labels: [&str; 2],
        path: &[&str],
        instance: Option<&Written>,
        span: &Span,
    ) -> Written {
        let block = self.declared_in(self.module, kind, &labels).map(|(_, block)| block).next();
        // A declaration reports its own name.
        for label in labels.iter().take(if block.is_some() { 1 } else { 2 }) {
            self.check_name(label, span);
        }
        let is_counted = block.is_some_and(|block| self.is_counted(block));
        let address = format!("{}{}", if kind == "data" { "data." } else { "" }, labels.join("."));
        let (picked, path) = match path {
            ["count"] => {
                self.note_only_0_11_accepts_this();
                let text = if is_counted { format!("length({address})") } else { "1".to_owned() };
                return Written::new(text, Leaf::number(true), Hil::Int, span);
            }
            ["*", rest @ ..] => match instance {
                Some(instance) => (is_counted.then_some(instance.text.as_str()), rest),
                None => (Some("*"), rest),
            },
            [number, rest @ ..] if number.parse::<usize>().is_ok() => (is_counted.then_some(*number), rest),
            _ if is_counted => {
                self.note_only_0_11_accepts_this();
                self.rewrote(span, format!("{} gets `[0]`, since it has a `count`.", self.shown(span)));
                (Some("0"), path)
            }
            _ => (None, path),
        };
        let mut text = picked.map_or(address.clone(), |index| format!("{address}[{index}]"));
        let is_output = path.first().is_some_and(|name| !REMOTE_STATE_ARGUMENTS.contains(name));
        if labels[0] == "terraform_remote_state" && is_output {
            self.note_only_0_11_accepts_this();
            text += ".outputs";
        }
        let written = self.attribute(text, block.and_then(|block| self.fields(block)), path, span);
        if picked == Some("*") { Written { value: written.value.listed(), ..written } } else { written }
    }

    fn attribute(self, mut text: String, fields: Option<Rc<Fields>>, path: &[&str], span: &Span) -> Written {
        let top = fields.and_then(|fields| fields.get(*path.first()?).cloned());
        let is_id = path == ["id"] && !text.ends_with(".outputs");
        let mut kind = top.as_ref().map_or(if is_id { &Type::Text } else { &Type::Unknown }, |field| &field.kind);
        let mut is_secret = top.as_ref().is_some_and(|field| field.is_sensitive);
        text += &steps(&path[..path.len().min(1)]);
        for (position, segment) in path.iter().enumerate().skip(1) {
            match kind {
                // A key may have dots in it.
                Type::Map(element) if position + 1 < path.len() && !matches!(**element, Type::Object(_)) => {
                    (text, kind) = (format!("{text}[{}]", quoted(&path[position..].join("."))), element);
                    break;
                }
                Type::Set(_) if !text.contains("[*]") => {
                    self.note_set(span);
                    text = format!("tolist({text})");
                }
                _ => {}
            }
            text += &steps(&[segment]);
            kind = match kind {
                Type::Object(fields) => {
                    is_secret |= fields.get(*segment).is_some_and(|field| field.is_sensitive);
                    fields.get(*segment).map_or(&Type::Unknown, |field| &field.kind)
                }
                collection => collection.element(),
            };
        }
        self.converter.round.saw_secret.update(|saw| saw || is_secret);
        Written::stored(text, Value::of_type(kind), span)
    }

    fn note_set(self, span: &Span) {
        let message =
            format!("{} takes an element of a set, whose order is not the one that 0.11 gave it.", self.shown(span));
        self.review(span, message, "If the set can have several elements, check the result in the plan.");
    }
}

fn steps(segments: &[&str]) -> String {
    let step = |segment: &&str| match segment.parse::<usize>() {
        Ok(index) if index.to_string() == *segment => format!("[{index}]"),
        _ if is_identifier(segment) => format!(".{segment}"),
        _ if *segment == "*" => "[*]".to_owned(),
        _ => format!("[{}]", quoted(segment)),
    };
    segments.iter().map(step).collect()
}
