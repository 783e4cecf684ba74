//! Adds an argument that the code leaves unset to `ignore_changes`, so that each resource keeps the value that it has.

use anyhow::Result;
use semver::Version;

use crate::codebase::{File, Module, is_override, shows_null};
use crate::finding::{Outcome, code};
use crate::hcl::{Block, Expr, ExprKind, Item, quoted};
use crate::rewrite::defaults::Ruling;
use crate::rewrite::edit::settings::append;
use crate::rewrite::operation::{
    Change, Fields, Names, Operation, Pass, Phase, Properties, WrittenFor, address, has_item, ignores_changes,
    is_left_to_other_part, other_parts,
};
use crate::rewrite::paths::{Path, path};
use crate::rewrite::references::Subject;
use crate::rewrite::template::{Certainty, Declined, Formula, Scope};

#[derive(Debug)]
struct Ignore {
    path: Path,
    /// Narrows it to this key of a map.
    key: Option<String>,
    when: Option<Formula>,
    /// The first release that left the value to the service.
    introduced: Option<Version>,
    otherwise: Option<String>,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["key", "when", "introduced", "otherwise"])?;
    Ok(Box::new(Ignore {
        path: path(label),
        key: fields.text("key")?,
        when: fields.formula("when"),
        introduced: fields.version("introduced")?,
        otherwise: fields.text("otherwise")?,
    }))
}

impl Operation for Ignore {
    fn names(&self) -> Names {
        let mut names = Names { written: vec![self.path.clone()], ..Names::default() };
        names.add_formulas(&[], &self.when);
        names
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        vec![(self.path_with_key(), Change::Ignored)]
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let is_too_old = self.introduced.as_ref().is_some_and(|first| pass.in_use.is_below(first));
        if pass.is_new_code() || is_too_old || !self.is_needed(pass.module, file, owner) {
            return;
        }
        let key = self.key.as_ref().map(|key| format!("[{}]", quoted(key))).unwrap_or_default();
        let (place, entry) = (file.place(&owner.span), self.path.join("[0].") + &key);
        let subject = format!("{}: {}", address(owner), code(self.path.join(".") + &key));
        let change = format!("{subject} no longer stays as it is where it is unset");
        let remedy = self.otherwise.as_deref().unwrap_or("Set it to the value that is in the state.");
        match (self.list(pass.module, file, owner), pass.written_for == WrittenFor::Unknown) {
            (Ok(list), false) => {
                add_entry(pass, file, owner, list, &entry);
                let message = format!(
                    "{subject} joins `ignore_changes`, so what exists keeps its value. Take it out again to change that."
                );
                pass.rewrote(place, message, None);
            }
            (Ok(_), true) => pass.unsure(
                place,
                change,
                &format!("Add {} to `ignore_changes` to keep what is deployed.", code(entry)),
            ),
            (Err(problem), false) => {
                let message = format!("{subject} cannot join `ignore_changes`, because {problem}.");
                pass.warn(place, Outcome::Manual, pass.explained(&message), remedy)
            }
            (Err(_), true) => pass.unsure(place, change, remedy),
        }
    }

    fn properties(&self) -> Properties<'_> {
        Properties {
            phase: Phase::OwnPass { adds_types: false, updates_references: false },
            introduced: self.introduced.as_ref(),
            ..Properties::default()
        }
    }

    fn fault_with(&self, subjects: &[Subject]) -> Option<&'static str> {
        let are_resources = subjects.iter().all(|subject| matches!(subject, Subject::Resource(_)));
        if are_resources { None } else { Some("`ignore` is only for resources") }
    }

    fn may_apply_to(&self, block: &Block) -> bool {
        self.key.is_some() || has_item(block, &self.path[0]) == (self.path.len() > 1)
    }

    fn rulings_on_defaults(&self) -> Vec<(Path, Ruling)> {
        vec![(self.path_with_key(), Ruling::Ignored)]
    }
}

impl Ignore {
    fn path_with_key(&self) -> Path {
        self.path.iter().chain(&self.key).cloned().collect()
    }

    /// Whether the new default may reach a resource that exists.
    fn is_needed(&self, module: Module, file: File, owner: &Block) -> bool {
        let [within @ .., name] = &self.path[..] else { return false };
        let scope = Scope::new(module, file, owner, owner);
        if ignores_changes(owner, &self.path_with_key())
            || is_left_to_other_part(module, file, owner, &self.path)
            || self.when.as_ref().is_some_and(|when| when.certainty(&scope) == Certainty::Fails)
        {
            return false;
        }
        if let Some(key) = &self.key {
            let lacks_it = |item: &Item| item.as_attribute().is_some_and(|it| has_key(&it.value, key) != Some(true));
            return owner.descend(within).iter().any(|holder| holder.body.items_named(name).all(lacks_it));
        }
        let may_be_null = |item: &Item| item.as_attribute().is_some_and(|it| shows_null(module, file, &it.value));
        owner.descend(within).iter().any(|holder| holder.body.items_named(name).all(may_be_null))
    }

    /// The list that takes the entry, if the resource has one.
    fn list<'a>(&self, module: Module<'a>, file: File, owner: &'a Block) -> Result<Option<&'a Expr>, Declined> {
        if file.document.is_legacy() {
            return Err("the code is still in Terraform 0.11".to_owned());
        }
        let has_a_say = |part: &Block| part.body.has("lifecycle") || part.body.has(&self.path[0]);
        if is_override(file.path) || other_parts(module, owner).any(has_a_say) {
            return Err("an override file has a say in it".to_owned());
        }
        // An entry would also hide the values that it is given.
        for (_, item) in owner.items_at(&self.path) {
            match (&self.key, item.as_attribute()) {
                _ if item.is_null() => {}
                (Some(key), Some(map)) if has_key(&map.value, key) == Some(false) => {}
                (Some(_), _) => return Err("the code does not show whether it is set".to_owned()),
                (None, _) => return Err("it is null only for some values".to_owned()),
            }
        }
        if (1..self.path.len()).any(|length| owner.descend(&self.path[..length]).len() > 1) {
            return Err("there is more than one such block".to_owned());
        }
        let list = owner.body.blocks_of("lifecycle").find_map(|lifecycle| lifecycle.body.value("ignore_changes"));
        if list.is_some_and(|list| list.as_list().is_none()) {
            return Err("`ignore_changes` is no plain list".to_owned());
        }
        Ok(list)
    }
}

/// `None` where the code does not show it.
fn has_key(map: &Expr, key: &str) -> Option<bool> {
    let answers: Vec<Option<bool>> = match &map.kind {
        ExprKind::Object(members) => members.iter().map(|(name, _)| Some(name.as_text()? == key)).collect(),
        ExprKind::Call(name, maps) if name == "merge" => maps.iter().map(|map| has_key(map, key)).collect(),
        _ => return None,
    };
    if answers.contains(&Some(true)) { Some(true) } else { (!answers.contains(&None)).then_some(false) }
}

fn add_entry(pass: &mut Pass, file: File, owner: &Block, list: Option<&Expr>, entry: &str) {
    let Some(list) = list else {
        let line = format!("ignore_changes = [{entry}]");
        return match owner.body.blocks_of("lifecycle").next() {
            Some(lifecycle) => append(&mut pass.changes, file, lifecycle, &line),
            None => {
                let gap = if owner.body.items.is_empty() { "" } else { "\n" };
                append(&mut pass.changes, file, owner, &format!("{gap}lifecycle {{\n{line}\n}}"))
            }
        };
    };
    let (document, close) = (file.document, list.span.end - 1);
    let (last, closing_line) = (list.as_items().last(), document.line_start(close));
    let edits = pass.edits(file);
    let indent = &document.text[closing_line..close];
    if !indent.trim().is_empty() {
        return match last {
            Some(last) => edits.insert(last.span.end, &format!(", {entry}")),
            None => edits.insert(close, entry),
        };
    }
    // The list has a line for each entry.
    if let Some(last) = last
        && !has_comma(file, last.span.end, close)
    {
        edits.insert(last.span.end, ",");
    }
    edits.insert(closing_line, &format!("{indent}  {entry},{}", document.newline()));
}

/// Whether there is a comma between the two offsets, other than in a comment.
fn has_comma(file: File, start: usize, end: usize) -> bool {
    let span = start..end;
    let in_comments: usize = file.document.comment_texts(&span).map(|comment| comment.matches(',').count()).sum();
    file.source(&span).matches(',').count() > in_comments
}
