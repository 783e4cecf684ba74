//! Follows a resource's value through expressions, up to the attribute that is looked for.

use rustc_hash::FxHashMap;

use super::inputs::is_only_called;
use super::value::Value;
use super::{Read, Reads, is_handed};
use crate::codebase::{Address, File, Module, Statement, is_test};
use crate::hcl::{Block, Expr, ExprKind, For, Item, Step, StepKind};
use crate::rewrite::references::Subject;

/// A value with more parts than this escapes. The limit is needed since each local can double the size.
const MAX_SIZE: usize = 20_000;

/// So does one that lies deeper than this among expressions and what they refer to.
const MAX_DEPTH: usize = 300;

/// The calls that led into a module, the module's folder, and an address in it.
type Definition<'a> = (Vec<(&'a str, &'a str)>, &'a str, String);

pub struct Search<'a, 's> {
    pub provider: &'s Address,
    pub subject: &'s Subject,
    pub path: &'s [String],
    pub only: Option<(&'s str, &'s str)>,
    pub named: FxHashMap<Definition<'a>, Value<'a>>,
    pub depth: usize,
    pub too_deep: Option<(File<'a>, &'a Expr)>,
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub caller: Module<'a>,
    pub name: &'a str,
}

pub struct Walk<'a, 'w, 's> {
    pub search: &'w mut Search<'a, 's>,
    pub module: Module<'a>,
    pub file: File<'a>,
    /// The calls through which an output led here, innermost last. With none, every caller counts.
    pub calls: Vec<Call<'a>>,
    pub scope: Vec<(&'a str, Value<'a>)>,
    /// In a template file, all that it sees.
    pub template_variables: Option<Value<'a>>,
    /// Whether it is in a `run` block that runs the module.
    pub is_in_own_run: bool,
    pub parents: Vec<&'a Expr>,
    pub found: Reads<'a>,
}

impl<'a> Search<'a, '_> {
    pub fn run(mut self, module: Module<'a>, statements: Vec<(File<'a>, Statement<'a>)>) -> Reads<'a> {
        let mut found = Reads::default();
        for (file, statement) in statements {
            let mut walk = Walk::new(&mut self, module, file, Vec::new());
            match statement {
                Statement::Block(block) => walk.top_level(block),
                // Whatever reads it is followed in its turn.
                Statement::Local(local) => drop(walk.value(&local.value)),
            }
            found.extend(walk.found);
        }
        found.escapes.extend(self.too_deep);
        found
    }
}

impl<'a, 'w, 's> Walk<'a, 'w, 's> {
    pub fn new(search: &'w mut Search<'a, 's>, module: Module<'a>, file: File<'a>, calls: Vec<Call<'a>>) -> Self {
        let (scope, template_variables, is_in_own_run, parents, found) = Default::default();
        Self { search, module, file, calls, scope, template_variables, is_in_own_run, parents, found }
    }

    fn top_level(&mut self, block: &'a Block) {
        match (block.kind.as_str(), &block.labels[..]) {
            _ if is_test(self.file.path) => self.test_block(block),
            ("moved" | "removed" | "terraform", _) => {}
            ("variable", [name]) if is_handed(self.module, self.search.subject) => {
                let (_, declarations) = self.converted(name);
                self.found.reads.extend(declarations);
                self.block(block);
            }
            _ => self.block(block),
        }
    }

    fn block(&mut self, block: &'a Block) {
        let depth = self.scope.len();
        if self.search.subject.matches_type(block)
            && block.labels.get(1).is_some_and(|name| self.instances(name).is_some())
        {
            self.scope.push(("self", Value::subject(self.search.path)));
            self.ignore_changes(block);
        }
        if let Some(collection) = block.body.value("for_each") {
            self.iterate(block.iterator().unwrap_or("each"), collection);
        }
        for item in &block.body.items {
            match item {
                Item::Block(nested) => self.block(nested),
                Item::Attribute(attribute) => match (block.kind.as_str(), attribute.name.as_str()) {
                    (_, "for_each") | ("lifecycle", "ignore_changes") | ("import", "to") | ("dynamic", "iterator") => {}
                    (_, "depends_on") | ("lifecycle", "replace_triggered_by") => {
                        let escapes = self.found.escapes.len();
                        self.value(&attribute.value);
                        self.found.escapes.truncate(escapes);
                    }
                    (_, name) if self.is_followed_elsewhere(block, name) => drop(self.value(&attribute.value)),
                    _ => self.consume(&attribute.value),
                },
            }
        }
        self.scope.truncate(depth);
    }

    /// Whether the argument goes to another module, whose readers are found in their turn.
    fn is_followed_elsewhere(&self, block: &Block, argument: &str) -> bool {
        match (block.kind.as_str(), &block.labels[..]) {
            // A pack for a module runs only where the call stands.
            _ if matches!(self.search.subject, Subject::Call(_)) => false,
            ("output", _) => argument == "value" && is_only_called(self.module),
            ("module", [name]) => self.module.callee(name).is_some_and(|callee| {
                callee.is_fully_read()
                    && callee.json_files().next().is_none()
                    && callee.blocks_named("variable", &[argument]).next().is_some()
            }),
            _ => false,
        }
    }

    /// Binds `each`, or the iterator of a `dynamic` block.
    pub fn iterate(&mut self, name: &'a str, collection: &'a Expr) {
        let value = self.value(collection);
        let element = self.element(collection, &value);
        self.scope.push((name, Value::object([("value".to_owned(), element)], Value::other())));
    }

    fn ignore_changes(&mut self, resource: &'a Block) {
        let lists =
            resource.body.blocks_of("lifecycle").filter_map(|block| block.body.value("ignore_changes")?.as_list());
        let first = self.found.reads.len();
        for entry in lists.flatten() {
            if let Some((name, steps)) = entry.as_reference() {
                self.follow(entry, Value::subject(self.search.path).get(name), steps);
            }
        }
        for read in &mut self.found.reads[first..] {
            read.is_ignore_entry = true;
        }
    }

    /// Visits an expression whose value is not followed any further.
    pub fn consume(&mut self, expr: &'a Expr) {
        let value = self.value(expr);
        self.escape(expr, &value);
    }

    pub fn escape(&mut self, expr: &'a Expr, value: &Value) {
        if value.holds() {
            self.found.escapes.push((self.file, expr));
        }
    }

    /// Whatever takes the resource itself apart may get the attribute without naming it.
    pub fn element(&mut self, expr: &'a Expr, collection: &Value<'a>) -> Value<'a> {
        if !collection.is_subject {
            return collection.element();
        }
        self.escape(expr, collection);
        Value::other()
    }

    pub fn value(&mut self, expr: &'a Expr) -> Value<'a> {
        if self.search.depth == MAX_DEPTH {
            self.search.too_deep = Some((self.file, expr));
            return Value::other();
        }
        self.search.depth += 1;
        self.parents.push(expr);
        let start = match &expr.kind {
            ExprKind::Traversal(base, steps) => {
                for key in steps.iter().filter_map(Step::index) {
                    self.consume(key);
                }
                match &base.kind {
                    ExprKind::Variable(name) => self.resolve(name, steps),
                    _ => Some((self.value(base), &steps[..])),
                }
            }
            ExprKind::Variable(name) => self.resolve(name, &[]),
            _ => Some((self.composite(expr), &[][..])),
        };
        self.parents.pop();
        self.search.depth -= 1;
        match start {
            Some((value, steps)) if value.size() <= MAX_SIZE => self.follow(expr, value, steps),
            Some((value, _)) => {
                self.escape(expr, &value);
                Value::other()
            }
            None => Value::other(),
        }
    }

    fn composite(&mut self, expr: &'a Expr) -> Value<'a> {
        match &expr.kind {
            ExprKind::Null => Value::default(),
            ExprKind::Wrapped(inner) => self.value(inner),
            ExprKind::List(items) => self.any_of(items).listed(),
            ExprKind::Object(members) => self.object(members),
            ExprKind::Conditional(parts) => {
                self.consume(&parts[0]);
                self.any_of(&parts[1..])
            }
            ExprKind::Call(function, arguments) => self.call(expr, function, arguments),
            ExprKind::For(each) => self.repeat(each),
            // Operators compare; they hand nothing on.
            ExprKind::Unary(..) | ExprKind::Binary(..) => {
                expr.for_each_child(|operand| drop(self.value(operand)));
                Value::other()
            }
            _ => {
                expr.for_each_child(|child| self.consume(child));
                Value::other()
            }
        }
    }

    fn any_of(&mut self, alternatives: &'a [Expr]) -> Value<'a> {
        alternatives.iter().map(|expr| self.value(expr)).fold(Value::default(), Value::or)
    }

    fn object(&mut self, members: &'a [(Expr, Expr)]) -> Value<'a> {
        let (mut named, mut rest) = (Vec::new(), Value::default());
        for (key, member) in members {
            self.consume(key);
            let value = self.value(member);
            match key.as_text() {
                Some(name) => named.push((name.to_owned(), value)),
                None => rest = rest.or(value),
            }
        }
        Value::object(named, rest)
    }

    fn repeat(&mut self, each: &'a For) -> Value<'a> {
        let (depth, collection) = (self.scope.len(), self.value(&each.collection));
        let element = self.element(&each.collection, &collection);
        self.scope.extend(each.key_name.iter().map(|name| (name.as_str(), Value::other())));
        self.scope.push((&each.value_name, element));
        for part in each.key.iter().chain(&each.condition) {
            self.consume(part);
        }
        let value = self.value(&each.value);
        self.scope.truncate(depth);
        match &each.key {
            None => value.listed(),
            Some(_) if each.grouping => value.listed().mapped(),
            Some(_) => value.mapped(),
        }
    }

    fn follow(&mut self, expr: &'a Expr, mut value: Value<'a>, mut steps: &'a [Step]) -> Value<'a> {
        let mut splats: Vec<&Step> = Vec::new();
        let mut name = expr.span.start..expr.span.start + expr.root_name().map_or(0, str::len);
        loop {
            if let Some(origin) = value.origin() {
                let (splat, parents) = (splats.pop(), self.parents.clone());
                let read = Read::new(self.file, expr, name, origin);
                self.found.reads.push(Read { after: steps, splat, parents, ..read });
                return Value::other();
            }
            let [step, rest @ ..] = steps else { return splats.iter().fold(value, |value, _| value.listed()) };
            if splats.pop_if(|splat| matches!(splat.kind, StepKind::LegacySplat) && !step.is_dotted()).is_some() {
                value = value.listed();
            }
            if step.is_splat() {
                splats.push(step);
            }
            value = match step.name() {
                Some(name) => value.get(name),
                // A splat takes what is no list for a list of one.
                None if step.is_splat() && value.is_map => value,
                None => self.element(expr, &value),
            };
            (name, steps) = (step.span.clone(), rest);
        }
    }
}
