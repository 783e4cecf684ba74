//! Finds the resources that would lose their address. It writes a `moved` block for each that only has another name,
//! and reports the others.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::release::{Judged, Release, owner_name};
use super::renames::renamed_resources;
use crate::codebase::{Called, File, Module};
use crate::finding::{code, code_list};
use crate::hcl::{Block, Expr, Step};
use crate::rewrite::operation::{Adoption, Pass, address, call_keys, ensure_terraform};
use crate::rewrite::references::MAX_DEPTH;

type Keys = Option<BTreeSet<String>>;

/// A resource of the module, or of a local module inside it.
struct Resource<'a> {
    /// From the call, without keys: `module.inner.aws_vpc.this`.
    address: String,
    /// The address of each instance of the module that holds it, with its last dot. `None` where that is not known.
    holders: Keys,
    keys: Keys,
    module: Module<'a>,
    block: &'a Block,
}

/// A `moved` block, or a `removed` one, which has no `to`. The addresses are from the call, and have no keys.
#[derive(PartialEq)]
struct Statement {
    from: String,
    to: Option<String>,
}

/// `old` and `new` are the releases at both ends, each under its form of the call. Those `between` may have `moved`
/// blocks that the last one has dropped.
pub fn keep_addresses(
    pass: &mut Pass,
    (file, call): (File, &Block),
    [old, new]: [&Called; 2],
    between: &[Module],
    judged: &Judged,
) {
    let prefix = format!("{}.", owner_name(call));
    let mut statements = statements_in(new.module, "", 0);
    for Statement { from, to } in statements_in(pass.module, "", MAX_DEPTH) {
        let inside = |address: &str| address.strip_prefix(&prefix).map(str::to_owned);
        statements.extend(inside(&from).map(|from| Statement { from, to: to.as_deref().and_then(inside) }));
    }
    let (now, mut moves, mut lost) = (resources(new), Vec::new(), Vec::new());
    for resource in resources(old) {
        if resource.is_absent() || judged.contains(&resource.address) || is_spoken_for(&resource.address, &statements) {
            continue;
        }
        if let Some(same) = now.iter().find(|other| other.address == resource.address) {
            lost.extend(lost_instances(&resource, same));
            continue;
        }
        match successor(&resource, &now, between).and_then(|(new, key)| instance_moves(&resource, new, key)) {
            Some(pairs) => moves.extend(pairs),
            None => lost.push(resource.address),
        }
    }
    let (place, release) = (file.place(&call.span), pass.release.since);
    if !lost.is_empty() {
        let message = format!(
            "{}: release {release} has no place for {}. What exists under such an address would be destroyed.",
            address(call),
            code_list(&lost)
        );
        let remedy = "Check the plan. Keep what you need with a `moved` or a `removed` block, as the module's upgrade guide says.";
        pass.manual(place.clone(), message, remedy);
    }
    if moves.is_empty() {
        return;
    }
    let subject = format!("{}: {}", address(call), code_list(moves.iter().map(|(from, _)| from)));
    let keys = call_keys(pass.module, file, call).ok_or_else(|| "the code does not show the call's keys".to_owned());
    match ensure_terraform(pass.module, Adoption::REMOTE_MOVE_NEEDS).and(keys) {
        Ok(keys) => {
            for (key, (from, to)) in keys.iter().cartesian_product(&moves) {
                let call_name = owner_name(call);
                let block = format!("moved {{\nfrom = {call_name}{key}.{from}\nto = {call_name}{key}.{to}\n}}");
                pass.add_after(file, call, &block);
            }
            pass.adoptions.push(Adoption::in_place(pass.module, place.clone(), Adoption::REMOTE_MOVE_NEEDS));
            let change = match moves.len() {
                1 => "has another address now, and is kept by a `moved` block",
                _ => "have other addresses now, and are kept by `moved` blocks",
            };
            pass.rewrote(place, format!("{subject} {change}."), None);
        }
        Err(problem) => {
            let pairs = moves.iter().map(|(from, to)| format!("{} to {}", code(from), code(to))).join(", ");
            let message = format!("{subject} would be destroyed. No `moved` block was written, because {problem}.");
            pass.manual(place, message, format!("In each instance of the call, move {pairs}."));
        }
    }
}

impl Resource<'_> {
    fn is_absent(&self) -> bool {
        [&self.holders, &self.keys].into_iter().flatten().any(BTreeSet::is_empty)
    }

    /// The address of the module that holds it, with its last dot.
    fn holder(&self) -> &str {
        self.address.strip_suffix(&owner_name(self.block)).unwrap_or_default()
    }

    fn repetition(&self) -> Option<&'static str> {
        ["count", "for_each"].into_iter().find(|name| self.block.body.has(name))
    }
}

fn resources<'a>(top: &Called<'a>) -> Vec<Resource<'a>> {
    let (mut found, mut pending) = (Vec::new(), vec![(top.clone(), String::new(), Some([String::new()].into()), 0)]);
    while let Some((called, prefix, holders, depth)) = pending.pop() {
        for (_, block) in called.module.declared("resource").filter(|(_, block)| block.labels.len() == 2) {
            let (address, holders) = (format!("{prefix}{}", owner_name(block)), Keys::clone(&holders));
            found.push(Resource { address, holders, keys: called.keys(block), module: called.module, block });
        }
        for (_, call) in called.module.declared("module").take(if depth < MAX_DEPTH { usize::MAX } else { 0 }) {
            let Some(inner) = called.callee(call) else { continue };
            let name = owner_name(call);
            let instances = match (&holders, called.keys(call)) {
                (Some(outer), _) if outer.is_empty() => Some(BTreeSet::new()),
                (_, Some(keys)) if keys.is_empty() => Some(keys),
                (Some(outer), Some(keys)) => {
                    Some(outer.iter().cartesian_product(&keys).map(|(at, key)| format!("{at}{name}{key}.")).collect())
                }
                _ => None,
            };
            pending.push((inner, format!("{prefix}{name}."), instances, depth + 1));
        }
    }
    found
}

/// With those of the local modules that it calls, until `depth` reaches its limit.
fn statements_in(module: Module, prefix: &str, depth: usize) -> Vec<Statement> {
    let mut all = Vec::new();
    for (_, block) in module.declared("moved").chain(module.declared("removed")) {
        let side = |name: &str| Some(format!("{prefix}{}", without_keys(block.body.value(name)?)?));
        all.extend(side("from").map(|from| Statement { from, to: side("to") }));
    }
    for name in module.outline.calls.keys().take(if depth < MAX_DEPTH { usize::MAX } else { 0 }) {
        let inner = format!("{prefix}module.{name}.");
        all.extend(module.callee(name).into_iter().flat_map(|callee| statements_in(callee, &inner, depth + 1)));
    }
    all
}

fn without_keys(address: &Expr) -> Option<String> {
    let (root, steps) = address.as_reference()?;
    Some([root].into_iter().chain(steps.iter().filter_map(Step::attribute)).join("."))
}

/// Whether a `moved` or `removed` block names the resource, or a module around it. `compare` checks its keys.
fn is_spoken_for(address: &str, statements: &[Statement]) -> bool {
    statements.iter().any(|statement| address == statement.from || address.starts_with(&format!("{}.", statement.from)))
}

/// Of a resource that both releases have.
fn lost_instances(old: &Resource, new: &Resource) -> Vec<String> {
    let kinds = [old.repetition(), new.repetition()];
    if new.is_absent() || (kinds[0] != kinds[1] && kinds.contains(&Some("for_each"))) {
        return vec![old.address.clone()];
    }
    // Terraform itself moves the only instance when `count` comes or goes.
    let counted = |keys: &BTreeSet<String>| BTreeSet::from_iter(keys.iter().map(|key| key.replace("[0]", "")));
    let Some((before, after)) = old.keys.as_ref().zip(new.keys.as_ref()) else { return Vec::new() };
    counted(before).difference(&counted(after)).map(|key| format!("{}{key}", old.address)).collect()
}

/// The resource that took its place, and what the two addresses need so that their instances match.
fn successor<'r, 'a>(
    old: &Resource,
    now: &'r [Resource<'a>],
    between: &[Module],
) -> Option<(&'r Resource<'a>, [&'static str; 2])> {
    let mut address = old.address.clone();
    for statement in between.iter().flat_map(|release| statements_in(*release, "", 0)) {
        if statement.from == address {
            address = statement.to?;
        }
    }
    if address == old.address {
        let holder = now.iter().find(|other| other.holder() == old.holder())?;
        let names = renamed_resources(&Release::of(old.module), &Release::of(holder.module));
        address = format!("{}{}.{}", old.holder(), old.block.labels[0], names.get(&owner_name(old.block))?);
    }
    let new = now.iter().find(|other| other.address == address && other.holder() == old.holder())?;
    let is_single = |it: &Resource| it.keys.as_ref().is_none_or(|keys| keys.len() == 1);
    let keys = match (old.repetition(), new.repetition()) {
        _ if new.is_absent() => return None,
        (None, Some("count")) if is_single(new) => ["", "[0]"],
        (Some("count"), None) if old.keys.is_some() && is_single(old) => ["[0]", ""],
        (before, after) if before == after && lost_instances(old, new).is_empty() => ["", ""],
        _ => return None,
    };
    Some((new, keys))
}

fn instance_moves(old: &Resource, new: &Resource, [from, to]: [&str; 2]) -> Option<Vec<(String, String)>> {
    let (was, now) = (owner_name(old.block), owner_name(new.block));
    Some(old.holders.as_ref()?.iter().map(|at| (format!("{at}{was}{from}"), format!("{at}{now}{to}"))).collect())
}
