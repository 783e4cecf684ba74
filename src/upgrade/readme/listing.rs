//! Finds the sections of terraform-docs in a README, and replaces their lines.

use std::ops::Range;

use super::entries::{Entry, Section};
use super::row::{Row, Style, cells, label, written};

/// Each with its own line end.
pub struct Readme {
    lines: Vec<String>,
}

/// What stands under one heading.
struct Listing {
    /// From the table's head or the opening sentence, to the last entry.
    lines: Range<usize>,
    /// The lines of each of `rows`.
    places: Vec<Range<usize>>,
    rows: Vec<Row>,
    is_table: bool,
}

/// Each with the position of the row that it takes over.
type Entries = Vec<(Option<usize>, Entry)>;

impl Readme {
    pub fn new(text: &str) -> Self {
        Self { lines: text.split_inclusive('\n').map(str::to_owned).collect() }
    }

    pub fn text(&self) -> String {
        self.lines.concat()
    }

    /// Returns whether anything changed.
    pub fn update(&mut self, section: Section, entries_for: impl Fn(&[Row]) -> Entries) -> bool {
        let mut has_changed = false;
        for heading in self.headings(section).into_iter().rev() {
            let Some(listing) = self.listing(section, heading) else { continue };
            let entries = entries_for(&listing.rows);
            if entries.iter().map(|(_, entry)| entry).eq(listing.rows.iter().map(|row| &row.entry)) {
                continue;
            }
            let end = if self.lines[heading].ends_with("\r\n") { "\r\n" } else { "\n" };
            let mut lines = self.written(section, &listing, &entries, heading);
            let last = lines.len() - 1;
            let is_open = !self.lines[listing.lines.end - 1].ends_with('\n');
            for (_, line) in lines.iter_mut().enumerate().filter(|(at, _)| *at < last || !is_open) {
                *line += end;
            }
            self.lines.splice(listing.lines, lines);
            has_changed = true;
        }
        has_changed
    }

    fn line(&self, at: usize) -> &str {
        self.lines.get(at).map_or("", |line| line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']))
    }

    /// Where the file has markers, what lies outside them is its author's. So is an example in a code block.
    fn headings(&self, section: Section) -> Vec<usize> {
        let is_marker = |at: &usize| {
            let line = self.line(*at).to_uppercase();
            line.starts_with("<!--") && (line.contains("TF_DOCS") || line.contains("TERRAFORM DOCS HOOK"))
        };
        let markers: Vec<usize> = (0..self.lines.len()).filter(is_marker).collect();
        let (mut found, mut is_code) = (Vec::new(), false);
        for at in if let [first, .., last] = markers[..] { first..last } else { 0..self.lines.len() } {
            let line = self.line(at);
            is_code ^= line.trim_start().starts_with("```");
            if !is_code && line.starts_with('#') && line.trim_matches(['#', ' ']) == section.heading() {
                found.push(at);
            }
        }
        found
    }

    fn listing(&self, section: Section, heading: usize) -> Option<Listing> {
        let next = |from: usize| (from..self.lines.len()).find(|at| !self.line(*at).trim().is_empty());
        let first = next(heading + 1)?;
        let (opening, mut places) = (self.line(first).trim(), Vec::new());
        let is_table = cells(opening).is_some_and(|cells| cells == columns(section));
        if opening.eq_ignore_ascii_case(&nothing(section)) {
            let is_table = self.lines.iter().any(|line| line.starts_with("| Name "));
            return Some(Listing { lines: first..first + 1, places, rows: Vec::new(), is_table });
        } else if is_table {
            let rows = (first + 2..self.lines.len()).take_while(|at| self.line(*at).starts_with('|'));
            places.extend(rows.map(|at| at..at + 1));
        } else if opening == sentence(section) {
            let level = |at: usize| self.line(at).bytes().take_while(|byte| *byte == b'#').count();
            let mut from = first + 1;
            while let Some(start) = next(from) {
                from = match section {
                    Section::Modules if level(start) > level(heading) => next(next(start + 1)? + 1)? + 1,
                    _ if self.line(start).starts_with("- ") => start + 1,
                    _ => break,
                };
                places.push(start..from);
            }
        }
        let read = |place: &Range<usize>| Row::read(section, &Vec::from_iter(place.clone().map(|at| self.line(at))));
        let rows = places.iter().map(read).collect::<Option<_>>()?;
        Some(Listing { lines: first..places.last()?.end, places, rows, is_table })
    }

    /// The lines that replace those of `listing`.
    fn written(&self, section: Section, listing: &Listing, entries: &Entries, heading: usize) -> Vec<String> {
        if entries.is_empty() {
            return vec![nothing(section)];
        }
        let style = Style {
            is_table: listing.is_table,
            has_anchors: self.lines.iter().any(|line| line.contains("<a name=\"") && line.contains("](#")),
            escapes: self.lines.iter().any(|line| line.contains("\\_")),
        };
        let mut lines = match style.is_table {
            true if listing.rows.is_empty() => self.table_head(section),
            true => Vec::from_iter([0, 1].map(|at| self.line(listing.lines.start + at).to_owned())),
            false => vec![sentence(section).to_owned()],
        };
        for (index, (old, entry)) in entries.iter().enumerate() {
            if !style.is_table && (index == 0 || section != Section::Resources) {
                lines.push(String::new());
            }
            let (row, place) = (old.map(|at| &listing.rows[at]), old.map(|at| listing.places[at].clone()));
            if row.is_some_and(|row| row.entry == *entry) {
                lines.extend(place.into_iter().flatten().map(|at| self.line(at).to_owned()));
            } else if section == Section::Modules && !style.is_table {
                let level = self.line(heading).split(' ').next().unwrap_or_default();
                let title = format!("{level}# {}", label(section, style, &entry.key));
                let version = format!("Version: {}", entry.version).trim_end().to_owned();
                let title = place.map_or(title, |place| self.line(place.start).to_owned());
                lines.extend([title, String::new(), format!("Source: {}", entry.source), String::new(), version]);
            } else {
                lines.push(written(section, style, entry, row));
            }
        }
        let width = |at: usize| self.line(at).chars().count();
        let is_aligned = listing.lines.clone().all(|at| width(at) == width(listing.lines.start));
        let is_padded = listing.lines.clone().any(|at| self.line(at).contains("  |"));
        if style.is_table && !listing.rows.is_empty() && is_aligned && is_padded {
            align(&mut lines);
        }
        lines
    }

    /// Releases differ in the blanks of the second line, so that is made like the file's others.
    fn table_head(&self, section: Section) -> Vec<String> {
        let (names, is_spaced) = (columns(section), self.lines.iter().any(|line| line.starts_with("| ---")));
        let rule =
            |name: &&str| if is_spaced { format!(" {} ", "-".repeat(name.len())) } else { "-".repeat(name.len() + 2) };
        vec![format!("| {} |", names.join(" | ")), format!("|{}|", Vec::from_iter(names.iter().map(rule)).join("|"))]
    }
}

/// As a formatter such as Prettier leaves a table.
fn align(lines: &mut [String]) {
    let table: Vec<Vec<String>> =
        lines.iter().map(|line| cells(line).unwrap_or_default().into_iter().map(str::to_owned).collect()).collect();
    let width = |column: usize| {
        let cells = table.iter().enumerate().filter(|(at, _)| *at != 1).filter_map(|(_, row)| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or_default()
    };
    let is_spaced = lines[1].starts_with("| ");
    for (at, (line, row)) in lines.iter_mut().zip(&table).enumerate() {
        *line = String::from('|');
        for (column, cell) in row.iter().enumerate() {
            *line += &match (at, width(column)) {
                (1, width) if is_spaced => format!(" {} |", "-".repeat(width)),
                (1, width) => format!("{}|", "-".repeat(width + 2)),
                (_, width) => format!(" {cell:width$} |"),
            };
        }
    }
}

fn columns(section: Section) -> &'static [&'static str] {
    match section {
        Section::Requirements | Section::Providers => &["Name", "Version"],
        Section::Modules => &["Name", "Source", "Version"],
        Section::Resources => &["Name", "Type"],
    }
}

/// What opens the section in a document.
fn sentence(section: Section) -> &'static str {
    match section {
        Section::Requirements => "The following requirements are needed by this module:",
        Section::Providers => "The following providers are used by this module:",
        Section::Modules => "The following Modules are called:",
        Section::Resources => "The following resources are used by this module:",
    }
}

fn nothing(section: Section) -> String {
    format!("No {}.", section.heading().to_lowercase())
}
