//! HTTP for registries and network mirrors.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::{Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use tokio::sync::OnceCell;
use url::Url;

#[derive(Default)]
pub struct Web {
    /// Made on first use, since it reads all of the system's certificates.
    client: Arc<OnceCell<reqwest::Client>>,
    /// Sent with questions to a registry, never with downloads.
    token: Option<SecretString>,
}

pub fn client_builder() -> reqwest::ClientBuilder {
    let builder = reqwest::Client::builder().user_agent(concat!("regrade/", env!("CARGO_PKG_VERSION")));
    builder.connect_timeout(Duration::from_secs(10)).read_timeout(Duration::from_secs(60))
}

impl Web {
    pub fn with_token(&self, token: Option<&SecretString>) -> Self {
        Self { client: self.client.clone(), token: token.cloned() }
    }

    /// `None` for a 404.
    pub async fn ask(&self, url: &Url) -> Result<Option<Response>> {
        self.get(url, self.token.as_ref()).await
    }

    async fn get(&self, url: &Url, token: Option<&SecretString>) -> Result<Option<Response>> {
        // Download links may carry a signature in their query.
        let shown = format!("{}{}", url.origin().ascii_serialization(), url.path());
        let client = self.client.get_or_try_init(async || client_builder().build()).await?;
        let request =
            token.iter().fold(client.get(url.clone()), |request, token| request.bearer_auth(token.expose_secret()));
        let response = request.send().await;
        match response.as_ref().map(Response::status) {
            Ok(StatusCode::NOT_FOUND) => return Ok(None),
            Ok(StatusCode::UNAUTHORIZED) if token.is_some() => bail!("{shown} refuses the token"),
            Ok(StatusCode::UNAUTHORIZED) => {
                bail!("{shown} wants a token, from `TF_TOKEN_<host>` or a `credentials` block")
            }
            _ => {}
        }
        response.and_then(Response::error_for_status).map(Some).map_err(reqwest::Error::without_url).context(shown)
    }

    /// The document, and its URL after redirects, which the URLs inside it are relative to.
    pub async fn json<T: DeserializeOwned>(&self, url: &Url) -> Result<Option<(T, Url)>> {
        let Some(response) = self.ask(url).await? else { return Ok(None) };
        let base = response.url().clone();
        let document = serde_json::from_slice(&response.bytes().await?)
            .with_context(|| format!("{} is not the JSON that the protocol asks for", url.path()))?;
        Ok(Some((document, base)))
    }

    pub async fn bytes(&self, url: &Url) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.download(url).await?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub async fn download(&self, url: &Url) -> Result<File> {
        let mut response = self.get(url, None).await?.with_context(|| format!("{} is missing", url.path()))?;
        let mut file = tempfile::tempfile()?;
        while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
            file.write_all(&chunk)?;
        }
        file.rewind()?;
        Ok(file)
    }
}
