//! The code as it is planned for a comparison: with no backend, no account, and stand-ins for what a cloud would answer.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use super::answers::{Answer, Answers, VARIANTS, is_unread};
use super::offline::{Offline, Substitute};
use super::probe::Probes;
use super::uses::uses;
use crate::codebase::{Codebase, File, Module, join};
use crate::hcl::{Block, Document, Edits, Span, quoted, without_directives};
use crate::proof::side::AFTER;

/// Its `input` is unknown to `validate` and known to `plan`, so a value that is refused stops only its own resource.
pub const STAND_INS: &str = "terraform_data.regrade_stand_ins";

/// Every line keeps its number, so that errors point at the real code.
pub fn trial(top: Module, side: usize, offline: &Offline, probes: &Probes, answers: &mut Answers) -> Result<Codebase> {
    let mut trial = top.codebase.clone();
    for module in top.tree() {
        let (is_top, mut overrides) = (module.dir == top.dir, String::new());
        let mut edits: BTreeMap<&str, Edits> = BTreeMap::new();
        let mut values: BTreeMap<String, Value> = BTreeMap::new();
        // Inner references first, so that an outer one replaces their edits.
        for at in uses(module).into_iter().rev() {
            let Some(answer) = answers.to(module, at, side == AFTER) else { continue };
            let edits = edits.entry(at.file.path).or_default();
            let variant = variant(&answer, at.file, edits);
            replace(
                at.file,
                edits,
                &at.expr.span,
                &format!("{STAND_INS}.input[{}][{variant}", quoted(&answer.key)),
                "]",
            );
            values.insert(answer.key, answer.variants.into());
        }
        let mut added = probes.resources(side, module.dir, &edits) + &instance_keys(module, offline, &edits);
        for file in module.files() {
            let edits = edits.entry(file.path).or_default();
            overrides.extend(
                file.document.body.blocks().filter_map(|block| disconnect(file, block, edits, offline, is_top)),
            );
            trial.set(file.path, Document::parse(edits.take(file.document, &(0..file.document.text.len())))?);
        }
        if is_top {
            added += &missing_providers(module, offline);
        }
        if !values.is_empty() {
            let input = without_directives(&serde_json::to_string(&values)?);
            added += &format!("resource \"terraform_data\" \"regrade_stand_ins\" {{\ninput = {input}\n}}\n");
        }
        for (name, text) in [("regrade-stand-ins.tf", added), ("regrade_override.tf", overrides)]
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
        {
            trial.set(&join(module.dir, name), Document::parse(text)?);
        }
    }
    Ok(trial)
}

/// The line ends of what is replaced go between `open` and `close`.
fn replace(file: File, edits: &mut Edits, span: &Span, open: &str, close: &str) {
    edits.take(file.document, span);
    let lines = file.document.source(span).matches('\n').count().saturating_sub(open.matches('\n').count());
    edits.replace(span.clone(), format!("{open}{}{close}", "\n".repeat(lines)));
}

/// The addresses of the data sources that are not read.
pub fn unread(module: Module, offline: &Offline) -> Vec<String> {
    let blocks = module.files().flat_map(|file| file.document.body.blocks()).filter(|block| is_unread(block, offline));
    blocks.map(|block| format!("{}.{}", block.kind, block.labels.join("."))).collect()
}

/// An expression for which of an answer's variants a reference gets.
fn variant(answer: &Answer, file: File, edits: &mut Edits) -> String {
    let Some(step) = answer.instance else { return "0".to_owned() };
    let key = match (step.index(), step.name()) {
        (Some(key), _) => edits.take(file.document, &key.span),
        (None, Some(name)) => quoted(name),
        (None, None) => step.position().unwrap_or_default().to_string(),
    };
    if answer.block.body.value("for_each").is_some() {
        format!("try(index(local.{}, tostring({key})), 0) % {VARIANTS}", keys_name(answer.block))
    } else {
        format!("({key}) % {VARIANTS}")
    }
}

fn keys_name(block: &Block) -> String {
    format!("regrade_keys_{}_{}", block.kind, block.labels.join("_"))
}

/// Locals with the keys that each data source would have, since it gets no instances.
fn instance_keys(module: Module, offline: &Offline, edits: &BTreeMap<&str, Edits>) -> String {
    let mut locals: BTreeMap<String, String> = BTreeMap::new();
    for file in module.files() {
        for block in file.document.body.blocks().filter(|block| is_unread(block, offline)) {
            let Some(collection) = block.body.value("for_each") else { continue };
            let collection = edits.get(file.path).cloned().unwrap_or_default().take(file.document, &collection.span);
            locals.insert(keys_name(block), format!("try(sort([for key, _ in (\n{collection}\n) : key]), [])"));
        }
    }
    locals.iter().map(|(name, keys)| format!("locals {{\n{name} = {keys}\n}}\n")).collect()
}

/// Deletes what needs an account, and returns what an override file must add.
fn disconnect(file: File, block: &Block, edits: &mut Edits, offline: &Offline, is_top: bool) -> Option<String> {
    let mut delete = |span: &Span| replace(file, edits, span, "", "");
    let lines = match (block.kind.as_str(), block.labels.first().and_then(|name| offline.substitute(&block.kind, name)))
    {
        ("import" | "check", _) => {
            delete(&block.span);
            return None;
        }
        ("terraform", _) => {
            let state =
                block.body.blocks().filter(|nested| ["backend", "cloud", "encryption"].contains(&nested.kind.as_str()));
            state.for_each(|nested| delete(&nested.span));
            return None;
        }
        // With no instances it is not read, and `depends_on` can still name it.
        _ if is_unread(block, offline) => {
            if block.body.value("for_each").is_some() {
                "for_each = {}"
            } else {
                "count = 0"
            }
        }
        // An empty block in a called module stands for its caller's.
        ("provider", _) if !is_top && block.body.items.iter().all(|item| item.name() == "alias") => return None,
        (_, substitute) => {
            let substitute = substitute?;
            block
                .body
                .items
                .iter()
                .filter(|item| substitute.removes(item.name()))
                .for_each(|item| delete(&item.span()));
            substitute.lines
        }
    };
    let labels: String = block.labels.iter().map(|label| format!(" {}", quoted(label))).collect();
    let alias = block
        .body
        .text("alias")
        .filter(|_| block.kind == "provider")
        .map(|alias| format!("alias = {}\n", quoted(alias)));
    Some(format!("{}{labels} {{\n{}{lines}\n}}\n", block.kind, alias.unwrap_or_default()))
}

/// A root must configure each provider that it, or a caller that is out of sight, would have.
fn missing_providers(top: Module, offline: &Offline) -> String {
    let is_configured = |name: &str, alias: Option<&str>| {
        top.blocks("provider").any(|(_, block)| block.labels == [name] && block.body.text("alias") == alias)
    };
    let block = |name: &str, alias: Option<&str>, substitute: Option<Substitute>| {
        let alias = alias.map(|alias| format!("alias = {}\n", quoted(alias))).unwrap_or_default();
        format!("provider \"{name}\" {{\n{alias}{}\n}}\n", substitute.map_or("", |substitute| substitute.lines))
    };
    let own = top.requirements();
    let mut blocks = String::new();
    for provider in Codebase::providers(top.tree().into_iter()) {
        let name = own
            .providers
            .iter()
            .find(|(_, known)| known.provider == provider)
            .map_or(provider.name.as_str(), |(name, _)| name);
        let lists =
            own.of(&provider).filter_map(|known| known.entry?.1.value.member("configuration_aliases")?.as_list());
        let aliases = lists.flatten().filter_map(|reference| reference.as_reference()?.1.first()?.name()).map(Some);
        let default = offline.substitute("provider", &provider.name).map(|_| None);
        for alias in aliases.chain(default).filter(|alias| !is_configured(name, *alias)) {
            blocks += &block(name, alias, offline.substitute("provider", &provider.name));
        }
    }
    blocks
}
