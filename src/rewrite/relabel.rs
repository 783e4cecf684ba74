//! Points references at a resource's new type.

use super::changes::Changes;
use crate::hcl::{Body, Expr, Span, Step};

pub struct Relabel {
    pub dir: String,
    pub is_data: bool,
    pub name: String,
    pub from: String,
    pub to: String,
    /// Where given, only the readers of these outputs move.
    pub outputs: Option<Vec<String>>,
}

impl Relabel {
    pub fn apply(&self, changes: &mut Changes) {
        for file in changes.module.files() {
            // These name what the state holds.
            let blocks = file.document.body.blocks().filter(|block| block.kind != "moved" && block.kind != "removed");
            let mut found = Vec::new();
            blocks.for_each(|block| self.in_body(&block.body, &mut found));
            found.into_iter().for_each(|span| changes.edits(file).replace(span, &self.to));
        }
    }

    fn in_body(&self, body: &Body, found: &mut Vec<Span>) {
        for attribute in body.attributes() {
            // In `depends_on`, the quotes of 0.11 are still accepted.
            let quoted = attribute.value.as_list().filter(|_| attribute.name == "depends_on" && self.outputs.is_none());
            let address = format!("{}{}.{}", if self.is_data { "data." } else { "" }, self.from, self.name);
            for entry in quoted.unwrap_or_default().iter().filter(|entry| entry.as_text() == Some(&address)) {
                let end = entry.span.end - self.name.len() - 2;
                found.push(end - self.from.len()..end);
            }
            self.in_expression(&attribute.value, found);
        }
        body.blocks().for_each(|block| self.in_body(&block.body, found));
    }

    fn in_expression(&self, expr: &Expr, found: &mut Vec<Span>) {
        found.extend(self.type_in(expr));
        expr.children().into_iter().for_each(|child| self.in_expression(child, found));
    }

    /// Where a reference that moves names the type.
    pub fn type_in(&self, expr: &Expr) -> Option<Span> {
        let (end, steps) = match expr.as_reference()? {
            ("data", [kind, rest @ ..]) if self.is_data && kind.name()? == self.from => (kind.span.end, rest),
            (root, steps) if !self.is_data && root == self.from => (expr.span.start + root.len(), steps),
            _ => return None,
        };
        let is_attribute = |step: &&Step| step.index().is_none() && step.name().is_some();
        let output = steps.iter().skip(1).find(is_attribute).and_then(Step::name);
        let is_wanted =
            self.outputs.as_ref().is_none_or(|outputs| outputs.iter().any(|name| Some(name.as_str()) == output));
        (steps.first()?.name()? == self.name && is_wanted).then(|| end - self.from.len()..end)
    }
}
