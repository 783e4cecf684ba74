//! Code that rules do not edit: JSON, test files, and what Terragrunt generates.

use semver::Version;

use super::provider::ProviderUpgrade;
use super::stacks::Stack;
use crate::codebase::{File, Generated, Module, Requirements, Series, is_json};
use crate::finding::{Builtin, Finding, Outcome, Place, code};
use crate::hcl::{Block, Document};
use crate::rewrite::{Operation, Rule, Stage};

const BY_HAND: &str = "Make the same changes in it by hand.";

impl ProviderUpgrade<'_> {
    /// `is_rewritten` says whether rules changed any of the stack's other code.
    pub(super) fn left_unedited(&self, stack: &Stack, target: &Version, is_rewritten: bool) -> Vec<Finding> {
        let (provider, is_breaking) =
            (self.provider, is_rewritten || stack.range().reaches_below(&Series::of(target).0));
        let mention = |text: &str| {
            text.lines().position(|line| {
                [format!("{}\"", provider.name), format!("{}_", provider.name)].iter().any(|name| line.contains(name))
            })
        };
        let mut findings = Vec::new();
        for module in stack.modules.iter().filter(|module| !module.outline.unread.is_empty()) {
            findings.extend(self.rules_due_in_json(*module, stack, target));
            for (path, text) in
                module.outline.unread.iter().filter(|(path, _)| if is_json(path) { is_breaking } else { is_rewritten })
            {
                let only_declares = module.json_files().any(|file| file.path == path && only_declares(file));
                if let Some(index) = mention(text)
                    .filter(|_| !only_declares && findings.iter().all(|known: &Finding| known.file != *path))
                {
                    let message = format!("This file mentions {provider}, and is of a kind that rules do not edit.");
                    findings.push(Place::line(path, index + 1).manual(Builtin::Unreadable, message, BY_HAND));
                }
            }
        }
        for generated in generated(stack).iter().filter(|generated| is_breaking && mention(&generated.text).is_some()) {
            let message = format!(
                "This `generate` block mentions {provider}. Rules do not edit it, and the proof runs without it."
            );
            let place = Place::line(&generated.path, generated.line);
            findings.push(
                place
                    .finding(Builtin::Unreadable.id(), Outcome::Review, message)
                    .with_remedy("Check it against the provider's upgrade guide."),
            );
        }
        findings
    }

    /// A `generate` block whose constraint on the provider excludes `target`, or may.
    pub(super) fn generated_limit(&self, stack: &Stack, target: &Version) -> Option<Place> {
        let may_exclude = |generated: &&Generated| match Document::parse(&generated.text) {
            Ok(document) => {
                let requirements = Requirements::read(&[File { path: &generated.path, document: &document }]);
                let mut own = requirements.of(self.provider);
                own.any(|requirement| requirement.is_garbled) || !requirements.constraint(self.provider).allows(target)
            }
            Err(_) => generated.text.contains(&self.provider.name) && generated.text.contains("required_providers"),
        };
        generated(stack).iter().find(may_exclude).map(|generated| Place::line(&generated.path, generated.line))
    }

    fn rules_due_in_json(&self, module: Module, stack: &Stack, target: &Version) -> Vec<Finding> {
        let crossed =
            self.packs.iter().filter(|pack| pack.since <= *target && stack.range().reaches_below(&pack.since));
        let rules: Vec<&Rule> =
            crossed.flat_map(|pack| self.rules_of(pack, target, |stage| stage == Stage::Required)).collect();
        let mut findings = Vec::new();
        for file in module.json_files() {
            let requirements = module.requirements();
            for block in file.provider_users().filter(|block| requirements.provider_of(block) == Some(self.provider)) {
                for rule in rules.iter().filter(|rule| concerns(rule, block)) {
                    let message = format!(
                        "{} may need this rewrite, which regrade does not make in JSON. {}",
                        code(block.labels.join(".")),
                        rule.why.trim()
                    );
                    let remedy = format!(
                        "Change it by hand; {} has an example.",
                        code(format!("regrade rules explain {}", rule.id))
                    );
                    findings
                        .push(file.place(&block.span).finding(&rule.id, Outcome::Manual, message).with_remedy(remedy));
                }
            }
        }
        findings
    }
}

fn generated<'a>(stack: &Stack<'a>) -> &'a [Generated] {
    stack.top.outline.unit.as_ref().map_or(&[], |unit| &unit.generated)
}

fn only_declares(file: File) -> bool {
    file.document.body.items.iter().all(|item| item.name() == "terraform")
}

/// By the block's type, and by its arguments where the rule is about one.
fn concerns(rule: &Rule, block: &Block) -> bool {
    let has = |name: &String| block.body.value(name).or_else(|| block.body.value("dynamic")?.member(name)).is_some();
    let may_apply = |operation: &Operation| match operation {
        Operation::Convert(within, conversion) => has(within.first().unwrap_or(&conversion.block)),
        Operation::Rename(rename) => rename.path.first().is_none_or(has),
        Operation::Unwrap(unwrap) => unwrap.path.first().is_none_or(has),
        Operation::Fill(fill) => has(&fill.path[0]) == (fill.path.len() > 1),
        Operation::Redirect(_) | Operation::ChangeType(_) | Operation::Respell(_) => false,
        Operation::Advise(advice) if !advice.declared && advice.unset.is_empty() => {
            advice.set.iter().any(|path| has(&path[0]))
        }
        _ => operation.paths().is_empty() || operation.paths().iter().any(|path| has(&path[0])),
    };
    rule.subjects.iter().any(|subject| subject.matches_type(block)) && rule.operations.iter().any(may_apply)
}
