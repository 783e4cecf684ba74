//! Proves the head of a pull request. On regrade's own, all of it is the upgrade. On anybody else's, only regrade's
//! edit and the change of versions are: what its author means to change is no fault.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use itertools::Itertools;

use super::old_side::{differ_only_in_versions, only_the_edit, unconstrained};
use super::{Head, Needs, Record, tasks};
use crate::bot::planning::Layout;
use crate::bot::repo::{Code, Reuse, modules_of, prove_by_grant};
use crate::bot::text::{at, findings_list, first_line, proof_section};
use crate::codebase::{Address, Codebase, Module};
use crate::finding::{Finding, Outcome, printable};
use crate::proof::{Grade, Proof, ProofRequest, Prover, Sides, StopReason, Verdict, Versions};
use crate::rewrite::Stage;
use crate::store::{Edit, Run};
use crate::upgrade::{Proved, Upgrader};

/// Proves the commit as it is, and records that.
pub async fn as_it_is(head: &Head<'_>, needs: &Needs, reuse: Reuse) -> Result<Run> {
    let (mut requests, mut findings) = (needs.requests.clone(), needs.findings.clone());
    let offered = head.offered_run().await?;
    for request in &mut requests {
        let versions = offered.iter().filter_map(|run| run.edit.versions_before.get(&request.module)).flatten();
        request.before.extend(versions.filter_map(|(name, version)| Some((name.parse().ok()?, version.clone()))));
    }
    let migrated = migrated_roots(head, needs).await?;
    let (base, tip) = (&needs.before.worktree, &needs.head.worktree);
    let sides = [(base, &base.codebase), (tip, &tip.codebase)];
    let prove = async |prover: Prover<'_>, requests: &[ProofRequest]| {
        let mut proofs = prover.prove_without_comparing(sides, requests).await?;
        if head.is_regrades() {
            prover.compare(&mut proofs, sides, requests).await?;
            return Ok(proofs);
        }
        let (mut moved, mut others) = (Vec::new(), Vec::new());
        for (proof, request) in proofs.iter_mut().zip(requests) {
            match migrated.get(&request.module) {
                Some(earlier) => proof.compare_as(earlier),
                None if needs.moved_providers(&request.module).is_empty() => others.push(request.clone()),
                None => moved.push(request.clone()),
            }
        }
        compare_bumps(needs, &prover, &mut proofs, &tip.codebase, &moved).await?;
        compare_some(&prover, &mut proofs, sides, &others).await?;
        for proof in proofs.iter_mut().filter(|proof| others.iter().any(|request| request.module == proof.module)) {
            proof.excuse_authors_changes();
        }
        Ok(proofs)
    };
    let mut proofs = prove_by_grant(head.repo, head.batch, Code::Unmerged, reuse, &requests, prove).await?;
    let asked = head.repo.config.proof.level;
    for dir in offered.iter().flat_map(|run| &run.modules) {
        if base.codebase.module(dir).is_some() && tip.codebase.module(dir).is_none() {
            proofs.push(Proof::stopped(dir, asked, StopReason::RootGone, "it is gone, or cannot be read"));
        }
    }
    if requests.is_empty() && proofs.is_empty() {
        proofs.push(Proof::stopped(".", asked, StopReason::NoModule, "it changes no module that regrade can read"));
    }
    let shown = head.with_plans(&proofs, &modules_of(&requests), false).await?;
    // The rewrites among them have not been made, so their risks are not the commit's.
    let due = findings_list(findings.iter().filter(|finding| finding.is_edit()));
    findings.retain(|finding| finding.outcome == Outcome::Manual);
    let mut open: Vec<_> = findings.iter().map(|finding| tasks::task_at(tip, finding)).collect();
    open.extend(tasks::still_open(head, tip, &findings).await?);
    let open_tasks = tasks::with_ids(&open);
    let mut manual = open_tasks.iter().filter(|task| task.finding.outcome == Outcome::Manual).collect_vec();
    let review = open_tasks.len() - manual.len();
    let verdict = Verdict::new(&shown, manual.len().max(tasks::unlisted(head).await?), review);
    if let Some(pull) = head.pull {
        let accepted = head.repo.store.acceptances(head.repo.id, pull.number).await?;
        manual.retain(|task| accepted.iter().all(|acceptance| acceptance.task != task.id));
    }
    let mut due = findings_list(manual.iter().map(|task| &task.finding)) + &due;
    if !due.is_empty() {
        due = format!("\n## What the code still needs\n\n{due}\n`/regrade migrate` rewrites what it can.\n");
    }
    let description = format!("{}{due}{}", first_line(&verdict), proof_section(&shown, &at(head.commit)));
    let edit = Edit { open_tasks, roots: modules_of(&requests), ..Edit::default() };
    let title = format!("Prove {}", printable(head.branch));
    head.record(&Proved { proofs, shown, verdict }, Record { title, description, diff: String::new(), edit }).await
}

/// Proves `needs.upgrade` before it is committed, and the roots in which the branch has moved a version.
/// `requests` are the upgrade's own, and `roots` gets all that are proved.
pub async fn with_migration(
    head: &Head<'_>,
    needs: &Needs,
    mut requests: Vec<ProofRequest>,
    roots: &mut Vec<String>,
) -> Result<Vec<Proof>> {
    let (base, tip, after) = (&needs.before.worktree, &needs.head.worktree, &needs.upgrade.after);
    for request in &needs.requests {
        let is_judged = head.is_regrades() || !needs.moved_providers(&request.module).is_empty();
        match requests.iter_mut().find(|edited| edited.module == request.module) {
            // The branch has had rewrites already.
            Some(edited) if head.is_regrades() => edited.expected.extend(request.expected.clone()),
            None if is_judged => requests.push(request.clone()),
            _ => {}
        }
    }
    let prove = async |prover: Prover<'_>, requests: &[ProofRequest]| {
        // The head is judged as it is, on the versions that it asks for.
        let as_it_is = requests
            .iter()
            .map(|request| ProofRequest { before: request.after.clone(), ..request.clone() })
            .collect_vec();
        let mut proofs = prover.prove_without_comparing([(tip, &tip.codebase), (tip, after)], &as_it_is).await?;
        if head.is_regrades() {
            prover.compare(&mut proofs, [(base, &base.codebase), (tip, after)], requests).await?;
            return Ok(proofs);
        }
        let (mut moved, mut valid, mut invalid) = (Vec::new(), Vec::new(), Vec::new());
        for ((request, as_it_is), proof) in requests.iter().zip(as_it_is).zip(&proofs) {
            if !needs.moved_providers(&request.module).is_empty() {
                moved.push(request.clone());
            } else if proof.valid_before == Some(false) {
                let before = releases_before(head.repo.upgrader, &tip.codebase, &needs.findings, request).await;
                invalid.push(ProofRequest { before, ..as_it_is });
            } else {
                valid.push(as_it_is);
            }
        }
        compare_bumps(needs, &prover, &mut proofs, after, &moved).await?;
        compare_some(&prover, &mut proofs, [(tip, &tip.codebase), (tip, after)], &valid).await?;
        let roots: Vec<Module> = invalid.iter().filter_map(|request| after.module(&request.module)).collect();
        let [old, new] = only_the_edit(&unconstrained(&tip.codebase, &pinned(&invalid))?, after, &roots)?;
        compare_some(&prover, &mut proofs, [(tip, &old), (tip, &new)], &invalid).await?;
        Ok(proofs)
    };
    *roots = modules_of(&requests);
    prove_by_grant(head.repo, head.batch, Code::Unmerged, Reuse::Allowed, &requests, prove).await
}

/// Of each provider whose old syntax was rewritten in the root, the last release that took that syntax.
async fn releases_before(
    upgrader: &Upgrader,
    code: &Codebase,
    findings: &[Finding],
    request: &ProofRequest,
) -> Versions {
    let tree = code.module(&request.module).map(Module::tree).unwrap_or_default();
    let is_in_root = |finding: &Finding| tree.iter().any(|module| module.paths().any(|path| path == finding.file));
    let mut pins = request.after.clone();
    for edit in findings.iter().filter(|finding| finding.is_edit() && is_in_root(finding)) {
        let Some((pack, rule)) = upgrader.catalog.rule(&edit.rule) else { continue };
        let provider = &pack.provider;
        let refusing = if rule.stage == Stage::Required { Some(&pack.since) } else { rule.required_from.as_ref() };
        if let Some(since) = refusing
            && !provider.is_builtin()
            && pins.get(provider).is_none_or(|pinned| pinned >= since)
            && let Ok(releases) = upgrader.registry.releases(&provider.on(upgrader.public_registry(code))).await
            && let Some(release) = releases.versions.iter().rfind(|it| it.pre.is_empty() && *it < since)
        {
            pins.insert(provider.clone(), release.clone());
        }
    }
    pins
}

/// By root, the proof of regrade's last edit on the pull request, where the root has not changed since.
async fn migrated_roots(head: &Head<'_>, needs: &Needs) -> Result<BTreeMap<String, Proof>> {
    let layout = Layout::at(&needs.head, head.settings);
    let mut proofs = BTreeMap::new();
    for run in head.edits().await? {
        let Some(paths) = head.paths_changed_since(&run) else { continue };
        let touched = layout.roots_touched_by(&paths);
        for proof in run.proofs.0 {
            if proof.is_final() && proof.real_plan().is_none() && touched.iter().all(|root| root.dir != proof.module) {
                proofs.insert(proof.module.clone(), proof);
            }
        }
    }
    Ok(proofs)
}

/// For the roots in which somebody moved a version. `new` is the head's code, with regrade's edit if there is one.
async fn compare_bumps(
    needs: &Needs,
    prover: &Prover<'_>,
    proofs: &mut [Proof],
    new: &Codebase,
    requests: &[ProofRequest],
) -> Result<()> {
    let (before, head) = (&needs.before.worktree, &needs.head.worktree);
    let against_base = [(before, &before.codebase), (head, new)];
    let is_bare = |request: &ProofRequest| {
        needs.sides_of(&request.module).is_some_and(|(old, new)| differ_only_in_versions(old, new))
    };
    let (bare, mut mixed): (Vec<ProofRequest>, Vec<ProofRequest>) = requests.iter().cloned().partition(is_bare);
    compare_some(prover, proofs, against_base, &bare).await?;
    // With other changes beside the bump, the old side is the head's own code on the base's versions.
    for request in &mut mixed {
        let mut pins = prover.selected_releases(before.codebase.module(&request.module), &request.before).await;
        pins.retain(|provider, _| needs.moved_providers(&request.module).contains(provider));
        request.before.extend(pins);
    }
    let mut second_try = proofs.to_vec();
    let old = unconstrained(&head.codebase, &pinned(&mixed))?;
    compare_some(prover, proofs, [(head, &old), (head, new)], &mixed).await?;
    // That fails where some of the code is written for the new version already.
    let is_open = |request: &ProofRequest| {
        proofs.iter().any(|it| it.module == request.module && it.grade() == Grade::NotCompared)
    };
    mixed.retain(is_open);
    compare_some(prover, &mut second_try, against_base, &mixed).await?;
    for (proof, mut second) in proofs.iter_mut().zip(second_try) {
        if second.comparison.is_some() && mixed.iter().any(|request| request.module == proof.module) {
            second.doubt_differences("the pull request's own changes may be why it differs");
            *proof = second;
        }
    }
    Ok(())
}

fn pinned(requests: &[ProofRequest]) -> BTreeSet<Address> {
    requests.iter().flat_map(|request| request.before.keys().cloned()).collect()
}

/// Compares those of `proofs` that `requests` are about.
async fn compare_some(
    prover: &Prover<'_>,
    proofs: &mut [Proof],
    sides: Sides<'_>,
    requests: &[ProofRequest],
) -> Result<()> {
    let position = |request: &ProofRequest| proofs.iter().position(|proof| proof.module == request.module);
    let positions: Vec<usize> = requests.iter().filter_map(position).collect();
    let mut chosen: Vec<Proof> = positions.iter().map(|index| proofs[*index].clone()).collect();
    prover.compare(&mut chosen, sides, requests).await?;
    for (index, proof) in positions.into_iter().zip(chosen) {
        proofs[index] = proof;
    }
    Ok(())
}
