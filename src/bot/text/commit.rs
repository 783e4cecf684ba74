//! The title of a pull request, and the message of its commit. Both keep within commitlint's default limits.

use itertools::Itertools;

use super::conventional;
use crate::cache::short_digest;
use crate::config::{self, Settings};
use crate::finding::{Builtin, Finding, printable};
use crate::git::with_trailer;
use crate::rewrite::Catalog;
use crate::upgrade::Upgrade;

const MAX_TITLE_CHARS: usize = 100;
const BODY_WIDTH: usize = 72;
const PLAIN_TITLE: &str = "{summary}";
const PLAIN_MESSAGE: &str = "{title}\n\n{body}";

/// How one repository wants them.
pub struct Wording {
    title: String,
    message: String,
    /// The trailer.
    sign_off: Option<String>,
}

impl Wording {
    /// `subjects` are those of the latest commits.
    pub fn new(settings: &Settings, subjects: &[String], author: &config::Upgrade) -> Self {
        let title = settings.title.clone().map(|it| it.0).or_else(|| conventional::title_template(subjects));
        let sign_off = format!("Signed-off-by: {} <{}>", author.author_name.trim(), author.author_email.trim());
        Self {
            title: title.unwrap_or(PLAIN_TITLE.to_owned()),
            message: settings.commit_message.clone().map_or(PLAIN_MESSAGE.to_owned(), |it| it.0),
            sign_off: settings.sign_off.then_some(sign_off),
        }
    }

    /// A change's digest, made to differ with the wording, so that a commit which fails a check is replaced.
    pub fn digest(&self, change: String) -> String {
        if self.title == PLAIN_TITLE && self.message == PLAIN_MESSAGE && self.sign_off.is_none() {
            return change;
        }
        short_digest(serde_json::json!([change, self.title, self.message, self.sign_off]).to_string(), 8)
    }

    /// Of a pull request. It names the root, if there is only one.
    pub fn title(&self, summary: &str, upgrade: &Upgrade) -> String {
        let is_plain = |dir: &str| dir.len() <= 80 && dir.chars().all(|c| c.is_alphanumeric() || "/-_.".contains(c));
        let requests = upgrade.proof_requests();
        let dir = match &requests[..] {
            [only] if only.module != "." && is_plain(&only.module) => Some(only.module.as_str()),
            _ => None,
        };
        self.title_in(summary, dir, &upgrade.findings_in_changed_roots())
    }

    /// One that is too long first loses what is taken along, then the start of its folder, and then its last words.
    pub fn title_in(&self, summary: &str, dir: Option<&str>, findings: &[Finding]) -> String {
        let fill = |summary: &str| self.filled_title(summary, breaking(findings).is_some());
        let fits = |title: &String| title.chars().count() <= MAX_TITLE_CHARS;
        let main = summary.split_once(", with ").map_or(summary, |(main, _)| main);
        let mut summaries = match dir {
            Some(dir) => vec![format!("{summary} in {dir}"), format!("{main} in {dir}")],
            None => vec![summary.to_owned()],
        };
        for (at, _) in dir.unwrap_or_default().match_indices('/') {
            summaries.push(format!("{main} in …{}", &dir.unwrap_or_default()[at..]));
        }
        summaries.push(main.to_owned());
        summaries.extend(main.rmatch_indices([' ', '/']).map(|(at, _)| format!("{}…", &main[..at])));
        summaries.iter().map(|summary| fill(summary)).find(fits).unwrap_or_else(|| fill(main))
    }

    fn filled_title(&self, summary: &str, is_breaking: bool) -> String {
        let needs_word = is_breaking && !self.title.contains("{breaking}");
        let summary = if needs_word { format!("Breaking: {summary}") } else { summary.to_owned() };
        let template = self.title.replace("{breaking}", if is_breaking { "!" } else { "" });
        if template.contains("{summary}") {
            return template.replace("{summary}", &summary);
        }
        let (first, rest) = summary.split_at(summary.ceil_char_boundary(1));
        template.replace("{lowercase_summary}", &(first.to_lowercase() + rest))
    }

    /// `members` are the summaries of the upgrades that it combines, for whose versions a title has no room.
    pub fn commit_message(&self, title: &str, members: &[&str], findings: &[Finding], catalog: &Catalog) -> String {
        let applied = findings.iter().filter(|finding| finding.is_edit()).map(|it| &it.rule).sorted().dedup();
        let reasons = applied.filter_map(|id| catalog.rule(id)).map(|(_, rule)| &rule.why).unique();
        let mut paragraphs: Vec<String> = reasons.map(|why| wrapped(why)).collect();
        if members.len() > 1 {
            paragraphs.insert(0, members.iter().map(|summary| wrapped(&format!("- {summary}"))).join("\n"));
        }
        if let Some(finding) = breaking(findings) {
            // A name from the repository must not mention anybody, close an issue or skip the CI.
            let is_inert = !finding.message.contains(['@', '#', '!', '[']);
            let what = if is_inert { &finding.message } else { Builtin::BreaksCallers.why() };
            // Release tools take this footer for a new major.
            paragraphs.push(wrapped(&format!("BREAKING CHANGE: {what}")));
        }
        let filled = self.message.split("{body}").map(|part| part.replace("{title}", title));
        let filled = filled.collect_vec().join(&paragraphs.join("\n\n"));
        let message = filled.split("\n\n").map(|part| part.trim_matches('\n')).filter(|it| !it.is_empty()).join("\n\n");
        self.sign_off.as_ref().map_or_else(|| format!("{message}\n"), |trailer| with_trailer(&message, trailer))
    }
}

/// The gravest, if there are several.
fn breaking(findings: &[Finding]) -> Option<&Finding> {
    findings.iter().filter(|finding| finding.rule == Builtin::BreaksCallers.id()).min_by_key(|finding| finding.outcome)
}

fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < BODY_WIDTH => *line += &format!(" {word}"),
            _ => lines.extend(word.chars().collect_vec().chunks(MAX_TITLE_CHARS).map(String::from_iter)),
        }
    }
    lines.join("\n")
}
