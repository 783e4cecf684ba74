//! Entries of `.terraform.lock.hcl`.

use semver::Version;

use super::{Address, Constraint};
use crate::hcl::{Block, Document, Edits, Expr, quoted};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

pub struct LockEntry<'a> {
    pub provider: Address,
    /// The registry that the entry names, also where it is a public one.
    pub host: &'a str,
    pub version: Version,
    pub constraint: Constraint,
    pub hashes: Vec<&'a str>,
    pub block: &'a Block,
    document: &'a Document,
}

impl<'a> LockEntry<'a> {
    pub fn all(document: &'a Document) -> impl Iterator<Item = Self> {
        document.body.blocks_of("provider").filter_map(move |block| Self::read(document, block))
    }

    pub fn read(document: &'a Document, block: &'a Block) -> Option<Self> {
        let label = block.labels.first()?;
        let hashes = block.body.value("hashes").and_then(Expr::as_list).unwrap_or_default();
        Some(Self {
            provider: label.parse().ok()?,
            host: label.split('/').next()?,
            version: block.body.text("version")?.parse().ok()?,
            constraint: block.body.text("constraints").unwrap_or_default().parse().ok()?,
            hashes: hashes.iter().filter_map(Expr::as_text).collect(),
            block,
            document,
        })
    }

    /// Replaces this entry's contents, and no other's.
    pub fn replace(&self, edits: &mut Edits, version: &Version, constraint: &Constraint, hashes: &[impl AsRef<str>]) {
        let comments = self.document.comment_texts(&self.block.braces);
        let mut lines: Vec<String> = ["{"].into_iter().chain(comments).map(str::to_owned).collect();
        lines.extend(Self::contents(version, constraint, hashes));
        lines.push("}".to_owned());
        edits.replace(self.block.braces.clone(), lines.join(self.document.newline()));
    }

    /// The lines between an entry's braces.
    pub fn contents(version: &Version, constraint: &Constraint, hashes: &[impl AsRef<str>]) -> Vec<String> {
        let mut lines = match constraint.is_empty() {
            true => vec![format!("version = \"{version}\"")],
            false => vec![format!("version     = \"{version}\""), format!("constraints = \"{constraint}\"")],
        };
        // Terraform refuses an empty list, but accepts no list.
        if !hashes.is_empty() {
            lines.push("hashes = [".to_owned());
            lines.extend(hashes.iter().map(|hash| quoted(hash.as_ref()) + ","));
            lines.push("]".to_owned());
        }
        lines
    }
}
