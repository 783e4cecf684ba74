//! Starts a release to learn what its schema does not show. Each type is asked about once, and then cached.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use semver::Version;

use super::Upgrader;
use crate::codebase::Address;
use crate::codebase::schema::Schema;
use crate::proof::{MAX_RESULT_AGE, Planner};
use crate::rewrite::schema::Release;
use crate::runner::{Access, Tool};

impl Upgrader {
    /// With its answers for those types of `schema` that `other` has too.
    pub async fn examine(
        &self,
        (provider, version): (&Address, &Version),
        tool: &Tool,
        [schema, other]: [&Arc<Schema>; 2],
    ) -> Result<Release> {
        let (access, source) = (Access::default(), self.registry.provider_key(&provider.on(tool.registry())));
        let mut planner = Planner::new(&self.runner, &access, tool, (provider, version), schema)?;
        let mut answers = BTreeMap::new();
        for (kind, name, body) in schema.types().filter(|(kind, name, _)| other.of(kind, name).is_some()) {
            let key = format!("answers of {source} {version} on {kind} {name}, to {}", env!("CARGO_PKG_VERSION"));
            let found = self.schemas.get_or(&key, MAX_RESULT_AGE, planner.answers(kind, name, body)).await;
            answers.insert((kind.to_owned(), name.to_owned()), found.with_context(|| format!("{provider} {version}"))?);
        }
        Ok(Release { version: version.clone(), schema: schema.clone(), answers })
    }
}
