//! A place in both sides' values, and the differences and gaps that are found there.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::rewrite::Read;

pub const ONLY_AT_APPLY: &str = "its expression changed, and its value is not known until apply";
pub const OTHER_ATTRIBUTES: &str = "it is now made from other attributes, whose values are not known until apply";
pub const NOT_DECLARED: &str = "the rule that rewrote it does not say what must stay equal";
pub const NO_OLD_VALUE: &str = "the old plan has no value to compare it with";
pub const MAY_DIFFER: &str = "it was rewritten, and the releases plan it differently";
pub const NEW_STAND_IN: &str = "it now reads something else from a data source, whose answer was invented";
pub const NOT_SET: &str = "it was rewritten, and the defaults of the variables leave it empty";
pub const PIN_CONDITION: &str = "the old plan does not show whether it needs its pin";
pub const IN_TURN: &str = "two rules rewrote it in turn";

/// `read` are the paths that the values come from, which tell whether they are sensitive.
pub enum Found {
    Difference { path: Vec<String>, old: Value, new: Value, read: Vec<Vec<String>> },
    Gap { path: Vec<String>, reason: String },
}

/// The paths have no indexes.
#[derive(Clone, Default)]
pub struct At<'a> {
    pub old: Vec<String>,
    pub new: Vec<String>,
    /// What the equations of the blocks around it have read.
    pub reads: Vec<&'a Read>,
    /// By the path of each pin in the blocks around it, whether its `when` holds for the old plan.
    pub pin_conditions: BTreeMap<Vec<String>, bool>,
}

impl<'a> At<'a> {
    pub fn inside(&self, old: &str, new: &[String]) -> Self {
        Self { old: [&self.old[..], &[old.to_owned()]].concat(), new: [&self.new, new].concat(), ..self.clone() }
    }

    pub fn child(&self, key: &String) -> Self {
        self.inside(key, std::slice::from_ref(key))
    }

    pub fn gap(&self, reason: &str) -> Vec<Found> {
        vec![Found::Gap { path: self.old.clone(), reason: reason.to_owned() }]
    }

    pub fn difference(&self, old: &Value, new: &Value) -> Vec<Found> {
        let read = vec![self.old.clone(), self.new.clone()];
        vec![Found::Difference { path: self.old.clone(), old: old.clone(), new: new.clone(), read }]
    }
}
