//! Decides whether the blocks of one type can become an attribute, and reports what became of them.

use std::collections::BTreeSet;

use super::attribute_text::Writer;
use super::pack::{Conversion, Shape};
use super::pass::Pass;
use crate::codebase::File;
use crate::finding::{Outcome, code, counted};
use crate::hcl::{Block, Item, Span};

pub fn convert<'a>(pass: &mut Pass<'a>, file: File<'a>, owner: &'a Block, conversion: &Conversion) {
    let blocks = blocks_named(owner, &conversion.block);
    let Some(first) = blocks.first() else {
        pass.saw_new_shape |= owner.body.value(&conversion.attribute).is_some();
        return;
    };
    let owner_name = super::pass::address(owner);
    if let Err(Obstacle { span, problem, remedy }) = check(owner, conversion) {
        let message = format!("{owner_name}: {} stays as it is, because {problem}.", code(&conversion.block));
        return pass.advise(file.place(&span), Outcome::Manual, message, format!("{remedy}, then run regrade again."));
    }
    Writer { document: file.document, edits: pass.edits(file) }.convert(owner, conversion);
    let verb = if blocks.len() == 1 { "becomes" } else { "become" };
    let brackets = if conversion.shape == Shape::List { "[…]" } else { "{…}" };
    let blocks_text = counted(blocks.len(), &format!("{} block", code(&conversion.block)));
    let message =
        format!("{owner_name}: {blocks_text} {verb} {}.", code(format!("{} = {brackets}", conversion.attribute)));
    pass.rewrote(file.place(&first.span), message, repeated_value(file, &blocks, conversion));
}

pub fn blocks_named<'a>(owner: &'a Block, name: &str) -> Vec<&'a Block> {
    owner.body.blocks().filter(|block| block.name() == name).collect()
}

struct Obstacle {
    span: Span,
    problem: String,
    remedy: &'static str,
}

fn check(owner: &Block, conversion: &Conversion) -> Result<(), Obstacle> {
    let obstacle =
        |span: &Span, problem: String, remedy: &'static str| Err(Obstacle { span: span.clone(), problem, remedy });
    let blocks = blocks_named(owner, &conversion.block);
    if let (Some(first), Some(_)) = (blocks.first(), owner.body.value(&conversion.attribute)) {
        return obstacle(
            &first.span,
            format!("{} is also set as an argument", code(&conversion.attribute)),
            "Move the blocks into that argument",
        );
    }
    if conversion.shape == Shape::Object && blocks.len() > 1 && !blocks.iter().all(|block| block.is_dynamic()) {
        return obstacle(
            &blocks[1].span,
            format!("{} is repeated where only one object is allowed", code(&conversion.block)),
            "Keep the one that should count",
        );
    }
    for block in blocks {
        let is_well_formed = match block.is_dynamic() {
            true => {
                block.body.value("for_each").is_some()
                    && block.body.blocks().count() == 1
                    && block.body.attributes().all(|setting| ["for_each", "iterator"].contains(&setting.name.as_str()))
            }
            false => block.labels.is_empty(),
        };
        let Some(content) = block.content().filter(|_| is_well_formed) else {
            return obstacle(
                &block.span,
                "this block has labels, or is `dynamic` without exactly a `for_each` and a `content`".into(),
                "Correct the block",
            );
        };
        let is_known = |item: &Item| match item {
            Item::Attribute(key) => {
                conversion.keys.contains(&key.name)
                    || conversion.nested.iter().any(|nested| nested.attribute == key.name)
            }
            Item::Block(inner) => conversion.nested.iter().any(|nested| nested.block == inner.name()),
        };
        if let Some(unknown) = content.body.items.iter().find(|item| !is_known(item)) {
            let problem = format!(
                "{} is not one of its settings, and in an object Terraform would drop it silently",
                code(unknown.name())
            );
            return obstacle(&unknown.span(), problem, "Correct or delete that setting");
        }
        conversion.nested.iter().try_for_each(|nested| check(content, nested))?;
    }
    Ok(())
}

fn repeated_value(file: File, blocks: &[&Block], conversion: &Conversion) -> Option<String> {
    let key = conversion.unique.as_ref()?;
    // Two `dynamic` blocks may spell a value alike and still give different ones.
    let values = blocks.iter().filter_map(|block| {
        block.content()?.body.value(key).filter(|value| !block.is_dynamic() || value.as_text().is_some())
    });
    let mut seen = BTreeSet::new();
    let repeated = values.map(|value| file.document.source(&value.span)).find(|value| !seen.insert(*value))?;
    Some(format!(
        "{} appears more than once. The blocks had no order; in the list the last one wins. Keep the one you mean.",
        code(format!("{key} = {repeated}"))
    ))
}
