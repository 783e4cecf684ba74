//! A data source that asks a block's provider about itself, such as which account it works in.

use super::render::block;
use super::scope::Scope;
use crate::hcl::Block;
use crate::rewrite::references::Configuration;

pub struct ProviderData {
    pub address: String,
    /// The block to add, if the module has none that serves.
    pub missing: Option<String>,
}

impl Scope<'_> {
    /// `name` is for a new one of the default provider. That of an aliased provider is named after it.
    pub fn provider_data(&self, kind: &str, name: &str) -> ProviderData {
        let configuration = if self.top.kind == "module" {
            Configuration::of_call(self.top, kind)
        } else {
            Configuration::of(self.top)
        };
        let others: Vec<&Block> = self.module.declared_of_type("data", kind).iter().map(|(_, data)| *data).collect();
        for data in &others {
            let has_no_arguments = data.body.items.iter().all(|item| item.name() == "provider");
            if has_no_arguments && Configuration::of(data) == configuration {
                return ProviderData { address: format!("data.{}", data.labels.join(".")), missing: None };
            }
        }
        let provider = configuration
            .filter(|it| self.top.body.has("provider") || (self.top.kind == "module" && it.alias.is_some()))
            .map(|provider| provider.to_string());
        let mut name = provider.as_ref().map_or(name.to_owned(), |provider| provider.replace(['.', '-'], "_"));
        while others.iter().any(|data| data.label(1) == Some(&name)) {
            name += "_default";
        }
        let body = provider.map(|provider| format!("provider = {provider}")).unwrap_or_default();
        let missing = Some(block(&format!("data \"{kind}\" \"{name}\""), &body));
        ProviderData { address: format!("data.{kind}.{name}"), missing }
    }
}
