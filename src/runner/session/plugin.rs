//! Asks a provider for plans and warnings directly, over Terraform's plugin protocol. Terraform would validate each block first,
//! and so refuse one that has every nested block at once and invented values.

use std::fs;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use prost::Message;
use semver::Version;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::Session;
use crate::codebase::Address;
use crate::launch::Network;
use crate::runner::process::{self, Running};
use crate::runner::{Env, Tool};

/// A provider refuses to serve without it. It is public, and no secret.
const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
const TERRAFORM_VERSION: &str = "1.15.5";
/// A provider that keeps trying to reach its service would hold up all the other types.
const PLAN_TIMEOUT: Duration = Duration::from_secs(10);
const CONFIGURE_TIMEOUT: Duration = Duration::from_secs(60);
/// gRPC puts a flag and a length before each message.
const FRAME_HEADER: usize = 5;
const SEVERITY_ERROR: i32 = 1;
const SEVERITY_WARNING: i32 = 2;

/// A running provider with no network. It ends when this is dropped.
pub struct Plugin {
    _process: Running,
    client: reqwest::Client,
    protocol: String,
    /// Why it could not be configured without an account. It then still validates, and plans most types.
    pub refusal: Option<String>,
}

#[derive(Clone, Message)]
struct DynamicValue {
    #[prost(bytes, tag = 1)]
    msgpack: Vec<u8>,
}

#[derive(Message)]
struct Diagnostic {
    #[prost(int32, tag = 1)]
    severity: i32,
    #[prost(string, tag = 2)]
    summary: String,
    #[prost(string, tag = 3)]
    detail: String,
}

/// The question and the answer of `PrepareProviderConfig`.
#[derive(Message)]
struct ProviderConfig {
    #[prost(message, tag = 1)]
    config: Option<DynamicValue>,
    #[prost(message, repeated, tag = 2)]
    diagnostics: Vec<Diagnostic>,
}

#[derive(Message)]
struct ValidateRequest {
    #[prost(string, tag = 1)]
    type_name: String,
    #[prost(message, tag = 2)]
    config: Option<DynamicValue>,
}

#[derive(Message)]
struct ConfigureRequest {
    #[prost(string, tag = 1)]
    terraform_version: String,
    #[prost(message, tag = 2)]
    config: Option<DynamicValue>,
}

/// The answer of `Configure`, and of the calls that validate a type.
#[derive(Message)]
struct Diagnostics {
    #[prost(message, repeated, tag = 1)]
    diagnostics: Vec<Diagnostic>,
}

#[derive(Message)]
struct PlanRequest {
    #[prost(string, tag = 1)]
    type_name: String,
    #[prost(message, tag = 2)]
    prior_state: Option<DynamicValue>,
    #[prost(message, tag = 3)]
    proposed_new_state: Option<DynamicValue>,
    #[prost(message, tag = 4)]
    config: Option<DynamicValue>,
}

#[derive(Message)]
struct PlanResponse {
    #[prost(message, tag = 1)]
    planned_state: Option<DynamicValue>,
    #[prost(message, repeated, tag = 4)]
    diagnostics: Vec<Diagnostic>,
}

impl Session<'_> {
    /// `tool` only chooses the registry.
    pub async fn start_provider(
        &self,
        tool: &Tool,
        (provider, version): (&Address, &Version),
        config: &rmpv::Value,
        env: &Env,
    ) -> Result<Plugin> {
        self.provide(tool, provider, &version.to_string().parse()?).await?;
        let files = fs::read_dir(self.mirror_dir(&provider.on(tool.registry()), version))?.flatten();
        let mut programs = files.filter(|file| file.file_name().to_string_lossy().starts_with("terraform-provider-"));
        let program = programs.next().context("its package holds no program")?.path();
        let mut command = self.command(&program, ".", Network::Closed, env)?;
        command.env("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE).env("PLUGIN_PROTOCOL_VERSIONS", "5,6");
        let mut process = process::start(command, Stdio::null())?;
        let (mut handshake, limit) = (String::new(), self.runner.settings.timeout);
        let mut output = BufReader::new(process.child.stdout.as_mut().context("its output is not piped")?);
        tokio::time::timeout(limit, output.read_line(&mut handshake)).await.context("it did not start")??;
        let [_, protocol @ ("5" | "6"), "unix", socket, "grpc", ..] =
            handshake.trim().split('|').collect::<Vec<_>>()[..]
        else {
            bail!("it does not speak the plugin protocol 5 or 6")
        };
        let client = reqwest::Client::builder().unix_socket(socket).http2_prior_knowledge().build()?;
        let mut plugin = Plugin { _process: process, client, protocol: protocol.to_owned(), refusal: None };
        plugin.refusal = plugin.configure(encoded(config)?, limit).await?;
        Ok(plugin)
    }
}

impl Plugin {
    /// Returns why it refused, if it did.
    async fn configure(&self, mut config: Option<DynamicValue>, limit: Duration) -> Result<Option<String>> {
        let is_5 = self.protocol == "5";
        // A provider that joins several servers learns from this call which of them has which type.
        self.call::<()>(if is_5 { "GetSchema" } else { "GetProviderSchema" }, (), limit).await?;
        if is_5 {
            let question = ProviderConfig { config: config.clone(), diagnostics: Vec::new() };
            config = self.call::<ProviderConfig>("PrepareProviderConfig", question, limit).await?.config.or(config);
        }
        let request = ConfigureRequest { terraform_version: TERRAFORM_VERSION.to_owned(), config };
        let method = if is_5 { "Configure" } else { "ConfigureProvider" };
        Ok(match self.call::<Diagnostics>(method, request, CONFIGURE_TIMEOUT.min(limit)).await {
            Ok(response) => first_error(response.diagnostics),
            Err(error) => Some(format!("{error:#}")),
        })
    }

    /// The summary and the detail of each warning about a block of this kind and type.
    pub async fn warnings(&self, (kind, name): (&str, &str), config: &rmpv::Value) -> Result<Vec<(String, String)>> {
        let method = match (kind, self.protocol == "5") {
            ("provider", true) => "PrepareProviderConfig",
            ("provider", false) => "ValidateProviderConfig",
            ("resource", true) => "ValidateResourceTypeConfig",
            ("resource", false) => "ValidateResourceConfig",
            ("data", true) => "ValidateDataSourceConfig",
            ("data", false) => "ValidateDataResourceConfig",
            _ => "ValidateEphemeralResourceConfig",
        };
        let diagnostics = if kind == "provider" {
            let question = ProviderConfig { config: encoded(config)?, diagnostics: Vec::new() };
            self.call::<ProviderConfig>(method, question, PLAN_TIMEOUT).await?.diagnostics
        } else {
            let question = ValidateRequest { type_name: name.to_owned(), config: encoded(config)? };
            self.call::<Diagnostics>(method, question, PLAN_TIMEOUT).await?.diagnostics
        };
        let warnings = diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == SEVERITY_WARNING);
        Ok(warnings.map(|warning| (warning.summary, warning.detail)).collect())
    }

    /// The values that a new resource would get, or `None` if the provider refuses `config`. After an error, the
    /// provider has crashed or is stuck.
    pub async fn plan(&self, resource: &str, config: &rmpv::Value) -> Result<Option<rmpv::Value>> {
        let request = PlanRequest {
            type_name: resource.to_owned(),
            prior_state: encoded(&rmpv::Value::Nil)?,
            proposed_new_state: encoded(config)?,
            config: encoded(config)?,
        };
        let response: PlanResponse = self.call("PlanResourceChange", request, PLAN_TIMEOUT).await?;
        match (response.planned_state, first_error(response.diagnostics)) {
            (Some(planned), None) => Ok(Some(rmpv::decode::read_value(&mut &planned.msgpack[..])?)),
            _ => Ok(None),
        }
    }

    async fn call<T: Message + Default>(&self, method: &str, request: impl Message, limit: Duration) -> Result<T> {
        let mut body = vec![0];
        body.extend(u32::try_from(request.encoded_len())?.to_be_bytes());
        request.encode(&mut body)?;
        let call = self.client.post(format!("http://provider/tfplugin{}.Provider/{method}", self.protocol));
        let call = call.header("content-type", "application/grpc").header("te", "trailers").timeout(limit);
        let answer = call.body(body).send().await?.bytes().await?;
        Ok(T::decode(answer.get(FRAME_HEADER..).with_context(|| format!("`{method}` has no answer"))?)?)
    }
}

fn encoded(value: &rmpv::Value) -> Result<Option<DynamicValue>> {
    let mut msgpack = Vec::new();
    rmpv::encode::write_value(&mut msgpack, value)?;
    Ok(Some(DynamicValue { msgpack }))
}

fn first_error(diagnostics: Vec<Diagnostic>) -> Option<String> {
    diagnostics.into_iter().find(|diagnostic| diagnostic.severity == SEVERITY_ERROR).map(|error| error.summary)
}
