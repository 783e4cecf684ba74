//! Decides on an argument that the code leaves alone, and that the new release plans in another way.

use serde_json::Value;

use super::super::value::{UNKNOWN, all_pending};
use super::Comparer;
use super::found::{At, Found};
use crate::finding::code;
use crate::rewrite::{Unset, decide};

const NEW_DEFAULT: &str =
    "the new release gives it a value by default, and no rule says what that does to a resource that exists";
const NOT_COMPUTED: &str = "the new release no longer keeps the value that the service chose, and no rule says what that does to a resource that exists";

impl Comparer<'_> {
    /// `None` where the values are to be compared as any others are.
    pub fn by_default(&self, at: &At, old: Option<&Value>, new: Option<&Value>) -> Option<Vec<Found>> {
        let is_key = at.old.split_last().is_none_or(|(_, map)| self.old_code.is_in_argument(map));
        let is_pending = [old, new].into_iter().flatten().any(|value| !all_pending(value).is_empty());
        // Two releases of a module may spell an argument differently, and both leave it null.
        let is_remote = self.expected.is_remote;
        let is_edited =
            self.is_edited(at) && (!is_remote || self.old_code.sets(&at.old) || self.new_code.sets(&at.new));
        if self.lacks_schema || is_key || is_pending || (is_edited && !is_remote) {
            return None;
        }
        let (before, after) = (as_unset(old), as_unset(new));
        if !before.needs_decision(&after) {
            return None;
        }
        let mut decisions = self.expected.decisions(at);
        decisions.retain(|decision| !is_edited || !decision.ruling.allows_any_value());
        let decision = decide(&decisions, &before, &after);
        let missing_pin = self.expected.missing_pin(at);
        if let Unset::Value(_) = before {
            // What a rule pins or reports is a difference all the same, unless the rule also lets it differ.
            let harmless: Vec<_> = decisions.iter().copied().filter(|it| it.ruling.is_harmless()).collect();
            let is_unchecked = missing_pin.is_some() || (is_remote && harmless.len() < decisions.len());
            let is_harmless = decide(&harmless, &before, &after).is_some() && !is_unchecked;
            return if is_harmless { Some(Vec::new()) } else { None };
        }
        if let Some(rule) = missing_pin {
            let reason = format!("the new release gives it another default, and {} did not pin it", code(rule));
            return Some(at.gap(&reason));
        }
        if let Some(decision) = decision
            && is_remote
        {
            if decision.ruling.is_harmless() {
                return Some(Vec::new());
            }
            let rule = code(&decision.by);
            let reason = format!("a remote module leaves it to a default that can change what exists; see {rule}");
            return Some(at.gap(&reason));
        }
        if decision.is_some() || (old.is_some() && self.old_code.sets(&at.old) && !is_remote) {
            return None;
        }
        // An output, or an argument that is still computed, changes nothing.
        let after = (self.by_new_schema)(at, new?)?;
        let reason = if after == Unset::Value(Value::Null) { NOT_COMPUTED } else { NEW_DEFAULT };
        before.needs_decision(&after).then(|| at.gap(reason))
    }
}

fn as_unset(planned: Option<&Value>) -> Unset {
    match planned {
        None => Unset::Absent,
        Some(value) if value == UNKNOWN => Unset::Computed,
        Some(value) => Unset::Value(value.clone()),
    }
}
