//! Which releases of a provider or a module exist, and their hashes: from registries, or from the operator's mirrors.
//! `cli_config` names the sources, and `protocol`, `modules` and `local_mirror` read them. `packages` and `programs`
//! download providers and terraform. `lock_hashes` makes and checks the hashes of a lock entry.

mod allowed;
mod checksums;
mod cli_config;
mod fetch_error;
mod hash;
mod http;
mod local_mirror;
mod lock_hashes;
mod modules;
mod packages;
mod programs;
mod protocol;
mod tokens;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use semver::Version;
use url::Url;

use self::http::Http;
pub use self::http::client_builder;
pub use allowed::{Allowed, Prefixes};
pub use cli_config::CliConfig;
use cli_config::Source;
pub use fetch_error::{FetchError, refused, retrying};
pub use lock_hashes::{Hashes, LockedHashes};
pub use packages::ProviderPackage;
pub use programs::Downloads;
pub use protocol::Provenance;
pub use tokens::TokenGrant;

use crate::cache::Cache;

pub const LISTING_MAX_AGE: Duration = Duration::from_secs(10 * 60);

/// Providers are named `host/namespace/type` here.
#[derive(Clone)]
pub struct Registry {
    pub allowed: Allowed,
    pub config: CliConfig,
    http: Http,
    cache: Cache,
    /// Where providers are unpacked.
    packages: PathBuf,
    platforms: Vec<String>,
    /// The mirrors' packages that were reported as running without a hash in a lock file.
    unlocked_builds: Arc<Mutex<BTreeSet<PathBuf>>>,
}

#[derive(Default)]
pub struct Releases {
    pub versions: BTreeSet<Version>,
    /// Whether the provider's own registry was asked. A mirror may hold only some releases.
    pub is_complete: bool,
    /// The plugin protocols of each, such as `5.0`. Only a registry names them.
    pub protocols: BTreeMap<Version, Vec<String>>,
}

impl Registry {
    /// `platforms` get an `h1:` hash in lock files, beside the one that regrade runs on.
    pub fn new(config: CliConfig, allowed: Allowed, cache: &Path, platforms: &[String]) -> Result<Self> {
        for name in platforms {
            let is_word = |word: &str| word.chars().all(char::is_alphanumeric);
            let is_platform = name.split_once('_').is_some_and(|(os, arch)| is_word(os) && is_word(arch));
            ensure!(is_platform, "`{name}` is not a platform such as linux_amd64");
        }
        let platforms: BTreeSet<String> = platforms.iter().cloned().chain([own_platform()]).collect();
        let cache = std::path::absolute(cache)?;
        Ok(Self {
            allowed,
            // Two mirrors may hold different builds of one version.
            packages: cache.join("providers").join(&config.sources_key().finish()[..20]),
            unlocked_builds: Arc::default(),
            config,
            http: Http::default(),
            cache: Cache(cache.join("registry")),
            platforms: platforms.into_iter().collect(),
        })
    }

    /// With just the tokens that were given for `repository`, which is `forge/owner/name`.
    pub fn on_behalf_of(&self, repository: &str) -> Self {
        Self { config: self.config.on_behalf_of(repository), ..self.clone() }
    }

    /// Equal where the same sources answer, to the same tokens, within the same limits. It holds no secret.
    pub fn identity(&self) -> String {
        let tokens: Vec<String> = self.config.tokens.keys().map(|host| self.http_for(host).cache_key(host)).collect();
        self.config.sources_key().field("tokens", tokens).field("allowed", &self.allowed).finish()
    }

    /// A cache key for what is made from a provider's package, which only those with the same tokens share.
    pub fn provider_key(&self, provider: &str) -> String {
        let mut key = provider.to_owned();
        for source in self.config.sources(provider) {
            key = match source {
                Source::Folder(_) => key,
                Source::Mirror(mirror) => self.http_for(mirror.authority()).cache_key(key),
                Source::Registry => self.http_for(host_of(provider)).cache_key(key),
            };
        }
        key
    }

    pub async fn releases(&self, provider: &str) -> Result<Releases> {
        self.allowed.check_provider(&provider.parse()?)?;
        let mut releases = Releases::default();
        for source in self.config.sources(provider) {
            match source {
                Source::Folder(mirror) => releases.versions.extend(local_mirror::versions(mirror, provider)?),
                Source::Mirror(_) => {
                    let (http, url) = self.endpoint(source, provider).await?;
                    let list = protocol::mirror_versions(&http, &url);
                    releases.versions.extend(self.cache.get_or(&http.cache_key(&url), LISTING_MAX_AGE, list).await?);
                }
                Source::Registry => {
                    let (http, url) = self.endpoint(source, provider).await?;
                    let list = protocol::registry_versions(&http, &url);
                    releases.protocols = self.cache.get_or(&http.cache_key(&url), LISTING_MAX_AGE, list).await?;
                    releases.versions.extend(releases.protocols.keys().cloned());
                    releases.is_complete = true;
                }
            }
        }
        let missing = "no registry or mirror in the Terraform CLI configuration has this provider";
        ensure!(!releases.versions.is_empty(), FetchError::Missing(missing.to_owned()));
        Ok(releases)
    }

    /// `None` for mirrors, and for registries that keep to the protocol, which has no dates.
    pub async fn published_at(&self, provider: &str, version: &Version) -> Option<DateTime<Utc>> {
        let source = self.config.sources(provider).find(|source| matches!(source, Source::Registry))?;
        let (http, url) = self.endpoint(source, provider).await.ok()?;
        let url = url.join(&version.to_string()).ok()?;
        self.cache.get_or(&http.cache_key(&url), Duration::MAX, protocol::published_at(&http, &url)).await.ok()?
    }

    /// `None` where only mirrors are asked, or the registry is out of reach.
    pub async fn provider_provenance(&self, provider: &str, version: &Version) -> Option<Provenance> {
        let source = self.config.sources(provider).find(|source| matches!(source, Source::Registry))?;
        let (http, url) = self.endpoint(source, provider).await.ok()?;
        self.provenance(&http, &url.join(&version.to_string()).ok()?).await
    }

    async fn provenance(&self, http: &Http, release: &Url) -> Option<Provenance> {
        let key = http.cache_key(format!("provenance of {release}"));
        self.cache.get_or(&key, Duration::MAX, protocol::provenance(http, release)).await.ok()
    }

    /// The client and the URL for `provider` at a network mirror, or else at its registry.
    async fn endpoint(&self, source: &Source, provider: &str) -> Result<(Http, Url)> {
        if let Source::Mirror(mirror) = source {
            return Ok((self.http_for(mirror.authority()), mirror.join(&format!("./{provider}/"))?));
        }
        let (host, path) = provider.split_once('/').context("the provider's address has no host")?;
        Ok((self.http_for(host), self.service(host, "providers.v1").await?.join(&format!("{path}/"))?))
    }

    async fn service(&self, host: &str, name: &str) -> Result<Url> {
        if let Some(url) = self.config.services.get(&(host.to_owned(), name.to_owned())) {
            return Ok(url.clone());
        }
        let http = self.http_for(host);
        let key = http.cache_key(format!("{host} {name}"));
        self.cache.get_or(&key, LISTING_MAX_AGE, protocol::discover(&http, host, name)).await
    }

    fn http_for(&self, host: &str) -> Http {
        self.http.with_token(self.config.tokens.get(host))
    }
}

fn host_of(provider: &str) -> &str {
    provider.split('/').next().unwrap_or_default()
}

/// OpenTofu's registry lacks the keys of some publishers, and `tofu` then does without.
fn may_lack_keys(provider: &str) -> bool {
    host_of(provider) == crate::codebase::OPENTOFU_REGISTRY
}

/// In Go's names, as providers are published.
pub fn own_platform() -> String {
    let os = std::env::consts::OS.replace("macos", "darwin");
    format!("{os}_{}", std::env::consts::ARCH.replace("x86_64", "amd64").replace("aarch64", "arm64"))
}
