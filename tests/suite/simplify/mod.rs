//! Generated expressions: that they read as a person's would, and that simplifying them keeps their values.

mod bounds;
mod cases;
mod property;

use std::collections::BTreeMap;
use std::sync::Arc;

use regrade::codebase::{Codebase, Outline};
use regrade::hcl::Document;
use regrade::rewrite::Rewrite;

/// What becomes of a file that rules have turned from `before` into `after`.
fn simplified(variables: &str, before: &str, after: &str) -> String {
    let files = [("variables.tf", variables), ("main.tf", before)];
    let documents = files.map(|(path, text)| (path.to_owned(), Arc::new(Document::parse(text).unwrap())));
    let outline = Outline { files: files.map(|(path, _)| path.to_owned()).into(), ..Outline::default() };
    let original = Codebase::new(documents.into(), BTreeMap::from([(".".to_owned(), outline)]));
    let mut rewrite = Rewrite::new(&original);
    rewrite.codebase.set("main.tf", Document::parse(after).unwrap_or_else(|error| panic!("{error}\n{after}")));
    rewrite.simplify_since(&original);
    rewrite.codebase.text("main.tf").unwrap().to_owned()
}
