//! `regrade doctor` names each fault with its remedy, and passes a set-up that follows the documentation.

use axum::http::Method;
use serde_json::{Value, json};

use super::story::*;
use crate::support::gitea::Gitea;
use crate::support::stand_in::github::GitHub;
use crate::support::stand_in::gitlab::GitLab;
use crate::support::*;

#[track_caller]
fn finds(operator: &Project, code: i32, parts: &[&str]) {
    let report = operator.regrade("doctor --config ../config.toml").exits(code).stdout;
    parts.iter().for_each(|part| assert_has(&report, part));
    assert!(!report.contains("hunter2"), "{report}");
}

/// Takes the configuration from the forge's set-up page, and fills in what a new user would.
fn follow_the_manual(story: &Story<impl TestForge>, kind: &str) {
    let page = std::fs::read_to_string(checkout().join(format!("docs/{kind}.md"))).unwrap();
    let mut config: toml::Table = page.split_once("```toml").unwrap().1.split_once("```").unwrap().0.parse().unwrap();
    config["server"]
        .as_table_mut()
        .unwrap()
        .insert("data_dir".into(), story.operator.outside("data").to_str().unwrap().into());
    config["forge"][0].as_table_mut().unwrap().insert("url".into(), story.forge.url().into());
    story.operator.write("../config.toml", config.to_string());
    story.operator.write(&format!("{kind}-token"), format!("{}\n", story.forge.secrets()[0]));
    story.operator.write("webhook-secret", WEBHOOK_SECRET);
}

#[tokio::test]
async fn on_gitea() {
    let forge = Gitea::start().await;
    let story = Story::new(&forge, "").await;
    finds(&story.operator, 1, &["FAIL  forge acme: it reaches no repository\n      Install the App or give"]);
    let repository = story.create("infra", outdated()).await;
    finds(
        &story.operator,
        0,
        &[
            "database: Postgres 1",
            "terraform: Terraform 1.15.5, ",
            "signed in as bot",
            "git can read acme/infra",
            "All is well.",
        ],
    );
    assert_eq!(story.database.count("pg_tables WHERE schemaname = 'public'").await, 0, "it changes nothing");
    assert!(forge.issues("infra").await.is_empty());

    follow_the_manual(&story, "gitea");
    finds(&story.operator, 0, &["a private Postgres", "https://regrade.example.com/webhooks/gitea"]);

    let narrow = forge.token_with(&["write:repository", "read:user"]).await;
    story.configure(&format!("kind = \"gitea\"\ntoken = {narrow:?}"));
    finds(
        &story.operator,
        1,
        &[
            "lacks the scope write:issue",
            "cannot see who is in these teams, so their commands are refused: `write`",
            "Set `webhook_secret`",
            "3 things to mend.",
        ],
    );
    story.configure("kind = \"gitea\"\ntoken = \"hunter2\"");
    finds(&story.operator, 1, &["401 Unauthorized", "has not expired"]);

    // Without the right to ask who may write, regrade obeys nobody.
    let mut story = Story::new(&forge, UNPROVED).await;
    story.start().await;
    let teams = forge.send(Method::GET, "orgs/acme/teams/search?q=admin", Value::Null).await;
    forge.send(Method::DELETE, &format!("teams/{}", teams["data"][0]["id"]), Value::Null).await;
    forge.send(Method::PUT, "repos/acme/infra/collaborators/bot", json!({ "permission": "write" })).await;
    finds(&story.operator, 1, &["the account is no administrator", "`acme/infra`"]);
    let thread = repository.only_pull().await.thread();
    forge.comment("infra", thread, Who::Teammate, "/regrade ignore").await;
    assert_has(&eventually("a reply", async || repository.said(thread).await.pop()).await, "so it does not obey");
    story.end().await;
}

#[tokio::test]
async fn on_github() {
    let forge = GitHub::start(true);
    let story = Story::new(&forge, "").await;
    story.create("infra", outdated()).await;
    finds(&story.operator, 0, &["signed in as bot[bot]", "it lacks no permission"]);
    forge.with(|_, github| {
        github.installations[0].permissions["statuses"] = json!("read");
        github.installations[0].events = json!(["push", "pull_request", "repository"]);
    });
    finds(
        &story.operator,
        1,
        &["may not write `statuses`", "gets no events for `issue_comment`", "Permissions & events"],
    );
    follow_the_manual(&story, "github");
    finds(&story.operator, 1, &["it has no credentials", "https://regrade.example.com/setup/github."]);
}

#[tokio::test]
async fn on_gitlab() {
    let forge = GitLab::start();
    let story = Story::new(&forge, "").await;
    story.create("infra", outdated()).await;
    follow_the_manual(&story, "gitlab");
    finds(&story.operator, 0, &["git can read acme/platform/terraform/infra", "regrade registers the webhook"]);
    forge.with(|_, gitlab| (gitlab.scopes, gitlab.bots_role) = (json!(["read_api"]), 30));
    finds(&story.operator, 1, &["lacks the scope api", "the account is no Maintainer"]);
}

#[test]
fn without_a_forge() {
    let operator = Project::new(&[]);
    configure(&operator, "lisen = 1");
    finds(&operator, 1, &["FAIL  configuration: ../config.toml: line 4: unknown field `lisen`"]);
    let forge = "[[forge]]\nname = \"own\"\nkind = \"git\"\nrepositories = [\"missing\"]";
    configure(
        &operator,
        &format!("[database]\nurl = \"postgres://u:hunter2@127.0.0.1:1/x\"\n[proof]\nterraform = \"nothing\"\n{forge}"),
    );
    let parts = [
        "FAIL  database: cannot connect",
        "nothing is not a program",
        "set `proof.terraform`",
        "is not the top of a git repository",
    ];
    finds(&operator, 1, &parts);
}
