//! What a root needs once its remote modules have moved: later providers, other entries in its lock file, and
//! perhaps a later Terraform.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use semver::Version;

use crate::codebase::{Address, Codebase, Constraint, File, LockEntry, Module, Product, Series};
use crate::finding::{Builtin, Outcome, Place, cause, code, folder};
use crate::hcl::quoted;
use crate::upgrade::select::{Demand, admits_selected_terraform, newest, on_provider};
use crate::upgrade::{Draft, ModuleReader, Patch, Task, root_modules, whole_constraint};

/// Each root whose remote calls have changed, as it was and as it is.
fn moved_roots<'a>(before: &'a Codebase, after: &'a Codebase) -> Vec<[Module<'a>; 2]> {
    if after.changed_since(before).next().is_none() {
        return Vec::new();
    }
    let roots = root_modules(after).into_iter().filter_map(|root| Some([before.module(root.dir)?, root]));
    roots.filter(|[old, new]| old.remote_calls() != new.remote_calls()).collect()
}

/// By provider and by the release that it must move to, the roots whose modules now ask for more than they allow.
pub async fn providers_behind(
    reader: &ModuleReader<'_>,
    before: &Codebase,
    after: &Codebase,
) -> BTreeMap<(Address, Version), BTreeSet<String>> {
    let mut behind: BTreeMap<(Address, Version), BTreeSet<String>> = BTreeMap::new();
    for [_, root] in moved_roots(before, after) {
        let modules = root.remote_modules();
        for provider in modules.providers() {
            let needed = modules.constraint(provider);
            if !matches!(on_provider(root, provider, &needed), Demand::Minor | Demand::Major) {
                continue;
            }
            let Ok(releases) = reader.upgrader.releases(provider, reader.public_host).await else { continue };
            // A module that stays may cap the provider. The provider's upgrade then moves that module too.
            let is_capped = !releases.versions.iter().any(|it| needed.allows(it));
            let fits = |it: &Version| {
                let is_needed = if is_capped { *it >= needed.range().low } else { needed.allows(it) };
                is_needed && it.pre.is_empty() && reader.restrictions.allows_provider(provider, it)
            };
            if let Some(lowest) = releases.versions.iter().find(|it| fits(it))
                && let Ok(release) = newest(&releases, |it| fits(it) && Series::of(it) == Series::of(lowest))
            {
                behind.entry((provider.clone(), release)).or_default().insert(root.dir.to_owned());
            }
        }
    }
    behind
}

/// Brings the lock files in line with the modules, and reports what still does not fit.
pub async fn settle<'a>(
    reader: &ModuleReader<'_>,
    before: &Codebase,
    code_now: &'a Codebase,
    task: &Task<'_>,
) -> Result<Draft<'a>> {
    let (mut draft, mut patch) = (Draft::unchanged(code_now), Patch::default());
    for [old, root] in moved_roots(before, code_now) {
        report_conflicts(&mut patch, root);
        let (Some(lock), true) = (root.lock(), root.remote_modules().gaps.is_empty()) else { continue };
        let (had, has) = (all_providers(old), all_providers(root));
        for entry in LockEntry::all(lock.document) {
            let constraint = whole_constraint(root, &entry.provider);
            if had.contains(&entry.provider) && !has.contains(&entry.provider) {
                // Terraform needs a provider as long as the state has its resources, and then adds it again.
                patch.edit(lock).delete(lock.document, &entry.block.span);
                let message = format!("No module uses {} any more, so it leaves the lock.", entry.provider);
                patch.report(
                    root.dir,
                    lock.place(&entry.block.span).finding(Builtin::LockFile.id(), Outcome::Rewritten, message),
                );
            } else if constraint.normal_form() != entry.constraint.normal_form() && constraint.allows(&entry.version) {
                entry.replace(patch.edit(lock), &entry.version, &constraint, &entry.hashes);
            }
        }
        for provider in has.difference(&had).filter(|it| root.locked(it).is_none() && !task.options.is_preview) {
            let place = Place::line(lock.path, 1);
            let finding = match add_entry(&mut patch, reader, root, lock, provider).await {
                Ok(version) => {
                    let message = format!("A module now uses {provider}, so the lock gets {version}.");
                    place.finding(Builtin::LockFile.id(), Outcome::Rewritten, message)
                }
                Err(error) => {
                    let message = format!("A module now uses {provider}, which the lock lacks: {}.", cause(&error));
                    let program = root.product().unwrap_or(Product::Terraform).program();
                    place.manual(Builtin::LockFile, message, format!("Run {}.", code(format!("{program} init"))))
                }
            };
            patch.report(root.dir, finding);
        }
    }
    draft.apply(patch)?;
    Ok(draft)
}

fn all_providers(root: Module) -> BTreeSet<Address> {
    let mut all = root.tree_providers();
    all.extend(root.remote_modules().providers().into_iter().cloned());
    all.retain(|provider| !provider.is_builtin());
    all
}

fn report_conflicts(patch: &mut Patch, root: Module) {
    let (modules, shown) = (root.remote_modules(), folder(root.dir));
    let Some(site) = root.tree().into_iter().flat_map(Module::remote_sites).next() else { return };
    for provider in modules.providers() {
        let needed = modules.constraint(provider);
        if on_provider(root, provider, &needed) != Demand::Nothing && root.locked(provider).is_none() {
            let message = format!(
                "In {shown}, the modules now require {provider} {}, which could not be moved.",
                code(needed.normal_form())
            );
            patch.report(root.dir, site.place().manual(Builtin::HeldBack, message, "Upgrade that provider too."));
        }
    }
    if !admits_selected_terraform(root, &modules)
        && let Some(pin) = root.product().and_then(|product| root.pin(product))
    {
        let lowest = modules.terraform().range().low;
        let message = format!(
            "In {shown}, the modules now require Terraform {lowest} or later, and this selects {}.",
            code(&pin.wanted)
        );
        patch.report(root.dir, Place::line(&pin.path, pin.line).manual(Builtin::OutdatedModule, message, "Raise it."));
    }
}

/// Entries are sorted by their address.
async fn add_entry(
    patch: &mut Patch,
    reader: &ModuleReader<'_>,
    root: Module<'_>,
    lock: File<'_>,
    provider: &Address,
) -> Result<Version> {
    let constraint: Constraint = whole_constraint(root, provider);
    let releases = reader.upgrader.releases(provider, reader.public_host).await?;
    let version = newest(&releases, |it| constraint.allows(it)).ok().context("no release fits the constraints")?;
    let address = provider.on(reader.public_host);
    let hashes = reader.upgrader.registry.hashes(&address, &version, (&version, &[])).await?;
    let contents = LockEntry::contents(&version, &constraint, &Vec::from_iter(hashes.all));
    let (block, newline) =
        (format!("provider {} {{\n{}\n}}", quoted(&address), contents.join("\n")), lock.document.newline());
    let next = LockEntry::all(lock.document).find(|entry| entry.block.labels[0] > address);
    let (offset, text) = match next {
        Some(next) => (next.block.span.start, format!("{block}\n\n")),
        None => (lock.document.text.trim_end().len(), format!("\n\n{block}")),
    };
    patch.edit(lock).insert(offset, &text.replace('\n', newline));
    Ok(version)
}
