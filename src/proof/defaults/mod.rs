//! Finds a release's defaults, which no schema shows, by having it plan each resource type with a minimal configuration.
//! That is a `sample`. The same running provider gives the texts of its `deprecations`.

mod deprecations;
mod sample;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobMatcher};
use semver::Version;
use serde_json::Value;

use deprecations::{deprecated, warning_of};
use sample::{Path, Sample, Seen, block_paths};

use super::offline::{Offline, azure_cli};
use super::plan::UNKNOWN;
use super::workdir::write_file;
use crate::codebase::Address;
use crate::codebase::schema::{Body, Schema};
use crate::hcl::{Document, evaluate};
use crate::rewrite::coverage::{Defaults, TypeDefaults};
use crate::rewrite::schema::Answers;
use crate::runner::{Access, Env, Plugin, Runner, Session, Tool};

/// Starting a large provider again takes seconds.
const MAX_CRASHES_PER_TYPE: usize = 2;
/// A plan of a type with thousands of nested blocks takes seconds too.
const TIME_PER_TYPE: Duration = Duration::from_secs(10);

/// It starts the provider when that is first needed.
pub struct Planner<'a> {
    session: Session<'a>,
    tool: &'a Tool,
    release: (&'a Address, &'a Version),
    config: rmpv::Value,
    environment: Env,
    given: Vec<(GlobMatcher, Value)>,
    plugin: Option<Plugin>,
}

/// Of those resource types in `schema` that `other` has too.
pub async fn planned_defaults(
    runner: &Runner,
    tool: &Tool,
    release: (&Address, &Version),
    [schema, other]: [&Schema; 2],
) -> Result<Defaults> {
    tracing::info!("planning the resource types of {} {}", release.0, release.1);
    let access = Access::default();
    let mut planner = Planner::new(runner, &access, tool, release, schema)?;
    let plugin = planner.take_plugin().await.with_context(|| format!("{} {}", release.0, release.1))?;
    let offline = Offline::read()?;
    let may_be_unconfigured = offline.substitute("provider", &release.0.name).is_some_and(|it| it.plans_unconfigured());
    if let Some(error) = plugin.refusal.as_ref().filter(|_| !may_be_unconfigured) {
        bail!("{} {}: it cannot be configured without an account: {error}", release.0, release.1);
    }
    planner.plugin = Some(plugin);
    let mut defaults = Defaults::new();
    for (kind, resource, body) in schema.types() {
        if kind == "resource" && other.of(kind, resource).is_some() {
            let found = planner.plan_type(resource, body).await;
            defaults.insert(resource.to_owned(), found.with_context(|| format!("{} {}", release.0, release.1))?);
        }
    }
    Ok(defaults)
}

impl<'a> Planner<'a> {
    pub fn new(
        runner: &'a Runner,
        access: &'a Access,
        tool: &'a Tool,
        release: (&'a Address, &'a Version),
        schema: &Schema,
    ) -> Result<Self> {
        let (offline, session) = (Offline::read()?, Session::new(runner, access)?);
        session.add_program("az", &azure_cli())?;
        std::fs::create_dir_all(session.code())?;
        for (path, text) in offline.files() {
            write_file(&session.code().join(path), text)?;
        }
        let config = to_msgpack(&provider_config(&offline, release, schema)?);
        let mut environment = offline.environment();
        environment.extend(offline.environment_of(release.0, release.1));
        Ok(Self { session, tool, release, config, environment, given: given_values()?, plugin: None })
    }

    pub async fn answers(&mut self, kind: &str, name: &str, body: &Body) -> Result<Answers> {
        let (mut answers, mut paths) = (Answers::default(), Vec::new());
        if kind == "resource" {
            answers.defaults.extend(self.plan_type(name, body).await?.arguments);
        }
        deprecated(body, &[], &mut paths);
        for (path, mut text) in paths {
            if text.is_none() {
                let plugin = self.take_plugin().await?;
                // It has crashed, and would likely do so on the next one.
                let Ok(warning) = warning_of(&plugin, (kind, name), body, &path).await else { break };
                (text, self.plugin) = (warning, Some(plugin));
            }
            answers.deprecations.extend(text.map(|text| (path, text)));
        }
        Ok(answers)
    }

    /// The caller puts it back, unless it crashes.
    async fn take_plugin(&mut self) -> Result<Plugin> {
        if let Some(plugin) = self.plugin.take() {
            return Ok(plugin);
        }
        tracing::info!("asking {} {} about its types", self.release.0, self.release.1);
        self.session.start_provider(self.tool, self.release, &self.config, &self.environment).await
    }

    /// With all its blocks at once, and then with each of those that this did not show.
    async fn plan_type(&mut self, resource: &str, body: &Body) -> Result<TypeDefaults> {
        let ((blocks, mut unplanned), mut seen, mut crashes) = (block_paths(body), Seen::default(), 0);
        let started = Instant::now();
        let one_by_one = if blocks.len() > 1 { &blocks[..] } else { &[] };
        for wanted in [&blocks[..]].into_iter().chain(one_by_one.chunks(1)) {
            if crashes == MAX_CRASHES_PER_TYPE || started.elapsed() > TIME_PER_TYPE {
                break;
            }
            if !wanted.iter().all(|block| seen.blocks.contains(block)) {
                crashes += usize::from(self.plan_blocks(resource, body, wanted, &mut seen).await?);
            }
        }
        unplanned.extend(blocks.into_iter().filter(|block| !seen.blocks.contains(block)));
        Ok(TypeDefaults { arguments: seen.defaults, unplanned })
    }

    /// Returns whether the provider crashed.
    async fn plan_blocks(&mut self, resource: &str, body: &Body, blocks: &[Path], seen: &mut Seen) -> Result<bool> {
        let plugin = self.take_plugin().await?;
        for is_unknown in [false, true] {
            let config = Sample { resource, given: &self.given, blocks, is_unknown }.config(body, &[]);
            let Ok(planned) = plugin.plan(resource, &to_msgpack(&config)).await else { return Ok(true) };
            if let Some(planned) = planned {
                seen.add(body, &[], &config, &to_json(&planned));
                break;
            }
        }
        self.plugin = Some(plugin);
        Ok(false)
    }
}

/// What `compare` would set, and null for the rest, so that the provider looks at its environment.
fn provider_config(offline: &Offline, (provider, version): (&Address, &Version), schema: &Schema) -> Result<Value> {
    let body = schema.of("provider", "").context("the provider has no schema")?;
    let substitute = offline.substitute("provider", &provider.name).filter(|it| it.suits(version));
    let settings = Document::parse(substitute.map_or("", |it| it.lines))?;
    let blocks: Vec<Path> = settings.body.blocks().map(|block| vec![block.kind.clone()]).collect();
    let mut config = Sample { resource: "", given: &[], blocks: &blocks, is_unknown: false }.config(body, &[]);
    for name in body.attributes.keys() {
        let value = settings.body.value(name).and_then(|value| evaluate(settings.source(&value.span)));
        config[name] = serde_json::to_value(value)?;
        if body.attributes[name].kind == "string" && config[name].is_boolean() {
            config[name] = config[name].to_string().into();
        }
    }
    Ok(config)
}

fn given_values() -> Result<Vec<(GlobMatcher, Value)>> {
    let values: BTreeMap<String, BTreeMap<String, Value>> = ::hcl::from_str(include_str!("values.hcl"))?;
    let patterns = values.into_values().flatten();
    patterns.map(|(pattern, value)| Ok((Glob::new(&pattern)?.compile_matcher(), value))).collect()
}

fn to_msgpack(value: &Value) -> rmpv::Value {
    match value {
        Value::Null => rmpv::Value::Nil,
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => number.as_i64().map_or(number.as_f64().unwrap_or_default().into(), Into::into),
        // Terraform's form for a value that is unknown.
        Value::String(text) if text == UNKNOWN => rmpv::Value::Ext(0, vec![0]),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => rmpv::Value::Array(items.iter().map(to_msgpack).collect()),
        Value::Object(members) => {
            rmpv::Value::Map(members.iter().map(|(name, member)| (name.as_str().into(), to_msgpack(member))).collect())
        }
    }
}

fn to_json(value: &rmpv::Value) -> Value {
    match value {
        rmpv::Value::Nil => Value::Null,
        rmpv::Value::Boolean(value) => (*value).into(),
        rmpv::Value::Integer(number) => number.as_i64().into(),
        rmpv::Value::F32(_) | rmpv::Value::F64(_) => value.as_f64().into(),
        rmpv::Value::String(text) => text.as_str().into(),
        rmpv::Value::Array(items) => items.iter().map(to_json).collect(),
        rmpv::Value::Map(members) => {
            members.iter().map(|(name, member)| (name.as_str().unwrap_or_default(), to_json(member))).collect()
        }
        rmpv::Value::Binary(_) | rmpv::Value::Ext(..) => UNKNOWN.into(),
    }
}
