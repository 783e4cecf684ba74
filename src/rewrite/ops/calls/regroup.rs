//! Turns the entries of a list or a map into those of one or more maps.

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;

use crate::codebase::File;
use crate::finding::{code, code_list};
use crate::hcl::{Attribute, Block, Expr, ExprKind, Span, is_identifier, quoted};
use crate::rewrite::operation::{
    Change, Condition, Fields, Names, Operation, Pass, WrittenFor, address, with_all_comments,
};
use crate::rewrite::paths::Path;
use crate::rewrite::references::{Subject, as_block, key_text};
use crate::rewrite::template::{Certainty, Declined, Formula, Precedence, Scope, Term, Usage};

/// In its expressions, `item` is an entry, `key` is its key or its position, and `old` has its members.
#[derive(Debug)]
struct Regroup {
    name: String,
    /// The input that an entry goes to, and all that this may be.
    to: Option<Formula>,
    targets: Vec<String>,
    key: Option<Formula>,
    value: Option<Formula>,
    /// The old value is a map. Otherwise it is a list.
    is_map: bool,
    /// An input that gets entries may have some already.
    adds: bool,
    /// The old input stays.
    copies: bool,
    when: Option<Formula>,
    condition: Condition,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["to", "key", "value", "is_map", "adds", "copies", "when", "otherwise"])?;
    let mut targets = Vec::new();
    let mut choices = Vec::from_iter(fields.body.value("to"));
    while let Some(choice) = choices.pop() {
        match &choice.kind {
            ExprKind::Conditional(parts) => choices.extend(&parts[1..]),
            ExprKind::Wrapped(inner) => choices.push(inner),
            _ => targets.extend(choice.as_text().map(str::to_owned)),
        }
    }
    let (adds, copies) = (fields.flag("adds")?, fields.flag("copies")?);
    let [to, key, value, when] = ["to", "key", "value", "when"].map(|name| fields.formula(name));
    let (is_map, condition) = (fields.flag("is_map")?, Condition::parse(fields)?);
    Ok(Box::new(Regroup { name: label.to_owned(), to, targets, key, value, is_map, adds, copies, when, condition }))
}

impl Operation for Regroup {
    fn names(&self) -> Names {
        let written = self.targets.iter().map(|name| vec![name.clone()]).collect();
        Names { written, ..Names::handling([&vec![self.name.clone()]]) }
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let Some(attribute) = owner.body.attribute(&self.name) else { return };
        let scope = Scope::new(pass.module, file, owner, owner);
        let keeps_name = self.to.is_none() || self.copies || self.targets.contains(&self.name);
        let is_done = !self.is_map && !self.copies && scope.is_map(&attribute.value) == Some(true);
        let is_ruled_out = self.when.as_ref().is_some_and(|when| when.certainty(&scope) == Certainty::Fails);
        if is_ruled_out || (keeps_name && (pass.written_for != WrittenFor::Old || is_done)) {
            return;
        }
        let (place, name, document) = (file.place(&attribute.span), code(&self.name), file.document);
        let existing = |target: &str| owner.body.value(target).filter(|_| target != self.name);
        let inputs = self.inputs(&scope, attribute).and_then(|inputs| {
            match inputs.keys().find(|target| existing(target).is_some() && !self.adds) {
                Some(taken) => Err(format!("{} is set too", code(taken))),
                None => Ok(inputs),
            }
        });
        let inputs = match inputs {
            Ok(inputs) => inputs,
            Err(problem) => return pass.decline(place, owner, &name, &problem, self.condition.remedy(pass)),
        };
        let mut lines = Vec::from_iter(self.copies.then(|| file.source(&attribute.span).replace("\r\n", "\n")));
        let mut added = String::new();
        for (target, value) in &inputs {
            let Some(old) = existing(target) else {
                lines.push(format!("{target} = {value}"));
                continue;
            };
            let before = file.source(&old.span).replace("\r\n", "\n");
            let joined =
                match (before.strip_suffix('}').filter(|_| before.starts_with("{\n")), value.strip_prefix("{\n")) {
                    (Some(open), Some(entries)) if old.as_object().is_some() => {
                        format!("{}\n{entries}", open.trim_end())
                    }
                    _ => format!("merge({before}, {value})"),
                };
            pass.edits(file).replace(old.span.clone(), joined.replace('\n', document.newline()));
            added += value;
        }
        // The comments that went along with entries are not written twice.
        let all = with_all_comments(document, std::slice::from_ref(&attribute.span), &(lines.join("\n") + &added));
        match all.strip_suffix(&added).unwrap_or(&all).trim_end() {
            "" => pass.edits(file).delete(document, &attribute.span),
            text => pass.edits(file).replace(attribute.span.clone(), text.replace('\n', document.newline())),
        }
        let change = match code_list(inputs.keys()) {
            none if none.is_empty() => "is deleted; it was empty".to_owned(),
            same if same == name => "is now a map".to_owned(),
            new => format!("has its entries in {new} now"),
        };
        pass.rewrote(place, format!("{}: {name} {change}.", address(owner)), None);
    }
}

impl Regroup {
    /// The value of each input that gets an entry.
    fn inputs(&self, scope: &Scope, attribute: &Attribute) -> Result<IndexMap<String, String>, Declined> {
        let entries: Vec<(Term, Span, &Expr)> = match &attribute.value.kind {
            ExprKind::Null => Vec::new(),
            ExprKind::List(items) => {
                items.iter().enumerate().map(|(at, item)| (Term::constant(at), item.span.clone(), item)).collect()
            }
            ExprKind::Object(members) => {
                let name = |key| key_text(key).map_or_else(|| scope.written(key), Term::constant);
                members.iter().map(|(key, value)| (name(key), key.span.start..value.span.end, value)).collect()
            }
            _ => return self.in_a_loop(scope, &attribute.value),
        };
        let (mut maps, document): (IndexMap<String, IndexMap<String, String>>, _) =
            (IndexMap::new(), scope.file.document);
        for (key, span, item) in entries {
            let members = as_block(item, scope.top.labels.clone());
            if members.is_none() && self.reads_members() {
                return Err(format!("the code does not show what is in {}", scope.file.shown(&item.span)));
            }
            let inner = Scope::new(scope.module, scope.file, scope.top, members.as_ref().unwrap_or(scope.old));
            let (target, key, value) = self.entry(&inner.with("key", key).with("item", scope.written(item)))?;
            let key = match &key.constant {
                Some(::hcl::Value::String(name)) if is_identifier(name) && name != "for" => name.clone(),
                Some(::hcl::Value::String(_)) => key.text,
                Some(_) => quoted(&key.text),
                None => format!("({})", key.text),
            };
            let above = document.comment_texts(&(document.with_comments(&span).start..span.start));
            let line = above.chain([format!("{key} = {value}").as_str()]).join("\n");
            if maps.entry(target).or_default().insert(key.clone(), line).is_some() {
                return Err(format!("two entries would get the key {}", code(key)));
            }
        }
        Ok(maps.into_iter().map(|(name, lines)| (name, format!("{{\n{}\n}}", lines.values().join("\n")))).collect())
    }

    fn in_a_loop(&self, scope: &Scope, collection: &Expr) -> Result<IndexMap<String, String>, Declined> {
        if self.reads_members() {
            return Err("the code does not show its entries".to_owned());
        }
        let [key, item] = [if self.is_map { "key" } else { "index" }, "item"].map(|name| name.to_owned());
        let named = |name: &String| Term::code(name.clone(), Precedence::Atom);
        let (target, new_key, value) =
            self.entry(&scope.clone().with("key", named(&key)).with("item", named(&item)))?;
        let collection = scope.written(collection).operand(Precedence::Or);
        Ok([(target, format!("{{ for {key}, {item} in {collection} : {} => {value} }}", new_key.text))].into())
    }

    fn reads_members(&self) -> bool {
        !Usage::default().with([&self.to, &self.key, &self.value].into_iter().flatten()).reads.is_empty()
    }

    /// The input that one entry goes to, its key there, and its value.
    fn entry(&self, scope: &Scope) -> Result<(String, Term, String), Declined> {
        let value_of = |formula: &Option<Formula>, default: &str| match formula {
            Some(formula) => formula.value(scope),
            None => Formula::new(default.to_owned()).value(scope),
        };
        let target = value_of(&self.to, &quoted(&self.name))?.inlined().constant;
        let target =
            target.as_ref().and_then(|name| name.as_str()).ok_or("the code does not show where an entry goes")?;
        let key = value_of(&self.key, "key")?.unguarded();
        if key.is_null() {
            return Err("an entry lacks what its key is made from".to_owned());
        }
        Ok((target.to_owned(), key, value_of(&self.value, "item")?.inlined().text))
    }
}
