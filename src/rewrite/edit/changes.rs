//! The edits that rules make to one module, and the code that they add up to.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use rustc_hash::FxHashMap;
use semver::Version;

use crate::codebase::{Codebase, File, Module, Range, relocate};
use crate::finding::{Builtin, Finding, Outcome, Place, cause};
use crate::hcl::{Document, Edits};
use crate::parallel;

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
    /// The modules whose language shows that they predate every release still to come.
    pub proved_old: BTreeSet<String>,
    /// By module, the releases that it may run on, as far as the code shows more than its constraints do.
    pub bounds: BTreeMap<String, Range>,
    /// By JSON file and by a pack's release, why that pack did not see the file. It follows "because".
    pub left_in_json: BTreeMap<String, BTreeMap<Version, String>>,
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
        let (findings, needs, crossings, proved_old, bounds, left_in_json) = Default::default();
        Self {
            original: original.clone(),
            codebase: original.clone(),
            findings,
            needs,
            crossings,
            proved_old,
            bounds,
            left_in_json,
        }
    }

    /// Does `work` on each [connected group](Codebase::connected_groups) with a module that `is_wanted`. That spreads it over the cores, and
    /// keeps what an edit costs apart from the size of the repository.
    pub(in crate::rewrite) fn on_connected<T: Send>(
        &mut self,
        is_wanted: impl Fn(&str) -> bool,
        work: impl Fn(&mut Self) -> T + Sync,
    ) -> Vec<T> {
        let done = parallel::map_at_once(&self.codebase.connected_groups(is_wanted), |code| {
            let bounds = code.modules().filter_map(|module| self.bounds.get_key_value(module.dir));
            let mut group = Self {
                codebase: code.clone(),
                proved_old: among(code, &self.proved_old),
                bounds: bounds.map(|(dir, range)| (dir.clone(), range.clone())).collect(),
                ..Self::new(&self.original)
            };
            (work(&mut group), group)
        });
        let mut results = Vec::new();
        for (result, group) in done {
            self.codebase.merge_group(group.codebase);
            for (dir, found) in group.findings {
                self.findings.entry(dir).or_default().extend(found);
            }
            for (since, dirs) in group.crossings {
                self.crossings.entry(since).or_default().extend(dirs);
            }
            self.needs.extend(group.needs);
            self.bounds.extend(group.bounds);
            for (path, reasons) in group.left_in_json {
                self.left_in_json.entry(path).or_default().extend(reasons);
            }
            results.push(result);
        }
        results
    }

    /// Carries out edits that were made against `before`, and returns the paths that they changed.
    /// A module's edits belong together, so where one file refuses them, all of that module's stay as they are.
    pub fn absorb(&mut self, all: Vec<Changes>, before: &Codebase) -> BTreeSet<String> {
        // For each file that is edited, what each module that it is part of wants.
        let mut wanted: BTreeMap<&str, Vec<Option<&Edits>>> = BTreeMap::new();
        for (path, edits) in all.iter().flat_map(|changes| &changes.edited).filter(|(_, edits)| !edits.is_empty()) {
            wanted.entry(path).or_default().push(Some(edits));
        }
        let by_dir: FxHashMap<&str, &Changes> = all.iter().map(|changes| (changes.module.dir, changes)).collect();
        for (path, wanted) in &mut wanted {
            let leaves_it = |changes: &Changes| {
                changes.edited.get(*path).is_none_or(Edits::is_empty)
                    && changes.module.outline.files.iter().any(|own| own == path)
            };
            if before.holders(path).filter_map(|dir| by_dir.get(dir).copied()).any(leaves_it) {
                wanted.push(None);
            }
        }
        let wanted: Vec<(&str, Vec<Option<&Edits>>)> = wanted.into_iter().collect();
        let edited = parallel::map(&wanted, |(path, wanted)| {
            let apply = |edits: &Edits| match before.file(path) {
                Some(file) => edits.apply(file.document),
                None => edits.apply(&Document::parse("")?),
            };
            (*path, agreed(wanted.iter().map(|edits| edits.map(apply)).collect()).map_err(|error| cause(&error)))
        });
        let mut documents: BTreeMap<&str, Result<Document, String>> = edited.into_iter().collect();
        let mut findings: Vec<(String, Finding)> = Vec::new();
        for changes in &all {
            let refusal = changes.edited.keys().find_map(|path| documents.get(path.as_str())?.as_ref().err()).cloned();
            if let Some(cause) = &refusal {
                for path in changes.edited.keys() {
                    documents.entry(path).and_modify(|result| *result = Err(cause.clone()));
                }
            }
            for found in &changes.findings {
                let finding = match &refusal {
                    Some(cause) if found.is_edit() => withdrawn(found, cause),
                    _ => found.clone(),
                };
                findings.push((changes.module.dir.to_owned(), finding));
            }
        }
        self.report(findings, before);
        let mut changed = BTreeSet::new();
        for (path, document) in documents {
            if let Ok(document) = document {
                self.codebase.set(path, document);
                changed.insert(path.to_owned());
            }
        }
        changed
    }

    /// `findings` are by module, and their lines count in `code`.
    pub fn report(&mut self, mut findings: Vec<(String, Finding)>, code: &Codebase) {
        relocate(findings.iter_mut().map(|(_, finding)| finding), code, &self.original);
        for (module, finding) in findings {
            self.findings.entry(module).or_default().push(finding);
        }
    }
}

/// Those of `dirs` that are in the group.
pub(in crate::rewrite) fn among(group: &Codebase, dirs: &BTreeSet<String>) -> BTreeSet<String> {
    group.modules().filter_map(|module| dirs.get(module.dir).cloned()).collect()
}

/// A linked file is edited once, so every module that it is part of must want the same edits.
fn agreed(results: Vec<Option<Result<Document>>>) -> Result<Document> {
    let mut documents = results.into_iter().map(Option::transpose).collect::<Result<Vec<Option<Document>>>>()?;
    documents.dedup_by(|a, b| a.as_ref().map(|a| &a.text) == b.as_ref().map(|b| &b.text));
    let Ok([Some(only)]) = <[_; 1]>::try_from(documents) else {
        bail!("the modules that link to a file need different edits")
    };
    Ok(only)
}

fn withdrawn(finding: &Finding, cause: &str) -> Finding {
    let (message, remedy) =
        (format!("This was left alone: {cause}."), format!("Make this change by hand. {}", finding.message));
    Place::line(&finding.file, finding.line).manual(Builtin::RewriteRefused, message, remedy)
}
