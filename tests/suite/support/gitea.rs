//! A real Gitea on loopback.

use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Method};
use axum::{Router, extract::Query, routing::post};
use serde_json::{Value, json};

use super::{Hook, Pull, Ran, TestForge, WEBHOOK_SECRET, eventually, free_port, http, serve, tool};

const PASSWORD: &str = "a-password-for-tests";

pub struct Gitea {
    url: String,
    token: String,
    /// Passes each webhook on, and keeps a copy.
    relay: String,
    hooks: Arc<Mutex<Vec<Hook>>>,
    process: Child,
    _home: tempfile::TempDir,
}

impl Gitea {
    pub async fn start() -> Self {
        let (home, port) = (tempfile::tempdir().unwrap(), free_port());
        let url = format!("http://127.0.0.1:{port}");
        let settings = format!(
            "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
            [server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nROOT_URL = {url}\nDISABLE_SSH = true\nOFFLINE_MODE = true
            [database]\nDB_TYPE = sqlite3\nSQLITE_JOURNAL_MODE = WAL\nSQLITE_TIMEOUT = 30000
            [security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2_v1
            [webhook]\nALLOWED_HOST_LIST = loopback
            [api]\nMAX_RESPONSE_ITEMS = 2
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
        Ran::of(&mut gitea("migrate")).exits(0);
        for user in ["person", "bot"] {
            Ran::of(&mut gitea(&format!("admin user create --username {user} --password {PASSWORD} --email {user}@regrade.invalid --must-change-password=false"))).exits(0);
        }
        // Exactly the scopes that the documentation asks for.
        let token = Ran::of(&mut gitea(
            "admin user generate-access-token --username bot --raw --scopes write:repository,read:user",
        ))
        .exits(0)
        .stdout;
        let process = gitea("web").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let hooks = Arc::new(Mutex::new(Vec::new()));
        let server = Self {
            url,
            token: token.lines().last().unwrap().to_owned(),
            relay: relay(hooks.clone()),
            hooks,
            process,
            _home: home,
        };
        eventually("Gitea", async || http().get(format!("{}/api/healthz", server.url)).send().await.ok()).await;
        server.api(Method::POST, "orgs", json!({ "username": "acme" })).await;
        server
    }

    pub fn hook_count(&self) -> usize {
        self.hooks.lock().unwrap().len()
    }

    async fn api(&self, method: Method, path: &str, body: Value) -> Value {
        let response = http()
            .request(method, format!("{}/api/v1/{path}", self.url))
            .basic_auth("person", Some(PASSWORD))
            .json(&body)
            .send()
            .await
            .unwrap();
        let (status, text) = (response.status(), response.text().await.unwrap());
        assert!(status.is_success(), "{path}: {status} {text}");
        serde_json::from_str(&text).unwrap_or_default()
    }
}

fn relay(hooks: Arc<Mutex<Vec<Hook>>>) -> String {
    let pass_on = move |Query(to): Query<Vec<(String, String)>>, headers: HeaderMap, body: String| async move {
        let own = headers.iter().filter(|(name, _)| name.as_str().starts_with("x-") || *name == "content-type");
        let hook = Hook {
            headers: own.map(|(name, value)| (name.to_string(), value.to_str().unwrap().to_owned())).collect(),
            body,
        };
        hooks.lock().unwrap().push(hook.clone());
        hook.send(&to[0].1).await;
    };
    serve(|_| Router::new().route("/", post(pass_on)))
}

impl TestForge for Gitea {
    fn config(&self) -> String {
        let Self { url, token, .. } = self;
        format!(
            "[[forge]]\nname = \"acme\"\nkind = \"gitea\"\nurl = {url:?}\ntoken = {token:?}\nwebhook_secret = {WEBHOOK_SECRET:?}\nrepositories = [\"acme/infra-*\"]\n"
        )
    }

    fn secrets(&self) -> Vec<String> {
        vec![self.token.clone()]
    }

    async fn create(&self, name: &str, hook_url: &str) -> String {
        self.api(Method::POST, "orgs/acme/repos", json!({ "name": name, "private": true, "default_branch": "main" }))
            .await;
        self.api(Method::PUT, &format!("repos/acme/{name}/collaborators/bot"), json!({ "permission": "write" })).await;
        let config = json!({ "url": format!("{}/?to={hook_url}", self.relay), "content_type": "json", "secret": WEBHOOK_SECRET });
        self.api(
            Method::POST,
            &format!("repos/acme/{name}/hooks"),
            json!({ "type": "gitea", "active": true, "events": ["push"], "config": config }),
        )
        .await;
        format!("{}/acme/{name}.git", self.url.replace("://", &format!("://person:{PASSWORD}@")))
    }

    async fn pulls(&self, name: &str) -> Vec<Pull> {
        let listed = self.api(Method::GET, &format!("repos/acme/{name}/pulls?state=all"), Value::Null).await;
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let pulls = listed.as_array().unwrap().iter().map(|pull| Pull {
            number: pull["number"].as_i64().unwrap(),
            branch: text(&pull["head"]["label"]),
            title: text(&pull["title"]).replace("WIP: ", ""),
            body: text(&pull["body"]),
            is_draft: pull["draft"].as_bool().unwrap(),
            is_open: pull["state"] == "open",
        });
        pulls.collect()
    }

    async fn close(&self, name: &str, number: i64) {
        self.api(Method::PATCH, &format!("repos/acme/{name}/pulls/{number}"), json!({ "state": "closed" })).await;
    }

    fn last_hook(&self) -> Hook {
        self.hooks.lock().unwrap().iter().rfind(|hook| hook.body.contains("\"refs/heads/main\"")).unwrap().clone()
    }
}

impl Drop for Gitea {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
