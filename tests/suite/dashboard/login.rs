//! Logging in through the stand-ins for GitHub and GitLab, and acting with what they grant. `walk` has real Gitea.

use super::Visitor;
use crate::forges::story::*;
use crate::support::stand_in::github::GitHub;
use crate::support::stand_in::gitlab::GitLab;
use crate::support::stand_in::login::{CLIENT_ID, CLIENT_SECRET, PERSONS_TOKEN};
use crate::support::stand_in::{Dialect, StandIn};
use crate::support::*;

const START: &str = "/api/v1/rollouts/start?provider=hashicorp/helm";

#[tokio::test]
async fn through_a_github_app() {
    people_see_and_do_what_their_forge_allows(&GitHub::start(true), "/blob/").await;
}

#[tokio::test]
async fn through_github_beside_a_token() {
    people_see_and_do_what_their_forge_allows(&GitHub::start(false), "/blob/").await;
}

#[tokio::test]
async fn through_gitlab() {
    people_see_and_do_what_their_forge_allows(&GitLab::start(), "/-/blob/").await;
}

/// Goes to the forge and back, as a browser would. Returns the session and where it is sent, or the page's complaint.
pub async fn log_in(service: &Service, next: &str, tamper: fn(&str) -> String) -> Result<(Visitor, String), String> {
    let header = |response: &reqwest::Response, name: &str| response.headers()[name].to_str().unwrap().to_owned();
    let away = http().get(format!("{}/login/acme", service.url)).query(&[("next", next)]).send().await.unwrap();
    let back = header(&http().get(header(&away, "location")).send().await.unwrap(), "location");
    let errand = header(&away, "set-cookie");
    let done = http().get(tamper(&back)).header("cookie", errand.split(';').next().unwrap()).send().await.unwrap();
    let cookies = done.headers().get_all("set-cookie").iter().map(|cookie| cookie.to_str().unwrap());
    match cookies.filter_map(|cookie| cookie.strip_prefix("regrade_session=")?.split_once(';')).next() {
        Some((session, _)) => Ok((Visitor::with_session(service, session), header(&done, "location"))),
        None => Err(done.text().await.unwrap()),
    }
}

async fn people_see_and_do_what_their_forge_allows<D: Dialect>(forge: &StandIn<D>, source_path: &str) {
    let client = format!("client_id = {CLIENT_ID:?}\nclient_secret = {CLIENT_SECRET:?}");
    let mut story =
        Story::new(forge, &format!("{client}\n{UNPROVED}[defaults]\nobserve = true\n[limits]\nhourly = 1")).await;
    let mut repositories = Vec::new();
    for name in ["infra-a", "infra-b", "infra-read", "infra-guest"] {
        repositories.push(story.create(name, outdated()).await);
    }
    story.start().await;
    let (service, admin) = (story.service(), Visitor::admin(story.service()));
    let complaint = async |tamper| log_in(service, "/", tamper).await.err().unwrap();
    assert_has(&complaint(str::to_owned).await, "teammate can read none of the repositories");
    forge.with(|world, _| world.person.roles = [(0, 30), (1, 30), (2, 20), (3, 10)].into());
    assert_has(&complaint(|url| url.replace("state=", "state=x")).await, "not started in this browser");
    assert_has(&complaint(|url| url.replace("code=", "code=x")).await, "it refused the code");
    assert_has(&complaint(|url| url.replace("code=", "error=access_denied&x=")).await, "failed: access_denied");
    assert_eq!(log_in(service, "//elsewhere.invalid", str::to_owned).await.unwrap().1, "/");
    let (person, next) = log_in(service, "/runs?q=a", str::to_owned).await.unwrap();
    assert_eq!(next, "/runs?q=a");
    assert_eq!(person.rows("repositories", "id can_write").await, ["1 true", "2 true", "3 false"]);
    assert_eq!(
        (person.rows("totals", "roots").await, admin.rows("totals", "roots").await),
        (vec!["3".into()], vec!["4".into()])
    );
    let line = format!("/infra-a{source_path}{}/main.tf#L5", repositories[0].tip("main"));
    assert_has(&person.rows("findings", "url").await.concat(), &line);

    // Neither a form nor the API acts without the session's token, or for another site.
    let token = person.json("session").await["csrf_token"].as_str().unwrap().to_owned();
    let post = |path: &str, body: String| http().post(format!("{}{path}", service.url)).body(body);
    let form = |token: &str| post("/rollouts/hashicorp/helm", format!("csrf={token}&do=start-all"));
    for request in [
        post(START, "".into()),
        post("/logout", "".into()),
        form("wrong"),
        form(&token).header("sec-fetch-site", "cross-site"),
    ] {
        assert_eq!(person.send(request).await.0, 403);
    }
    assert_eq!(person.send(post("/rollouts/hashicorp/helm", format!("csrf={token}&do=start-ticked"))).await.0, 400);
    assert_eq!(person.post(&format!("{START}&repository=1&repository=3")).await.0, 403);
    assert_eq!(person.post(&format!("{START}&repository=1&repository=4")).await.0, 404);
    assert_eq!(story.database.count("rollouts").await, 0);

    // The hourly limit paces it, and a pause holds even when there is room again.
    let statuses = async || {
        story.database.settle().await;
        let mut statuses = admin.rows("rollouts", "status").await;
        statuses.sort();
        statuses.join(" ")
    };
    assert_has(&person.get("/rollouts/hashicorp/helm").await.1, "That makes it 1 hour or more.");
    assert_eq!(person.send(form(&token)).await.0, 303);
    assert_eq!(statuses().await, "opened pending pending running");
    assert_has(&admin.rows("causes", "cause").await.concat(), "the organisation may get 1 pull request an hour");
    story.database.execute("UPDATE pulls SET opened_at = opened_at - interval '61 minutes'").await;
    assert_eq!(person.post(&START.replace("start", "pause")).await.1, r#"{"repositories":2}"#);
    assert_eq!(statuses().await, "paused paused pending pending");
    person.post(START).await;
    assert_eq!(statuses().await, "opened opened pending pending");
    for (repository, count) in repositories.iter().zip([1, 1, 0, 0]) {
        assert_eq!(repository.pulls().await.len(), count);
    }
    let recorded =
        ["start", "start", "pause", "pause", "start", "start"].map(|action| format!("teammate (acme) {action}"));
    assert_eq!(admin.rows("activity", "actor action").await, recorded);
    story.merge(&repositories[0], repositories[0].only_pull().await.thread()).await;
    assert_eq!(person.rows("trend", "current roots").await, ["1 3"]);
    assert_eq!(story.database.count("rollouts").await, 1, "a rollout ends where it is through");
    forge.set_open("infra-b", repositories[1].only_pull().await.thread(), false).await;
    let is_ignored = async || person.rows("usages?state=ignored", "repository_id causes").await.pop();
    assert_eq!(eventually("the closing", is_ignored).await, r#"2 ["Its pull request was closed"]"#);

    // What the forge takes away is gone: before an action, soon after a page, and with the token.
    let age = "UPDATE sessions SET checked_at = now() - interval '3 minutes', asked_at = now() - interval '3 minutes'";
    forge.with(|world, _| world.person.roles.insert(1, 20));
    story.database.execute(age).await;
    assert_eq!(
        person.send(post(&format!("{START}&repository=2"), "".into()).header("x-csrf-token", &token)).await.0,
        403
    );
    forge.with(|world, _| world.person.roles.remove(&1));
    story.database.execute(age).await;
    eventually("access to end", async || (person.get("/repositories/2").await.0 == 404).then_some(())).await;
    let kept = story.database.dump().await + &service.log();
    for secret in
        [PERSONS_TOKEN, &hex::encode(PERSONS_TOKEN), CLIENT_SECRET, person.header.1.rsplit('=').next().unwrap()]
    {
        assert!(!kept.contains(secret), "{secret} was kept");
    }
    forge.with(|world, _| world.person.is_revoked = true);
    story.database.execute("UPDATE sessions SET checked_at = now() - interval '11 minutes'").await;
    assert_eq!(person.get("/api/v1/repositories").await.0, 401);
    story.end().await;
}
