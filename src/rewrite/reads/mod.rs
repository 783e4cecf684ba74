//! Finds the expressions that read one attribute of one resource type, however the resource got there: through
//! indexes, splats, locals, loop variables, `each`, `self` or a local module's output.

mod walk;

use std::collections::BTreeSet;

use walk::Search;

use super::pack::Subject;
use crate::codebase::{Address, File, Module, Statement};
use crate::hcl::{Expr, Span, Step};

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
}

#[derive(Default)]
pub struct Reads<'a> {
    pub reads: Vec<Read<'a>>,
    /// Where a value that holds the attribute goes out of sight.
    pub escapes: Vec<(File<'a>, &'a Expr)>,
}

/// In `path`, `*` stands for each element of a collection.
pub fn find<'a>(module: Module<'a>, provider: &Address, subject: &Subject, path: &[String]) -> Reads<'a> {
    find_of(module, provider, subject, path, None)
}

/// As [`find`], for a caller that does not mind where the value goes out of sight.
pub fn readers<'a>(module: Module<'a>, provider: &Address, subject: &Subject, path: &[String]) -> Vec<Read<'a>> {
    if may_be_read(module, path) { find(module, provider, subject, path).reads } else { Vec::new() }
}

/// A reader spells the path's last name out, wherever the value came from.
pub fn may_be_read(module: Module, path: &[String]) -> bool {
    path.iter().rfind(|name| *name != "*").is_none_or(|name| module.mentions().has_word(name))
}

/// `only` narrows it to one resource, by its module's folder and its name.
pub fn find_of<'a>(
    module: Module<'a>,
    provider: &Address,
    subject: &Subject,
    path: &[String],
    only: Option<(&str, &str)>,
) -> Reads<'a> {
    Search::new(provider, subject, path, only).run(module, candidates(module, subject, only))
}

/// The statements that name the subject, a call that may hand it up, or a local that is such a statement itself.
fn candidates<'a>(module: Module<'a>, subject: &Subject, only: Option<(&str, &str)>) -> Vec<(File<'a>, Statement<'a>)> {
    if matches!(subject, Subject::Provider | Subject::Call(_)) {
        return module.mentions().statements.clone();
    }
    let leads_to_it = |call: &&String| {
        module.callee(call).is_some_and(|callee| callee.tree().into_iter().any(|it| subject.is_in(it)))
    };
    let calls: Vec<&String> = match only.and_then(|(dir, _)| module.codebase.module(dir)) {
        Some(home) => home.lineage().into_iter().flat_map(|callee| callee.called_as(module.dir)).collect(),
        None => module.outline.calls.keys().filter(leads_to_it).collect(),
    };
    if calls.is_empty() && !subject.is_in(module) {
        return Vec::new();
    }
    let (mentions, (kind, of_type)) = (module.mentions(), subject.key());
    let mut pending: Vec<usize> = mentions.of(kind, of_type, only.map(|(_, name)| name)).collect();
    pending.extend(calls.iter().flat_map(|call| mentions.of("module", "", Some(call))));
    let mut positions = BTreeSet::new();
    while let Some(position) = pending.pop() {
        if let (true, (_, Statement::Local(local))) = (positions.insert(position), mentions.statements[position]) {
            pending.extend(mentions.of("locals", "", Some(&local.name)));
        }
    }
    positions.into_iter().map(|position| mentions.statements[position]).collect()
}

impl Read<'_> {
    /// The text that reads the attribute `to` in this one's place.
    pub fn renamed(&self, to: &str) -> String {
        match self.file.document.source(&self.name).as_bytes() {
            [b'.', ..] => format!(".{to}"),
            [b'[', ..] => format!("[\"{to}\"]"),
            [b'"', ..] => format!("\"{to}\""),
            _ => to.to_owned(),
        }
    }

    /// An entry of `replace_triggered_by` is about when the value changes, not about what it is.
    pub fn is_trigger(&self) -> bool {
        let lifecycles = self
            .file
            .document
            .body
            .block_at(self.expr.span.start)
            .into_iter()
            .flat_map(|block| block.body.blocks_of("lifecycle"));
        lifecycles
            .filter_map(|block| block.body.value("replace_triggered_by"))
            .any(|list| list.span.contains(&self.expr.span.start))
    }

    /// The reference, marked as code.
    pub fn shown(&self) -> String {
        crate::finding::code(self.file.document.source(&self.expr.span))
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
