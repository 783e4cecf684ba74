//! An expression on its way into the code: a constant where it could be worked out, and otherwise text.

use ::hcl::Value;
use itertools::Itertools;

use self::Precedence::{And, Arithmetic, Atom, Choice, Comparison, Or, Unary};
use crate::hcl::{Document, Span, constant_text, evaluate};

/// How tightly an expression holds together. A looser one needs parentheses inside a tighter one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Choice,
    Or,
    And,
    Comparison,
    Arithmetic,
    Unary,
    Atom,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub constant: Option<Value>,
    pub binding: Precedence,
    pub may_be_null: bool,
    /// Unless all of these hold, the value is null and `text` may be an error. The outermost comes first.
    pub guards: Vec<Term>,
    /// Conditions that hold where this one does.
    pub facts: Vec<String>,
    /// The old arguments that it was made from.
    pub origins: Vec<Span>,
}

impl Term {
    pub fn code(text: String, binding: Precedence) -> Self {
        let (guards, facts, origins) = Default::default();
        Self { text, constant: None, binding, may_be_null: false, guards, facts, origins }
    }

    pub fn constant(value: impl Into<Value>) -> Self {
        let value = value.into();
        let text = constant_text(&value);
        Self { constant: Some(value), ..Self::code(text, Atom) }
    }

    pub fn null() -> Self {
        Self::constant(Value::Null)
    }

    /// Items that are known to be null are left out.
    pub fn list(items: Vec<Self>) -> Self {
        let items: Vec<Self> = items.into_iter().filter(|item| !item.is_null()).map(Self::inlined).collect();
        let text = format!("[{}]", items.iter().map(|item| item.operand(Choice)).join(", "));
        let origins = items.iter().flat_map(|item| item.origins.clone()).collect();
        Self { constant: evaluate(&text), origins, ..Self::code(text, Atom) }
    }

    pub fn is_null(&self) -> bool {
        self.constant == Some(Value::Null)
    }

    /// Terraform converts these strings, and takes null for "not set".
    pub fn truth(&self) -> Option<bool> {
        match self.constant.as_ref()? {
            Value::Null | Value::Bool(false) => Some(false),
            Value::String(text) if text == "false" || text == "0" => Some(false),
            // Blocks can be written as an argument, and this is none.
            Value::Array(blocks) if blocks.is_empty() => Some(false),
            _ if !self.guards.is_empty() => None,
            Value::Bool(true) => Some(true),
            Value::String(text) if text == "true" || text == "1" => Some(true),
            _ => None,
        }
    }

    pub fn operand(&self, around: Precedence) -> String {
        match &self.text {
            text if text.starts_with("<<") => format!("({}\n)", text.trim_end()),
            text if self.binding < around => format!("({text})"),
            text => text.clone(),
        }
    }

    /// For a place that fails on null, which a guard then keeps out.
    pub fn guarded(mut self) -> Self {
        if std::mem::take(&mut self.may_be_null) {
            self.guards.push(Self::code(format!("{} != null", self.operand(Arithmetic)), Comparison));
        }
        self
    }

    /// For a place where null is an error anyway.
    pub fn unguarded(self) -> Self {
        Self { guards: Vec::new(), ..self }
    }

    /// With its guards written out.
    pub fn inlined(self) -> Self {
        let may_be_null = self.may_be_null || !self.guards.is_empty();
        if self.is_null() { Self::null() } else { Self { may_be_null, ..self.or_else(&Self::null()) } }
    }

    /// Its value where its guards hold, and `fallback` elsewhere.
    pub fn or_else(mut self, fallback: &Self) -> Self {
        let guards = std::mem::take(&mut self.guards);
        guards.iter().rev().fold(self, |inner, guard| match guard.text.ends_with(" != null") {
            true if guard.binding == Comparison => Self::choice(&guard.clone().negated(), fallback, &inner),
            _ => Self::choice(guard, &inner, fallback),
        })
    }

    /// None of the three has guards.
    pub fn choice(condition: &Self, yes: &Self, no: &Self) -> Self {
        let [test, then, otherwise] = [condition, yes, no].map(|part| part.operand(Or));
        let text = format!("{test} ? {then} : {otherwise}");
        let origins = [condition, yes, no].iter().flat_map(|part| part.origins.clone()).collect();
        let may_be_null = [yes, no].iter().any(|part| part.may_be_null || part.is_null());
        match (&yes.constant, &no.constant) {
            (Some(one), Some(other)) if one == other => Self { origins, ..yes.clone() },
            (Some(Value::Bool(true)), Some(Value::Bool(false))) => Self { origins, ..condition.clone() },
            (Some(Value::Bool(false)), Some(Value::Bool(true))) => Self { origins, ..condition.clone().negated() },
            _ => Self { origins, may_be_null, ..Self::code(text, Choice) },
        }
    }

    /// As a condition that is never null: null counts as false.
    pub fn condition(mut self) -> Self {
        let (guards, origins) = (std::mem::take(&mut self.guards), self.origins.clone());
        let mut facts: Vec<String> = guards.iter().map(|guard| guard.text.clone()).chain(self.facts.clone()).collect();
        let plain = match self.truth() {
            Some(holds) => Self::constant(holds),
            None if self.may_be_null => Self::code(format!("coalesce({}, false)", self.text), Atom),
            None => self,
        };
        let condition = Self { guards, ..plain }.or_else(&Self::constant(false));
        facts.push(condition.text.clone());
        Self { facts, origins, ..condition }
    }

    /// The condition that it is not null.
    pub fn presence(self) -> Self {
        let (is_set, strict) = (!self.is_null(), self.guarded());
        Self { guards: strict.guards, origins: strict.origins, ..Self::constant(is_set) }.condition()
    }

    /// `self` is not null. Its guards stay.
    pub fn negated(self) -> Self {
        let flip = |end: &str, other: &str| Some(self.text.strip_suffix(end)?.to_owned() + other);
        let flipped = flip(" != null", " == null").or_else(|| flip(" == null", " != null"));
        let opposite = match (self.clone().unguarded().truth(), flipped) {
            (Some(holds), _) => Self::constant(!holds),
            (None, Some(text)) if self.binding == Comparison => Self::code(text, Comparison),
            _ if let Some(operand) = self.negated_reference() => Self::code(operand.to_owned(), Atom),
            _ => Self::code(format!("!{}", self.operand(Atom)), Unary),
        };
        Self { guards: self.guards, origins: self.origins, ..opposite }
    }

    /// The `var.x` of `!var.x`.
    fn negated_reference(&self) -> Option<&str> {
        let operand = self.text.strip_prefix('!').filter(|_| self.binding == Unary)?;
        let document = Document::parse_expression(operand).ok()?;
        document.expression()?.as_reference().map(|_| operand)
    }

    /// Both are conditions.
    pub fn and(self, other: Self) -> Self {
        let facts = [&self.facts[..], &other.facts].concat();
        Self { facts, ..self.join(other, "&&", And, false) }
    }

    pub fn or(self, other: Self) -> Self {
        self.join(other, "||", Or, true)
    }

    fn join(self, other: Self, operator: &str, binding: Precedence, decides: bool) -> Self {
        match (self.truth(), other.truth()) {
            (one, two) if one == Some(decides) || two == Some(decides) => Self::constant(decides),
            (Some(_), _) => other,
            (_, Some(_)) => self,
            _ => Self::code(format!("{} {operator} {}", self.operand(binding), other.operand(binding)), binding),
        }
    }

    /// This value, or `fallback` where it is null.
    pub fn or_default(self, fallback: Self) -> Self {
        match &fallback.constant {
            _ if self.is_null() => fallback,
            Some(Value::Null) => self,
            // `coalesce` also skips an empty string, so it does not serve for text.
            Some(Value::Bool(_) | Value::Number(_))
                if self.may_be_null && self.guards.is_empty() && fallback.guards.is_empty() =>
            {
                let text = format!("coalesce({}, {})", self.text, fallback.text);
                Self { origins: self.origins, ..Self::code(text, Atom) }
            }
            _ => self.guarded().or_else(&fallback.inlined()),
        }
    }

    /// Null where `condition` does not hold.
    pub fn only_where(mut self, condition: Self) -> Self {
        match condition.truth() {
            Some(true) => self,
            Some(false) => Self::null(),
            None => {
                self.guards.insert(0, condition);
                self
            }
        }
    }
}
