//! Has a call follow the inputs that are gone, renamed or newly required, or that have another default.

use ::hcl::Value;

use super::release::{Input, Judged};
use super::renames::Difference;
use super::shape::{Code, ResourceNames};
use crate::codebase::{CALL_ARGUMENTS, Called, File, certain_inputs, is_override};
use crate::finding::code;
use crate::hcl::{Attribute, Block, ExprKind, constant_text};
use crate::rewrite::edit::delete;
use crate::rewrite::edit::settings::append_argument;
use crate::rewrite::operation::{Pass, address, other_parts};

const USED_DIFFERENTLY: &str = "The new release does not use it in quite the same way. Check the plan.";

/// `old` is the old release under the call as it was before any pack edited it.
pub fn update_inputs<'d>(
    pass: &mut Pass,
    (file, call): (File, &Block),
    difference: &Difference<'d>,
    old: &Called<'d>,
    judged: &Judged,
) {
    let mut given = certain_inputs(pass.module, file, call);
    for (was, now) in &difference.inputs {
        let value = given.remove(*was);
        given.extend(value.map(|value| (now.to_string(), value)));
    }
    let update = Update { file, call, difference, old, new: Called::new(difference.new.module, &given) };
    let is_open = |name: &str| !judged.contains(&format!("var.{name}"));
    for attribute in call.body.attributes().filter(|attribute| !CALL_ARGUMENTS.contains(&attribute.name.as_str())) {
        if !difference.new.inputs.contains_key(attribute.name.as_str()) {
            update.follow_gone(pass, attribute, is_open(&attribute.name));
        }
    }
    if is_override(file.path) {
        return;
    }
    for (name, input) in &difference.new.inputs {
        let was = difference.inputs.iter().find(|(_, now)| *now == name).map_or(*name, |(was, _)| was);
        let is_set = |part: &Block| part.body.has(name) || part.body.has(was);
        let is_unset = !is_set(call) && !other_parts(pass.module, call).any(is_set);
        if is_unset && (input.default.is_none() || (is_open(name) && is_open(was))) {
            update.keep_value(pass, (name, input), was);
        }
    }
}

struct Update<'u, 'd> {
    file: File<'u>,
    call: &'u Block,
    difference: &'u Difference<'d>,
    old: &'u Called<'d>,
    new: Called<'d>,
}

impl Update<'_, '_> {
    /// What a pack has left as it is may only be reported.
    fn follow_gone(&self, pass: &mut Pass, attribute: &Attribute, may_edit: bool) {
        let (file, difference, name) = (self.file, self.difference, attribute.name.as_str());
        let (place, subject) = (file.place(&attribute.span), format!("{}: {}", address(self.call), code(name)));
        let release = pass.release.since;
        let Some(input) = difference.old.inputs.get(name).filter(|_| may_edit) else {
            let remedy = "Look in the module's upgrade guide for what took its place.";
            return pass.manual(place, format!("{subject} is not an input of release {release}."), remedy);
        };
        if let Some(new) = difference.inputs.get(name).filter(|new| !self.call.body.has(new)) {
            pass.edits(file).replace(attribute.name_span.clone(), *new);
            let risk = (!difference.is_used_alike(name)).then(|| USED_DIFFERENTLY.to_owned());
            return pass.rewrote(
                place,
                format!("{subject} becomes {}, which feeds the same argument.", code(new)),
                risk,
            );
        }
        let value = Code { file, expr: &attribute.value }.constant();
        let (reason, risk) = if !difference.old.may_matter(name, self.old) {
            ("it had no effect in this call", None)
        } else if value.is_some() && value == input.default_value() {
            ("it had its default value", Some("Check in the plan that the new release behaves as that default did."))
        } else {
            let remedy = match difference.old.uses(name).find(|argument| argument.owner != "local") {
                Some(fed) => format!(
                    "It fed {} of {}. Look in the module's upgrade guide for what took its place.",
                    code(fed.path.rsplit('.').next().unwrap_or_default()),
                    code(&fed.owner)
                ),
                None => "Look in the module's upgrade guide for what took its place.".to_owned(),
            };
            return pass.manual(place, format!("{subject} is gone in release {release}."), remedy);
        };
        delete(file.document, pass.edits(file), &attribute.span, None);
        pass.rewrote(place, format!("{subject} is gone, and is deleted; {reason}."), risk.map(str::to_owned));
    }

    /// For an input that the call does not set, and that the old release knew as `was`, if at all.
    fn keep_value(&self, pass: &mut Pass, (name, input): (&str, &Input), was: &str) {
        let (place, release) = (self.file.place(&self.call.span), pass.release.since);
        let subject = format!("{}: {}", address(self.call), code(name));
        let earlier = self.difference.old.inputs.get(was);
        let (mut old_value, is_alike) = match earlier {
            Some(earlier) => (earlier.default_value(), self.difference.is_used_alike(was)),
            None => (self.former_constant(name), true),
        };
        let is_object = |input: &Input| input.kind.is_some_and(|kind| kind.expr.is_call_to(&["object"]));
        // An object must have the members that its type has gained.
        if let (Some(Value::Object(old)), Some(Value::Object(new))) = (&mut old_value, input.default_value())
            && is_object(input)
            && !old.is_empty()
        {
            for (member, value) in new {
                old.entry(member).or_insert(value);
            }
        }
        let change = match (&old_value, input.default) {
            (None, None) if earlier.is_some_and(|earlier| earlier.default.is_none()) => return,
            (None, None) => {
                let remedy = "Set it, as the module's documentation describes.";
                return pass.manual(place, format!("{subject} is required in release {release}."), remedy);
            }
            (Some(_), None) => "is now required",
            (None, Some(_)) => return,
            (Some(old), Some(default)) => {
                let Some(new) = default.constant() else { return };
                // Modules often trade one way to say "not set" for another. That matters only to a test that stays as it was.
                let is_tested =
                    is_alike && self.difference.old.uses(was).any(|it| it.code.expr.as_reference().is_none());
                let stays_unset = (is_empty(old) && is_empty(&new) && !is_tested)
                    || (old.is_null() && new == Value::Bool(false) && !is_alike);
                if is_same_value(old, &new) || stays_unset || !self.difference.new.may_matter(name, &self.new) {
                    return;
                }
                if earlier.is_some() { "has another default now" } else { "is new" }
            }
        };
        let Some(mut old_value) = old_value else { return };
        // An object type fills `{}` with the defaults of its members.
        if is_empty(&old_value) && is_object(input) && !earlier.is_some_and(is_object) {
            old_value = Value::Null;
        }
        let line = format!("{name} = {}", constant_text(&old_value));
        if !accepts(input, &old_value) {
            let message = format!("{subject} {change}, and no longer takes its old value in {}.", code(line));
            return pass.manual(place, message, "Set it to what keeps your resources as they are. Check the plan.");
        }
        append_argument(&mut pass.changes, self.file, self.call, &line);
        let message = format!("{subject} {change}, and gets the value that the old release used.");
        pass.rewrote(place, message, (!is_alike).then(|| USED_DIFFERENTLY.to_owned()));
    }

    /// What the old release had written out, wherever a new input now stands alone.
    fn former_constant(&self, name: &str) -> Option<Value> {
        let Difference { old, new, .. } = self.difference;
        let mut values = Vec::new();
        for argument in &old.arguments {
            let Some(now) = self.difference.argument_now(argument) else { continue };
            if matches!(now.code.expr.as_reference(), Some(("var", [step])) if step.name() == Some(name)) {
                values.push(argument.code.constant()?);
            }
        }
        let is_all = values.len() == new.uses(name).count() && values.iter().all(|value| *value == values[0]);
        values.pop().filter(|_| is_all)
    }
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// Terraform reads `"1"` as `1`, and `"true"` as `true`.
fn is_same_value(old: &Value, new: &Value) -> bool {
    let text = |value: &Value| value.as_str().map_or_else(|| constant_text(value), str::to_owned);
    old == new || (!old.is_null() && !new.is_null() && text(old) == text(new))
}

/// Whether the value is of the input's kind. What is inside it is left to `validate`.
fn accepts(input: &Input, value: &Value) -> bool {
    let Some(kind) = input.kind else { return !value.is_null() || input.is_nullable };
    let name = match &kind.expr.kind {
        ExprKind::Call(name, _) => name.clone(),
        _ => kind.shape(&ResourceNames::new()).text,
    };
    match (value, name.as_str()) {
        (Value::Null, _) => input.is_nullable,
        (_, "any") => true,
        (Value::Array(_), kind) => ["list", "set", "tuple"].contains(&kind),
        (Value::Object(_), kind) => ["map", "object"].contains(&kind),
        (Value::String(text), "number") => text.parse::<f64>().is_ok(),
        (Value::String(text), "bool") => text.parse::<bool>().is_ok(),
        (Value::Bool(_), kind) => ["bool", "string"].contains(&kind),
        (Value::Number(_), kind) => ["number", "string"].contains(&kind),
        (Value::String(_), kind) => kind == "string",
    }
}
