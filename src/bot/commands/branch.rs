//! The commands that work on the head of any pull request: `migrate` and `plan`.

use anyhow::Result;
use git2::Oid;

use super::{Order, decline};
use crate::bot::Site;
use crate::bot::agenda::{Layout, migration, within_bounds};
use crate::bot::description::{Description, commit_message, findings_list, first_line, proof_section, with_new_proof};
use crate::bot::propose::Occasion;
use crate::bot::proving::{Code, modules_of};
use crate::bot::rounds::Reuse;
use crate::bot::verdict::Verdict;
use crate::bot::visit::{Branch, Checkout, new_texts};

use crate::codebase::{Codebase, Module};
use crate::finding::{Finding, Outcome, printable};
use crate::forge::{Proposal, PullRequest, PullState};
use crate::proof::{Claim, Level, Proof, Prover};
use crate::rewrite::{Catalog, Intent, Rule, Stage};
use crate::store::NewRun;
use crate::upgrade::Upgrade;
use crate::worktree::Worktree;

/// What a pull request's code still needs.
struct Needs {
    head: Checkout,
    before: Checkout,
    /// The modules that it bears on, and that are proved by themselves.
    claims: Vec<Claim>,
    upgrade: Upgrade,
    findings: Vec<Finding>,
}

/// A result to keep, and to show as the commit's status.
struct Record<'a> {
    title: String,
    commit: Oid,
    description: String,
    diff: String,
    verdict: &'a Verdict,
    proofs: &'a [Proof],
}

impl Order<'_> {
    pub(super) async fn migrate(&self, name: Option<&str>) -> Result<String> {
        let (pull, mut branch) = self.open_branch().await?;
        let (visit, catalog) = (self.base.visit, &self.site.bot.upgrader.catalog);
        if pull.branch == visit.branches.default {
            return decline("regrade never pushes to the default branch.");
        } else if let Some(tracker) = self.site.forge.tracker()
            && tracker.outranks_writers_on(&self.site.repository, &pull.branch).await?
        {
            return decline("This branch is protected, so regrade does not push to it.");
        } else if name.and_then(|name| catalog.rule(name)).is_some_and(|(_, rule)| rule.stage == Stage::First) {
            return decline(
                "That is a `first` rule: it must be merged and applied by itself, on the old version. Ask for it on an issue.",
            );
        }
        // An earlier attempt may have pushed, and failed only afterwards.
        let trailer = format!("\nRegrade-Command: {}.{}", self.comment.id, self.index);
        let pushed = visit.git.message(branch.head)?.trim_end().ends_with(&trailer).then_some(branch.head);
        if let Some(parent) = pushed.map(|commit| visit.git.only_parent(commit)).transpose()?.flatten() {
            branch.head = parent;
        }
        let Needs { head, before, upgrade, findings, .. } = &self.needs(&branch, name).await?;
        if upgrade.changed_files().is_empty() {
            let left = findings_list(findings.iter().filter(|finding| finding.outcome != Outcome::Rewritten));
            return Ok(format!(
                "There is nothing that regrade can rewrite here, on the versions that this branch is on.\n\n{left}"
            ));
        }
        let (findings, title) = (&upgrade.findings_in(&upgrade.after), "Rewrite the code for its provider versions");
        let title = name.map_or(title.to_owned(), |name| format!("Apply {name}"));
        // The head has the new version with the old code, so the values to keep are those of the merge base.
        let prove = async |prover: Prover<'_>, claims: &[Claim]| {
            // The head is judged as it is, on the versions that it asks for.
            let as_it_is: Vec<Claim> =
                claims.iter().map(|claim| Claim { before: claim.after.clone(), ..claim.clone() }).collect();
            let mut proofs = prover.prove_without_comparing(&head.worktree, &upgrade.after, &as_it_is).await?;
            let sides = [(&before.worktree, &before.worktree.codebase), (&head.worktree, &upgrade.after)];
            prover.compare(&mut proofs, sides, claims).await?;
            Ok(proofs)
        };
        let own = &self.site.prove(Code::Unmerged, Reuse::Allowed, &upgrade.claims(), prove).await?;
        let proofs = &self.site.with_reported(own, &modules_of(&upgrade.claims()), pushed, &self.base.settings).await?;
        let verdict = &Verdict::of(proofs, findings);
        let message = format!("{}{trailer}\n", commit_message(&title, findings, catalog));
        let commit = match pushed {
            Some(commit) => commit,
            None => {
                self.site.cancel_merge(pull.number).await?;
                visit.push(&pull.branch, &visit.git.prepare(branch.head, new_texts(upgrade), message)?).await?
            }
        };
        let description = Description { upgrade, catalog, findings, proofs, verdict, base: branch.head }.render();
        let record = Record { title, commit, description, diff: upgrade.diff(), verdict, proofs: own };
        let id = self.record(pull, &record).await?;
        self.update_own(pull, verdict, &proof_section(proofs, &format!("at `{commit:.7}`"))).await?;
        Ok(format!("Added `{commit:.7}`.{} {}", self.caveat(own), self.site.shortened(&record.description, id)))
    }

    pub(super) async fn plan(&self) -> Result<String> {
        let (pull, branch) = self.open_branch().await?;
        if self.run.is_some() && self.base.visit.git.as_sealed(&pull.branch, branch.head)?.is_some() {
            return self.redo(Occasion::Reprove).await;
        }
        let needs = self.needs(&branch, None).await?;
        if needs.claims.is_empty() {
            return Ok(format!(
                "This pull request changes no module that regrade can read, so there is nothing to prove.\n\n{}",
                findings_list(&needs.findings)
            ));
        }
        let prove = async |prover: Prover<'_>, claims: &[Claim]| Self::prove_head(prover, &needs, claims).await;
        let own = &self.site.prove(Code::Unmerged, Reuse::Never, &needs.claims, prove).await?;
        let proofs =
            &self.site.with_reported(own, &modules_of(&needs.claims), Some(branch.head), &self.base.settings).await?;
        let verdict = &Verdict::of(proofs, &needs.findings);
        let section = proof_section(proofs, &format!("at `{:.7}`", branch.head));
        let due = match findings_list(needs.findings.iter().filter(|finding| finding.outcome != Outcome::Note)) {
            list if list.is_empty() => list,
            list => format!("\n## What the code still needs\n\n{list}\n`/regrade migrate` rewrites what it can.\n"),
        };
        let description = format!("{}{due}{section}", first_line(verdict));
        let title = format!("Prove {}", printable(&pull.branch));
        let record = Record { title, commit: branch.head, description, diff: String::new(), verdict, proofs: own };
        let id = self.record(pull, &record).await?;
        self.update_own(pull, verdict, &section).await?;
        Ok(format!("Proved `{:.7}`.{} {}", branch.head, self.caveat(own), self.site.shortened(&record.description, id)))
    }

    /// Only regrade's own description is its to change. Whether it is ready is now for people to say.
    async fn update_own(&self, pull: &PullRequest, verdict: &Verdict, section: &str) -> Result<()> {
        let (Some(run), Some(tracker)) = (&self.run, self.site.forge.tracker()) else { return Ok(()) };
        let Some((_, text)) = self.site.bot.store.run(run.id).await? else { return Ok(()) };
        let description = with_new_proof(&text.description, verdict, section);
        self.site.describe(tracker, pull, run.id, &description, pull.is_draft || verdict.destroys()).await?;
        self.site.set_label(pull, verdict).await
    }

    async fn open_branch(&self) -> Result<(&PullRequest, Branch)> {
        let Some(pull) = &self.pull else { return decline("That is for pull requests.") };
        if pull.is_from_fork {
            return decline("This comes from a fork. regrade never runs or pushes to a fork's code.");
        }
        match self.base.visit.branch_of(pull).await?.filter(|_| pull.state == PullState::Open) {
            Some(branch) => Ok((pull, branch)),
            None => decline("This pull request is closed, or its branch is gone."),
        }
    }

    /// Only the roots that the pull request touches are looked at.
    async fn needs(&self, branch: &Branch, name: Option<&str>) -> Result<Needs> {
        let (visit, settings, upgrader) = (self.base.visit, &self.base.settings, &self.site.bot.upgrader);
        let (head, before) = (visit.checkout(branch.head).await?, visit.checkout(branch.merge_base).await?);
        let layout = Layout { worktree: &head.worktree, settings };
        let paths = visit.git.changed_paths(branch.merge_base, branch.head)?;
        let roots = layout.roots_touched_by(&paths);
        let request = migration(&upgrader.catalog, settings, name, &before.worktree.codebase)?;
        let (upgrade, mut findings) = within_bounds(upgrader, layout, &roots, &request).await?;
        // A folder none of whose files can be read is no module, and so no root.
        let unread =
            head.worktree.problems.iter().map(|(_, finding)| finding).filter(|finding| paths.contains(&finding.file));
        findings.extend(unread.filter(|finding| !findings.contains(finding)).cloned().collect::<Vec<Finding>>());
        let stands_alone =
            |dir: &String| head.worktree.codebase.module(dir).is_some_and(|module| module.stands_alone());
        let modules = layout.narrowed(&roots).scope.into_iter().filter(stands_alone);
        let claims = modules.map(|module| {
            let [old, new] = [&before, &head].map(|side| side.worktree.codebase.module(&module));
            Claim {
                intents: new.map(|new| intents_by_hand(&upgrader.catalog, old, new)).unwrap_or_default(),
                module,
                ..Claim::default()
            }
        });
        let claims = claims.collect();
        Ok(Needs { head, before, claims, upgrade, findings })
    }

    /// A pull request may change or delete any file, so each side is proved in its own checkout.
    async fn prove_head(prover: Prover<'_>, needs: &Needs, all: &[Claim]) -> Result<Vec<Proof>> {
        let as_it_is = async |worktree: &Worktree, claims: &[Claim]| {
            prover.prove_without_comparing(worktree, &worktree.codebase, claims).await
        };
        let (mut proofs, before) = (as_it_is(&needs.head.worktree, all).await?, &needs.before.worktree);
        let failed =
            proofs.iter().filter(|proof| !proof.errors.is_empty() && before.codebase.module(&proof.module).is_some());
        let claims: Vec<Claim> =
            failed.map(|proof| Claim { module: proof.module.clone(), ..Claim::default() }).collect();
        let old_proofs = as_it_is(before, &claims).await?;
        for proof in &mut proofs {
            let old = old_proofs.iter().find(|old| old.module == proof.module);
            proof.valid_before = old.and_then(|old| old.valid_before);
            for error in &mut proof.errors {
                error.is_preexisting = old.is_some_and(|old| old.errors.iter().any(|known| known.is_same_as(error)));
            }
            // It is valid, and what keeps it from being planned is new.
            if proof.passed && proof.errors.iter().any(|error| !error.is_preexisting) {
                (proof.level, proof.passed, proof.limit) = (Level::Plan, false, None);
            }
        }
        prover.compare(&mut proofs, [before, &needs.head.worktree].map(|side| (side, &side.codebase)), all).await?;
        Ok(proofs)
    }

    fn caveat(&self, proofs: &[Proof]) -> &'static str {
        let granted = |proof: &Proof, code: Code| self.site.grants(&proof.module, code).len();
        let is_less = proofs.iter().any(|proof| granted(proof, Code::Unmerged) < granted(proof, Code::Merged));
        if is_less { " The operator's plan credentials are kept for merged code." } else { "" }
    }

    async fn record(&self, pull: &PullRequest, record: &Record<'_>) -> Result<i64> {
        let Site { bot, stored, .. } = self.site;
        let commit = record.commit.to_string();
        let run = NewRun {
            repository_id: stored.id,
            base_commit: &commit,
            fingerprint: &record.title,
            provider: None,
            target: None,
            modules: Vec::new(),
            waiting: None,
            proposal: &proposal(pull, record.title.clone(), record.description.clone(), record.verdict.is_draft),
            verdict: &record.verdict.text,
            diff: &record.diff,
            proofs: record.proofs,
            manual: record.verdict.manual,
        };
        let id = bot.store.record_run(run).await?;
        bot.store.record_published(id, &commit, Some(pull)).await?;
        self.site.set_status(&pull.branch, record.commit, record.verdict, bot.link_to_run(id)).await?;
        Ok(id)
    }
}

fn proposal(pull: &PullRequest, title: String, description: String, is_draft: bool) -> Proposal {
    Proposal { branch: pull.branch.clone(), base: pull.base.clone(), title, description, is_draft }
}

/// A person may have carried out any rule. One that accepts any new value counts only where its provider's version moved.
fn intents_by_hand(catalog: &Catalog, old: Option<Module>, new: Module) -> Vec<Intent> {
    let mut intents = Vec::new();
    for provider in Codebase::providers(new.tree().into_iter()) {
        let version = |root: Module| {
            (root.tree_constraint(&provider).normal_form(), root.locked(&provider).map(|entry| entry.version))
        };
        let has_moved = old.is_some_and(|old| version(old) != version(new));
        let all = catalog.packs_for(&provider).into_iter().flat_map(|pack| &pack.rules).flat_map(Rule::intents);
        intents.extend(all.filter(|intent| has_moved || !intent.allows_any_value()));
    }
    intents
}
