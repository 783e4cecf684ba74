//! A remote module's releases, on their way to pull requests.

use serde_json::{Value, json};

use super::story::*;
use crate::support::gitea::Gitea;
use crate::support::stand_in::github::GitHub;
use crate::support::*;

const MODULE_BRANCH: &str = "regrade/module-pets-2";

fn pets(input: &str, length: u8, resource: &str) -> String {
    format!(
        "variable \"{input}\" {{\n  type = string\n}}\nvariable \"length\" {{\n  default = {length}\n}}\n\
         resource \"random_pet\" \"{resource}\" {{\n  prefix = var.{input}\n  length = var.length\n}}\n"
    )
}

async fn on_the_dashboard(story: &Story<'_, Gitea>) -> Value {
    let request = http().get(format!("{}/api/v1/modules", story.service().url)).bearer_auth(ADMIN_TOKEN);
    let mut table: Value = request.send().await.unwrap().json().await.unwrap();
    table["modules"][0]["remote_modules"][0].take()
}

#[tokio::test]
async fn a_new_tag_of_a_private_module_becomes_a_pull_request() {
    let forge = Gitea::start().await;
    let mut story = Story::new(&forge, "").await;
    let module = story.create("pets", Project::new(&[("main.tf", &pets("prefix", 2, "this"))])).await;
    module.clone.git("push --quiet origin HEAD:refs/tags/v1.0.0");
    let source = format!("git::{}/acme/pets.git", story.outbound.url);
    let call =
        |tag: &str, inputs: &str| format!("module \"pets\" {{\n  source = \"{source}?ref={tag}\"\n\n{inputs}}}\n");
    let (versions, old) = (requiring("hashicorp/random", "3.9.0"), call("v1.0.0", "  prefix = \"shop\"\n"));
    let repository = story.create("infra", Project::new(&[("versions.tf", &versions), ("main.tf", &old)])).await;
    story.start().await;
    assert!(repository.pulls().await.is_empty());
    assert_eq!(on_the_dashboard(&story).await["state"], "current");

    module.clone.write("main.tf", pets("owner", 3, "pet"));
    module.push("main");
    module.clone.git("push --quiet origin HEAD:refs/tags/v2.0.0");
    // Lists of releases are kept for a while.
    std::fs::remove_dir_all(story.operator.outside("data/cache")).unwrap();
    story.start().await;

    let pull = repository.only_pull().await;
    assert_eq!((pull.branch.as_str(), pull.title.as_str()), (MODULE_BRANCH, "Upgrade the module pets 1.0.0 → 2.0.0"));
    let moved = "\nmoved {\n  from = module.pets.random_pet.this\n  to   = module.pets.random_pet.pet\n}\n";
    let new = call("v2.0.0", "  owner  = \"shop\"\n  length = 2\n") + moved;
    assert_eq!(repository.read(MODULE_BRANCH, "main.tf"), new.trim_end());
    for text in ["moves to 2.0.0", "`owner`", "`length`", "Nothing in the code."] {
        assert_has(&pull.body, text);
    }
    let shown = on_the_dashboard(&story).await;
    assert!(!pull.is_draft && shown["state"] == "ready", "{shown}\n{}", pull.body);
    assert_eq!(json!([shown["version"], shown["target"], shown["run_id"].is_i64()]), json!(["1.0.0", "2.0.0", true]));

    assert_has(&story.ask(&repository, pull.thread(), "/regrade ignore major").await, "/acme/pets` 2.x");
    assert!(repository.open_branches().await.is_empty());
    assert_eq!(on_the_dashboard(&story).await["state"], "ignored");
    assert_has(&story.ask(&repository, pull.thread(), "/regrade unignore pets").await, "no longer ignores the module");
    let again = repository.newest_pull().await;
    assert!(again.is_open);

    forge.set_open(repository.name, again.thread(), false).await;
    assert_has(&story.ask(&repository, again.thread(), "/regrade upgrade pets 7").await, "no such release or tag");
    assert!(repository.open_branches().await.is_empty());
    assert_has(&story.ask(&repository, again.thread(), "/regrade upgrade pets").await, "Opened");
    assert_eq!(repository.open_branches().await, [MODULE_BRANCH]);
    story.end().await;
}

#[tokio::test]
async fn a_stage_says_what_follows_and_the_next_what_came_before() {
    let (forge, publisher, source) = (GitHub::start(true), Publisher::start(), "acme/pets/random");
    for version in ["1.0.0", "2.0.0", "3.0.0"] {
        publisher.module(source, version, &[("main.tf", "output \"name\" {\n  value = 1\n}\n")]);
    }
    let mut story = Story::new(&forge, &format!("{UNPROVED}[upgrade]\nrule_folders = [\"../packs\"]")).await;
    story.operator.configure_terraform(&publisher.hosts());
    let pack = format!("module = \"{source}\"\nname = \"zoo\"\nsince = \"2.0.0\"\nstop = \"It hands over.\"\n");
    story.operator.write("../packs/2.hcl", pack);
    let call = format!("module \"pets\" {{\n  source  = \"{source}\"\n  version = \"1.0.0\"\n}}\n");
    let repository = story.create("infra", Project::new(&[("main.tf", &call)])).await;
    story.start().await;

    let stage = repository.only_pull().await;
    assert_eq!(stage.branch, "regrade/module-zoo-2");
    assert_has(&stage.body, "2 is a stage. Once this is merged, regrade proposes the next major version");
    story.merge(&repository, stage.thread()).await;
    let next = repository.newest_pull().await;
    assert_eq!(next.branch, "regrade/module-zoo-3");
    assert_has(&next.body, "2 has been applied. It hands over.");
    story.end().await;
}
