//! What every action needs, and retrying a job, for forms and for the API alike.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use url::form_urlencoded;

use super::viewer::Viewer;
use super::{App, Failure};
use crate::store::tables::JobRow;

pub const CSRF_HEADER: &str = "x-csrf-token";
const CSRF_FIELD: &str = "csrf";

/// A request that is known to come from regrade's own page, or from a program. No action takes anything else.
pub struct Confirmed {
    pub viewer: Viewer,
    /// A form's, but for the token.
    pub fields: Vec<(String, String)>,
}

impl<S: Send + Sync> FromRequest<S> for Confirmed {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Result<Self, Failure> {
        let (mut parts, body) = request.into_parts();
        let viewer = Viewer::from_request_parts(&mut parts, state).await?;
        let header = parts.headers.get(CSRF_HEADER).and_then(|value| value.to_str().ok()).map(str::to_owned);
        let body = Bytes::from_request(Request::from_parts(parts, body), state).await;
        let body = body.map_err(|rejection| Failure::Refused(rejection.status(), rejection.body_text()))?;
        let (tokens, fields): (Vec<_>, Vec<_>) =
            form_urlencoded::parse(&body).into_owned().partition(|(name, _)| name == CSRF_FIELD);
        viewer.check_csrf(&header.or(tokens.into_iter().next().map(|(_, token)| token)).unwrap_or_default())?;
        Ok(Self { viewer, fields })
    }
}

pub async fn retry(app: &App, confirmed: &Confirmed, id: &str) -> Result<JobRow, Failure> {
    confirmed.viewer.check_confirmed()?;
    let job: JobRow = confirmed.viewer.find("job", "id", id).await?;
    if !job.can_write {
        return Err(Failure::forbidden("That takes write access to the repository."));
    } else if !app.bot.store.retry(&confirmed.viewer.actor.name, job.id).await? {
        return Err(Failure::Refused(StatusCode::CONFLICT, "It has not failed, or has been tried again since.".into()));
    }
    confirmed.viewer.find("job", "id", id).await
}
