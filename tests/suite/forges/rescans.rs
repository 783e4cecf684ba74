//! What a rescan costs, and that it still finds all that the webhooks missed.

use super::story::*;
use crate::support::*;

on_every_forge!(an_unchanged_repository_costs_one_request_and_no_change_is_missed);

async fn an_unchanged_repository_costs_one_request_and_no_change_is_missed(forge: &impl TestForge) {
    let mut story = Story::new(forge, &format!("{UNPROVED}[limits]\nopen = 3\n")).await;
    story.inbound.lose_everything(true);
    let mut repositories = Vec::new();
    for name in ["infra-a", "infra-b", "infra-c", "infra-d"] {
        repositories.push(story.create(name, outdated()).await);
    }
    story.start().await;
    let (mut offered, mut waiting) = (Vec::new(), Vec::new());
    for repository in &repositories {
        if repository.pulls().await.is_empty() { &mut waiting } else { &mut offered }.push(repository);
    }
    let ([commented, closed, pushed], [waiting]) = (&offered[..], &waiting[..]) else { panic!("{}", offered.len()) };

    let (seen, attempts) =
        (story.outbound.requests().len(), story.database.count("attempts WHERE repository_id > 0").await);
    story.start().await;
    let is_about_one = |request: &String| ["/infra-", "/projects/"].iter().any(|part| request.contains(part));
    let requests: Vec<String> = story.outbound.requests().split_off(seen).into_iter().filter(is_about_one).collect();
    assert_eq!(requests.len(), 4, "{requests:#?}");
    assert!(requests.iter().all(|request| request.ends_with("/info/refs?service=git-upload-pack")), "{requests:#?}");
    assert_eq!(story.database.count("attempts WHERE repository_id > 0").await, attempts, "one was read again");

    let thread = commented.only_pull().await.thread();
    let comment = forge.comment(commented.name, thread, Who::Teammate, "/regrade help").await;
    forge.set_open(closed.name, closed.only_pull().await.thread(), false).await;
    let tip = pushed.tip(BRANCH);
    pushed.commit_on("main", &[("main.tf", &format!("# Ours.\n{RELEASE}"))]);
    // The second finds the place that the first has freed.
    for _ in 0..2 {
        story.start().await;
    }
    assert!(story.reply_to(commented, thread, comment).await.contains("/regrade upgrade"));
    assert_ne!(pushed.tip(BRANCH), tip);
    assert_eq!(waiting.open_branches().await, [BRANCH]);
    assert!(closed.open_branches().await.is_empty());
    story.end().await;
}
