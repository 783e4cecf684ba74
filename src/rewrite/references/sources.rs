//! Which expressions an argument gets its value from, and which argument a reader gives its value to.

use super::Read;
use crate::hcl::{Block, Expr, ExprKind, Item, Step};

/// Functions that hand on one of their arguments, or the elements of those, unchanged.
const HANDING_ON: [&str; 10] =
    ["coalesce", "coalescelist", "compact", "concat", "distinct", "flatten", "one", "tolist", "toset", "try"];

/// The parts of `expr` that its value, or each of its elements, is picked from. Null and `""` are left out.
pub fn sources(expr: &Expr) -> Vec<&Expr> {
    let parts: Vec<&Expr> = match &expr.kind {
        _ if expr.is_null() || expr.as_text() == Some("") => Vec::new(),
        ExprKind::Wrapped(inner) => vec![inner],
        ExprKind::Conditional(parts) => parts[1..].iter().collect(),
        ExprKind::List(items) => items.iter().collect(),
        ExprKind::For(each) if each.key.is_none() => vec![&each.value],
        ExprKind::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("element", [list, _]) => vec![list],
            // The old way to read a resource with a `count` of 0 or 1.
            ("join", [separator, list]) if separator.as_text() == Some("") => vec![list],
            (name, _) if HANDING_ON.contains(&name) => arguments.iter().collect(),
            _ => return vec![expr],
        },
        ExprKind::Traversal(base, steps)
            if expr.as_reference().is_none() && steps.iter().all(|step| step.position().is_some()) =>
        {
            vec![base]
        }
        _ => return vec![expr],
    };
    parts.into_iter().flat_map(sources).collect()
}

/// The names in the `to` of an `import` block, without keys.
pub fn import_target(import: &Block) -> Vec<&str> {
    let Some((first, steps)) = import.body.value("to").and_then(Expr::as_reference) else { return Vec::new() };
    [first].into_iter().chain(steps.iter().filter_map(Step::attribute)).collect()
}

impl Read<'_> {
    /// The argument that gets the value unchanged, as `TYPE.PATH`. The id of an `import` block is `import.TYPE`.
    pub fn destination(&self) -> Option<String> {
        let (top, start) = (self.top_block()?, self.expr.span.start);
        let (mut block, mut names) = (top, Vec::from_iter(top.label(0)));
        let attribute = loop {
            match block.body.items.iter().find(|item| item.span().contains(&start))? {
                Item::Attribute(attribute) => break attribute,
                Item::Block(nested) => {
                    names.push(nested.name());
                    block = nested.content()?;
                }
            }
        };
        if !sources(&attribute.value).iter().any(|source| std::ptr::eq(*source, self.expr)) {
            return None;
        }
        match (top.kind.as_str(), &import_target(top)[..]) {
            ("resource" | "data", _) => Some(format!("{}.{}", names.join("."), attribute.name)),
            ("import", [.., kind, _]) if attribute.name == "id" => Some(format!("import.{kind}")),
            _ => None,
        }
    }
}
