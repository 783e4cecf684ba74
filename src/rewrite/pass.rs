//! One pack's rules, run once over one module.

use std::collections::BTreeSet;

use semver::Version;

use super::changes::Changes;
use super::pack::{Conversion, Operation, Presence, Rule, Shape, Stage, Subject};
use super::reads::through_blocks;
use super::{advise, convert, fill, first, keyed, nest, numbering, order, remove, rename, split, switch, unwrap};
use crate::codebase::{Address, File, Module};
use crate::finding::{Finding, Outcome, Place, code};
use crate::hcl::{Block, Edits};

/// Which side of the pack's release the module was written for. It matters to code that is valid on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Era {
    Old,
    Unsure,
    New,
}

/// A pack's release, and the version that the upgrade ends on.
#[derive(Clone, Copy)]
pub struct Release<'a> {
    /// The pack's provider, also in a pass for one of its sisters.
    pub publisher: &'a Address,
    pub since: &'a Version,
    pub target: &'a Version,
}

pub struct Pass<'a> {
    pub module: Module<'a>,
    pub provider: &'a Address,
    pub release: Release<'a>,
    pub era: Era,
    pub saw_new_shape: bool,
    pub changes: Changes<'a>,
    /// Values that went out of sight, by file and offset, so that a rule reports each once.
    pub escapes: BTreeSet<(&'a str, usize)>,
    rule: Option<&'a Rule>,
}

impl<'a> Pass<'a> {
    pub fn run(module: Module<'a>, provider: &'a Address, release: Release<'a>, rules: &[&'a Rule], era: Era) -> Self {
        let mut pass = Self::new(module, provider, release, era);
        // References come first: the text that holds them may then move, and takes their edits along.
        pass.for_each_operation(rules, Self::mend_references);
        pass.for_each_operation(rules, |pass, subject, operation| {
            if !operation.completes() {
                pass.edit_blocks(subject, operation);
            }
        });
        pass
    }

    /// The operations that [`Self::run`] leaves out.
    pub fn complete(
        module: Module<'a>,
        provider: &'a Address,
        release: Release<'a>,
        rules: &[&'a Rule],
        era: Era,
    ) -> Self {
        let mut pass = Self::new(module, provider, release, era);
        pass.for_each_operation(rules, |pass, subject, operation| {
            if operation.completes() {
                pass.edit_blocks(subject, operation);
            }
        });
        switch::switch(&mut pass, rules);
        pass
    }

    fn new(module: Module<'a>, provider: &'a Address, release: Release<'a>, era: Era) -> Self {
        let (changes, escapes) = (Changes::new(module, ""), BTreeSet::new());
        Self { module, provider, release, era, saw_new_shape: false, changes, escapes, rule: None }
    }

    /// What is reported from here on is this rule's.
    pub fn begin(&mut self, rule: &'a Rule) {
        (self.rule, self.changes.rule) = (Some(rule), &rule.id);
        self.escapes.clear();
    }

    pub fn edits(&mut self, file: File<'a>) -> &mut Edits {
        self.changes.edits(file)
    }

    pub fn rewrote(&mut self, place: Place, message: String, risk: Option<String>) {
        let remedy = risk.or_else(|| self.rule?.risk.clone());
        let outcome = if remedy.is_some() { Outcome::Review } else { Outcome::Rewritten };
        self.changes.report(place, outcome, message, remedy.as_deref());
    }

    pub fn advise(&mut self, place: Place, outcome: Outcome, message: String, remedy: impl Into<String>) {
        self.changes.report(place, outcome, message, Some(&remedy.into()));
    }

    fn for_each_operation(&mut self, rules: &[&'a Rule], run: fn(&mut Self, &Subject, &Operation)) {
        let modules = self.module.tree();
        let blocks = modules.iter().flat_map(|module| module.files()).flat_map(File::provider_users);
        let types: BTreeSet<&str> = blocks.filter_map(|block| block.labels.first()).map(String::as_str).collect();
        let is_in_reach = |subject: &Subject| match subject {
            Subject::Provider => true,
            Subject::Resource(name) | Subject::Data(name) => types.contains(name.as_str()),
        };
        for rule in rules {
            self.begin(rule);
            // These also look for a value that a caller may have passed in.
            let looks_further = rule
                .operations
                .iter()
                .any(|operation| matches!(operation, Operation::Convert(..) | Operation::Unwrap(_)));
            for subject in rule.subjects.iter().filter(|subject| looks_further || is_in_reach(subject)) {
                rule.operations.iter().for_each(|operation| run(self, subject, operation));
            }
        }
    }

    fn mend_references(&mut self, subject: &Subject, operation: &Operation) {
        match operation {
            Operation::Advise(advice) => advise::advise(self, subject, advice),
            _ if matches!(subject, Subject::Provider) => {}
            Operation::Convert(within, conversion) => {
                self.mend_converted(subject, within.clone(), through_blocks(within), conversion)
            }
            Operation::Unwrap(value) => unwrap::mend(self, subject, &value.path, value.presence),
            Operation::Rename(rename) => {
                let mut route = through_blocks(&rename.path);
                route.pop();
                rename::mend(self, subject, &route, &rename.to, rename.value.is_some());
            }
            Operation::Nest(nest) => nest::mend(self, subject, nest),
            Operation::Split(split) => split::mend(self, subject, split),
            Operation::Remove(_)
            | Operation::Fill(_)
            | Operation::Switch(_)
            | Operation::FreezeOrder(_)
            | Operation::NumberKeys(_) => {}
        }
    }

    /// `path` names the blocks around the converted one, and `route` is how references get inside them.
    fn mend_converted(
        &mut self,
        subject: &Subject,
        mut path: Vec<String>,
        mut route: Vec<String>,
        conversion: &Conversion,
    ) {
        path.push(conversion.block.clone());
        route.push(conversion.block.clone());
        let (era, is_renamed) = (self.era, conversion.attribute != conversion.block);
        // Whatever is reached through the old name has the old shape.
        if is_renamed {
            self.era = Era::Old;
        }
        match &conversion.shape {
            Shape::Map(key) => keyed::mend(self, subject, &path, &route, conversion, key),
            _ if is_renamed => rename::mend(self, subject, &route, &conversion.attribute, false),
            _ => {}
        }
        match conversion.shape {
            Shape::Object => unwrap::mend(self, subject, &route, conversion.presence),
            Shape::List if self.era != Era::New => convert::report_null_reads(self, subject, &path, &route),
            _ => {}
        }
        route.extend((conversion.presence != Presence::Unchanged).then(|| "*".to_owned()));
        conversion.nested.iter().for_each(|nested| self.mend_converted(subject, path.clone(), route.clone(), nested));
        self.era = era;
    }

    fn edit_blocks(&mut self, subject: &Subject, operation: &Operation) {
        for (file, block) in subject.blocks(self.module, self.provider) {
            let reported = self.changes.findings.len();
            advise::out_of_sight(self, file, block, operation);
            match operation {
                Operation::Convert(within, conversion) => {
                    block
                        .descend(within)
                        .into_iter()
                        .for_each(|holder| convert::convert(self, file, block, holder, conversion));
                }
                Operation::Rename(rename) => rename::rename(self, file, block, rename),
                Operation::Remove(removal) => remove::remove(self, file, block, removal),
                Operation::FreezeOrder(path) => order::freeze(self, file, block, path),
                Operation::NumberKeys(path) => numbering::number(self, file, block, path),
                Operation::Nest(nest) => nest::nest(self, file, block, nest),
                Operation::Fill(fill) => fill::fill(self, file, block, fill),
                Operation::Split(split) => split::split(self, file, block, split),
                Operation::Unwrap(_) | Operation::Switch(_) | Operation::Advise(_) => {}
            }
            if self.rule.is_some_and(|rule| rule.stage == Stage::First)
                && self.changes.findings[reported..].iter().any(Finding::is_edit)
            {
                first::mark(&mut self.changes, file, block, self.release.publisher, self.release.since);
            }
        }
    }
}

impl Subject {
    pub fn matches_type(&self, block: &Block) -> bool {
        match self {
            Self::Provider => block.kind == "provider",
            Self::Resource(name) => block.kind == "resource" && block.labels.first() == Some(name),
            Self::Data(name) => block.kind == "data" && block.labels.first() == Some(name),
        }
    }

    pub fn blocks<'a>(&self, module: Module<'a>, provider: &Address) -> Vec<(File<'a>, &'a Block)> {
        if !module.files().flat_map(File::provider_users).any(|block| self.matches_type(block)) {
            return Vec::new();
        }
        module.blocks_of(provider).into_iter().filter(|(_, block)| self.matches_type(block)).collect()
    }
}

/// How people refer to a block, marked as code.
pub fn address(block: &Block) -> String {
    let labels = block.labels.join(".");
    code(if block.kind == "resource" { labels } else { format!("{}.{labels}", block.kind) })
}
