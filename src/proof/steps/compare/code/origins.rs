//! Where the value of an expression comes from, through locals, loops and the calls of modules.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use super::resources::PlannedResources;
use crate::cache::short_digest;
use crate::codebase::{File, Module};
use crate::hcl::{Block, Expr, ExprKind, Item, Step, StepKind, quoted};
use crate::proof::offline::Offline;
use crate::proof::request::Versions;

const MAX_TERM_BYTES: usize = 200;

/// By folder, type, name and output, the answers of data sources that only the new code asks for.
pub type NewAnswers = BTreeSet<[String; 4]>;

#[derive(Clone, Debug, Default)]
pub struct Origin {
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
    variables: BTreeMap<String, Origin>,
}

/// The names of the root's variables that do not have their defaults.
#[derive(Clone, Default)]
pub struct Inputs {
    pub invented: BTreeSet<String>,
    /// By a variable file.
    pub given: BTreeSet<String>,
}

pub struct Origins<'a> {
    offline: &'a Offline,
    releases: &'a Versions,
    /// The folders of the root, which comes first, and of the modules that it calls.
    dirs: Vec<&'a str>,
    inputs: Inputs,
    new_answers: NewAnswers,
    resources: PlannedResources,
    /// By folder and reference. An entry is empty while it is being worked out, which ends a cycle.
    known: RefCell<BTreeMap<(&'a str, String), Origin>>,
}

impl Origin {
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
        Self { spelling: short_digest(&self.spelling, 12), ..self }
    }

    fn followed_by(&self, text: &str) -> Self {
        Self { spelling: format!("{}{text}", self.spelling), ..self.clone() }
    }
}

impl<'a> Origins<'a> {
    pub fn new(
        root: Module<'a>,
        offline: &'a Offline,
        releases: &'a Versions,
        inputs: Inputs,
        new_answers: NewAnswers,
    ) -> Self {
        let dirs = root.tree().into_iter().map(|module| module.dir).collect();
        Self {
            offline,
            releases,
            dirs,
            inputs,
            new_answers,
            resources: PlannedResources::default(),
            known: RefCell::default(),
        }
    }

    pub fn with_resources(self, resources: PlannedResources) -> Self {
        Self { resources, ..self }
    }

    /// The scope inside a top-level block.
    pub fn scope(&self, module: Module<'a>, file: File<'a>, block: &'a Block) -> Scope<'a> {
        let mut scope = Scope { module, file, variables: BTreeMap::new() };
        if let Some(collection) = block.body.value("for_each") {
            let each = self.of(&scope, collection).digested();
            scope.variables.insert("each".to_owned(), each);
        }
        scope
    }

    /// The scope inside the `content` of a `dynamic` block.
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

    /// For an output that repeats another one: what stands in front of that value, and the origin of the value.
    fn of_same_value(&self, scope: &Scope<'a>, expr: &'a Expr) -> Option<(&'a str, Origin)> {
        let (root, steps) = expr.as_reference()?;
        let kind = if root == "data" { steps.first()?.name()? } else { root };
        let (last, instance) = steps.split_last()?;
        let (other, prefix) = self.offline.same_value(root, kind, last.name()?, self.releases)?;
        if instance.iter().filter_map(Step::attribute).count() != 1 + usize::from(root == "data") {
            return None;
        }
        let (mut origin, used) = self.reference(scope, root, steps);
        self.append_steps(&mut origin, scope, steps.get(used..)?);
        origin.spelling = format!("{}{other}", origin.spelling.strip_suffix(last.name()?)?);
        origin.positions.extend(steps.iter().filter_map(Step::position).filter(|position| *position > 0));
        Some((prefix, origin))
    }

    /// For a value that is some text in front of another value: that text, and the other's origin.
    pub fn of_prefixed(&self, scope: &Scope<'a>, expr: &'a Expr) -> Option<(&'a str, Origin)> {
        match &expr.kind {
            ExprKind::Wrapped(inner) => self.of_prefixed(scope, inner),
            ExprKind::Template(parts) if let [only] = &parts[..] => {
                let text = &scope.file.document.text;
                let prefix = text[expr.span.start..only.span.start].strip_prefix('"')?.strip_suffix("${")?;
                (&text[only.span.end..expr.span.end] == "}\"").then(|| (prefix, self.of_value(scope, only)))
            }
            _ => self.of_same_value(scope, expr),
        }
    }

    pub fn of(&self, scope: &Scope<'a>, expr: &'a Expr) -> Origin {
        if let Some(("", origin)) = self.of_same_value(scope, expr) {
            return origin;
        }
        if let Some((root, steps)) = expr.as_reference() {
            let (mut origin, used) = self.reference(scope, root, steps);
            self.append_steps(&mut origin, scope, &steps[used..]);
            origin.positions.extend(steps.iter().filter_map(Step::position).filter(|position| *position > 0));
            return origin;
        }
        match &expr.kind {
            ExprKind::Text(text) => Origin::spelled(quoted(text)),
            ExprKind::Wrapped(inner) if inner.as_reference().is_some() || matches!(inner.kind, ExprKind::Call(..)) => {
                self.of(scope, inner)
            }
            ExprKind::Wrapped(inner) => {
                let mut origin = Origin::spelled("(");
                origin.append(&self.of(scope, inner));
                origin.followed_by(")")
            }
            ExprKind::Traversal(base, steps) => {
                let mut origin = self.of(scope, base);
                self.append_steps(&mut origin, scope, steps);
                origin
            }
            ExprKind::Call(function, attempts) if function == "try" && scope.module.is_installed() => {
                match self.successful_attempt(scope, attempts) {
                    Some(attempt) => self.of(scope, attempt),
                    None => self.of_parts(scope, expr),
                }
            }
            _ => self.of_parts(scope, expr),
        }
    }

    /// The argument that a `try` gives, where the plan shows which of the resources that it tries exist.
    fn successful_attempt(&self, scope: &Scope<'a>, attempts: &'a [Expr]) -> Option<&'a Expr> {
        let (last, earlier) = attempts.split_last()?;
        for attempt in earlier {
            let (kind, [name, first, output]) = attempt.as_reference()? else { return None };
            let name = name.attribute().filter(|_| first.is_first_element() && output.attribute().is_some())?;
            scope.module.declared_as("resource", &[kind, name]).first()?;
            if self.resources.exists(&(scope.module.dir.to_owned(), format!("{kind}.{name}")))? {
                return Some(attempt);
            }
        }
        Some(last)
    }

    /// For an argument's whole value, where `"${x}"` is `x`.
    pub fn of_value(&self, scope: &Scope<'a>, mut expr: &'a Expr) -> Origin {
        while let ExprKind::Wrapped(inner) = &expr.kind {
            expr = inner;
        }
        self.of(scope, expr)
    }

    /// For all that a block holds.
    fn of_block(&self, scope: &Scope<'a>, block: &'a Block) -> Origin {
        let mut origin = Origin::default();
        for item in &block.body.items {
            origin.spelling += &format!(" {}=", item.name());
            match item {
                Item::Attribute(attribute) if attribute.name == "iterator" => {}
                Item::Attribute(attribute) => origin.append(&self.of_value(scope, &attribute.value)),
                Item::Block(nested) => origin.append(&self.of_block(&self.in_dynamic(scope, nested), nested)),
            }
        }
        origin.digested()
    }

    fn of_parts(&self, scope: &Scope<'a>, expr: &'a Expr) -> Origin {
        let document = scope.file.document;
        let between = |start: usize, end: usize| {
            let text = document.text.get(start..end).unwrap_or_default();
            match expr.kind {
                ExprKind::Template(_) => text.replace('\r', ""),
                _ => text.split_whitespace().collect(),
            }
        };
        let (mut origin, mut cursor, inner) = (Origin::default(), expr.span.start, self.in_loop(scope, expr));
        for (position, child) in expr.children().into_iter().enumerate() {
            origin.spelling += &between(cursor, child.span.start);
            origin.append(&self.of(if position == 0 { scope } else { &inner }, child));
            cursor = child.span.end;
        }
        origin.spelling += &between(cursor, expr.span.end);
        origin.may_be_unknown |= expr.is_call_to(&["bcrypt", "timestamp", "uuid"]);
        origin
    }

    fn append_steps(&self, origin: &mut Origin, scope: &Scope<'a>, steps: &'a [Step]) {
        for (number, step) in steps.iter().enumerate() {
            match (step.name(), step.position(), &step.kind) {
                // `metadata[0].name` is `metadata.name` where a list of one became an object.
                (_, Some(0), _) if steps.get(number + 1).is_some_and(|next| next.name().is_some()) => {}
                (Some(name), ..) => origin.spelling += &format!(".{name}"),
                (_, Some(position), _) => origin.spelling += &format!("[{position}]"),
                (.., StepKind::Index(key)) => {
                    origin.spelling += "[";
                    origin.append(&self.of(scope, key));
                    origin.spelling += "]";
                }
                _ => origin.spelling += "[*]",
            }
        }
    }

    /// Also returns how many of the steps it took.
    fn reference(&self, scope: &Scope<'a>, root: &str, steps: &'a [Step]) -> (Origin, usize) {
        let module = scope.module;
        if let Some(origin) = scope.variables.get(root) {
            return (origin.clone(), 0);
        }
        let Some(name) = steps.first().and_then(Step::name) else { return (Origin::spelled(root), 0) };
        let later = || steps[1..].iter().filter_map(|step| if step.index().is_some() { None } else { step.name() });
        match root {
            "count" | "path" | "terraform" => (Origin::spelled(root), 0),
            "self" => (Origin { may_be_unknown: true, ..Origin::spelled(root) }, 0),
            "var" => (self.once(module, format!("var.{name}"), || self.of_variable(module, name)), 1),
            "local" => (self.once(module, format!("local.{name}"), || self.local(module, name)), 1),
            "module" if let Some(found) = self.remote_output(scope, name, steps) => found,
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
                (Origin { is_invented: true, has_new_stand_in, ..Origin::spelled(root) }, 0)
            }
            _ => {
                let output = later().next().unwrap_or_default();
                let key = format!("{root}.{name}.{output}");
                let argument = self.once(module, key, || self.argument(module, [root, name], output));
                let resources = BTreeSet::from([format!("{root}.{name}")]);
                let spelling = self.resources.spelling(&(module.dir.to_owned(), format!("{root}.{name}")));
                (Origin { spelling, may_be_unknown: true, resources, ..argument }, 1)
            }
        }
    }

    /// An output of a remote module is spelled as its value, whatever a release calls it.
    fn remote_output(&self, scope: &Scope<'a>, call: &str, steps: &'a [Step]) -> Option<(Origin, usize)> {
        let callee = scope.module.callee(call).filter(|callee| callee.is_installed())?;
        let position = 1 + steps[1..].iter().position(|step| step.attribute().is_some())?;
        let output = steps[position].attribute()?;
        let mut origin = self.once(callee, format!("output.{output}"), || self.call(scope.module, call, Some(output)));
        origin.positions.clear();
        if position > 1 || callee.calls_to_it().len() > 1 {
            origin.spelling += &format!(" of {call}");
            self.append_steps(&mut origin, scope, &steps[1..position]);
            origin = origin.digested();
        }
        Some((origin, position + 1))
    }

    /// In a remote module, the name of a variable or a local is no part of the spelling, since releases change them.
    fn once(&self, module: Module<'a>, reference: String, find: impl FnOnce() -> Origin) -> Origin {
        let key = (module.dir, reference);
        if let Some(origin) = self.known.borrow().get(&key) {
            return origin.clone();
        }
        self.known.borrow_mut().insert(key.clone(), Origin::default());
        let mut origin = Origin::spelled(if module.is_installed() { "" } else { key.1.as_str() });
        origin.append(&find());
        let is_one_term = origin.spelling.chars().all(|c| c.is_alphanumeric() || "_.[]\"".contains(c));
        if !module.is_installed() || !is_one_term || origin.spelling.len() > MAX_TERM_BYTES {
            origin = origin.digested();
        }
        self.known.borrow_mut().insert(key, origin.clone());
        origin
    }

    pub fn of_variable(&self, module: Module<'a>, name: &str) -> Origin {
        let mut origin = Origin::default();
        if module.dir == self.dirs[0] {
            origin.is_invented = self.inputs.invented.contains(name);
            origin.reads_default = !origin.is_invented && !self.inputs.given.contains(name);
            return origin;
        }
        // Only a remote module's own declaration differs between the sides.
        let declared = module.declared_as("variable", &[name]).last().filter(|_| module.is_installed());
        let setting = |name: &str| {
            let (file, block) = declared?;
            Some((self.scope(module, *file, block), block.body.value(name)?))
        };
        let refuses_null = setting("nullable").is_some_and(|(_, it)| it.kind == ExprKind::Bool(false));
        for (caller, file, call) in module.calls_to_it() {
            if !self.dirs.contains(&caller.dir) {
                continue;
            }
            match call.body.value(name).filter(|value| !(refuses_null && value.is_null())) {
                Some(value) => origin.append(&self.of_value(&self.scope(caller, file, call), value)),
                None if let Some((scope, default)) = setting("default") => {
                    origin.append(&self.of_value(&scope, default))
                }
                None => {}
            }
        }
        if let Some((scope, kind)) = setting("type") {
            let mut has_defaults = false;
            kind.walk(&mut |part| has_defaults |= part.is_call_to(&["optional"]) && part.children().len() > 1);
            if has_defaults {
                origin.spelling += &format!(" as {}", self.of(&scope, kind).spelling);
            }
        }
        origin
    }

    fn local(&self, module: Module<'a>, name: &str) -> Origin {
        match module.local(name) {
            Some((file, value)) => self.of_value(&Scope { module, file, variables: BTreeMap::new() }, value),
            None => Origin { may_be_unknown: true, ..Origin::default() },
        }
    }

    fn call(&self, module: Module<'a>, name: &str, output: Option<&str>) -> Origin {
        let Some(callee) = module.callee(name) else {
            let arguments = self.of_blocks(module, "module", &[name]);
            return Origin { spelling: String::new(), may_be_unknown: true, ..arguments };
        };
        let mut origin = Origin::default();
        for (file, block) in callee.declared("output") {
            if let Some(value) = block.body.value("value")
                && output.is_none_or(|output| block.labels == [output])
            {
                origin.append(&self.of_value(&self.scope(callee, file, block), value));
            }
        }
        origin
    }

    /// For a top-level block with its overrides.
    pub fn of_blocks(&self, module: Module<'a>, kind: &str, labels: &[&str]) -> Origin {
        let mut origin = Origin::default();
        for (file, block) in module.declared_as(kind, labels) {
            origin.append(&self.of_block(&self.scope(module, *file, block), block));
        }
        origin
    }

    /// An output of a resource is often its argument of that name.
    fn argument(&self, module: Module<'a>, labels: [&str; 2], name: &str) -> Origin {
        let mut origin = Origin::default();
        for (file, block) in module.declared_as("resource", &labels) {
            if let Some(value) = block.body.value(name) {
                origin.append(&self.of_value(&self.scope(module, *file, block), value));
            }
        }
        origin
    }
}

/// Which of several blocks a reference reads from, as in `.rule[1].name`. Rewrites add and drop `[0]`, so that is none.
pub fn inner_positions(steps: &[Step]) -> String {
    let end = steps.iter().rposition(|step| step.name().is_some()).unwrap_or_default();
    let positions = steps.get(3..end).unwrap_or_default().iter().filter_map(Step::position);
    positions.filter(|position| *position > 0).map(|position| format!("[{position}]")).collect()
}
