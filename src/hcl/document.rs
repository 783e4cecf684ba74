//! A parsed file, and questions about its lines and comments.

use std::borrow::Cow;

use itertools::Itertools;

use super::legacy::{self, Node, Strings};
use super::lower::Lowering;
use super::tokens::{BOM, Kind, bom_length, tokenize};
use super::{Attribute, Body, Expr, ExprKind, Item, Span, mask::mask};

#[derive(Debug)]
pub struct Document {
    pub text: String,
    pub body: Body,
    /// Where the text was read as Terraform 0.11 reads it.
    pub legacy: Option<Node>,
    pub(super) comments: Vec<Span>,
    line_starts: Vec<usize>,
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ParseError {
    pub line: usize,
    pub message: String,
}

impl ParseError {
    /// Where the code may be valid, and only goes deeper than the parser follows it.
    pub fn exceeded_limit(&self) -> Option<&'static str> {
        const LIMITS: [(&str, &str); 2] = [
            ("at most 64 nested levels", "it is nested more than 64 levels deep"),
            ("at most 128 chained binary operators", "an expression chains more than 128 operators"),
        ];
        LIMITS.into_iter().find(|(said, _)| self.message.contains(said)).map(|(_, limit)| limit)
    }

    fn at(text: &str, offset: usize, message: &str) -> Self {
        let before = &text.as_bytes()[..offset.min(text.trim_end().len())];
        Self { line: 1 + before.iter().filter(|byte| **byte == b'\n').count(), message: message.to_owned() }
    }
}

impl Document {
    pub fn parse(text: impl Into<String>) -> Result<Self, ParseError> {
        let text: String = text.into();
        let tokens = tokenize(&text);
        let masked = mask(&text, &tokens);
        let parsed = hcl_edit::parser::parse_body(&masked)
            .map_err(|error| ParseError::at(&text, error.location().offset(), error.message()))?;
        // hcl-edit lets a quoted string run over several lines, and Terraform does not.
        if let Some(end) = tokens.iter().find(|token| token.kind == Kind::Quote && &text[token.span.clone()] == "\n") {
            return Err(ParseError::at(&text, end.span.start, "this string is not closed on its line"));
        }
        let body = Lowering { text: &text, masked: &masked }.body(&parsed);
        let comments = tokens.into_iter().filter(|token| token.kind == Kind::Comment).map(|token| token.span).collect();
        Ok(Self::new(text, body, None, comments))
    }

    pub fn parse_legacy(text: impl Into<String>, strings: Strings) -> Result<Self, ParseError> {
        let text: String = text.into();
        let (file, comments) =
            legacy::parse(&text, strings).map_err(|fault| ParseError::at(&text, fault.offset, &fault.message))?;
        Ok(Self::new(text, legacy::lower(&file), Some(file), comments))
    }

    /// One expression, as the argument `_`.
    pub fn parse_expression(text: &str) -> Result<Self, ParseError> {
        Self::parse(format!("_ = {text}\n"))
    }

    /// The whole of what [`Self::parse_expression`] or [`Self::parse_template`] was given.
    pub fn expression(&self) -> Option<&Expr> {
        Some(&self.body.attributes().next()?.value)
    }

    /// A template file, as one argument with no name. It can be read, and not edited.
    pub fn parse_template(text: &str) -> Option<Self> {
        let (template, span) = (hcl_edit::parser::parse_template(text).ok()?, 0..text.len());
        let kind = ExprKind::Template(Lowering { text, masked: text }.template(&template));
        let whole = Attribute { name: String::new(), name_span: 0..0, value: Expr { kind, span: span.clone() }, span };
        Some(Self::new(text.to_owned(), Body { items: vec![Item::Attribute(whole)] }, None, Vec::new()))
    }

    /// A file that is no code, such as a version file.
    pub fn plain(text: String) -> Self {
        Self::new(text, Body::default(), None, Vec::new())
    }

    pub fn is_template(&self) -> bool {
        self.body.items.first().is_some_and(|item| item.name().is_empty())
    }

    /// Other text in this document's language.
    pub fn reparse(&self, text: String) -> Result<Self, ParseError> {
        if self.is_legacy() { Self::parse_legacy(text, Strings::Interpolated) } else { Self::parse(text) }
    }

    pub(super) fn new(text: String, body: Body, legacy: Option<Node>, comments: Vec<Span>) -> Self {
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { text, body, legacy, comments, line_starts }
    }

    pub fn is_legacy(&self) -> bool {
        self.legacy.is_some()
    }

    pub fn source(&self, span: &Span) -> &str {
        &self.text[span.clone()]
    }

    /// Counted from 1.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset)
    }

    /// Counted from 1, and without its end.
    pub fn line(&self, number: usize) -> Option<&str> {
        self.text[*self.line_starts.get(number.saturating_sub(1))?..].lines().next()
    }

    pub fn line_start(&self, offset: usize) -> usize {
        self.line_starts[self.line_of(offset) - 1]
    }

    /// The line end that new text should use.
    pub fn newline(&self) -> &'static str {
        if self.text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
    }

    pub fn comments_in(&self, span: &Span) -> &[Span] {
        let first = self.comments.partition_point(|comment| comment.start < span.start);
        let count = self.comments[first..].partition_point(|comment| comment.end <= span.end);
        &self.comments[first..first + count]
    }

    pub fn comment_texts(&self, span: &Span) -> impl Iterator<Item = &str> + use<'_> {
        self.comments_in(span).iter().map(|comment| self.source(comment))
    }

    /// Whether each comment of `earlier` is here, as often as it was there.
    pub fn has_comments_of(&self, earlier: &Self) -> bool {
        let mut kept = self.sorted_comments();
        earlier.sorted_comments().all(|comment| kept.any(|other| other == comment))
    }

    fn sorted_comments(&self) -> impl Iterator<Item = Cow<'_, str>> {
        // In a file with mixed line ends, those inside a comment may be evened out.
        let texts = self.comments.iter().map(|comment| self.source(comment));
        texts.map(|text| if text.contains('\r') { Cow::from(text.replace('\r', "")) } else { text.into() }).sorted()
    }

    /// `span` and the comments that belong to it: those directly above, and those after it on its last line.
    pub fn with_comments(&self, span: &Span) -> Span {
        let (mut start, mut end) = (span.start, span.end);
        for comment in self.comments_in(&(0..span.start)).iter().rev() {
            let gap = &self.text[comment.end..start];
            if !gap.trim().is_empty() || gap.matches('\n').count() > 1 || !self.starts_line(comment.start) {
                break;
            }
            start = comment.start;
        }
        for comment in self.comments_in(&(span.end..self.text.len())) {
            if !self.text[end..comment.start].trim_matches([' ', '\t']).is_empty() {
                break;
            }
            end = comment.end;
        }
        start..end
    }

    /// What to delete so that `span` leaves no empty line behind, and no doubled blank line.
    pub fn removal(&self, span: &Span) -> Span {
        let end = self.line_starts.get(self.line_of(span.end)).copied().unwrap_or(self.text.len());
        if !self.starts_line(span.start) || !self.text[span.end..end].trim().is_empty() {
            return self.text[..span.start].trim_end_matches([' ', '\t']).len()..span.end;
        }
        let next_line = self.text[end..].lines().next().unwrap_or_default().trim();
        let ends_paragraph = next_line.is_empty() || next_line.starts_with('}');
        let mut first_line = self.line_of(span.start) - 1;
        if ends_paragraph {
            first_line = first_line.min(self.line_of(self.text[..span.start].trim_end().len()));
        }
        self.line_starts[first_line]..end
    }

    /// `span` with its indentation and line end, where it has those lines to itself.
    pub fn lines_of(&self, span: &Span) -> Span {
        let removal = self.removal(span);
        let start = self.line_start(span.start);
        removal.start.max(start + bom_length(&self.text[start..]))..removal.end
    }

    fn starts_line(&self, offset: usize) -> bool {
        self.text[self.line_start(offset)..offset].trim_start_matches(BOM).trim().is_empty()
    }
}
