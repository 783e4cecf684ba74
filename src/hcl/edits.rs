//! Byte-range replacements in one document.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

use super::{Document, Span, layout};

#[derive(Debug, Default)]
pub struct Edits {
    replacements: BTreeMap<(usize, usize), String>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty()
    }

    /// New lines need no indentation; `apply` lays them out.
    pub fn replace(&mut self, span: Span, text: impl Into<String>) {
        self.replacements.insert((span.start, span.end), text.into());
    }

    /// Insertions at one offset appear in the order they were made.
    pub fn insert(&mut self, offset: usize, text: &str) {
        self.replacements.entry((offset, offset)).or_default().push_str(text);
    }

    /// The text of `span` with the edits inside it carried out and used up, for a caller that moves that text.
    pub fn take(&mut self, document: &Document, span: &Span) -> String {
        let inside =
            self.replacements.extract_if((span.start, 0)..=(span.end, span.end), |(_, end), _| *end <= span.end);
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
        let unit = layout::indent_unit(&document.text);
        let mut replacements = self.replacements.iter().peekable();
        let (mut text, mut cursor) = (String::new(), 0);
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
            text += &if written.is_empty() {
                part
            } else {
                layout::after_edit(&document.text[first..end], &part, &written, &unit)
            };
        }
        let edited = document.reparse(text).context("the result would not parse")?;
        ensure!(edited.has_comments_of(document), "a comment would be lost");
        Ok(edited)
    }
}
