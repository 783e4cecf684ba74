//! One folder of Terraform code, and its place among the others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Address, Codebase, Constraint, LockEntry, OPENTOFU_REGISTRY, Requirements};
use crate::finding::Place;
use crate::hcl::{Block, Document, Expr, Span};

/// What only the file system can tell about a module.
#[derive(Clone, Default)]
pub struct Outline {
    /// Override files come last.
    pub files: Vec<String>,
    pub lock: Option<String>,
    /// What the folder calls its code files, in lower case, be they links or unreadable. A new file needs another name.
    pub names: BTreeSet<String>,
    /// The folder behind each `module` block with a local source.
    pub calls: BTreeMap<String, String>,
    /// Files that Terraform reads and regrade does not, with their text.
    pub unread: BTreeMap<String, String>,
    /// The files that the code decodes or takes for a template, by their path from the module.
    pub decoded: BTreeMap<String, String>,
    /// The variable files under it and under no other module.
    pub variable_files: Vec<String>,
    /// Those of them that are links.
    pub linked: BTreeSet<String>,
}

#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub codebase: &'a Codebase,
    pub dir: &'a str,
    pub outline: &'a Outline,
}

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub path: &'a str,
    pub document: &'a Document,
}

impl<'a> Module<'a> {
    pub fn files(self) -> impl Iterator<Item = File<'a>> {
        self.outline.files.iter().filter_map(|path| self.codebase.file(path))
    }

    /// Its code files and its lock file.
    pub fn paths(self) -> impl Iterator<Item = &'a str> {
        self.outline.files.iter().chain(&self.outline.lock).map(String::as_str)
    }

    /// Also its variable files.
    pub fn all_paths(self) -> impl Iterator<Item = &'a str> {
        self.paths().chain(self.outline.variable_files.iter().map(String::as_str))
    }

    /// Whether it is read as Terraform 0.11 reads it.
    pub fn is_0_11(self) -> bool {
        self.files().any(|file| file.document.is_legacy())
    }

    pub fn blocks(self, kind: &'a str) -> impl Iterator<Item = (File<'a>, &'a Block)> {
        self.files().flat_map(move |file| file.document.body.blocks_of(kind).map(move |block| (file, block)))
    }

    pub fn requirements(self) -> Requirements<'a> {
        Requirements::read(&self.files().collect::<Vec<File>>())
    }

    /// The `provider`, `resource` and `data` blocks of `provider`, whatever the module calls it.
    pub fn blocks_of(self, provider: &Address) -> Vec<(File<'a>, &'a Block)> {
        let requirements = self.requirements();
        let blocks = self.files().flat_map(|file| file.provider_users().map(move |block| (file, block)));
        blocks.filter(|(_, block)| requirements.provider_of(block) == Some(provider)).collect()
    }

    pub fn lock(self) -> Option<File<'a>> {
        self.codebase.file(self.outline.lock.as_ref()?)
    }

    pub fn locked(self, provider: &Address) -> Option<LockEntry<'a>> {
        LockEntry::all(self.lock()?.document).find(|entry| entry.provider == *provider)
    }

    pub fn callee(self, call: &str) -> Option<Self> {
        self.codebase.module(self.outline.calls.get(call)?)
    }

    /// Callers inside the module's own folder are its examples and tests. Its real ones are then out of sight.
    pub fn has_caller(self) -> bool {
        let is_outside = |caller: &String| self.dir != "." && !Path::new(caller).starts_with(self.dir);
        self.codebase.callers.get(self.dir).is_some_and(|callers| callers.iter().any(is_outside))
    }

    /// Each `module` block that calls this module, with the module that it stands in.
    pub fn calls_to_it(self) -> Vec<(Self, File<'a>, &'a Block)> {
        let callers =
            self.codebase.callers.get(self.dir).into_iter().flatten().filter_map(|dir| self.codebase.module(dir));
        let calls = callers.flat_map(|caller| caller.blocks("module").map(move |(file, call)| (caller, file, call)));
        calls
            .filter(|(caller, _, call)| {
                call.labels.first().and_then(|name| caller.callee(name)).is_some_and(|callee| callee.dir == self.dir)
            })
            .collect()
    }

    /// This module first, then every local module that it calls, however indirectly.
    pub fn tree(self) -> Vec<Self> {
        let mut tree = vec![self];
        let mut seen = BTreeSet::from([self.dir]);
        let mut next = 0;
        while let Some(module) = tree.get(next).copied() {
            let callees = module.outline.calls.keys().filter_map(|call| module.callee(call));
            tree.extend(callees.filter(|callee| seen.insert(callee.dir)));
            next += 1;
        }
        tree
    }

    /// Every module that shares a caller with this one, however indirect: all that may share a state with it.
    pub fn relatives(self) -> Vec<Self> {
        let trees =
            self.codebase.modules().map(Self::tree).filter(|tree| tree.iter().any(|module| module.dir == self.dir));
        trees.flatten().map(|module| (module.dir, module)).collect::<BTreeMap<&str, Self>>().into_values().collect()
    }

    /// What this module and those it calls allow together.
    pub fn tree_constraint(self, provider: &Address) -> Constraint {
        let constraints: Vec<Constraint> =
            self.tree().iter().map(|module| module.requirements().constraint(provider)).collect();
        constraints.iter().collect()
    }

    /// Whether Terraform is run in this folder. A folder with state of its own is a root even if another calls it.
    pub fn is_root(self) -> bool {
        let mut settings = self.blocks("terraform").flat_map(|(_, block)| block.body.blocks());
        settings.any(|block| block.kind == "backend" || block.kind == "cloud")
            || (!self.has_caller() && (self.outline.lock.is_some() || self.blocks("provider").next().is_some()))
    }

    /// Whether it is proved by itself: a root, a module with a lock file, or one with no caller in sight.
    pub fn stands_alone(self) -> bool {
        !self.has_caller() || self.outline.lock.is_some() || self.is_root()
    }

    pub fn calls_remote_module(self) -> bool {
        self.blocks("module").any(|(_, call)| call.body.text("source").is_some_and(|source| !is_local(source)))
    }

    pub fn uses_opentofu(self) -> bool {
        self.outline.files.iter().any(|path| path.ends_with(".tofu"))
            || self
                .lock()
                .is_some_and(|lock| LockEntry::all(lock.document).any(|entry| entry.host == OPENTOFU_REGISTRY))
    }
}

impl<'a> File<'a> {
    pub fn place(self, span: &Span) -> Place {
        Place::span(self.path, self.document, span)
    }

    /// The blocks that belong to a provider, the data sources of `check` blocks included.
    pub fn provider_users(self) -> impl Iterator<Item = &'a Block> {
        let body = &self.document.body;
        let scoped = body.blocks_of("check").flat_map(|check| check.body.blocks());
        body.blocks()
            .chain(scoped)
            .filter(|block| matches!(block.kind.as_str(), "provider" | "resource" | "data" | "ephemeral"))
    }
}

/// The name and the `source` of each call to a local module. To 0.11, any folder that exists was one.
pub fn local_sources(
    document: &Document,
    is_folder: impl Fn(&str) -> bool,
) -> impl Iterator<Item = (&str, &Expr, &str)> {
    let is_bare_path = |source: &str| {
        !source.is_empty() && !source.contains(':') && !source.starts_with('/') && source.split('/').count() != 3
    };
    document.body.blocks_of("module").filter_map(move |call| {
        let source = call.body.value("source")?;
        Some((
            call.labels.first()?.as_str(),
            source,
            source.as_text().filter(|path| is_local(path) || (is_bare_path(path) && is_folder(path)))?,
        ))
    })
}

fn is_local(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}
