//! Decides on one pair of values: the same, different, or not compared.

use serde_json::Value;

use super::super::value::{UNKNOWN, are_spelled_alike, is_empty, is_unset, pending_spelling};
use super::Comparer;
use super::equation::{Equality, equality};
use super::found::{At, Found, MAY_DIFFER, NEW_STAND_IN, NO_OLD_VALUE, NOT_DECLARED, ONLY_AT_APPLY, PIN_CONDITION};

impl Comparer<'_> {
    pub fn one_value(&self, at: &At, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let (was_set, is_set) = (self.old_code.sets(&at.old), self.new_code.sets(&at.new));
        let is_edited = self.is_edited(at);
        let (before, after) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
        let expected = &self.expected;
        if expected.prefix(at).is_some_and(|prefix| self.is_same_id(at, prefix, before, after)) {
            return Vec::new();
        }
        // The pin's value stands for the old one where the old plan does not show that.
        if let Some((pinned, is_due)) = expected.pinned(at)
            && (new.is_some() || self.lacks_schema)
        {
            let is_hidden = old.is_none() || before == UNKNOWN || (is_unset(before) && expected.lets_differ(at));
            // A later rule may have carried it on, or respelled it.
            let has_moved_on =
                expected.destination(at).is_some() || (expected.takes(&at.new) && !expected.writes(&at.new));
            let pinned = &expected.respelled(at, pinned).unwrap_or_else(|| pinned.clone());
            let is_missing = is_due && !was_set && !is_set && !has_moved_on;
            if is_missing || (is_hidden && is_set && is_edited) {
                return match equality(pinned, after) {
                    Equality::Same => Vec::new(),
                    Equality::Different if !was_set && !is_due && expected.is_pinned_if(at) => {
                        match at.pin_conditions.get(&at.new) {
                            Some(true) => at.difference(pinned, after),
                            Some(false) => Vec::new(),
                            None => at.gap(PIN_CONDITION),
                        }
                    }
                    Equality::Different if !was_set => at.difference(pinned, after),
                    Equality::Unsure if is_missing => at.difference(pinned, after),
                    _ => at.gap(NO_OLD_VALUE),
                };
            }
        }
        if let Some(found) = self.by_default(at, old, new) {
            return found;
        }
        if was_set
            && !is_set
            && expected.removes(&at.old, before)
            && (new.is_none() || expected.lets_differ(at) || expected.takes(&at.old))
        {
            return Vec::new();
        }
        let is_taken = is_edited && was_set && expected.takes(&at.old);
        match (pending_spelling(before), pending_spelling(after)) {
            (Some(old), Some(new)) if old == new => return Vec::new(),
            (Some(_), _) if !is_edited => return Vec::new(),
            (Some(_), _) if !is_set && !is_taken => return at.difference(before, after),
            // It now has what another argument had.
            (_, Some(new))
                if is_edited && !expected.is_remote && !expected.writes(&at.new) && self.old_code.holds(new) =>
            {
                return at.difference(before, after);
            }
            (Some(_), _) | (_, Some(_)) => return at.gap(ONLY_AT_APPLY),
            (None, None) => {}
        }
        // A schema gives every key, so one that comes or goes is the release's doing. Not so in a map.
        let is_key = at.old.split_last().is_some_and(|(_, map)| self.old_code.is_in_argument(map));
        let has_no_old_value = (old.is_none() && !is_key) || before == UNKNOWN;
        if has_no_old_value {
            let is_written = is_set && is_edited && after != UNKNOWN && !is_empty(after);
            let is_in_object = at.new.split_last().is_some_and(|(_, object)| self.new_code.is_in_argument(object));
            return if is_written && !(is_in_object && is_unset(after)) { at.gap(NO_OLD_VALUE) } else { Vec::new() };
        }
        let has_no_new_value = is_empty(after) || after == UNKNOWN;
        let is_same = are_spelled_alike(before, after)
            // A default that was dropped, or became computed, leaves what is deployed as it is.
            || (!was_set && !is_key && (new.is_none() || after == UNKNOWN))
            || (is_empty(before) && (is_unset(after) || after == UNKNOWN))
            || (is_unset(before) && has_no_new_value && !(was_set && is_edited))
            || (is_unset(before) && is_empty(after) && expected.is_remote)
            || (is_unset(before) && has_no_new_value && !is_set && expected.removes(&at.old, before));
        if is_same {
            Vec::new()
        } else if expected.lets_differ(at) && (!was_set || is_taken || (is_set && at.old.last() == at.new.last())) {
            if is_edited { at.gap(MAY_DIFFER) } else { Vec::new() }
        } else if self.has_new_stand_in(&at.new) {
            at.gap(NEW_STAND_IN)
        } else if (is_taken && !is_set && has_no_new_value && !expected.writes(&at.new))
            || (!was_set && is_empty(before) && expected.writes(&at.new))
        {
            at.gap(NOT_DECLARED)
        } else {
            at.difference(before, after)
        }
    }

    /// Whether the new value is the old id, with `prefix` in front of it.
    fn is_same_id(&self, at: &At, prefix: &str, before: &Value, after: &Value) -> bool {
        if pending_spelling(before).is_none() {
            let bare = before.as_str().map(|id| id.strip_prefix(prefix).unwrap_or(id));
            return bare.is_some() && bare == after.as_str().and_then(|id| id.strip_prefix(prefix));
        }
        let (old, new) = (self.old_code.at(&at.old), self.new_code.at(&at.new));
        let ([old], [new]) = (&old[..], &new[..]) else { return false };
        let bare = match &old.prefixed {
            Some((had, rest)) if *had == prefix => rest,
            _ => &old.origin.spelling,
        };
        new.prefixed.as_ref().is_some_and(|(has, rest)| *has == prefix && rest == bare)
    }

    /// Whatever the value will be, it is another one if the new code reads it from another element of a list.
    pub fn other_elements(&self, at: &At) -> Option<[Value; 2]> {
        let (old, new) = (self.old_code.at(&at.old), self.new_code.at(&at.new));
        let ([old], [new]) = (&old[..], &new[..]) else { return None };
        let position = new.origin.positions.difference(&old.origin.positions).next()?;
        let is_argument = old.expr.is_some() && new.expr.is_some();
        is_argument.then(|| [UNKNOWN.into(), format!("{UNKNOWN}, from the index {position}").into()])
    }
}
