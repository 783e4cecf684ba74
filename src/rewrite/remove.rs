//! Deletes arguments that had no effect. Their comments stay.

use super::pack::Removal;
use super::pass::{Pass, address};
use super::value_text::is_one_of;
use crate::codebase::File;
use crate::finding::{Outcome, code};
use crate::hcl::{Block, Document, Edits, Expr, Item, Span};

pub fn remove<'a>(pass: &mut Pass<'a>, file: File<'a>, owner: &'a Block, removal: &Removal) {
    for (holder, item) in removal.paths.iter().flat_map(|path| owner.items_at(path)) {
        let (place, name) = (file.place(&item.span()), code(item.name()));
        if removal.holds_for(holder, item) {
            delete(file.document, pass.edits(file), &item.span(), None);
            let reason = if removal.only_empty { "it was empty" } else { "the old provider ignored it" };
            let reason = removal.reason.as_deref().unwrap_or(reason);
            pass.rewrote(place, format!("{}: {name} is deleted; {reason}.", address(owner)), removal.risk.clone());
        } else if let Some(remedy) = &removal.otherwise {
            pass.advise(
                place,
                Outcome::Manual,
                format!("{}: {name} is gone, and deleting it would change something.", address(owner)),
                remedy,
            );
        }
    }
}

impl Removal {
    fn holds_for(&self, holder: &Block, item: &Item) -> bool {
        let value = if let Item::Attribute(attribute) = item { Some(&attribute.value) } else { None };
        let is = |value: Option<&Expr>, literals: &[String]| value.is_some_and(|value| is_one_of(value, literals));
        (!self.only_empty || value.is_some_and(Expr::is_empty))
            && (self.values.is_empty() || is(value, &self.values))
            && !is(value, &self.unless)
            && self.beside.iter().all(|(name, literal)| is(holder.body.value(name), std::slice::from_ref(literal)))
    }
}

/// Leaves the item's comments in its place, except those in a part that has `moved` elsewhere.
pub fn delete(document: &Document, edits: &mut Edits, item: &Span, moved: Option<&Span>) {
    let span = item.start..document.with_comments(item).end;
    let staying =
        document.comments_in(&span).iter().filter(|comment| moved.is_none_or(|moved| !moved.contains(&comment.start)));
    let comments: Vec<&str> = staying.map(|comment| document.source(comment)).collect();
    edits.take(document, &span);
    let replaced = if comments.is_empty() { document.removal(&span) } else { span };
    edits.replace(replaced, comments.join(document.newline()));
}
