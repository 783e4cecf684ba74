//! Shorter ways to write operators, calls and loops, whose parts are simplified already.

use super::joins::{joined, without_inner_strings};
use super::known::Known;
use super::node::{Form, Node};
use super::types::{Keep, is_primitive};
use crate::codebase::Type;
use crate::hcl::evaluate;
use crate::rewrite::template::mentions;

pub fn folded(node: &Node, keep: Keep, known: &Known) -> Option<Node> {
    if let Some(same) = with_same_errors(node, known) {
        return Some(same);
    }
    if keep == Keep::Everything {
        return None;
    }
    let is_test = |test: &Node| keep == Keep::Truth || known.type_of(test) == Type::Bool;
    match (&node.form, &node.parts[..]) {
        (Form::Not | Form::Binary(_), _) if let Some(holds) = known.truth(node) => Some(Node::literal(holds)),
        (Form::Not, [test]) => Some(test.opposite()).filter(is_test),
        (Form::Binary("&&" | "||"), [left, right]) => {
            let other = if known.truth(left).is_some() || left.is_same(right) { right } else { left };
            let has_idle_side = known.truth(left).or(known.truth(right)).is_some() || left.is_same(right);
            (has_idle_side && is_test(other)).then(|| other.clone())
        }
        (Form::Binary("<" | "<=" | ">" | ">=") | Form::Call(_) | Form::Steps(_) | Form::Template(_), parts)
            if parts.iter().all(Node::is_constant)
                && let Some(value) = evaluate(&node.on_one_line())
                && (value.is_string() || value.is_boolean() || value.is_u64()) =>
        {
            Some(Node::literal(value))
        }
        (Form::Template(_), _) => without_inner_strings(node),
        (Form::Call(name), arguments) => call(name, arguments, keep, known),
        (Form::Steps(steps), [list]) if list.form == Form::List => {
            Some(with_steps(list.parts.get(position(steps.first()?)?)?, &steps[1..]))
        }
        (Form::For { names, has_key: false, .. }, [list, item])
            if keep == Keep::Value
                && item.as_reference() == names.last().map(String::as_str)
                && matches!(known.type_of(list), Type::List(_)) =>
        {
            Some(list.clone())
        }
        _ => None,
    }
}

fn call(name: &str, arguments: &[Node], keep: Keep, known: &Known) -> Option<Node> {
    match (name, arguments) {
        ("length", [list]) if list.form == Form::List => Some(Node::literal(list.parts.len())),
        // It skips an empty string too, and converts its arguments to one type.
        ("coalesce", [value, default]) => match known.shared_primitive(arguments.iter()) {
            Type::Bool | Type::Number if known.is_never_null(value) => Some(value.clone()),
            kind if is_primitive(&kind) && value.is_null() && known.is_never_null(default) => Some(default.clone()),
            _ => None,
        },
        // A list among its arguments may be converted to the type of another.
        ("concat", _) if keep == Keep::Value => joined(name, arguments),
        ("merge", _) => joined(name, arguments),
        _ => None,
    }
}

/// These fail where `node` does, so they serve inside `try` too.
fn with_same_errors(node: &Node, known: &Known) -> Option<Node> {
    match (&node.form, &node.parts[..]) {
        (Form::Steps(steps), [list]) => match (&list.form, &list.parts[..]) {
            (Form::List, [only]) if position(steps.first()?) == Some(0) => Some(with_steps(only, &steps[1..])),
            _ => Some(with_steps(&element_of_loop(list, steps.first()?)?, &steps[1..])),
        },
        (Form::For { .. }, _) => one_loop(node),
        // `try([for _ in a.b : false][0], null)`, where `a.b` is a resource.
        (Form::Call(name), [first, fallback]) if name == "try" && first.form == Form::Steps(vec!["[0]".into()]) => {
            let (Form::For { has_key: false, .. }, [all, value]) = (&first.parts[0].form, &first.parts[0].parts[..])
            else {
                return None;
            };
            let (kind, name) = all.as_reference()?.split_once('.')?;
            let (_, resource) = known.names.module.blocks_named("resource", &[kind, name]).next()?;
            let are_literals = value.as_literal().is_some() && fallback.as_literal().is_some();
            let has_any = Node::binary(Node::call("length", vec![all.clone()]), ">", Node::literal(0));
            (resource.is_repeated() && are_literals && known.are_unconverted(value, fallback, Keep::Type))
                .then(|| Node::conditional(has_any, value.clone(), fallback.clone()))
        }
        _ => None,
    }
}

/// `[for index in range(length(a)) : a[index].b][0]` is `a[0].b`.
fn element_of_loop(list: &Node, step: &str) -> Option<Node> {
    let (Form::For { names, has_key: false, .. }, [range, value]) = (&list.form, &list.parts[..]) else { return None };
    let ([index], [length]) = (&names[..], range.arguments_of("range")?) else { return None };
    let all = length.arguments_of("length")?.first()?.as_reference()?;
    let rest = value.as_reference()?.strip_prefix(&format!("{all}[{index}]"))?;
    let is_plain =
        step.starts_with('[') && !format!("{all}{step}").contains('*') && !mentions(&format!("{all}{rest}"), index);
    is_plain.then(|| Node::leaf(Form::Reference(format!("{all}{step}{rest}"))))
}

/// A loop over what another only filters takes over that one's condition.
fn one_loop(outer: &Node) -> Option<Node> {
    let (Form::For { names, has_key: true, is_grouping: false }, [inner, key, value]) = (&outer.form, &outer.parts[..])
    else {
        return None;
    };
    let [all, inner_key, inner_value, condition] = inner.parts_as(&outer.form).filter(|_| inner.is_generated)? else {
        return None;
    };
    // The inner loop turns each key into a string, as an index or a template would.
    if !matches!(value.form, Form::Template(_)) && value.all().iter().any(|part| part.is_same(key)) {
        return None;
    }
    let only_filters =
        [inner_key, inner_value].map(Node::as_reference).into_iter().eq(names.iter().map(|it| Some(&**it)));
    let parts = [all, key, value, condition].map(Node::moved);
    (only_filters && key.is_same(inner_key)).then(|| Node::new(outer.form.clone(), parts.into()))
}

/// The `2` of `[2]` or `.2`.
fn position(step: &str) -> Option<usize> {
    step.trim_matches(['[', ']', '.']).parse().ok()
}

fn with_steps(base: &Node, steps: &[String]) -> Node {
    match base.as_reference() {
        _ if steps.is_empty() => base.moved(),
        Some(reference) if !reference.contains('*') => {
            Node::leaf(Form::Reference(reference.to_owned() + &steps.concat()))
        }
        _ => Node::new(Form::Steps(steps.to_vec()), vec![base.moved()]),
    }
}
