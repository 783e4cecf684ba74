//! A repository as modules: their files, calls, provider requirements and lock files. No I/O happens here.

mod address;
mod constraint;
mod dialect;
mod environments;
mod json;
mod lines;
mod lock;
mod module;
mod nullness;
mod part;
mod remote;
mod requirements;
pub mod schema;
mod source;
mod tooling;
mod types;
mod values;
mod version;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use address::{Address, OPENTOFU_REGISTRY, TERRAFORM_REGISTRY};
pub use constraint::Constraint;
pub use dialect::{as_0_11, parse_file, refusal};
pub use environments::{gives_variables, load_order};
pub use json::{is_json, parse_json};
pub use lines::relocate;
pub use lock::{LOCK_FILE, LockEntry};
pub use module::{File, Generated, Module, Outline, UNIT_CALL, Unit, is_local, is_override, local_sources};
pub use nullness::is_never_null;
pub use remote::{Call, CallSite, NestedCall, Reached, RemoteModule, Remotes};
pub use requirements::{Requirement, Requirements, VersionSite};
pub use source::{Package, Source, tagged};
pub use tooling::{Product, ToolPin, VERSION_FILES};
pub use types::{Field, Fields, Type};
pub use values::{Value, decoded_files, environment_count, file_text, possible_values};
pub use version::{Range, Series, parse_version};

use crate::hcl::Document;

/// Paths are relative to the repository's root, with `/` and with links resolved; the root itself is `.`.
/// Cloning is cheap.
#[derive(Clone, Default)]
pub struct Codebase {
    documents: BTreeMap<String, Arc<Document>>,
    outlines: BTreeMap<String, Arc<Outline>>,
    callers: Arc<BTreeMap<String, BTreeSet<String>>>,
    /// The text of every file that can give variables their values, wherever it lies.
    variable_files: Arc<BTreeMap<String, String>>,
    remotes: Arc<Remotes>,
}

impl Codebase {
    pub fn new(documents: BTreeMap<String, Arc<Document>>, outlines: BTreeMap<String, Outline>) -> Self {
        let mut callers: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
        for (dir, outline) in &outlines {
            for callee in outline.calls.values().filter(|callee| *callee != dir) {
                callers.entry(callee.clone()).or_default().insert(dir.clone());
            }
        }
        let outlines = outlines.into_iter().map(|(dir, outline)| (dir, Arc::new(outline))).collect();
        Self { documents, outlines, callers: Arc::new(callers), ..Self::default() }
    }

    pub fn with_variable_files(mut self, files: BTreeMap<String, String>) -> Self {
        for path in files.keys().filter(|path| path.contains(".tfvars")) {
            let holder = environments::holder(&self, path).map(|module| module.dir.to_owned());
            if let Some(outline) = holder.and_then(|dir| self.outlines.get_mut(&dir)) {
                Arc::make_mut(outline).variable_files.push(path.clone());
            }
        }
        Self { variable_files: Arc::new(files), ..self }
    }

    pub fn modules(&self) -> impl Iterator<Item = Module<'_>> {
        self.outlines.iter().map(|(dir, outline)| Module { codebase: self, dir, outline })
    }

    pub fn module(&self, dir: &str) -> Option<Module<'_>> {
        self.outlines.get_key_value(dir).map(|(dir, outline)| Module { codebase: self, dir, outline })
    }

    pub fn file(&self, path: &str) -> Option<File<'_>> {
        self.documents.get_key_value(path).map(|(path, document)| File { path, document })
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.file(path).map(|file| &file.document.text).or(self.variable_files.get(path)).map(String::as_str)
    }

    pub fn providers<'a>(modules: impl Iterator<Item = Module<'a>>) -> BTreeSet<Address> {
        modules
            .flat_map(|module| module.requirements().providers.into_values().map(|requirement| requirement.provider))
            .collect()
    }

    /// Whether the repository shows signs of being run with OpenTofu.
    pub fn uses_opentofu(&self) -> bool {
        self.modules().any(|module| module.uses_opentofu())
    }

    /// A file that is new joins the module of its folder.
    pub fn set(&mut self, path: &str, document: Document) {
        let is_new = self.documents.insert(path.to_owned(), Arc::new(document)).is_none() && !gives_variables(path);
        if let Some(outline) = self.outlines.get_mut(parent(path)).filter(|_| is_new) {
            Arc::make_mut(outline).files.insert(0, path.to_owned());
        }
    }

    /// Puts `path` back as it is in `earlier`.
    pub fn restore(&mut self, path: &str, earlier: &Self) {
        match earlier.documents.get(path) {
            Some(document) => self.documents.insert(path.to_owned(), document.clone()),
            None => self.documents.remove(path),
        };
    }

    /// The paths whose text is not what it was in `earlier`.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        let changed = self.documents.iter().filter(|(path, now)| {
            earlier.text(path).is_none_or(|then| !std::ptr::eq(now.text.as_str(), then) && now.text != then)
        });
        changed.map(|(path, _)| path.as_str())
    }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or(".", |(dir, _)| dir)
}

pub fn join(dir: &str, name: &str) -> String {
    if dir == "." { name.to_owned() } else { format!("{dir}/{name}") }
}
