//! HTTP: webhooks, the JSON API and the pages.

mod actions;
mod api;
mod export;
mod failure;
mod login;
mod openapi;
mod pages;
mod reports;
mod setup;
mod steering;
mod view;
mod viewer;
mod webhooks;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Router, middleware};
use tokio::sync::{OnceCell, Semaphore};

use crate::bot::Bot;
use crate::config::Secret;
use crate::store::Intake;
use crate::store::tables::{Row, RuleRow};
use failure::Failure;

/// Each takes a connection to the database for as long as its download lasts.
const MAX_EXPORTS: usize = 4;
/// Reading every pack would hold up the start, so it waits for this long or for the first visitor.
const READ_RULES_AFTER: Duration = Duration::from_secs(120);

#[derive(Clone)]
struct App {
    bot: Arc<Bot>,
    intake: Intake,
    admin_token: Secret,
    /// Shows that a browser which comes back from a forge was sent there by the set-up page.
    setup_state: Secret,
    exports: Arc<Semaphore>,
    has_rules: Arc<OnceCell<()>>,
}

pub fn router(bot: Arc<Bot>, admin_token: Secret) -> anyhow::Result<Router> {
    let exports = Arc::new(Semaphore::new(MAX_EXPORTS));
    let intake = Intake::start(bot.store.clone());
    let app = App { bot, intake, admin_token, setup_state: Secret::random()?, exports, has_rules: Arc::default() };
    let early = app.clone();
    tokio::spawn(async move {
        tokio::time::sleep(READ_RULES_AFTER).await;
        early.record_rules().await
    });
    let asset = |kind: &'static str, text: &'static str| get(([(header::CONTENT_TYPE, kind)], text));
    Ok(pages::routes()
        .merge(api::routes())
        .route("/setup/{forge}", get(setup::start))
        .route("/setup/{forge}/done", get(setup::finish))
        .fallback(async || Failure::NotFound("page"))
        .layer(middleware::from_fn_with_state(app.clone(), viewer::require))
        .route("/login", get(login::by_link).post(login::by_form))
        .route("/logout", post(login::log_out))
        .route("/login/{forge}", get(login::to_forge))
        .route("/login/{forge}/done", get(login::from_forge))
        .route("/assets/base.css", asset("text/css", include_str!("../../assets/base.css")))
        .route("/assets/parts.css", asset("text/css", include_str!("../../assets/parts.css")))
        .route("/assets/live.js", asset("text/javascript", include_str!("../../assets/live.js")))
        .route("/assets/icon.svg", asset("image/svg+xml", include_str!("../../assets/icon.svg")))
        .route("/healthz", get(health).with_state(app.bot.clone()))
        .route("/api/v1/plans", post(reports::receive).layer(DefaultBodyLimit::max(reports::MAX_BYTES)))
        .route("/webhooks/{forge}", post(webhooks::receive).layer(DefaultBodyLimit::max(webhooks::MAX_BYTES)))
        .layer(middleware::map_response(harden))
        .with_state(app))
}

impl App {
    /// Whatever reads the table `R` calls this first.
    async fn prepare<R: Row>(&self) -> anyhow::Result<()> {
        if R::TABLE.name == RuleRow::TABLE.name { self.record_rules().await } else { Ok(()) }
    }

    async fn record_rules(&self) -> anyhow::Result<()> {
        let record = async || {
            let bot = self.bot.clone();
            let rules = tokio::task::spawn_blocking(move || pages::rules::all(&bot.upgrader.catalog)).await?;
            self.bot.store.record_rules(&rules).await
        };
        self.has_rules.get_or_try_init(record).await.map(drop)
    }
}

/// All that a worker serves.
pub fn health_router(bot: Arc<Bot>) -> Router {
    Router::new().route("/healthz", get(health)).with_state(bot)
}

async fn health(State(bot): State<Arc<Bot>>) -> (StatusCode, &'static str) {
    match bot.store.ping().await {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the database is not answering\n"),
    }
}

/// `form_action` is where a page's forms may go.
fn content_policy(form_action: &str) -> String {
    format!(
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; \
         form-action {form_action}; frame-ancestors 'none'"
    )
}

async fn harden(mut response: Response) -> Response {
    if let Ok(policy) = content_policy("'self'").try_into() {
        response.headers_mut().entry(header::CONTENT_SECURITY_POLICY).or_insert(policy);
    }
    let headers = [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
