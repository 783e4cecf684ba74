//! Adapts the code to a major that no pack covers: with the clean-up rules that it makes necessary, with `derived`
//! rules, and by its schema.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;

use super::coverage::first_uncovered;
use super::derived::Deriver;
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Codebase, Module, Series, relocate};
use crate::finding::Outcome;
use crate::rewrite::{Pack, ProviderMove, Rewrite, Rule, Stage, schema};
use crate::upgrade::{DerivedEdit, Draft, Selection, TargetRelease, Task, Upgrader, module_dirs};

/// The modules whose way has such a major, or may have one, for one provider or one of its companions.
pub struct Uncovered<'a> {
    upgrader: &'a Upgrader,
    selection: &'a Selection<'a>,
    target: &'a TargetRelease<'a>,
    task: &'a Task<'a>,
    provider_move: &'a ProviderMove<'a>,
    dirs: BTreeSet<&'a str>,
    /// The target's, with the types that it was read for.
    schema: Result<Arc<Schema>>,
    types: BTreeSet<(String, String)>,
}

/// How far regrade got without a pack.
pub enum Reach {
    NoSchema(anyhow::Error),
    /// An old release could not be examined.
    Partial(anyhow::Error),
    Derived,
}

impl<'a> Uncovered<'a> {
    /// One for each of `moves` that needs it. Where packs cover the way there is none, and no provider is started.
    pub async fn find(
        code: &Codebase,
        upgrader: &'a Upgrader,
        selection: &'a Selection<'a>,
        target: &'a TargetRelease<'a>,
        task: &'a Task<'a>,
        moves: &'a [ProviderMove<'a>],
    ) -> Vec<Self> {
        let trees = selection.in_scope().filter(|tree| first_uncovered(tree, &selection.packs, target).is_some());
        let mut all_dirs = module_dirs(trees);
        // A schema says nothing of code that stays in 0.11, where blocks and maps look alike.
        all_dirs.retain(|dir| code.module(dir).is_some_and(|module| !module.is_0_11()));
        let mut found = Vec::new();
        for provider_move in moves {
            let dirs: BTreeSet<&str> =
                all_dirs.iter().copied().filter(|dir| provider_move.in_use.contains_key(*dir)).collect();
            let modules: Vec<Module> = code.modules_in(&dirs).collect();
            if !modules.is_empty() {
                let schema = upgrader.schema(provider_move.provider, &target.version, &modules).await.map(Arc::new);
                let types = types_of(&modules);
                found.push(Self { upgrader, selection, target, task, provider_move, dirs, schema, types });
            }
        }
        found
    }

    /// The clean-up rules of `pack` whose old form `code` has and the target refuses, as required ones.
    pub fn required_cleanups(&self, pack: &Pack, code: &Codebase) -> Vec<Rule> {
        let (Ok(known), version) = (&self.schema, &self.target.version) else { return Vec::new() };
        let has_run = |rule: &Rule| {
            let packs = self.selection.packs.iter().filter(|it| Some(&it.since) == rule.required_from.as_ref());
            packs.filter(|it| it.since <= *version).flat_map(|it| &it.rules).any(|it| it.id == rule.id)
        };
        let cleanups = pack.rules.iter().filter(|rule| rule.stage == Stage::Cleanup && !has_run(rule));
        let (modules, since) = (self.modules(code), Series::of(version).0);
        let required = cleanups.filter_map(|rule| schema::required(rule, &since, &modules, self.provider(), known));
        required.filter(|rule| self.task.runs(pack, rule, Stage::Required, version)).collect()
    }

    /// Runs after the `packs`. The derived rules that edited something are added to `edits`.
    pub async fn adapt(&mut self, rewrite: &mut Rewrite, packs: &[&Pack], edits: &mut Vec<DerivedEdit>) -> Result<()> {
        let Self { upgrader, selection, target, task, .. } = *self;
        let (since, own) = (Series::of(&target.version).0, [self.provider_move.only(&self.dirs)]);
        self.read_new_types(&rewrite.codebase).await;
        for pack in packs {
            let rules = self.required_cleanups(pack, &rewrite.codebase);
            if !rules.is_empty() {
                rewrite.run_pack(&own, &Pack { rules, ..pack.empty_at(since.clone()) }, |_, _| true);
                self.read_new_types(&rewrite.codebase).await;
            }
        }
        let Ok(known) = &self.schema else { return Ok(()) };
        let deriver = Deriver { upgrader, selection, target, task, provider_move: &own[0], schema: known };
        let derived = deriver.run(rewrite, edits).await;
        // Last, since the other rules find arguments only in blocks.
        let conversions = schema::pack(known, self.provider(), since, &self.modules(&rewrite.codebase));
        rewrite.run_pack(std::slice::from_ref(self.provider_move), &conversions, |pack, rule| !task.skips(pack, rule));
        derived
    }

    /// Adds what the schema says of the rewritten code, except on lines that a rule has already left to a person.
    /// `adapted` is the result of [`Self::adapt`].
    pub fn audit(self, draft: &mut Draft, adapted: Result<()>) -> Reach {
        let (provider, release) = (self.provider(), format!("{} {}", self.provider(), self.target.version));
        let known = match self.schema {
            Ok(known) => known,
            Err(error) => return Reach::NoSchema(error),
        };
        for module in draft.code.modules_in(&self.dirs) {
            let mut found = schema::audit(module, provider, &known, &release);
            relocate(&mut found, &draft.code, draft.original);
            let reported = draft.findings.entry(module.dir.to_owned()).or_default();
            let mut left: BTreeMap<(&str, usize), Vec<&str>> = BTreeMap::new();
            for old in reported.iter().filter(|old| old.outcome == Outcome::Manual) {
                left.entry((&old.file, old.line)).or_default().push(&old.rule);
            }
            found
                .retain(|new| left.get(&(new.file.as_str(), new.line)).into_iter().flatten().all(|it| *it == new.rule));
            reported.extend(found);
        }
        adapted.map_or_else(Reach::Partial, |()| Reach::Derived)
    }

    /// Rules may have written blocks of other types.
    async fn read_new_types(&mut self, code: &Codebase) {
        let modules = self.modules(code);
        let types = types_of(&modules);
        if self.schema.is_ok() && types != self.types {
            self.schema = self.upgrader.schema(self.provider(), &self.target.version, &modules).await.map(Arc::new);
            self.types = types;
        }
    }

    fn provider(&self) -> &'a Address {
        self.provider_move.provider
    }

    fn modules<'c>(&self, code: &'c Codebase) -> Vec<Module<'c>> {
        code.modules_in(&self.dirs).collect()
    }
}

fn types_of(modules: &[Module]) -> BTreeSet<(String, String)> {
    let types: BTreeSet<(&str, &str)> = modules.iter().flat_map(|module| module.types()).collect();
    types.into_iter().map(|(kind, name)| (kind.to_owned(), name.to_owned())).collect()
}
