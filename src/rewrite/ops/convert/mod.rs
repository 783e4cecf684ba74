//! `to_object`, `to_list` and `to_map`: the blocks of one type become an attribute.
//!
//! `obstacles` decides whether they can, `attribute_text` writes it, and `keyed` updates the readers of a map.

mod attribute_text;
mod conversion;
mod keyed;
mod obstacles;

use anyhow::Result;

use super::rename::rename_readers;
use super::unwrap::{Presence, unwrap_readers};
use crate::codebase::{Address, File, Module};
use crate::finding::{Outcome, code, counted};
use crate::hcl::Block;
use crate::rewrite::operation::{
    Change, Fields, Names, Operation, Pass, Properties, WrittenFor, address, has_item, mocks, sets,
};
use crate::rewrite::paths::{Path, child, path};
use crate::rewrite::references::{Subject, through_blocks};
use attribute_text::Writer;
pub use attribute_text::loop_head;
pub use conversion::{Conversion, Shape, blocks_named};
use keyed::read_by_key;
use obstacles::{Obstacle, check, may_repeat, order_risk};

#[derive(Debug)]
pub struct Convert {
    /// Leads through blocks that stay blocks.
    pub within: Path,
    pub conversion: Conversion,
}

pub fn parse(fields: Fields, keyword: &str, label: &str) -> Result<Box<dyn Operation>> {
    let mut within = path(label);
    let name = within.pop().unwrap_or_default();
    Ok(Box::new(Convert { within, conversion: Conversion::parse(fields, keyword, &name)? }))
}

impl Operation for Convert {
    fn names(&self) -> Names {
        self.conversion.names(&self.within, &self.within)
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        let Conversion { block, attribute, shape, .. } = &self.conversion;
        let keeps_value = !matches!(shape, Shape::Map(_));
        if keeps_value && attribute == block {
            return Vec::new();
        }
        Change::moved(child(&self.within, block), vec![attribute.clone()], keeps_value)
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        for holder in owner.descend(&self.within) {
            convert(pass, file, owner, holder, &self.conversion);
        }
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        update_readers(pass, subject, &self.within, &through_blocks(&self.within), &self.conversion);
    }

    fn update_mocks(&self, pass: &mut Pass, subject: &Subject) {
        update_mocks(pass, subject, &self.within, &self.conversion);
    }

    fn properties(&self) -> Properties<'_> {
        Properties { changes_shape: true, fixes_syntax: true, ..Properties::default() }
    }

    fn shows_old_code(&self, _: Module, block: &Block) -> bool {
        block.descend(&self.within).iter().any(|holder| !blocks_named(holder, &self.conversion.block).is_empty())
    }

    /// Some providers took a list of objects in place of blocks, and none took one object.
    fn shows_new_code(&self, module: Module, provider: &Address, subject: &Subject) -> bool {
        let holders = subject.blocks(module, provider).into_iter().flat_map(|(_, block)| block.descend(&self.within));
        let mut values = holders.filter_map(|holder| holder.body.value(&self.conversion.block));
        self.conversion.shape == Shape::Object && values.any(|value| value.as_object().is_some())
    }

    fn may_apply_to(&self, block: &Block) -> bool {
        has_item(block, self.within.first().unwrap_or(&self.conversion.block))
    }
}

fn convert(pass: &mut Pass, file: File, resource: &Block, owner: &Block, conversion: &Conversion) {
    let blocks = blocks_named(owner, &conversion.block);
    let Some(first) = blocks.first() else {
        pass.saw_new_shape |= owner.body.value(&conversion.attribute).is_some();
        return;
    };
    let owner_name = address(resource);
    if let Err(Obstacle { span, problem, remedy }) = check(pass.module, file, owner, conversion) {
        let remedy = format!("{remedy}, then run regrade again.");
        return pass.decline(file.place(&span), resource, &code(&conversion.block), &problem, remedy);
    }
    Writer { document: file.document, edits: pass.edits(file) }.convert(owner, conversion);
    let verb = if blocks.len() == 1 { "becomes" } else { "become" };
    let brackets = if conversion.shape == Shape::List { "[…]" } else { "{…}" };
    let blocks_text = counted(blocks.len(), &format!("{} block", code(&conversion.block)));
    let message =
        format!("{owner_name}: {blocks_text} {verb} {}.", code(format!("{} = {brackets}", conversion.attribute)));
    pass.rewrote(file.place(&first.span), message, order_risk(file.document, &blocks, conversion));
    if let Some(key) = &conversion.unique
        && let Some(value) = may_repeat(file.document, &blocks, key)
    {
        let message = format!("{owner_name}: this {} may be the same as another block's.", code(key));
        let remedy = "If it ever is, the other value may now win: the blocks were applied in no set order. Make sure that they differ.";
        pass.advise(file.place(&value.span), Outcome::Note, message, remedy);
    }
}

/// `within` names the blocks around the converted one, and `route` is how references get inside them.
fn update_readers(pass: &mut Pass, subject: &Subject, within: &[String], route: &[String], conversion: &Conversion) {
    let (path, mut route) = (child(within, &conversion.block), child(route, &conversion.block));
    let (written_for, is_renamed) = (pass.written_for, conversion.attribute != conversion.block);
    // Whatever is reached through the old name has the old shape.
    if is_renamed {
        pass.written_for = WrittenFor::Old;
    }
    if let Shape::Map(key) = &conversion.shape {
        read_by_key(pass, subject, &path, &route, conversion, key);
    } else if is_renamed {
        rename_readers(pass, subject, &route, &conversion.attribute, false);
    }
    if conversion.shape == Shape::Object {
        unwrap_readers(pass, subject, &route, conversion.presence);
    } else if conversion.shape == Shape::List && !pass.is_new_code() {
        report_null_reads(pass, subject, &path, &route);
    }
    if conversion.presence != Presence::Unchanged {
        route.push("*".to_owned());
    }
    for nested in &conversion.nested {
        update_readers(pass, subject, &path, &route, nested);
    }
    pass.written_for = written_for;
}

/// The inner ones come first, since the text around them may move.
fn update_mocks(pass: &mut Pass, subject: &Subject, within: &[String], conversion: &Conversion) {
    let path = child(within, &conversion.block);
    for nested in &conversion.nested {
        update_mocks(pass, subject, &path, nested);
    }
    if conversion.shape == Shape::Object {
        mocks::unwrap(pass, subject, &path);
    }
    if conversion.attribute != conversion.block {
        mocks::rename(pass, subject, &path, &conversion.attribute);
    }
}

/// With no blocks there was an empty collection; an attribute that is not set is null.
fn report_null_reads(pass: &mut Pass, subject: &Subject, path: &[String], route: &[String]) {
    let declarations = pass.blocks(subject);
    let (within, name) = path.split_at(path.len() - 1);
    let mut holders = declarations.iter().flat_map(|(_, block)| block.descend(within));
    if !declarations.is_empty() && holders.all(|holder| sets(holder, name)) {
        return;
    }
    let reads = pass.readers(subject, route);
    for read in reads.iter().filter(|read| read.after.is_empty() && !read.is_ignore_entry) {
        let message = format!("{} was empty where it had no blocks, and is now null.", read.shown());
        pass.manual(read.place(), message, "Append `[*]`, which makes null an empty list.");
    }
}
