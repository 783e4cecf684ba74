//! How people have been wording their commits.

use anyhow::Result;
use git2::Oid;

use super::commit::parents;
use super::{Git, Remote, transport};

/// How many commits are looked at, and so the most that a clone is deepened by.
const COMMITS: usize = 30;
/// A squashed pull request may keep these in its message.
const OWN_TRAILERS: [&str; 2] = ["Regrade-Seal: ", "Regrade-Command: "];

impl Git {
    /// The subjects of the commits nearest to `tip`, without merges and the commits of regrade and other bots.
    /// `None` if the clone is too shallow to tell.
    pub fn recent_subjects(&self, tip: Oid, own_email: &str) -> Option<Vec<String>> {
        let (mut reached, mut subjects) = (vec![tip], Vec::new());
        for index in 0..COMMITS {
            let Some(id) = reached.get(index) else { break };
            let commit = self.repository.find_commit(*id).ok()?;
            let (parents, author) = (parents(&commit), commit.author());
            let message = String::from_utf8_lossy(commit.message_bytes());
            let is_bots = author.name_bytes().ends_with(b"[bot]")
                || author.email_bytes().eq_ignore_ascii_case(own_email.as_bytes())
                || OWN_TRAILERS.iter().any(|trailer| message.contains(trailer));
            if parents.len() < 2 && !is_bots {
                subjects.extend(message.trim_start_matches('\u{feff}').trim().lines().next().map(str::to_owned));
            }
            for parent in parents {
                if !reached.contains(&parent) {
                    reached.push(parent);
                }
            }
        }
        Some(subjects)
    }

    /// Fetches what [`Self::recent_subjects`] needs of `branch`.
    pub fn deepen(&self, remote: &Remote, branch: &str) -> Result<()> {
        match remote {
            Remote::Http { url, login } => transport::fetch(self, url, login.as_ref(), &[branch], COMMITS as i32),
            Remote::Path(_) => Ok(()),
        }
    }
}
