use std::collections::BTreeSet;

use anyhow::Result;
use chrono::Utc;
use itertools::Itertools;
use semver::Version;

use super::{Action, Command, CommandContext, decline, optional_name};
use crate::bot::planning::{DueChanges, cleanup_key, plan};
use crate::bot::pull_request::Trigger;
use crate::bot::repo::{BranchName, Purpose};
use crate::bot::text::from_message;
use crate::codebase::Range;
use crate::finding::{code, code_list};
use crate::forge::PullState;
use crate::store::{Arrival, Arrivals, Run};

pub const COMMAND: Command = Command {
    verb: "applied",
    arguments: "[group]",
    effect: "Confirms that what was merged has been applied, which releases the next group or the bump",
    parse: |input| optional_name(input.arguments).map(|name| Action::run(async move |cx| run(cx, name).await)),
};

async fn run(cx: &CommandContext<'_>, group: Option<String>) -> Result<String> {
    let settings = &cx.base.settings;
    let group = group.map(|name| position_of(cx, &name)).transpose()?;
    let is_meant = |root: &str| group.is_none_or(|group| settings.group_of(root) == group);
    // On one of regrade's pull requests, it is about that one alone. Its branch may have had a later one since.
    let run = match cx.own_pull() {
        Ok(pull) if pull.state != PullState::Merged => {
            return decline("This is not merged. Merge it and apply it, and then say `/regrade applied`.");
        }
        Ok(pull) => match cx.repo.store.offered_run(cx.repo.id, &pull.branch, Some(pull.number)).await? {
            None => return decline("regrade has no record of this pull request. Say it on an issue."),
            run => run,
        },
        Err(_) => None,
    };
    let mut instructions = cx.instructions();
    let DueChanges { mut prepared, mut arrivals, .. } = plan(cx.repo, cx.base, &instructions).await.without_errors()?;
    prepared.retain(|(provider, root)| {
        is_meant(root) && run.iter().all(|run| run.provider.as_ref() == Some(provider) && run.modules.contains(root))
    });
    let mut meant = meant_arrivals(cx, run.as_ref(), &mut arrivals)?;
    meant.retain(|(_, root, _)| is_meant(root));
    // Saying it twice, or a second attempt at it, gets the same answer.
    if meant.iter().any(|(.., arrival)| arrival.applied_at.is_none()) {
        meant.retain(|(.., arrival)| arrival.applied_at.is_none());
    }
    let groups = meant.iter().map(|(_, root, _)| settings.group_of(root)).sorted().dedup().collect_vec();
    if groups.len() > 1 && prepared.is_empty() {
        let names = code_list(groups.iter().map(|group| settings.group_name(*group)));
        let example = code(format!("/regrade applied {}", settings.group_name(groups[0])));
        return decline(format!("That may be about the groups {names}. Say which, as in {example}."));
    } else if groups.len() > 1 {
        meant.clear();
    } else if meant.is_empty() && prepared.is_empty() {
        return decline(match cx.module(None)? {
            _ if run.is_some() && !settings.groups.is_empty() => {
                "No later group is waiting for this to be applied. On an issue, the command covers all that is merged."
            }
            Some(_) => "A module's stage needs no confirmation. Apply it before you merge the module's next upgrade.",
            None => "No upgrade here is waiting for that to be applied.",
        });
    }
    let (mut keys, mut roots) = (BTreeSet::new(), BTreeSet::new());
    for (key, root, arrival) in meant {
        arrival.applied_at.get_or_insert_with(Utc::now);
        keys.insert(key.to_owned());
        roots.insert(root.to_owned());
    }
    instructions.applied.extend(prepared.clone());
    instructions.progress.arrivals = arrivals;
    cx.remember(&instructions).await?;

    let mut due = plan(cx.repo, cx.base, &instructions).await.without_errors()?;
    let (bumps, mut later): (Vec<_>, Vec<_>) = due.changes.drain(..).partition(|it| it.moves_any_of(&prepared));
    later.retain(|change| {
        change.roots.iter().any(|root| groups.iter().all(|group| settings.group_of(root) > *group))
            && change.parts().iter().any(|part| part.key.as_ref().is_some_and(|key| keys.contains(key)))
    });
    let mut reply = Vec::new();
    if !prepared.is_empty() {
        let roots = code_list(prepared.iter().map(|(_, root)| root));
        reply.push(from_message(&format!("Noted: the `first` stage is applied in {roots}.")));
        due.changes = bumps;
        reply.push(cx.propose_all(&due, Trigger::Asked, "The upgrade is still held back.").await?);
    }
    if prepared.is_empty() || !later.is_empty() {
        reply.push(from_message(&format!("Noted: this is applied in {}.", code_list(&roots))));
        (due.changes, due.findings) = (later, BTreeSet::new());
        // An apply says nothing against the next group's schedule, or against a pause.
        reply.push(cx.propose_all(&due, Trigger::Routine, "No later group is waiting for it.").await?);
    }
    Ok(reply.join("\n\n"))
}

fn position_of(cx: &CommandContext<'_>, name: &str) -> Result<usize> {
    let settings = &cx.base.settings;
    let names = (0..=settings.groups.len()).map(|position| settings.group_name(position)).collect_vec();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        _ if settings.groups.is_empty() => decline("The settings have no groups. Say `/regrade applied` alone."),
        Some(position) => Ok(position),
        None => decline(format!("There is no group called {}. The groups are {}.", code(name), code_list(names))),
    }
}

/// Each with its key and its root: those that the run proposed, or else what was merged before the comment.
fn meant_arrivals<'a>(
    cx: &CommandContext<'_>,
    run: Option<&Run>,
    arrivals: &'a mut Arrivals,
) -> Result<Vec<(&'a str, &'a str, &'a mut Arrival)>> {
    let (written_at, proposed) = (cx.comment.created_at, run.map(proposed_by).unwrap_or_default());
    let is_base_older = cx.clone.git.committed_at(cx.base.commit)? <= written_at.timestamp();
    let mut meant = Vec::new();
    for (key, by_root) in arrivals {
        for (root, arrivals) in by_root {
            let is_it = |arrival: &&mut Arrival| match run {
                Some(run) => run.modules.contains(root) && proposed.contains(&(key.clone(), arrival.version.clone())),
                None => is_base_older || arrival.merged_at <= written_at,
            };
            meant.extend(arrivals.iter_mut().rfind(is_it).map(|arrival| (key.as_str(), root.as_str(), arrival)));
        }
    }
    Ok(meant)
}

fn proposed_by(run: &Run) -> Vec<(String, Version)> {
    let mut releases = run.edit.releases.iter().map(|it| (it.key.clone(), it.version.clone())).collect_vec();
    releases.extend(run.provider.clone().zip(run.target.as_deref().and_then(|target| target.parse().ok())));
    let cleanup = BranchName::parse(&run.branch).filter(|branch| branch.purpose == Purpose::Cleanup);
    releases.extend(cleanup.map(|branch| (cleanup_key(&branch), Range::ANY.low)));
    releases
}
