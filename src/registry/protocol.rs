//! The provider registry protocol, and the network mirror protocol.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use semver::Version;
use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use super::checksums::Checksums;
use super::cli_config::folder_url;
use super::{hash, web::Web};

/// Where a host offers a service, such as `providers.v1`.
pub async fn discover(web: &Web, host: &str, service: &str) -> Result<Url> {
    let found: Option<(serde_json::Value, Url)> =
        web.json(&format!("https://{host}/.well-known/terraform.json").parse()?).await?;
    let url = found.and_then(|(services, base)| base.join(services.get(service)?.as_str()?).ok());
    folder_url(url.with_context(|| format!("{host} is no registry with the service `{service}`"))?.as_str())
}

/// `provider` is the registry's URL for one provider.
pub async fn registry_versions(web: &Web, provider: &Url) -> Result<Vec<Version>> {
    #[derive(Deserialize)]
    struct Listing {
        versions: Vec<Release>,
    }
    #[derive(Deserialize)]
    struct Release {
        version: String,
    }
    let listing: Option<(Listing, Url)> = web.json(&provider.join("versions")?).await?;
    Ok(listing
        .iter()
        .flat_map(|(listing, _)| &listing.versions)
        .filter_map(|release| release.version.parse().ok())
        .collect())
}

/// An extension of HashiCorp's registry.
pub async fn published_at(web: &Web, release: &Url) -> Result<Option<DateTime<Utc>>> {
    #[derive(Deserialize)]
    struct Release {
        published_at: Option<DateTime<Utc>>,
    }
    Ok(web.json::<Release>(release).await?.and_then(|(release, _)| release.published_at))
}

/// `h1:` for one platform, and `zh:` for all. Empty where the release has no build for the platform.
/// OpenTofu's registry lacks the keys of some publishers, and `tofu` then does without: that is `may_lack_keys`.
pub async fn registry_hashes(
    web: &Web,
    provider: &Url,
    version: &Version,
    platform: &str,
    may_lack_keys: bool,
) -> Result<Vec<String>> {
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
    let Some((package, base)) = web.json::<Package>(&url).await? else { return Ok(Vec::new()) };
    let keys = package.signing_keys.and_then(|keys| keys.gpg_public_keys).unwrap_or_default();
    let keys: Vec<String> = keys.into_iter().map(|key| key.ascii_armor).collect();
    let sums = web.bytes(&base.join(&package.shasums_url)?).await?;
    let checksums = if keys.is_empty() && may_lack_keys {
        Checksums::unsigned(&sums)?
    } else {
        let signature = package.shasums_signature_url.context("the registry gives no signature for the checksums")?;
        Checksums::signed(&sums, &web.bytes(&base.join(&signature)?).await?, &keys)?
    };
    let mut archive = web.download(&base.join(&package.download_url)?).await?;
    checksums.check(&package.filename, &mut archive)?;
    ensure!(
        checksums.0.get(&package.filename) == Some(&format!("zh:{}", package.shasum.to_lowercase())),
        "the registry's checksum of the {platform} package is not the signed one"
    );
    let mut hashes: Vec<String> = checksums.0.into_values().collect();
    let listed = package.packages.into_iter().flatten().map(|(_, listed)| listed.hashes);
    let vouched: Vec<String> =
        listed.filter(|listed| listed.iter().any(|hash| hashes.contains(hash))).flatten().collect();
    hashes.extend(vouched.into_iter().filter(|hash| hash.starts_with("h1:")));
    hashes.push(hash::of_archive_contents(archive)?);
    Ok(hashes)
}

pub async fn mirror_versions(web: &Web, provider: &Url) -> Result<Vec<Version>> {
    #[derive(Deserialize)]
    struct Index {
        versions: BTreeMap<String, IgnoredAny>,
    }
    let index: Option<(Index, Url)> = web.json(&provider.join("index.json")?).await?;
    Ok(index.iter().flat_map(|(index, _)| index.versions.keys()).filter_map(|version| version.parse().ok()).collect())
}

/// The hashes that the mirror lists for any platform, and `h1:` for this one if it lists none. Empty where it lacks this one.
pub async fn mirror_hashes(web: &Web, provider: &Url, version: &Version, platform: &str) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Release {
        archives: BTreeMap<String, Archive>,
    }
    #[derive(Deserialize)]
    struct Archive {
        url: String,
        #[serde(default)]
        hashes: Vec<String>,
    }
    let Some((release, base)) = web.json::<Release>(&provider.join(&format!("{version}.json"))?).await? else {
        return Ok(Vec::new());
    };
    if !release.archives.contains_key(platform) {
        return Ok(Vec::new());
    }
    let mut hashes: Vec<String> = release.archives.values().flat_map(|archive| archive.hashes.clone()).collect();
    if let Some(archive) =
        release.archives.get(platform).filter(|archive| !archive.hashes.iter().any(|hash| hash.starts_with("h1:")))
    {
        hashes.push(hash::of_archive_contents(web.download(&base.join(&archive.url)?).await?)?);
    }
    Ok(hashes)
}
