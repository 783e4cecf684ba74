//! Makes the expressions that rules have generated read as if a person had written them. It runs once the rules are
//! done, since one rule's result is often another's input.
//!
//! | File | Job |
//! |---|---|
//! | `node`, `print` | An expression as a tree, and as text on one line |
//! | `earlier` | Which expressions people wrote. Those stay as they are. |
//! | `names`, `known`, `types` | What declarations and tests show about null, types and errors |
//! | `conditionals`, `fold`, `joins`, `reduce` | Shorter expressions for the same value |
//! | `locals` | Names for the parts that are repeated or too deep |
//! | `lines` | Line breaks |

mod conditionals;
mod earlier;
mod fold;
mod joins;
mod known;
mod lines;
mod locals;
mod names;
mod node;
mod print;
mod reduce;
mod types;

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use earlier::{Earlier, attributes};
use known::Known;
use lines::laid_out;
use locals::{Argument, Locals};
use names::Names;
use node::Node;
use types::Keep;

use super::edit::{Changes, Rewrite};
use crate::codebase::{Codebase, File, Module, is_json};
use crate::hcl::{Attribute, Block, Document, Edits, Span};

impl Rewrite {
    /// Simplifies and lays out what the code has gained since `before`.
    pub fn simplify_since(&mut self, before: &Codebase) {
        let now = self.codebase.clone();
        let changed: BTreeSet<&str> = now.changed_since(before).collect();
        let dirs: BTreeSet<&str> = changed.iter().flat_map(|path| now.holders(path)).collect();
        let all = now.modules_in(dirs).map(|module| simplify_module(module, &changed, before)).collect();
        self.absorb(all, &now);
    }
}

fn simplify_module<'a>(module: Module<'a>, changed: &BTreeSet<&str>, before: &Codebase) -> Changes<'a> {
    let is_edited = |file: &File| changed.contains(file.path) && !file.document.is_legacy() && !is_json(file.path);
    let files: Vec<File> = module.files().filter(is_edited).collect();
    let old: Vec<&Document> = files.iter().filter_map(|file| Some(before.file(file.path)?.document)).collect();
    let mut old_values = FxHashSet::default();
    for document in &old {
        old_values.extend(attributes(&document.body).into_iter().map(|it| document.source(&it.value.span)));
    }
    // Most edits write no expression.
    let earlier = LazyCell::new(|| Earlier::new(&old, &Vec::from_iter(files.iter().map(|file| file.document))));
    let (mut changes, mut locals) = (Changes::new(module, ""), Locals::new(module));
    for file in files.iter().copied() {
        let (document, names) = (file.document, Names::new(module, file));
        for top in document.body.blocks().filter(|block| !["terraform", "variable"].contains(&block.kind.as_str())) {
            let named = locals.added.len();
            for_each_argument(&mut vec![top], &mut |blocks, attribute| {
                let span = &attribute.value.span;
                if old_values.contains(document.source(span)) || attribute.value.as_reference().is_some() {
                    return;
                }
                let mut value = Node::read(document, &attribute.value);
                if value.has_generated() {
                    earlier.mark(&mut value);
                }
                if value.has_generated() {
                    let (argument, known) = (Argument { file, name: &attribute.name, blocks }, Known::new(&names));
                    let value = reduce::simplified(&value, keep_of(&argument), &known);
                    replace(changes.edits(file), document, span, &locals.name_parts(value, &argument, &known));
                }
            });
            add_locals(changes.edits(file), document, top, &locals.added[named..]);
        }
    }
    changes
}

/// `blocks` are those around the arguments, from the outermost.
fn for_each_argument<'a>(blocks: &mut Vec<&'a Block>, visit: &mut impl FnMut(&[&'a Block], &'a Attribute)) {
    let Some(&block) = blocks.last() else { return };
    for attribute in block.body.attributes() {
        visit(blocks, attribute);
    }
    for nested in block.body.blocks() {
        blocks.push(nested);
        for_each_argument(blocks, visit);
        blocks.pop();
    }
}

fn keep_of(argument: &Argument) -> Keep {
    match (argument.blocks[0].kind.as_str(), argument.name) {
        ("output" | "locals", _) => Keep::Type,
        // It takes an empty set, and no `[]`.
        ("resource" | "data" | "module", "for_each") if argument.blocks.len() == 1 => Keep::Type,
        _ => Keep::Value,
    }
}

/// Edits only the stretch that differs, so that the lines around it keep their indentation.
fn replace(edits: &mut Edits, document: &Document, span: &Span, value: &Node) {
    let (old, before) = (document.source(span), &document.text[document.line_start(span.start)..span.start]);
    let after = document.text[span.end..].lines().next().filter(|rest| rest.trim() == "}");
    // A block that is written on one line cannot hold a second.
    let new = match after {
        Some(_) => value.on_one_line(),
        None => laid_out(value, before, "", document.newline()),
    };
    let shared = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len_utf8()).sum()
    };
    let start = shared(&mut old.chars().zip(new.chars()));
    let end = shared(&mut old[start..].chars().rev().zip(new[start..].chars().rev()));
    if old != new {
        edits.replace(span.start + start..span.end - end, &new[start..new.len() - end]);
    }
}

fn add_locals(edits: &mut Edits, document: &Document, below: &Block, locals: &[(String, Node)]) {
    let (newline, Some(widest)) = (document.newline(), locals.iter().map(|(name, _)| name.len()).max()) else { return };
    let mut text = format!("{newline}{newline}locals {{{newline}");
    for (name, value) in locals {
        let start = format!("  {name:widest$} = ");
        text += &format!("{start}{}{newline}", laid_out(value, &start, "", newline));
    }
    edits.insert(document.with_comments(&below.span).end, &(text + "}"));
}
