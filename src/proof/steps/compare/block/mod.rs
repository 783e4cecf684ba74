//! Compares the planned values of one block on two releases of a provider. This file walks blocks and lists.
//!
//! - `expected`: what the rules say may change
//! - `keeps`, `equation`: the equations of a rule's `keeps`
//! - `one_value`, `defaults`: a single pair of values, and one that the code leaves unset

mod defaults;
mod equation;
mod expected;
mod found;
mod keeps;
mod one_value;

use itertools::Itertools;
use serde_json::{Map, Value};

use equation::Inputs;
pub use expected::Expectations;
pub use found::{At, Found, ONLY_AT_APPLY, OTHER_ATTRIBUTES};
use found::{IN_TURN, NEW_STAND_IN, NOT_SET};

use super::code::Config;
use super::value::{UNKNOWN, is_block, is_empty};
use crate::rewrite::{Read, Unset};

pub struct Comparer<'a> {
    pub expected: Expectations<'a>,
    pub old_code: &'a Config<'a>,
    pub new_code: &'a Config<'a>,
    pub top: &'a Value,
    /// The values are those of the code, with no schema behind them, so a missing key is only not set.
    pub lacks_schema: bool,
    /// Asked where elements only changed places. The flag says whether they are blocks.
    pub is_ordered: &'a dyn Fn(&At, bool) -> bool,
    /// What a planned value is, given the new schema. `None` until that is at hand.
    pub by_new_schema: &'a dyn Fn(&At, &Value) -> Option<Unset>,
}

impl<'a> Comparer<'a> {
    pub fn compare(&self, old: &Value, new: &Value) -> Vec<Found> {
        self.values(&At::default(), Some(old), Some(new))
    }

    /// A side is `None` where its release has no such attribute.
    fn values(&self, at: &At<'a>, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let mut found = self.by_equations_or_shape(at, old, new);
        if found.is_empty() && self.is_edited(at) {
            // A remote module mentions many data sources, and an equal value shows that it read no new one.
            if self.new_code.is_in_argument(&at.new) && self.has_new_stand_in(&at.new) && !self.expected.is_remote {
                found = at.gap(NEW_STAND_IN);
            } else if old.is_some_and(|old| is_empty(old) || old == UNKNOWN)
                && reads_default(self.old_code, &at.old)
                && !(self.expected.is_remote && reads_default(self.new_code, &at.new))
            {
                found = at.gap(NOT_SET);
            }
        }
        let has_only_gaps = !found.is_empty() && weight(&found).0 == 0;
        match self.other_elements(at) {
            Some([before, after]) if has_only_gaps && !self.expected.is_remote && !new.is_some_and(is_block) => {
                at.difference(&before, &after)
            }
            _ => found,
        }
    }

    fn by_equations_or_shape(&self, at: &At<'a>, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let sides = [(false, self.old_code, &at.old), (true, self.new_code, &at.new)];
        let (read, unread): (Vec<_>, Vec<_>) =
            sides.into_iter().partition(|(is_new, _, path)| self.is_read(at, *is_new, path));
        if !read.is_empty() && unread.iter().all(|(_, code, path)| !code.sets(path)) {
            return Vec::new();
        }
        let found = self.by_shape(at, old, new);
        if !found.is_empty()
            && let Some(respelled) = old.and_then(|old| self.expected.respelled(at, old))
        {
            return self.by_shape(at, Some(&respelled), new);
        }
        found
    }

    fn by_shape(&self, at: &At<'a>, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let is_read_inside = |read: &&Read| match read.is_new {
            true => read.path.starts_with(&at.new),
            false => read.path.starts_with(&at.old) && !(read.is_count && read.path == at.old),
        };
        let are_strings = [old, new].iter().all(|value| value.is_some_and(|it| it.is_string() && it != UNKNOWN));
        match (old, new) {
            (Some(old), Some(new)) if is_block(old) && is_block(new) => self.in_blocks(at, old, new),
            // A block that became an object, or the other way.
            (Some(Value::Array(one)), Some(new)) if one.len() == 1 && is_block(new) => {
                self.by_shape(at, one.first(), Some(new))
            }
            (Some(old), Some(Value::Array(one))) if one.len() == 1 && is_block(old) => {
                self.by_shape(at, Some(old), one.first())
            }
            (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() && !old.is_empty() => {
                self.in_lists(at, old, new)
            }
            _ if self.is_edited(at) && !are_strings && at.reads.iter().any(is_read_inside) => {
                self.unread_under(at, old, new)
            }
            _ => self.one_value(at, old, new),
        }
    }

    fn in_blocks(&self, at: &At<'a>, old: &Value, new: &Value) -> Vec<Found> {
        let (mut at, mut found) = (at.clone(), Vec::new());
        for (rule, keeps) in self.expected.keeps_within(&at) {
            let inputs = Inputs { old, new, top: self.top, depth: keeps.within.len() };
            if let Some(unequal) = self.check_keeps(rule, keeps, &inputs) {
                found.extend(unequal);
                at.reads.extend(keeps.reads());
            }
        }
        for (path, when) in self.expected.pin_conditions(&at.new) {
            if let Some(value) = (Inputs { old, new, top: self.top, depth: at.new.len() }).evaluate(when) {
                at.pin_conditions.insert(path.clone(), value == true);
            }
        }
        let (Value::Object(old), Value::Object(new)) = (old, new) else { return found };
        let mut arrivals: Vec<Vec<String>> = Vec::new();
        let mut moved: Vec<&String> = Vec::new();
        for (key, value) in old {
            let Some(to) = self.destination(&at, key, [old, new]) else { continue };
            let there = at.inside(key, &to);
            let arrived = member(new, &to);
            if arrived.is_none() && self.expected.takes(&there.new) {
                found.extend(there.gap(IN_TURN));
            } else {
                found.extend(self.values(&there, Some(value), Some(arrived.unwrap_or(&Value::Null))));
            }
            moved.push(key);
            arrivals.push(to);
        }
        let is_map = old.values().chain(new.values()).all(|value| !value.is_null() && !value.is_array());
        for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
            let here = at.child(key);
            // An object that a provider made has gained an attribute.
            if !old.contains_key(key) && !is_map && self.old_code.is_in_argument(&at.old) && !self.is_edited(&here) {
                continue;
            }
            let landed: Vec<Vec<String>> =
                arrivals.iter().filter(|to| to[0] == *key).map(|to| [&at.new[..], to].concat()).collect();
            if !landed.is_empty() {
                found.extend(self.beside_arrivals(&here, &landed, [old.get(key), new.get(key)]));
            } else if !moved.contains(&key) || self.new_code.sets(&here.new) {
                found.extend(self.values(&here, old.get(key), new.get(key)));
            }
        }
        // With no schema, a pin that is missing leaves no key on either side.
        for key in self.expected.due_within(&at.old) {
            if self.lacks_schema && !old.contains_key(key) && !new.contains_key(key) {
                found.extend(self.one_value(&at.child(key), None, None));
            }
        }
        found
    }

    /// A rename is trusted only where the schemas show one, or where the rule says that both names remain.
    /// Between any other two arguments that both remain, it is a change.
    fn destination(&self, at: &At, key: &String, [old, new]: [&Map<String, Value>; 2]) -> Option<Vec<String>> {
        let here = at.child(key);
        let mut to = self.expected.destination(&here)?.to_vec();
        // A later release may have renamed it again.
        if let [name] = &to[..]
            && !new.contains_key(name)
            && let Some(further) = self.expected.destination(&at.inside(name, &to))
        {
            to = further.to_vec();
        }
        let is_shown = !new.contains_key(key) || !old.contains_key(&to[0]) || self.expected.lets_differ(&here);
        let has_left = self.old_code.sets(&here.old) && !self.new_code.sets(&here.new);
        // Where the code had both names and this one had no value, the other is compared with itself.
        let has_no_value = old.get(key).is_none_or(|value| value.is_null() || value == UNKNOWN);
        let was_unused = has_no_value && self.old_code.sets(&[&at.old[..], &to].concat());
        (is_shown && has_left && !was_unused).then_some(to)
    }

    /// What else a block holds that arguments moved into.
    fn beside_arrivals(&self, at: &At<'a>, landed: &[Vec<String>], values: [Option<&Value>; 2]) -> Vec<Found> {
        let mut leaves = [self.old_code.leaves(&at.old), self.new_code.leaves(&at.new)].concat();
        leaves.retain(|leaf| !landed.iter().any(|to| leaf.starts_with(to)));
        let mut found = Vec::new();
        for leaf in leaves.into_iter().sorted().dedup() {
            let [old, new] = values.map(|value| value.map(|value| equation::at(value, &leaf[at.new.len()..])));
            let old = old.filter(|old| !old.is_null());
            found.extend(self.values(&At { old: leaf.clone(), new: leaf, ..at.clone() }, old.as_ref(), new.as_ref()));
        }
        found
    }

    /// A set is listed by its elements' hashes, which change with the schema. So each is paired with its closest.
    fn in_lists(&self, at: &At<'a>, old: &[Value], new: &[Value]) -> Vec<Found> {
        let pair = |old: &Value, new: &Value| self.by_shape(at, Some(old), Some(new));
        let in_order: Vec<Found> = old.iter().zip(new).flat_map(|(old, new)| pair(old, new)).collect();
        if in_order.is_empty() || old.len() == 1 {
            return in_order;
        }
        let (mut rest, mut unmatched): (Vec<&Value>, Vec<&Value>) = (new.iter().collect(), Vec::new());
        for element in old {
            match rest.iter().position(|other| pair(element, other).is_empty()) {
                Some(index) => drop(rest.remove(index)),
                None => unmatched.push(element),
            }
        }
        let mut in_any_order = Vec::new();
        for element in unmatched {
            let closest = rest.iter().map(|other| pair(element, other)).enumerate().min_by_key(|(_, it)| weight(it));
            if let Some((index, found)) = closest {
                rest.remove(index);
                in_any_order.extend(found);
            }
        }
        let is_moved = weight(&in_any_order) < weight(&in_order);
        if is_moved && (self.expected.reorders(at) || !(self.is_ordered)(at, old.iter().all(is_block))) {
            return in_any_order;
        }
        in_order
    }

    fn is_edited(&self, at: &At) -> bool {
        self.old_code.spelling(&at.old) != self.new_code.spelling(&at.new)
    }

    fn has_new_stand_in(&self, path: &[String]) -> bool {
        self.new_code.at(path).iter().any(|config| config.origin.has_new_stand_in)
    }
}

fn reads_default(code: &Config, path: &[String]) -> bool {
    code.at(path).iter().any(|config| config.origin.reads_default)
}

/// `path` leads through blocks of which there is one.
fn member<'v>(block: &'v Map<String, Value>, path: &[String]) -> Option<&'v Value> {
    let mut value = block.get(path.first()?)?;
    for name in &path[1..] {
        value = value.get(0).unwrap_or(value).get(name)?;
    }
    Some(value)
}

/// Differences count first.
fn weight(found: &[Found]) -> (usize, usize) {
    (found.iter().filter(|found| matches!(found, Found::Difference { .. })).count(), found.len())
}
