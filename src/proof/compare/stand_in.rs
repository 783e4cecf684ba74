//! A loopback server that refuses everything at once, as a proxy too. It gives only the token that azurerm starts with.

use std::collections::BTreeMap;
use std::io::ErrorKind;

use anyhow::{Context, Result};
use axum::http::StatusCode;
use axum::{Json, Router, routing};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::finding::cause;
use crate::proof::Diagnostic;
use crate::proof::side::Side;

/// `STAND_IN` in a value of `environment` becomes the server's address.
pub async fn plan(
    side: &Side<'_>,
    variable_files: &[&str],
    environment: &BTreeMap<String, String>,
) -> (Option<String>, Vec<Diagnostic>) {
    let server = match StandIn::start().await {
        Ok(server) => server,
        Err(error) => return (None, vec![Diagnostic { summary: cause(&error), ..Diagnostic::default() }]),
    };
    let mut environment = environment.clone();
    match &server {
        Some(server) => environment.values_mut().for_each(|value| *value = value.replace("STAND_IN", &server.url)),
        None => environment.retain(|_, value| !value.contains("STAND_IN")),
    }
    side.plan_from_nothing(variable_files, &environment).await
}

struct StandIn {
    url: String,
    /// Dropping it stops the server.
    _server: JoinSet<std::io::Result<()>>,
}

impl StandIn {
    /// Nothing where even loopback is down, and so nothing can be reached.
    async fn start() -> Result<Option<Self>> {
        let listener = match TcpListener::bind("127.0.0.1:0").await {
            Err(error) if error.kind() == ErrorKind::AddrNotAvailable => return Ok(None),
            listener => listener.context("cannot listen on loopback")?,
        };
        let url = format!("http://{}", listener.local_addr()?);
        let router = Router::new().route("/token", routing::get(token)).fallback(StatusCode::FORBIDDEN);
        let mut server = JoinSet::new();
        server.spawn(axum::serve(listener, router).into_future());
        Ok(Some(Self { url, _server: server }))
    }
}

/// The provider reads its own identity from the claims, and checks no signature.
async fn token() -> Json<serde_json::Value> {
    let id = "11111111-1111-1111-1111-111111111111";
    let claims = BASE64_URL_SAFE_NO_PAD.encode(json!({ "oid": id, "tid": id, "appid": id }).to_string());
    Json(
        json!({ "access_token": format!("e30.{claims}.e30"), "token_type": "Bearer", "expires_in": "3600", "expires_on": "4102444800" }),
    )
}
