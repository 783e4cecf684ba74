//! `ignore` and `unignore`. The scan that follows every command closes or opens the pull requests.

use anyhow::Result;
use semver::Version;

use super::parse::{Reach, Subject};
use super::{Order, decline};
use crate::codebase::{Address, Series, parse_version};
use crate::store::{Ignore, Wish};

const EXAMPLES: &str = "Say what, as in `/regrade ignore aws`, `/regrade ignore aws 6` or `/regrade ignore aws 6.2.0`.";

impl Order<'_> {
    pub(super) async fn ignore(&self, subject: Subject, reach: Option<Reach>) -> Result<String> {
        let Some(provider) = self.provider(subject.provider.as_deref())? else { return decline(EXAMPLES) };
        let name = provider.to_string();
        let run = self.run.as_ref().filter(|run| run.provider.as_ref() == Some(&name));
        let version = subject.version.as_deref().or_else(|| run?.target.as_deref()).map(parse_version).transpose()?;
        let names_only_provider = subject.provider.is_some() && subject.version.is_none();
        let ignore = match (reach.or(names_only_provider.then_some(Reach::Provider)), version) {
            (Some(Reach::Provider), _) => Ignore::Provider,
            (_, None) if run.is_some() => {
                return decline("This moves no version. Close it, and it is not opened again.");
            }
            (Some(Reach::Major), Some((version, _))) => Ignore::Series(Series::of(&version).0),
            (_, Some((version, 3))) => Ignore::Release(version),
            (_, Some((version, numbers))) if numbers == 1 + usize::from(version.major == 0) => Ignore::Series(version),
            _ => return decline(EXAMPLES),
        };
        let mut instructions = self.instructions();
        instructions.wishes.retain(|wish| !cancels(&name, &ignore, wish));
        instructions.ignored.insert((name, ignore.clone()));
        self.remember(&instructions).await?;
        let undo = format!("`/regrade unignore {}`", provider.name);
        Ok(format!(
            "regrade now ignores {}, and closes its pull requests for that. {undo} takes it back.",
            describe(&provider, &ignore)
        ))
    }

    pub(super) async fn unignore(&self, name: Option<&str>) -> Result<String> {
        let own = self.provider(None)?.map(|provider| provider.to_string());
        let (name, mut instructions) = (name.or(own.as_deref()), self.instructions());
        let is_named = |provider: &str| {
            name.is_none_or(|name| provider.parse().is_ok_and(|provider: Address| provider.is_called(name)))
        };
        let lifted = instructions.ignored.extract_if(.., |(provider, _)| is_named(provider));
        let lifted: Vec<String> =
            lifted.filter_map(|(provider, ignore)| Some(describe(&provider.parse().ok()?, &ignore))).collect();
        if lifted.is_empty() {
            return decline("Nothing of that is ignored. To get back a pull request that someone closed, reopen it.");
        }
        self.remember(&instructions).await?;
        Ok(format!("regrade no longer ignores {}.", lifted.join("; ")))
    }
}

/// The later word counts.
fn cancels(name: &str, ignore: &Ignore, wish: &Wish) -> bool {
    let Wish::Upgrade { provider, version: wished, .. } = wish else { return false };
    let is_in_series =
        |version: &Version| parse_version(wished).is_ok_and(|(wished, _)| Series::of(&wished) == Series::of(version));
    provider == name
        && match ignore {
            Ignore::Provider => true,
            Ignore::Series(version) | Ignore::Release(version) => is_in_series(version),
        }
}

fn describe(provider: &Address, ignore: &Ignore) -> String {
    match ignore {
        Ignore::Provider => format!("`{provider}`"),
        Ignore::Series(version) => format!("`{provider}` {}.x", Series::of(version)),
        Ignore::Release(version) => format!("`{provider}` {}.x up to {version}", Series::of(version)),
    }
}
