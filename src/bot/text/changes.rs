//! What an upgrade changed: in short by kind, and in full by place.

use std::cmp::Reverse;

use itertools::Itertools;
use semver::Version;

use super::markdown::{from_message, link_to};
use super::parts::{list, place};
use crate::finding::{Builtin, Finding, Outcome, code, counted};
use crate::rewrite::Catalog;
use crate::upgrade::{ReleaseNotes, Upgrade};

pub struct Changes<'a> {
    upgrade: &'a Upgrade,
    /// The commonest first.
    kinds: Vec<Kind<'a>>,
    /// The edits to constraints, lock files and the versions of calls.
    versions: Vec<&'a Finding>,
    /// Those that are not among the tasks.
    breaks: Vec<&'a Finding>,
}

/// The edits of one rule.
struct Kind<'a> {
    id: &'a str,
    why: &'a str,
    guide: Option<&'a str>,
    edits: Vec<&'a Finding>,
}

impl<'a> Changes<'a> {
    pub fn of(upgrade: &'a Upgrade, findings: &'a [Finding], catalog: &'a Catalog) -> Self {
        let (mut kinds, mut versions) = (Vec::new(), Vec::new());
        for (id, edits) in findings.iter().filter(|it| it.is_edit()).into_group_map_by(|it| it.rule.as_str()) {
            match (Builtin::named(id), catalog.rule(id)) {
                (Some(Builtin::Outdated | Builtin::OutdatedModule | Builtin::LockFile), _) => {
                    versions.extend(edits.into_iter().filter(|edit| edit.outcome == Outcome::Rewritten));
                }
                // It is a consequence of other edits.
                (Some(Builtin::BreaksCallers), _) => {}
                (Some(builtin), _) => kinds.push(Kind { id, why: builtin.why(), guide: None, edits }),
                (None, Some((pack, rule))) => {
                    let guide = rule.guide.as_deref().or(pack.guide.as_deref());
                    kinds.push(Kind { id, why: &rule.why, guide, edits });
                }
                (None, None) => kinds.push(Kind { id, why: "", guide: None, edits }),
            }
        }
        kinds.sort_by_key(|kind| (Reverse(kind.edits.len()), kind.id));
        versions.sort();
        let breaks =
            findings.iter().filter(|it| it.rule == Builtin::BreaksCallers.id() && it.outcome > Outcome::Review);
        Self { upgrade, kinds, versions, breaks: breaks.collect() }
    }

    /// One line for each version that moves, and one for each rule.
    pub fn by_kind(&self, release_notes: &ReleaseNotes) -> String {
        let notes = |name: String, to: &Version| {
            let links = release_notes.get(&(name, to.clone())).into_iter().flatten();
            let links = links.map(|link| link_to(&link.text, &link.url)).join(", ");
            if links.is_empty() { links } else { format!(" Release notes: {links}.") }
        };
        let mut lines = Vec::new();
        for moved in &self.upgrade.moves {
            let notes = notes(moved.provider.to_string(), &moved.to);
            lines.push(format!("{}.{notes}", from_message(&moved.describe())));
        }
        for moved in self.upgrade.module_moves() {
            let notes = notes(moved.source.clone(), &moved.to);
            lines.push(format!("The module {}.{notes}", from_message(&moved.describe())));
        }
        if let Some(first) = self.breaks.first() {
            lines.push(format!("**Breaking:** {}", from_message(&first.message)));
        }
        for kind in &self.kinds {
            lines.push(format!("{}, {}: {}", kind.name(), counted(kind.edits.len(), "place"), from_message(kind.why)));
        }
        list(lines.into_iter().map(|line| format!("- {line}")))
    }

    pub fn by_place(&self) -> String {
        let places = |edits: &[&Finding]| {
            list(edits.iter().map(|edit| format!("- {} {}", place(edit), from_message(&edit.message))))
        };
        let mut text = String::new();
        for kind in &self.kinds {
            text += &format!("{}:\n\n{}\n", from_message(&code(kind.id)), places(&kind.edits));
        }
        if !self.versions.is_empty() {
            text += &format!("The version:\n\n{}", places(&self.versions));
        }
        text
    }
}

impl Kind<'_> {
    fn name(&self) -> String {
        self.guide.map_or_else(|| from_message(&code(self.id)), |guide| link_to(&code(self.id), guide))
    }
}
