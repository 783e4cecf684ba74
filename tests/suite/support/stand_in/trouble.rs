//! What can go wrong between regrade and a forge.

use std::collections::BTreeSet;

use axum::http::Method;
use axum::response::Response;
use chrono::{DateTime, TimeDelta, Utc};
use serde_json::json;

use super::{Dialect, Request, World, respond};

/// Each strikes the first time that a kind of write is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trouble {
    /// The write is refused for a rate limit. Only the API has those.
    Limit,
    /// It is carried out, and answered with 502.
    LostAnswer,
    /// Just before it, every token expires.
    ExpiredToken,
}

#[derive(Default)]
pub struct Troubles {
    pub kind: Option<Trouble>,
    /// The kinds of write that were struck.
    pub struck: BTreeSet<String>,
    /// How far apart writes to the API must be.
    pub write_interval: TimeDelta,
    last_write: DateTime<Utc>,
    limited_until: DateTime<Utc>,
}

pub fn around<D: Dialect>(
    world: &mut World,
    dialect: &mut D,
    request: &Request,
    answer: impl FnOnce(&mut World, &mut D) -> Response,
) -> Response {
    let (path, troubles, now) = (request.uri.path(), &mut world.troubles, Utc::now());
    // A token is asked for on behalf of another request.
    let is_write =
        request.method != Method::GET && !path.ends_with("/git-upload-pack") && !path.ends_with("/access_tokens");
    let is_api_write = is_write && path.starts_with("/api/");
    if is_api_write {
        let earliest = troubles.limited_until.max(troubles.last_write + troubles.write_interval);
        world.faults.extend((now < earliest).then(|| format!("{} {path} came too soon", request.method)));
        troubles.last_write = now;
    }
    let words = path.split('/').filter(|part| !part.contains(|c: char| c.is_ascii_digit()));
    let kind_of_write = format!("{} {}", request.method, words.collect::<Vec<&str>>().join("/"));
    let applies = |kind: &Trouble| if *kind == Trouble::Limit { is_api_write } else { is_write };
    match troubles.kind.filter(applies).filter(|_| troubles.struck.insert(kind_of_write)) {
        None => answer(world, dialect),
        Some(Trouble::Limit) => {
            let response;
            (response, troubles.limited_until) = dialect.limit(troubles.struck.len());
            response
        }
        Some(Trouble::LostAnswer) => {
            answer(world, dialect);
            respond(502, json!({ "message": "Server Error" }), None)
        }
        Some(Trouble::ExpiredToken) => {
            // A write that is refused for its token does not count against the pace.
            troubles.last_write = DateTime::default();
            dialect.expire_tokens();
            answer(world, dialect)
        }
    }
}
