//! Reports what a rule cannot, or need not, rewrite.

use super::pack::{Advice, Operation, Stage, Subject};
use super::pass::{Era, Pass, address};
use super::reads::{self, Read};
use super::template::{Certainty, Scope};
use crate::codebase::File;
use crate::finding::{Outcome, code, code_list};
use crate::hcl::{Block, Expr, ExprKind, Item};

pub fn advise(pass: &mut Pass, subject: &Subject, advice: &Advice) {
    if advice.stays_valid && pass.era == Era::New {
        return;
    }
    for (file, block) in subject.blocks(pass.module, pass.provider) {
        if advice
            .when
            .as_ref()
            .is_some_and(|when| when.certainty(&Scope::new(pass.module, file, block, block)) == Certainty::Fails)
        {
            continue;
        }
        if advice.declared {
            pass.advise(
                file.place(&block.span),
                advice.outcome,
                format!(
                    "{} {}.",
                    address(block),
                    match pass.stage() {
                        _ if advice.stays_valid => "now behaves differently",
                        _ if advice.when.is_some() => "may need a change",
                        Stage::Cleanup => "is of a type that is deprecated",
                        _ => "is of a type that is gone",
                    }
                ),
                &advice.remedy,
            );
        }
        let has_all = advice.set.iter().all(|path| !block.items_at(path).is_empty());
        for path in advice.set.iter().take(if advice.together { usize::from(has_all) } else { usize::MAX }) {
            for (_, item) in block.items_at(path).into_iter().filter(|(_, item)| advice.concerns(item)) {
                let message = format!("{} sets {}.", address(block), code(path.join(".")));
                pass.advise(file.place(&item.span()), advice.outcome, message, &advice.remedy);
            }
        }
        let is_unset = |path: &&Vec<String>| {
            let (within, name) = path.split_at(path.len() - 1);
            block.descend(within).iter().any(|holder| holder.items_at(name).is_empty())
        };
        let unset: Vec<String> = advice.unset.iter().filter(is_unset).map(|path| path.join(".")).collect();
        if !unset.is_empty() {
            let message = format!("{} leaves {} unset.", address(block), code_list(unset));
            pass.advise(file.place(&block.span), advice.outcome, message, &advice.remedy);
        }
    }
    for path in &advice.read {
        for read in reads::readers(pass.module, pass.provider, subject, path)
            .iter()
            .filter(|read| !advice.by_position || depends_on_order(read))
        {
            let message = format!("{} reads {}.", read.shown(), code(path.join(".")));
            pass.advise(read.file.place(&read.expr.span), advice.outcome, message, &advice.remedy);
        }
    }
}

/// Blocks that are assigned from an expression may hold what the operation looks for.
pub fn out_of_sight(pass: &mut Pass, file: File, owner: &Block, operation: &Operation) {
    for path in operation.paths().iter().filter(|_| pass.era != Era::New).collect::<Vec<&Vec<String>>>() {
        for (_, item) in (1..path.len()).flat_map(|length| owner.items_at(&path[..length])) {
            if matches!(item, Item::Attribute(attribute) if !attribute.value.is_empty()) {
                let message = format!(
                    "{}: {} comes from an expression, which may set {}.",
                    address(owner),
                    code(item.name()),
                    code(path.join("."))
                );
                pass.advise(
                    file.place(&item.span()),
                    Outcome::Manual,
                    message,
                    "If it does, change it there, as `regrade rules explain` shows.",
                );
            }
        }
    }
}

fn depends_on_order(read: &Read) -> bool {
    let picks = |parent: &&Expr| matches!(&parent.kind, ExprKind::Call(name, _) if ["element", "slice", "index", "join", "zipmap"].contains(&name.as_str()));
    !read.is_ignore_entry
        && (read.after.first().is_some_and(|next| !next.is_splat()) || read.parents.last().is_some_and(picks))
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
            ExprKind::Bool(value) => pattern.is_match(value.to_string()),
            ExprKind::Number(digits) => pattern.is_match(digits),
            ExprKind::Null => false,
            ExprKind::Object(members) => members.iter().any(|(key, _)| self.matches(key)),
            ExprKind::Call(name, maps) if name == "merge" => maps.iter().any(|map| self.matches(map)),
            _ => self.or_unknown,
        }
    }
}
