//! Takes `hashicorp/template` out of the code and the lock files, once nothing uses it.

use std::collections::BTreeSet;

use anyhow::Result;

use super::language::Language;
use crate::codebase::{Address, Codebase, File, Module, is_json};
use crate::finding::Outcome;
use crate::hcl::{Block, Edits, Item, Span};
use crate::rewrite::delete;
use crate::upgrade::{Draft, Patch, Task, root_modules, whole_constraint};

const RULE: &str = "terraform/template-file";

/// Terraform starts the provider for each of its data sources in the state, until an apply has dropped them.
const STATE_STEP: &str = "Until the next apply, the state still names the provider, so `init` installs it and locks it again, \
     and `-lockfile=readonly` fails. To avoid that, first run `terraform state rm` on each `data.template_file` in \
     `terraform state list`, which destroys nothing.";

/// It runs where its rule is chosen, and unasked where code was `converted` from 0.11.
pub fn remove_template_provider<'a>(
    language: &Language,
    code: &'a Codebase,

    converted: &BTreeSet<String>,
) -> Result<Draft<'a>> {
    let Task { asked, chosen, .. } = language.task;
    let (provider, mut draft) = (&Address::implied("template")?, Draft::unchanged(code));
    let is_due = |module: Module| chosen.contains(RULE) || module.tree().iter().any(|it| converted.contains(it.dir));
    let mut unused: Vec<Module> = code.modules_in(asked).collect();
    unused.retain(|module| {
        let names_it = module.requirements().of(provider).next().is_some() || module.locked(provider).is_some();
        names_it && is_due(*module) && !may_use(*module, provider)
    });
    if unused.is_empty() || !language.has_rule(RULE) {
        return Ok(draft);
    }
    let mut patch = Patch::default();
    let dirs: BTreeSet<&str> = unused.iter().map(|module| module.dir).collect();
    for module in &unused {
        // A linked file serves other modules too.
        let is_free =
            |file: &File| code.holders(file.path).all(|dir| dirs.contains(dir) || only_holds_linked_files(code, dir));
        let mut names_step = module.lock().is_none();
        for file in module.files().filter(is_free) {
            let mut own = Edits::default();
            if let Some(first) = remove_declarations(*module, file, provider, &mut own) {
                let message = format!("{provider} is no longer declared, since nothing here uses it.");
                let finding = match std::mem::take(&mut names_step) {
                    true => file.place(&first).finding(RULE, Outcome::Review, message).with_remedy(STATE_STEP),
                    false => file.place(&first).finding(RULE, Outcome::Rewritten, message),
                };
                patch.report(module.dir, finding);
                patch.edits.insert(file.path.to_owned(), own);
            }
        }
    }
    draft.apply(patch)?;
    update_locks(&mut draft, asked, &dirs, provider)?;
    Ok(draft)
}

fn only_holds_linked_files(code: &Codebase, dir: &str) -> bool {
    code.module(dir).is_none_or(|module| {
        !module.has_caller() && !module.is_unit_source() && root_modules(code).iter().all(|root| root.dir != dir)
    })
}

/// What a module declares also holds for the modules that it calls, so those count, and so does all that was not read.
fn may_use(module: Module, provider: &Address) -> bool {
    let remote = module.remote_modules();
    let uses_it = |module: Module| {
        let requirements = module.requirements();
        let is_it = |name: &str| requirements.providers.get(name).is_some_and(|it| it.provider == *provider);
        let mut users = module.files().chain(module.json_files()).flat_map(File::provider_users);
        let mut handed_on = module.declared("module").filter_map(|(_, call)| call.body.value("providers"));
        let mut entries = requirements.of(provider).filter_map(|requirement| requirement.entry);
        let is_named_in = |text: &str| text.contains("template_") || text.contains("hashicorp/template");
        module.is_0_11()
            || users.any(|block| block.kind != "provider" && requirements.provider_of(block) == Some(provider))
            || handed_on.any(|map| map.children().iter().filter_map(|name| name.root_name()).any(is_it))
            || entries.any(|(file, entry)| is_json(file.path) || entry.value.member("configuration_aliases").is_some())
            || module.outline.unread.values().any(|text| is_named_in(text))
            || module.tests().any(|(file, _)| is_named_in(&file.document.text))
            || module.units().flat_map(Module::generated).any(|generated| is_named_in(&generated.text))
            || module.outline.unit.as_ref().is_some_and(|unit| unit.has_unread_source)
    };
    !remote.gaps.is_empty()
        || remote.providers().contains(provider)
        || module.tree().into_iter().chain(module.units()).any(uses_it)
}

/// Returns where the first of them stood.
fn remove_declarations(module: Module, file: File, provider: &Address, edits: &mut Edits) -> Option<Span> {
    let (requirements, mut spans, mut emptied) = (module.requirements(), Vec::new(), 0);
    let is_entry = |item: &&Item| requirements.providers.get(item.name()).is_some_and(|it| it.provider == *provider);
    let is_all = |block: &Block, count: usize| count > 0 && count == block.body.items.len();
    for block in file.document.body.blocks() {
        if block.kind == "provider" && requirements.provider_of(block) == Some(provider) {
            spans.push(block.span.clone());
            emptied += 1;
        } else if block.kind == "terraform" {
            for list in block.body.blocks_of("required_providers") {
                let entries: Vec<Span> = list.body.items.iter().filter(is_entry).map(Item::span).collect();
                // No file is left empty.
                let has_others = file.document.body.items.len() > emptied + 1;
                if !is_all(list, entries.len()) {
                    spans.extend(entries);
                } else if is_all(block, 1) && has_others {
                    spans.push(block.span.clone());
                } else {
                    spans.push(list.span.clone());
                }
            }
        }
    }
    for span in &spans {
        delete(file.document, edits, span, None);
    }
    spans.into_iter().next()
}

/// An entry goes where nothing declares the provider any more. Elsewhere it follows the constraints that are left.
fn update_locks(draft: &mut Draft, scope: &BTreeSet<&str>, unused: &BTreeSet<&str>, provider: &Address) -> Result<()> {
    let (now, mut patch) = (&draft.code, Patch::default());
    // Several roots may link to one lock file.
    let others = now.modules().filter(|module| !unused.contains(module.dir));
    let in_use: BTreeSet<&str> = others.filter_map(|module| module.outline.lock.as_deref()).collect();
    for root in now.modules_in(scope.iter()) {
        let Some((lock, entry)) = root.lock().zip(root.locked(provider)) else { continue };
        let may_go = !in_use.contains(lock.path) && !root.tree_providers().contains(provider);
        let before = draft.original.module(root.dir).map(|root| root.tree_constraint(provider).normal_form());
        if may_go {
            let mut own = Edits::default();
            delete(lock.document, &mut own, &entry.block.span, None);
            patch.edits.insert(lock.path.to_owned(), own);
            let message = format!("{provider} leaves the lock file, since nothing here uses it.");
            let finding = lock.place(&entry.block.span).finding(RULE, Outcome::Review, message);
            patch.report(root.dir, finding.with_remedy(STATE_STEP));
        } else if before != Some(root.tree_constraint(provider).normal_form()) && root.remote_modules().gaps.is_empty()
        {
            entry.replace(patch.edit(lock), &entry.version, &whole_constraint(root, provider), &entry.hashes);
        }
    }
    draft.apply(patch)
}
