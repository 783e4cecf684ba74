//! Rule packs, and the engine that applies them. Text goes in; text and findings come out.

mod advise;
mod attribute_text;
mod catalog;
mod convert;
mod examples;
mod format;
mod harness;
mod iterator;
mod keyed;
mod numbering;
mod order;
mod pack;
mod pass;
mod reads;
mod remove;
mod rename;
pub mod schema;
mod survey;
mod unwrap;

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

pub use catalog::{Catalog, PackFiles};
pub use examples::{Example, examples};
pub use harness::check_example;
pub use order::as_frozen;
pub use pack::{Conversion, OnManual, Operation, Pack, Rule, Shape, Stage, Subject};
use pass::Era;
use survey::Survey;

use crate::codebase::{Address, Codebase, Module, Range, relocate};
use crate::finding::{Builtin, Finding, Place, cause};
use crate::hcl::Document;

/// What is known of the release that a module runs on.
#[derive(Clone)]
pub struct InUse {
    pub range: Range,
    /// What its own constraints allow.
    pub allowed: Range,
}

pub struct Rewrite {
    pub codebase: Codebase,
    /// By module. Lines count in the original.
    pub findings: BTreeMap<String, Vec<Finding>>,
    /// The release that each rewritten file now needs.
    pub needs: BTreeMap<String, Version>,
    /// The modules that may cross each pack's release.
    pub crossings: BTreeMap<Version, BTreeSet<String>>,
}

/// Runs the packs in order, each on the result of the one before. Only the modules in `in_use` are rewritten.
pub fn rewrite(
    original: &Codebase,
    provider: &Address,
    in_use: &BTreeMap<String, InUse>,
    packs: &[(&Pack, Vec<&Rule>)],
) -> Rewrite {
    let mut done = Rewrite {
        codebase: original.clone(),
        findings: BTreeMap::new(),
        needs: BTreeMap::new(),
        crossings: BTreeMap::new(),
    };
    for (pack, rules) in packs {
        let before = done.codebase.clone();
        let mut results: BTreeMap<&str, Vec<Option<anyhow::Result<Document>>>> = BTreeMap::new();
        let mut findings: Vec<(Module, Finding)> = Vec::new();
        for pass in Survey::new(&before, provider, in_use, &pack.since).passes(rules) {
            let module = pass.module;
            if pass.era != Era::New {
                done.crossings.entry(pack.since.clone()).or_default().insert(module.dir.to_owned());
            }
            for file in module.files() {
                let edits = pass.edited.get(file.path).filter(|edits| !edits.is_empty());
                results.entry(file.path).or_default().push(edits.map(|edits| edits.apply(file.document)));
            }
            findings.extend(pass.findings.into_iter().map(|finding| (module, finding)));
        }
        for (path, results) in results.into_iter().filter(|(_, results)| results.iter().any(Option::is_some)) {
            match agreed(results) {
                Ok(document) => {
                    done.codebase.set(path, document);
                    done.needs.extend((pack.since > Range::ANY.low).then(|| (path.to_owned(), pack.since.clone())));
                }
                Err(error) => withdraw(findings.iter_mut().map(|(_, finding)| finding), path, &error),
            }
        }
        relocate(findings.iter_mut().map(|(_, finding)| finding), &before, original);
        for (module, finding) in findings {
            done.findings.entry(module.dir.to_owned()).or_default().push(finding);
        }
    }
    done
}

/// A linked file is edited once, so every module that it is part of must want the same edits.
fn agreed(results: Vec<Option<anyhow::Result<Document>>>) -> anyhow::Result<Document> {
    let mut documents =
        results.into_iter().map(Option::transpose).collect::<anyhow::Result<Vec<Option<Document>>>>()?;
    documents.dedup_by(|a, b| a.as_ref().map(|a| &a.text) == b.as_ref().map(|b| &b.text));
    let only = documents.pop().flatten().filter(|_| documents.is_empty());
    only.ok_or_else(|| anyhow::anyhow!("the modules that link to this file need different edits"))
}

fn withdraw<'a>(findings: impl Iterator<Item = &'a mut Finding>, path: &str, error: &anyhow::Error) {
    for finding in findings.filter(|finding| finding.file == path && finding.is_edit()) {
        let message = format!("This file was left alone: {}.", cause(error));
        *finding = Place::line(path, finding.line).manual(
            Builtin::RewriteRefused,
            message,
            format!("Make this change by hand. {}", finding.message),
        );
    }
}
