//! GitHub Enterprise Server, whose REST API is GitHub's under `/api/v3`.
//!
//! Requests are routed by GitHub's published description and checked against it, as is every answer. Answers start
//! from its examples. GraphQL and the webhooks are not in the description.

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rsa::{KeyPair, KeySize};
use aws_lc_rs::signature::{KeyPair as _, RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use chrono::{DateTime, SecondsFormat, SubsecRound, TimeDelta, Utc};
use serde_json::{Value, json};

pub use super::git::FORGE_EMAIL;
use super::github_description::{Operation, example};
use super::{Dialect, Event, PullChange, Request, StandIn, World, respond, text, unauthorized};
use crate::support::{Hook, Pull, Status, Thread, WEBHOOK_SECRET, Who, sign};

const APP_ID: i64 = 4242;
const PERSONAL_TOKEN: &str = "ghp_personalTokenForTests";
/// What the browser brings back after the App is created.
pub const MANIFEST_CODE: &str = "a180b1a3d263c81bc6441d7b990bae27d4c10679";
const MAX_TEXT: usize = 65_536;

pub struct GitHub {
    key: KeyPair,
    as_app: bool,
    /// Each with its installation, or with none once it has expired.
    tokens: Vec<(String, Option<usize>)>,
    /// An installation's id is its position.
    pub installations: Vec<Installation>,
    pub has_drafts: bool,
    /// Of the token's account. Branches that start with `release` are protected.
    pub is_admin: bool,
    /// Without one, GitHub has nothing to wait for before a merge.
    pub has_pending_check: bool,
}

pub struct Installation {
    pub owner: String,
    pub is_suspended: bool,
    pub permissions: Value,
    pub events: Value,
}

#[derive(Clone, Copy, PartialEq)]
enum Caller {
    App,
    Installation(usize),
    Person,
    Anyone,
}

/// The status, the body and the `Link`.
type Answer = (u16, Value, Option<String>);

impl Installation {
    /// With exactly what the documentation asks for.
    pub fn of(owner: &str) -> Self {
        let permissions = json!({ "contents": "write", "issues": "write", "metadata": "read", "pull_requests": "write", "statuses": "write" });
        Self {
            owner: owner.into(),
            is_suspended: false,
            permissions,
            events: json!(["issue_comment", "issues", "pull_request", "push", "repository"]),
        }
    }
}

impl GitHub {
    pub fn start(as_app: bool) -> StandIn<Self> {
        let key = KeyPair::generate(KeySize::Rsa2048).unwrap();
        StandIn::start(Self {
            key,
            as_app,
            tokens: Vec::new(),
            installations: vec![Installation::of("acme")],
            has_drafts: true,
            is_admin: false,
            has_pending_check: true,
        })
    }

    /// Tells the App that its installations or their repositories have changed.
    pub fn announce(&self, world: &mut World, event: &str, action: &str) {
        world.deliveries += 1;
        _ = world.outbox.send(hook(world, event, json!({ "action": action })).unwrap());
    }

    fn pem(&self) -> String {
        let key = BASE64_STANDARD.encode(self.key.as_der().unwrap().as_ref());
        format!("-----BEGIN PRIVATE KEY-----\n{key}\n-----END PRIVATE KEY-----\n")
    }

    fn identify(&self, request: &Request) -> Option<Caller> {
        let Some(token) = request.token() else {
            return request.uri.path().contains("/app-manifests/").then_some(Caller::Anyone);
        };
        if token == PERSONAL_TOKEN {
            return Some(Caller::Person);
        } else if let Some((_, installation)) = self.tokens.iter().find(|(known, _)| *known == token) {
            return installation
                .filter(|id| self.installations.get(*id).is_some_and(|it| !it.is_suspended))
                .map(Caller::Installation);
        }
        let (signed, signature) = token.rsplit_once('.')?;
        let key = UnparsedPublicKey::new(&RSA_PKCS1_2048_8192_SHA256, self.key.public_key().as_ref());
        key.verify(signed.as_bytes(), &BASE64_URL_SAFE_NO_PAD.decode(signature).ok()?).ok()?;
        let claims: Value =
            serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(signed.split_once('.')?.1).ok()?).ok()?;
        let now = Utc::now().timestamp();
        let is_timely = claims["iat"].as_i64()? <= now && (now..=now + 600).contains(&claims["exp"].as_i64()?);
        (is_timely && claims["iss"].to_string().trim_matches('"') == APP_ID.to_string()).then_some(Caller::App)
    }

    fn reaches(&self, caller: Caller, full_name: &str) -> bool {
        match caller {
            Caller::Installation(id) => full_name.starts_with(&format!("{}/", self.installations[id].owner)),
            _ => caller == Caller::Person,
        }
    }

    fn rest(&mut self, world: &mut World, caller: Caller, path: &str, request: &Request) -> Response {
        let Some(operation) = Operation::find(request.method.as_str(), path) else {
            world.faults.push(format!("GitHub has no {} {path}", request.method));
            return respond(404, json!({}), None);
        };
        let is_allowed = (caller == Caller::App) == (path == "/app" || path.starts_with("/app/"))
            && (matches!(caller, Caller::Person | Caller::Anyone) || operation.is_for_apps());
        world.faults.extend((!is_allowed).then(|| format!("{} was called with the wrong kind of token", operation.id)));
        world.faults.extend(operation.check_request(&request.query, &request.json()).err());
        world.faults.extend(
            (request.json()["body"].as_str().unwrap_or_default().chars().count() > MAX_TEXT)
                .then(|| "a body is too long".into()),
        );
        let (status, answer, link) = match path.strip_prefix("/repos/").map(|_| operation.arguments[..2].join("/")) {
            None => self.about_accounts(world, caller, &operation, request),
            Some(name) => match world.repositories.iter().position(|known| known.full_name == name) {
                Some(repository) if self.reaches(caller, &name) => {
                    self.in_repository(world, repository, &operation, request)
                }
                _ => return respond(404, json!({ "message": "Not Found" }), None),
            },
        };
        world.faults.extend(operation.check_response(status, &answer).err());
        respond(status, answer, link)
    }

    fn about_accounts(&mut self, world: &World, caller: Caller, operation: &Operation, request: &Request) -> Answer {
        let reached =
            (0..world.repositories.len()).filter(|id| self.reaches(caller, &world.repositories[*id].full_name));
        let (repositories, link) = request.page(reached.map(|id| repository(world, id)));
        let app = json!({ "id": APP_ID, "slug": "bot", "html_url": "https://github.invalid/github-apps/bot", "owner": user(Who::Owner, false) });
        match operation.id {
            "apps/get-authenticated" => (200, overlay(example("integration"), app), None),
            "users/get-authenticated" => (200, overlay(example("private-user-response-with-public-and-private-profile-information"), json!({ "login": "bot" })), None),
            "apps/create-from-manifest" if operation.arguments == [MANIFEST_CODE] => {
                let secrets = json!({ "pem": self.pem(), "webhook_secret": WEBHOOK_SECRET });
                (201, overlay(overlay(example("integration-from-manifest"), app), secrets), None)
            }
            "apps/list-installations" => listed(request, self.installations.iter().enumerate().map(|(id, installation)| {
                let Installation { permissions, events, .. } = installation;
                let suspended_at = installation.is_suspended.then(|| time(Utc::now()));
                let fields = json!({ "id": id, "account": null, "permissions": permissions, "events": events, "suspended_at": suspended_at });
                overlay(example("base-installation-items")[0].clone(), fields)
            })),
            "apps/create-installation-access-token" => {
                let id: usize = operation.arguments[0].parse().unwrap();
                let Some(installation) = self.installations.get(id).filter(|it| !it.is_suspended) else { return refusal(403, "Forbidden") };
                let (token, expires_at) = (format!("ghs_{APP_ID}_token.number-{}", self.tokens.len()), time(Utc::now() + TimeDelta::hours(1)));
                self.tokens.push((token.clone(), Some(id)));
                (201, json!({ "token": token, "expires_at": expires_at, "permissions": installation.permissions }), None)
            }
            "apps/list-repos-accessible-to-installation" => (200, json!({ "total_count": world.repositories.len(), "repositories": repositories }), link),
            "repos/list-for-authenticated-user" => (200, repositories, link),
            _ => refusal(404, "Not Found"),
        }
    }

    fn in_repository(&self, world: &mut World, id: usize, operation: &Operation, request: &Request) -> Answer {
        let (body, argument) = (request.json(), operation.arguments.get(2).map_or("", String::as_str));
        let number = argument.parse().unwrap_or_default();
        let item = world.item(id, Thread::Pull(number)).or(world.item(id, Thread::Issue(number)));
        let query = |name: &str| request.query.get(name).map(String::as_str);
        let of_repository = (0..world.items.len()).rev().filter(|item| world.items[*item].repository == id);
        let in_state: Vec<usize> =
            of_repository.filter(|item| world.items[*item].pull.is_open || query("state") == Some("all")).collect();
        let names = |field: &str| body[field].as_array().into_iter().flatten().map(text).collect::<Vec<String>>();
        match (operation.id, item) {
            ("repos/get", _) => {
                let mut about = overlay(
                    example("full-repository-default-response"),
                    json!({ "id": id, "full_name": world.repositories[id].full_name, "node_id": format!("R_{id}"), "language": null }),
                );
                about
                    .as_object_mut()
                    .unwrap()
                    .retain(|name, _| !["parent", "source", "template_repository"].contains(&name.as_str()));
                about["permissions"]["admin"] = self.is_admin.into();
                (200, about, None)
            }
            ("repos/get-branch", _) => {
                (200, overlay(example("branch-get"), json!({ "protected": argument.starts_with("release") })), None)
            }
            ("repos/get-collaborator-permission-level", _) => {
                let teammates = if world.person.role(id) >= 30 { "write" } else { "read" };
                let level = [("owner", "admin"), ("teammate", teammates)]
                    .into_iter()
                    .find(|(login, _)| *login == argument)
                    .map_or("read", |(_, level)| level);
                (200, json!({ "permission": level, "role_name": level, "user": null }), None)
            }
            ("pulls/list", _) => {
                let owner = world.repositories[id].full_name.split('/').next().unwrap();
                let pulls = in_state.into_iter().filter(|item| {
                    let item = &world.items[*item];
                    !item.pull.branch.is_empty()
                        && query("head")
                            .is_none_or(|head| !item.is_from_fork && head == format!("{owner}:{}", item.pull.branch))
                });
                listed(request, pulls.map(|item| pull(world, item, example("pull-request-simple-items")[0].clone())))
            }
            ("pulls/get", Some(item)) => (200, pull(world, item, example("pull-request")), None),
            ("pulls/create", _) if world.has_open_pull(id, &text(&body["head"])) => {
                invalid("A pull request already exists")
            }
            ("pulls/create", _) if !world.tips(id).contains_key(&text(&body["head"])) => invalid("The head is invalid"),
            ("pulls/create", _) if body["draft"] == true && !self.has_drafts => {
                invalid("Draft pull requests are not supported in this repository.")
            }
            ("pulls/create", _) => {
                let item = world.open::<Self>(
                    id,
                    Who::Bot,
                    Pull { branch: text(&body["head"]), is_draft: body["draft"] == true, ..Pull::default() },
                );
                update(world, item, &body);
                (201, pull(world, item, example("pull-request")), None)
            }
            ("pulls/update", Some(item)) => {
                update(world, item, &body);
                (200, pull(world, item, example("pull-request")), None)
            }
            ("pulls/request-reviewers", Some(item)) => {
                add(&mut world.items[item].pull.reviewers, names("reviewers"));
                (201, pull(world, item, example("pull-request-review-request")), None)
            }
            ("issues/add-labels", Some(item)) => {
                add(&mut world.items[item].pull.labels, names("labels"));
                (200, example("label-items"), None)
            }
            ("issues/remove-label", Some(item)) => {
                world.items[item].pull.labels.retain(|label| *label != operation.arguments[3]);
                (200, example("label-items"), None)
            }
            ("issues/list-for-repo", _) => {
                let issues = in_state.into_iter().map(|item| self.issue(world, item));
                listed(
                    request,
                    issues.filter(|issue| query("creator").is_none_or(|login| issue["user"]["login"] == login)),
                )
            }
            ("issues/create", _) if !world.repositories[id].has_issues => {
                refusal(410, "Issues are disabled for this repo")
            }
            ("issues/create" | "issues/update", _) => {
                let known = item;
                let item = known.unwrap_or_else(|| world.open::<Self>(id, Who::Bot, Pull::default()));
                update(world, item, &body);
                (if known.is_some() { 200 } else { 201 }, self.issue(world, item), None)
            }
            ("issues/get", Some(item)) => (200, self.issue(world, item), None),
            ("reactions/create-for-issue", Some(_)) => (201, example("reaction"), None),
            ("issues/list-comments", Some(item)) => {
                listed(request, world.notes_where(|note| note.item == item).map(|note| self.comment(world, note)))
            }
            ("issues/list-comments-for-repo", _) => {
                let since: DateTime<Utc> = query("since").unwrap().parse().unwrap();
                let notes =
                    world.notes_where(|note| world.items[note.item].repository == id && note.updated_at >= since);
                listed(request, notes.map(|note| self.comment(world, note)))
            }
            ("issues/create-comment", Some(item)) => {
                let note = world.add_note(item, Who::Bot, text(&body["body"]));
                (201, self.comment(world, note), None)
            }
            ("issues/update-comment", _) => {
                world.edit_note(number as usize, text(&body["body"]));
                (200, self.comment(world, number as usize), None)
            }
            ("reactions/create-for-issue-comment", _) => (
                if world.react(number as usize, text(&body["content"])) { 201 } else { 200 },
                example("reaction"),
                None,
            ),
            ("repos/list-commit-statuses-for-ref", _) => listed(
                request,
                world.statuses_of(id, argument).into_iter().enumerate().rev().map(|(id, status)| {
                    let state = if status.is_good {
                        "success"
                    } else if status.is_pending {
                        "pending"
                    } else {
                        "failure"
                    };
                    overlay(
                        example("status"),
                        json!({ "id": id, "context": "regrade", "state": state, "description": status.description }),
                    )
                }),
            ),
            ("repos/create-commit-status", _) => {
                let description = text(&body["description"]);
                world.faults.extend(
                    (description.chars().count() > 140 || body["context"] != "regrade")
                        .then(|| format!("a bad status: {body}")),
                );
                world.statuses.push((
                    id,
                    argument.to_owned(),
                    Status { is_good: body["state"] == "success", is_pending: body["state"] == "pending", description },
                ));
                (201, example("status"), None)
            }
            ("git/create-tree", _) => {
                let git = |arguments: &[&str], input: &str| world.git(id, arguments, input).unwrap();
                git(&["read-tree", &text(&body["base_tree"])], "");
                for entry in body["tree"].as_array().unwrap() {
                    let blob = git(&["hash-object", "-w", "--stdin"], &text(&entry["content"]));
                    git(
                        &["update-index", "--add", "--cacheinfo", &text(&entry["mode"]), &blob, &text(&entry["path"])],
                        "",
                    );
                }
                (201, overlay(example("git-tree"), json!({ "sha": git(&["write-tree"], "") })), None)
            }
            ("git/create-commit", _) => {
                let is_signed = ["author", "committer", "signature"].iter().all(|field| body[field].is_null());
                world.faults.extend((!is_signed).then(|| "GitHub would not sign this commit".into()));
                let commit = world.git(
                    id,
                    &["commit-tree", "-p", &text(&body["parents"][0]), &text(&body["tree"])],
                    text(&body["message"]).trim(),
                );
                (201, overlay(example("git-commit"), json!({ "sha": commit.unwrap() })), None)
            }
            _ => refusal(404, "Not Found"),
        }
    }

    fn issue(&self, world: &World, item: usize) -> Value {
        let (author, Pull { number, title, body, is_open, branch, .. }) =
            (world.items[item].author, &world.items[item].pull);
        let fields = json!({ "number": number, "title": title, "body": body, "state": state(*is_open), "user": user(author, self.as_app),
            "created_at": time(world.items[item].created_at), "updated_at": time(world.items[item].updated_at) });
        let mut issue = overlay(example("issue"), fields);
        issue
            .as_object_mut()
            .unwrap()
            .retain(|name, _| name != "pinned_comment" && (name != "pull_request" || !branch.is_empty()));
        issue
    }

    fn comment(&self, world: &World, id: usize) -> Value {
        let note = &world.notes[id];
        let (kind, number) = match world.items[note.item].pull.thread() {
            Thread::Issue(number) => ("issues", number),
            Thread::Pull(number) => ("pull", number),
        };
        let fields = json!({
            "id": id, "html_url": format!("https://github.invalid/acme/issues/{kind}/{number}#issuecomment-{id}"), "body": note.body,
            "user": user(note.author, self.as_app), "created_at": time(note.created_at), "updated_at": time(note.updated_at),
        });
        overlay(example("issue-comment"), fields)
    }
}

/// Each repository that a variable names, with its ten latest pull requests and its latest issue.
fn latest_activity(world: &World, variables: &Value) -> Value {
    let named = variables.as_object().unwrap().iter().filter(|(alias, _)| *alias != "owner");
    let data = named.map(|(alias, name)| {
        let repository = world.named(&text(name));
        let mut items: Vec<usize> =
            (0..world.items.len()).filter(|id| world.items[*id].repository == repository).collect();
        items.sort_by_key(|id| std::cmp::Reverse(world.items[*id].updated_at));
        let (issues, pulls): (Vec<usize>, _) = items.iter().partition(|id| world.items[**id].pull.branch.is_empty());
        let issue = |id: &usize| json!({ "updatedAt": time(world.items[*id].updated_at) });
        let pull = |id: &usize| {
            let (pull, comments) = (&world.items[*id].pull, world.notes_where(|note| note.item == *id).count());
            overlay(
                issue(id),
                json!({ "number": pull.number, "closed": !pull.is_open, "totalCommentsCount": comments }),
            )
        };
        let (issues, pulls): (Value, Value) =
            (issues.iter().take(1).map(issue).collect(), pulls.iter().take(10).map(pull).collect());
        (alias.clone(), json!({ "issues": { "nodes": issues }, "pullRequests": { "nodes": pulls } }))
    });
    json!({ "data": data.collect::<serde_json::Map<_, _>>() })
}

/// Newest first. A description that was never edited has none.
fn content_edits(world: &World, variables: &Value) -> Value {
    let thread = Thread::Pull(variables["number"].as_i64().unwrap());
    let versions = &world.items[world.item(world.named(&text(&variables["name"])), thread).unwrap()].versions;
    let nodes = versions.iter().rev().filter(|_| versions.len() > 1).map(|version| {
        let editor = json!({ "login": version.editor.login(), "databaseId": version.editor as usize });
        json!({ "editedAt": time(version.at), "diff": version.body, "editor": editor })
    });
    json!({ "data": { "repository": { "pullRequest": { "userContentEdits": { "nodes": nodes.collect::<Value>() } } } } })
}

fn graphql(world: &mut World, request: &Value, has_pending_check: bool) -> Value {
    let (query, input) = (text(&request["query"]), &request["variables"]["input"]);
    if query.contains("fragment latest on Repository") {
        return latest_activity(world, &request["variables"]);
    } else if query.contains("userContentEdits(first: 100)") {
        return content_edits(world, &request["variables"]);
    }
    let calls = |mutation: &str, kind: &str| {
        query.contains(&format!("{mutation}(input: $input)")) && query.contains(&format!("$input: {kind}Input!"))
    };
    let id = |field: &str| text(&input[field]).split_once('_').unwrap().1.parse::<usize>().unwrap();
    let is_draft = calls("convertPullRequestToDraft", "ConvertPullRequestToDraft");
    let is_done = if is_draft || calls("markPullRequestReadyForReview", "MarkPullRequestReadyForReview") {
        world.items[id("pullRequestId")].pull.is_draft = is_draft;
        true
    } else if calls("enablePullRequestAutoMerge", "EnablePullRequestAutoMerge") {
        if !has_pending_check {
            return json!({ "errors": [{ "message": "Pull request Pull request is in clean status" }] });
        }
        world.set_to_merge(id("pullRequestId"), &input["expectedHeadOid"])
    } else if calls("disablePullRequestAutoMerge", "DisablePullRequestAutoMerge") {
        std::mem::take(&mut world.items[id("pullRequestId")].is_set_to_merge)
    } else if calls("mergePullRequest", "MergePullRequest") && !has_pending_check {
        world
            .set_to_merge(id("pullRequestId"), &input["expectedHeadOid"])
            .then(|| world.squash(id("pullRequestId")))
            .is_some()
    } else if calls("updateRefs", "UpdateRefs") {
        let [name, new, old] = ["name", "afterOid", "beforeOid"].map(|field| text(&input["refUpdates"][0][field]));
        world.watching(id("repositoryId"), |world| {
            world.git(id("repositoryId"), &["update-ref", &name, &new, &old], "").is_some()
        })
    } else {
        false
    };
    if is_done {
        json!({ "data": {} })
    } else {
        json!({ "errors": [{ "message": "Something went wrong while executing your query." }] })
    }
}

pub(super) fn overlay(mut base: Value, fields: Value) -> Value {
    base.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    base
}

fn listed(request: &Request, items: impl Iterator<Item = Value>) -> Answer {
    let (page, link) = request.page(items);
    (200, page, link)
}

fn refusal(status: u16, message: &str) -> Answer {
    (status, json!({ "message": message }), None)
}

fn invalid(message: &str) -> Answer {
    (
        422,
        json!({ "message": "Validation Failed", "documentation_url": "", "errors": [{ "code": "custom", "message": message }] }),
        None,
    )
}

fn time(moment: DateTime<Utc>) -> String {
    moment.to_rfc3339_opts(SecondsFormat::Secs, true)
}

fn state(is_open: bool) -> &'static str {
    if is_open { "open" } else { "closed" }
}

fn add(list: &mut Vec<String>, names: Vec<String>) {
    list.retain(|name| !names.contains(name));
    list.extend(names);
}

fn update(world: &mut World, item: usize, body: &Value) {
    body["title"].as_str().into_iter().for_each(|title| world.items[item].pull.title = title.to_owned());
    body["body"].as_str().into_iter().for_each(|text| world.set_body(item, Who::Bot, text));
    body["state"].as_str().into_iter().for_each(|state| world.set_open(item, state == "open"));
}

fn user(who: Who, as_app: bool) -> Value {
    let login = if who == Who::Bot && as_app { "bot[bot]" } else { who.login() };
    overlay(example("issue-comment")["user"].clone(), json!({ "id": who as usize, "login": login }))
}

pub(super) fn repository(world: &World, id: usize) -> Value {
    let fields = json!({
        "id": id, "full_name": world.repositories[id].full_name, "default_branch": "main",
        "permissions": { "admin": false, "push": true, "pull": true },
    });
    overlay(example("repository-paginated-2")["repositories"][0].clone(), fields)
}

fn pull(world: &World, id: usize, base: Value) -> Value {
    let item = &world.items[id];
    let Pull { number, title, body, is_draft, is_open, branch, labels, .. } = &item.pull;
    let labels = labels.iter().map(|name| overlay(example("label"), json!({ "name": name })));
    let auto_merge = item.is_set_to_merge.then(|| {
        json!({ "enabled_by": user(Who::Bot, false), "merge_method": "squash", "commit_title": "", "commit_message": "" })
    });
    let side = |name: &str, branch: &str, repository_id: usize| {
        let repo = overlay(repository(world, item.repository), json!({ "id": repository_id }));
        overlay(
            base[name].clone(),
            json!({ "label": format!("someone:{branch}"), "ref": branch, "sha": world.head(id), "repo": repo }),
        )
    };
    let fields = json!({
        "number": number, "node_id": format!("PR_{id}"), "html_url": format!("https://github.invalid/pull/{number}"), "title": title,
        "body": body, "draft": is_draft, "state": state(*is_open), "merged_at": item.is_merged.then(|| time(Utc::now())),
        "user": user(item.author, false), "updated_at": time(item.updated_at),
        "created_at": time(item.created_at), "labels": labels.collect::<Value>(), "requested_teams": [], "auto_merge": auto_merge,
        "head": side("head", branch, if item.is_from_fork { 999 } else { item.repository }), "base": side("base", "main", item.repository),
    });
    overlay(base, fields)
}

fn hook(world: &World, event: &str, body: Value) -> Option<(String, Hook)> {
    let body = body.to_string();
    let headers = [
        ("x-github-event", event.to_owned()),
        ("x-github-delivery", format!("delivery-{}", world.deliveries)),
        ("x-hub-signature-256", format!("sha256={}", sign(WEBHOOK_SECRET, &body))),
    ];
    Some((
        world.hook_url.clone()?,
        Hook { headers: headers.map(|(name, value)| (name.to_owned(), value)).to_vec(), body },
    ))
}

impl Dialect for GitHub {
    const OWNER: &str = "acme";
    const SHARES_NUMBERS: bool = true;

    fn config(&self) -> String {
        let login = match self.as_app {
            true => format!("app_id = {APP_ID}\nprivate_key = {:?}", self.pem()),
            false => format!("token = {PERSONAL_TOKEN:?}"),
        };
        format!("kind = \"github\"\n{login}\nwebhook_secret = {WEBHOOK_SECRET:?}\n")
    }

    fn secrets(&self) -> Vec<String> {
        let fixed = [PERSONAL_TOKEN, "PRIVATE KEY", MANIFEST_CODE].map(str::to_owned);
        self.tokens.iter().map(|(token, _)| token.clone()).chain(fixed).collect()
    }

    fn answer(&mut self, world: &mut World, request: &Request) -> Option<Response> {
        let Some(caller) = self.identify(request) else {
            return Some(unauthorized(json!({ "message": "Bad credentials" })));
        };
        let path = percent_encoding::percent_decode_str(request.uri.path()).decode_utf8().unwrap();
        match path.strip_prefix("/api/v3") {
            Some(path) => Some(self.rest(world, caller, path, request)),
            None if path == "/api/graphql" && caller != Caller::App => {
                Some(respond(200, graphql(world, &request.json(), self.has_pending_check), None))
            }
            None => (!self.reaches(caller, &path[1..])).then(|| respond(404, json!({}), None)),
        }
    }

    fn hooks(&self, world: &World, event: &Event) -> Vec<(String, Hook)> {
        let (kind, id, fields) = match event {
            Event::Push { repository, branch, commit } => {
                ("push", *repository, json!({ "ref": format!("refs/heads/{branch}"), "after": commit }))
            }
            Event::Pull { item, change } => {
                let action = match change {
                    PullChange::Opened => "opened",
                    PullChange::Pushed => "synchronize",
                    PullChange::Closed => "closed",
                    PullChange::Reopened => "reopened",
                    PullChange::Edited(_) => "edited",
                };
                let pull = pull(world, *item, example("pull-request"));
                let mut fields = json!({ "action": action, "number": pull["number"], "pull_request": pull });
                if let PullChange::Edited(version) = change {
                    let versions = &world.items[*item].versions;
                    fields["changes"] = json!({ "body": { "from": versions[version - 1].body } });
                    fields["sender"] = user(versions[*version].editor, self.as_app);
                }
                ("pull_request", world.items[*item].repository, fields)
            }
            Event::Issue { item } => (
                "issues",
                world.items[*item].repository,
                json!({ "action": "opened", "issue": self.issue(world, *item) }),
            ),
            Event::Note { note, is_edit } => {
                let (item, action) = (world.notes[*note].item, if *is_edit { "edited" } else { "created" });
                (
                    "issue_comment",
                    world.items[item].repository,
                    json!({ "action": action, "issue": self.issue(world, item), "comment": self.comment(world, *note) }),
                )
            }
        };
        let is_installed = |at: &usize| {
            self.reaches(Caller::Installation(*at), &world.repositories[id].full_name)
                && !self.installations[*at].is_suspended
        };
        let Some(installation) = (0..self.installations.len()).find(is_installed) else { return Vec::new() };
        // In a push payload, unlike elsewhere, this time is a number.
        let repository = overlay(
            repository(world, id),
            if kind == "push" { json!({ "created_at": 1_700_000_000 }) } else { json!({}) },
        );
        let installation = self.as_app.then(|| json!({ "id": installation }));
        Vec::from_iter(hook(
            world,
            kind,
            overlay(fields, json!({ "repository": repository, "installation": installation })),
        ))
    }

    /// The primary and the secondary limit, each as 403 and as 429.
    fn limit(&self, count: usize) -> (Response, DateTime<Utc>) {
        let (status, soon) = (if count % 4 < 2 { 403 } else { 429 }, Utc::now() + TimeDelta::seconds(1));
        let answer = |message: &str| respond(status, json!({ "message": message }), None);
        if count.is_multiple_of(2) {
            return (
                ([("retry-after", "1")], answer("You have exceeded a secondary rate limit.")).into_response(),
                soon,
            );
        }
        let reset = (soon + TimeDelta::seconds(1)).trunc_subsecs(0);
        let headers = [("x-ratelimit-remaining", "0".to_owned()), ("x-ratelimit-reset", reset.timestamp().to_string())];
        ((headers, answer("API rate limit exceeded")).into_response(), reset)
    }

    fn expire_tokens(&mut self) {
        self.tokens.iter_mut().for_each(|(_, installation)| *installation = None);
    }
}
