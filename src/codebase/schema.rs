//! A provider's schema, as `terraform providers schema -json` gives it.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use super::Address;
use crate::hcl::Block;

pub const UNKNOWN_FORM: &str = "the schema is not in a form that regrade knows";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Schema {
    provider: Nested,
    resource_schemas: BTreeMap<String, Nested>,
    data_source_schemas: BTreeMap<String, Nested>,
    ephemeral_resource_schemas: BTreeMap<String, Nested>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Nested {
    pub block: Body,
    pub nesting_mode: String,
    pub min_items: usize,
}

/// A block's contents, or the members of a nested attribute.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Body {
    pub attributes: BTreeMap<String, Attribute>,
    pub block_types: BTreeMap<String, Nested>,
    /// Of a nested attribute: `single`, `list`, `set` or `map`.
    pub nesting_mode: String,
    pub deprecated: bool,
    pub deprecation_message: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Attribute {
    #[serde(rename = "type")]
    pub kind: Value,
    pub nested_type: Option<Body>,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    pub sensitive: bool,
    pub deprecated: bool,
    pub deprecation_message: Option<String>,
}

impl Schema {
    pub fn all(json: &str) -> Result<BTreeMap<Address, Self>> {
        #[derive(Deserialize)]
        struct Schemas {
            #[serde(default)]
            provider_schemas: BTreeMap<String, Schema>,
        }
        let schemas: Schemas = serde_json::from_str(json).context(UNKNOWN_FORM)?;
        schemas.provider_schemas.into_iter().map(|(address, schema)| Ok((address.parse()?, schema))).collect()
    }

    pub fn add(&mut self, kind: &str, name: &str, nested: Nested) {
        match kind {
            "provider" => self.provider = nested,
            "resource" => drop(self.resource_schemas.insert(name.to_owned(), nested)),
            "data" => drop(self.data_source_schemas.insert(name.to_owned(), nested)),
            _ => drop(self.ephemeral_resource_schemas.insert(name.to_owned(), nested)),
        }
    }

    /// `kind` is `provider`, `resource`, `data` or `ephemeral`.
    pub fn of(&self, kind: &str, name: &str) -> Option<&Body> {
        let nested = match kind {
            "provider" => &self.provider,
            "resource" => self.resource_schemas.get(name)?,
            "data" => self.data_source_schemas.get(name)?,
            _ => self.ephemeral_resource_schemas.get(name)?,
        };
        Some(&nested.block)
    }

    /// Each with its kind and its name, which is empty for the provider block.
    pub fn types(&self) -> impl Iterator<Item = (&str, &str, &Body)> {
        let kinds = [
            ("resource", &self.resource_schemas),
            ("data", &self.data_source_schemas),
            ("ephemeral", &self.ephemeral_resource_schemas),
        ];
        let named = kinds.map(|(kind, types)| types.iter().map(move |(name, it)| (kind, name.as_str(), &it.block)));
        [("provider", "", &self.provider.block)].into_iter().chain(named.into_iter().flatten())
    }

    pub fn of_block(&self, block: &Block) -> Option<&Body> {
        self.of(&block.kind, block.labels.first()?)
    }
}

impl Body {
    /// Whether `path` leads to an ordered block or attribute. In a plan's JSON a set looks like a list.
    pub fn is_list_at(&self, path: &[String]) -> bool {
        matches!(self.descend(path), (body, last @ [_]) if body.collection_at(last) == Some("list"))
    }

    /// Whether `path` certainly leads to a set, through blocks and through the types of attributes.
    pub fn is_set_at(&self, path: &[String]) -> bool {
        self.collection_at(path) == Some("set")
    }

    /// The attribute that `path` leads to, or the one of a plain object type that it leads into.
    pub fn attribute_at(&self, path: &[String]) -> Option<&Attribute> {
        let (body, rest) = self.descend(path);
        body.attributes.get(rest.first()?)
    }

    /// The block or the nested attribute that holds the last name of `path`.
    pub fn holder_of(&self, path: &[String]) -> Option<&Self> {
        let (body, [_]) = self.descend(path) else { return None };
        Some(body)
    }

    fn collection_at(&self, path: &[String]) -> Option<&str> {
        let (body, [name, rest @ ..]) = self.descend(path) else { return None };
        match body.nested(name) {
            Some((_, mode)) => Some(mode),
            None => collection_in(&body.attributes.get(name)?.kind, rest),
        }
    }

    /// The innermost body that `path` leads through, and the rest of the path.
    fn descend<'p>(&self, path: &'p [String]) -> (&Self, &'p [String]) {
        match path {
            [name, _, ..] if let Some((body, _)) = self.nested(name) => body.descend(&path[1..]),
            _ => (self, path),
        }
    }

    /// A block or a nested attribute, with its nesting mode.
    fn nested(&self, name: &str) -> Option<(&Self, &str)> {
        match self.attributes.get(name).and_then(|attribute| attribute.nested_type.as_ref()) {
            Some(body) => Some((body, body.nesting_mode.as_str())),
            None => self.block_types.get(name).map(|nested| (&nested.block, nested.nesting_mode.as_str())),
        }
    }
}

fn collection_in<'a>(kind: &'a Value, path: &[String]) -> Option<&'a str> {
    match (kind[0].as_str()?, path) {
        (collection, []) => Some(collection),
        ("list" | "set", _) => collection_in(&kind[1], path),
        ("map", [_, rest @ ..]) => collection_in(&kind[1], rest),
        ("object", [name, rest @ ..]) => collection_in(&kind[1][name], rest),
        _ => None,
    }
}

impl Attribute {
    pub fn can_be_set(&self) -> bool {
        self.required || self.optional
    }

    pub fn is_map(&self) -> bool {
        self.kind[0] == "map"
    }

    /// A plain list or set of objects may still be written as blocks.
    pub fn accepts_blocks(&self) -> bool {
        (self.kind[0] == "list" || self.kind[0] == "set") && self.kind[1][0] == "object"
    }
}
