//! Sets an argument to the value that the old version used. `fill` is for one that became required, and `pin` for one
//! whose default changed.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use semver::Version;

use super::inherited::Inherited;
use crate::codebase::{File, Module, shows_null};
use crate::finding::{Outcome, code};
use crate::hcl::{Attribute, Block, Document, Item, evaluate};
use crate::rewrite::defaults::Ruling;
use crate::rewrite::edit::settings::{append, append_argument, append_block};
use crate::rewrite::operation::{
    Change, Fields, Names, Operation, Pass, Phase, Pin, Properties, WrittenFor, address, as_reading, has_item,
    is_left_to_other_part, other_parts,
};
use crate::rewrite::paths::{Path, path};
use crate::rewrite::references::Subject;
use crate::rewrite::template::{Declined, Formula, Renderer, Scope, Template, Term, Usage};

#[derive(Debug)]
pub struct Fill {
    path: Path,
    source: Source,
    when: Option<Formula>,
    otherwise: Option<String>,
    /// The code stays valid without it, so only the version in use tells whether it is needed.
    pub is_pin: bool,
    /// The first release that had the old default.
    introduced: Option<Version>,
}

#[derive(Debug)]
enum Source {
    Value(Formula),
    Blocks(Template),
    Provider(Inherited),
}

pub fn parse(fields: Fields, label: &str, is_pin: bool) -> Result<Box<dyn Operation>> {
    fields.allow(&["value", "write", "from_provider", "or_resource", "or_data", "introduced", "when", "otherwise"])?;
    let source = match (fields.formula("value"), fields.body.blocks_of("write").next(), fields.text("from_provider")?) {
        (Some(value), None, None) => Source::Value(value),
        (None, Some(write), None) => Source::Blocks(fields.template(write, &[])?),
        (None, None, Some(argument)) => Source::Provider(Inherited::parse(fields, argument)?),
        _ => bail!(fields.fault("it takes one of `value`, `write` and `from_provider`")),
    };
    Ok(Box::new(Fill {
        path: path(label),
        source,
        when: fields.formula("when"),
        otherwise: fields.text("otherwise")?,
        is_pin,
        introduced: fields.version("introduced")?,
    }))
}

impl Operation for Fill {
    fn names(&self) -> Names {
        let mut names = Names { written: vec![self.path.clone()], ..Names::default() };
        names.add_usage(&self.path[..self.path.len() - 1], self.usage());
        names
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        vec![(self.path.clone(), pinned(self).map_or(Change::Written, Change::Pinned))]
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let [within @ .., name] = &self.path[..] else { return };
        if (self.is_pin && pass.is_new_code()) || is_left_to_other_part(pass.module, file, owner, &self.path) {
            return;
        }
        for holder in owner.descend(within) {
            let scope = Scope::new(pass.module, file, owner, holder);
            let existing = match holder.body.items_named(name).next() {
                None => None,
                Some(Item::Attribute(attribute))
                    if owner.kind != "module" && may_be_unset(pass, &scope, attribute, self) =>
                {
                    Some(attribute)
                }
                Some(_) => continue,
            };
            let place = file.place(existing.map_or(&holder.span, |attribute| &attribute.span));
            let subject = format!("{}: {}", address(owner), code(self.path.join(".")));
            let remedy = self.otherwise.as_deref().unwrap_or("Set it to the value that is in the state.");
            let is_added = pass.rule.adds.contains(&self.path);
            let change = match self.is_pin {
                // A module's input may be new, or may only be treated differently.
                _ if owner.kind == "module" => "now needs a value here",
                true if is_added => "is new",
                true => "has another default now",
                false if self.when.is_none() && !pass.is_clean_up() => "is now required",
                false => "now needs a value here",
            };
            let is_new = is_added || owner.kind == "module";
            let kept = if is_new { "keeps what exists as it is" } else { "the old version used" };
            match self.text(pass, &scope, existing) {
                Ok(None) => {}
                Ok(Some((text, _))) if self.is_pin && pass.written_for == WrittenFor::Unknown => {
                    let remedy = format!("Set {} to keep what is deployed.", code(text));
                    pass.unsure(place, format!("{subject} {change}"), &remedy);
                }
                Ok(Some((text, risk))) => {
                    let (changes, document) = (&mut pass.changes, file.document);
                    match (existing, &self.source) {
                        (Some(old), _) => {
                            changes.edits(file).replace(old.span.clone(), text.replace('\n', document.newline()))
                        }
                        (None, Source::Blocks(_)) => append_block(changes, file, holder, &text),
                        (None, _) if document.is_legacy() => append(changes, file, holder, &text),
                        (None, _) => append_argument(changes, file, holder, &text),
                    }
                    let condition = if existing.is_some() { ", where it is null," } else { "" };
                    let message = format!("{subject} {change}, and gets{condition} the value that {kept}.");
                    let risks = pass.provide_for(&scope, &text);
                    pass.rewrote(place, message, risk.into_iter().chain(risks));
                }
                Err(problem) if self.is_pin && pass.written_for == WrittenFor::Unknown => {
                    pass.unsure(place, format!("{subject} {change}, and {problem}"), remedy)
                }
                Err(_) if existing.is_some() && !self.is_pin => {}
                Err(problem) => {
                    pass.warn(place, Outcome::Manual, format!("{subject} {change}, and {problem}."), remedy)
                }
            }
        }
    }

    fn properties(&self) -> Properties<'_> {
        Properties {
            phase: Phase::OwnPass { adds_types: false, updates_references: false },
            introduced: self.introduced.as_ref(),
            ..Properties::default()
        }
    }

    fn shows_old_code(&self, module: Module, block: &Block) -> bool {
        let [within @ .., name] = &self.path[..] else { return false };
        let lacks = |holder: &&Block| !holder.body.has(name);
        let is_whole = block.kind != "provider" && other_parts(module, block).next().is_none();
        !self.is_pin && self.when.is_none() && is_whole && block.descend(within).iter().any(lacks)
    }

    fn may_apply_to(&self, block: &Block) -> bool {
        has_item(block, &self.path[0]) == (self.path.len() > 1)
    }

    fn rulings_on_defaults(&self) -> Vec<(Path, Ruling)> {
        vec![(self.path.clone(), Ruling::Pinned { when: self.when.as_ref().map(|when| when.0.clone()) })]
    }
}

/// A required argument that is null fails aloud, so only a null in plain sight is covered.
fn may_be_unset(pass: &Pass, scope: &Scope, attribute: &Attribute, fill: &Fill) -> bool {
    let is_doubtful = || scope.written(&attribute.value).may_be_null && !scope.file.document.is_legacy();
    attribute.value.is_null()
        || match fill.source {
            Source::Value(_) if fill.is_pin => is_doubtful(),
            Source::Value(_) => {
                pass.written_for == WrittenFor::Old
                    && is_doubtful()
                    && shows_null(scope.module, scope.file, &attribute.value)
            }
            _ => false,
        }
}

impl Fill {
    fn usage(&self) -> Usage {
        let usage = if let Source::Blocks(template) = &self.source { template.usage() } else { Usage::default() };
        let value = if let Source::Value(formula) = &self.source { Some(formula) } else { None };
        usage.with(self.when.iter().chain(value))
    }

    /// What to write, and its risk. `None` where the old version did not set it either.
    fn text(
        &self,
        pass: &mut Pass,
        scope: &Scope,
        existing: Option<&Attribute>,
    ) -> Result<Option<(String, Option<String>)>, Declined> {
        let usage = self.usage();
        let own_reads = if self.path.len() == 1 { &usage.reads[..] } else { &[] };
        let is_read = |name: &str| {
            (name == "provider" && matches!(self.source, Source::Provider(_)))
                || own_reads.iter().chain(&usage.top).any(|path| path.first().is_some_and(|first| first == name))
        };
        if other_parts(scope.module, scope.top).flat_map(|part| &part.body.items).any(|item| is_read(item.name())) {
            return Err("an override file has a say in its value".to_owned());
        }
        let condition =
            self.when.as_ref().map(|when| when.value(scope)).transpose()?.map_or(Term::constant(true), Term::condition);
        if condition.truth() == Some(false) {
            return Ok(None);
        }
        let (value, risk) = match &self.source {
            Source::Blocks(_) if condition.truth().is_none() => {
                return Err("the code does not show whether it applies".to_owned());
            }
            Source::Blocks(template) => {
                let text = template
                    .parsed(|pack, template| Renderer { pack, leaving: BTreeSet::new() }.body(scope, template))??;
                return Ok((!text.is_empty()).then_some((text, None)));
            }
            // To a module, null is not the same as leaving an input out.
            Source::Value(formula) if formula.0 == "null" && scope.top.kind == "module" => {
                condition.truth().ok_or("the code does not show whether it applies")?;
                return Ok(Some((format!("{} = null", self.path.join(".")), None)));
            }
            Source::Value(formula) => (formula.value(&scope.assuming(&condition))?, None),
            Source::Provider(inherited) => inherited.value(pass, scope)?,
        };
        let value = if self.is_pin { value } else { value.unguarded() }.only_where(condition);
        if value.is_null() {
            return if self.is_pin { Ok(None) } else { Err("the code does not show its value".to_owned()) };
        }
        let name = self.path.last().map_or("", String::as_str);
        let written = existing.map_or(Term::null(), |attribute| scope.written(&attribute.value));
        let is_covered = !written.is_null()
            && (value.constant.is_none() || !value.guards.is_empty())
            && written.text.contains(&value.clone().inlined().text);
        Ok((!is_covered).then(|| (format!("{name} = {}", written.or_default(value).inlined().text), risk)))
    }
}

/// A constant is the rule's statement of the old default. Anything computed needs `keeps`.
fn pinned(fill: &Fill) -> Option<Pin> {
    let value = match &fill.source {
        Source::Value(formula) => constant(&formula.0)?,
        Source::Blocks(template) => {
            template.parsed(|pack, write| constant_block(pack, write.body.blocks().next()?)).ok()??
        }
        Source::Provider(_) => return None,
    };
    let when = fill.when.as_ref().map(|when| when.0.clone());
    let planned_when = when.as_ref().and_then(|when| as_reading(when, fill.path.split_last()?.1));
    Some(Pin { value, when, planned_when })
}

fn constant(expression: &str) -> Option<serde_json::Value> {
    serde_json::to_value(evaluate(expression)?).ok()
}

fn constant_block(pack: &Document, block: &Block) -> Option<serde_json::Value> {
    let member = |item: &Item| {
        let attribute = item.as_attribute()?;
        Some((attribute.name.clone(), constant(pack.source(&attribute.value.span))?))
    };
    block.body.items.iter().map(member).collect()
}
