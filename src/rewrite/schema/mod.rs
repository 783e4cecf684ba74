//! What a provider shows of itself, for a release that has no pack.
//!
//! - `release`, `renames`, `derive`: the rules that two releases suggest
//! - `text`, `draft`, `guide`: those rules as a pack, to run or to finish by hand
//! - `cleanups`: the clean-up rules that the release makes necessary
//! - this file: rules for the blocks that the release's schema has as attributes
//! - `audit`, `keys`: what that schema refuses

mod audit;
mod cleanups;
mod derive;
mod draft;
mod guide;
mod keys;
mod release;
mod renames;
mod text;

use std::collections::BTreeSet;

use semver::Version;

use crate::codebase::schema::{Attribute, Body, Schema};
use crate::codebase::{Address, Module};
use crate::finding::Builtin;
use crate::hcl::Block;
use crate::rewrite::operation::Operation;
use crate::rewrite::ops::convert::{Conversion, Convert, Shape, blocks_named};
use crate::rewrite::ops::unwrap::{Presence, Unwrap};
use crate::rewrite::paths::{Path, child};
use crate::rewrite::references::Subject;
use crate::rewrite::rules::{Details, Pack, Rule};
pub use audit::{audit, first_refusal};
pub use cleanups::required;
pub use derive::{Action, DerivedRule, derive};
pub use draft::draft;
pub use guide::guide_to;
pub use keys::unknown_keys;
pub use release::{Answers, Release};
pub use text::pack_of;

/// Rules for the blocks in `modules` that the schema has as attributes. The result needs the release `since`.
pub fn pack(schema: &Schema, provider: &Address, since: Version, modules: &[Module]) -> Pack {
    let mut seen: BTreeSet<(&String, String, Path)> = BTreeSet::new();
    let mut rules = Vec::new();
    let blocks: Vec<&Block> =
        modules.iter().flat_map(|module| module.blocks_of(provider)).map(|(_, block)| block).collect();
    let mut written = BTreeSet::new();
    for owner in &blocks {
        written.extend(owner.body.blocks().map(|nested| (&owner.kind, owner.labels.first(), nested.name())));
    }
    for block in &blocks {
        let subject = || match (block.kind.as_str(), block.labels.first().cloned()?) {
            ("provider", _) => Some(Subject::Provider),
            ("resource", name) => Some(Subject::Resource(name)),
            ("data", name) => Some(Subject::Data(name)),
            _ => None,
        };
        let (Some(subject), Some(body)) = (subject(), schema.of_block(block)) else { continue };
        let mut is_new = |path: Path| seen.insert((&block.kind, subject.key().1.to_owned(), path));
        let mut operations: Vec<Box<dyn Operation>> = Vec::new();
        for convert in conversions(block, body, &[]) {
            if is_new(child(&convert.within, &convert.conversion.block)) {
                operations.push(Box::new(convert));
            }
        }
        // An index into what is one object is wrong whatever it was before. A conversion updates its own readers.
        for (name, attribute) in &body.attributes {
            let is_object = attribute.nested_type.as_ref().is_some_and(|members| members.nesting_mode == "single");
            if is_object
                && !written.contains(&(&block.kind, block.labels.first(), name.as_str()))
                && is_new(vec![name.clone()])
            {
                operations.push(Box::new(Unwrap { path: vec![name.clone()], presence: Presence::Unknown }));
            }
        }
        if !operations.is_empty() {
            let details = Details { why: Builtin::Schema.why().to_owned(), operations, ..Details::default() };
            rules.push(Rule::new(Builtin::Schema.id().to_owned(), vec![subject], || details));
        }
    }
    Pack { rules, ..Pack::empty(provider.clone(), since) }
}

fn conversions(block: &Block, schema: &Body, within: &[String]) -> Vec<Convert> {
    let written = schema.attributes.iter().filter(|(name, _)| !blocks_named(block, name).is_empty());
    let own = written.filter_map(|(name, attribute)| conversion(name, attribute));
    let mut found: Vec<Convert> = own.map(|conversion| Convert { within: within.to_vec(), conversion }).collect();
    for (name, nested) in &schema.block_types {
        for content in block.descend(std::slice::from_ref(name)) {
            found.extend(conversions(content, &nested.block, &child(within, name)));
        }
    }
    found
}

fn conversion(name: &str, attribute: &Attribute) -> Option<Conversion> {
    let members = attribute.nested_type.as_ref();
    let shape = match members.map(|members| members.nesting_mode.as_str()) {
        _ if !attribute.can_be_set() => return None,
        Some("single") => Shape::Object,
        Some("list" | "set") => Shape::List,
        None if attribute.is_map() => Shape::Object,
        // Which argument would be the key of a map of objects is not in the schema.
        _ => return None,
    };
    let settable = || members.iter().flat_map(|members| &members.attributes).filter(|(_, member)| member.can_be_set());
    Some(Conversion {
        block: name.to_owned(),
        attribute: name.to_owned(),
        shape,
        keys: members.map(|_| settable().map(|(name, _)| name.clone()).collect()),
        nested: settable().filter_map(|(name, member)| conversion(name, member)).collect(),
        unique: None,
        presence: if members.is_some() { Presence::Unknown } else { Presence::Unchanged },
    })
}
