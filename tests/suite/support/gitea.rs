//! A real Gitea on loopback.

use std::process::{Child, Command, Stdio};

use axum::http::Method;
use serde_json::{Value, json};

use super::once::MadeOnce;
use super::{
    Comment, LABEL, Pull, Ran, Status, TestForge, Thread, WEBHOOK_SECRET, Who, eventually, free_port, http, tool,
};

pub const PASSWORD: &str = "a-password-for-tests";

pub struct Gitea {
    url: String,
    token: String,
    process: Child,
    _home: tempfile::TempDir,
}

impl Gitea {
    /// Sets the bot up exactly as the documentation says.
    pub async fn start() -> Self {
        let (home, port) = (tempfile::tempdir().unwrap(), free_port());
        let url = format!("http://127.0.0.1:{port}");
        let settings = format!(
            "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
            [server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = {url}\nDISABLE_SSH = true\nOFFLINE_MODE = true
            [database]\nDB_TYPE = sqlite3\nSQLITE_JOURNAL_MODE = WAL\nSQLITE_TIMEOUT = 30000
            [security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2$1$50
            [webhook]\nALLOWED_HOST_LIST = loopback
            [api]\nMAX_RESPONSE_ITEMS = 2
            [queue]\nTYPE = channel
            [indexer]\nISSUE_INDEXER_TYPE = db
            [log]\nLEVEL = None
            [cron.update_checker]\nENABLED = false
            [actions]\nENABLED = false\n"
        );
        std::fs::write(home.path().join("app.ini"), settings).unwrap();
        let gitea = |arguments: &str| {
            let mut command = Command::new(tool("bin/gitea"));
            command
                .arg("--work-path")
                .arg(home.path())
                .arg("--config")
                .arg(home.path().join("app.ini"))
                .args(arguments.split_whitespace());
            command.env("HOME", home.path()).env("GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT", "true");
            command
        };
        static WITH_OWNER: MadeOnce = MadeOnce::new("gitea");
        let add_owner = async || {
            Ran::of(&mut gitea("migrate")).exits(0);
            let owner = "--admin --username owner --email owner@regrade.invalid --must-change-password=false";
            Ran::of(&mut gitea(&format!("admin user create {owner} --password {PASSWORD}"))).exits(0);
        };
        WITH_OWNER.fill(&home.path().join("data"), add_owner).await;
        let process = gitea("web").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut server = Self { url, token: String::new(), process, _home: home };
        eventually("Gitea", async || http().get(format!("{}/api/healthz", server.url)).send().await.ok()).await;
        server.send(Method::POST, "orgs", json!({ "username": "acme" })).await;
        for (who, access) in [(Who::Bot, "admin"), (Who::Teammate, "write"), (Who::Stranger, "read")] {
            let login = who.login();
            let email = format!("{login}@regrade.invalid");
            let user =
                json!({ "username": login, "email": email, "password": PASSWORD, "must_change_password": false });
            server.send(Method::POST, "admin/users", user).await;
            let units = ["repo.code", "repo.issues", "repo.pulls"];
            let team =
                json!({ "name": access, "permission": access, "units": units, "includes_all_repositories": true });
            let team = server.send(Method::POST, "orgs/acme/teams", team).await;
            for member in [login, "bot"].into_iter().take(if who == Who::Teammate { 2 } else { 1 }) {
                server.send(Method::PUT, &format!("teams/{}/members/{member}", team["id"]), Value::Null).await;
            }
        }
        server.send(Method::POST, "orgs/acme/labels", json!({ "name": LABEL, "color": "#7b42bc" })).await;
        server.token = server.token_with(&["write:repository", "write:issue", "read:organization", "read:user"]).await;
        server
    }

    pub async fn token_with(&self, scopes: &[&str]) -> String {
        let token = json!({ "name": scopes.join(" "), "scopes": scopes });
        text(&self.call(Who::Bot, Method::POST, "users/bot/tokens", token).await.unwrap()["sha1"])
    }

    /// As the owner.
    pub async fn send(&self, method: Method, path: &str, body: Value) -> Value {
        self.call(Who::Owner, method, path, body).await.unwrap()
    }

    async fn call(&self, who: Who, method: Method, path: &str, body: Value) -> Result<Value, String> {
        let request = http().request(method, format!("{}/api/v1/{path}", self.url));
        let response = request.basic_auth(who.login(), Some(PASSWORD)).json(&body).send().await.unwrap();
        let (status, text) = (response.status(), response.text().await.unwrap());
        status
            .is_success()
            .then(|| serde_json::from_str(&text).unwrap_or_default())
            .ok_or(format!("{path}: {status} {text}"))
    }

    async fn items(&self, name: &str, route: &str) -> Vec<Value> {
        serde_json::from_value::<Option<_>>(self.send(Method::GET, &path(name, route), Value::Null).await)
            .unwrap()
            .unwrap_or_default()
    }

    /// Oldest first.
    async fn all_pages(&self, name: &str, route: &str) -> Vec<Value> {
        let mut items = Vec::new();
        for page in 1.. {
            match self.items(name, &format!("{route}&page={page}")).await {
                batch if batch.is_empty() => break,
                batch => items.extend(batch),
            }
        }
        items.sort_by_key(|item| item["id"].as_i64());
        items
    }

    /// Gitea takes in a push, and tries a merge, some time after it is told.
    async fn when_ready(&self, who: Who, path: &str, body: Value) -> Value {
        let attempt = async || {
            self.call(who, Method::POST, path, body.clone()).await.inspect_err(|error| eprintln!("{error}")).ok()
        };
        eventually(path, attempt).await
    }
}

fn path(name: &str, route: &str) -> String {
    format!("repos/acme/{name}/{route}")
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|item| text(&item[field])).collect()
}

fn as_pull(item: &Value) -> Pull {
    Pull {
        number: item["number"].as_i64().unwrap(),
        branch: text(&item["head"]["label"]),
        title: text(&item["title"]).replace("WIP: ", ""),
        body: text(&item["body"]),
        is_draft: item["draft"] == true,
        is_open: item["state"] == "open",
        labels: each(&item["labels"], "name"),
        reviewers: each(&item["requested_reviewers"], "login"),
    }
}

impl TestForge for Gitea {
    fn url(&self) -> &str {
        &self.url
    }

    fn config(&self) -> String {
        format!("kind = \"gitea\"\ntoken = {:?}\nwebhook_secret = {WEBHOOK_SECRET:?}\n", self.token)
    }

    fn secrets(&self) -> Vec<String> {
        vec![self.token.clone()]
    }

    async fn create(&self, name: &str) -> String {
        self.send(Method::POST, "orgs/acme/repos", json!({ "name": name, "private": true, "default_branch": "main" }))
            .await;
        format!("{}/acme/{name}.git", self.url.replace("://", &format!("://owner:{PASSWORD}@")))
    }

    async fn pulls(&self, name: &str) -> Vec<Pull> {
        self.all_pages(name, "pulls?state=all").await.iter().map(as_pull).collect()
    }

    async fn issues(&self, name: &str) -> Vec<Pull> {
        self.all_pages(name, "issues?state=all&type=issues").await.iter().map(as_pull).collect()
    }

    async fn open_pull(&self, name: &str, branch: &str) -> Thread {
        let pull = json!({ "title": "A change", "head": branch, "base": "main" });
        as_pull(&self.when_ready(Who::Owner, &path(name, "pulls"), pull).await).thread()
    }

    async fn open_pull_from_fork(&self, name: &str, branch: &str) -> Thread {
        self.call(Who::Stranger, Method::POST, &path(name, "forks"), json!({})).await.unwrap();
        let pull = json!({ "title": "A change", "head": format!("stranger:{branch}"), "base": "main" });
        as_pull(&self.when_ready(Who::Stranger, &path(name, "pulls"), pull).await).thread()
    }

    async fn open_with(&self, name: &str, who: Who, branch: &str, description: &str) -> Thread {
        let thread = json!({ "title": "A question", "body": description, "head": branch, "base": "main" });
        as_pull(&self.when_ready(who, &path(name, if branch.is_empty() { "issues" } else { "pulls" }), thread).await)
            .thread()
    }

    async fn edit_pull(&self, name: &str, who: Who, pull: &Pull) {
        // Gitea lets a team edit pull requests without letting it write code.
        if who == Who::Stranger {
            let units = json!({ "repo.code": "read", "repo.pulls": "write" });
            let team = json!({ "name": "triage", "units_map": units, "includes_all_repositories": true });
            let team = self.send(Method::POST, "orgs/acme/teams", team).await;
            self.send(Method::PUT, &format!("teams/{}/members/stranger", team["id"]), Value::Null).await;
        }
        let title = format!("{}{}", if pull.is_draft { "WIP: " } else { "" }, pull.title);
        let route = path(name, &format!("pulls/{}", pull.number));
        self.call(who, Method::PATCH, &route, json!({ "title": title, "body": pull.body })).await.unwrap();
    }

    async fn set_open(&self, name: &str, thread: Thread, is_open: bool) {
        let state = json!({ "state": if is_open { "open" } else { "closed" } });
        self.send(Method::PATCH, &path(name, &format!("issues/{}", thread.number())), state).await;
    }

    async fn merge(&self, name: &str, thread: Thread) {
        self.when_ready(
            Who::Owner,
            &path(name, &format!("pulls/{}/merge", thread.number())),
            json!({ "Do": "squash" }),
        )
        .await;
    }

    async fn require_check(&self, name: &str) {
        let rule = json!({ "rule_name": "main", "enable_push": true, "enable_status_check": true, "status_check_contexts": ["ci"] });
        self.send(Method::POST, &path(name, "branch_protections"), rule).await;
    }

    async fn until_mergeable(&self, name: &str, thread: Thread) {
        let route = path(name, &format!("pulls/{}", thread.number()));
        let is_mergeable = async || self.send(Method::GET, &route, Value::Null).await["mergeable"] == true;
        eventually("Gitea's check for conflicts", async || is_mergeable().await.then_some(())).await;
    }

    async fn pass_check(&self, name: &str, thread: Thread) {
        let pull = self.send(Method::GET, &path(name, &format!("pulls/{}", thread.number())), Value::Null).await;
        let route = path(name, &format!("statuses/{}", text(&pull["head"]["sha"])));
        self.send(Method::POST, &route, json!({ "context": "ci", "state": "success" })).await;
    }

    /// Only the timeline tells.
    async fn is_set_to_merge(&self, name: &str, thread: Thread) -> bool {
        let events = self.items(name, &format!("issues/{}/timeline", thread.number())).await;
        let mut kinds = events.iter().map(|event| text(&event["type"]));
        kinds.rfind(|kind| kind.ends_with("_scheduled_merge")).is_some_and(|kind| kind == "pull_scheduled_merge")
    }

    async fn comment(&self, name: &str, thread: Thread, who: Who, text: &str) -> i64 {
        let route = path(name, &format!("issues/{}/comments", thread.number()));
        self.call(who, Method::POST, &route, json!({ "body": text })).await.unwrap()["id"].as_i64().unwrap()
    }

    async fn edit_comment(&self, name: &str, id: i64, text: &str) {
        self.send(Method::PATCH, &path(name, &format!("issues/comments/{id}")), json!({ "body": text })).await;
    }

    async fn comments(&self, name: &str, thread: Thread) -> Vec<Comment> {
        let comments = self.items(name, &format!("issues/{}/comments", thread.number())).await;
        let read =
            |comment: &Value| Comment { is_bots: comment["user"]["login"] == "bot", body: text(&comment["body"]) };
        comments.iter().map(read).collect()
    }

    async fn reactions(&self, name: &str, comment: i64) -> Vec<String> {
        each(&self.items(name, &format!("issues/comments/{comment}/reactions")).await.into(), "content")
    }

    async fn statuses(&self, name: &str, commit: &str) -> Vec<Status> {
        let statuses = self.all_pages(name, &format!("commits/{commit}/statuses?sort=oldest")).await;
        statuses
            .iter()
            .map(|status| Status {
                is_good: status["status"] == "success",
                is_pending: status["status"] == "pending",
                description: text(&status["description"]),
            })
            .collect()
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
