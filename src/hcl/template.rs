//! Expressions that a rule pack gives as a pattern.

use ::hcl::Value;
use ::hcl::eval::{Context, Evaluate, FuncArgs, FuncDef, ParamType};

use super::tokens::{Kind, tokenize};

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

/// The literal that a constant expression comes to. Of Terraform's functions, only `split` and a plain `replace` are known.
pub fn fold(expression: &str) -> Option<String> {
    let replace = |arguments: FuncArgs| {
        let [text, old, new] = [0, 1, 2].map(|index| arguments[index].as_str().unwrap_or_default());
        if old.starts_with('/') {
            Err("a regular expression".to_owned())
        } else {
            Ok(Value::from(text.replace(old, new)))
        }
    };
    let mut context = Context::new();
    context.declare_func(
        "replace",
        FuncDef::builder().params([ParamType::String, ParamType::String, ParamType::String]).build(replace),
    );
    let split = |arguments: FuncArgs| {
        let [separator, text] = [0, 1].map(|index| arguments[index].as_str().unwrap_or_default());
        Ok(text.split(separator).collect::<Value>())
    };
    context.declare_func("split", FuncDef::builder().params([ParamType::String, ParamType::String]).build(split));
    literal(&expression.parse::<::hcl::Expression>().ok()?.evaluate(&context).ok()?)
}

fn literal(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(super::quoted(text)),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Array(items) => {
            Some(format!("[{}]", items.iter().map(literal).collect::<Option<Vec<String>>>()?.join(", ")))
        }
        _ => None,
    }
}
