//! Moves arguments into a block, which is created where the first of them stood.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::side_by_side::Pair;
use crate::codebase::{File, Module};
use crate::finding::{code, code_list};
use crate::hcl::{Attribute, Block, Expr, Item};
use crate::rewrite::edit::delete;
use crate::rewrite::edit::settings::append;
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, address};
use crate::rewrite::paths::{Path, child, path};
use crate::rewrite::references::{Subject, through_blocks};
use crate::rewrite::template::{is_heredoc, is_one_of, literal, may_be};

/// Arguments that move into one block beside them.
#[derive(Debug)]
struct Nest {
    within: Path,
    block: String,
    /// A set has no first element for references to take.
    is_set: bool,
    arguments: Vec<Nested>,
}

#[derive(Debug)]
struct Nested {
    name: String,
    /// Its path from the block.
    to: Path,
    value: Option<String>,
    /// Literals that meant "not set".
    drop: Vec<String>,
    /// Arguments that the block gets along with it.
    with: Vec<(String, String)>,
    replaces: bool,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["argument", "is_set"])?;
    let argument = |block: &Block| {
        let (fields, name) = (fields.of(block), fields.of(block).label(block)?.to_owned());
        fields.allow(&["to", "value", "drop", "with", "replaces"])?;
        let to = path(&fields.text("to")?.unwrap_or_else(|| name.clone()));
        ensure!(to.len() <= 2, fields.fault("`to` goes at most one block deeper"));
        let source = |(name, value): (String, &Expr)| (name, fields.document.source(&value.span).to_owned());
        let with = fields.pairs("with")?.into_iter().map(source).collect();
        let (drop, replaces) = (fields.literals("drop")?, fields.flag("replaces")?);
        Ok(Nested { name, to, value: fields.source("value"), drop, with, replaces })
    };
    let mut within = path(label);
    let arguments = fields.body.blocks().map(argument).collect::<Result<_>>()?;
    Ok(Box::new(Nest { block: within.pop().unwrap_or_default(), within, arguments, is_set: fields.flag("is_set")? }))
}

impl Operation for Nest {
    fn names(&self) -> Names {
        let (mut names, block) = (Names::handling(&self.old_paths()), child(&self.within, &self.block));
        for moved in &self.arguments {
            names.written.push([&block[..], &moved.to].concat());
            names.written.extend(moved.with.iter().map(|(name, _)| child(&block, name)));
        }
        names
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        let changes = |it: &Nested| {
            let to = [std::slice::from_ref(&self.block), &it.to].concat();
            Change::moved(child(&self.within, &it.name), to, it.value.is_none())
        };
        self.arguments.iter().flat_map(changes).collect()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        for holder in owner.descend(&self.within) {
            let rule_for = |name: &str| self.arguments.iter().find(|moved| moved.name == name);
            let found = holder.body.attributes().filter_map(|it| Some((it, rule_for(&it.name)?)));
            let (dropped, moving): (Vec<_>, Vec<_>) = found.partition(|(it, moved)| is_one_of(&it.value, &moved.drop));
            let existing: Vec<&Item> = holder.body.items_named(&self.block).collect();
            let module = pass.module;
            let alone: Vec<_> =
                moving.iter().copied().filter(|it| pair(module, file, &existing, *it).is_none()).collect();
            let is_optional = existing.is_empty() && may_be_empty(module, file, &moving);
            let problem = obstacle_in_module(pass, owner, self)
                .or_else(|| if is_optional { None } else { obstacle_in_values(module, file, &moving) })
                .or_else(|| obstacle(&existing, &alone));
            if let Some(((first, _), problem)) = moving.first().or(dropped.first()).zip(problem) {
                let names = code_list(moving.iter().chain(&dropped).map(|(attribute, _)| &attribute.name));
                let message =
                    format!("{}: {names} cannot move into {}, because {problem}.", address(owner), code(&self.block));
                let remedy =
                    "Write the block by hand, with the values that are in the state, and only where they are set.";
                pass.manual(file.place(&first.span), message, remedy);
                continue;
            }
            for (attribute, _) in dropped {
                delete(file.document, pass.edits(file), &attribute.span, None);
                let setting = file.shown(&attribute.span);
                let message = format!("{}: {setting} is deleted; it meant the same as not setting it.", address(owner));
                pass.rewrote(file.place(&attribute.span), message, None);
            }
            let target = existing.first().and_then(|item| item.as_block());
            write(pass, file, holder, self, target, &alone, is_optional);
            for (attribute, moved) in moving {
                let new = code(format!("{}.{}", self.block, moved.to.join(".")));
                let message = format!("{}: {} becomes {new}.", address(owner), code(&attribute.name));
                let risk = (!is_optional && !moved.drop.is_empty() && literal(&attribute.value).is_none()).then(|| {
                    format!("{} meant \"not set\". If it can have that value, leave it out then.", shown(&moved.drop))
                });
                let joined = pair(module, file, &existing, (attribute, moved)).and_then(|pair| pair.join(pass, file));
                pass.rewrote(file.place(&attribute.span), message, risk.into_iter().chain(joined));
            }
        }
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        for moved in &self.arguments {
            let route = child(&through_blocks(&self.within), &moved.name);
            let path = [std::slice::from_ref(&self.block), &moved.to].concat();
            for read in pass.readers(subject, &route) {
                let (place, shown, new) = (read.place(), read.shown(), code(path.join(".")));
                let is_key = read.file.source(&read.name).starts_with('"');
                let is_dropped = pass.blocks(subject).into_iter().any(|(file, block)| {
                    let mut values =
                        block.descend(&self.within).into_iter().filter_map(|it| it.body.value(&moved.name));
                    values.any(|value| is_one_of(value, &moved.drop) || may_be(pass.module, file, value, &moved.drop))
                });
                let is_uncertain = read.doubt.is_some() || !read.declarations.is_empty();
                let has_other_value = is_dropped || (moved.value.is_some() && !read.is_ignore_entry);
                if self.is_set || is_key || is_uncertain || has_other_value {
                    let message =
                        format!("{shown} reads an argument that moved to {new}, where it cannot be read the same way.");
                    pass.manual(place, message, "Use the expression that the argument is set to.");
                    continue;
                }
                let needs_dots = read.file.document.is_legacy() || read.is_in_legacy_splat();
                let steps: String =
                    moved.to.iter().map(|name| format!("{}.{name}", if needs_dots { ".0" } else { "[0]" })).collect();
                pass.edits(read.file).replace(read.name.clone(), read.renamed(&self.block) + &steps);
                pass.rewrote(place, format!("{shown} now reads {new}."), None);
            }
        }
    }

    fn old_paths(&self) -> Vec<Path> {
        self.arguments.iter().map(|moved| child(&self.within, &moved.name)).collect()
    }
}

/// The arguments that move, each with what the rule says of it.
type Moving<'a> = [(&'a Attribute, &'a Nested)];

/// The argument with its successor, where the block is there and has that too.
fn pair<'a>(
    module: Module,
    file: File,
    existing: &[&'a Item],
    (attribute, moved): (&'a Attribute, &'a Nested),
) -> Option<Pair<'a>> {
    let ([Item::Block(block)], [name], []) = (existing, &moved.to[..], &moved.with[..]) else { return None };
    let successor = block.body.attribute(name).filter(|_| !block.is_dynamic() && !moved.replaces)?;
    Pair::of(module, file, [attribute, successor], moved.value.as_deref(), false)
}

/// Whether one string moves that may be empty for "not set". A `dynamic` block can leave that out.
fn may_be_empty(module: Module, file: File, moving: &Moving) -> bool {
    let [(attribute, moved)] = moving else { return false };
    moved.drop == [""]
        && moved.value.is_none()
        && !file.document.is_legacy()
        && !file.source(&attribute.value.span).contains('\n')
        && may_be(module, file, &attribute.value, &moved.drop)
}

fn obstacle_in_module(pass: &Pass, owner: &Block, nest: &Nest) -> Option<String> {
    let concerns =
        |item: &Item| item.name() == nest.block || nest.arguments.iter().any(|moved| moved.name == item.name());
    let parts = pass.module.blocks_named(&owner.kind, &owner.labels);
    let sets_some = |part: &Block| part.descend(&nest.within).iter().any(|it| it.body.items.iter().any(concerns));
    let is_split = owner.kind != "provider" && parts.filter(|(_, part)| sets_some(part)).count() > 1;
    is_split.then(|| "an override file sets some of it, and there a block replaces the whole of another".to_owned())
}

fn obstacle_in_values(module: Module, file: File, moving: &Moving) -> Option<String> {
    moving.iter().find_map(|(attribute, moved)| match may_be(module, file, &attribute.value, &moved.drop) {
        true => Some(format!("{} may be {}, which meant \"not set\"", code(&attribute.name), shown(&moved.drop))),
        false => {
            (moved.value.is_some() && is_heredoc(file.document, &attribute.value)).then(|| "it is a heredoc".to_owned())
        }
    })
}

fn shown(literals: &[String]) -> String {
    code_list(literals.iter().map(|literal| if literal.is_empty() { "\"\"" } else { literal }))
}

fn obstacle(existing: &[&Item], moving: &Moving) -> Option<String> {
    let mut taken: Vec<&str> = match existing {
        [] => Vec::new(),
        [Item::Block(block)] if !block.is_dynamic() => block.body.items.iter().map(Item::name).collect(),
        _ => return Some("that is not one plain block".to_owned()),
    };
    for (_, moved) in moving {
        let own = if moved.replaces { None } else { moved.to.first() };
        let names = moved.with.iter().map(|(name, _)| name).chain(own);
        if let Some(name) = names.clone().find(|name| taken.contains(&name.as_str())) {
            return Some(format!("{} would be set twice", code(name)));
        }
        taken.extend(names.map(String::as_str));
    }
    None
}

/// Each argument takes its comments along.
fn write(
    pass: &mut Pass,
    file: File,
    holder: &Block,
    nest: &Nest,
    target: Option<&Block>,
    moving: &Moving,
    is_optional: bool,
) {
    let (document, name) = (file.document, &nest.block);
    let (mut lines, mut inner): (Vec<String>, BTreeMap<&str, Vec<String>>) = Default::default();
    let mut for_each = None;
    for (attribute, moved) in moving {
        let [within @ .., new_name] = &moved.to[..] else { continue };
        if is_optional {
            let value = pass.edits(file).take(document, &attribute.value.span);
            for_each = Some(format!("for_each = compact([{value}])"));
            pass.edits(file).replace(attribute.value.span.clone(), format!("{name}.value"));
        }
        pass.edits(file).replace(attribute.name_span.clone(), new_name);
        if let Some(mapping) = &moved.value {
            pass.map_value(file, &attribute.value, mapping);
        }
        let edits = pass.edits(file);
        lines.extend(moved.with.iter().map(|(name, value)| format!("{name} = {value}")));
        let line = edits.take(document, &document.with_comments(&attribute.span));
        within.first().map_or(&mut lines, |block| inner.entry(block).or_default()).push(line);
        for overruled in target.iter().flat_map(|block| block.body.attributes()).filter(|it| it.name == *new_name) {
            delete(document, edits, &overruled.span, None);
        }
    }
    lines.extend(inner.iter().map(|(block, lines)| format!("\n{block} {{\n{}\n}}", lines.join("\n"))));
    let (text, edits) = (lines.join("\n").replace("\r\n", "\n"), pass.edits(file));
    let mut extents = moving.iter().map(|(attribute, _)| document.with_comments(&attribute.span));
    if target.is_none()
        && let Some(first) = extents.next()
    {
        let is_leaving = |item: &&Item| nest.arguments.iter().any(|moved| moved.name == item.name());
        let mut staying = holder.body.items.iter().filter(|item| !is_leaving(item)).map(Item::span);
        let (previous, next) =
            (staying.clone().rfind(|span| span.end <= first.start), staying.find(|span| span.start >= first.end));
        // A block stands apart from the arguments around it.
        let next = next.map(|span| document.with_comments(&span));
        for gap in
            [previous.map(|span| span.end..first.start), next.map(|span| first.end..span.start)].into_iter().flatten()
        {
            let text = document.source(&gap).replace(['\r', ' ', '\t'], "");
            if text.ends_with('\n') && !text.contains("\n\n") {
                edits.replace(document.line_start(gap.end)..document.line_start(gap.end), document.newline());
            }
        }
        let block = match for_each {
            Some(for_each) => format!("dynamic \"{name}\" {{\n{for_each}\n\ncontent {{\n{}\n}}\n}}", text.trim_start()),
            None => format!("{name} {{\n{}\n}}", text.trim_start()),
        };
        edits.replace(first, block.replace('\n', document.newline()));
    }
    for extent in extents {
        edits.replace(document.lines_of(&extent), "");
    }
    if let Some(block) = target
        && !moving.is_empty()
    {
        append(&mut pass.changes, file, block, &text);
    }
}
