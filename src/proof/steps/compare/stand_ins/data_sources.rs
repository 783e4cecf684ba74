//! The invented answers of data sources. Both sides get the same ones, and each instance its own.

use std::collections::BTreeMap;

use serde_json::Value;

use super::super::code::{NewAnswers, Use, inner_positions};
use super::values::Inventor;
use crate::codebase::{Module, package_of};
use crate::hcl::{Block, Step};
use crate::proof::offline::{LIST_LENGTH, Offline};
use crate::proof::request::Versions;
use crate::rewrite::{Change, ExpectedChange};

/// Up to this many instances of one data source get answers of their own.
pub const VARIANTS: usize = 6;

pub struct Answers<'a> {
    offline: &'a Offline,
    changes: &'a [ExpectedChange],
    /// The old side's, then the new side's.
    releases: &'a [Versions; 2],
    /// By module and key, one value for each variant.
    given: BTreeMap<(String, String), Vec<Value>>,
    asked_by_old_code: NewAnswers,
    pub new: NewAnswers,
}

/// What stands in for one reference.
pub struct Answer<'a> {
    pub key: String,
    pub variants: Vec<Value>,
    pub block: &'a Block,
    /// The step that picks an instance.
    pub instance: Option<&'a Step>,
    /// It is a list with one attribute of each instance.
    pub is_of_all_instances: bool,
}

pub fn needs_stand_in(block: &Block, offline: &Offline) -> bool {
    matches!((block.kind.as_str(), &block.labels[..]), ("data" | "ephemeral", [kind, _]) if !offline.is_local_data(kind))
}

fn prefixed(prefix: &str, value: &Value) -> Value {
    match value {
        Value::String(text) => format!("{prefix}{text}").into(),
        Value::Array(items) => items.iter().map(|item| prefixed(prefix, item)).collect(),
        other => other.clone(),
    }
}

impl<'a> Answers<'a> {
    pub fn new(offline: &'a Offline, changes: &'a [ExpectedChange], releases: &'a [Versions; 2]) -> Self {
        Self {
            offline,
            changes,
            releases,
            given: BTreeMap::new(),
            asked_by_old_code: NewAnswers::new(),
            new: NewAnswers::new(),
        }
    }

    /// The value depends only on the names in the reference, so that a rewrite of its indexes changes nothing.
    /// The old code must ask first.
    pub fn to<'m>(&mut self, module: Module<'m>, at: Use<'m>, is_new_code: bool) -> Option<Answer<'m>> {
        let (root, steps) = at.expr.as_reference()?;
        let (kind, label) = (steps.first()?.name()?, steps.get(1)?.name()?);
        let (_, block) =
            module.blocks_named(root, &[kind, label]).find(|(_, block)| needs_stand_in(block, self.offline))?;
        let path = steps.get(2 + usize::from(block.is_repeated())..)?;
        let name = path.iter().rev().find_map(Step::name)?;
        let same = self.offline.same_value(root, kind, name, &self.releases[usize::from(is_new_code)]);
        let (name, prefix) = same.filter(|_| path.len() == 1).unwrap_or((name, ""));
        let positions = inner_positions(steps);
        let question =
            |kind: &str, name: &str| [module.dir, kind, label, &format!("{name}{positions}")].map(str::to_owned);
        // One with no arguments has one answer in all of a remote module, whatever a release calls it.
        let is_plain = block.body.items.iter().all(|item| item.name() == "count");
        let (place, label_asked) = match package_of(module.dir) {
            Some(package) if is_plain => (package, ""),
            _ => (module.dir, label),
        };
        let meaning =
            |kind: &str, name: &str| [place, kind, label_asked, &format!("{name}{positions}")].map(str::to_owned);
        let mut asked = (kind, name);
        let was_asked = |(kind, name): &(&str, &str)| self.asked_by_old_code.contains(&meaning(kind, name));
        if !is_new_code {
            self.asked_by_old_code.insert(meaning(kind, name));
        } else if let Some(old) = self.old_names(kind, name).into_iter().find(was_asked) {
            asked = old;
        } else {
            self.new.insert(question(kind, name));
        }
        // The real answer has changed, and no stand-in can tell how.
        let is_recomputed = |expected: &ExpectedChange| {
            matches!(&expected.change, Change::ReadAs { output, is_plain: false } if output == name)
                && expected.name == asked.0
        };
        if is_new_code && self.changes.iter().any(is_recomputed) {
            self.new.insert(question(kind, name));
        }
        let (kind, name) = asked;
        let subject = format!("{place} {kind}.{label_asked}{positions}");
        let is_element = path.last().is_some_and(|last| last.name().is_none() && !last.is_splat());
        let (position, is_splat) =
            (path.last().and_then(Step::position).unwrap_or_default(), steps.iter().any(Step::is_splat));
        let invent = |instance: usize| {
            let scalar = Inventor { offline: self.offline, owner: kind, subject: &subject, offset: instance };
            let list = Inventor { offset: instance * LIST_LENGTH, ..scalar };
            // A data source returns its own arguments.
            let echo = |name: &str| block.body.text(name).map_or_else(|| scalar.text(name, 0), Value::from);
            match list.by_use(name, at.shape) {
                _ if is_element => list.text(name, position),
                _ if is_splat => Value::Array(vec![scalar.text(name, 0)]),
                _ if path.len() == 1 && block.body.text(name).is_some() => echo(name),
                Value::String(text) if name == "id" && text.starts_with('/') => {
                    let parent = text.rsplit_once('/').map_or("", |(parent, _)| parent);
                    format!("{parent}/{}", echo("name").as_str().unwrap_or_default()).into()
                }
                Value::String(_) => scalar.by_use(name, at.shape),
                other => other,
            }
        };
        let form = if is_element { format!("[{position}]") } else { "[*]".repeat(usize::from(is_splat)) };
        let key = format!("{kind}.{label}.{name}{positions}{form}");
        let variants = (0..if block.is_repeated() { VARIANTS } else { 1 }).map(invent).collect();
        let variants = self.given.entry((module.dir.to_owned(), key.clone())).or_insert(variants);
        let (key, variants) = (format!("{prefix}{key}"), variants.iter().map(|it| prefixed(prefix, it)).collect());
        let instance = steps.get(2).filter(|step| block.is_repeated() && !step.is_splat());
        let is_of_all_instances = steps.get(2).is_some_and(Step::is_splat) && !is_element;
        Some(Answer { key, variants, block, instance, is_of_all_instances })
    }

    /// The types and outputs that this one may have had before the rules, itself first.
    fn old_names<'s>(&self, kind: &'s str, name: &'s str) -> Vec<(&'s str, &'s str)>
    where
        'a: 's,
    {
        let about_data = || self.changes.iter().filter(|expected| expected.block_kind != "resource");
        let retyped = about_data().filter(|expected| matches!(&expected.change, Change::Retyped(to) if to == kind));
        let mut all = Vec::new();
        for kind in [kind].into_iter().chain(retyped.map(|expected| expected.name.as_str())) {
            all.push((kind, name));
            for expected in about_data().filter(|expected| expected.name == kind) {
                let to = match &expected.change {
                    Change::Moves(to) => to.last(),
                    Change::ReadAs { output, .. } => Some(output),
                    _ => None,
                };
                if to.is_some_and(|to| to == name) {
                    all.extend(expected.path.iter().rfind(|step| *step != "*").map(|old| (kind, old.as_str())));
                }
            }
        }
        all
    }
}
