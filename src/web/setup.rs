//! Creates a forge's App from a manifest: the browser takes that to the forge, and comes back with a code.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use super::{App, Failure, content_policy, render};
use crate::finding::cause;
use crate::forge::Setup;

#[derive(Deserialize)]
pub struct Owner {
    /// Empty for the user's own account.
    organization: Option<String>,
}

#[derive(Deserialize)]
pub struct Return {
    code: String,
    #[serde(default)]
    state: String,
}

#[derive(Template)]
#[template(path = "setup.html")]
struct SetupPage {
    forge: String,
    step: Step,
}

enum Step {
    Ask { error: Option<String> },
    Send { url: String, manifest: String },
    Install { url: String },
}

fn waiting<'a>(app: &'a App, forge: &str) -> Result<&'a dyn Setup, Failure> {
    app.bot.forges.get(forge).and_then(|forge| forge.setup()).ok_or(Failure::NotFound("forge that waits to be set up"))
}

pub async fn start(
    State(app): State<App>,
    Path(forge): Path<String>,
    Query(owner): Query<Owner>,
) -> Result<Response, Failure> {
    let (setup, server) = (waiting(&app, &forge)?, &app.bot.config.server);
    let Some(organization) = owner.organization.as_deref().map(str::trim) else {
        return Ok(Html(SetupPage { forge, step: Step::Ask { error: None } }.render()?).into_response());
    };
    let url = match setup.form_url(Some(organization).filter(|name| !name.is_empty()), app.setup_state.expose()) {
        Ok(url) => url,
        Err(error) => return ask_again(forge, cause(&error)),
    };
    let [home, webhook, back] =
        [server.public(""), server.webhook_url(&forge), server.public(&format!("setup/{forge}/done"))]
            .map(Option::unwrap_or_default);
    let policy = [(header::CONTENT_SECURITY_POLICY, content_policy(&url.origin().ascii_serialization()))];
    let step = Step::Send { url: url.into(), manifest: setup.manifest(&home, &webhook, &back) };
    Ok((policy, Html(SetupPage { forge, step }.render()?)).into_response())
}

/// The state keeps a link from tying regrade to somebody else's App.
pub async fn finish(
    State(app): State<App>,
    Path(forge): Path<String>,
    Query(back): Query<Return>,
) -> Result<Response, Failure> {
    let setup = waiting(&app, &forge)?;
    if !bool::from(back.state.as_bytes().ct_eq(app.setup_state.expose().as_bytes())) {
        return ask_again(forge, "this App was not started from here, or regrade has restarted since".to_owned());
    }
    match setup.finish(&back.code).await {
        Ok(url) => Ok(Html(SetupPage { forge, step: Step::Install { url } }.render()?).into_response()),
        Err(error) => ask_again(forge, cause(&error)),
    }
}

fn ask_again(forge: String, error: String) -> Result<Response, Failure> {
    let page = SetupPage { forge, step: Step::Ask { error: Some(error) } };
    Ok((StatusCode::BAD_REQUEST, Html(page.render()?)).into_response())
}
