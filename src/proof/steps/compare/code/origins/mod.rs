//! Where the value of an expression comes from, through locals, loops and the calls of modules. `references` follows
//! each name to what it stands for.

mod references;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

pub use references::inner_positions;

use super::resources::PlannedResources;
use crate::cache::short_digest;
use crate::codebase::{File, Module};
use crate::hcl::{Block, Expr, ExprKind, Item, Step, StepKind, quoted};
use crate::proof::offline::Offline;
use crate::proof::request::Versions;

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
}
