//! Where the value of an expression comes from, through locals, loops and the calls of local modules.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use super::offline::Offline;
use crate::codebase::{File, Module};
use crate::hcl::{Block, Expr, ExprKind, Item, Step, StepKind, quoted};

/// By folder, type, name and output, the answers of data sources that only the new code asks for.
pub type NewAnswers = BTreeSet<[String; 4]>;

#[derive(Clone, Debug, Default)]
pub struct Source {
    /// Equal for two expressions that are computed alike, however they are laid out.
    pub spelling: String,
    pub may_be_unknown: bool,
    pub is_invented: bool,
    /// It is made from an invented value that the old side did not get.
    pub has_new_stand_in: bool,
    /// It reads a variable of the root that is left to its default, which a caller or a CI job may override.
    pub reads_default: bool,
    /// The literal indexes above 0 in its references.
    pub positions: BTreeSet<usize>,
    /// The addresses of the resources that it reads.
    pub resources: BTreeSet<String>,
}

/// The place of an expression, with the loop variables that it sees.
#[derive(Clone)]
pub struct Scope<'a> {
    pub module: Module<'a>,
    pub file: File<'a>,
    variables: BTreeMap<String, Source>,
}

/// The names of the root's variables that do not have their defaults.
#[derive(Clone, Default)]
pub struct Inputs {
    pub invented: BTreeSet<String>,
    /// By a variable file.
    pub given: BTreeSet<String>,
}

pub struct Sources<'a> {
    offline: &'a Offline,
    /// The folders of the root, which comes first, and of the modules that it calls.
    dirs: Vec<&'a str>,
    inputs: Inputs,
    new_answers: NewAnswers,
    /// By folder and reference. An entry is empty while it is being worked out, which ends a cycle.
    known: RefCell<BTreeMap<(&'a str, String), Source>>,
}

impl Source {
    fn spelled(spelling: impl Into<String>) -> Self {
        Self { spelling: spelling.into(), ..Self::default() }
    }

    pub fn append(&mut self, other: &Self) {
        self.spelling += &other.spelling;
        self.may_be_unknown |= other.may_be_unknown;
        self.is_invented |= other.is_invented;
        self.has_new_stand_in |= other.has_new_stand_in;
        self.reads_default |= other.reads_default;
        self.positions.extend(&other.positions);
        self.resources.extend(other.resources.iter().cloned());
    }

    /// Keeps a spelling short, however many locals lead to it.
    pub fn digested(self) -> Self {
        Self { spelling: hex::encode(&Sha256::digest(&self.spelling)[..12]), ..self }
    }

    fn followed_by(&self, text: &str) -> Self {
        Self { spelling: format!("{}{text}", self.spelling), ..self.clone() }
    }
}

impl<'a> Sources<'a> {
    pub fn new(top: Module<'a>, offline: &'a Offline, inputs: Inputs, new_answers: NewAnswers) -> Self {
        let dirs = top.tree().into_iter().map(|module| module.dir).collect();
        Self { offline, dirs, inputs, new_answers, known: RefCell::default() }
    }

    /// Inside a top-level block.
    pub fn scope(&self, module: Module<'a>, file: File<'a>, block: &'a Block) -> Scope<'a> {
        let mut scope = Scope { module, file, variables: BTreeMap::new() };
        if let Some(collection) = block.body.value("for_each") {
            let each = self.of(&scope, collection).digested();
            scope.variables.insert("each".to_owned(), each);
        }
        scope
    }

    /// Inside the `content` of a `dynamic` block.
    pub fn in_dynamic(&self, scope: &Scope<'a>, block: &'a Block) -> Scope<'a> {
        let mut inner = scope.clone();
        if let Some((name, collection)) = block.iterator().zip(block.body.value("for_each")) {
            inner.variables.insert(name.to_owned(), self.of(scope, collection).digested());
        }
        inner
    }

    /// Where the children of `expr` after the first stand. A `for` reads like the `dynamic` block that it replaces.
    pub fn in_loop(&self, scope: &Scope<'a>, expr: &'a Expr) -> Scope<'a> {
        let mut inner = scope.clone();
        if let ExprKind::For(each) = &expr.kind {
            let collection = self.of(scope, &each.collection).digested();
            inner.variables.insert(each.value_name.clone(), collection.followed_by(".value"));
            inner.variables.extend(each.key_name.clone().map(|name| (name, collection.followed_by(".key"))));
        }
        inner
    }

    pub fn of(&self, scope: &Scope<'a>, expr: &'a Expr) -> Source {
        if let Some((root, steps)) = expr.as_reference() {
            let (mut source, used) = self.reference(scope, root, steps);
            self.append_steps(&mut source, scope, &steps[used..]);
            source.positions.extend(steps.iter().filter_map(Step::position).filter(|position| *position > 0));
            return source;
        }
        match &expr.kind {
            ExprKind::Text(text) => Source::spelled(quoted(text)),
            ExprKind::Wrapped(inner) if inner.as_reference().is_some() || is_call(inner) => self.of(scope, inner),
            ExprKind::Wrapped(inner) => {
                let mut source = Source::spelled("(");
                source.append(&self.of(scope, inner));
                source.followed_by(")")
            }
            ExprKind::Traversal(base, steps) => {
                let mut source = self.of(scope, base);
                self.append_steps(&mut source, scope, steps);
                source
            }
            _ => self.of_parts(scope, expr),
        }
    }

    /// Of an argument's whole value, where `"${x}"` is `x`.
    pub fn of_value(&self, scope: &Scope<'a>, mut expr: &'a Expr) -> Source {
        while let ExprKind::Wrapped(inner) = &expr.kind {
            expr = inner;
        }
        self.of(scope, expr)
    }

    /// Of all that a block holds.
    fn of_block(&self, scope: &Scope<'a>, block: &'a Block) -> Source {
        let mut source = Source::default();
        for item in &block.body.items {
            source.spelling += &format!(" {}=", item.name());
            match item {
                Item::Attribute(attribute) if attribute.name == "iterator" => {}
                Item::Attribute(attribute) => source.append(&self.of_value(scope, &attribute.value)),
                Item::Block(nested) => source.append(&self.of_block(&self.in_dynamic(scope, nested), nested)),
            }
        }
        source.digested()
    }

    fn of_parts(&self, scope: &Scope<'a>, expr: &'a Expr) -> Source {
        let document = scope.file.document;
        let between = |start: usize, end: usize| {
            let text = document.text.get(start..end).unwrap_or_default();
            match expr.kind {
                ExprKind::Template(_) => text.replace('\r', ""),
                _ => text.split_whitespace().collect(),
            }
        };
        let (mut source, mut cursor, inner) = (Source::default(), expr.span.start, self.in_loop(scope, expr));
        for (position, child) in expr.children().into_iter().enumerate() {
            source.spelling += &between(cursor, child.span.start);
            source.append(&self.of(if position == 0 { scope } else { &inner }, child));
            cursor = child.span.end;
        }
        source.spelling += &between(cursor, expr.span.end);
        if let ExprKind::Call(function, _) = &expr.kind {
            source.may_be_unknown |= ["bcrypt", "timestamp", "uuid"].contains(&function.as_str());
        }
        source
    }

    fn append_steps(&self, source: &mut Source, scope: &Scope<'a>, steps: &'a [Step]) {
        for (number, step) in steps.iter().enumerate() {
            match (step.name(), step.position(), &step.kind) {
                // `metadata[0].name` is `metadata.name` where a list of one became an object.
                (_, Some(0), _) if steps.get(number + 1).is_some_and(|next| next.name().is_some()) => {}
                (Some(name), ..) => source.spelling += &format!(".{name}"),
                (_, Some(position), _) => source.spelling += &format!("[{position}]"),
                (.., StepKind::Index(key)) => {
                    source.spelling += "[";
                    source.append(&self.of(scope, key));
                    source.spelling += "]";
                }
                _ => source.spelling += "[*]",
            }
        }
    }

    /// Also returns how many of the steps it took.
    fn reference(&self, scope: &Scope<'a>, root: &str, steps: &'a [Step]) -> (Source, usize) {
        let module = scope.module;
        if let Some(source) = scope.variables.get(root) {
            return (source.clone(), 0);
        }
        let Some(name) = steps.first().and_then(Step::name) else { return (Source::spelled(root), 0) };
        let later = || steps[1..].iter().filter_map(|step| if step.index().is_some() { None } else { step.name() });
        match root {
            "count" | "path" | "terraform" => (Source::spelled(root), 0),
            "self" => (Source { may_be_unknown: true, ..Source::spelled(root) }, 0),
            "var" => (self.once(module, format!("var.{name}"), || self.of_variable(module, name)), 1),
            "local" => (self.once(module, format!("local.{name}"), || self.local(module, name)), 1),
            "module" => {
                let output = later().next();
                let key = format!("module.{name}.{}", output.unwrap_or_default());
                (self.once(module, key, || self.call(module, name, output)), 1)
            }
            "data" | "ephemeral" => {
                let label = later().next().unwrap_or_default();
                if self.offline.is_local_data(name) {
                    let key = format!("{root}.{name}.{label}");
                    return (self.once(module, key, || self.of_blocks(module, root, &[name, label])), 0);
                }
                let output = steps.iter().rev().find_map(Step::name).unwrap_or_default();
                let output = &format!("{output}{}", inner_positions(steps));
                let has_new_stand_in = self.new_answers.contains(&[module.dir, name, label, output].map(str::to_owned));
                (Source { is_invented: true, has_new_stand_in, ..Source::spelled(root) }, 0)
            }
            _ => {
                let output = later().next().unwrap_or_default();
                let key = format!("{root}.{name}.{output}");
                let argument = self.once(module, key, || self.argument(module, [root, name], output));
                let resources = BTreeSet::from([format!("{root}.{name}")]);
                (Source { spelling: root.to_owned(), may_be_unknown: true, resources, ..argument }, 0)
            }
        }
    }

    fn once(&self, module: Module<'a>, reference: String, find: impl FnOnce() -> Source) -> Source {
        let key = (module.dir, reference);
        if let Some(source) = self.known.borrow().get(&key) {
            return source.clone();
        }
        self.known.borrow_mut().insert(key.clone(), Source::default());
        let mut source = Source::spelled(&key.1);
        source.append(&find());
        let source = source.digested();
        self.known.borrow_mut().insert(key, source.clone());
        source
    }

    pub fn of_variable(&self, module: Module<'a>, name: &str) -> Source {
        let mut source = Source::default();
        if module.dir == self.dirs[0] {
            source.is_invented = self.inputs.invented.contains(name);
            source.reads_default = !source.is_invented && !self.inputs.given.contains(name);
            return source;
        }
        for (caller, file, call) in module.calls_to_it() {
            if let Some(value) = call.body.value(name)
                && self.dirs.contains(&caller.dir)
            {
                source.append(&self.of_value(&self.scope(caller, file, call), value));
            }
        }
        source
    }

    fn local(&self, module: Module<'a>, name: &str) -> Source {
        match module.local(name) {
            Some((file, value)) => self.of_value(&Scope { module, file, variables: BTreeMap::new() }, value),
            None => Source { may_be_unknown: true, ..Source::default() },
        }
    }

    fn call(&self, module: Module<'a>, name: &str, output: Option<&str>) -> Source {
        let Some(callee) = module.callee(name) else {
            let arguments = self.of_blocks(module, "module", &[name]);
            return Source { spelling: String::new(), may_be_unknown: true, ..arguments };
        };
        let mut source = Source::default();
        for (file, block) in callee.declared("output") {
            if let Some(value) = block.body.value("value")
                && output.is_none_or(|output| block.labels == [output])
            {
                source.append(&self.of_value(&self.scope(callee, file, block), value));
            }
        }
        source
    }

    /// Of a top-level block with its overrides.
    pub fn of_blocks(&self, module: Module<'a>, kind: &str, labels: &[&str]) -> Source {
        let mut source = Source::default();
        for (file, block) in module.declared_as(kind, labels) {
            source.append(&self.of_block(&self.scope(module, *file, block), block));
        }
        source
    }

    /// An output of a resource is often its argument of that name.
    fn argument(&self, module: Module<'a>, labels: [&str; 2], name: &str) -> Source {
        let mut source = Source::default();
        for (file, block) in module.declared_as("resource", &labels) {
            if let Some(value) = block.body.value(name) {
                source.append(&self.of_value(&self.scope(module, *file, block), value));
            }
        }
        source
    }
}

/// Which of several blocks a reference reads from, as in `.rule[1].name`. Rewrites add and drop `[0]`, so that is none.
pub fn inner_positions(steps: &[Step]) -> String {
    let end = steps.iter().rposition(|step| step.name().is_some()).unwrap_or_default();
    let positions = steps.get(3..end).unwrap_or_default().iter().filter_map(Step::position);
    positions.filter(|position| *position > 0).map(|position| format!("[{position}]")).collect()
}

fn is_call(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Call(..))
}
