//! Asks terraform for one release's schema, once.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use semver::Version;

use super::Upgrader;
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Module};
use crate::proof::errors;
use crate::runner::{Access, Session, Tool};

impl Upgrader {
    pub(super) async fn schema(&self, provider: &Address, version: &Version, user: Module<'_>) -> Result<Schema> {
        // The one on `PATH` is likelier to be recent than one that the module is pinned to.
        let tool = async {
            match self.runner.tool(user.uses_opentofu()) {
                Ok(tool) => Ok(tool),
                Err(error) => self.runner.tool_for(user).await.or(Err(error)),
            }
        };
        self.schema_by(provider, version, tool).await
    }

    /// `tool` is awaited only where the schema is not cached.
    pub async fn schema_by(
        &self,
        provider: &Address,
        version: &Version,
        tool: impl Future<Output = Result<Tool>>,
    ) -> Result<Schema> {
        let fetch = async {
            tracing::info!("reading the schema of {provider} {version}");
            let tool = tool.await?;
            let access = Access::default();
            let session = Session::new(&self.runner, &access)?;
            let output = session.schemas_of(&tool, &[(provider.clone(), version.clone())]).await?;
            if !output.succeeded {
                bail!("{}", errors(&session, ".", Ok(output))[0].summary);
            }
            Schema::all(&output.stdout)?.remove(provider).context("terraform gave no schema")
        };
        self.cache.get_or(&format!("schema {provider} {version}"), Duration::MAX, fetch).await
    }
}
