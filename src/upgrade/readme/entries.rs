//! What terraform-docs lists for a module, in the sections that an upgrade can change.

use std::collections::BTreeMap;

use crate::codebase::{File, LockEntry, Module};
use crate::hcl::{Block, Expr};
use crate::rewrite::Configuration;

/// Starts the key of a data source.
pub const DATA: &str = "data.";

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Requirements,
    Providers,
    Modules,
    Resources,
}

#[derive(Clone, Default, PartialEq)]
pub struct Entry {
    /// Its name, or a resource's address.
    pub key: String,
    /// A module's source, or the link to a resource's documentation.
    pub source: String,
    /// Empty where it has none.
    pub version: String,
}

impl Section {
    pub const ALL: [Self; 4] = [Self::Requirements, Self::Providers, Self::Modules, Self::Resources];

    pub fn heading(self) -> &'static str {
        match self {
            Self::Requirements => "Requirements",
            Self::Providers => "Providers",
            Self::Modules => "Modules",
            Self::Resources => "Resources",
        }
    }

    /// Terraform comes before the providers, an alias after its provider, and data sources after resources.
    pub fn order(self, entry: &Entry) -> (bool, Vec<&str>) {
        match self {
            Self::Requirements => (entry.key != "terraform", vec![&entry.key]),
            Self::Providers => (false, entry.key.split('.').collect()),
            Self::Modules | Self::Resources => (entry.key.starts_with(DATA), vec![&entry.key]),
        }
    }

    pub fn entries(self, module: Module, reads_lock: bool) -> Vec<Entry> {
        let entry =
            |key: &str, version: &str| Entry { key: key.into(), source: String::new(), version: version.into() };
        let mut entries = Vec::new();
        match self {
            Self::Requirements => {
                let settings = module.declared("terraform").filter_map(|(_, it)| it.body.text("required_version"));
                entries.extend(settings.map(|version| entry("terraform", version)));
                for name in module.requirements().providers.keys() {
                    entries.extend(constraints(module, name).into_iter().map(|version| entry(name, version)));
                }
            }
            Self::Providers => {
                let locked =
                    module.lock().filter(|_| reads_lock).into_iter().flat_map(|it| LockEntry::all(it.document));
                // It looks a provider's local name up among the types.
                let locked: BTreeMap<String, String> =
                    locked.map(|it| (it.provider.name, it.version.to_string())).collect();
                for used in resources(module).filter_map(Configuration::of) {
                    let version =
                        locked.get(&used.name).cloned().unwrap_or_else(|| constraints(module, &used.name).join(" "));
                    entries.push(entry(&used.to_string(), &version));
                }
            }
            Self::Modules => {
                for (_, call) in module.declared("module").filter(|(file, call)| !is_ignored(*file, call)) {
                    let (source, version) = match (call.body.text("source"), call.body.text("version")) {
                        (Some(source), Some(version)) => (source, version),
                        (Some(source), None) => source.rsplit_once("?ref=").unwrap_or((source, "")),
                        (None, _) => continue,
                    };
                    entries.push(Entry { source: source.to_owned(), ..entry(&call.labels.concat(), version) });
                }
            }
            Self::Resources => entries.extend(resources(module).filter_map(|block| resource(module, block))),
        }
        if self != Self::Requirements {
            entries.sort_by(|a, b| a.key.cmp(&b.key));
            entries.dedup_by(|a, b| a.key == b.key);
        }
        entries
    }
}

/// As they are written.
fn constraints<'a>(module: Module<'a>, name: &str) -> Vec<&'a str> {
    let written = module.requirements().providers.get(name).into_iter().flat_map(|requirement| &requirement.versions);
    written.filter_map(|site| site.expr.as_text()).filter(|text| !text.is_empty()).collect()
}

fn resources<'a>(module: Module<'a>) -> impl Iterator<Item = &'a Block> {
    let all = module.declared("resource").chain(module.declared("data"));
    all.filter(|(file, block)| !is_ignored(*file, block)).map(|(_, block)| block)
}

fn is_ignored(file: File, block: &Block) -> bool {
    file.source(&(file.document.with_comments(&block.span).start..block.span.start)).contains("terraform-docs-ignore")
}

/// The type starts with the provider's local name, whether or not it does in the code.
fn resource(module: Module, block: &Block) -> Option<Entry> {
    let (provider, is_data) = (Configuration::of(block)?.name, block.kind == "data");
    let short = block.label(0)?.strip_prefix(&format!("{provider}_")).or(block.label(0))?;
    let declared = module.requirements().providers.get(provider.as_str()).and_then(|requirement| requirement.entry);
    let source = declared.and_then(|(_, entry)| entry.value.member("source")).and_then(Expr::as_text);
    let source = source.map_or_else(|| format!("hashicorp/{provider}"), str::to_owned);
    let last = constraints(module, &provider).pop().unwrap_or_default();
    let version = match last.split(' ').collect::<Vec<&str>>()[..] {
        ["=", exact] => exact,
        [only] if only.starts_with(|first: char| first.is_ascii_digit() || first == '=') => {
            only.trim_start_matches('=')
        }
        _ => "latest",
    };
    let (prefix, pages) = if is_data { (DATA, "data-sources") } else { ("", "resources") };
    let link = format!("https://registry.terraform.io/providers/{source}/{version}/docs/{pages}/{short}");
    Some(Entry {
        key: format!("{prefix}{provider}_{short}.{}", block.label(1)?),
        source: if source.matches('/').count() > 1 { String::new() } else { link },
        version: String::new(),
    })
}
