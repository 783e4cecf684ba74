//! Makes up a minimal configuration of a type that has some of its nested blocks, and reads defaults from its plan.

use std::collections::{BTreeMap, VecDeque};

use globset::GlobMatcher;
use serde_json::{Map, Value, json};

use crate::codebase::schema::{Attribute, Body};
use crate::proof::UNKNOWN;
use crate::rewrite::Unset;

pub type Path = Vec<String>;

/// Some types nest the same blocks in one another, many thousands of times.
const MAX_BLOCKS: usize = 400;

pub struct Sample<'a> {
    pub resource: &'a str,
    /// By a pattern for `type.path`, the values that the provider insists on.
    pub given: &'a [(GlobMatcher, Value)],
    /// The nested blocks to write, beside those that are required.
    pub blocks: &'a [Path],
    /// Whether required values are unknown until apply, which some checks then pass over.
    pub is_unknown: bool,
}

/// Whatever has arguments of its own: a block, a nested attribute, or an attribute that may be written as blocks.
struct Inner<'a> {
    name: &'a String,
    body: std::borrow::Cow<'a, Body>,
    nesting_mode: &'a str,
    is_required: bool,
    /// An attribute that is left out is null. Blocks are an empty list.
    is_attribute: bool,
}

impl Inner<'_> {
    fn holding(&self, config: Value) -> Value {
        match self.nesting_mode {
            "list" | "set" => json!([config]),
            "map" => json!({ "example": config }),
            _ => config,
        }
    }
}

fn inner_bodies(body: &Body) -> Vec<Inner<'_>> {
    use std::borrow::Cow::{Borrowed, Owned};
    let mut all = Vec::new();
    for (name, attribute) in body.attributes.iter().filter(|(_, attribute)| attribute.can_be_set()) {
        let (body, nesting_mode) = match &attribute.nested_type {
            Some(body) => (Borrowed(body), body.nesting_mode.as_str()),
            None if attribute.accepts_blocks() => (Owned(members_as_arguments(&attribute.kind[1][1])), "list"),
            None => continue,
        };
        all.push(Inner { name, body, nesting_mode, is_required: attribute.required, is_attribute: true });
    }
    for (name, nested) in &body.block_types {
        let (body, is_required) = (Borrowed(&nested.block), nested.min_items > 0);
        all.push(Inner { name, body, nesting_mode: &nested.nesting_mode, is_required, is_attribute: false });
    }
    all
}

/// The schema gives them no flags.
fn members_as_arguments(members: &Value) -> Body {
    let mut body = Body::default();
    for (name, kind) in members.as_object().into_iter().flatten() {
        body.attributes.insert(name.clone(), Attribute { kind: kind.clone(), optional: true, ..Attribute::default() });
    }
    body
}

pub fn inside(path: &[String], name: &str) -> Path {
    [path, &[name.to_owned()]].concat()
}

/// The paths of the type itself and its blocks, outermost first. The second list has those that are too many.
pub fn block_paths(body: &Body) -> (Vec<Path>, Vec<Path>) {
    fn at_depth(body: &Body, path: &[String], within: &[String], found: &mut VecDeque<Path>) {
        for inner in inner_bodies(body) {
            match path {
                [] if inner.name != "timeouts" => found.push_back(inside(within, inner.name)),
                [name, rest @ ..] if name == inner.name => at_depth(&inner.body, rest, within, found),
                _ => {}
            }
        }
    }
    let (mut paths, mut pending) = (Vec::new(), VecDeque::from([Path::new()]));
    while paths.len() < MAX_BLOCKS
        && let Some(path) = pending.pop_front()
    {
        at_depth(body, &path, &path, &mut pending);
        paths.push(path);
    }
    (paths, pending.into())
}

impl Sample<'_> {
    pub fn config(&self, body: &Body, path: &[String]) -> Value {
        let mut config = Map::new();
        for (name, attribute) in &body.attributes {
            let value = match self.given(path, name) {
                Some(value) => value.clone(),
                None if !attribute.required => Value::Null,
                None if self.is_unknown && is_scalar(attribute) => UNKNOWN.into(),
                None => invented(&attribute.kind),
            };
            config.insert(name.clone(), value);
        }
        for inner in inner_bodies(body) {
            let path = inside(path, inner.name);
            let is_written = inner.is_required || self.blocks.iter().any(|block| block.starts_with(&path));
            let value = match (is_written, inner.nesting_mode) {
                (true, _) => inner.holding(self.config(&inner.body, &path)),
                (false, "list" | "set") if !inner.is_attribute => json!([]),
                (false, "map") if !inner.is_attribute => json!({}),
                (false, _) => Value::Null,
            };
            config.insert(inner.name.clone(), value);
        }
        config.into()
    }

    fn given(&self, path: &[String], name: &str) -> Option<&Value> {
        let name = format!("{}.{}", self.resource, inside(path, name).join("."));
        self.given.iter().find(|(pattern, _)| pattern.is_match(&name)).map(|(_, value)| value)
    }
}

/// A minimal configuration with the blocks around `path`, and with that itself if it `is_set`. Neighbours are unknown
/// until apply, so that they conflict with nothing.
pub fn reaching(body: &Body, path: &[String], is_set: bool, has_neighbours: bool) -> Value {
    let mut config = Sample { resource: "", given: &[], blocks: &[], is_unknown: has_neighbours }.config(body, &[]);
    let [name, rest @ ..] = path else { return config };
    for (neighbour, attribute) in &body.attributes {
        if has_neighbours && attribute.optional && !attribute.deprecated && is_scalar(attribute) && neighbour != "id" {
            config[neighbour] = UNKNOWN.into();
        }
    }
    if let Some(inner) = inner_bodies(body).iter().find(|inner| inner.name == name) {
        if is_set || !rest.is_empty() {
            config[name] = inner.holding(reaching(&inner.body, rest, is_set, has_neighbours));
        }
    } else if let Some(attribute) = body.attributes.get(name) {
        config[name] = if is_set { invented(&attribute.kind) } else { Value::Null };
    }
    config
}

fn is_scalar(attribute: &Attribute) -> bool {
    ["string", "number", "bool"].iter().any(|kind| attribute.kind == *kind)
}

fn invented(kind: &Value) -> Value {
    match kind.as_str().or(kind[0].as_str()) {
        Some("string") => "example".into(),
        Some("number") => 1.into(),
        Some("bool") => false.into(),
        Some("list" | "set") => json!([invented(&kind[1])]),
        Some("map") => json!({ "example": invented(&kind[1]) }),
        Some("object") => kind[1].as_object().into_iter().flatten().map(|(name, _)| (name, Value::Null)).collect(),
        _ => Value::Null,
    }
}

/// What the plans of one type have shown so far.
#[derive(Default)]
pub struct Seen {
    pub blocks: Vec<Path>,
    pub defaults: BTreeMap<Path, Unset>,
}

impl Seen {
    pub fn add(&mut self, body: &Body, path: &[String], config: &Value, planned: &Value) {
        if !config.is_object() || !planned.is_object() {
            return;
        }
        self.blocks.push(path.to_vec());
        for (name, attribute) in body.attributes.iter().filter(|(name, _)| config[name].is_null()) {
            let unset = Unset::planned(attribute, &planned[name], planned[name] == UNKNOWN);
            self.defaults.entry(inside(path, name)).or_insert(unset);
        }
        for inner in inner_bodies(body) {
            let [config, planned] = [config, planned].map(|values| match inner.nesting_mode {
                "list" | "set" => &values[inner.name][0],
                "map" => &values[inner.name]["example"],
                _ => &values[inner.name],
            });
            self.add(&inner.body, &inside(path, inner.name), config, planned);
        }
    }
}
