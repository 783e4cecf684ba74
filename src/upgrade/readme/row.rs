//! One entry, as terraform-docs writes it in a table or in a document.

use super::entries::{DATA, Entry, Section};
use crate::codebase::Constraint;

const NONE: &str = "n/a";

/// The settings of terraform-docs, as far as a README shows them.
#[derive(Clone, Copy)]
pub struct Style {
    pub is_table: bool,
    pub has_anchors: bool,
    pub escapes: bool,
}

pub struct Row {
    pub entry: Entry,
    /// The name as it is written, with its anchor.
    label: String,
    /// What stands for no version. Earlier releases left a module's empty.
    none: &'static str,
}

pub fn cells(line: &str) -> Option<Vec<&str>> {
    Some(line.trim().strip_prefix('|')?.strip_suffix('|')?.split('|').map(str::trim).collect())
}

impl Row {
    /// `lines` are one, but for a module in a document. `None` for what terraform-docs would not have written.
    pub fn read(section: Section, lines: &[&str]) -> Option<Self> {
        let field = |name: &str| Some(lines.iter().find_map(|line| line.strip_prefix(name))?.trim());
        let parts = match lines[0].strip_prefix("- ").map(str::trim) {
            Some(item) => match item.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")) {
                Some((label, value)) => vec![label, value],
                None => vec![item, ""],
            },
            None if lines[0].starts_with('#') => {
                vec![lines[0].trim_matches(['#', ' ']), field("Source:")?, field("Version:")?]
            }
            None => cells(lines[0])?,
        };
        let label = *parts.first()?;
        let linked = label.split_once('[').and_then(|(_, rest)| rest.strip_suffix(')')?.split_once("]("));
        let (name, link) = linked.unwrap_or((label, ""));
        let (prefix, source, version) = match (section, &parts[1..]) {
            (Section::Resources, ["resource"]) => ("", link, ""),
            (Section::Resources, ["data source"]) => (DATA, link, ""),
            (Section::Modules, [source, version]) => ("", *source, *version),
            (Section::Requirements | Section::Providers, [version])
                if *version == NONE || version.parse::<Constraint>().is_ok() =>
            {
                ("", "", *version)
            }
            _ => return None,
        };
        let (key, none) = (format!("{prefix}{}", name.replace("\\_", "_")), if version.is_empty() { "" } else { NONE });
        let version = if version == NONE { String::new() } else { version.to_owned() };
        Some(Self { entry: Entry { key, source: source.to_owned(), version }, label: label.to_owned(), none })
    }
}

/// The line of `entry`, which may take over from `old`. A module in a document has more, and none here.
pub fn written(section: Section, style: Style, entry: &Entry, old: Option<&Row>) -> String {
    let Entry { key, source, version } = entry;
    let label = old.map_or_else(|| label(section, style, key), |old| old.label.clone());
    let shown = if version.is_empty() { old.map_or(NONE, |old| old.none) } else { version };
    match section {
        Section::Resources => {
            let (name, mode) = key.strip_prefix(DATA).map_or((key.as_str(), "resource"), |name| (name, "data source"));
            let label = if source.is_empty() { name.to_owned() } else { format!("[{name}]({source})") };
            if style.is_table { format!("| {label} | {mode} |") } else { format!("- {label} ({mode})") }
        }
        Section::Modules => format!("| {label} | {source} | {shown} |"),
        _ if style.is_table => format!("| {label} | {shown} |"),
        _ if version.is_empty() => format!("- {label}"),
        _ => format!("- {label} ({version})"),
    }
}

pub fn label(section: Section, style: Style, name: &str) -> String {
    let escaped = |text: &str| if style.escapes { text.replace('_', "\\_") } else { text.to_owned() };
    let anchor = format!("{}_{name}", section.heading().trim_end_matches('s').to_lowercase());
    if style.has_anchors {
        format!("<a name=\"{anchor}\"></a> [{}](#{})", escaped(name), escaped(&anchor))
    } else {
        escaped(name)
    }
}
