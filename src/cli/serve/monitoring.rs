//! Prometheus metrics. They have an address of their own, so that the public one never shows them.

use std::time::{Duration, Instant};

use anyhow::Result;
use axum::Router;
use axum::extract::{MatchedPath, Request};
use axum::http::header;
use axum::middleware::Next;
use axum::response::Response;
use axum::routing::get;
use metrics::{gauge, histogram};
use metrics_exporter_prometheus::PrometheusBuilder;

use crate::store::Store;

/// From a webhook's answer to a large proof.
const SECONDS: [f64; 10] = [0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 15.0, 60.0, 300.0, 1800.0];
/// Well within the ten seconds that Prometheus waits.
const QUERY_PATIENCE: Duration = Duration::from_secs(3);

/// Nothing is recorded before this is called.
pub fn start(store: Store) -> Result<Router> {
    let recorder = PrometheusBuilder::new().set_buckets(&SECONDS)?.install_recorder()?;
    let upkeep = recorder.clone();
    // Samples would otherwise pile up while nobody scrapes.
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            upkeep.run_upkeep();
        }
    });
    let scrape = async move || {
        measure_queue(&store).await;
        ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], recorder.render())
    };
    Ok(Router::new().route("/metrics", get(scrape)))
}

async fn measure_queue(store: &Store) {
    let backlog = tokio::time::timeout(QUERY_PATIENCE, store.backlog()).await.ok().and_then(Result::ok);
    gauge!("regrade_database_up").set(u8::from(backlog.is_some()));
    let Some(backlog) = backlog else { return };
    let states = [
        ("running", backlog.running),
        ("due", backlog.due),
        ("later", backlog.later),
        ("failed", backlog.failed),
        ("set_aside", backlog.set_aside),
    ];
    for (state, jobs) in states {
        gauge!("regrade_queue_jobs", "state" => state).set(jobs);
    }
    gauge!("regrade_queue_wait_seconds").set(backlog.longest_wait);
}

/// By the route's pattern, so that no visitor can add a label.
pub async fn time_request(request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let started = Instant::now();
    let response = next.run(request).await;
    let status = response.status().as_str().to_owned();
    histogram!("regrade_request_seconds", "route" => route, "status" => status).record(started.elapsed());
    response
}
