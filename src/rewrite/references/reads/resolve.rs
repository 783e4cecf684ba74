//! What the start of a reference holds: a resource, a local, a variable, or a module's output.

use super::conversion::Conversion;
use super::inputs::{inputs, is_only_called, outputs_at};
use super::value::Value;
use super::walk::{Call, Walk};
use super::{Doubt, Read};
use crate::codebase::{File, Module, is_test};
use crate::hcl::{Block, Expr, ExprKind, Step};
use crate::rewrite::references::Subject;

/// Beyond this many nested calls, the outermost is forgotten, and stands for every call of its module.
const MAX_CALLS: usize = 4;

impl<'a> Walk<'a, '_, '_> {
    /// With the steps that are left. `None` where it has nothing to do with the subject.
    pub fn resolve(&mut self, root: &str, steps: &'a [Step]) -> Option<(Value<'a>, &'a [Step])> {
        let name = |index: usize| steps.get(index).and_then(Step::name);
        if let Some((_, value)) = self.scope.iter().rfind(|(bound, _)| *bound == root) {
            return Some((value.clone(), steps));
        }
        if let Some(variables) = &self.template_variables {
            return Some((variables.get(root), steps));
        }
        match (root, self.search.subject) {
            _ if is_test(self.file.path) && self.is_name_of_test(root) => self.resolve_in_test(root, steps),
            ("local", _) => Some((self.local(name(0)?)?, &steps[1..])),
            ("module", Subject::Call(call)) if name(0)? == call => self.picked(name(0)?, &steps[1..]),
            (_, Subject::Call(_)) => None,
            ("var", _) => Some((self.variable(name(0)?)?, &steps[1..])),
            ("module", _) => Some((self.outputs(name(0)?, &steps[1..])?, &steps[1..])),
            ("data", Subject::Data(kind)) | ("ephemeral", Subject::Ephemeral(kind)) if name(0)? == kind => {
                self.picked(name(1)?, &steps[2..])
            }
            (_, Subject::Resource(kind)) if root == kind => self.picked(name(0)?, &steps[1..]),
            _ => None,
        }
    }

    /// All the instances of the subject's block of this name.
    pub fn instances(&self, name: &str) -> Option<Value<'a>> {
        let search = &*self.search;
        if search.only.is_some_and(|only| only != (self.module.dir, name)) {
            return None;
        }
        let parts = search.subject.blocks_named(self.module, search.provider, name);
        if parts.is_empty() { None } else { Some(repeated(Value::subject(search.path), &parts)) }
    }

    /// To 0.11, no index meant the first instance, and `.0` was allowed with no `count`.
    fn picked(&mut self, name: &str, steps: &'a [Step]) -> Option<(Value<'a>, &'a [Step])> {
        let (all, path) = (self.instances(name)?, self.search.path);
        Some(match steps {
            _ if !self.file.document.is_legacy() => (all, steps),
            [first, rest @ ..] if first.position().is_some() => (Value::subject(path), rest),
            [first, ..] if first.name().is_some() => (Value::subject(path), steps),
            _ => (all, steps),
        })
    }

    fn local(&mut self, name: &str) -> Option<Value<'a>> {
        let (file, value) = self.module.local(name)?;
        Some(self.definition(self.module, file, self.calls.clone(), &format!("local.{name}"), |walk| walk.value(value)))
    }

    /// The call's instances, with the outputs that `steps` may reach.
    fn outputs(&mut self, call: &'a str, steps: &[Step]) -> Option<Value<'a>> {
        let callee = self.module.callee(call)?;
        let parts: Vec<&Block> = self.module.blocks_named("module", &[call]).map(|(_, part)| part).collect();
        let is_repeated = parts.iter().any(|part| part.is_repeated());
        let mut calls = self.calls[self.calls.len().saturating_sub(MAX_CALLS - 1)..].to_vec();
        calls.push(Call { caller: self.module, name: call });
        let mut members = Vec::new();
        for (file, name, value) in outputs_at(callee, is_repeated, steps) {
            let address = format!("output.{name} in {}", file.path);
            members.push((name.clone(), self.definition(callee, file, calls.clone(), &address, |it| it.value(value))));
        }
        let mut instance = Value::object(members, Value::default());
        if !instance.holds() {
            return None;
        }
        instance.visit_origins(&|origin| {
            if origin.declarations.iter().any(|declaration| callee.tree().iter().any(|it| it.dir == declaration.dir)) {
                origin.doubt = Some(Doubt::Returned);
            }
        });
        Some(repeated(instance, &parts))
    }

    fn variable(&mut self, name: &str) -> Option<Value<'a>> {
        if !inputs(self.module).get(self.search.subject.key().1)?.contains(name) {
            return None;
        }
        let (module, file, address) = (self.module, self.file, format!("var.{name}"));
        Some(self.definition(module, file, self.calls.clone(), &address, |walk| walk.converted(name).0))
    }

    /// A variable's value, and the members of its type that name the attribute.
    pub fn converted(&mut self, name: &str) -> (Value<'a>, Vec<Read<'a>>) {
        let module = self.module;
        let parts: Vec<(File, &Block)> = module.blocks_named("variable", &[name]).collect();
        let default = match last_value(&parts, "default") {
            Some((_, default)) if !default.is_empty() => Value::other(),
            _ => Value::default(),
        };
        let mut value = Value::default();
        if let Some((call, outer)) = self.calls.clone().split_last() {
            value = self.argument(*call, outer, name).unwrap_or_else(|| default.clone());
        } else {
            for (caller, _, block) in module.calls_to_it() {
                let Some(call) = block.labels.first() else { continue };
                value = value.or(self.argument(Call { caller, name: call }, &[], name).unwrap_or(default.clone()));
            }
            let is_set_by_test = module.is_named_outside_hcl(name);
            value.is_other |= !is_only_called(module) || is_set_by_test;
        }
        if last_value(&parts, "nullable").is_some_and(|(_, nullable)| nullable.kind == ExprKind::Bool(false)) {
            value = value.or(default);
        }
        let Some((file, kind)) = last_value(&parts, "type") else { return (value, Vec::new()) };
        let mut conversion = Conversion { dir: module.dir, file, declarations: Vec::new() };
        (conversion.convert(value, kind), conversion.declarations)
    }

    /// What one call gives a variable, if anything.
    fn argument(&mut self, call: Call<'a>, outer: &[Call<'a>], name: &str) -> Option<Value<'a>> {
        let parts: Vec<(File, &Block)> = call.caller.blocks_named("module", &[call.name]).collect();
        let (file, argument) = last_value(&parts, name)?;
        let mut walk = Walk::new(self.search, call.caller, file, outer.to_vec());
        if let Some((_, collection)) = last_value(&parts, "for_each") {
            walk.iterate("each", collection);
        }
        Some(walk.value(argument))
    }

    /// What `work` gives for an address, worked out once. What it finds is reported where the definition is visited.
    pub fn definition(
        &mut self,
        module: Module<'a>,
        file: File<'a>,
        calls: Vec<Call<'a>>,
        address: &str,
        work: impl FnOnce(&mut Walk<'a, '_, '_>) -> Value<'a>,
    ) -> Value<'a> {
        let key = (calls.iter().map(|call| (call.caller.dir, call.name)).collect(), module.dir, address.to_owned());
        if let Some(known) = self.search.named.get(&key) {
            return known.clone();
        }
        // Entered first, so that a cycle ends.
        self.search.named.insert(key.clone(), Value::other());
        let value = work(&mut Walk::new(self.search, module, file, calls));
        self.search.named.insert(key, value.clone());
        value
    }
}

fn repeated<'a>(instance: Value<'a>, parts: &[&Block]) -> Value<'a> {
    let has = |name: &str| parts.iter().any(|part| part.body.value(name).is_some());
    if has("for_each") {
        instance.mapped()
    } else if has("count") {
        instance.listed()
    } else {
        instance
    }
}

/// An override file comes last, and counts.
fn last_value<'a>(parts: &[(File<'a>, &'a Block)], name: &str) -> Option<(File<'a>, &'a Expr)> {
    parts.iter().rev().find_map(|(file, part)| Some((*file, part.body.value(name)?)))
}
