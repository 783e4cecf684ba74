//! Tells a repository's owners, once, that its settings cannot be read.

use anyhow::Result;

use super::Site;
use super::markdown::from_message;
use super::visit::Visit;
use crate::config::SETTINGS_FILE;
use crate::finding::code;
use crate::forge::{Issue, StatusState, is_refusal, is_same_text};

const TITLE: &str = "regrade cannot read .regrade.toml";

pub fn explanation(error: &str) -> String {
    format!(
        "regrade does nothing in this repository until `{SETTINGS_FILE}` is mended on the default branch.\n\n{}\n",
        from_message(&code(error))
    )
}

pub async fn report(visit: &Visit<'_>, error: &str) -> Result<()> {
    let Site { bot, forge, repository, .. } = visit.site;
    tracing::warn!("{SETTINGS_FILE}: {error}");
    let Some(tracker) = forge.tracker().filter(|_| !bot.config.defaults.observe) else { return Ok(()) };
    let description = explanation(&error.chars().take(2_000).collect::<String>());
    let report = async {
        let mut issues = tracker.own_issues(repository).await?;
        issues.retain(|issue| issue.title == TITLE);
        // Also one that a person has closed: they have seen it.
        if issues.iter().any(|issue| is_same_text(&issue.description, &description)) {
            return Ok(());
        }
        match issues.into_iter().find(|issue| issue.is_open) {
            Some(issue) => tracker.update_issue(repository, &Issue { description, ..issue }).await,
            None => tracker.create_issue(repository, TITLE, &description).await,
        }
    };
    match report.await {
        // Issues are switched off.
        Err(refusal) if is_refusal(&refusal) => {
            let (branch, commit) = (&visit.branches.default, visit.branches.default_tip().to_string());
            let text = format!("{SETTINGS_FILE}: {error}");
            visit.site.write_status(branch, &commit, StatusState::Failure, &text, None).await
        }
        reported => reported,
    }
}

/// Closes the issue, if the last scan may have left one.
pub async fn withdraw(visit: &Visit<'_>) -> Result<()> {
    let Site { forge, stored, repository, .. } = visit.site;
    let commit = visit.branches.default_tip();
    let is_unknown = stored.scanned_commit.is_none() && visit.git.top_file(commit, SETTINGS_FILE)?.is_some();
    let Some(tracker) = forge.tracker().filter(|_| stored.settings_error.is_some() || is_unknown) else {
        return Ok(());
    };
    let withdraw = async {
        let is_unmended = |issue: &Issue| issue.title == TITLE && !issue.description.starts_with("Mended");
        for issue in tracker.own_issues(repository).await?.into_iter().filter(is_unmended) {
            let description = format!("Mended in `{commit:.7}`.");
            tracker.update_issue(repository, &Issue { description, is_open: false, ..issue }).await?;
        }
        Ok(())
    };
    super::unless_refused(withdraw.await)
}
