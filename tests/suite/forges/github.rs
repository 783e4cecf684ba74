//! What only GitHub has: the App's creation, its installations, and verified commits.

use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::story::*;
use crate::support::stand_in::github::{FORGE_EMAIL, GitHub, Installation, MANIFEST_CODE};
use crate::support::*;

/// The value of the first attribute of that name after `start`.
fn attribute(page: &str, start: &str, name: &str) -> String {
    let rest = page.split_once(start).unwrap().1.split_once(&format!("{name}=\"")).unwrap().1;
    rest.split_once('"').unwrap().0.replace("&#34;", "\"")
}

#[tokio::test]
async fn the_set_up_page_creates_the_app_and_its_installations_are_followed() {
    let forge = GitHub::start(true);
    forge.with(|_, github| github.installations.clear());
    let mut story = Story::new(&forge, "").await;
    story.configure(&format!("kind = \"github\"\n{UNPROVED}"));
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    let get = async |path: &str, token: &str| {
        http().get(format!("{}{path}", story.inbound.url)).bearer_auth(token).send().await.unwrap()
    };
    assert_has(&story.service().page("/").await, "href=\"/setup/acme\"");
    assert_eq!(get("/setup/acme", "wrong").await.status(), 401);
    assert_eq!(get("/setup/acme?organization=a/../b", ADMIN_TOKEN).await.status(), 400);

    let form = get("/setup/acme?organization=acme", ADMIN_TOKEN).await;
    assert_has(
        form.headers()["content-security-policy"].to_str().unwrap(),
        &format!("form-action {};", story.outbound.url),
    );
    let form = form.text().await.unwrap();
    let (action, manifest) =
        (attribute(&form, "method=\"post\"", "action"), attribute(&form, "name=\"manifest\"", "value"));
    let state =
        action.strip_prefix(&format!("{}/organizations/acme/settings/apps/new?state=", story.outbound.url)).unwrap();
    let manifest: Value = serde_json::from_str(&manifest).unwrap();
    let installation = Installation::of("acme");
    assert_eq!(
        (&manifest["default_permissions"], &manifest["default_events"]),
        (&installation.permissions, &installation.events)
    );
    assert_eq!(manifest["hook_attributes"]["url"], story.hook_url());

    let back = manifest["redirect_url"].as_str().unwrap().strip_prefix(&story.inbound.url).unwrap();
    assert_eq!(get(&format!("{back}?code={MANIFEST_CODE}&state=forged"), ADMIN_TOKEN).await.status(), 400);
    assert_eq!(get(&format!("{back}?code=expired&state={state}"), ADMIN_TOKEN).await.status(), 400);
    let done = story.service().page(&format!("{back}?code={MANIFEST_CODE}&state={state}")).await;
    assert_has(&done, "https://github.invalid/github-apps/bot/installations/new");
    assert_eq!(manifest["callback_urls"][0], format!("{}/login/acme/done", story.inbound.url));
    assert_has(&get("/", "wrong").await.text().await.unwrap(), "Log in with GitHub");
    assert_eq!(story.operator.outside("data/apps/acme.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(get("/setup/acme", ADMIN_TOKEN).await.status(), 404, "there is no second App");

    forge.with(|world, github| {
        github.installations.push(installation);
        github.announce(world, "installation", "created");
    });
    let thread = eventually("the first pull request", async || repository.pulls().await.pop()).await.thread();
    story.start().await;
    story.ask(&repository, thread, "/regrade ignore helm 4").await;

    let shows = async |expected: &[&str]| {
        let is_shown = async || {
            let listed = story.service().api("repositories").await;
            listed["repositories"].as_array().unwrap().iter().map(|one| &one["name"]).eq(expected).then_some(())
        };
        eventually(&format!("the dashboard to show {expected:?}"), is_shown).await;
        story.database.settle().await;
    };
    for (is_suspended, action, expected) in [(true, "suspend", &[][..]), (false, "unsuspend", &["acme/infra"])] {
        forge.with(|world, github| {
            github.installations[0].is_suspended = is_suspended;
            github.announce(world, "installation", action);
        });
        shows(expected).await;
    }
    forge.with(|_, github| github.installations.push(Installation::of("acme-labs")));
    for (name, action) in [("acme/infra-old", "renamed"), ("acme-labs/infra", "transferred")] {
        forge.with(|world, github| {
            world.repositories[0].full_name = name.to_owned();
            github.announce(world, "repository", action);
        });
        shows(&[name]).await;
    }
    assert_has(&story.ask(&repository, thread, "/regrade unignore").await, "no longer ignores `hashicorp/helm` 4.x");
    repository.only_pull().await;
    forge.with(|world, github| {
        github.installations.pop();
        github.announce(world, "installation", "deleted");
    });
    shows(&[]).await;
    story.end().await;
}

#[tokio::test]
async fn verified_commits_are_made_by_github_and_overwrite_nobody() {
    let forge = GitHub::start(true);
    let mut story = Story::new(&forge, &format!("verified_commits = true\n{UNPROVED}")).await;
    let project = outdated();
    project.write_script("main.tf", RELEASE.replace('\n', "\r\n"));
    let repository = story.create("infra", project).await;
    story.start().await;
    assert_eq!(repository.at(BRANCH, "log -1 --format=%ce FETCH_HEAD"), FORGE_EMAIL);
    assert_has(&repository.read(BRANCH, "main.tf"), "set = [\r\n");
    assert_has(&repository.at(BRANCH, "ls-tree FETCH_HEAD main.tf"), "100755");

    repository.clone.write("main.tf", RELEASE.replace('2', "3"));
    story.push(&repository).await;
    assert_has(&repository.read(BRANCH, "main.tf"), "value = 3");
    assert_eq!(repository.statuses(BRANCH).await.len(), 1);

    let moving = story.outbound.hold("/api/graphql");
    repository.clone.write("main.tf", RELEASE.replace('2', "4"));
    let main = repository.push("main");
    let held = moving.await.unwrap();
    let theirs = repository.commit_on(BRANCH, &[("notes.md", "Mine.")]);
    drop(held);
    story.dealt_with(&main).await;
    assert_eq!(repository.tip(BRANCH), theirs);
    assert!(!story.outbound.requests().iter().any(|request| request.contains("git-receive-pack")));
    story.end().await;
}

#[tokio::test]
async fn a_new_fingerprint_undoes_nothing_that_people_did() {
    let forge = GitHub::start(true);
    let mut story = Story::new(&forge, UNPROVED).await;
    let project = outdated();
    project.write("main.tf", RELEASE.replace("value", "vaule"));
    let (ticked, drafted) = (story.create("infra-a", project).await, story.create("infra-b", outdated()).await);
    let edited = story.create("infra-c", outdated()).await;
    story.start().await;
    assert!(!drafted.only_pull().await.is_draft);
    story.add_commit(&edited, BRANCH, &[("notes.md", "Mine.")]).await;
    for repository in [&ticked, &drafted, &edited] {
        let pull = repository.only_pull().await;
        let pull = Pull { is_draft: true, body: pull.body.replace("- [ ]", "- [x]"), ..pull };
        forge.edit_pull(repository.name, Who::Teammate, &pull).await;
    }
    let tips = || [&ticked, &drafted, &edited].map(|repository| repository.tip(BRANCH));
    let before = tips();

    story.database.execute("UPDATE runs SET fingerprint = 'earlier ' || fingerprint").await;
    story.database.execute("UPDATE repositories SET scan_key = NULL").await;
    story.start().await;
    assert_eq!(tips(), before);
    assert_has(&ticked.only_pull().await.body, "- [x]");
    assert!(drafted.only_pull().await.is_draft);
    assert_eq!(edited.said(edited.only_pull().await.thread()).await, [""; 0]);
    story.end().await;
}

#[tokio::test]
async fn without_drafts_or_issues_people_are_still_told() {
    let forge = GitHub::start(true);
    let mut story = Story::new(&forge, UNPROVED).await;
    let project = outdated();
    project.write("main.tf", RELEASE.replace("value", "vaule"));
    let repository = story.create("infra", project).await;
    forge.with(|world, github| (github.has_drafts, world.repositories[0].has_issues) = (false, false));
    story.start().await;
    assert_has(&repository.only_pull().await.body, "1 place needs a person.**");

    repository.clone.write(".regrade.toml", "\nmajors = maybe");
    story.push(&repository).await;
    let [status] = <[Status; 1]>::try_from(repository.statuses("main").await).unwrap();
    assert!(!status.is_good && status.description.starts_with(".regrade.toml: line 2: "), "{status:?}");
    story.end().await;
}

#[tokio::test]
async fn a_writer_cannot_use_an_administrators_token_to_push_to_a_protected_branch() {
    let forge = GitHub::start(false);
    forge.with(|_, github| github.is_admin = true);
    let mut story = Story::new(&forge, UNPROVED).await;
    let repository = story.create("infra", outdated()).await;
    story.start().await;
    for (branch, is_pushed) in [("release-2", false), ("feature", true)] {
        let tip = repository.commit_on(branch, &[("versions.tf", &helm("~> 3.0"))]);
        let reply = story.ask(&repository, forge.open_pull("infra", branch).await, "/regrade migrate").await;
        assert_eq!((repository.tip(branch) != tip, !reply.contains("is protected")), (is_pushed, is_pushed), "{reply}");
    }
    story.end().await;
}
