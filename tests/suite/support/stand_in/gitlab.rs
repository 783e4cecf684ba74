//! GitLab's REST API v4 and webhooks, written from its documentation. Each route lists the parameters that are
//! documented for it and that the stand-in honours; any other is a fault. So is text that would run a quick action.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, NaiveDate, TimeDelta, Utc};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use super::{Dialect, Event, PullChange, Request, StandIn, World, respond, text, unauthorized};
use crate::support::{Hook, Pull, Status, Thread, WEBHOOK_SECRET, Who};

pub const SIGNING_TOKEN: &str = "whsec_c2lnbmluZy1rZXktZm9yLXRlc3RzLTAxMjM0NTY3ODk=";

pub struct GitLab {
    /// Holds the token that is valid now, as an operator's rotation would leave it.
    token_file: tempfile::NamedTempFile,
    tokens: Vec<String>,
    pub webhook_secret: &'static str,
    /// False for releases before 19.0.
    pub can_sign: bool,
    pub scopes: Value,
    pub bots_role: i64,
}

/// The parameters that the route takes, and its answer.
type Answer = (&'static str, Response);

impl GitLab {
    pub fn start() -> StandIn<Self> {
        let token_file = tempfile::NamedTempFile::new().unwrap();
        let mut gitlab = Self {
            token_file,
            tokens: Vec::new(),
            webhook_secret: WEBHOOK_SECRET,
            can_sign: true,
            scopes: json!(["api"]),
            bots_role: 40,
        };
        gitlab.expire_tokens();
        StandIn::start(gitlab)
    }

    fn route(&self, world: &mut World, request: &Request, parts: &[&str]) -> Answer {
        let query = |name: &str| request.query.get(name).map(String::as_str);
        match (request.method.as_str(), parts) {
            ("GET", ["user"]) => ("", ok(user(Who::Bot))),
            ("GET", ["users"]) => (
                "username",
                ok(Who::ALL.into_iter().filter(|who| query("username") == Some(who.login())).map(user).collect()),
            ),
            ("GET", ["personal_access_tokens", "self"]) => (
                "",
                ok(json!({ "scopes": self.scopes, "expires_at": (Utc::now() + TimeDelta::days(90)).date_naive() })),
            ),
            ("GET", ["projects"]) => {
                world
                    .faults
                    .extend((query("membership") != Some("true")).then(|| "that lists every public project".into()));
                let is_reached =
                    query("min_access_level").is_none_or(|level| level.parse::<i64>().unwrap() <= self.bots_role);
                (
                    "membership min_access_level order_by sort",
                    listed(request, (0..world.repositories.len()).filter(|_| is_reached).map(|id| project(world, id))),
                )
            }
            ("GET", ["groups", group, kind @ ("issues" | "merge_requests")]) => {
                let after: DateTime<Utc> = query("updated_after").unwrap().parse().unwrap();
                let is_wanted = |id: &usize| {
                    let item = &world.items[*id];
                    item.pull.branch.is_empty() == (*kind == "issues")
                        && item.updated_at >= after
                        && world.repositories[item.repository].full_name.starts_with(&format!("{group}/"))
                };
                let items = (0..world.items.len()).rev().filter(is_wanted).map(|id| issuable(world, id));
                ("scope updated_after", listed(request, items))
            }
            (_, ["projects", id, rest @ ..]) => self.in_project(world, id.parse().unwrap(), request, rest),
            _ => unknown(world, request),
        }
    }

    fn in_project(&self, world: &mut World, id: usize, request: &Request, parts: &[&str]) -> Answer {
        let (body, query) = (request.json(), |name: &str| request.query.get(name).map(String::as_str));
        let newest_first: Vec<usize> =
            (0..world.items.len()).rev().filter(|item| world.items[*item].repository == id).collect();
        let of_kind = |are_pulls: bool| {
            newest_first
                .iter()
                .filter(|item| world.items[**item].pull.branch.is_empty() != are_pulls)
                .map(|item| issuable(world, *item))
                .collect::<Vec<_>>()
                .into_iter()
        };
        let matches = |item: &Value, name: &str| query(name).is_none_or(|wanted| item[name] == wanted);
        match (request.method.as_str(), parts) {
            ("GET", []) => ("", ok(project(world, id))),
            (_, ["hooks", ..]) if self.bots_role < 40 => ("url token signing_token push_events merge_requests_events note_events confidential_note_events issues_events confidential_issues_events", refusal(403, "403 Forbidden")),
            ("GET", ["hooks"]) => ("", listed(request, world.repositories[id].hooks.iter().map(shown_hook))),
            ("POST", ["hooks"]) => {
                let mut hook = body;
                hook["id"] = (world.deliveries + 1_000 * world.repositories[id].hooks.len()).into();
                hook.as_object_mut().unwrap().retain(|name, _| self.can_sign || name != "signing_token");
                world.repositories[id].hooks.push(hook.clone());
                ("url token signing_token push_events merge_requests_events note_events confidential_note_events issues_events confidential_issues_events", created(shown_hook(&hook)))
            }
            ("DELETE", ["hooks", hook]) => {
                world.repositories[id].hooks.retain(|known| known["id"] != hook.parse::<usize>().unwrap());
                ("", StatusCode::NO_CONTENT.into_response())
            }
            // The teammate is a member of the group above, which only `all` takes in.
            ("GET", ["members", "all", user]) => match [50, world.person.role(id), 20, self.bots_role].get(user.parse::<usize>().unwrap()) {
                Some(level) => ("", ok(json!({ "access_level": level }))),
                None => ("", refusal(404, "404 Not found")),
            },
            ("GET", ["merge_requests"]) => ("state source_branch created_after", listed(request, of_kind(true).filter(|item| matches(item, "state") && matches(item, "source_branch")))),
            ("GET", ["issues"]) => ("author_id state created_after", listed(request, of_kind(false).filter(|item| matches(item, "state") && query("author_id").is_none_or(|author| item["author"]["id"] == author.parse::<i64>().unwrap())))),
            ("POST", ["issues"]) if !world.repositories[id].has_issues => ("title description", refusal(403, "403 Forbidden")),
            ("POST", ["merge_requests"]) if world.has_open_pull(id, &text(&body["source_branch"])) => {
                let message = json!({ "message": ["Another open merge request already exists for this source branch: !1"] });
                ("title description source_branch target_branch remove_source_branch", respond(409, message, None))
            }
            ("POST", [kind @ ("issues" | "merge_requests")]) => {
                let branch = body["source_branch"].as_str().unwrap_or_default().to_owned();
                let item = world.open::<Self>(id, Who::Bot, Pull { branch, ..Pull::default() });
                update(world, item, &body);
                let parameters = if *kind == "issues" { "title description" } else { "title description source_branch target_branch remove_source_branch" };
                (parameters, created(issuable(world, item)))
            }
            (_, [kind @ ("issues" | "merge_requests"), number, rest @ ..]) => {
                let thread = if *kind == "issues" { Thread::Issue } else { Thread::Pull };
                match world.item(id, thread(number.parse().unwrap())) {
                    Some(item) => in_thread(world, item, request, rest),
                    None => unknown(world, request),
                }
            }
            ("GET", ["events"]) => {
                let after: NaiveDate = query("after").unwrap().parse().unwrap();
                let notes = world.notes_where(|note| world.items[note.item].repository == id && note.created_at.date_naive() > after);
                ("action after sort", listed(request, notes.map(|id| json!({ "action_name": "commented on", "target_type": "Note", "note": note(world, id) }))))
            }
            ("GET", ["repository", "branches", name]) => ("", ok(json!({ "protected": name.starts_with("release%2F"), "developers_can_push": false }))),
// Only the latest of each name.
            ("GET", ["repository", "commits", commit, "statuses"]) => ("name", listed(request, world.statuses_of(id, commit).pop().into_iter().map(|status| {
                json!({ "name": "regrade", "status": if status.is_good { "success" } else if status.is_pending { "pending" } else { "failed" }, "description": status.description })
            }))),
            ("POST", ["statuses", commit]) if body["state"] == "pending" && world.statuses_of(id, commit).pop().is_some_and(|last| last.is_pending) => {
                ("state ref name target_url description", refusal(400, "Cannot transition status via :enqueue from :pending"))
            }
            ("POST", ["statuses", commit]) if ["pending", "success", "failed"].iter().any(|state| body["state"] == *state) => {
                world.statuses.push((id, commit.to_string(), Status { is_good: body["state"] == "success", is_pending: body["state"] == "pending", description: text(&body["description"]) }));
                ("state ref name target_url description", created(json!({ "sha": commit })))
            }
            _ => unknown(world, request),
        }
    }
}

fn in_thread(world: &mut World, item: usize, request: &Request, parts: &[&str]) -> Answer {
    let body = request.json();
    let known =
        |id: &str| id.parse::<usize>().ok().filter(|id| world.notes.get(*id).is_some_and(|note| note.item == item));
    match (request.method.as_str(), parts) {
        ("GET", []) => ("", ok(issuable(world, item))),
        ("PUT", []) => {
            update(world, item, &body);
            ("title description state_event add_labels remove_labels reviewer_ids", ok(issuable(world, item)))
        }
        ("PUT", ["merge"]) if body["auto_merge"] == true => {
            let is_taken = world.set_to_merge(item, &body["sha"]);
            let answer = if is_taken { ok(issuable(world, item)) } else { refusal(405, "405 Method Not Allowed") };
            ("auto_merge merge_when_pipeline_succeeds sha", answer)
        }
        ("POST", ["cancel_merge_when_pipeline_succeeds"]) => {
            world.items[item].is_set_to_merge = false;
            ("", created(json!({ "status": "success" })))
        }
        ("GET", ["notes"]) => {
            let notes = world.notes_where(|note| note.item == item).map(|id| note(world, id));
            ("sort", listed(request, system_notes(world, item).into_iter().chain(notes)))
        }
        ("POST", ["award_emoji"]) => ("name", created(body)),
        ("POST", ["notes"]) => {
            let id = world.add_note(item, Who::Bot, text(&body["body"]).trim_end().to_owned());
            ("body", created(note(world, id)))
        }
        ("PUT", ["notes", id]) if let Some(id) = known(id) => {
            world.edit_note(id, text(&body["body"]).trim_end().to_owned());
            ("body", ok(note(world, id)))
        }
        ("POST", ["notes", id, "award_emoji"]) if let Some(id) = known(id) => {
            match world.react(id, text(&body["name"])) {
                true => ("name", created(body)),
                false => ("name", refusal(404, "404 Award Emoji Name has already been taken Not Found")),
            }
        }
        _ => unknown(world, request),
    }
}

fn ok(body: Value) -> Response {
    respond(200, body, None)
}

fn created(body: Value) -> Response {
    respond(201, body, None)
}

fn refusal(status: u16, message: &str) -> Response {
    respond(status, json!({ "message": message }), None)
}

fn listed(request: &Request, items: impl Iterator<Item = Value>) -> Response {
    let (page, link) = request.page(items);
    respond(200, page, link)
}

fn unknown(world: &mut World, request: &Request) -> Answer {
    world.faults.push(format!("GitLab has no {} {}", request.method, request.uri));
    ("", refusal(404, "404 Not Found"))
}

fn update(world: &mut World, item: usize, body: &Value) {
    let pull = &mut world.items[item].pull;
    if let Some(title) = body["title"].as_str() {
        (pull.is_draft, pull.title) = (title.starts_with("Draft: "), title.trim_start_matches("Draft: ").to_owned());
    }
    let listed = |field: &str| body[field].as_str().unwrap_or_default().split_terminator(',');
    pull.labels.retain(|known| listed("remove_labels").all(|label| label != known));
    for label in listed("add_labels") {
        pull.labels.retain(|known| known != label);
        pull.labels.push(label.to_owned());
    }
    if let Some(ids) = body["reviewer_ids"].as_array() {
        pull.reviewers = ids.iter().map(|id| Who::ALL[id.as_u64().unwrap() as usize].login().to_owned()).collect();
    }
    body["description"].as_str().into_iter().for_each(|text| world.set_body(item, Who::Bot, text.trim_end()));
    body["state_event"].as_str().into_iter().for_each(|event| world.set_open(item, event == "reopen"));
}

fn user(who: Who) -> Value {
    json!({ "id": who as usize, "username": who.login(), "state": "active" })
}

fn project(world: &World, id: usize) -> Value {
    json!({ "id": id, "path_with_namespace": world.repositories[id].full_name, "default_branch": "main" })
}

fn shown_hook(hook: &Value) -> Value {
    json!({ "id": hook["id"], "url": hook["url"], "signing_token_present": hook["signing_token"].is_string() })
}

fn issuable(world: &World, id: usize) -> Value {
    let item = &world.items[id];
    let Pull { number, title, body, is_draft, is_open, branch, reviewers, labels, .. } = &item.pull;
    let reviewers = Who::ALL.into_iter().filter(|who| reviewers.iter().any(|name| name == who.login()));
    json!({
        "id": 500 + id, "iid": number, "web_url": format!("https://gitlab.invalid/-/merge_requests/{number}"), "author": user(item.author),
        "title": format!("{}{title}", if *is_draft { "Draft: " } else { "" }), "description": (!body.is_empty()).then_some(body), "draft": is_draft,
        "state": if item.is_merged { "merged" } else if *is_open { "opened" } else { "closed" }, "created_at": item.created_at,
        "source_branch": branch, "target_branch": "main", "sha": world.head(id), "reviewers": reviewers.map(user).collect::<Value>(),
        "source_project_id": if item.is_from_fork { 999 } else { item.repository }, "target_project_id": item.repository,
        "project_id": item.repository, "updated_at": item.updated_at, "user_notes_count": world.notes_where(|note| note.item == id).count(),
        "labels": labels, "merge_when_pipeline_succeeds": item.is_set_to_merge,
    })
}

/// An edit gets a note for each box that has the same place and text as before, and another state. If there is no such
/// box, it gets one that says nothing of the text.
fn system_notes(world: &World, item: usize) -> Vec<Value> {
    let boxes = |body: &str| -> Vec<(bool, String)> {
        let items = body.lines().filter_map(|line| line.trim().strip_prefix("- [")?.split_once("] "));
        items.map(|(mark, text)| (mark == "x", text.to_owned())).collect()
    };
    let mut notes = vec![("added 1 commit".to_owned(), Who::Bot)];
    for pair in world.items[item].versions.windows(2) {
        let count = notes.len();
        for (old, (is_ticked, text)) in boxes(&pair[0].body).into_iter().zip(boxes(&pair[1].body)) {
            if old == (!is_ticked, text.clone()) {
                let state = if is_ticked { "completed" } else { "incomplete" };
                notes.push((format!("marked the checklist item **{text}** as {state}"), pair[1].editor));
            }
        }
        notes.extend((notes.len() == count).then(|| ("changed the description".to_owned(), pair[1].editor)));
    }
    let note = |(index, (body, author)): (usize, (String, Who))| {
        json!({
            "id": 9_000 + index, "body": body, "author": user(author), "system": true, "noteable_type": "MergeRequest",
            "created_at": Utc::now(), "updated_at": Utc::now(),
        })
    };
    notes.into_iter().enumerate().map(note).collect()
}

fn note(world: &World, id: usize) -> Value {
    let note = &world.notes[id];
    let pull = &world.items[note.item].pull;
    json!({
        "id": id, "body": note.body, "author": user(note.author), "system": false, "created_at": note.created_at, "updated_at": note.updated_at,
        "noteable_type": if pull.branch.is_empty() { "Issue" } else { "MergeRequest" }, "noteable_id": 500 + note.item, "noteable_iid": pull.number,
    })
}

/// The headers of a Standard Webhooks signature.
pub fn signed(token: &str, id: &str, time: i64, body: &str) -> Vec<(String, String)> {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(&BASE64_STANDARD.decode(&token["whsec_".len()..]).unwrap()).unwrap();
    let signature = BASE64_STANDARD.encode(mac.chain_update(format!("{id}.{time}.{body}")).finalize().into_bytes());
    let headers = [
        ("webhook-id", id.to_owned()),
        ("webhook-timestamp", time.to_string()),
        ("webhook-signature", format!("v1,AAAA v1,{signature}")),
    ];
    headers.map(|(name, value)| (name.to_owned(), value)).to_vec()
}

impl Dialect for GitLab {
    const OWNER: &str = "acme/platform/terraform";
    const SHARES_NUMBERS: bool = false;

    fn config(&self) -> String {
        format!(
            "kind = \"gitlab\"\ntoken = {{ file = {:?} }}\nwebhook_secret = {:?}\n",
            self.token_file.path(),
            self.webhook_secret
        )
    }

    fn secrets(&self) -> Vec<String> {
        self.tokens.iter().cloned().chain([SIGNING_TOKEN.to_owned()]).collect()
    }

    fn answer(&mut self, world: &mut World, request: &Request) -> Option<Response> {
        if request.token().as_ref() != self.tokens.last() {
            return Some(unauthorized(json!({ "error": "invalid_token", "error_description": "Token is expired." })));
        }
        let (parts, body): (Vec<&str>, _) =
            (request.uri.path().strip_prefix("/api/v4/")?.split('/').collect(), request.json());
        let (parameters, response) = self.route(world, request, &parts);
        let given = request.query.keys().chain(body.as_object().into_iter().flat_map(|fields| fields.keys()));
        let unknown =
            given.filter(|name| !parameters.split(' ').chain(["page", "per_page"]).any(|known| known == *name));
        world.faults.extend(unknown.map(|name| format!("{} {} takes no {name}", request.method, request.uri.path())));
        for text in ["body", "description"].iter().filter_map(|field| body[field].as_str()) {
            let actions = text
                .replace('\r', "")
                .lines()
                .filter(|line| line.starts_with('/'))
                .map(str::to_owned)
                .collect::<Vec<_>>();
            world
                .faults
                .extend(actions.into_iter().chain((text.len() > 1_000_000).then(|| "a text is too long".into())));
        }
        Some(response)
    }

    fn hooks(&self, world: &World, event: &Event) -> Vec<(String, Hook)> {
        let (kind, switch, id, mut body) = match event {
            Event::Push { repository, branch, commit } => (
                "Push Hook",
                "push_events",
                *repository,
                json!({ "object_kind": "push", "ref": format!("refs/heads/{branch}"), "after": commit, "user_id": 0 }),
            ),
            Event::Pull { item, change } => {
                let mut attributes = issuable(world, *item);
                attributes["action"] = json!(match change {
                    PullChange::Opened => "open",
                    PullChange::Pushed | PullChange::Edited(_) => "update",
                    PullChange::Closed if world.items[*item].is_merged => "merge",
                    PullChange::Closed => "close",
                    PullChange::Reopened => "reopen",
                });
                attributes["oldrev"] = json!(matches!(change, PullChange::Pushed).then(|| "1".repeat(40)));
                let mut body = json!({ "object_kind": "merge_request", "user": user(world.items[*item].author), "object_attributes": attributes });
                if let PullChange::Edited(version) = change {
                    let [old, new] = [version - 1, *version].map(|index| &world.items[*item].versions[index]);
                    body["changes"] = json!({ "description": { "previous": old.body, "current": new.body } });
                    body["user"] = user(new.editor);
                }
                ("Merge Request Hook", "merge_requests_events", world.items[*item].repository, body)
            }
            Event::Issue { item } => {
                let (mut attributes, author) = (issuable(world, *item), world.items[*item].author);
                attributes["action"] = "open".into();
                let body = json!({ "object_kind": "issue", "user": user(author), "object_attributes": attributes });
                ("Issue Hook", "issues_events", world.items[*item].repository, body)
            }
            Event::Note { note: id, is_edit } => {
                let (note, action) = (&world.notes[*id], if *is_edit { "update" } else { "create" });
                let item = &world.items[note.item];
                let attributes = json!({ "id": id, "note": note.body, "system": false, "action": action, "noteable_id": 500 + note.item, "created_at": "2015-05-17 18:21:36 UTC" });
                let noteable = if item.pull.branch.is_empty() { "issue" } else { "merge_request" };
                let body = json!({ "object_kind": "note", "user": user(note.author), "object_attributes": attributes, noteable: issuable(world, note.item) });
                ("Note Hook", "note_events", item.repository, body)
            }
        };
        body["project"] = project(world, id);
        let (body, key) = (body.to_string(), format!("delivery-{}", world.deliveries));
        let deliver = |hook: &Value| {
            let mut headers =
                vec![("x-gitlab-event".to_owned(), kind.to_owned()), ("idempotency-key".to_owned(), key.clone())];
            headers.extend(hook["token"].as_str().map(|token| ("x-gitlab-token".to_owned(), token.to_owned())));
            headers.extend(
                hook["signing_token"]
                    .as_str()
                    .into_iter()
                    .flat_map(|token| signed(token, &key, Utc::now().timestamp(), &body)),
            );
            (text(&hook["url"]), Hook { headers, body: body.clone() })
        };
        world.repositories[id].hooks.iter().filter(|hook| hook[switch] == true).map(deliver).collect()
    }

    /// GitLab's own limits answer 429, in plain text. A firewall in front of it may answer 403.
    fn limit(&self, count: usize) -> (Response, DateTime<Utc>) {
        let status = if count.is_multiple_of(3) { StatusCode::FORBIDDEN } else { StatusCode::TOO_MANY_REQUESTS };
        ((status, [("retry-after", "1")], "Retry later\n").into_response(), Utc::now() + TimeDelta::seconds(1))
    }

    fn expire_tokens(&mut self) {
        self.tokens.push(format!("glpat-token-number-{}", self.tokens.len()));
        std::fs::write(self.token_file.path(), self.tokens.last().unwrap()).unwrap();
    }
}
