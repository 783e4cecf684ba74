//! The operator's limits on where code may come from.

use std::path::Path;

use anyhow::{Result, ensure};
use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use crate::codebase::{Address, OPENTOFU_REGISTRY, TERRAFORM_REGISTRY};
use crate::finding::code;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Allowed {
    providers: Option<Prefixes>,
    modules: Option<Prefixes>,
    /// Repositories that any other on the same forge may read as a module, whoever owns it.
    shared_modules: Option<Prefixes>,
}

/// Globs that match an address, or its leading parts.
#[derive(Clone, Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Prefixes {
    written: Vec<String>,
    globs: GlobSet,
}

impl Allowed {
    pub fn check_provider(&self, provider: &Address) -> Result<()> {
        let names = [provider.to_string(), provider.on(TERRAFORM_REGISTRY), provider.on(OPENTOFU_REGISTRY)];
        ensure!(
            self.providers.as_ref().is_none_or(|allowed| names.iter().any(|name| allowed.matches(name))),
            "the provider {} is not in the operator's `allow.providers`",
            code(provider)
        );
        Ok(())
    }

    /// `location` is `host/path`.
    pub fn check_module(&self, location: &str) -> Result<()> {
        ensure!(
            self.modules.as_ref().is_none_or(|allowed| allowed.matches(location)),
            "{} is not in the operator's `allow.modules`",
            code(location)
        );
        Ok(())
    }

    pub fn limits_modules(&self) -> bool {
        self.modules.is_some()
    }

    pub fn is_shared(&self, repository: &str) -> bool {
        self.shared_modules.as_ref().is_some_and(|shared| shared.matches(repository))
    }
}

impl Prefixes {
    fn matches(&self, address: &str) -> bool {
        Path::new(address).ancestors().any(|prefix| self.globs.is_match(prefix))
    }
}

impl TryFrom<Vec<String>> for Prefixes {
    type Error = globset::Error;

    fn try_from(written: Vec<String>) -> Result<Self, Self::Error> {
        let glob = |pattern: &String| {
            GlobBuilder::new(pattern.trim().trim_end_matches('/'))
                .case_insensitive(true)
                .literal_separator(true)
                .build()
        };
        Ok(Self { globs: GlobSet::new(written.iter().map(glob).collect::<Result<Vec<_>, _>>()?)?, written })
    }
}

impl std::fmt::Debug for Prefixes {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.written.fmt(f)
    }
}
