//! Finds the argument that takes the place of another, and decides whether the value can move to it.
//!
//! A plan shows that a value arrives under the new name, and not that it means the same there. So any sign of another
//! meaning, in the names, the types or the defaults, rules a rename out.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::Value;

use crate::codebase::schema::Body;
use crate::hcl::is_identifier;
use crate::rewrite::coverage::{Change, Member};
use crate::rewrite::defaults::Unset;

/// Words that say only that an argument is a switch.
const ON: [&str; 3] = ["enable", "enabled", "is"];
const OFF: [&str; 2] = ["disable", "disabled"];
/// Where only one of the names has such a word, the value may be inverted, be another way to refer to something, or
/// be in another unit or encoding.
const CHANGES_MEANING: &str = "disable disabled no not non skip exclude excluded deny block prevent bypass ignore \
    without off hide insecure restrict public private min max minimum maximum \
    id ids arn arns uri url link resource object guid uuid email count \
    ms millis milliseconds sec secs second seconds mins minute minutes hour hours day days week weeks month months \
    year years duration bytes kb mb gb tb kib mib gib tib gigabytes megabytes percent percentage mbps gbps \
    base64 json yaml hash wo file path content key secret";
/// Under other words, such a name refers to another thing, as `secret_id` does beside `certificate_id`.
const REFERS: [&str; 4] = ["id", "ids", "arn", "arns"];
/// Beside these, the order of a name's words counts.
const GIVES_DIRECTION: [&str; 6] = ["to", "from", "per", "over", "before", "after"];
/// A deprecation with one of these offers a replacement, and one with any of those warns of it.
const OFFERS: [&str; 8] = ["instead", "favor", "favour", "use", "replaced", "renamed", "superseded", "superceded"];
const WARNS: [&str; 7] = ["inverse", "inverted", "opposite", "negated", "reverse", "reversed", "however"];

/// An argument, a block or an output, with the blocks that hold it in the two releases.
pub struct Replaced<'a> {
    pub name: &'a str,
    pub old: &'a Body,
    pub new: &'a Body,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rename {
    pub to: String,
    pub form: Form,
    /// Whether a deprecation names it. Otherwise it only has the same words.
    pub is_named: bool,
}

/// What becomes of the value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Same,
    /// A switch that turned something off now turns it on, or the other way.
    Negated,
    /// A string is now a list of them, under the plural of its name.
    Listed,
}

impl Replaced<'_> {
    /// `default_of` takes a name, and whether it is that of the new release.
    pub fn rename<'d>(
        &self,
        deprecation: Option<&str>,
        default_of: impl Fn(&str, bool) -> Option<&'d Unset>,
    ) -> Option<Rename> {
        let to = match deprecation {
            Some(text) => self.named_in(text)?,
            None => self.with_the_same_words()?,
        };
        let rename = |form| Rename { to: to.to_owned(), form, is_named: deprecation.is_some() };
        if !self.has_same_type(to) {
            return self.is_listed_in(to).then(|| rename(Form::Listed));
        }
        let defaults = match (default_of(self.name, false), default_of(to, true)) {
            (Some(Unset::Value(old)), Some(Unset::Value(new))) if !old.is_null() && !new.is_null() => Some((old, new)),
            _ => None,
        };
        let is_switch = self.old.attributes.get(self.name).is_some_and(|attribute| attribute.kind == "bool");
        let is_negated = is_off(self.name) != is_off(to);
        let is_safe = if !are_alike(self.name, to) {
            let (old, new) = (BTreeSet::from_iter(self.name.split('_')), BTreeSet::from_iter(to.split('_')));
            let mut changed = old.symmetric_difference(&new);
            let refers_otherwise =
                REFERS.iter().any(|word| new.contains(word)) || (old.contains("name") && !new.contains("name"));
            // Switches are inverted with no word to show it, as from `enforce_policies` to `policies_enabled`.
            !refers_otherwise
                && !changed.any(|word| CHANGES_MEANING.split_whitespace().contains(word))
                && defaults.map_or(!is_switch, |(old, new)| old == new)
        } else if is_negated {
            is_switch && matches!(defaults, Some((Value::Bool(old), Value::Bool(new))) if old != new)
        } else {
            true
        };
        is_safe.then(|| rename(if is_negated { Form::Negated } else { Form::Same }))
    }

    /// The one neighbour that the text offers.
    fn named_in(&self, text: &str) -> Option<&str> {
        let lower = text.to_lowercase();
        let words: Vec<&str> = lower.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        if !OFFERS.iter().any(|it| words.contains(it)) || WARNS.iter().any(|it| words.contains(it)) {
            return None;
        }
        // A name may be a plain word too, as in "will be removed in version 4".
        let is_code = |word: &str| {
            word.contains('_')
                || ['`', '"', '\''].iter().any(|quote| lower.contains(&format!("{quote}{word}{quote}")))
                || ["use", "of", "by"].iter().any(|lead| words.windows(2).any(|pair| pair == [*lead, word]))
        };
        let mut others: BTreeSet<&str> = words.iter().copied().filter(|word| word.contains('_')).collect();
        others.extend(names(self.new).filter(|name| words.contains(name) && is_code(name)));
        others.extend(lower.split('`').skip(1).step_by(2).filter(|quoted| is_identifier(quoted)));
        others.remove(self.name);
        // Any further name is that of another type, or shows that the answer has more to it.
        let only = others.into_iter().exactly_one().ok()?;
        names(self.new).find(|name| *name == only)
    }

    /// The one name that came as this one went, such as `tier_enabled` for `enable_tier`.
    fn with_the_same_words(&self) -> Option<&str> {
        let added = names(self.new).filter(|name| !names(self.old).contains(name));
        added.filter(|name| are_alike(self.name, name) || self.is_listed_in(name)).exactly_one().ok()
    }

    fn is_listed_in(&self, to: &str) -> bool {
        let Some((old, new)) = self.old.attributes.get(self.name).zip(self.new.attributes.get(to)) else {
            return false;
        };
        let holds_strings = (new.kind[0] == "list" || new.kind[0] == "set") && new.kind[1] == "string";
        matches!(to.strip_prefix(self.name), Some("s" | "es"))
            && old.kind == "string"
            && holds_strings
            && old.can_be_set()
            && new.can_be_set()
    }

    fn has_same_type(&self, to: &str) -> bool {
        if let Some((old, new)) = self.old.attributes.get(self.name).zip(self.new.attributes.get(to)) {
            let is_plain = old.nested_type.is_none() && new.nested_type.is_none();
            return is_plain && old.kind == new.kind && (new.can_be_set() || !old.can_be_set());
        }
        let Some((old, new)) = self.old.block_types.get(self.name).zip(self.new.block_types.get(to)) else {
            return false;
        };
        let changes = Member::of(&old.block).changes(&Member::of(&new.block), &[]);
        old.nesting_mode == new.nesting_mode && changes.iter().all(|(_, change, _)| *change == Change::Deprecated)
    }
}

fn names(body: &Body) -> impl Iterator<Item = &str> {
    body.attributes.keys().chain(body.block_types.keys()).map(String::as_str)
}

fn is_off(name: &str) -> bool {
    name.split('_').any(|word| OFF.contains(&word))
}

/// Whether the names have the same words, apart from those for on and off.
fn are_alike(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|name| {
        let mut words: Vec<&str> = name.split('_').filter(|word| !ON.contains(word) && !OFF.contains(word)).collect();
        if !words.iter().any(|word| GIVES_DIRECTION.contains(word)) {
            words.sort_unstable();
        }
        words
    });
    old == new
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// Each side is a name, a type and a default.
    fn renamed(old: (&str, &str, Value), new: (&str, &str, Value), deprecation: Option<&str>) -> Option<String> {
        let body = |name: &str, kind: &str| -> Body {
            let (own, other) =
                (json!({ "type": kind, "optional": true }), json!({ "type": "string", "optional": true }));
            serde_json::from_value(json!({ "attributes": { name: own, "version": other } })).unwrap()
        };
        let defaults = [Unset::Value(old.2), Unset::Value(new.2)];
        let replaced = Replaced { name: old.0, old: &body(old.0, old.1), new: &body(new.0, new.1) };
        let rename = replaced.rename(deprecation, |_, is_new| Some(&defaults[usize::from(is_new)]))?;
        Some(format!("{}{}", if rename.form == Form::Negated { "!" } else { "" }, rename.to))
    }

    #[test]
    fn a_deprecation_must_offer_one_neighbour_of_the_same_type() {
        let to = |new: &str, kind: &str, text: &str| {
            renamed(("label", "string", Value::Null), (new, kind, Value::Null), Some(text))
        };
        assert_eq!(to("title", "string", "Use title instead. It goes in version 2.").as_deref(), Some("title"));
        assert_eq!(to("long_title", "string", "Removed in favour of long_title").as_deref(), Some("long_title"));
        assert_eq!(to("title", "number", "Use `title` instead."), None);
        assert_eq!(to("title", "string", "Use `title` and `version` instead."), None);
        assert_eq!(to("title", "string", "Use `title` of acme_page instead."), None);
        assert_eq!(to("title", "string", "Use `title` with the style `plain`."), None);
        assert_eq!(to("title", "string", "It has no effect, unlike `title`."), None);
    }

    #[test]
    fn a_sign_of_another_meaning_rules_a_rename_out() {
        for (old, new) in [
            (("account_name", "string", Value::Null), ("account_id", "string", Value::Null)),
            (("certificate_id", "string", Value::Null), ("version_id", "string", Value::Null)),
            (("log_group_name", "string", Value::Null), ("log_destination", "string", Value::Null)),
            (("role", "string", Value::Null), ("role_arn", "string", Value::Null)),
            (("ttl_minutes", "number", Value::Null), ("ttl_seconds", "number", Value::Null)),
            (("timeout", "number", json!(5)), ("wait_time", "number", json!(300))),
            (("enforce_policies", "bool", Value::Null), ("policies_enabled", "bool", json!(true))),
            (("skip_check", "bool", json!(false)), ("check", "bool", json!(false))),
            (("disable_check", "bool", json!(false)), ("check_enabled", "bool", json!(false))),
        ] {
            let text = format!("Use `{}` instead.", new.0);
            assert_eq!(renamed(old, new, Some(&text)), None, "{text}");
        }
    }

    #[test]
    fn without_a_deprecation_only_the_same_words_count() {
        let to = |old: &str, new: &str| renamed((old, "bool", json!(false)), (new, "bool", json!(true)), None);
        assert_eq!(to("enable_free_tier", "free_tier_enabled").as_deref(), Some("free_tier_enabled"));
        assert_eq!(to("disable_routes", "routes_enabled").as_deref(), Some("!routes_enabled"));
        assert_eq!(to("copy_a_to_b", "copy_b_to_a"), None);
        assert_eq!(to("enable_tier", "free_tier_enabled"), None);
    }
}
