//! All that an upgrade downloads: lists of releases, providers' `schemas` and `answers`, and remote `modules`, which
//! come from `git` or in a `package`. `fit` holds a module against a schema.

mod answers;
mod fit;
mod git;
mod modules;
mod package;
mod schemas;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

pub use modules::ModuleReader;

use crate::cache::Cache;
use crate::codebase::{Address, Codebase, OPENTOFU_REGISTRY, TERRAFORM_REGISTRY};
use crate::proof::{Level, ProofCache, Prover, Workspace};
use crate::registry::{Registry, Releases};
use crate::rewrite::Catalog;
use crate::runner::{Access, Runner};

#[derive(Clone)]
pub struct Upgrader {
    pub catalog: Arc<Catalog>,
    /// In the service it has no tokens, but [on behalf of](Self::on_behalf_of) a repository.
    pub registry: Registry,
    pub runner: Runner,
    pub schemas: Cache,
    pub modules: Cache,
    /// How far derived rules are proved before they are kept, and the folder for those results.
    pub level: Level,
    pub proofs: PathBuf,
}

impl Upgrader {
    /// With the registry tokens that serve `repository`, which is `forge/owner/name`.
    pub fn on_behalf_of(&self, repository: &str) -> Self {
        let registry = self.registry.on_behalf_of(repository);
        Self { runner: self.runner.with_registry(registry.clone()), registry, ..self.clone() }
    }

    pub fn prover<'a>(
        &'a self,
        cache: &'a dyn ProofCache,
        access: &'a Access,
        workspace: &'a Workspace,
        level: Level,
    ) -> Prover<'a> {
        Prover { runner: &self.runner, schemas: self, cache, access, workspace, level }
    }

    /// Where providers without a host are looked up.
    pub fn public_registry(&self, codebase: &Codebase) -> &'static str {
        let by_tool = self.runner.tool(false).map_or(TERRAFORM_REGISTRY, |tool| tool.registry());
        if codebase.uses_opentofu() { OPENTOFU_REGISTRY } else { by_tool }
    }

    pub async fn releases(&self, provider: &Address, host: &str) -> Result<Releases> {
        tracing::info!("looking up the releases of {provider}");
        self.registry.releases(&provider.on(host)).await
    }
}
