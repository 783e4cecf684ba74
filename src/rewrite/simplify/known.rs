//! What is known at one place in an expression: which tests hold there, and which values are not null.

use super::names::{Declared, Names};
use super::node::{Form, Node};
use crate::rewrite::template::mentions;

#[derive(Clone)]
pub struct Known<'a> {
    pub names: &'a Names<'a>,
    /// The tests of the generated conditionals around the place, with their results.
    tests: Vec<(Node, bool)>,
    /// Had one of these failed, the whole expression would.
    evaluated: Vec<Node>,
    /// The variables of the loops around the place.
    bound: Vec<String>,
}

impl<'a> Known<'a> {
    pub fn new(names: &'a Names<'a>) -> Self {
        Self { names, tests: Vec::new(), evaluated: Vec::new(), bound: Vec::new() }
    }

    pub fn without_tests(&self) -> Self {
        Self { bound: self.bound.clone(), ..Self::new(self.names) }
    }

    pub fn in_loop(&self, names: &[String]) -> Self {
        Self { bound: [&self.bound[..], names].concat(), ..Self::new(self.names) }
    }

    pub fn after_evaluating(&self, node: &Node) -> Self {
        let mut known = self.clone();
        known.evaluated.extend(node.always_evaluated().into_iter().cloned());
        known
    }

    pub fn assuming(&self, test: &Node, holds: bool) -> Self {
        let mut known = self.after_evaluating(test);
        known.add(test, holds);
        known
    }

    fn add(&mut self, test: &Node, holds: bool) {
        let test = test.bare();
        self.tests.push((test.clone(), holds));
        match (&test.form, &test.parts[..], holds) {
            (Form::Not, [inner], _) => self.add(inner, !holds),
            (Form::Binary("&&"), [left, right], true) | (Form::Binary("||"), [left, right], false) => {
                self.add(left, holds);
                self.add(right, holds);
            }
            (Form::Binary(_), ..) => self.tests.push((test.opposite(), !holds)),
            (Form::Call(name), [value, default], _) if name == "coalesce" && default.as_bool() == Some(!holds) => {
                self.add(value, holds);
            }
            _ => {}
        }
    }

    pub fn is_evaluated(&self, node: &Node) -> bool {
        self.evaluated.iter().any(|other| other.is_same(node))
    }

    /// Its result, where a conditional around the place has made this very test.
    pub fn tested(&self, test: &Node) -> Option<bool> {
        self.tests.iter().find(|(other, _)| other.is_same(test)).map(|(_, holds)| *holds)
    }

    pub fn truth(&self, test: &Node) -> Option<bool> {
        let test = test.bare();
        match (&test.form, &test.parts[..]) {
            _ if let Some(holds) = self.tested(test) => Some(holds),
            (Form::Literal(text), _) => text.trim_matches('"').parse().ok(),
            (Form::Not, [inner]) => Some(!self.truth(inner)?),
            (Form::Binary(operator @ ("&&" | "||")), [left, right]) => {
                let (decisive, sides) = (*operator == "||", [self.truth(left), self.truth(right)]);
                if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) }
            }
            (Form::Binary("=="), [left, right]) => self.are_equal(left, right),
            (Form::Binary("!="), [left, right]) => Some(!self.are_equal(left, right)?),
            _ => None,
        }
    }

    fn are_equal(&self, left: &Node, right: &Node) -> Option<bool> {
        match (self.literal_of(left), self.literal_of(right)) {
            (Some(left), Some(right)) => Some(left.constant()? == right.constant()?),
            (Some(null), None) if null.is_null() && self.is_never_null(right) => Some(false),
            (None, Some(null)) if null.is_null() && self.is_never_null(left) => Some(false),
            _ => None,
        }
    }

    /// The literal that it is, or was found to equal.
    fn literal_of<'n>(&'n self, node: &'n Node) -> Option<&'n Node> {
        if node.as_literal().is_some() {
            return Some(node);
        }
        self.tests.iter().find_map(|(test, holds)| match test.parts_as(&Form::Binary("==")) {
            Some([left, right]) if *holds && left.is_same(node) && right.as_literal().is_some() => Some(right),
            _ => None,
        })
    }

    pub fn is_never_null(&self, node: &Node) -> bool {
        let node = node.bare();
        let rules_it_out = |(test, holds): &(Node, bool)| match test.as_null_test() {
            Some((value, holds_for_null)) if value.is_same(node) => *holds != holds_for_null,
            // Null is refused as a test.
            _ => test.is_same(node),
        };
        match (&node.form, &node.parts[..]) {
            _ if let Some(literal) = self.literal_of(node) => !literal.is_null(),
            _ if self.tests.iter().any(rules_it_out) => true,
            (Form::Conditional, [test, yes, no]) => {
                self.assuming(test, true).is_never_null(yes) && self.assuming(test, false).is_never_null(no)
            }
            (Form::Template(_), [only]) if node.is_one_interpolation() => self.is_never_null(only),
            (Form::Reference(_) | Form::Call(_), _) => self.declared(node).is_never_null,
            (Form::Steps(_), _) => node.is_first_of_split(),
            _ => true,
        }
    }

    pub fn declared(&self, node: &Node) -> Declared {
        let text = node.on_one_line();
        let is_bound = self.bound.iter().any(|name| mentions(&text, name));
        if is_bound { Declared::default() } else { self.names.declared(&text) }
    }
}

impl Node {
    /// `"${x}"` has the value of `x`, whatever its type.
    pub fn is_one_interpolation(&self) -> bool {
        let is_blank = |text: &String| text.trim_matches(['"', '$', '{', '}', '~', ' ']).is_empty();
        matches!(&self.form, Form::Template(texts) if texts.len() == 2 && texts.iter().all(is_blank))
    }

    /// `split("_", x)[0]`, which is always there.
    pub fn is_first_of_split(&self) -> bool {
        let has_separator =
            |arguments: &[Self]| arguments.first().and_then(Self::as_literal).is_some_and(|it| it != "\"\"");
        matches!(&self.form, Form::Steps(steps) if steps == &["[0]"])
            && self.parts[0].arguments_of("split").is_some_and(has_separator)
    }
}
