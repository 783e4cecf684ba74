//! Works out a rule for each change between two releases. An upgrade runs those that need no decision, and
//! `rules draft` writes them all.

use std::collections::BTreeMap;

use serde_json::Value;

use super::release::{Answers, Release};
use super::renames::{Form, Rename, Replaced};
use crate::codebase::schema::Body;
use crate::rewrite::coverage::{Change, Member, shown};
use crate::rewrite::defaults::{Unset, is_empty};
use crate::rewrite::ops::convert::Conversion;
use crate::rewrite::paths::{Path, child};

/// A default with one of these was worked out from a made-up value, or is partly unknown.
const MADE_UP: [&str; 2] = ["example", "(known after apply)"];

pub struct DerivedRule {
    /// `provider`, `resource`, `data` or `ephemeral`.
    pub kind: String,
    pub type_name: String,
    /// Empty where it is about the type itself.
    pub path: Path,
    pub action: Action,
}

/// Each `advice` is text for a person.
pub enum Action {
    Rename {
        rename: Rename,
        is_cleanup: bool,
    },
    Pin {
        old: Value,
        new: Value,
    },
    Convert(Conversion),
    Gone {
        stays_readable: bool,
        advice: Option<String>,
    },
    Deprecated {
        advice: Option<String>,
    },
    Required,
    Retyped {
        how: String,
    },
    /// A default that cannot be pinned.
    Default {
        old: Unset,
        new: Unset,
        advice: Option<String>,
    },
}

/// One type. Each pair has the old release first.
struct Sides<'a> {
    bodies: [&'a Body; 2],
    answers: [&'a Answers; 2],
}

pub fn derive(old: &Release, new: &Release) -> Vec<DerivedRule> {
    let (mut rules, silent) = (Vec::new(), Answers::default());
    for (kind, type_name, old_body) in old.schema.types() {
        let key = (kind.to_owned(), type_name.to_owned());
        let actions = match new.schema.of(kind, type_name) {
            None => {
                let advice = old_body.deprecation_message.as_deref().map(quoting);
                vec![(Path::new(), Action::Gone { stays_readable: false, advice })]
            }
            Some(new_body) => {
                let answers = [old, new].map(|release| release.answers.get(&key).unwrap_or(&silent));
                Sides { bodies: [old_body, new_body], answers }.actions()
            }
        };
        for (path, action) in actions {
            rules.push(DerivedRule { kind: key.0.clone(), type_name: key.1.clone(), path, action });
        }
    }
    rules
}

impl DerivedRule {
    /// Such as `data.aws_region.name`.
    pub fn shown(&self) -> String {
        shown((&self.kind, &self.type_name), &self.path)
    }

    /// Whether an upgrade runs it: it needs no decision, or says something that the target's schema does not.
    pub fn serves_upgrade(&self) -> bool {
        match &self.action {
            Action::Rename { is_cleanup, .. } => !is_cleanup,
            Action::Gone { advice, .. } => advice.is_some(),
            Action::Pin { .. } => true,
            // New and computed arguments are too many to report, and `compare` lists those that matter.
            Action::Default { old: Unset::Value(old), new: Unset::Value(new), .. } => {
                is_empty(old) && is_constant(new) && *new != false && *new != 0
            }
            _ => false,
        }
    }

    /// The old and the new one, if it is about a default.
    pub fn defaults(&self) -> Option<[Unset; 2]> {
        match &self.action {
            Action::Pin { old, new } => Some([old, new].map(|value| Unset::Value(value.clone()))),
            Action::Default { old, new, .. } => Some([old.clone(), new.clone()]),
            _ => None,
        }
    }

    /// In place of an edit that the proof did not agree with, a rule that only reports.
    pub fn withdrawn(self, objection: &str) -> Self {
        let action = match self.action {
            Action::Rename { rename, .. } => {
                let advice = format!("It may be `{}` now, but that did not pass the proof: {objection}", rename.to);
                Action::Gone { stays_readable: false, advice: Some(advice) }
            }
            Action::Pin { old, new } => {
                let advice = format!("Setting the old default did not pass the proof: {objection}");
                Action::Default { old: Unset::Value(old), new: Unset::Value(new), advice: Some(advice) }
            }
            other => other,
        };
        Self { action, ..self }
    }
}

impl Sides<'_> {
    fn actions(&self) -> Vec<(Path, Action)> {
        let [old, new] = self.bodies.map(Member::of);
        let changes = old.changes(&new, &[]);
        let renames = self.renames(&changes);
        let new_path = |old: &Path| renames.get(old).map(|rename| child(&old[..old.len() - 1], &rename.to));
        let mut actions: Vec<(Path, Action)> = Vec::new();
        for (path, change, how) in &changes {
            let is_converted = |(outer, action): &(Path, Action)| {
                matches!(action, Action::Convert(_)) && path.starts_with(outer) && *change == Change::Retyped
            };
            let is_new_name =
                *change == Change::Required && renames.keys().any(|old| new_path(old).as_ref() == Some(path));
            if is_new_name || actions.iter().any(is_converted) {
                continue;
            }
            let advice = self.deprecation(path, *change).map(quoting);
            let action = match (change, renames.get(path)) {
                (Change::Removed | Change::Deprecated, Some(rename)) => {
                    Action::Rename { rename: rename.clone(), is_cleanup: *change == Change::Deprecated }
                }
                (Change::Removed, _) => Action::Gone { stays_readable: false, advice },
                (Change::ReadOnly, _) => Action::Gone { stays_readable: true, advice },
                (Change::Deprecated, _) => Action::Deprecated { advice },
                (Change::Required, _) => Action::Required,
                (Change::Retyped, _) => {
                    self.conversion(path).map_or(Action::Retyped { how: how.clone() }, Action::Convert)
                }
            };
            actions.push((path.clone(), action));
        }
        for (path, after) in &self.answers[1].defaults {
            let earlier = renames.iter().find(|(from, _)| !new.has(from) && new_path(from).as_ref() == Some(path));
            let before = match earlier {
                // It is negated only if its defaults are opposites.
                Some((_, rename)) if rename.form == Form::Negated => None,
                Some((from, _)) => self.answers[0].default_at(from),
                None if !old.has(path) && old.has(&path[..path.len() - 1]) => Some(&Unset::Absent),
                None => self.answers[0].default_at(path),
            };
            let is_listed = earlier.is_some_and(|(_, rename)| rename.form == Form::Listed);
            let is_retyped =
                is_listed || changes.iter().any(|(own, change, _)| own == path && *change == Change::Retyped);
            if let Some(before) = before.filter(|before| before.needs_decision(after)) {
                actions.push((path.clone(), on_default(before, after, is_retyped)));
            }
        }
        actions
    }

    /// By the old path. Where several would get one name, their values must be merged, and so none is renamed.
    fn renames(&self, changes: &[(Path, Change, String)]) -> BTreeMap<Path, Rename> {
        let mut found: Vec<(&Path, Rename)> = Vec::new();
        for (path, change, _) in changes.iter().filter(|it| matches!(it.1, Change::Removed | Change::Deprecated)) {
            let ([within @ .., name], Some([old, new])) = (&path[..], self.holders(path)) else { continue };
            let default_of = |name: &str, is_new| self.answers[usize::from(is_new)].default_at(&child(within, name));
            let rename = Replaced { name, old, new }.rename(self.deprecation(path, *change), default_of);
            found.extend(rename.map(|rename| (path, rename)));
        }
        let target = |(path, rename): &(&Path, Rename)| child(&path[..path.len() - 1], &rename.to);
        let is_alone = |one: &&(&Path, Rename)| found.iter().filter(|other| target(other) == target(one)).count() == 1;
        found.iter().filter(is_alone).map(|(path, rename)| ((*path).clone(), rename.clone())).collect()
    }

    /// From the release that has both the deprecation and the name.
    fn deprecation(&self, path: &[String], change: Change) -> Option<&str> {
        let side = usize::from(change == Change::Deprecated);
        match path {
            [] => self.bodies[side].deprecation_message.as_deref(),
            _ => self.answers[side].deprecation_at(path),
        }
    }

    fn holders(&self, path: &[String]) -> Option<[&Body; 2]> {
        let [old, new] = self.bodies.map(|body| body.holder_of(path));
        Some([old?, new?])
    }

    fn conversion(&self, path: &[String]) -> Option<Conversion> {
        let ([old, new], name) = (self.holders(path)?, path.last()?);
        old.block_types.get(name)?;
        super::conversion(name, new.attributes.get(name)?)
    }
}

/// Null cannot be pinned, since it means the same as leaving the argument out.
fn on_default(before: &Unset, after: &Unset, is_retyped: bool) -> Action {
    match (before, after) {
        (Unset::Value(old), Unset::Value(new)) if !is_retyped && !is_empty(old) && is_constant(old) => {
            Action::Pin { old: old.clone(), new: new.clone() }
        }
        _ => Action::Default { old: before.clone(), new: after.clone(), advice: None },
    }
}

fn is_constant(value: &Value) -> bool {
    match value {
        Value::String(text) => MADE_UP.iter().all(|sign| !text.contains(sign)),
        Value::Array(items) => items.iter().all(is_constant),
        _ => value.is_boolean() || value.is_number(),
    }
}

fn quoting(deprecation: &str) -> String {
    format!("The provider says: {}", crate::finding::printable(deprecation))
}
