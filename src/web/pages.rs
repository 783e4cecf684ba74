//! The list of runs, and one run.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::Html;

use super::{App, Failure, Page, RUNS_PER_PAGE, render};
use crate::finding::{Finding, Outcome};
use crate::store::{Run, RunText, StoredRepository};

#[derive(Template)]
#[template(path = "runs.html")]
struct RunsPage {
    runs: Vec<Run>,
    /// Where the next page starts.
    older: Option<i64>,
    repositories: Vec<StoredRepository>,
    is_scanning: bool,
    /// The forges that have no credentials yet.
    to_set_up: Vec<String>,
}

#[derive(Template)]
#[template(path = "run.html")]
struct RunPage {
    run: Run,
    text: RunText,
}

pub async fn runs(State(app): State<App>, Query(page): Query<Page>) -> Result<Html<String>, Failure> {
    let mut runs = app.bot.store.runs(page.before, RUNS_PER_PAGE + 1).await?;
    let has_more = runs.drain(runs.len().min(RUNS_PER_PAGE as usize)..).count() > 0;
    let repositories = app.bot.store.repositories(None).await?;
    let is_scanning = repositories.iter().any(|repository| repository.scanned_at.is_none());
    let to_set_up = app.bot.forges.iter().filter_map(|(name, forge)| forge.setup().map(|_| name.clone())).collect();
    let older = runs.last().filter(|_| has_more).map(|run| run.id);
    Ok(Html(RunsPage { older, runs, repositories, is_scanning, to_set_up }.render()?))
}

pub async fn run(State(app): State<App>, Path(id): Path<i64>) -> Result<Html<String>, Failure> {
    let (run, text) = app.bot.store.run(id).await?.ok_or(Failure::NotFound("run"))?;
    Ok(Html(RunPage { run, text }.render()?))
}

/// The CSS class and the word for a run's state.
fn status(run: &Run) -> (&'static str, &'static str) {
    match (&run.error, &run.head_commit) {
        _ if run.waiting.is_some() => ("plain", "Waiting"),
        (Some(_), _) => ("bad", "Failed"),
        (None, None) => ("plain", "Publishing"),
        (None, Some(_)) if run.is_draft => ("warn", "Draft"),
        (None, Some(_)) => ("good", "Ready"),
    }
}

fn manual(repository: &StoredRepository) -> Vec<&Finding> {
    repository.findings.iter().filter(|finding| finding.outcome == Outcome::Manual).collect()
}

/// Local paths and URLs are long, and end in the part that people know.
fn short_name(name: &str) -> &str {
    name.rmatch_indices('/').nth(1).map_or(name, |(at, _)| &name[at + 1..])
}
