//! Writes Terraform 0.11 code as modern code with the same values.
//!
//! To 0.11, everything that is stored is a string, and an unquoted `true` is `"1"`. Modern code keeps types. Most uses
//! cannot tell, so values stay as they were written. A use that can tell asks for the literal behind it to be quoted,
//! in whichever module or variable file that stands, and the code is written again until no use asks for more.

mod blocks;
mod coercion;
mod comments;
mod declarations;
mod dynamic;
mod functions;
mod lifecycle;
mod literals;
mod operators;
mod references;
mod strings;
mod value;
mod variables;
mod variants;

use std::cell::{Cell, RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use value::{Site, Value};

use super::Knowledge;
use crate::codebase::{Codebase, Fields, File, Module, equal_range, load_order};
use crate::finding::{Finding, Outcome, code};
use crate::hcl::Span;
use crate::hcl::legacy::{Member, Node};

pub const RULE: &str = "terraform/from-0-11";
/// The first release that reads a provider's `source`, so that one code can take a state through 0.12 and 0.13.
pub const REQUIRED_VERSION: &str = ">= 0.12.26";

#[derive(Default)]
pub struct Conversion {
    /// By path; one for each module that the file is part of.
    pub texts: BTreeMap<String, BTreeSet<String>>,
    /// With the module that each is about.
    pub findings: BTreeSet<(String, Finding)>,
    /// The modules with something that 0.12 refuses.
    pub proven_old: BTreeSet<String>,
    /// Code that both languages accept, and read differently.
    pub differences: BTreeSet<(String, Finding)>,
}

/// In `codebase`, the files of `dirs` and their variable files are parsed as 0.11.
pub fn convert(codebase: &Codebase, dirs: &BTreeSet<String>, knowledge: &Knowledge) -> Conversion {
    let (settled, round, fields) = Default::default();
    let mut converter = Converter { dirs, knowledge, declared: declared(codebase, dirs), settled, round, fields };
    loop {
        for module in codebase.modules_in(dirs) {
            for file in module.files().chain(variable_files(module)) {
                let text = Scope::new(&converter, module, file).whole_file();
                converter.round.result.borrow_mut().texts.entry(file.path.to_owned()).or_default().insert(text);
            }
        }
        let Round { needs, result, .. } = std::mem::take(&mut converter.round);
        if !converter.settled.absorb(needs.into_inner()) {
            return result.into_inner();
        }
    }
}

struct Converter<'a> {
    dirs: &'a BTreeSet<String>,
    knowledge: &'a Knowledge<'a>,
    /// By module, its top-level blocks, sorted by kind and labels.
    declared: HashMap<&'a str, Vec<(File<'a>, &'a Member)>>,
    /// What the rounds so far have asked for.
    settled: Needs,
    round: Round,
    /// By the kind and the type of a block, with a dot between.
    fields: RefCell<HashMap<String, Option<Rc<Fields>>>>,
}

#[derive(Default)]
struct Round {
    needs: RefCell<Needs>,
    result: RefCell<Conversion>,
    /// The value of each variable, local and output by module and address, and whether it holds a secret.
    named: RefCell<HashMap<(String, String), (Value, bool)>>,
    depth: Cell<usize>,
    saw_secret: Cell<bool>,
}

#[derive(Default)]
struct Needs {
    quoted: BTreeSet<Site>,
    /// Arithmetic whose result is read as text, where a zero must have no sign.
    unsigned: BTreeSet<Site>,
    /// Locals, by module and name, that are read as values, and those whose variants are written out as blocks.
    read: BTreeSet<(String, String)>,
    inlined: BTreeSet<(String, String)>,
}

impl Needs {
    /// Whether anything was new.
    fn absorb(&mut self, other: Self) -> bool {
        let size = |needs: &Self| needs.quoted.len() + needs.unsigned.len() + needs.read.len() + needs.inlined.len();
        let before = size(self);
        self.quoted.extend(other.quoted);
        self.unsigned.extend(other.unsigned);
        self.read.extend(other.read);
        self.inlined.extend(other.inlined);
        size(self) > before
    }
}

/// Where a piece of code stands.
#[derive(Clone, Copy)]
struct Scope<'a> {
    converter: &'a Converter<'a>,
    module: Module<'a>,
    file: File<'a>,
    /// The resource or data source around it.
    owner: Option<&'a Member>,
    /// Nothing is interpolated, and no function can be called.
    is_constant: bool,
}

impl<'a> Scope<'a> {
    fn new(converter: &'a Converter<'a>, module: Module<'a>, file: File<'a>) -> Self {
        Self { converter, module, file, owner: None, is_constant: false }
    }

    fn constant(self) -> Self {
        Self { is_constant: true, ..self }
    }

    fn source(self, span: &Span) -> &'a str {
        self.file.source(span)
    }

    /// The source, marked as code.
    fn shown(self, span: &Span) -> String {
        code(self.source(span).lines().next().unwrap_or_default().trim_end_matches([' ', '{']))
    }

    /// The top-level blocks of one kind in `module` that have just these labels, each with its own scope.
    fn declared_in(
        self,
        module: Module<'a>,
        kind: &str,
        labels: &[&str],
    ) -> impl Iterator<Item = (Self, &'a Member)> + use<'a> {
        let all = self.converter.declared.get(module.dir).map_or(&[][..], Vec::as_slice);
        let found = equal_range(all, |(_, block)| header(block).cmp([kind].into_iter().chain(labels.iter().copied())));
        found.iter().map(move |(file, block)| (Self::new(self.converter, module, *file), *block))
    }

    fn report(self, span: &Span, outcome: Outcome, message: String, remedy: Option<&str>) -> (String, Finding) {
        let finding =
            Finding { remedy: remedy.map(str::to_owned), ..self.file.place(span).finding(RULE, outcome, message) };
        let entry = (self.module.dir.to_owned(), finding);
        self.converter.round.result.borrow_mut().findings.insert(entry.clone());
        entry
    }

    /// Reports an edit without which the code would stay valid, and have another value.
    fn differs(self, span: &Span, message: impl Into<String>) {
        let entry = self.report(span, Outcome::Rewritten, message.into(), None);
        self.converter.round.result.borrow_mut().differences.insert(entry);
    }

    fn rewrote(self, span: &Span, message: String) {
        self.report(span, Outcome::Rewritten, message, None);
    }

    fn review(self, span: &Span, message: String, remedy: &str) {
        self.report(span, Outcome::Review, message, Some(remedy));
    }

    fn manual(self, span: &Span, message: String, remedy: &str) {
        self.report(span, Outcome::Manual, message, Some(remedy));
    }

    fn needs(self) -> RefMut<'a, Needs> {
        self.converter.round.needs.borrow_mut()
    }

    fn note_only_0_11_accepts_this(self) {
        self.converter.round.result.borrow_mut().proven_old.insert(self.module.dir.to_owned());
    }
}

/// Of `dirs` and the modules that they call.
fn declared<'a>(codebase: &'a Codebase, dirs: &BTreeSet<String>) -> HashMap<&'a str, Vec<(File<'a>, &'a Member)>> {
    let mut declared = HashMap::new();
    for module in codebase.modules_in(dirs).flat_map(Module::tree) {
        declared.entry(module.dir).or_insert_with(|| {
            let mut blocks: Vec<(File, &Member)> =
                module.files().flat_map(|file| members(file).iter().map(move |block| (file, block))).collect();
            blocks.sort_by(|(_, a), (_, b)| header(a).cmp(header(b)));
            blocks
        });
    }
    declared
}

fn header(block: &Member) -> impl Iterator<Item = &str> {
    [&block.key].into_iter().chain(&block.labels).map(|key| key.name.as_str())
}

fn members(file: File<'_>) -> &[Member] {
    file.document.legacy.as_ref().map_or(&[], Node::members)
}

/// Those that Terraform loads by itself come first, in its order.
fn variable_files(module: Module<'_>) -> Vec<File<'_>> {
    let files = module.outline.variable_files.iter().filter_map(|path| module.codebase.file(path));
    let mut files: Vec<File> = files.filter(|file| file.document.is_legacy()).collect();
    files.sort_by_key(|file| load_order(module.dir, file.path).unwrap_or(u8::MAX));
    files
}
