//! Where to find the upgrade guide to a release that has no pack.

use crate::codebase::{Address, Series, TERRAFORM_REGISTRY};
use crate::rewrite::rules::Pack;

/// A provider names each guide like the one before. With none to go by, this is the release's documentation, which
/// lists its guides. `None` outside the public registry.
pub fn guide_to(packs: &[&Pack], provider: &Address, series: &Series, target: &semver::Version) -> Option<String> {
    if provider.host.is_some() {
        return None;
    }
    let page = |pack: &&Pack| {
        let (_, page) = pack.guide.as_ref()?.split_once("/docs/guides/")?;
        let major = pack.since.major.to_string();
        let first_number = page.split(|c: char| !c.is_ascii_digit()).find(|number| !number.is_empty())?;
        let is_for_major = pack.since.major > 0 && Series::of(&pack.since).0 == pack.since && first_number == major;
        is_for_major.then(|| format!("/guides/{}", page.replacen(&major, &series.to_string(), 1)))
    };
    let page = packs.iter().rev().find_map(page).unwrap_or_default();
    Some(format!("https://{TERRAFORM_REGISTRY}/providers/{provider}/{target}/docs{page}"))
}
