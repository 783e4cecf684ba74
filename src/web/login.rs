//! The admin token, as a bearer token or traded for a cookie. Loopback is no excuse: it is often behind a proxy.

use askama::Template;
use axum::Form;
use axum::extract::{Query, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{App, Failure};

const COOKIE: &str = "regrade_session";

#[derive(Deserialize)]
pub struct Login {
    token: Option<String>,
}

#[derive(Template)]
#[template(path = "login.html")]
struct LoginPage {
    was_wrong: bool,
}

pub async fn require(
    State(app): State<App>,
    cookies: CookieJar,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let authorization =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let bearer =
        authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| session(token));
    if bearer.as_deref().or(cookies.get(COOKIE).map(Cookie::value)).is_some_and(|offered| app.accepts(offered)) {
        return Ok(next.run(request).await);
    }
    if request.uri().path().starts_with("/api/") {
        return Ok((
            StatusCode::UNAUTHORIZED,
            [(header::WWW_AUTHENTICATE, "Bearer")],
            "send the admin token as `Authorization: Bearer`\n",
        )
            .into_response());
    }
    ask(false)
}

pub async fn by_link(
    State(app): State<App>,
    headers: HeaderMap,
    Query(login): Query<Login>,
) -> Result<Response, Failure> {
    log_in(&app, &headers, login)
}

pub async fn by_form(
    State(app): State<App>,
    headers: HeaderMap,
    Form(login): Form<Login>,
) -> Result<Response, Failure> {
    log_in(&app, &headers, login)
}

fn log_in(app: &App, headers: &HeaderMap, login: Login) -> Result<Response, Failure> {
    let Some(offered) = login.token.as_deref().map(session).filter(|offered| app.accepts(offered)) else {
        return ask(login.token.is_some());
    };
    let is_https = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
    let cookie = Cookie::build((COOKIE, offered)).path("/").http_only(true).same_site(SameSite::Lax).secure(is_https);
    Ok((CookieJar::new().add(cookie), Redirect::to("/")).into_response())
}

fn ask(was_wrong: bool) -> Result<Response, Failure> {
    Ok((StatusCode::UNAUTHORIZED, Html(LoginPage { was_wrong }.render()?)).into_response())
}

/// What the cookie holds in place of the token. A new token ends every session.
fn session(token: &str) -> String {
    hex::encode(Sha256::digest(format!("regrade session {}", token.trim())))
}

impl App {
    fn accepts(&self, offered: &str) -> bool {
        offered.as_bytes().ct_eq(session(self.admin_token.expose()).as_bytes()).into()
    }
}
