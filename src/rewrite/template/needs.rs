//! What the expressions of a template bring with them: data sources to add, and risks for a person to check.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;

/// Shared by a scope and those made from it. Each entry has the text that needs it, since a value that was worked out
/// may not be written in the end.
#[derive(Clone, Default)]
pub struct Needs {
    risks: Rc<RefCell<Vec<(String, String)>>>,
    blocks: Rc<RefCell<Vec<(String, String)>>>,
}

impl Needs {
    pub(super) fn add_risk(&self, text: &str, risk: String) {
        self.risks.borrow_mut().push((text.to_owned(), risk));
    }

    pub(super) fn add_block(&self, address: &str, block: String) {
        self.blocks.borrow_mut().push((address.to_owned(), block));
    }

    pub fn risks(&self, written: &str) -> Vec<String> {
        needed(&self.risks.borrow(), written).into_iter().map(|(_, risk)| risk).unique().collect()
    }

    /// Each with its address.
    pub fn blocks(&self, written: &str) -> Vec<(String, String)> {
        needed(&self.blocks.borrow(), written)
    }
}

fn needed(all: &[(String, String)], written: &str) -> Vec<(String, String)> {
    all.iter().filter(|(text, _)| written.contains(text)).cloned().collect()
}
