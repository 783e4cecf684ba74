//! What an operation works with: one module, the release and the rule at hand, and the edits and findings so far.

use std::collections::BTreeSet;

use semver::Version;

use super::blocks::address;
use super::imports::Adoption;
use super::rule_info::{RuleInfo, Stage};
use crate::codebase::{Address, File, Module, Range};
use crate::finding::{Outcome, Place, agreeing};
use crate::hcl::{Block, Edits, Expr, Span};
use crate::rewrite::edit::Changes;
use crate::rewrite::references::{Read, Reads, Relabels, Subject, reads};
use crate::rewrite::template::{Scope, mapped};

/// Which side of the pack's release the module was written for. It matters to code that is valid on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenFor {
    Old,
    Unknown,
    New,
}

/// A pack's release, and the version that the upgrade ends on.
#[derive(Clone, Copy)]
pub struct Release<'a> {
    /// The provider whose blocks the rules are run on.
    pub provider: &'a Address,
    /// The pack's provider, also in a pass for a companion.
    pub publisher: &'a Address,
    pub since: &'a Version,
    pub target: &'a Version,
}

pub struct Pass<'a> {
    pub module: Module<'a>,
    pub provider: &'a Address,
    pub release: Release<'a>,
    pub rule: RuleInfo<'a>,
    pub written_for: WrittenFor,
    /// The releases that the lock file or the constraints leave.
    pub in_use: Range,
    /// Whether the code has something that earlier releases refuse.
    pub saw_new_shape: bool,
    /// Whether the code has something that the release refuses.
    pub saw_old_shape: bool,
    pub changes: Changes<'a>,
    /// Values that went out of sight, by file and offset, so that a rule reports each once.
    pub escapes: BTreeSet<(&'a str, usize)>,
    /// The addresses of the blocks that it has added.
    pub added: BTreeSet<String>,
    /// The imports, and the references to new types, that follow once its edits are made.
    pub adoptions: Vec<Adoption>,
    pub relabels: Relabels,
    /// Whether it has come upon nothing that its rules are about, so that `written_for` made no difference.
    pub is_idle: bool,
    /// The rules that may edit nothing here, since they need a person somewhere.
    pub barred: Vec<String>,
    /// An object inside a call's input, which then stands in for the call.
    pub object: Option<(File<'a>, &'a Block)>,
}

impl<'a> Pass<'a> {
    pub fn new(module: Module<'a>, release: Release<'a>, written_for: WrittenFor) -> Self {
        Self {
            module,
            provider: release.provider,
            release,
            rule: RuleInfo::default(),
            written_for,
            in_use: Range::ANY,
            saw_new_shape: false,
            saw_old_shape: false,
            changes: Changes::new(module, ""),
            escapes: BTreeSet::new(),
            added: BTreeSet::new(),
            adoptions: Vec::new(),
            relabels: Relabels::default(),
            is_idle: true,
            barred: Vec::new(),
            object: None,
        }
    }

    /// What is reported from here on is this rule's.
    pub fn begin(&mut self, rule: RuleInfo<'a>) {
        (self.rule, self.changes.rule) = (rule, rule.id);
        self.escapes.clear();
    }

    pub fn is_new_code(&self) -> bool {
        self.written_for == WrittenFor::New
    }

    pub fn is_clean_up(&self) -> bool {
        self.rule.stage == Stage::Cleanup
    }

    pub fn blocks(&self, subject: &Subject) -> Vec<(File<'a>, &'a Block)> {
        self.object.map_or_else(|| subject.blocks(self.module, self.provider), |object| vec![object])
    }

    pub fn readers(&self, subject: &Subject, route: &[String]) -> Vec<Read<'a>> {
        reads::readers(self.module, self.provider, subject, route)
    }

    /// The readers, and also where the value goes out of sight.
    pub fn trace(&self, subject: &Subject, route: &[String]) -> Reads<'a> {
        reads::find(self.module, self.provider, subject, route)
    }

    pub fn edits(&mut self, file: File) -> &mut Edits {
        self.changes.edits(file)
    }

    /// `mapping` is an expression in which `old` is the value.
    pub fn map_value(&mut self, file: File, value: &Expr, mapping: &str) {
        let written = self.edits(file).take(file.document, &value.span);
        let text = mapped(self.module, file, mapping, value, &written);
        self.edits(file).replace(value.span.clone(), text);
    }

    pub fn cut(&mut self, file: File, extents: &[Span]) {
        for extent in extents {
            self.edits(file).delete(file.document, extent);
        }
    }

    /// Adds top-level blocks below `block`.
    pub fn add_after(&mut self, file: File, block: &Block, text: &str) {
        let text = format!("\n\n{text}").replace('\n', file.document.newline());
        self.edits(file).insert(file.document.with_comments(&block.span).end, &text);
    }

    /// Adds a data source below `block`, unless this pass has added it already.
    pub fn add_once(&mut self, file: File, block: &Block, address: &str, text: &str) {
        if self.added.insert(address.to_owned()) {
            self.add_after(file, block, text);
        }
    }

    /// Adds the data sources that `written` reads, and returns its risks.
    pub fn provide_for(&mut self, scope: &Scope, written: &str) -> Vec<String> {
        for (address, text) in scope.needs.blocks(written) {
            self.add_once(scope.file, scope.top, &address, &text);
        }
        scope.needs.risks(written)
    }

    /// Reports an edit. A risk, its own or the rule's, makes it a matter for review.
    pub fn rewrote(&mut self, place: Place, message: String, risks: impl IntoIterator<Item = String>) {
        self.saw_old_shape |= !self.is_clean_up();
        let remedy = risks.into_iter().chain(self.rule.risk.map(str::to_owned)).reduce(|all, it| all + " " + &it);
        let outcome = if remedy.is_some() { Outcome::Review } else { Outcome::Rewritten };
        self.changes.report(place, outcome, message, remedy.as_deref());
    }

    pub fn advise(&mut self, place: Place, outcome: Outcome, message: String, remedy: impl Into<String>) {
        self.changes.report(place, outcome, message, Some(&remedy.into()));
    }

    pub fn manual(&mut self, place: Place, message: String, remedy: impl Into<String>) {
        self.advise(place, Outcome::Manual, message, remedy);
    }

    /// Reports that `what`, in `owner`, is left to a person.
    pub fn decline(&mut self, place: Place, owner: &Block, what: &str, problem: &str, remedy: String) {
        let stays = agreeing(what, "stays as it is", "stay as they are");
        self.manual(place, format!("{}: {what} {stays}, because {problem}.", address(owner)), remedy);
    }

    /// A message that names only the code, followed by what the release changed.
    pub fn explained(&self, message: &str) -> String {
        format!("{message} {}", self.rule.why).trim_end().to_owned()
    }

    /// Adds the warning of the rule's `effect`. A harmful one turns a note into a `manual` finding.
    pub fn warn(&mut self, place: Place, outcome: Outcome, message: String, remedy: impl Into<String>) {
        let effect = self.rule.effect.unwrap_or_default();
        let message = match effect.warning() {
            Some(warning) => format!("{message} {warning}"),
            None => message,
        };
        self.advise(place, outcome.min(effect.outcome()), message, remedy);
    }

    /// For code that is valid on both sides, where the version in use is not known.
    pub fn unsure(&mut self, place: Place, change: String, remedy: &str) {
        let outcome = if self.rule.risk.is_some() { Outcome::Manual } else { Outcome::Note };
        let remedy = format!("That matters if it still runs on a release before {}. {remedy}", self.release.since);
        self.warn(place, outcome, format!("{change}, and nothing shows which version is in use."), remedy);
    }

    /// The outcome for what is not rewritten. Under a clean-up rule, that still works.
    pub fn urgency(&self) -> Outcome {
        if self.is_clean_up() { Outcome::Note } else { Outcome::Manual }
    }

    /// What became of something that the rule is about, to follow its name.
    pub fn departure(&self) -> &'static str {
        if self.is_clean_up() { "is deprecated" } else { "is gone" }
    }

    pub fn report_lost_read(&mut self, read: &Read, remedy: &str) {
        let outcome = if read.is_ignore_entry { Outcome::Manual } else { self.urgency() };
        let message = format!("{} names something that {}.", read.shown(), self.departure());
        self.advise(read.place(), outcome, message, remedy);
    }
}
