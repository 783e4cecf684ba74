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
        let inside = self.replacements.extract_if((span.start, 0)..=(span.end, span.end), |(_, end), _| *end <= span.end);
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
        let (mut text, mut cursor) = (String::new(), 0);
        let mut written: Vec<Span> = Vec::new();
        for (&(start, end), replacement) in &self.replacements {
            ensure!(start >= cursor, "two edits overlap on line {}", document.line_of(start));
            text += &document.text[cursor..start];
            written.push(text.len()..text.len() + replacement.len());
            text += replacement;
            cursor = end;
        }
        text += &document.text[cursor..];
        let edited = Document::parse(layout::after_edit(&document.text, &text, &written)).context("the result would not parse")?;
        ensure!(edited.comment_texts() == document.comment_texts(), "a comment would be lost");
        Ok(edited)
    }
}
