//! The operator's own Terraform CLI configuration, as far as it says where providers come from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use url::Url;

use crate::codebase::TERRAFORM_REGISTRY;
use crate::hcl::{Block, Document, quoted};

pub struct CliConfig {
    methods: Vec<Method>,
    /// `providers.v1` of each `host` block, which takes the place of service discovery.
    pub provider_services: BTreeMap<String, Url>,
    /// The `host` blocks as written.
    hosts: String,
}

struct Method {
    source: Source,
    include: Vec<String>,
    exclude: Vec<String>,
}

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
        let (mut provider_services, mut hosts) = (BTreeMap::new(), String::new());
        for host in document.body.blocks_of("host") {
            let service = host.body.value("services").and_then(|services| services.member("providers.v1")?.as_text());
            if let Some((name, url)) = host.labels.first().zip(service) {
                provider_services.insert(name.to_lowercase(), folder_url(url)?);
            }
            hosts += &format!("{}\n", document.source(&host.span));
        }
        Ok(Self { methods, provider_services, hosts })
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

    /// The same sources, for a terraform that must see neither credentials nor development overrides.
    pub fn for_sandbox(&self) -> String {
        let methods = self.methods.iter().map(|method| {
            let opening = match &method.source {
                Source::Folder(path) => format!("filesystem_mirror {{\npath = {}", quoted(&path.to_string_lossy())),
                Source::Mirror(url) => format!("network_mirror {{\nurl = {}", quoted(url.as_str())),
                Source::Registry => "direct {".to_owned(),
            };
            format!("{opening}\ninclude = {:?}\nexclude = {:?}\n}}\n", method.include, method.exclude)
        });
        format!("provider_installation {{\n{}}}\n{}", methods.collect::<String>(), self.hosts)
    }
}

impl Method {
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
