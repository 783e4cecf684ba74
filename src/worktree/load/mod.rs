//! Reads folders into modules. `reader` does the reading, and `calls` and `unit` lead to further folders.
//! `beside` adds tests and READMEs.

mod beside;
mod calls;
mod reader;
mod unit;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::file_tree::{FileTree, Parsed, is_code};
use super::journal::{JOURNAL, Journal, is_leftover, journals_above};
use super::terragrunt::UNIT_FILE;
use super::{Origin, Worktree};
use crate::codebase::{
    Codebase, File, LOCK_FILE, LockEntry, Outline, ToolPin, as_0_11, decoded_files, gives_variables, is_override,
    parse_file, refusal,
};
use crate::finding::{Builtin, Finding, Place, code};
use crate::hcl::Document;
use crate::parallel;
use beside::{read_readmes, read_tests};
use calls::{guess_calls, resolve_calls};
use reader::{Reader, key};
use unit::read_unit;

const READ_EXTENSIONS: [&str; 4] = ["tf", "tofu", "hcl", "json"];
const JSON_SUFFIXES: [&str; 2] = [".tf.json", ".tofu.json"];

/// Paths are absolute until the root is known.
struct Loader {
    reader: Reader,
    /// By path, the files that were parsed ahead and that no module has taken yet.
    parsed: HashMap<String, Parsed>,
    documents: BTreeMap<String, Arc<Document>>,
    outlines: BTreeMap<String, Outline>,
    variable_files: BTreeMap<String, String>,
    /// The variable files that are links.
    links: BTreeSet<String>,
}

pub fn load(repository: &Path, asked: &Path, follows_calls_out: bool) -> Result<Worktree> {
    let (tree, unreadable) = FileTree::of(repository)?;
    let parsed = tree.parse_code();
    let areas = vec![repository.to_owned()];
    let reader = Reader { tree, areas, follows_calls_out, problems: Vec::new(), unreadable: BTreeMap::new() };
    let (documents, outlines, variable_files, links) = Default::default();
    let mut loader = Loader { reader, parsed, documents, outlines, variable_files, links };
    for error in unreadable {
        let dir = error.path().unwrap_or(repository).to_owned();
        loader.reader.cannot_read(&dir, &dir, &error.into());
    }
    for (path, kind) in loader.reader.tree.files().filter(|(path, _)| gives_variables(&path.to_string_lossy())) {
        if kind.is_symlink() {
            loader.links.insert(key(path));
        }
        loader.variable_files.insert(key(path), loader.reader.read_data(path));
    }
    let mut pending: Vec<PathBuf> = [asked.to_owned()].into_iter().chain(loader.reader.tree.folders.clone()).collect();
    while let Some(dir) = pending.pop() {
        if !loader.outlines.contains_key(&key(&dir)) {
            pending.extend(loader.read_module(&dir));
        }
    }
    loader.read_decoded();
    read_tests(&loader.reader, &mut loader.outlines, &mut loader.documents);
    read_readmes(&loader.reader, &mut loader.outlines, &mut loader.documents);
    Ok(loader.finish(asked))
}

/// The first of the sorted `paths`, as far as they start with `dir`.
fn below<'a>(paths: impl Iterator<Item = &'a String>, dir: &str) -> impl Iterator<Item = &'a String> {
    paths.take_while(move |path| path.starts_with(dir))
}

impl Loader {
    /// Returns the folders that the module calls.
    fn read_module(&mut self, dir: &Path) -> Vec<PathBuf> {
        let mut paths = self.reader.tree.paths_in(dir);
        paths.retain(|path| path.extension().is_some_and(|end| READ_EXTENSIONS.iter().any(|known| end == *known)));
        paths.sort_by_cached_key(|path| {
            (is_override(&path.to_string_lossy()), path.strip_prefix(dir).map(Path::to_owned).ok())
        });
        let mut outline = Outline::default();
        for path in paths {
            let name = key(Path::new(path.file_name().unwrap_or_default()));
            // Terraform passes over a folder that is named like code.
            if is_code(&name) && (self.parsed.contains_key(&*path.to_string_lossy()) || !path.is_dir()) {
                outline.names.insert(name.to_lowercase());
                outline.files.extend(self.read_document(dir, &path));
            } else if name == LOCK_FILE {
                outline.lock = self.read_document(dir, &path);
            } else if JSON_SUFFIXES.iter().any(|suffix| name.ends_with(suffix)) && !name.starts_with('.') {
                let target = self.read_document(dir, &path);
                outline.unread.insert(target.clone().unwrap_or_else(|| key(&path)), self.reader.read_data(&path));
                outline.json.extend(target);
            }
        }
        self.drop_stray_0_11(dir, &mut outline);
        let has_unit_below = || {
            let is_unit = |other: &Path| other.starts_with(dir) && other != dir.join(UNIT_FILE);
            let paths = self.variable_files.range(key(dir)..).map(|(path, _)| path);
            below(paths, &key(dir)).any(|other| other.ends_with(UNIT_FILE) && is_unit(Path::new(other)))
        };
        let source = read_unit(&mut self.reader, dir, &mut outline, has_unit_below);
        let guessed = guess_calls(&mut self.reader, dir, &mut outline);
        if outline.calls.is_empty() && outline.files.is_empty() && !outline.has_json() {
            return Vec::new();
        }
        for (path, text, is_editable) in self.reader.read_version_files(dir) {
            outline.pins.extend(ToolPin::read(&path, &text));
            if is_editable {
                self.documents.entry(path).or_insert_with(|| Arc::new(Document::plain(text)));
            }
        }
        self.check_lock(dir, &outline);
        let mut callees = Vec::new();
        for path in outline.files.iter().chain(&outline.json) {
            let file = File { path, document: &self.documents[path] };
            for (name, callee) in resolve_calls(&mut self.reader, dir, file) {
                outline.calls.insert(name, key(&callee));
                callees.push(callee);
            }
        }
        self.outlines.insert(key(dir), outline);
        callees.into_iter().chain(source).chain(guessed).collect()
    }

    /// The data files that each module's code reads.
    fn read_decoded(&mut self) {
        let modules: Vec<(&String, &Outline)> = self.outlines.iter().collect();
        let texts = parallel::map(&modules, |(dir, outline)| {
            let paths = outline.files.iter().flat_map(|path| decoded_files(&self.documents[path]));
            paths.map(|path| (path.clone(), self.reader.read_data(&Path::new(dir).join(path)))).collect()
        });
        for (outline, texts) in self.outlines.values_mut().zip(texts) {
            outline.decoded = texts;
        }
    }

    /// In a module that is plainly modern, a file that only 0.11 can read has a syntax error.
    fn drop_stray_0_11(&mut self, dir: &Path, outline: &mut Outline) {
        let documents = || outline.files.iter().map(|path| (path, &*self.documents[path]));
        let is_modern =
            || outline.lock.is_some() || documents().any(|(path, document)| as_0_11(path, document).is_none());
        if documents().any(|(_, document)| document.is_legacy()) && is_modern() {
            let errors = Vec::from_iter(documents().filter_map(|(path, document)| refusal(path, &document.text)));
            outline.files.retain(|path| errors.iter().all(|error| error.file != *path));
            for error in errors {
                self.reader.add_unreadable(dir, error);
            }
        }
    }

    /// Returns the path that the document is kept under: a link's target.
    fn read_document(&mut self, dir: &Path, path: &Path) -> Option<String> {
        let (target, parsed) = match self.parsed.remove_entry(&*path.to_string_lossy()) {
            Some((target, _)) if self.documents.contains_key(&target) => return Some(target),
            Some(found) => found,
            None => {
                let (target, text) =
                    self.reader.read_text(path).map_err(|error| self.reader.cannot_read(dir, path, &error)).ok()?;
                if self.documents.contains_key(&target) {
                    return Some(target);
                }
                let parsed = self.parsed.remove(&target).unwrap_or_else(|| parse_file(&target, text).map(Arc::new));
                (target, parsed)
            }
        };
        let document = parsed.map_err(|finding| self.reader.add_unreadable(dir, *finding)).ok()?;
        self.documents.insert(target.clone(), document);
        Some(target)
    }

    fn check_lock(&mut self, dir: &Path, outline: &Outline) {
        let Some(path) = &outline.lock else { return };
        let lock = &self.documents[path];
        for block in lock.body.blocks_of("provider").filter(|block| LockEntry::read(lock, block).is_none()) {
            let message = "This lock entry has no valid address, version or constraint.";
            let (place, remedy) = (Place::span(path, lock, &block.span), "Delete it and run `terraform init`.");
            self.reader.add_unreadable(dir, place.manual(Builtin::Unreadable, message, remedy));
        }
    }

    /// Half an upgrade is neither the old code nor the new, so the rules cannot run on it.
    fn find_leftovers(&mut self) -> Vec<PathBuf> {
        let Reader { tree, areas, follows_calls_out, .. } = &self.reader;
        let mut found = Vec::from_iter(tree.files().map(|(path, _)| path).filter(|it| is_leftover(it)).cloned());
        if *follows_calls_out {
            found.extend(journals_above(&areas[0]));
            for dir in self.outlines.keys().map(Path::new).filter(|dir| !tree.has_folder(dir)) {
                found.extend(tree.paths_in(dir).into_iter().filter(|path| is_leftover(path)));
                found.extend(journals_above(dir));
            }
        }
        found.sort();
        found.dedup();
        for path in found.iter().filter(|path| path.ends_with(JOURNAL)) {
            let Ok(Some(journal)) = Journal::read(path) else { continue };
            for target in journal.targets() {
                let message = "An upgrade was interrupted while it wrote this file and others.";
                let remedy = format!("Run `regrade upgrade`, which finishes the job and deletes {}.", code(JOURNAL));
                let finding = Place::line(&key(&target), 1).manual(Builtin::Unreadable, message, remedy);
                self.reader.add_unreadable(target.parent().unwrap_or(&journal.dir), finding);
            }
        }
        found
    }

    fn finish(mut self, asked: &Path) -> Worktree {
        let leftovers = self.find_leftovers();
        let holds_all = |dir: &&Path| self.reader.areas.iter().all(|area| area.starts_with(dir));
        let root = self.reader.areas[0].ancestors().find(holds_all).unwrap_or(Path::new("/")).to_owned();
        let prefix = key(&root.join(""));
        let relative = |path: &String| path.strip_prefix(&prefix).filter(|it| !it.is_empty()).unwrap_or(".").to_owned();
        let mut outlines = BTreeMap::new();
        for (dir, absolute) in &self.outlines {
            // A folder none of whose files could be read is no module, but may still be called.
            let lost = absolute.calls.values().filter(|callee| !self.outlines.contains_key(*callee));
            let unreadable = [dir].into_iter().chain(lost).filter_map(|dir| self.reader.unreadable.get(dir));
            let mut outline = Outline {
                unreadable: unreadable.flatten().cloned().collect(),
                linked: below(self.links.range(dir.clone()..), dir).map(relative).collect(),
                ..absolute.clone()
            };
            outline.unread = outline.unread.into_iter().map(|(path, text)| (relative(&path), text)).collect();
            outline.tests = outline.tests.into_iter().map(|(path, test)| (relative(&path), test)).collect();
            let paths = (outline.files.iter_mut().chain(&mut outline.json).chain(&mut outline.lock))
                .chain(outline.calls.values_mut())
                .chain(outline.tests.values_mut().map(|test| &mut test.owner))
                .chain(&mut outline.readmes)
                .chain(outline.pins.iter_mut().map(|pin| &mut pin.path))
                .chain(outline.unreadable.iter_mut().map(|finding| &mut finding.file))
                .chain(outline.unit.iter_mut().flat_map(|unit| &mut unit.generated).map(|block| &mut block.path));
            for path in paths {
                *path = relative(path);
            }
            outlines.insert(relative(dir), outline);
        }
        let documents = self.documents.into_iter().map(|(path, document)| (relative(&path), document));
        let variable_files = self.variable_files.into_iter().map(|(path, text)| (relative(&path), text));
        let codebase = Codebase::new(documents.collect(), outlines).with_variable_files(variable_files.collect());
        let is_asked = |dir: &str| root.join(dir).starts_with(asked);
        let trees = codebase.modules().filter(|module| is_asked(module.dir)).flat_map(|module| module.tree());
        let scope = Vec::from_iter(trees.map(|module| module.dir.to_owned()).collect::<BTreeSet<String>>());
        let mut problems = Vec::new();
        for (dir, finding) in self.reader.problems {
            problems.push((relative(&dir), Finding { file: relative(&finding.file), ..finding }));
        }
        for (dir, found) in codebase.map_modules(|module| (module.dir, &module.requirements().problems)) {
            problems.extend(found.iter().map(|finding| (dir.to_owned(), finding.clone())));
        }
        let called: BTreeSet<&String> =
            codebase.modules_in(&scope).flat_map(|module| module.outline.calls.values()).collect();
        problems.retain(|(dir, _)| is_asked(dir) || called.contains(dir));
        Worktree { root, scope, codebase, problems, origin: Origin::Person, leftovers, areas: self.reader.areas }
    }
}
