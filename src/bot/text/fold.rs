//! Makes a description fit on a screen. Nothing is left out: what does not fit is folded.
//!
//! It works on the finished text, so the limit holds whatever wrote a section, an earlier release included.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::parts::{CHANGES, NO_TASKS, NOTES, STEPS, TASKS};
use crate::finding::counted;

/// Blank lines count, and so does each fold.
const MAX_LINES: usize = 25;
/// Of a line, as it is read: without its markup, and without the addresses of its links. A forge wraps it at about 100.
const MAX_CHARS: usize = 280;
/// A fold takes a line itself, so it is not made for a few words.
const MAX_CHARS_BEFORE_FOLD: usize = 200;

/// The sections that start unfolded: each heading, what a line of it is called, and its share of the room.
const UNFOLDED: [(&str, &str, usize); 3] = [(TASKS, "task", 2), (STEPS, "step", 1), (CHANGES, "change", 1)];

/// How the verdicts start whose cause is in the proof. Once that is folded, the reader must be sent there.
const FAULTS: [&str; 3] = ["**Not ready:", "**Do not merge", "**Valid, but"];
const READ_THE_PROOF: &str = "Open the last fold below. It shows what the proof found.";

struct Section<'a> {
    heading: &'a str,
    lines: Vec<&'a str>,
    /// How many lines it gets, with that of its fold. With none, the heading is folded too.
    room: usize,
}

/// `footer` is one line.
pub fn folded(description: &str, footer: &str) -> String {
    let (verdict, rest) = description.split_once('\n').unwrap_or((description, ""));
    let mut sections = sections_of(rest);
    if FAULTS.iter().any(|start| verdict.starts_with(start))
        && let Some(tasks) = sections.iter_mut().find(|section| section.lines == [NO_TASKS])
    {
        tasks.lines = vec![READ_THE_PROOF];
    }
    share_room(&mut sections);
    let mut text = format!("{verdict}\n");
    for section in sections.iter().filter(|section| section.room > 0) {
        text += &section.unfolded();
    }
    for section in sections.iter().filter(|section| section.room == 0) {
        let count = if section.heading == NOTES { format!(" ({})", section.lines.len()) } else { String::new() };
        text += &fold(&format!("{}{count}", section.heading), &section.lines);
    }
    format!("{text}\n{footer}\n")
}

fn sections_of(text: &str) -> Vec<Section<'_>> {
    let mut sections = vec![Section { heading: "", lines: Vec::new(), room: 0 }];
    for line in text.lines() {
        match (line.strip_prefix("## "), sections.last_mut()) {
            (None, Some(section)) if !line.is_empty() || !section.lines.is_empty() => section.lines.push(line),
            (None, _) => {}
            (Some(heading), _) => sections.push(Section { heading, lines: Vec::new(), room: 0 }),
        }
    }
    for section in &mut sections {
        while section.lines.pop_if(|line| line.is_empty()).is_some() {}
    }
    sections.retain(|section| !section.lines.is_empty());
    sections
}

/// In turns, so that what one section does not need goes to the others.
fn share_room(sections: &mut [Section]) {
    // The verdict, and the footer with its blank line.
    let mut used = 3;
    for section in sections.iter_mut() {
        // An unfolded one starts with a blank line, its heading and one line of its own.
        section.room = usize::from(section.share() > 0);
        used += if section.room > 0 { 3 } else { 1 };
    }
    let needs: Vec<usize> = sections.iter().map(Section::need).collect();
    for _ in 0..MAX_LINES {
        for (section, need) in sections.iter_mut().zip(&needs) {
            let more = section.share().min(need - section.room).min(MAX_LINES.saturating_sub(used));
            section.room += more;
            used += more;
        }
    }
}

impl Section<'_> {
    fn kind(&self) -> Option<(&str, usize)> {
        let known = UNFOLDED.iter().find(|(heading, ..)| *heading == self.heading);
        known.map(|(_, noun, share)| (*noun, *share)).or(self.heading.is_empty().then_some(("line", 1)))
    }

    fn share(&self) -> usize {
        self.kind().map_or(0, |(_, share)| share)
    }

    /// The room in which none of its lines is folded away, or else more than there is.
    fn need(&self) -> usize {
        self.lines.iter().take(MAX_LINES).map(|line| height(line)).sum()
    }

    fn unfolded(&self) -> String {
        let mut text = if self.heading.is_empty() { "\n".to_owned() } else { format!("\n### {}\n", self.heading) };
        let (room, mut used) = (if self.room < self.need() { self.room - 1 } else { self.room }, 0);
        let fits = |line: &&&str| {
            used += height(line);
            used <= room
        };
        let mut count = self.lines.iter().take_while(fits).count();
        // An indented line belongs to the one before it.
        while count > 0 && self.lines.get(count).is_some_and(|line| line.starts_with(' ')) {
            count -= 1;
        }
        let (shown, rest) = self.lines.split_at(count);
        for line in shown {
            text += &with_end_folded(line);
            text.push('\n');
        }
        if !rest.is_empty() {
            let count = rest.iter().filter(|line| !line.is_empty() && !line.starts_with(' ')).count();
            text += &fold(&counted(count, &format!("more {}", self.kind().unwrap_or_default().0)), rest);
        }
        text
    }
}

/// A forge shows the fold of a long line below it.
fn height(line: &str) -> usize {
    if with_end_folded(line) == line { 1 } else { 2 }
}

/// Markdown inside HTML is read only after a blank line.
fn fold(summary: &str, lines: &[&str]) -> String {
    format!("<details><summary>{summary}</summary>\n\n{}\n\n</details>\n", lines.join("\n"))
}

/// A long line is folded after a sentence, or else after a word, and never inside code, emphasis or a link.
fn with_end_folded(line: &str) -> String {
    // A task is known by the comment at its end.
    let (text, comment) = line.split_at(line.rfind(" <!--").filter(|_| line.ends_with("-->")).unwrap_or(line.len()));
    let (mut chars, mut depth, mut after_sentence, mut after_word) = (0, 0, None, None);
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TASKLISTS).into_offset_iter() {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Strong | Tag::Emphasis) => depth += 1,
            Event::End(TagEnd::Link | TagEnd::Strong | TagEnd::Emphasis) => depth -= 1,
            Event::Code(code) => chars += code.chars().count(),
            Event::Text(_) => {
                for (offset, character) in text[range.clone()].char_indices() {
                    let at = range.start + offset;
                    if character == ' ' && depth == 0 && chars <= MAX_CHARS_BEFORE_FOLD {
                        after_word = Some(at);
                        after_sentence = if text[..at].ends_with('.') { Some(at) } else { after_sentence };
                    }
                    chars += 1;
                }
            }
            _ => {}
        }
    }
    let (at, ellipsis) = match (after_sentence, after_word) {
        _ if chars <= MAX_CHARS => return line.to_owned(),
        (Some(at), _) => (at, ""),
        (None, Some(at)) => (at, " …"),
        (None, None) => return line.to_owned(),
    };
    format!("{}{ellipsis} <details><summary>More</summary>{}</details>{comment}", &text[..at], &text[at + 1..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// Each fold counts as one.
    fn unfolded_lines(text: &str) -> usize {
        let (mut count, mut is_folded) = (0, false);
        for line in text.lines() {
            count += usize::from(!is_folded);
            is_folded = line.starts_with("<details>") || is_folded && line != "</details>";
        }
        count
    }

    fn items(text: &str) -> Vec<&str> {
        text.lines().filter(|line| line.starts_with("- ")).collect()
    }

    proptest! {
        #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_description_fits_and_loses_no_line(sizes in prop::collection::vec(0..20_usize, 6)) {
            let mut text = "**Valid.**\n".to_owned();
            for (heading, size) in [TASKS, STEPS, CHANGES, NOTES, "Every edit", "Proof"].iter().zip(&sizes) {
                text += &format!("\n## {heading}\n\n");
                text.extend((0..*size).map(|index| format!("- {heading} {index}\n")));
            }
            let shown = folded(&text, "Footer");
            prop_assert!(unfolded_lines(&shown) <= MAX_LINES, "{shown}");
            prop_assert_eq!(items(&shown), items(&text));
            prop_assert!(!shown.contains(" more ") || unfolded_lines(&shown) == MAX_LINES, "{shown}");
        }
    }

    #[test]
    fn a_long_line_is_folded_after_a_sentence_outside_code_and_keeps_its_comment() {
        let (start, end) = ("- [ ] `a.tf:1` It is gone.", format!("Set `a. b` [c. d](e){}", " word".repeat(60)));
        let shown = with_end_folded(&format!("{start} {end} <!-- task 1 -->"));
        assert_eq!(shown, format!("{start} <details><summary>More</summary>{end}</details> <!-- task 1 -->"));
    }
}
