//! People accept tasks, and edit regrade's pull request.

use super::story::*;
use crate::support::*;

on_every_forge!(what_people_accept_and_write_is_kept);

const TWO_OPEN: &str = "**Not proved: proof is switched off. 2 places need a person.**";

/// Its third line needs a person.
fn release(name: &str, value: &str) -> String {
    format!("resource \"helm_release\" \"{name}\" {{\n  set {{\n    vaule = {value}\n    name  = \"a\"\n  }}\n}}\n")
}

/// With the box of the task at `place` set to `mark`.
fn ticked(pull: Pull, place: &str, mark: char) -> Pull {
    let start = pull.body.find(&format!("] `{place}`")).unwrap();
    Pull { body: format!("{}{mark}{}", &pull.body[..start - 1], &pull.body[start..]), ..pull }
}

async fn what_people_accept_and_write_is_kept(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.1.2"]);
    let project = outdated();
    project.write("a.tf", release("a", "1"));
    project.write("b.tf", release("b", "1"));
    let repository = story.create("infra", project).await;
    story.start().await;
    let pull = async || repository.only_pull().await;
    let until = async |part: &str| {
        eventually(part, async || pull().await.body.contains(part).then_some(())).await;
        story.database.settle().await;
        pull().await
    };
    let is_good = async || repository.statuses(BRANCH).await.pop().unwrap().is_good;
    let (first, thread) = (until(TWO_OPEN).await, pull().await.thread());

    forge.edit_pull("infra", Who::Stranger, &ticked(first.clone(), "a.tf:3", 'x')).await;
    until("- [ ] `a.tf:3`").await;
    assert_has(&repository.said(thread).await.concat(), "cannot confirm that `stranger` has it");

    forge.edit_pull("infra", Who::Teammate, &ticked(pull().await, "a.tf:3", 'x')).await;
    let shown = until("Accepted by `teammate`, with a tick.").await;
    assert_has(&shown.body, "1 place needs a person. 1 task accepted.**");

    // A note under a task and one on top, another title, and ready for review although a task is open.
    let body = format!("Closes OPS-7\r\n\r\n{}", shown.body.replacen(" -->\n", " -->\n  Kim is on it.\n", 1));
    let edited = Pull { title: format!("OPS-7: {}", shown.title), body, is_draft: false, ..shown };
    forge.edit_pull("infra", Who::Teammate, &edited).await;
    let assert_kept = async |version: &str| {
        let Pull { title, body, .. } = pull().await;
        assert!(title.starts_with("OPS-7: Upgrade") && title.ends_with(version), "{title}");
        assert_eq!((body.matches("Closes OPS-7").count(), body.matches("Kim is on it.").count()), (1, 1), "{body}");
    };
    story.ask(&repository, thread, "/regrade plan").await;
    assert_kept("3.1.2").await;
    let shown = until(" -->\n  Kim is on it.\n- [x] `a.tf:3`").await;
    assert!(!shown.is_draft && !is_good().await);

    let commands =
        "/regrade accept c.tf:1 Why not\n/regrade accept b.tf:3\n/regrade accept `b.tf:3` It's never read, @kim";
    let reply = story.ask(&repository, thread, commands).await;
    for part in ["There are: `a.tf:3` and `b.tf:3`.", "The form is", "switched off. 2 tasks accepted.**"] {
        assert_has(&reply, part);
    }
    until("Accepted by `teammate`: It's never read, @\u{200b}kim").await;
    assert!(is_good().await);
    assert_eq!(story.service().api("pulls").await["pulls"][0]["verdict"], "unproved");

    // Code that only moves stays accepted, also through a replay on a newer release.
    story.add_commit(&repository, BRANCH, &[("a.tf", &format!("# Mine.\n{}", release("a", "1")))]).await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["3.2.0"]);
    repository.clone.write("README.md", "Unrelated.");
    story.push(&repository).await;
    story.ask(&repository, thread, "/regrade rebase").await;
    assert_has(&until("- [x] `a.tf:4`").await.body, "switched off. 2 tasks accepted.**");
    assert_kept("3.2.0").await;

    story.add_commit(&repository, BRANCH, &[("a.tf", &release("a", "2"))]).await;
    assert!(until("- [ ] `a.tf:3`").await.is_draft && !is_good().await, "its code has changed");
    forge.edit_pull("infra", Who::Teammate, &ticked(pull().await, "b.tf:3", ' ')).await;
    until(TWO_OPEN).await;
    story.ask(&repository, thread, "/regrade accept all Known\n/regrade unaccept b.tf").await;
    assert_has(&until("- [ ] `b.tf:3`").await.body, "1 place needs a person. 1 task accepted.**");

    // Without the webhook, a rescan finds the tick. Only Gitea cannot say then whose it is.
    story.inbound.lose_everything(true);
    let edited = ticked(pull().await, "b.tf:3", 'x');
    forge.edit_pull("infra", Who::Owner, &Pull { body: edited.body + "\n\nUnheard.", ..edited }).await;
    story.inbound.passed(&["Unheard."]).await;
    story.start().await;
    let is_gitea = forge.config().contains("\"gitea\"");
    let body = pull().await.body;
    assert_has(&body, if is_gitea { "**Not counted:** the forge does not say who" } else { "Accepted by `owner`" });
    assert_eq!((body.matches("- [x]").count(), is_good().await), (2, !is_gitea));
    story.end().await;
}
