//! Real plans of the aws provider, on a stack that was applied to moto.

use axum::http::Method;
use serde_json::json;

use crate::forges::story::*;
use crate::support::gitea::Gitea;
use crate::support::moto::Moto;
use crate::support::*;

const STACK: &str = r#"
resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_eip" "nat" {
  vpc = true
}

resource "aws_s3_bucket" "logs" {
  bucket = "acme-logs"
}

resource "aws_sns_topic" "alerts" {
  name = "alerts"
}

resource "aws_ssm_parameter" "password" {
  name  = "password"
  type  = "SecureString"
  value = aws_vpc.main.arn
}
"#;

#[tokio::test]
#[ignore = "needs the aws provider and moto; scripts/test-large runs it"]
async fn a_stack_that_was_applied_on_aws_3_gets_a_true_verdict_on_6_by_both_routes() {
    const BRANCH: &str = "regrade/aws-6";
    let (moto, forge, ci) = (Moto::start().await, Gitea::start().await, Project::new(&[]));
    let state = ci.outside("state");
    let backend =
        format!("terraform {{\n  backend \"local\" {{\n    path = {:?}\n  }}\n}}\n", state.join("stack.tfstate"));
    let code = |version: &str, major: u32, stack: &str| {
        format!("{}{backend}{}{stack}", requiring("hashicorp/aws", version), moto.provider(major))
    };
    let old = code("3.74.1", 3, STACK);
    let right = code("6.46.0", 6, &STACK.replace("vpc = true", "domain = \"vpc\""));
    let wrong = right.replace("name = \"alerts\"", "name_prefix = \"alerts\"");
    ci.write("main.tf", &old);
    moto.apply(&ci);

    let mut story = Story::new(&forge, "").await;
    let project = || Project::new(&[("main.tf", &old), (".regrade.toml", "cleanup = false")]);
    let (planned, reported) = (story.create("infra-planned", project()).await, story.create("infra", project()).await);
    let env: String = moto.env().map(|(name, value)| format!("env.{name} = {value:?}\n")).concat();
    let grant =
        format!("[[proof.plan]]\nrepositories = [\"*-planned\"]\npull_requests = true\nreadable = [{state:?}]\n{env}");
    story.configure(&format!("{}{UNPROVED}{grant}{}", forge.config(), reported.reporter()));
    story.start().await;
    // A person takes both pull requests over, so that no rule has a say in what is planned.
    for repository in [&planned, &reported] {
        let route = format!("repos/acme/{}/pulls/{}", repository.name, repository.only_pull().await.number);
        forge.send(Method::PATCH, &route, json!({ "title": "Upgrade aws" })).await;
    }
    let loss = "**Do not merge as it is: the plan replaces `aws_sns_topic.alerts` (forced by `name_prefix`).";
    for (upgrade, verdict, is_draft) in [(right, "**No changes", false), (wrong, loss, true)] {
        let files = [("main.tf", &upgrade[..]), ("notes.txt", "By hand.")];
        story.add_commit(&planned, BRANCH, &files).await;
        story.ask(&planned, planned.only_pull().await.thread(), "/regrade plan").await;
        story.add_commit(&reported, BRANCH, &files).await;
        ci.write("main.tf", &upgrade);
        reported.clone.write("../plan.json", moto.plan(&ci).stdout);
        story.report(&reported, BRANCH, "../plan.json").await;
        for repository in [&planned, &reported] {
            let (pull, status) = (repository.only_pull().await, repository.statuses(BRANCH).await.pop().unwrap());
            assert!(pull.body.starts_with(verdict), "{}: {}", repository.name, pull.body);
            assert_eq!((pull.is_draft, status.is_good), (is_draft, !is_draft), "{}: {}", repository.name, pull.body);
        }
    }
    story.end().await;
}
