//! The variables that a module cannot be planned without: null in one of them is an error, whatever the others are.

use rustc_hash::FxHashSet;

use crate::codebase::{Module, is_override};
use crate::hcl::{BinaryOperator, Block, Expr, ExprKind};

/// Functions that fail on null in any place.
const REFUSE_NULL: &str = "basename cidrhost cidrsubnet concat join keys length lower regex regexall replace split \
    substr title trimprefix trimspace trimsuffix upper values";

type Names = FxHashSet<String>;

pub fn refuses_null(module: Module, variable: &str) -> bool {
    module.codebase.remember("variables that refuse null", module.dir.to_owned(), || find(module)).contains(variable)
}

fn find(module: Module) -> Names {
    let mut names = Names::default();
    // An override file may replace any expression.
    if module.is_0_11() || module.outline.code_files().any(|path| is_override(path)) {
        return names;
    }
    for (_, block) in module.files().flat_map(|file| file.blocks()) {
        match block.kind.as_str() {
            "locals" => block.body.attributes().for_each(|local| add_from(&local.value, &mut names)),
            "resource" | "data" | "module" | "output" => add_from_block(block, &mut names),
            "variable" => {
                for condition in block.body.blocks_of("validation").filter_map(|it| it.body.value("condition")) {
                    add_from_condition(condition, &mut names);
                }
            }
            _ => {}
        }
    }
    names
}

fn add_from_block(block: &Block, names: &mut Names) {
    // A block that is repeated may have no instance to evaluate.
    if let Some(repetition) = block.body.value("for_each") {
        return add_operand(repetition, names);
    } else if let Some(count) = block.body.value("count") {
        return add_from(count, names);
    }
    for attribute in block.body.attributes() {
        add_from(&attribute.value, names);
    }
    let is_planned = |nested: &&Block| !["lifecycle", "provisioner", "connection"].contains(&nested.name());
    for nested in block.body.blocks().filter(is_planned) {
        add_from_block(nested, names);
    }
}

/// `condition` must hold.
fn add_from_condition(condition: &Expr, names: &mut Names) {
    match &condition.kind {
        ExprKind::Binary(BinaryOperator::And, sides) => sides.iter().for_each(|side| add_from_condition(side, names)),
        ExprKind::Binary(BinaryOperator::NotEq, sides) if sides[1].is_null() => add_operand(&sides[0], names),
        ExprKind::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("can", [tried]) => add_from(tried, names),
            ("contains", [list, value])
                if list.as_list().is_some_and(|it| it.iter().all(|it| it.as_text().is_some())) =>
            {
                add_operand(value, names);
            }
            _ => add_from(condition, names),
        },
        _ => add_from(condition, names),
    }
}

/// `expr` is always evaluated.
fn add_from(expr: &Expr, names: &mut Names) {
    match &expr.kind {
        ExprKind::Conditional(parts) => add_operand(&parts[0], names),
        ExprKind::For(each) => add_operand(&each.collection, names),
        ExprKind::Unary(_, operand) => add_operand(operand, names),
        // The first two may drop an operand's error. A string's parts may lie in a directive.
        ExprKind::Binary(BinaryOperator::And | BinaryOperator::Or, _) => {}
        ExprKind::Template(parts) => parts.iter().take(1).for_each(|first| add_operand(first, names)),
        ExprKind::Call(name, _) if name.starts_with("try") || name == "can" => {}
        ExprKind::Call(name, arguments) if REFUSE_NULL.split_whitespace().any(|known| known == name) => {
            arguments.iter().for_each(|argument| add_operand(argument, names));
        }
        ExprKind::Binary(operator, sides) if !matches!(operator, BinaryOperator::Eq | BinaryOperator::NotEq) => {
            sides.iter().for_each(|side| add_operand(side, names));
        }
        _ => expr.for_each_child(|child| add_from(child, names)),
    }
}

/// `expr` is always evaluated, and must not be null.
fn add_operand(expr: &Expr, names: &mut Names) {
    match (&expr.kind, expr.as_reference()) {
        (ExprKind::Wrapped(inner), _) => add_operand(inner, names),
        (_, Some(("var", [name]))) => names.extend(name.name().map(str::to_owned)),
        _ => add_from(expr, names),
    }
}
