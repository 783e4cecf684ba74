//! Finds the `provider` blocks that configure a resource, in its module or in those that call it.

use std::fmt;

use crate::codebase::{File, Module};
use crate::hcl::{Block, Expr, ExprKind, Step, quoted};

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
        f.write_str(&self.name)?;
        self.alias.iter().try_for_each(|alias| write!(f, ".{alias}"))
    }
}

/// One for each way that the module is called. `None` where a caller is out of sight.
pub fn configurations<'a>(
    module: Module<'a>,
    wanted: &Configuration,
) -> Option<Vec<(Module<'a>, File<'a>, &'a Block)>> {
    search(module, wanted, 0)
}

fn search<'a>(
    module: Module<'a>,
    wanted: &Configuration,
    depth: usize,
) -> Option<Vec<(Module<'a>, File<'a>, &'a Block)>> {
    match own_block(module, wanted) {
        Some((file, block)) if !is_proxy(block) || !module.has_caller() => return Some(vec![(module, file, block)]),
        _ if !module.has_caller() => return module.is_root().then(Vec::new),
        _ => {}
    }
    let calls = module.calls_to_it().into_iter().filter(|_| depth < MAX_DEPTH);
    let found =
        calls.map(|(caller, _, call)| search(caller, &passed(call, wanted).unwrap_or(wanted.clone()), depth + 1));
    found.collect::<Option<Vec<_>>>().map(|found| found.concat())
}

pub fn own_block<'a>(module: Module<'a>, wanted: &Configuration) -> Option<(File<'a>, &'a Block)> {
    module.blocks("provider").find(|(_, block)| Configuration::of(block).as_ref() == Some(wanted))
}

/// A block that only says that a caller passes this configuration in.
pub fn is_proxy(provider: &Block) -> bool {
    provider.body.items.iter().all(|item| ["alias", "version"].contains(&item.name()))
}

/// What the `providers` map of a call gives as `inner`.
pub fn passed(call: &Block, inner: &Configuration) -> Option<Configuration> {
    let ExprKind::Object(entries) = &call.body.value("providers")?.kind else { return None };
    Configuration::named(&entries.iter().find(|(key, _)| Configuration::named(key).as_ref() == Some(inner))?.1)
}
