//! What the plans show about the resources of remote modules, so that two releases spell a reference to one alike.

use std::collections::{BTreeMap, BTreeSet};

use crate::cache::short_digest;
use crate::codebase::package_of;

/// A module's folder, and `TYPE.NAME`.
pub type ResourceBlock = (String, String);

#[derive(Default)]
pub struct PlannedResources {
    /// For the old side, the block that each one's instances move to. `None` if they part, or get other keys.
    pub moved: BTreeMap<ResourceBlock, Option<ResourceBlock>>,
    /// Those that have a first or only instance in each instance of their module.
    pub always: BTreeSet<ResourceBlock>,
    /// Those that have any instance. `None` if the plan may have left some out.
    pub ever: Option<BTreeSet<ResourceBlock>>,
    /// In a plan with stand-ins for computed values, the paths that are still unknown. They have no indexes.
    pub unknown: Option<BTreeMap<ResourceBlock, BTreeSet<Vec<String>>>>,
}

impl PlannedResources {
    pub fn spelling(&self, block: &ResourceBlock) -> String {
        let ((dir, name), mark) = match self.moved.get(block) {
            Some(Some(moved)) => (moved, ""),
            Some(None) => (block, "old_"),
            None => (block, ""),
        };
        // The values of a caller are followed into a remote module, which may have a resource of the same name.
        if package_of(dir).is_some() {
            format!("{mark}{}.{name}", short_digest(dir, 6))
        } else {
            format!("{mark}{name}")
        }
    }

    pub fn may_be_unknown(&self, block: &ResourceBlock, path: &[&str]) -> bool {
        let Some(unknown) = &self.unknown else { return true };
        let overlaps = |other: &Vec<String>| other.iter().zip(path).all(|(one, other)| one == other);
        unknown.get(block).map_or(self.ever.is_none(), |paths| paths.iter().any(overlaps))
    }

    /// Whether its first instance exists, if that is certain.
    pub fn exists(&self, block: &ResourceBlock) -> Option<bool> {
        if self.always.contains(block) {
            return Some(true);
        }
        (!self.ever.as_ref()?.contains(block)).then_some(false)
    }
}
