//! A pause holds: for what is not due yet, for repositories that come later, and for work that is under way.

use sqlx::{Postgres, Transaction};

use super::story::*;
use crate::support::stand_in::Trouble;
use crate::support::stand_in::gitlab::GitLab;
use crate::support::*;

const PAUSE: &str = "pause?provider=hashicorp/helm";
const START: &str = "start?provider=hashicorp/helm";

/// With the admin token. Returns in how many repositories.
pub async fn steer(story: &Story<'_, impl TestForge>, route: &str) -> i64 {
    let request = http().post(format!("{}/api/v1/rollouts/{route}", story.service().url)).bearer_auth(ADMIN_TOKEN);
    let answer: serde_json::Value = request.send().await.unwrap().json().await.unwrap();
    answer["repositories"].as_i64().unwrap_or_else(|| panic!("{answer}"))
}

/// Holds the job that `cause` starts between its proof and its push, until the transaction ends.
pub async fn after_the_proof<T>(
    story: &Story<'_, impl TestForge>,
    cause: impl Future<Output = T>,
) -> Transaction<'static, Postgres> {
    let mut transaction = story.database.pool.begin().await.unwrap();
    sqlx::query("LOCK TABLE proofs IN SHARE MODE").execute(&mut *transaction).await.unwrap();
    cause.await;
    let waiting = "pg_locks WHERE NOT granted AND relation = 'proofs'::regclass";
    eventually("the end of a proof", async || (story.database.count(waiting).await > 0).then_some(())).await;
    transaction
}

on_every_forge!(a_pause_covers_what_comes_later_and_what_is_under_way);

async fn a_pause_covers_what_comes_later_and_what_is_under_way(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    let (merged, open) = (story.create("infra-a", outdated()).await, story.create("infra-b", outdated()).await);
    story.start().await;
    story.merge(&merged, merged.only_pull().await.thread()).await;

    // Nothing is left to open anywhere.
    steer(&story, PAUSE).await;
    merged.clone.write("README.md", "A scan of its own does not end the pause.");
    story.push(&merged).await;
    merged.clone.git("revert --no-commit HEAD~");
    story.push(&merged).await;
    assert!(merged.open_branches().await.is_empty());
    let tip = open.tip(BRANCH);
    open.clone.write("main.tf", RELEASE.replace('2', "3"));
    story.push(&open).await;
    assert_eq!(open.tip(BRANCH), tip);
    let later = story.create("infra-c", outdated()).await;
    story.start().await;
    assert!(later.tip(BRANCH).is_empty());
    assert_eq!(story.service().api("rollouts?status=paused").await["total"], 3);

    // Between the proof and the push, and between the push and the opening.
    let start_later = format!("{START}&q=infra-c");
    let proved = after_the_proof(&story, steer(&story, &start_later)).await;
    steer(&story, PAUSE).await;
    proved.rollback().await.unwrap();
    story.database.settle().await;
    assert!(later.tip(BRANCH).is_empty());
    let pushing = story.outbound.hold("git-receive-pack");
    steer(&story, &start_later).await;
    let held = pushing.await.unwrap();
    steer(&story, PAUSE).await;
    drop(held);
    story.database.settle().await;
    assert!(!later.tip(BRANCH).is_empty() && later.pulls().await.is_empty());
    let waiting = story.service().api("rollouts?q=infra-c").await["rollouts"][0]["upgrades"][0]["waiting"].take();
    assert_eq!(waiting, "the rollout is paused");
    assert_eq!(story.service().api("jobs?status=failed").await["total"], 0);

    // A person's own request is not the rollout's.
    assert_has(&story.ask(&open, open.only_pull().await.thread(), "/regrade rebase").await, "Rebuilt");

    assert_eq!(steer(&story, START).await, 3);
    let last = story.create("infra-d", outdated()).await;
    story.start().await;
    for repository in [&merged, &open, &later, &last] {
        assert_eq!(repository.open_branches().await, [BRANCH], "{}", repository.name);
    }
    story.end().await;
}

on_every_forge!(a_pause_takes_back_a_merge_and_sets_none);

async fn a_pause_takes_back_a_merge_and_sets_none(forge: &impl TestForge) {
    let project = Project::example("random-with-state");
    project.terraform("init");
    project.terraform("apply -auto-approve");
    project.write(".regrade.toml", "auto_merge = true");
    let mut story = Story::new(forge, "[[proof.plan]]\nrepositories = [\"*\"]").await;
    let repository = story.create("infra", project).await;
    forge.require_check("infra").await;
    story.start().await;
    let thread = repository.only_pull().await.thread();
    let is_set_after = async |route: &str| {
        steer(&story, route).await;
        story.database.settle().await;
        forge.is_set_to_merge("infra", thread).await
    };
    let [pause, start] = [PAUSE, START].map(|route| route.replace("helm", "random"));
    assert!(is_set_after(PAUSE).await, "that is another provider's");
    assert!(!is_set_after(&pause).await);

    // It comes while the forge is being asked.
    let is_github = forge.config().contains("kind = \"github\"");
    let asking = story.outbound.hold(if is_github { "/graphql" } else { "/1/merge" });
    steer(&story, &start).await;
    let held = asking.await.unwrap();
    steer(&story, &pause).await;
    drop(held);
    story.database.settle().await;
    assert!(!forge.is_set_to_merge("infra", thread).await);

    assert!(is_set_after(&start).await);
    story.end().await;
}

#[tokio::test]
async fn a_pause_stops_an_opening_that_waits_for_a_rate_limit() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, &format!("{UNPROVED}[defaults]\nobserve = true")).await;
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    let proved = after_the_proof(&story, steer(&story, START)).await;
    let opening = story.outbound.hold("/merge_requests");
    proved.rollback().await.unwrap();
    let held = opening.await.unwrap();
    forge.with(|world, _| world.troubles.kind = Some(Trouble::Limit));
    steer(&story, PAUSE).await;
    drop(held);
    story.database.settle().await;
    assert!(repository.pulls().await.is_empty());
    story.end().await;
}

#[tokio::test]
async fn the_pauses_and_starts_of_the_last_release_carry_over() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, &format!("{UNPROVED}[defaults]\nobserve = true")).await;
    let (paused, started) = (story.create("infra-a", outdated()).await, story.create("infra-b", outdated()).await);
    sqlx::migrate!().run_to(7, &story.database.pool).await.unwrap();
    // The first had the name of the second, and is gone.
    let stored = "INSERT INTO repositories (forge, external_id, name, is_gone)
                  VALUES ('acme', '9', 'acme/platform/terraform/infra-a', true), ('acme', '0', 'acme/platform/terraform/infra-a', false),
                         ('acme', '1', 'acme/platform/terraform/infra-b', false)";
    story.database.execute(stored).await;
    let rollouts =
        "INSERT INTO rollouts VALUES (2, 'hashicorp/helm', '{3}', true), (3, 'hashicorp/helm', '{3}', false)";
    story.database.execute(rollouts).await;
    story.start().await;
    assert_eq!((paused.pulls().await.len(), started.pulls().await.len()), (0, 1));
    assert_eq!(story.service().api("rollouts?status=paused").await["rollouts"][0]["repository_id"], 2);
    assert_eq!(story.database.count("repositories r WHERE granted_name(r) = name AND NOT is_gone").await, 2);
    assert_eq!(steer(&story, START).await, 1);
    story.database.settle().await;
    assert_eq!(paused.pulls().await.len(), 1);
    story.end().await;
}
