//! Asks terraform for one release's schema, once.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use semver::Version;

use super::Upgrader;
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Module};
use crate::proof::errors;
use crate::runner::{Access, Session};

impl Upgrader {
    pub(super) async fn schema(&self, provider: &Address, version: &Version, user: Module<'_>) -> Result<Schema> {
        let fetch = async {
            tracing::info!("reading the schema of {provider} {version}");
            // The one on `PATH` is likelier to be recent than one that the module is pinned to.
            let tool = match self.runner.tool(user.uses_opentofu()) {
                Ok(tool) => tool,
                Err(error) => self.runner.tool_for(user).await.or(Err(error))?,
            };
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
