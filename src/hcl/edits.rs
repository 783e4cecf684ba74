//! Byte-range replacements in one document.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::reparse::reparse_around;
use super::tokens::bom_length;
use super::{Document, Span, layout};

#[derive(Clone, Debug, Default)]
pub struct Edits {
    replacements: BTreeMap<(usize, usize), String>,
    /// By where it starts, each stretch of deleted items, and the span that goes with it.
    deleted: BTreeMap<usize, (Span, Span)>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    /// New lines need no indentation; `apply` lays them out.
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.replacements.insert((span.start, span.end), text.into());
    }

    /// Deletes an item, and the lines that it has to itself. Deleted neighbours count as one, so no gap is left doubled.
    pub fn delete(&mut self, document: &Document, item: &Span) {
        let is_blank = |from: usize, to: usize| from <= to && document.text[from..to].trim_start().is_empty();
        let mut stretch = item.clone();
        let neighbour = |deleted: &BTreeMap<usize, (Span, Span)>, stretch: &Span| {
            let before =
                deleted.range(..stretch.start).next_back().filter(|(_, (other, _))| is_blank(other.end, stretch.start));
            let after = deleted.range(stretch.end..).next().filter(|(start, _)| is_blank(stretch.end, **start));
            before.or(after).map(|(start, _)| *start)
        };
        while let Some((other, removal)) = neighbour(&self.deleted, &stretch).and_then(|at| self.deleted.remove(&at)) {
            self.replacements.remove(&(removal.start, removal.end));
            stretch = stretch.start.min(other.start)..stretch.end.max(other.end);
        }
        let mut removal = document.removal(&stretch);
        // At the top of a block or a file, the blank line below goes too.
        let is_at_top = removal.start == 0 || document.text[..removal.start].trim_end().ends_with('{');
        if is_at_top && document.line_start(removal.end) == removal.end {
            removal.end = document.line_start(document.text.len() - document.text[removal.end..].trim_start().len());
        }
        removal.start = removal.start.max(bom_length(&document.text));
        self.replace(removal.clone(), "");
        self.deleted.insert(stretch.start, (stretch, removal));
    }

    /// Adds the edits of `other`. One that both have is made once.
    pub fn merge(&mut self, other: &Self) {
        self.replacements.extend(other.replacements.clone());
        self.deleted.extend(other.deleted.clone());
    }

    /// Insertions at one offset appear in the order they were made.
    pub fn insert(&mut self, offset: usize, text: &str) {
        self.replacements.entry((offset, offset)).or_default().push_str(text);
    }

    /// The text of `span` with the edits inside it carried out and used up, for a caller that moves that text.
    pub fn take(&mut self, document: &Document, span: &Span) -> String {
        let inside =
            self.replacements.extract_if((span.start, 0)..=(span.end, span.end), |(_, end), _| *end <= span.end);
        while let Some((&start, _)) = self.deleted.range(span.clone()).next() {
            self.deleted.remove(&start);
        }
        let (mut text, mut cursor) = (String::new(), span.start);
        let mut overlapping = Vec::new();
        for ((start, end), replacement) in inside {
            if start < cursor {
                overlapping.push(((start, end), replacement));
                continue;
            }
            text += &document.text[cursor..start];
            text += &replacement;
            cursor = end;
        }
        // They now overlap the caller's own edit, which `apply` refuses.
        self.replacements.extend(overlapping);
        text + &document.text[cursor..span.end]
    }

    /// Refuses a result that does not parse or has lost a comment: either is a fault in the rule.
    pub fn apply(&self, document: &Document) -> Result<Document> {
        // The first block nearly always shows it.
        let first =
            document.body.blocks().next().and_then(|block| layout::shown_unit(&document.text[..block.span.end]));
        let unit = first.unwrap_or_else(|| layout::indent_unit(&document.text));
        let mut replacements = self.replacements.iter().peekable();
        let (mut text, mut cursor, mut kept) = (String::new(), 0, Vec::new());
        // Layout is judged block by block, so that one untidy block does not count against the others.
        let block_starts = document.body.blocks().map(|block| document.line_start(block.span.start));
        for boundary in block_starts.chain([usize::MAX]) {
            let (first, mut part, mut written) = (cursor, String::new(), Vec::new());
            while let Some((&(start, end), replacement)) =
                replacements.next_if(|((start, _), _)| *start < boundary.max(cursor))
            {
                ensure!(start >= cursor, "two edits overlap on line {}", document.line_of(start));
                part += &document.text[cursor..start];
                // What an edit pushes onto a new line needs indenting too.
                let breaks_line = replacement.ends_with('\n') && document.line_start(end) != end;
                written.push(part.len()..part.len() + replacement.len() + usize::from(breaks_line));
                part += replacement;
                cursor = end;
            }
            let end = boundary.clamp(cursor, document.text.len());
            part += &document.text[std::mem::replace(&mut cursor, end)..end];
            if !written.is_empty() {
                part = layout::after_edit(&document.text[first..end], &part, &written, &unit);
            } else if first < end {
                kept.push((first..end, text.len()));
            }
            text += &part;
        }
        let edited = reparse_around(document, text, &kept).context("the result would not parse")?;
        ensure!(edited.has_comments_of(document), "a comment would be lost");
        Ok(edited)
    }
}
