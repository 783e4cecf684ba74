//! Two questions about null, of which neither is the other's negation: is it ruled out, and does the code show it?

use super::environments::possible_values;
use super::required::refuses_null;
use super::scope::MAX_DEPTH;
use super::type_constraint::type_constraint;
use super::value::Value;
use crate::codebase::{File, Module};
use crate::hcl::{Expr, ExprKind, Step};

/// Functions that hand on a null from among their arguments, or from inside one.
const MAY_GIVE_NULL: &str = "element ephemeralasnull jsondecode lookup nonsensitive one sensitive tobool tolist tomap \
    tonumber toset tostring yamldecode";

/// False where that is not certain.
pub fn is_never_null(module: Module, file: File, expr: &Expr) -> bool {
    never_null(module, file, expr, 0)
}

/// Whether null is among the values that the code shows, a variable's default included.
pub fn shows_null(module: Module, file: File, expr: &Expr) -> bool {
    expr.is_null()
        || possible_values(module, file, expr).contains(&Value::Null)
        || alternatives(module, file, expr).any(|(file, expr)| shows_null(module, file, expr))
}

/// The same for an empty list or map.
pub fn shows_empty(module: Module, file: File, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::List(_) | ExprKind::Object(_) => expr.is_empty(),
        ExprKind::Wrapped(inner) => shows_empty(module, file, inner),
        _ => alternatives(module, file, expr).any(|(file, expr)| shows_empty(module, file, expr)),
    }
}

/// Where `expr` is a variable, that one's default.
pub fn default_of<'a>(module: Module<'a>, expr: &Expr) -> Option<(File<'a>, &'a Expr)> {
    let Some(("var", [step])) = expr.as_reference() else { return None };
    let declarations = module.blocks_named("variable", &[step.name()?]);
    declarations.filter_map(|(file, block)| Some((file, block.body.value("default")?))).last()
}

/// The results of a conditional, the fallback of a function, or the default of a variable.
fn alternatives<'a>(module: Module<'a>, file: File<'a>, expr: &'a Expr) -> impl Iterator<Item = (File<'a>, &'a Expr)> {
    let parts: &[Expr] = match &expr.kind {
        ExprKind::Conditional(parts) => &parts[1..],
        ExprKind::Call(name, all) if name == "try" || name == "lookup" => &all[all.len().saturating_sub(1)..],
        _ => &[],
    };
    // Terraform refuses a default that reads a variable, and it may lead back here.
    let default = default_of(module, expr).filter(|(_, default)| !reads_variable(default));
    parts.iter().map(move |part| (file, part)).chain(default)
}

fn reads_variable(expr: &Expr) -> bool {
    matches!(expr.as_reference(), Some(("var", _))) || expr.children().into_iter().any(reads_variable)
}

fn never_null(module: Module, file: File, expr: &Expr, depth: usize) -> bool {
    let holds = |expr: &Expr| never_null(module, file, expr, depth);
    let source = |expr: &Expr| file.source(&expr.span);
    match &expr.kind {
        ExprKind::Null => false,
        ExprKind::Wrapped(inner) => holds(inner),
        ExprKind::Conditional(parts) => {
            let [test, yes, no] = &**parts;
            let is_tested = |value: &Expr, operator: &str| source(test) == format!("{} {operator} null", source(value));
            (holds(yes) || is_tested(yes, "!=")) && (holds(no) || is_tested(no, "=="))
        }
        ExprKind::Call(name, arguments) if name == "try" => arguments.iter().all(holds),
        ExprKind::Call(name, _) => MAY_GIVE_NULL.split(' ').all(|known| known != name) && !name.contains("::"),
        ExprKind::Variable(_) | ExprKind::Traversal(..) => {
            let is_set = |value: &Value| value.constant().is_some_and(|it| !it.is_null());
            expr.as_reference().is_some_and(|(root, steps)| names_a_value(module, root, steps, depth))
                || type_constraint(module, file, expr).is_some_and(has_default)
                || possible_values(module, file, expr).iter().all(is_set)
        }
        _ => true,
    }
}

/// Terraform puts the default of an `optional` member in the place of null.
fn has_default(constraint: &Expr) -> bool {
    let is_value = |default: &&Expr| {
        !default.is_null() && !default.has_operator() && !matches!(default.kind, ExprKind::Wrapped(_))
    };
    constraint.is_call_to(&["optional"]) && constraint.children().get(1).is_some_and(is_value)
}

fn names_a_value(module: Module, root: &str, steps: &[Step], depth: usize) -> bool {
    let Some(name) = steps.last().and_then(Step::name) else { return false };
    match (root, steps.len()) {
        ("count" | "path" | "terraform", _) => true,
        ("var", 1) if refuses_null(module, name) => true,
        ("var", 1) => module.blocks_named("variable", &[name]).any(|(_, block)| {
            block.body.value("nullable").is_some_and(|flag| matches!(flag.kind, ExprKind::Bool(false)))
        }),
        ("local", 1) => {
            depth < MAX_DEPTH
                && module.local(name).is_some_and(|(file, value)| never_null(module, file, value, depth + 1))
        }
        // `each`, or a `dynamic` block's iterator.
        (_, 1) if root != "self" => name == "key",
        _ => {
            let is_resource = !module.users_of_type("resource", root).is_empty();
            // Deeper inside a data source, such as a remote state, anything may be null.
            let names = steps.iter().filter_map(Step::attribute).count();
            let is_random =
                root.starts_with("random_") && ["b64_std", "b64_url", "dec", "hex", "result"].contains(&name);
            (is_resource || (root == "data" && names == 3))
                && (["arn", "id", "identifier", "json", "name", "self_link"].contains(&name)
                    || (is_random && names == 2))
        }
    }
}
