//! What two plans from empty state show, side by side.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::difference::{Comparer, UNKNOWN};
use super::planned::{Instance, Planned};
use crate::codebase::{File, Module};
use crate::finding::{code, counted, printable};
use crate::hcl::Block;
use crate::rewrite::{Intent, holds_imports};

const MAX_VALUE_CHARS: usize = 120;

/// Resources are counted as blocks, however many instances each has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Comparison {
    pub compared: usize,
    pub not_compared: Vec<String>,
    pub differences: Vec<Difference>,
    /// What the upgrade touched, and was not compared.
    #[serde(default)]
    pub gaps: Vec<Gap>,
    pub invented_variables: Vec<String>,
    pub variable_file: Option<String>,
    /// The data sources whose answers were invented.
    pub stand_ins: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Difference {
    pub address: String,
    /// Empty where it is about the whole resource or output.
    pub attribute: String,
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Gap {
    pub address: String,
    /// Empty where it is about the whole block.
    pub attribute: String,
    /// Backticks mark code.
    pub reason: String,
}

/// Backticks mark code.
impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let dot = if self.attribute.is_empty() { "" } else { "." };
        write!(f, "{} was not compared: {}", code(format!("{}{dot}{}", self.address, self.attribute)), self.reason)
    }
}

/// A root module, and its plan.
pub struct Outcome<'a> {
    pub top: Module<'a>,
    pub planned: Planned,
    pub is_complete: bool,
}

pub fn compare(old: &Outcome, new: &Outcome, intents: &[Intent]) -> Comparison {
    let (mut differences, mut compared) = (BTreeSet::new(), BTreeSet::new());
    let mut arrived: BTreeSet<String> = BTreeSet::new();
    let mut remote: BTreeSet<(&[String], &str, &str)> = BTreeSet::new();
    for (address, before) in &old.planned {
        let new_types = intents.iter().filter(|intent| intent.resource == before.kind).filter_map(Intent::new_type);
        let address = new.retyped(new.moved(address, before), before, new_types);
        let Some(after) = new.planned.get(&address) else {
            differences.extend(new.is_complete.then(|| Difference::of_whole(&address, "planned", "not planned")));
            continue;
        };
        let block = old.block(before);
        let was_set = |path: &[String]| {
            before.kind == "output" || block.is_some_and(|(_, block)| !block.items_at(path).is_empty())
        };
        let comparer = Comparer {
            intents: intents.iter().filter(|intent| intent.resource == before.kind).collect(),
            was_set: &was_set,
        };
        for (path, old, new) in comparer.differences(&[], &before.values, &after.values) {
            let is_sensitive = before.is_sensitive_at(&path) || after.is_sensitive_at(&path);
            let [before, after] = if is_sensitive { ["(sensitive)"; 2].map(str::to_owned) } else { shown([old, new]) };
            // Below the top, a sensitive map's keys are values too.
            let attribute = printable(&path[..if is_sensitive { path.len().min(1) } else { path.len() }].join("."));
            differences.insert(Difference { address: printable(&address), attribute, before, after });
        }
        compared.extend(new.module(after).map(|module| (module.dir, after.kind.as_str(), after.name.as_str())));
        if new.module(after).is_none() && after.kind != "output" {
            remote.insert((&after.calls, &after.kind, &after.name));
        }
        arrived.insert(address);
    }
    let is_intended = |instance: &Instance| {
        let hands_ids_up =
            |(file, output): (File, &Block)| output.labels == [instance.name.as_str()] && holds_imports(file.path);
        intents.iter().any(|intent| intent.creates(&instance.kind))
            || (instance.kind == "output" && new.top.blocks("output").any(hands_ids_up))
    };
    let added = new
        .planned
        .iter()
        .filter(|(address, instance)| old.is_complete && !arrived.contains(*address) && !is_intended(instance));
    differences.extend(added.map(|(address, _)| Difference::of_whole(address, "not planned", "planned")));
    let mut comparison =
        Comparison { compared: remote.len(), differences: differences.into_iter().collect(), ..Comparison::default() };
    let old_texts = resources(old.top);
    for (key @ (dir, kind, name), text) in resources(new.top) {
        let shown =
            printable(&if dir == new.top.dir { format!("{kind}.{name}") } else { format!("{kind}.{name} in {dir}") });
        if compared.contains(&key) {
            comparison.compared += 1;
        } else {
            let is_rewritten = old_texts.get(&key).is_some_and(|old| *old != text);
            let reason = if is_rewritten {
                "it was rewritten, and not planned on both sides"
            } else {
                "it was not planned on both sides"
            };
            comparison.gaps.push(Gap { address: shown.clone(), attribute: String::new(), reason: reason.to_owned() });
            comparison.not_compared.push(shown);
        }
    }
    comparison
}

/// The text of each resource without its blanks, by folder, type and name.
fn resources(top: Module<'_>) -> BTreeMap<(&str, &str, &str), String> {
    let mut texts: BTreeMap<(&str, &str, &str), String> = BTreeMap::new();
    for module in top.tree() {
        for (file, block) in module.declared("resource") {
            if let [kind, name] = &block.labels[..] {
                texts
                    .entry((module.dir, kind, name))
                    .or_default()
                    .extend(file.document.source(&block.span).split_whitespace());
            }
        }
    }
    texts
}

impl<'a> Outcome<'a> {
    fn module(&self, instance: &Instance) -> Option<Module<'a>> {
        instance.calls.iter().try_fold(self.top, |module, call| module.callee(call))
    }

    fn block(&self, instance: &Instance) -> Option<(File<'a>, &'a Block)> {
        self.module(instance)?
            .blocks("resource")
            .find(|(_, block)| block.labels == [instance.kind.as_str(), &instance.name])
    }

    /// The address under another type, for an instance which this plan lacks.
    fn retyped<'t>(&self, address: String, instance: &Instance, types: impl Iterator<Item = &'t str>) -> String {
        let Some((prefix, key)) = address.rsplit_once(&format!("{}.{}", instance.kind, instance.name)) else {
            return address;
        };
        let mut candidates =
            [address.clone()].into_iter().chain(types.map(|kind| format!("{prefix}{kind}.{}{key}", instance.name)));
        candidates.find(|candidate| self.planned.contains_key(candidate)).unwrap_or_else(|| address.clone())
    }

    /// The address that the `moved` blocks of its module give an instance which this plan lacks.
    fn moved(&self, address: &str, instance: &Instance) -> String {
        let own = format!("{}.{}", instance.kind, instance.name);
        let (prefix, local) = address.split_at(address.rfind(&own).unwrap_or_default());
        let moves = self
            .module(instance)
            .filter(|_| !self.planned.contains_key(address))
            .into_iter()
            .flat_map(|module| module.blocks("moved"));
        let destination = |(file, block): (File, &Block)| {
            let [from, to] =
                ["from", "to"].map(|end| block.body.value(end).map(|address| file.document.source(&address.span)));
            let key = local.strip_prefix(from?).filter(|key| key.is_empty() || key.starts_with('['))?;
            Some(format!("{prefix}{}{key}", to?))
        };
        moves.filter_map(destination).next().unwrap_or_else(|| address.to_owned())
    }
}

/// Long values are cut to where they part.
fn shown(values: [Value; 2]) -> [String; 2] {
    let texts = values.map(|value| if value == UNKNOWN { UNKNOWN.to_owned() } else { printable(&value.to_string()) });
    let shared = texts[0].chars().zip(texts[1].chars()).take_while(|(a, b)| a == b).count();
    let skipped = if shared > MAX_VALUE_CHARS / 2 { shared - MAX_VALUE_CHARS / 4 } else { 0 };
    texts.map(|text| {
        let kept: String = text.chars().skip(skipped).take(MAX_VALUE_CHARS).collect();
        let ellipsis = |is_cut: bool| if is_cut { "…" } else { "" };
        format!("{}{kept}{}", ellipsis(skipped > 0), ellipsis(text.chars().count() > skipped + MAX_VALUE_CHARS))
    })
}

impl Difference {
    fn of_whole(address: &str, before: &str, after: &str) -> Self {
        Self {
            address: printable(address),
            attribute: String::new(),
            before: before.to_owned(),
            after: after.to_owned(),
        }
    }
}

/// Backticks mark code.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = if self.attribute.is_empty() {
            self.address.clone()
        } else {
            format!("{}.{}", self.address, self.attribute)
        };
        write!(f, "{} was {}, and is now {}", code(place), code(&self.before), code(&self.after))
    }
}

impl Comparison {
    /// "compared 8 of 14 resources"
    pub fn coverage(&self) -> String {
        format!("compared {} of {}", self.compared, counted(self.compared + self.not_compared.len(), "resource"))
    }

    /// Each difference, then what was left out and made up. Backticks mark code.
    pub fn details(&self) -> Vec<String> {
        let lists = [
            ("Not compared", &self.not_compared),
            ("Invented variables", &self.invented_variables),
            ("Stood in for", &self.stand_ins),
        ];
        let lists = lists
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(title, names)| format!("{title}: {}", crate::finding::code_list(names)));
        let file = self.variable_file.iter().map(|path| format!("Variables from {}", code(path)));
        self.differences.iter().map(ToString::to_string).chain(lists).chain(file).collect()
    }
}
