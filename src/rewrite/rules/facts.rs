//! What the pack for the language says about providers, backends and its own releases.

use std::collections::BTreeMap;

use semver::Version;

use crate::codebase::{Address, Product};

#[derive(Debug, Default)]
pub struct Facts {
    /// Arguments that are maps in nearly every provider, for where no schema is at hand.
    pub maps: Vec<String>,
    /// Before 0.13, a provider had only a name.
    pub sources: Vec<Address>,
    /// By resource type, an expression for the address that its provider gave a `connection` under 0.11.
    pub hosts: BTreeMap<String, String>,
    pub overlaps: BTreeMap<String, Overlap>,
    /// The address that a provider had, and the one that it has now.
    pub former_sources: BTreeMap<Address, Address>,
    /// The last patch of each minor release.
    pub releases: BTreeMap<Product, Vec<Version>>,
    /// By backend, the settings that `init` must be given if the block lacks them, each with a value to stand in.
    pub required_settings: BTreeMap<String, Vec<(String, String)>>,
}

impl Facts {
    /// Adds those of another file.
    pub fn join(&mut self, other: Self) {
        self.maps.extend(other.maps);
        self.sources.extend(other.sources);
        self.hosts.extend(other.hosts);
        self.overlaps.extend(other.overlaps);
        self.former_sources.extend(other.former_sources);
        self.releases.extend(other.releases);
        self.required_settings.extend(other.required_settings);
    }
}

/// The releases of a provider that run under both 0.11 and later versions.
#[derive(Debug)]
pub struct Overlap {
    pub from: Version,
    pub until: Version,
}
