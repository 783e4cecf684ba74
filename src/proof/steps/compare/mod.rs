//! Plans the old code on the old providers and the new code on the new ones, from empty state and with no credentials,
//! and compares the values. Each part uses only those before it:
//!
//! - `value`, `code`: single planned values, and what the code sets
//! - `stand_ins`: invented values, and the code as it is planned
//! - `block`: compares the values of one block
//! - `plans`: pairs the instances of the two plans, and finds what neither shows
//! - `run`, `round`: has terraform make a pair of plans, and compares them

mod block;
mod code;
mod plans;
mod round;
mod run;
mod stand_ins;
mod value;

use anyhow::{Context, Result};
use itertools::Itertools;

use code::{Inputs, NewAnswers, Origins};
use plans::unplanned;
use round::{Round, compare_with};
use run::Job;
use stand_ins::{BlockCopies, unread_data_sources, variables};

use crate::codebase::{Address, Installed, Module};
use crate::proof::offline::Offline;
use crate::proof::workdir::{OldTool, Root};
use crate::proof::{AFTER, BEFORE, Comparison, Diagnostic, Gap, UNKNOWN};

/// Each takes two more plans.
const MAX_VARIABLE_FILES: usize = 6;

/// What the two plans show.
pub struct Compared {
    pub comparison: Comparison,
    /// Why the new code does not plan, where the old code does.
    pub errors: Vec<Diagnostic>,
    /// Of both sides, whatever their cause. This and `planned` are filled only for `lists_all`.
    pub all_errors: Vec<Diagnostic>,
    /// The new side's values by address. They may hold secrets.
    pub planned: Vec<(String, serde_json::Value)>,
}

/// An error says why the sides could not be planned at all.
pub async fn compare(root: &Root<'_>, lists_all: bool) -> Result<Compared> {
    let [old, new] = root.modules();
    let own: [Module; 2] = old.zip(new).context("it is not on both sides")?.into();
    let installed = &own.map(Installed::of);
    let modules = [BEFORE, AFTER].map(|side| installed[side].code.module(own[side].dir).unwrap_or(own[side]));
    let (offline, changes) = (&Offline::read()?, &root.request.expected);
    let origins = [BEFORE, AFTER]
        .map(|side| Origins::new(modules[side], offline, &root.providers[side], Inputs::default(), NewAnswers::new()));
    let copies = &BlockCopies::find(modules, origins.each_ref(), changes, offline);
    let job = Job { root, lists_all, offline, own, modules, installed, copies };
    let (mut files, mut rounds) = (variables::named_files(own[BEFORE]), Round::default());
    let left_out = files.split_off(files.len().min(MAX_VARIABLE_FILES));
    if files.is_empty() {
        rounds.add(compare_with(&job, &variables::choose(own[BEFORE], None, offline)).await?);
    }
    for file in &files {
        rounds.add(compare_with(&job, &variables::choose(own[BEFORE], Some(file), offline)).await?);
    }
    let Round { mut totals, faults, invented_variables, all_errors, has_computed_values } = rounds;
    for file in left_out {
        totals.gaps.insert(Gap::of_whole(file, &format!("only {MAX_VARIABLE_FILES} variable files are planned")));
    }
    if super::backend::edited_backend([old, new]).is_some() {
        totals.gaps.insert(Gap::of_whole(
            "backend".to_owned(),
            "it was edited, and only `init` shows that it reaches the state",
        ));
    }
    if matches!(root.old_tool, OldTool::Missing) {
        let reason =
            "the old code was planned with the new release, since no earlier one that can be compared is at hand";
        totals.gaps.insert(Gap::of_whole("required_version".to_owned(), reason));
    }
    let has_moved = |provider: &Address| {
        let [old, new] = root.providers.each_ref().map(|releases| releases.get(provider));
        !provider.is_builtin() && (old.is_none() || old != new)
    };
    let code = unplanned::Code { roots: modules, origins: origins.each_ref(), changes, has_moved: &has_moved };
    let not_compared = code.find_gaps(copies, &mut totals);
    let unread = modules[AFTER].tree().into_iter().flat_map(|it| unread_data_sources(it, offline));
    let mut files = files.into_iter();
    let comparison = Comparison {
        compared: totals.resources.len(),
        not_compared,
        differences: totals.differences.into_iter().collect(),
        gaps: totals.gaps.into_iter().collect(),
        invented_variables: invented_variables.into_iter().collect(),
        variable_file: files.next(),
        other_variable_files: files.collect(),
        stand_ins: unread.sorted().dedup().chain(has_computed_values.then(|| UNKNOWN.to_owned())).collect(),
    };
    Ok(Compared { comparison, errors: faults.into_iter().collect(), all_errors, planned: totals.planned })
}
