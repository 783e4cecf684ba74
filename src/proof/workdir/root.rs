//! One root, with all that its steps need, and the schemas that roots share.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use async_trait::async_trait;
use semver::Version;
use tokio::sync::Mutex;

use super::files::FileSet;
use crate::codebase::schema::Schema;
use crate::codebase::{Address, Codebase, Module};
use crate::proof::{ProofRequest, Versions};
use crate::runner::{Runner, Tool};

/// Each pair has the old side first.
pub struct Root<'a> {
    pub runner: &'a Runner,
    pub schemas: &'a Schemas<'a>,
    pub request: ProofRequest,
    pub tool: Tool,
    pub old_tool: OldTool,
    /// Such as "Terraform 1.15.5".
    pub tool_name: Option<String>,
    pub files: [FileSet<'a>; 2],
    /// The providers that `init` is expected to select.
    pub providers: [Versions; 2],
    /// Cleared once anything that is not in the cache key may have affected the result.
    pub is_cacheable: Cell<bool>,
}

/// What runs the old code.
pub enum OldTool {
    /// What runs the new.
    Same,
    /// An earlier release, since the change moves from one to another.
    Own(Tool),
    /// The new release stands in for that one.
    Missing,
}

impl<'a> Root<'a> {
    pub fn mark_uncacheable(&self) {
        self.is_cacheable.set(false);
    }

    pub fn code(&self) -> [&'a Codebase; 2] {
        self.files.each_ref().map(|files| files.snapshot.code)
    }

    pub fn modules(&self) -> [Option<Module<'a>>; 2] {
        self.code().map(|code| code.module(&self.request.module))
    }
}

pub type ByProvider = BTreeMap<Address, Arc<Schema>>;

/// It must run terraform in a folder that holds no repository's code, since all repositories share its answers.
#[async_trait(?Send)]
pub trait SchemaSource {
    async fn schema_of(&self, provider: &Address, version: &Version, tool: &Tool) -> Result<Arc<Schema>>;
}

/// A large schema takes longer to parse than a small root takes to prove.
pub struct Schemas<'a> {
    source: &'a dyn SchemaSource,
    parsed: Mutex<BTreeMap<(Address, Version), Arc<Schema>>>,
}

impl<'a> Schemas<'a> {
    pub fn new(source: &'a dyn SchemaSource) -> Self {
        Self { source, parsed: Mutex::default() }
    }

    pub async fn of(&self, releases: Vec<(Address, Version)>, tool: &Tool) -> Result<ByProvider> {
        let (mut parsed, mut schemas) = (self.parsed.lock().await, ByProvider::new());
        for release in releases {
            if !parsed.contains_key(&release) {
                parsed.insert(release.clone(), self.source.schema_of(&release.0, &release.1, tool).await?);
            }
            schemas.insert(release.0.clone(), parsed[&release].clone());
        }
        Ok(schemas)
    }
}
