//! Compares an argument's value with literals, and writes its new value in the language of its file.

use crate::codebase::{File, Module, Value, default_of, is_never_null, possible_values};
use crate::hcl::{Document, Expr, ExprKind, constant_text, evaluate, substitute};

/// `mapping` is an expression in which `old` is the value, and `written` is that value's text.
/// Null means "not set", and must stay so.
pub fn mapped(module: Module, file: File, mapping: &str, value: &Expr, written: &str) -> String {
    let document = file.document;
    let (value, inner) = match &value.kind {
        ExprKind::Wrapped(inner) if document.is_legacy() => (&**inner, written[3..written.len() - 2].trim()),
        _ => (value, written),
    };
    let operand = match value.kind {
        ExprKind::Null => return written.to_owned(),
        _ if value.has_operator() => format!("({inner})"),
        _ => inner.to_owned(),
    };
    let expression = substitute(mapping, "old", &operand);
    match value.kind {
        ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) if let Some(constant) = evaluate(&expression) => {
            constant_text(&constant)
        }
        _ if document.is_legacy() => as_0_11(&expression),
        _ if is_never_null(module, file, value) => expression,
        _ => format!("{operand} == null ? null : ({expression})"),
    }
}

/// A reference or a call as the value of an argument.
pub fn expression(document: &Document, modern: &str) -> String {
    if document.is_legacy() { as_0_11(modern) } else { modern.to_owned() }
}

/// 0.11 needs brackets to know that a value which comes later is a list.
fn as_0_11(expression: &str) -> String {
    match expression {
        _ if expression.starts_with('"') => expression.to_owned(),
        _ if expression.starts_with("split(") => format!("[\"${{{expression}}}\"]"),
        _ => format!("\"${{{expression}}}\""),
    }
}

/// Whether `value` is one of the `literals`, in any spelling that Terraform converts to it.
pub fn is_one_of(value: &Expr, literals: &[String]) -> bool {
    let Some(written) = literal(value) else { return false };
    literals.iter().any(|literal| {
        *literal == written || matches!((literal.as_str(), written.as_str()), ("true", "1") | ("false", "0"))
    })
}

pub fn literal(value: &Expr) -> Option<String> {
    match &value.kind {
        ExprKind::Bool(value) => Some(value.to_string()),
        ExprKind::Number(text) | ExprKind::Text(text) => Some(text.clone()),
        ExprKind::Wrapped(inner) => literal(inner),
        _ => None,
    }
}

/// Whether the code shows one of the `literals` among its values, a variable's default included.
pub fn may_be(module: Module, file: File, value: &Expr, literals: &[String]) -> bool {
    let inner = if let ExprKind::Wrapped(inner) = &value.kind { inner } else { value };
    let is_listed = |value: &Value| matches!(value, Value::Text(text) if literals.contains(text));
    let is_result = |part: &Expr| is_one_of(part, literals) || may_be(module, file, part, literals);
    // The last of two arguments to `lookup` is a key, which is never empty.
    let is_fallback = |part: &Expr| part.as_text() == Some("") && is_result(part);
    !literals.is_empty()
        && (default_of(module, inner).is_some_and(|(_, default)| is_one_of(default, literals))
            || possible_values(module, file, value).iter().any(is_listed)
            || matches!(&inner.kind, ExprKind::Conditional(parts) if parts[1..].iter().any(is_result))
            || matches!(&inner.kind, ExprKind::Call(_, arguments)
                if inner.is_call_to(&["lookup", "try"]) && arguments.last().is_some_and(is_fallback)))
}

/// It must end its line, so nothing can be put around it.
pub fn is_heredoc(document: &Document, value: &Expr) -> bool {
    document.source(&value.span).starts_with("<<")
}
