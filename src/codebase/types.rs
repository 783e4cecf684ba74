//! A schema's arguments, blocks and outputs as one tree of types.

use std::collections::BTreeMap;

use serde_json::Value;

use super::schema::{Attribute, Body};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    #[default]
    Unknown,
    Text,
    Number,
    Bool,
    List(Box<Type>),
    Set(Box<Type>),
    Map(Box<Type>),
    Object(Fields),
}

pub type Fields = BTreeMap<String, Field>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field {
    pub kind: Type,
    pub can_be_set: bool,
    /// Whether it can only be written as blocks.
    pub is_block: bool,
    pub is_sensitive: bool,
}

impl Type {
    /// The fields of each element of a list or set of objects, which is what blocks are.
    pub fn block_fields(&self) -> Option<&Fields> {
        if let Self::List(element) | Self::Set(element) = self
            && let Self::Object(fields) = &**element
        {
            return Some(fields);
        }
        None
    }

    pub fn element(&self) -> &Self {
        if let Self::List(element) | Self::Set(element) | Self::Map(element) = self { element } else { &Self::Unknown }
    }

    fn from_json(json: &Value) -> Self {
        let element = || Box::new(Self::from_json(&json[1]));
        match json.as_str().or(json[0].as_str()) {
            Some("string") => Self::Text,
            Some("number") => Self::Number,
            Some("bool") => Self::Bool,
            Some("list") => Self::List(element()),
            Some("set") => Self::Set(element()),
            Some("map") => Self::Map(element()),
            Some("object") => {
                let members = json[1].as_object().into_iter().flatten();
                Self::Object(members.map(|(name, kind)| (name.clone(), Field::of(Self::from_json(kind)))).collect())
            }
            _ => Self::Unknown,
        }
    }

    /// A single block or nested attribute counts as a list of one, as it was to older providers.
    fn of_nested(body: &Body, nesting_mode: &str) -> Self {
        let object = Box::new(Self::Object(body.fields()));
        match nesting_mode {
            "set" => Self::Set(object),
            "map" => Self::Map(object),
            _ => Self::List(object),
        }
    }
}

impl Field {
    /// An argument.
    pub fn of(kind: Type) -> Self {
        Self { kind, can_be_set: true, ..Self::default() }
    }

    pub fn block(fields: Fields) -> Self {
        Self { is_block: true, ..Self::of(Type::List(Box::new(Type::Object(fields)))) }
    }
}

impl Body {
    pub fn fields(&self) -> Fields {
        let argument = |attribute: &Attribute| Field {
            kind: match &attribute.nested_type {
                Some(members) => Type::of_nested(members, &members.nesting_mode),
                None => Type::from_json(&attribute.kind),
            },
            can_be_set: attribute.can_be_set(),
            is_block: false,
            is_sensitive: attribute.sensitive,
        };
        let arguments = self.attributes.iter().map(|(name, attribute)| (name.clone(), argument(attribute)));
        let blocks = self.block_types.iter().map(|(name, nested)| {
            (name.clone(), Field { is_block: true, ..Field::of(Type::of_nested(&nested.block, &nested.nesting_mode)) })
        });
        arguments.chain(blocks).collect()
    }
}
