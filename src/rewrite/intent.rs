//! The differences in a plan that a rule means to make.

use super::change_type::NewType;
use super::pack::{Operation, Rule, Shape, Subject};
use super::reshape::Reshape;

#[derive(Clone, Debug)]
pub struct Intent {
    /// The type of resource.
    pub resource: String,
    path: Vec<String>,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    /// Whatever it comes to.
    Any,
    /// To this path from the block that held it.
    Moves {
        to: Vec<String>,
        keeps_value: bool,
    },
    Leaves,
    /// Between a set and a list.
    Reorders,
    BecomesResource(String),
    /// The resource itself gets this type.
    Retyped(String),
}

impl Intent {
    pub fn allows(&self, path: &[String]) -> bool {
        self.allows_any_value() && self.path == path
    }

    pub fn allows_any_value(&self) -> bool {
        matches!(self.change, Change::Any | Change::BecomesResource(_))
    }

    /// Where the value at `path` goes, and whether it stays the same.
    pub fn destination(&self, path: &[String]) -> Option<(&[String], bool)> {
        match &self.change {
            Change::Moves { to, keeps_value } if self.path == path => Some((to, *keeps_value)),
            _ => None,
        }
    }

    /// Holds only if the new release lacks the argument. If it has it, the value counts.
    pub fn removes(&self, path: &[String]) -> bool {
        matches!(self.change, Change::Leaves) && self.path == path
    }

    pub fn reorders(&self, path: &[String]) -> bool {
        matches!(self.change, Change::Reorders) && self.path == path
    }

    pub fn new_type(&self) -> Option<&str> {
        if let Change::Retyped(kind) = &self.change { Some(kind) } else { None }
    }

    pub fn creates(&self, resource: &str) -> bool {
        matches!(&self.change, Change::BecomesResource(kind) if kind == resource)
    }
}

impl Rule {
    pub fn intents(&self) -> Vec<Intent> {
        let declared = self.differs.iter().map(|path| (path.clone(), Change::Any));
        let changes: Vec<(Vec<String>, Change)> = self.operations.iter().flat_map(changes).chain(declared).collect();
        let resources = self
            .subjects
            .iter()
            .filter_map(|subject| if let Subject::Resource(name) = subject { Some(name) } else { None });
        let intents = resources.flat_map(|resource| {
            changes.iter().cloned().map(|(path, change)| Intent { resource: resource.clone(), path, change })
        });
        intents.collect()
    }
}

fn changes(operation: &Operation) -> Vec<(Vec<String>, Change)> {
    let inside = |within: &[String], name: &String| [within, std::slice::from_ref(name)].concat();
    match operation {
        Operation::Rename(rename) if rename.path.last() == Some(&rename.to) => vec![(rename.path.clone(), Change::Any)],
        Operation::Rename(rename) => vec![(
            rename.path.clone(),
            Change::Moves { to: vec![rename.to.clone()], keeps_value: rename.value.is_none() },
        )],
        Operation::Convert(within, conversion) if conversion.attribute != conversion.block => {
            let keeps_value = !matches!(conversion.shape, Shape::Map(_));
            vec![(
                inside(within, &conversion.block),
                Change::Moves { to: vec![conversion.attribute.clone()], keeps_value },
            )]
        }
        Operation::Nest(nest) => {
            let moves = nest.arguments.iter().map(|moved| {
                let to = [std::slice::from_ref(&nest.block), &moved.to].concat();
                (inside(&nest.within, &moved.name), Change::Moves { to, keeps_value: moved.value.is_none() })
            });
            moves.collect()
        }
        Operation::Remove(removal) => removal.paths.iter().map(|path| (path.clone(), Change::Leaves)).collect(),
        Operation::Split(split) => vec![(vec![split.block.clone()], Change::BecomesResource(split.into.clone()))],
        Operation::ChangeType(change) if matches!(change.to, NewType::Set | NewType::List) => {
            change.paths.iter().map(|path| (path.clone(), Change::Reorders)).collect()
        }
        Operation::Reshape(reshape) => reshaped(reshape),
        Operation::Respell(respelling) => respelling.paths.iter().map(|path| (path.clone(), Change::Any)).collect(),
        Operation::Extract(extraction) => {
            let taken = extraction.taking.paths.iter();
            taken
                .flat_map(|path| {
                    extraction.parts.iter().map(|part| (path.clone(), Change::BecomesResource(part.kind.clone())))
                })
                .collect()
        }
        Operation::Retype(retype) => retype
            .reshapes
            .iter()
            .flat_map(reshaped)
            .chain([(Vec::new(), Change::Retyped(retype.to.clone()))])
            .collect(),
        _ => Vec::new(),
    }
}

fn reshaped(reshape: &Reshape) -> Vec<(Vec<String>, Change)> {
    let written = reshape.written.iter().map(|(name, _)| vec![name.clone()]);
    let paths = reshape.taking.paths.iter().cloned().chain(written);
    paths.map(|path| ([&reshape.within[..], &path].concat(), Change::Any)).collect()
}
