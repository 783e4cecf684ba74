//! What only Gitea has: an account that must be an administrator.

use axum::http::Method;
use serde_json::json;

use super::story::*;
use crate::support::gitea::Gitea;
use crate::support::*;

#[tokio::test]
async fn a_writer_cannot_use_regrade_to_push_to_a_branch_that_is_for_administrators() {
    let forge = Gitea::start().await;
    let mut story = Story::new(&forge, UNPROVED).await;
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    for (branch, rule, is_pushed) in [("release/2", "release/*", false), ("feature", "feature", true)] {
        let tip = repository.commit_on(branch, &[("versions.tf", &helm("~> 3.0"))]);
        let rule = json!({
            "rule_name": rule, "enable_push": true, "enable_push_whitelist": !is_pushed, "push_whitelist_teams": ["admin"],
        });
        forge.send(Method::POST, "repos/acme/infra/branch_protections", rule).await;
        let reply = story.ask(&repository, forge.open_pull("infra", branch).await, "/regrade migrate").await;
        assert_eq!((repository.tip(branch) != tip, !reply.contains("is protected")), (is_pushed, is_pushed), "{reply}");
    }
    story.end().await;
}

#[tokio::test]
async fn a_module_with_tests_a_readme_and_conventional_commits_gets_a_pull_request_that_is_ready() {
    let test = |mocked: &str, read: &str| {
        format!(
            "mock_provider \"helm\" {{\n  mock_resource \"helm_release\" {{\n    defaults = {{\n      metadata = {mocked}\n    }}\n  }}\n}}\n\n\
             run \"installs\" {{\n  assert {{\n    condition     = helm_release.web.{read}.revision == 7\n    error_message = \"No.\"\n  }}\n}}\n"
        )
    };
    let readme = |version: &str| {
        let table = |kind: &str| {
            format!(
                "| Name | Version |\n|------|---------|\n| <a name=\"{kind}_helm\"></a> [helm](#{kind}\\_helm) | {version} |\n"
            )
        };
        let (required, used) = (table("requirement"), table("provider"));
        format!(
            "# Web\n\n<!-- BEGIN_TF_DOCS -->\n## Requirements\n\n{required}\n## Providers\n\n{used}<!-- END_TF_DOCS -->\n"
        )
    };
    let project = outdated().with_chart();
    project.git("init --quiet --initial-branch=main");
    for (path, text, subject) in [
        ("README.md", readme("~> 2.17"), "docs: describe the module"),
        ("tests/main.tftest.hcl", test("[{ revision = 7 }]", "metadata[0]"), "test: check the revision"),
        (".gitignore", ".terraform\n".to_owned(), "chore: ignore downloads"),
    ] {
        project.write(path, text);
        project.write("../subject", subject);
        project.git("add --all");
        project.git("commit --quiet --file ../subject");
    }
    let forge = Gitea::start().await;
    let mut story = Story::new(&forge, "").await;
    let repository = story.create("infra", project).await;
    story.start().await;

    let pull = repository.only_pull().await;
    assert!(!pull.is_draft && repository.statuses(BRANCH).await.pop().unwrap().is_good, "{}", pull.body);
    assert!(pull.title.starts_with("chore(deps)") && pull.title.contains(": upgrade hashicorp/helm"), "{}", pull.title);
    assert_has(pull.body.lines().next().unwrap(), "Valid, with the same planned values for 1 of 1 resource.");
    assert_has(pull.body.lines().next().unwrap(), "1 test passes.");

    let reviewer = Project::new(&[]);
    reviewer.git(&format!("clone --quiet --branch {BRANCH} {} .", repository.clone.git("remote get-url origin")));
    assert_eq!(reviewer.read("README.md"), readme("~> 3.1"));
    assert_eq!(reviewer.read("tests/main.tftest.hcl"), test("{ revision = 7 }", "metadata"));
    assert_has(&reviewer.terraform("init").stdout, "hashicorp/helm v3.1.2");
    assert_has(&reviewer.terraform("test").stdout, "1 passed, 0 failed");

    story.add_commit(&repository, BRANCH, &[("tests/main.tftest.hcl", &test("{ revision = 8 }", "metadata"))]).await;
    let pull = repository.only_pull().await;
    assert_has(pull.body.lines().next().unwrap(), "Not ready: the test `installs` in `tests/main.tftest.hcl` passed");
    assert!(pull.is_draft && !repository.statuses(BRANCH).await.pop().unwrap().is_good, "{}", pull.body);
    story.end().await;
}
