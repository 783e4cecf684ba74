//! What the code of one block sets, by path. A plan alone does not tell a default from a value that was written, nor
//! one unknown value from another.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde_json::Value;

use super::super::value::{self, UNKNOWN};
use super::origins::{Origin, Origins, Scope};
use crate::codebase::{File, Module};
use crate::hcl::{Block, Expr, ExprKind, Item};

/// The arguments of a top-level block that are Terraform's own, and not among its values.
pub fn meta_arguments(block: &Block) -> &'static [&'static str] {
    if block.kind == "provider" { &["version"] } else { &["count", "for_each", "provider", "depends_on", "lifecycle"] }
}

type Members<'a> = BTreeMap<String, Vec<Config<'a>>>;

/// A block, or the value of an argument.
#[derive(Clone, Default)]
pub struct Config<'a> {
    pub origin: Origin,
    /// `None` for a block.
    pub expr: Option<&'a Expr>,
    /// Where the value is some text in front of another value: that text, and the other's spelling.
    pub prefixed: Option<(&'a str, String)>,
    /// The items of a block, or the members of each object that an expression spells out.
    pub objects: Vec<Members<'a>>,
    /// Also where it is an input of a remote module that is left null.
    is_null: bool,
    /// Of a list that spells out no objects, the elements that may be unknown.
    unknown_elements: Vec<Self>,
}

impl<'a> Config<'a> {
    /// `parts` are a top-level block and its overrides.
    pub fn of_parts(origins: &Origins<'a>, module: Module<'a>, parts: &[(File<'a>, &'a Block)]) -> Self {
        let mut members = Members::new();
        for (file, block) in parts {
            members.extend(items(origins, &origins.scope(module, *file, block), block));
            members.retain(|name, _| !meta_arguments(block).contains(&name.as_str()));
        }
        Self::block(Origin::default(), members)
    }

    pub fn of_value(origins: &Origins<'a>, scope: &Scope<'a>, expr: &'a Expr) -> Self {
        let mut objects = Vec::new();
        find_objects(origins, scope, expr, &mut objects);
        let elements = if objects.is_empty() { expr.as_list().unwrap_or_default() } else { &[] };
        let mut unknown_elements: Vec<Self> = elements.iter().map(|it| Self::of_value(origins, scope, it)).collect();
        unknown_elements.retain(|element| element.origin.may_be_unknown);
        let prefixed = origins.of_prefixed(scope, expr).map(|(prefix, rest)| (prefix, rest.digested().spelling));
        let origin = origins.of_value(scope, expr);
        // An input is spelled once for each call to its module.
        let is_null = !origin.spelling.is_empty() && origin.spelling.split("null").all(str::is_empty);
        Self { origin: origin.digested(), expr: Some(expr), is_null, prefixed, objects, unknown_elements }
    }

    fn block(mut origin: Origin, members: Members<'a>) -> Self {
        for (name, all) in &members {
            origin.spelling += &format!(" {name}=");
            for member in all {
                origin.append(&member.origin);
            }
        }
        Self { origin: origin.digested(), objects: vec![members], ..Self::default() }
    }

    /// What stands at `path`. Where that lies inside an expression which does not spell it out, it is that expression.
    pub fn at(&self, path: &[String]) -> Vec<&Self> {
        let [name, rest @ ..] = path else { return vec![self] };
        if self.expr.is_some() && self.objects.is_empty() {
            return vec![self];
        }
        let members = self.objects.iter().filter_map(|object| object.get(name)).flatten();
        members.flat_map(|member| member.at(rest)).collect()
    }

    pub fn sets(&self, path: &[String]) -> bool {
        self.at(path).iter().any(|config| !config.is_null)
    }

    pub fn spelling(&self, path: &[String]) -> Vec<&str> {
        self.at(path).into_iter().map(|config| config.origin.spelling.as_str()).collect()
    }

    /// Whether `path` is an argument, or lies inside one.
    pub fn is_in_argument(&self, path: &[String]) -> bool {
        (0..=path.len()).any(|end| self.at(&path[..end]).iter().any(|config| config.expr.is_some()))
    }

    /// The paths of the arguments and empty blocks at and under `path`.
    pub fn leaves(&self, path: &[String]) -> Vec<Vec<String>> {
        let mut leaves = Vec::new();
        for config in self.at(path) {
            let names: Vec<&String> = config.objects.iter().flat_map(Members::keys).collect();
            if config.expr.is_some() || names.is_empty() {
                if !config.is_null {
                    leaves.push(path.to_vec());
                }
                continue;
            }
            for name in names {
                leaves.extend(self.leaves(&[path, std::slice::from_ref(name)].concat()));
            }
        }
        leaves.into_iter().sorted().dedup().collect()
    }

    /// Whether some argument in it is spelled so.
    pub fn holds(&self, spelling: &str) -> bool {
        let mut members = self.objects.iter().flat_map(Members::values).flatten();
        self.origin.spelling == spelling || members.any(|member| member.holds(spelling))
    }
}

fn items<'a>(origins: &Origins<'a>, scope: &Scope<'a>, block: &'a Block) -> Members<'a> {
    let mut members = Members::new();
    for item in &block.body.items {
        let config = match item {
            Item::Attribute(attribute) => Config::of_value(origins, scope, &attribute.value),
            Item::Block(nested) => {
                let origin = match nested.body.value("for_each") {
                    Some(collection) if nested.is_dynamic() => origins.of_value(scope, collection),
                    _ => Origin::default(),
                };
                let inner = origins.in_dynamic(scope, nested);
                Config::block(origin, nested.content().map(|it| items(origins, &inner, it)).unwrap_or_default())
            }
        };
        members.entry(item.name().to_owned()).or_default().push(config);
    }
    members
}

/// Only where they are the value, or elements of it.
fn find_objects<'a>(origins: &Origins<'a>, scope: &Scope<'a>, expr: &'a Expr, found: &mut Vec<Members<'a>>) {
    let parts: Vec<&Expr> = match &expr.kind {
        ExprKind::Object(members) if members.iter().all(|(key, _)| key.as_text().is_some()) => {
            let member = |(key, value): &'a (Expr, Expr)| {
                (key.as_text().unwrap_or_default().to_owned(), vec![Config::of_value(origins, scope, value)])
            };
            return found.push(members.iter().map(member).collect());
        }
        ExprKind::For(each) if each.key.is_none() => {
            return find_objects(origins, &origins.in_loop(scope, expr), &each.value, found);
        }
        ExprKind::List(items) => items.iter().collect(),
        ExprKind::Wrapped(inner) => vec![inner],
        ExprKind::Conditional(parts) => parts[1..].iter().collect(),
        ExprKind::Call(function, arguments) if ["concat", "flatten", "one"].contains(&function.as_str()) => {
            arguments.iter().collect()
        }
        _ => Vec::new(),
    };
    let mut inner = Vec::new();
    for part in parts {
        let before = inner.len();
        find_objects(origins, scope, part, &mut inner);
        // What this part holds cannot be seen, so the expression counts as a whole.
        if inner.len() == before && !part.is_empty() {
            return;
        }
    }
    found.extend(inner);
}

/// Gives each unknown value that the code sets the spelling of its expression. `target` gives the planned values of
/// the resource that an expression plainly reads.
pub fn mark_pending(value: &mut Value, candidates: &[&Config], target: &dyn Fn(&Expr) -> Option<Value>) {
    if *value == UNKNOWN {
        if candidates.iter().any(|config| config.origin.may_be_unknown) {
            let spellings: Vec<&str> = candidates.iter().map(|config| config.origin.spelling.as_str()).collect();
            let target = if let [only] = candidates { only.expr.and_then(target) } else { None };
            *value = value::pending(&spellings.join(" "), target);
        }
        return;
    }
    match value {
        Value::Array(items) => {
            let mut inner = candidates.to_vec();
            if let [list] = candidates
                && !list.unknown_elements.is_empty()
            {
                inner = list.unknown_elements.iter().collect();
            }
            for item in items {
                mark_pending(item, &inner, target);
            }
        }
        Value::Object(planned) => {
            let all: Vec<&Members> = candidates.iter().flat_map(|config| &config.objects).collect();
            let mut objects: Vec<&Members> = all.iter().copied().filter(|object| fits(object, planned)).collect();
            if objects.is_empty() {
                objects = all;
            }
            for (name, member) in planned {
                let mut inner: Vec<&Config> = objects.iter().filter_map(|object| object.get(name)).flatten().collect();
                inner.extend(candidates.iter().filter(|config| config.expr.is_some() && config.objects.is_empty()));
                mark_pending(member, &inner, target);
            }
        }
        _ => {}
    }
}

/// Whether a planned block may come from this one, by the strings that both have.
fn fits(object: &Members, planned: &serde_json::Map<String, Value>) -> bool {
    object.iter().all(|(name, config)| match config.first().and_then(|it| it.expr?.as_text()) {
        Some(text) => planned.get(name).and_then(Value::as_str).is_none_or(|value| value == text),
        None => true,
    })
}
