//! One provider's upgrade while it is being put together.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::codebase::{Codebase, is_json, parse_json, relocate};
use crate::finding::Finding;
use crate::hcl::{Document, Edits};
use crate::parallel;
use crate::rewrite::Rewrite;

pub struct Draft<'a> {
    pub original: &'a Codebase,
    pub code: Codebase,
    /// By module, so that they go when a module is held back. Lines count in `original`.
    pub findings: BTreeMap<String, Vec<Finding>>,
    /// The modules that Terraform 0.11 ran.
    pub was_0_11: BTreeSet<String>,
}

impl<'a> Draft<'a> {
    pub fn of(original: &'a Codebase, rewrite: Rewrite) -> Self {
        Self { original, code: rewrite.codebase, findings: rewrite.findings, was_0_11: BTreeSet::new() }
    }
    pub fn report(&mut self, module: &str, finding: Finding) {
        self.findings.entry(module.to_owned()).or_default().push(finding);
    }

    /// Carries out `edits`. They, and the lines of `findings`, count in the code as it is now.
    pub fn edit(&mut self, edits: BTreeMap<String, Edits>, mut findings: Vec<(String, Finding)>) -> Result<()> {
        relocate(findings.iter_mut().map(|(_, finding)| finding), &self.code, self.original);
        findings.into_iter().for_each(|(module, finding)| self.report(&module, finding));
        let empty = Document::parse("")?;
        let edited: Vec<(&String, &Edits)> = edits.iter().filter(|(_, edits)| !edits.is_empty()).collect();
        let documents = parallel::map(&edited, |(path, edits)| {
            let document = self.code.file(path).map_or(&empty, |file| file.document);
            match is_json(path) {
                true => parse_json((*edits).clone().take(document, &(0..document.text.len()))).map_err(Into::into),
                false => edits.apply(document),
            }
        });
        for ((path, _), document) in edited.into_iter().zip(documents) {
            self.code.set(path, document.map_err(|error| error.context(format!("cannot edit {path}")))?);
        }
        Ok(())
    }
}
