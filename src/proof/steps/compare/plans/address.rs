//! The address of a resource or a module, as plans and `moved`, `removed` and `import` blocks write it.

use std::fmt;

use itertools::Itertools;

use crate::codebase::File;
use crate::hcl::{Block, Document, StepKind, quoted};

/// Stands for a key that is computed, as in an `import` block with `for_each`.
pub const ANY_KEY: &str = "*";

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address(pub Vec<Part>);

/// `module.NAME` or `TYPE.NAME`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub kind: String,
    pub name: String,
    /// As it stands between the brackets.
    pub key: Option<String>,
}

impl Part {
    pub fn is_call(&self) -> bool {
        self.kind == "module"
    }

    pub fn is_same_block(&self, other: &Self) -> bool {
        self.kind == other.kind && self.name == other.name
    }
}

impl Address {
    pub fn parse(text: &str) -> Option<Self> {
        let document = Document::parse_expression(text).ok()?;
        let (root, steps) = document.expression()?.as_reference()?;
        let (mut kind, mut parts) = (Some(root), Vec::<Part>::new());
        for step in steps {
            if let StepKind::Attribute(word) = &step.kind {
                match kind.take() {
                    Some(kind) => parts.push(Part { kind: kind.to_owned(), name: word.clone(), key: None }),
                    None => kind = Some(word),
                }
            } else {
                let key = step.name().map(quoted).or(step.position().map(|position| position.to_string()));
                parts.last_mut()?.key = Some(key.unwrap_or_else(|| ANY_KEY.to_owned()));
            }
        }
        kind.is_none().then_some(Self(parts))
    }

    /// The one in a block's `argument`. JSON has it as a string.
    pub fn in_block((file, block): (File, &Block), argument: &str) -> Option<Self> {
        let value = block.body.value(argument)?;
        Self::parse(value.as_text().unwrap_or(file.source(&value.span)))
    }

    /// The names of the calls that it starts with.
    pub fn calls(&self) -> impl Iterator<Item = &String> {
        self.0.iter().take_while(|part| part.is_call()).map(|part| &part.name)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = |Part { kind, name, key }: &Part| match key {
            Some(key) => format!("{kind}.{name}[{key}]"),
            None => format!("{kind}.{name}"),
        };
        f.write_str(&self.0.iter().map(text).join("."))
    }
}
