use std::collections::BTreeSet;

use anyhow::Result;

use super::{Action, Command, CommandContext, ProviderVersion, decline};
use crate::bot::planning::{Layout, Targets, TrackedModule, plan, plan_requested};
use crate::bot::pull_request::Trigger;
use crate::bot::text::from_message;
use crate::codebase::{Address, Series};
use crate::finding::{code, code_list};
use crate::store::RequestedChange;

pub const COMMAND: Command = Command {
    verb: "upgrade",
    arguments: "[provider or module] [version] [--dir PATH]",
    effect: "Opens or updates that upgrade's pull request now",
    parse: |input| {
        arguments(input.arguments).map(|(named, dir)| Action::run(async move |cx| run(cx, named, dir).await))
    },
};

pub fn arguments(words: &[&str]) -> Option<(ProviderVersion, Option<String>)> {
    let (mut words, mut rest, mut dir) = (words.iter().copied(), Vec::new(), None);
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        if flag.eq_ignore_ascii_case("--dir") {
            let path = value.or_else(|| words.next()).filter(|path| !path.is_empty() && dir.is_none())?;
            dir = Some(path_clean::clean(path.trim_start_matches('/')).to_string_lossy().into_owned());
        } else {
            rest.push(word);
        }
    }
    Some((ProviderVersion::parse(rest)?, dir))
}

async fn run(cx: &CommandContext<'_>, named: ProviderVersion, dir: Option<String>) -> Result<String> {
    let (layout, mut instructions) = (Layout::of(cx.base), cx.instructions());
    if named == ProviderVersion::default() && dir.is_none() {
        if cx.run.is_some() {
            return cx.propose_again(Trigger::Named).await;
        }
        let due = plan(cx.repo, cx.base, &instructions).await.without_errors()?;
        let waiting = due.changes.iter().filter(|change| change.waits_for.is_some());
        instructions.awaited.extend(waiting.map(|change| change.branch.clone()));
        cx.remember(&instructions).await?;
        return cx.propose_all(&due, Trigger::Asked, "Nothing is due.").await;
    }
    let folder = dir.as_deref().unwrap_or(".");
    let roots = layout.roots_under(folder);
    if roots.is_empty() {
        return decline(format!("There is no module in {}, or the settings leave it out.", code(folder)));
    }
    if let Some(module) = cx.module(named.provider.as_deref())? {
        return upgrade_module(cx, &module, named.version.unwrap_or_default(), dir).await;
    }
    let used = BTreeSet::from_iter(roots.iter().flat_map(|root| root.tracked_providers()));
    let used: BTreeSet<Address> = used.iter().map(|it| cx.repo.upgrader.catalog.current_source(it).clone()).collect();
    let providers: Vec<Address> = match cx.provider(named.provider.as_deref())? {
        Some(provider) if layout.settings.skips(&provider) => {
            return decline(format!("The settings leave {} out, in `skip_providers`.", code(provider)));
        }
        Some(provider) => vec![provider],
        None if named.version.is_some() && used.len() != 1 => {
            return decline(format!("Name the provider too. In use: {}.", code_list(used)));
        }
        None => used.into_iter().filter(|provider| !layout.settings.skips(provider)).collect(),
    };
    let (asked, mut replies) = (named.version.as_deref().unwrap_or_default(), Vec::new());
    for provider in providers {
        let mut targets = match Targets::new(cx.repo, cx.base, &provider, &instructions, Some(asked)).await {
            Ok(targets) => targets,
            Err(error) => return decline(format!("The releases of {provider} could not be listed: {error:#}.")),
        };
        let shown = format!("{} {asked}", code(&provider));
        if targets.candidates.is_empty() {
            return decline(format!("There is no release {} within the settings' `ceilings`.", shown.trim_end()));
        }
        let Some((target, _)) = targets.assign(&roots, None).await?.pop_last() else {
            let why = match targets.has_young {
                true => "is younger than `min_release_age`; name it in full to have it now",
                false => "would be a downgrade",
            };
            replies.push(from_message(&format!("{} {why}.", shown.trim_end())));
            continue;
        };
        // Without the series, the request would follow the next major too.
        let version = if asked.is_empty() { Series::of(&target).to_string() } else { asked.to_owned() };
        let change = RequestedChange::Upgrade { provider: provider.to_string(), version, dir: dir.clone() };
        let nothing = format!("There is nothing to change for {} {target}.", code(&provider));
        replies.push(cx.request(change, &mut instructions, &nothing).await?);
    }
    Ok(if replies.is_empty() { "Nothing is due.".to_owned() } else { replies.join("\n") })
}

async fn upgrade_module(
    cx: &CommandContext<'_>,
    module: &TrackedModule,
    mut version: String,
    dir: Option<String>,
) -> Result<String> {
    let (name, codebase, mut instructions) = (code(&module.name), &cx.base.worktree.codebase, cx.instructions());
    let gaps = codebase.reached_by(module.calls.iter().cloned()).gaps;
    let is_unread = module.calls.iter().all(|call| codebase.remote(call).is_none());
    if let Some(gap) = gaps.iter().find(|gap| is_unread || gap.is_transient) {
        return decline(format!("The module {name} cannot be read: {gap}."));
    }
    let change = |version: String| RequestedChange::Upgrade { provider: module.key(), version, dir: dir.clone() };
    let nothing = format!(
        "The module {name} has no later release that regrade can move to. `skip_modules`, `module_ceilings` and \
         `min_release_age` may rule one out."
    );
    // Without the series, the request would follow the next major too.
    if version.is_empty() {
        let due = plan_requested(cx.repo, cx.base, &instructions, &change(String::new())).await.without_errors()?;
        let Some(target) = due.changes.iter().filter_map(|change| change.target.as_ref()).max() else {
            return cx.propose_all(&due, Trigger::Named, &nothing).await;
        };
        version = Series::of(target).to_string();
    }
    cx.request(change(version), &mut instructions, &nothing).await
}
