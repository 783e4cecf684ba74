//! Follows a reference back to the resources that it reads: through locals, loops, `each` and local modules' outputs.

use super::scope::Scope;
use crate::codebase::{File, Module};
use crate::hcl::{Block, Document, Expr, ExprKind, Step};
use crate::rewrite::references::MAX_DEPTH;

/// Functions whose result is one of their arguments, or holds the elements of those.
const HANDING_ON: [&str; 8] = ["coalesce", "coalescelist", "concat", "merge", "tolist", "tomap", "toset", "try"];

/// Where an expression stands.
#[derive(Clone)]
pub struct Site<'a> {
    pub module: Module<'a>,
    pub file: File<'a>,
    /// The resource around it, which gives `each` its meaning.
    pub top: Option<(File<'a>, &'a Block)>,
    /// The variables of `for` expressions, innermost last. A value's comes with its collection.
    bound: Vec<(&'a str, Option<&'a Expr>)>,
}

/// One step into a value. An index that is not a literal string has no name.
#[derive(Clone)]
pub struct Key {
    pub name: Option<String>,
    text: String,
}

/// One of the things that an expression may yield.
pub enum End<'a> {
    Output {
        site: Site<'a>,
        block: &'a Block,
        name: String,
    },
    /// A member that a variable's type requires.
    Member(String),
}

#[derive(Default)]
pub struct Trace<'a> {
    /// Equal for two expressions that pick the same instances, whichever output they then read.
    pub route: String,
    pub ends: Vec<End<'a>>,
}

impl Key {
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.to_owned()), text: name.to_owned() }
    }

    fn any(text: &str) -> Self {
        Self { name: None, text: text.to_owned() }
    }

    pub fn all(file: File, steps: &[Step]) -> Vec<Self> {
        steps.iter().map(|step| step.name().map_or_else(|| Self::any(file.source(&step.span)), Self::named)).collect()
    }
}

impl<'a> Site<'a> {
    pub fn new(module: Module<'a>, file: File<'a>, top: Option<&'a Block>) -> Self {
        Self { module, file, top: top.map(|top| (file, top)), bound: Vec::new() }
    }
}

impl Scope<'_> {
    /// For an expression that was written out, and then parsed by itself.
    pub(super) fn site<'d>(&'d self, document: &'d Document) -> Site<'d> {
        Site { file: File { path: self.file.path, document }, ..Site::new(self.module, self.file, Some(self.top)) }
    }
}

/// The resource or data source that a reference starts with, and how many of its steps name it.
pub fn block_at<'a>(module: Module<'a>, root: &str, names: &[Option<&str>]) -> Option<(Site<'a>, &'a Block, usize)> {
    let (parts, used) = match (root, names) {
        ("data", [Some(kind), Some(label), ..]) => (module.declared_as("data", &[kind, label]), 2),
        (_, [Some(label), ..]) => (module.declared_as("resource", &[root, label]), 1),
        _ => return None,
    };
    // With an override file, its arguments are not all in one place.
    let [(file, block)] = parts else { return None };
    Some((Site::new(module, *file, Some(block)), block, used))
}

impl<'a> Trace<'a> {
    /// `None` unless all that `root` with these keys may yield is null, an output, or a member of a variable.
    pub fn of(site: &Site<'a>, root: &str, keys: &[Key]) -> Option<Self> {
        let mut trace = Self::default();
        trace.reference(site, root, keys, 0)?;
        (!trace.ends.is_empty()).then_some(trace)
    }

    fn note(&mut self, text: &str) {
        self.route.extend(text.split_whitespace().chain([" "]));
    }

    /// Takes the key that picks an element.
    fn element<'k>(&mut self, keys: &'k [Key]) -> Option<&'k [Key]> {
        let (key, rest) = keys.split_first()?;
        self.note(&key.text);
        Some(rest)
    }

    fn expression(&mut self, site: &Site<'a>, expr: &'a Expr, keys: &[Key], depth: usize) -> Option<()> {
        if let Some((root, steps)) = expr.as_reference() {
            return self.reference(site, root, &[&Key::all(site.file, steps)[..], keys].concat(), depth);
        }
        let (parts, keys): (Vec<&Expr>, Vec<Key>) = match &expr.kind {
            _ if expr.is_empty() || expr.as_text() == Some("") => (Vec::new(), Vec::new()),
            ExprKind::Wrapped(inner) => (vec![inner], keys.to_vec()),
            ExprKind::Traversal(base, steps) => (vec![base], [&Key::all(site.file, steps)[..], keys].concat()),
            ExprKind::Conditional(parts) => {
                self.note(site.file.source(&parts[0].span));
                (parts[1..].iter().collect(), keys.to_vec())
            }
            ExprKind::Call(name, arguments) if HANDING_ON.contains(&name.as_str()) => {
                self.note(name);
                (arguments.iter().collect(), keys.to_vec())
            }
            ExprKind::Call(name, only) if name == "one" => {
                (only.iter().collect(), [&[Key::any("one")][..], keys].concat())
            }
            ExprKind::List(items) => (items.iter().collect(), self.element(keys)?.to_vec()),
            ExprKind::Object(members) => match &keys.first()?.name {
                Some(name) if members.iter().all(|(key, _)| key.as_text().is_some()) => {
                    (vec![expr.member(name)?], keys[1..].to_vec())
                }
                _ => {
                    for (key, _) in members {
                        self.note(site.file.source(&key.span));
                    }
                    (members.iter().map(|(_, value)| value).collect(), self.element(keys)?.to_vec())
                }
            },
            ExprKind::For(each) if !each.grouping => {
                for part in each.key.iter().chain(&each.condition).chain([&each.collection]) {
                    self.note(site.file.source(&part.span));
                }
                let mut inner = site.clone();
                inner.bound.push((&each.value_name, Some(&each.collection)));
                inner.bound.extend(each.key_name.as_deref().map(|name| (name, None)));
                let keys = self.element(keys)?;
                return self.expression(&inner, &each.value, keys, depth);
            }
            _ => return None,
        };
        self.note(&format!("({}", parts.len()));
        for part in parts {
            self.expression(site, part, &keys, depth)?;
        }
        Some(())
    }

    fn reference(&mut self, site: &Site<'a>, root: &str, keys: &[Key], depth: usize) -> Option<()> {
        let (module, depth) = (site.module, Some(depth + 1).filter(|depth| *depth < MAX_DEPTH)?);
        let inside = |keys: &[Key]| [&[Key::any(root)][..], keys].concat();
        if let Some(at) = site.bound.iter().rposition(|(name, _)| *name == root) {
            let around = Site { bound: site.bound[..at].to_vec(), ..site.clone() };
            return self.expression(&around, site.bound[at].1?, &inside(keys), depth);
        }
        let (first, rest) = (keys.first()?.name.as_deref()?, &keys[1..]);
        match root {
            "each" if first == "value" => {
                let (file, top) = site.top?;
                self.expression(&Site::new(module, file, None), top.body.value("for_each")?, &inside(rest), depth)
            }
            "local" => {
                let (file, value) = module.local(first).filter(|_| !module.outline.has_json())?;
                self.expression(&Site::new(module, file, None), value, rest, depth)
            }
            "module" => {
                let (callee, (_, call)) = (module.callee(first)?, module.blocks_named("module", &[first]).next()?);
                self.note(first);
                let (output, rest) = if call.is_repeated() { self.element(rest)? } else { rest }.split_first()?;
                let [(file, block)] = callee.declared_as("output", &[output.name.as_deref()?]) else { return None };
                self.expression(&Site::new(callee, *file, None), block.body.value("value")?, rest, depth)
            }
            "var" => {
                let [(_, variable)] = module.declared_as("variable", &[first]) else { return None };
                let (member, path) = rest.split_last()?;
                let holder = path.iter().try_fold(variable.body.value("type")?, type_at)?;
                let kind = holder.only_argument(&["object"])?.member(member.name.as_deref()?)?;
                for key in &keys[..keys.len() - 1] {
                    self.note(&key.text);
                }
                self.ends.push(End::Member(member.text.clone()));
                (kind.root_name() == Some("string")).then_some(())
            }
            _ => self.output(module, root, keys),
        }
    }

    fn output(&mut self, module: Module<'a>, root: &str, keys: &[Key]) -> Option<()> {
        let names: Vec<Option<&str>> = keys.iter().map(|key| key.name.as_deref()).collect();
        let (site, block, used) = block_at(module, root, &names)?;
        let (instance, rest) = keys.split_at_checked(used + usize::from(block.is_repeated()))?;
        let (named, indexes): (Vec<&Key>, Vec<&Key>) = rest.iter().partition(|key| key.name.is_some());
        let [output] = named[..] else { return None };
        self.note(root);
        for key in instance.iter().chain(indexes) {
            self.note(&key.text);
        }
        self.ends.push(End::Output { site, block, name: output.text.clone() });
        Some(())
    }
}

/// The type of a member or an element.
fn type_at<'e>(kind: &'e Expr, key: &Key) -> Option<&'e Expr> {
    let inner = match kind.only_argument(&["object"]) {
        Some(members) => members.member(key.name.as_deref()?)?,
        None => kind.only_argument(&["list", "map", "set"])?,
    };
    Some(inner.only_argument(&["optional"]).unwrap_or(inner))
}
