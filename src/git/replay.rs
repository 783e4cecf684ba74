//! Finds the commits that others have put on top of regrade's, and makes them again on top of a new one.

use anyhow::Result;
use git2::{Commit, Oid, Signature, Sort};

use super::Git;
use super::commit::{MarkedCommit, parents};

/// What a branch has that its base lacks.
pub struct BranchCommits {
    /// regrade's own commit.
    pub own: Oid,
    pub marked: MarkedCommit,
    /// Parents first, merges included.
    pub others: Vec<Oid>,
}

#[derive(Default)]
pub struct Replayed {
    pub tip: Option<Oid>,
    /// Each list has the commits as they were.
    pub kept: Vec<Oid>,
    /// All that they change is there already.
    pub needless: Vec<Oid>,
    /// Those of bots, which conflict.
    pub dropped: Vec<Oid>,
    pub has_lost_signature: bool,
}

/// Why a branch cannot be made again without losing something.
pub enum ReplayObstacle {
    Conflict {
        commit: Oid,
        paths: Vec<String>,
    },
    /// It has changes that are in none of its parents, such as the resolution of a conflict.
    Merge(Oid),
}

/// regrade's name and address, and the addresses of the bots whose commits may be dropped.
#[derive(Clone, Copy)]
pub struct Committers<'a> {
    pub name: &'a str,
    pub email: &'a str,
    pub bots: &'a [String],
}

/// It commits whatever is sent to its API without a committer.
const GITHUB: &str = "noreply@github.com";

impl Committers<'_> {
    fn is_listed(&self, signature: &Signature) -> bool {
        self.bots.iter().any(|bot| bot.trim().as_bytes().eq_ignore_ascii_case(signature.email_bytes()))
    }

    /// A person who amends a bot's commit keeps its author, but becomes its committer.
    fn is_bots(&self, commit: &Commit) -> bool {
        let committer = commit.committer();
        let is_machine = [self.email, GITHUB].iter().any(|email| email.as_bytes() == committer.email_bytes());
        self.is_listed(&commit.author()) && (is_machine || self.is_listed(&committer))
    }
}

impl Git {
    /// `None` if none of its commits is regrade's as regrade made it. The clone must have the whole history.
    pub fn commits_on(&self, branch: &str, tip: Oid, base: Oid) -> Result<Option<BranchCommits>> {
        let (mut hidden, mut found) = (vec![base], None);
        for commit in self.between(&[base], tip)? {
            if let Some(marked) = self.as_marked(branch, commit)? {
                hidden.push(commit);
                found = Some((commit, marked));
            }
        }
        // What lies under regrade's commit was the base, even if the base's history has been rewritten since.
        let others = self.between(&hidden, tip)?;
        Ok(found.map(|(own, marked)| BranchCommits { own, marked, others }))
    }

    fn between(&self, hidden: &[Oid], tip: Oid) -> Result<Vec<Oid>> {
        let mut walk = self.repository.revwalk()?;
        walk.set_sorting(Sort::TOPOLOGICAL | Sort::TIME | Sort::REVERSE)?;
        walk.push(tip)?;
        for commit in hidden {
            walk.hide(*commit)?;
        }
        Ok(walk.collect::<Result<_, _>>()?)
    }

    pub fn is_in_history(&self, commit: Oid, of: Oid) -> Result<bool> {
        Ok(commit == of || self.repository.graph_descendant_of(of, commit)?)
    }

    /// Whether none of them holds a person's work.
    pub fn are_bots(&self, commits: &[Oid], committers: Committers) -> Result<bool> {
        for id in commits {
            let commit = self.repository.find_commit(*id)?;
            if !committers.is_bots(&commit) && !self.is_plain_merge(&commit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As `git rebase` does, it keeps authors and messages, and leaves out merges. It moves no branch.
    pub fn replay(
        &self,
        commits: &[Oid],
        onto: Oid,
        committers: Committers,
    ) -> Result<Result<Replayed, ReplayObstacle>> {
        let (repository, mut replayed) = (&self.repository, Replayed::default());
        let mut tip = repository.find_commit(onto)?;
        // Merges first: the conflict that one resolves would otherwise be named, with the advice to merge.
        let mut plain = Vec::new();
        for id in commits.iter().copied() {
            let commit = repository.find_commit(id)?;
            if parents(&commit).len() <= 1 {
                plain.push((id, commit));
            } else if !self.is_plain_merge(&commit)? {
                return Ok(Err(ReplayObstacle::Merge(id)));
            }
        }
        for (id, commit) in plain {
            let before = match self.only_parent(id)? {
                Some(parent) => self.tree_of(parent)?,
                None => repository.treebuilder(None)?.write()?,
            };
            let mut index =
                repository.merge_trees(&repository.find_tree(before)?, &tip.tree()?, &commit.tree()?, None)?;
            if index.has_conflicts() && committers.is_bots(&commit) {
                replayed.dropped.push(id);
                continue;
            } else if index.has_conflicts() {
                let entries = index.conflicts()?.flatten().filter_map(|it| it.their.or(it.our).or(it.ancestor));
                let paths = entries.map(|entry| String::from_utf8_lossy(&entry.path).into_owned()).collect();
                return Ok(Err(ReplayObstacle::Conflict { commit: id, paths }));
            }
            let tree = repository.find_tree(index.write_tree_to(repository)?)?;
            // One that never changed a file was made for its message.
            if tree.id() == tip.tree_id() && before != commit.tree_id() {
                replayed.needless.push(id);
                continue;
            }
            // With regrade as its committer, a bot's commit that a person amended would pass for the bot's next time.
            let committer = match committers.is_listed(&commit.author()) && !committers.is_bots(&commit) {
                true => commit.committer().to_owned(),
                false => Signature::now(committers.name, committers.email)?,
            };
            let made = repository.commit(None, &commit.author(), &committer, &self.message(id)?, &tree, &[&tip])?;
            tip = repository.find_commit(made)?;
            replayed.tip = Some(made);
            replayed.kept.push(id);
            replayed.has_lost_signature |= repository.extract_signature(&id, None).is_ok();
        }
        Ok(Ok(replayed))
    }

    /// Whether it is a merge with just the files that git would give it by itself.
    fn is_plain_merge(&self, commit: &Commit) -> Result<bool> {
        let [a, b] = parents(commit)[..] else { return Ok(false) };
        Ok(self.merged(a, b)? == Some(commit.tree_id()))
    }
}
