//! `[[registry]]`: whose repositories a private registry's token serves.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::{COMMAND_LINE_FORGE, Secret};
use crate::registry::{Prefixes, TokenGrant};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Registry {
    host: String,
    /// As `forge/owner`, or longer.
    owners: Prefixes,
    /// Without it, the one that Terraform has for the host.
    token: Option<Secret>,
}

impl Registry {
    pub(super) fn check(&self, forges: &BTreeSet<&String>) -> Result<()> {
        let host = &self.host;
        ensure!(!host.is_empty() && !host.contains('/'), "`registry.host` must be like app.terraform.io, not `{host}`");
        for owner in self.owners.written() {
            let forge = owner.trim().split('/').next().unwrap_or_default();
            ensure!(
                forge == COMMAND_LINE_FORGE
                    || forge.contains(['*', '?', '[', '{'])
                    || forges.iter().any(|name| name.eq_ignore_ascii_case(forge)),
                "`{owner}` in `registry.owners` must start with the name of a forge, as `github/acme` does"
            );
        }
        Ok(())
    }

    pub fn grant(&self) -> TokenGrant {
        let token = self.token.as_ref().map(|token| token.value.clone());
        TokenGrant { host: self.host.to_lowercase(), owners: self.owners.clone(), token }
    }
}
