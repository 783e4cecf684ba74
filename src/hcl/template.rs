//! Expressions that a rule pack gives as a pattern.

use ::hcl::Value::{self, Array, Object, String as Text};
use ::hcl::eval::{Context, Evaluate, Func, FuncArgs, FuncDef, ParamType};

use super::tokens::{Kind, tokenize};
use super::{is_identifier, quoted};

/// `expression` with each use of `variable` replaced by `operand`.
pub fn substitute(expression: &str, variable: &str, operand: &str) -> String {
    let mut text = expression.to_owned();
    let words = tokenize(expression)
        .into_iter()
        .rev()
        .filter(|token| token.kind == Kind::Word && expression[token.span.clone()] == *variable);
    for word in words.filter(|word| !expression[..word.span.start].ends_with('.')) {
        text.replace_range(word.span, operand);
    }
    text
}

/// The literal that a constant expression comes to.
pub fn fold(expression: &str) -> Option<String> {
    evaluate(expression).as_ref().map(constant_text)
}

/// `None` where the expression has a variable, or a function that is not among the few below.
pub fn evaluate(expression: &str) -> Option<Value> {
    evaluate_with(expression, Vec::new(), &[])
}

/// `functions` add to those below, or replace them.
pub fn evaluate_with(expression: &str, variables: Vec<(&str, Value)>, functions: &[(&str, Func)]) -> Option<Value> {
    let mut context = Context::new();
    for (name, function) in FUNCTIONS.iter().chain(functions) {
        context.declare_func(*name, FuncDef::builder().variadic_param(ParamType::Any).build(*function));
    }
    for (name, value) in variables {
        context.declare_var(name, value);
    }
    expression.parse::<::hcl::Expression>().ok()?.evaluate(&context).ok()
}

/// Each takes only the arguments for which it is sure to agree with Terraform.
macro_rules! function {
    ($($arguments:pat $(if $guard:expr)? => $result:expr),+) => {
        |arguments: FuncArgs| match &arguments[..] {
            $($arguments $(if $guard)? => Ok(Value::from($result)),)+
            _ => Err(String::new()),
        }
    };
}

const FUNCTIONS: [(&str, Func); 10] = [
    (
        "basename",
        function!([Text(path)] if !path.is_empty() && !path.ends_with('/') => path.rsplit('/').next().unwrap_or_default()),
    ),
    (
        "compact",
        function!([Array(items)] => items.iter().filter(|item| item.as_str() != Some("") && !item.is_null()).cloned().collect::<Value>()),
    ),
    ("contains", function!([Array(items), item] => items.contains(item))),
    (
        "length",
        function!([Array(items)] => items.len(), [Object(members)] => members.len(), [Text(text)] if text.is_ascii() => text.len()),
    ),
    ("lookup", function!([Object(members), Text(key), default] => members.get(key).unwrap_or(default).clone())),
    ("lower", function!([Text(text)] if text.is_ascii() => text.to_lowercase())),
    (
        "replace",
        function!([Text(text), Text(old), Text(new)] if !old.starts_with('/') || old.len() == 1 => text.replace(old, new)),
    ),
    (
        "split",
        function!([Text(separator), Text(text)] if !separator.is_empty() => text.split(separator).collect::<Value>()),
    ),
    (
        "tostring",
        function!([Text(text)] => text.as_str(), [value @ (Value::Number(_) | Value::Bool(_))] => value.to_string()),
    ),
    ("upper", function!([Text(text)] if text.is_ascii() => text.to_uppercase())),
];

pub fn constant_text(value: &Value) -> String {
    let member = |(key, value): (&String, &Value)| {
        format!(
            "{} = {}",
            if is_identifier(key) && key != "for" { key.clone() } else { quoted(key) },
            constant_text(value)
        )
    };
    match value {
        Text(text) => quoted(text),
        Array(items) => format!("[{}]", items.iter().map(constant_text).collect::<Vec<String>>().join(", ")),
        Object(members) if members.is_empty() => "{}".to_owned(),
        Object(members) => format!("{{ {} }}", members.iter().map(member).collect::<Vec<String>>().join(", ")),
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
