//! Finds the values that tests give a rule's blocks: in `mock_resource`, `mock_data` and the `override_*` blocks.

use super::Subject;
use crate::codebase::{File, Module};
use crate::finding::{Place, code};
use crate::hcl::{Block, Expr, Step};

/// One key of such a value.
pub struct Mocked<'a> {
    pub file: File<'a>,
    pub block: &'a Block,
    /// The braces around it.
    pub object: &'a Expr,
    pub key: &'a Expr,
    pub value: &'a Expr,
}

impl Mocked<'_> {
    pub fn place(&self) -> Place {
        self.file.place(&self.key.span)
    }

    /// Such as "`id` in this `mock_data`".
    pub fn shown(&self) -> String {
        format!("{} in this {}", code(self.key.as_text().unwrap_or_default()), code(&self.block.kind))
    }
}

/// `route` may have a `*` for each list or not, since a mock gives one object for all the blocks of a type.
pub fn mocked<'a>(module: Module<'a>, subject: &Subject, route: &[String]) -> Vec<Mocked<'a>> {
    let names: Vec<&String> = route.iter().filter(|name| *name != "*").collect();
    let Some((last, within)) = names.split_last() else { return Vec::new() };
    let mut found = Vec::new();
    for (file, _) in module.tests() {
        for (holder, block) in mock_blocks(file) {
            if !is_for(module, (file, holder), block, subject) {
                continue;
            }
            let mut objects =
                Vec::from_iter(["defaults", "values", "outputs"].iter().find_map(|it| block.body.value(it)));
            for name in within {
                objects = objects.iter().filter_map(|object| object.member(name)).flat_map(Expr::as_items).collect();
            }
            for object in objects {
                let members = object.as_object().unwrap_or_default().iter();
                let named = members.filter(|(key, _)| key.as_text() == Some(last.as_str()));
                found.extend(named.map(|(key, value)| Mocked { file, block, object, key, value }));
            }
        }
    }
    found
}

/// Each with the `run` or `mock_provider` block that it is in, if any.
pub fn mock_blocks<'a>(file: File<'a>) -> Vec<(Option<&'a Block>, &'a Block)> {
    let mut all = Vec::new();
    for top in file.document.body.blocks() {
        all.push((None, top));
        all.extend(top.body.blocks().map(|nested| (Some(top), nested)));
    }
    all.retain(|(_, block)| block.kind.starts_with("mock_") || block.kind.starts_with("override_"));
    all
}

/// Whether the `target` of an override that stands in `holder` starts from this module.
pub fn is_aimed_at(module: Module, file: File, holder: Option<&Block>) -> bool {
    match holder {
        Some(run) if run.kind == "run" => module.is_run_by(file, run),
        _ => {
            let mut runs = file.document.body.blocks_of("run").peekable();
            runs.peek().is_none() || runs.any(|run| module.is_run_by(file, run))
        }
    }
}

/// The names in the `target` of an override, without keys.
pub fn target(block: &Block) -> Vec<&str> {
    let Some((first, steps)) = block.body.value("target").and_then(Expr::as_reference) else { return Vec::new() };
    [first].into_iter().chain(steps.iter().filter_map(Step::attribute)).collect()
}

fn is_for(module: Module, (file, holder): (File, Option<&Block>), block: &Block, subject: &Subject) -> bool {
    let (kind, name) = subject.key();
    match (block.kind.split_once('_'), &target(block)[..]) {
        (Some((_, own)), _) if own != kind || kind == "provider" => false,
        (Some(("mock", _)), _) => block.label(0) == Some(name),
        (_, target) if kind == "module" => target == ["module", name] && is_aimed_at(module, file, holder),
        (_, [.., of_type, _]) => *of_type == name,
        _ => false,
    }
}
