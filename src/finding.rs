//! What regrade tells people about one place in the code.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use strum::{EnumMessage, IntoStaticStr, VariantArray};

use crate::hcl::{Document, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// Untouched; the remedy says what to do.
    Manual,
    /// Rewritten, with a named risk or a step to take on the state.
    Review,
    /// Behaviour changes, but there is nothing to edit.
    Note,
    /// Same infrastructure.
    Rewritten,
}

/// Messages are plain text, in which `backticks` mark code. Put anything from a repository through [`code`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub file: String,
    pub line: usize,
    pub rule: String,
    pub outcome: Outcome,
    pub message: String,
    pub remedy: Option<String>,
    /// The part of the line to underline.
    #[serde(skip)]
    pub focus: String,
    /// The line itself, where the file did not parse and so is not kept.
    #[serde(skip)]
    pub source_line: Option<String>,
}

/// A line of a file, to hang a finding on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
    focus: String,
}

/// Findings that regrade makes by itself, not through a rule pack. Users see each variant's comment as its explanation.
#[derive(Clone, Copy, EnumMessage, IntoStaticStr, VariantArray)]
#[strum(prefix = "regrade/", serialize_all = "kebab-case")]
pub enum Builtin {
    /// A file, link or setting could not be read, so nothing in it was checked.
    Unreadable,
    /// A newer release of the provider exists.
    #[strum(serialize = "outdated-provider")]
    Outdated,
    /// A remote module has a newer release, or holds a provider back.
    OutdatedModule,
    /// The provider's releases, or the one in use, could not be found out.
    VersionsUnknown,
    /// Something keeps a module from moving to the target version.
    HeldBack,
    /// The lock file holds the selected version and its hashes.
    LockFile,
    /// No rule pack covers a breaking release on the way to the target.
    NoRules,
    /// A rewrite failed regrade's own checks and was dropped.
    RewriteRefused,
    /// No rule pack covers the release, so the code was compared with the provider's schema.
    Schema,
    /// No rule pack covers the release, which removed an argument. regrade went by what the releases say of it.
    Removed,
    /// No rule pack covers the release, which plans another value for an argument that the code leaves unset.
    ChangedDefault,
    /// The code of a remote module's old and new releases shows a change that its call must follow.
    ModuleDifference,
    /// A module changed in a way that its callers must follow.
    BreaksCallers,
    /// The commands that the repository has chosen were run after the rewrite.
    AfterRewrite,
    /// The tables that terraform-docs wrote follow the code.
    DocsTable,
}

impl Builtin {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn named(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|builtin| builtin.id().eq_ignore_ascii_case(id))
    }

    pub fn id(self) -> &'static str {
        self.into()
    }

    pub fn why(self) -> &'static str {
        self.get_documentation().unwrap_or_default()
    }
}

impl Outcome {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Place {
    pub fn line(file: &str, line: usize) -> Self {
        Self { file: file.to_owned(), line, focus: String::new() }
    }

    pub fn span(file: &str, document: &Document, span: &Span) -> Self {
        let focus = document.source(span).lines().next().unwrap_or_default().trim_end_matches([' ', '{']);
        Self { file: file.to_owned(), line: document.line_of(span.start), focus: focus.to_owned() }
    }

    pub fn finding(self, rule: &str, outcome: Outcome, message: impl Into<String>) -> Finding {
        let Self { file, line, focus } = self;
        let (rule, message) = (rule.to_owned(), message.into());
        Finding { file, line, rule, outcome, message, remedy: None, focus, source_line: None }
    }

    pub fn manual(self, rule: Builtin, message: impl Into<String>, remedy: impl Into<String>) -> Finding {
        self.finding(rule.id(), Outcome::Manual, message).with_remedy(remedy)
    }

    pub fn note(self, rule: Builtin, message: impl Into<String>, remedy: impl Into<String>) -> Finding {
        self.finding(rule.id(), Outcome::Note, message).with_remedy(remedy)
    }
}

impl Finding {
    pub fn is_edit(&self) -> bool {
        matches!(self.outcome, Outcome::Rewritten | Outcome::Review)
    }

    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}

/// What a change adds: those of `found` that `known` lacks. Lines move and files are renamed, and a message may quote
/// what changed. The closest match is taken first.
pub fn without(mut found: Vec<Finding>, mut known: Vec<Finding>) -> Vec<Finding> {
    let likenesses: [fn(&Finding, &Finding) -> bool; 4] = [
        |a, b| a.file == b.file && a.message == b.message,
        |a, b| a.message == b.message,
        |a, b| a.file == b.file && a.focus == b.focus,
        // What moves only part of the way was outdated before, too. The message starts with its name.
        |a, b| {
            a.rule == Builtin::Outdated.id()
                && a.file == b.file
                && a.message.split(' ').next() == b.message.split(' ').next()
        },
    ];
    for is_like in likenesses {
        found.retain(|finding| {
            let twin = known.iter().position(|old| old.rule == finding.rule && is_like(old, finding));
            twin.map(|index| known.swap_remove(index)).is_none()
        });
    }
    found
}

/// Marks `text` as code, on one line, with nothing in it that could end the marking.
pub fn code(text: impl std::fmt::Display) -> String {
    format!("`{}`", printable(&text.to_string()).replace('`', "'"))
}

/// `text` on one line, without the control characters that would steer a terminal or forge a log entry.
pub fn printable(text: &str) -> String {
    text.split(|c: char| c.is_control() || c == ' ').filter(|word| !word.is_empty()).join(" ")
}

/// An error and all its causes, on one line.
pub fn cause(error: &anyhow::Error) -> String {
    printable(&format!("{error:#}"))
}

/// "`a`, `b` and 3 more".
pub fn code_list<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    const SHOWN: usize = 6;
    let items: Vec<String> = items.into_iter().map(code).collect();
    match items.as_slice() {
        [] | [_] => items.concat(),
        _ if items.len() > SHOWN => format!("{} and {} more", items[..SHOWN].join(", "), items.len() - SHOWN),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// The words that agree in number with `names`, which [`code`] or [`code_list`] has written.
pub fn agreeing<'a>(names: &str, one: &'a str, several: &'a str) -> &'a str {
    // Nothing inside a name is a backtick.
    if names.matches('`').count() > 2 { several } else { one }
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A module's folder, marked as code. A lone dot is easily missed.
pub fn folder(dir: &str) -> String {
    if dir == "." { "the top folder".to_owned() } else { code(dir) }
}
