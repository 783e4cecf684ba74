//! The provider registry protocol, and the network mirror protocol.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Seek;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use semver::Version;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use url::Url;

use super::checksums::Checksums;
use super::cli_config::folder_url;
use super::{FetchError, hash, http::Http, refused};

/// The releases of a provider, or of a module.
#[derive(Deserialize)]
pub struct Listing {
    pub versions: Vec<Release>,
}

#[derive(Deserialize)]
pub struct Release {
    pub version: String,
    protocols: Option<Vec<String>>,
}

/// Where a host offers a service, such as `providers.v1`.
pub async fn discover(http: &Http, host: &str, service: &str) -> Result<Url> {
    let found: Option<(serde_json::Value, Url)> =
        http.json(&format!("https://{host}/.well-known/terraform.json").parse()?).await?;
    let url = found.and_then(|(services, base)| base.join(services.get(service)?.as_str()?).ok());
    let missing = || FetchError::Missing(format!("{host} is no registry with the service `{service}`"));
    folder_url(url.ok_or_else(missing)?.as_str())
}

/// `provider` is the registry's URL for one provider. Each release comes with its plugin protocols.
pub async fn registry_versions(http: &Http, provider: &Url) -> Result<BTreeMap<Version, Vec<String>>> {
    let Some((listing, _)) = http.json::<Listing>(&provider.join("versions")?).await? else {
        return Ok(BTreeMap::new());
    };
    let entry = |release: Release| Some((release.version.parse().ok()?, release.protocols.unwrap_or_default()));
    Ok(listing.versions.into_iter().filter_map(entry).collect())
}

/// An extension of HashiCorp's registry.
pub async fn published_at(http: &Http, release: &Url) -> Result<Option<DateTime<Utc>>> {
    #[derive(Deserialize)]
    struct Release {
        published_at: Option<DateTime<Utc>>,
    }
    Ok(http.json::<Release>(release).await?.and_then(|(release, _)| release.published_at))
}

/// Where a release was built from. An extension of HashiCorp's registry, for providers and modules alike.
#[derive(Default, Serialize, Deserialize)]
pub struct Provenance {
    /// The repository's address.
    pub source: Option<String>,
    pub tag: Option<String>,
}

pub async fn provenance(http: &Http, release: &Url) -> Result<Provenance> {
    Ok(http.json(release).await?.map(|(found, _)| found).unwrap_or_default())
}

/// A zip file that matches the release's signed checksums.
pub struct Archive {
    pub file: File,
    /// `zh:` for all platforms, and whatever `h1:` the registry lists with them.
    published: Vec<String>,
}

impl Archive {
    /// `h1:` for its platform, and `zh:` for all.
    pub fn hashes(mut self) -> Result<Vec<String>> {
        self.published.push(hash::of_archive_contents(self.file)?);
        Ok(self.published)
    }
}

/// `None` where the release has no build for the platform.
pub async fn registry_archive(
    http: &Http,
    provider: &Url,
    version: &Version,
    platform: &str,
    may_lack_keys: bool,
) -> Result<Option<Archive>> {
    #[derive(Deserialize)]
    struct Package {
        filename: String,
        download_url: String,
        shasums_url: String,
        shasums_signature_url: Option<String>,
        shasum: String,
        signing_keys: Option<Keys>,
        /// OpenTofu's extension, which `tofu init` copies into the lock file.
        packages: Option<BTreeMap<String, Listed>>,
    }
    #[derive(Deserialize)]
    struct Keys {
        gpg_public_keys: Option<Vec<Key>>,
    }
    #[derive(Deserialize)]
    struct Key {
        ascii_armor: String,
    }
    #[derive(Deserialize)]
    struct Listed {
        #[serde(default)]
        hashes: Vec<String>,
    }
    let url = provider.join(&format!("{version}/download/{}", platform.replacen('_', "/", 1)))?;
    let Some((package, base)) = http.json::<Package>(&url).await? else { return Ok(None) };
    let keys = package.signing_keys.and_then(|keys| keys.gpg_public_keys).unwrap_or_default();
    let keys: Vec<String> = keys.into_iter().map(|key| key.ascii_armor).collect();
    let sums = http.bytes(&base.join(&package.shasums_url)?).await?;
    let checksums = if keys.is_empty() && may_lack_keys {
        Checksums::unsigned(&sums)?
    } else {
        let signature =
            package.shasums_signature_url.context(refused("the registry gives no signature for the checksums"))?;
        Checksums::signed(&sums, &http.bytes(&base.join(&signature)?).await?, &keys)?
    };
    let mut archive = http.download(&base.join(&package.download_url)?).await?;
    checksums.check(&package.filename, &mut archive)?;
    ensure!(
        checksums.0.get(&package.filename) == Some(&format!("zh:{}", package.shasum.to_lowercase())),
        refused(format!("the registry's checksum of the {platform} package is not the signed one"))
    );
    let mut hashes: Vec<String> = checksums.0.into_values().collect();
    let listed = package.packages.into_iter().flatten().map(|(_, listed)| listed.hashes);
    let vouched: Vec<String> =
        listed.filter(|listed| listed.iter().any(|hash| hashes.contains(hash))).flatten().collect();
    hashes.extend(vouched.into_iter().filter(|hash| hash.starts_with("h1:")));
    Ok(Some(Archive { file: archive, published: hashes }))
}

pub async fn mirror_versions(http: &Http, provider: &Url) -> Result<Vec<Version>> {
    #[derive(Deserialize)]
    struct Index {
        versions: BTreeMap<String, IgnoredAny>,
    }
    let index: Option<(Index, Url)> = http.json(&provider.join("index.json")?).await?;
    Ok(index.iter().flat_map(|(index, _)| index.versions.keys()).filter_map(|version| version.parse().ok()).collect())
}

#[derive(Deserialize)]
struct MirrorRelease {
    archives: BTreeMap<String, MirrorArchive>,
}

#[derive(Deserialize)]
struct MirrorArchive {
    url: String,
    #[serde(default)]
    hashes: Vec<String>,
}

/// The hashes that the mirror lists for any platform, and `h1:` for this one if it lists none. Empty where it lacks this one.
pub async fn mirror_hashes(http: &Http, provider: &Url, version: &Version, platform: &str) -> Result<Vec<String>> {
    let Some((release, base)) = mirror_release(http, provider, version).await? else { return Ok(Vec::new()) };
    let Some(archive) = release.archives.get(platform) else { return Ok(Vec::new()) };
    let mut hashes: Vec<String> = release.archives.values().flat_map(|archive| archive.hashes.clone()).collect();
    if !archive.hashes.iter().any(|hash| hash.starts_with("h1:")) {
        hashes.push(hash::of_archive_contents(archive.download(http, &base).await?)?);
    }
    Ok(hashes)
}

pub async fn mirror_archive(http: &Http, provider: &Url, version: &Version, platform: &str) -> Result<Option<File>> {
    let Some((release, base)) = mirror_release(http, provider, version).await? else { return Ok(None) };
    let Some(archive) = release.archives.get(platform) else { return Ok(None) };
    archive.download(http, &base).await.map(Some)
}

async fn mirror_release(http: &Http, provider: &Url, version: &Version) -> Result<Option<(MirrorRelease, Url)>> {
    http.json(&provider.join(&format!("{version}.json"))?).await
}

impl MirrorArchive {
    /// It must match each kind of hash that the mirror lists for it.
    async fn download(&self, http: &Http, base: &Url) -> Result<File> {
        let mut file = http.download(&base.join(&self.url)?).await?;
        for kind in ["zh:", "h1:"] {
            if self.hashes.iter().any(|hash| hash.starts_with(kind)) {
                let actual = if kind == "zh:" { hash::of_archive(&file) } else { hash::of_archive_contents(&file) };
                ensure!(
                    actual.is_ok_and(|actual| self.hashes.contains(&actual)),
                    refused("its package does not match the hashes that the mirror lists")
                );
                file.rewind()?;
            }
        }
        Ok(file)
    }
}
