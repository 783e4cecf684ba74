//! Rule packs, and the engine that applies them. Text goes in; text and findings come out.

mod advise;
mod attribute_text;
mod catalog;
mod convert;
mod examples;
mod format;
mod harness;
mod iterator;
mod pack;
mod pass;
mod reads;
mod remove;
mod unwrap;

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

pub use catalog::{Catalog, PackFiles};
pub use examples::{Example, examples};
pub use harness::check_example;
pub use pack::{Conversion, Operation, Pack, Rule, Shape, Stage, Subject};
use pass::{Era, Pass};

use crate::codebase::{Address, Codebase, Module, Range, relocate};
use crate::finding::{Builtin, Finding, Outcome, Place, printable};
use crate::hcl::Document;

/// The versions that each module may be running on, by folder. Only these modules are rewritten.
pub type InUse = BTreeMap<String, Range>;

pub struct Rewrite {
    pub codebase: Codebase,
    /// By module. Lines count in the original.
    pub findings: BTreeMap<String, Vec<Finding>>,
    /// The release that each rewritten file now needs.
    pub needs: BTreeMap<String, Version>,
    /// The modules that may cross each pack's release.
    pub crossings: BTreeMap<Version, BTreeSet<String>>,
}

/// Runs the packs in order, each on the result of the one before.
pub fn rewrite(original: &Codebase, provider: &Address, in_use: &InUse, packs: &[(&Pack, Vec<&Rule>)]) -> Rewrite {
    let mut done = Rewrite {
        codebase: original.clone(),
        findings: BTreeMap::new(),
        needs: BTreeMap::new(),
        crossings: BTreeMap::new(),
    };
    for (pack, rules) in packs {
        let before = done.codebase.clone();
        let mut results: BTreeMap<&str, Vec<anyhow::Result<Document>>> = BTreeMap::new();
        let mut findings: Vec<(Module, Finding)> = Vec::new();
        for (module, range) in in_use.iter().filter_map(|(dir, range)| Some((before.module(dir)?, range))) {
            let Some(pass) = run_in_its_era(module, provider, range, &pack.since, rules) else { continue };
            if pass.era != Era::New {
                done.crossings.entry(pack.since.clone()).or_default().insert(module.dir.to_owned());
            }
            for file in module.files() {
                if let Some(edits) = pass.edited.get(file.path) {
                    results.entry(file.path).or_default().push(edits.apply(file.document));
                }
            }
            findings.extend(pass.findings.into_iter().map(|finding| (module, finding)));
        }
        for (path, results) in results {
            match agreed(results) {
                Ok(document) => {
                    done.codebase.set(path, document);
                    done.needs.insert(path.to_owned(), pack.since.clone());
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

/// A first pass edits only what can be nothing but old, and so shows what the code was written for.
fn run_in_its_era<'a>(
    module: Module<'a>,
    provider: &'a Address,
    in_use: &Range,
    since: &Version,
    rules: &[&'a Rule],
) -> Option<Pass<'a>> {
    let probe = Pass::run(module, provider, rules, Era::Unsure)?;
    let (has_old, has_new) = (!probe.edited.is_empty(), probe.saw_new_shape);
    // A rewritten module demands the new release, which keeps a second run with the same `--from` from editing.
    let admits_old = module.tree_constraint(provider).range().reaches_below(since);
    let era = match (has_old, has_new) {
        (_, false) if in_use.is_below(since) && admits_old => Era::Old,
        (true, false) if in_use.reaches_below(since) => Era::Old,
        (false, _) if has_new || !in_use.reaches_below(since) => Era::New,
        _ => return Some(probe),
    };
    Pass::run(module, provider, rules, era)
}

/// A linked file is edited once, so every module that edits it must want the same.
fn agreed(results: Vec<anyhow::Result<Document>>) -> anyhow::Result<Document> {
    let mut documents = results.into_iter().collect::<anyhow::Result<Vec<Document>>>()?;
    documents.dedup_by(|a, b| a.text == b.text);
    let only: Result<[Document; 1], _> = documents.try_into();
    only.map(|[document]| document)
        .map_err(|_| anyhow::anyhow!("the modules that link to this file need different edits"))
}

fn withdraw<'a>(findings: impl Iterator<Item = &'a mut Finding>, path: &str, cause: &anyhow::Error) {
    for finding in findings
        .filter(|finding| finding.file == path && matches!(finding.outcome, Outcome::Rewritten | Outcome::Review))
    {
        let message = format!("This file was left alone: {}.", printable(&format!("{cause:#}")));
        *finding = Place::line(path, finding.line).manual(
            Builtin::RewriteRefused,
            message,
            format!("Make this change by hand. {}", finding.message),
        );
    }
}
