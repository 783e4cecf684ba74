//! Rule packs, and the engine that applies them. Text goes in; text and findings come out.

mod advise;
mod attribute_text;
mod catalog;
mod changes;
mod configurations;
mod convert;
mod examples;
mod fields;
mod fill;
mod first;
mod format;
mod harness;
mod intent;
mod iterator;
mod keyed;
pub mod language;
mod nest;
mod numbering;
mod operations;
mod order;
mod pack;
mod pass;
mod reads;
mod remove;
mod rename;
pub mod schema;
pub mod settings;
mod split;
mod survey;
mod switch;
mod unwrap;
mod value_text;

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

pub use catalog::{Catalog, PackFiles};
pub use changes::{Changes, Rewrite};
pub use examples::{Example, examples};
pub use first::markers;
pub use harness::check_example;
pub use intent::Intent;
pub use order::as_frozen;
pub use pack::{Conversion, OnManual, Operation, Pack, Rule, Shape, Stage, Subject};
use pass::{Era, Pass, Release};
use survey::Survey;

use crate::codebase::{Address, Codebase, Range};

/// What is known of the release that a module runs on.
#[derive(Clone)]
pub struct InUse {
    pub range: Range,
    /// What its own constraints allow.
    pub allowed: Range,
    /// Whether somebody has moved the version since the code was written.
    pub is_bumped: bool,
}

/// One provider's way to a version, for the modules that take it.
pub struct Journey<'a> {
    pub provider: &'a Address,
    pub target: &'a Version,
    pub in_use: BTreeMap<String, InUse>,
}

impl Rewrite {
    /// Runs some of a pack's rules, which are all of the stage `first` or all of others.
    pub fn run(&mut self, journey: &Journey, pack: &Pack, rules: &[&Rule]) {
        let (provider, since) = (journey.provider, &pack.since);
        let release = Release { publisher: &pack.provider, since, target: journey.target };
        let is_first = rules.iter().any(|rule| rule.stage == Stage::First);
        let is_too_late = |dir: &str| {
            let known = &journey.in_use[dir];
            is_first && (known.is_bumped || !known.range.reaches_below(since) || !known.allowed.reaches_below(since))
        };
        let before = self.codebase.clone();
        let passes = Survey::new(&before, provider, &journey.in_use, release).passes(rules);
        let eras: Vec<(&str, Era)> = passes.iter().map(|pass| (pass.module.dir, pass.era)).collect();
        let mut changed = self.absorb_passes(passes, &before, &is_too_late);
        // These need to see the blocks that the others have made.
        if rules.iter().flat_map(|rule| &rule.operations).any(Operation::completes) {
            let reshaped = self.codebase.clone();
            let modules = eras.iter().filter_map(|(dir, era)| Some((reshaped.module(dir)?, *era)));
            let passes = modules.map(|(module, era)| Pass::complete(module, provider, release, rules, era));
            changed.extend(self.absorb_passes(passes.collect(), &reshaped, &is_too_late));
        }
        let crossing = eras.iter().filter(|(_, era)| *era != Era::New).map(|(dir, _)| (*dir).to_owned());
        self.crossings.entry(since.clone()).or_default().extend(crossing);
        if *since > Range::ANY.low && !is_first {
            self.needs.extend(changed.into_iter().map(|path| (path, since.clone())));
        }
    }

    fn absorb_passes(
        &mut self,
        passes: Vec<Pass>,
        before: &Codebase,
        is_too_late: &dyn Fn(&str) -> bool,
    ) -> BTreeSet<String> {
        let changes = passes.into_iter().map(|Pass { mut changes, release, .. }| {
            if is_too_late(changes.module.dir) {
                first::refuse(&mut changes, release.publisher, release.since);
            }
            changes
        });
        self.absorb(changes.collect(), before)
    }
}
