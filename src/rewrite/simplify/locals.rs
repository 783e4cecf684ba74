//! Names a part of a generated expression in a local, where it is repeated or lies too deep.
//!
//! A local is evaluated whatever guards its readers have, and sees neither `each` nor an iterator. It reads only what
//! its reader did, so it makes no cycle, and it keeps a value sensitive.

use super::known::Known;
use super::node::{Form, Node};
use crate::codebase::{File, Module, is_override};
use crate::hcl::{Block, Document, VariableUses};
use crate::rewrite::template::{Instances, Scope};

pub const MAX_CONDITIONALS: usize = 2;
/// A shorter part is easier to read twice than to look up.
const LONG_PART: usize = 40;

/// Where an argument stands.
pub struct Argument<'a> {
    pub file: File<'a>,
    pub name: &'a str,
    /// The blocks around it, from the outermost.
    pub blocks: &'a [&'a Block],
}

/// Those that one module gets.
pub struct Locals<'a> {
    module: Module<'a>,
    /// Each with its name.
    pub added: Vec<(String, Node)>,
}

impl<'a> Locals<'a> {
    pub fn new(module: Module<'a>) -> Self {
        Self { module, added: Vec::new() }
    }

    pub fn name_parts(&mut self, mut value: Node, argument: &Argument, known: &Known) -> Node {
        if !argument.may_read_locals() {
            return value;
        }
        while let Some(named) = self.name_one(&value, argument, known) {
            value = named;
        }
        value
    }

    fn name_one(&mut self, value: &Node, argument: &Argument, known: &Known) -> Option<Node> {
        let mut parts = Vec::new();
        Part { node: value, above: 0, is_below_generated: false, is_result: true, known: known.clone() }
            .collect(&mut parts);
        let is_repeated = |part: &Part| {
            parts.iter().filter(|other| other.node.is_same(part.node)).count() > 1
                && part.node.on_one_line().len() >= LONG_PART
                && !part.node.is_constant()
        };
        let repeated = parts.iter().filter(|part| is_repeated(part)).map(|part| (part, false));
        for (part, is_too_deep) in
            repeated.chain(parts.iter().filter(|part| part.is_too_deep()).map(|part| (part, true)))
        {
            if let Some((local, index)) = argument.as_local(part, value, is_too_deep, known) {
                let name = self.add(&argument.name_for(part), local);
                return Some(value.replaced(part.node, &Node::leaf(Form::Reference(format!("local.{name}{index}")))));
            }
        }
        None
    }

    fn add(&mut self, wanted: &str, value: Node) -> String {
        if let Some((name, _)) = self.added.iter().find(|(_, other)| other.is_same(&value)) {
            return name.clone();
        }
        let is_taken = |name: &str| {
            self.module.local(name).is_some()
                || self.module.outline.unread_has(name)
                || self.added.iter().any(|(other, _)| other == name)
        };
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while is_taken(&name) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        self.added.push((name.clone(), value));
        name
    }
}

/// A part of an argument's value that could move.
struct Part<'n, 'k> {
    node: &'n Node,
    /// The number of conditionals around it.
    above: usize,
    is_below_generated: bool,
    /// Whether the argument may get its value.
    is_result: bool,
    known: Known<'k>,
}

impl<'n, 'k> Part<'n, 'k> {
    /// The parts inside it, from the outside in. Nothing is taken out of what a person wrote.
    fn collect(&self, all: &mut Vec<Self>) {
        let (node, is_conditional) = (self.node, self.node.form == Form::Conditional);
        for (at, inner) in node.parts.iter().enumerate().filter(|(at, _)| !node.hides_part(*at)) {
            let part = || Self {
                node: inner.bare(),
                above: self.above + usize::from(is_conditional),
                is_below_generated: self.is_below_generated || (is_conditional && node.is_generated),
                is_result: self.is_result && is_conditional && at > 0,
                known: if is_conditional && at > 0 {
                    self.known.assuming(&node.parts[0], at == 1)
                } else {
                    self.known.clone()
                },
            };
            if (node.is_generated || inner.bare().is_generated) && !inner.is_fixed && !inner.bare().parts.is_empty() {
                all.push(part());
            }
            if inner.has_generated() {
                part().collect(all);
            }
        }
    }

    fn is_too_deep(&self) -> bool {
        let depth = self.node.depth();
        self.node.form == Form::Conditional
            && self.above > 0
            && self.above + depth > MAX_CONDITIONALS
            && if self.node.is_generated { depth <= MAX_CONDITIONALS } else { self.is_below_generated }
    }

    /// Itself, if it cannot fail where only `outside` is known. Otherwise it may take its guards against null along.
    fn safe_in(&self, value: &Node, outside: &Known) -> Option<Node> {
        if !outside.can_fail(self.node) {
            return Some(self.node.clone());
        }
        // Elsewhere in `value` it may have other guards.
        if value.all().into_iter().filter(|it| it.form != Form::Parentheses && it.is_same(self.node)).count() > 1 {
            return None;
        }
        let null = Node::literal(::hcl::Value::Null);
        let mut tests: Vec<Node> = Vec::new();
        for name in self.node.all().into_iter().filter(|it| it.as_reference().is_some()) {
            let test = Node::binary(name.moved(), "==", null.clone());
            if self.known.is_never_null(name)
                && !outside.is_never_null(name)
                && !tests.iter().any(|it| it.is_same(&test))
            {
                tests.push(test);
            }
        }
        let test = tests.into_iter().reduce(|all, test| Node::binary(all, "||", test))?;
        let guarded = Node::conditional(test, null, self.node.clone());
        (guarded.depth() <= MAX_CONDITIONALS && !outside.can_fail(&guarded)).then_some(guarded)
    }
}

impl Argument<'_> {
    fn may_read_locals(&self) -> bool {
        let is_special = |block: &&Block| ["lifecycle", "provisioner", "connection"].contains(&block.kind.as_str());
        ["resource", "data", "module", "output", "locals", "import"].contains(&self.blocks[0].kind.as_str())
            && !self.blocks.iter().any(is_special)
            && !is_override(self.file.path)
    }

    /// The value of a local that stands for `part` of `value`, and the index by which the argument reads it.
    fn as_local(&self, part: &Part, value: &Node, is_too_deep: bool, known: &Known) -> Option<(Node, &'static str)> {
        let (top, text) = (self.blocks[0], part.node.on_one_line());
        let document = Document::parse_expression(&text).ok()?;
        let uses = VariableUses::in_body(&document.body);
        let reads = |name: &str| !uses.of(name).is_empty();
        // A data source waits for a resource that it names itself, and not for one that a local names.
        let is_input = |name: &str| name.starts_with("var.") || name.starts_with("local.");
        let reads_only_inputs = part.node.all().iter().filter_map(|it| it.as_reference()).all(is_input);
        if self.blocks.iter().filter_map(|block| block.iterator()).any(reads)
            || (top.kind == "data" && !reads_only_inputs)
        {
            return None;
        }
        let is_repeated = top.is_repeated() && !(self.blocks.len() == 1 && ["count", "for_each"].contains(&self.name));
        if !reads("each")
            && !reads("count")
            && let Some(local) = part.safe_in(value, known)
        {
            return Some((local, ""));
        }
        // It may still be safe wherever the argument is evaluated.
        if self.blocks.iter().any(|block| block.kind == "content") {
            return None;
        }
        let local = part.safe_in(value, &known.after_evaluating(value))?;
        if !is_repeated || top.kind == "locals" {
            return Some((local, ""));
        }
        let instances = Instances::of(&Scope::new(known.names.module, self.file, top, top));
        let collected = Node::parse(&instances.collected(&local.on_one_line()))?;
        (is_too_deep && top.kind != "import").then(|| (collected, instances.index()))
    }

    fn name_for(&self, part: &Part) -> String {
        let block = self.blocks.iter().rev().find(|block| block.kind != "content");
        let label = self.blocks[0].labels.last().map(String::as_str);
        let argument = match (self.name, block) {
            ("for_each", Some(block)) if block.is_dynamic() => block.name(),
            ("count" | "for_each" | "value", _) => label.unwrap_or(self.name),
            _ => self.name,
        };
        let references = part.node.all().into_iter().filter_map(Node::as_reference);
        let source = references.filter_map(|it| it.split('[').next()?.rsplit('.').next()).next();
        let name = match (source, label) {
            (Some(source), _) if part.is_result => format!("{argument}_from_{source}"),
            (_, Some(label)) if label != argument => format!("{label}_{argument}_input"),
            _ => format!("{argument}_input"),
        };
        name.replace(|character: char| !character.is_alphanumeric(), "_")
    }
}

impl Node {
    /// The most conditionals that lie inside each other.
    fn depth(&self) -> usize {
        usize::from(self.form == Form::Conditional) + self.parts.iter().map(Self::depth).max().unwrap_or_default()
    }
}
