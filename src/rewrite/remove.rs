//! Deletes arguments that had no effect. Their comments stay.

use super::pack::Removal;
use super::pass::{Pass, address};
use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Block, Document, Edits, Item, Span};

pub fn remove<'a>(pass: &mut Pass<'a>, file: File<'a>, owner: &'a Block, removal: &Removal) {
    let is_empty = |item: &Item| matches!(item, Item::Attribute(attribute) if attribute.value.is_empty());
    let items = removal.paths.iter().flat_map(|path| owner.items_at(path));
    for (_, item) in items.filter(|(_, item)| !removal.only_empty || is_empty(item)) {
        delete(file.document, pass.edits(file), &item.span(), None);
        let reason = if removal.only_empty { "it was empty" } else { "the old provider ignored it" };
        pass.rewrote(
            file.place(&item.span()),
            format!("{}: {} is deleted; {reason}.", address(owner), code(item.name())),
            None,
        );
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
