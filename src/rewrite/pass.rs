//! One pack's rules, run once over one module.

use std::collections::BTreeMap;

use super::pack::{Conversion, Operation, Rule, Shape, Subject};
use super::{advise, convert, remove, unwrap};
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

pub struct Pass<'a> {
    pub module: Module<'a>,
    pub provider: &'a Address,
    pub era: Era,
    pub saw_new_shape: bool,
    pub findings: Vec<Finding>,
    pub edited: BTreeMap<&'a str, Edits>,
    rule: &'a Rule,
}

impl<'a> Pass<'a> {
    pub fn run(module: Module<'a>, provider: &'a Address, rules: &[&'a Rule], era: Era) -> Option<Self> {
        let mut pass = Self {
            module,
            provider,
            era,
            saw_new_shape: false,
            findings: Vec::new(),
            edited: BTreeMap::new(),
            rule: rules.first()?,
        };
        // References come first: the text that holds them may then move, and takes their edits along.
        pass.for_each_operation(rules, Self::mend_references);
        pass.for_each_operation(rules, Self::reshape);
        Some(pass)
    }

    pub fn edits(&mut self, file: File<'a>) -> &mut Edits {
        self.edited.entry(file.path).or_default()
    }

    pub fn rewrote(&mut self, place: Place, message: String, risk: Option<String>) {
        let remedy = risk.or_else(|| self.rule.risk.clone());
        let outcome = if remedy.is_some() { Outcome::Review } else { Outcome::Rewritten };
        self.findings.push(Finding { remedy, ..place.finding(&self.rule.id, outcome, message) });
    }

    pub fn advise(&mut self, place: Place, outcome: Outcome, message: String, remedy: impl Into<String>) {
        self.findings.push(place.finding(&self.rule.id, outcome, message).with_remedy(remedy));
    }

    fn for_each_operation(&mut self, rules: &[&'a Rule], run: fn(&mut Self, &Subject, &Operation)) {
        for rule in rules {
            self.rule = rule;
            for subject in &rule.subjects {
                rule.operations.iter().for_each(|operation| run(self, subject, operation));
            }
        }
    }

    fn mend_references(&mut self, subject: &Subject, operation: &Operation) {
        match operation {
            Operation::Convert(conversion) => self.mend_converted(subject, conversion, Vec::new()),
            Operation::Unwrap(value) => unwrap::mend(self, subject, &value.path, value.presence),
            Operation::Advise(advice) => advise::advise(self, subject, advice),
            Operation::Remove(_) => {}
        }
    }

    fn mend_converted(&mut self, subject: &Subject, conversion: &Conversion, mut path: Vec<String>) {
        path.push(conversion.block.clone());
        if conversion.shape == Shape::Object && !matches!(subject, Subject::Provider) {
            unwrap::mend(self, subject, &path, conversion.presence);
        }
        path.push("*".to_owned());
        conversion.nested.iter().for_each(|nested| self.mend_converted(subject, nested, path.clone()));
    }

    fn reshape(&mut self, subject: &Subject, operation: &Operation) {
        for (file, block) in subject.blocks(self.module, self.provider) {
            match operation {
                Operation::Convert(conversion) => convert::convert(self, file, block, conversion),
                Operation::Remove(names) => remove::remove(self, file, block, names),
                Operation::Unwrap(_) | Operation::Advise(_) => {}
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

    /// The blocks of this type that belong to `provider`, whatever the module calls it.
    pub fn blocks<'a>(&self, module: Module<'a>, provider: &Address) -> Vec<(File<'a>, &'a Block)> {
        let blocks = module.files().flat_map(|file| file.provider_users().map(move |block| (file, block)));
        let mut blocks: Vec<(File, &Block)> = blocks.filter(|(_, block)| self.matches_type(block)).collect();
        if !blocks.is_empty() {
            let requirements = module.requirements();
            blocks.retain(|(_, block)| requirements.provider_of(block) == Some(provider));
        }
        blocks
    }
}

/// How people refer to a block, marked as code.
pub fn address(block: &Block) -> String {
    let labels = block.labels.join(".");
    code(if block.kind == "resource" { labels } else { format!("{}.{labels}", block.kind) })
}
