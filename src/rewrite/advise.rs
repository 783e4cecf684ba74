//! Reports what a rule cannot, or need not, rewrite.

use super::pack::{Advice, Subject};
use super::pass::{Era, Pass, address};
use super::reads;
use crate::finding::{code, code_list};
use crate::hcl::{Block, Expr, ExprKind, Item};

pub fn advise(pass: &mut Pass, subject: &Subject, advice: &Advice) {
    if advice.stays_valid && pass.era == Era::New {
        return;
    }
    for (file, block) in subject.blocks(pass.module, pass.provider) {
        for path in &advice.set {
            for item in items_at(block, path).into_iter().filter(|item| advice.concerns(item)) {
                let message = format!("{} sets {}.", address(block), code(path.join(".")));
                pass.advise(file.place(&item.span()), advice.outcome, message, &advice.remedy);
            }
        }
        let unset: Vec<&String> =
            advice.unset.iter().filter(|name| block.body.items.iter().all(|item| item.name() != *name)).collect();
        if !unset.is_empty() {
            let message = format!("{} leaves {} unset.", address(block), code_list(unset));
            pass.advise(file.place(&block.span), advice.outcome, message, &advice.remedy);
        }
    }
    for path in &advice.read {
        for read in reads::find(pass.module, pass.provider, subject, path).reads {
            let message =
                format!("{} reads {}.", code(read.file.document.source(&read.expr.span)), code(path.join(".")));
            pass.advise(read.file.place(&read.expr.span), advice.outcome, message, &advice.remedy);
        }
    }
}

fn items_at<'a>(block: &'a Block, path: &[String]) -> Vec<&'a Item> {
    let [name, rest @ ..] = path else { return Vec::new() };
    let named = block.body.items.iter().filter(|item| item.name() == name);
    if rest.is_empty() {
        return named.collect();
    }
    let nested = block.body.blocks().filter(|nested| nested.name() == name).filter_map(Block::content);
    nested.flat_map(|content| items_at(content, rest)).collect()
}

impl Advice {
    fn concerns(&self, item: &Item) -> bool {
        match item {
            Item::Attribute(attribute) => self.matches(&attribute.value),
            Item::Block(_) => self.matching.is_none(),
        }
    }

    fn matches(&self, value: &Expr) -> bool {
        let Some(pattern) = &self.matching else { return true };
        match &value.kind {
            ExprKind::Text(text) => pattern.is_match(text),
            ExprKind::List(items) => items.iter().any(|item| self.matches(item)),
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) => false,
            _ => self.or_unknown,
        }
    }
}
