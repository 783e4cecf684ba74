//! Stateful stand-ins for the forges that cannot run here. They share what a forge holds, and each speaks its own API
//! and sends its own webhooks. Git is the real `git http-backend`. Pages hold two items, so that most lists have several.

mod git;
pub mod github;
mod github_description;
pub mod gitlab;
pub mod login;
mod trouble;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::{HeaderMap, Method, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, Utc};
use serde_json::Value;
use tokio::sync::mpsc;

pub use trouble::Trouble;
use trouble::Troubles;

use super::{Comment, Hook, Pull, Status, TestForge, Thread, Who, serve};

const PAGE_SIZE: usize = 2;
/// What the owner pushes with.
const OWNERS_TOKEN: &str = "owners-token";

pub struct StandIn<D> {
    url: String,
    shared: Arc<Mutex<(World, D)>>,
}

/// One forge's API and webhooks.
pub trait Dialect: Send + 'static {
    /// What the names of repositories start with.
    const OWNER: &str;
    /// Whether issues and pull requests are numbered together.
    const SHARES_NUMBERS: bool;

    fn config(&self) -> String;
    fn secrets(&self) -> Vec<String>;
    /// `None` for a request to git that may go ahead.
    fn answer(&mut self, world: &mut World, request: &Request) -> Option<Response>;
    /// Each with the URL that it goes to.
    fn hooks(&self, world: &World, event: &Event) -> Vec<(String, Hook)>;
    /// The `count`th answer that says that a rate limit is reached, and when the limit ends.
    fn limit(&self, count: usize) -> (Response, DateTime<Utc>);
    fn expire_tokens(&mut self);
}

pub struct World {
    folder: tempfile::TempDir,
    /// A repository's id is its position.
    pub repositories: Vec<Repository>,
    items: Vec<Item>,
    notes: Vec<Note>,
    /// Of the repository, and the commit.
    statuses: Vec<(usize, String, Status)>,
    events: Vec<Event>,
    deliveries: usize,
    outbox: mpsc::UnboundedSender<(String, Hook)>,
    hook_url: Option<String>,
    /// Where regrade, or the stand-in, departed from the forge's rules.
    faults: Vec<String>,
    pub troubles: Troubles,
    /// What anyone may read, by path.
    pub documents: HashMap<String, Value>,
    pub person: login::Person,
}

pub struct Repository {
    pub full_name: String,
    pub has_issues: bool,
    /// As they were registered.
    pub hooks: Vec<Value>,
}

struct Item {
    repository: usize,
    author: Who,
    pull: Pull,
    /// Of its description, oldest first.
    versions: Vec<Version>,
    is_merged: bool,
    is_set_to_merge: bool,
    is_from_fork: bool,
    created_at: DateTime<Utc>,
    /// Also moved by a comment.
    updated_at: DateTime<Utc>,
}

struct Version {
    editor: Who,
    body: String,
    at: DateTime<Utc>,
}

struct Note {
    item: usize,
    author: Who,
    body: String,
    reactions: Vec<String>,
    created_at: DateTime<Utc>,
    updated_at: DateTime<Utc>,
}

pub enum Event {
    Push {
        repository: usize,
        branch: String,
        commit: String,
    },
    Pull {
        item: usize,
        change: PullChange,
    },
    /// It was opened.
    Issue {
        item: usize,
    },
    Note {
        note: usize,
        is_edit: bool,
    },
}

#[derive(Clone, Copy)]
pub enum PullChange {
    Opened,
    Pushed,
    Closed,
    Reopened,
    /// Its description got that version.
    Edited(usize),
}

pub struct Request {
    method: Method,
    uri: Uri,
    query: HashMap<String, String>,
    headers: HeaderMap,
    body: Bytes,
}

impl Request {
    fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// A bearer token, or git's password.
    fn token(&self) -> Option<String> {
        match self.header("authorization").split_once(' ')? {
            ("Basic", pair) => {
                Some(String::from_utf8(BASE64_STANDARD.decode(pair).ok()?).ok()?.split_once(':')?.1.to_owned())
            }
            (_, token) => Some(token.to_owned()),
        }
    }

    /// The page that is asked for, and the `Link` header that goes with it.
    fn page(&self, items: impl Iterator<Item = Value>) -> (Value, Option<String>) {
        let number: usize = self.query.get("page").map_or(1, |page| page.parse().unwrap());
        let mut rest = items.skip((number - 1) * PAGE_SIZE);
        let page = rest.by_ref().take(PAGE_SIZE).collect();
        (
            page,
            rest.next()
                .map(|_| format!("<https://forge.invalid{}?page={}>; rel=\"next\"", self.uri.path(), number + 1)),
        )
    }
}

fn respond(status: u16, body: Value, link: Option<String>) -> Response {
    (axum::http::StatusCode::from_u16(status).unwrap(), link.map(|link| [("link", link)]), Json(body)).into_response()
}

fn unauthorized(message: Value) -> Response {
    ([("www-authenticate", "Basic realm=\"forge\"")], respond(401, message, None)).into_response()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

impl<D: Dialect> StandIn<D> {
    fn start(dialect: D) -> Self {
        let (outbox, mut pending) = mpsc::unbounded_channel::<(String, Hook)>();
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            while let Some((url, hook)) = pending.blocking_recv() {
                runtime.block_on(hook.send(&url));
            }
        });
        let world = World {
            folder: tempfile::tempdir().unwrap(),
            repositories: Vec::new(),
            items: Vec::new(),
            notes: Vec::new(),
            statuses: Vec::new(),
            events: Vec::new(),
            deliveries: 0,
            outbox,
            hook_url: None,
            faults: Vec::new(),
            troubles: Troubles::default(),
            documents: HashMap::new(),
            person: login::Person::default(),
        };
        let shared = Arc::new(Mutex::new((world, dialect)));
        let url = serve(|_| {
            Router::new().fallback(answer::<D>).layer(DefaultBodyLimit::disable()).with_state(shared.clone())
        });
        Self { url, shared }
    }

    /// Looks at it or changes it, and then sends the webhooks that are due.
    pub fn with<T>(&self, act: impl FnOnce(&mut World, &mut D) -> T) -> T {
        let (world, dialect) = &mut *lock(&self.shared);
        let result = act(world, dialect);
        world.announce(dialect);
        result
    }

    fn open(&self, name: &str, author: Who, branch: &str) -> Thread {
        self.open_as(name, author, Pull { title: "A change".into(), branch: branch.into(), ..Pull::default() })
    }

    pub fn open_as(&self, name: &str, author: Who, pull: Pull) -> Thread {
        self.with(|world, _| {
            let item = world.open::<D>(world.named(name), author, pull);
            world.items[item].is_from_fork = author == Who::Stranger;
            world.items[item].pull.thread()
        })
    }

    pub fn add_status(&self, name: &str, commit: &str, status: Status) {
        self.with(|world, _| world.statuses.push((world.named(name), commit.to_owned(), status)));
    }

    fn listed(&self, name: &str, are_pulls: bool) -> Vec<Pull> {
        self.with(|world, _| world.items_of(world.named(name), are_pulls).map(|item| item.pull.clone()).collect())
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

async fn answer<D: Dialect>(
    State(shared): State<Arc<Mutex<(World, D)>>>,
    method: Method,
    uri: Uri,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let (request, (world, dialect)) = (Request { method, uri, query, headers, body }, &mut *lock(&shared));
    let response = if let Some(document) = world.documents.get(request.uri.path()) {
        respond(200, document.clone(), None)
    } else if request.token().as_deref() == Some(OWNERS_TOKEN) {
        world.serve_git(&request)
    } else if let Some(response) = login::answer(world, &request) {
        response
    } else {
        trouble::around(world, dialect, &request, |world, dialect| {
            dialect.answer(world, &request).unwrap_or_else(|| world.serve_git(&request))
        })
    };
    world.announce(dialect);
    response
}

impl World {
    pub fn named(&self, name: &str) -> usize {
        self.repositories.iter().position(|known| known.full_name.ends_with(&format!("/{name}"))).unwrap()
    }

    fn items_of(&self, repository: usize, are_pulls: bool) -> impl DoubleEndedIterator<Item = &Item> {
        self.items.iter().filter(move |item| item.repository == repository && item.pull.branch.is_empty() != are_pulls)
    }

    fn item(&self, repository: usize, thread: Thread) -> Option<usize> {
        self.items.iter().position(|item| item.repository == repository && item.pull.thread() == thread)
    }

    /// With their ids.
    fn notes_where(&self, is_wanted: impl Fn(&Note) -> bool) -> impl Iterator<Item = usize> {
        (0..self.notes.len()).filter(move |id| is_wanted(&self.notes[*id]))
    }

    fn has_open_pull(&self, repository: usize, branch: &str) -> bool {
        self.items_of(repository, true)
            .any(|item| item.pull.is_open && item.pull.branch == branch && !item.is_from_fork)
    }

    fn open<D: Dialect>(&mut self, repository: usize, author: Who, pull: Pull) -> usize {
        let is_pull = !pull.branch.is_empty();
        let others = if D::SHARES_NUMBERS { self.items_of(repository, !is_pull).count() } else { 0 };
        let pull =
            Pull { number: (self.items_of(repository, is_pull).count() + others + 1) as i64, is_open: true, ..pull };
        let item = self.items.len();
        self.events.push(if is_pull {
            Event::Pull { item, change: PullChange::Opened }
        } else {
            Event::Issue { item }
        });
        let first = Some(Version { editor: author, body: pull.body.clone(), at: Utc::now() });
        self.items.push(Item {
            repository,
            author,
            versions: Vec::from_iter(first.filter(|version| !version.body.is_empty())),
            pull,
            is_merged: false,
            is_set_to_merge: false,
            is_from_fork: false,
            created_at: Utc::now(),
            updated_at: Utc::now(),
        });
        self.items.len() - 1
    }

    fn set_open(&mut self, item: usize, is_open: bool) {
        let pull = &mut self.items[item].pull;
        let change = if is_open { PullChange::Reopened } else { PullChange::Closed };
        self.events
            .extend((pull.is_open != is_open && !pull.branch.is_empty()).then_some(Event::Pull { item, change }));
        pull.is_open = is_open;
    }

    fn set_body(&mut self, item: usize, editor: Who, body: &str) {
        let Item { pull, versions, .. } = &mut self.items[item];
        if pull.body != body {
            let is_edit = !versions.is_empty() && !pull.branch.is_empty();
            self.events.extend(is_edit.then_some(Event::Pull { item, change: PullChange::Edited(versions.len()) }));
            pull.body = body.to_owned();
            versions.push(Version { editor, body: body.to_owned(), at: Utc::now() });
        }
    }

    /// No forge takes it for a draft, or for another head than the one that is named.
    fn set_to_merge(&mut self, item: usize, head: &Value) -> bool {
        let is_taken = !self.items[item].pull.is_draft && *head == self.head(item);
        self.items[item].is_set_to_merge |= is_taken;
        is_taken
    }

    fn add_note(&mut self, item: usize, author: Who, body: String) -> usize {
        let now = Utc::now();
        self.events.push(Event::Note { note: self.notes.len(), is_edit: false });
        self.notes.push(Note { item, author, body, reactions: Vec::new(), created_at: now, updated_at: now });
        self.notes.len() - 1
    }

    fn edit_note(&mut self, note: usize, body: String) {
        (self.notes[note].body, self.notes[note].updated_at) = (body, Utc::now());
        self.events.push(Event::Note { note, is_edit: true });
    }

    /// False if it was there already.
    fn react(&mut self, note: usize, name: String) -> bool {
        let is_new = !self.notes[note].reactions.contains(&name);
        self.notes[note].reactions.extend(is_new.then_some(name));
        is_new
    }

    fn statuses_of(&self, repository: usize, commit: &str) -> Vec<Status> {
        self.statuses
            .iter()
            .filter(|known| known.0 == repository && known.1 == commit)
            .map(|known| known.2.clone())
            .collect()
    }

    fn announce(&mut self, dialect: &impl Dialect) {
        for event in std::mem::take(&mut self.events) {
            self.deliveries += 1;
            match event {
                Event::Pull { change: PullChange::Opened, .. } | Event::Issue { .. } => {}
                Event::Pull { item, .. } => self.items[item].updated_at = Utc::now(),
                Event::Note { note, .. } => self.items[self.notes[note].item].updated_at = Utc::now(),
                Event::Push { .. } => {}
            }
            dialect.hooks(self, &event).into_iter().for_each(|delivery| _ = self.outbox.send(delivery));
        }
    }
}

impl<D> Drop for StandIn<D> {
    fn drop(&mut self) {
        let faults = std::mem::take(&mut lock(&self.shared).0.faults);
        if std::thread::panicking() {
            eprintln!("departures from the forge's rules: {faults:#?}");
        } else {
            assert_eq!(faults, Vec::<String>::new());
        }
    }
}

impl<D: Dialect> TestForge for StandIn<D> {
    fn url(&self) -> &str {
        &self.url
    }

    fn config(&self) -> String {
        self.with(|_, dialect| dialect.config())
    }

    fn secrets(&self) -> Vec<String> {
        self.with(|_, dialect| dialect.secrets())
    }

    fn deliver_to(&self, url: &str) {
        self.with(|world, _| world.hook_url = Some(url.to_owned()));
    }

    async fn create(&self, name: &str) -> String {
        let full_name = format!("{}/{name}", D::OWNER);
        self.with(|world, _| world.create(&full_name));
        format!("{}/{full_name}.git", self.url.replace("://", &format!("://owner:{OWNERS_TOKEN}@")))
    }

    async fn pulls(&self, name: &str) -> Vec<Pull> {
        self.listed(name, true)
    }

    async fn issues(&self, name: &str) -> Vec<Pull> {
        self.listed(name, false)
    }

    async fn open_pull(&self, name: &str, branch: &str) -> Thread {
        self.open(name, Who::Owner, branch)
    }

    async fn open_pull_from_fork(&self, name: &str, branch: &str) -> Thread {
        self.open(name, Who::Stranger, branch)
    }

    async fn open_with(&self, name: &str, who: Who, branch: &str, description: &str) -> Thread {
        let (branch, body) = (branch.to_owned(), description.to_owned());
        self.open_as(name, who, Pull { title: "A question".into(), branch, body, ..Pull::default() })
    }

    async fn edit_pull(&self, name: &str, who: Who, pull: &Pull) {
        self.with(|world, _| {
            let item = world.item(world.named(name), pull.thread()).unwrap();
            (world.items[item].pull.title, world.items[item].pull.is_draft) = (pull.title.clone(), pull.is_draft);
            world.set_body(item, who, &pull.body);
        });
    }

    async fn set_open(&self, name: &str, thread: Thread, is_open: bool) {
        self.with(|world, _| world.set_open(world.item(world.named(name), thread).unwrap(), is_open));
    }

    async fn merge(&self, name: &str, thread: Thread) {
        self.with(|world, _| world.squash(world.item(world.named(name), thread).unwrap()));
    }

    async fn pass_check(&self, name: &str, thread: Thread) {
        if self.is_set_to_merge(name, thread).await {
            self.merge(name, thread).await;
        }
    }

    async fn is_set_to_merge(&self, name: &str, thread: Thread) -> bool {
        self.with(|world, _| world.items[world.item(world.named(name), thread).unwrap()].is_set_to_merge)
    }

    async fn comment(&self, name: &str, thread: Thread, who: Who, text: &str) -> i64 {
        self.with(|world, _| {
            world.add_note(world.item(world.named(name), thread).unwrap(), who, text.to_owned()) as i64
        })
    }

    async fn edit_comment(&self, _: &str, id: i64, text: &str) {
        self.with(|world, _| world.edit_note(id as usize, text.to_owned()));
    }

    async fn comments(&self, name: &str, thread: Thread) -> Vec<Comment> {
        self.with(|world, _| {
            let item = world.item(world.named(name), thread).unwrap();
            let read =
                |id: usize| Comment { is_bots: world.notes[id].author == Who::Bot, body: world.notes[id].body.clone() };
            world.notes_where(|note| note.item == item).map(read).collect()
        })
    }

    async fn reactions(&self, _: &str, comment: i64) -> Vec<String> {
        self.with(|world, _| world.notes[comment as usize].reactions.clone())
    }

    async fn statuses(&self, name: &str, commit: &str) -> Vec<Status> {
        self.with(|world, _| world.statuses_of(world.named(name), commit))
    }
}
