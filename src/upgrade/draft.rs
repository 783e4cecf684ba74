//! One part of an upgrade, such as one provider's, on its way through the stages.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use semver::Version;

use crate::codebase::{Address, Codebase, File, Product, Series, is_json, parse_json, relocate};
use crate::finding::Finding;
use crate::hcl::{Document, Edits};
use crate::parallel;
use crate::rewrite::{ExpectedChange, Rewrite};

pub struct Draft<'a> {
    pub original: &'a Codebase,
    pub code: Codebase,
    /// By module, so that they go when a module is held back. Lines count in `original`.
    pub findings: BTreeMap<String, Vec<Finding>>,
    /// The modules that Terraform 0.11 ran.
    pub was_0_11: BTreeSet<String>,
    pub derived: Vec<DerivedEdit>,
    pub bump: Option<Move>,
    /// The bump that waits until these edits have been applied.
    pub prepares: Option<Move>,
}

/// One provider's change of version.
pub struct Move {
    pub provider: Address,
    /// The versions or constraints that it replaces.
    pub from: BTreeSet<String>,
    pub to: Version,
    /// The roots that move, each with the release that its old code is judged on.
    pub modules: BTreeMap<String, Option<Version>>,
    /// The first major on the way that no pack covers, with the link to its upgrade guide.
    pub uncovered: Option<(Series, Option<String>)>,
    pub(super) steps: Vec<String>,
    /// The provider and its companions.
    pub(super) providers: Vec<Address>,
}

/// A derived rule that edited something. It is in no catalog, so this tells the proof about it.
pub struct DerivedEdit {
    /// Such as `aws_instance.ami`.
    pub name: String,
    /// Empty for a `provider` block.
    pub type_name: String,
    /// The argument's path before the edit, and after it.
    pub paths: [Vec<String>; 2],
    pub files: BTreeSet<String>,
    pub expected: Vec<ExpectedChange>,
}

/// Edits by file, and findings with their module. Both count in a draft's current code.
#[derive(Default)]
pub struct Patch {
    pub edits: BTreeMap<String, Edits>,
    pub findings: Vec<(String, Finding)>,
}

impl<'a> Draft<'a> {
    pub fn unchanged(original: &'a Codebase) -> Self {
        Self::of(original, Rewrite::new(original), BTreeSet::new())
    }

    pub fn of(original: &'a Codebase, rewrite: Rewrite, was_0_11: BTreeSet<String>) -> Self {
        Self {
            original,
            code: rewrite.codebase,
            findings: rewrite.findings,
            was_0_11,
            derived: Vec::new(),
            bump: None,
            prepares: None,
        }
    }

    pub fn has_edits(&self) -> bool {
        self.code.changed_since(self.original).next().is_some()
    }

    pub fn report(&mut self, module: &str, findings: impl IntoIterator<Item = Finding>) {
        self.findings.entry(module.to_owned()).or_default().extend(findings);
    }

    pub fn report_all(&mut self, findings: impl IntoIterator<Item = (String, Finding)>) {
        for (module, finding) in findings {
            self.findings.entry(module).or_default().push(finding);
        }
    }

    pub fn keep_findings_in(&mut self, modules: &BTreeSet<&str>) {
        self.findings.retain(|module, _| modules.contains(module.as_str()));
    }

    /// `rewrite` started from this draft's current code.
    pub fn absorb(&mut self, mut rewrite: Rewrite) {
        relocate(rewrite.findings.values_mut().flatten(), &self.code, self.original);
        for (module, findings) in rewrite.findings {
            self.report(&module, findings);
        }
        self.code = rewrite.codebase;
    }

    pub fn apply(&mut self, Patch { edits, mut findings }: Patch) -> Result<()> {
        relocate(findings.iter_mut().map(|(_, finding)| finding), &self.code, self.original);
        self.report_all(findings);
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
            self.code.set(path, document.with_context(|| format!("cannot edit {path}"))?);
        }
        Ok(())
    }
}

impl Move {
    /// "hashicorp/helm 2.17.0 → 3.1.2"
    pub fn describe(&self) -> String {
        let name = Product::of(&self.provider).map_or(self.provider.to_string(), |product| product.to_string());
        match self.from.iter().collect::<Vec<&String>>()[..] {
            [only] if Version::parse(only).is_ok() => format!("{name} {only} → {}", self.to),
            _ => format!("{name} to {}", self.to),
        }
    }
}

impl Patch {
    pub fn edit(&mut self, file: File) -> &mut Edits {
        self.edits.entry(file.path.to_owned()).or_default()
    }

    pub fn report(&mut self, module: &str, finding: Finding) {
        self.findings.push((module.to_owned(), finding));
    }
}
