//! The same stories, from a push to a pull request, on real Gitea and on the stand-in for GitHub.

use serde_json::{Value, json};

use crate::support::gitea::Gitea;
use crate::support::github::GitHub;
use crate::support::*;

struct Story<'a, F> {
    forge: &'a F,
    database: Database,
    /// Holds the service's configuration and data.
    operator: Project,
    hook_url: String,
}

impl<'a, F: TestForge> Story<'a, F> {
    async fn new(forge: &'a F, level: &str) -> Self {
        let (database, operator) = (Database::start().await, Project::new(&[]));
        let rest = format!(
            "admin_token = {{ env = \"REGRADE_ADMIN_TOKEN\" }}\n[database]\nurl = {:?}\n[proof]\nlevel = {level:?}\n{}",
            database.url,
            forge.config()
        );
        let hook_url = format!("http://127.0.0.1:{}/webhooks/acme", configure(&operator, &rest));
        Self { forge, database, operator, hook_url }
    }

    /// Returns once the scan at start-up is over, so that only a webhook can start the next.
    async fn start(&self) -> Service {
        let listings = || {
            std::fs::read_to_string(self.operator.outside("service.log")).unwrap_or_default().matches("listed").count()
        };
        let before = listings();
        let service = Service::start(&self.operator, "");
        eventually("the first listing", async || (listings() > before).then_some(())).await;
        self.database.settle().await;
        service
    }

    async fn create(&self, name: &str, project: &Project) {
        project.commit();
        project.git(&format!("remote add origin {}", self.forge.create(name, &self.hook_url).await));
    }

    /// Commits and pushes, and waits until the service has dealt with it.
    async fn push(&self, service: &Service, project: &Project) {
        let commit = project.commit();
        project.git("push --quiet origin main");
        service.scanned(&commit).await;
        self.database.settle().await;
    }

    async fn only_pull(&self, name: &str) -> Pull {
        let pulls = self.forge.pulls(name).await;
        assert_eq!(pulls.len(), 1, "{pulls:#?}");
        pulls[0].clone()
    }
}

fn branch_tip(project: &Project) -> String {
    project.git("ls-remote origin regrade/helm-3")
}

async fn a_push_becomes_one_proved_pull_request(forge: &impl TestForge) {
    let story = Story::new(forge, "plan").await;
    let service = story.start().await;
    let (unwatched, project) = (Project::example("helm-2"), Project::example("helm-2"));
    story.create("elsewhere", &unwatched).await;
    unwatched.git("push --quiet origin main");
    project.lock(".");
    story.create("infra-helm", &project).await;
    story.push(&service, &project).await;

    let pull = story.only_pull("infra-helm").await;
    assert_eq!(
        (pull.branch.as_str(), pull.title.as_str(), pull.is_draft),
        ("regrade/helm-3", "Upgrade hashicorp/helm 2.17.0 → 3.1.2", false)
    );
    assert!(pull.body.starts_with("**Valid, and planned from empty state."), "{}", pull.body);
    assert_has(&pull.body, "/guides/v3-upgrade-guide)");
    assert_has(&pull.body, "- add `module.shop.helm_release.this`");

    let reviewer = Project::new(&[]);
    reviewer.git(&format!("clone --quiet --branch regrade/helm-3 {} .", project.git("remote get-url origin")));
    reviewer.terraform("init -lockfile=readonly");
    assert_has(&reviewer.terraform("version").stdout, "hashicorp/helm v3.1.2");
    reviewer.terraform("validate");
    reviewer.terraform("fmt -check -recursive");
    assert_has(&reviewer.terraform("plan").stdout, "1 to add, 0 to change, 0 to destroy");

    let summary: Value =
        sqlx::query_scalar("SELECT plan_summary FROM proofs").fetch_one(&story.database.pool).await.unwrap();
    let changes = json!([{ "action": "add", "address": "module.shop.helm_release.this", "attributes": [] }]);
    assert_eq!(
        (&summary["from_empty_state"], &summary["add"], &summary["destroy"], &summary["changes"]),
        (&json!(true), &json!(1), &json!(0), &changes)
    );
    assert_has(&service.page("/").await, "planned from empty state: 1 to add");
    let page = service.page("/runs/1").await;
    for part in
        ["planned from empty state: 1 to add", "module.shop.helm_release.this", "What changed", "+  set = concat("]
    {
        assert_has(&page, part);
    }

    let tip = branch_tip(&project);
    assert_eq!(forge.last_hook().send(&story.hook_url).await, 200, "a repeated delivery is not queued");
    project.write("README.md", "Unrelated.");
    story.push(&service, &project).await;
    drop(service);
    let service = story.start().await;
    story.only_pull("infra-helm").await;
    assert_eq!((branch_tip(&project), story.database.count("runs").await), (tip.clone(), 1));

    project.write("modules/app/main.tf", project.read("modules/app/main.tf").replace("value = 2", "value = 3"));
    story.push(&service, &project).await;
    story.only_pull("infra-helm").await;
    assert_ne!(branch_tip(&project), tip, "the branch follows a change to its own files");

    let with_state = Project::example("random-with-state");
    with_state.terraform("init");
    with_state.terraform("apply -auto-approve");
    story.create("infra-random", &with_state).await;
    story.push(&service, &with_state).await;
    assert!(
        story.only_pull("infra-random").await.body.starts_with("**No changes: a refreshed plan on the existing state")
    );
    assert_has(&service.page("/").await, "planned on existing state: no changes");

    assert!(forge.pulls("elsewhere").await.is_empty());
    let kept = format!("{}{}", story.database.dump().await, service.log());
    let state_value = with_state.terraform("output -raw server_name").stdout;
    for secret in forge.secrets().iter().map(String::as_str).chain([WEBHOOK_SECRET, ADMIN_TOKEN, &state_value]) {
        assert!(!kept.contains(secret), "{secret} was kept");
    }
    service.stop();
}

async fn people_have_the_last_word(forge: &impl TestForge) {
    let story = Story::new(forge, "validate").await;
    let service = story.start().await;
    // `id` can be set under helm 2 and not under helm 3, and no rule knows that.
    let broken = RELEASE
        .replace("  name  = \"web\"", "  id    = \"web\"\n  name  = \"web\"")
        .replace("resource \"helm_release\"", "data \"helm_template\"");
    let project = Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", &broken)]);
    story.create("infra-helm", &project).await;
    story.push(&service, &project).await;
    let pull = story.only_pull("infra-helm").await;
    assert!(pull.is_draft && pull.body.starts_with("**Not ready: `validate` fails.**"), "{pull:?}");
    assert_has(&pull.body, "main.tf:2: Invalid Configuration for Read-Only Attribute");

    project.write("main.tf", RELEASE);
    story.push(&service, &project).await;
    let pull = story.only_pull("infra-helm").await;
    assert!(!pull.is_draft && pull.body.starts_with("**Valid. No plan was made"), "{pull:?}");

    project.git("fetch --quiet origin");
    let bots_commit = project.git("rev-parse origin/regrade/helm-3");
    let persons_commit = project.git(&format!("commit-tree -m Mine -p {bots_commit} {bots_commit}^{{tree}}"));
    project.git(&format!("push --quiet origin {persons_commit}:regrade/helm-3"));
    project.write("main.tf", RELEASE.replace('2', "3"));
    story.push(&service, &project).await;
    assert_has(&branch_tip(&project), &persons_commit);

    forge.close("infra-helm", pull.number).await;
    project.git("push --quiet origin :regrade/helm-3");
    project.write("main.tf", RELEASE.replace('2', "4"));
    story.push(&service, &project).await;
    assert!(!story.only_pull("infra-helm").await.is_open);
    assert_eq!(branch_tip(&project), "");

    let mut forged = forge.last_hook();
    forged.body = forged.body.replace("infra-helm", "infra-fake");
    forged.headers.iter_mut().filter(|(name, _)| name.ends_with("-delivery")).for_each(|(_, id)| id.push('x'));
    let before = story.database.dump().await;
    assert_eq!(forged.send(&story.hook_url).await, 401);
    assert_eq!(Hook { headers: Vec::new(), ..forged }.send(&story.hook_url).await, 401);
    assert_eq!(story.database.dump().await, before);
}

#[tokio::test]
async fn on_gitea_a_push_becomes_one_proved_pull_request() {
    a_push_becomes_one_proved_pull_request(&Gitea::start().await).await;
}

#[tokio::test]
async fn on_github_as_an_app_a_push_becomes_one_proved_pull_request() {
    a_push_becomes_one_proved_pull_request(&GitHub::start(true)).await;
}

#[tokio::test]
async fn on_gitea_people_have_the_last_word() {
    people_have_the_last_word(&Gitea::start().await).await;
}

#[tokio::test]
async fn on_github_with_a_token_people_have_the_last_word() {
    people_have_the_last_word(&GitHub::start(false)).await;
}

#[tokio::test]
async fn a_lost_answer_doubles_nothing_and_a_plan_without_drafts_still_gets_its_pull_request() {
    let forge = GitHub::start(true);
    let story = Story::new(&forge, "none").await;
    let service = story.start().await;
    {
        let mut world = forge.world.lock().unwrap();
        (world.drops_next_answer, world.has_drafts) = (true, false);
    }
    let project = Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", RELEASE)]);
    story.create("infra-helm", &project).await;
    story.push(&service, &project).await;
    story.only_pull("infra-helm").await;
    assert_has(&service.log(), "502 Bad Gateway");
    assert_eq!(service.run(1).await["pull_number"], 1);

    let needy = Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", &RELEASE.replace("value", "vaule"))]);
    story.create("infra-needy", &needy).await;
    story.push(&service, &needy).await;
    assert_has(&story.only_pull("infra-needy").await.body, "1 place needs a person.**");
}

#[tokio::test]
async fn once_finds_every_page_of_repositories_and_exits() {
    let forge = Gitea::start().await;
    let story = Story::new(&forge, "none").await;
    let names = ["infra-a", "infra-b", "infra-c"];
    for name in names {
        let project = Project::new(&[("versions.tf", &helm("~> 2.17")), ("main.tf", RELEASE)]);
        let url = forge.create(name, &serve(|_| axum::Router::new())).await;
        project.commit();
        project.git(&format!("push --quiet {url} main"));
    }
    forge.create("infra-empty", &story.hook_url).await;
    eventually("Gitea to take in the pushes", async || (forge.hook_count() >= names.len()).then_some(())).await;
    let once = || story.operator.regrade("serve --once --config ../config.toml").exits(0);
    once();
    // A cron job may have a new database each time.
    sqlx::query("DELETE FROM repositories").execute(&story.database.pool).await.unwrap();
    once();
    for name in names {
        assert!(story.only_pull(name).await.body.starts_with("**Not proved: proof is switched off.**"));
    }
}
