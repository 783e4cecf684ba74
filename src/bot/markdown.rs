//! Keeps a repository's text from acting as Markdown, or from mentioning people.

use crate::finding::printable;

/// One line of Markdown for a message in which backticks mark code.
pub fn from_message(message: &str) -> String {
    let message = printable(message);
    let parts: Vec<&str> = message.split('`').collect();
    let is_code = |index: usize| index % 2 == 1 && index + 1 < parts.len();
    let rendered = parts.iter().enumerate().map(|(index, part)| match is_code(index) {
        // Two spans that touch, or an empty one, would read as a longer fence.
        _ if part.is_empty() => {
            if index == 0 || index + 1 == parts.len() {
                String::new()
            } else {
                " ".to_owned()
            }
        }
        true => format!("`{part}`"),
        false => part.chars().map(escaped).collect(),
    });
    rendered.collect()
}

/// The same, for a table's cell, where `|` ends the cell even inside code.
pub fn cell(message: &str) -> String {
    from_message(message).replace('|', "∣")
}

fn escaped(character: char) -> String {
    match character {
        '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '~' | '&' | '!' | '$' => format!("\\{character}"),
        // A forge finds mentions and references after it has undone the escapes.
        '@' | '#' => format!("{character}\u{200b}"),
        _ => character.to_string(),
    }
}
