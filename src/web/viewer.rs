//! Who is asking, and what they may see. Loopback is no excuse: it is often behind a proxy.

use anyhow::{Context, Result, anyhow};
use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, Nonce, UnboundKey};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::cookie::CookieJar;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::failure::dressed;
use super::view::render::capitalised;
use super::{App, Failure, login};
use crate::config::Secret;
use crate::finding::cause;
use crate::forge::{User, is_logged_out};
use crate::store::tables::{Page, Row, Selection};
use crate::store::{Actor, Scope, Session, Store};

pub const COOKIE: &str = "regrade_session";
const ADMIN_PREFIX: &str = "admin.";
/// After this many seconds the forge is asked again what a person may do: meanwhile for a page, first for an action.
const RECHECK_AFTER: f64 = 120.0;
/// After this many, nothing is shown until it has answered.
const TRUST_FOR: f64 = 600.0;
pub const WITHOUT_TOKEN: &str = "The request lacks this session's token. Reload the page, and try again.";
/// The cause is only logged: it may name an organisation that the person is not in.
pub const FORGE_IS_SILENT: &str = "the forge cannot say just now what you may see";

#[derive(Clone)]
pub struct Viewer {
    store: Store,
    pub scope: Scope,
    pub login: Option<String>,
    pub actor: Actor,
    /// Set where the forge could not say what they may do now, and its last answer is good enough only for a pause.
    is_unconfirmed: bool,
    /// With its token against cross-site requests. `None` for a bearer token, which no other site can send.
    pub session: Option<(i64, String)>,
}

enum Identity {
    Known(Viewer),
    /// The forge has not said for too long what they may see. They can only log out.
    Lapsed(Viewer),
    Unknown,
}

/// What a session's cookie holds. The database has only what is derived from it, one way.
pub struct Ticket(pub String);

impl Ticket {
    pub fn new(is_admin: bool) -> Result<Self> {
        Ok(Self(format!("{}{}", if is_admin { ADMIN_PREFIX } else { "" }, Secret::random()?.expose())))
    }

    pub fn from_cookie(headers: &HeaderMap) -> Option<Self> {
        CookieJar::from_headers(headers).get(COOKIE).map(|cookie| Self(cookie.value().into()))
    }

    pub fn csrf_token(&self) -> String {
        hex::encode(self.derive("forms"))
    }

    fn derive(&self, purpose: &str) -> [u8; 32] {
        Sha256::digest(format!("regrade {purpose} {}", self.0)).into()
    }

    /// A new admin token ends the sessions of the old one.
    pub fn key(&self, app: &App) -> String {
        let token = if self.0.starts_with(ADMIN_PREFIX) { app.admin_token.expose() } else { "" };
        hex::encode(self.derive(&format!("session {token}")))
    }

    /// A ticket seals one token, once, so the nonce can be fixed.
    fn cipher(&self) -> Result<(LessSafeKey, Nonce)> {
        let key = UnboundKey::new(&AES_256_GCM, &self.derive("seal")).map_err(|_| anyhow!("cannot make a key"))?;
        Ok((LessSafeKey::new(key), Nonce::assume_unique_for_key([0; 12])))
    }

    pub fn seal(&self, token: &Secret) -> Result<Vec<u8>> {
        let ((key, nonce), mut bytes) = (self.cipher()?, token.expose().as_bytes().to_vec());
        key.seal_in_place_append_tag(nonce, Aad::empty(), &mut bytes).map_err(|_| anyhow!("cannot seal the token"))?;
        Ok(bytes)
    }

    fn unseal(&self, mut sealed: Vec<u8>) -> Result<Secret> {
        let (key, nonce) = self.cipher()?;
        let token = key.open_in_place(nonce, Aad::empty(), &mut sealed).map_err(|_| anyhow!("the token is damaged"))?;
        Ok(secrecy::SecretString::from(std::str::from_utf8(token)?).into())
    }
}

pub fn is_same(a: &str, b: &str) -> bool {
    Sha256::digest(a).ct_eq(&Sha256::digest(b)).into()
}

/// Browsers say where a request comes from. That holds even where there is no session to tie a token to.
pub fn refuse_other_sites(headers: &HeaderMap) -> Result<(), Failure> {
    match headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none") {
        true => Err(Failure::forbidden("That request came from another site.")),
        false => Ok(()),
    }
}

pub async fn require(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let (uri, is_action) = (request.uri().clone(), ![Method::GET, Method::HEAD].contains(request.method()));
    let viewer = match identify(&app, request.headers(), is_action).await {
        Ok(Identity::Known(viewer)) => viewer,
        Ok(Identity::Lapsed(viewer)) => return dressed(forge_is_silent().into_response(), uri.path(), Some(&viewer)),
        Ok(Identity::Unknown) if uri.path().starts_with("/api/") => {
            let advice = "Log in, or send the admin token as `Authorization: Bearer`.";
            let refusal = Failure::Refused(StatusCode::UNAUTHORIZED, advice.to_owned()).into_response();
            return ([(header::WWW_AUTHENTICATE, "Bearer")], dressed(refusal, uri.path(), None)).into_response();
        }
        Ok(Identity::Unknown) => {
            let wanted = uri.path_and_query().filter(|_| !is_action).map_or("/", |wanted| wanted.as_str());
            return login::ask(&app, wanted, None).into_response();
        }
        Err(failure) => return dressed(failure.into_response(), uri.path(), None),
    };
    request.extensions_mut().insert(viewer.clone());
    dressed(next.run(request).await, uri.path(), Some(&viewer))
}

async fn identify(app: &App, headers: &HeaderMap, is_action: bool) -> Result<Identity, Failure> {
    let (store, actor) = (app.bot.store.clone(), Actor { name: "admin token".to_owned(), person: None });
    let admin = Viewer { store, scope: Scope::Everything, login: None, actor, is_unconfirmed: false, session: None };
    let authorization = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    if let Some((_, token)) = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        let is_admin = is_same(token.trim(), app.admin_token.expose());
        return Ok(if is_admin { Identity::Known(admin) } else { Identity::Unknown });
    }
    let Some(ticket) = Ticket::from_cookie(headers) else { return Ok(Identity::Unknown) };
    let key = ticket.key(app);
    let Some(mut session) = app.bot.store.session(&key).await? else { return Ok(Identity::Unknown) };
    if is_action {
        refuse_other_sites(headers)?;
    }
    let admin = Viewer { session: Some((session.id, ticket.csrf_token())), ..admin };
    let Some(forge) = session.forge.clone() else { return Ok(Identity::Known(admin)) };
    let mut is_unconfirmed = false;
    if app.bot.forges.get(&forge).and_then(|forge| forge.logins()).is_none() && session.age > RECHECK_AFTER {
        return Ok(Identity::Unknown);
    } else if session.age > if is_action { RECHECK_AFTER } else { TRUST_FOR } {
        match check_again(app.clone(), ticket, session.clone()).await {
            Err(error) if is_logged_out(&error) => return Ok(Identity::Unknown),
            Err(error) => {
                tracing::warn!(forge, "cannot check a person's access: {}", cause(&error));
                is_unconfirmed = true;
            }
            Ok(()) => match app.bot.store.session(&key).await? {
                Some(checked) => session = checked,
                None => return Ok(Identity::Unknown),
            },
        }
    } else if session.age > RECHECK_AFTER && app.bot.store.claim_check(session.id).await? {
        tokio::spawn(check_again(app.clone(), ticket, session.clone()));
    }
    let user = User { id: session.user_id.unwrap_or_default(), login: session.login.unwrap_or_default() };
    let login = Some(user.login.clone());
    let actor = Actor { name: format!("{} ({forge})", user.login), person: Some((forge, user)) };
    let viewer = Viewer { scope: Scope::Session(session.id), login, actor, is_unconfirmed, ..admin };
    Ok(if is_unconfirmed && session.age > TRUST_FOR { Identity::Lapsed(viewer) } else { Identity::Known(viewer) })
}

fn forge_is_silent() -> Failure {
    Failure::Refused(StatusCode::BAD_GATEWAY, format!("{}. Try again later.", capitalised(FORGE_IS_SILENT)))
}

/// The session ends with the person's token.
async fn check_again(app: App, ticket: Ticket, session: Session) -> Result<()> {
    let token = ticket.unseal(session.sealed_token.unwrap_or_default())?;
    let checked = check(&app, session.id, &session.forge.unwrap_or_default(), &token).await;
    if checked.as_ref().is_err_and(is_logged_out) {
        app.bot.store.end_session(&ticket.key(&app)).await?;
    }
    checked.map(drop)
}

/// Asks the forge what the token's owner may do. Returns how many of the watched repositories they may read.
pub async fn check(app: &App, session: i64, forge: &str, token: &Secret) -> Result<u64> {
    let logins = app.bot.forges.get(forge).and_then(|forge| forge.logins()).context("the forge has no login")?;
    let owners = app.bot.store.owners(forge).await?;
    let (user, grants) = tokio::try_join!(logins.user(token), logins.grants(token, &owners))?;
    app.bot.store.record_grants(session, &user, &grants).await
}

impl<S: Sync> FromRequestParts<S> for Viewer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Failure> {
        Ok(parts.extensions.get::<Self>().context("the route is outside the login")?.clone())
    }
}

impl Viewer {
    pub fn is_admin(&self) -> bool {
        self.scope == Scope::Everything
    }

    pub fn csrf_token(&self) -> Option<&str> {
        self.session.as_ref().map(|(_, token)| token.as_str())
    }

    /// Every action starts with this.
    pub fn check_csrf(&self, offered: &str) -> Result<(), Failure> {
        match self.csrf_token().is_none_or(|token| is_same(token, offered)) {
            true => Ok(()),
            false => Err(Failure::forbidden(WITHOUT_TOKEN)),
        }
    }

    /// Every action but a pause needs a recent word of the forge.
    pub fn check_confirmed(&self) -> Result<(), Failure> {
        if self.is_unconfirmed { Err(forge_is_silent()) } else { Ok(()) }
    }

    pub async fn rows<R: Row>(&self, selection: &Selection) -> Result<Vec<R>> {
        self.store.rows(self.scope, selection).await
    }

    pub async fn page<R: Row>(&self, selection: &Selection) -> Result<Page<R>> {
        self.store.page(self.scope, selection).await
    }

    /// Of a table that always has one row.
    pub async fn only<R: Row>(&self, selection: &Selection) -> Result<R> {
        self.rows(&selection.first(1)).await?.pop().context("the table is empty")
    }

    /// `id` is as it stands in a path, and goes to `filter`.
    pub async fn find<R: Row>(&self, what: &'static str, filter: &str, id: &str) -> Result<R, Failure> {
        let id: i64 = id.parse().map_err(|_| Failure::NotFound(what))?;
        self.rows(&Selection::of(filter, id)).await?.pop().ok_or(Failure::NotFound(what))
    }
}

/// A table's selection, from a URL's query.
pub fn selected<R: Row>(query: Option<String>) -> Result<Selection, Failure> {
    Selection::parse(&R::TABLE, &query.unwrap_or_default()).map_err(Failure::bad)
}
