//! Joins lists, objects and strings that are written out side by side.

use super::node::{Form, Node};

/// One call of `concat` or `merge` for several, with one argument for those that are written out.
pub fn joined(function: &str, arguments: &[Node]) -> Option<Node> {
    let form = if function == "merge" { Form::Object } else { Form::List };
    let is_written_out =
        |node: &Node| node.form == form && (form == Form::List || node.parts.iter().step_by(2).all(Node::is_plain_key));
    let mut all: Vec<Node> = Vec::new();
    for argument in arguments {
        let nested = argument.arguments_of(function).filter(|_| argument.is_generated);
        for next in nested.unwrap_or(std::slice::from_ref(argument)) {
            match all.last_mut() {
                Some(last) if is_written_out(last) && is_written_out(next) => *last = extended(last, next),
                _ => all.push(next.moved()),
            }
        }
    }
    match &all[..] {
        [only] if only.form == form => all.pop(),
        _ if all.len() == arguments.len() && all.iter().zip(arguments).all(|(new, old)| new.is_same(old)) => None,
        _ => Some(Node::call(function, all)),
    }
}

/// Two lists or two objects as one. It has a line for each entry if either had.
fn extended(first: &Node, second: &Node) -> Node {
    let (is_object, mut parts) = (first.form == Form::Object, Vec::new());
    let name = |key: &Node| key.on_one_line().trim_matches('"').to_owned();
    for entry in first.parts.chunks(1 + usize::from(is_object)) {
        if !is_object || second.parts.iter().step_by(2).all(|key| name(key) != name(&entry[0])) {
            parts.extend(entry.iter().map(Node::moved));
        }
    }
    parts.extend(second.parts.iter().map(Node::moved));
    let mut node = Node::new(first.form.clone(), parts);
    let spread = [first, second].into_iter().find(|it| !it.parts.is_empty() && it.around_parts()[0].contains('\n'));
    if let Some(around) = spread.map(Node::around_parts) {
        let line_break = &around[0][1..];
        let between = |at: usize| match is_object {
            true if at % 2 == 1 => " = ".to_owned(),
            true => line_break.to_owned(),
            false => format!(",{line_break}"),
        };
        let inside = (1..node.parts.len()).map(between);
        node.written = Some([around[0].clone()].into_iter().chain(inside).chain(around.last().cloned()).collect());
    }
    node
}

/// `"a-${"b-${c}"}"` is `"a-b-${c}"`.
pub fn without_inner_strings(template: &Node) -> Option<Node> {
    let Form::Template(texts) = &template.form else { return None };
    for (at, part) in template.parts.iter().enumerate() {
        let inner = part.on_one_line();
        let is_string = matches!(part.form, Form::Template(_) | Form::Literal(_)) && !part.is_one_interpolation();
        let is_bare = texts[at].ends_with("${") && texts[at + 1].starts_with('}');
        let Some(content) =
            inner.strip_prefix('"').and_then(|it| it.strip_suffix('"')).filter(|_| is_string && is_bare)
        else {
            continue;
        };
        // Side by side, these could start an interpolation or a directive, or trim blanks that they did not.
        if content.is_empty() || content.starts_with('{') || content.ends_with(['$', '%']) || inner.contains('~') {
            continue;
        }
        let mut marked = template.clone();
        marked.parts[at] = Node::leaf(Form::Opaque("\0".to_owned()));
        let mut result = Node::parse(&marked.on_one_line().replace("${\0}", content))?;
        let kept = template.parts[..at].iter().chain(&part.parts).chain(&template.parts[at + 1..]);
        result.parts = kept.cloned().collect();
        return Some(without_inner_strings(&result).unwrap_or(result));
    }
    None
}
