//! Simplifies an expression from the inside out.

use super::conditionals::conditional;
use super::fold::folded;
use super::known::Known;
use super::node::{Form, Node};
use super::types::{Keep, is_primitive};

/// Each split simplifies the expression twice more.
const MAX_SPLITS: usize = 3;

/// Wherever `node` has a value, the result has the same. It may have one where `node` fails.
pub fn simplified(node: &Node, keep: Keep, known: &Known) -> Node {
    reduced(node, keep, known, MAX_SPLITS).moved()
}

fn reduced(node: &Node, keep: Keep, known: &Known, splits: usize) -> Node {
    let inner = |part: &Node, keep: Keep, known: &Known| reduced(part, keep, known, splits);
    if let Some(result) = chosen_result(node, keep, known) {
        return inner(&result.moved(), keep, known);
    }
    if !node.has_generated() && node.form != Form::Parentheses {
        return node.clone();
    }
    let (mut result, is_free) = (node.clone(), node.is_generated && !node.is_fixed);
    let outside = if is_free || node.form == Form::Parentheses { known.clone() } else { known.without_tests() };
    for (at, part) in node.parts.iter().enumerate() {
        let within = match &node.form {
            Form::For { names, .. } if at > 0 => outside.in_loop(names),
            Form::Conditional if at > 0 && is_free => outside.assuming(&result.parts[0], at == 1),
            _ => outside.clone(),
        };
        result.parts[at] = inner(part, keep_of_part(node, at, keep, known), &within);
    }
    if !is_free {
        return result;
    }
    if !result.has_own_lines() || result.parts.is_empty() {
        result = result.anew();
    }
    let result = match (&node.form, &result.parts[..]) {
        (Form::Conditional, _) if !known.are_alike(&node.parts[1], &node.parts[2], keep) => return result,
        (Form::Conditional, [test, yes, no]) => choice(test, yes, no, keep, known),
        _ => folded(&result, keep, known).unwrap_or(result),
    };
    split(&result, keep, known, splits).unwrap_or(result)
}

/// The result that a conditional is known to take. In one that a person wrote, only a test around it can tell.
fn chosen_result<'n>(node: &'n Node, keep: Keep, known: &Known) -> Option<&'n Node> {
    let (Form::Conditional, [test, yes, no], false) = (&node.form, &node.parts[..], node.is_fixed) else { return None };
    let holds = match node.is_generated {
        true => known.truth(test).filter(|_| known.are_alike(yes, no, keep))?,
        false => known.tested(test).filter(|_| known.are_unconverted(yes, no, keep))?,
    };
    Some(if holds { yes } else { no })
}

fn keep_of_part(node: &Node, at: usize, keep: Keep, known: &Known) -> Keep {
    let own = if node.is_generated && keep == Keep::Value { keep } else { Keep::Type };
    match &node.form {
        _ if keep == Keep::Everything || node.catches_errors() => Keep::Everything,
        Form::Parentheses => keep,
        Form::Not | Form::Binary("&&" | "||") => Keep::Truth,
        Form::Conditional if at == 0 => Keep::Truth,
        Form::Conditional if node.is_generated && known.are_alike(&node.parts[1], &node.parts[2], keep) => keep,
        Form::Conditional if known.are_unconverted(&node.parts[1], &node.parts[2], Keep::Type) => Keep::Type,
        // Even the type of a null in one part decides what the other is converted to.
        Form::Conditional => Keep::Everything,
        Form::Call(name) if name == "coalesce" && !is_primitive(&known.type_of(node)) => Keep::Everything,
        Form::Call(name) if name == "length" => Keep::Value,
        Form::List | Form::Object => own,
        _ => Keep::Type,
    }
}

/// The three are simplified already, and the results are alike.
fn choice(test: &Node, yes: &Node, no: &Node, keep: Keep, known: &Known) -> Node {
    if let Some(holds) = known.truth(test) {
        return if holds { yes.clone() } else { no.clone() };
    }
    // A guard is idle if what it guards takes null, and makes the same of it.
    if let Some((value, holds_for_null)) = test.as_null_test() {
        let (for_null, guarded) = if holds_for_null { (yes, no) } else { (no, yes) };
        let tried = guarded.replaced(value, &Node::literal(::hcl::Value::Null));
        if guarded.reads_no_more_than(test)
            && !known.can_fail(&tried)
            && reduced(&tried, keep, known, 0).is_same(for_null)
        {
            return guarded.clone();
        }
    }
    conditional(test, yes, no, keep, known)
}

/// Takes the test of a conditional inside `node` to the outside, if that comes out shorter. This is what takes a
/// function or a comparison into the results: `lower(a ? "X" : "Y") == "x"` is `a`.
fn split(node: &Node, keep: Keep, known: &Known, splits: usize) -> Option<Node> {
    if splits == 0 || keep == Keep::Everything || !node.is_generated || node.is_fixed {
        return None;
    }
    let is_open = |part: &&Node| part.form == Form::Conditional && known.truth(&part.parts[0]).is_none();
    let test = node.always_evaluated().into_iter().skip(1).find(is_open)?.parts[0].moved();
    let [yes, no] = [true, false].map(|holds| reduced(node, keep, &known.assuming(&test, holds), splits - 1).moved());
    let are_alike = node.form == Form::Conditional && known.are_alike(&yes, &no, keep);
    if !are_alike && !known.are_unconverted(&yes, &no, keep) {
        return None;
    }
    let result = choice(&test, &yes, &no, keep, known);
    (result.on_one_line().len() < node.on_one_line().len()).then_some(result)
}
