//! Reads the operations of a rule.

use anyhow::{Context, Result, bail, ensure};
use globset::Glob;

use super::fields::{Fields, path};
use super::pack::{
    Advice, Conversion, Fill, Nest, Nested, Operation, Presence, Removal, Rename, Shape, Split, Switch, Unwrap,
};
use super::value_text::literal;
use crate::finding::{Outcome, code};
use crate::hcl::Block;

pub const OPERATIONS: [&str; 13] = [
    "to_object",
    "to_list",
    "to_map",
    "unwrap",
    "rename",
    "nest",
    "remove",
    "fill",
    "split_off",
    "switch_provider",
    "freeze_order",
    "number_keys",
    "advise",
];

pub fn operation(fields: Fields, block: &Block) -> Result<Operation> {
    Ok(match block.kind.as_str() {
        "unwrap" => {
            fields.allow(&["presence"])?;
            Operation::Unwrap(Unwrap { path: path(fields.label(block)?), presence: presence(fields)? })
        }
        "rename" => {
            fields.allow(&["to", "value", "replaces"])?;
            let (to, value, replaces) = (fields.required("to")?, fields.source("value"), fields.flag("replaces")?);
            Operation::Rename(Rename { path: path(fields.label(block)?), to, value, replaces })
        }
        "nest" => Operation::Nest(nest(fields, block)?),
        "remove" => Operation::Remove(removal(fields)?),
        "fill" => {
            fields.allow(&["from_provider"])?;
            Operation::Fill(Fill { path: path(fields.label(block)?), from_provider: fields.required("from_provider")? })
        }
        "split_off" => {
            fields.allow(&["into", "link", "id", "required"])?;
            Operation::Split(Split {
                block: fields.label(block)?.to_owned(),
                into: fields.required("into")?,
                link: fields.required("link")?,
                id: fields.required("id")?,
                required: fields.texts("required")?,
            })
        }
        "switch_provider" => {
            fields.allow(&["set", "read"])?;
            Operation::Switch(Switch {
                to: fields.label(block)?.to_owned(),
                set: fields.paths("set")?,
                read: fields.paths("read")?,
            })
        }
        "freeze_order" => {
            fields.allow(&[])?;
            Operation::FreezeOrder(path(fields.label(block)?))
        }
        "number_keys" => {
            fields.allow(&[])?;
            Operation::NumberKeys(path(fields.label(block)?))
        }
        "advise" => Operation::Advise(advice(fields)?),
        _ => {
            let mut within = path(fields.label(block)?);
            let name = within.pop().unwrap_or_default();
            Operation::Convert(within, conversion(fields, block, name)?)
        }
    })
}

fn nest(fields: Fields, block: &Block) -> Result<Nest> {
    fields.allow(&["argument", "is_set"])?;
    let argument = |block: &Block| {
        let (fields, name) = (fields.of(block), fields.of(block).label(block)?.to_owned());
        fields.allow(&["to", "value", "drop", "with", "replaces"])?;
        let to = path(&fields.text("to")?.unwrap_or_else(|| name.clone()));
        ensure!(to.len() <= 2, fields.fault("`to` goes at most one block deeper"));
        let with = fields
            .pairs("with")?
            .into_iter()
            .map(|(name, value)| (name, fields.document.source(&value.span).to_owned()));
        let (drop, replaces) = (fields.literals("drop")?, fields.flag("replaces")?);
        Ok(Nested { name, to, value: fields.source("value"), drop, with: with.collect(), replaces })
    };
    let mut within = path(fields.label(block)?);
    let arguments = block.body.blocks().map(argument).collect::<Result<_>>()?;
    Ok(Nest { block: within.pop().unwrap_or_default(), within, arguments, is_set: fields.flag("is_set")? })
}

fn removal(fields: Fields) -> Result<Removal> {
    fields.allow(&["arguments", "only_empty", "values", "unless", "beside", "otherwise", "reason", "risk"])?;
    let beside: Option<Vec<(String, String)>> =
        fields.pairs("beside")?.into_iter().map(|(name, value)| Some((name, literal(value)?))).collect();
    Ok(Removal {
        paths: fields.paths("arguments")?,
        only_empty: fields.flag("only_empty")?,
        values: fields.literals("values")?,
        unless: fields.literals("unless")?,
        beside: beside.with_context(|| fields.fault("`beside` holds strings, numbers or booleans"))?,
        otherwise: fields.text("otherwise")?,
        reason: fields.text("reason")?,
        risk: fields.text("risk")?,
    })
}

fn conversion(fields: Fields, block: &Block, name: String) -> Result<Conversion> {
    let (shape, option) = match block.kind.as_str() {
        "to_object" => (Shape::Object, "presence"),
        "to_list" => (Shape::List, "unique"),
        "to_map" => (Shape::Map(fields.required("key")?), "key"),
        other => bail!(fields.fault(&format!("{} is a setting, not a block", code(other)))),
    };
    fields.allow(&["keys", "as", "to_object", "to_list", option])?;
    ensure!(block.body.value("keys").is_some(), fields.missing("keys"));
    let nested =
        block.body.blocks().map(|block| conversion(fields.of(block), block, fields.of(block).label(block)?.to_owned()));
    Ok(Conversion {
        attribute: fields.text("as")?.unwrap_or_else(|| name.clone()),
        block: name,
        shape,
        keys: Some(fields.texts("keys")?),
        nested: nested.collect::<Result<_>>()?,
        unique: fields.text("unique")?,
        presence: presence(fields)?,
    })
}

fn presence(fields: Fields) -> Result<Presence> {
    let choices = [
        ("optional", Presence::Optional),
        ("always", Presence::Always),
        ("filled", Presence::Filled),
        ("unchanged", Presence::Unchanged),
    ];
    fields.choice("presence", &choices)
}

fn advice(fields: Fields) -> Result<Advice> {
    fields.allow(&[
        "declared",
        "set",
        "unset",
        "read",
        "matching",
        "or_unknown",
        "stays_valid",
        "together",
        "by_position",
        "outcome",
        "remedy",
    ])?;
    let (declared, set, unset, read) =
        (fields.flag("declared")?, fields.paths("set")?, fields.paths("unset")?, fields.paths("read")?);
    ensure!(
        declared || set.len() + unset.len() + read.len() > 0,
        fields.fault("`advise` needs `declared`, `set`, `unset` or `read`")
    );
    let matching = fields.text("matching")?.map(|pattern| Glob::new(&pattern)).transpose();
    Ok(Advice {
        declared,
        set,
        unset,
        read,
        matching: matching
            .with_context(|| fields.fault("`matching` is not a glob"))?
            .map(|glob| glob.compile_matcher()),
        or_unknown: fields.flag("or_unknown")?,
        together: fields.flag("together")?,
        by_position: fields.flag("by_position")?,
        stays_valid: fields.flag("stays_valid")?,
        outcome: fields.choice("outcome", &[("manual", Outcome::Manual), ("note", Outcome::Note)])?,
        remedy: fields.required("remedy")?,
    })
}
