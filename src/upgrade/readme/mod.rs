//! Keeps the Markdown that terraform-docs wrote as a new run of it would leave it, so that a check of the docs passes.
//!
//! `entries` says what terraform-docs lists for some code, `listing` finds that in a README, and `row` reads and writes one
//! line. Only the entries that the upgrade changes are touched.

mod entries;
mod listing;
mod row;

use std::collections::BTreeSet;

use entries::{DATA, Entry, Section};
use listing::Readme;
use row::Row;

use super::{Move, Upgrade};
use crate::codebase::{Module, parse_version};
use crate::finding::{Builtin, Outcome, Place};

pub fn update_tables(upgrade: &mut Upgrade) {
    let (before, after) = (upgrade.before.clone(), upgrade.after.clone());
    let changed: BTreeSet<&str> = after.changed_since(&before).collect();
    for new in after.modules().filter(|module| !module.outline.readmes.is_empty()) {
        let Some(old) = before.module(new.dir).filter(|_| new.paths().any(|path| changed.contains(path))) else {
            continue;
        };
        for file in new.outline.readmes.iter().filter_map(|path| after.file(path)) {
            let (mut readme, mut names) = (Readme::new(&file.document.text), Vec::new());
            for section in Section::ALL {
                let rows = |rows: &[Row]| updated(section, rows, [old, new], &upgrade.moves);
                if readme.update(section, rows) {
                    names.push(section.heading());
                }
            }
            let (text, Some((last, most))) = (readme.text(), names.split_last()) else { continue };
            let line = file.document.text.lines().zip(text.lines()).take_while(|(a, b)| a == b).count() + 1;
            let names = if most.is_empty() { (*last).to_owned() } else { format!("{} and {last}", most.join(", ")) };
            let message = format!("What terraform-docs lists under {names} follows the code.");
            let finding = Place::line(file.path, line).finding(Builtin::DocsTable.id(), Outcome::Rewritten, message);
            upgrade.findings.push((new.dir.to_owned(), finding));
            upgrade.after.set_text(file.path, text);
        }
    }
}

/// The entries that `rows` are to show, each with the position of the row that it takes over.
fn updated(section: Section, rows: &[Row], modules: [Module; 2], moves: &[Move]) -> Vec<(Option<usize>, Entry)> {
    let mut all: Vec<(Option<usize>, Entry)> = (0..).zip(rows).map(|(at, row)| (Some(at), row.entry.clone())).collect();
    let [without_lock, with_lock] = [false, true].map(|reads_lock| modules.map(|it| section.entries(it, reads_lock)));
    // The lock file is read unless that is switched off, or the file was not there.
    let is_listed = |entry: &Entry| rows.iter().any(|row| row.entry == *entry);
    let ignores_lock = without_lock[0].iter().any(|entry| is_listed(entry) && !with_lock[0].contains(entry));
    let [old, new] = if ignores_lock { without_lock } else { with_lock };
    // A table that somebody wrote about something else may have the same heading.
    if !old.is_empty() && !rows.iter().any(|row| old.iter().any(|entry| entry.key == row.entry.key)) {
        return all;
    }
    let is_sorted = rows.is_sorted_by_key(|row| section.order(&row.entry));
    for key in BTreeSet::from_iter(old.iter().chain(&new).map(|entry| &entry.key)) {
        let [was, now] = [&old, &new].map(|side| Vec::from_iter(side.iter().filter(|entry| entry.key == *key)));
        let listed: Vec<usize> = (0..all.len()).filter(|at| all[*at].1.key == *key).collect();
        if section == Section::Providers
            && let ([at], [was], [_]) = (&listed[..], &was[..], &now[..])
            && all[*at].1 != **was
            && modules[1].lock().is_none()
            && parse_version(&all[*at].1.version).is_ok()
        {
            // It is from a lock file that is not committed.
            let required = modules[1].requirements().providers.get(key.split('.').next().unwrap_or_default());
            let moved = moves.iter().find(|it| required.is_some_and(|own| it.providers.contains(&own.provider)));
            if let Some(moved) = moved {
                all[*at].1.version = moved.to.to_string();
            }
        } else if was != now && (was.is_empty() || !listed.is_empty()) && !is_switched_off(key, &old, rows) {
            for (at, entry) in listed.iter().zip(&now) {
                all[*at].1 = (*entry).clone();
            }
            for at in listed.iter().skip(now.len()).rev() {
                all.remove(*at);
            }
            for entry in now.into_iter().skip(listed.len()) {
                let later = all.iter().position(|(_, other)| is_sorted && section.order(other) > section.order(entry));
                all.insert(later.unwrap_or(all.len()), (None, entry.clone()));
            }
        }
    }
    all
}

/// Resources and data sources share a table, and each can be left out of it.
fn is_switched_off(key: &str, old: &[Entry], rows: &[Row]) -> bool {
    let is_alike = |other: &Entry| other.key.starts_with(DATA) == key.starts_with(DATA);
    old.iter().any(is_alike) && !rows.iter().any(|row| is_alike(&row.entry))
}
