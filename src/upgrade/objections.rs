//! Keeps a derived rename or pin only if the proof has no objection to it. Otherwise the upgrade is worked out again,
//! and leaves that argument to a person.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::{DerivedEdit, Goal, Options, Upgrade, Upgrader};
use crate::codebase::Codebase;
use crate::finding::code;
use crate::proof::{Diagnostic, DiskCache, Level, Proof, Workspace};
use crate::runner::Access;
use crate::worktree::Worktree;

/// This runs ahead of the proof itself, with no progress to show and no way to give way. Other roots still get that.
const MAX_ROOTS_PER_EDIT: usize = 5;

impl Upgrader {
    pub async fn run(&self, worktree: &Worktree, goal: &Goal, options: &Options) -> Result<Upgrade> {
        // A bump that somebody else made is in code that nobody may have asked to have run.
        let is_tried = matches!(goal, Goal::Upgrade { .. }) && !options.is_preview && self.level != Level::None;
        let mut options = options.clone();
        loop {
            let (upgrade, known) = (self.run_once(worktree, goal, &options).await?, options.objections.len());
            if is_tried && !upgrade.derived.is_empty() {
                options.objections.extend(Box::pin(self.objections(worktree, &upgrade)).await?);
            }
            if options.objections.len() == known {
                return Ok(upgrade);
            }
        }
    }

    /// By the name of each edit.
    async fn objections(&self, worktree: &Worktree, upgrade: &Upgrade) -> Result<BTreeMap<String, String>> {
        let has_edit = |root: &str, edit: &DerivedEdit| {
            let modules = upgrade.after.module(root).into_iter().flat_map(|root| root.tree());
            modules.flat_map(|module| module.paths()).any(|path| edit.files.contains(path))
        };
        let (mut requests, mut roots) = (upgrade.proof_requests(), BTreeSet::new());
        for edit in &upgrade.derived {
            let edited = requests.iter().filter(|request| has_edit(&request.module, edit));
            roots.extend(edited.take(MAX_ROOTS_PER_EDIT).map(|request| request.module.clone()));
        }
        requests.retain(|request| roots.contains(&request.module));
        let (cache, access, workspace) =
            (DiskCache::open(self.proofs.clone()), Access::default(), Workspace::default());
        let prover = self.prover(&cache, &access, &workspace, self.level.min(Level::Compare));
        let mut objections = BTreeMap::new();
        for proof in prover.prove(worktree, &upgrade.after, &requests).await? {
            for edit in upgrade.derived.iter().filter(|edit| has_edit(&proof.module, edit)) {
                objections.extend(objection(&proof, edit, &upgrade.after).map(|text| (edit.name.clone(), text)));
            }
        }
        Ok(objections)
    }
}

fn objection(proof: &Proof, edit: &DerivedEdit, after: &Codebase) -> Option<String> {
    if let Some(error) = proof.errors.iter().find(|error| is_about(error, edit, after)) {
        return Some(format!("{}.", code(format!("{} {}", error.summary, error.detail).trim())));
    }
    let owner = if edit.type_name.is_empty() { "provider" } else { &edit.type_name };
    let difference = proof.comparison.iter().flat_map(|it| &it.differences).find(|difference| {
        let path: Vec<String> = words(&difference.attribute).map(str::to_owned).collect();
        words(&difference.address).any(|word| word == owner) && edit.paths.iter().any(|own| path.starts_with(own))
    })?;
    Some(format!("{difference}."))
}

/// Whether a new error is in a block of the edit's type, and at the argument or about it.
fn is_about(error: &Diagnostic, edit: &DerivedEdit, after: &Codebase) -> bool {
    let file = error.file.as_ref().filter(|file| edit.files.contains(*file)).and_then(|path| after.file(path));
    let (Some(file), Some(line), Some(name)) = (file, error.line, edit.paths[1].last()) else { return false };
    // These name the argument where the edit was not made.
    let is_elsewhere = ["Unsupported argument", "Missing required argument"].contains(&error.summary.as_str());
    let document = file.document;
    let mut blocks = document.body.blocks().filter(|block| match edit.type_name.as_str() {
        "" => block.kind == "provider",
        type_name => block.label(0) == Some(type_name),
    });
    !error.is_preexisting
        && !is_elsewhere
        && blocks.any(|block| (document.line_of(block.span.start)..=document.line_of(block.span.end)).contains(&line))
        && (words(document.line(line).unwrap_or_default()).next() == Some(name)
            || words(&error.summary).chain(words(&error.detail)).any(|word| word == name))
}

/// The names in a text, without any index.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| word.starts_with(|c: char| !c.is_ascii_digit()))
}
