//! Adds to a module's `terraform` block, as close as possible to what it already declares.

use super::changes::Changes;
use crate::codebase::{Address, File, is_override, join, parent};
use crate::hcl::{Attribute, Block, Item, quoted};

/// A `required_providers` entry, with its line end.
pub fn entry(name: &str, source: &Address, constraint: &str) -> String {
    match constraint {
        "" => format!("{name} = {{\nsource = \"{source}\"\n}}\n"),
        _ => format!("{name} = {{\nsource  = \"{source}\"\nversion = {}\n}}\n", quoted(constraint)),
    }
}

/// `entry` is an object.
pub fn set_version(changes: &mut Changes, file: File, entry: &Attribute, constraint: &str) {
    let (edits, version) = (changes.edits(file), format!("version = {}", quoted(constraint)));
    if let Some(written) = entry.value.member("version") {
        return edits.replace(written.span.clone(), quoted(constraint));
    }
    let members = entry.value.as_object().unwrap_or_default();
    let last = members.iter().find(|(key, _)| key.as_text() == Some("source")).or(members.last());
    let after = last.map_or(entry.value.span.start + 1, |(_, value)| value.span.end);
    let line_end = after + file.document.text[after..].lines().next().unwrap_or_default().len();
    match (line_end < entry.value.span.end, last) {
        (true, _) => edits.insert(line_end, &format!("{}{version}", file.document.newline())),
        (false, Some(_)) => edits.insert(after, &format!(", {version}")),
        (false, None) => edits.insert(after, &format!(" {version} ")),
    }
}

/// Adds `lines` to the `terraform` block, or to the block `within` it. What is missing is created, in a new file.
pub fn add(changes: &mut Changes, within: Option<&str>, lines: &str) {
    let module = changes.module;
    let settings = || module.blocks("terraform");
    if let Some((file, block)) =
        settings().find_map(|(file, block)| Some((file, block.body.blocks_of(within?).next()?)))
    {
        return append(changes, file, block, lines);
    }
    let lines = within.map_or(lines.to_owned(), |kind| format!("{kind} {{\n{lines}\n}}"));
    if let Some((file, block)) = settings().find(|(file, _)| parent(file.path) == module.dir && !is_override(file.path))
    {
        let gap = if block.body.items.is_empty() { "" } else { "\n" };
        return append(changes, file, block, &format!("{gap}{lines}"));
    }
    let newline = module.files().next().map_or("\n", |file| file.document.newline());
    let mut names =
        (1..).map(|count: usize| if count == 1 { "versions.tf".to_owned() } else { format!("versions{count}.tf") });
    let name = names.find(|name| !module.has_file_named(name));
    let edits = changes.edited.entry(join(module.dir, &name.unwrap_or_default())).or_default();
    edits.insert(0, &format!("terraform {{\n{lines}\n}}\n").replace('\n', newline));
}

/// Adds `lines` at the end of any block.
pub fn append(changes: &mut Changes, file: File, block: &Block, lines: &str) {
    let (open, close, newline) = (block.braces.start + 1, block.braces.end - 1, file.document.newline());
    let (inner, edits) = (&file.document.text[open..close], changes.edits(file));
    let (first, last) = (open + inner.len() - inner.trim_start().len(), open + inner.trim_end().len());
    // A block on one line can hold only one argument.
    if !inner.contains('\n') && first < last {
        edits.replace(open..first, newline);
    }
    let lines = lines.replace("\r\n", "\n").replace('\n', newline);
    if file.document.text[last..close].contains('\n') {
        edits.insert(file.document.line_start(close), &format!("{lines}{newline}"));
    } else {
        edits.insert(last, &format!("{newline}{lines}"));
        edits.replace(last..close + 1, format!("{newline}}}"));
    }
}

/// Adds `line` at the start of any block, set apart from the rest.
pub fn prepend(changes: &mut Changes, file: File, block: &Block, line: &str) {
    let (document, newline) = (file.document, file.document.newline());
    match block.body.items.first().map(|first| document.with_comments(&first.span()).start) {
        Some(first) if document.line_of(first) > document.line_of(block.braces.start) => {
            changes.edits(file).insert(document.line_start(first), &format!("{line}{newline}{newline}"));
        }
        _ => append(changes, file, block, line),
    }
}

/// Adds an argument below the last of those that a block starts with, or above its `tags`.
pub fn append_argument(changes: &mut Changes, file: File, block: &Block, line: &str) {
    let (document, newline) = (file.document, file.document.newline());
    let is_short = |item: &&Item| matches!(item, Item::Attribute(_)) && !document.source(&item.span()).contains('\n');
    let leading = block.body.items.iter().take_while(|item| matches!(item, Item::Attribute(_))).filter(is_short);
    match leading.filter(|item| !["count", "depends_on", "for_each", "provider", "tags"].contains(&item.name())).last()
    {
        Some(last) if document.source(&block.braces).contains('\n') => {
            let end = document.with_comments(&last.span()).end;
            changes.edits(file).insert(end, &format!("\n{line}").replace('\n', newline));
        }
        None if block.body.items.first().is_some_and(|first| matches!(first, Item::Block(_))) => {
            prepend(changes, file, block, line)
        }
        _ => append(changes, file, block, line),
    }
}

/// Adds a nested block at the end of any block, or above its `lifecycle`.
pub fn append_block(changes: &mut Changes, file: File, block: &Block, text: &str) {
    let document = file.document;
    let lifecycle = block.body.blocks_of("lifecycle").next().map(|it| document.with_comments(&it.span).start);
    match lifecycle.filter(|start| document.line_of(*start) > document.line_of(block.braces.start)) {
        Some(start) => {
            let lines = format!("{text}\n\n").replace("\r\n", "\n").replace('\n', document.newline());
            changes.edits(file).insert(document.line_start(start), &lines);
        }
        None => {
            let gap = if block.body.items.is_empty() { "" } else { "\n" };
            append(changes, file, block, &format!("{gap}{text}"));
        }
    }
}
