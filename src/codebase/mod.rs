//! A repository as modules: their files, calls, provider requirements and lock files. No I/O happens here.
//!
//! A [`Codebase`] holds the parsed files. `module` answers questions about one folder, `values` evaluates expressions, and
//! `subsets` divides the code. `requirements`, `constraint`, `version` and `lock` say which releases are allowed and in use.
//! `installed` adds the code of remote modules, and `views` shows rules the tests, and JSON as HCL.

mod address;
mod constraint;
mod dialect;
mod file;
mod installed;
mod json;
mod lock;
mod module;
mod paths;
mod relocate;
mod requirements;
pub mod schema;
mod source;
mod subsets;
mod types;
mod values;
mod version;
mod views;

use std::any::Any;
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

pub use address::{Address, OPENTOFU_REGISTRY, TERRAFORM_REGISTRY, is_word};
pub use constraint::Constraint;
pub use dialect::{as_0_11, parse_file, refusal};
pub use file::{File, local_sources};
pub use installed::{Installed, MODULES_FOLDER, package_of};
pub use json::parse_json;
pub use lock::{LOCK_FILE, LockEntry};
pub use module::{
    CALL_ARGUMENTS, Call, CallSite, Gap, Generated, Module, NestedCall, Outline, Product, Reachable, RemoteModule,
    Remotes, Statement, Test, ToolPin, UNIT_CALL, UNKNOWN_TEXT, Unit, VERSION_FILES, decoded_files, file_text,
    run_target,
};
pub use paths::{
    MOCK_SUFFIX, file_name, gives_variables, is_json, is_local, is_override, is_test, join, load_order, parent,
};
pub use relocate::relocate;
pub use requirements::Requirements;
pub use source::{Package, Source, tagged};
pub use types::{Field, Fields, Type};
pub use values::{
    Called, Evaluator, Value, certain_inputs, decode, default_of, environment_count, is_never_null, possible_values,
    shows_empty, shows_null, type_constraint, without_optional,
};
pub use version::{MODERN, Range, Series, next_patch, parse_version};

use module::Contents;

use crate::hcl::Document;
use crate::parallel;

/// Paths start alike, so a tree would compare the same bytes at each level.
type ByPath<T> = IndexMap<Arc<str>, T, FxBuildHasher>;
type Answers = HashMap<(&'static str, String), Arc<dyn Any + Send + Sync>>;

/// Paths are relative to the repository's root, with `/` and with links resolved; the root itself is `.`.
/// Cloning is cheap.
#[derive(Clone, Default)]
pub struct Codebase {
    documents: Arc<ByPath<Arc<Document>>>,
    /// Sorted.
    folders: Arc<ByPath<Folder>>,
    /// By module, each caller with the names of its calls to it.
    callers: Arc<ByPath<BTreeMap<String, Vec<String>>>>,
    /// By file, the modules in other folders that link to it.
    linkers: Arc<ByPath<Vec<String>>>,
    answers: Arc<Mutex<Answers>>,
    /// The text of every file that can give variables their values, wherever it lies.
    variable_files: Arc<BTreeMap<String, String>>,
    remotes: Arc<Remotes>,
    /// The folders of each group of connected modules.
    groups: Arc<OnceLock<Vec<Vec<Arc<str>>>>>,
    /// For one such group, the code that it was taken from. Its own `documents` are only those that changed in it.
    whole: Option<Arc<Codebase>>,
    /// Whether the provider blocks and the references in test files count.
    sees_tests: bool,
}

#[derive(Clone)]
struct Folder {
    outline: Arc<Outline>,
    contents: Arc<Contents>,
}

impl Codebase {
    pub fn new(documents: BTreeMap<String, Arc<Document>>, outlines: BTreeMap<String, Outline>) -> Self {
        let mut callers: ByPath<BTreeMap<String, Vec<String>>> = ByPath::default();
        let mut linkers: ByPath<Vec<String>> = ByPath::default();
        for (dir, outline) in &outlines {
            for (name, callee) in outline.calls.iter().filter(|(_, callee)| *callee != dir) {
                callers.entry(callee.as_str().into()).or_default().entry(dir.clone()).or_default().push(name.clone());
            }
            for path in outline.code_files().chain(outline.tests.keys()).filter(|path| parent(path) != dir) {
                linkers.entry(path.as_str().into()).or_default().push(dir.clone());
            }
        }
        let folder = |outline: Outline| Folder { outline: Arc::new(outline), contents: Arc::default() };
        Self {
            documents: Arc::new(documents.into_iter().map(|(path, document)| (path.into(), document)).collect()),
            folders: Arc::new(outlines.into_iter().map(|(dir, outline)| (dir.into(), folder(outline))).collect()),
            callers: Arc::new(callers),
            linkers: Arc::new(linkers),
            ..Self::default()
        }
    }

    pub fn with_variable_files(mut self, files: BTreeMap<String, String>) -> Self {
        for path in files.keys().filter(|path| path.contains(".tfvars")) {
            let holder = self.nearest_module(path).map(|module| module.dir.to_owned());
            if let Some(folder) = holder.and_then(|dir| Arc::make_mut(&mut self.folders).get_mut(dir.as_str())) {
                Arc::make_mut(&mut folder.outline).variable_files.push(path.clone());
            }
        }
        Self { variable_files: Arc::new(files), answers: Arc::default(), ..self }
    }

    pub fn modules(&self) -> impl Iterator<Item = Module<'_>> {
        self.folders.iter().map(|(dir, Folder { outline, contents })| Module { codebase: self, dir, outline, contents })
    }

    /// What `work` gives for each module, in their order, spread over the cores.
    pub fn map_modules<'a, T: Send>(&'a self, work: impl Fn(Module<'a>) -> T + Sync) -> Vec<T> {
        parallel::map(&self.modules().collect_vec(), |module| work(*module))
    }

    pub fn module(&self, dir: &str) -> Option<Module<'_>> {
        let Some((dir, Folder { outline, contents })) = self.folders.get_key_value(dir) else {
            return self.whole.as_ref()?.module(dir);
        };
        Some(Module { codebase: self, dir, outline, contents })
    }

    pub fn modules_in(&self, dirs: impl IntoIterator<Item: AsRef<str>>) -> impl Iterator<Item = Module<'_>> {
        dirs.into_iter().filter_map(|dir| self.module(dir.as_ref()))
    }

    /// The nearest module whose folder holds `path`.
    fn nearest_module(&self, path: &str) -> Option<Module<'_>> {
        let mut dirs = std::iter::successors(Some(parent(path)), |dir| (*dir != ".").then(|| parent(dir)));
        dirs.find_map(|dir| self.module(dir))
    }

    pub fn file(&self, path: &str) -> Option<File<'_>> {
        self.document(path).map(|(path, document)| File { path, document })
    }

    fn document(&self, path: &str) -> Option<(&Arc<str>, &Arc<Document>)> {
        self.documents.get_key_value(path).or_else(|| self.whole.as_ref()?.document(path))
    }

    pub fn text(&self, path: &str) -> Option<&str> {
        self.file(path).map(|file| &file.document.text).or_else(|| self.variable_files.get(path)).map(String::as_str)
    }

    pub fn providers<'a>(modules: impl Iterator<Item = Module<'a>>) -> BTreeSet<Address> {
        let requirements = modules.flat_map(|module| module.requirements().providers.values());
        let providers: BTreeSet<&Address> = requirements.map(|requirement| &requirement.provider).collect();
        providers.into_iter().cloned().collect()
    }

    /// What `work` gives, computed once for each `topic` and `key` in this state of the code.
    pub fn remember<T: Any + Send + Sync>(&self, topic: &'static str, key: String, work: impl FnOnce() -> T) -> Arc<T> {
        let (key, answers) = ((topic, key), || self.answers.lock().unwrap_or_else(PoisonError::into_inner));
        let known = answers().get(&key).cloned();
        known.and_then(|known| known.downcast().ok()).unwrap_or_else(|| {
            let fresh = Arc::new(work());
            answers().insert(key, fresh.clone());
            fresh
        })
    }

    /// Whether the repository shows signs of being run with OpenTofu.
    pub fn uses_opentofu(&self) -> bool {
        *self.remember("OpenTofu", String::new(), || self.map_modules(Module::uses_opentofu).contains(&true))
    }

    /// A file that is new joins the module of its folder.
    pub fn set(&mut self, path: &str, document: Document) {
        self.set_shared(path, Arc::new(document));
    }

    /// The same, with the file as `other` has it.
    pub fn take_file(&mut self, path: &str, other: &Self) {
        if let Some((_, document)) = other.document(path) {
            self.set_shared(path, document.clone());
        }
    }

    fn set_shared(&mut self, path: &str, document: Arc<Document>) {
        let is_new = self.document(path).is_none() && !gives_variables(path);
        self.put(path, Some(document));
        if is_new && let Some(folder) = Arc::make_mut(&mut self.folders).get_mut(parent(path)) {
            Arc::make_mut(&mut folder.outline).files.insert(0, path.to_owned());
        }
    }

    /// For a file that is no code, and so joins no module.
    pub fn set_text(&mut self, path: &str, text: String) {
        self.put(path, Some(Arc::new(Document::plain(text))));
    }

    /// Puts `path` back as it is in `earlier`.
    pub fn restore(&mut self, path: &str, earlier: &Self) {
        self.put(path, earlier.document(path).map(|(_, document)| document.clone()));
    }

    /// The only way that a file changes, so that nothing stays remembered of the old one.
    fn put(&mut self, path: &str, document: Option<Arc<Document>>) {
        self.answers = Arc::default();
        let (folders, documents) = (Arc::make_mut(&mut self.folders), Arc::make_mut(&mut self.documents));
        for dir in self.linkers.get(path).into_iter().flatten().map(String::as_str).chain([parent(path)]) {
            if let Some(folder) = folders.get_mut(dir) {
                folder.contents = Arc::default();
            }
        }
        if let Some(document) = document.as_ref().filter(|_| VERSION_FILES.contains(&file_name(path))) {
            let pins = ToolPin::read(path, &document.text);
            for folder in folders.values_mut().filter(|it| it.outline.pins.iter().any(|pin| pin.path == path)) {
                for pin in Arc::make_mut(&mut folder.outline).pins.iter_mut().filter(|pin| pin.path == path) {
                    *pin = pins.iter().find(|new| new.line == pin.line).unwrap_or(pin).clone();
                }
            }
        }
        match document {
            Some(document) => documents.insert(path.into(), document),
            None => documents.shift_remove(path),
        };
    }

    pub fn is_linked(&self, path: &str) -> bool {
        self.linkers.contains_key(path)
    }

    /// The folders of the modules that `path` may be part of: its own, and those that link to it.
    pub fn holders<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        self.linkers.get(path).into_iter().flatten().map(String::as_str).chain([parent(path)])
    }

    /// The paths whose text is not what it was in `earlier`, sorted.
    pub fn changed_since<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a str> {
        // Most documents are shared, and keep their position.
        let is_shared = |at: usize, path: &Arc<str>, now: &Arc<Document>| {
            earlier.documents.get_index(at).is_some_and(|(other, then)| Arc::ptr_eq(then, now) && other == path)
        };
        let others = self.documents.iter().enumerate().filter(|(at, (path, now))| !is_shared(*at, path, now));
        let changed = others.filter(|(_, (path, now))| earlier.text(path).is_none_or(|then| now.text != then));
        changed.map(|(_, (path, _))| &**path).sorted()
    }
}

/// The items of a sorted list that `compare` finds equal to what is wanted.
pub fn equal_range<T>(sorted: &[T], compare: impl Fn(&T) -> Ordering) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| compare(item).is_lt())..];
    // Most runs are empty, or have one item.
    let length = (0..2).find(|at| rest.get(*at).is_none_or(|item| compare(item).is_ne()));
    &rest[..length.unwrap_or_else(|| rest.partition_point(|item| compare(item).is_eq()))]
}
