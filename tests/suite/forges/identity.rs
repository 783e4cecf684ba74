//! Renames, transfers and re-creation: regrade goes by the forge's id, wherever the name leads.

use axum::http::Method;
use serde_json::{Value, json};

use super::pauses::{after_the_proof, steer};
use super::story::*;
use crate::support::gitea::Gitea;
use crate::support::stand_in::github::{GitHub, Installation};
use crate::support::stand_in::gitlab::GitLab;
use crate::support::stand_in::{Dialect, StandIn};
use crate::support::*;

const OBSERVING: &str = "[defaults]\nobserve = true\n";

/// Neither tells regrade.
pub trait Moves: TestForge {
    async fn rename(&self, name: &str, new_name: &str);
    /// To a new organisation, in which regrade has access to it.
    async fn transfer(&self, name: &str, owner: &str);
}

impl Moves for Gitea {
    async fn rename(&self, name: &str, new_name: &str) {
        self.send(Method::PATCH, &format!("repos/acme/{name}"), json!({ "name": new_name })).await;
    }

    async fn transfer(&self, name: &str, owner: &str) {
        self.send(Method::POST, "orgs", json!({ "username": owner })).await;
        self.send(Method::POST, &format!("repos/acme/{name}/transfer"), json!({ "new_owner": owner })).await;
        let access = json!({ "permission": "admin" });
        self.send(Method::PUT, &format!("repos/{owner}/{name}/collaborators/bot"), access).await;
    }
}

fn set_name<D: Dialect>(forge: &StandIn<D>, name: &str, full_name: String) {
    forge.with(|world, _| {
        let id = world.named(name);
        world.repositories[id].full_name = full_name;
    });
}

impl Moves for StandIn<GitHub> {
    async fn rename(&self, name: &str, new_name: &str) {
        set_name(self, name, format!("{}/{new_name}", GitHub::OWNER));
    }

    async fn transfer(&self, name: &str, owner: &str) {
        self.with(|_, github| github.installations.push(Installation::of(owner)));
        set_name(self, name, format!("{owner}/{name}"));
    }
}

impl Moves for StandIn<GitLab> {
    async fn rename(&self, name: &str, new_name: &str) {
        set_name(self, name, format!("{}/{new_name}", GitLab::OWNER));
    }

    async fn transfer(&self, name: &str, owner: &str) {
        set_name(self, name, format!("{owner}/{name}"));
    }
}

/// Its upgrade's diff has a word that nothing else has.
fn secret_project() -> Project {
    let project = outdated();
    project.write("main.tf", RELEASE.replace("helm_release\" \"", "helm_release\" \"moonshot_"));
    project
}

async fn assert_untouched(repository: &Repository<'_, impl TestForge>) {
    assert!(repository.pulls().await.is_empty() && repository.tip(BRANCH).is_empty(), "{}", repository.name);
}

async fn only_row(story: &Story<'_, impl TestForge>, table: &str, id: &Value) -> Value {
    let rows = story.service().api(&format!("{table}?repository={id}")).await[table].take();
    assert_eq!(rows.as_array().unwrap().len(), 1, "{rows}");
    rows[0].clone()
}

async fn id_of(story: &Story<'_, impl TestForge>, name: &str) -> Value {
    story.service().api(&format!("repositories?q={name}")).await["repositories"][0]["id"].clone()
}

on_every_forge!(a_job_follows_its_repository_and_leaves_the_one_that_took_its_name);

async fn a_job_follows_its_repository_and_leaves_the_one_that_took_its_name(forge: &impl Moves) {
    let mut story = Story::new(forge, &format!("{UNPROVED}{OBSERVING}")).await;
    story.inbound.lose_everything(true);
    for name in ["infra-a", "infra-b", "infra-c", "infra-d"] {
        story.create(name, outdated()).await;
    }
    story.start().await;
    let start = async |id: &Value| steer(&story, &format!("start?provider=hashicorp/helm&repository={id}")).await;

    // Before the job begins.
    let id = id_of(&story, "infra-a").await;
    forge.rename("infra-a", "infra-a-old").await;
    let namesake = story.create("infra-a", secret_project()).await;
    start(&id).await;
    story.database.settle().await;
    assert_untouched(&namesake).await;
    assert_eq!(forge.pulls("infra-a-old").await.len(), 1);
    assert!(!story.database.dump().await.contains("moonshot"));
    assert_has(only_row(&story, "pulls", &id).await["repository"].as_str().unwrap(), "/infra-a-old");

    // While it proves. The namesake has the same history, so git would take the push.
    let id = id_of(&story, "infra-b").await;
    let proved = after_the_proof(&story, start(&id)).await;
    forge.rename("infra-b", "infra-b-old").await;
    let namesake = story.create("infra-b", Project::new(&[])).await;
    let old_url = namesake.clone.git("remote get-url origin").replace("infra-b", "infra-b-old");
    namesake.clone.git(&format!("fetch --quiet {old_url} main"));
    namesake.clone.git("push --quiet origin FETCH_HEAD:refs/heads/main");
    proved.rollback().await.unwrap();
    story.database.settle().await;
    assert_untouched(&namesake).await;
    assert_eq!(forge.pulls("infra-b-old").await.len(), 1);

    // To an organisation that the configuration covers, and to one that it does not.
    let (kept, lost) = (id_of(&story, "infra-c").await, id_of(&story, "infra-d").await);
    forge.transfer("infra-c", "acme-labs").await;
    start(&kept).await;
    story.database.settle().await;
    let pull = only_row(&story, "pulls", &kept).await;
    assert_eq!((&pull["repository"], &pull["number"]), (&json!("acme-labs/infra-c"), &json!(1)));
    let proved = after_the_proof(&story, start(&lost)).await;
    forge.transfer("infra-d", "others").await;
    let seen = story.outbound.requests().len();
    proved.rollback().await.unwrap();
    story.database.settle().await;
    let mut requests = story.outbound.requests().split_off(seen);
    requests.retain(|request| !request.starts_with("GET") && !request.ends_with("/access_tokens"));
    assert_eq!((requests, id_of(&story, "infra-d").await), (Vec::new(), Value::Null));
    assert_eq!(story.service().api("jobs?status=failed").await["total"], 0);

    // Links follow too.
    forge.rename("infra-b-old", "infra-b-older").await;
    story.start().await;
    let links = story.service().page(&format!("/repositories/{id}")).await;
    assert!(links.contains("/infra-b-older/") && !links.contains("/infra-b-old/"), "{links}");
    story.end().await;
}

on_every_forge!(what_is_granted_to_a_name_does_not_pass_on_with_it);

async fn what_is_granted_to_a_name_does_not_pass_on_with_it(forge: &impl Moves) {
    let mut story = Story::new(forge, "").await;
    let project = || {
        let project = Project::example("random-with-state");
        project.write("provider.tf", "provider \"random\" {}\n");
        project
    };
    let first = story.create("infra", project()).await;
    let reporter = first.reporter();
    let name = reporter.split('"').nth(1).unwrap().to_owned();
    let grants = |suffix: &str| {
        let plan = format!("[[proof.plan]]\nrepositories = [{name:?}]\nenv = {{ TF_VAR_key = \"granted-value\" }}\n");
        let tables = format!("{plan}{reporter}").replace(&name, &format!("{name}{suffix}"));
        format!("{}{UNPROVED}{tables}", forge.config())
    };
    let plans = async |story: &Story<'_, _>, id: i64| {
        let made =
            format!("proofs JOIN runs ON runs.id = run_id WHERE plan_summary IS NOT NULL AND repository_id = {id}");
        story.database.count(&made).await
    };
    story.configure(&grants(""));
    story.start().await;
    assert_eq!(plans(&story, 1).await, 1);

    forge.rename("infra", "infra-old").await;
    let second = story.create("infra", project()).await;
    story.start().await;
    let query = sqlx::query_as("SELECT id, external_id FROM repositories ORDER BY id DESC LIMIT 1");
    let (id, forges_id): (i64, String) = query.fetch_one(&story.database.pool).await.unwrap();
    assert_eq!((second.pulls().await.len(), plans(&story, id).await), (1, 0));
    assert_has(&story.service().log(), &format!("this one is `{name}#{forges_id}`"));
    second.clone.write("../plan.json", r#"{"format_version":"1.2","terraform_version":"1.15.5","planned_values":{}}"#);
    let arguments = format!("../plan.json --commit {}", second.tip("main"));
    let refused = second.clone.report(&story.inbound.url, REPORT_SECRET, &arguments).exits(2);
    assert_has(&refused.stderr, "If the name has passed to another repository");

    story.configure(&grants(&format!("#{forges_id}")));
    story.start().await;
    assert_eq!(plans(&story, id).await, 1);
    second.clone.report(&story.inbound.url, REPORT_SECRET, &arguments).exits(0);
    assert_eq!(story.database.count(&format!("plans WHERE repository_id = {id}")).await, 1);
    story.end().await;
}

on_every_forge!(a_webhook_neither_renames_a_repository_nor_speaks_for_a_person);

async fn a_webhook_neither_renames_a_repository_nor_speaks_for_a_person(forge: &impl Moves) {
    let mut story = Story::new(forge, UNPROVED).await;
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    let thread = repository.only_pull().await.thread();
    story.inbound.lose_everything(true);
    let id = forge.comment("infra", thread, Who::Teammate, "/regrade help").await;
    let mut hook = story.inbound.passed(&["\"/regrade help\""]).await;
    forge.rename("infra", "infra-new").await;
    story.inbound.lose_everything(false);

    // Whoever has the secret can sign words that the person never wrote.
    let signature = sign(WEBHOOK_SECRET, &hook.body);
    let genuine = hook.clone();
    hook.body = hook.body.replace("/regrade help", "/regrade ignore helm");
    for (name, value) in &mut hook.headers {
        *value = value.replace(&signature, &sign(WEBHOOK_SECRET, &hook.body));
        if name.ends_with("-delivery") || ["webhook-id", "idempotency-key"].contains(&name.as_str()) {
            value.push_str("-again");
        }
    }
    hook.headers.retain(|(name, _)| name != "content-length");
    assert_eq!(hook.send(&story.hook_url()).await, 202);
    story.database.settle().await;
    assert!(forge.pulls("infra-new").await[0].is_open && forge.reactions("infra-new", id).await.is_empty());

    // The delivery is late, and still has the old name.
    assert_eq!(genuine.send(&story.hook_url()).await, 202);
    story.database.settle().await;
    assert_eq!(forge.reactions("infra-new", id).await, ["eyes"]);
    assert_eq!(story.database.count("repositories WHERE name LIKE '%/infra-new'").await, 1);
    story.end().await;
}
