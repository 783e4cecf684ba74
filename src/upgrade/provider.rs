//! Everything that happens for one provider: rules, constraints, lock files, and what to say about each stack.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use semver::Version;

use super::bump::Bump;
use super::draft::Draft;
use super::hold::{Obstacle, settle};
use super::stacks::{Stack, in_use};
use super::{Move, Request, Upgrader, lock};

use crate::codebase::{Address, Codebase, Series};
use crate::finding::{Builtin, Finding, Outcome, Place, code, folder};
use crate::registry::Releases;
use crate::rewrite::{OnManual, Pack, Rewrite, Rule, Stage, rewrite, schema};

pub struct ProviderUpgrade<'a> {
    pub provider: &'a Address,
    pub original: &'a Codebase,
    pub stacks: &'a [Stack<'a>],
    pub scope: &'a BTreeSet<&'a str>,
    pub request: &'a Request,
    pub packs: Vec<&'a Pack>,
}

impl<'a> ProviderUpgrade<'a> {
    /// Runs the rules up to `target`, and moves there.
    pub async fn bump(
        &self,
        target: &Version,
        releases: Option<&Releases>,
        upgrader: &Upgrader,
    ) -> Result<(Draft<'a>, Option<Move>)> {
        let is_due = |rule: &Rule| {
            rule.applies_at(target)
                && (rule.stage == Stage::Required || (rule.stage == Stage::Cleanup && self.request.cleanup))
        };
        let packs = self.packs.iter().filter(|pack| pack.since <= *target);
        let uncovered = self.uncovered_modules(target, releases);
        let schema = match uncovered.first() {
            Some(module) => Some(upgrader.schema(self.provider, target, module.uses_opentofu()).await),
            None => None,
        };
        let from_schema = schema
            .iter()
            .flatten()
            .next()
            .map(|schema| schema::pack(schema, self.provider, Series::of(target).0, &uncovered));
        let packs: Vec<(&Pack, Vec<&Rule>)> = packs
            .copied()
            .chain(&from_schema)
            .map(|pack| {
                (pack, pack.rules.iter().filter(|rule| is_due(rule) && !self.request.skips(pack, rule)).collect())
            })
            .collect();
        let in_use = in_use(self.stacks, self.provider);
        let Rewrite { codebase, findings, needs, crossings } = rewrite(self.original, self.provider, &in_use, &packs);
        let mut draft = Draft { original: self.original, code: codebase, findings };
        let must_wait = self.reasons_to_wait(&draft);
        if let Some(Ok(schema)) = &schema {
            self.audit(&mut draft, &uncovered, schema, target);
        }
        let source =
            self.packs.first().map(|pack| &pack.provider).filter(|source| source.namespace != self.provider.namespace);
        Bump { provider: self.provider, source: source.unwrap_or(self.provider), target, needs: &needs }
            .apply(&mut draft, in_use.keys())?;
        lock::update(
            &mut draft,
            self.stacks,
            self.provider,
            target,
            Some(&upgrader.registry).filter(|_| !self.request.is_preview),
        )
        .await?;
        let crossed = |stack: &Stack| -> Vec<&Pack> {
            let crosses = |pack: &&Pack| {
                crossings
                    .get(&pack.since)
                    .is_some_and(|dirs| stack.modules.iter().any(|module| dirs.contains(module.dir)))
            };
            packs.iter().map(|(pack, _)| *pack).filter(crosses).collect()
        };
        let moving = settle(&mut draft, self.stacks, self.scope, |stack| {
            let is_behind = |selected: Version| Series::of(&selected) < Series::of(target);
            if self.request.bumped_from.is_some() && stack.selected(self.provider, releases).is_none_or(is_behind) {
                return Some(Obstacle::Silent);
            }
            let waiting = stack.modules.iter().find_map(|module| must_wait.get(module.dir));
            waiting
                .map(|finding| Obstacle::Reported(Box::new(finding.clone())))
                .or_else(|| self.obstacle(stack, target, &crossed(stack)))
        });
        let mut done = Move {
            provider: self.provider.clone(),
            to: target.clone(),
            from: BTreeSet::new(),
            modules: BTreeMap::new(),
            steps: Vec::new(),
        };
        for stack in &moving {
            let needed = stack.paths().filter_map(|path| needs.get(path)).min();
            let before = self.version_before(stack, needed, releases);
            self.remarks(stack, target, needed, &crossed(stack))
                .into_iter()
                .chain(self.no_rules(stack, target, releases, schema.as_ref()))
                .for_each(|finding| draft.report(stack.top.dir, finding));
            done.from.extend(stack.describe_version());
            done.modules.insert(stack.top.dir.to_owned(), before);
        }
        let is_crossed =
            |pack: &&Pack| moving.iter().any(|stack| crossed(stack).iter().any(|other| other.since == pack.since));
        done.steps = self.packs.iter().copied().filter(is_crossed).flat_map(|pack| pack.steps.clone()).collect();
        for stack in self
            .stacks
            .iter()
            .filter(|stack| self.scope.contains(stack.top.dir) && !done.modules.contains_key(stack.top.dir))
        {
            self.unknown_version(stack, target).into_iter().for_each(|finding| draft.report(stack.top.dir, finding));
        }
        Ok((draft, Some(done).filter(|done| !done.modules.is_empty())))
    }

    /// By module, a step that a person must take before the version moves.
    fn reasons_to_wait(&self, draft: &Draft) -> BTreeMap<String, Finding> {
        let rules =
            || self.packs.iter().flat_map(|pack| &pack.rules).filter(|rule| rule.on_manual == OnManual::HoldBack);
        let holds_back =
            |finding: &&Finding| finding.outcome == Outcome::Manual && rules().any(|rule| rule.id == finding.rule);
        draft
            .findings
            .iter()
            .filter_map(|(module, findings)| Some((module.clone(), findings.iter().find(holds_back)?.clone())))
            .collect()
    }

    /// Runs just `rules`, and moves no version.
    pub fn apply_rules(&self, rules: &[&Rule]) -> Draft<'a> {
        let in_use = in_use(self.stacks, self.provider);
        let is_chosen = |rule: &&Rule| {
            rules.iter().any(|chosen| chosen.id == rule.id)
                && in_use.values().any(|known| rule.applies_at(&known.range.low))
        };
        let packs: Vec<(&Pack, Vec<&Rule>)> =
            self.packs.iter().map(|pack| (*pack, pack.rules.iter().filter(is_chosen).collect())).collect();
        let Rewrite { codebase, findings, needs, .. } = rewrite(self.original, self.provider, &in_use, &packs);
        let mut draft = Draft { original: self.original, code: codebase, findings };
        settle(&mut draft, self.stacks, self.scope, |stack| {
            let needed = stack.paths().filter_map(|path| needs.get(path)).max()?;
            // Clean-up is a choice, so it waits until the version is certain.
            let is_cleanup = packs
                .iter()
                .any(|(pack, rules)| pack.since == *needed && rules.iter().all(|rule| rule.stage == Stage::Cleanup));
            if !(stack.range().is_below(needed) || is_cleanup && stack.range().reaches_below(needed)) {
                return None;
            }
            let version = stack.describe_version().map_or("a version that no lock file gives".to_owned(), code);
            let message = format!(
                "The rewrite needs {} {needed} or later, and {} is on {version}.",
                self.provider,
                folder(stack.top.dir)
            );
            let remedy = format!(
                "Run {}, which moves the version too.",
                code(format!("regrade upgrade --provider {} --cleanup", self.provider.name))
            );
            Some(Obstacle::Reported(Box::new(stack.place.clone().manual(Builtin::HeldBack, message, remedy))))
        });
        draft
    }

    fn obstacle(&self, stack: &Stack, target: &Version, crossed: &[&Pack]) -> Option<Obstacle> {
        let held = |place: &Place, cause: String, remedy: &str| {
            let message = format!("In {}, {} cannot move to {target}: {cause}.", folder(stack.top.dir), self.provider);
            Some(Obstacle::Reported(Box::new(place.clone().manual(Builtin::HeldBack, message, remedy))))
        };
        let lowest = stack.range().low.max(stack.constraint.range().low);
        if lowest > *target {
            let downgrade = held(
                &stack.place,
                format!("it is on {lowest} or later, and regrade does not downgrade"),
                "Choose a later version.",
            );
            return downgrade.filter(|_| self.request.to.is_some()).or(Some(Obstacle::Silent));
        }
        if stack.constraint.bans(target) {
            return held(
                &stack.place,
                "a constraint excludes that release".into(),
                "Choose another version, or delete the `!=`.",
            );
        }
        let remote = stack.remote_constraint(self.provider);
        if !remote.is_empty() && !remote.allows(target) {
            return held(
                &stack.place,
                format!("its lock file shows that a remote module requires {}", code(remote)),
                "Upgrade that module first.",
            );
        }
        let terraform = crossed.iter().filter_map(|pack| pack.terraform.as_ref()).max();
        stack.modules.iter().map(|module| module.requirements()).find_map(|requirements| {
            if let Some(garbled) = requirements.of(self.provider).find(|requirement| requirement.is_garbled) {
                return held(&garbled.place, "a version constraint cannot be read".into(), "Correct the constraint.");
            }
            let terraform = terraform?;
            let (place, allowed) =
                requirements.terraform.iter().find(|(_, allowed)| allowed.range().is_below(terraform))?;
            held(
                place,
                format!("that needs Terraform {terraform}, and `required_version` is {}", code(allowed)),
                "Upgrade Terraform first.",
            )
        })
    }

    /// The release that the old code is judged on. Old shapes in it show that it is below the release they `needed`.
    pub(super) fn version_before(
        &self,
        stack: &Stack,
        needed: Option<&Version>,
        releases: Option<&Releases>,
    ) -> Option<Version> {
        let fits = |release: &&Version| stack.was_open_to(release) && needed.is_none_or(|needed| *release < needed);
        stack.known_version.clone().or_else(|| releases?.versions.iter().rfind(fits).cloned())
    }
}
