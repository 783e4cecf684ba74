//! One pack's rules, run once over one module.

use std::collections::{BTreeMap, BTreeSet};

use super::pack::{Conversion, Operation, Presence, Rule, Shape, Subject};
use super::reads::through_blocks;
use super::{advise, convert, keyed, numbering, order, remove, rename, unwrap};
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
    /// Values that went out of sight, by file and offset, so that a rule reports each once.
    pub escapes: BTreeSet<(&'a str, usize)>,
    rule: Option<&'a Rule>,
}

impl<'a> Pass<'a> {
    pub fn run(module: Module<'a>, provider: &'a Address, rules: &[&'a Rule], era: Era) -> Self {
        let mut pass = Self {
            module,
            provider,
            era,
            saw_new_shape: false,
            findings: Vec::new(),
            edited: BTreeMap::new(),
            escapes: BTreeSet::new(),
            rule: None,
        };
        // References come first: the text that holds them may then move, and takes their edits along.
        pass.for_each_operation(rules, Self::mend_references);
        pass.for_each_operation(rules, Self::reshape);
        pass
    }

    pub fn has_edits(&self) -> bool {
        self.edited.values().any(|edits| !edits.is_empty())
    }

    pub fn edits(&mut self, file: File<'a>) -> &mut Edits {
        self.edited.entry(file.path).or_default()
    }

    pub fn rewrote(&mut self, place: Place, message: String, risk: Option<String>) {
        let remedy = risk.or_else(|| self.rule?.risk.clone());
        let outcome = if remedy.is_some() { Outcome::Review } else { Outcome::Rewritten };
        self.findings
            .push(Finding { remedy, ..place.finding(self.rule.map_or("", |rule| &rule.id), outcome, message) });
    }

    pub fn advise(&mut self, place: Place, outcome: Outcome, message: String, remedy: impl Into<String>) {
        self.findings.push(place.finding(self.rule.map_or("", |rule| &rule.id), outcome, message).with_remedy(remedy));
    }

    fn for_each_operation(&mut self, rules: &[&'a Rule], run: fn(&mut Self, &Subject, &Operation)) {
        for rule in rules {
            self.rule = Some(rule);
            self.escapes.clear();
            for subject in &rule.subjects {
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
            Operation::Remove(_) | Operation::FreezeOrder(_) | Operation::NumberKeys(_) => {}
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

    fn reshape(&mut self, subject: &Subject, operation: &Operation) {
        for (file, block) in subject.blocks(self.module, self.provider) {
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
