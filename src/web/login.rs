//! Starting and ending a session: with the admin token, or through a forge.

use askama::Template;
use axum::Form;
use axum::body::Bytes;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};
use serde::Deserialize;

use super::actions::CSRF_HEADER;
use super::failure::dressed;
use super::view::Frame;
use super::viewer::{self, COOKIE, FORGE_IS_SILENT, Ticket, WITHOUT_TOKEN, is_same, refuse_other_sites};
use super::{App, Failure};
use crate::config::Secret;
use crate::finding::{cause, printable};
use crate::forge::Login;

/// While the browser is away at the forge: its name, the state, the PKCE verifier, and the page that was wanted.
const ERRAND_COOKIE: &str = "regrade_login";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    token: Option<String>,
    next: String,
    code: String,
    state: String,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "login.html")]
struct LoginPage<'a> {
    frame: Frame,
    /// The name, and what to call it.
    forges: Vec<(&'a str, String)>,
    next: &'a str,
    error: Option<&'a str>,
}

pub fn ask(app: &App, next: &str, error: Option<&str>) -> Result<Response, Failure> {
    let products: Vec<(&str, &str)> =
        app.bot.forges.iter().filter_map(|(name, forge)| Some((name.as_str(), forge.logins()?.product()))).collect();
    let label = |name: &str, product: &str| match products.iter().filter(|(_, other)| *other == product).count() {
        1 => product.to_owned(),
        _ => format!("{product} ({name})"),
    };
    let forges = products.iter().map(|(name, product)| (*name, label(name, product))).collect();
    let page = LoginPage { frame: Frame::outside("Log in"), forges, next: own_path(next), error };
    Ok((StatusCode::UNAUTHORIZED, Html(page.render()?)).into_response())
}

/// A login must not send people on to another site.
fn own_path(next: &str) -> &str {
    let is_own = next.starts_with('/') && !next.starts_with("//");
    if is_own && next.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\') { next } else { "/" }
}

fn cookie(app: &App, headers: &HeaderMap, name: &'static str, value: String) -> Cookie<'static> {
    let is_https = headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https")
        || app.bot.config.server.public_url.as_ref().is_some_and(|url| {
            url.scheme() == "https" && { headers.get("host").is_some_and(|host| host == url.authority()) }
        });
    Cookie::build((name, value)).path("/").http_only(true).same_site(SameSite::Lax).secure(is_https).build()
}

pub async fn by_link(
    State(app): State<App>,
    headers: HeaderMap,
    Query(fields): Query<Fields>,
) -> Result<Response, Failure> {
    by_token(&app, &headers, fields).await
}

pub async fn by_form(
    State(app): State<App>,
    headers: HeaderMap,
    Form(fields): Form<Fields>,
) -> Result<Response, Failure> {
    refuse_other_sites(&headers)?;
    by_token(&app, &headers, fields).await
}

async fn by_token(app: &App, headers: &HeaderMap, fields: Fields) -> Result<Response, Failure> {
    if !fields.token.as_ref().is_some_and(|token| is_same(token.trim(), app.admin_token.expose())) {
        return ask(app, &fields.next, fields.token.map(|_| "That is not the admin token."));
    }
    let ticket = Ticket::new(true)?;
    app.bot.store.open_session(&ticket.key(app), None).await?;
    let cookies = CookieJar::new().add(cookie(app, headers, COOKIE, ticket.0));
    Ok((cookies, Redirect::to(own_path(&fields.next))).into_response())
}

fn logins<'a>(app: &'a App, forge: &str) -> Result<(&'a Login, String), Failure> {
    let logins = app.bot.forges.get(forge).and_then(|forge| forge.logins());
    logins.zip(app.bot.config.server.login_url(forge)).ok_or(Failure::NotFound("forge to log in through"))
}

pub async fn to_forge(
    State(app): State<App>,
    Path(forge): Path<String>,
    headers: HeaderMap,
    Query(fields): Query<Fields>,
) -> Result<Response, Failure> {
    let ((logins, return_url), state, verifier) = (logins(&app, &forge)?, Secret::random()?, Secret::random()?);
    let url = logins.authorize_url(&return_url, state.expose(), verifier.expose())?;
    let errand = [&forge, state.expose(), verifier.expose(), &hex::encode(own_path(&fields.next))].join(":");
    Ok((CookieJar::new().add(cookie(&app, &headers, ERRAND_COOKIE, errand)), Redirect::to(url.as_str()))
        .into_response())
}

pub async fn from_forge(
    State(app): State<App>,
    Path(forge): Path<String>,
    headers: HeaderMap,
    cookies: CookieJar,
    Query(fields): Query<Fields>,
) -> Result<Response, Failure> {
    let (logins, return_url) = logins(&app, &forge)?;
    let errand = cookies.get(ERRAND_COOKIE).map(|cookie| cookie.value().to_owned()).unwrap_or_default();
    let (verifier, next) = match errand.split(':').collect::<Vec<&str>>()[..] {
        [name, state, verifier, next] if name == forge && is_same(state, &fields.state) => (verifier, next),
        _ => return ask(&app, "/", Some("That login was not started in this browser. Try again.")),
    };
    let next = String::from_utf8(hex::decode(next).unwrap_or_default()).unwrap_or_default();
    let refuse = |why: &str| ask(&app, &next, Some(&format!("The login through {} failed: {why}.", logins.product())));
    if let Some(error) = &fields.error {
        return refuse(&printable(error).chars().take(80).collect::<String>());
    }
    let identify = async {
        let token = logins.exchange(&fields.code, &return_url, verifier).await?;
        anyhow::Ok((logins.user(&token).await?.login, token))
    };
    let (name, token) = match identify.await {
        Ok(person) => person,
        Err(error) => return refuse(&cause(&error)),
    };
    let ticket = Ticket::new(false)?;
    let session = app.bot.store.open_session(&ticket.key(&app), Some((&forge, &name, &ticket.seal(&token)?))).await?;
    // On a public forge anyone has an account.
    let why = match viewer::check(&app, session, &forge, &token).await {
        Ok(0) => format!("{name} can read none of the repositories that regrade watches"),
        Err(error) => {
            tracing::warn!(forge, "cannot check a person's access: {}", cause(&error));
            FORGE_IS_SILENT.to_owned()
        }
        Ok(_) => {
            let cookies = cookies.remove(Cookie::build(ERRAND_COOKIE).path("/"));
            let cookies = cookies.add(cookie(&app, &headers, COOKIE, ticket.0));
            return Ok((cookies, Redirect::to(own_path(&next))).into_response());
        }
    };
    app.bot.store.end_session(&ticket.key(&app)).await?;
    refuse(&why)
}

/// It is outside the login, so that it asks no forge.
pub async fn log_out(State(app): State<App>, headers: HeaderMap, cookies: CookieJar, body: Bytes) -> Response {
    if let Some(ticket) = Ticket::from_cookie(&headers) {
        if let Err(failure) = check_own_page(&ticket, &headers, &body) {
            return dressed(failure.into_response(), "/logout", None);
        }
        // Without its cookie the session is out of this browser's reach in any case.
        if let Err(error) = app.bot.store.end_session(&ticket.key(&app)).await {
            tracing::error!("cannot end a session: {}", cause(&error));
        }
    }
    (cookies.remove(Cookie::build(COOKIE).path("/")), Redirect::to("/login")).into_response()
}

/// A page of an earlier session has another token, so the browser's word that it is regrade's own is enough.
fn check_own_page(ticket: &Ticket, headers: &HeaderMap, body: &[u8]) -> Result<(), Failure> {
    refuse_other_sites(headers)?;
    let token = ticket.csrf_token();
    let is_in_header =
        headers.get(CSRF_HEADER).is_some_and(|value| is_same(value.to_str().unwrap_or_default(), &token));
    let is_in_form = url::form_urlencoded::parse(body).any(|(_, value)| is_same(&value, &token));
    if is_in_header || is_in_form || headers.contains_key("sec-fetch-site") {
        Ok(())
    } else {
        Err(Failure::forbidden(WITHOUT_TOKEN))
    }
}
