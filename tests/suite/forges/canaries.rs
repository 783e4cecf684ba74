//! Harmless files and values that a repository's code must not reach, and that a plan must not give away.

use std::path::PathBuf;

use axum::Router;
use serde_json::json;

use super::story::*;
use crate::support::stand_in::github::GitHub;
use crate::support::*;

const BRANCH: &str = "regrade/random-3";

fn root(code: &str) -> String {
    format!("{}provider \"random\" {{}}\n{code}", requiring("hashicorp/random", "3.1.0"))
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn repository_code_reads_nothing_of_the_service_or_of_another_job() {
    let forge = GitHub::start(true);
    let mut story = Story::new(&forge, "").await;
    let outside = |name: &str| story.operator.outside(name);
    let (granted, foreign, config) = (outside("granted"), outside("foreign"), outside("config.toml"));
    ["../granted", "../foreign"].iter().for_each(|path| story.operator.write(path, "canary"));
    let grant =
        |name: &str, path: &PathBuf| format!("[[proof.plan]]\nrepositories = [\"*/{name}\"]\nreadable = [{path:?}]\n");
    story.configure(&format!("{}{}{}", forge.config(), grant("infra", &granted), grant("infra-other", &foreign)));
    story.start().await;

    // The other job stays in mid-plan for as long as its backend does not answer.
    let backend = Proxy::to(&serve(|_| Router::new()));
    let (held, name) = (backend.hold("/state"), format!("canary-{}", std::process::id()));
    let code = root(&format!("terraform {{\nbackend \"http\" {{\naddress = \"{}/state\"\n}}\n}}\n", backend.url));
    story.create("infra-other", Project::new(&[("main.tf", &code), (&name, "canary")])).await;
    let held = held.await.unwrap();
    let data: String = sqlx::query_scalar("SHOW data_directory").fetch_one(&story.database.pool).await.unwrap();
    let paths = json!({
        "granted": granted,
        "foreign_grant": foreign,
        "configuration": config,
        "environment": format!("/proc/{}/environ", story.service().pid()),
        "database": format!("{data}/global/pg_control"),
        "database_password": format!("{data}/../password"),
        "clone": std::fs::read_dir(story.operator.outside("data/clones")).unwrap().next().unwrap().unwrap().path().join("HEAD"),
        "checkout": scratch_file("", &name),
        "scratch_copy": scratch_file("code", &name),
    });
    for path in paths.as_object().unwrap().values() {
        assert!(std::fs::read(path.as_str().unwrap()).is_ok(), "{path} is there to be read");
    }
    let probe = format!(
        "resource \"terraform_data\" \"read\" {{\nfor_each = toset([for name, path in {paths} : name if can(filebase64(path))])\n}}\n"
    );
    let repository = story.create("infra", Project::new(&[("main.tf", &root(&probe))])).await;
    let pull = eventually("the pull request", async || repository.pulls().await.pop()).await;
    let read: Vec<&str> = pull.body.lines().filter(|line| line.starts_with("- add")).collect();
    assert_eq!(read, ["- add `terraform_data.read[\"granted\"]`"]);
    drop(held);
    story.database.settle().await;
    story.end().await;
}

/// The file called `name` in one of the service's scratch folders.
fn scratch_file(inner: &str, name: &str) -> PathBuf {
    let folders = std::fs::read_dir("/tmp").unwrap().flatten();
    let own = folders.filter(|entry| entry.file_name().to_string_lossy().starts_with("regrade-"));
    own.map(|entry| entry.path().join(inner).join(name)).find(|path| path.exists()).unwrap()
}

#[tokio::test]
async fn each_workspace_is_planned_with_its_own_grant_and_no_secret_in_a_plan_is_kept() {
    let (forge, operator) = (GitHub::start(true), Project::new(&[]));
    let states = operator.outside("states");
    let code = root(&format!(
        "terraform {{\nbackend \"local\" {{\nworkspace_dir = {states:?}\n}}\n}}\nvariable \"password\" {{}}\nvariable \"size\" {{\ntype = number\n}}\n\
         resource \"terraform_data\" \"login\" {{\ntriggers_replace = {{ (var.password) = var.size }}\ninput = var.password\n}}\n\
         output \"password\" {{\nvalue = terraform_data.login.output\n}}\n"
    ));
    let files = [("app/main.tf", &code[..]), ("app/staging.tfvars", "size = 1"), ("app/prod.tfvars", "size = 3")];
    operator.write("main.tf", &code);
    operator.terraform("init");
    let apply = |workspace: &str, password: &str, size: u8| {
        operator.terraform(&format!("workspace new {workspace}"));
        operator.terraform(&format!("apply -auto-approve -var password=canary-{password} -var size={size}"));
    };
    apply("staging", "of-staging", 1);
    apply("prod", "in-the-state", 3);
    operator.terraform("plan -out=plan -var password=canary-in-ci -var size=3");
    let plan = operator.terraform("show -json plan").stdout;
    assert!(plan.contains("canary-in-the-state") && plan.contains("canary-in-ci"));

    let mut story = Story::new(&forge, "").await;
    let project = Project::new(&[&files[..], &[("other/main.tf", &root("")), ("../plan.json", &plan)]].concat());
    let repository = story.create("infra", project).await;
    let grant = |workspace: &str| {
        format!(
            "[[proof.plan]]\nrepositories = [\"*/infra\"]\npaths = [\"app\"]\nworkspace = {workspace:?}\n\
             var_files = [\"{workspace}.tfvars\"]\nreadable = [{states:?}]\nenv.TF_VAR_password = \"canary-of-{workspace}\"\n"
        )
    };
    let proof =
        format!("[proof]\nlevel = \"validate\"\n{}{}{}", grant("staging"), grant("prod"), repository.reporter());
    story.configure(&format!("{}{proof}", forge.config()));
    story.start().await;
    story.report(&repository, BRANCH, "../plan.json --module ./app/ --workspace ci").await;
    let pull = repository.only_pull().await;
    let rows = [
        "| `app` (`ci`) | valid | valid, and planned on existing state: 1 to replace",
        "| `app` (`prod`) | valid | valid, and planned on existing state: 1 to replace",
        "| `app` (`staging`) | valid | valid, and planned on existing state: no changes",
        "| `other` | valid | valid; not planned",
        "replace `terraform_data.login` (forced by `triggers_replace`); drift",
    ];
    rows.iter().for_each(|row| assert_has(&pull.body, row));
    assert!(pull.is_draft);

    let (service, run) = (story.service(), story.service().run(1).await);
    assert_eq!(run["reported_plans"][0]["summary"]["replace"], 1);
    let changes = service.page(&format!("/api/v1/changes.csv?run={}", run["id"])).await;
    assert_has(&changes, "\"replace\",\"terraform_data.login\"");
    assert_eq!(service.api("pulls").await["pulls"][0]["verdict"], "destroys");
    let kept = [
        ("export", changes),
        ("pull request", format!("{pull:?} {:?}", repository.statuses(BRANCH).await)),
        ("report", story.inbound.passed(&["from_empty_state"]).await.body),
        ("log", service.log()),
        ("pages", service.page("/").await + &service.page(&format!("/runs/{}", run["id"])).await),
        ("API", run.to_string()),
        ("database", story.database.dump().await),
    ];
    kept.iter().for_each(|(place, text)| assert!(!text.contains("canary-"), "the {place} has a secret:\n{text}"));
    story.end().await;
}
