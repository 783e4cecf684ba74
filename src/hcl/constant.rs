//! Evaluates expressions whose inputs are all known, with hcl-rs, and writes values as HCL.

use ::hcl::Value::{self, Array, Object, String as Text};
use ::hcl::eval::{Context, Evaluate, Func, FuncDef, ParamType};
use itertools::Itertools;

use super::{is_identifier, quoted};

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

/// The functions that `$call` has, for [`evaluate_with`]. hcl-rs does not tell a function its own name.
macro_rules! functions {
    ($call:ident: $($name:literal)+) => {
        [$(($name, |arguments: ::hcl::eval::FuncArgs| $call($name, &arguments).ok_or_else(String::new))),+]
    };
}
pub(crate) use functions;

const FUNCTIONS: [(&str, Func); 12] = functions!(call: "basename" "compact" "contains" "length" "lookup" "lower" "replace" "split" "title" "tostring" "trimsuffix" "upper");

/// Each function takes only the arguments for which it is sure to agree with Terraform.
fn call(function: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (function, arguments) {
        ("basename", [Text(path)]) if !path.is_empty() && !path.ends_with('/') => path.rsplit('/').next()?.into(),
        ("compact", [Array(items)]) => {
            items.iter().filter(|it| it.as_str() != Some("") && !it.is_null()).cloned().collect()
        }
        ("contains", [Array(items), item]) => items.contains(item).into(),
        ("length", [Array(items)]) => items.len().into(),
        ("length", [Object(members)]) => members.len().into(),
        ("length", [Text(text)]) if text.is_ascii() => text.len().into(),
        ("lookup", [Object(members), Text(key), default]) => members.get(key).unwrap_or(default).clone(),
        ("lower", [Text(text)]) if text.is_ascii() => text.to_lowercase().into(),
        ("replace", [Text(text), Text(old), Text(new)]) if !old.starts_with('/') || old.len() == 1 => {
            text.replace(old, new).into()
        }
        ("split", [Text(separator), Text(text)]) if !separator.is_empty() => text.split(separator).collect(),
        ("title", [Text(word)]) if word.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            (word.get(..1)?.to_uppercase() + &word[1..]).into()
        }
        ("tostring", [text @ Text(_)]) => text.clone(),
        ("tostring", [value @ (Value::Number(_) | Value::Bool(_))]) => value.to_string().into(),
        ("trimsuffix", [Text(text), Text(end)]) => text.strip_suffix(end.as_str()).unwrap_or(text).into(),
        ("upper", [Text(text)]) if text.is_ascii() => text.to_uppercase().into(),
        _ => return None,
    })
}

pub fn constant_text(value: &Value) -> String {
    let member = |(key, value): (&String, &Value)| {
        let key = if is_identifier(key) && key != "for" { key.clone() } else { quoted(key) };
        format!("{key} = {}", constant_text(value))
    };
    match value {
        Text(text) => quoted(text),
        Array(items) => format!("[{}]", items.iter().map(constant_text).join(", ")),
        Object(members) if members.is_empty() => "{}".to_owned(),
        Object(members) => format!("{{ {} }}", members.iter().map(member).join(", ")),
        Value::Null | Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
