//! Reads folders into modules.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Worktree, walk};
use crate::codebase::{
    Codebase, LOCK_FILE, LockEntry, Outline, as_0_11, decoded_files, gives_variables, local_sources, parse_file,
    refusal,
};
use crate::finding::{Builtin, Finding, Outcome, Place, cause, code};
use crate::hcl::Document;

/// The parser is quadratic in an object's keys, so one huge file could stall a job.
const MAX_FILE_BYTES: u64 = 4 << 20;
const UNREAD_SUFFIXES: [&str; 4] = [".tf.json", ".tofu.json", ".tftest.hcl", ".tofutest.hcl"];

/// Paths are absolute until the root is known.
struct Loader {
    areas: Vec<PathBuf>,
    follows_calls_out: bool,
    documents: BTreeMap<String, Arc<Document>>,
    outlines: BTreeMap<String, Outline>,
    variable_files: BTreeMap<String, String>,
    /// The variable files that are links.
    links: Vec<String>,
    problems: Vec<(String, Finding)>,
}

pub fn load(top: &Path, asked: &Path, follows_calls_out: bool) -> Worktree {
    let mut loader = Loader {
        areas: vec![top.to_owned()],
        follows_calls_out,
        documents: BTreeMap::new(),
        outlines: BTreeMap::new(),
        variable_files: BTreeMap::new(),
        links: Vec::new(),
        problems: Vec::new(),
    };
    let mut pending = vec![asked.to_owned()];
    // A nested checkout is another repository.
    for entry in walk(top, |dir| !dir.join(".git").exists()) {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => pending.push(entry.into_path()),
            Ok(entry) if gives_variables(&key(entry.path())) => {
                loader.links.extend(entry.path_is_symlink().then(|| key(entry.path())));
                loader.variable_files.insert(key(entry.path()), loader.read_data(entry.path()));
            }
            Ok(_) => {}
            Err(error) => {
                let dir = error.path().unwrap_or(top).to_owned();
                loader.report(&dir, &dir, &error.into());
            }
        }
    }
    while let Some(dir) = pending.pop() {
        if !loader.outlines.contains_key(&key(&dir)) {
            pending.extend(loader.read_module(&dir));
        }
    }
    loader.finish(asked)
}

fn key(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl Loader {
    /// Returns the folders that the module calls.
    fn read_module(&mut self, dir: &Path) -> Vec<PathBuf> {
        let listed = [dir.to_owned(), dir.join("tests")].into_iter().flat_map(fs::read_dir).flatten().flatten();
        let mut paths: Vec<PathBuf> = listed.map(|entry| entry.path()).collect();
        paths.sort_by_key(|path| (is_override(path), path.clone()));
        let mut outline = Outline::default();
        for path in paths {
            let (name, is_own) = (key(Path::new(path.file_name().unwrap_or_default())), path.parent() == Some(dir));
            let is_code = is_own && !name.starts_with('.') && (name.ends_with(".tf") || name.ends_with(".tofu"));
            outline.names.extend(is_code.then(|| name.to_lowercase()));
            if is_code && !path.is_dir() {
                outline.files.extend(self.read_document(dir, &path));
            } else if is_own && name == LOCK_FILE {
                outline.lock = self.read_document(dir, &path);
            } else if UNREAD_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
                && let Ok((_, text)) = self.read_text(&path)
            {
                outline.unread.insert(key(&path), text);
            }
        }
        self.drop_slips(dir, &mut outline);
        if outline.files.is_empty() && outline.unread.keys().all(|path| !path.ends_with(".json")) {
            return Vec::new();
        }
        self.check_lock(dir, &outline);
        let decoded = outline.files.iter().flat_map(|path| decoded_files(&self.documents[path]));
        outline.decoded = decoded.map(|path| (path.clone(), self.read_data(&dir.join(path)))).collect();
        let callees = self.resolve_calls(dir, &mut outline);
        self.outlines.insert(key(dir), outline);
        callees
    }

    /// In a module that is plainly modern, a file that only 0.11 can read has a slip in it.
    fn drop_slips(&mut self, dir: &Path, outline: &mut Outline) {
        let documents = || outline.files.iter().map(|path| (path, &*self.documents[path]));
        let is_modern =
            || outline.lock.is_some() || documents().any(|(path, document)| as_0_11(path, document).is_none());
        if documents().any(|(_, document)| document.is_legacy()) && is_modern() {
            let slips: Vec<Finding> =
                documents().filter_map(|(path, document)| refusal(path, &document.text)).collect();
            outline.files.retain(|path| slips.iter().all(|slip| slip.file != *path));
            self.problems.extend(slips.into_iter().map(|slip| (key(dir), slip)));
        }
    }

    /// Returns the path that the document is kept under: a link's target.
    fn read_document(&mut self, dir: &Path, path: &Path) -> Option<String> {
        let (target, text) = self.read_text(path).map_err(|error| self.report(dir, path, &error)).ok()?;
        if !self.documents.contains_key(&target) {
            let document =
                parse_file(&target, text).map_err(|finding| self.problems.push((key(dir), *finding))).ok()?;
            self.documents.insert(target.clone(), Arc::new(document));
        }
        Some(target)
    }

    fn read_text(&self, path: &Path) -> Result<(String, String)> {
        let target = fs::canonicalize(path)?;
        ensure!(self.contains(&target), "it is a link that leaves the repository");
        let metadata = fs::metadata(&target)?;
        ensure!(metadata.is_file(), "it is not a regular file");
        ensure!(metadata.len() <= MAX_FILE_BYTES, "it is larger than {} MiB", MAX_FILE_BYTES >> 20);
        Ok((target.to_str().context("its name is not UTF-8")?.to_owned(), fs::read_to_string(&target)?))
    }

    /// One that cannot be read is kept as text that does not parse, so that it is not overlooked.
    fn read_data(&self, path: &Path) -> String {
        self.read_text(path).map_or_else(|_| "{".to_owned(), |(_, text)| text)
    }

    fn contains(&self, path: &Path) -> bool {
        let is_other_repository = |dir: &Path| dir.ends_with(".git") || dir.join(".git").exists();
        self.areas.iter().any(|area| {
            path.starts_with(area) && !path.ancestors().take_while(|dir| dir != area).any(is_other_repository)
        })
    }

    fn check_lock(&mut self, dir: &Path, outline: &Outline) {
        let Some((path, lock)) = outline.lock.as_ref().and_then(|path| self.documents.get_key_value(path)) else {
            return;
        };
        for block in lock.body.blocks_of("provider").filter(|block| LockEntry::read(lock, block).is_none()) {
            let message = "This lock entry has no valid address, version or constraint.";
            let finding = Place::span(path, lock, &block.span).manual(
                Builtin::Unreadable,
                message,
                "Delete it and run `terraform init`.",
            );
            self.problems.push((key(dir), finding));
        }
    }

    fn resolve_calls(&mut self, dir: &Path, outline: &mut Outline) -> Vec<PathBuf> {
        let mut callees = Vec::new();
        for path in &outline.files {
            let document = self.documents[path].clone();
            for (name, expr, source) in local_sources(&document, |source| dir.join(source).is_dir()) {
                match self.resolve_call(dir, source) {
                    Ok(callee) => {
                        outline.calls.insert(name.to_owned(), key(&callee));
                        callees.push(callee);
                    }
                    Err(error) => {
                        let message = format!("The module {} cannot be read: {error}.", code(source));
                        let finding = Place::span(path, &document, &expr.span).manual(
                            Builtin::Unreadable,
                            message,
                            "Correct the path, or upgrade that module where it lives.",
                        );
                        self.problems.push((key(dir), finding));
                    }
                }
            }
        }
        callees
    }

    fn resolve_call(&mut self, dir: &Path, source: &str) -> Result<PathBuf> {
        let mut written = dir.to_owned();
        for part in Path::new(&source.replace('\\', "/")).components() {
            if part == Component::ParentDir {
                written.pop();
            } else {
                written.push(part);
            }
        }
        let callee = fs::canonicalize(&written)?;
        if !self.contains(&callee) {
            ensure!(self.follows_calls_out && callee == written, "it lies outside the repository");
            self.areas.push(callee.clone());
        }
        Ok(callee)
    }

    fn report(&mut self, dir: &Path, path: &Path, error: &anyhow::Error) {
        let message = format!("This cannot be read: {}.", cause(error));
        let remedy = "Make it a readable UTF-8 file inside the repository. Nothing in it was checked or changed.";
        self.problems.push((key(dir), Place::line(&key(path), 1).manual(Builtin::Unreadable, message, remedy)));
    }

    fn finish(self, asked: &Path) -> Worktree {
        let holds_all = |dir: &&Path| self.areas.iter().all(|area| area.starts_with(dir));
        let root = self.areas[0].ancestors().find(holds_all).unwrap_or(Path::new("/")).to_owned();
        let relative = |path: &String| match Path::new(path).strip_prefix(&root).map(key) {
            Ok(inside) if !inside.is_empty() => inside,
            _ => ".".to_owned(),
        };
        let outlines = self.outlines.iter().map(|(dir, outline)| {
            let outline = Outline {
                files: outline.files.iter().map(relative).collect(),
                lock: outline.lock.as_ref().map(relative),
                names: outline.names.clone(),
                decoded: outline.decoded.clone(),
                variable_files: Vec::new(),
                linked: self.links.iter().filter(|link| link.starts_with(dir)).map(relative).collect(),
                calls: outline.calls.iter().map(|(name, callee)| (name.clone(), relative(callee))).collect(),
                unread: outline.unread.iter().map(|(path, text)| (relative(path), text.clone())).collect(),
            };
            (relative(dir), outline)
        });
        let documents = self.documents.iter().map(|(path, document)| (relative(path), document.clone()));
        let variable_files = self.variable_files.iter().map(|(path, text)| (relative(path), text.clone()));
        let codebase =
            Codebase::new(documents.collect(), outlines.collect()).with_variable_files(variable_files.collect());
        let is_asked = |dir: &str| root.join(dir).starts_with(asked);
        let trees = codebase.modules().filter(|module| is_asked(module.dir)).flat_map(|module| module.tree());
        let scope: BTreeSet<String> = trees.map(|module| module.dir.to_owned()).collect();
        let mut problems: Vec<(String, Finding)> = self
            .problems
            .into_iter()
            .map(|(dir, finding)| (relative(&dir), Finding { file: relative(&finding.file), ..finding }))
            .collect();
        for module in codebase.modules() {
            problems.extend(module.requirements().problems.into_iter().map(|finding| (module.dir.to_owned(), finding)));
            for path in module.outline.unread.keys().filter(|path| path.ends_with(".json")) {
                let finding = Place::line(path, 1).finding(
                    Builtin::Unreadable.id(),
                    Outcome::Note,
                    "Terraform's JSON syntax is not read.",
                );
                problems
                    .push((module.dir.to_owned(), finding.with_remedy("Check the providers in this file yourself.")));
            }
        }
        // A folder none of whose files could be read is no module, but may still be called.
        let called: BTreeSet<&String> = scope
            .iter()
            .filter_map(|dir| codebase.module(dir))
            .flat_map(|module| module.outline.calls.values())
            .collect();
        problems.retain(|(dir, _)| is_asked(dir) || called.contains(dir));
        Worktree { root, scope: scope.iter().cloned().collect(), codebase, problems, areas: self.areas }
    }
}

fn is_override(path: &Path) -> bool {
    path.file_stem()
        .and_then(|stem| stem.to_str())
        .is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}
