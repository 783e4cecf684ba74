//! The operator's own Terraform CLI configuration, as far as it says where providers and modules come from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use secrecy::ExposeSecret;
use url::Url;

use super::tokens::{self, Tokens};
use crate::codebase::TERRAFORM_REGISTRY;
use crate::hcl::{Block, Document, quoted};

#[derive(Clone)]
pub struct CliConfig {
    methods: Vec<Method>,
    /// By host and name, from `host` blocks, which take the place of service discovery.
    pub services: BTreeMap<(String, String), Url>,
    pub(super) tokens: Tokens,
    /// The `host` blocks as written.
    hosts: String,
}

#[derive(Clone)]
struct Method {
    source: Source,
    include: Vec<String>,
    exclude: Vec<String>,
}

#[derive(Clone)]
pub enum Source {
    Folder(PathBuf),
    Mirror(Url),
    Registry,
}

impl CliConfig {
    pub fn from_environment() -> Result<Self> {
        let named = std::env::var_os("TF_CLI_CONFIG_FILE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let in_home = || {
            [".terraformrc", ".tofurc"]
                .iter()
                .filter_map(|name| Some(dirs::home_dir()?.join(name)))
                .find(|path| path.exists())
        };
        match named.or_else(in_home) {
            // As terraform does.
            Some(path) if !path.exists() => {
                tracing::warn!("the Terraform CLI configuration {} does not exist", path.display());
                Self::parse(String::new())
            }
            Some(path) => {
                Self::read(&path).with_context(|| format!("the Terraform CLI configuration {}", path.display()))
            }
            None => Self::parse(String::new()),
        }
    }

    fn read(path: &Path) -> Result<Self> {
        Self::parse(std::fs::read_to_string(path)?)
    }

    fn parse(text: String) -> Result<Self> {
        let document = Document::parse(text)?;
        let blocks = document.body.blocks_of("provider_installation").flat_map(|block| block.body.blocks());
        let mut methods: Vec<Method> =
            blocks.filter_map(|block| Method::read(block).transpose()).collect::<Result<_>>()?;
        if methods.is_empty() {
            methods.push(Method { source: Source::Registry, include: Vec::new(), exclude: Vec::new() });
        }
        let (mut services, mut hosts) = (BTreeMap::new(), String::new());
        for host in document.body.blocks_of("host") {
            for service in ["providers.v1", "modules.v1"] {
                let url = host.body.value("services").and_then(|services| services.member(service)?.as_text());
                if let Some((name, url)) = host.labels.first().zip(url) {
                    services.insert((name.to_lowercase(), service.to_owned()), folder_url(url)?);
                }
            }
            hosts += &format!("{}\n", document.source(&host.span));
        }
        Ok(Self { methods, services, tokens: tokens::find(&document), hosts })
    }

    /// `provider` is `host/namespace/type`.
    pub fn sources<'a>(&'a self, provider: &'a str) -> impl Iterator<Item = &'a Source> {
        let matches = |pattern: &String| {
            let host = (pattern.matches('/').count() == 1).then_some(TERRAFORM_REGISTRY);
            host.into_iter()
                .chain(pattern.split('/'))
                .zip(provider.split('/'))
                .all(|(wanted, part)| wanted == "*" || wanted.eq_ignore_ascii_case(part))
        };
        let applies = move |method: &&Method| {
            (method.include.is_empty() || method.include.iter().any(matches)) && !method.exclude.iter().any(matches)
        };
        self.methods.iter().filter(applies).map(|method| &method.source)
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.methods.iter().filter_map(|method| match &method.source {
            Source::Folder(path) => Some(path.as_path()),
            _ => None,
        })
    }

    /// Whether terraform needs a token to install it.
    pub fn is_private(&self, provider: &str) -> bool {
        self.sources(provider).any(|source| match source {
            Source::Registry => self.tokens.contains_key(super::host_of(provider)),
            source => self.is_private_mirror(source),
        })
    }

    fn is_private_mirror(&self, source: &Source) -> bool {
        matches!(source, Source::Mirror(url) if self.tokens.contains_key(url.authority()))
    }

    /// The sources alone, to tell one configuration from another.
    pub fn describe(&self) -> String {
        self.installation("", self.methods.iter(), &[])
    }

    /// The same sources after the folder `stock`, for a terraform that must see neither tokens nor development
    /// overrides. What needs a token can then only come from `stock`; with `only_private`, nothing else does.
    pub fn for_sandbox(&self, stock: Option<&Path>, only_private: bool) -> String {
        let private: Vec<String> = self.tokens.keys().map(|host| format!("{host}/*/*")).collect();
        let has_private_mirror = self.methods.iter().any(|method| self.is_private_mirror(&method.source));
        let first = match (stock, only_private && !has_private_mirror) {
            (Some(stock), false) => Method::folder(stock, Vec::new()).written(&[]),
            (Some(stock), true) if !private.is_empty() => Method::folder(stock, private.clone()).written(&[]),
            _ => String::new(),
        };
        self.installation(
            &first,
            self.methods.iter().filter(|method| !self.is_private_mirror(&method.source)),
            &private,
        )
    }

    /// With the tokens, for a terraform that runs no repository's code.
    pub fn with_tokens(&self, stock: &Path) -> String {
        let credentials = self.tokens.iter().map(|(host, token)| {
            format!("credentials {} {{\ntoken = {}\n}}\n", quoted(host), quoted(token.expose_secret()))
        });
        self.installation(&Method::folder(stock, Vec::new()).written(&[]), self.methods.iter(), &[])
            + &credentials.collect::<String>()
    }

    fn installation<'a>(
        &self,
        first: &str,
        methods: impl Iterator<Item = &'a Method>,
        not_direct: &[String],
    ) -> String {
        let methods: String = methods.map(|method| method.written(not_direct)).collect();
        format!("provider_installation {{\n{first}{methods}}}\n{}", self.hosts)
    }
}

impl Method {
    fn folder(path: &Path, include: Vec<String>) -> Self {
        Self { source: Source::Folder(path.to_owned()), include, exclude: Vec::new() }
    }

    fn written(&self, not_direct: &[String]) -> String {
        let (opening, more) = match &self.source {
            Source::Folder(path) => {
                (format!("filesystem_mirror {{\npath = {}", quoted(&path.to_string_lossy())), &[][..])
            }
            Source::Mirror(url) => (format!("network_mirror {{\nurl = {}", quoted(url.as_str())), &[][..]),
            Source::Registry => ("direct {".to_owned(), not_direct),
        };
        format!("{opening}\ninclude = {:?}\nexclude = {:?}\n}}\n", self.include, [&self.exclude, more].concat())
    }

    fn read(block: &Block) -> Result<Option<Self>> {
        let setting = |name: &str| block.body.text(name).with_context(|| format!("`{}` needs a `{name}`", block.kind));
        let source = match block.kind.as_str() {
            "filesystem_mirror" => Source::Folder(std::path::absolute(setting("path")?)?),
            "network_mirror" => Source::Mirror(folder_url(setting("url")?)?),
            "direct" => Source::Registry,
            _ => return Ok(None),
        };
        let patterns = |name: &str| -> Vec<String> {
            let items = block.body.value(name).and_then(|list| list.as_list()).unwrap_or_default();
            items.iter().filter_map(|item| item.as_text()).map(str::to_owned).collect()
        };
        Ok(Some(Self { source, include: patterns("include"), exclude: patterns("exclude") }))
    }
}

/// With a last slash, so that joining a path keeps all of it.
pub fn folder_url(text: &str) -> Result<Url> {
    Url::parse(&format!("{}/", text.trim_end_matches('/'))).with_context(|| format!("`{text}` is not a URL"))
}
