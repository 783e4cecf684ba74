//! From a push to a proved pull request.

use serde_json::{Value, json};

use super::story::*;
use crate::support::stand_in::github::GitHub;
use crate::support::*;

on_every_forge!(a_push_becomes_one_proved_pull_request, a_failed_proof_is_a_draft_until_it_passes);

const SAME_VALUES: &str = "Valid, with the same planned values for 1 of 1 resource.";

async fn a_push_becomes_one_proved_pull_request(forge: &impl TestForge) {
    let mut story = Story::new(forge, "[proof]\nlevel = \"plan\"").await;
    let unwatched = story.create("elsewhere", outdated()).await;
    let repository = story.create("infra-helm", Project::new(&[])).await;
    let with_state = story.create("infra-random", Project::new(&[])).await;
    story.start().await;
    repository.clone.copy_in("helm-2/.", ".");
    repository.clone.lock(".");
    story.push(&repository).await;

    let pull = repository.only_pull().await;
    assert_eq!(
        (pull.branch.as_str(), pull.title.as_str(), pull.is_draft),
        (BRANCH, "Upgrade hashicorp/helm 2.17.0 → 3.1.2", false)
    );
    assert_has(pull.body.lines().next().unwrap(), SAME_VALUES);
    assert_has(&pull.body, "/guides/v3-upgrade-guide)");
    assert_has(&pull.body, "- add `module.shop.helm_release.this`");

    let reviewer = Project::new(&[]);
    reviewer.git(&format!("clone --quiet --branch {BRANCH} {} .", repository.clone.git("remote get-url origin")));
    reviewer.terraform("init -lockfile=readonly");
    assert_has(&reviewer.terraform("version").stdout, "hashicorp/helm v3.1.2");
    reviewer.terraform("fmt -check -recursive");
    assert_has(&reviewer.terraform("plan").stdout, "1 to add, 0 to change, 0 to destroy");

    let summary: Value =
        sqlx::query_scalar("SELECT plan_summary FROM proofs").fetch_one(&story.database.pool).await.unwrap();
    let changes = json!([{ "action": "add", "address": "module.shop.helm_release.this", "attributes": [] }]);
    assert_eq!(
        (&summary["from_empty_state"], &summary["add"], &summary["destroy"], &summary["changes"]),
        (&json!(true), &json!(1), &json!(0), &changes)
    );
    assert_has(&story.service().page("/pulls").await, SAME_VALUES);
    let page = story.service().page("/runs/1").await;
    for part in
        ["planned from empty state: 1 to add", "module.shop.helm_release.this", "What changed", "+  set = concat("]
    {
        assert_has(&page, part);
    }

    let (tip, delivery) =
        (repository.tip(BRANCH), story.inbound.passed(&[&repository.tip("main"), "refs/heads/main"]).await);
    assert_eq!(delivery.send(&story.hook_url()).await, 200, "a repeated delivery is not queued");
    story.start().await;
    repository.only_pull().await;
    assert_eq!((repository.tip(BRANCH), story.database.count("runs").await), (tip, 1));

    let mut forged = Hook { body: delivery.body.replace("infra-helm", "infra-fake"), ..delivery };
    let is_changed = |name: &str| name.ends_with("-delivery") || name.ends_with("-key") || name.ends_with("-token");
    forged.headers.iter_mut().filter(|(name, _)| is_changed(name)).for_each(|(_, value)| value.push('x'));
    assert_eq!(forged.send(&story.hook_url()).await, 401);
    assert_eq!(Hook { headers: Vec::new(), ..forged }.send(&story.hook_url()).await, 401);
    assert!(!story.database.dump().await.contains("infra-fake"));

    with_state.clone.copy_in("random-with-state/.", ".");
    with_state.clone.terraform("init");
    with_state.clone.terraform("apply -auto-approve");
    story.push(&with_state).await;
    assert!(with_state.only_pull().await.body.starts_with("**No changes: a plan on the existing state"));
    assert_has(&story.service().page("/runs/2").await, "planned on existing state: no changes");
    let state_value = with_state.clone.terraform("output -raw server_name").stdout;
    assert!(!format!("{}{}", story.database.dump().await, story.service().log()).contains(&state_value));

    assert!(unwatched.pulls().await.is_empty());
    story.end().await;
}

async fn a_failed_proof_is_a_draft_until_it_passes(forge: &impl TestForge) {
    let mut story = Story::new(forge, "").await;
    let project = outdated();
    // `id` can be set under helm 2 and not under helm 3, and no rule knows that.
    project.write("other.tf", "data \"helm_template\" \"x\" {\n  id    = \"x\"\n  name  = \"x\"\n  chart = \"x\"\n}\n");
    let repository = story.create("infra", project).await;
    story.start().await;
    let (pull, tip) = (repository.only_pull().await, repository.tip(BRANCH));
    assert!(pull.is_draft && pull.body.starts_with("**Not ready: `validate` fails.**"), "{pull:?}");
    assert_has(&pull.body, "### What needs a person\nOpen the last fold below.");
    assert_has(&pull.body, "other.tf:2: Invalid Configuration for Read-Only Attribute");

    repository.clone.write("other.tf", "");
    story.push(&repository).await;
    let pull = repository.only_pull().await;
    assert!(
        !pull.is_draft && pull.body.starts_with("**Valid, with the same planned values for 1 of 1 resource."),
        "{pull:?}"
    );
    assert_eq!(repository.tip(BRANCH), tip, "the cure is in the base, so nothing is pushed");
    let statuses = repository.statuses(BRANCH).await;
    assert_eq!(
        statuses[0],
        Status { is_good: false, is_pending: false, description: "Not ready: validate fails.".into() }
    );
    assert!(statuses.len() == 2 && statuses[1].is_good, "{statuses:?}");

    let proofs = || story.service().log().matches("validating").count();
    let before = proofs();
    assert_has(&story.ask(&repository, pull.thread(), "/regrade plan").await, " again. **Valid, with");
    assert_eq!((proofs(), repository.tip(BRANCH)), (before + 1, tip));
    story.end().await;
}

#[tokio::test]
async fn on_github_a_token_does_as_well_as_an_app() {
    a_failed_proof_is_a_draft_until_it_passes(&GitHub::start(false)).await;
}
