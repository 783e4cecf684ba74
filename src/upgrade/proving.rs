//! Lends a proof the upgrader's tools, releases and schemas.

use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use semver::Version;

use super::Upgrader;
use crate::codebase::Address;
use crate::codebase::schema::Schema;
use crate::proof::{Ledger, Level, Prover, SchemaSource, Workspace};
use crate::runner::{Access, Tool};

impl Upgrader {
    pub fn prover<'a>(
        &'a self,
        ledger: &'a dyn Ledger,
        access: &'a Access,
        workspace: &'a Workspace,
        level: Level,
    ) -> Prover<'a> {
        Prover { runner: &self.runner, registry: &self.registry, schemas: self, ledger, access, workspace, level }
    }
}

#[async_trait(?Send)]
impl SchemaSource for Upgrader {
    async fn schema_of(&self, provider: &Address, version: &Version, tool: &Tool) -> Result<Arc<Schema>> {
        self.schema_by(provider, version, async { Ok(tool.clone()) }).await.map(Into::into)
    }
}
