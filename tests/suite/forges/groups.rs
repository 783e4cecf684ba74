//! Dev first, then prod: what a later group waits for, and what each group may set for itself.

use serde_json::json;

use super::story::*;
use crate::support::gitea::Gitea;
use crate::support::*;

on_every_forge!(prod_follows_what_dev_has_applied);

const SETTINGS: &str = r#"
observe = true
reviewers = ["owner"]
for_minors.auto_merge = true

[[group]]
name = "dev"
paths = ["envs/dev*"]
auto_merge = false

[[group]]
name = "prod"
paths = ["envs/prod*"]
for_minors.reviewers = ["teammate"]
"#;

/// What `terraform show -json` gives where the state has a resource, and nothing changes.
fn plan_without_changes() -> String {
    let resource = json!({ "address": "helm_release.web", "mode": "managed", "type": "helm_release", "name": "web" });
    let mut change = resource.clone();
    change["provider_name"] = "registry.terraform.io/hashicorp/helm".into();
    change["change"] = json!({ "actions": ["no-op"], "before": {}, "after": {} });
    let values = json!({ "root_module": { "resources": [resource] } });
    let state = json!({ "values": values });
    json!({ "format_version": "1.2", "planned_values": values, "prior_state": state, "resource_changes": [change] })
        .to_string()
}

async fn prod_follows_what_dev_has_applied(forge: &impl TestForge) {
    let (dev, prod) = ("regrade/helm-3--dev", "regrade/helm-3--prod");
    let mut story = Story::new(forge, "").await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.1.0", "3.1.2"]);
    let (code, plan) = (helm("3.1.0"), plan_without_changes());
    let files = [
        ("envs/dev/main.tf", &*code),
        ("envs/prod/main.tf", &code),
        (".regrade.toml", SETTINGS),
        ("../plan.json", &plan),
    ];
    let repository = story.create("infra", Project::new(&files)).await;
    let issue = forge.open_issue("infra").await;
    story.configure(&format!("{}{UNPROVED}{}", forge.config(), repository.reporter()));
    story.start().await;
    let cause_in_prod = async || {
        let usages = story.service().api("usages").await["usages"].take();
        usages.as_array().unwrap().iter().find(|usage| usage["dir"] == "envs/prod").unwrap()["causes"].to_string()
    };

    // The request outlasts the wait, although regrade only observes.
    let reply = story.ask(&repository, issue, "/regrade upgrade").await;
    assert_has(&reply, "`regrade/helm-3--prod` waits: the group `dev` goes first.");
    let first = repository.only_pull().await;
    assert_eq!((first.branch.as_str(), &first.reviewers[..]), (dev, &["owner".to_owned()][..]));
    story.report(&repository, dev, "../plan.json --module envs/dev").await;
    assert!(repository.only_pull().await.is_open && !forge.is_set_to_merge("infra", first.thread()).await);
    let before_the_merge = repository.tip("main");
    story.merge(&repository, first.thread()).await;

    // None of these shows that dev has applied the upgrade.
    story.report(&repository, "main", "../plan.json --module envs/dev").await;
    let earlier = format!("../plan.json --module envs/dev --applied --commit {before_the_merge}");
    repository.clone.report(&story.inbound.url, REPORT_SECRET, &earlier).exits(0);
    story.database.settle().await;
    assert!(repository.open_branches().await.is_empty());
    assert_has(&cause_in_prod().await, "the group `dev` must apply it first, in `envs/dev`");

    // This does, although the base has moved on elsewhere.
    let applied = format!("../plan.json --module envs/dev --applied --commit {}", repository.tip("main"));
    repository.clone.write("README.md", "Later.");
    story.push(&repository).await;
    forge.require_check("infra").await;
    repository.clone.report(&story.inbound.url, REPORT_SECRET, &applied).exits(0);
    story.database.settle().await;
    let second = repository.newest_pull().await;
    assert_eq!((second.branch.as_str(), &second.reviewers[..]), (prod, &["teammate".to_owned()][..]));
    forge.until_mergeable("infra", second.thread()).await;
    story.report(&repository, prod, "../plan.json --module envs/prod").await;
    assert!(forge.is_set_to_merge("infra", second.thread()).await);

    // Out of turn, a newer release is opened, but it does not merge by itself.
    story.operator.use_dummy_mirror("hashicorp/helm", &["3.2.0"]);
    story.ask(&repository, issue, "/regrade upgrade helm --dir envs/prod").await;
    let early = repository.newest_pull().await;
    story.report(&repository, &early.branch, "../plan.json --module envs/prod").await;
    assert_has(&repository.newest_pull().await.body, "**No changes");
    assert!(!forge.is_set_to_merge("infra", early.thread()).await);
    assert!(forge.is_set_to_merge("infra", second.thread()).await);

    // Roots that share an edited module get one pull request.
    let caller = format!("{}{}", helm("2.17.0"), calling("../../modules/app"));
    let settings = SETTINGS.replace("for_minors.reviewers", "soak = \"2 days\"\nreviewers");
    let files = [
        ("envs/dev/main.tf", &*caller),
        ("envs/prod/main.tf", &caller),
        ("modules/app/main.tf", RELEASE),
        ("envs/prod-edge/main.tf", &helm("2.17.0")),
        (".regrade.toml", &settings),
    ];
    let shared = story.create("infra-shared", Project::new(&files)).await;
    let issue = forge.open_issue("infra-shared").await;
    story.start().await;
    let reply = story.ask(&shared, issue, "/regrade upgrade helm").await;
    assert_has(&reply, "`regrade/helm-3--prod` waits: the group `dev` goes first.");
    let together = shared.only_pull().await;
    assert_eq!(together.branch, "regrade/helm-3--dev-and-prod");
    for step in [
        "1. The groups `dev` and `prod` move together, since they share `modules/app`.",
        "2. Apply `dev` first: `envs/dev`.",
        "3. After 2 days, apply `prod`: `envs/prod`.",
    ] {
        assert_has(&together.body, step);
    }
    assert_eq!(together.reviewers.len(), 2, "those of both groups");
    story.merge(&shared, together.thread()).await;
    let reply = story.ask(&shared, together.thread(), "/regrade applied qa\n/regrade applied DEV").await;
    assert_has(&reply, "There is no group called `qa`.");
    assert_has(
        &reply,
        "is applied in `envs/dev`.\n\n`regrade/helm-3--prod` waits: it soaks in the group `dev` until 20",
    );
    shared.clone.write(".regrade.toml", SETTINGS);
    story.push(&shared).await;
    assert_eq!(shared.open_branches().await, [prod], "the request has waited for it");
    story.end().await;
}

#[tokio::test]
async fn the_whole_life_of_an_upgrade_with_dev_prod_and_a_shared_module() {
    let forge = Gitea::start().await;
    let mut story = Story::new(&forge, "").await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.1.2"]);
    let settings = "[[group]]\nname = \"dev\"\npaths = [\"dev\"]\n\n\
                    [[group]]\nname = \"prod\"\npaths = [\"prod\"]\nwait_for_apply = true\n";
    let (caller, own) = (helm("2.17.0") + &calling("../../modules/app"), helm("2.17.0") + RELEASE);
    let needs_a_person = "resource \"helm_release\" \"old\" {\n  set {\n    vaule = 1\n    name  = \"a\"\n  }\n}\n";
    let files = [
        ("modules/app/main.tf", RELEASE),
        ("modules/app/old.tf", needs_a_person),
        ("dev/app/main.tf", &caller),
        ("prod/app/main.tf", &caller),
        ("prod/ingress/main.tf", &own),
        (".regrade.toml", settings),
        ("../plan.json", &plan_without_changes()),
    ];
    let repository = story.create("infra", Project::new(&files)).await;
    story.configure(&format!("{}{UNPROVED}{}", forge.config(), repository.reporter()));

    // It is opened for the roots that must move together.
    story.start().await;
    let opened = repository.only_pull().await;
    let (branch, thread) = (opened.branch.as_str(), opened.thread());
    assert_eq!((branch, opened.is_draft), ("regrade/helm-3--dev-and-prod", true));
    assert_has(&opened.body, "Apply `dev` first: `dev/app`.");
    assert_has(&opened.body, "- [ ] `modules/app/old.tf:3`");

    // A person commits, and the base moves under the upgrade.
    story.add_commit(&repository, branch, &[("dev/app/notes.tf", "# Checked by hand.\n")]).await;
    repository.clone.write("modules/app/main.tf", RELEASE.replace("value = 2", "value = 3"));
    story.push(&repository).await;
    assert_eq!(repository.at(branch, "rev-parse FETCH_HEAD~2"), repository.tip("main"));
    assert_eq!(repository.read(branch, "dev/app/notes.tf"), "# Checked by hand.");

    story.ask(&repository, thread, "/regrade accept modules/app/old.tf:3 It is removed next week").await;
    let accepted = repository.only_pull().await;
    assert_has(&accepted.body, "Accepted by `teammate`: It is removed next week");
    assert_has(&accepted.body, "Then apply `prod`: `prod/app`.");
    assert!(!accepted.is_draft && repository.statuses(branch).await.pop().unwrap().is_good);

    forge.until_mergeable("infra", thread).await;
    story.merge(&repository, thread).await;
    let merged = repository.clone.read("modules/app/main.tf");
    assert!(merged.contains("set = [") && merged.contains("value = 3"), "{merged}");
    assert!(repository.open_branches().await.is_empty(), "merged is not applied");
    assert_has(&story.service().page("/runs").await, "must apply it first");

    story.report(&repository, "main", "../plan.json --module dev/app --applied").await;
    assert_eq!(repository.open_branches().await, ["regrade/helm-3--prod"]);
    let last = repository.newest_pull().await;
    assert_eq!(repository.at(&last.branch, "diff --name-only main FETCH_HEAD"), "prod/ingress/main.tf");
    story.merge(&repository, last.thread()).await;
    assert!(repository.open_branches().await.is_empty());
    assert_eq!(story.service().api("usages?state=current").await["total"], 3);
    story.end().await;
}
