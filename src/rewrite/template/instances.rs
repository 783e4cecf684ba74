//! A resource's `count` or `for_each`, and loops over its instances.

use super::iterator::{mentions, over, unused};
use super::scope::Scope;
use super::term::Precedence::{Arithmetic, Atom, Or};
use super::term::Term;
use crate::hcl::{Document, Expr, ExprKind, rebind};

#[derive(Clone)]
pub enum Instances {
    One,
    Count(Term),
    ForEach(Term),
}

impl Instances {
    pub fn of(scope: &Scope) -> Self {
        match ["count", "for_each"].map(|name| scope.top.body.value(name).map(|expr| scope.written(expr))) {
            [Some(count), _] => Self::Count(count),
            [_, Some(collection)] => Self::ForEach(collection),
            _ => Self::One,
        }
    }

    /// The `count` or `for_each` argument.
    pub fn line(&self) -> Option<String> {
        match self {
            Self::One => None,
            Self::Count(count) => Some(format!("count = {}", count.text)),
            Self::ForEach(collection) => Some(format!("for_each = {}", collection.text)),
        }
    }

    /// What picks the same instance of another resource, from inside this one.
    pub fn index(&self) -> &'static str {
        match self {
            Self::One => "",
            Self::Count(_) => "[count.index]",
            Self::ForEach(_) => "[each.key]",
        }
    }

    /// Those instances for which `condition` holds. They keep their keys, so `count` may turn into `for_each`.
    pub fn only_where(&self, condition: &Term) -> Self {
        let test = &condition.text;
        let code = |text: String| Term::code(text, Atom);
        match self {
            _ if condition.truth().is_some() => self.clone(),
            Self::One => Self::Count(Term::choice(condition, &Term::constant(1), &Term::constant(0))),
            Self::Count(count) if !mentions(test, "count") => Self::Count(counted_where(count, condition)),
            Self::Count(_) | Self::ForEach(_) => {
                let value = if matches!(self, Self::Count(_)) { "count.index" } else { "each.value" };
                let (head, [key, value, test]) = self.looped([self.key(), value, test]);
                Self::ForEach(code(format!("{{ {head} : {key} => {value} if {test} }}")))
            }
        }
    }

    /// Text from inside `earlier`, for use inside these instances.
    pub fn adapted(&self, earlier: &Self, text: &str) -> String {
        match (earlier, self) {
            (Self::Count(_), Self::ForEach(_)) => rebind(text, "count", &[("index", "each.value")]),
            _ => text.to_owned(),
        }
    }

    pub fn key(&self) -> &'static str {
        self.index().trim_matches(['[', ']'])
    }

    /// The start of a `for` expression over the instances, and the texts as they read inside it.
    pub fn looped<const N: usize>(&self, texts: [&str; N]) -> (String, [String; N]) {
        match self {
            Self::One => (String::new(), texts.map(str::to_owned)),
            Self::Count(count) => {
                let name = unused("index", &texts);
                let texts = texts.map(|text| rebind(text, "count", &[("index", &name)]));
                (format!("for {name} in range({})", count.text), texts)
            }
            Self::ForEach(collection) => {
                let (names, texts) = over("each", texts);
                (format!("for {names} in {}", collection.operand(Or)), texts)
            }
        }
    }

    /// A list or a map, by instance key, of what `value` is inside each instance.
    pub fn collected(&self, value: &str) -> String {
        match self {
            Self::One => format!("[{value}]"),
            Self::Count(count) if let Some(test) = switch_of(count) => {
                format!("{test} ? [{}] : []", rebind(value, "count", &[("index", "0")]))
            }
            Self::Count(_) => {
                let (head, [value]) = self.looped([value]);
                format!("[{head} : {value}]")
            }
            Self::ForEach(_) => {
                let (head, [key, value]) = self.looped(["each.key", value]);
                format!("{{ {head} : {key} => {value} }}")
            }
        }
    }
}

/// The test of a count that is 1 where it holds, and otherwise 0.
fn switch_of(count: &Term) -> Option<String> {
    let document = Document::parse_expression(&count.text).ok()?;
    let ExprKind::Conditional(parts) = &document.expression()?.kind else { return None };
    let [test, yes, no] = parts.each_ref().map(|part| document.source(&part.span));
    ((yes, no) == ("1", "0")).then(|| test.to_owned())
}

/// The condition may be an error where the count is zero, so that is tested first.
fn counted_where(count: &Term, condition: &Term) -> Term {
    let (zero, code) = (Term::constant(0), |text: &str| Term::code(text.to_owned(), Or));
    if let Ok(document) = Document::parse_expression(&count.text)
        && let Some(Expr { kind: ExprKind::Conditional(parts), .. }) = document.expression()
    {
        let [test, yes, no] = parts.each_ref().map(|part| code(document.source(&part.span)));
        if parts[2].is_zero() {
            return Term::choice(&test, &Term::choice(condition, &yes, &zero), &zero);
        } else if parts[1].is_zero() {
            return Term::choice(&test, &zero, &Term::choice(condition, &no, &zero));
        }
    }
    let plain = Term::choice(condition, count, &zero);
    let has_any = code(&format!("{} > 0", count.operand(Arithmetic)));
    if count.constant.is_some() { plain } else { Term::choice(&has_any, &plain, &zero) }
}
