//! The JSON API. Each answer is an object, so that it can grow.

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Serialize;
use serde_json::{Value, json};

use super::{App, Failure, Page, RUNS_PER_PAGE};
use crate::store::{Run, RunText};

#[derive(Serialize)]
pub struct WholeRun {
    #[serde(flatten)]
    run: Run,
    #[serde(flatten)]
    text: RunText,
}

pub async fn repositories(State(app): State<App>) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "repositories": app.bot.store.repositories(None).await? })))
}

pub async fn runs(State(app): State<App>, Query(page): Query<Page>) -> Result<Json<Value>, Failure> {
    Ok(Json(json!({ "runs": app.bot.store.runs(page.before, RUNS_PER_PAGE).await? })))
}

pub async fn run(State(app): State<App>, Path(id): Path<i64>) -> Result<Json<WholeRun>, Failure> {
    let (run, text) = app.bot.store.run(id).await?.ok_or(Failure::NotFound("run"))?;
    Ok(Json(WholeRun { run, text }))
}
