//! The edits that rules make to one module, and the code that they add up to.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use semver::Version;

use crate::codebase::{Codebase, File, Module, relocate};
use crate::finding::{Builtin, Finding, Outcome, Place, cause};
use crate::hcl::{Document, Edits};

pub struct Changes<'a> {
    pub module: Module<'a>,
    /// The id that findings get.
    pub rule: &'a str,
    pub findings: Vec<Finding>,
    /// A path that the module lacks is a new file.
    pub edited: BTreeMap<String, Edits>,
}

/// Code on its way through the rules.
#[derive(Clone)]
pub struct Rewrite {
    original: Codebase,
    pub codebase: Codebase,
    /// By module. Lines count in the original.
    pub findings: BTreeMap<String, Vec<Finding>>,
    /// The release that each rewritten file now needs.
    pub needs: BTreeMap<String, Version>,
    /// The modules that may cross each pack's release.
    pub crossings: BTreeMap<Version, BTreeSet<String>>,
    /// The modules whose code shows that it predates a release on the way.
    pub proved_old: BTreeSet<String>,
}

impl<'a> Changes<'a> {
    pub fn new(module: Module<'a>, rule: &'a str) -> Self {
        Self { module, rule, findings: Vec::new(), edited: BTreeMap::new() }
    }

    pub fn has_edits(&self) -> bool {
        self.edited.values().any(|edits| !edits.is_empty())
    }

    pub fn edits(&mut self, file: File) -> &mut Edits {
        self.edited.entry(file.path.to_owned()).or_default()
    }

    pub fn report(&mut self, place: Place, outcome: Outcome, message: String, remedy: Option<&str>) {
        self.findings.push(Finding { remedy: remedy.map(str::to_owned), ..place.finding(self.rule, outcome, message) });
    }

    pub fn rewrote(&mut self, place: Place, message: String) {
        self.report(place, Outcome::Rewritten, message, None);
    }

    pub fn manual(&mut self, place: Place, message: String, remedy: &str) {
        self.report(place, Outcome::Manual, message, Some(remedy));
    }
}

impl Rewrite {
    pub fn new(original: &Codebase) -> Self {
        let (findings, needs, crossings, proved_old) = Default::default();
        Self { original: original.clone(), codebase: original.clone(), findings, needs, crossings, proved_old }
    }

    /// Carries out edits that were made against `before`, and returns the paths that they changed.
    /// A module's edits belong together, so where one file refuses them, all of that module's stay as they are.
    pub fn absorb(&mut self, all: Vec<Changes>, before: &Codebase) -> BTreeSet<String> {
        let mut results: BTreeMap<&str, Vec<Option<Result<Document>>>> = BTreeMap::new();
        for changes in &all {
            let paths: BTreeSet<&String> = changes.module.outline.files.iter().chain(changes.edited.keys()).collect();
            for path in paths {
                let apply =
                    |edits: &Edits| edits.apply(before.file(path).map_or(&Document::parse("")?, |file| file.document));
                results
                    .entry(path)
                    .or_default()
                    .push(changes.edited.get(path).filter(|edits| !edits.is_empty()).map(apply));
            }
        }
        let edited = results.into_iter().filter(|(_, results)| results.iter().any(Option::is_some));
        let mut documents: BTreeMap<&str, Result<Document, String>> =
            edited.map(|(path, results)| (path, agreed(results).map_err(|error| cause(&error)))).collect();
        let mut findings: Vec<(String, Finding)> = Vec::new();
        for changes in &all {
            let refusal = changes.edited.keys().find_map(|path| documents.get(path.as_str())?.as_ref().err()).cloned();
            for (path, cause) in changes.edited.keys().zip(refusal.iter().cycle()) {
                documents.entry(path).and_modify(|result| *result = Err(cause.clone()));
            }
            let finding =
                |finding: &Finding| refusal.iter().filter(|_| finding.is_edit()).fold(finding.clone(), withdrawn);
            findings.extend(changes.findings.iter().map(|found| (changes.module.dir.to_owned(), finding(found))));
        }
        self.report(findings, before);
        let documents = documents.into_iter().filter_map(|(path, document)| Some((path, document.ok()?)));
        documents.map(|(path, document)| (self.codebase.set(path, document), path.to_owned()).1).collect()
    }

    /// `findings` are by module, and their lines count in `code`.
    pub fn report(&mut self, mut findings: Vec<(String, Finding)>, code: &Codebase) {
        relocate(findings.iter_mut().map(|(_, finding)| finding), code, &self.original);
        for (module, finding) in findings {
            self.findings.entry(module).or_default().push(finding);
        }
    }
}

/// A linked file is edited once, so every module that it is part of must want the same edits.
fn agreed(results: Vec<Option<Result<Document>>>) -> Result<Document> {
    let mut documents = results.into_iter().map(Option::transpose).collect::<Result<Vec<Option<Document>>>>()?;
    documents.dedup_by(|a, b| a.as_ref().map(|a| &a.text) == b.as_ref().map(|b| &b.text));
    documents
        .pop()
        .flatten()
        .filter(|_| documents.is_empty())
        .context("the modules that link to a file need different edits")
}

fn withdrawn(finding: Finding, cause: &String) -> Finding {
    let (message, remedy) =
        (format!("This was left alone: {cause}."), format!("Make this change by hand. {}", finding.message));
    Place::line(&finding.file, finding.line).manual(Builtin::RewriteRefused, message, remedy)
}
