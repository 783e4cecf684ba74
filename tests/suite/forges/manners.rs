//! What regrade does, and never does, to its own branches and pull requests.

use super::story::*;
use crate::support::*;

on_every_forge!(
    a_branch_is_rebuilt_only_when_it_must_be,
    a_persons_commit_is_never_lost,
    what_is_closed_and_what_stays_so
);

async fn a_branch_is_rebuilt_only_when_it_must_be(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.1.2"]);
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    let (pull, mut tip) = (repository.only_pull().await, repository.tip(BRANCH));
    let mut has_moved = || std::mem::replace(&mut tip, repository.tip(BRANCH)) != tip;
    let is_on_main = || repository.at(BRANCH, "rev-parse FETCH_HEAD^") == repository.tip("main");
    assert_eq!(
        repository.statuses(BRANCH).await,
        [Status { is_good: true, is_pending: false, description: "Not proved: proof is switched off.".into() }]
    );

    repository.clone.write("README.md", "Unrelated.");
    story.push(&repository).await;
    assert!(!has_moved());
    assert_has(&story.ask(&repository, pull.thread(), "/regrade rebase").await, "Rebuilt [");
    assert!(has_moved() && is_on_main());
    assert_has(&story.ask(&repository, pull.thread(), "/regrade rebase").await, "is up to date.");
    assert!(!has_moved());

    // The commit that the branch is on is replaced, so the two now conflict over the README.
    repository.clone.git("reset --quiet --hard HEAD^");
    repository.clone.write("README.md", "Rewritten.");
    story.push(&repository).await;
    assert!(has_moved() && is_on_main());

    repository.clone.write("main.tf", RELEASE.replace('2', "3"));
    story.push(&repository).await;
    assert!(has_moved() && is_on_main(), "its own files changed");

    story.operator.use_dummy_mirror("hashicorp/helm", &["3.2.0"]);
    story.start().await;
    assert!(has_moved(), "its target changed");
    assert_has(&repository.only_pull().await.title, "3.2.0");
    assert_eq!((repository.statuses(BRANCH).await.len(), repository.said(pull.thread()).await.len()), (1, 2));

    // A cron job may have a new database each time.
    story.database.execute("DELETE FROM repositories").await;
    story.start().await;
    assert!(!has_moved());
    assert_eq!((repository.statuses(BRANCH).await.len(), repository.pulls().await.len()), (1, 1));
    story.end().await;
}

async fn a_persons_commit_is_never_lost(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.1.2"]);
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    let thread = repository.only_pull().await.thread();

    // It lands after the job has looked at the branch, just before the job pushes.
    let pushing = story.outbound.hold("git-receive-pack");
    repository.clone.write("main.tf", RELEASE.replace('2', "3"));
    let main = repository.push("main");
    let held = pushing.await.unwrap();
    let theirs = repository.commit_on(BRANCH, &[("notes.md", "Mine.")]);
    let question = forge.comment("infra", thread, Who::Teammate, "/regrade help").await;
    assert_has(&story.first_reply(&repository, thread, question).await, "| Comment |");
    drop(held);
    story.dealt_with(&main).await;
    let notice = async || {
        let notices = repository.said(thread).await.into_iter().filter(|body| body.contains("regrade: notice"));
        let [notice] = <[String; 1]>::try_from(notices.collect::<Vec<_>>()).unwrap();
        notice
    };
    let commits = || {
        let format = "log --reverse --format=%an:%s main..FETCH_HEAD";
        repository.at(BRANCH, format).lines().skip(1).map(str::to_owned).collect::<Vec<_>>()
    };
    let on_branch = |commands: &[&str]| {
        repository.at(BRANCH, "checkout --quiet --detach FETCH_HEAD");
        commands.iter().for_each(|command| _ = repository.clone.git(command));
        repository.clone.git(&format!("push --quiet --force origin HEAD:{BRANCH}"));
        repository.clone.git("checkout --quiet main");
        repository.tip(BRANCH)
    };
    assert_has(&notice().await, &format!("replayed 1 commit on top. Before, the branch was at `{theirs}`"));
    assert_eq!((repository.at(BRANCH, "rev-parse FETCH_HEAD~2"), commits()), (main, vec!["Tester:Change".to_owned()]));
    assert_eq!(repository.read(BRANCH, "notes.md"), "Mine.");
    let status = repository.statuses(BRANCH).await.pop().unwrap();
    assert!(status.is_good && !repository.only_pull().await.body.contains("Not proved yet"), "{status:?}");

    // "Update branch" adds a merge, and a bot follows. A person amends the second of its commits.
    repository.clone.write(".regrade.toml", "replay_commits = false\nbot_authors = [\"Docs@acme.invalid\"]");
    story.push(&repository).await;
    repository.clone.write("README.md", "Generated.");
    repository.clone.write("GUIDE.md", "Generated, and mended.");
    let commit = "commit --quiet -m Change --author=Docs<docs@acme.invalid>";
    let by_bot = format!("-c user.email=docs@acme.invalid {commit}");
    let amended = on_branch(&["merge --quiet --no-edit main", "add README.md", &by_bot, "add GUIDE.md", commit]);
    story.inbound.passed(&[&amended, "\"action\""]).await;
    story.database.settle().await;
    repository.clone.write("README.md", "Ours.");
    story.push(&repository).await;
    assert_has(&notice().await, "`replay_commits` is off");
    assert_eq!(repository.tip(BRANCH), amended);
    assert_has(&story.ask(&repository, thread, "/regrade rebase").await, "by a listed bot, because of a conflict");
    assert_eq!(commits(), ["Tester:Change", "Docs:Change"]);

    repository.clone.write(".regrade.toml", "bot_authors = [\"docs@acme.invalid\"]");
    repository.clone.write("GUIDE.md", "Ours.");
    let theirs = repository.tip(BRANCH);
    story.push(&repository).await;
    let conflict =
        format!("the commit `{theirs:.7}` (`Change`) conflicts with the new base or the new upgrade, in `GUIDE.md`");
    assert_has(&notice().await, &conflict);
    assert_has(&story.ask(&repository, thread, "/regrade rebase").await, &conflict);
    assert_eq!(repository.tip(BRANCH), theirs);

    let resolved = on_branch(&["merge --quiet --no-edit -X ours main"]);
    story.inbound.passed(&[&resolved, "\"action\""]).await;
    story.database.settle().await;
    assert_has(&story.ask(&repository, thread, "/regrade rebase").await, "has changes of its own");
    assert_eq!(repository.tip(BRANCH), resolved);

    // `recreate` is no leave to drop what comes after it.
    let pushing = story.outbound.hold("git-receive-pack");
    let id = forge.comment("infra", thread, Who::Teammate, "/regrade recreate").await;
    let held = pushing.await.unwrap();
    let later = repository.commit_on(BRANCH, &[("notes.md", "Mine too.")]);
    drop(held);
    assert_has(&story.reply_to(&repository, thread, id).await, "nothing was dropped");
    assert_eq!(repository.tip(BRANCH), later);

    assert_has(&story.ask(&repository, thread, "/regrade recreate").await, &format!("the branch was at `{later}`"));
    assert_eq!(repository.at(BRANCH, "diff --name-only main FETCH_HEAD"), "main.tf\nversions.tf");

    // An amended commit keeps regrade's name and message, and is a person's work all the same.
    repository.at(BRANCH, "checkout --quiet --detach FETCH_HEAD");
    repository.clone.write("main.tf", "# Mine.\n");
    repository
        .clone
        .git("-c user.name=regrade -c user.email=bot@regrade.invalid commit --quiet --all --amend --no-edit");
    repository.clone.git(&format!("push --quiet --force origin HEAD:{BRANCH}"));
    repository.clone.git("checkout --quiet main");
    assert_has(&story.ask(&repository, thread, "/regrade rebase").await, "regrade's commit was amended");
    repository.clone.write(".regrade.toml", "skip_providers = [\"helm\"]");
    story.push(&repository).await;
    assert_eq!(repository.read(BRANCH, "main.tf"), "# Mine.");
    assert!(repository.only_pull().await.is_open, "it is obsolete, but not regrade's to close");
    story.end().await;
}

async fn what_is_closed_and_what_stays_so(forge: &impl TestForge) {
    let mut story = Story::new(forge, UNPROVED).await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["2.17.0", "3.1.2"]);
    let repository =
        story.create("infra", Project::new(&[("versions.tf", &helm("2.17.0")), ("main.tf", RELEASE)])).await;
    story.start().await;
    let first = repository.only_pull().await;

    repository.clone.write("versions.tf", "terraform {{");
    repository.clone.write("main.tf", "resource {{");
    story.push(&repository).await;
    assert!(repository.only_pull().await.is_open, "code that does not parse has not been upgraded");

    // A listed bot's commit does not keep it open.
    story.add_commit(&repository, BRANCH, &[("README.md", "Generated.")]).await;
    repository.clone.git("checkout HEAD^ -- .");
    repository.clone.write(".regrade.toml", "majors = false\nbot_authors = [\"tester@regrade.invalid\"]");
    story.push(&repository).await;
    let closed = repository.only_pull().await;
    assert_eq!(
        (closed.is_open, closed.title, repository.tip(BRANCH)),
        (false, format!("{} (obsolete)", first.title), String::new())
    );
    assert_has(&repository.said(first.thread()).await.concat(), "no longer due");
    assert_has(&repository.said(first.thread()).await.concat(), "Closing it ignores nothing");

    repository.clone.write(".regrade.toml", "");
    story.push(&repository).await;
    let second = repository.newest_pull().await;
    assert!(second.is_open && second.number != first.number, "what regrade closed may come back");

    forge.set_open("infra", second.thread(), false).await;
    repository.clone.git(&format!("push --quiet origin :{BRANCH}"));
    repository.clone.write("main.tf", RELEASE.replace('2', "4"));
    story.push(&repository).await;
    let said = repository.said(second.thread()).await.concat();
    assert_has(&said, "does not propose this upgrade to `hashicorp/helm` 3.x again");
    assert_has(&said, "To undo that, reopen this pull request, or comment `/regrade upgrade` on it.");
    let issue = forge.open_issue("infra").await;
    assert_has(&story.ask(&repository, issue, "/regrade upgrade").await, "was closed, and stays so");
    assert_eq!((repository.pulls().await.len(), repository.tip(BRANCH)), (2, String::new()));

    assert_has(&story.ask(&repository, issue, "/regrade upgrade helm").await, "Opened [");
    let third = repository.newest_pull().await;
    let theirs = repository.commit_on(BRANCH, &[("notes.md", "Mine.")]);
    story.inbound.passed(&[&theirs, "_request\""]).await;
    story.merge(&repository, third.thread()).await;
    story.operator.use_dummy_mirror("hashicorp/helm", &["3.2.0"]);
    // The forge goes down between the push and the pull request, so the retry finds only the merged one.
    let pushing = story.outbound.hold("/git-receive-pack");
    let main = repository.push("main");
    let held = pushing.await.unwrap();
    story.outbound.lose_everything(true);
    drop(held);
    eventually("the outage", async || story.service().log().contains("cannot open the pull request").then_some(()))
        .await;
    story.outbound.lose_everything(false);
    story.dealt_with(&main).await;
    assert_eq!(repository.open_branches().await, [BRANCH], "a merged branch that was left behind blocks nothing");

    story.operator.use_dummy_mirror("hashicorp/helm", &["4.0.0"]);
    story.start().await;
    assert_eq!(repository.open_branches().await, ["regrade/helm-4"]);

    // Closing minors skips those releases only, wherever they would go next.
    story.operator.use_dummy_mirror("hashicorp/null", &["3.1.0", "3.2.0"]);
    repository.clone.write(".regrade.toml", "majors = false");
    repository.clone.write("null/main.tf", requiring("hashicorp/null", "3.1.0"));
    story.push(&repository).await;
    let close = async |story: &Story<'_, _>| {
        let pull = repository.newest_pull().await;
        forge.set_open("infra", pull.thread(), false).await;
        let said = eventually("an answer", async || repository.said(pull.thread()).await.pop()).await;
        story.database.settle().await;
        assert!(repository.open_branches().await.is_empty() && !repository.tip(&pull.branch).is_empty());
        (pull, said)
    };
    let (minors, said) = close(&story).await;
    assert_has(&said, "skips `hashicorp/helm` 3.2.0, `hashicorp/null` 3.2.0 in these root modules");
    assert_has(&story.ask(&repository, minors.thread(), "/regrade upgrade").await, "Opened [");
    forge.set_open("infra", close(&story).await.0.thread(), true).await;
    story.push(&repository).await;
    assert_eq!(repository.open_branches().await, [minors.branch], "reopening undoes it too");
    close(&story).await;
    for release in ["3.2.1", "3.2.2"] {
        story.operator.use_dummy_mirror("hashicorp/null", &[release]);
        story.push(&repository).await;
        assert_eq!(repository.open_branches().await, ["regrade/null-3"]);
        assert_has(&close(&story).await.1, &format!("skips `hashicorp/null` {release} in"));
    }
    story.end().await;
}
