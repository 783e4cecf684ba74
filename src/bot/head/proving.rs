//! Proves the head of a pull request. On regrade's own, all of it is the upgrade. On anybody else's, only regrade's
//! edit and the change of versions are: what its author means to change is no fault.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::needs::has_moved;
use super::old_side::{differ_only_in_versions, only_the_edit, unconstrained};
use super::{Head, Needs, Record};
use crate::bot::Site;
use crate::bot::agenda::Layout;
use crate::bot::description::{at, findings_list, first_line, proof_section};
use crate::bot::proving::{Code, modules_of};
use crate::bot::rounds::Reuse;
use crate::codebase::{Address, Codebase, Module};
use crate::finding::{Finding, Outcome, printable};
use crate::proof::{Claim, Grade, Pins, Proof, Prover, Sides, StopReason, Verdict};
use crate::rewrite::Stage;
use crate::store::{Edit, Run};

impl Head<'_> {
    /// Proves the commit as it is, and records that.
    pub async fn prove(&self, needs: &Needs, reuse: Reuse) -> Result<Run> {
        let (mut claims, mut findings) = (needs.claims.clone(), needs.findings.clone());
        let proposal = self.site().proposal(self.branch, self.pull).await?;
        for claim in &mut claims {
            let versions = proposal.iter().filter_map(|run| run.edit.versions_before.get(&claim.module)).flatten();
            claim.before.extend(versions.filter_map(|(name, version)| Some((name.parse().ok()?, version.clone()))));
        }
        let migrated = self.migrated_roots(needs).await?;
        let (before, head) = (&needs.before.worktree, &needs.head.worktree);
        let sides = [(before, &before.codebase), (head, &head.codebase)];
        let prove = async |prover: Prover<'_>, claims: &[Claim]| {
            let mut proofs = prover.prove_without_comparing(sides, claims).await?;
            if self.is_regrades() {
                prover.compare(&mut proofs, sides, claims).await?;
                return Ok(proofs);
            }
            let (mut moved, mut others) = (Vec::new(), Vec::new());
            for (proof, claim) in proofs.iter_mut().zip(claims) {
                match migrated.get(&claim.module) {
                    Some(earlier) => proof.compare_as(earlier),
                    None if needs.moved_providers(&claim.module).is_empty() => others.push(claim.clone()),
                    None => moved.push(claim.clone()),
                }
            }
            needs.compare_bumps(&prover, &mut proofs, &head.codebase, &moved).await?;
            compare_some(&prover, &mut proofs, sides, &others).await?;
            for proof in proofs.iter_mut().filter(|proof| others.iter().any(|claim| claim.module == proof.module)) {
                proof.excuse_authors_changes();
            }
            Ok(proofs)
        };
        let mut proofs = self.site().prove(Code::Unmerged, reuse, &claims, prove).await?;
        let asked = self.site().bot.config.proof.level;
        for dir in proposal.iter().flat_map(|run| &run.modules) {
            if before.codebase.module(dir).is_some() && head.codebase.module(dir).is_none() {
                proofs.push(Proof::stopped(dir, asked, StopReason::RootGone, "it is gone, or cannot be read"));
            }
        }
        if claims.is_empty() && proofs.is_empty() {
            proofs.push(Proof::stopped(".", asked, StopReason::NoModule, "it changes no module that regrade can read"));
        }
        let proofs = &proofs;
        let shown = &self.with_plans(proofs, &modules_of(&claims), false).await?;
        // The rewrites among them have not been made, so their risks are not the commit's.
        let due = findings_list(findings.iter().filter(|finding| finding.is_edit()));
        findings.retain(|finding| finding.outcome == Outcome::Manual);
        findings.extend(self.earlier_tasks(head, &findings).await?);
        let manual = findings.iter().filter(|finding| finding.outcome == Outcome::Manual).count();
        let review = findings.len() - manual;
        let verdict = &Verdict::new(shown, manual.max(self.unlisted_tasks().await?), review);
        let due = match findings_list(findings.iter().filter(|finding| finding.outcome == Outcome::Manual)) + &due {
            list if list.is_empty() => list,
            list => format!("\n## What the code still needs\n\n{list}\n`/regrade migrate` rewrites what it can.\n"),
        };
        let description = format!("{}{due}{}", first_line(verdict), proof_section(shown, &at(self.commit)));
        let edit = Edit { open_tasks: findings, roots: modules_of(&claims), ..Edit::default() };
        let title = format!("Prove {}", printable(self.branch));
        self.record(Record { title, description, diff: String::new(), verdict, proofs, shown, edit }).await
    }

    /// Proves `needs.upgrade` before it is committed, and the roots in which the branch has moved a version.
    pub async fn prove_migration(&self, needs: &Needs) -> Result<(Vec<Proof>, Vec<String>)> {
        let (before, head, after) = (&needs.before.worktree, &needs.head.worktree, &needs.upgrade.after);
        let mut claims = needs.upgrade.claims();
        for claim in &needs.claims {
            let is_judged = self.is_regrades() || !needs.moved_providers(&claim.module).is_empty();
            match claims.iter_mut().find(|edited| edited.module == claim.module) {
                // The branch has had rewrites already.
                Some(edited) if self.is_regrades() => edited.intents.extend(claim.intents.clone()),
                None if is_judged => claims.push(claim.clone()),
                _ => {}
            }
        }
        let prove = async |prover: Prover<'_>, claims: &[Claim]| {
            // The head is judged as it is, on the versions that it asks for.
            let as_it_is: Vec<Claim> =
                claims.iter().map(|claim| Claim { before: claim.after.clone(), ..claim.clone() }).collect();
            let mut proofs = prover.prove_without_comparing([(head, &head.codebase), (head, after)], &as_it_is).await?;
            if self.is_regrades() {
                prover.compare(&mut proofs, [(before, &before.codebase), (head, after)], claims).await?;
                return Ok(proofs);
            }
            let (mut moved, mut valid, mut invalid) = (Vec::new(), Vec::new(), Vec::new());
            for ((claim, as_it_is), proof) in claims.iter().zip(as_it_is).zip(&proofs) {
                if !needs.moved_providers(&claim.module).is_empty() {
                    moved.push(claim.clone());
                } else if proof.valid_before == Some(false) {
                    invalid.push(Claim { before: self.releases_before(needs, claim).await, ..as_it_is });
                } else {
                    valid.push(as_it_is);
                }
            }
            needs.compare_bumps(&prover, &mut proofs, after, &moved).await?;
            compare_some(&prover, &mut proofs, [(head, &head.codebase), (head, after)], &valid).await?;
            let roots: Vec<Module> = invalid.iter().filter_map(|claim| after.module(&claim.module)).collect();
            let [old, new] = only_the_edit(&unconstrained(&head.codebase, &pinned(&invalid))?, after, &roots)?;
            compare_some(&prover, &mut proofs, [(head, &old), (head, &new)], &invalid).await?;
            Ok(proofs)
        };
        Ok((self.site().prove(Code::Unmerged, Reuse::Allowed, &claims, prove).await?, modules_of(&claims)))
    }

    /// Of each provider whose old syntax was rewritten in the root, the last release that took that syntax.
    async fn releases_before(&self, needs: &Needs, claim: &Claim) -> Pins {
        let (upgrader, code) = (&self.site().bot.upgrader, &needs.head.worktree.codebase);
        let tree = code.module(&claim.module).map(Module::tree).unwrap_or_default();
        let is_in_root = |finding: &Finding| tree.iter().any(|module| module.paths().any(|path| path == finding.file));
        let mut pins = claim.after.clone();
        for edit in needs.findings.iter().filter(|finding| finding.is_edit() && is_in_root(finding)) {
            let Some((pack, rule)) = upgrader.catalog.rule(&edit.rule) else { continue };
            let provider = &pack.provider;
            if rule.stage == Stage::Required
                && !provider.is_builtin()
                && pins.get(provider).is_none_or(|pinned| *pinned >= pack.since)
                && let Ok(releases) = upgrader.registry.releases(&provider.on(upgrader.public_registry(code))).await
                && let Some(release) = releases.versions.iter().rfind(|it| it.pre.is_empty() && **it < pack.since)
            {
                pins.insert(provider.clone(), release.clone());
            }
        }
        pins
    }

    /// By root, the proof of regrade's last edit on the pull request, where the root has not changed since.
    async fn migrated_roots(&self, needs: &Needs) -> Result<BTreeMap<String, Proof>> {
        let Site { bot, stored, .. } = self.site();
        let layout = Layout { worktree: &needs.head.worktree, settings: self.settings };
        let mut proofs = BTreeMap::new();
        for run in bot.store.edits(stored.id, self.branch, self.pull.map(|pull| pull.number)).await? {
            let commit = run.head_commit.as_ref().and_then(|commit| commit.parse().ok());
            let Some(paths) = commit.and_then(|it| self.visit.git.changed_paths(it, self.commit).ok()) else {
                continue;
            };
            let touched = layout.roots_touched_by(&paths);
            for proof in run.proofs.0 {
                if proof.is_final()
                    && proof.real_plan().is_none()
                    && touched.iter().all(|root| root.dir != proof.module)
                {
                    proofs.insert(proof.module.clone(), proof);
                }
            }
        }
        Ok(proofs)
    }
}

impl Needs {
    fn roots(&self, dir: &str) -> Option<(Module<'_>, Module<'_>)> {
        self.before.worktree.codebase.module(dir).zip(self.head.worktree.codebase.module(dir))
    }

    fn moved_providers(&self, dir: &str) -> BTreeSet<Address> {
        let Some((old, new)) = self.roots(dir) else { return BTreeSet::new() };
        let mut providers = Codebase::providers(new.tree().into_iter());
        providers.retain(|provider| has_moved(provider, old, new));
        providers
    }

    /// For the roots in which somebody moved a version. `new` is the head's code, with regrade's edit if there is one.
    async fn compare_bumps(
        &self,
        prover: &Prover<'_>,
        proofs: &mut [Proof],
        new: &Codebase,
        claims: &[Claim],
    ) -> Result<()> {
        let (before, head) = (&self.before.worktree, &self.head.worktree);
        let against_base = [(before, &before.codebase), (head, new)];
        let is_bare =
            |claim: &Claim| self.roots(&claim.module).is_some_and(|(old, new)| differ_only_in_versions(old, new));
        let (bare, mut mixed): (Vec<Claim>, Vec<Claim>) = claims.iter().cloned().partition(is_bare);
        compare_some(prover, proofs, against_base, &bare).await?;
        // With other changes beside the bump, the old side is the head's own code on the base's versions.
        for claim in &mut mixed {
            let mut pins = prover.selected_releases(before.codebase.module(&claim.module), &claim.before).await;
            pins.retain(|provider, _| self.moved_providers(&claim.module).contains(provider));
            claim.before.extend(pins);
        }
        let mut second_try = proofs.to_vec();
        let old = unconstrained(&head.codebase, &pinned(&mixed))?;
        compare_some(prover, proofs, [(head, &old), (head, new)], &mixed).await?;
        // That fails where some of the code is written for the new version already.
        let is_open =
            |claim: &Claim| proofs.iter().any(|it| it.module == claim.module && it.grade() == Grade::NotCompared);
        mixed.retain(is_open);
        compare_some(prover, &mut second_try, against_base, &mixed).await?;
        for (proof, mut second) in proofs.iter_mut().zip(second_try) {
            if second.comparison.is_some() && mixed.iter().any(|claim| claim.module == proof.module) {
                second.doubt_differences("the pull request's own changes may be why it differs");
                *proof = second;
            }
        }
        Ok(())
    }
}

fn pinned(claims: &[Claim]) -> BTreeSet<Address> {
    claims.iter().flat_map(|claim| claim.before.keys().cloned()).collect()
}

/// Compares those of `proofs` that `claims` are about.
async fn compare_some(prover: &Prover<'_>, proofs: &mut [Proof], sides: Sides<'_>, claims: &[Claim]) -> Result<()> {
    let position = |claim: &Claim| proofs.iter().position(|proof| proof.module == claim.module);
    let positions: Vec<usize> = claims.iter().filter_map(position).collect();
    let mut chosen: Vec<Proof> = positions.iter().map(|index| proofs[*index].clone()).collect();
    prover.compare(&mut chosen, sides, claims).await?;
    for (index, proof) in positions.into_iter().zip(chosen) {
        proofs[index] = proof;
    }
    Ok(())
}
