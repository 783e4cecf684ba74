//! OAuth's code flow as GitHub and GitLab document it, and the API as a person's token sees it.

use std::collections::HashMap;

use axum::response::{IntoResponse, Redirect, Response};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::github::{overlay, repository};
use super::github_description::{Operation, example};
use super::{Request, World, respond, unauthorized};

pub const CLIENT_ID: &str = "client-for-tests";
pub const CLIENT_SECRET: &str = "client-secret-for-tests";
pub const PERSONS_TOKEN: &str = "persons-token-for-tests";
const CODE: &str = "code-for-tests";

/// The one person who logs in, `teammate`.
#[derive(Default)]
pub struct Person {
    /// By repository, as GitLab numbers them: 10 for a guest, who cannot read the code, 20 to read and 30 to write.
    pub roles: HashMap<usize, i64>,
    pub is_revoked: bool,
    /// The parameters of the authorisation whose code is unused.
    authorised: Option<HashMap<String, String>>,
}

impl Person {
    /// Unless a test says otherwise, they may write.
    pub(super) fn role(&self, repository: usize) -> i64 {
        self.roles.get(&repository).copied().unwrap_or(30)
    }
}

/// `None` for a request that is no part of a login.
pub(super) fn answer(world: &mut World, request: &Request) -> Option<Response> {
    let path = request.uri.path();
    Some(match path {
        "/login/oauth/authorize" | "/oauth/authorize" => {
            let query = &request.query;
            let is_sound = query["client_id"] == CLIENT_ID
                && query["code_challenge_method"] == "S256"
                && (path != "/oauth/authorize" || query["response_type"] == "code" && query["scope"] == "read_api");
            world.faults.extend((!is_sound).then(|| format!("{path} was asked with {query:?}")));
            world.person.authorised = Some(query.clone());
            Redirect::to(&format!("{}?code={CODE}&state={}", query["redirect_uri"], query["state"])).into_response()
        }
        "/login/oauth/access_token" | "/oauth/token" => exchange(world, request, path == "/oauth/token"),
        _ if request.token()? != PERSONS_TOKEN => return None,
        _ if world.person.is_revoked => unauthorized(json!({ "message": "Bad credentials" })),
        "/api/v4/user" => respond(200, json!({ "id": 1, "username": "teammate" }), None),
        "/api/v4/projects" if request.query["membership"] == "true" => {
            let role = request.query.get("min_access_level").map_or(10, |role| role.parse().unwrap());
            let (page, link) = request.page(with_role(world, role).map(|(id, _)| json!({ "id": id })));
            respond(200, page, link)
        }
        _ => github(world, request, path.strip_prefix("/api/v3").unwrap()),
    })
}

fn exchange(world: &mut World, request: &Request, is_gitlab: bool) -> Response {
    let form: HashMap<String, String> = url::form_urlencoded::parse(&request.body).into_owned().collect();
    let is_due = world.person.authorised.take().is_some_and(|asked| {
        BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&form["code_verifier"])) == asked["code_challenge"]
            && [&form["client_id"], &form["client_secret"], &form["code"]] == [CLIENT_ID, CLIENT_SECRET, CODE]
            && form["redirect_uri"] == asked["redirect_uri"]
            && (!is_gitlab || form["grant_type"] == "authorization_code")
    });
    match (is_due, is_gitlab) {
        (_, false) if request.header("accept") != "application/json" => "access_token=in-a-form".into_response(),
        (true, _) => respond(200, json!({ "access_token": PERSONS_TOKEN, "token_type": "bearer" }), None),
        (false, true) => respond(400, json!({ "error": "invalid_grant" }), None),
        (false, false) => respond(200, json!({ "error": "bad_verification_code" }), None),
    }
}

fn with_role(world: &World, least: i64) -> impl Iterator<Item = (usize, i64)> {
    (0..world.repositories.len())
        .filter_map(move |id| Some((id, *world.person.roles.get(&id).filter(|role| **role >= least)?)))
}

fn github(world: &mut World, request: &Request, path: &str) -> Response {
    let operation = Operation::find(request.method.as_str(), path).unwrap();
    let readable = with_role(world, 20).map(|(id, role)| {
        overlay(repository(world, id), json!({ "permissions": { "admin": false, "push": role >= 30, "pull": true } }))
    });
    let (repositories, link) = request.page(readable);
    let (body, link): (Value, _) = match operation.id {
        "users/get-authenticated" => {
            let user = example("private-user-response-with-public-and-private-profile-information");
            (overlay(user, json!({ "id": 1, "login": "teammate" })), None)
        }
        "apps/list-installations-for-authenticated-user" => {
            let installation =
                overlay(example("base-installation-items")[0].clone(), json!({ "id": 0, "account": null }));
            (json!({ "total_count": 1, "installations": [installation] }), None)
        }
        "apps/list-installation-repos-for-authenticated-user" => {
            (json!({ "total_count": world.person.roles.len(), "repositories": repositories }), link)
        }
        "repos/list-for-authenticated-user" => (repositories, link),
        other => panic!("a person's token was used for {other}"),
    };
    world.faults.extend(operation.check_request(&request.query, &request.json()).err());
    world.faults.extend(operation.check_response(200, &body).err());
    respond(200, body, link)
}
