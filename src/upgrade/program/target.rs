//! Chooses the release of Terraform or OpenTofu to move to.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use semver::Version;

use crate::codebase::Product;
use crate::finding::{Builtin, Finding, Place};
use crate::upgrade::{Task, Upgrader, VersionChoice};

impl Upgrader {
    /// The releases that can be run here, and so proved. The pack's own list fills in the minor releases that those lack.
    pub async fn program_releases(&self, product: Product) -> Result<BTreeSet<Version>> {
        let mut releases = self.runner.releases_at_hand(product).await?;
        releases.retain(|release| release.major >= 1 && release.pre.is_empty());
        for known in self.catalog.language().and_then(|pack| pack.facts.releases.get(&product)).into_iter().flatten() {
            if releases.iter().all(|release| (release.major, release.minor) != (known.major, known.minor)) {
                releases.insert(known.clone());
            }
        }
        Ok(releases)
    }
}

/// Also returns a note, at `place`, if nothing shows that the release exists.
pub async fn choose(
    upgrader: &Upgrader,
    product: Product,
    place: &Place,
    task: &Task<'_>,
) -> Result<(Version, Option<Finding>)> {
    let is_allowed = |release: &Version| task.options.restrictions.allows_provider(&product.address(), release);
    let mut releases = upgrader.program_releases(product).await?;
    ensure!(!releases.is_empty(), "no release of {product} is known");
    releases.retain(is_allowed);
    let newest = releases.last().with_context(|| format!("the settings rule out each known release of {product}"))?;
    let Some(VersionChoice::Matching(prefix)) = task.targets().first().map(|target| &target.to) else {
        return Ok((newest.clone(), None));
    };
    if let Some(release) = releases.iter().rfind(|release| prefix.matches(release)) {
        return Ok((release.clone(), None));
    }
    let version = &prefix.version;
    ensure!(is_allowed(version), "the settings rule out {product} {version}");
    let oldest = releases.first().unwrap_or(newest);
    let first = Version::new(oldest.major, oldest.minor, 0);
    ensure!(*version >= first, "regrade upgrades {product} to {first} or later, and not to {version}");
    ensure!(
        prefix.is_whole(),
        "the newest {product} that regrade knows is {newest}; give a later one with all three numbers"
    );
    let listed = task.catalog.language().and_then(|pack| pack.facts.releases.get(&product)).into_iter().flatten();
    let is_known =
        listed.into_iter().any(|last| (last.major, last.minor) == (version.major, version.minor) && last >= version);
    let message = format!("{product} {version} is not installed, and later than the releases that regrade knows.");
    let doubt =
        place.clone().note(Builtin::VersionsUnknown, message, "Make sure of the version, and read its changelog.");
    Ok((version.clone(), (!is_known).then_some(doubt)))
}
