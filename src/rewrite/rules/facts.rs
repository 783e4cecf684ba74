//! What the pack for the language says about providers.

use std::collections::BTreeMap;

use semver::Version;

use crate::codebase::Address;

#[derive(Debug, Default)]
pub struct Facts {
    /// Arguments that are maps in nearly every provider, for where no schema is at hand.
    pub maps: Vec<String>,
    /// Before 0.13, a provider had only a name.
    pub sources: Vec<Address>,
    /// By resource type, an expression for the address that its provider gave a `connection` under 0.11.
    pub hosts: BTreeMap<String, String>,
    pub overlaps: BTreeMap<String, Overlap>,
}

/// The releases of a provider that run under both 0.11 and later versions.
#[derive(Debug)]
pub struct Overlap {
    pub from: Version,
    pub until: Version,
}
