//! Who is obeyed, and the commands that open, hold back and release regrade's own pull requests.

use super::story::*;
use crate::support::*;

on_every_forge!(
    only_a_writers_own_words_are_obeyed,
    upgrades_are_opened_and_ignored_on_request,
    a_first_stage_is_applied_before_its_bump
);

const OBSERVING: &str = "[proof]\nlevel = \"none\"\n[defaults]\nobserve = true\n";

async fn only_a_writers_own_words_are_obeyed(forge: &impl TestForge) {
    let mut story = Story::new(forge, OBSERVING).await;
    let repository = story.create("infra", outdated()).await;
    let issue = forge.open_issue("infra").await;
    // These come before regrade knows the repository.
    let early = forge.comment("infra", issue, Who::Teammate, "/regrade rebase").await;
    let early_issue = forge.open_with("infra", Who::Teammate, "", "Hello.\n\n/regrade upgrade aws").await;
    story.start().await;
    assert_has(&story.reply_to(&repository, issue, early).await, "That is for regrade's own pull requests.");
    assert_has(&repository.said(early_issue).await.concat(), "No module here uses a provider called `aws`");

    repository.commit_on("mine", &[("README.md", "Mine.")]);
    for (who, branch, answer) in [
        (Who::Teammate, "", "| Comment |"),
        (Who::Stranger, "", "only from people with"),
        (Who::Owner, "mine", "| Comment |"),
    ] {
        let thread = forge.open_with("infra", who, branch, "A password: hunter1\n\n/regrade help").await;
        assert_has(&eventually("an answer", async || repository.said(thread).await.pop()).await, answer);
    }

    for _ in 0..2 {
        let id = forge.comment("infra", issue, Who::Stranger, "/regrade upgrade").await;
        eventually("the refusal", async || forge.reactions("infra", id).await.pop().filter(|name| name == "confused"))
            .await;
        story.database.settle().await;
    }
    let [_, refusal] = <[String; 2]>::try_from(repository.said(issue).await).unwrap();
    assert_has(&refusal, "only from people with write access");

    let quoted = "> /regrade upgrade\n\n```\n/regrade upgrade\n```\n\nA password: hunter2";
    forge.comment("infra", issue, Who::Owner, quoted).await;
    forge.comment("infra", issue, Who::Bot, "/regrade upgrade helm").await;
    let edited = forge.comment("infra", issue, Who::Owner, "Later.").await;
    // Forges give times to the second.
    tokio::time::sleep(std::time::Duration::from_millis(1_100)).await;
    forge.edit_comment("infra", edited, "/regrade upgrade helm 3.1.2").await;
    for part in ["hunter2", "upgrade helm\"", "helm 3.1.2"] {
        story.inbound.passed(&[part]).await;
    }

    assert_has(
        &story.ask(&repository, issue, "A password: hunter3\r\n\r\n/Regrade HELP\r\n").await,
        "| `/regrade rebase` |",
    );
    assert_has(&story.ask(&repository, issue, "/regrade upgarde helm").await, "Did you mean `/regrade upgrade helm`?");
    let answers = story.ask(&repository, issue, "/regrade explain helm/set-lists\n/regrade explain set-list").await;
    for part in ["are now lists of objects", "```diff\n", "+   set = [", "Did you mean `helm/set-lists`?"] {
        assert_has(&answers, part);
    }

    // With the webhook down, the sweep finds the one comment that was missed, and obeys none of the others.
    story.inbound.lose_everything(true);
    let missed = forge.comment("infra", issue, Who::Teammate, "/regrade plan").await;
    story.inbound.passed(&["\"/regrade plan\""]).await;
    story.inbound.lose_everything(false);
    story.start().await;
    assert_has(&story.reply_to(&repository, issue, missed).await, "That is for pull requests.");
    let said = repository.said(issue).await;
    assert_has(&said.concat(), &format!("reply to {edited} -->\nregrade saw this only now, and does not obey it"));
    assert_eq!(said.len(), 8, "the refusal, the planted comment and six replies");
    assert!(!story.database.dump().await.contains("hunter"));

    // A new database finds the replies, and does nothing twice.
    story.database.execute("DELETE FROM repositories").await;
    story.start().await;
    assert_eq!(story.database.count("attempts WHERE job->>'kind' = 'obey'").await, 0);
    assert_eq!((repository.said(issue).await, repository.open_branches().await), (said, vec!["mine".to_owned()]));
    story.end().await;
}

async fn upgrades_are_opened_and_ignored_on_request(forge: &impl TestForge) {
    let mut story = Story::new(forge, OBSERVING).await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.0.2", "3.1.2"]);
    let code = format!("{}{RELEASE}", helm("2.17.0"));
    let merged_too_soon = format!("{}{RELEASE}", helm("3.1.2"));
    let repository = story.create("infra", Project::new(&[("envs/a/main.tf", &code), ("envs/b/main.tf", &code)])).await;
    let issue = forge.open_issue("infra").await;
    story.start().await;
    assert_eq!(repository.clone.git("ls-remote origin regrade/*"), "");
    let dashboard = story.service().page("/runs").await;
    assert_has(&dashboard, "Upgrade hashicorp/helm 2.17.0 → 3.1.2");
    assert_has(&dashboard, "regrade is only observing");

    let mistakes = story
        .ask(
            &repository,
            issue,
            "/regrade upgrade hlem\n/regrade upgrade helm 9\n/regrade upgrade --dir nowhere\n/regrade rebase",
        )
        .await;
    for part in [
        "Did you mean `helm`?",
        "There is no release `hashicorp/helm` 9",
        "no module in `nowhere`",
        "regrade's own pull requests",
    ] {
        assert_has(&mistakes, part);
    }

    let reply = story.ask(&repository, issue, "/regrade upgrade helm 3.0.2 --dir envs/a").await;
    assert_has(&reply, "Opened [Upgrade hashicorp/helm 2.17.0 → 3.0.2 in envs/a](http");
    let narrow = repository.only_pull().await;
    assert_eq!(
        (narrow.branch.as_str(), narrow.is_open),
        ("regrade/helm-3--envs-a", true),
        "the scan that follows keeps it"
    );
    assert_eq!(repository.at(&narrow.branch, "diff --name-only main FETCH_HEAD"), "envs/a/main.tf");
    assert_has(
        &story.ask(&repository, narrow.thread(), "/regrade upgrade 3.1 --dir envs/a").await,
        "Rebuilt [Upgrade hashicorp/helm 2.17.0 → 3.1.2",
    );
    assert_has(
        &story.ask(&repository, narrow.thread(), "/regrade ignore").await,
        "ignores `hashicorp/helm` 3.x up to 3.1.2",
    );
    assert!(repository.open_branches().await.is_empty());

    story.operator.use_dummy_mirror("hashicorp/helm", &["3.2.0"]);
    repository.clone.write(".regrade.toml", "observe = false\n");
    story.push(&repository).await;
    let whole = repository.newest_pull().await;
    assert_eq!((whole.branch.as_str(), whole.title.as_str()), (BRANCH, "Upgrade hashicorp/helm 2.17.0 → 3.2.0"));

    story.ask(&repository, whole.thread(), "/regrade ignore major").await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["3.3.0", "2.18.0"]);
    story.start().await;
    assert_eq!(repository.open_branches().await, ["regrade/helm-2"], "it is remembered across a restart");
    story.ask(&repository, issue, "/regrade ignore helm").await;
    assert_has(&story.ask(&repository, issue, "/regrade upgrade").await, "Nothing is due.");
    assert!(repository.open_branches().await.is_empty());
    assert_has(&story.ask(&repository, issue, "/regrade unignore").await, "no longer ignores `hashicorp/helm`; ");
    assert_eq!(repository.open_branches().await, [BRANCH]);

    assert_has(
        &story.ask(&repository, issue, "/regrade migrate helm").await,
        "nothing to rewrite on the versions in use",
    );
    repository.clone.write(".regrade.toml", "majors = false\nminors = false\n");
    repository.clone.write("envs/b/main.tf", merged_too_soon);
    story.push(&repository).await;
    assert_has(
        &story.ask(&repository, issue, "/regrade migrate helm/set-lists").await,
        "Opened [Apply helm/set-lists in envs/b]",
    );
    assert_eq!(repository.open_branches().await, ["regrade/helm-3--set-lists"]);
    let repaired = repository.read("regrade/helm-3--set-lists", "envs/b/main.tf");
    assert!(repaired.contains("set = [") && repaired.contains("\"3.1.2\""), "{repaired}");
    story.end().await;
}

async fn a_first_stage_is_applied_before_its_bump(forge: &impl TestForge) {
    let mut story = Story::new(forge, &format!("{UNPROVED}[defaults]\ncleanup = false")).await;
    story.operator.use_dummy_mirror("hashicorp/google", &["1.20.0", "2.20.3"]);
    let code = "provider \"google\" {\n  version = \"~> 1.20\"\n}\n\n\
        resource \"google_compute_disk\" \"data\" {\n  name                    = \"data\"\n  disk_encryption_key_raw = \"${var.key}\"\n}\n";
    let repository = story.create("infra", Project::new(&[("a/main.tf", code)])).await;
    story.start().await;
    let first = repository.only_pull().await;
    assert_eq!(
        (first.branch.as_str(), first.title.as_str()),
        ("regrade/google-2-first", "Prepare for hashicorp/google 2 in a")
    );
    assert_has(&repository.read(&first.branch, "a/main.tf"), "~> 1.20");
    assert_has(&first.body, "`/regrade applied`");
    assert_has(&story.ask(&repository, first.thread(), "/regrade applied").await, "This is not merged.");

    story.merge(&repository, first.thread()).await;
    assert!(repository.open_branches().await.is_empty(), "merged is not applied");
    assert_has(&story.ask(&repository, first.thread(), "/regrade upgrade google").await, "applied");
    assert!(repository.open_branches().await.is_empty());

    let reply = story.ask(&repository, first.thread(), "/regrade applied").await;
    assert_has(&reply, "is applied in `a`.\n\nOpened [Upgrade hashicorp/google");
    assert_has(&repository.read("regrade/google-2", "a/main.tf"), "~> 2.20");

    // The word was about `a`. Another root that has got as far needs its own.
    repository.clone.write("b/main.tf", repository.clone.read("a/main.tf"));
    story.push(&repository).await;
    assert_eq!(repository.open_branches().await, ["regrade/google-2"]);
    assert_eq!(repository.at("regrade/google-2", "diff --name-only FETCH_HEAD^ FETCH_HEAD"), "a/main.tf");

    // On somebody's bump, a `first` rule would come too late.
    repository.clone.write("c/main.tf", code);
    repository.clone.write(".regrade.toml", "observe = true\n");
    story.push(&repository).await;
    let tip = repository.commit_on("renovate/google", &[("c/main.tf", &code.replace("1.20", "2.20"))]);
    let reply = story.ask(&repository, forge.open_pull("infra", "renovate/google").await, "/regrade migrate").await;
    assert_has(&reply, "- `c/main.tf:7`");
    assert_eq!(repository.tip("renovate/google"), tip);
    story.end().await;
}
