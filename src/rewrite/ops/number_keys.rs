//! Fixes the order of `dynamic` blocks by numbering the keys of the map that feeds them.
//!
//! That is safe only where the keys do nothing but pair each block with its resource instances, which then move.

use anyhow::Result;
use semver::Version;

use super::freeze_order::is_numbered;
use crate::codebase::{File, Module, Value, possible_values};
use crate::finding::code;
use crate::hcl::{Block, Expr, ExprKind, Item, quoted};
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, address};
use crate::rewrite::paths::{Path, path};
use crate::rewrite::references::Subject;
use crate::rewrite::template::Loop;

#[derive(Debug)]
struct NumberKeys {
    /// Of the `dynamic` blocks.
    path: Path,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&[])?;
    Ok(Box::new(NumberKeys { path: path(label) }))
}

impl Operation for NumberKeys {
    fn names(&self) -> Names {
        Names::reading(std::slice::from_ref(&self.path))
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        for (_, item) in owner.items_at(&self.path) {
            let Item::Block(block) = item else { continue };
            let is_list = |collection: &Expr| {
                possible_values(pass.module, file, collection).iter().all(|value| matches!(value, Value::List(_)))
            };
            let Some(collection) = block.body.value("for_each").filter(|collection| !is_list(collection)) else {
                continue;
            };
            let (place, subject) =
                (file.place(&collection.span), format!("{}: the keys of {}", address(owner), code(block.name())));
            match Plan::make(pass.module, block, collection) {
                Ok(None) => {}
                Ok(Some(plan)) => {
                    plan.write(pass);
                    let risk = "This is the order of the code as it stands. A plan should show only moves. Give each new entry the next number.";
                    let message = format!("{subject} are numbered, and what they key is moved.");
                    pass.rewrote(place, message, Some(risk.to_owned()));
                }
                Err(problem) => {
                    let message = format!("{subject} stay as they are, because {problem}.");
                    pass.manual(place, message, "Freeze the order instead, which renames no key.");
                }
            }
        }
    }
}

struct Plan<'a> {
    file: File<'a>,
    /// In the order that is deployed.
    keys: Vec<(&'a str, &'a Expr)>,
    resources: Vec<(File<'a>, &'a Block)>,
}

impl<'a> Plan<'a> {
    /// `None` where the keys are numbered already.
    fn make(module: Module<'a>, block: &'a Block, collection: &'a Expr) -> Result<Option<Self>, &'static str> {
        const NOT_LITERAL: &str = "they are not written out in one local of this module";
        let Some(("local", [step])) = collection.as_reference() else { return Err(NOT_LITERAL) };
        let is_the_map =
            |expr: &Expr| matches!(expr.as_reference(), Some(("local", [first, ..])) if first.name() == step.name());
        let definition = |(file, locals): (File<'a>, &'a Block)| Some((file, &locals.body.value(step.name()?)?.kind));
        let definitions: Vec<_> = module.blocks("locals").filter_map(definition).collect();
        let [(file, ExprKind::Object(members))] = definitions[..] else { return Err(NOT_LITERAL) };
        let keys: Option<Vec<(&str, &Expr)>> = members.iter().map(|(key, _)| Some((key.as_text()?, key))).collect();
        let mut keys = keys.ok_or(NOT_LITERAL)?;
        keys.sort_by_key(|(name, _)| *name);
        if keys.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err("one appears twice");
        }
        if is_numbered(&keys.iter().map(|(name, _)| (*name).to_owned()).collect::<Vec<String>>()) {
            return Ok(None);
        }
        if module.needs_terraform_below(&Version::new(1, 1, 0)) {
            return Err("`moved` blocks need Terraform 1.1");
        }
        let is_fed = |resource: &Block| {
            let collection = resource.body.value("for_each");
            collection.is_some_and(|it| is_the_map(it) && it.as_reference().is_some_and(|(_, steps)| steps.len() == 1))
        };
        let resources: Vec<(File, &Block)> =
            module.blocks("resource").filter(|(_, resource)| is_fed(resource)).collect();
        let is_overridden =
            |(_, resource): &(File, &Block)| module.blocks_named("resource", &resource.labels).count() > 1;
        if resources.iter().any(is_overridden) || !module.outline.unread.is_empty() || !module.outline.tests.is_empty()
        {
            return Err("an override, JSON or test file may depend on them");
        }
        let everything: Vec<&Expr> = module.files().flat_map(|file| file.document.body.expressions()).collect();
        if everything.iter().filter(|expr| is_the_map(expr)).count() != resources.len() + 1 {
            return Err("other code reads the map");
        }
        let mut loops: Vec<Loop> = resources.iter().map(|(_, resource)| Loop::find("each", resource)).collect();
        loops.extend(block.iterator().zip(block.content()).map(|(name, content)| Loop::find(name, content)));
        let key_uses: Vec<&Expr> = loops.iter().flat_map(Loop::key_uses).collect();
        let instance_keys = everything.iter().filter_map(|expr| expr.as_reference()).filter_map(|(root, steps)| {
            let is_named = |(_, resource): &(File, &Block)| {
                steps.first().and_then(|step| step.name()).is_some_and(|name| resource.labels == [root, name])
            };
            resources.iter().any(is_named).then(|| steps.get(1).and_then(|step| step.index()))
        });
        let is_key_use = |index: &Expr| key_uses.iter().any(|used| std::ptr::eq(*used, index));
        let paired: Option<Vec<&Expr>> = instance_keys.map(|index| index.filter(|index| is_key_use(index))).collect();
        if paired.ok_or("other code reads the resources that they key")?.len() != key_uses.len() {
            return Err("a name or a setting is made from them, which would rename or replace something");
        }
        Ok(Some(Self { file, keys, resources }))
    }

    fn write(&self, pass: &mut Pass) {
        let width = self.keys.len().to_string().len().max(2);
        for (index, (name, key)) in self.keys.iter().enumerate() {
            let numbered = quoted(&format!("{:0width$}-{name}", index + 1));
            pass.edits(self.file).replace(key.span.clone(), &numbered);
            for (file, resource) in &self.resources {
                let address = resource.labels.join(".");
                let moved = format!("moved {{\nfrom = {address}[{}]\nto   = {address}[{numbered}]\n}}", quoted(name));
                pass.add_after(*file, resource, &moved);
            }
        }
    }
}
