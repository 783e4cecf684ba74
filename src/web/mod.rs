//! HTTP: webhooks, the JSON API and the pages.

mod api;
mod login;
mod pages;
mod render;
mod reports;
mod setup;
mod webhooks;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Router, middleware};

use crate::bot::Bot;
use crate::config::Secret;

/// GitHub sends no larger payload.
const MAX_WEBHOOK_BYTES: usize = 25 << 20;
const RUNS_PER_PAGE: i64 = 50;

#[derive(Clone)]
struct App {
    bot: Arc<Bot>,
    admin_token: Secret,
    /// Shows that a browser which comes back from a forge was sent there by the set-up page.
    setup_state: Secret,
}

#[derive(serde::Deserialize)]
struct Page {
    /// The id below which the list of runs starts.
    before: Option<i64>,
}

pub fn router(bot: Arc<Bot>, admin_token: Secret) -> anyhow::Result<Router> {
    let app = App { bot, admin_token, setup_state: Secret::random()? };
    Ok(Router::new()
        .route("/", get(pages::runs))
        .route("/runs/{id}", get(pages::run))
        .route("/setup/{forge}", get(setup::start))
        .route("/setup/{forge}/done", get(setup::finish))
        .route("/api/v1/repositories", get(api::repositories))
        .route("/api/v1/runs", get(api::runs))
        .route("/api/v1/runs/{id}", get(api::run))
        .route_layer(middleware::from_fn_with_state(app.clone(), login::require))
        .route("/login", get(login::by_link).post(login::by_form))
        .route("/style.css", get(([(header::CONTENT_TYPE, "text/css")], include_str!("style.css"))))
        .route("/healthz", get(health))
        .route("/api/v1/plans", post(reports::receive).layer(DefaultBodyLimit::max(reports::MAX_BYTES)))
        .route("/webhooks/{forge}", post(webhooks::receive).layer(DefaultBodyLimit::max(MAX_WEBHOOK_BYTES)))
        .layer(middleware::map_response(harden))
        .with_state(app))
}

async fn health(State(app): State<App>) -> (StatusCode, &'static str) {
    match app.bot.store.ping().await {
        Ok(()) => (StatusCode::OK, "ok\n"),
        Err(_) => (StatusCode::SERVICE_UNAVAILABLE, "the database is not answering\n"),
    }
}

/// `form_action` is where a page's forms may go.
fn content_policy(form_action: &str) -> String {
    format!("default-src 'none'; style-src 'self'; form-action {form_action}; frame-ancestors 'none'")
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

enum Failure {
    NotFound(&'static str),
    /// Logged, and not shown.
    Internal(anyhow::Error),
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Internal(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        match self {
            Self::NotFound(what) => (StatusCode::NOT_FOUND, format!("there is no such {what}\n")).into_response(),
            Self::Internal(error) => {
                tracing::error!("{error:#}");
                (StatusCode::INTERNAL_SERVER_ERROR, "regrade failed; its log has the cause\n").into_response()
            }
        }
    }
}
