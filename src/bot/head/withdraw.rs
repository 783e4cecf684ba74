//! A verdict is about one commit, so a push takes it back.

use anyhow::Result;
use git2::Oid;

use super::PLANS;
use crate::bot::Site;
use crate::bot::description::{first_line, with_new_proof};
use crate::bot::visit::{BRANCH_PREFIX, Visit};
use crate::forge::{PullRequest, PullState, Thread};
use crate::proof::Verdict;
use crate::store::{FollowedHead, Job};

/// For a pull request that was opened or pushed to. It takes no lock, so it waits behind no proof.
pub async fn after_push(site: &Site<'_>, number: i64) -> Result<Vec<Job>> {
    let (store, repository_id) = (&site.bot.store, site.stored.id);
    let mut next = vec![Job::Review { repository_id, number }];
    let mut is_withdrawn = false;
    if let Some(tracker) = site.forge.tracker()
        && store.has_published(repository_id, number).await?
    {
        let pull = tracker.pull(&site.repository, number).await?;
        let latest = store.latest_run(repository_id, &pull.branch).await?;
        // The push is then most likely regrade's own. If it is not, the scan finds out.
        let is_publishing = latest.is_some_and(|run| run.is_publishing());
        if pull.state == PullState::Open && !pull.is_from_fork && !is_publishing {
            is_withdrawn = site.withdraw(&pull.branch, pull.head.parse()?, Some(&pull)).await?;
        }
        if pull.branch.starts_with(BRANCH_PREFIX) && (is_withdrawn || is_publishing) {
            next.push(Job::Scan { repository_id });
        }
    }
    if is_withdrawn || store.has_verdicts_to_follow(repository_id).await? {
        next.push(Job::Conclude { repository_id });
    }
    Ok(next)
}

impl Visit<'_> {
    /// For the pushes to regrade's own branches that no webhook told of.
    pub async fn withdraw_outdated(&self, open: &[PullRequest]) -> Result<()> {
        for (branch, tip) in self.own_branches() {
            let pull = open.iter().find(|pull| pull.branch == *branch);
            if pull.is_none() && self.site.forge.tracker().is_some() {
                continue;
            }
            self.fetch(branch).await?;
            if self.git.as_sealed(branch, *tip)?.is_none() {
                self.site.withdraw(branch, *tip, pull).await?;
            }
        }
        Ok(())
    }
}

impl Site<'_> {
    /// Takes back what is shown about any other commit than `commit`. Returns whether there was such a verdict.
    pub async fn withdraw(&self, branch: &str, commit: Oid, pull: Option<&PullRequest>) -> Result<bool> {
        let (store, id, head) = (&self.bot.store, self.stored.id, commit.to_string());
        let (followed, proposal) = (store.followed_head(id, branch).await?, self.proposal(branch, pull).await?);
        let shown = match &followed {
            Some(followed) => Some(&followed.commit),
            None => proposal.as_ref().and_then(|run| run.head_commit.as_ref()),
        };
        let is_followed = followed.is_some() || branch.starts_with(BRANCH_PREFIX);
        if (shown == Some(&head) || !is_followed) && store.run_at(id, branch, &head).await?.is_some() {
            return Ok(false);
        }
        if is_followed {
            let was_drafted = proposal.as_ref().is_some_and(|run| run.is_draft);
            let is_drafted = followed.map_or(was_drafted, |followed| followed.is_drafted);
            store.follow_head(id, branch, &FollowedHead { commit: head, is_drafted }).await?;
        }
        let Some((tracker, pull)) = self.forge.tracker().zip(pull) else { return Ok(true) };
        self.cancel_merge(pull.number).await?;
        if !is_followed {
            self.remove_label(pull).await?;
            let text = "No plan of the latest commit has been reported.";
            return self.correct(Thread::Pull(pull.number), PLANS, text).await.map(|()| true);
        }
        let verdict = Verdict::not_yet();
        self.set_status(branch, commit, &verdict, None).await?;
        self.set_label(pull, &verdict).await?;
        match proposal {
            Some(run) => {
                let description = with_new_proof(&self.description_of(&run).await?, &verdict, "");
                self.describe(tracker, pull, run.id, &description, pull.is_draft).await?;
            }
            None => self.correct(Thread::Pull(pull.number), PLANS, &first_line(&verdict)).await?,
        }
        Ok(true)
    }
}
