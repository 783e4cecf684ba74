//! Invents what two plans leave unknown until apply. An instance gets the same values as the one that it moves to, and
//! no other value is like them. So two expressions that then agree read the same attributes of the same objects.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};

use super::super::code::{ResourceBlock, uses};
use super::super::stand_ins::Computed;
use super::super::value::{UNKNOWN, is_empty, pending_spelling, text_of};
use super::instance::Planned;
use super::remote::block_of;
use super::side::{SidePlan, body_of};
use crate::codebase::Module;
use crate::codebase::schema::Body;
use crate::hcl::Step;
use crate::proof::offline::{LIST_LENGTH, Offline};
use crate::proof::request::Versions;
use crate::proof::workdir::ByProvider;

/// High enough to be told from the numbers in code, and still a valid port.
const FIRST_NUMBER: usize = 40_001;

/// Each pair has the old side first.
#[derive(Default)]
pub struct ComputedValues {
    pub sides: [Computed; 2],
    /// By the new address of an instance and the path in it.
    invented: BTreeMap<String, Value>,
}

struct Inventor<'a> {
    offline: &'a Offline,
    /// The names that any reference has.
    read: BTreeSet<&'a str>,
    invented: BTreeMap<String, Value>,
    /// By pattern, how many values were made from it.
    used: BTreeMap<&'a str, usize>,
}

/// An instance, or a nested block of one.
#[derive(Clone, Copy)]
struct Holder<'a> {
    kind: &'a str,
    place: &'a str,
    schema: &'a Body,
    values: &'a Value,
}

impl ComputedValues {
    /// `destinations` are those of the old side's instances.
    pub fn invent(
        plans: [&SidePlan; 2],
        destinations: &BTreeMap<String, String>,
        schemas: &[ByProvider; 2],
        releases: &[Versions; 2],
        offline: &Offline,
    ) -> Self {
        let references = plans.iter().flat_map(|plan| plan.root.tree()).flat_map(uses);
        let read = references.filter_map(|at| at.expr.as_reference()).flat_map(|it| it.1).filter_map(Step::name);
        let mut inventor = Inventor { offline, read: read.collect(), invented: BTreeMap::new(), used: BTreeMap::new() };
        let mut sides = [Computed::default(), Computed::default()];
        for (side, plan) in plans.into_iter().enumerate() {
            for (address, instance) in &plan.planned {
                let schema = body_of(&schemas[side], "resource", &instance.kind);
                let Some((module, schema)) = plan.module(instance).zip(schema) else { continue };
                let place = destinations.get(address).filter(|_| side == 0).unwrap_or(address);
                let values = &plan.marked(instance, plan.parts(instance)).values;
                let holder = Holder { kind: &instance.kind, place, schema, values };
                let mut own = inventor.attributes(holder);
                own.extend(inventor.repeated(holder, &releases[side]));
                let nested = inventor.in_nested_blocks(holder);
                if own.is_empty() && nested.is_empty() {
                    continue;
                }
                let block = sides[side].0.entry((module.dir.to_owned(), instance.local_name())).or_default();
                block.attributes.insert(address.clone(), own);
                for (name, index, attributes) in nested {
                    block.attributes.insert(format!("{address}.{name}.{index}"), attributes);
                    block.nested.insert(name);
                }
            }
        }
        Self { sides, invented: inventor.invented }
    }

    pub fn is_empty(&self) -> bool {
        self.invented.is_empty()
    }

    /// The paths in each resource that stay unknown in a plan that was made with these values.
    pub fn still_unknown(
        &self,
        side: usize,
        root: Module,
        planned: &Planned,
    ) -> BTreeMap<ResourceBlock, BTreeSet<Vec<String>>> {
        let mut unknown: BTreeMap<ResourceBlock, BTreeSet<Vec<String>>> = BTreeMap::new();
        for (address, instance) in planned {
            let Some((block, _)) = block_of(root, instance) else { continue };
            let given = self.sides[side].0.get(&block).map(|block| &block.attributes);
            let is_given =
                |holder: &str, name: &str| given.and_then(|it| it.get(holder)).is_some_and(|it| it.contains_key(name));
            add_unknown(unknown.entry(block).or_default(), &instance.values, address, &[], &is_given);
        }
        unknown
    }

    /// Two attributes may really hold one value, as an id and a name often do. So values that were made from different
    /// ones are not shown to differ.
    pub fn may_explain(&self, old: &Value, new: &Value) -> bool {
        !is_empty(old) && !is_empty(new) && self.places_in(old) != self.places_in(new)
    }

    fn places_in(&self, value: &Value) -> Vec<&String> {
        let mut text = value.to_string();
        // Such as user data.
        let decoded = value.as_str().and_then(|text| BASE64_STANDARD.decode(text).ok());
        text += &String::from_utf8_lossy(&decoded.unwrap_or_default());
        self.invented.iter().filter(|(_, invented)| text.contains(&text_of(invented))).map(|(place, _)| place).collect()
    }
}

impl Inventor<'_> {
    fn attributes(&mut self, holder: Holder) -> Map<String, Value> {
        let mut attributes = Map::new();
        for (name, attribute) in &holder.schema.attributes {
            let value = &holder.values[name];
            // An argument that the code sets becomes known along with what it reads, unless it is set to null.
            let is_computed = attribute.computed && (value == UNKNOWN || pending_spelling(value).is_some());
            if is_computed && self.read.contains(name.as_str()) {
                let invented = self.of_type(holder.kind, &format!("{}.{name}", holder.place), name, &attribute.kind);
                attributes.extend(invented.map(|invented| (name.clone(), invented)));
            }
        }
        attributes
    }

    /// The unknown attributes that are known to repeat another.
    fn repeated(&mut self, holder: Holder, releases: &Versions) -> Map<String, Value> {
        let mut attributes = Map::new();
        for name in holder.schema.attributes.keys().filter(|name| holder.values[name] == UNKNOWN) {
            let Some((other, prefix)) = self.offline.same_value("", holder.kind, name, releases) else { continue };
            let value = match holder.values[other].as_str().filter(|text| *text != UNKNOWN) {
                Some(text) => Some(text.into()),
                None => self.of_type(holder.kind, &format!("{}.{other}", holder.place), other, &"string".into()),
            };
            attributes.extend(value.map(|value| (name.clone(), format!("{prefix}{}", text_of(&value)).into())));
        }
        attributes
    }

    /// Each with the name of its list of blocks, and its index there.
    fn in_nested_blocks(&mut self, holder: Holder) -> Vec<(String, usize, Map<String, Value>)> {
        let mut found = Vec::new();
        for (name, nested) in &holder.schema.block_types {
            if nested.nesting_mode != "list" || !self.read.contains(name.as_str()) {
                continue;
            }
            for (index, values) in holder.values[name].as_array().into_iter().flatten().enumerate() {
                let place = &format!("{}.{name}.{index}", holder.place);
                let attributes = self.attributes(Holder { place, schema: &nested.block, values, ..holder });
                if !attributes.is_empty() {
                    found.push((name.clone(), index, attributes));
                }
            }
        }
        found
    }

    /// `kind` is a type as a schema gives it. Nothing for one that has too few values, or keys that cannot be guessed.
    fn of_type(&mut self, owner: &str, place: &str, name: &str, kind: &Value) -> Option<Value> {
        if let Some(known) = self.invented.get(place) {
            return Some(known.clone());
        }
        let value: Value = match (kind.as_str(), kind[0].as_str()) {
            (Some("string"), _) => {
                let pattern = self.offline.pattern_for(owner, name);
                let used = self.used.entry(pattern).or_default();
                *used += 1;
                Offline::unique_text(pattern, *used)?.into()
            }
            (Some("number"), _) => (FIRST_NUMBER + self.invented.len()).into(),
            (_, Some("list" | "set")) => {
                let length = if kind[1].is_string() { LIST_LENGTH } else { 1 };
                return (0..length).map(|it| self.of_type(owner, &format!("{place}.{it}"), name, &kind[1])).collect();
            }
            (_, Some("object")) => {
                let mut members = Map::new();
                for (member, kind) in kind[1].as_object()? {
                    let value = self.of_type(owner, &format!("{place}.{member}"), member, kind);
                    // A null in place of what the code reads would take it down another branch.
                    members.insert(
                        member.clone(),
                        if self.read.contains(member.as_str()) { value? } else { value.unwrap_or_default() },
                    );
                }
                return Some(members.into());
            }
            _ => return None,
        };
        self.invented.insert(place.to_owned(), value.clone());
        Some(value)
    }
}

/// `place` is the address of `value`, and `path` the same from the instance on and without indexes.
fn add_unknown(
    unknown: &mut BTreeSet<Vec<String>>,
    value: &Value,
    place: &str,
    path: &[String],
    is_given: &dyn Fn(&str, &str) -> bool,
) {
    match value {
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                add_unknown(unknown, item, &format!("{place}.{index}"), path, is_given);
            }
        }
        Value::Object(members) => {
            for (name, member) in members.iter().filter(|(name, _)| !is_given(place, name)) {
                let path = [path, std::slice::from_ref(name)].concat();
                add_unknown(unknown, member, &format!("{place}.{name}"), &path, is_given);
            }
        }
        _ if value == UNKNOWN => drop(unknown.insert(path.to_vec())),
        _ => {}
    }
}
