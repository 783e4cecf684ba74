//! JSON writes a block and a map alike. For most members it makes no difference which a rule takes them for, and of
//! the others the rule's own paths mostly tell.

use std::collections::{BTreeMap, BTreeSet};

use crate::rewrite::operation::Phase;
use crate::rewrite::ops::convert::{Conversion, Convert};
use crate::rewrite::paths::{Path, child};
use crate::rewrite::rules::Rule;

/// What some rules show of one type of block.
#[derive(Default)]
pub struct Shapes<'a> {
    /// A rule's path leads through each.
    pub blocks: BTreeSet<Path>,
    pub converted: BTreeMap<Path, &'a Conversion>,
    /// A template reads each, and would read a block otherwise than a map.
    pub read: BTreeSet<Path>,
}

impl<'a> Shapes<'a> {
    /// `name` is empty for a `provider` block.
    pub fn of(rules: &[&'a Rule], kind: &str, name: &str) -> Self {
        let (mut shapes, mut types, mut next) = (Self::default(), vec![name.to_owned()], 0);
        // A block that gets another type meets the rules for that one too.
        while let Some(name) = types.get(next).cloned() {
            next += 1;
            let due = rules.iter().filter(|rule| rule.subjects.iter().any(|it| it.key() == (kind, name.as_str())));
            for operation in due.flat_map(|rule| &rule.operations) {
                let mut names = operation.names();
                types.extend(names.new_type.map(|(new, _)| new).filter(|new| !types.contains(new)));
                if let Some(Convert { within, conversion }) = operation.downcast() {
                    shapes.add_conversion(within, conversion);
                    names.written.clear();
                }
                for path in names.handled.iter().chain(&names.read).chain(&names.written) {
                    shapes.blocks.extend((1..path.len()).map(|length| path[..length].to_vec()));
                }
                shapes.read.extend(names.read);
                if operation.properties().phase != Phase::Shared {
                    shapes.read.extend(names.handled);
                }
            }
        }
        shapes
    }

    fn add_conversion(&mut self, within: &[String], conversion: &'a Conversion) {
        let path = child(within, &conversion.block);
        for nested in &conversion.nested {
            self.add_conversion(&path, nested);
        }
        self.converted.insert(path, conversion);
    }
}
