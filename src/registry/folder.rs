//! A filesystem mirror, in its packed or its unpacked layout.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use semver::Version;

use super::hash;
use crate::cache::Cache;

/// One package for each version and platform: a zip file or a folder.
fn packages(mirror: &Path, provider: &str) -> Result<Vec<(Version, PathBuf)>> {
    let entries = match fs::read_dir(mirror.join(provider)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read the mirror {}", mirror.display()))?,
    };
    let mut packages = Vec::new();
    for entry in entries {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // terraform-provider-TYPE_VERSION_OS_ARCH.zip
        if let Some(Ok(version)) =
            name.strip_suffix(".zip").and_then(|stem| stem.rsplit('_').nth(2)).map(Version::parse)
        {
            packages.push((version, entry.path()));
        } else if let (Ok(version), Ok(platforms)) = (Version::parse(&name), fs::read_dir(entry.path())) {
            packages.extend(
                platforms
                    .flatten()
                    .map(|platform| (version.clone(), platform.path()))
                    .filter(|(_, path)| path.is_dir()),
            );
        }
    }
    Ok(packages)
}

pub fn versions(mirror: &Path, provider: &str) -> Result<Vec<Version>> {
    Ok(packages(mirror, provider)?.into_iter().map(|(version, _)| version).collect())
}

pub async fn hashes(mirror: &Path, provider: &str, version: &Version, cache: &Cache) -> Result<BTreeSet<String>> {
    let mut hashes = BTreeSet::new();
    for (_, package) in packages(mirror, provider)?.iter().filter(|(found, _)| found == version) {
        let files = walkdir::WalkDir::new(package).follow_links(true).sort_by_file_name().into_iter().flatten();
        let stamps = files.filter_map(|file| Some((file.metadata().ok()?, file.into_path())));
        let stamps: Vec<_> = stamps.map(|(metadata, path)| (path, metadata.len(), metadata.modified().ok())).collect();
        let hash = async {
            if package.is_dir() { hash::of_folder(package) } else { hash::of_archive_contents(File::open(package)?) }
        };
        let hash = cache.get_or(&format!("{stamps:?}"), Duration::MAX, hash).await;
        hashes.insert(hash.with_context(|| format!("cannot hash {}", package.display()))?);
    }
    Ok(hashes)
}
