//! Asks terraform for one release's schema, once. A large one has thousands of types, so only those in use are read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Cursor, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use async_trait::async_trait;
use semver::Version;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Upgrader;
use crate::codebase::schema::{Schema, UNKNOWN_FORM};
use crate::codebase::{Address, Module, OPENTOFU_REGISTRY, TERRAFORM_REGISTRY};
use crate::parallel;
use crate::proof::{SchemaSource, errors};
use crate::runner::{Access, Session, Tool};

const FILE: &str = "types";

/// Kinds of block, each with a type.
type Types<'a> = BTreeSet<(&'a str, &'a str)>;

#[async_trait(?Send)]
impl SchemaSource for Upgrader {
    async fn schema_of(&self, provider: &Address, version: &Version, tool: &Tool) -> Result<Arc<Schema>> {
        self.part_of_schema(provider, version, async { Ok(tool.clone()) }, None).await.map(Into::into)
    }
}

impl Upgrader {
    /// With the types of block that `users` have. The first of them may choose the tool.
    pub async fn schema(&self, provider: &Address, version: &Version, users: &[Module<'_>]) -> Result<Schema> {
        let types: Types = users.iter().flat_map(|module| module.types()).chain([("provider", "")]).collect();
        self.part_of_schema(provider, version, self.tool_for_schema(users[0]), Some(&types)).await
    }

    /// The one on `PATH` is likelier to be recent than one that the module is pinned to.
    pub async fn tool_for_schema(&self, user: Module<'_>) -> Result<Tool> {
        match self.runner.tool(user.uses_opentofu()) {
            Ok(tool) => Ok(tool),
            Err(error) => self.runner.tool_for(user).await.or(Err(error)),
        }
    }

    /// `tool` is awaited only where the schema is not cached.
    async fn part_of_schema(
        &self,
        provider: &Address,
        version: &Version,
        tool: impl Future<Output = Result<Tool>>,
        wanted: Option<&Types<'_>>,
    ) -> Result<Schema> {
        let (mut tool, mut fetched) = (Some(tool), None);
        let (unused, kept) = (&mut tool, &mut fetched);
        let fill = move |folder: PathBuf| async move {
            let json = self.fetch_schema(provider, version, unused.take().context("there is no tool")?.await?).await?;
            let mut file = BufWriter::new(File::create(folder.join(FILE))?);
            store(kept.insert(json), provider, &mut file)?;
            Ok(file.into_inner()?.sync_all()?)
        };
        // The tool is not known yet, and with it the public registry.
        let sources =
            [TERRAFORM_REGISTRY, OPENTOFU_REGISTRY].map(|host| self.registry.provider_key(&provider.on(host)));
        let key = format!("types of {} {version}", sources.join(" or "));
        // Where the cache cannot be written, the work is still done.
        let json = match (self.schemas.folder(&key, fill).await, tool, fetched) {
            (Ok(folder), ..) => {
                let loaded = File::open(folder.join(FILE)).map_err(Into::into).and_then(|file| load(file, wanted));
                return loaded.with_context(|| format!("the cached schema is damaged; delete {}", folder.display()));
            }
            (Err(_), _, Some(json)) => json,
            (Err(_), Some(tool), None) => self.fetch_schema(provider, version, tool.await?).await?,
            (Err(error), None, None) => return Err(error),
        };
        let mut stored = Vec::new();
        store(&json, provider, &mut stored)?;
        load(Cursor::new(stored), wanted)
    }

    async fn fetch_schema(&self, provider: &Address, version: &Version, tool: Tool) -> Result<String> {
        tracing::info!("reading the schema of {provider} {version}");
        let access = Access::default();
        let session = Session::new(&self.runner, &access)?;
        let output = session.schemas_of(&tool, &[(provider.clone(), version.clone())]).await?;
        if !output.succeeded {
            bail!("{}", errors(&session, ".", Ok(output))[0].summary);
        }
        Ok(output.stdout)
    }
}

/// A line that lists each type with its length, and then the JSON of each.
fn store(json: &str, provider: &Address, to: &mut impl Write) -> Result<()> {
    type ByName<'a> = BTreeMap<String, &'a RawValue>;
    #[derive(Deserialize)]
    struct All<'a> {
        #[serde(default, borrow)]
        provider_schemas: BTreeMap<String, One<'a>>,
    }
    #[derive(Default, Deserialize)]
    #[serde(default, bound = "'de: 'a")]
    struct One<'a> {
        provider: Option<&'a RawValue>,
        resource_schemas: ByName<'a>,
        data_source_schemas: ByName<'a>,
        ephemeral_resource_schemas: ByName<'a>,
    }
    let all: All = serde_json::from_str(json).context(UNKNOWN_FORM)?;
    let is_own = |address: &String| address.parse().is_ok_and(|address: Address| address == *provider);
    let (_, own) =
        all.provider_schemas.iter().rfind(|(address, _)| is_own(address)).context("terraform gave no schema")?;
    let mut types: Vec<(&str, &str, &str)> = own.provider.iter().map(|json| ("provider", "", json.get())).collect();
    for (kind, named) in [
        ("resource", &own.resource_schemas),
        ("data", &own.data_source_schemas),
        ("ephemeral", &own.ephemeral_resource_schemas),
    ] {
        types.extend(named.iter().map(|(name, json)| (kind, name.as_str(), json.get())));
    }
    let index: Vec<(&str, &str, usize)> = types.iter().map(|(kind, name, json)| (*kind, *name, json.len())).collect();
    writeln!(to, "{}", serde_json::to_string(&index)?)?;
    for (.., json) in types {
        to.write_all(json.as_bytes())?;
    }
    Ok(())
}

fn load(stored: impl Read + Seek, wanted: Option<&Types>) -> Result<Schema> {
    let (mut stored, mut line, mut schema) = (BufReader::new(stored), String::new(), Schema::default());
    stored.read_line(&mut line)?;
    let (mut skipped, mut types) = (0, Vec::new());
    for (kind, name, length) in serde_json::from_str::<Vec<(&str, &str, u32)>>(&line)? {
        if wanted.is_some_and(|wanted| !wanted.contains(&(kind, name))) {
            skipped += i64::from(length);
            continue;
        }
        let mut json = vec![0; length as usize];
        stored.seek_relative(std::mem::take(&mut skipped))?;
        stored.read_exact(&mut json)?;
        types.push((kind, name, json));
    }
    for ((kind, name, _), nested) in types.iter().zip(parallel::map(&types, |(.., json)| serde_json::from_slice(json)))
    {
        schema.add(kind, name, nested.context(UNKNOWN_FORM)?);
    }
    Ok(schema)
}
