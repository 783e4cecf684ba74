//! Indents and aligns as `terraform fmt` does, in the file's own unit of indentation.

use unicode_segmentation::UnicodeSegmentation;

use super::Span;
use super::tokens::{Kind, Token, bom_length, tokenize};

/// Code that was laid out stays so, which may realign an `=` beside an edit. In any other code only the
/// `written` lines are indented.
pub fn after_edit(original: &str, edited: &str, written: &[Span], unit: &str) -> String {
    if lay_out(original, unit) == original {
        return lay_out(edited, unit);
    }
    let mut lines = lines(edited);
    indent(&mut lines, unit, |start| {
        written.get(written.partition_point(|span| span.end <= start)).is_some_and(|span| span.contains(&start))
    });
    join(edited, &lines)
}

pub fn is_laid_out(text: &str) -> bool {
    lay_out(text, &indent_unit(text)) == text
}

pub fn lay_out(text: &str, unit: &str) -> String {
    let mut lines = lines(text);
    indent(&mut lines, unit, |_| true);
    align(&mut lines, VALUE);
    align(&mut lines, COMMENT);
    join(text, &lines)
}

const LEAD: usize = 0;
const VALUE: usize = 1;
const COMMENT: usize = 2;

/// A line is three cells, any of which may be empty: `name`, `= value` and `# comment`.
struct Line<'a> {
    start: usize,
    cells: [Cell<'a>; 3],
    /// Trailing blanks and the line end.
    rest: &'a str,
    /// Brackets opened, less brackets closed.
    opens: isize,
    /// A value whose brackets go on over several lines is not aligned with its neighbours.
    aligns_value: bool,
}

#[derive(Default)]
struct Cell<'a> {
    padding: String,
    text: &'a str,
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let mut tokens = tokenize(text);
    // What is inside a heredoc is its value, not layout.
    let mut depth = 0;
    tokens.retain(|token| {
        depth += i32::from(token.kind == Kind::HeredocOpen) - i32::from(token.kind == Kind::HeredocClose);
        depth == 0 || (depth == 1 && token.kind == Kind::HeredocOpen)
    });
    let mut start = bom_length(text);
    let mut lines = Vec::new();
    for tokens in tokens.split_inclusive(|token| token.kind == Kind::Newline) {
        let (code, end) = match tokens {
            [code @ .., last] if last.kind == Kind::Newline => (code, last.span.end),
            code => (code, text.len()),
        };
        lines.push(line(text, code, start..end));
        start = end;
    }
    if start < text.len() {
        lines.push(line(text, &[], start..text.len()));
    }
    lines
}

fn line<'a>(text: &'a str, tokens: &[Token], span: Span) -> Line<'a> {
    let has_comment =
        matches!(tokens, [_, .., last] if last.kind == Kind::Comment && !text[last.span.clone()].starts_with("/*"));
    let (code, comment) = tokens.split_at(tokens.len() - usize::from(has_comment));
    let equals = code.iter().position(|token| token.kind == Kind::Equals).filter(|at| *at > 0);
    let (lead, value) = code.split_at(equals.unwrap_or(code.len()));
    let mut cursor = span.start;
    let cells = [lead, value, comment].map(|tokens| match (tokens.first(), tokens.last()) {
        (Some(first), Some(last)) => {
            let padding = text[std::mem::replace(&mut cursor, last.span.end)..first.span.start].to_owned();
            Cell { padding, text: &text[first.span.start..last.span.end] }
        }
        _ => Cell::default(),
    });
    Line {
        start: span.start,
        cells,
        rest: &text[cursor..span.end],
        opens: opens(code),
        aligns_value: opens(value) == 0,
    }
}

fn opens(tokens: &[Token]) -> isize {
    tokens.iter().map(|token| isize::from(token.kind == Kind::Open) - isize::from(token.kind == Kind::Close)).sum()
}

pub fn indent_unit(text: &str) -> String {
    shown_unit(text).unwrap_or_else(|| "  ".to_owned())
}

pub fn shown_unit(text: &str) -> Option<String> {
    let lines = lines(text);
    let mut nested = lines.iter().skip_while(|line| line.opens <= 0).skip(1).map(|line| &line.cells[LEAD].padding);
    nested.find(|padding| !padding.is_empty()).cloned()
}

/// However many brackets a line opens, what follows is one step deeper until they are all closed.
fn indent(lines: &mut [Line], unit: &str, may_change: impl Fn(usize) -> bool) {
    let mut openers: Vec<(isize, String)> = Vec::new();
    for line in lines.iter_mut().filter(|line| !line.cells[LEAD].text.is_empty()) {
        let mut closed_level = None;
        let mut closing = -line.opens;
        while let (true, Some((open, _))) = (closing > 0, openers.last_mut()) {
            let closed = closing.min(*open);
            (*open, closing) = (*open - closed, closing - closed);
            closed_level = openers.pop_if(|(open, _)| *open == 0).map(|(_, padding)| padding);
        }
        if may_change(line.start) {
            let nested = || openers.last().map(|(_, padding)| format!("{padding}{unit}"));
            line.cells[LEAD].padding = closed_level.or_else(nested).unwrap_or_default();
        }
        if line.opens > 0 {
            openers.push((line.opens, line.cells[LEAD].padding.clone()));
        }
    }
}

fn align(lines: &mut [Line], column: usize) {
    let width = |line: &Line| -> usize {
        let is_plain = |text: &str| text.is_ascii() && !text.contains('\r');
        let length = |text: &str| if is_plain(text) { text.len() } else { text.graphemes(true).count() };
        line.cells[..column].iter().map(|cell| cell.padding.len() + length(cell.text)).sum()
    };
    for line in lines.iter_mut().filter(|line| column == VALUE && !line.aligns_value) {
        line.cells[VALUE].padding = " ".to_owned();
    }
    for chain in lines.split_mut(|line| line.cells[column].text.is_empty() || (column == VALUE && !line.aligns_value)) {
        let widest = chain.iter().map(width).max().unwrap_or_default();
        for line in chain {
            line.cells[column].padding = " ".repeat(widest - width(line) + 1);
        }
    }
}

fn join(original: &str, lines: &[Line]) -> String {
    let mut text = original[..bom_length(original)].to_owned();
    for line in lines {
        text.extend(line.cells.iter().flat_map(|cell| [cell.padding.as_str(), cell.text]));
        text += line.rest;
    }
    text
}
