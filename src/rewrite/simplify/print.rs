//! Writes an expression on one line, with the parentheses that it needs.

use super::node::{Form, Node};

/// How tightly each kind of expression holds together, from the loosest.
const CONDITIONAL: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const EQUALITY: u8 = 3;
const ORDER: u8 = 4;
const SUM: u8 = 5;
const PRODUCT: u8 = 6;
const UNARY: u8 = 7;
/// A step after a splat applies to each element.
const SPLAT: u8 = 8;
const TERM: u8 = 9;

impl Node {
    /// Line breaks that it was read with stay.
    pub fn on_one_line(&self) -> String {
        let mut text = String::new();
        for (at, before) in self.around_parts().iter().enumerate() {
            text += before;
            if let Some(part) = self.parts.get(at) {
                let part = if self.encloses(at) { format!("({})", part.on_one_line()) } else { part.on_one_line() };
                // `terraform fmt` takes `in (` for a function call, and closes the gap.
                if part.starts_with('(') && self.follows_keyword(at) {
                    text.pop();
                }
                text += &part;
            }
        }
        text
    }

    /// The text before each part, and that after the last.
    pub fn around_parts(&self) -> Vec<String> {
        let count = self.parts.len();
        let listed = |open: &str, separators: [&str; 2], close: &str| {
            let between = (1..count).map(|at| separators[at % 2].to_owned());
            [open.to_owned()].into_iter().chain(between).chain([close.to_owned()]).collect()
        };
        match &self.form {
            _ if let Some(written) = &self.written => written.clone(),
            Form::Literal(text) | Form::Reference(text) | Form::Opaque(text) => vec![text.clone()],
            Form::Template(texts) => texts.clone(),
            Form::List if count == 0 => vec!["[]".to_owned()],
            Form::Object if count == 0 => vec!["{}".to_owned()],
            Form::Call(name) if count == 0 => vec![format!("{name}()")],
            Form::List => listed("[", [", "; 2], "]"),
            Form::Object => listed("{ ", [", ", " = "], " }"),
            Form::Parentheses => listed("(", [""; 2], ")"),
            Form::Call(name) => match name.strip_suffix("...") {
                Some(name) => listed(&format!("{name}("), [", "; 2], "...)"),
                None => listed(&format!("{name}("), [", "; 2], ")"),
            },
            Form::Steps(steps) => listed("", [""; 2], &steps.concat()),
            Form::Conditional => listed("", [" : ", " ? "], ""),
            Form::Not => listed("!", [""; 2], ""),
            Form::Minus => listed("-", [""; 2], ""),
            Form::Binary(operator) => listed("", ["", &format!(" {operator} ")], ""),
            Form::For { names, has_key, is_grouping } => {
                let (open, close) = if *has_key { ("{ ", " }") } else { ("[", "]") };
                let mut texts = vec![format!("{open}for {} in ", names.join(", ")), " : ".to_owned()];
                texts.extend(has_key.then(|| " => ".to_owned()));
                let mut after_value = if *is_grouping { "...".to_owned() } else { String::new() };
                if texts.len() < count {
                    texts.push(std::mem::take(&mut after_value) + " if ");
                }
                texts.push(after_value + close);
                texts
            }
        }
    }

    /// Whether the part follows the `in` or the `if` of a loop that is written anew.
    pub fn follows_keyword(&self, at: usize) -> bool {
        matches!(self.form, Form::For { has_key, .. } if at == 0 || at == 2 + usize::from(has_key))
            && self.written.is_none()
    }

    /// Whether the part gets parentheses. New code has some that only help the reader.
    pub fn encloses(&self, at: usize) -> bool {
        let (own, part, is_new) = (self.precedence(), self.parts[at].precedence(), self.written.is_none());
        match self.form {
            Form::Conditional => part == CONDITIONAL && (at == 0 || is_new),
            Form::For { .. } => part == CONDITIONAL && at == 0 && is_new,
            Form::Binary("||") => part < OR || (part == AND && is_new),
            Form::Binary("&&") => part < AND,
            Form::Binary("==" | "!=") if is_new => part <= ORDER,
            Form::Binary(_) => part < own || (part == own && at == 1),
            Form::Not | Form::Minus => part < UNARY,
            Form::Steps(_) => part < TERM,
            _ => false,
        }
    }

    fn precedence(&self) -> u8 {
        match &self.form {
            Form::Conditional => CONDITIONAL,
            Form::Binary("||") => OR,
            Form::Binary("&&") => AND,
            Form::Binary("==" | "!=") => EQUALITY,
            Form::Binary("+" | "-") => SUM,
            Form::Binary("*" | "/" | "%") => PRODUCT,
            Form::Binary(_) => ORDER,
            Form::Not | Form::Minus => UNARY,
            Form::Reference(text) if text.contains('*') => SPLAT,
            Form::Steps(steps) if steps.iter().any(|step| step.contains('*')) => SPLAT,
            _ => TERM,
        }
    }
}
