use anyhow::Result;

use super::{Action, Command, CommandContext, ProviderVersion, decline};
use crate::bot::planning::TrackedModule;
use crate::bot::text::from_message;
use crate::codebase::{Series, parse_version};
use crate::finding::code;
use crate::store::{Ignore, RequestedChange};

pub const COMMAND: Command = Command {
    verb: "ignore",
    arguments: "[version, major, provider or module]",
    effect: "Stops proposing that, as in `/regrade ignore major` or `/regrade ignore aws 6`",
    parse: |input| {
        arguments(input.arguments).map(|(named, extent)| Action::run(async move |cx| run(cx, named, extent).await))
    },
};

const EXAMPLES: &str = "Say what, as in `/regrade ignore aws`, `/regrade ignore aws 6` or `/regrade ignore aws 6.2.0`.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Version,
    Major,
    Provider,
}

/// Takes Dependabot's "ignore this major version" too.
pub fn arguments(words: &[&str]) -> Option<(ProviderVersion, Option<Extent>)> {
    let extents = [
        ("provider", Extent::Provider),
        ("module", Extent::Provider),
        ("major", Extent::Major),
        ("version", Extent::Version),
    ];
    let has = |name: &str| words.iter().any(|word| word.eq_ignore_ascii_case(name));
    let is_keyword =
        |word: &str| ["this", "provider", "module", "major", "version"].contains(&&*word.to_ascii_lowercase());
    let extent = extents.into_iter().find(|(name, _)| has(name)).map(|(_, extent)| extent);
    Some((ProviderVersion::parse(words.iter().copied().filter(|word| !is_keyword(word)))?, extent))
}

/// The scan that follows closes the pull requests.
async fn run(cx: &CommandContext<'_>, named: ProviderVersion, extent: Option<Extent>) -> Result<String> {
    if named.provider.is_none() && !cx.combined_releases().is_empty() {
        return ignore_each_release(cx, named, extent).await;
    }
    let (name, short_name) = match cx.module(named.provider.as_deref())? {
        Some(module) => (module.key(), module.subject),
        None => match cx.provider(named.provider.as_deref())? {
            Some(provider) => (provider.to_string(), provider.name),
            None => return decline(EXAMPLES),
        },
    };
    let own_module = cx.module(None)?.map(|module| module.key());
    let run = cx.run.as_ref().filter(|run| run.provider.as_ref().or(own_module.as_ref()) == Some(&name));
    let member = cx.combined_releases().iter().rfind(|release| release.key == name).map(|it| it.version.to_string());
    let version = named
        .version
        .as_deref()
        .or(member.as_deref())
        .or_else(|| run?.target.as_deref())
        .map(parse_version)
        .transpose()?;
    let ignore = match (extent, version) {
        (Some(Extent::Provider), _) => Ignore::Provider,
        (None, _) if named.provider.is_some() && named.version.is_none() => Ignore::Provider,
        (_, None) if run.is_some() => return decline("This moves no version. Close it, and it is not opened again."),
        (Some(Extent::Major), Some((version, _))) => Ignore::Series(Series::of(&version).0),
        (_, Some((version, 3))) => Ignore::Release(version),
        (_, Some((version, numbers))) if numbers == 1 + usize::from(version.major == 0) => Ignore::Series(version),
        _ => return decline(EXAMPLES),
    };
    let (what, mut instructions) = (describe(&name, &ignore), cx.instructions());
    instructions.requested.retain(|change| !cancels(&name, &ignore, change));
    instructions.ignored.insert((name, ignore));
    cx.remember(&instructions).await?;
    let undo = format!("`/regrade unignore {short_name}`");
    Ok(format!("regrade now ignores {what}, and closes its pull requests for that. {undo} takes it back."))
}

/// On a pull request for several upgrades. Anything that lasts longer than these releases needs a name.
async fn ignore_each_release(
    cx: &CommandContext<'_>,
    named: ProviderVersion,
    extent: Option<Extent>,
) -> Result<String> {
    if named.version.is_some() || extent.is_some_and(|extent| extent != Extent::Version) {
        return decline(format!("This pull request has several upgrades. {EXAMPLES}"));
    }
    let (mut instructions, mut described) = (cx.instructions(), Vec::new());
    for release in cx.combined_releases() {
        let ignore = Ignore::Release(release.version.clone());
        described.push(describe(&release.key, &ignore));
        instructions.ignored.insert((release.key.clone(), ignore));
    }
    cx.remember(&instructions).await?;
    let what = described.join("; ");
    Ok(format!("regrade now ignores {what}, and closes this pull request. `/regrade unignore` here takes that back."))
}

/// The later command counts.
fn cancels(name: &str, ignore: &Ignore, change: &RequestedChange) -> bool {
    let RequestedChange::Upgrade { provider, version: asked, .. } = change else { return false };
    let (Ignore::Series(version) | Ignore::Release(version)) = ignore else { return provider == name };
    provider == name && parse_version(asked).is_ok_and(|(asked, _)| Series::of(&asked) == Series::of(version))
}

/// `key` is the name in `Instructions`.
pub fn describe(key: &str, ignore: &Ignore) -> String {
    let name =
        from_message(&TrackedModule::name_in(key).map_or(code(key), |name| format!("the module {}", code(name))));
    match ignore {
        Ignore::Provider => name,
        Ignore::Series(version) => format!("{name} {}.x", Series::of(version)),
        Ignore::Release(version) => format!("{name} {}.x up to {version}", Series::of(version)),
    }
}
