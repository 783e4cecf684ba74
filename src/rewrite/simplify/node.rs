//! An expression that can be taken apart and put together. It keeps the text that it was read from.

use ::hcl::Value;

use crate::hcl::{Document, Expr, ExprKind, Span, UnaryOperator, constant_text, evaluate};

#[derive(Clone, Debug)]
pub struct Node {
    pub form: Form,
    pub parts: Vec<Node>,
    /// The text before, between and after its parts. Without it, it is written as `terraform fmt` would.
    pub written: Option<Vec<String>>,
    /// False where the code had it before the rules ran. Its parts say so for themselves.
    pub is_generated: bool,
    /// It holds a comment, a heredoc, or a line break that only the brackets around it allow. So it cannot move.
    pub is_fixed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Literal(String),
    Reference(String),
    /// An object's key, a heredoc, or a string with a directive.
    Opaque(String),
    /// The text around the interpolations.
    Template(Vec<String>),
    List,
    /// Its parts are keys and values in turn.
    Object,
    Parentheses,
    Call(String),
    /// What follows a value that is no variable, such as `[0]` and `.id`.
    Steps(Vec<String>),
    Conditional,
    Not,
    Minus,
    Binary(&'static str),
    /// Its parts are the collection, any key, the value and any condition.
    For {
        names: Vec<String>,
        has_key: bool,
        is_grouping: bool,
    },
}

impl Node {
    pub fn new(form: Form, parts: Vec<Self>) -> Self {
        let is_fixed = parts.iter().any(|part| part.is_fixed);
        Self { form, parts, written: None, is_generated: true, is_fixed }
    }

    pub fn leaf(form: Form) -> Self {
        Self { is_generated: false, ..Self::new(form, Vec::new()) }
    }

    pub fn literal(value: impl Into<Value>) -> Self {
        Self::leaf(Form::Literal(constant_text(&value.into())))
    }

    pub fn conditional(test: Self, yes: Self, no: Self) -> Self {
        Self::new(Form::Conditional, vec![test, yes, no])
    }

    pub fn binary(left: Self, operator: &'static str, right: Self) -> Self {
        Self::new(Form::Binary(operator), vec![left, right])
    }

    pub fn call(function: &str, arguments: Vec<Self>) -> Self {
        Self::new(Form::Call(function.to_owned()), arguments)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let document = Document::parse_expression(text).ok()?;
        Some(Self::read(&document, document.expression()?))
    }

    /// All but its leaves count as generated.
    pub fn read(document: &Document, expr: &Expr) -> Self {
        let text = document.source(&expr.span);
        let has_comment = !document.comments_in(&expr.span).is_empty();
        let leaf = |form: Form| Self { is_fixed: text.contains('\n') || has_comment, ..Self::leaf(form) };
        let mut children = expr.children();
        let form = match &expr.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {
                return leaf(Form::Literal(text.to_owned()));
            }
            ExprKind::Traversal(base, steps) if expr.as_reference().is_none() => {
                children = vec![base];
                Form::Steps(steps.iter().map(|step| document.source(&step.span).trim().to_owned()).collect())
            }
            ExprKind::Variable(_) | ExprKind::Traversal(..) => return leaf(Form::Reference(text.to_owned())),
            ExprKind::Template(_) if text.starts_with("<<") || text.contains("%{") => {
                return leaf(Form::Opaque(text.to_owned()));
            }
            ExprKind::Wrapped(_) if text.starts_with('(') => Form::Parentheses,
            ExprKind::Template(_) | ExprKind::Wrapped(_) => Form::Template(around(document, &expr.span, &children)),
            ExprKind::List(_) => Form::List,
            ExprKind::Object(_) => Form::Object,
            ExprKind::Call(name, _) => Form::Call(name.clone()),
            ExprKind::Conditional(_) => Form::Conditional,
            ExprKind::Unary(UnaryOperator::Not, _) => Form::Not,
            ExprKind::Unary(UnaryOperator::Neg, _) => Form::Minus,
            ExprKind::Binary(operator, _) => Form::Binary(operator.as_str()),
            ExprKind::For(each) => Form::For {
                names: each.names().map(str::to_owned).collect(),
                has_key: each.key.is_some(),
                is_grouping: each.grouping,
            },
        };
        let mut parts = Vec::new();
        for (at, child) in children.iter().enumerate() {
            let is_key = form == Form::Object && at % 2 == 0;
            let key = || Self::leaf(Form::Opaque(document.source(&child.span).to_owned()));
            parts.push(if is_key { key() } else { Self::read(document, child) });
        }
        let mut node = Self { written: Some(around(document, &expr.span, &children)), ..Self::new(form, parts) };
        let has_brackets = matches!(node.form, Form::List | Form::Object | Form::Call(_) | Form::For { .. });
        node.is_fixed |= has_comment || (node.has_own_lines() && !has_brackets);
        node
    }

    /// Whether it has a line break outside its parts.
    pub fn has_own_lines(&self) -> bool {
        self.written.iter().flatten().any(|text| text.contains('\n'))
    }

    pub fn has_generated(&self) -> bool {
        self.is_generated || self.parts.iter().any(Self::has_generated)
    }

    /// Without the parentheses around it.
    pub fn bare(&self) -> &Self {
        if self.form == Form::Parentheses { self.parts[0].bare() } else { self }
    }

    /// For a new place, where it gets the parentheses that it needs.
    pub fn moved(&self) -> Self {
        if self.is_fixed { self.clone() } else { self.bare().clone() }
    }

    /// The same parts, without the text that stood around them.
    pub fn anew(&self) -> Self {
        Self::new(self.form.clone(), self.parts.iter().map(Self::moved).collect())
    }

    /// Whatever their layout.
    pub fn is_same(&self, other: &Self) -> bool {
        let (one, other) = (self.bare(), other.bare());
        one.form == other.form
            && one.parts.len() == other.parts.len()
            && one.parts.iter().zip(&other.parts).all(|(one, other)| one.is_same(other))
    }

    pub fn as_literal(&self) -> Option<&str> {
        if let Form::Literal(text) = &self.bare().form { Some(text) } else { None }
    }

    pub fn as_reference(&self) -> Option<&str> {
        if let Form::Reference(text) = &self.bare().form { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.as_literal()?.parse().ok()
    }

    pub fn is_null(&self) -> bool {
        self.as_literal() == Some("null")
    }

    /// `[]` or `{}`.
    pub fn is_empty(&self) -> bool {
        matches!(self.bare().form, Form::List | Form::Object) && self.bare().parts.is_empty()
    }

    pub fn parts_as(&self, form: &Form) -> Option<&[Self]> {
        (self.bare().form == *form).then_some(&self.bare().parts)
    }

    pub fn arguments_of(&self, function: &str) -> Option<&[Self]> {
        matches!(&self.bare().form, Form::Call(name) if name == function).then_some(&self.bare().parts)
    }

    /// Its arguments may fail.
    pub fn catches_errors(&self) -> bool {
        matches!(&self.form, Form::Call(name) if ["try", "try...", "can"].contains(&name.as_str()))
    }

    /// The value of a literal, or of a list or an object of such.
    pub fn constant(&self) -> Option<Value> {
        if self.is_constant() { evaluate(&self.on_one_line()) } else { None }
    }

    pub fn is_constant(&self) -> bool {
        match &self.form {
            Form::Literal(_) => true,
            Form::List | Form::Parentheses => self.parts.iter().all(Self::is_constant),
            Form::Object => self.parts.chunks(2).all(|member| member[0].is_plain_key() && member[1].is_constant()),
            _ => false,
        }
    }

    pub fn is_plain_key(&self) -> bool {
        matches!(&self.form, Form::Opaque(key) if !key.contains(['(', '{', '[', '?']) && (key.starts_with('"') || !key.contains('.')))
    }

    /// Itself, and all inside it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.parts.iter().flat_map(Self::all)).collect()
    }

    /// Itself, and the parts whose errors are its own. From Terraform 1.12, `&&` and `||` may drop an operand's.
    pub fn always_evaluated(&self) -> Vec<&Self> {
        let parts = match self.form {
            Form::Conditional | Form::For { .. } => &self.parts[..1],
            Form::Binary("&&" | "||") => &[],
            _ if self.catches_errors() => &[],
            _ => &self.parts[..],
        };
        [self].into_iter().chain(parts.iter().flat_map(Self::always_evaluated)).collect()
    }

    /// With `new` for each `old`, except inside `try`, and in a loop, where its names may mean something else.
    pub fn replaced(&self, old: &Self, new: &Self) -> Self {
        if self.is_same(old) && !self.is_fixed {
            return new.clone();
        }
        let mut node = self.clone();
        for (at, part) in node.parts.iter_mut().enumerate() {
            if !self.hides_part(at) {
                *part = part.replaced(old, new);
            }
        }
        node
    }

    /// Whether the part means what it does only in its place.
    pub fn hides_part(&self, at: usize) -> bool {
        self.catches_errors() || (matches!(self.form, Form::For { .. }) && at > 0)
    }

    /// The test that holds where this one does not.
    pub fn opposite(&self) -> Self {
        let test = self.bare();
        let with = |operator| Self::new(Form::Binary(operator), test.parts.iter().map(Self::moved).collect());
        let tests_length = || test.parts[0].arguments_of("length").is_some() && test.parts[1].as_literal() == Some("0");
        match test.form {
            _ if self.is_fixed => Self::new(Form::Not, vec![self.clone()]),
            Form::Not => test.parts[0].moved(),
            Form::Binary(">") if tests_length() => with("=="),
            Form::Binary("==") if tests_length() => with(">"),
            Form::Binary("==") => with("!="),
            Form::Binary("!=") => with("=="),
            _ => Self::new(Form::Not, vec![test.clone()]),
        }
    }

    /// For `x == null` and `x != null`: that `x`, and whether the test holds where it is null.
    pub fn as_null_test(&self) -> Option<(&Self, bool)> {
        match (&self.bare().form, &self.bare().parts[..]) {
            (Form::Binary(operator @ ("==" | "!=")), [value, null] | [null, value]) if null.is_null() => {
                Some((value, *operator == "=="))
            }
            _ => None,
        }
    }
}

fn around(document: &Document, whole: &Span, children: &[&Expr]) -> Vec<String> {
    let (mut texts, mut cursor) = (Vec::new(), whole.start);
    for child in children {
        texts.push(document.text[cursor..child.span.start].to_owned());
        cursor = child.span.end;
    }
    texts.push(document.text[cursor..whole.end].to_owned());
    texts
}
