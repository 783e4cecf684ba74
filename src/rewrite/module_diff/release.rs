//! One release of a module: its inputs, and the arguments that they feed.

use std::collections::{BTreeMap, BTreeSet};

use super::shape::Code;
use crate::codebase::{Called, Module};
use crate::hcl::{Block, ExprKind, Item, evaluate};
use crate::rewrite::references::MAX_DEPTH;

/// What packs have dealt with, and the difference therefore leaves alone: `var.NAME`, `output.NAME`, or an address.
pub type Judged = BTreeSet<String>;

pub struct Release<'a> {
    pub module: Module<'a>,
    pub inputs: BTreeMap<&'a str, Input<'a>>,
    pub arguments: Vec<Argument<'a>>,
}

pub struct Input<'a> {
    pub kind: Option<Code<'a>>,
    pub default: Option<Code<'a>>,
    pub is_nullable: bool,
}

/// An argument of a resource, a data source, a call or an output, or a local.
pub struct Argument<'a> {
    /// Such as `aws_vpc.this`, `output.id` or `local`.
    pub owner: String,
    /// With the nested blocks that lead to it.
    pub path: String,
    pub code: Code<'a>,
    /// Its top-level block, and then the nested blocks around it.
    blocks: Vec<&'a Block>,
}

impl<'a> Release<'a> {
    pub fn of(module: Module<'a>) -> Self {
        let mut release = Self { module, inputs: BTreeMap::new(), arguments: Vec::new() };
        for (file, block) in module.declared("variable") {
            let code = |name: &str| block.body.value(name).map(|expr| Code { file, expr });
            let is_nullable = block.body.value("nullable").is_none_or(|flag| flag.kind != ExprKind::Bool(false));
            let input = Input { kind: code("type"), default: code("default"), is_nullable };
            release.inputs.extend(block.label(0).map(|name| (name, input)));
        }
        for kind in ["resource", "data", "ephemeral", "module", "output", "locals", "provider"] {
            for (file, block) in module.declared(kind) {
                let mut pending = vec![(String::new(), vec![block])];
                while let Some((within, blocks)) = pending.pop() {
                    let mut seen: BTreeMap<&str, usize> = BTreeMap::new();
                    for item in &blocks[blocks.len() - 1].body.items {
                        let position = seen.entry(item.name()).and_modify(|count| *count += 1).or_default();
                        match item {
                            Item::Attribute(attribute) => release.arguments.push(Argument {
                                owner: owner_name(block),
                                path: format!("{within}{}", attribute.name),
                                code: Code { file, expr: &attribute.value },
                                blocks: blocks.clone(),
                            }),
                            Item::Block(nested) => pending.push((
                                format!("{within}{}[{position}].", item.name()),
                                [&blocks, &[nested][..]].concat(),
                            )),
                        }
                    }
                }
            }
        }
        release
    }

    pub fn uses(&self, input: &str) -> impl Iterator<Item = &Argument<'a>> {
        self.readers("var", input)
    }

    fn readers(&self, root: &str, name: &str) -> impl Iterator<Item = &Argument<'a>> {
        self.arguments.iter().filter(move |argument| argument.code.reads(root).contains(&name))
    }

    /// False only if everything that the input feeds is switched off in this call, whatever value the input has.
    pub fn may_matter(&self, input: &str, called: &Called<'a>) -> bool {
        self.reaches_instance("var", input, &called.with_unknown(input), 0)
    }

    fn reaches_instance(&self, root: &str, name: &str, called: &Called<'a>, depth: usize) -> bool {
        if depth == MAX_DEPTH {
            return true;
        }
        self.readers(root, name).any(|argument| match argument.blocks[0] {
            _ if argument.owner == "local" => self.reaches_instance("local", &argument.path, called, depth + 1),
            _ if !argument.blocks.iter().all(|block| called.may_have_instances(block)) => false,
            call if call.kind == "module"
                && let Some(inner) = called.callee(call)
                && let release = Release::of(inner.module)
                && release.inputs.contains_key(argument.path.as_str()) =>
            {
                release.reaches_instance("var", &argument.path, &inner, depth + 1)
            }
            _ => true,
        })
    }
}

impl Input<'_> {
    /// `None` where it has none, or one that cannot be worked out.
    pub fn default_value(&self) -> Option<::hcl::Value> {
        self.default.and_then(Code::constant)
    }
}

impl Code<'_> {
    pub fn constant(self) -> Option<::hcl::Value> {
        evaluate(self.file.source(&self.expr.span))
    }
}

pub fn owner_name(block: &Block) -> String {
    match block.kind.as_str() {
        "locals" => "local".to_owned(),
        "resource" => block.labels.join("."),
        kind => format!("{kind}.{}", block.labels.join(".")),
    }
}
