//! A filesystem mirror, in its packed or its unpacked layout.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use semver::Version;

use super::hash;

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

pub fn hashes(mirror: &Path, provider: &str, version: &Version) -> Result<Vec<String>> {
    let mut hashes = Vec::new();
    for (_, package) in packages(mirror, provider)?.iter().filter(|(found, _)| found == version) {
        let hash =
            if package.is_dir() { hash::of_folder(package) } else { hash::of_archive_contents(File::open(package)?) };
        hashes.push(hash.with_context(|| format!("cannot hash {}", package.display()))?);
    }
    Ok(hashes)
}
