//! Moves one provider's entry in each lock file.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use semver::Version;

use super::draft::Draft;
use super::stacks::Stack;
use crate::codebase::{Address, Constraint};
use crate::finding::{Builtin, Finding, Outcome, cause, code, counted};
use crate::hcl::Edits;
use crate::registry::Registry;

/// With no `registry`, as in a preview, no package is fetched for its hash.
pub async fn update(
    draft: &mut Draft<'_>,
    stacks: &[Stack<'_>],
    provider: &Address,
    target: &Version,
    registry: Option<&Registry>,
) -> Result<()> {
    let code_now = draft.code.clone();
    let mut hashes_by_host: BTreeMap<&str, Result<BTreeSet<String>>> = BTreeMap::new();
    let mut edits: BTreeMap<String, Edits> = BTreeMap::new();
    let mut findings: Vec<(String, Finding)> = Vec::new();
    for stack in stacks {
        let Some(top) = code_now.module(stack.top.dir) else { continue };
        let Some((lock, entry)) = top.lock().zip(top.locked(provider)) else { continue };
        let local = top.tree_constraint(provider);
        let constraint: Constraint = [&local, &stack.remote_constraint(provider)].into_iter().collect();
        let edits = edits.entry(lock.path.to_owned()).or_default();
        if entry.version == *target {
            if local.normal_form() != stack.constraint.normal_form() {
                entry.replace(edits, target, &constraint, &entry.hashes);
            }
            continue;
        }
        if let Some(registry) = registry.filter(|_| !hashes_by_host.contains_key(entry.host)) {
            tracing::info!("hashing {provider} {target}");
            hashes_by_host.insert(entry.host, registry.hashes(&provider.on(&entry.host.to_lowercase()), target).await);
        }
        let fetched = hashes_by_host.get(entry.host);
        let hashes: Vec<&str> = fetched.into_iter().flatten().flatten().map(String::as_str).collect();
        entry.replace(edits, target, &constraint, &hashes);
        let place = || lock.place(&entry.block.span);
        let message = format!("{provider} {target} is available: the lock moves from {}.", entry.version);
        findings.push((top.dir.to_owned(), place().finding(Builtin::Outdated.id(), Outcome::Rewritten, message)));
        let shortfall = match fetched {
            Some(Err(error)) => Some(format!("The hashes of {provider} {target} were skipped: {}.", cause(error))),
            Some(Ok(_)) => fewer_platforms(&entry.hashes, &hashes),
            None => None,
        };
        let remedy = format!(
            "Run {}, with each platform that your team uses.",
            code(format!("terraform providers lock -platform=… {provider}"))
        );
        findings.extend(shortfall.map(|message| {
            (top.dir.to_owned(), place().finding(Builtin::LockFile.id(), Outcome::Review, message).with_remedy(remedy))
        }));
    }
    draft.edit(edits, findings)
}

/// A lock file does not name its platforms, so they can only be counted.
fn fewer_platforms(old: &[&str], new: &[&str]) -> Option<String> {
    let count = |hashes: &[&str], kind: &str| hashes.iter().filter(|hash| hash.starts_with(kind)).count();
    if count(new, "zh:") == 0 && count(old, "zh:") > 0 {
        let platforms = counted(count(new, "h1:"), "platform");
        return Some(format!(
            "The entry had the registry's checksums for every platform; the mirror gives hashes for {platforms}."
        ));
    }
    let (now, before) = (count(new, "h1:"), count(old, "h1:"));
    (now < before)
        .then(|| format!("The entry now has `h1:` hashes for {}, and had them for {before}.", counted(now, "platform")))
}
