//! Keeps what people have written in the title and the description of regrade's pull request.

use std::collections::BTreeSet;

use itertools::Itertools;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::markdown::fit;
use super::tasks::TaskLine;
use crate::forge::checkbox;

/// Ends each description.
const FOOTER: &str = "to see what regrade can do here.";

/// Lines that a person added in one place.
struct Note<'a> {
    /// The task that they are under.
    task: Option<&'a str>,
    lines: Vec<String>,
}

/// `new`, unless a person has edited the title. If they only added to it, regrade's part is kept up to date.
pub fn with_edited_title(new: &str, shown: &str, written: &[String]) -> String {
    if written.is_empty() {
        return new.to_owned();
    }
    match written.iter().filter(|own| shown.contains(own.as_str())).max_by_key(|own| own.len()) {
        Some(own) => shown.replacen(own, new, 1),
        None => shown.to_owned(),
    }
}

/// `new`, with what `shown` has beyond the descriptions that regrade has `written`.
/// A note stays under its task for as long as that is listed. All others come last.
pub fn with_notes(new: &str, shown: &str, written: &[String], limit: usize) -> String {
    let mut notes = notes_in(shown, written);
    let size: usize = notes.iter().flat_map(|note| &note.lines).map(|line| line.len() + 5).sum();
    let (mut text, mut task) = (String::new(), None);
    // It is regrade's part that gives way.
    let new = fit(new, limit.saturating_sub(size));
    for line in new.lines().chain([""]) {
        if !line.starts_with(' ') {
            for note in notes.extract_if(.., |note| task.is_some() && note.task == task) {
                text.extend(note.lines.iter().map(|line| format!("{line}\n")));
            }
            task = TaskLine::parse(line).map(|line| line.id);
        }
        text += &format!("{line}\n");
    }
    for note in notes {
        text += &format!("{}\n\n", note.lines.join("\n").trim_start_matches('\n'));
    }
    fit(text.trim_end(), limit)
}

fn notes_in<'a>(shown: &'a str, written: &'a [String]) -> Vec<Note<'a>> {
    let lines: Vec<&str> = shown.lines().map(str::trim_end).collect();
    let keys: Vec<&str> = lines.iter().copied().map(key).collect();
    let diffs = written.iter().map(|text| {
        let own: Vec<&str> = text.lines().map(str::trim_end).collect();
        (capture_diff_slices(Algorithm::Myers, &Vec::from_iter(own.iter().copied().map(key)), &keys), own)
    });
    let distance = |diff: &[DiffOp]| {
        let changes = diff.iter().filter(|op| !matches!(op, DiffOp::Equal { .. }));
        changes.map(|op| op.old_range().len() + op.new_range().len()).sum::<usize>()
    };
    let Some((diff, own)) = diffs.min_by_key(|(diff, _)| distance(diff)) else {
        // With a new database, only what follows regrade's last line is sure to be a person's.
        let rest = shown.split_once(FOOTER).map_or("", |(_, rest)| rest);
        return tidied(vec![Note { task: None, lines: rest.lines().map(str::to_owned).collect() }]);
    };
    // A line of regrade's may have been moved, or be from another of its texts. One copy more is a person's.
    let (counts, mut known) = (keys.iter().copied().counts(), BTreeSet::new());
    for text in written {
        let own = text.lines().map(str::trim_end).map(key).counts();
        known.extend(own.into_iter().filter(|(key, count)| counts.get(key) <= Some(count)).map(|(key, _)| key));
    }
    let (mut notes, mut task) = (Vec::new(), None);
    for op in diff {
        let (old, mut added) = (&own[op.old_range()], Vec::new());
        for line in &lines[op.new_range()] {
            if let Some(parsed) = TaskLine::parse(line) {
                notes.push(Note { task, lines: std::mem::take(&mut added) });
                task = Some(parsed.id);
                added.extend(added_to_task(&parsed, written).map(|words| format!("  {words}")));
            } else if matches!(op, DiffOp::Equal { .. }) {
                notes.push(Note { task, lines: std::mem::take(&mut added) });
                task = task.filter(|_| line.starts_with(' '));
            } else if !is_regrades(line, &known) {
                let rest = old.iter().filter(|own| has_words(own)).find_map(|own| line.strip_prefix(own));
                added.push(rest.map_or(*line, str::trim_start).to_owned());
            }
        }
        notes.push(Note { task, lines: added });
    }
    tidied(notes)
}

fn tidied(mut notes: Vec<Note>) -> Vec<Note> {
    for note in &mut notes {
        while note.lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    }
    notes.retain(|note| !note.lines.is_empty());
    notes
}

/// What makes two lines the same, whatever becomes of their boxes.
fn key(line: &str) -> &str {
    match (TaskLine::parse(line), checkbox(line)) {
        (Some(task), _) => task.id,
        (None, Some((_, text))) => text,
        (None, None) => line,
    }
}

/// Release 0.1.0 kept a description without the lines that say where it was cut.
fn is_regrades(line: &str, known: &BTreeSet<&str>) -> bool {
    let count = line.strip_prefix("- and ").and_then(|rest| rest.strip_suffix(" more"));
    has_words(line) && known.contains(key(line))
        || count.is_some_and(|count| count.parse::<usize>().is_ok())
        || line.starts_with("This is cut for length")
}

/// Blank lines, rules and the ends of folds are as much a person's as regrade's.
fn has_words(line: &str) -> bool {
    line.contains(char::is_alphanumeric) && line != "</details>"
}

/// The words that a person has put into a task's line, or after it.
fn added_to_task(task: &TaskLine, written: &[String]) -> Option<String> {
    let own = written.iter().flat_map(|text| text.lines()).filter_map(TaskLine::parse).filter(|own| own.id == task.id);
    let words: Vec<&str> = task.text.split(' ').collect();
    let new_words = own.map(|own| {
        let own: Vec<&str> = own.text.split(' ').collect();
        let start = words.iter().zip(&own).take_while(|(a, b)| a == b).count();
        let end = words[start..].iter().rev().zip(own[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        words[start..words.len() - end].join(" ")
    });
    let added = format!("{} {}", new_words.min_by_key(String::len).unwrap_or_default(), task.tail);
    Some(added.trim().to_owned()).filter(|added| !added.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: &str = "- [ ] `a.tf:1` Do this. <!-- regrade:task aa -->";
    const B: &str = "- [ ] `b.tf:1` Do that. <!-- regrade:task bb -->";

    fn description(verdict: &str, tasks: &[&str]) -> String {
        let tasks = tasks.join("\n");
        format!("**{verdict}**\n\n### Tasks\n{tasks}\n<details>\n\nProof\n\n</details>\n\nComment {FOOTER}\n")
    }

    #[test]
    fn a_note_is_kept_wherever_it_was_written_and_only_once() {
        let (old, new) = (description("Old.", &[A, B]), description("New.", &[A]));
        let fold = "<details>\n\nMy log\n\n</details>";
        let under_a = |note: &str| description("New.", &[A, note]);
        let cases = [
            (old.replace("[ ]", "[x]").replace('\n', "\r\n"), new.clone()),
            (format!("Closes OPS-1\n\n{old}"), format!("{new}\nCloses OPS-1\n")),
            (format!("{old}\n{fold}\n"), format!("{new}\n{fold}\n")),
            (old.replace("**Old.**", "**Old.** We know."), format!("{new}\nWe know.\n")),
            (description("Old.", &[A, "  - [x] Asked Kim", B]), under_a("  - [x] Asked Kim")),
            (description("Old.", &[A, B, "  Not needed."]), format!("{new}\n  Not needed.\n")),
            (old.replace("aa -->", "aa --> Done."), under_a("  Done.")),
            (old.replace("Do this.", "Do this. (by Friday)"), under_a("  (by Friday)")),
        ];
        for (shown, expected) in cases {
            assert_eq!(with_notes(&new, &shown, std::slice::from_ref(&old), 1_000), expected);
            assert_eq!(with_notes(&new, &expected, &[new.clone(), old.clone()], 1_000), expected);
        }
        assert_eq!(with_notes(&new, &format!("{old}\nMine.\n"), &[], 1_000), format!("{new}\nMine.\n"));
    }
}
