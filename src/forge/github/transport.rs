//! Requests through octocrab, which signs as the App, and fetches and renews an installation's token.

use anyhow::{Result, anyhow};
use async_trait::async_trait;
use http::{HeaderMap, Method};
use octocrab::Octocrab;
use serde_json::{Value, json};
use url::Url;

use crate::finding::printable;
use crate::forge::api::{Answer, ApiError, Transport};

#[async_trait]
impl Transport for Octocrab {
    async fn send(&self, method: Method, url: &Url, body: Option<&Value>) -> Result<Answer> {
        let request = self.build_request(http::Request::builder().method(method).uri(url.as_str()), body)?;
        match self.execute(request).await {
            Ok(response) => {
                let (status, headers) = (response.status(), response.headers().clone());
                Ok(Answer { status, headers, body: self.body_to_string(response).await.map_err(explain)? })
            }
            // The token was refused, so the request itself was never sent.
            Err(octocrab::Error::GitHub { source, .. }) => Ok(Answer {
                status: source.status_code,
                headers: HeaderMap::new(),
                body: json!({ "message": source.message }).to_string(),
            }),
            Err(error) => Err(explain(error)),
        }
    }
}

/// octocrab's own text is just "GitHub", or ends in a backtrace.
pub fn explain(error: octocrab::Error) -> anyhow::Error {
    if let octocrab::Error::GitHub { source, .. } = &error {
        return ApiError::Status(source.status_code, printable(&source.message)).into();
    }
    let causes = anyhow::Chain::new(&error).skip(1).map(ToString::to_string);
    anyhow!(printable(&causes.reduce(|a, b| format!("{a}: {b}")).unwrap_or_else(|| error.to_string())))
}
