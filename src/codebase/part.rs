//! Some of a repository's modules, as if there were no others.

use std::sync::Arc;

use super::{Codebase, Module};

impl Codebase {
    pub fn only(&self, dirs: &[String]) -> Self {
        let modules = || dirs.iter().filter_map(|dir| self.module(dir));
        let paths = || modules().flat_map(Module::all_paths);
        let documents = paths().filter_map(|path| Some((path.to_owned(), self.document(path)?.1.clone())));
        let outlines = modules().map(|module| (module.dir.to_owned(), module.outline.clone()));
        let variable_files = paths().filter_map(|path| Some((path.to_owned(), self.variable_files.get(path)?.clone())));
        Self {
            variable_files: Arc::new(variable_files.collect()),
            remotes: self.remotes.clone(),
            ..Self::new(documents.collect(), outlines.collect())
        }
    }
}
