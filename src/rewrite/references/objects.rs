//! Finds the objects that are written out inside a call's inputs, and shows each as a block, for operations to edit.

use crate::codebase::{File, Module};
use crate::hcl::{Attribute, Block, Body, Edits, Expr, ExprKind, Item, Step};
use crate::rewrite::references::configurations::MAX_DEPTH;

pub struct Object<'a> {
    pub file: File<'a>,
    /// Its labels are the call's name, and then the keys that lead to it. A key that is not known is `*`.
    pub block: Block,
    /// The other arguments of the `merge` that it is in, and how many of those come before it.
    pub merged_with: Vec<&'a Expr>,
    pub position: usize,
    /// Whether it is in a local, from which other code may read what is to be edited.
    pub is_shared: bool,
}

#[derive(Default)]
pub struct Objects<'a> {
    pub found: Vec<Object<'a>>,
    /// Expressions that may give more of them.
    pub hidden: Vec<(File<'a>, &'a Expr)>,
    /// The members that are to be edited. Other code may read any other.
    pub edited: Vec<String>,
}

#[derive(Clone)]
struct Search<'a, 'p> {
    module: Module<'a>,
    file: File<'a>,
    rest: Vec<&'p str>,
    labels: Vec<String>,
    /// How many of the first names in `rest` lead through a local, and so are no keys of the input.
    unlabelled: usize,
    merged: (Vec<&'a Expr>, usize),
    is_shared: bool,
    depth: usize,
}

impl<'a> Objects<'a> {
    /// `path` starts with an input. A `*` in it stands for each member of a map, or each element of a list.
    pub fn add_at(&mut self, module: Module<'a>, (file, call): (File<'a>, &'a Block), path: &'a [String]) {
        let Some((input, rest)) = path.split_first() else { return };
        let Some(value) = call.body.value(input) else { return };
        let (rest, labels) = (rest.iter().map(String::as_str).collect(), [&call.labels[..], &path[..1]].concat());
        self.visit(
            value,
            Search { module, file, rest, labels, unlabelled: 0, merged: (Vec::new(), 0), is_shared: false, depth: 0 },
        );
    }

    fn visit(&mut self, expr: &'a Expr, search: Search<'a, 'a>) {
        match (&expr.kind, search.rest.first().copied()) {
            (ExprKind::Null, _) => {}
            (ExprKind::Wrapped(inner), _) => self.visit(inner, search),
            (ExprKind::Conditional(parts), _) => {
                self.visit(&parts[1], search.clone());
                self.visit(&parts[2], search);
            }
            (ExprKind::Call(_, parts), _) if expr.is_call_to(&["merge", "concat", "tomap", "tolist"]) => {
                for (position, part) in parts.iter().enumerate() {
                    let mut inner = search.clone();
                    inner.merged.0.extend(parts.iter().filter(|other| !std::ptr::eq(*other, part)));
                    inner.merged.1 += position;
                    self.visit(part, inner);
                }
            }
            (ExprKind::Object(_), None) => match as_block(expr, search.labels) {
                Some(block) => {
                    let (merged_with, position) = search.merged;
                    self.found.push(Object {
                        file: search.file,
                        block,
                        merged_with,
                        position,
                        is_shared: search.is_shared,
                    });
                }
                None => self.hidden.push((search.file, expr)),
            },
            (ExprKind::Object(members), Some(wanted)) => {
                for (key, value) in members.iter().filter(|(key, _)| wanted == "*" || key_text(key) == Some(wanted)) {
                    self.visit(value, search.enter(key_text(key).unwrap_or("*")));
                }
            }
            (ExprKind::List(items), Some("*")) => {
                for (index, item) in items.iter().enumerate() {
                    // After another list in a `concat`, its position is not known.
                    self.visit(item, search.enter(&if search.merged.1 == 0 { index.to_string() } else { "*".into() }));
                }
            }
            (ExprKind::For(each), Some("*")) => self.visit(&each.value, search.enter("*")),
            // A value of another form holds no such object.
            (ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Template(_), _) => {}
            (ExprKind::List(_), _) => {}
            _ => match local(search.module, expr).filter(|_| search.depth < MAX_DEPTH) {
                Some((file, value, names)) => {
                    let is_shared = search.is_shared || self.has_other_reader(&search, expr, &names);
                    let (unlabelled, depth) = (search.unlabelled + names.len() - 1, search.depth + 1);
                    let rest = [&names[1..], &search.rest].concat();
                    self.visit(value, Search { file, rest, unlabelled, is_shared, depth, ..search });
                }
                None => self.hidden.push((search.file, expr)),
            },
        }
    }
}

impl Search<'_, '_> {
    fn enter(&self, key: &str) -> Self {
        let mut inner = Self { rest: self.rest[1..].to_vec(), ..self.clone() };
        if self.unlabelled > 0 {
            inner.unlabelled -= 1;
        } else {
            inner.labels.push(key.to_owned());
            inner.merged = (Vec::new(), 0);
        }
        inner
    }
}

impl Objects<'_> {
    /// Whether anything but `expr`, which reads the local at `names`, may read a member that is to be edited.
    fn has_other_reader(&self, search: &Search, expr: &Expr, names: &[&str]) -> bool {
        let path = [names, &search.rest].concat();
        search.module.files().flat_map(|file| file.document.body.expressions()).any(|other| {
            let Some(("local", steps @ [_, ..])) = other.as_reference() else { return false };
            let read: Vec<&str> = steps.iter().map_while(Step::name).collect();
            let is_on_path = read.iter().zip(&path).all(|(name, wanted)| name == wanted || *wanted == "*");
            let is_affected = read.get(path.len()).is_none_or(|member| self.edited.iter().any(|name| name == member));
            is_on_path && is_affected && !std::ptr::eq(other, expr)
        })
    }
}

/// The local that `expr` reads, and its names, from the local's own on.
fn local<'a>(module: Module<'a>, expr: &'a Expr) -> Option<(File<'a>, &'a Expr, Vec<&'a str>)> {
    let Some(("local", steps)) = expr.as_reference() else { return None };
    let names: Vec<&str> = steps.iter().map(Step::name).collect::<Option<_>>()?;
    let (file, value) = module.local(names.first()?)?;
    Some((file, value, names))
}

pub fn key_text(key: &Expr) -> Option<&str> {
    if let ExprKind::Number(digits) = &key.kind { Some(digits) } else { key.as_text() }
}

/// `None` for anything but an object whose keys are all written out.
pub fn as_block(object: &Expr, labels: Vec<String>) -> Option<Block> {
    let attribute = |(key, value): &(Expr, Expr)| {
        let (name, span) = (key_text(key)?.to_owned(), key.span.start..value.span.end);
        Some(Item::Attribute(Attribute { name, name_span: key.span.clone(), value: value.clone(), span }))
    };
    let (items, span) = (object.as_object()?.iter().map(attribute).collect::<Option<_>>()?, object.span.clone());
    let kind_span = span.start..span.start;
    Some(Block { kind: "module".to_owned(), kind_span, labels, body: Body { items }, braces: span.clone(), span })
}

impl Object<'_> {
    /// Gives each member a line of its own and no comma, as the arguments of a block have.
    pub fn spread_over_lines(&self, edits: &mut Edits) {
        let (document, braces) = (self.file.document, &self.block.braces);
        let spans = || self.block.body.items.iter().map(Item::span);
        let starts = spans().map(|span| span.start).chain([braces.end - 1]);
        for (from, to) in [braces.start + 1].into_iter().chain(spans().map(|span| span.end)).zip(starts) {
            let gap = document.source(&(from..to));
            let rest = gap.trim_start_matches([' ', '\t']).strip_prefix(',').unwrap_or(gap);
            if !rest.contains('\n') {
                edits.replace(from..to, format!("{}{}", rest.trim_end(), document.newline()));
            } else if rest.len() < gap.len() {
                edits.replace(from..to - rest.len(), "");
            }
        }
    }
}
