//! Moves one provider's entry in each lock file.

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

use super::draft::Draft;
use super::stacks::Stack;
use crate::codebase::{Address, Constraint, Module, Product};
use crate::finding::{Builtin, Finding, Outcome, cause, code, code_list, counted};
use crate::hcl::Edits;
use crate::parallel;
use crate::registry::{Hashes, Registry};

/// With no `registry`, as in a preview, no package is fetched for its hash.
pub async fn update(
    draft: &mut Draft<'_>,
    stacks: &[Stack<'_>],
    provider: &Address,
    target: &Version,
    registry: Option<&Registry>,
) -> Result<()> {
    let code_now = draft.code.clone();
    let written = |top: Module| -> Constraint {
        [top.tree_constraint(provider), top.remote_modules().constraint(provider)].iter().collect()
    };
    let locked = parallel::map(stacks, |stack| {
        let top = code_now.module(stack.top.dir)?;
        let (lock, entry) = top.lock().zip(top.locked(provider))?;
        let constraint: Constraint = [written(top), stack.unread_constraint(provider)].iter().collect();
        Some((stack, top, lock, entry, constraint))
    });
    let mut hashes_by_entry: BTreeMap<(&str, Vec<&str>), Result<Hashes>> = BTreeMap::new();
    let mut edits: BTreeMap<String, Edits> = BTreeMap::new();
    let mut findings: Vec<(String, Finding)> = Vec::new();
    for (stack, top, lock, entry, constraint) in locked.into_iter().flatten() {
        let edits = edits.entry(lock.path.to_owned()).or_default();
        if entry.version == *target {
            if written(top).normal_form() != written(stack.top).normal_form() {
                entry.replace(edits, target, &constraint, &entry.hashes);
            }
            continue;
        }
        let key = (entry.host, entry.hashes.clone());
        if let Some(registry) = registry.filter(|_| !hashes_by_entry.contains_key(&key)) {
            tracing::info!("hashing {provider} {target}");
            let (address, old) = (provider.on(&entry.host.to_lowercase()), (&entry.version, &entry.hashes[..]));
            hashes_by_entry.insert(key.clone(), registry.hashes(&address, target, old).await);
        }
        let fetched = hashes_by_entry.get(&key);
        let hashes: Vec<&str> =
            fetched.into_iter().flatten().flat_map(|hashes| &hashes.all).map(String::as_str).collect();
        entry.replace(edits, target, &constraint, &hashes);
        let place = || lock.place(&entry.block.span);
        let message = format!("{provider} {target} is available: the lock moves from {}.", entry.version);
        findings.push((top.dir.to_owned(), place().finding(Builtin::Outdated.id(), Outcome::Rewritten, message)));
        let shortfall = match fetched {
            Some(Err(error)) => Some(format!("The hashes of {provider} {target} were skipped: {}.", cause(error))),
            Some(Ok(found)) if !found.missing.is_empty() => {
                Some(format!("{provider} {target} has no build for {}.", code_list(&found.missing)))
            }
            Some(Ok(found)) => fewer_platforms(&entry.hashes, &hashes).or_else(|| {
                let lost = counted(found.unidentified, "platform");
                (found.unidentified > 0)
                    .then(|| format!("The entry had `h1:` hashes for {lost} that could not be identified."))
            }),
            None => None,
        };
        let remedy = format!(
            "Run {}, with each platform that your team uses.",
            code(format!(
                "{} providers lock -platform=… {provider}",
                top.product().unwrap_or(Product::Terraform).program()
            ))
        );
        findings.extend(shortfall.map(|message| {
            (top.dir.to_owned(), place().finding(Builtin::LockFile.id(), Outcome::Review, message).with_remedy(remedy))
        }));
    }
    draft.edit(edits, findings)
}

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
