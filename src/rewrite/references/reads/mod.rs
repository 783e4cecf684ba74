//! Finds the expressions that read one attribute of one resource type, however the resource got there: through
//! indexes, splats, functions, locals, loops, `each`, `self`, local modules' variables and outputs, or a template file.
//!
//! `walk` gives each expression a `Value`, which says where in it the attribute is. A value *escapes* where it goes
//! into something that cannot be followed, such as `jsonencode`. `test_files` has the names that only tests use.

mod conversion;
mod declaration;
mod functions;
mod inputs;
mod resolve;
mod test_files;
mod value;
mod walk;

use std::collections::BTreeSet;

pub use declaration::Declaration;
use value::Origin;
use walk::Search;

use super::Subject;
use crate::codebase::{Address, File, Module, Statement, is_test};
use crate::finding::{Place, code};
use crate::hcl::{Block, Expr, Span, Step, StepKind};

/// An expression that reaches the attribute.
pub struct Read<'a> {
    pub file: File<'a>,
    pub expr: &'a Expr,
    /// The attribute's own step, such as `.name`, or the bare name that starts an `ignore_changes` entry.
    pub name: Span,
    /// The steps that follow the attribute.
    pub after: &'a [Step],
    /// The splat, earlier in this expression, that makes it read many instances.
    pub splat: Option<&'a Step>,
    /// The expressions around it, innermost last.
    pub parents: Vec<&'a Expr>,
    /// An entry of `ignore_changes` names the attribute and has no value.
    pub is_ignore_entry: bool,
    /// So does a member of a variable's type. It is the last of its own `declarations`.
    pub is_declaration: bool,
    /// The types of variables that named the attribute on its way here.
    pub declarations: Vec<Declaration<'a>>,
    /// Why it must not be edited.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    Mixed,
    Merged,
    Returned,
    InTemplate,
}

#[derive(Default)]
pub struct Reads<'a> {
    pub reads: Vec<Read<'a>>,
    /// Where a value that holds the attribute cannot be followed further.
    pub escapes: Vec<(File<'a>, &'a Expr)>,
}

impl Reads<'_> {
    /// A template file may be rendered from several places, and counts once.
    fn extend(&mut self, other: Self) {
        for read in other.reads {
            let is_shared = read.is_declaration || read.file.document.is_template();
            if !is_shared || self.reads.iter().all(|known| !std::ptr::eq(known.expr, read.expr)) {
                self.reads.push(read);
            }
        }
        self.escapes.extend(other.escapes);
    }
}

/// Whether a caller may hand the module a block of this type, or a part of one.
pub fn is_handed(module: Module, subject: &Subject) -> bool {
    module.blocks("variable").next().is_some() && inputs::inputs(module).contains_key(subject.key().1)
}

/// In `path`, `*` stands for each element of a collection.
pub fn find<'a>(module: Module<'a>, provider: &Address, subject: &Subject, path: &[String]) -> Reads<'a> {
    find_of(module, provider, subject, path, None)
}

/// As [`find`], for a caller that needs no escapes.
pub fn readers<'a>(module: Module<'a>, provider: &Address, subject: &Subject, path: &[String]) -> Vec<Read<'a>> {
    if may_be_read(module, path) { find(module, provider, subject, path).reads } else { Vec::new() }
}

/// A reader spells the path's last name out, wherever the value came from.
pub fn may_be_read(module: Module, path: &[String]) -> bool {
    let is_in_template = |name: &str| module.outline.decoded.values().any(|text| text.contains(name));
    path.iter().rfind(|name| *name != "*").is_none_or(|name| module.mentions().has_word(name) || is_in_template(name))
}

/// `only` narrows it to one resource, by its module's folder and its name.
pub fn find_of<'a>(
    module: Module<'a>,
    provider: &Address,
    subject: &Subject,
    path: &[String],
    only: Option<(&str, &str)>,
) -> Reads<'a> {
    let search = Search { provider, subject, path, only, named: Default::default(), depth: 0, too_deep: None };
    search.run(module, candidates(module, subject, only))
}

/// The statements that name the subject, a call or a variable that may give it, or a local or a call that is such a
/// statement itself.
fn candidates<'a>(module: Module<'a>, subject: &Subject, only: Option<(&str, &str)>) -> Vec<(File<'a>, Statement<'a>)> {
    if matches!(subject, Subject::Provider | Subject::Call(_)) {
        return module.mentions().statements.clone();
    }
    let leads_to_it = |call: &&String| {
        module.callee(call).is_some_and(|callee| callee.tree().into_iter().any(|it| subject.is_in(it)))
    };
    let calls: Vec<&String> = match only.and_then(|(dir, _)| module.codebase.module(dir)) {
        Some(home) => home.with_all_callers().into_iter().flat_map(|callee| callee.called_as(module.dir)).collect(),
        None => module.outline.calls.keys().filter(leads_to_it).collect(),
    };
    let is_handed = is_handed(module, subject);
    if calls.is_empty() && !subject.is_in(module) && !is_handed {
        return Vec::new();
    }
    let (mentions, (kind, of_type)) = (module.mentions(), subject.key());
    let mut pending: Vec<usize> = mentions.of(kind, of_type, only.map(|(_, name)| name)).collect();
    pending.extend(calls.iter().flat_map(|call| mentions.of("module", "", Some(call))));
    if is_handed {
        for variable in &inputs::inputs(module)[of_type] {
            pending.extend(mentions.of("variable", "", Some(variable)));
        }
    }
    let mut positions = BTreeSet::new();
    while let Some(position) = pending.pop() {
        match mentions.statements[position].1 {
            _ if !positions.insert(position) => {}
            Statement::Local(local) => pending.extend(mentions.of("locals", "", Some(&local.name))),
            Statement::Block(block) if let ("module", [name]) = (block.kind.as_str(), &block.labels[..]) => {
                pending.extend(mentions.of("module", "", Some(name)));
            }
            Statement::Block(_) => {}
        }
    }
    // A test reaches it through outputs too, which name no type.
    positions.extend(mentions.in_tests.clone());
    positions.into_iter().map(|position| mentions.statements[position]).collect()
}

impl<'a> Read<'a> {
    fn new(file: File<'a>, expr: &'a Expr, name: Span, Origin { declarations, doubt }: Origin<'a>) -> Self {
        let (after, splat, parents, is_ignore_entry, is_declaration) = Default::default();
        Self { file, expr, name, after, splat, parents, is_ignore_entry, is_declaration, declarations, doubt }
    }

    pub fn place(&self) -> Place {
        self.file.place(&self.expr.span)
    }

    pub fn is_in_test(&self) -> bool {
        is_test(self.file.path)
    }

    /// The top-level block that it stands in.
    pub fn top_block(&self) -> Option<&'a Block> {
        self.file.document.body.block_at(self.expr.span.start)
    }

    /// Whether the next step picks one part of the attribute.
    pub fn is_indexed(&self) -> bool {
        self.after.first().is_some_and(|next| !next.is_splat())
    }

    pub fn is_in_legacy_splat(&self) -> bool {
        self.splat.is_some_and(|splat| splat.kind == StepKind::LegacySplat)
    }

    /// For a member of a variable's type, that member.
    pub fn declaration(&self) -> Option<Declaration<'a>> {
        if self.is_declaration { self.declarations.last().copied() } else { None }
    }

    /// Whether a variable has given the attribute a type of its own.
    pub fn is_converted(&self) -> bool {
        self.declarations.iter().any(|declaration| declaration.type_name() != "any")
    }

    /// Whether it starts from the subject's own address, where Terraform checks each name and no error is caught.
    pub fn is_strict(&self, subject: &Subject) -> bool {
        let (kind, of_type) = subject.key();
        self.expr.as_reference().is_some_and(|(root, _)| root == kind || root == of_type)
            && self.doubt.is_none()
            && !self.parents.iter().any(|parent| parent.is_call_to(&["try", "can"]))
    }

    /// The text that reads the attribute `to` in this one's place.
    pub fn renamed(&self, to: &str) -> String {
        match self.file.source(&self.name).as_bytes() {
            [b'.', ..] => format!(".{to}"),
            [b'[', ..] => format!("[\"{to}\"]"),
            [b'"', ..] => format!("\"{to}\""),
            _ => to.to_owned(),
        }
    }

    /// An entry of `replace_triggered_by` is about when the value changes, not about what it is.
    pub fn is_trigger(&self) -> bool {
        let Some(block) = self.top_block() else { return false };
        let mut lists = block.body.blocks_of("lifecycle").filter_map(|block| block.body.value("replace_triggered_by"));
        lists.any(|list| list.span.contains(&self.expr.span.start))
    }

    /// The reference, marked as code.
    pub fn shown(&self) -> String {
        let shown = self.file.shown(&self.expr.span);
        match self.top_block() {
            Some(variable) if self.is_declaration => {
                format!("{shown} in the type of {}", code(format!("var.{}", variable.labels.join("."))))
            }
            _ => shown,
        }
    }
}

impl Doubt {
    /// To follow "because".
    pub fn reason(self) -> &'static str {
        match self {
            Self::Mixed => "it may be given other values too",
            Self::Merged => "the resource was merged with other values",
            Self::Returned => "it comes through the type of a variable in a module that is called",
            Self::InTemplate => "regrade does not edit template files",
        }
    }
}

/// The route that references take into nested blocks, each of which is a list.
pub fn through_blocks(path: &[String]) -> Vec<String> {
    path.iter().flat_map(|name| [name.clone(), "*".to_owned()]).collect()
}

/// The route to the last name of `path`.
pub fn route(path: &[String]) -> Vec<String> {
    let mut route = through_blocks(path);
    route.pop();
    route
}
