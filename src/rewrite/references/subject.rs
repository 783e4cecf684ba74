//! The type of block that a rule is about, and how its blocks are found.

use crate::codebase::{Address, File, Module};
use crate::hcl::Block;

#[derive(Clone, Debug)]
pub enum Subject {
    Provider,
    Resource(String),
    Data(String),
    Ephemeral(String),
    /// The `module` block of this name. Only a pack for a module has these, and they are found when it runs.
    Call(String),
}

impl Subject {
    pub fn matches_type(&self, block: &Block) -> bool {
        let (kind, name) = self.key();
        block.kind == kind && (name.is_empty() || block.label(0) == Some(name))
    }

    /// The kind of block, and its first label where that matters.
    pub fn key(&self) -> (&'static str, &str) {
        match self {
            Self::Provider => ("provider", ""),
            Self::Resource(name) => ("resource", name),
            Self::Data(name) => ("data", name),
            Self::Ephemeral(name) => ("ephemeral", name),
            Self::Call(name) => ("module", name),
        }
    }

    /// Whether the module has a block of its type, for any provider.
    pub fn is_in(&self, module: Module) -> bool {
        match self.key() {
            ("module", name) => !module.declared_of_type("module", name).is_empty(),
            (kind, name) => !module.users_of_type(kind, name).is_empty(),
        }
    }

    pub fn blocks<'a>(&self, module: Module<'a>, provider: &Address) -> Vec<(File<'a>, &'a Block)> {
        if let Self::Call(_) = self {
            return module.blocks("module").filter(|(_, call)| self.matches_type(call)).collect();
        }
        let (kind, name) = self.key();
        let blocks = module.users_of_type(kind, name).iter().copied();
        blocks.filter(|(_, block)| module.requirements().provider_of(block) == Some(provider)).collect()
    }

    /// Those of [`Self::blocks`] whose last label is `name`.
    pub fn blocks_named<'a>(&self, module: Module<'a>, provider: &Address, name: &str) -> Vec<&'a Block> {
        let blocks: Vec<(File, &Block)> = match self {
            // A `check` block may hold some too.
            Self::Resource(_) | Self::Data(_) | Self::Ephemeral(_) if module.blocks("check").next().is_none() => {
                let named = module.blocks_named(self.key().0, &[self.key().1, name]);
                named.filter(|(_, block)| module.requirements().provider_of(block) == Some(provider)).collect()
            }
            _ => self.blocks(module, provider),
        };
        let blocks = blocks.into_iter().map(|(_, block)| block);
        blocks.filter(|block| block.labels.last().is_some_and(|label| label == name)).collect()
    }
}
