//! Follows a resource's value through expressions, up to the attribute that is looked for.

use rustc_hash::FxHashMap;

use super::{Read, Reads};
use crate::codebase::{Address, File, Module, Statement};
use crate::hcl::{Block, Expr, ExprKind, For, Item, Step, StepKind};
use crate::rewrite::pack::Subject;

/// A value on the way to the attribute: `layers` collections around the object that `taken` steps of the path reach.
#[derive(Clone, Copy, Default, PartialEq)]
struct Holder {
    layers: usize,
    taken: usize,
}

pub struct Search<'s> {
    provider: &'s Address,
    subject: &'s Subject,
    path: &'s [String],
    only: Option<(&'s str, &'s str)>,
    /// What each resource, local and output holds, by module and address.
    named: FxHashMap<(String, String), Option<Holder>>,
}

enum Binding {
    Value(Option<Holder>),
    /// `each` and the iterator of a `dynamic` block, which hold it under `.value`.
    Iterator(Option<Holder>),
}

struct Walk<'a, 'w, 's> {
    search: &'w mut Search<'s>,
    module: Module<'a>,
    file: File<'a>,
    scope: Vec<(&'a str, Binding)>,
    parents: Vec<&'a Expr>,
    found: Reads<'a>,
}

impl<'s> Search<'s> {
    pub fn new(
        provider: &'s Address,
        subject: &'s Subject,
        path: &'s [String],
        only: Option<(&'s str, &'s str)>,
    ) -> Self {
        Self { provider, subject, path, only, named: FxHashMap::default() }
    }

    pub fn run<'a>(mut self, module: Module<'a>, statements: Vec<(File<'a>, Statement<'a>)>) -> Reads<'a> {
        let mut found = Reads::default();
        for (file, statement) in statements {
            let mut walk = Walk::new(&mut self, module, file);
            match statement {
                Statement::Block(block) => walk.top_level(block),
                // Whatever reads it is followed in its turn.
                Statement::Local(local) => drop(walk.value(&local.value)),
            }
            found.reads.extend(walk.found.reads);
            found.escapes.extend(walk.found.escapes);
        }
        found
    }
}

impl Holder {
    fn element(self) -> Option<Self> {
        Some(Self { layers: self.layers.checked_sub(1)?, ..self })
    }

    fn collected(self, layers: usize) -> Self {
        Self { layers: self.layers + layers, ..self }
    }

    fn attribute(self, name: &str, path: &[String]) -> Option<Self> {
        let layers = path[self.taken + 1..].iter().take_while(|segment| *segment == "*").count();
        (path[self.taken] == name).then_some(Self { layers, taken: self.taken + 1 + layers })
    }
}

impl<'a, 'w, 's> Walk<'a, 'w, 's> {
    fn new(search: &'w mut Search<'s>, module: Module<'a>, file: File<'a>) -> Self {
        Self { search, module, file, scope: Vec::new(), parents: Vec::new(), found: Reads::default() }
    }

    fn top_level(&mut self, block: &'a Block) {
        match (block.kind.as_str(), block.body.value("value")) {
            ("moved" | "removed" | "terraform", _) => {}
            // Whatever reads it is followed in its turn.
            ("output", Some(value)) if self.module.has_caller() => {
                self.value(value);
                block.body.blocks().for_each(|condition| self.block(condition));
            }
            _ => self.block(block),
        }
    }

    fn block(&mut self, block: &'a Block) {
        let depth = self.scope.len();
        if self.search.subject.matches_type(block)
            && block.labels.get(1).is_some_and(|name| self.instance(name).is_some())
        {
            self.scope.push(("self", Binding::Value(Some(Holder::default()))));
            self.ignore_changes(block);
        }
        if let Some(collection) = block.body.value("for_each") {
            let element = self.value(collection).and_then(Holder::element);
            self.scope.push((block.iterator().unwrap_or("each"), Binding::Iterator(element)));
        }
        for item in &block.body.items {
            match item {
                Item::Block(nested) => self.block(nested),
                Item::Attribute(attribute) => match (block.kind.as_str(), attribute.name.as_str()) {
                    (_, "for_each") | ("lifecycle", "ignore_changes") | ("import", "to") => {}
                    (_, "depends_on") | ("lifecycle", "replace_triggered_by") => {
                        let escapes = self.found.escapes.len();
                        attribute.value.children().into_iter().for_each(|address| _ = self.value(address));
                        self.found.escapes.truncate(escapes);
                    }
                    _ => self.consume(&attribute.value),
                },
            }
        }
        self.scope.truncate(depth);
    }

    fn ignore_changes(&mut self, resource: &'a Block) {
        let lists =
            resource.body.blocks_of("lifecycle").filter_map(|block| block.body.value("ignore_changes")?.as_list());
        let first = self.found.reads.len();
        for entry in lists.flatten() {
            let Some((name, steps)) = entry.as_reference() else { continue };
            if let Some(holder) = Holder::default().attribute(name, self.search.path) {
                self.follow(entry, holder, steps);
            }
        }
        self.found.reads[first..].iter_mut().for_each(|read| read.is_ignore_entry = true);
    }

    /// Visits an expression whose value is not followed any further.
    fn consume(&mut self, expr: &'a Expr) {
        if self.value(expr).is_some() {
            self.found.escapes.push((self.file, expr));
        }
    }

    fn value(&mut self, expr: &'a Expr) -> Option<Holder> {
        self.parents.push(expr);
        let (holder, steps) = match &expr.kind {
            ExprKind::Traversal(base, steps) => {
                steps.iter().filter_map(Step::index).for_each(|key| self.consume(key));
                match &base.kind {
                    ExprKind::Variable(name) => self.resolve(expr, name, steps).unzip(),
                    _ => (self.value(base), Some(&steps[..])),
                }
            }
            ExprKind::Variable(name) => self.resolve(expr, name, &[]).unzip(),
            _ => (self.composite(expr), None),
        };
        self.parents.pop();
        self.follow(expr, holder?, steps.unwrap_or_default())
    }

    fn composite(&mut self, expr: &'a Expr) -> Option<Holder> {
        match &expr.kind {
            ExprKind::Wrapped(inner) => self.value(inner),
            ExprKind::List(items) => self.common(items).map(|item| item.collected(1)),
            ExprKind::Object(members) => {
                members.iter().for_each(|(key, _)| self.consume(key));
                self.common(members.iter().map(|(_, value)| value)).map(|member| member.collected(1))
            }
            ExprKind::Conditional(parts) => {
                self.consume(&parts[0]);
                self.common(&parts[1..])
            }
            ExprKind::Call(function, arguments)
                if function == "lookup" && arguments.get(1).is_some_and(|key| key.as_text().is_some()) =>
            {
                self.look_up(expr, arguments)
            }
            ExprKind::Call(function, arguments) => self.call(function, arguments),
            ExprKind::For(each) => self.repeat(each),
            // Operators compare; they hand nothing on.
            ExprKind::Operation(operands) => {
                operands.iter().for_each(|operand| _ = self.value(operand));
                None
            }
            _ => {
                expr.for_each_child(|child| self.consume(child));
                None
            }
        }
    }

    fn call(&mut self, function: &str, arguments: &'a [Expr]) -> Option<Holder> {
        match (function, arguments) {
            ("length" | "keys" | "can", [argument]) => self.value(argument).and(None),
            ("one", [collection]) => self.value(collection)?.element(),
            ("element", [collection, index]) => {
                self.consume(index);
                self.value(collection)?.element()
            }
            (
                "try" | "coalesce" | "coalescelist" | "concat" | "values" | "tolist" | "toset" | "tomap" | "sensitive"
                | "nonsensitive",
                _,
            ) => self.common(arguments),
            _ => {
                arguments.iter().for_each(|argument| self.consume(argument));
                None
            }
        }
    }

    /// With a default, `lookup` would not even fail on an attribute that is gone.
    fn look_up(&mut self, expr: &'a Expr, arguments: &'a [Expr]) -> Option<Holder> {
        arguments[2..].iter().for_each(|default| self.consume(default));
        let holder = self.value(&arguments[0])?;
        let found = holder.element().or_else(|| holder.attribute(arguments[1].as_text()?, self.search.path))?;
        if found.taken < self.search.path.len() {
            return Some(found);
        }
        let parents = self.parents[..self.parents.len() - 1].to_vec();
        let name = arguments[1].span.clone();
        self.found.reads.push(Read {
            file: self.file,
            expr,
            name,
            after: &[],
            splat: None,
            parents,
            is_ignore_entry: false,
        });
        None
    }

    fn repeat(&mut self, each: &'a For) -> Option<Holder> {
        let depth = self.scope.len();
        let element = self.value(&each.collection).and_then(Holder::element);
        self.scope.extend(each.key_name.iter().map(|name| (name.as_str(), Binding::Value(None))));
        self.scope.push((&each.value_name, Binding::Value(element)));
        each.key.iter().chain(&each.condition).for_each(|part| self.consume(part));
        let value = self.value(&each.value);
        self.scope.truncate(depth);
        value.map(|value| value.collected(1 + usize::from(each.grouping)))
    }

    /// What all of `alternatives` hold, leaving aside the empty ones. Mixed with anything else, it escapes.
    fn common(&mut self, alternatives: impl IntoIterator<Item = &'a Expr>) -> Option<Holder> {
        let held: Vec<(&Expr, Option<Holder>)> =
            alternatives.into_iter().filter(|expr| !expr.is_empty()).map(|expr| (expr, self.value(expr))).collect();
        let first = held.first()?.1;
        if held.iter().all(|(_, holder)| *holder == first) {
            return first;
        }
        self.found
            .escapes
            .extend(held.iter().filter(|(_, holder)| holder.is_some()).map(|(expr, _)| (self.file, *expr)));
        None
    }

    /// What the start of a reference holds, and the steps that are left.
    fn resolve(&mut self, expr: &'a Expr, root: &str, steps: &'a [Step]) -> Option<(Holder, &'a [Step])> {
        let name = |index: usize| steps.get(index).and_then(Step::name);
        if let Some((_, binding)) = self.scope.iter().rev().find(|(bound, _)| *bound == root) {
            return match binding {
                Binding::Value(holder) => Some(((*holder)?, steps)),
                Binding::Iterator(holder) => (name(0)? == "value").then_some(((*holder)?, &steps[1..])),
            };
        }
        match (root, self.search.subject) {
            ("local", _) => {
                let (file, value) = self.module.local(name(0)?)?;
                Some((self.definition(self.module, file, format!("local.{}", name(0)?), value)?, &steps[1..]))
            }
            ("module", Subject::Call(call)) if name(0)? == call => self.picked(name(0)?, &steps[1..]),
            ("module", _) => self.module_output(expr, steps),
            ("data", Subject::Data(kind)) | ("ephemeral", Subject::Ephemeral(kind)) if name(0)? == kind => {
                self.picked(name(1)?, &steps[2..])
            }
            (_, Subject::Resource(kind)) if root == kind => self.picked(name(0)?, &steps[1..]),
            _ => None,
        }
    }

    /// To 0.11, no index meant the first instance, and `.0` was allowed with no `count`.
    fn picked(&mut self, name: &str, steps: &'a [Step]) -> Option<(Holder, &'a [Step])> {
        let holder = self.instance(name)?;
        Some(match steps {
            _ if !self.file.document.is_legacy() => (holder, steps),
            [first, rest @ ..] if first.position().is_some() => (Holder::default(), rest),
            [first, ..] if first.name().is_some() => (Holder::default(), steps),
            _ => (holder, steps),
        })
    }

    fn module_output(&mut self, expr: &'a Expr, steps: &'a [Step]) -> Option<(Holder, &'a [Step])> {
        let call_name = steps.first()?.name()?;
        let callee = self.module.callee(call_name)?;
        let mut calls = self.module.blocks_named("module", &[call_name]);
        let at = if calls.any(|(_, call)| call.is_repeated()) { 2 } else { 1 };
        let name = steps.get(at).and_then(Step::name).filter(|_| !steps[at - 1].is_splat());
        let outputs: Vec<(File, &Block)> = match name {
            Some(name) => callee.blocks_named("output", &[name]).collect(),
            None => callee.blocks("output").collect(),
        };
        let held = outputs.into_iter().filter_map(|(file, output)| {
            self.definition(callee, file, format!("output.{}", output.labels.first()?), output.body.value("value")?)
        });
        let holder = held.last()?;
        if name.is_none() {
            // The module is used whole, with every output that it has.
            self.found.escapes.push((self.file, expr));
        }
        name.map(|_| (holder, &steps[at + 1..]))
    }

    fn definition(&mut self, module: Module<'a>, file: File<'a>, address: String, value: &'a Expr) -> Option<Holder> {
        let key = (module.dir.to_owned(), address);
        if !self.search.named.contains_key(&key) {
            // Entered first, so that a cycle ends.
            self.search.named.insert(key.clone(), None);
            let holder = Walk::new(self.search, module, file).value(value);
            self.search.named.insert(key.clone(), holder);
        }
        self.search.named[&key]
    }

    fn instance(&mut self, name: &str) -> Option<Holder> {
        let Search { provider, subject, named, only, .. } = &mut *self.search;
        let module = self.module;
        if only.is_some_and(|only| only != (module.dir, name)) {
            return None;
        }
        *named.entry((module.dir.to_owned(), name.to_owned())).or_insert_with(|| {
            let layers =
                subject.blocks_named(module, provider, name).iter().map(|block| usize::from(block.is_repeated())).max();
            layers.map(|layers| Holder::default().collected(layers))
        })
    }

    fn follow(&mut self, expr: &'a Expr, mut holder: Holder, mut steps: &'a [Step]) -> Option<Holder> {
        let mut splats: Vec<&Step> = Vec::new();
        let mut name = expr.span.start..expr.span.start + expr.root_name().map_or(0, str::len);
        while holder.taken < self.search.path.len() {
            let [step, rest @ ..] = steps else { return Some(holder.collected(splats.len())) };
            let ends_legacy_splat = !matches!(step.kind, StepKind::Attribute(_) | StepKind::LegacyIndex(_));
            if splats.pop_if(|splat| matches!(splat.kind, StepKind::LegacySplat) && ends_legacy_splat).is_some() {
                holder = holder.collected(1);
            }
            holder = match (holder.element(), step.name()) {
                (element, _) if step.is_splat() => {
                    splats.push(step);
                    element.unwrap_or(holder)
                }
                (Some(element), _) => element,
                (None, Some(name)) => holder.attribute(name, self.search.path)?,
                (None, None) => {
                    self.found.escapes.push((self.file, expr));
                    return None;
                }
            };
            (name, steps) = (step.span.clone(), rest);
        }
        let (splat, parents) = (splats.pop(), self.parents.clone());
        self.found.reads.push(Read {
            file: self.file,
            expr,
            name,
            after: steps,
            splat,
            parents,
            is_ignore_entry: false,
        });
        None
    }
}
