//! Has the readers of a call follow the outputs that are gone or renamed, or that now give something else.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::release::{Judged, Release};
use super::renames::Difference;
use super::shape::{Code, ResourceNames};
use crate::finding::{code, code_list};
use crate::hcl::Step;
use crate::rewrite::operation::Pass;
use crate::rewrite::ops::rename::rename_readers;
use crate::rewrite::references::Subject;

pub fn update_readers(pass: &mut Pass, call: &Subject, difference: &Difference, judged: &Judged) {
    let (before, now) = (outputs(&difference.old), outputs(&difference.new));
    for (name, value) in before.iter().filter(|(name, _)| !judged.contains(&format!("output.{name}"))) {
        let (route, release) = ([name.to_string()], pass.release.since);
        let readers = pass.readers(call, &route);
        if readers.is_empty() {
            continue;
        }
        let was_read = attributes(&difference.old, *value, &difference.resources);
        let is_read = |other: Code| attributes(&difference.new, other, &ResourceNames::new());
        let change = if let Some((_, kept)) = now.iter().find(|(other, _)| other == name) {
            let names = |reads: &Attributes| BTreeSet::from_iter(reads.iter().map(|(_, name)| name.clone()));
            let (old, new) = (names(&was_read), names(&is_read(*kept)));
            if old.is_empty() || new.is_empty() || !old.is_disjoint(&new) {
                continue;
            }
            format!("gave {}, and gives {} in release {release}", code_list(old), code_list(new))
        } else {
            let is_same = |other: Code| {
                difference.is_same(*value, other) || (is_plain(*value) && is_plain(other) && is_read(other) == was_read)
            };
            if let Ok((successor, _)) = now.iter().filter(|(_, other)| is_same(*other)).exactly_one() {
                rename_readers(pass, call, &route, successor, false);
                continue;
            }
            format!("is gone in release {release}")
        };
        for read in readers {
            let message = format!("{} reads the output {}, which {change}.", read.shown(), code(name));
            pass.manual(read.place(), message, "Look in the module's upgrade guide for what to read instead.");
        }
    }
}

fn outputs<'r, 'a>(release: &'r Release<'a>) -> Vec<(&'r str, Code<'a>)> {
    let values = release.arguments.iter().filter(|argument| argument.path == "value");
    values.filter_map(|argument| Some((argument.owner.strip_prefix("output.")?, argument.code))).collect()
}

/// Each resource's address, with the path of one of its attributes.
type Attributes = BTreeSet<(String, String)>;

fn attributes(release: &Release, value: Code, renamed: &ResourceNames) -> Attributes {
    let mut found = Attributes::new();
    value.expr.walk(&mut |expr| {
        let Some((kind, [first, rest @ ..])) = expr.as_reference() else { return };
        let Some(name) = first.name().filter(|name| !release.module.declared_as("resource", &[kind, name]).is_empty())
        else {
            return;
        };
        let name = renamed.get(&format!("{kind}.{name}")).map_or(name, String::as_str);
        let path = rest.iter().filter_map(Step::attribute).join(".");
        if !path.is_empty() {
            found.insert((format!("{kind}.{name}"), path));
        }
    });
    found
}

/// One attribute of one resource, at most with a fallback for where there is no instance.
fn is_plain(value: Code) -> bool {
    let mut parts = if value.expr.is_call_to(&["try"]) { value.expr.children() } else { vec![value.expr] }.into_iter();
    let is_attribute = |(root, steps): (&str, &[Step])| {
        !["var", "local", "module", "data"].contains(&root) && steps.len() > 1 && !steps.iter().any(Step::is_splat)
    };
    parts.next().and_then(|first| first.as_reference()).is_some_and(is_attribute)
        && parts.all(|fallback| fallback.is_null() || fallback.as_text() == Some(""))
}
