//! Releases that no pack covers, where the target's schema is all there is to go by.

use std::collections::{BTreeMap, BTreeSet};

use semver::Version;

use super::draft::Draft;
use super::provider::ProviderUpgrade;
use super::stacks::Stack;
use crate::codebase::schema::Schema;
use crate::codebase::{Codebase, Module, Range, Series, relocate};
use crate::finding::{Builtin, Finding, Outcome, cause};
use crate::registry::Releases;
use crate::rewrite::schema;

impl ProviderUpgrade<'_> {
    /// The modules whose way to `target` has a breaking release that no pack covers, or may have one.
    /// A schema says nothing of code that stays in 0.11, where blocks and maps look alike.
    pub(super) fn uncovered_modules<'c>(
        &self,
        code: &'c Codebase,
        target: &Version,
        releases: Option<&Releases>,
    ) -> Vec<Module<'c>> {
        let stacks = self.stacks.iter().filter(|stack| self.scope.contains(stack.top.dir));
        let stacks = stacks.filter(|stack| self.first_uncovered(stack, target, releases).is_some());
        let dirs: BTreeSet<&str> = stacks.flat_map(|stack| &stack.modules).map(|module| module.dir).collect();
        dirs.into_iter().filter_map(|dir| code.module(dir)).filter(|module| !module.is_0_11()).collect()
    }

    fn first_uncovered(&self, stack: &Stack, target: &Version, releases: Option<&Releases>) -> Option<Series> {
        let range = stack.range();
        let before = self
            .version_before(stack, None, releases)
            .or_else(|| Some(range.low.clone()).filter(|low| *low > Range::ANY.low));
        let Some(oldest) = before.filter(|_| range.high.is_some()) else {
            // The version in use is unknown.
            return Some(Series::of(target)).filter(|series| self.packs.is_empty() && range.reaches_below(&series.0));
        };
        let next = |series: &Series| Some(series.next_towards(target));
        let mut on_the_way =
            std::iter::successors(next(&Series::of(&oldest)), next).take_while(|series| series.0 <= *target);
        on_the_way.find(|series| self.packs.iter().all(|pack| pack.since != series.0))
    }

    /// Adds what the schema says of the rewritten code, except on lines that a rule has already left to a person.
    pub(super) fn audit(&self, draft: &mut Draft, modules: &[Module], schema: &Schema, target: &Version) {
        let (code, release) = (draft.code.clone(), format!("{} {target}", self.provider));
        for module in modules.iter().filter_map(|module| code.module(module.dir)) {
            let mut found = schema::audit(module, self.provider, schema, &release);
            relocate(&mut found, &code, self.original);
            let known = draft.findings.entry(module.dir.to_owned()).or_default();
            let mut left: BTreeMap<(&str, usize), Vec<&str>> = BTreeMap::new();
            for old in known.iter().filter(|old| old.outcome == Outcome::Manual) {
                left.entry((&old.file, old.line)).or_default().push(&old.rule);
            }
            found.retain(|new| {
                left.get(&(new.file.as_str(), new.line)).into_iter().flatten().all(|rule| *rule == new.rule)
            });
            known.extend(found);
        }
    }

    pub(super) fn no_rules(
        &self,
        stack: &Stack,
        target: &Version,
        releases: Option<&Releases>,
        schema: Option<&anyhow::Result<Schema>>,
    ) -> Option<Finding> {
        let series = self.first_uncovered(stack, target, releases)?;
        let consequence = match schema? {
            Ok(_) => "so only what its schema shows was adapted or reported".to_owned(),
            Err(error) => format!("and its schema could not be read ({})", cause(error)),
        };
        let message = format!("regrade has no rules for {} {series}, {consequence}.", self.provider);
        let finding = stack.place.clone().finding(Builtin::NoRules.id(), Outcome::Note, message);
        Some(
            finding.with_remedy(
                "Read the provider's upgrade guide: neither a schema nor `validate` shows a changed default.",
            ),
        )
    }
}
