//! Gives the variables in finished text other names, so that it can stand in another loop.

use crate::hcl::{Document, Expr, ExprKind, Span, Step};

/// Whether an expression, or the inside of a block, uses the variable.
pub fn mentions(text: &str, variable: &str) -> bool {
    !uses(text, variable).is_empty()
}

pub fn mentions_member(text: &str, variable: &str, member: &str) -> bool {
    uses(text, variable).iter().any(|(name, _)| name.as_deref().is_none_or(|name| name == member))
}

/// `variable.member` becomes the text that is paired with that member.
pub fn rebind(text: &str, variable: &str, members: &[(&str, &str)]) -> String {
    let whole: Vec<String> = members.iter().map(|(member, new)| format!("{member} = {new}")).collect();
    let mut rebound = text.to_owned();
    for (name, span) in uses(text, variable).into_iter().rev() {
        match (members.iter().find(|(member, _)| Some(*member) == name.as_deref()), name) {
            (Some((_, new)), _) => rebound.replace_range(span, new),
            _ => rebound.replace_range(span.start..span.start + variable.len(), &format!("{{ {} }}", whole.join(", "))),
        }
    }
    rebound
}

/// Turns an iterator, or `each`, into the variables of a `for` expression. Also returns what goes after `for`.
pub fn over<const N: usize>(iterator: &str, texts: [&str; N]) -> (String, [String; N]) {
    let needs_key = texts.iter().any(|text| mentions_member(text, iterator, "key"));
    let key = unused("key", &texts);
    let value = if needs_key || iterator == "each" { unused("value", &texts) } else { iterator.to_owned() };
    let texts = texts.map(|text| rebind(text, iterator, &[("key", &key), ("value", &value)]));
    (if needs_key { format!("{key}, {value}") } else { value }, texts)
}

/// A name that captures nothing in the texts, and that no loop in them binds.
pub fn unused(wish: &str, texts: &[&str]) -> String {
    let is_taken = |name: &String| texts.iter().any(|text| mentions(text, name) || binds(text, name));
    let mut names = std::iter::successors(Some(wish.to_owned()), |name| Some(format!("outer_{name}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

fn binds(text: &str, variable: &str) -> bool {
    let is_loop = |expr: &&Expr| matches!(&expr.kind, ExprKind::For(each) if each.binds(variable));
    text.contains(variable) && parsed(text).is_some_and(|(document, _)| document.body.expressions().iter().any(is_loop))
}

/// As an expression or as the inside of a block, with the offset at which the text starts.
fn parsed(text: &str) -> Option<(Document, usize)> {
    ["_ = ", ""].into_iter().find_map(|prefix| Some((Document::parse(format!("{prefix}{text}\n")).ok()?, prefix.len())))
}

/// Each use in order, with its first member and the span of the two.
fn uses(text: &str, variable: &str) -> Vec<(Option<String>, Span)> {
    let Some((document, offset)) = text.contains(variable).then(|| parsed(text)).flatten() else { return Vec::new() };
    let mut found = Vec::new();
    let mut bodies = vec![&document.body];
    while let Some(body) = bodies.pop() {
        let values = body.attributes().filter(|attribute| attribute.name != "iterator");
        values.for_each(|attribute| visit(&attribute.value, variable, &mut found));
        for block in body.blocks() {
            match block.iterator() == Some(variable) {
                true => block.body.value("for_each").into_iter().for_each(|each| visit(each, variable, &mut found)),
                false => bodies.push(&block.body),
            }
        }
    }
    found.sort_by_key(|(_, span)| span.start);
    found.into_iter().map(|(name, span)| (name, span.start - offset..span.end - offset)).collect()
}

fn visit(expr: &Expr, variable: &str, found: &mut Vec<(Option<String>, Span)>) {
    match (expr.as_reference(), &expr.kind) {
        (Some((root, steps)), _) => {
            let member = steps.first().and_then(|step| Some((step.name()?.to_owned(), step.span.end)));
            let end = member.as_ref().map_or(expr.span.start + root.len(), |(_, end)| *end);
            found.extend((root == variable).then(|| (member.map(|(name, _)| name), expr.span.start..end)));
            steps.iter().filter_map(Step::index).for_each(|index| visit(index, variable, found));
        }
        (None, ExprKind::For(each)) if each.binds(variable) => visit(&each.collection, variable, found),
        _ => expr.children().into_iter().for_each(|child| visit(child, variable, found)),
    }
}
