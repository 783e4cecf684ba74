//! One line as a command. Mistakes are messages in which backticks mark code.

use super::lines::PREFIX;
use crate::codebase::parse_version;
use crate::finding::code;

pub const VERBS: [&str; 10] =
    ["upgrade", "migrate", "plan", "applied", "rebase", "recreate", "ignore", "unignore", "explain", "help"];

#[derive(Debug, PartialEq)]
pub enum Command {
    Help,
    Explain(String),
    /// Needs the repository.
    Task(Task),
}

#[derive(Debug, PartialEq)]
pub enum Task {
    Upgrade { subject: Subject, dir: Option<String> },
    Migrate(Option<String>),
    Plan,
    Applied,
    Rebase,
    Recreate,
    Ignore(Subject, Option<Reach>),
    Unignore(Option<String>),
}

#[derive(Debug, Default, PartialEq)]
pub struct Subject {
    pub provider: Option<String>,
    /// One to three numbers.
    pub version: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Version,
    Major,
    Provider,
}

pub fn parse(line: &str) -> Result<Command, String> {
    // Phones turn two hyphens into a dash, and curl the quotes.
    let line = line.replace(['—', '–'], "--").replace(['“', '”', '`'], "\"").replace('\\', "/");
    let words = shlex::split(&line).ok_or("A quote is not closed. `/regrade help` lists the commands.")?;
    let words: Vec<&str> = words.iter().map(|word| without_full_stop(word)).collect();
    let verb = words.get(1).map_or("help".to_owned(), |verb| verb.to_lowercase());
    let arguments = words.get(2..).unwrap_or_default();
    let meant = |verb: &str| code([&[PREFIX, verb], arguments].concat().join(" "));
    if !VERBS.contains(&verb.as_str()) {
        let guess = closest(&verb, VERBS).map(|verb| format!(" Did you mean {}?", meant(verb))).unwrap_or_default();
        return Err(format!("{} is not a command.{guess} `/regrade help` lists them.", code(&verb)));
    } else if !words[0].eq_ignore_ascii_case(PREFIX) {
        return Err(format!("Did you mean {}?", meant(&verb)));
    }
    let name = arguments.first().map(|name| name.to_lowercase());
    let task = match (verb.as_str(), arguments.len()) {
        ("help", _) => return Ok(Command::Help),
        ("explain", 1) => return Ok(Command::Explain(name.unwrap_or_default())),
        ("upgrade", _) => upgrade(arguments),
        ("ignore", _) => ignore(arguments),
        ("migrate", 0 | 1) => Some(Task::Migrate(name)),
        ("unignore", 0 | 1) => Some(Task::Unignore(name)),
        ("plan", 0) => Some(Task::Plan),
        ("applied", 0) => Some(Task::Applied),
        ("rebase", 0) => Some(Task::Rebase),
        ("recreate", 0) => Some(Task::Recreate),
        _ => None,
    };
    task.map(Command::Task).ok_or_else(|| format!("That is not understood. The form is `{}`.", usage(&verb)))
}

pub fn usage(verb: &str) -> String {
    let arguments = match verb {
        "upgrade" => " [provider] [version] [--dir PATH]",
        "migrate" => " [rule or pack]",
        "ignore" => " [version, major or provider]",
        "unignore" => " [provider]",
        "explain" => " RULE",
        _ => "",
    };
    format!("{PREFIX} {verb}{arguments}")
}

/// The known word that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |known: &str| {
        let ends = [known, known.rsplit('/').next().unwrap_or(known)];
        ends.into_iter().map(|name| strsim::jaro_winkler(word, name)).fold(0.0, f64::max)
    };
    let scored = known.into_iter().map(|known| (likeness(known), known)).filter(|(score, _)| *score > 0.78);
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}

fn without_full_stop(word: &str) -> &str {
    word.strip_suffix(['.', '!']).filter(|rest| rest.ends_with(char::is_alphanumeric)).unwrap_or(word)
}

fn upgrade(arguments: &[&str]) -> Option<Task> {
    let (mut words, mut rest, mut dir) = (arguments.iter().copied(), Vec::new(), None);
    while let Some(word) = words.next() {
        let (flag, value) = word.split_once('=').map_or((word, None), |(flag, value)| (flag, Some(value)));
        if !flag.eq_ignore_ascii_case("--dir") {
            rest.push(word);
            continue;
        }
        let path =
            path_clean::clean(value.or_else(|| words.next()).filter(|path| !path.is_empty())?.trim_start_matches('/'));
        dir.replace(path.to_string_lossy().into_owned()).is_none().then_some(())?;
    }
    Some(Task::Upgrade { subject: subject(rest)?, dir })
}

/// Takes Dependabot's "ignore this major version" too.
fn ignore(arguments: &[&str]) -> Option<Task> {
    const REACHES: [(&str, Reach); 3] =
        [("provider", Reach::Provider), ("major", Reach::Major), ("version", Reach::Version)];
    let has = |name: &str| arguments.iter().any(|word| word.eq_ignore_ascii_case(name));
    let is_keyword =
        |word: &&str| ["this", "provider", "major", "version"].iter().any(|name| word.eq_ignore_ascii_case(name));
    let reach = REACHES.into_iter().find(|(name, _)| has(name)).map(|(_, reach)| reach);
    Some(Task::Ignore(subject(arguments.iter().copied().filter(|word| !is_keyword(word)))?, reach))
}

fn subject<'a>(words: impl IntoIterator<Item = &'a str>) -> Option<Subject> {
    let mut subject = Subject::default();
    for word in words.into_iter().map(str::to_lowercase) {
        let number = word.strip_prefix('v').unwrap_or(&word).trim_end_matches(".x");
        let earlier = match parse_version(number) {
            Ok(_) => subject.version.replace(number.to_owned()),
            Err(_) if word.starts_with(char::is_alphanumeric) => subject.provider.replace(word),
            Err(_) => return None,
        };
        earlier.is_none().then_some(())?;
    }
    Some(subject)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn about(provider: &str, version: &str) -> Subject {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Subject { provider: given(provider), version: given(version) }
    }

    #[test]
    fn a_command_is_read_as_people_type_it() {
        let upgrade = |provider, version, dir: Option<&str>| Task::Upgrade {
            subject: about(provider, version),
            dir: dir.map(Into::into),
        };
        let cases = [
            ("/regrade upgrade", upgrade("", "", None)),
            ("/Regrade UPGRADE Helm v3.1.", upgrade("helm", "3.1", None)),
            ("/regrade upgrade vault 5.x --dir ./Envs/prod/", upgrade("vault", "5", Some("Envs/prod"))),
            ("/regrade upgrade —dir “my env” `hashicorp/aws`", upgrade("hashicorp/aws", "", Some("my env"))),
            ("/regrade upgrade --dir=envs\\a 3", upgrade("", "3", Some("envs/a"))),
            ("/regrade upgrade --dir .", upgrade("", "", Some("."))),
            ("/regrade ignore this major version", Task::Ignore(about("", ""), Some(Reach::Major))),
            ("/regrade ignore helm 3.1.2", Task::Ignore(about("helm", "3.1.2"), None)),
            ("/regrade migrate Helm/Set-Lists", Task::Migrate(Some("helm/set-lists".into()))),
        ];
        for (line, task) in cases {
            assert_eq!(parse(line), Ok(Command::Task(task)), "{line}");
        }
        assert_eq!(parse("/regrade"), Ok(Command::Help));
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
            ("/regrade explain", "`/regrade explain RULE`"),
        ];
        for (line, part) in cases {
            assert!(parse(line).is_err_and(|mistake| mistake.contains(part)), "{line}: {:?}", parse(line));
        }
    }
}
