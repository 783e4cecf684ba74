//! Two people in headless Chromium, with real Gitea and real terraform.

use axum::http::Method;
use serde_json::json;

use super::{Visitor, privacy};
use crate::forges::story::*;
use crate::support::browser::{Browser, ENTER, TAB};
use crate::support::gitea::{Gitea, PASSWORD};
use crate::support::*;

/// Applied, and then edited so that its plan replaces, destroys and adds.
fn drifted(dir: &str) -> Project {
    let project = Project::new(&[]);
    project.copy_in("random-with-state/.", dir);
    project.terraform(&format!("-chdir={dir} init"));
    project.terraform(&format!("-chdir={dir} apply -auto-approve"));
    let path = format!("{dir}/main.tf");
    project.write(&path, project.read(&path).replace("length = 2", "length = 3").replace("bucket_suffix", "a_suffix"));
    std::fs::remove_dir_all(project.dir().join(dir).join(".terraform")).unwrap();
    project
}

/// The bot and the owner can read it. The stranger's team has its issues, and not its code.
async fn create_the_private_repository(gitea: &Gitea) {
    let (owner, name) = privacy::REPOSITORY.split_once('/').unwrap();
    gitea.send(Method::POST, "orgs", json!({ "username": owner })).await;
    gitea
        .send(
            Method::POST,
            &format!("orgs/{owner}/repos"),
            json!({ "name": name, "private": true, "default_branch": "main" }),
        )
        .await;
    gitea.send(Method::PUT, &format!("repos/{owner}/{name}/collaborators/bot"), json!({ "permission": "admin" })).await;
    let team =
        json!({ "name": "support", "permission": "read", "units": ["repo.issues"], "includes_all_repositories": true });
    let team = gitea.send(Method::POST, &format!("orgs/{owner}/teams"), team).await;
    gitea.send(Method::PUT, &format!("teams/{}/members/stranger", team["id"]), json!(null)).await;
    let project = drifted(privacy::FOLDER);
    project.write("other/main.tf", requiring(privacy::PROVIDER, "1.0.0"));
    project.commit();
    let url = gitea.url().replace("://", &format!("://owner:{PASSWORD}@"));
    project.git(&format!("push --quiet {url}/{owner}/{name}.git main"));
}

async fn log_in(browser: &Browser, url: &str, who: Who) {
    browser.forget_cookies().await;
    browser.open(url).await;
    browser.click("Log in with Gitea").await;
    browser.fill("user_name", who.login()).await;
    browser.fill("password", &format!("{PASSWORD}{ENTER}")).await;
    browser.click("Authorize Application").await;
    browser.sees("Log out").await;
}

#[tokio::test]
async fn from_the_login_to_a_pull_requests_plan_and_nothing_of_it_for_a_second_person() {
    let gitea = Gitea::start().await;
    let mut story = Story::new(&gitea, "").await;
    let home = story.inbound.url.clone();
    let application =
        json!({ "name": "regrade", "confidential_client": true, "redirect_uris": [format!("{home}/login/acme/done")] });
    let client = gitea.send(Method::POST, "user/applications/oauth2", application).await;
    let (id, secret) = (&client["client_id"], &client["client_secret"]);
    let rest = "[defaults]\nobserve = true\nreviewers = [\"teammate\"]\n[proof]\nlevel = \"plan\"";
    story.configure(&format!("{}client_id = {id}\nclient_secret = {secret}\n{rest}", gitea.config()));
    let pets = story.create("infra-pets", drifted("live")).await;
    let fresh = Project::example("random-with-state");
    fresh.write("new <b>&/main.tf", requiring("hashicorp/random", "3.9.0"));
    let fresh = story.create("infra-fresh", fresh).await;
    create_the_private_repository(&gitea).await;
    let (browser, ()) = tokio::join!(Browser::start(), story.start());

    log_in(&browser, &home, Who::Owner).await;
    let overview = browser.sees("5 root modules in 3 repositories").await;
    for part in ["20% 1 of 5", "Destroys resources Upgrade hashicorp/random 3.1.0 → 3.9.0", "Waits on @teammate"] {
        assert_has(&overview, part);
    }
    browser.errors().await;
    browser.press(TAB).await;
    assert_eq!(browser.evaluate("document.activeElement.textContent").await, "Skip to the content");
    browser.press(ENTER).await;
    assert_eq!(browser.evaluate("document.activeElement.id").await, "content");
    browser.fill("group", "acme").await;
    browser.press(TAB).await;
    browser.press(ENTER).await;
    browser.sees("3 root modules in 2 repositories").await;

    browser.click("hashicorp/random").await;
    browser.sees("The plan replaces or destroys resources").await;
    browser.click("Preview the rollout").await;
    browser.sees("2 in 2 repositories that you can write to").await;
    assert!(pets.pulls().await.is_empty() && pets.tip("regrade/random-3").is_empty(), "a preview opens nothing");
    let push = story.outbound.hold("git-receive-pack");
    browser.tick("acme/infra-pets").await;
    browser.click("Start selected").await;
    let push = push.await.unwrap();
    browser.click("Jobs").await;
    browser.sees("Running Scan").await;
    browser.click("Scan").await;
    assert!(!browser.sees("Pushing regrade/random-3").await.contains("Opening the pull request"));
    drop(push);
    browser.sees("Opening the pull request").await;
    browser.sees("Draft Upgrade").await;
    browser.click("Upgrade hashicorp/random").await;
    let run = browser.sees("Pull request #1").await;
    let plan = "Destroy random_id.bucket_suffix live Replace random_pet.server length live Add random_id.a_suffix live";
    assert_has(&run.replace("Drift: it is planned without the upgrade too ", ""), plan);
    for part in ["Validating live", "Planning live", "+ version = \"~> 3.9.0\""] {
        assert_has(&run, part);
    }
    let run_url = browser.url().await;
    assert_eq!(browser.errors().await, [""; 0]);
    browser.click("Pull request #1").await;
    browser.sees("Do not merge as it is").await;
    story.database.settle().await;
    assert_eq!((pets.pulls().await.len(), fresh.pulls().await.len()), (1, 0));

    let owner = Visitor::with_session(story.service(), &browser.cookie("regrade_session").await);
    assert_eq!(owner.rows("activity", "actor action repository").await, ["owner (acme) start acme/infra-pets"]);
    let source = &owner.rows("findings?group=acme", "url").await[0];
    assert!(source.ends_with("main.tf#L5") || source.contains(".terraform.lock.hcl#L"), "{source}");
    browser.open(source).await;
    browser.sees("hashicorp/random").await;
    assert_eq!(
        owner.post("/api/v1/rollouts/start?provider=hashicorp/random&q=moonshot").await.1,
        r#"{"repositories":1}"#
    );
    story.database.settle().await;
    owner.post("/api/v1/rollouts/pause?provider=hashicorp/random&group=acme-moonshot").await;
    story.database.settle().await;
    scan_every_kind_of_page(&browser, &home, &run_url).await;

    log_in(&browser, &format!("{home}/repositories"), Who::Stranger).await;
    browser.sees("1–2 of 2").await;
    browser.open(&format!("{home}/rollouts/hashicorp/random")).await;
    assert!(!browser.sees("You can only read it").await.contains("Start "));
    let stranger = Visitor::with_session(story.service(), &browser.cookie("regrade_session").await);
    privacy::check(&owner, &stranger).await;
    assert_eq!(stranger.post("/api/v1/rollouts/start?provider=hashicorp/random").await.0, 403);
    browser.click("Log out").await;
    browser.sees("Admin token").await;
    assert_eq!((browser.faults().await, stranger.get("/").await.0), (Vec::new(), 401));
    assert!(!story.database.dump().await.contains(secret.as_str().unwrap()));
    story.end().await;
}

async fn scan_every_kind_of_page(browser: &Browser, home: &str, run_url: &str) {
    let paths = "/ /attention /pulls /providers /providers/hashicorp/random /rollouts/hashicorp/random /causes /repositories \
                 /repositories/1 /modules /findings?repository=1 /runs /jobs /jobs/2 /rules?q=helm /rules/helm/metadata \
                 /activity /runs?q=none /runs?status=none";
    let mut faults = Vec::new();
    for url in paths.split(' ').map(|path| format!("{home}{path}")).chain([run_url.to_owned()]) {
        browser.open(&url).await;
        for (theme, width) in [("dark", 360), ("light", 1280)] {
            browser.look(theme, width).await;
            faults.extend(browser.faults().await.into_iter().map(|fault| format!("{url}, {theme}: {fault}")));
        }
    }
    assert_eq!(faults, [""; 0]);
    browser.evaluate("void document.body.append(document.createElement('input'))").await;
    assert_has(&browser.faults().await.concat(), "label: <input>");
}
