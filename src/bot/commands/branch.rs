//! The commands that work on the head of any pull request: `migrate` and `plan`.

use anyhow::Result;

use super::{Order, decline};
use crate::bot::description::{Description, at, commit_message, findings_list};
use crate::bot::head::{Head, Record};
use crate::bot::propose::Occasion;
use crate::bot::proving::Code;
use crate::bot::rounds::Reuse;
use crate::bot::visit::{Branch, new_texts};
use crate::finding::Outcome;
use crate::forge::{PullRequest, PullState};
use crate::proof::{Proof, Verdict};
use crate::rewrite::Stage;
use crate::store::Run;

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
        let parent = self.head(pull, &branch);
        let needs = &parent.needs(branch.merge_base, name).await?;
        let upgrade = &needs.upgrade;
        if upgrade.changed_files().is_empty() {
            let left = findings_list(needs.findings.iter().filter(|finding| finding.outcome != Outcome::Rewritten));
            return Ok(format!(
                "There is nothing that regrade can rewrite here, on the versions that this branch is on.\n\n{left}"
            ));
        }
        let (mut findings, title) = (upgrade.findings_in(&upgrade.after), "Rewrite the code for its provider versions");
        let title = name.map_or(title.to_owned(), |name| format!("Apply {name}"));
        let (proofs, roots) = &parent.prove_migration(needs).await?;
        let (worktree, base) = (&needs.head.worktree, &needs.before.worktree.codebase);
        let mut edit = self.site.edit_of(upgrade, &findings, worktree, base, &self.base.settings).await?;
        let message = format!("{}{trailer}\n", commit_message(&title, &findings, catalog));
        let mut edited = worktree.clone();
        edited.codebase = upgrade.after.clone();
        let mut open_tasks = edit.findings();
        open_tasks.extend(parent.earlier_tasks(&edited, &findings).await?);
        findings.extend_from_slice(&open_tasks[edit.tasks.len()..]);
        (edit.open_tasks, edit.roots) = (open_tasks, roots.clone());
        let commit = match pushed {
            Some(commit) => commit,
            None => {
                self.site.cancel_merge(pull.number).await?;
                visit.push(&pull.branch, &visit.git.prepare(branch.head, new_texts(upgrade), message)?).await?
            }
        };
        let head = Head { commit, ..parent };
        let shown = &head.with_plans(proofs, roots, false).await?;
        let verdict = &Verdict::of(shown, &findings);
        let description =
            Description { upgrade, catalog, findings: &findings, proofs: shown, verdict, basis: &at(commit) }.render();
        let run =
            head.record(Record { title, description, diff: upgrade.diff(), verdict, proofs, shown, edit }).await?;
        Ok(format!("Added `{commit:.7}`.{}", self.show(head, &run).await?))
    }

    pub(super) async fn plan(&self) -> Result<String> {
        let (pull, branch) = self.open_branch().await?;
        if self.run.is_some() && self.base.visit.git.as_sealed(&pull.branch, branch.head)?.is_some() {
            return self.redo(Occasion::Reprove).await;
        }
        let head = self.head(pull, &branch);
        let needs = head.needs(branch.merge_base, None).await?;
        if needs.claims.is_empty() && !head.is_followed().await? {
            return Ok(format!(
                "This pull request changes no module that regrade can read, so there is nothing to prove.\n\n{}",
                findings_list(&needs.findings)
            ));
        }
        let run = head.prove(&needs, Reuse::Never).await?;
        Ok(format!("Proved `{:.7}`.{}", branch.head, self.show(head, &run).await?))
    }

    fn head<'h>(&'h self, pull: &'h PullRequest, branch: &Branch) -> Head<'h> {
        let (visit, settings) = (self.base.visit, &self.base.settings);
        Head { visit, settings, branch: &pull.branch, commit: branch.head, pull: Some(pull) }
    }

    /// Returns the rest of the reply. From now on, each push to the pull request is proved.
    async fn show(&self, head: Head<'_>, run: &Run) -> Result<String> {
        let description = self.site.description_of(run).await?;
        // A push's webhook may have had the label or the description changed since the command began.
        let pull = match self.site.forge.tracker().zip(head.pull) {
            Some((tracker, pull)) => Some(tracker.pull(&self.site.repository, pull.number).await?),
            None => None,
        };
        head.follow().await?;
        Head { pull: pull.as_ref(), ..head }.show(run, true).await?;
        Ok(format!("{} {}", self.caveat(&run.proofs), self.site.shortened(&description, run.id)))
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

    fn caveat(&self, proofs: &[Proof]) -> &'static str {
        let granted = |proof: &Proof, code: Code| self.site.grants(&proof.module, code).len();
        let is_less = proofs.iter().any(|proof| granted(proof, Code::Unmerged) < granted(proof, Code::Merged));
        if is_less { " The operator's plan credentials are kept for merged code." } else { "" }
    }
}
