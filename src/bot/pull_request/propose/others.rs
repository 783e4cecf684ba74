//! A branch that has other commits than regrade's: when they are replayed, and what people are told.

use anyhow::Result;
use git2::Oid;

use super::{Hold, Offer, Proposed, Trigger};
use crate::bot::repo::{DefaultBranch, RepoClone, Topic, add_or_edit_comment, edit_comment_if_present};
use crate::bot::text::from_message;
use crate::finding::{code, code_list, counted};
use crate::forge::Thread;
use crate::git::{ReplayObstacle, Replayed};
use crate::store::Run;

/// What is on the branch now.
#[derive(Default)]
pub(super) struct Branch {
    /// regrade's commit, if it need not be made again.
    pub current: Option<Oid>,
    /// The tip, where there are commits on top of regrade's.
    pub shared_tip: Option<Oid>,
    /// Those commits, parents first.
    pub others: Vec<Oid>,
    /// Whether it has commits, and regrade's is not among them as regrade made it.
    pub is_taken: bool,
}

/// regrade's new commit, with the others on top. Nothing is pushed yet.
pub(super) struct Rebuilt {
    pub own: Oid,
    pub replayed: Replayed,
}

impl Branch {
    /// `digest` is that of the change which the branch is to hold.
    pub async fn of(
        clone: &RepoClone<'_>,
        base: &DefaultBranch,
        name: &str,
        digest: &str,
        trigger: Trigger,
    ) -> Result<Self> {
        let Some(tip) = clone.fetch(name).await? else { return Ok(Self::default()) };
        let (git, branches) = (&clone.git, [name, &clone.branches.default]);
        // Every push starts the team's CI. While the files are the same, only a rewritten history can conflict.
        let may_lag = !matches!(trigger, Trigger::Rebase | Trigger::Recreate(_));
        if let Some(marked) = git.as_marked(name, tip)? {
            let is_current = marked.change == digest
                && (marked.parent == base.commit
                    || may_lag && clone.merge_base(branches).await? == Some(marked.parent));
            return Ok(Self { current: is_current.then_some(tip), ..Self::default() });
        } else if trigger == Trigger::Recreate(Some(tip)) {
            return Ok(Self::default());
        }
        let is_related = name != clone.branches.default && clone.merge_base(branches).await?.is_some();
        let merged = if is_related { git.merged(base.commit, tip)? } else { None };
        // It may have been merged, squashed or not, and just never deleted.
        if base.open_pull(name).is_none() && merged == Some(git.tree_of(base.commit)?) {
            return Ok(Self::default());
        }
        let commits = if is_related { git.commits_on(name, tip, base.commit)? } else { None };
        let Some(commits) = commits else { return Ok(Self { is_taken: true, ..Self::default() }) };
        let (parent, is_same) = (commits.marked.parent, commits.marked.change == digest);
        let is_current = is_same
            && (parent == base.commit || may_lag && merged.is_some() && git.is_in_history(parent, base.commit)?);
        Ok(Self {
            current: is_current.then_some(commits.own),
            shared_tip: Some(tip),
            others: commits.others,
            is_taken: false,
        })
    }
}

impl Offer<'_> {
    /// `None` if regrade may go on with the branch.
    pub(super) async fn left_to_people(&self, latest: Option<&Run>) -> Result<Option<Proposed>> {
        let (branch, settings) = (&self.branch, &self.base.settings);
        let has_work = !self.clone.git.are_bots(&branch.others, self.clone.committers(settings))?;
        let is_orphaned = self.open.is_none() && self.repo.tracker.is_some();
        let is_asked = self.trigger == Trigger::Rebase;
        let why = if branch.is_taken || has_work && is_orphaned {
            "regrade's commit was amended, rebased or replaced, so regrade cannot tell its own changes from other \
             people's. `/regrade migrate` adds the rewrites that the branch lacks; `/regrade recreate` starts afresh, \
             and drops their work."
        } else if branch.current.is_some() || is_asked {
            return Ok(None);
        } else if has_work && !settings.replay_commits {
            "it has someone else's commits, and `replay_commits` is off. `/regrade rebase` replays them."
        } else if self.repo.forge.signer().is_some() && !branch.others.is_empty() {
            "it has someone else's commits. `/regrade rebase` replays them, but no commit is verified after that."
        } else {
            return Ok(None);
        };
        let is_known = match latest {
            Some(run) => self.is_change_of(run).await?,
            None => self.open.is_some(),
        };
        if self.open.is_none() {
            if !is_known {
                self.wait(Hold::BranchTaken, None).await?;
            }
            return Ok(Some(Proposed::EditedByOthers(Hold::BranchTaken.reason().to_owned() + ".")));
        }
        // Without regrade's commit, only the run tells whether the branch is out of date.
        if !is_known || !branch.is_taken {
            self.say_why_not(why).await?;
        }
        Ok(Some(Proposed::EditedByOthers(why.to_owned())))
    }

    /// The fingerprint also changes with the operator's configuration, and may with a release of regrade.
    async fn is_change_of(&self, run: &Run) -> Result<bool> {
        Ok(run.fingerprint == self.fingerprint
            || run.title == self.title
                && self.repo.store.run(run.id).await?.is_some_and(|(_, text)| text.diff == self.change.upgrade.diff()))
    }

    /// A command gets it in its reply.
    async fn say_why_not(&self, why: &str) -> Result<()> {
        let (Some(pull), Trigger::Routine) = (self.open, self.trigger) else { return Ok(()) };
        let text = format!("regrade would now rebuild this branch (“{}”), but leaves it alone: {why}", self.title);
        add_or_edit_comment(self.repo, Thread::Pull(pull.number), Topic::Notice, &from_message(&text)).await
    }

    /// The inner error is the answer, if a commit stands in the way.
    pub(super) async fn rebuild(&self) -> Result<Result<Rebuilt, Proposed>> {
        let (git, committers) = (&self.clone.git, self.clone.committers(&self.base.settings));
        let own = git.commit(&self.new_commit()?, committers.name, committers.email)?;
        let why = match git.replay(&self.branch.others, own, committers)? {
            Ok(replayed) => return Ok(Ok(Rebuilt { own, replayed })),
            Err(ReplayObstacle::Conflict { commit, paths }) => format!(
                "the commit {} conflicts with the new base or the new upgrade, in {}. Change or drop that commit, or \
                 merge the base yourself.",
                self.named(&[commit])?,
                code_list(paths)
            ),
            Err(ReplayObstacle::Merge(commit)) => format!(
                "the merge {} has changes of its own, which a replay would lose. `/regrade migrate` adds the rewrites \
                 that the branch lacks.",
                self.named(&[commit])?
            ),
        };
        let why = format!("{why} `/regrade recreate` starts afresh, and drops everybody else's commits.");
        self.say_why_not(&why).await?;
        Ok(Err(Proposed::EditedByOthers(why)))
    }

    /// What became of each commit.
    pub(super) async fn say_replayed(&self, replayed: &Replayed, old_tip: Oid) -> Result<Proposed> {
        let mut text = format!("regrade redid the upgrade on `{:.7}`", self.base.commit);
        if !replayed.kept.is_empty() {
            text += &format!(", and replayed {} on top", counted(replayed.kept.len(), "commit"));
        }
        text.push('.');
        if !replayed.needless.is_empty() {
            text += &format!(" It left out {}, whose changes are there already.", self.named(&replayed.needless)?);
        }
        if !replayed.dropped.is_empty() {
            text += &format!(" It dropped {} by a listed bot, because of a conflict.", self.named(&replayed.dropped)?);
        }
        if replayed.has_lost_signature {
            text += " A replayed commit keeps its author, but not its signature.";
        }
        text += &format!(" Before, the branch was at `{old_tip}`. In a clone of it, run `git pull --rebase`.");
        if let Some(pull) = self.open {
            let (thread, text) = (Thread::Pull(pull.number), from_message(&text));
            match self.trigger {
                Trigger::Routine => add_or_edit_comment(self.repo, thread, Topic::Notice, &text).await?,
                _ => edit_comment_if_present(self.repo, thread, Topic::Notice, &text).await?,
            }
        }
        Ok(Proposed::Replayed(text))
    }

    fn named(&self, commits: &[Oid]) -> Result<String> {
        let mut names = Vec::new();
        for commit in commits {
            let message = self.clone.git.message(*commit)?;
            names.push(format!(
                "`{commit:.7}` ({})",
                code(format!("{:.80}", message.lines().next().unwrap_or_default()))
            ));
        }
        Ok(names.join(", "))
    }
}
