//! The types of expressions, and whether they can fail. Terraform converts the results of a conditional to one type,
//! and hides the errors of the result that it does not take. Both must survive a simplification.

use super::known::Known;
use super::node::{Form, Node};
use crate::codebase::Type;

/// These take strings, and fail on nothing else but null.
const ON_TEXT: [&str; 7] = ["basename", "lower", "title", "trimprefix", "trimspace", "trimsuffix", "upper"];

/// What a simplification must keep of an expression, given its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Its errors too, as inside `try`.
    Everything,
    /// Its value and its type.
    Type,
    /// Its value, which is then converted, as that of an argument is.
    Value,
    /// It is a test.
    Truth,
}

impl Known<'_> {
    /// A tuple counts as a list, and an object as a map.
    pub fn type_of(&self, node: &Node) -> Type {
        let node = node.bare();
        match &node.form {
            Form::Literal(text) if text.starts_with('"') => Type::Text,
            Form::Literal(_) if node.as_bool().is_some() => Type::Bool,
            Form::Literal(_) if !node.is_null() => Type::Number,
            Form::Reference(_) => self.declared(node).kind,
            Form::Template(_) if !node.is_one_interpolation() => Type::Text,
            Form::List => Type::List(self.shared_primitive(node.parts.iter()).into()),
            Form::Object => Type::Map(self.shared_primitive(node.parts.iter().skip(1).step_by(2)).into()),
            Form::Minus | Form::Binary("+" | "-" | "*" | "/" | "%") => Type::Number,
            Form::Not | Form::Binary(_) => Type::Bool,
            Form::Conditional => self.shared_primitive(node.parts[1..].iter()),
            Form::Steps(_) if node.is_first_of_split() => Type::Text,
            Form::Call(name) => match name.as_str() {
                "coalesce" => self.shared_primitive(node.parts.iter()),
                "length" => Type::Number,
                "can" | "contains" | "startswith" | "endswith" => Type::Bool,
                "format" | "join" | "replace" | "tostring" => Type::Text,
                name if ON_TEXT.contains(&name) => Type::Text,
                _ => Type::Unknown,
            },
            _ => Type::Unknown,
        }
    }

    /// The type that all of them have, null apart.
    pub fn shared_primitive<'n>(&self, nodes: impl Iterator<Item = &'n Node>) -> Type {
        let mut types = nodes.filter(|node| !node.is_null()).map(|node| self.type_of(node));
        let first = types.next().filter(is_primitive).unwrap_or_default();
        if types.all(|other| other == first) { first } else { Type::Unknown }
    }

    /// Whether a conditional's results come out as they are, as far as `keep` asks.
    pub fn are_unconverted(&self, yes: &Node, no: &Node, keep: Keep) -> bool {
        let is_filled_alike = |one: &Node, other: &Node| match (self.type_of(one), self.type_of(other)) {
            (Type::List(item), Type::List(other_item)) | (Type::Map(item), Type::Map(other_item)) => {
                is_primitive(&item) && (item == other_item || other.is_empty())
            }
            _ => false,
        };
        match keep {
            Keep::Everything => false,
            _ if yes.is_null() || no.is_null() || yes.is_same(no) => true,
            _ if is_primitive(&self.shared_primitive([yes, no].into_iter())) => true,
            // A tuple becomes a list, and an object a map.
            _ => keep == Keep::Value && (is_filled_alike(yes, no) || is_filled_alike(no, yes)),
        }
    }

    /// The same for a generated conditional. All its results are meant for one argument, so a conversion on the way
    /// to that argument's type changes nothing, unless the code shows that they differ.
    pub fn are_alike(&self, yes: &Node, no: &Node, keep: Keep) -> bool {
        let results = [results_of(yes), results_of(no)].concat();
        let types: Vec<Type> = results.into_iter().filter(|it| !it.is_empty()).map(|it| self.type_of(it)).collect();
        let differ = || types.iter().any(|one| types.iter().any(|other| conflict(one, other)));
        self.are_unconverted(yes, no, keep) || (matches!(keep, Keep::Value | Keep::Truth) && !differ())
    }

    /// Whether it can stand beside `&&` or `||`, which evaluate both sides.
    pub fn is_safe_test(&self, node: &Node) -> bool {
        self.type_of(node) == Type::Bool && self.is_never_null(node) && !self.can_fail(node)
    }

    /// True where that is not certain.
    pub fn can_fail(&self, node: &Node) -> bool {
        let node = node.bare();
        let is_set = |part: &Node| self.is_never_null(part) && !self.can_fail(part);
        // What a rule takes for a string was the value of an argument that took nothing else.
        let is_text = |part: &Node| match self.type_of(part) {
            Type::Unknown => is_set(part) && node.is_generated,
            kind => is_set(part) && is_primitive(&kind),
        };
        let is_safe = match (&node.form, &node.parts[..]) {
            _ if self.is_evaluated(node) => true,
            (Form::Literal(_), _) => true,
            (Form::Reference(text), _) => text.split_once('.').is_some_and(|(root, name)| {
                ["var", "local", "each", "count", "path"].contains(&root) && !name.contains(['.', '['])
            }),
            (Form::List | Form::Binary("==" | "!="), parts) => !parts.iter().any(|part| self.can_fail(part)),
            (Form::Object, parts) => parts.chunks(2).all(|it| it[0].is_plain_key() && !self.can_fail(&it[1])),
            (Form::Not | Form::Binary("&&" | "||"), parts) => parts.iter().all(|part| self.is_safe_test(part)),
            (Form::Binary("<" | "<=" | ">" | ">="), parts) => {
                parts.iter().all(|part| is_set(part) && self.type_of(part) == Type::Number)
            }
            (Form::Template(_), parts) => parts.iter().all(is_text),
            (Form::Conditional, [test, yes, no]) => {
                self.is_safe_test(test)
                    && !self.assuming(test, true).can_fail(yes)
                    && !self.assuming(test, false).can_fail(no)
                    && (self.are_unconverted(yes, no, Keep::Value)
                        || (node.is_generated && self.are_alike(yes, no, Keep::Value)))
            }
            (Form::Steps(_), [split]) => node.is_first_of_split() && !self.can_fail(split),
            (Form::Call(name), arguments) => match (name.as_str(), arguments) {
                ("can", [_]) => true,
                ("try", [.., last]) => !self.can_fail(last),
                ("coalesce", [value, default]) => {
                    default.as_bool().is_some()
                        && !self.can_fail(value)
                        && self.shared_primitive(arguments.iter()) == Type::Bool
                }
                ("length", [value]) => {
                    is_set(value)
                        && matches!(self.type_of(value), Type::Text | Type::List(_) | Type::Set(_) | Type::Map(_))
                }
                ("contains", [list, value]) => list.form == Form::List && list.is_constant() && is_set(value),
                ("replace", [_, old, _]) => {
                    old.as_literal().is_some_and(|old| !old.starts_with("\"/")) && arguments.iter().all(is_text)
                }
                (name, _) => (name == "split" || ON_TEXT.contains(&name)) && arguments.iter().all(is_text),
            },
            _ => false,
        };
        !is_safe
    }
}

pub fn is_primitive(kind: &Type) -> bool {
    matches!(kind, Type::Text | Type::Number | Type::Bool)
}

/// The results of a conditional, and of those in them. Anything else is its own result.
fn results_of(node: &Node) -> Vec<&Node> {
    match node.parts_as(&Form::Conditional) {
        Some([_, yes, no]) => [results_of(yes), results_of(no)].concat(),
        _ => vec![node],
    }
}

fn conflict(one: &Type, other: &Type) -> bool {
    match (one, other) {
        (Type::Unknown, _) | (_, Type::Unknown) => false,
        (Type::List(one), Type::List(other))
        | (Type::Set(one), Type::Set(other))
        | (Type::Map(one), Type::Map(other)) => conflict(one, other),
        _ => one != other,
    }
}
