//! What a release's schema takes away from code that was written for an earlier one.

use std::collections::BTreeMap;

use itertools::Itertools;
use semver::Version;
use serde::Serialize;
use serde_json::Value;

use crate::codebase::schema::{Body, Schema};
use crate::rewrite::paths::{Path, child};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    Removed,
    ReadOnly,
    Required,
    Retyped,
    Deprecated,
}

/// An argument, a block or an output, in the same form for all three.
#[derive(Default)]
pub struct Member {
    shape: String,
    can_be_set: bool,
    /// `None` inside a plain object, whose members the schema gives no flags.
    is_required: Option<bool>,
    is_deprecated: bool,
    members: BTreeMap<String, Member>,
}

impl Change {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Member {
    pub fn of(body: &Body) -> Self {
        let attributes = body.attributes.iter().map(|(name, attribute)| {
            let (can_be_set, is_required) = (attribute.can_be_set(), Some(attribute.required));
            let inner = match &attribute.nested_type {
                Some(nested) => Self { shape: format!("{} attribute", nested.nesting_mode), ..Self::of(nested) },
                None => Self::of_type(&attribute.kind, can_be_set),
            };
            (name.clone(), Self { can_be_set, is_required, is_deprecated: attribute.deprecated, ..inner })
        });
        let blocks = body.block_types.iter().map(|(name, nested)| {
            let shape = format!("{} of objects", nested.nesting_mode);
            (name.clone(), Self { shape, is_required: Some(nested.min_items > 0), ..Self::of(&nested.block) })
        });
        Self {
            can_be_set: true,
            is_deprecated: body.deprecated,
            members: attributes.chain(blocks).collect(),
            ..Self::default()
        }
    }

    fn of_type(kind: &Value, can_be_set: bool) -> Self {
        let (shape, members) = match (kind[0].as_str(), kind[1][1].as_object().or(kind[1].as_object())) {
            (Some(collection), Some(members)) => (format!("{collection} of objects"), Some(members)),
            _ => (kind.to_string().replace(['"', '[', ']'], "").replace(',', " of "), None),
        };
        let members = members.into_iter().flatten().map(|(name, kind)| (name.clone(), Self::of_type(kind, can_be_set)));
        Self { shape, can_be_set, members: members.collect(), ..Self::default() }
    }

    pub fn has(&self, path: &[String]) -> bool {
        let [name, rest @ ..] = path else { return true };
        // Below a map or a list of values, names are keys.
        self.members
            .get(name)
            .is_some_and(|member| member.members.is_empty() && !member.shape.ends_with("objects") || member.has(rest))
    }

    /// Whether code may set it.
    pub fn accepts(&self, path: &[String]) -> bool {
        let [name, rest @ ..] = path else { return self.can_be_set };
        self.has(path)
            && self.members.get(name).is_some_and(|it| it.accepts(if it.members.is_empty() { &[] } else { rest }))
    }

    /// Each with its path and what else is known of it. Nothing is listed inside what is gone.
    pub fn changes(&self, new: &Self, path: &[String]) -> Vec<(Path, Change, String)> {
        let mut found = Vec::new();
        let mut add = |change: Change, detail: String| found.push((path.to_vec(), change, detail));
        // Providers mark `id` as optional without ever reading it.
        if self.can_be_set && !new.can_be_set && path != ["id"] {
            add(Change::ReadOnly, String::new());
            return found;
        }
        if self.shape != new.shape {
            add(Change::Retyped, format!("{} to {}", self.shape, new.shape));
        }
        if self.is_required == Some(false) && new.is_required == Some(true) {
            add(Change::Required, String::new());
        }
        if !self.is_deprecated && new.is_deprecated {
            add(Change::Deprecated, String::new());
        }
        for (name, member) in &self.members {
            if let Some(other) = new.members.get(name) {
                found.extend(member.changes(other, &child(path, name)));
            } else if !new.members.is_empty() || self.shape == new.shape {
                let detail = if member.can_be_set { "" } else { "output" };
                found.push((child(path, name), Change::Removed, detail.to_owned()));
            }
        }
        for (name, member) in &new.members {
            if self.can_be_set && member.is_required == Some(true) && !self.members.contains_key(name) {
                found.push((child(path, name), Change::Required, "new".to_owned()));
            }
        }
        found
    }
}

/// A release, and its types by kind and name.
pub struct Side<'a> {
    pub version: &'a Version,
    pub types: BTreeMap<(&'a str, &'a str), Member>,
}

impl<'a> Side<'a> {
    pub fn new(version: &'a Version, schema: &'a Schema) -> Self {
        Self { version, types: schema.types().map(|(kind, name, body)| ((kind, name), Member::of(body))).collect() }
    }

    pub fn has(&self, key: (&str, &str), path: &[String]) -> bool {
        let is_terraforms = matches!(path, [name] if name == "count" || name == "for_each")
            || (key.0 == "provider" && path == ["alias"]);
        self.types.get(&key).is_some_and(|member| is_terraforms || member.has(path))
    }
}

/// Such as `data.aws_region.name`.
pub fn shown((kind, name): (&str, &str), path: &[String]) -> String {
    let parts = [kind, name].into_iter().filter(|part| !["resource", ""].contains(part));
    parts.chain(path.iter().map(String::as_str)).join(".")
}
