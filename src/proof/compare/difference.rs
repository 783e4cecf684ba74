//! Compares the planned values of one block on two releases of a provider.

use serde_json::{Map, Value};

use super::declared::Declared;
use super::equation::{self, Equality, Inputs, equality};
use super::value::{UNKNOWN, all_pending, is_block, is_empty, is_unset, pending_spelling, spelled};
use super::written::Written;
use crate::finding::code;
use crate::rewrite::{Keeps, Read};

const ONLY_AT_APPLY: &str = "its expression changed, and its value is not known until apply";
const NOT_DECLARED: &str = "the rule that rewrote it does not say what must stay equal";
const NO_OLD_VALUE: &str = "the old plan has no value to compare it with";
const MAY_DIFFER: &str = "it was rewritten, and the releases plan it differently";
const NEW_STAND_IN: &str = "it now reads something else from a data source, whose answer was invented";
const NOT_SET: &str = "it was rewritten, and the defaults of the variables leave it empty";
const IN_TURN: &str = "two rules rewrote it in turn";

pub enum Found {
    /// `read` are the paths that the values come from, which tell whether they are sensitive.
    Difference {
        path: Vec<String>,
        old: Value,
        new: Value,
        read: Vec<Vec<String>>,
    },
    Gap {
        path: Vec<String>,
        reason: String,
    },
}

/// A place in both sides' values. The paths have no indexes.
#[derive(Clone, Default)]
pub struct At<'a> {
    pub old: Vec<String>,
    pub new: Vec<String>,
    /// What the equations of the blocks around it have read.
    reads: Vec<&'a Read>,
}

pub struct Comparer<'a> {
    pub declared: Declared<'a>,
    pub old_code: &'a Written<'a>,
    pub new_code: &'a Written<'a>,
    pub top: &'a Value,
    /// The values are those of the code, with no schema behind them, so a missing key is only not set.
    pub lacks_schema: bool,
    /// Asked where elements only changed places. The flag says whether they are blocks.
    pub is_ordered: &'a dyn Fn(&At, bool) -> bool,
}

impl<'a> At<'a> {
    fn inside(&self, old: &str, new: &[String]) -> Self {
        Self { old: [&self.old[..], &[old.to_owned()]].concat(), new: [&self.new, new].concat(), ..self.clone() }
    }

    fn gap(&self, reason: &str) -> Vec<Found> {
        vec![Found::Gap { path: self.old.clone(), reason: reason.to_owned() }]
    }

    fn difference(&self, old: &Value, new: &Value) -> Vec<Found> {
        let read = vec![self.old.clone(), self.new.clone()];
        vec![Found::Difference { path: self.old.clone(), old: old.clone(), new: new.clone(), read }]
    }
}

impl<'a> Comparer<'a> {
    pub fn compare(&self, old: &Value, new: &Value) -> Vec<Found> {
        self.values(&At::default(), Some(old), Some(new))
    }

    /// A side is `None` where its release has no such attribute.
    fn values(&self, at: &At<'a>, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let mut found = self.by_equations_or_shape(at, old, new);
        if found.is_empty() && self.is_edited(at) {
            if self.new_code.is_in_argument(&at.new) && self.has_new_stand_in(&at.new) {
                found = at.gap(NEW_STAND_IN);
            } else if old.is_some_and(|old| is_empty(old) || old == UNKNOWN)
                && self.old_code.at(&at.old).iter().any(|written| written.source.reads_default)
            {
                found = at.gap(NOT_SET);
            }
        }
        let has_only_gaps = !found.is_empty() && weight(&found).0 == 0;
        match self.other_elements(at) {
            Some([before, after]) if has_only_gaps && !new.is_some_and(is_block) => at.difference(&before, &after),
            _ => found,
        }
    }

    /// Whatever the value will be, it is another one if the new code reads it from another element of a list.
    fn other_elements(&self, at: &At) -> Option<[Value; 2]> {
        let (old, new) = (self.old_code.at(&at.old), self.new_code.at(&at.new));
        let ([old], [new]) = (&old[..], &new[..]) else { return None };
        let position = new.source.positions.difference(&old.source.positions).next()?;
        let is_argument = old.expr.is_some() && new.expr.is_some();
        is_argument.then(|| [UNKNOWN.into(), format!("{UNKNOWN}, from the index {position}").into()])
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
            && let Some(respelled) = old.and_then(|old| self.declared.respelled(at, old))
        {
            return self.by_shape(at, Some(&respelled), new);
        }
        found
    }

    fn by_shape(&self, at: &At<'a>, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let is_read_inside = |read: &&Read| read.path.starts_with(if read.is_new { &at.new } else { &at.old });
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
            _ => self.single(at, old, new),
        }
    }

    fn is_read(&self, at: &At, is_new: bool, path: &[String]) -> bool {
        let code = if is_new { self.new_code } else { self.old_code };
        let has_no_parts =
            || code.at(path).iter().all(|it| it.expr.is_some() || it.objects.iter().all(|it| it.is_empty()));
        at.reads.iter().filter(|read| read.is_new == is_new).any(|read| {
            (!read.is_count && path.starts_with(&read.path))
                || (read.path.starts_with(path) && code.sets(path) && has_no_parts())
        })
    }

    /// The sides have other blocks here, so each argument in them needs an equation.
    fn unread_under(&self, at: &At, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let mut found = Vec::new();
        // A block can mean something by being there, even if all in it is null.
        let has_blocks = |value: Option<&Value>| value.is_some_and(|it| it.get(0).is_some_and(is_block));
        let is_counted = at.reads.iter().any(|read| read.is_new && read.is_count && read.path == at.new);
        let is_null_at =
            |leaf: &Vec<String>| is_empty(&equation::at(new.unwrap_or(&Value::Null), &leaf[at.new.len()..]));
        if has_blocks(new) && !has_blocks(old) && !is_counted && self.new_code.leaves(&at.new).iter().all(is_null_at) {
            found.extend(at.gap(NOT_DECLARED));
        }
        for (is_new, code, path, value) in [(false, self.old_code, &at.old, old), (true, self.new_code, &at.new, new)] {
            for leaf in code.leaves(path) {
                let planned = equation::at(value.unwrap_or(&Value::Null), &leaf[path.len()..]);
                let is_read = self.is_read(at, is_new, &leaf)
                    || at.reads.iter().any(|read| read.is_new == is_new && read.path.starts_with(&leaf));
                if !is_read && !is_empty(&planned) && (is_new || !self.declared.removes(&leaf, &planned)) {
                    found.push(Found::Gap { path: leaf, reason: NOT_DECLARED.to_owned() });
                }
            }
        }
        found
    }

    fn in_blocks(&self, at: &At<'a>, old: &Value, new: &Value) -> Vec<Found> {
        let (mut at, mut found) = (at.clone(), Vec::new());
        for (rule, keeps) in self.declared.keeps_within(&at) {
            let inputs = Inputs { old, new, top: self.top, depth: keeps.within.len() };
            if let Some(unequal) = self.kept(rule, keeps, &inputs) {
                found.extend(unequal);
                at.reads.extend(keeps.reads());
            }
        }
        let (Value::Object(old), Value::Object(new)) = (old, new) else { return found };
        let mut arrivals: Vec<Vec<String>> = Vec::new();
        let mut moved: Vec<&String> = Vec::new();
        for (key, value) in old {
            let Some(to) = self.destination(&at, key, old, new) else { continue };
            let there = at.inside(key, &to);
            let arrived = member(new, &to);
            if arrived.is_none() && self.declared.takes(&there.new) {
                found.extend(there.gap(IN_TURN));
            } else {
                found.extend(self.values(&there, Some(value), Some(arrived.unwrap_or(&Value::Null))));
            }
            moved.push(key);
            arrivals.push(to);
        }
        let is_map = old.values().chain(new.values()).all(|value| !value.is_null() && !value.is_array());
        for key in old.keys().chain(new.keys().filter(|key| !old.contains_key(*key))) {
            let here = at.inside(key, std::slice::from_ref(key));
            // An object that a provider made has gained an attribute.
            if !old.contains_key(key) && !is_map && self.old_code.is_in_argument(&at.old) && !self.is_edited(&here) {
                continue;
            }
            let landed: Vec<Vec<String>> =
                arrivals.iter().filter(|to| to[0] == *key).map(|to| [&at.new[..], to].concat()).collect();
            if !landed.is_empty() {
                found.extend(self.beside_arrivals(&here, &landed, old.get(key), new.get(key)));
            } else if !moved.contains(&key) || self.new_code.sets(&here.new) {
                found.extend(self.values(&here, old.get(key), new.get(key)));
            }
        }
        // With no schema, a pin that is missing leaves no key on either side.
        for key in self.declared.due_within(&at.old) {
            if self.lacks_schema && !old.contains_key(key) && !new.contains_key(key) {
                found.extend(self.single(&at.inside(key, std::slice::from_ref(key)), None, None));
            }
        }
        found
    }

    /// A rename is taken at its word only where the schemas show one, or where the rule says that both names last.
    /// Between two other lasting arguments, it is a change.
    fn destination(
        &self,
        at: &At,
        key: &String,
        old: &Map<String, Value>,
        new: &Map<String, Value>,
    ) -> Option<Vec<String>> {
        let here = at.inside(key, std::slice::from_ref(key));
        let mut to = self.declared.destination(&here)?.to_vec();
        // A later release may have renamed it again.
        if let [name] = &to[..]
            && !new.contains_key(name)
            && let Some(further) = self.declared.destination(&at.inside(name, &to))
        {
            to = further.to_vec();
        }
        let is_shown = !new.contains_key(key) || !old.contains_key(&to[0]) || self.declared.lets_differ(&here);
        let has_left = self.old_code.sets(&here.old) && !self.new_code.sets(&here.new);
        (is_shown && has_left).then_some(to)
    }

    /// What else a block holds that arguments moved into.
    fn beside_arrivals(
        &self,
        at: &At<'a>,
        landed: &[Vec<String>],
        old: Option<&Value>,
        new: Option<&Value>,
    ) -> Vec<Found> {
        let mut leaves = [self.old_code.leaves(&at.old), self.new_code.leaves(&at.new)].concat();
        leaves.retain(|leaf| !landed.iter().any(|to| leaf.starts_with(to)));
        leaves.sort();
        leaves.dedup();
        let mut found = Vec::new();
        for leaf in leaves {
            let [old, new] = [old, new].map(|value| value.map(|value| equation::at(value, &leaf[at.new.len()..])));
            let old = old.filter(|old| !old.is_null());
            found.extend(self.values(&At { old: leaf.clone(), new: leaf, ..at.clone() }, old.as_ref(), new.as_ref()));
        }
        found
    }

    /// `None` where the equations are not about these blocks.
    fn kept(&self, rule: &str, keeps: &Keeps, inputs: &Inputs) -> Option<Vec<Found>> {
        let is_edited = |read: &Read| self.old_code.spelling(&read.path) != self.new_code.spelling(&read.path);
        let fails_when = keeps.when.as_ref().is_some_and(|when| inputs.evaluate(when) != Some(Value::Bool(true)));
        if fails_when || !keeps.reads().any(is_edited) {
            return None;
        }
        let mut found = Vec::new();
        for [left, right] in &keeps.equal {
            let reads = || left.reads.iter().chain(&right.reads);
            let path = reads().find(|read| is_edited(read)).unwrap_or(&right.reads[0]).path.clone();
            let gap = |reason: String| Found::Gap { path: path.clone(), reason };
            let (old_values, new_values) = (inputs.read_by(left), inputs.read_by(right));
            let is_missing = new_values.iter().any(is_empty) && new_values.iter().all(|it| all_pending(it).is_empty());
            let (old, new) = match (inputs.evaluate(left), inputs.evaluate(right)) {
                (Some(old), Some(new)) => (old, new),
                // An expression may fail on null.
                (Some(old), None) if is_missing => (old, Value::Null),
                _ if old_values.iter().chain(&new_values).all(is_empty) => continue,
                _ => {
                    found.push(gap(format!("what {} keeps cannot be worked out before apply", code(rule))));
                    continue;
                }
            };
            let was_set = left.reads.iter().any(|read| self.old_code.sets(&read.path));
            let is_rewritten_again = |read: &Read| {
                let code = if read.is_new { self.new_code } else { self.old_code };
                let mut others = self.declared.edited_by_others(rule, read.is_new).into_iter();
                others.any(|path| {
                    (read.path.starts_with(&path) && !code.sets(&read.path))
                        || (!read.is_count
                            && path.starts_with(&read.path)
                            && path != read.path
                            && self.old_code.sets(&path))
                })
            };
            match equality(&old, &new) {
                Equality::Same => {}
                Equality::Unsure if !was_set && is_unset(&old) && is_empty(&new) => {}
                _ if right.reads.iter().any(|read| self.has_new_stand_in(&read.path)) => {
                    found.push(gap(NEW_STAND_IN.to_owned()))
                }
                _ if !self.lacks_schema && reads().any(is_rewritten_again) => found.push(gap(IN_TURN.to_owned())),
                Equality::Unsure => found.push(gap(format!("the plans do not show that {} kept it", code(rule)))),
                Equality::Different => found.push(Found::Difference {
                    path: path.clone(),
                    old: equation::displayed(&old),
                    new: equation::displayed(&new),
                    read: reads().map(|read| read.path.clone()).collect(),
                }),
            }
        }
        Some(found)
    }

    /// A set is listed by its elements' hashes, which change with the schema. So each is paired with its likest.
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
            let likest = rest.iter().map(|other| pair(element, other)).enumerate().min_by_key(|(_, it)| weight(it));
            if let Some((index, found)) = likest {
                rest.remove(index);
                in_any_order.extend(found);
            }
        }
        let is_moved = weight(&in_any_order) < weight(&in_order);
        if is_moved && (self.declared.reorders(at) || !(self.is_ordered)(at, old.iter().all(is_block))) {
            return in_any_order;
        }
        in_order
    }

    fn is_edited(&self, at: &At) -> bool {
        self.old_code.spelling(&at.old) != self.new_code.spelling(&at.new)
    }

    fn has_new_stand_in(&self, path: &[String]) -> bool {
        self.new_code.at(path).iter().any(|written| written.source.has_new_stand_in)
    }

    fn single(&self, at: &At, old: Option<&Value>, new: Option<&Value>) -> Vec<Found> {
        let (was_set, is_set) = (self.old_code.sets(&at.old), self.new_code.sets(&at.new));
        let is_edited = self.is_edited(at);
        let (before, after) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
        let declared = &self.declared;
        // The pin's value stands for the old one where the old plan does not show that.
        if let Some((pinned, is_due)) = declared.pinned(at)
            && (new.is_some() || self.lacks_schema)
        {
            let is_hidden = old.is_none() || before == UNKNOWN || (is_unset(before) && declared.lets_differ(at));
            let is_missing = is_due && !was_set && !is_set;
            if is_missing || (is_hidden && is_set && is_edited) {
                return match equality(pinned, after) {
                    Equality::Same => Vec::new(),
                    Equality::Different if !was_set => at.difference(pinned, after),
                    Equality::Unsure if is_missing => at.difference(pinned, after),
                    _ => at.gap(NO_OLD_VALUE),
                };
            }
        }
        if was_set
            && !is_set
            && declared.removes(&at.old, before)
            && (new.is_none() || declared.lets_differ(at) || declared.takes(&at.old))
        {
            return Vec::new();
        }
        let is_taken = is_edited && was_set && declared.takes(&at.old);
        match (pending_spelling(before), pending_spelling(after)) {
            (Some(old), Some(new)) if old == new => return Vec::new(),
            (Some(_), _) if !is_edited => return Vec::new(),
            (Some(_), _) if !is_set && !is_taken => return at.difference(before, after),
            // It now has what another argument had.
            (_, Some(new)) if is_edited && !declared.writes(&at.new) && self.old_code.holds(new) => {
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
        let is_same = spelled(before) == spelled(after)
            // A default that went, or gave way to a computed value, leaves what is deployed as it is.
            || (!was_set && !is_key && (new.is_none() || after == UNKNOWN))
            || (is_empty(before) && (is_unset(after) || after == UNKNOWN))
            || (is_unset(before) && has_no_new_value && !(was_set && is_edited))
            || (is_unset(before) && has_no_new_value && !is_set && declared.removes(&at.old, before));
        if is_same {
            Vec::new()
        } else if declared.lets_differ(at) && (!was_set || is_taken || (is_set && at.old.last() == at.new.last())) {
            if is_edited { at.gap(MAY_DIFFER) } else { Vec::new() }
        } else if self.has_new_stand_in(&at.new) {
            at.gap(NEW_STAND_IN)
        } else if (is_taken && !is_set && has_no_new_value && !declared.writes(&at.new))
            || (!was_set && is_empty(before) && declared.writes(&at.new))
        {
            at.gap(NOT_DECLARED)
        } else {
            at.difference(before, after)
        }
    }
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
