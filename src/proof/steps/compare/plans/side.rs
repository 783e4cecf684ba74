//! One side's plan beside its code, and which of its instances an instance of the other side became.

use std::collections::{BTreeSet, VecDeque};

use itertools::Itertools;
use serde_json::{Value, json};

use super::super::code::{Config, Origins, mark_pending};
use super::super::value::text_of;
use super::instance::{Instance, Planned};
use crate::codebase::{File, Module, schema::Body};
use crate::finding::printable;
use crate::hcl::{Block, Expr, ExprKind, Step};
use crate::proof::Diagnostic;
use crate::proof::workdir::ByProvider;

pub struct SidePlan<'a> {
    pub root: Module<'a>,
    pub planned: Planned,
    pub errors: Vec<Diagnostic>,
    pub origins: Origins<'a>,
}

/// An instance's values, in which those that the code leaves unknown are told apart.
pub struct Marked<'a> {
    pub values: Value,
    pub sensitive: Value,
    pub code: Config<'a>,
}

pub fn body_of<'s>(schemas: &'s ByProvider, block_kind: &str, name: &str) -> Option<&'s Body> {
    let mut candidates = schemas.iter().filter(|(provider, _)| block_kind != "provider" || provider.name == name);
    candidates.find_map(|(_, schema)| schema.of(block_kind, name))
}

/// Such as "aws_vpc.main in modules/network".
pub fn block_name(root: Module, module: Module, block: &Block) -> String {
    let kind = (block.kind != "resource").then_some(&block.kind);
    name_in(root, module, &kind.into_iter().chain(&block.labels).join("."))
}

pub fn name_in(root: Module, module: Module, address: &str) -> String {
    if module.is_installed() {
        return printable(&format!("{}{address}", calls_to(root, module)));
    }
    printable(&if module.dir == root.dir { address.to_owned() } else { format!("{address} in {}", module.dir) })
}

/// The shortest way there, such as "module.a.module.b.".
fn calls_to(root: Module, target: Module) -> String {
    let (mut pending, mut seen) = (VecDeque::from([(String::new(), root)]), BTreeSet::new());
    while let Some((calls, module)) = pending.pop_front() {
        if module.dir == target.dir {
            return calls;
        }
        for name in module.outline.calls.keys() {
            let callee = module.callee(name).filter(|callee| seen.insert(callee.dir));
            pending.extend(callee.map(|callee| (format!("{calls}module.{name}."), callee)));
        }
    }
    String::new()
}

impl<'a> SidePlan<'a> {
    pub fn is_remote(&self, instance: &Instance) -> bool {
        self.module(instance).is_none_or(Module::is_installed)
    }

    /// `None` inside a remote module that could not be read.
    pub fn module(&self, instance: &Instance) -> Option<Module<'a>> {
        instance.calls.iter().try_fold(self.root, |module, call| module.callee(call))
    }

    /// Its block, and any overrides.
    pub fn parts(&self, instance: &Instance) -> &'a [(File<'a>, &'a Block)] {
        match self.module(instance) {
            Some(module) if instance.is_output() => module.declared_as("output", &[&instance.name]),
            Some(module) => module.declared_as("resource", &[&instance.kind, &instance.name]),
            None => &[],
        }
    }

    /// The name of its block, or its address where that could not be read.
    pub fn name_of(&self, instance: &Instance) -> String {
        match (self.module(instance), self.parts(instance)) {
            (Some(module), [(_, block), ..]) => block_name(self.root, module, block),
            _ => printable(&instance.block_address()),
        }
    }

    /// `parts` are the blocks that its values come from.
    pub fn marked(&self, instance: &Instance, parts: &[(File<'a>, &'a Block)]) -> Marked<'a> {
        let code = match (self.module(instance), parts) {
            (Some(module), [.., (file, block)]) if instance.is_output() => {
                let scope = self.origins.scope(module, *file, block);
                let value = block.body.value("value");
                value.map(|value| Config::of_value(&self.origins, &scope, value)).unwrap_or_default()
            }
            (Some(module), _) => Config::of_parts(&self.origins, module, parts),
            (None, _) => Config::default(),
        };
        let mut values = instance.values.clone();
        mark_pending(&mut values, &[&code], &|expr| match parts {
            [(file, _)] => self.target(instance, *file, expr),
            _ => self.names_of(self.instance_with_id(instance, expr)?),
        });
        Marked { values, sensitive: instance.sensitive.clone(), code }
    }

    /// The name of what an id stands for, and the names of what that lies in. The id is a resource's, or starts with one.
    fn target(&self, reader: &Instance, file: File, expr: &Expr) -> Option<Value> {
        let ExprKind::Template(parts) = &expr.kind else { return self.names_of(self.instance_with_id(reader, expr)?) };
        let [id] = &parts[..] else { return None };
        let parent = self.instance_with_id(reader, id)?;
        let [start, end] = [expr.span.start..id.span.start, id.span.end..expr.span.end];
        let [start, end] = [start, end].map(|span| file.document.text.get(span).unwrap_or_default());
        let path = end.strip_prefix("}/")?.strip_suffix('"').filter(|_| start == "\"${")?;
        let mut names = self.names_of(parent)?;
        names[format!("{}_name", parent.kind.split_once('_')?.1)] = names["name"].take();
        names["name"] = path.rsplit('/').next().into();
        Some(names)
    }

    /// The instance whose `id` the expression plainly is.
    fn instance_with_id(&self, reader: &Instance, expr: &Expr) -> Option<&Instance> {
        let (root, [first, index @ .., output]) = expr.as_reference()? else { return None };
        let own_key = format!("[{}]", reader.key);
        let (kind, label, key) = match index {
            [] if (root, first.name()) == ("each", Some("value")) => {
                let collection = self.parts(reader).last()?.1.body.value("for_each")?;
                let (kind, [label]) = collection.as_reference()? else { return None };
                (kind, label, own_key)
            }
            [] => (root, first, String::new()),
            [step] if is_own_key(step) => (root, first, own_key),
            [step] => (root, first, format!("[{}]", step.position().map_or(json!(step.name()), Value::from))),
            _ => return None,
        };
        let address = reader.beside(&format!("{kind}.{}{key}", label.name()?));
        self.planned.get(&address).filter(|_| output.name() == Some("id"))
    }

    fn names_of(&self, target: &Instance) -> Option<Value> {
        let mut names = target.values.as_object()?.clone();
        names.retain(|key, _| key.ends_with("_name"));
        let mut names = Value::Object(names);
        if let Some(module) = self.module(target) {
            mark_pending(&mut names, &[&Config::of_parts(&self.origins, module, self.parts(target))], &|_| None);
        }
        // It may give what it lies in by id too.
        for argument in self.parts(target).iter().flat_map(|(_, block)| block.body.attributes()) {
            if let Some(kind) = argument.name.strip_suffix("_id")
                && let Some(parent) = self.instance_with_id(target, &argument.value)
            {
                names[format!("{kind}_name")] = parent.values["name"].clone();
            }
        }
        names["name"] = target.values["name"].clone();
        Some(names)
    }

    /// The address in this plan of an instance of the other one, after its moves. `types` are those that rules give its own.
    pub fn address_of(&self, address: &str, instance: &Instance, types: &[&str]) -> String {
        let address = address.to_owned();
        if !self.planned.contains_key(&address)
            && let Some((prefix, key)) = address.rsplit_once(&instance.local_name())
        {
            for kind in types {
                let retyped = format!("{prefix}{kind}.{}{key}", instance.name);
                if self.planned.contains_key(&retyped) {
                    return retyped;
                }
            }
        }
        address
    }

    /// The instances of the type `kind` that hold settings of `owner`: named after it, with its key, and linked to it.
    pub fn extracted(&self, owner: &Instance, kind: &str, links: &[(String, String)]) -> Vec<(&String, &Instance)> {
        let is_its = |part: &Instance| {
            let (key, own) = (text_of(&part.key), text_of(&owner.key));
            part.kind == kind
                && part.module_address == owner.module_address
                && (part.name == owner.name || part.name.starts_with(&format!("{}_", owner.name)))
                && (owner.key.is_null() || key == own || key.starts_with(&format!("{own}/")))
                && links.iter().all(|link| self.is_linked(part, owner, link))
        };
        self.planned.iter().filter(|(_, part)| is_its(part)).collect()
    }

    fn is_linked(&self, part: &Instance, owner: &Instance, (argument, output): &(String, String)) -> bool {
        let (Some(module), [(file, block)]) = (self.module(part), self.parts(part)) else { return false };
        let Some(link) = block.body.value(argument) else { return false };
        let origin = self.origins.of_value(&self.origins.scope(module, *file, block), link);
        let is_plain = match link.as_reference() {
            Some(("each", [_, name])) => name.name() == Some(argument),
            Some((_, [_, index @ .., name])) => name.name() == Some(output) && index.iter().all(is_own_key),
            _ => false,
        };
        is_plain && origin.resources.contains(&owner.local_name())
    }
}

/// `[count.index]`, `[each.key]` or `[each.value]`.
fn is_own_key(step: &Step) -> bool {
    matches!(step.index().and_then(Expr::as_reference), Some(("count" | "each", [_])))
}

impl<'a> Marked<'a> {
    /// Adds an extracted resource as a block named after its type. Its links have been checked.
    pub fn attach(&mut self, kind: &str, mut part: Self, links: &[(String, String)]) {
        for (argument, _) in links {
            if let Some((values, code)) = part.values.as_object_mut().zip(part.code.objects.first_mut()) {
                values.remove(argument);
                code.remove(argument);
            }
        }
        for (whole, added) in [(&mut self.values, part.values), (&mut self.sensitive, part.sensitive)] {
            if let Value::Object(members) = whole
                && let Value::Array(blocks) = members.entry(kind).or_insert(json!([]))
            {
                blocks.push(added);
            }
        }
        // The instances of one block share its code.
        if let Some(members) = self.code.objects.first_mut() {
            let blocks = members.entry(kind.to_owned()).or_default();
            if blocks.iter().all(|block| block.origin.spelling != part.code.origin.spelling) {
                blocks.push(part.code);
            }
        }
    }

    /// Whether anything on or under `path`, which has no indexes, is sensitive.
    pub fn is_sensitive_at(&self, path: &[String]) -> bool {
        fn search(marks: &Value, path: &[String]) -> bool {
            match (marks, path) {
                (Value::Array(items), _) => items.iter().any(|item| search(item, path)),
                (Value::Object(members), [key, rest @ ..]) => {
                    members.get(key).is_some_and(|member| search(member, rest))
                }
                (Value::Object(members), []) => members.values().any(|member| search(member, path)),
                _ => *marks == true,
            }
        }
        search(&self.sensitive, path)
    }
}
