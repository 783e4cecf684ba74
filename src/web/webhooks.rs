//! Verify, record, queue, answer. A worker does the rest.

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};

use super::{App, Failure};
use crate::bot::Bot;
use crate::forge::Refusal;

pub async fn receive(
    State(app): State<App>,
    Path(name): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<(StatusCode, String), Failure> {
    let forge = app.bot.forges.get(&name).ok_or(Failure::NotFound("forge"))?;
    let (status, answer) = match forge.read_webhook(&headers, &body).map(|delivery| delivery.and_then(Bot::sift)) {
        Err(refusal @ Refusal::Signature) => (StatusCode::UNAUTHORIZED, refusal.to_string()),
        Err(refusal @ Refusal::Payload(_)) => (StatusCode::BAD_REQUEST, refusal.to_string()),
        Ok(None) => (StatusCode::OK, "nothing to do".to_owned()),
        Ok(Some(delivery)) => match app.bot.store.accept_delivery(&name, delivery).await? {
            true => (StatusCode::ACCEPTED, "queued".to_owned()),
            false => (StatusCode::OK, "already received".to_owned()),
        },
    };
    Ok((status, answer + "\n"))
}
