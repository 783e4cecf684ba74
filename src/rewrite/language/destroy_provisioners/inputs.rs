//! The values that a provisioner or a connection reads from outside its resource.

use crate::codebase::File;
use crate::hcl::{Block, Expr, ExprKind, Step};

/// The settings of Terraform's provisioners that take a list or a map.
const COLLECTIONS: [&str; 4] = ["environment", "inline", "interpreter", "scripts"];

/// An expression whose value can be stored by itself.
pub struct Input<'a> {
    pub expr: &'a Expr,
    /// The setting that it is part of.
    pub setting: &'a str,
    pub is_collection: bool,
    /// It names a file, which is read when the provisioner runs.
    pub is_path: bool,
}

/// In the order of the blocks. `with_self` is for blocks that leave their resource.
pub fn find<'a>(file: File, blocks: &[&'a Block], with_self: bool) -> Vec<Input<'a>> {
    let mut found = Vec::new();
    for block in blocks {
        for setting in block.body.attributes().filter(|it| !["when", "on_failure"].contains(&it.name.as_str())) {
            let is_collection = COLLECTIONS.contains(&setting.name.as_str());
            let whole = Input { expr: &setting.value, setting: &setting.name, is_collection, is_path: false };
            collect(file, whole, with_self, &mut found);
        }
        found.extend(find(file, &block.body.blocks().collect::<Vec<&Block>>(), with_self));
    }
    found
}

/// Literal text stays in the provisioner.
fn collect<'a>(file: File, input: Input<'a>, with_self: bool, found: &mut Vec<Input<'a>>) {
    let (expr, setting) = (input.expr, input.setting);
    if outside_references(expr, with_self).is_empty() {
        return;
    }
    let parts: Vec<&Expr> = match &expr.kind {
        ExprKind::Wrapped(inner) => return collect(file, Input { expr: inner, ..input }, with_self, found),
        ExprKind::Template(parts) if !file.source(&expr.span).contains("%{") => parts.iter().collect(),
        ExprKind::List(items) => items.iter().collect(),
        ExprKind::Object(members) if members.iter().all(|(key, _)| key.as_text().is_some()) => {
            members.iter().map(|(_, value)| value).collect()
        }
        ExprKind::Call(function, path) if function == "file" => path.iter().collect(),
        _ => return found.push(input),
    };
    let is_path = input.is_path || expr.is_call_to(&["file"]);
    for expr in parts {
        collect(file, Input { expr, setting, is_collection: false, is_path }, with_self, found);
    }
}

/// The references in `expr` that Terraform refuses on destroy.
pub fn outside_references(expr: &Expr, with_self: bool) -> Vec<(&str, &[Step])> {
    let (mut references, mut bound) = (Vec::new(), Vec::new());
    expr.walk(&mut |part| match &part.kind {
        ExprKind::For(each) => bound.extend(each.names()),
        ExprKind::Traversal(..) => references.extend(part.as_reference()),
        _ => {}
    });
    references.retain(|(root, steps)| match *root {
        "count" | "path" | "terraform" => false,
        "each" => steps.first().and_then(Step::name) != Some("key"),
        "self" => with_self,
        root => !bound.contains(&root),
    });
    references
}
