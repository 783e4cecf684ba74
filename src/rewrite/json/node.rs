//! HCL as the JSON that would mean the same.

use super::syntax::{NESTED, Strings, label_count, strings_of, unquoted_template};
use crate::hcl::{Body, Document, Expr, ExprKind, Item, without_directives};

/// Ends the name of an argument that rules are not to recognise.
pub const HIDDEN: &str = "__as_it_is";

#[derive(Clone, PartialEq)]
pub enum Node {
    /// Its JSON.
    Single(String),
    /// The HCL of what regrade does not write as JSON, such as a heredoc.
    Unwritable(String),
    List(Vec<Node>),
    Object(Vec<(String, Node)>),
    /// The bodies of blocks with one header. A single one needs no list around it.
    Blocks(Vec<Node>),
}

impl Node {
    pub fn of_file(document: &Document) -> Self {
        Self::of_body(document, "", &document.body)
    }

    fn of_body(document: &Document, holder: &str, body: &Body) -> Self {
        let mut members = Vec::new();
        for item in &body.items {
            match item {
                Item::Attribute(attribute) => {
                    let name = attribute.name.trim_end_matches(HIDDEN);
                    members
                        .push((name.to_owned(), Self::of_value(document, &attribute.value, strings_of(holder, name))));
                }
                Item::Block(block) => {
                    let header = Vec::from_iter([&block.kind].into_iter().chain(&block.labels));
                    let is_own = block.is_dynamic() || label_count(holder, &block.kind).is_some();
                    let kind = if is_own { &block.kind } else { NESTED };
                    add_block(&mut members, &header, Self::of_body(document, kind, &block.body));
                }
            }
        }
        Self::Object(members)
    }

    fn of_value(document: &Document, expr: &Expr, strings: Strings) -> Self {
        let (source, of) = (document.source(&expr.span), |inner: &Expr| Self::of_value(document, inner, strings));
        let member = |(key, value): &(Expr, Expr)| {
            let is_plain = strings == Strings::Expressions
                || key.as_text().is_some()
                || document.source(&key.span).starts_with('"');
            Some((string(document, key, strings).filter(|_| is_plain)?, of(value)))
        };
        match &expr.kind {
            ExprKind::List(items) => Self::List(items.iter().map(of).collect()),
            ExprKind::Object(members) if let Some(all) = members.iter().map(member).collect() => Self::Object(all),
            _ if !source.starts_with('"') && serde_json::from_str::<serde_json::Value>(source).is_ok() => {
                Self::Single(source.to_owned())
            }
            _ => match string(document, expr, strings) {
                Some(text) => Self::Single(serde_json::Value::from(text).to_string()),
                None => Self::Unwritable(source.to_owned()),
            },
        }
    }
}

/// Each label is one more level of objects.
fn add_block(members: &mut Vec<(String, Node)>, header: &[&String], body: Node) {
    let [name, rest @ ..] = header else { return };
    let fits =
        |node: &Node| if rest.is_empty() { matches!(node, Node::Blocks(_)) } else { matches!(node, Node::Object(_)) };
    let at = members.iter().rposition(|(other, node)| other == *name && fits(node)).unwrap_or_else(|| {
        let empty = if rest.is_empty() { Node::Blocks(Vec::new()) } else { Node::Object(Vec::new()) };
        members.push(((*name).clone(), empty));
        members.len() - 1
    });
    match &mut members[at].1 {
        Node::Blocks(bodies) => bodies.push(body),
        Node::Object(inner) => add_block(inner, rest, body),
        _ => {}
    }
}

/// What a JSON string holds for the expression.
fn string(document: &Document, expr: &Expr, strings: Strings) -> Option<String> {
    let source = document.source(&expr.span);
    match (&expr.kind, strings) {
        (ExprKind::Text(text), Strings::Templates) => Some(without_directives(text)),
        (ExprKind::Text(text), _) => Some(text.clone()),
        (_, Strings::Literals) => None,
        (_, Strings::Expressions) => on_one_line(document, expr),
        (ExprKind::Template(_) | ExprKind::Wrapped(_), _) if source.starts_with('"') => {
            unquoted_template(source[1..].strip_suffix('"')?)
        }
        (ExprKind::Wrapped(inner), _) => string(document, inner, strings),
        _ => Some(format!("${{{}}}", on_one_line(document, expr)?)),
    }
}

fn on_one_line(document: &Document, expr: &Expr) -> Option<String> {
    let mut text = document.source(&expr.span).to_owned();
    if !text.contains('\n') {
        return Some(text);
    } else if text.contains("<<") || !document.comments_in(&expr.span).is_empty() {
        return None;
    }
    // A line end no longer parts the members of an object.
    let mut ends = Vec::new();
    expr.walk(&mut |inner| {
        let members = inner.as_object().unwrap_or_default();
        ends.extend(members.iter().rev().skip(1).map(|(_, value)| value.span.end - expr.span.start));
    });
    ends.sort_unstable();
    for end in ends.into_iter().rev() {
        if !text[end..].trim_start().starts_with(',') {
            text.insert(end, ',');
        }
    }
    let mut joined = String::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        if line.starts_with([']', ')', '}']) && joined.ends_with(',') {
            joined.pop();
        }
        if !joined.is_empty() && !joined.ends_with(['[', '(']) && !line.starts_with([']', ')']) {
            joined.push(' ');
        }
        joined += line;
    }
    Some(joined)
}
