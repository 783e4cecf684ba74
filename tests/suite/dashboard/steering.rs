//! Who may pause what, what "Start all" starts, and logging out.

use super::Visitor;
use super::login::log_in;
use crate::forges::story::*;
use crate::support::stand_in::github::GitHub;
use crate::support::stand_in::gitlab::GitLab;
use crate::support::stand_in::login::{CLIENT_ID, CLIENT_SECRET};
use crate::support::stand_in::{Dialect, StandIn};
use crate::support::*;

const PREVIEW: &str = "/rollouts/hashicorp/helm";

impl Visitor {
    /// Presses a button of `page`, as it was drawn. The button's own name and value are in `fields`.
    async fn press(&self, page: &str, fields: &str) -> u16 {
        let form = page.split_once("<form class=\"steering\"").unwrap().1;
        let mut body = url::form_urlencoded::Serializer::new(String::new());
        for input in form.split("<input type=\"hidden\"").skip(1) {
            let parts: Vec<&str> = input.split('"').collect();
            body.append_pair(parts[1], parts[3]);
        }
        self.send(http().post(format!("{}{PREVIEW}", self.url)).body(format!("{}&{fields}", body.finish()))).await.0
    }

    async fn preview(&self) -> String {
        self.get(PREVIEW).await.1
    }
}

fn with_logins() -> String {
    format!("client_id = {CLIENT_ID:?}\nclient_secret = {CLIENT_SECRET:?}\n{UNPROVED}")
}

#[tokio::test]
async fn start_all_starts_what_the_preview_showed() {
    let forge = GitLab::start();
    let mut story = Story::new(&forge, &format!("{UNPROVED}[defaults]\nobserve = true")).await;
    let shown = story.create("infra-a", outdated()).await;
    let unseen = story.create("infra-b", Project::new(&[("README.md", "")])).await;
    story.start().await;
    let admin = Visitor::admin(story.service());
    let page = admin.preview().await;
    assert_has(&page, ">Start all 1<");
    unseen.clone.write("main.tf", helm("~> 2.17") + RELEASE);
    story.push(&unseen).await;
    assert_eq!(admin.press(&page, "do=start-all").await, 303);
    story.database.settle().await;
    assert_eq!((shown.pulls().await.len(), unseen.pulls().await.len()), (1, 0));
    assert_eq!(admin.rows("rollouts", "status").await, ["pending", "opened"]);

    // Nor does it lift a pause that it did not show, or start another series than the one that it did.
    let page = admin.preview().await;
    assert_eq!(admin.press(&page, "do=pause-all").await, 303);
    assert_eq!(admin.press(&page, "do=start-all").await, 303);
    let page = admin.preview().await;
    assert_has(&page, ">Start all 2 and lift the pause<");
    assert_eq!(admin.press(&page.replace(" 2:3\"", " 2:2\""), "do=start-ticked&repository=2").await, 303);
    assert_eq!(admin.press(&page.replace(" 2:3\"", " two\""), "do=start-all").await, 400);
    story.database.settle().await;
    assert_eq!(admin.rows("rollouts", "status").await, ["paused", "paused"]);
    assert_eq!(admin.press(&page, "do=start-all").await, 303);
    story.database.settle().await;
    assert_eq!(admin.rows("rollouts", "status").await, ["opened", "opened"]);

    // With nothing to open, and for a provider that nothing uses yet, a pause can still be set and lifted.
    assert_has(&admin.preview().await, ">Pause all<");
    assert_eq!(admin.post("/api/v1/rollouts/pause?provider=AWS&group=Acme").await.0, 200);
    assert_eq!(admin.rows("pauses", "provider group").await, ["hashicorp/aws acme"]);
    assert_has(&admin.get("/rollouts/hashicorp/aws").await.1, ">Lift the pause<");
    admin.post("/api/v1/rollouts/start?provider=hashicorp/aws").await;
    assert!(!admin.get("/rollouts/hashicorp/aws").await.1.contains(">Lift the pause<"));
    assert_has(&admin.post("/api/v1/rollouts/pause?provider=a/b/c/d").await.1, "has more parts than");
    story.end().await;
}

#[tokio::test]
async fn a_pause_reaches_as_far_as_the_persons_access_on_github() {
    a_pause_reaches_as_far_as_the_persons_access(&GitHub::start(true)).await;
}

#[tokio::test]
async fn a_pause_reaches_as_far_as_the_persons_access_on_gitlab() {
    a_pause_reaches_as_far_as_the_persons_access(&GitLab::start()).await;
}

async fn a_pause_reaches_as_far_as_the_persons_access<D: Dialect>(forge: &StandIn<D>) {
    let mut story = Story::new(forge, &with_logins()).await;
    let empty = || Project::new(&[("README.md", "")]);
    let (own, read) = (story.create("infra-own", empty()).await, story.create("infra-read", empty()).await);
    forge.with(|world, _| world.person.roles = [(0, 30), (1, 20), (2, 30), (3, 10), (4, 10)].into());
    story.start().await;
    let person = log_in(story.service(), "/", str::to_owned).await.unwrap().0;
    let admin = Visitor::admin(story.service());
    assert_eq!(person.press(&person.preview().await, "do=pause-all").await, 303);
    for repository in [&own, &read] {
        repository.clone.write("main.tf", helm("~> 2.17") + RELEASE);
        story.push(repository).await;
    }
    let later_own = story.create("infra-later-own", outdated()).await;
    let later_other = story.create("infra-later-other", outdated()).await;
    story.start().await;
    let mut opened = Vec::new();
    for repository in [&own, &read, &later_own, &later_other] {
        opened.push(repository.pulls().await.len());
    }
    assert_eq!(opened, [0, 1, 0, 1]);

    // They lift the admin token's pause only where they may write, and do not see one that is set elsewhere.
    admin.post("/api/v1/rollouts/pause?provider=hashicorp/helm").await;
    admin.post("/api/v1/rollouts/pause?provider=hashicorp/helm&group=moonshot").await;
    assert_eq!(person.rows("pauses", "actor").await, ["teammate (acme)", "admin token"]);
    story.database.execute("UPDATE sessions SET checked_at = now() - interval '11 minutes'").await;
    let page = person.preview().await;
    assert!(!page.contains("moonshot"));
    assert_eq!(person.press(&page, "do=start-all").await, 303);
    let last = story.create("infra-last", outdated()).await;
    story.start().await;
    assert_eq!((own.pulls().await.len(), later_own.pulls().await.len(), last.pulls().await.len()), (1, 1, 0));
    assert_eq!(admin.rows("rollouts?status=paused", "repository_id").await.len(), 3);
    assert_eq!(admin.rows("pauses", "actor").await, ["admin token", "admin token"]);
    story.end().await;
}

#[tokio::test]
async fn while_the_forge_is_down_people_can_pause_and_log_out_and_learn_no_name() {
    let forge = GitHub::start(true);
    let mut story = Story::new(&forge, &format!("{}[defaults]\nobserve = true", with_logins())).await;
    story.create("infra", outdated()).await;
    forge.with(|world, _| world.person.roles = [(0, 30)].into());
    story.start().await;
    let person = log_in(story.service(), "/", str::to_owned).await.unwrap().0;
    let other = log_in(story.service(), "/", str::to_owned).await.unwrap().0;
    let token = person.json("session").await["csrf_token"].as_str().unwrap().to_owned();
    let page = person.preview().await;
    story.outbound.lose_everything(true);
    let log_out = |token: &str| http().post(format!("{}/logout", person.url)).body(format!("csrf={token}"));

    story.database.execute("UPDATE sessions SET checked_at = now() - interval '3 minutes'").await;
    assert_eq!(person.press(&page, "do=pause-all").await, 303);
    assert_eq!(person.press(&page, "do=start-all").await, 502);

    story.database.execute("UPDATE sessions SET checked_at = now() - interval '11 minutes'").await;
    assert_eq!(person.press(&page, "do=pause-all").await, 502);
    for path in ["/", "/api/v1/repositories"] {
        let (status, text) = person.get(path).await;
        assert!(status == 502 && !text.contains("GET /"), "the forge's error may name others: {text}");
    }
    assert_has(&person.get("/").await.1, "Log out");
    let seen = story.outbound.requests().len();
    assert_eq!(person.send(log_out(&token).header("sec-fetch-site", "cross-site")).await.0, 403);
    assert_eq!(person.send(log_out(&token)).await.0, 303);
    assert_eq!(person.send(log_out(&token)).await.0, 303, "a second press is no error");
    // From a page that an earlier session left open.
    assert_eq!(other.send(log_out(&token).header("sec-fetch-site", "same-origin")).await.0, 303);
    assert!(!story.outbound.requests()[seen..].iter().any(|request| request.contains("/user")));
    assert_eq!((story.database.count("sessions").await, person.get("/").await.0), (0, 401));
    story.end().await;
}
