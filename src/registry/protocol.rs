//! The provider registry protocol, and the network mirror protocol.

use std::collections::BTreeMap;
use std::io::Seek;

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use semver::Version;
use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use super::cli_config::folder_url;
use super::{hash, web::Web};

/// Where a host serves the provider protocol.
pub async fn discover(web: &Web, host: &str) -> Result<Url> {
    #[derive(Deserialize)]
    struct Services {
        #[serde(rename = "providers.v1")]
        providers: Option<String>,
    }
    let found: Option<(Services, Url)> =
        web.json(&format!("https://{host}/.well-known/terraform.json").parse()?).await?;
    let (providers, base) = found
        .and_then(|(services, base)| Some((services.providers?, base)))
        .with_context(|| format!("{host} is not a provider registry"))?;
    folder_url(base.join(&providers)?.as_str())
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
pub async fn registry_hashes(web: &Web, provider: &Url, version: &Version, platform: &str) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Package {
        download_url: String,
        shasums_url: String,
        shasum: String,
    }
    let url = provider.join(&format!("{version}/download/{}", platform.replacen('_', "/", 1)))?;
    let Some((package, base)) = web.json::<Package>(&url).await? else { return Ok(Vec::new()) };
    let sums = std::io::read_to_string(web.download(&base.join(&package.shasums_url)?).await?)?;
    let mut hashes: Vec<String> =
        sums.lines().filter_map(|line| line.split_whitespace().next()).map(|sum| format!("zh:{sum}")).collect();
    let mut archive = web.download(&base.join(&package.download_url)?).await?;
    let actual = hash::of_archive(&archive)?;
    ensure!(
        actual == format!("zh:{}", package.shasum) && hashes.contains(&actual),
        "the {platform} package does not match its published checksum"
    );
    archive.rewind()?;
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

/// The hashes that the mirror lists for any platform, and `h1:` for this one if it lists none.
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
    let mut hashes: Vec<String> = release.archives.values().flat_map(|archive| archive.hashes.clone()).collect();
    if let Some(archive) =
        release.archives.get(platform).filter(|archive| !archive.hashes.iter().any(|hash| hash.starts_with("h1:")))
    {
        hashes.push(hash::of_archive_contents(web.download(&base.join(&archive.url)?).await?)?);
    }
    Ok(hashes)
}
