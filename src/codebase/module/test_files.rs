//! The files of `terraform test`, and which module each of their `run` blocks runs.

use super::Module;
use crate::codebase::{File, is_local, parent};
use crate::hcl::Block;

const DEFAULT_DIRECTORY: &str = "tests";

#[derive(Clone)]
pub struct Test {
    /// The folder in which `terraform test` is run.
    pub owner: String,
    /// The file's path from there, with no link resolved.
    pub name: String,
}

impl Test {
    /// The `-test-directory` that it needs, unless Terraform finds it by itself.
    pub fn directory(&self) -> Option<&str> {
        Some(parent(&self.name)).filter(|dir| ![".", DEFAULT_DIRECTORY].contains(dir))
    }
}

/// The folder of the module that a `run` block runs. `None` for a remote one.
pub fn run_target(owner: &str, run: &Block) -> Option<String> {
    let Some(call) = run.body.blocks_of("module").next() else { return Some(owner.to_owned()) };
    let source = call.body.text("source").filter(|source| is_local(source))?;
    Some(path_clean::clean(format!("{owner}/{source}")).to_str()?.to_owned())
}

impl<'a> Module<'a> {
    /// Also those of other modules that run it.
    pub fn tests(self) -> impl Iterator<Item = (File<'a>, &'a Test)> {
        self.outline.tests.iter().filter_map(move |(path, test)| Some((self.codebase.file(path)?, test)))
    }

    pub fn own_tests(self) -> impl Iterator<Item = (File<'a>, &'a Test)> {
        self.tests().filter(move |(_, test)| test.owner == self.dir)
    }

    /// Whether this `run` block of the test `file` runs this module.
    pub fn is_run_by(self, file: File, run: &Block) -> bool {
        let target = self.outline.tests.get(file.path).and_then(|test| run_target(&test.owner, run));
        target.is_some_and(|dir| dir == self.dir)
    }

    /// Whether a JSON file or a test has this text.
    pub fn is_named_outside_hcl(self, word: &str) -> bool {
        self.outline.unread_has(word) || self.tests().any(|(file, _)| file.document.text.contains(word))
    }
}
