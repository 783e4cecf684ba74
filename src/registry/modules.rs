//! The module registry protocol. Modules are named by host and `namespace/name/system`.

use std::collections::BTreeMap;
use std::fs::File;

use anyhow::{Context, Result};
use semver::Version;
use serde::Deserialize;
use url::Url;

use super::protocol::Listing;
use super::{LISTING_MAX_AGE, Provenance, Registry};

const SERVICE: &str = "modules.v1";

impl Registry {
    /// Each release, with its number as the registry spells it.
    pub async fn module_releases(&self, host: &str, path: &str) -> Result<BTreeMap<Version, String>> {
        #[derive(Deserialize)]
        struct Modules {
            modules: Vec<Listing>,
        }
        let url = self.service(host, SERVICE).await?.join(&format!("{path}/versions"))?;
        let http = self.http_for(host);
        let list = async {
            let (listed, _) = http.json::<Modules>(&url).await?.context("its registry has no such module")?;
            let names = listed.modules.into_iter().take(1).flat_map(|module| module.versions).map(|it| it.version);
            Ok(names.filter_map(|name| Some((name.trim_start_matches('v').parse().ok()?, name))).collect())
        };
        self.cache.get_or(&http.cache_key(&url), LISTING_MAX_AGE, list).await
    }

    /// The `source` of a release's package. It may hold a short-lived signature, so it is not kept.
    pub async fn module_source(&self, host: &str, path: &str, release: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Download {
            location: String,
        }
        let url = self.service(host, SERVICE).await?.join(&format!("{path}/{release}/download"))?;
        let response = self.http_for(host).ask(&url).await?.context("its registry has no such release")?;
        let header = response.headers().get("x-terraform-get").and_then(|value| value.to_str().ok()).map(str::to_owned);
        // OpenTofu's registry answers in the body.
        let source = match header {
            Some(source) => source,
            None => response.json::<Download>().await.ok().context("its registry names no package")?.location,
        };
        let is_relative = ["/", "./", "../"].iter().any(|start| source.starts_with(start));
        Ok(if is_relative { url.join(&source)?.into() } else { source })
    }

    pub async fn module_provenance(&self, host: &str, path: &str, release: &str) -> Option<Provenance> {
        let url = self.service(host, SERVICE).await.ok()?.join(&format!("{path}/{release}")).ok()?;
        self.provenance(&self.http_for(host), &url).await
    }

    pub async fn download(&self, url: &Url) -> Result<File> {
        self.http.download(url).await
    }
}
