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
