//! HTTP for registries and network mirrors, with a cache on disk.

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use reqwest::{Response, StatusCode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use url::Url;

pub struct Web {
    client: reqwest::Client,
    cache: PathBuf,
}

pub fn http_client() -> Result<reqwest::Client> {
    let builder = reqwest::Client::builder().user_agent(concat!("regrade/", env!("CARGO_PKG_VERSION")));
    Ok(builder.connect_timeout(Duration::from_secs(10)).read_timeout(Duration::from_secs(60)).build()?)
}

impl Web {
    pub fn new(cache: PathBuf) -> Result<Self> {
        Ok(Self { client: http_client()?, cache })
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

    /// The stored result for `key` if it is younger than `max_age`, or else that of `compute`.
    pub async fn cached<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        max_age: Duration,
        compute: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let path = self.cache.join(hex::encode(Sha256::digest(key)));
        let age = fs::metadata(&path).ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
        if let Some(stored) =
            age.filter(|age| *age < max_age).and_then(|_| serde_json::from_slice(&fs::read(&path).ok()?).ok())
        {
            return Ok(stored);
        }
        let fresh = compute.await?;
        // A half-written entry does not parse, and is computed again.
        let json = serde_json::to_vec(&fresh)?;
        if let Err(error) = fs::create_dir_all(&self.cache).and_then(|()| fs::write(&path, json)) {
            tracing::warn!("cannot write to the cache {}: {error}", self.cache.display());
        }
        Ok(fresh)
    }
}
