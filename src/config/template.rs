//! The templates of a pull request's title and of a commit's message.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::finding::{code, code_list};

/// Leaves room for the summary within the 100 characters that commitlint allows.
const MAX_TITLE_CHARS: usize = 70;
const MAX_MESSAGE_CHARS: usize = 2_000;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct TitleTemplate(pub String);

#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct MessageTemplate(pub String);

impl TryFrom<String> for TitleTemplate {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let text = text.trim();
        ensure!(!text.contains(char::is_control), "`title` must be one line");
        ensure!(text.chars().count() <= MAX_TITLE_CHARS, "`title` may have at most {MAX_TITLE_CHARS} characters");
        check_names(text, "title", &["{summary}", "{lowercase_summary}", "{breaking}"])?;
        ensure!(text.matches("summary}").count() == 1, "`title` needs `{{summary}}` or `{{lowercase_summary}}`, once");
        Ok(Self(text.to_owned()))
    }
}

impl TryFrom<String> for MessageTemplate {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        let text = text.trim().replace("\r\n", "\n");
        ensure!(!text.contains(|c: char| c.is_control() && c != '\n'), "`commit_message` has a control character");
        let is_short = text.chars().count() <= MAX_MESSAGE_CHARS;
        ensure!(is_short, "`commit_message` may have at most {MAX_MESSAGE_CHARS} characters");
        check_names(&text, "commit_message", &["{title}", "{body}"])?;
        let has_title = text.lines().next().is_some_and(|line| line.contains("{title}"));
        ensure!(has_title, "the first line of `commit_message` needs `{{title}}`");
        Ok(Self(text))
    }
}

fn check_names(text: &str, key: &str, known: &[&str]) -> Result<()> {
    for (start, _) in text.match_indices('{') {
        let length = text[start..].find('}').with_context(|| format!("`{key}` has a `{{` that is never closed"))?;
        let name = &text[start..=start + length];
        ensure!(known.contains(&name), "`{key}` has {}, and only {} are filled in", code(name), code_list(known));
    }
    Ok(())
}
