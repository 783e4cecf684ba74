//! The commands that open or rebuild regrade's own pull requests.

use anyhow::Result;

use super::parse::Subject;
use super::{Order, decline};
use crate::bot::Site;
use crate::bot::agenda::{Agenda, Change, Targets};
use crate::bot::description::findings_list;
use crate::bot::markdown::{from_message, link};
use crate::bot::propose::{Action, NOTICE, Occasion, Proposed};
use crate::codebase::{Address, Codebase, Series, parse_version};
use crate::finding::{Builtin, Outcome, code, code_list};
use crate::forge::{PullRequest, PullState};
use crate::store::{Instructions, Wish};

/// How far the clock of a person who commits may be ahead.
const CLOCK_SKEW_SECONDS: i64 = 120;

impl Order<'_> {
    pub(super) async fn upgrade(&self, subject: Subject, dir: Option<String>) -> Result<String> {
        if subject == Subject::default() && dir.is_none() {
            if self.run.is_some() {
                return self.redo(Occasion::Named).await;
            }
            let agenda = without_errors(Agenda::of(self.base, &self.instructions()).await)?;
            return self.propose_all(&agenda, |_| true, Occasion::Asked, "Nothing is due.").await;
        }
        let layout = self.base.layout();
        let roots = dir.as_deref().map_or_else(|| layout.roots(), |dir| layout.roots_under(dir));
        if roots.is_empty() {
            return decline(format!(
                "There is no module in {}, or the settings leave it out.",
                code(dir.as_deref().unwrap_or("."))
            ));
        }
        let used = Codebase::providers(roots.iter().flat_map(|root| root.tree()));
        let providers: Vec<Address> = match self.provider(subject.provider.as_deref())? {
            Some(provider) if self.base.settings.skips(&provider) => {
                return decline(format!("The settings leave {} out, in `skip_providers`.", code(provider)));
            }
            Some(provider) => vec![provider],
            None if subject.version.is_some() && used.len() != 1 => {
                return decline(format!("Name the provider too. In use: {}.", code_list(used)));
            }
            None => used.into_iter().filter(|provider| !self.base.settings.skips(provider)).collect(),
        };
        let (mut instructions, mut replies) = (self.instructions(), Vec::new());
        for provider in providers {
            let asked = subject.version.as_deref().unwrap_or_default();
            let mut targets = match Targets::new(self.base, &provider, &instructions, Some(asked)).await {
                Ok(targets) => targets,
                Err(error) => return decline(format!("The releases of {provider} could not be listed: {error:#}.")),
            };
            let shown = format!("{} {asked}", code(&provider));
            if !targets.has_candidates() {
                return decline(format!("There is no release {} within the settings' `ceilings`.", shown.trim_end()));
            }
            let Some((target, _)) = targets.assign(&roots, None).await?.pop_last() else {
                let why = if targets.has_young {
                    "is younger than `min_release_age`; name it in full to have it now"
                } else {
                    "would be a downgrade"
                };
                replies.push(from_message(&format!("{} {why}.", shown.trim_end())));
                continue;
            };
            // Without the series, the request would follow the next major too.
            let version = if asked.is_empty() { Series::of(&target).to_string() } else { asked.to_owned() };
            let wish = Wish::Upgrade { provider: provider.to_string(), version, dir: dir.clone() };
            let nothing = format!("There is nothing to change for {} {target}.", code(&provider));
            replies.push(self.grant(wish, &mut instructions, &nothing).await?);
        }
        Ok(if replies.is_empty() { "Nothing is due.".to_owned() } else { replies.join("\n") })
    }

    pub(super) async fn open_migration(&self, rule: Option<String>) -> Result<String> {
        let nothing = "There is nothing to rewrite on the versions in use. `/regrade upgrade` moves those, with the rewrites that it takes.";
        self.grant(Wish::Migrate { rule }, &mut self.instructions(), nothing).await
    }

    async fn grant(&self, wish: Wish, instructions: &mut Instructions, nothing: &str) -> Result<String> {
        let Site { bot, stored, .. } = self.site;
        if self.is_resumed
            && !instructions.wishes.contains(&wish)
            && bot.store.is_overtaken(stored.id, self.comment.id).await?
        {
            return decline("A later command came while this was being proved. Say it again if it still holds.");
        }
        let agenda = without_errors(Agenda::of_wish(self.base, instructions, &wish).await)?;
        instructions.wishes.retain(|earlier| !is_replaced(earlier, &wish));
        instructions.wishes.insert(0, wish);
        self.remember(instructions).await?;
        self.propose_all(&agenda, |_| true, Occasion::Named, nothing).await
    }

    pub(super) async fn applied(&self) -> Result<String> {
        let pull = self
            .pull
            .as_ref()
            .filter(|pull| pull.branch.split("--").next().is_some_and(|stem| stem.ends_with("-first")));
        if pull.is_some_and(|pull| pull.state != PullState::Merged) {
            return decline("This is not merged. Merge it and apply it, and then say `/regrade applied`.");
        }
        let mut instructions = self.instructions();
        let mut prepared = without_errors(Agenda::of(self.base, &instructions).await)?.prepared;
        // On one of regrade's pull requests, the word is about that one alone.
        if let Some(run) = &self.run {
            prepared.retain(|(provider, root)| {
                run.provider.as_ref().is_none_or(|own| own == provider) && run.modules.contains(root)
            });
        }
        if prepared.is_empty() {
            return decline("No upgrade here is waiting for a merged `first` stage to be applied.");
        }
        instructions.applied.extend(prepared.clone());
        self.remember(&instructions).await?;
        let agenda = without_errors(Agenda::of(self.base, &instructions).await)?;
        let is_released = |change: &Change| {
            let mut moved = change
                .upgrade
                .moves
                .iter()
                .flat_map(|moved| moved.modules.keys().map(|root| (moved.provider.to_string(), root.clone())));
            moved.any(|moved| prepared.contains(&moved))
        };
        let noted =
            format!("Noted: the `first` stage is applied in {}.", code_list(prepared.iter().map(|(_, root)| root)));
        let proposed =
            self.propose_all(&agenda, is_released, Occasion::Asked, "The upgrade is still held back.").await?;
        Ok(format!("{}\n\n{proposed}", from_message(&noted)))
    }

    pub(super) async fn rebase(&self) -> Result<String> {
        if self.own_pull()?.state != PullState::Open {
            return decline("This pull request is closed. `/regrade recreate` opens a new one.");
        }
        self.redo(Occasion::Rebase).await
    }

    /// It drops only what was there when the person spoke.
    pub(super) async fn recreate(&self) -> Result<String> {
        let (pull, visit) = (self.own_pull()?, self.base.visit);
        let mut dropped = None;
        if let Some(tip) = visit.fetch(&pull.branch).await?
            && visit.git.as_sealed(&pull.branch, tip)?.is_none()
        {
            let is_newer = visit.git.committed_at(tip)? > self.comment.created_at.timestamp() + CLOCK_SKEW_SECONDS;
            if Some(tip) != self.seen_head || is_newer {
                return decline(
                    "The branch got a commit after that comment, so nothing was dropped. Say it again if it still holds.",
                );
            }
            dropped = Some(tip);
        }
        let reply = self.redo(Occasion::Recreate(dropped)).await?;
        let Some(tip) = dropped else { return Ok(reply) };
        self.site
            .correct(self.comment.thread, NOTICE, "The branch was recreated, and regrade keeps it up again.")
            .await?;
        Ok(format!("{reply}\nBefore, the branch was at `{tip}`.\n"))
    }

    fn own_pull(&self) -> Result<&PullRequest> {
        match self.pull.as_ref().filter(|_| self.run.is_some()) {
            Some(pull) => Ok(pull),
            None => {
                decline("That is for regrade's own pull requests. On another, `/regrade migrate` adds the rewrites.")
            }
        }
    }

    /// Proposes again the change that the pull request is for.
    pub(super) async fn redo(&self, occasion: Occasion) -> Result<String> {
        let branch = &self.own_pull()?.branch;
        let mut agenda = Agenda::of(self.base, &self.instructions()).await;
        match agenda.changes.iter().find(|change| change.branch == *branch) {
            Some(Change { waits_for: Some(reason), .. }) => decline(format!("The branch stays as it is: {reason}.")),
            Some(change) => self.propose(change, occasion).await,
            None if agenda.is_unsure_of(branch) => {
                Err(agenda.errors.pop().unwrap_or_else(|| anyhow::anyhow!("the provider's releases cannot be listed")))
            }
            None => decline("This change is no longer due: the base has it, or it is ignored or left out."),
        }
    }

    async fn propose_all(
        &self,
        agenda: &Agenda,
        is_wanted: impl Fn(&Change) -> bool,
        occasion: Occasion,
        nothing: &str,
    ) -> Result<String> {
        let mut lines = Vec::new();
        for change in agenda.changes.iter().filter(|change| is_wanted(change)) {
            lines.push(self.propose(change, occasion).await?);
        }
        Ok(match &lines[..] {
            [] => {
                let obstacles = agenda
                    .findings
                    .iter()
                    .filter(|finding| finding.outcome == Outcome::Manual || finding.rule == Builtin::HeldBack.id());
                format!("{}\n\n{}", from_message(nothing), findings_list(obstacles))
            }
            [only] => only.clone(),
            _ => lines.iter().map(|line| format!("- {line}")).collect(),
        })
    }

    /// One line on what came of it.
    async fn propose(&self, change: &Change, occasion: Occasion) -> Result<String> {
        let branch = from_message(&code(&change.branch));
        Ok(match self.base.propose(change, occasion).await? {
            Proposed::Offered { pull, action, verdict, .. } => {
                let pull = pull.as_ref().map_or(branch, link);
                let done = match action {
                    Action::Opened => format!("Opened {pull}."),
                    Action::Pushed => format!("Rebuilt {pull} on `{:.7}`.", self.base.commit),
                    Action::NotPushed if occasion == Occasion::Reprove => format!("Proved {pull} again."),
                    Action::NotPushed => format!("{pull} is up to date."),
                };
                format!("{done} **{}**\n", from_message(&verdict))
            }
            Proposed::Waiting(hold) => format!("{branch} waits: {}.\n", from_message(&hold.reason())),
            Proposed::Declined(pull) => {
                format!("{} was closed, and stays so until it is asked for by name.\n", link(&pull))
            }
            Proposed::Theirs => format!(
                "{branch} has someone else's commits, and is left alone. On its pull request, `/regrade recreate` drops them.\n"
            ),
        })
    }
}

fn without_errors(mut agenda: Agenda) -> Result<Agenda> {
    agenda.errors.pop().map_or(Ok(agenda), Err)
}

/// Whether both are for the same branches.
fn is_replaced(earlier: &Wish, later: &Wish) -> bool {
    let key = |wish: &Wish| match wish {
        Wish::Upgrade { provider, version, dir } => {
            Some((provider.clone(), Series::of(&parse_version(version).ok()?.0), dir.clone()))
        }
        Wish::Migrate { .. } => None,
    };
    earlier == later || key(later).is_some_and(|later| key(earlier) == Some(later))
}
