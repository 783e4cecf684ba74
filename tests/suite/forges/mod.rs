//! Stories from a push or a comment to a pull request. Those named in `on_every_forge!` run unchanged on real Gitea and
//! on the stand-ins for GitHub and GitLab.

/// Makes three tests of each story.
macro_rules! on_every_forge {
    ($($story:ident),+) => {$(
        mod $story {
            use crate::support::gitea::Gitea;
            use crate::support::stand_in::{github::GitHub, gitlab::GitLab};

            #[tokio::test]
            async fn on_gitea() {
                super::$story(&Gitea::start().await).await;
            }

            #[tokio::test]
            async fn on_github() {
                super::$story(&GitHub::start(true)).await;
            }

            #[tokio::test]
            async fn on_gitlab() {
                super::$story(&GitLab::start()).await;
            }
        }
    )+};
}

mod acceptance;
mod canaries;
mod commands;
mod doctor;
mod faults;
mod first_pull_request;
mod gitea;
mod github;
mod gitlab;
mod groups;
mod identity;
mod limits;
mod manners;
mod minors;
mod module_releases;
mod others_pull_requests;
mod pauses;
mod registry_tokens;
mod reports;
mod rescans;
pub mod story;
mod verdicts;
