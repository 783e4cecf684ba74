//! What only GitLab has: two ways to authenticate a webhook, and a role that outranks its users.

use chrono::Utc;

use super::story::*;
use crate::support::stand_in::gitlab::{GitLab, SIGNING_TOKEN, signed};
use crate::support::*;

#[tokio::test]
async fn a_signing_token_takes_the_place_of_the_plain_secret() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, UNPROVED).await;
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    let hooks = || forge.with(|world, _| world.repositories[0].hooks.clone());
    assert_eq!(hooks()[0]["token"], WEBHOOK_SECRET);

    forge.with(|_, gitlab| (gitlab.webhook_secret, gitlab.can_sign) = (SIGNING_TOKEN, false));
    story.configure(&format!("{}{UNPROVED}", forge.config()));
    story.start().await;
    assert_has(&story.service().log(), "this GitLab cannot sign webhooks");
    assert!(hooks().is_empty());

    forge.with(|_, gitlab| gitlab.can_sign = true);
    story.start().await;
    assert!(hooks().len() == 1 && hooks()[0]["token"].is_null(), "{:?}", hooks());
    story.ask(&repository, repository.only_pull().await.thread(), "/regrade help").await;

    let body = story.inbound.passed(&["\"/regrade help\""]).await.body;
    let (now, other_token) = (Utc::now().timestamp(), SIGNING_TOKEN.replace("c2ln", "d2ln"));
    let cases = [
        (signed(SIGNING_TOKEN, "a", now, &body), 202),
        (signed(SIGNING_TOKEN, "a", now, &body), 200),
        (signed(SIGNING_TOKEN, "b", now - 600, &body), 401),
        (signed(SIGNING_TOKEN, "c", now, "{}"), 401),
        (signed(&other_token, "d", now, &body), 401),
        (vec![("x-gitlab-token".to_owned(), SIGNING_TOKEN.to_owned())], 401),
    ];
    for (mut headers, status) in cases {
        headers.push(("x-gitlab-event".into(), "Note Hook".into()));
        assert_eq!(
            Hook { headers: headers.clone(), body: body.clone() }.send(&story.hook_url()).await,
            status,
            "{headers:?}"
        );
    }
    story.end().await;
}

#[tokio::test]
async fn a_developer_cannot_use_regrade_to_push_to_a_protected_branch() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, UNPROVED).await;
    let repository = story.create("infra", outdated()).await;
    let tip = repository.commit_on("release/2", &[("versions.tf", &helm("~> 3.0"))]);
    story.start().await;
    let reply = story.ask(&repository, forge.open_pull("infra", "release/2").await, "/regrade migrate").await;
    assert_has(&reply, "This branch is protected");
    assert_eq!(repository.tip("release/2"), tip);
    story.end().await;
}
