//! Stands between regrade and a forge, in either direction, to watch requests and to hold or lose them.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tokio::sync::oneshot;

use super::{Hook, eventually, http, serve};

pub struct Proxy {
    pub url: String,
    traffic: Arc<Mutex<Traffic>>,
}

#[derive(Default)]
struct Traffic {
    target: String,
    /// Each with its method and path, once it is answered.
    seen: Vec<(String, Hook)>,
    is_losing: bool,
    /// Part of the path of the request to hold, and where to send the means to let it go.
    trap: Option<(&'static str, oneshot::Sender<Held>)>,
}

/// The request goes on when this is dropped.
pub struct Held(#[expect(dead_code, reason = "only its end matters")] oneshot::Sender<()>);

impl Proxy {
    pub fn to(target: &str) -> Self {
        let traffic = Arc::new(Mutex::new(Traffic { target: target.to_owned(), ..Traffic::default() }));
        let url =
            serve(|_| Router::new().fallback(pass_on).layer(DefaultBodyLimit::disable()).with_state(traffic.clone()));
        Self { url, traffic }
    }

    pub fn redirect(&self, target: &str) {
        self.traffic.lock().unwrap().target = target.to_owned();
    }

    pub fn lose_everything(&self, is_losing: bool) {
        self.traffic.lock().unwrap().is_losing = is_losing;
    }

    /// Resolves when the next request whose path has `part` is being held.
    pub fn hold(&self, part: &'static str) -> oneshot::Receiver<Held> {
        let (sender, receiver) = oneshot::channel();
        self.traffic.lock().unwrap().trap = Some((part, sender));
        receiver
    }

    /// Such as `GET /api/v1/user`.
    pub fn requests(&self) -> Vec<String> {
        self.traffic.lock().unwrap().seen.iter().map(|(line, _)| line.clone()).collect()
    }

    /// Waits for a request whose body has all of `parts`, in any letter case, and returns the latest.
    pub async fn passed(&self, parts: &[&str]) -> Hook {
        let is_it = |hook: &Hook| parts.iter().all(|part| hook.body.to_lowercase().contains(&part.to_lowercase()));
        let find =
            async || self.traffic.lock().unwrap().seen.iter().map(|(_, hook)| hook).rfind(|hook| is_it(hook)).cloned();
        eventually(&format!("a request with {parts:?}"), find).await
    }
}

async fn pass_on(
    State(traffic): State<Arc<Mutex<Traffic>>>,
    method: Method,
    uri: Uri,
    mut headers: HeaderMap,
    body: Bytes,
) -> Response {
    let (target, is_losing, trap) = {
        let mut traffic = traffic.lock().unwrap();
        (traffic.target.clone(), traffic.is_losing, traffic.trap.take_if(|(part, _)| uri.to_string().contains(*part)))
    };
    if let Some((_, watcher)) = trap {
        let (held, released) = oneshot::channel();
        _ = watcher.send(Held(held));
        _ = released.await;
    }
    for name in ["host", "content-length", "transfer-encoding"] {
        headers.remove(name);
    }
    let copied = headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap().to_owned()));
    let seen =
        (format!("{method} {uri}"), Hook { headers: copied.collect(), body: String::from_utf8_lossy(&body).into() });
    let request = http().request(method, format!("{target}{uri}")).headers(headers).body(body);
    let response = match if is_losing { None } else { request.send().await.ok() } {
        Some(answer) => {
            let (status, mut headers) = (answer.status(), answer.headers().clone());
            headers.remove("transfer-encoding");
            (status, headers, answer.bytes().await.unwrap_or_default()).into_response()
        }
        None => StatusCode::BAD_GATEWAY.into_response(),
    };
    traffic.lock().unwrap().seen.push(seen);
    response
}
