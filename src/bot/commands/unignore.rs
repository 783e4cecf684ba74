use anyhow::Result;

use super::ignore::describe;
use super::{Action, Command, CommandContext, decline, optional_name};
use crate::bot::planning::TrackedModule;
use crate::codebase::Address;

pub const COMMAND: Command = Command {
    verb: "unignore",
    arguments: "[provider or module]",
    effect: "Takes that back",
    parse: |input| optional_name(input.arguments).map(|name| Action::run(async move |cx| run(cx, name).await)),
};

/// The scan that follows opens the pull requests.
async fn run(cx: &CommandContext<'_>, name: Option<String>) -> Result<String> {
    let module = cx.module(name.as_deref())?.map(|module| module.name);
    let (is_module, mut instructions) = (module.is_some(), cx.instructions());
    let name = module.or(name).or(cx.provider(None)?.map(|own| own.to_string()));
    let combined = cx.combined_releases();
    let is_named = |key: &str| {
        if name.is_none() && !combined.is_empty() {
            return combined.iter().any(|release| release.key == key);
        }
        name.iter().all(|name| match TrackedModule::name_in(key) {
            Some(module) => module == name,
            None => !is_module && key.parse().is_ok_and(|it: Address| it.is_called(name)),
        })
    };
    let lifted = instructions.ignored.extract_if(.., |(key, _)| is_named(key));
    let lifted: Vec<_> = lifted.map(|(key, ignore)| describe(&key, &ignore)).collect();
    if lifted.is_empty() {
        return decline("Nothing of that is ignored. To get back a pull request that someone closed, reopen it.");
    }
    cx.remember(&instructions).await?;
    Ok(format!("regrade no longer ignores {}.", lifted.join("; ")))
}
