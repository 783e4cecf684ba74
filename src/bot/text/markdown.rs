//! Keeps a repository's text from acting as Markdown, mentioning people or giving orders, and makes text fit a forge.

use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::finding::printable;
use crate::forge::PullRequest;

/// Of a list, other than one of tasks.
const MAX_ITEMS: usize = 25;
const ENDS_A_LINK: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')');
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// One line of Markdown for a message in which backticks mark code.
pub fn from_message(message: &str) -> String {
    let message = printable(message);
    let parts: Vec<&str> = message.split('`').collect();
    let mut text = String::new();
    for (index, part) in parts.iter().enumerate() {
        let is_inner = index > 0 && index + 1 < parts.len();
        if part.is_empty() && is_inner {
            // Two spans that touch, or an empty one, would read as a longer fence.
            text.push(' ');
        } else if index % 2 == 1 && is_inner {
            text += &format!("`{}`", without_references(part));
        } else {
            text += &without_references(&part.chars().map(escaped).collect::<String>());
        }
    }
    text
}

/// The same, for a table's cell, where `|` ends the cell even inside code.
pub fn cell(message: &str) -> String {
    from_message(message).replace('|', "∣")
}

fn escaped(character: char) -> String {
    match character {
        '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '~' | '&' | '!' | '$' => format!("\\{character}"),
        // A forge finds mentions and references after it has undone the escapes.
        '@' | '#' => format!("{character}{ZERO_WIDTH_SPACE}"),
        _ => character.to_string(),
    }
}

/// GitLab looks for "closes #1" even inside code, and takes `!1` for a merge request.
fn without_references(text: &str) -> String {
    let mut parted = String::new();
    for character in text.chars() {
        if character.is_ascii_digit() && parted.ends_with(['#', '!']) {
            parted.push(ZERO_WIDTH_SPACE);
        }
        parted.push(character);
    }
    parted
}

/// In a fence that nothing in it can close.
pub fn fenced(language: &str, text: &str) -> String {
    let text = text.replace(['\r', '\0'], "");
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

pub fn link(pull: &PullRequest) -> String {
    link_to(&pull.title, &pull.url)
}

pub fn link_to(message: &str, url: &str) -> String {
    format!("[{}]({})", from_message(message), utf8_percent_encode(url, ENDS_A_LINK))
}

/// A description for a forge, with long lists cut too. If anything was cut, a sentence says where the rest is.
pub fn abridged(text: &str, limit: usize, link: Option<&str>) -> (String, Option<String>) {
    let whole = without_quick_actions(text);
    let is_item = |line: &str| line.starts_with("- ") && !line.starts_with("- [ ]") && !line.starts_with("- [x]");
    let lines: Vec<&str> = whole.split_inclusive('\n').collect();
    let lists = lines.chunk_by(|a, b| is_item(a) && is_item(b)).map(|list| match list.split_at_checked(MAX_ITEMS) {
        Some((shown, rest)) if rest.len() > 1 => format!("{}- and {} more\n", shown.concat(), rest.len()),
        _ => list.concat(),
    });
    let text: String = lists.collect();
    if text == whole && whole.len() <= limit {
        return (whole, None);
    }
    let rest = link.map_or("regrade's dashboard has the rest".to_owned(), |link| format!("[read the rest]({link})"));
    (within(&text, limit, ""), Some(format!("This is cut for length: {rest}.")))
}

/// A comment for a forge, of at most `limit` bytes.
pub fn fit(text: &str, limit: usize) -> String {
    let text = without_quick_actions(text);
    if text.len() <= limit { text } else { within(&text, limit, "\nThis is cut for length.\n") }
}

/// GitLab runs a line that starts with `/` as a quick action, and drops CR before it looks.
fn without_quick_actions(text: &str) -> String {
    let guarded = |line: &str| match line.trim_start().starts_with('/') {
        true => format!("{ZERO_WIDTH_SPACE}{line}\n"),
        false => format!("{line}\n"),
    };
    text.replace(['\r', '\0'], "").lines().map(guarded).collect()
}

/// Cuts the longest sections, so that one cannot push the others out. A cut falls between two lines.
fn within(text: &str, limit: usize, note: &str) -> String {
    let mut room = limit.saturating_sub(note.len());
    let starts = [0].into_iter().chain(text.match_indices("\n## ").map(|(at, _)| at)).chain([text.len()]);
    let mut sections: Vec<&str> = starts.tuple_windows().map(|(start, end)| &text[start..end]).collect();
    let count = sections.len();
    for (done, section) in sections.iter_mut().sorted_by_key(|section| section.len()).enumerate() {
        let share = room / (count - done);
        if section.len() > share {
            *section = &section[..section[..section.floor_char_boundary(share)].rfind('\n').map_or(0, |end| end + 1)];
        }
        room -= section.len();
    }
    sections.concat() + note
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    fn hostile() -> impl Strategy<Value = String> {
        let pieces = [
            "`", "```", "~~~", "\n", "\r", "\r\n", " ", "/merge", "/close", "@all", "#1", "!2", "<b>", "<!--",
            "[a](b)", "![", "*", "_", "|", "\\", "&#64;", "\0", "é", "x", "## ",
        ];
        prop::collection::vec(prop::sample::select(pieces.to_vec()), 0..14).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(Config { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_message_is_only_text_and_code_and_names_nobody(message in hostile()) {
            let markdown = format!("In {}", from_message(&message));
            let mut prose = String::new();
            for event in Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
                match event {
                    Event::Text(text) => prose += &text,
                    Event::Code(_) => prose.push(' '),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => prop_assert!(false, "{other:?} in {markdown:?}"),
                }
            }
            prop_assert!(!prose.contains("@all") && !markdown.contains("#1") && !markdown.contains("!2"), "{markdown:?}");
        }

        #[test]
        fn nothing_closes_a_fence_or_starts_a_line_with_a_slash(text in hostile()) {
            let markdown = fit(&fenced("diff", &text), 1_000);
            let blocks = Parser::new(&markdown).filter(|event| matches!(event, Event::Start(_))).count();
            prop_assert_eq!(blocks, 1, "{:?}", markdown);
            let raw = fit(&text, 1_000);
            prop_assert!(!raw.contains('\r') && raw.lines().all(|line| !line.trim_start().starts_with('/')), "{raw:?}");
        }

        #[test]
        fn a_long_text_is_cut_to_the_limit_and_keeps_every_section(sizes in prop::collection::vec(0..60_usize, 1..5), limit in 300..2_000_usize) {
            let section = |(index, size): (usize, &usize)| format!("\n## Part {index}\n\n{}", "- [ ] é, a task\n".repeat(*size));
            let text = format!("**Valid.**\n{}", sizes.iter().enumerate().map(section).collect::<String>());
            let (fitted, note) = abridged(&text, limit, Some("https://example.com/runs/1"));
            prop_assert!(fitted.len() <= limit && fitted.starts_with("**Valid.**\n"));
            prop_assert_eq!(fitted.matches("## Part").count(), sizes.len());
            prop_assert_eq!(note.is_some_and(|note| note.contains("/runs/1")), text.len() > limit);
            prop_assert!(text.len() > limit || fitted == text);
        }
    }
}
