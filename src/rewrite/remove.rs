//! Deletes arguments that had no effect. Their comments stay.

use super::pass::{Pass, address};
use crate::codebase::File;
use crate::finding::code;
use crate::hcl::Block;

pub fn remove<'a>(pass: &mut Pass<'a>, file: File<'a>, owner: &'a Block, names: &[String]) {
    let document = file.document;
    for item in owner.body.items.iter().filter(|item| names.iter().any(|name| name == item.name())) {
        let span = item.span().start..document.with_comments(&item.span()).end;
        let comments: Vec<&str> = document.comments_in(&span).iter().map(|comment| document.source(comment)).collect();
        let edits = pass.edits(file);
        edits.take(document, &span);
        let replaced = if comments.is_empty() { document.removal(&span) } else { span };
        edits.replace(replaced, comments.join(document.newline()));
        let message = format!("{}: {} is deleted; the old provider ignored it.", address(owner), code(item.name()));
        pass.rewrote(file.place(&item.span()), message, None);
    }
}
