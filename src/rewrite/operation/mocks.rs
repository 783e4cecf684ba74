//! Edits to the values that tests give in place of a provider. Terraform ignores a key that the schema lacks, and makes
//! up a value for one that the mock lacks, so a stale mock gives no error of its own.

use super::pass::{Pass, WrittenFor};
use crate::finding::code;
use crate::hcl::{Expr, ExprKind};
use crate::rewrite::references::mocks::{Mocked, mocked};
use crate::rewrite::references::{Subject, reads};

/// Gives the last name of `route` another.
pub fn rename(pass: &mut Pass, subject: &Subject, route: &[String], to: &str) {
    for mock in mocked(pass.module, subject, route).iter().filter(|mock| mock.object.member(to).is_none()) {
        pass.edits(mock.file).replace(mock.key.span.clone(), key_like(mock, to));
        pass.rewrote(mock.place(), format!("{} becomes {}.", mock.shown(), code(to)), None);
    }
}

/// For readers that move to the key `to`, while the old one stays in use.
pub fn copy(pass: &mut Pass, subject: &Subject, route: &[String], to: &str) {
    for mock in mocked(pass.module, subject, route).iter().filter(|mock| mock.object.member(to).is_none()) {
        if !is_read(pass, subject, route) {
            return;
        }
        let document = mock.file.document;
        let is_one_line = document.line_of(mock.object.span.start) == document.line_of(mock.key.span.start);
        let separator = if is_one_line { ", " } else { document.newline() };
        let member = format!("{} = {}{separator}", key_like(mock, to), mock.file.source(&mock.value.span));
        let start = document.with_comments(&mock.key.span).start;
        pass.edits(mock.file).insert(start, &member);
        pass.rewrote(mock.place(), format!("{} is also given as {}.", mock.shown(), code(to)), None);
    }
}

/// A list of one object becomes the object.
pub fn unwrap(pass: &mut Pass, subject: &Subject, route: &[String]) {
    for mock in mocked(pass.module, subject, route) {
        let (document, value) = (mock.file.document, &mock.value.span);
        match &mock.value.kind {
            ExprKind::Object(_) | ExprKind::Null => {}
            ExprKind::List(items)
                if let [Expr { span: only, .. }] = &items[..]
                    && document.comments_in(value).len() == document.comments_in(only).len() =>
            {
                let object = pass.edits(mock.file).take(document, only);
                pass.edits(mock.file).replace(value.clone(), object);
                pass.rewrote(mock.place(), format!("{} becomes one object.", mock.shown()), None);
            }
            kind if matches!(kind, ExprKind::List(_)) || pass.written_for == WrittenFor::Old => {
                let message = format!("{} is a list, and must now be one object.", mock.shown());
                pass.manual(mock.place(), message, "Give the object by itself, or delete the key.");
            }
            _ => {}
        }
    }
}

/// For a key that is gone. Where nothing read it, the test is as it was.
pub fn report(pass: &mut Pass, subject: &Subject, route: &[String]) {
    for mock in mocked(pass.module, subject, route) {
        if is_read(pass, subject, route) {
            let message = format!("{} names something that {}.", mock.shown(), pass.departure());
            pass.advise(mock.place(), pass.urgency(), message, "Give the value to what its readers now read.");
        }
    }
}

fn is_read(pass: &Pass, subject: &Subject, route: &[String]) -> bool {
    pass.module.tree().into_iter().any(|module| !reads::readers(module, pass.provider, subject, route).is_empty())
}

fn key_like(mock: &Mocked, name: &str) -> String {
    if mock.file.source(&mock.key.span).starts_with('"') { format!("\"{name}\"") } else { name.to_owned() }
}
