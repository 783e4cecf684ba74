//! The commands that people give in comments. `jobs/acknowledge.rs` authorises them, and `jobs/run_commands.rs` runs
//! them. `lines` finds them in a comment, `command` says what one consists of, and `context` is what it works with.
//!
//! To add a command, copy `rebase.rs` (or `explain.rs`, if it needs no repository), and name the new file in the `mod`
//! lines and in [`COMMANDS`] below. `/regrade help` and the hints for typing mistakes follow from that list.

mod command;
mod context;
mod lines;
pub mod reply;

mod accept;
mod applied;
mod explain;
mod help;
mod ignore;
mod migrate;
mod plan;
mod rebase;
mod recreate;
mod unaccept;
mod unignore;
mod upgrade;

pub use command::{Action, ProviderVersion};
use command::{Command, Input, PREFIX, optional_name};
pub use context::{CommandContext, Decline, decline};
#[cfg(any(test, feature = "fuzz"))]
pub use lines::command_lines;
pub use lines::{MAX_COMMANDS, only_commands};
use reply::{closest, unknown_rule};

use crate::bot::text::from_message;
use crate::finding::code;
use crate::rewrite::Catalog;

/// In the order of `/regrade help`.
pub const COMMANDS: &[Command] = &[
    upgrade::COMMAND,
    migrate::COMMAND,
    plan::COMMAND,
    accept::COMMAND,
    unaccept::COMMAND,
    applied::COMMAND,
    rebase::COMMAND,
    recreate::COMMAND,
    ignore::COMMAND,
    unignore::COMMAND,
    explain::COMMAND,
    help::COMMAND,
];

/// A mistake in the line is answered.
pub fn action_for(line: &str, catalog: &Catalog) -> Action {
    parse(line, catalog).unwrap_or_else(|mistake| Action::Reply(from_message(&mistake)))
}

/// A mistake is a message in which backticks mark code.
pub fn parse(line: &str, catalog: &Catalog) -> Result<Action, String> {
    let words = split(line).ok_or("A quote is not closed. `/regrade help` lists the commands.")?;
    let text = line.split_whitespace().skip(2).collect::<Vec<_>>().join(" ");
    let verb = words.get(1).map_or("help".to_owned(), |verb| verb.to_lowercase());
    let arguments: Vec<&str> = words.iter().skip(2).map(String::as_str).collect();
    let meant = |verb: &str| code([&[PREFIX, verb], &arguments[..]].concat().join(" "));
    let Some(command) = COMMANDS.iter().find(|command| command.verb == verb) else {
        let guess = closest(&verb, COMMANDS.iter().map(|command| command.verb));
        let guess = guess.map(|verb| format!(" Did you mean {}?", meant(verb))).unwrap_or_default();
        return Err(format!("{} is not a command.{guess} `/regrade help` lists them.", code(&verb)));
    };
    if !words[0].eq_ignore_ascii_case(PREFIX) {
        return Err(format!("Did you mean {}?", meant(&verb)));
    }
    let action = (command.parse)(Input { arguments: &arguments, text: &text, catalog, commands: COMMANDS });
    action.ok_or_else(|| format!("That is not understood. The form is `{}`.", command.usage()))
}

/// The line's words, without a full stop after any. `None` if a quote is not closed.
pub fn split(line: &str) -> Option<Vec<String>> {
    // A reason is prose, and may have an apostrophe.
    if line.split_whitespace().nth(1).is_some_and(|verb| verb.eq_ignore_ascii_case(accept::COMMAND.verb)) {
        return Some(line.split_whitespace().map(str::to_owned).collect());
    }
    // Phones turn two hyphens into a dash, and curl the quotes.
    let mut words = shlex::split(&line.replace(['—', '–'], "--").replace(['“', '”', '`'], "\"").replace('\\', "/"))?;
    for word in &mut words {
        if word.strip_suffix(['.', '!']).is_some_and(|rest| rest.ends_with(char::is_alphanumeric)) {
            word.pop();
        }
    }
    Some(words)
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use super::ignore::Extent;
    use super::*;

    pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog::new(&Catalog::built_in_files()).unwrap());

    fn arguments<T>(line: &str, read: fn(&[&str]) -> Option<T>) -> T {
        assert!(matches!(parse(line, &CATALOG), Ok(Action::Run(_))), "{line}");
        read(&Vec::from_iter(split(line).unwrap()[2..].iter().map(String::as_str))).unwrap()
    }

    fn about(provider: &str, version: &str) -> ProviderVersion {
        let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        ProviderVersion { provider: given(provider), version: given(version) }
    }

    #[test]
    fn a_command_is_read_as_people_type_it() {
        for (line, provider, version, dir) in [
            ("/regrade upgrade", "", "", None),
            ("/Regrade UPGRADE Helm v3.1.", "helm", "3.1", None),
            ("/regrade upgrade vault 5.x --dir ./Envs/prod/", "vault", "5", Some("Envs/prod")),
            ("/regrade upgrade —dir “my env” `hashicorp/aws`", "hashicorp/aws", "", Some("my env")),
            ("/regrade upgrade --dir=envs\\a 3", "", "3", Some("envs/a")),
            ("/regrade upgrade --dir .", "", "", Some(".")),
        ] {
            assert_eq!(arguments(line, upgrade::arguments), (about(provider, version), dir.map(Into::into)), "{line}");
        }
        let ignored = |line| arguments(line, ignore::arguments);
        assert_eq!(ignored("/regrade ignore this major version"), (about("", ""), Some(Extent::Major)));
        assert_eq!(ignored("/regrade ignore helm 3.1.2"), (about("helm", "3.1.2"), None));
        assert_eq!(arguments("/regrade migrate Helm/Set-Lists", optional_name).unwrap(), "helm/set-lists");
        assert!(matches!(parse("/regrade", &CATALOG), Ok(Action::Reply(help)) if help.starts_with("| Comment |")));
    }

    #[test]
    fn a_mistake_is_never_guessed_at() {
        let cases = [
            ("/regrade upgarde helm 3", "Did you mean `/regrade upgrade helm 3`?"),
            ("/regrade apply", "Did you mean `/regrade applied`?"),
            ("/regarde recreate", "Did you mean `/regrade recreate`?"),
            ("/regrade xyzzy", "is not a command. `/regrade help`"),
            ("/regrade recreate later maybe", "The form is `/regrade recreate`"),
            ("/regrade upgrade helm aws", "The form is"),
            ("/regrade upgrade helm --dri x", "The form is"),
            ("/regrade upgrade --dir", "The form is"),
            ("/regrade upgrade --dir a --dir b", "The form is"),
            ("/regrade accept main.tf:3", "`/regrade accept PLACE REASON`"),
            ("/regrade explain", "`/regrade explain RULE`"),
        ];
        for (line, part) in cases {
            let mistake = parse(line, &CATALOG).err().unwrap_or_default();
            assert!(mistake.contains(part), "{line}: {mistake}");
        }
    }
}
