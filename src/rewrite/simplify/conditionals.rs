//! Shorter ways to write a conditional.

use super::known::Known;
use super::node::{Form, Node};
use super::types::Keep;
use crate::codebase::Type;

/// What `test ? yes : no` comes to.
pub fn conditional(test: &Node, yes: &Node, no: &Node, keep: Keep, known: &Known) -> Node {
    if yes.is_same(no) {
        return yes.clone();
    }
    if test.form == Form::Not && test.is_generated {
        return conditional(&test.opposite(), no, yes, keep, known);
    }
    let as_test = match (yes.as_bool(), no.as_bool()) {
        (Some(true), Some(false)) => Some(test.clone()),
        (Some(false), Some(true)) => Some(test.opposite()),
        (Some(true), None) => joined(test, "||", no, known),
        (Some(false), None) => joined(&test.opposite(), "&&", no, known),
        (None, Some(true)) => joined(&test.opposite(), "||", yes, known),
        (None, Some(false)) => joined(test, "&&", yes, known),
        _ => None,
    };
    // A test may be the string "true".
    if let Some(as_test) = as_test.filter(|it| keep == Keep::Truth || known.type_of(it) == Type::Bool) {
        return as_test;
    }
    match merged(test, yes, no, known) {
        Some([test, yes, no]) => conditional(&test, &yes, &no, keep, known),
        None => Node::conditional(test.clone(), yes.clone(), no.clone()),
    }
}

/// One conditional for two that have a result in common.
fn merged(test: &Node, yes: &Node, no: &Node, known: &Known) -> Option<[Node; 3]> {
    let nested = |node: &Node| {
        let parts = node.parts_as(&Form::Conditional).filter(|_| node.is_generated)?;
        Some([0, 1, 2].map(|at| parts[at].moved()))
    };
    if let Some([second, then, otherwise]) = nested(no) {
        if then.is_same(yes) {
            return Some([joined(test, "||", &second, known)?, then, otherwise]);
        } else if otherwise.is_same(yes) {
            return Some([joined(&test.opposite(), "&&", &second, known)?, then, otherwise]);
        }
    }
    let [second, then, otherwise] = nested(yes)?;
    if otherwise.is_same(no) {
        Some([joined(test, "&&", &second, known)?, then, otherwise])
    } else if then.is_same(no) {
        Some([joined(&test.opposite(), "||", &second, known)?, then, otherwise])
    } else {
        None
    }
}

/// `second` was evaluated only where `first` left the answer open. The operators evaluate it everywhere.
fn joined(first: &Node, operator: &'static str, second: &Node, known: &Known) -> Option<Node> {
    if let Some((value, holds_for_null)) = first.as_null_test()
        && holds_for_null == (operator == "||")
        && known.type_of(value) == Type::Bool
    {
        let or_default = |default: bool| Node::call("coalesce", vec![value.moved(), Node::literal(default)]);
        if second.is_same(value) {
            return Some(or_default(holds_for_null));
        } else if second.opposite().is_same(value) {
            return Some(or_default(!holds_for_null).opposite());
        }
    }
    let is_safe = second.reads_no_more_than(first) && known.after_evaluating(first).is_safe_test(second);
    is_safe.then(|| Node::binary(first.clone(), operator, second.clone()))
}

impl Node {
    /// If so, it is known during a plan wherever `other` is, and is sensitive only if that is.
    pub fn reads_no_more_than(&self, other: &Self) -> bool {
        let others = other.all();
        let is_name = |node: &&Self| matches!(node.form, Form::Reference(_) | Form::Opaque(_)) && !node.is_plain_key();
        self.all().into_iter().filter(is_name).all(|name| others.iter().any(|it| it.is_same(name)))
    }
}
