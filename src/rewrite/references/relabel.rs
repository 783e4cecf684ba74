//! Points references at a resource's new type.

use std::collections::BTreeMap;

use super::mocks::{is_aimed_at, mock_blocks, target};
use crate::codebase::{File, Module};
use crate::finding::code;
use crate::hcl::{Block, Body, Expr, Span, Step};
use crate::rewrite::edit::Changes;

/// Those of one module, by the resource's name.
#[derive(Default)]
pub struct Relabels(BTreeMap<String, Vec<Relabel>>);

pub struct Relabel {
    pub is_data: bool,
    pub name: String,
    pub from: String,
    pub to: String,
    /// Where given, only the readers of these outputs move.
    pub outputs: Option<Vec<String>>,
}

impl Relabels {
    pub fn push(&mut self, relabel: Relabel) {
        self.0.entry(relabel.name.clone()).or_default().push(relabel);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each place where the reference names a type that is replaced, with the new one.
    pub fn of(&self, expr: &Expr) -> impl Iterator<Item = (Span, &str)> {
        let steps = expr.as_reference().map_or(&[][..], |(_, steps)| steps);
        let named = steps.iter().take(2).filter_map(|step| self.0.get(step.name()?)).flatten();
        named.filter_map(|relabel| Some((relabel.type_in(expr)?, relabel.to.as_str())))
    }

    pub fn apply(&self, changes: &mut Changes) {
        for file in changes.module.files() {
            // `moved` and `removed` name addresses in the state, which keep their type.
            for block in file.document.body.blocks().filter(|block| block.kind != "moved" && block.kind != "removed") {
                self.in_body(&block.body, &mut |span, to| changes.edits(file).replace(span, to));
            }
        }
    }

    fn in_body(&self, body: &Body, replace: &mut impl FnMut(Span, &str)) {
        for attribute in body.attributes() {
            // In `depends_on`, the quotes of 0.11 are still accepted.
            let entries =
                if attribute.name == "depends_on" { attribute.value.as_list().unwrap_or_default() } else { &[] };
            for (entry, address) in entries.iter().filter_map(|entry| Some((entry, entry.as_text()?))) {
                let named = address.rsplit('.').next().and_then(|name| self.0.get(name)).into_iter().flatten();
                for relabel in named.filter(|relabel| relabel.outputs.is_none() && relabel.address() == address) {
                    let end = entry.span.end - relabel.name.len() - 2;
                    replace(end - relabel.from.len()..end, &relabel.to);
                }
            }
            attribute.value.walk(&mut |expr| {
                for (span, to) in self.of(expr) {
                    replace(span, to);
                }
            });
        }
        for block in body.blocks() {
            self.in_body(&block.body, replace);
        }
    }
}

/// In the tests of the module of `changes`. `relabels` are by the folder of their module.
pub fn relabel_tests(changes: &mut Changes, relabels: &BTreeMap<&str, Relabels>) {
    let module = changes.module;
    for (file, _) in module.tests() {
        let mut found: Vec<(Span, String)> = Vec::new();
        let runs = file.document.body.blocks_of("run").filter(|run| module.is_run_by(file, run));
        for (run, own) in runs.filter_map(|run| Some((run, relabels.get(module.dir)?))) {
            own.in_body(&run.body, &mut |span, to| found.push((span, to.to_owned())));
        }
        for (holder, block) in mock_blocks(file) {
            if block.kind.starts_with("mock_") {
                relabel_mock(changes, file, (holder, block), relabels);
            } else if is_aimed_at(module, file, holder) {
                found.extend(relabelled_target(module, block, relabels));
            }
        }
        for (span, to) in found {
            changes.rewrote(file.place(&span), format!("{} in this test becomes {}.", file.shown(&span), code(&to)));
            changes.edits(file).replace(span, to);
        }
    }
}

/// The `target` of an override may lead through calls.
fn relabelled_target(root: Module, block: &Block, relabels: &BTreeMap<&str, Relabels>) -> Option<(Span, String)> {
    let (names, mut module) = (target(block), root);
    let mut rest = &names[..];
    while let ["module", call, inner @ ..] = rest {
        (module, rest) = (module.callee(call)?, inner);
    }
    let mut named = relabels.get(module.dir)?.0.get(*rest.last()?)?.iter();
    let relabel = named.find(|relabel| relabel.outputs.is_none() && relabel.address() == rest.join("."))?;
    let written = block.body.value("target")?;
    let end = match written.as_reference()?.1.iter().rfind(|step| step.attribute() == Some(&relabel.from)) {
        Some(step) => step.span.end,
        None => written.span.start + relabel.from.len(),
    };
    Some((end - relabel.from.len()..end, relabel.to.clone()))
}

/// A mock is for a whole type. While the old one may still be in use, the new one gets a copy.
fn relabel_mock(
    changes: &mut Changes,
    file: File,
    (holder, mock): (Option<&Block>, &Block),
    relabels: &BTreeMap<&str, Relabels>,
) {
    let (kind, code_base) = (mock.kind.trim_start_matches("mock_"), changes.module.codebase);
    let own = changes.module.tree().into_iter().filter_map(|module| relabels.get(module.dir));
    let is_it = |it: &&Relabel| {
        it.outputs.is_none()
            && mock.labels == [it.from.as_str()]
            && kind == if it.is_data { "data" } else { "resource" }
    };
    let Some(relabel) = own.flat_map(|relabels| relabels.0.values().flatten()).find(is_it) else { return };
    let mut beside = holder.map_or(&file.document.body, |holder| &holder.body).blocks_of(&mock.kind);
    if beside.any(|other| other.labels == [relabel.to.as_str()]) {
        return;
    }
    let users =
        code_base.modules_in(code_base.holders(file.path)).filter(|it| it.outline.tests.contains_key(file.path));
    let may_use_old =
        |it: Module| !it.declared_of_type(kind, &relabel.from).is_empty() || !it.remote_sites().is_empty();
    let header = mock.span.start..mock.braces.start;
    let new_header = file.source(&header).replacen(&relabel.from, &relabel.to, 1);
    if users.flat_map(Module::tree).any(may_use_old) {
        let gap = file.document.newline().repeat(2);
        let end = file.document.with_comments(&mock.span).end;
        changes.edits(file).insert(end, &format!("{gap}{new_header}{}", file.source(&mock.braces)));
    } else {
        changes.edits(file).replace(header, new_header);
    }
    changes.rewrote(file.place(&mock.span), format!("This {} now serves {}.", code(&mock.kind), code(&relabel.to)));
}

impl Relabel {
    fn address(&self) -> String {
        format!("{}{}.{}", if self.is_data { "data." } else { "" }, self.from, self.name)
    }

    /// Where a reference that moves names the type.
    fn type_in(&self, expr: &Expr) -> Option<Span> {
        let (end, steps) = match expr.as_reference()? {
            ("data", [kind, rest @ ..]) if self.is_data && kind.name()? == self.from => (kind.span.end, rest),
            (root, steps) if !self.is_data && root == self.from => (expr.span.start + root.len(), steps),
            _ => return None,
        };
        let output = steps.iter().skip(1).find_map(Step::attribute);
        let is_wanted =
            self.outputs.as_ref().is_none_or(|outputs| outputs.iter().any(|name| Some(name.as_str()) == output));
        (steps.first()?.name()? == self.name && is_wanted).then(|| end - self.from.len()..end)
    }
}
