//! Looks up what the rules that edited a block have declared about its values.

use serde_json::Value;

use super::super::value::{is_empty, text_of};
use super::found::At;
use crate::rewrite::{Change, Decision, ExpectedChange, Keeps, Pin, Reading};

pub struct Expectations<'a> {
    pub changes: Vec<&'a ExpectedChange>,
    /// The pins that the old code certainly needs.
    pub due: Vec<&'a ExpectedChange>,
    /// The block is in a remote module, where no rule has looked.
    pub is_remote: bool,
}

impl<'a> Expectations<'a> {
    /// A later rule knows a block by the name that an earlier one gave it.
    fn at<'s>(&'s self, at: &'s At) -> impl Iterator<Item = &'a ExpectedChange> + 's {
        self.changes.iter().copied().filter(|expected| expected.path == at.old || expected.path == at.new)
    }

    fn over<'s>(&'s self, path: &'s [String]) -> impl Iterator<Item = &'a ExpectedChange> + 's {
        self.changes.iter().copied().filter(|expected| path.starts_with(&expected.path))
    }

    /// Each with the id of its rule.
    pub fn keeps_within(&self, at: &At) -> Vec<(&'a str, &'a Keeps)> {
        let keeps = |expected: &'a ExpectedChange| match &expected.change {
            Change::Keeps(keeps) if at.old == at.new => Some((expected.rule.as_str(), keeps)),
            _ => None,
        };
        self.at(at).filter_map(keeps).collect()
    }

    pub fn destination(&self, at: &At) -> Option<&'a [String]> {
        self.at(at).find_map(|expected| if let Change::Moves(to) = &expected.change { Some(&to[..]) } else { None })
    }

    /// The value, and whether the old code certainly needs it.
    pub fn pinned(&self, at: &At) -> Option<(&'a Value, bool)> {
        let pins = self.at(at).filter_map(|expected| match &expected.change {
            Change::Pinned(pin) => Some((&pin.value, self.due.iter().any(|due| std::ptr::eq(*due, expected)))),
            _ => None,
        });
        pins.max_by_key(|(_, is_due)| *is_due)
    }

    pub fn is_pinned_if(&self, at: &At) -> bool {
        self.at(at).any(|expected| matches!(&expected.change, Change::Pinned(pin) if pin.when.is_some()))
    }

    /// Of the pins in one block, those whose `when` can be evaluated on planned values.
    pub fn pin_conditions(&self, block: &[String]) -> Vec<(&'a Vec<String>, &'a Reading)> {
        let mut conditions = Vec::new();
        for expected in &self.changes {
            if let Change::Pinned(Pin { planned_when: Some(when), .. }) = &expected.change
                && expected.path.split_last().is_some_and(|(_, within)| within == block)
            {
                conditions.push((&expected.path, when));
            }
        }
        conditions
    }

    pub fn decisions(&self, at: &At) -> Vec<&'a Decision> {
        let decisions = self.changes.iter().filter_map(|expected| expected.decision());
        decisions.filter(|decision| decision.is_at(&at.old) || decision.is_at(&at.new)).collect()
    }

    /// The rule whose pin the old code certainly needs there.
    pub fn missing_pin(&self, at: &At) -> Option<&'a str> {
        let mut due = self.due.iter().filter_map(|expected| expected.decision());
        due.find(|decision| decision.is_at(&at.old)).map(|decision| decision.by.as_str())
    }

    /// The names of the arguments in one block that need a pin.
    pub fn due_within(&self, block: &[String]) -> Vec<&'a String> {
        let pins = self.due.iter().filter(|expected| expected.decision().is_none());
        let paths = pins.filter_map(|expected| expected.path.split_last());
        paths.filter(|(_, within)| *within == block).map(|(name, _)| name).collect()
    }

    /// The old value in the new release's spelling, if that is another.
    pub fn respelled(&self, at: &At, old: &Value) -> Option<Value> {
        let mut value = old.clone();
        for expected in self.at(at) {
            let Change::Respelled(respelling) = &expected.change else { continue };
            let elements = match &mut value {
                Value::Array(items) => items.iter_mut().collect(),
                single => vec![single],
            };
            for element in elements {
                if let Some(right) = respelling.corrected(&text_of(element)) {
                    *element = right.into();
                }
            }
        }
        (value != *old).then_some(value)
    }

    pub fn prefix(&self, at: &At) -> Option<&'a str> {
        self.at(at).find_map(|expected| if let Change::Prefixed(it) = &expected.change { Some(&it[..]) } else { None })
    }

    pub fn reorders(&self, at: &At) -> bool {
        self.at(at).any(|expected| matches!(expected.change, Change::Reorders))
    }

    pub fn lets_differ(&self, at: &At) -> bool {
        self.over(&at.old).chain(self.over(&at.new)).any(|expected| matches!(expected.change, Change::Differs))
    }

    /// Whether `value` had no effect there.
    pub fn removes(&self, path: &[String], value: &Value) -> bool {
        self.over(path).any(|expected| match &expected.change {
            Change::Leaves(Some(literals)) => is_empty(value) || literals.contains(&text_of(value)),
            Change::Leaves(None) => true,
            _ => false,
        })
    }

    pub fn takes(&self, path: &[String]) -> bool {
        self.over(path).any(|expected| matches!(expected.change, Change::Taken))
    }

    pub fn writes(&self, path: &[String]) -> bool {
        self.over(path).any(|expected| matches!(expected.change, Change::Written))
    }

    /// The paths that other rules take values from, or else those that they write to.
    pub fn edited_by_others(&self, rule: &str, are_taken: bool) -> Vec<Vec<String>> {
        let mut paths = Vec::new();
        for expected in self.changes.iter().filter(|expected| expected.rule != rule) {
            match (&expected.change, &expected.path[..]) {
                (Change::Taken | Change::Moves(_) | Change::Leaves(_), path) if are_taken => paths.push(path.to_vec()),
                (Change::Written, path) if !are_taken => paths.push(path.to_vec()),
                (Change::Moves(to), [holder @ .., _]) => paths.push([holder, to].concat()),
                _ => {}
            }
        }
        paths
    }
}
