//! What a command consists of, and the kinds of argument that several take.

use anyhow::Result;
use futures_util::future::LocalBoxFuture;

use super::context::CommandContext;
use crate::codebase::parse_version;
use crate::rewrite::Catalog;

pub const PREFIX: &str = "/regrade";

pub struct Command {
    pub verb: &'static str,
    /// These two are shown by `/regrade help`.
    pub arguments: &'static str,
    pub effect: &'static str,
    /// `None` if the arguments are not understood.
    pub parse: fn(Input) -> Option<Action>,
}

pub struct Input<'a> {
    /// The words after the verb.
    pub arguments: &'a [&'a str],
    /// The same, as they were written.
    pub text: &'a str,
    pub catalog: &'a Catalog,
    pub commands: &'a [Command],
}

pub enum Action {
    /// Markdown that is posted at once.
    Reply(String),
    /// Work under the repository's lock, which returns the reply. A scan follows it.
    Run(Task),
}

pub type Task = Box<dyn for<'a> FnOnce(&'a CommandContext<'a>) -> LocalBoxFuture<'a, Result<String>>>;

impl Command {
    pub fn usage(&self) -> String {
        format!("{PREFIX} {} {}", self.verb, self.arguments).trim_end().to_owned()
    }
}

impl Action {
    pub fn run(task: impl AsyncFnOnce(&CommandContext<'_>) -> Result<String> + 'static) -> Self {
        Self::Run(Box::new(|cx| Box::pin(async move { task(cx).await })))
    }
}

impl Input<'_> {
    pub fn without_arguments(&self, action: Action) -> Option<Action> {
        if self.arguments.is_empty() { Some(action) } else { None }
    }
}

/// In lower case. `None` if there are several.
pub fn optional_name(arguments: &[&str]) -> Option<Option<String>> {
    if arguments.len() > 1 { None } else { Some(arguments.first().map(|name| name.to_lowercase())) }
}

#[derive(Debug, Default, PartialEq)]
pub struct ProviderVersion {
    pub provider: Option<String>,
    /// One to three numbers.
    pub version: Option<String>,
}

impl ProviderVersion {
    /// Each at most once, in any order.
    pub fn parse<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let mut named = Self::default();
        for word in words.into_iter().map(str::to_lowercase) {
            let number = word.strip_prefix('v').unwrap_or(&word).trim_end_matches(".x");
            match parse_version(number) {
                Ok(_) if named.version.is_none() => named.version = Some(number.to_owned()),
                Err(_) if named.provider.is_none() && word.starts_with(char::is_alphanumeric) => {
                    named.provider = Some(word)
                }
                _ => return None,
            }
        }
        Some(named)
    }
}
