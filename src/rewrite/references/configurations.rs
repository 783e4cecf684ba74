//! Finds the `provider` blocks that configure a resource, in its module or in those that call it.

use std::fmt;

use crate::codebase::{File, Module};
use crate::hcl::{Block, Expr, Step, quoted};

/// Calls are followed this deep, which also ends cycles.
pub const MAX_DEPTH: usize = 16;

/// `google` or `google.europe`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Configuration {
    pub name: String,
    pub alias: Option<String>,
}

impl Configuration {
    /// The one that a resource or a data source uses, or that a `provider` block is.
    pub fn of(block: &Block) -> Option<Self> {
        let label = block.labels.first()?;
        match block.body.value("provider") {
            _ if block.kind == "provider" => {
                Some(Self { name: label.clone(), alias: block.body.text("alias").map(str::to_owned) })
            }
            Some(reference) => Self::named(reference),
            None => Some(Self { name: label.split('_').next()?.to_owned(), alias: None }),
        }
    }

    /// The one that a call gives its module as the default for a type of resource.
    pub fn of_call(call: &Block, kind: &str) -> Option<Self> {
        let default = Self { name: kind.split('_').next()?.to_owned(), alias: None };
        Some(passed(call, &default).unwrap_or(default))
    }

    fn named(reference: &Expr) -> Option<Self> {
        let alias = match reference.as_text() {
            Some(text) => text.split_once('.').map(|(_, alias)| alias),
            None => reference.as_reference()?.1.first().and_then(Step::name),
        };
        Some(Self { name: reference.root_name()?.to_owned(), alias: alias.map(str::to_owned) })
    }

    pub fn written_in(&self, file: File) -> String {
        if file.document.is_legacy() { quoted(&self.to_string()) } else { self.to_string() }
    }
}

impl fmt::Display for Configuration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.alias {
            Some(alias) => write!(f, "{}.{alias}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// A `provider` block and where it stands.
pub type Found<'a> = (Module<'a>, File<'a>, &'a Block);

/// One for each way that the module is called, with `None` for a root that has no such block.
/// `None` as a whole if a caller is not in this repository, or an override file changes the block.
pub fn configurations<'a>(module: Module<'a>, wanted: &Configuration) -> Option<Vec<Option<Found<'a>>>> {
    search(module, wanted, 0)
}

fn search<'a>(module: Module<'a>, wanted: &Configuration, depth: usize) -> Option<Vec<Option<Found<'a>>>> {
    match own_blocks(module, wanted)[..] {
        [_, _, ..] => return None,
        [(file, block)] if !is_proxy(block) || !module.has_caller() => return Some(vec![Some((module, file, block))]),
        _ if !module.has_caller() => return module.is_root().then(|| vec![None]),
        _ => {}
    }
    let mut found = Vec::new();
    if depth < MAX_DEPTH {
        for (caller, _, call) in module.calls_to_it() {
            found.extend(search(caller, &passed(call, wanted).unwrap_or(wanted.clone()), depth + 1)?);
        }
    }
    Some(found)
}

/// More than one where an override file adds to it.
pub fn own_blocks<'a>(module: Module<'a>, wanted: &Configuration) -> Vec<(File<'a>, &'a Block)> {
    module.blocks("provider").filter(|(_, block)| Configuration::of(block).as_ref() == Some(wanted)).collect()
}

/// A block that only says that a caller passes this configuration in.
pub fn is_proxy(provider: &Block) -> bool {
    provider.body.items.iter().all(|item| ["alias", "version"].contains(&item.name()))
}

/// What the `providers` map of a call gives as `inner`.
pub fn passed(call: &Block, inner: &Configuration) -> Option<Configuration> {
    let entries = call.body.value("providers")?.as_object()?;
    Configuration::named(&entries.iter().find(|(key, _)| Configuration::named(key).as_ref() == Some(inner))?.1)
}
