//! Code that rules did not edit: some JSON, tests that do not parse, and Terragrunt's `generate` blocks.

use semver::Version;

use crate::codebase::{Address, File, Module, Requirements, Series, UNKNOWN_TEXT, is_json};
use crate::finding::{Builtin, Finding, Outcome, Place, code};
use crate::rewrite::{Rule, Stage};
use crate::upgrade::{Effects, ModuleTree, Selection, TargetRelease, Task, first_uncovered};

pub fn left_unedited(
    tree: &ModuleTree,
    Selection { provider, packs, .. }: &Selection,
    release: &TargetRelease,
    effects: &Effects,
    task: &Task<'_>,
) -> Vec<Finding> {
    let (target, is_rewritten) = (&release.version, effects.first_needed(tree).is_some());
    let (series, mut rules, mut findings) = (Series::of(target).0, Vec::new(), Vec::new());
    let (generated, is_breaking) = (tree.root.generated(), is_rewritten || tree.range().reaches_below(&series));
    let with_unread = Vec::from_iter(tree.modules.iter().filter(|module| !module.outline.unread.is_empty()));
    if with_unread.is_empty() && generated.is_empty() {
        return findings;
    }
    for pack in packs.iter().filter(|pack| pack.since <= *target && tree.range().reaches_below(&pack.since)) {
        let due = Vec::from_iter(pack.rules.iter().filter(|rule| task.runs(pack, rule, Stage::Required, target)));
        for (module, file) in with_unread.iter().flat_map(|it| it.json_files().map(move |file| (**it, file))) {
            if let Some(reason) = effects.left_in_json.get(file.path).and_then(|reasons| reasons.get(&pack.since)) {
                findings.extend(due_in_json(module, file, provider, &due, reason));
            }
        }
        rules.extend(due);
    }
    // What a schema refuses is looked for only in HCL.
    let is_uncovered = first_uncovered(tree, packs, release).is_some();
    for module in with_unread {
        for (path, text) in &module.outline.unread {
            let mut reasons = effects.left_in_json.get(path).into_iter().flatten();
            let reason = match reasons.find(|(since, _)| tree.range().reaches_below(since)) {
                Some((_, reason)) if is_breaking => reason,
                None if is_json(path) && is_breaking && is_uncovered => "only HCL is held against a provider's schema",
                None if !is_json(path) && is_rewritten => "it cannot be read as a test",
                _ => continue,
            };
            if let Some(index) = text.lines().position(|line| mentions(line, provider))
                && !module.json_files().any(|file| file.path == path && only_declares(file))
                && findings.iter().all(|known| known.file != *path)
            {
                let message =
                    format!("This file mentions {provider}, and may need changes that were not made: {reason}.");
                let remedy = "Check it against the provider's upgrade guide.";
                findings.push(Place::line(path, index + 1).manual(Builtin::Unreadable, message, remedy));
            }
        }
    }
    if is_breaking {
        findings.extend(left_in_generated(tree, provider, &rules, &series));
    }
    findings
}

fn due_in_json(module: Module, file: File, provider: &Address, rules: &[&Rule], reason: &str) -> Vec<Finding> {
    let mut findings = Vec::new();
    for block in file.provider_users().filter(|block| module.requirements().provider_of(block) == Some(provider)) {
        for rule in rules.iter().filter(|rule| rule.may_apply_to(block)) {
            let (name, why) = (code(block.labels.join(".")), rule.why.trim());
            let message = format!("{name} may need a rewrite that was not made, because {reason}. {why}");
            findings.push(by_hand(file.place(&block.span), rule, message));
        }
    }
    findings
}

fn left_in_generated(tree: &ModuleTree, provider: &Address, rules: &[&Rule], series: &Version) -> Vec<Finding> {
    let mut findings = Vec::new();
    for generated in tree.root.generated() {
        let requirements = Requirements::read(generated.file().as_slice());
        let is_declared = requirements.of(provider).any(|requirement| requirement.entry.is_some());
        if is_declared && tree.constraint.range().reaches_below(series) {
            let message = format!("This `generate` block still allows {provider} below {series}.");
            let remedy = format!("Raise it to {} once all its units have moved.", code(format!(">= {series}")));
            findings.push(generated.place().note(Builtin::Outdated, message, remedy));
        }
        let blocks = generated.file().into_iter().flat_map(File::provider_users);
        for block in blocks.filter(|block| requirements.provider_of(block) == Some(provider)) {
            for rule in rules.iter().filter(|rule| rule.must_fix_syntax_of(block)) {
                let message = format!("This `generate` block needs a rewrite. {}", rule.why.trim());
                findings.push(by_hand(generated.place(), rule, message));
            }
        }
        let may_use_it = generated.text.starts_with(UNKNOWN_TEXT) || mentions(&generated.text, provider);
        if may_use_it && !(generated.is_parsed_whole && generated.file().is_some_and(only_declares)) {
            let message = format!(
                "This `generate` block may use {provider}. Rules do not edit it, and the proof runs without it."
            );
            let finding = generated.place().finding(Builtin::Unreadable.id(), Outcome::Review, message);
            findings.push(finding.with_remedy("Check it against the provider's upgrade guide."));
        }
    }
    findings
}

fn by_hand(place: Place, rule: &Rule, message: String) -> Finding {
    let remedy = format!("Change it by hand; {} has an example.", code(format!("regrade rules explain {}", rule.id)));
    place.finding(&rule.id, Outcome::Manual, message).with_remedy(remedy)
}

fn mentions(text: &str, provider: &Address) -> bool {
    ['"', '_'].iter().any(|next| text.contains(&format!("{}{next}", provider.name)))
}

fn only_declares(file: File) -> bool {
    file.document.body.items.iter().all(|item| item.name() == "terraform")
}
