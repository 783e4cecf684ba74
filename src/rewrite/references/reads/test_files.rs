//! References in a test file. A `run` block sees the module that it runs, and the outputs of the runs before it.

use super::inputs::outputs_at;
use super::value::Value;
use super::walk::Walk;
use crate::hcl::{Block, Item, Step};

impl<'a> Walk<'a, '_, '_> {
    /// Nothing escapes from a test: what it does with a whole value reaches no infrastructure.
    pub fn test_block(&mut self, block: &'a Block) {
        self.is_in_own_run = block.kind == "run" && self.module.is_run_by(self.file, block);
        self.test_items(block);
        self.found.escapes.clear();
    }

    fn test_items(&mut self, block: &'a Block) {
        for item in &block.body.items {
            match item {
                Item::Block(nested) => self.test_items(nested),
                Item::Attribute(attribute) => drop(self.value(&attribute.value)),
            }
        }
    }

    /// Whether a reference that starts with `root` means something else than it does in the module.
    pub fn is_name_of_test(&self, root: &str) -> bool {
        !self.is_in_own_run || ["run", "output", "var"].contains(&root)
    }

    pub fn resolve_in_test(&mut self, root: &str, steps: &'a [Step]) -> Option<(Value<'a>, &'a [Step])> {
        let steps = match (root, steps) {
            ("output", _) if self.is_in_own_run => steps,
            ("run", [name, rest @ ..]) => {
                let run = self.file.document.body.blocks_of("run").find(|run| run.label(0) == name.name())?;
                self.module.is_run_by(self.file, run).then_some(rest)?
            }
            _ => return None,
        };
        let mut members = Vec::new();
        for (file, name, value) in outputs_at(self.module, false, steps) {
            let address = format!("output.{name} in {}", file.path);
            members
                .push((name.clone(), self.definition(self.module, file, Vec::new(), &address, |it| it.value(value))));
        }
        Some((Value::object(members, Value::default()), steps))
    }
}
