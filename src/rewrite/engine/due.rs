//! Picks the rules that some code calls for, by the types of its blocks.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::codebase::{Codebase, Module};
use crate::parallel;
use crate::rewrite::references::{Subject, reads};
use crate::rewrite::rules::Rule;

/// The types of block in some code, each with the modules that have it. A `provider` block has the empty one.
pub type Types = FxHashMap<String, Vec<Arc<str>>>;

pub fn types_in(code: &Codebase) -> Arc<Types> {
    code.remember("types", String::new(), || {
        let mut holders: FxHashMap<&str, Vec<Arc<str>>> = FxHashMap::default();
        for module in code.modules() {
            let dir: Arc<str> = module.dir.into();
            for (_, name) in module.types() {
                holders.entry(name).or_default().push(dir.clone());
            }
        }
        holders.into_iter().map(|(name, dirs)| (name.to_owned(), dirs)).collect()
    })
}

/// A test may have the only `provider` block.
pub fn types_with_tests(code: &Codebase) -> Arc<Types> {
    code.with_tests().map_or_else(|| types_in(code), |tested| types_in(&tested))
}

/// A rule, with those of its subjects that some code has.
#[derive(Clone)]
pub struct Due<'a> {
    pub rule: &'a Rule,
    pub subjects: Vec<&'a Subject>,
}

/// Narrows `rules` to what may be found in one module.
pub fn due_in<'a>(module: Module, rules: &[Due<'a>]) -> Vec<Due<'a>> {
    if rules.is_empty() {
        return Vec::new();
    }
    let types: FxHashSet<(&str, &str)> = module.tree().into_iter().flat_map(Module::types).collect();
    let narrow = |due: &Due<'a>| {
        let looks_further = due.rule.looks_further();
        let counts = |it: &&Subject| looks_further || types.contains(&it.key()) || reads::is_handed(module, it);
        Due { rule: due.rule, subjects: due.subjects.iter().copied().filter(counts).collect() }
    };
    rules.iter().map(narrow).filter(|due| !due.subjects.is_empty()).collect()
}

/// Finds the few of a pack's many rules that some code calls for.
pub struct RulesByType<'a> {
    rules: &'a [&'a Rule],
    /// The types of the whole repository.
    anywhere: &'a FxHashSet<&'a str>,
    positions: FxHashMap<&'a str, Vec<usize>>,

    /// Those that look for a value of a type that is somewhere.
    looking_further: Vec<usize>,
}

impl<'a> RulesByType<'a> {
    pub fn new(rules: &'a [&'a Rule], anywhere: &'a FxHashSet<&'a str>) -> Self {
        // Asking a built-in rule makes it read its operations.
        let looks_further = |rule: &&Rule| {
            rule.subjects.iter().any(|subject| anywhere.contains(subject.key().1)) && rule.looks_further()
        };
        let looking_further = parallel::map(rules, looks_further).into_iter().positions(|looks| looks).collect();
        let mut positions: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (position, rule) in rules.iter().enumerate() {
            for subject in &rule.subjects {
                positions.entry(subject.key().1).or_default().push(position);
            }
        }
        Self { rules, anywhere, positions, looking_further }
    }

    /// Whether [`Self::due`] gives nothing. Most packs have a few rules, and so most have nothing to do.
    pub fn is_idle(&self, types: &Types) -> bool {
        let has_type = if self.positions.len() < types.len() {
            self.positions.keys().any(|name| types.contains_key(*name))
        } else {
            types.keys().any(|name| self.positions.contains_key(name.as_str()))
        };
        !has_type && self.looking_further.is_empty()
    }

    /// The positions of the rules that have a subject among `types`.
    pub fn present(&self, types: &Types) -> BTreeSet<usize> {
        types.keys().filter_map(|name| self.positions.get(name.as_str())).flatten().copied().collect()
    }

    /// Also those that may find a value which was passed in. They keep their order.
    pub fn due(&self, types: &Types) -> Vec<Due<'a>> {
        let mut positions = self.present(types);
        positions.extend(&self.looking_further);
        let due = |rule: &'a Rule| {
            let has_type =
                |name: &str| types.contains_key(name) || (self.anywhere.contains(name) && rule.looks_further());
            Due { rule, subjects: rule.subjects.iter().filter(|subject| has_type(subject.key().1)).collect() }
        };
        positions.into_iter().map(|position| due(self.rules[position])).filter(|due| !due.subjects.is_empty()).collect()
    }
}

impl Rule {
    /// Whether it also looks for a value that a caller may have passed in.
    fn looks_further(&self) -> bool {
        self.operations.iter().any(|operation| operation.properties().changes_shape)
    }
}
