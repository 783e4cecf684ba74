//! Moves one provider's entry in each lock file.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use semver::Version;

use super::draft::Draft;
use super::stacks::Stack;
use crate::codebase::{Address, Constraint, Module, Product};
use crate::finding::{Builtin, Finding, Outcome, cause, code, code_list, counted, folder};
use crate::hcl::Edits;
use crate::parallel;
use crate::registry::{FetchError, Hashes, Registry};

/// Where the new hashes come from.
#[derive(Clone, Copy)]
pub struct HashSource<'a> {
    pub registry: &'a Registry,
    /// Otherwise a person has named a release that no source in reach lists, and has the code rewritten all the same.
    pub lists_target: bool,
}

/// An entry moves with its new hashes, or not at all. Returns why not, for each root that must then be left alone.
/// With no `source`, as in a preview, no package is fetched for its hash.
pub async fn update(
    draft: &mut Draft<'_>,
    stacks: &[Stack<'_>],
    provider: &Address,
    target: &Version,
    source: Option<HashSource<'_>>,
) -> Result<BTreeMap<String, Finding>> {
    let mut refused = BTreeMap::new();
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
        if let Some(HashSource { registry, .. }) = source
            && !hashes_by_entry.contains_key(&key)
        {
            tracing::info!("hashing {provider} {target}");
            let (address, old) = (provider.on(&entry.host.to_lowercase()), (&entry.version, &entry.hashes[..]));
            hashes_by_entry.insert(key.clone(), registry.hashes(&address, target, old).await);
        }
        let place = || lock.place(&entry.block.span);
        let program = top.product().unwrap_or(Product::Terraform).program();
        let fetched = match hashes_by_entry.get(&key).map(Result::as_ref).transpose() {
            Ok(fetched) => fetched,
            Err(error) => {
                let reason = format!("hashes of {provider} {target} cannot be had: {}", cause(error));
                let is_named = source.is_some_and(|source| !source.lists_target);
                match FetchError::of(error) {
                    Some(FetchError::Unavailable(_) | FetchError::Missing(_)) if is_named => {
                        let message = format!("The lock stays on {}, since the {reason}.", entry.version);
                        let remedy =
                            format!("Run {} where the release is in reach.", code(format!("{program} init -upgrade")));
                        findings.push((top.dir.to_owned(), place().manual(Builtin::LockFile, message, remedy)));
                    }
                    Some(FetchError::Unavailable(_)) => bail!(FetchError::Unavailable(format!("the {reason}"))),
                    None if crate::disk::is_named_full(&reason) => bail!("the {reason}"),
                    _ => {
                        // Only a root with an edit is held back, and the edit is then undone.
                        entry.replace(edits, target, &constraint, &entry.hashes);
                        let message = format!("Nothing in {} was changed, since the {reason}.", folder(top.dir));
                        let remedy = "Ask whoever runs the registry or mirror, or choose another release.";
                        refused.insert(top.dir.to_owned(), place().manual(Builtin::LockFile, message, remedy));
                    }
                }
                continue;
            }
        };
        let hashes: Vec<&str> = fetched.iter().flat_map(|hashes| &hashes.all).map(String::as_str).collect();
        entry.replace(edits, target, &constraint, &hashes);
        let message = format!("{provider} {target} is available: the lock moves from {}.", entry.version);
        findings.push((top.dir.to_owned(), place().finding(Builtin::Outdated.id(), Outcome::Rewritten, message)));
        let shortfall = match fetched {
            Some(found) if !found.missing.is_empty() => {
                Some(format!("{provider} {target} has no build for {}.", code_list(&found.missing)))
            }
            Some(found) => fewer_platforms(&entry.hashes, &hashes).or_else(|| {
                let lost = counted(found.unidentified, "platform");
                (found.unidentified > 0)
                    .then(|| format!("The entry had `h1:` hashes for {lost} that could not be identified."))
            }),
            None => None,
        };
        let remedy = format!(
            "Run {}, with each platform that your team uses.",
            code(format!("{program} providers lock -platform=… {provider}"))
        );
        findings.extend(shortfall.map(|message| {
            (top.dir.to_owned(), place().finding(Builtin::LockFile.id(), Outcome::Review, message).with_remedy(remedy))
        }));
    }
    draft.edit(edits, findings)?;
    Ok(refused)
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
