//! Starting and pausing rollouts and retrying jobs, for forms and for the API alike.

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use url::form_urlencoded;

use super::viewer::Viewer;
use super::{App, Failure};
use crate::store::tables::{JobRow, RepositoryRow, RolloutRow, Selection};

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

/// Acts on the selection's repositories that have something left to open and may be written, and counts them. If it
/// names repositories, all of those must be writable.
pub async fn steer(app: &App, confirmed: &Confirmed, selection: &Selection, is_paused: bool) -> Result<usize, Failure> {
    let (viewer, provider) = (&confirmed.viewer, selection.get("provider").to_lowercase());
    if provider.is_empty() {
        return Err(Failure::bad("`provider` is missing."));
    }
    let named: std::collections::BTreeSet<&str> = selection.values("repository").collect();
    if !named.is_empty() {
        let found: Vec<RepositoryRow> = viewer.rows(&selection.keeping(&["repository"]).first(i64::MAX)).await?;
        if found.len() < named.len() {
            return Err(Failure::NotFound("repository"));
        } else if found.iter().any(|repository| !repository.can_write) {
            return Err(Failure::forbidden("That takes write access to the repository."));
        }
    }
    let mut rows: Vec<RolloutRow> = viewer.rows(&selection.first(i64::MAX)).await?;
    rows.retain(|row| row.to_open > 0);
    if !rows.is_empty() && rows.iter().all(|row| !row.can_write) {
        return Err(Failure::forbidden("That takes write access to the repository."));
    }
    let changes = |row: &&RolloutRow| row.can_write && !(is_paused && row.status == "paused");
    let ids: Vec<i64> = rows.iter().filter(changes).map(|row| row.repository_id).collect();
    if !ids.is_empty() {
        app.bot.store.steer_rollout(&viewer.actor, &provider, &ids, is_paused).await?;
    }
    Ok(ids.len())
}

pub async fn retry(app: &App, confirmed: &Confirmed, id: &str) -> Result<JobRow, Failure> {
    let job: JobRow = confirmed.viewer.find("job", "id", id).await?;
    if !job.can_write {
        return Err(Failure::forbidden("That takes write access to the repository."));
    } else if !app.bot.store.retry(&confirmed.viewer.actor, job.id).await? {
        return Err(Failure::Refused(StatusCode::CONFLICT, "It has not failed, or has been tried again since.".into()));
    }
    confirmed.viewer.find("job", "id", id).await
}
