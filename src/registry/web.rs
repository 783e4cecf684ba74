//! HTTP for registries and network mirrors.

use std::fs::File;
use std::io::{Seek, Write};

use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::{Response, StatusCode};

use serde::de::DeserializeOwned;

use url::Url;

pub struct Web {
    client: reqwest::Client,
}

pub fn client_builder() -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder().user_agent(concat!("regrade/", env!("CARGO_PKG_VERSION")));
    builder.connect_timeout(Duration::from_secs(10)).read_timeout(Duration::from_secs(60))
}

impl Web {
    pub fn new() -> Result<Self> {
        Ok(Self { client: client_builder().build()? })
    }

    /// `None` for a 404.
    pub async fn get(&self, url: &Url) -> Result<Option<Response>> {
        // Download links may carry a signature in their query.
        let shown = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let response = self.client.get(url.clone()).send().await;
        if response.as_ref().is_ok_and(|response| response.status() == StatusCode::NOT_FOUND) {
            return Ok(None);
        }
        response.and_then(Response::error_for_status).map(Some).map_err(reqwest::Error::without_url).context(shown)
    }

    /// The document, and its URL after redirects, which the URLs inside it are relative to.
    pub async fn json<T: DeserializeOwned>(&self, url: &Url) -> Result<Option<(T, Url)>> {
        let Some(response) = self.get(url).await? else { return Ok(None) };
        let base = response.url().clone();
        let document = serde_json::from_slice(&response.bytes().await?)
            .with_context(|| format!("{} is not the JSON that the protocol asks for", url.path()))?;
        Ok(Some((document, base)))
    }

    pub async fn download(&self, url: &Url) -> Result<File> {
        let mut response = self.get(url).await?.with_context(|| format!("{} is missing", url.path()))?;
        let mut file = tempfile::tempfile()?;
        while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
            file.write_all(&chunk)?;
        }
        file.rewind()?;
        Ok(file)
    }
}
