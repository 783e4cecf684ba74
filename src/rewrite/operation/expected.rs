//! What a rule says about the planned values of the blocks that it edits.

use std::collections::BTreeSet;

use serde::Serialize;

use super::keeps::{Keeps, Reading};
use crate::codebase::{File, Module};
use crate::hcl::Block;
use crate::rewrite::defaults::{ANY_TYPE, Decision, Ruling};
use crate::rewrite::paths::Path;
use crate::rewrite::template::{Certainty, Formula, Scope};

#[derive(Clone, Debug, Serialize)]
pub struct ExpectedChange {
    pub rule: String,
    /// `resource`, `data`, `ephemeral` or `provider`.
    pub block_kind: &'static str,
    /// The block's type, or the provider's.
    pub name: String,
    pub path: Path,
    pub change: Change,
}

/// What happens to the planned value at a path.
#[derive(Clone, Debug, Serialize)]
pub enum Change {
    /// The releases may plan it differently.
    Differs,
    /// Unchanged, to this path from the block that held it.
    Moves(Vec<String>),
    /// It had no effect. If literals are listed, that holds only for those and for an empty value.
    Leaves(Option<Vec<String>>),
    /// Between a set and a list.
    Reorders,
    Respelled(Spellings),
    /// An id gets this in front of it, unless it had it.
    Prefixed(String),
    /// Something new is made from it. Only `keeps` can tell whether that is right.
    Taken,
    /// The same, for what is made.
    Written,
    /// It gets the value that the old release used without being told.
    Pinned(Pin),
    /// It joins `ignore_changes`, where the code leaves it unset.
    Ignored,
    Keeps(Keeps),
    /// A release on the way added or changed its default.
    Decided(Decision),
    /// Its readers now read this output: as it is, or inside an expression.
    ReadAs {
        output: String,
        is_plain: bool,
    },
    /// A resource of this type holds some of the settings. Each link is one of its arguments, with the owner's output.
    Extracted {
        kind: String,
        links: Vec<(String, String)>,
    },
    /// The block itself gets this type.
    Retyped(String),
}

impl Change {
    pub fn at_each(self, paths: &[Path]) -> Vec<(Path, Self)> {
        paths.iter().map(|path| (path.clone(), self.clone())).collect()
    }

    /// `to` starts at the block that holds `from`. Unless it `keeps_value`, the rule needs a `keeps` block to be compared.
    pub fn moved(from: Path, to: Path, keeps_value: bool) -> Vec<(Path, Self)> {
        if keeps_value {
            return vec![(from, Self::Moves(to))];
        }
        vec![([&from[..from.len() - 1], &to].concat(), Self::Written), (from, Self::Taken)]
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Pin {
    pub value: serde_json::Value,
    pub when: Option<String>,
    /// The same, for planned values.
    pub planned_when: Option<Reading>,
}

/// Each old spelling, in any letter case, with the right one.
#[derive(Clone, Debug, Serialize)]
pub struct Spellings(pub Vec<(String, String)>);

impl Spellings {
    pub fn corrected(&self, written: &str) -> Option<&str> {
        if self.0.iter().any(|(_, right)| right == written) {
            return None;
        }
        self.0.iter().find(|(old, _)| old.eq_ignore_ascii_case(written)).map(|(_, right)| right.as_str())
    }
}

impl From<Decision> for ExpectedChange {
    fn from(decision: Decision) -> Self {
        let (rule, name, path) = (decision.by.clone(), decision.resource.clone(), decision.path.clone());
        Self { rule, block_kind: "resource", name, path, change: Change::Decided(decision) }
    }
}

impl ExpectedChange {
    pub fn decision(&self) -> Option<&Decision> {
        if let Change::Decided(decision) = &self.change { Some(decision) } else { None }
    }

    pub fn holds_only_across_its_release(&self) -> bool {
        matches!(self.change, Change::Differs | Change::Pinned(_) | Change::Ignored)
    }

    /// A rule for a provider's block is also one for that of its `-beta`.
    pub fn is_about(&self, block_kind: &str, name: &str) -> bool {
        let is_companion = block_kind == "provider" && name.strip_suffix("-beta") == Some(&self.name);
        self.block_kind == block_kind && (self.name == name || self.name == ANY_TYPE || is_companion)
    }

    /// `resources` are types.
    pub fn may_bear_on(&self, resources: &BTreeSet<&String>) -> bool {
        self.block_kind != "resource" || self.name == ANY_TYPE || resources.contains(&self.name)
    }

    /// Whether it is a pin that this old code certainly needs.
    pub fn is_due(&self, module: Module, file: File, owner: &Block) -> bool {
        let (Change::Pinned(Pin { when, .. }) | Change::Decided(Decision { ruling: Ruling::Pinned { when }, .. })) =
            &self.change
        else {
            return false;
        };
        let [within @ .., name] = &self.path[..] else { return false };
        let when = when.clone().map(Formula::new);
        let holders = owner.descend(within);
        let needs_it = |holder: &&Block| {
            let scope = Scope::new(module, file, owner, holder);
            !holder.body.has(name) && when.as_ref().is_none_or(|when| when.certainty(&scope) == Certainty::Holds)
        };
        !holders.is_empty() && holders.iter().all(needs_it)
    }
}
