//! What the new code's `moved`, `removed` and `import` blocks would do to the instances of the old plan.

use std::collections::{BTreeMap, BTreeSet};

use super::address::{ANY_KEY, Address, Part};
use super::instance::Planned;
use crate::codebase::Module;
use crate::hcl::ExprKind;

/// The blocks of one module. Their addresses start in it.
#[derive(Default)]
struct Statements {
    moved: Vec<[Address; 2]>,
    /// Those that leave the object as it is.
    removed: Vec<Address>,
    imported: Vec<Address>,
}

pub struct Moves<'a> {
    root: Module<'a>,
    /// By folder.
    statements: BTreeMap<&'a str, Statements>,
}

impl<'a> Moves<'a> {
    pub fn of(root: Module<'a>) -> Self {
        let mut statements = BTreeMap::new();
        for module in root.tree() {
            let mut own = Statements::default();
            for block in module.declared("moved") {
                let ends = Address::in_block(block, "from").zip(Address::in_block(block, "to"));
                own.moved.extend(ends.map(<[Address; 2]>::from));
            }
            for (file, block) in module.declared("removed") {
                let mut settings = block.body.blocks_of("lifecycle").filter_map(|it| it.body.value("destroy"));
                if settings.any(|destroy| destroy.kind == ExprKind::Bool(false)) {
                    own.removed.extend(Address::in_block((file, block), "from"));
                }
            }
            own.imported.extend(module.declared("import").filter_map(|block| Address::in_block(block, "to")));
            statements.insert(module.dir, own);
        }
        Self { root, statements }
    }

    /// By its old address, where each instance that moves ends up. The new plan may lack it there.
    pub fn destinations(&self, old: &Planned, new: &Planned) -> BTreeMap<String, String> {
        let planned: BTreeMap<&Address, &String> = new.iter().map(|(text, it)| (&it.address, text)).collect();
        let (mut destinations, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for (text, instance) in old.iter().filter(|(text, it)| !it.is_output() && !new.contains_key(*text)) {
            let moved = self.destination(&instance.address);
            let to = planned.get(&moved).map_or_else(|| moved.to_string(), |text| (*text).clone());
            // Terraform moves nothing onto an object that is there already.
            let is_occupied = old.contains_key(&to) && new.contains_key(&to);
            if moved != instance.address && !is_occupied && taken.insert(to.clone()) {
                destinations.insert(text.clone(), to);
            }
        }
        destinations
    }

    /// Whether it leaves the state, and is not destroyed.
    pub fn is_forgotten(&self, address: &Address) -> bool {
        self.around(address).into_iter().any(|(statements, depth)| {
            statements.removed.iter().any(|from| starts_with_blocks(&address.0[depth..], &from.0))
        })
    }

    pub fn is_imported(&self, address: &Address) -> bool {
        let fits = |(to, part): (&Part, &Part)| {
            to.is_same_block(part) && (to.key == part.key || to.key.as_deref() == Some(ANY_KEY))
        };
        self.around(address).into_iter().any(|(statements, depth)| {
            let rest = &address.0[depth..];
            statements.imported.iter().any(|to| to.0.len() == rest.len() && to.0.iter().zip(rest).all(fits))
        })
    }

    /// The statements of each module on the way to an address, with the number of calls that lead to the module.
    fn around(&self, address: &Address) -> Vec<(&Statements, usize)> {
        let mut modules = vec![self.root];
        for call in address.calls() {
            let Some(callee) = modules[modules.len() - 1].callee(call) else { break };
            modules.push(callee);
        }
        let numbered = modules.into_iter().enumerate();
        numbered.filter_map(|(depth, module)| Some((self.statements.get(module.dir)?, depth))).collect()
    }

    fn destination(&self, old: &Address) -> Address {
        let (mut address, mut used) = (self.implied(old).unwrap_or_else(|| old.clone()), BTreeSet::new());
        loop {
            let mut candidates = Vec::new();
            for (statements, depth) in self.around(&address) {
                for ends in statements.moved.iter().filter(|ends| !used.contains(&(depth, *ends))) {
                    let rest = moved(&address.0[depth..], ends);
                    candidates.extend(rest.map(|rest| (depth, ends, [&address.0[..depth], &rest[..]].concat())));
                }
            }
            // What is moved out of a module or a resource goes before the whole.
            let reach = |depth: usize, from: &Address| {
                (depth + from.0.len(), from.0.last().is_some_and(|last| last.key.is_some()))
            };
            let next = candidates.into_iter().max_by_key(|(depth, ends, _)| reach(*depth, &ends[0]));
            let Some((depth, ends, parts)) = next else { return address };
            used.insert((depth, ends));
            address = Address(parts);
        }
    }

    /// Terraform adds or drops `[0]` where `count` comes or goes, unless a `moved` block names the resource.
    fn implied(&self, address: &Address) -> Option<Address> {
        let module = address.calls().try_fold(self.root, |module, call| module.callee(call))?;
        let resource = address.0.last()?;
        let parts = module.declared_as("resource", &[&resource.kind, &resource.name]);
        let has = |argument: &str| parts.iter().any(|(_, block)| block.body.has(argument));
        let key = match resource.key.as_deref() {
            None if has("count") => Some("0".to_owned()),
            Some("0") if !parts.is_empty() && !has("count") && !has("for_each") => None,
            _ => return None,
        };
        for (statements, depth) in self.around(address) {
            let (rest, calls) = (&address.0[depth..], address.0.len() - depth - 1);
            let names_it = |end: &Address| {
                end.0.len() == rest.len() && end.0[..calls] == rest[..calls] && end.0[calls].is_same_block(resource)
            };
            if statements.moved.iter().flatten().any(names_it) {
                return None;
            }
        }
        let mut implied = address.clone();
        implied.0.last_mut()?.key = key;
        Some(implied)
    }
}

fn starts_with_blocks(parts: &[Part], start: &[Part]) -> bool {
    start.len() <= parts.len() && start.iter().zip(parts).all(|(one, other)| one.is_same_block(other))
}

/// With no key at either end, a block moves all instances and they keep their keys. Otherwise it moves just one.
fn moved(parts: &[Part], [from, to]: &[Address; 2]) -> Option<Vec<Part>> {
    let ((from_last, from_calls), (to_last, to_calls)) = (from.0.split_last()?, to.0.split_last()?);
    let (part, rest) = parts.strip_prefix(from_calls)?.split_first()?;
    let is_whole = from_last.key.is_none() && to_last.key.is_none();
    if !part.is_same_block(from_last) || (!is_whole && part.key != from_last.key) {
        return None;
    }
    let key = if is_whole { part.key.clone() } else { to_last.key.clone() };
    Some([to_calls, &[Part { key, ..to_last.clone() }], rest].concat())
}
