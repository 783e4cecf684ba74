//! Decisions on defaults that a release added or changed: harmless, pinned or reported.

use std::fmt;

use serde_json::Value;

use crate::codebase::schema::Attribute;

/// Stands for every resource type.
pub const ANY_TYPE: &str = "*";

/// What a release plans for an argument that the code leaves unset.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Unset {
    /// The type has no such argument.
    Absent,
    /// It keeps what the service chose.
    Computed,
    /// Null where it has no default.
    Value(Value),
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Decision {
    /// The id of a rule, or of a `harmless` block.
    pub by: String,
    pub resource: String,
    pub path: Vec<String>,
    pub ruling: Ruling,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub enum Ruling {
    /// Where this holds, if there is a condition.
    Pinned {
        when: Option<String>,
    },
    /// Pinned to whatever each resource has, through `ignore_changes`.
    Ignored,
    Reported,
    /// Harmless, whatever the values, and so is all below it.
    AnyValue,
    /// Harmless: the type gained it with this default.
    Added(Value),
    /// Harmless: these defaults all mean the same. Null is no planned value.
    Changed(Vec<Value>),
    /// Harmless: it now plans null.
    NoLongerComputed,
}

impl Unset {
    /// Some providers plan null, not an unknown value, for what they will compute.
    pub fn planned(attribute: &Attribute, value: &Value, is_unknown: bool) -> Self {
        if is_unknown || !attribute.can_be_set() || (attribute.computed && value.is_null()) {
            Self::Computed
        } else {
            Self::Value(value.clone())
        }
    }

    /// Whether the step from `self` to `new` could change a resource that exists.
    pub fn needs_decision(&self, new: &Self) -> bool {
        match (self, new) {
            (_, Self::Absent | Self::Computed) => false,
            (Self::Absent, Self::Value(new)) => !is_empty(new),
            (Self::Computed, Self::Value(new)) => new.is_null() || !is_empty(new),
            (Self::Value(old), Self::Value(new)) => !(is_same(old, new) || is_empty(old) && is_empty(new)),
        }
    }
}

impl fmt::Display for Unset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("absent"),
            Self::Computed => f.write_str("computed"),
            Self::Value(value) => value.fmt(f),
        }
    }
}

/// Of the `decisions` on one argument, the one that settles this step. A pin comes first, and then a report.
pub fn decide<'a>(decisions: &[&'a Decision], old: &Unset, new: &Unset) -> Option<&'a Decision> {
    let pinned = decisions.iter().find(|decision| matches!(decision.ruling, Ruling::Pinned { .. } | Ruling::Ignored));
    let reported = decisions.iter().find(|decision| decision.ruling == Ruling::Reported);
    let rulings: Vec<&Ruling> = decisions.iter().map(|decision| &decision.ruling).collect();
    let harmless = if is_harmless(&rulings, old, new) { decisions.first() } else { None };
    pinned.or(reported).or(harmless).copied()
}

/// An argument may have changed more than once between the two releases, so each value is looked up by itself.
fn is_harmless(rulings: &[&Ruling], old: &Unset, new: &Unset) -> bool {
    let is_listed = |value: &Value| {
        rulings.iter().any(|ruling| match ruling {
            Ruling::Added(first) => is_same(first, value),
            Ruling::Changed(values) => values.iter().any(|it| is_same(it, value) || is_empty(it) && is_empty(value)),
            Ruling::NoLongerComputed => is_empty(value),
            _ => false,
        })
    };
    let is_accounted_for = |side: &Unset| match side {
        // An argument may come with no default, and get one later.
        Unset::Absent => rulings.iter().any(|ruling| matches!(ruling, Ruling::Added(_))) || is_listed(&Value::Null),
        Unset::Computed => is_listed(&Value::Null),
        Unset::Value(value) => is_listed(value),
    };
    let drops_computed = *old == Unset::Computed && *new == Unset::Value(Value::Null);
    if rulings.contains(&&Ruling::AnyValue) {
        true
    } else if drops_computed {
        // It may have had a default in between.
        rulings.iter().any(|ruling| match ruling {
            Ruling::Changed(values) => values.first() == Some(&Value::Null) && values.last() == Some(&Value::Null),
            other => **other == Ruling::NoLongerComputed,
        })
    } else {
        is_accounted_for(old) && is_accounted_for(new)
    }
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}

/// A string as it is, and anything else as JSON.
pub fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// Providers turn numbers and booleans into strings, and back.
fn is_same(one: &Value, other: &Value) -> bool {
    text_of(one) == text_of(other) || one.as_f64().is_some_and(|number| other.as_f64() == Some(number))
}

impl Decision {
    pub fn is_for(&self, resource: &str) -> bool {
        self.resource == resource || self.resource == ANY_TYPE
    }

    pub fn is_at(&self, path: &[String]) -> bool {
        match self.ruling {
            Ruling::Added(_) | Ruling::Changed(_) | Ruling::NoLongerComputed => path == self.path,
            Ruling::Pinned { .. } | Ruling::Ignored | Ruling::Reported | Ruling::AnyValue => {
                path.starts_with(&self.path)
            }
        }
    }
}

impl Ruling {
    pub fn allows_any_value(&self) -> bool {
        *self == Self::AnyValue
    }

    pub fn is_harmless(&self) -> bool {
        !matches!(self, Self::Pinned { .. } | Self::Ignored | Self::Reported)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Pinned { .. } | Self::Ignored => "pinned",
            Self::Reported => "reported",
            _ => "harmless",
        }
    }
}
