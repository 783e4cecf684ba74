//! Which releases of a provider or a module exist, and their hashes: from registries, or from the operator's mirrors.

mod allowed;
mod checksums;
mod cli_config;
mod fetch_error;
mod folder;
mod hash;
mod modules;
mod platforms;
mod programs;
mod protocol;
mod tokens;
mod web;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use semver::Version;
use url::Url;

pub use allowed::Allowed;
pub use cli_config::CliConfig;
use cli_config::Source;
pub use fetch_error::FetchError;
pub use platforms::Hashes;
pub use programs::Downloads;
use web::Web;
pub use web::client_builder;

use crate::cache::Cache;

pub const LISTING_MAX_AGE: Duration = Duration::from_secs(10 * 60);

/// Providers are named `host/namespace/type` here.
pub struct Registry {
    pub allowed: Allowed,
    config: CliConfig,
    web: Web,
    cache: Cache,
    platforms: Vec<String>,
}

pub struct Releases {
    pub versions: BTreeSet<Version>,
    /// Whether the provider's own registry was asked. A mirror may hold only some releases.
    pub is_complete: bool,
}

impl Registry {
    /// `platforms` get an `h1:` hash in lock files, beside the one that regrade runs on.
    pub fn new(config: CliConfig, allowed: Allowed, cache: &Path, platforms: &[String]) -> Result<Self> {
        let is_platform = |name: &&String| {
            name.split_once('_')
                .is_some_and(|(os, arch)| [os, arch].iter().all(|word| word.chars().all(char::is_alphanumeric)))
        };
        let wrong = platforms.iter().find(|name| !is_platform(name));
        ensure!(wrong.is_none(), "`{}` is not a platform such as linux_amd64", wrong.map_or("", String::as_str));
        let platforms: BTreeSet<String> = platforms.iter().cloned().chain([own_platform()]).collect();
        Ok(Self {
            allowed,
            config,
            web: Web::default(),
            cache: Cache(cache.join("registry")),
            platforms: platforms.into_iter().collect(),
        })
    }

    pub async fn releases(&self, provider: &str) -> Result<Releases> {
        self.allowed.check_provider(&provider.parse()?)?;
        let mut releases = Releases { versions: BTreeSet::new(), is_complete: false };
        for source in self.config.sources(provider) {
            releases.is_complete |= matches!(source, Source::Registry);
            releases.versions.extend(match source {
                Source::Folder(mirror) => folder::versions(mirror, provider)?,
                Source::Mirror(mirror) => {
                    let url = mirror.join(&format!("./{provider}/"))?;
                    self.cache
                        .get_or(
                            url.as_str(),
                            LISTING_MAX_AGE,
                            protocol::mirror_versions(&self.web_for(mirror.authority()), &url),
                        )
                        .await?
                }
                Source::Registry => {
                    let url = self.registry_url(provider).await?;
                    self.cache
                        .get_or(
                            url.as_str(),
                            LISTING_MAX_AGE,
                            protocol::registry_versions(&self.web_for(host_of(provider)), &url),
                        )
                        .await?
                }
            });
        }
        ensure!(
            !releases.versions.is_empty(),
            "no registry or mirror in the Terraform CLI configuration has this provider"
        );
        Ok(releases)
    }

    /// `None` for mirrors, and for registries that keep to the protocol, which has no dates.
    pub async fn published_at(&self, provider: &str, version: &Version) -> Option<DateTime<Utc>> {
        self.config.sources(provider).into_iter().find(|source| matches!(source, Source::Registry))?;
        let url = self.registry_url(provider).await.ok()?.join(&version.to_string()).ok()?;
        self.cache
            .get_or(url.as_str(), Duration::MAX, protocol::published_at(&self.web_for(host_of(provider)), &url))
            .await
            .ok()?
    }

    async fn registry_url(&self, provider: &str) -> Result<Url> {
        let (host, path) = provider.split_once('/').context("the provider's address has no host")?;
        Ok(self.service(host, "providers.v1").await?.join(&format!("{path}/"))?)
    }

    async fn service(&self, host: &str, name: &str) -> Result<Url> {
        if let Some(url) = self.config.services.get(&(host.to_owned(), name.to_owned())) {
            return Ok(url.clone());
        }
        self.cache
            .get_or(&format!("{host} {name}"), LISTING_MAX_AGE, protocol::discover(&self.web_for(host), host, name))
            .await
    }

    fn web_for(&self, host: &str) -> Web {
        self.web.with_token(self.config.tokens.get(host))
    }
}

fn host_of(provider: &str) -> &str {
    provider.split('/').next().unwrap_or_default()
}

/// In Go's names, as providers are published.
pub fn own_platform() -> String {
    let os = std::env::consts::OS.replace("macos", "darwin");
    format!("{os}_{}", std::env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64"))
}
