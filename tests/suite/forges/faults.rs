//! Rate limits, lost answers and expired tokens, at every kind of write. Each leaves the same forge as a quiet day.

use chrono::TimeDelta;

use super::story::*;
use crate::support::stand_in::github::GitHub;
use crate::support::stand_in::gitlab::GitLab;
use crate::support::stand_in::{Dialect, StandIn, Trouble};
use crate::support::*;

/// Goes through every write that regrade makes, and describes all that is on the forge afterwards.
async fn end_state<D: Dialect>(forge: StandIn<D>, rest: &str, trouble: Option<Trouble>) -> String {
    forge
        .with(|world, _| (world.troubles.kind, world.troubles.write_interval) = (trouble, TimeDelta::milliseconds(30)));
    let defaults = format!("[defaults]\nlabels = [\"{LABEL}\"]\nreviewers = [\"teammate\"]");
    let mut story = Story::new(&forge, &format!("write_interval = \"30ms\"\n{rest}\n{UNPROVED}{defaults}")).await;
    let repository = story.create("infra", outdated()).await;
    let mut struck = Vec::new();
    let mut strike_again = || forge.with(|world, _| struck.extend(std::mem::take(&mut world.troubles.struck)));
    story.start().await;
    let mut state = format!("{:?}\n", repository.statuses(BRANCH).await);

    repository.commit_on("bump", &[("versions.tf", &helm("~> 3.0"))]);
    let bump = forge.open_pull("infra", "bump").await;
    strike_again();
    let reply = story.ask(&repository, bump, "/regrade migrate").await;
    assert!(reply.starts_with(&format!("Added `{}`.", &repository.tip("bump")[..7])), "{reply}");
    state += &format!(
        "{:?}\n{}\n",
        repository.statuses("bump").await,
        repository.at("bump", "log --format=%s%T FETCH_HEAD")
    );

    for settings in ["majors = 1", "majors = 2", "majors = false"] {
        repository.clone.write(".regrade.toml", settings);
        story.push(&repository).await;
    }
    strike_again();
    assert!(trouble.is_none() || struck.len() >= 9, "{trouble:?} struck only {struck:#?}");

    for item in [repository.pulls().await, forge.issues("infra").await].concat() {
        state += &format!("{item:#?}\n{:#?}\n", repository.said(item.thread()).await);
    }
    state += &format!("{}\n{}", repository.tip(BRANCH), forge.with(|world, _| world.repositories[0].hooks.len()));
    let state = state.replace(&repository.tip("bump")[..7], "HEAD").replace(&repository.tip("main")[..7], "MAIN");
    story.end().await;
    state
}

async fn no_trouble_changes_the_end<D: Dialect>(start: impl Fn() -> StandIn<D>, rest: &str, troubles: &[Trouble]) {
    let quiet = end_state(start(), rest, None).await;
    assert_has(&quiet, "(obsolete)");
    for trouble in troubles {
        assert_eq!(end_state(start(), rest, Some(*trouble)).await, quiet, "{trouble:?}");
    }
}

const ALL: [Trouble; 3] = [Trouble::Limit, Trouble::LostAnswer, Trouble::ExpiredToken];

#[tokio::test]
async fn on_github() {
    no_trouble_changes_the_end(|| GitHub::start(true), "", &ALL).await;
}

#[tokio::test]
async fn on_gitlab() {
    no_trouble_changes_the_end(GitLab::start, "", &ALL).await;
}

#[tokio::test]
async fn a_long_limit_frees_the_worker_and_the_job_waits_for_its_end() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, UNPROVED).await;
    let repository = story.create("infra", Project::new(&[])).await;
    story.start().await;
    let limit = || async { (axum::http::StatusCode::TOO_MANY_REQUESTS, [("retry-after", "3600")]) };
    story.outbound.redirect(&serve(|_| axum::Router::new().fallback(limit)));
    let before = story.outbound.requests().len();
    forge.comment("infra", forge.open_issue(repository.name).await, Who::Teammate, "/regrade help").await;
    let later = "graphile_worker.jobs WHERE attempts = 0 AND run_at > now() + interval '55 minutes'";
    eventually("the job to be put off", async || (story.database.count(later).await == 1).then_some(())).await;
    assert_eq!(story.outbound.requests().len(), before + 1);
    story.end().await;
}

#[tokio::test]
async fn a_command_that_keeps_failing_says_so() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, UNPROVED).await;
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    let thread = repository.only_pull().await.thread();
    let clones = story.operator.outside("data/clones");
    std::fs::remove_dir_all(&clones).and_then(|()| std::fs::write(&clones, "")).unwrap();
    assert_has(
        &story.ask(&repository, thread, "/regrade rebase").await,
        "regrade could not finish this: `cannot create",
    );
    story.end().await;
}
