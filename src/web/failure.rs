//! Why a request gets no answer. It is plain text until it is dressed as a page or as JSON.

use askama::Template;
use axum::Json;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use super::view::{Frame, render};
use super::viewer::Viewer;

pub enum Failure {
    /// Also for what exists, and may not be seen.
    NotFound(&'static str),
    /// Backticks mark code.
    Refused(StatusCode, String),
    /// Logged, and not shown.
    Internal(anyhow::Error),
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Problem {
    pub error: String,
}

#[derive(Template)]
#[template(path = "problem.html")]
struct ProblemPage {
    frame: Frame,
    message: String,
    /// The same page without its filters.
    plain_path: Option<String>,
}

impl Failure {
    pub fn bad(message: impl Into<String>) -> Self {
        Self::Refused(StatusCode::BAD_REQUEST, message.into())
    }

    pub fn forbidden(message: &str) -> Self {
        Self::Refused(StatusCode::FORBIDDEN, message.to_owned())
    }
}

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Internal(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let (status, error) = match self {
            Self::NotFound(what) => (StatusCode::NOT_FOUND, format!("There is no such {what}.")),
            Self::Refused(status, message) => (status, message),
            Self::Internal(error) => {
                tracing::error!("{error:#}");
                (StatusCode::INTERNAL_SERVER_ERROR, "regrade failed; its log has the cause.".to_owned())
            }
        };
        (status, axum::Extension(Problem { error: error.clone() }), error + "\n").into_response()
    }
}

/// Any other response is left as it is.
pub fn dressed(mut response: Response, path: &str, viewer: Option<&Viewer>) -> Response {
    let (status, Some(problem)) = (response.status(), response.extensions_mut().remove::<Problem>()) else {
        return response;
    };
    if path.starts_with("/api/") {
        return (status, Json(problem)).into_response();
    }
    let title = match status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::BAD_REQUEST => "That cannot be shown",
        StatusCode::FORBIDDEN => "Not allowed",
        _ => "That did not work",
    };
    let page = ProblemPage {
        frame: viewer.map_or_else(|| Frame::outside(title), |viewer| Frame::new(viewer, "", title)),
        message: problem.error,
        plain_path: (status == StatusCode::BAD_REQUEST).then(|| path.to_owned()),
    };
    page.render().map_or(response, |page| (status, Html(page)).into_response())
}
