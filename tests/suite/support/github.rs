//! A stateful stand-in for GitHub Enterprise Server, whose REST API is GitHub's under `/api/v3`.
//!
//! Requests are routed by GitHub's published description and checked against it, as is every answer. Answers start
//! from its examples. Git is the real `git http-backend`. GraphQL and the push payload are not in the description.

use std::collections::HashMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa::{KeyPair, KeySize};
use aws_lc_rs::signature::{KeyPair as _, RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};

use super::github_description::{Operation, example};
use super::{Hook, Pull, Ran, TestForge, WEBHOOK_SECRET, serve, sign};

const APP_ID: i64 = 4242;
const INSTALLATION: i64 = 77;
const PERSONAL_TOKEN: &str = "ghp_personalTokenForTests";

pub struct GitHub {
    url: String,
    as_app: bool,
    pub world: Arc<Mutex<World>>,
}

pub struct World {
    key: KeyPair,
    folder: tempfile::TempDir,
    /// Names and webhook URLs. A repository's id is its position.
    repositories: Vec<(String, String)>,
    pulls: Vec<(String, Pull)>,
    tokens: Vec<String>,
    hooks: Vec<Hook>,
    /// Where regrade, or this stand-in, departed from the description.
    faults: Vec<String>,
    /// Creates the next pull request, and answers as if it had failed.
    pub drops_next_answer: bool,
    pub has_drafts: bool,
}

#[derive(PartialEq)]
enum Caller {
    App,
    Installation,
    Person,
}

impl GitHub {
    pub fn start(as_app: bool) -> Self {
        let world = World {
            key: KeyPair::generate(KeySize::Rsa2048).unwrap(),
            folder: tempfile::tempdir().unwrap(),
            // So many that the wanted ones are on the second page.
            repositories: (0..100).map(|number| (format!("other-{number}"), String::new())).collect(),
            pulls: Vec::new(),
            tokens: Vec::new(),
            hooks: Vec::new(),
            faults: Vec::new(),
            drops_next_answer: false,
            has_drafts: true,
        };
        let world = Arc::new(Mutex::new(world));
        let url =
            serve(|_| Router::new().fallback(answer).layer(DefaultBodyLimit::disable()).with_state(world.clone()));
        Self { url, as_app, world }
    }
}

impl Drop for GitHub {
    fn drop(&mut self) {
        let faults = std::mem::take(&mut self.world.lock().unwrap().faults);
        if std::thread::panicking() {
            eprintln!("departures from GitHub's description: {faults:#?}");
        } else {
            assert_eq!(faults, Vec::<String>::new());
        }
    }
}

async fn answer(
    State(world): State<Arc<Mutex<World>>>,
    method: Method,
    uri: Uri,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let (response, hook) = {
        let mut world = world.lock().unwrap();
        let Some(caller) = world.identify(&headers) else {
            return (
                StatusCode::UNAUTHORIZED,
                [("www-authenticate", "Basic realm=\"GitHub\"")],
                Json(json!({ "message": "Bad credentials" })),
            )
                .into_response();
        };
        let json = || serde_json::from_slice(&body).unwrap_or_default();
        match (uri.path(), uri.path().strip_prefix("/api/v3")) {
            (_, Some(path)) => (world.rest(caller, method.as_str(), path, &query, &json()), None),
            ("/api/graphql", _) if caller != Caller::App => (Json(world.graphql(&json())).into_response(), None),
            _ if caller == Caller::App => (StatusCode::FORBIDDEN.into_response(), None),
            _ => world.git(&method, &uri, &headers, &body),
        }
    };
    if let Some((url, hook)) = hook {
        tokio::spawn(async move { hook.send(&url).await });
    }
    response
}

impl World {
    fn identify(&self, headers: &HeaderMap) -> Option<Caller> {
        let (scheme, credentials) = headers.get("authorization")?.to_str().ok()?.split_once(' ')?;
        let token = match scheme {
            "Basic" => String::from_utf8(BASE64_STANDARD.decode(credentials).ok()?)
                .ok()?
                .strip_prefix("x-access-token:")?
                .to_owned(),
            _ => credentials.to_owned(),
        };
        if token == PERSONAL_TOKEN || self.tokens.contains(&token) {
            return Some(if token == PERSONAL_TOKEN { Caller::Person } else { Caller::Installation });
        }
        let (signed, signature) = token.rsplit_once('.')?;
        let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, self.key.public_key().as_ref());
        key.verify(signed.as_bytes(), &BASE64_URL_SAFE_NO_PAD.decode(signature).ok()?).ok()?;
        let claims: Value =
            serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(signed.split_once('.')?.1).ok()?).ok()?;
        let now = chrono::Utc::now().timestamp();
        let is_timely = claims["iat"].as_i64()? <= now && (now..=now + 600).contains(&claims["exp"].as_i64()?);
        (is_timely && claims["iss"].to_string().trim_matches('"') == APP_ID.to_string()).then_some(Caller::App)
    }

    fn rest(
        &mut self,
        caller: Caller,
        method: &str,
        path: &str,
        query: &HashMap<String, String>,
        body: &Value,
    ) -> Response {
        let Some(operation) = Operation::find(method, path) else {
            self.faults.push(format!("GitHub has no {method} {path}"));
            return StatusCode::NOT_FOUND.into_response();
        };
        let is_allowed = (caller == Caller::App) == path.starts_with("/app/")
            && (caller == Caller::Person || operation.is_for_apps());
        self.faults.extend((!is_allowed).then(|| format!("{} was called with the wrong kind of token", operation.id)));
        self.faults.extend(operation.check_request(query, body).err());
        let (status, answer) = self.carry_out(&operation, query, body);
        self.faults.extend(operation.check_response(status, &answer).err());
        if operation.id == "pulls/create" && std::mem::take(&mut self.drops_next_answer) {
            return (StatusCode::BAD_GATEWAY, Json(json!({ "message": "Server Error" }))).into_response();
        }
        (StatusCode::from_u16(status).unwrap(), Json(answer)).into_response()
    }

    fn carry_out(&mut self, operation: &Operation, query: &HashMap<String, String>, body: &Value) -> (u16, Value) {
        let number = |name: &str, default: usize| query.get(name).map_or(default, |value| value.parse().unwrap());
        let size = number("per_page", 30).min(100);
        let page =
            |items: Vec<Value>| items.into_iter().skip((number("page", 1) - 1) * size).take(size).collect::<Value>();
        let repositories = || page((0..self.repositories.len()).map(|id| self.repository(id)).collect());
        let name = operation.arguments.get(1).cloned().unwrap_or_default();
        let text = |field: &str| body[field].as_str().unwrap().to_owned();
        match operation.id {
            "apps/list-installations" => (
                200,
                page(vec![overlay(
                    example("base-installation-items")[0].clone(),
                    json!({ "id": INSTALLATION, "account": null }),
                )]),
            ),
            "apps/create-installation-access-token" if operation.arguments == [INSTALLATION.to_string()] => {
                self.tokens.push(format!("ghs_{APP_ID}_token.number-{}", self.tokens.len()));
                let expires_at = (chrono::Utc::now() + chrono::Duration::hours(1)).to_rfc3339();
                (
                    201,
                    json!({ "token": self.tokens.last(), "expires_at": expires_at, "permissions": { "contents": "write", "pull_requests": "write" } }),
                )
            }
            "apps/list-repos-accessible-to-installation" => {
                (200, json!({ "total_count": self.repositories.len(), "repositories": repositories() }))
            }
            "repos/list-for-authenticated-user" => (200, repositories()),
            "pulls/list" => {
                let is_wanted = |pull: &Pull| {
                    query.get("head").is_none_or(|head| *head == format!("acme:{}", pull.branch))
                        && (pull.is_open || query.get("state").is_some_and(|state| state == "all"))
                };
                let pulls = self.pulls.iter().rev().filter(|(repository, pull)| *repository == name && is_wanted(pull));
                (
                    200,
                    page(
                        pulls
                            .map(|(_, pull)| pull_json(example("pull-request-simple-items")[0].clone(), pull))
                            .collect(),
                    ),
                )
            }
            "pulls/create" => {
                let refuse = |message: &str| {
                    (
                        422,
                        json!({ "message": "Validation Failed", "documentation_url": "", "errors": [{ "code": "custom", "message": message }] }),
                    )
                };
                if self
                    .pulls
                    .iter()
                    .any(|(repository, pull)| *repository == name && pull.is_open && pull.branch == body["head"])
                {
                    return refuse("A pull request already exists");
                } else if self.tip(&name, &text("head")).is_none()
                    || self.tip(&name, &text("base")).is_none()
                    || text("body").chars().count() > 65_536
                {
                    return refuse("The head, base or body is invalid");
                } else if body["draft"] == true && !self.has_drafts {
                    return refuse("Draft pull requests are not supported in this repository.");
                }
                let number = self.pulls.len() as i64 + 1;
                let pull = Pull {
                    number,
                    branch: text("head"),
                    title: text("title"),
                    body: text("body"),
                    is_draft: body["draft"] == true,
                    is_open: true,
                };
                self.pulls.push((name, pull.clone()));
                (201, pull_json(example("pull-request"), &pull))
            }
            "pulls/update" => {
                let pull = &mut self.pulls[operation.arguments[2].parse::<usize>().unwrap() - 1].1;
                (pull.title, pull.body) = (text("title"), text("body"));
                (200, pull_json(example("pull-request"), pull))
            }
            _ => (501, Value::Null),
        }
    }

    fn graphql(&mut self, request: &Value) -> Value {
        let query = request["query"].as_str().unwrap();
        let mutation = ["convertPullRequestToDraft", "markPullRequestReadyForReview"]
            .into_iter()
            .find(|name| query.contains(name));
        let pull = self.pulls.iter_mut().find(|(_, pull)| request["variables"]["id"] == format!("PR_{}", pull.number));
        let Some((mutation, (_, pull))) = mutation.zip(pull) else {
            return json!({ "errors": [{ "message": "Could not resolve to a node" }] });
        };
        pull.is_draft = mutation == "convertPullRequestToDraft";
        json!({ "data": { mutation: { "clientMutationId": null } } })
    }

    fn repository(&self, id: usize) -> Value {
        let name = &self.repositories[id].0;
        overlay(
            example("repository-paginated-2")["repositories"][0].clone(),
            json!({ "id": id, "name": name, "full_name": format!("acme/{name}"), "default_branch": "main" }),
        )
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(format!("acme/{name}.git"))
    }

    fn tip(&self, name: &str, branch: &str) -> Option<String> {
        let ran = Ran::of(Command::new("git").arg("--git-dir").arg(self.path(name)).args([
            "rev-parse",
            "--verify",
            &format!("refs/heads/{branch}"),
        ]));
        (ran.code == 0).then_some(ran.stdout)
    }

    fn git(
        &mut self,
        method: &Method,
        uri: &Uri,
        headers: &HeaderMap,
        body: &[u8],
    ) -> (Response, Option<(String, Hook)>) {
        let name = uri.path().split('/').nth(2).unwrap().trim_end_matches(".git");
        let before = self.tip(name, "main");
        let header = |name: &str| headers.get(name).map_or("", |value| value.to_str().unwrap());
        let mut backend = Command::new("git");
        backend
            .arg("http-backend")
            .env("GIT_PROJECT_ROOT", self.folder.path())
            .env("CONTENT_LENGTH", body.len().to_string());
        backend.envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REMOTE_USER", "someone"),
            ("REQUEST_METHOD", method.as_str()),
            ("PATH_INFO", uri.path()),
        ]);
        backend.envs([
            ("QUERY_STRING", uri.query().unwrap_or_default()),
            ("CONTENT_TYPE", header("content-type")),
            ("HTTP_CONTENT_ENCODING", header("content-encoding")),
        ]);
        let mut backend = backend.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        backend.stdin.take().unwrap().write_all(body).unwrap();
        let output = backend.wait_with_output().unwrap().stdout;
        let split = output.windows(4).position(|window| window == b"\r\n\r\n").unwrap();
        let head = String::from_utf8_lossy(&output[..split]).into_owned();
        let field = |name: &str| head.lines().find_map(|line| line.strip_prefix(name));
        let status = field("Status: ").map_or(StatusCode::OK, |status| status[..3].parse().unwrap());
        let response =
            (status, [("content-type", field("Content-Type: ").unwrap_or("text/plain"))], output[split + 4..].to_vec())
                .into_response();
        (
            response,
            self.tip(name, "main")
                .filter(|after| Some(after) != before.as_ref())
                .map(|after| self.push_hook(name, after.trim())),
        )
    }

    fn push_hook(&mut self, name: &str, after: &str) -> (String, Hook) {
        let id = self.repositories.iter().position(|(known, _)| known == name).unwrap();
        // In a push payload, unlike elsewhere, this time is a number.
        let repository = overlay(self.repository(id), json!({ "created_at": 1_700_000_000 }));
        let body = json!({ "ref": "refs/heads/main", "after": after, "repository": repository, "installation": { "id": INSTALLATION } }).to_string();
        let headers = [
            ("x-github-event", "push".to_owned()),
            ("x-github-delivery", format!("delivery-{}", self.hooks.len())),
            ("x-hub-signature-256", format!("sha256={}", sign(WEBHOOK_SECRET, &body))),
        ];
        let hook = Hook { headers: headers.map(|(name, value)| (name.to_owned(), value)).to_vec(), body };
        self.hooks.push(hook.clone());
        (self.repositories[id].1.clone(), hook)
    }
}

fn overlay(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

fn pull_json(base: Value, pull: &Pull) -> Value {
    let Pull { number, title, body, is_draft, is_open, .. } = pull;
    let (state, url) = (if *is_open { "open" } else { "closed" }, format!("https://github.invalid/pull/{number}"));
    overlay(
        base,
        json!({ "number": number, "node_id": format!("PR_{number}"), "html_url": url, "title": title, "body": body, "draft": is_draft, "state": state, "merged_at": null, "labels": [], "requested_teams": [] }),
    )
}

impl TestForge for GitHub {
    fn config(&self) -> String {
        let key = BASE64_STANDARD.encode(self.world.lock().unwrap().key.as_der().unwrap().as_ref());
        let pem = format!("-----BEGIN PRIVATE KEY-----\n{key}\n-----END PRIVATE KEY-----\n");
        let login = if self.as_app {
            format!("app_id = {APP_ID}\nprivate_key = {pem:?}")
        } else {
            format!("token = {PERSONAL_TOKEN:?}")
        };
        format!(
            "[[forge]]\nname = \"acme\"\nkind = \"github\"\nurl = {:?}\n{login}\nwebhook_secret = {WEBHOOK_SECRET:?}\nrepositories = [\"ACME/infra-*\"]\n",
            self.url
        )
    }

    fn secrets(&self) -> Vec<String> {
        self.world
            .lock()
            .unwrap()
            .tokens
            .iter()
            .cloned()
            .chain([PERSONAL_TOKEN.to_owned(), "PRIVATE KEY".to_owned()])
            .collect()
    }

    async fn create(&self, name: &str, hook_url: &str) -> String {
        let mut world = self.world.lock().unwrap();
        world.repositories.push((name.to_owned(), hook_url.to_owned()));
        Ran::of(Command::new("git").args(["init", "--bare", "--initial-branch=main"]).arg(world.path(name))).exits(0);
        format!("{}/acme/{name}.git", self.url.replace("://", &format!("://x-access-token:{PERSONAL_TOKEN}@")))
    }

    async fn pulls(&self, name: &str) -> Vec<Pull> {
        self.world
            .lock()
            .unwrap()
            .pulls
            .iter()
            .filter(|(repository, _)| repository == name)
            .map(|(_, pull)| pull.clone())
            .collect()
    }

    async fn close(&self, _: &str, number: i64) {
        self.world.lock().unwrap().pulls[number as usize - 1].1.is_open = false;
    }

    fn last_hook(&self) -> Hook {
        self.world.lock().unwrap().hooks.last().unwrap().clone()
    }
}
