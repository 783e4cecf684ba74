//! A verdict is about one commit, and says no more than was shown for it.

use axum::http::StatusCode;

use super::story::*;
use crate::support::stand_in::gitlab::GitLab;
use crate::support::*;

on_every_forge!(
    a_push_withdraws_the_verdict_and_the_new_commit_is_proved,
    a_manual_item_stays_until_the_code_settles_it,
    migrate_judges_only_its_own_edit,
    a_required_status_blocks_nobody_else,
    what_was_not_compared_is_a_draft_until_a_real_plan_settles_it,
    an_outage_is_named_and_the_proof_is_tried_again
);

const RANDOM: &str = "regrade/random-3";
const SAME_VALUES: &str = "Valid, with the same planned values for 1 of 1 resource.";
const PET: &str = "resource \"random_pet\" \"a\" {\n  length = 2\n}\n";

fn random(code: &str) -> Project {
    Project::new(&[("versions.tf", &requiring("hashicorp/random", "3.1.0")), ("main.tf", code)])
}

/// Checks that regrade's only pull request, its status and the dashboard all say `verdict`, and agree on the rest.
async fn assert_shows<F: TestForge>(story: &Story<'_, F>, repository: &Repository<'_, F>, verdict: &str, grade: &str) {
    let pull = repository.only_pull().await;
    let status = repository.statuses(&pull.branch).await.pop().expect("a status");
    let row = &story.service().api("pulls").await["pulls"][0];
    assert_has(pull.body.lines().next().unwrap(), verdict);
    assert_has(&status.description, &verdict.replace('`', ""));
    assert_has(row["evidence"].as_str().unwrap(), verdict);
    let is_ready = grade == "ready";
    assert_eq!(
        (row["verdict"].as_str().unwrap(), pull.is_draft, status.is_good, status.is_pending),
        (grade, !is_ready, is_ready, false),
        "{}",
        pull.body
    );
    assert_eq!(story.service().api("usages").await["usages"][0]["state"] == "ready", is_ready);
}

async fn a_push_withdraws_the_verdict_and_the_new_commit_is_proved(forge: &impl TestForge) {
    let mut story = Story::new(forge, "").await;
    let repository = story.create("infra", random(PET)).await;
    story.start().await;
    assert_shows(&story, &repository, SAME_VALUES, "ready").await;

    // A scan holds the repository meanwhile, so the withdrawal waits for no other job.
    let listing = story.outbound.hold("git-upload-pack");
    repository.commit_on("main", &[("README.md", "Unrelated.")]);
    let held = listing.await.unwrap();
    let garbage = repository.commit_on(RANDOM, &[("more.tf", "garbage {\n")]);
    story.inbound.passed(&[&garbage, "\"action\""]).await;
    let withdrawals = "graphile_worker.jobs WHERE queue_name LIKE 'pushes:%'";
    eventually("the withdrawal", async || (story.database.count(withdrawals).await == 0).then_some(())).await;
    let pull = repository.only_pull().await;
    assert!(pull.body.starts_with("**Not proved yet.**") && !pull.body.contains("same planned"), "{}", pull.body);
    assert_eq!(pull.labels, ["regrade: not ready"]);
    assert!(repository.statuses(RANDOM).await.pop().unwrap().is_pending);
    drop(held);
    story.database.settle().await;
    assert_shows(&story, &repository, "Not ready: `validate` fails.", "manual").await;

    story.add_commit(&repository, RANDOM, &[("more.tf", "# Mended.\n")]).await;
    assert_shows(&story, &repository, SAME_VALUES, "ready").await;

    // The rescan makes up for a webhook that was lost.
    story.inbound.lose_everything(true);
    let changed = repository.commit_on(RANDOM, &[("main.tf", &PET.replace('2', "3"))]);
    story.inbound.passed(&[&changed, "\"action\""]).await;
    story.start().await;
    assert_shows(&story, &repository, "planned values differ", "failed").await;
    story.end().await;
}

async fn a_manual_item_stays_until_the_code_settles_it(forge: &impl TestForge) {
    let mut story = Story::new(forge, "").await;
    let project = outdated();
    let local = |index: &str| format!("locals {{\n  name = helm_release.web.metadata{index}.name\n}}\n");
    // A rule finds the first again on any commit. The second is an item only because regrade moved the version.
    let generated =
        |name: &str| format!(r#"{{"//": {{"metadata": {{}}}}, "locals": {{"a": "${{helm_release.web.{name}}}"}}}}"#);
    project.write("locals.tf", local("[1 - 1]"));
    project.write("cdk.tf.json", generated("id"));
    let repository = story.create("infra", project).await;
    story.start().await;
    assert_shows(&story, &repository, "Not ready: `validate` fails. 2 places need a person.", "manual").await;

    story.add_commit(&repository, BRANCH, &[("locals.tf", &local(""))]).await;
    story.add_commit(&repository, BRANCH, &[]).await;
    let reply = story.ask(&repository, repository.only_pull().await.thread(), "/regrade plan").await;
    assert_has(&reply, "1 place needs a person.**");
    assert_shows(&story, &repository, "1 place needs a person.", "manual").await;
    let body = repository.only_pull().await.body;
    assert!(body.contains("- [ ] `cdk.tf.json:1`") && !body.contains("- [ ] `locals.tf"), "{body}");

    story.add_commit(&repository, BRANCH, &[("cdk.tf.json", &generated("name"))]).await;
    assert_shows(&story, &repository, SAME_VALUES, "ready").await;
    assert_has(&repository.only_pull().await.body, "Nothing in the code.");
    assert_eq!(story.service().api("attention").await["total"], 0);
    story.end().await;
}

async fn migrate_judges_only_its_own_edit(forge: &impl TestForge) {
    let mut story = Story::new(forge, "[defaults]\nmajors = false\nminors = false\ncleanup = false").await;
    let modern = "resource \"helm_release\" \"db\" {\n  name  = \"db\"\n  chart = \"./chart\"\n  set   = [{ name = \"a\", value = \"b\" }]\n}\n";
    let project = Project::new(&[
        ("new/versions.tf", &helm("3.1.2")),
        ("new/main.tf", modern),
        ("old/versions.tf", &helm("2.17.0")),
        ("old/main.tf", &RELEASE.replace("web", "db")),
    ]);
    let repository = story.create("infra", project).await;
    story.start().await;

    // One root gets a release in the old syntax. The other gets that and a bump.
    let files = [("new/web.tf", RELEASE), ("old/web.tf", RELEASE), ("old/versions.tf", &*helm("3.1.2"))];
    repository.commit_on("feature", &files);
    let thread = forge.open_pull("infra", "feature").await;
    let verdict = "Valid, with the same planned values for 3 of 3 resources.";
    assert_has(&story.ask(&repository, thread, "/regrade migrate").await, verdict);
    assert!(repository.statuses("feature").await.pop().unwrap().is_good);

    story.add_commit(&repository, "feature", &[("new/main.tf", &modern.replace("\"b\"", "\"c\""))]).await;
    let status = repository.statuses("feature").await.pop().expect("the new commit is proved");
    assert!(status.is_good && status.description.starts_with("Valid. No plan was made in new"), "{status:?}");
    story.end().await;
}

/// With two real plans beside it: `same.json` is a no-op, and `lossy.json` replaces a resource.
fn with_plans(project: Project) -> Project {
    let applied = random(PET);
    applied.terraform("init");
    applied.terraform("apply -auto-approve");
    project.write("../same.json", applied.plan().to_string());
    applied.write("main.tf", PET.replace('2', "3"));
    project.write("../lossy.json", applied.plan().to_string());
    project
}

async fn a_required_status_blocks_nobody_else(forge: &impl TestForge) {
    let mut story = Story::new(forge, "").await;
    let project = with_plans(random(PET));
    project.write(".regrade.toml", "auto_merge = true");
    let repository = story.create("infra", project).await;
    story.configure(&format!("{}{UNPROVED}{}", forge.config(), repository.reporter()));
    story.start().await;
    let passes = async |branch: &str| repository.statuses(branch).await.pop().is_some_and(|status| status.is_good);
    let opened = async |commit: &str| {
        story.inbound.passed(&[commit, "\"action\""]).await;
        story.database.settle().await;
    };

    let commit = repository.commit_on("mine", &[("main.tf", &PET.replace('2', "3"))]);
    let mine = forge.open_pull("infra", "mine").await;
    opened(&commit).await;
    assert!(passes("mine").await);
    story.report(&repository, "mine", "../lossy.json").await;
    assert_has(&repository.said(mine).await.concat(), "Do not merge as it is");
    assert!(passes("mine").await, "its author may mean to replace it");

    story.add_commit(&repository, "mine", &[("README.md", "More.")]).await;
    assert!(passes("mine").await);
    assert!(repository.newest_pull().await.labels.is_empty());
    assert_has(&repository.said(mine).await.concat(), "No plan of the latest commit");

    // A second pull request with the same head does not get regrade's own through.
    story.add_commit(&repository, RANDOM, &[("more.tf", "garbage {\n")]).await;
    repository.at(RANDOM, "push --quiet origin FETCH_HEAD:refs/heads/copy");
    forge.open_pull("infra", "copy").await;
    story.inbound.passed(&["\"copy\"", "\"action\""]).await;
    story.database.settle().await;
    assert!(!passes(RANDOM).await);

    // Settings that cannot be read must not block the pull request that mends them.
    repository.clone.write(".regrade.toml", "auto_merge = true\nnonsense");
    story.push(&repository).await;
    let commit = repository.commit_on("mend", &[(".regrade.toml", "auto_merge = true")]);
    forge.open_pull("infra", "mend").await;
    opened(&commit).await;
    assert!(passes("mend").await);
    story.end().await;
}

#[tokio::test]
async fn an_accepted_task_neither_passes_a_failed_proof_nor_merges() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, "").await;
    let project = with_plans(outdated());
    project.write("main.tf", RELEASE.replace("value", "vaule"));
    project.write(".regrade.toml", "auto_merge = true");
    let repository = story.create("infra", project).await;
    story.configure(&format!("{}{UNPROVED}{}", forge.config(), repository.reporter()));
    story.start().await;
    let thread = repository.only_pull().await.thread();
    story.report(&repository, BRANCH, "../lossy.json").await;
    story.ask(&repository, thread, "/regrade accept all It is not used").await;
    assert_shows(&story, &repository, "Do not merge as it is", "destroys").await;

    story.report(&repository, BRANCH, "../same.json").await;
    assert_shows(&story, &repository, "1 task accepted.", "ready").await;
    assert!(!forge.is_set_to_merge("infra", thread).await);
    story.end().await;
}

async fn what_was_not_compared_is_a_draft_until_a_real_plan_settles_it(forge: &impl TestForge) {
    let mut story = Story::new(forge, "").await;
    let project = with_plans(random("resource \"random_pet\" \"a\" {\n  count = 0\n}\n"));
    project.write(".regrade.toml", "auto_merge = true");
    let repository = story.create("infra", project).await;
    forge.require_check("infra").await;
    story.configure(&format!("{}{}", forge.config(), repository.reporter()));
    story.start().await;
    let thread = repository.only_pull().await.thread();
    assert_shows(&story, &repository, "Not compared: ", "unproved").await;
    assert_eq!(repository.only_pull().await.labels, ["regrade: not compared"]);

    // CI has planned `prod` before, so the first plan to come in does not speak for it.
    story.report(&repository, "main", "../same.json --workspace prod").await;
    story.report(&repository, RANDOM, "../same.json").await;
    assert_shows(&story, &repository, "Not compared in the top folder (`prod`)", "unproved").await;
    assert!(!forge.is_set_to_merge("infra", thread).await);

    // A rebuild does not wipe out a plan that destroys.
    story.report(&repository, RANDOM, "../lossy.json --workspace prod").await;
    repository.clone.write("README.md", "Unrelated.");
    story.push(&repository).await;
    story.ask(&repository, thread, "/regrade rebase").await;
    assert_shows(&story, &repository, "the plan of an earlier commit replaced or destroyed", "unproved").await;

    story.report(&repository, RANDOM, "../same.json --workspace prod").await;
    story.report(&repository, RANDOM, "../same.json").await;
    assert_shows(&story, &repository, "No changes: the reported plan on the existing state", "ready").await;
    assert!(forge.is_set_to_merge("infra", thread).await);
    story.end().await;
}

async fn an_outage_is_named_and_the_proof_is_tried_again(forge: &impl TestForge) {
    let (mut story, publisher) = (Story::new(forge, "").await, Publisher::start());
    for version in ["3.1.0", "3.9.0"] {
        publisher.random_provider("hashicorp/random", version);
    }
    story.operator.configure_terraform(&publisher.hosts());
    let repository = story.create("infra", Project::new(&[])).await;
    story.start().await;

    publisher.fail("/versions", StatusCode::SERVICE_UNAVAILABLE, usize::MAX);
    publisher.fail("/download/", StatusCode::SERVICE_UNAVAILABLE, usize::MAX);
    repository.clone.write("main.tf", requiring("hashicorp/random", "3.1.0") + PET);
    repository.push("main");
    let fails_with = async |cause: &str| {
        let attempts = format!("attempts WHERE status = 'failed' AND error LIKE '%{cause}%'");
        let has_failed = async || {
            story.database.hurry().await;
            (story.database.count(&attempts).await > 0).then_some(())
        };
        eventually("a job that fails for the outage", has_failed).await;
    };
    fails_with("503").await;
    publisher.fail("/versions", StatusCode::SERVICE_UNAVAILABLE, 0);
    fails_with("the proof could not be finished").await;
    let pull = repository.only_pull().await;
    let verdict = pull.body.lines().next().unwrap();
    assert!(pull.is_draft && verdict.starts_with("**Not proved: ") && verdict.contains("503"), "{verdict}");

    publisher.fail("/download/", StatusCode::SERVICE_UNAVAILABLE, 0);
    story.database.settle().await;
    assert_shows(&story, &repository, SAME_VALUES, "ready").await;
    story.end().await;
}
