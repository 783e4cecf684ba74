//! The code as it is planned for a comparison: with no backend, no account, and stand-ins for what a cloud would answer.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use super::super::code::uses;
use super::block_copies::BlockCopies;
use super::computed::Computed;
use super::data_sources::{Answer, Answers, VARIANTS, needs_stand_in};
use crate::codebase::{File, Module, is_json, join, parse_json};
use crate::hcl::{Block, Document, Edits, Expr, Span, quoted, without_directives};
use crate::proof::AFTER;
use crate::proof::offline::Offline;
use crate::proof::workdir::{aliases_in, block_text, has_provider_block};

/// Its `input` is unknown to `validate` and known to `plan`, so a value that is refused stops only its own resource.
pub const STAND_INS: &str = "terraform_data.regrade_stand_ins";

/// The files that change or are new, by path. Every line keeps its number, so that errors point at the real code.
pub fn offline_code(
    root: Module,
    side: usize,
    offline: &Offline,
    copies: &BlockCopies,
    computed: &Computed,
    answers: &mut Answers,
) -> Result<Vec<(String, Document)>> {
    let mut code = Vec::new();
    for module in root.tree() {
        let (is_root, mut overrides) = (module.dir == root.dir, computed.overrides(module));
        let mut edits: BTreeMap<&str, Edits> = BTreeMap::new();
        let mut values: BTreeMap<String, Value> = BTreeMap::new();
        // Inner references first, so that an outer one replaces their edits.
        for at in uses(module).into_iter().rev() {
            if let Some((span, local)) = computed.redirect(module, at) {
                replace(at.file, edits.entry(at.file.path).or_default(), &span, &local, "");
            }
            let Some(answer) = answers.to(module, at, side == AFTER) else { continue };
            let edits = edits.entry(at.file.path).or_default();
            let variants = format!("{STAND_INS}.input[{}]", quoted(&answer.key));
            let open = pick(&variants, &answer, module, at.file, edits);
            replace(at.file, edits, &at.expr.span, &open, "]");
            values.insert(answer.key, answer.variants.into());
        }
        let mut added = copies.resources(side, module.dir, &edits) + &instance_keys(module, offline, &edits);
        added += &computed.declarations(module)?;
        for file in module.files().chain(module.json_files()) {
            let (edits, is_json) = (edits.entry(file.path).or_default(), is_json(file.path));
            // The readers of a data source in JSON get no stand-in.
            for block in file.document.body.blocks().filter(|block| !is_json || !needs_stand_in(block, offline)) {
                overrides.extend(take_offline(file, block, edits, offline, is_root));
            }
            if !edits.is_empty() {
                let text = edits.take(file.document, &(0..file.document.text.len()));
                code.push((file.path.to_owned(), if is_json { parse_json(text) } else { Document::parse(text) }?));
            }
        }
        if is_root {
            added += &missing_providers(module, offline);
        }
        if !values.is_empty() {
            let input = without_directives(&serde_json::to_string(&values)?);
            added += &format!("resource \"terraform_data\" \"regrade_stand_ins\" {{\ninput = {input}\n}}\n");
        }
        for (name, text) in [("regrade-stand-ins.tf", added), ("regrade_override.tf", overrides)] {
            if !text.is_empty() {
                code.push((join(module.dir, name), Document::parse(text)?));
            }
        }
    }
    Ok(code)
}

/// The line ends of what is replaced go between `open` and `close`.
fn replace(file: File, edits: &mut Edits, span: &Span, open: &str, close: &str) {
    edits.take(file.document, span);
    let lines = file.source(span).matches('\n').count().saturating_sub(open.matches('\n').count());
    edits.replace(span.clone(), format!("{open}{}{close}", "\n".repeat(lines)));
}

/// The addresses of the data sources that are not read.
pub fn unread_data_sources(module: Module, offline: &Offline) -> Vec<String> {
    let blocks =
        module.files().flat_map(|file| file.document.body.blocks()).filter(|block| needs_stand_in(block, offline));
    blocks.map(|block| format!("{}.{}", block.kind, block.labels.join("."))).collect()
}

/// An expression, but for its last `]`, for the one of `variants` that a reference gets.
fn pick(variants: &str, answer: &Answer, module: Module, file: File, edits: &mut Edits) -> String {
    // A remote module reads data sources that are switched off, and counts on `try` or on an empty list.
    let (keys, is_exact) = (format!("local.{}", keys_name(answer.block)), module.is_installed());
    let Some(step) = answer.instance else {
        if is_exact && answer.block.body.has("count") && answer.is_of_all_instances {
            return format!("[for _ in {keys} : {variants}[0][0]");
        }
        return format!("{variants}[0");
    };
    let key = match (step.index(), step.name()) {
        (Some(key), _) => edits.take(file.document, &key.span),
        (None, Some(name)) => quoted(name),
        (None, None) => step.position().unwrap_or_default().to_string(),
    };
    let position = match (answer.block.body.has("for_each"), is_exact) {
        (true, true) => format!("index({keys}, tostring({key}))"),
        (true, false) => format!("try(index({keys}, tostring({key})), 0)"),
        (false, true) => format!("{keys}[{key}]"),
        (false, false) => format!("({key})"),
    };
    format!("{variants}[{position} % {VARIANTS}")
}

fn keys_name(block: &Block) -> String {
    format!("regrade_keys_{}_{}", block.kind, block.labels.join("_"))
}

/// Locals with the keys that each data source would have, since it gets no instances.
fn instance_keys(module: Module, offline: &Offline, edits: &BTreeMap<&str, Edits>) -> String {
    let mut locals: BTreeMap<String, String> = BTreeMap::new();
    for file in module.files() {
        for block in file.document.body.blocks().filter(|block| needs_stand_in(block, offline)) {
            let source =
                |expr: &Expr| edits.get(file.path).cloned().unwrap_or_default().take(file.document, &expr.span);
            if let Some(collection) = block.body.value("for_each").map(source) {
                locals.insert(keys_name(block), format!("try(sort([for key, _ in (\n{collection}\n) : key]), [])"));
            } else if let Some(count) = block.body.value("count").filter(|_| module.is_installed()).map(source) {
                locals.insert(keys_name(block), format!("range(\n{count}\n)"));
            }
        }
    }
    locals.iter().map(|(name, keys)| format!("locals {{\n{name} = {keys}\n}}\n")).collect()
}

/// Deletes what needs an account, and returns what an override file must add.
fn take_offline(file: File, block: &Block, edits: &mut Edits, offline: &Offline, is_root: bool) -> Option<String> {
    // JSON would be left with a comma too many, and takes null for no block too.
    let mut delete = |span: &Span, value: &Span| match is_json(file.path) {
        true => replace(file, edits, value, "null", ""),
        false => replace(file, edits, span, "", ""),
    };
    let lines = match block.kind.as_str() {
        "import" | "check" => {
            delete(&block.span, &block.braces);
            return None;
        }
        "terraform" => {
            let is_for_state = |nested: &&Block| ["backend", "cloud", "encryption"].contains(&nested.kind.as_str());
            for nested in block.body.blocks().filter(is_for_state) {
                delete(&nested.span, &nested.braces);
            }
            return None;
        }
        // With no instances it is not read, and `depends_on` can still name it.
        _ if needs_stand_in(block, offline) && block.body.value("for_each").is_some() => "for_each = {}",
        _ if needs_stand_in(block, offline) => "count = 0",
        // An empty block in a called module stands for its caller's.
        "provider" if !is_root && block.body.items.iter().all(|item| item.name() == "alias") => return None,
        kind => {
            let substitute = offline.substitute(kind, block.labels.first()?)?;
            for item in block.body.items.iter().filter(|item| substitute.removes(item.name())) {
                delete(&item.span(), &item.as_attribute().map_or(item.span(), |it| it.value.span.clone()));
            }
            substitute.lines
        }
    };
    let alias = if block.kind == "provider" { block.body.text("alias") } else { None };
    Some(block_text(&block.kind, &block.labels, alias, lines))
}

/// A root must configure each provider that it, or a caller outside the repository, would have.
fn missing_providers(root: Module, offline: &Offline) -> String {
    let own = root.requirements();
    let mut blocks = String::new();
    for provider in root.tree_providers() {
        let requirement = own.providers.iter().find(|(_, known)| known.provider == provider);
        let name = requirement.map_or(provider.name.as_str(), |(name, _)| name);
        let entries = own.of(&provider).filter_map(|known| Some(&known.entry?.1.value));
        let aliases = entries.flat_map(aliases_in).map(|(_, alias)| Some(alias));
        let lines = offline.substitute("provider", &provider.name).map(|substitute| substitute.lines);
        let default = lines.map(|_| None);
        for alias in aliases.chain(default).filter(|alias| !has_provider_block(root, name, *alias)) {
            blocks += &block_text("provider", &[name], alias, lines.unwrap_or_default());
        }
    }
    blocks
}
