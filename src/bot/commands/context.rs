//! What a command works with, and the steps that several share. Each step returns its part of the reply, as Markdown.

use anyhow::Result;

use super::reply::did_you_mean;
use crate::bot::planning::{Change, DueChanges, Layout, TrackedModule, is_held_back, plan, plan_requested};
use crate::bot::pull_request::{Action, Head, Proposed, Trigger, description_of, propose};
use crate::bot::repo::{BranchName, Code, DefaultBranch, ProofBatch, Repo, RepoClone, grants, shortened};
use crate::bot::text::{findings_list, from_message, link};
use crate::codebase::{Address, Product, Series, parse_version};
use crate::finding::{Builtin, Finding, Outcome, code, code_list};
use crate::forge::{Comment, PullRequest, PullState};
use crate::proof::Proof;
use crate::store::{Instructions, Release, RequestedChange, Run};

pub struct CommandContext<'a> {
    pub repo: &'a Repo<'a>,
    pub clone: &'a RepoClone<'a>,
    pub batch: &'a ProofBatch,
    /// Its code and settings. `Layout::of` lists its modules.
    pub base: &'a DefaultBranch,
    pub comment: &'a Comment,
    /// Which of the comment's commands it is.
    pub index: usize,
    pub pull: Option<PullRequest>,
    /// If the pull request is one that regrade proposed.
    pub run: Option<Run>,
    /// The pull request's head when the comment arrived.
    pub seen_head: Option<git2::Oid>,
    /// Whether it was begun before, and yielded.
    pub is_resumed: bool,
}

/// Why a command is not carried out, as a message in which backticks mark code. It is a reply, and no failure.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Decline(pub String);

pub fn decline<T>(message: impl Into<String>) -> Result<T> {
    Err(Decline(message.into()).into())
}

impl CommandContext<'_> {
    /// What earlier commands have said.
    pub fn instructions(&self) -> Instructions {
        self.repo.stored.instructions.0.clone()
    }

    pub async fn remember(&self, instructions: &Instructions) -> Result<()> {
        self.repo.store.record_instructions(self.repo.id, instructions).await
    }

    /// The one that is named, or else the one that the pull request is about.
    pub fn provider(&self, name: Option<&str>) -> Result<Option<Address>> {
        let Some(name) = name else { return Ok(self.run.as_ref().and_then(|run| run.provider.as_ref()?.parse().ok())) };
        let mut used = Layout::of(self.base).upgradable(&self.repo.upgrader.catalog);
        let program = Product::named(name).map(Product::address);
        if program.as_ref().is_some_and(|program| used.contains(program)) {
            return Ok(program);
        }
        used.retain(|provider| Product::of(provider).is_none());
        let modules = TrackedModule::all(Layout::of(self.base), &self.repo.upgrader.catalog);
        let modules = match modules.is_empty() {
            true => String::new(),
            false => format!(" The remote modules are: {}.", code_list(modules.iter().map(|module| &module.name))),
        };
        match used.iter().filter(|provider| provider.is_called(name)).collect::<Vec<&Address>>()[..] {
            [only] => Ok(Some(only.clone())),
            [] if used.is_empty() => decline(format!("No module here uses a provider.{modules}")),
            [] => {
                let hint = did_you_mean(name, used.iter().map(|provider| provider.name.as_str()));
                let hint = hint.unwrap_or_else(|| format!(" In use: {}.", code_list(&used)));
                decline(format!("No module here uses a provider called {}.{hint}{modules}", code(name)))
            }
            ref several => decline(format!("{} may be {}. Give the source address.", code(name), code_list(several))),
        }
    }

    /// The remote module that is named, unless a provider has that name, or else the one that the pull request is about.
    pub fn module(&self, name: Option<&str>) -> Result<Option<TrackedModule>> {
        let catalog = &self.repo.upgrader.catalog;
        let mut modules = TrackedModule::all(Layout::of(self.base), catalog);
        let Some(name) = name else {
            let branch = self.own_pull().ok().and_then(|pull| BranchName::parse(&pull.branch));
            return Ok(branch.and_then(|branch| modules.into_iter().find(|module| module.subject == branch.subject)));
        };
        if self.provider(Some(name)).is_ok() {
            return Ok(None);
        }
        let is_exact = modules.iter().any(|module| module.name == name);
        modules.retain(|module| if is_exact { module.name == name } else { module.is_called(name, catalog) });
        if modules.len() > 1 {
            let names = code_list(modules.iter().map(|module| &module.name));
            return decline(format!("{} may be {names}. Give one of those.", code(name)));
        }
        Ok(modules.pop())
    }

    /// Those of the pull request, if it combines several upgrades.
    pub fn combined_releases(&self) -> &[Release] {
        self.run.as_ref().filter(|run| BranchName::is_combined(&run.branch)).map_or(&[], |run| &run.edit.releases)
    }

    pub fn own_pull(&self) -> Result<&PullRequest> {
        match (&self.pull, &self.run) {
            (Some(pull), Some(_)) => Ok(pull),
            _ => decline("That is for regrade's own pull requests. On another, `/regrade migrate` adds the rewrites."),
        }
    }

    /// The head of anybody's open pull request, and its merge base.
    pub async fn head(&self) -> Result<(Head<'_>, git2::Oid)> {
        let Self { repo, clone, batch, base, .. } = *self;
        let Some(pull) = &self.pull else { return decline("That is for pull requests.") };
        if pull.is_from_fork {
            return decline("This comes from a fork. regrade never runs or pushes to a fork's code.");
        }
        let (Some(merge_base), PullState::Open) = (clone.merge_base_of(pull).await?, &pull.state) else {
            return decline("This pull request is closed, or its branch is gone.");
        };
        let (settings, branch, commit) = (&base.settings, &pull.branch, clone.branches.tips[&pull.branch]);
        Ok((Head { repo, clone, batch, settings, branch, commit, pull: Some(pull) }, merge_base))
    }

    /// Shows the run's verdict on the pull request, and has each later push to it proved.
    pub async fn show(&self, head: Head<'_>, run: &Run) -> Result<String> {
        if !head.is_followed().await? {
            head.follow().await?;
        }
        head.show(run, true).await?;
        let description = description_of(self.repo, run).await?;
        let granted = |proof: &Proof, code: Code| grants(self.repo, &proof.module, code).len();
        let is_less = run.proofs.iter().any(|proof| granted(proof, Code::Unmerged) < granted(proof, Code::Merged));
        let caveat = if is_less { " The operator's plan credentials are kept for merged code." } else { "" };
        Ok(format!("{caveat} {}", shortened(self.repo, &description, run.id)))
    }

    /// Proposes the change, and keeps it up until it is merged or closed. `nothing` is the reply if there is no edit.
    pub async fn request(
        &self,
        change: RequestedChange,
        instructions: &mut Instructions,
        nothing: &str,
    ) -> Result<String> {
        if self.is_resumed
            && !instructions.requested.contains(&change)
            && self.repo.store.is_overtaken(self.repo.id, self.comment.id).await?
        {
            return decline("A later command came while this was being proved. Say it again if it still holds.");
        }
        let due = plan_requested(self.repo, self.base, instructions, &change).await.without_errors()?;
        instructions.requested.retain(|earlier| !is_for_same_branches(earlier, &change));
        instructions.requested.insert(0, change);
        self.remember(instructions).await?;
        self.propose_all(&due, Trigger::Named, nothing).await
    }

    /// Proposes again the change that the pull request is for.
    pub async fn propose_again(&self, trigger: Trigger) -> Result<String> {
        let PullRequest { branch, number, .. } = self.own_pull()?;
        if matches!(trigger, Trigger::Named | Trigger::Recreate(_)) {
            self.repo.store.record_declined(self.repo.id, *number, false).await?;
        }
        let mut due = plan(self.repo, self.base, &self.instructions()).await;
        match due.changes.iter().find(|change| change.branch == *branch) {
            Some(Change { waits_for: Some(reason), .. }) => decline(format!("The branch stays as it is: {reason}.")),
            Some(change) => self.propose(change, trigger).await,
            None if let Some(whole) = due.combined_with(branch) => {
                decline(format!("This upgrade now goes with others, on the branch {}.", code(&whole.branch)))
            }
            None if due.is_unsure_of(branch) => {
                Err(due.errors.pop().unwrap_or_else(|| anyhow::anyhow!("its releases cannot be listed")))
            }
            None => decline("This change is no longer due: the base has it, or it is ignored or left out."),
        }
    }

    pub async fn propose_all(&self, due: &DueChanges, trigger: Trigger, nothing: &str) -> Result<String> {
        let mut lines = Vec::new();
        for change in &due.changes {
            lines.push(self.propose(change, trigger).await?);
        }
        let is_obstacle = |it: &&Finding| {
            it.outcome == Outcome::Manual
                || is_held_back(it)
                || it.rule == Builtin::OutdatedModule.id() && !it.is_edit()
        };
        Ok(match &lines[..] {
            [] => format!("{}\n\n{}", from_message(nothing), findings_list(due.findings.iter().filter(is_obstacle))),
            [only] => only.clone(),
            _ => lines.iter().map(|line| format!("- {line}")).collect(),
        })
    }

    async fn propose(&self, change: &Change, trigger: Trigger) -> Result<String> {
        let branch = from_message(&code(&change.branch));
        Ok(match propose(self.repo, self.clone, self.batch, self.base, change, trigger).await? {
            Proposed::Offered { pull, action, verdict, .. } => {
                let pull = pull.as_ref().map_or(branch, link);
                let done = match action {
                    Action::Opened => format!("Opened {pull}."),
                    Action::Pushed => format!("Rebuilt {pull} on `{:.7}`.", self.base.commit),
                    Action::NotPushed if trigger == Trigger::Reprove => format!("Proved {pull} again."),
                    Action::NotPushed => format!("{pull} is up to date."),
                };
                format!("{done} **{}**\n", from_message(&verdict))
            }
            Proposed::Waiting(hold) => format!("{branch} waits: {}.\n", from_message(hold.reason())),
            Proposed::Declined(pull) => {
                format!("{} was closed, and stays so until it is asked for by name.\n", link(&pull))
            }
            Proposed::Replayed(summary) => format!("{}\n", from_message(&summary)),
            Proposed::EditedByOthers(why) => format!("{branch} is left alone: {}\n", from_message(&why)),
        })
    }
}

fn is_for_same_branches(earlier: &RequestedChange, later: &RequestedChange) -> bool {
    let key = |change: &RequestedChange| {
        let RequestedChange::Upgrade { provider, version, dir } = change else { return None };
        Some((provider.clone(), Series::of(&parse_version(version).ok()?.0), dir.clone()))
    };
    earlier == later || key(later).is_some_and(|later| key(earlier) == Some(later))
}
