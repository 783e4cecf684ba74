//! The files that one root can read. Its scratch copy holds only these, and its cache key is their digest, so no file
//! outside the key can affect a result.

mod hashes;
mod parent_paths;

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;

pub use hashes::Hashes;
use parent_paths::{ParentPath, Start, parent_paths};

use crate::cache::Key;
use crate::codebase::{Codebase, MOCK_SUFFIX, Module, RemoteModule};
use crate::hcl::Document;
use crate::worktree::{Entry, Listing, Worktree};

/// A larger file holds data, and no paths.
const MAX_SEARCHED_BYTES: u64 = 4 << 20;
const CODE: [&str; 9] =
    [".tf", ".tofu", ".tf.json", ".tofu.json", ".tfvars", ".tfvars.json", ".tftpl", "test.hcl", MOCK_SUFFIX];
/// Terraform follows no path in these.
const INERT: [&str; 2] = [".md", "terragrunt.hcl"];

type ParentPaths = Rc<Option<Vec<ParentPath>>>;

/// One side of an upgrade: the files on disk, with `code` laid over them.
pub struct Snapshot<'a> {
    pub code: &'a Codebase,
    on_disk: &'a Codebase,
    listing: Listing,
    edited: Vec<&'a str>,
    parent_paths: RefCell<HashMap<PathBuf, ParentPaths>>,
}

pub struct FileSet<'a> {
    pub snapshot: &'a Snapshot<'a>,
    /// Files and folders, none inside another. The empty path is the whole repository.
    parts: Vec<PathBuf>,
}

impl<'a> Snapshot<'a> {
    pub fn new(worktree: &'a Worktree, code: &'a Codebase) -> Self {
        let (on_disk, listing) = (&worktree.codebase, Listing::of(worktree));
        Self { code, on_disk, listing, edited: code.changed_since(on_disk).collect(), parent_paths: RefCell::default() }
    }

    pub fn whole(&'a self) -> FileSet<'a> {
        FileSet { snapshot: self, parts: vec![PathBuf::new()] }
    }

    /// The whole repository, where some path cannot be followed.
    pub fn reachable_from(&'a self, dir: &str) -> FileSet<'a> {
        let Some(root) = self.code.module(dir) else { return FileSet { snapshot: self, parts: Vec::new() } };
        let Some(reached) = self.follow_paths(root) else { return self.whole() };
        let is_outermost = |part: &&PathBuf| !part.ancestors().skip(1).any(|outer| reached.contains(outer));
        FileSet { snapshot: self, parts: reached.iter().filter(is_outermost).cloned().collect() }
    }

    fn follow_paths(&self, root: Module) -> Option<BTreeSet<PathBuf>> {
        let tree = Some(root.tree()).filter(|tree| tree.iter().all(|module| module.is_fully_read()))?;
        let own = tree.iter().flat_map(|module| module.all_paths().chain([module.dir]));
        let mut pending: Vec<PathBuf> = own.map(from_root).collect();
        for file in root.remote_modules().modules.into_iter().flat_map(code_files) {
            let paths = self.parent_paths_in(&file);
            for up in paths.as_ref().as_ref()?.iter().filter(|up| matches!(up.start, Start::Root | Start::Unstated)) {
                pending.extend(self.ends(up, None, &tree)?);
            }
        }
        let (mut reached, mut seen, mut searched) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        while let Some(part) = pending.pop() {
            if part.as_os_str().is_empty() {
                return None;
            } else if !seen.insert(part.clone()) {
                continue;
            } else if let Some((link, beyond)) = self.through_link(&part) {
                reached.insert(link);
                pending.push(beyond);
                continue;
            }
            for (path, entry) in self.listing.under(&part).filter(|(path, _)| searched.insert((*path).clone())) {
                match entry {
                    Entry::Folder => {}
                    Entry::Link(target) => pending.push(target.clone()),
                    Entry::File => pending.extend(self.named_in(path, &tree)?),
                }
            }
            // A file that the upgrade adds is not on disk.
            if self.listing.get(&part).is_none() {
                pending.extend(self.named_in(&part, &tree)?);
            }
            reached.insert(part);
        }
        Some(reached)
    }

    /// The link that lies on the way to `path`, and where the path then ends.
    fn through_link(&self, path: &Path) -> Option<(PathBuf, PathBuf)> {
        path.ancestors().skip(1).find_map(|link| match self.listing.get(link)? {
            Entry::Link(target) => Some((link.to_owned(), target.join(path.strip_prefix(link).ok()?))),
            _ => None,
        })
    }

    fn named_in(&self, file: &Path, tree: &[Module]) -> Option<Vec<PathBuf>> {
        let paths = self.parent_paths_in(file);
        let ends = paths.as_ref().as_ref()?.iter().map(|up| self.ends(up, Some(file), tree));
        Some(ends.collect::<Option<Vec<_>>>()?.concat())
    }

    /// All that a path in `file` may lead to. A remote module's file has no place in the repository.
    fn ends(&self, up: &ParentPath, file: Option<&Path>, tree: &[Module]) -> Option<Vec<PathBuf>> {
        let folder = |module: &Module| from_root(module.dir);
        // A linked file is run in the folder of the link.
        let runs_it = |module: &&Module| module.paths().any(|path| Some(Path::new(path)) == file);
        let own: Vec<PathBuf> =
            tree.iter().filter(runs_it).map(folder).chain(file.and_then(Path::parent).map(Path::to_owned)).collect();
        let is_module = |end: PathBuf| end.to_str().is_some_and(|dir| self.code.module(dir).is_some());
        let is_call = || own.iter().any(|start| is_module(path_clean::clean(start.join(&up.path))));
        let starts = match up.start {
            Start::Root => vec![folder(&tree[0])],
            Start::Module => own,
            Start::Source if is_call() => own,
            _ => tree.iter().map(folder).chain(own).collect(),
        };
        let ends: Vec<PathBuf> = starts.iter().flat_map(|start| self.ends_from(start, up)).collect();
        // A path that leads nowhere is joined to some other folder, unless it names a state, which is seldom committed.
        let exists = |end: &PathBuf| self.listing.get(end).is_some() || self.through_link(end).is_some();
        let must_exist = up.start == Start::Unstated && file.is_none_or(is_code) && !up.path.ends_with(".tfstate");
        (!must_exist || ends.iter().any(exists)).then_some(ends)
    }

    fn ends_from(&self, start: &Path, up: &ParentPath) -> Vec<PathBuf> {
        let (dir, stem) = match up.path.rsplit_once('/') {
            Some((dir, stem)) if up.is_open && !stem.is_empty() && stem != ".." => (dir, Some(stem)),
            _ => (up.path.as_str(), None),
        };
        let end = from_root(path_clean::clean(start.join(dir)));
        match stem {
            _ if end.starts_with("..") => Vec::new(),
            Some(stem) if matches!(self.listing.get(&end), Some(Entry::Folder)) => {
                let names = fs::read_dir(self.listing.root.join(&end)).into_iter().flatten().flatten();
                let names =
                    names.map(|entry| entry.file_name()).filter(|name| name.to_string_lossy().starts_with(stem));
                names.map(|name| end.join(name)).collect()
            }
            _ => vec![end],
        }
    }

    fn parent_paths_in(&self, file: &Path) -> ParentPaths {
        let search = || {
            let (name, place) = (file.to_string_lossy(), self.listing.root.join(file));
            let is_small = || place.symlink_metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_SEARCHED_BYTES);
            match self.code.file(&name) {
                _ if INERT.iter().any(|end| name.ends_with(end)) => Some(Vec::new()),
                Some(file) => parent_paths(&without_comments(file.document), true),
                None if is_small() => parent_paths(&fs::read_to_string(&place).unwrap_or_default(), is_code(file)),
                None => Some(Vec::new()),
            }
        };
        self.parent_paths.borrow_mut().entry(file.to_owned()).or_insert_with(|| Rc::new(search())).clone()
    }
}

impl FileSet<'_> {
    /// `code` is the snapshot's, or made from it.
    pub fn write(&self, code: &Codebase, destination: &Path) -> Result<()> {
        fs::create_dir_all(destination)?;
        for part in &self.parts {
            self.snapshot.listing.copy(part, destination)?;
        }
        for path in code.changed_since(self.snapshot.on_disk).filter(|path| self.holds(path)) {
            write_file(&destination.join(path), code.text(path).unwrap_or_default())?;
        }
        Ok(())
    }

    fn holds(&self, path: &str) -> bool {
        self.parts.iter().any(|part| Path::new(path).starts_with(part))
    }

    /// It also covers the remote modules of the root in `dir`, and the role that regrade gives each module.
    pub fn digest(&self, dir: &str, hashes: &Hashes) -> Result<String> {
        let Snapshot { code, listing, edited, .. } = self.snapshot;
        let mut key = Key::default();
        for part in &self.parts {
            key = key.path("part", part).field("content", hashes.of(listing, part)?);
        }
        let tree: Vec<Module> = code.module(dir).into_iter().flat_map(Module::tree).collect();
        let parsed = tree.iter().flat_map(|module| module.all_paths());
        for path in edited.iter().copied().filter(|path| self.holds(path)).chain(parsed) {
            key = key.field("file", path).field("text", code.text(path));
        }
        for module in &tree {
            let generated = module.outline.unit.iter().flat_map(|unit| &unit.generated).map(|block| &block.text);
            key = key
                .field("calls", &module.outline.calls)
                .field("role", (module.is_root(), module.has_caller(), module.outline.unit.is_some()))
                .field("generated", generated.collect::<Vec<_>>());
        }
        for remote in tree.first().into_iter().flat_map(|root| root.remote_modules().modules) {
            let RemoteModule { location, version, dir, package, .. } = remote;
            key = key.field("remote", (location, version, dir)).field("content", hashes.of_package(package)?);
        }
        Ok(key.finish())
    }

    pub fn is_unchanged(&self, hashes: &Hashes) -> bool {
        self.parts.iter().all(|part| hashes.is_unchanged(&self.snapshot.listing, part))
    }
}

/// Writes a new file, also in place of a link or a read-only file.
pub fn write_file(path: &Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        fs::remove_file(path)?;
    }
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    Ok(fs::write(path, text)?)
}

fn from_root(path: impl AsRef<Path>) -> PathBuf {
    if path.as_ref() == Path::new(".") { PathBuf::new() } else { path.as_ref().to_owned() }
}

fn is_code(file: &Path) -> bool {
    CODE.iter().any(|end| file.to_string_lossy().ends_with(end))
}

fn code_files(remote: &RemoteModule) -> impl Iterator<Item = PathBuf> {
    let dirs = remote.calls.iter().filter_map(|nested| nested.dir.as_ref()).chain([&remote.dir]);
    let entries = dirs.flat_map(|dir| fs::read_dir(remote.package.join(dir))).flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| is_code(path))
}

fn without_comments(document: &Document) -> String {
    let (mut kept, mut from) = (String::new(), 0);
    for comment in document.comments_in(&(0..document.text.len())) {
        kept += &document.text[from..comment.start];
        from = comment.end;
    }
    kept + &document.text[from..]
}

#[test]
fn a_root_gets_what_its_paths_and_links_lead_to_and_in_doubt_everything() {
    let folder = tempfile::tempdir().unwrap();
    let call = "module \"a\" {\nsource = \"../../modules/app\"\n}\n";
    for (path, text) in [
        ("envs/alone/main.tf", "# see ../calls\n"),
        ("envs/alone/README.md", "[up](../../)"),
        ("envs/calls/main.tf", call),
        ("envs/chart/main.tf", "locals { a = \"../../charts/web\" }"),
        ("envs/computed/main.tf", "locals { a = file(\"${var.up}/../a\") }"),
        ("envs/given/main.tf", "locals { a = file(var.path) }"),
        ("envs/given/terraform.tfvars", "path = \"../../shortcut/b.txt\""),
        ("envs/linked/own.tf", ""),
        ("envs/lost/main.tf", "locals { a = \"../nowhere\" }"),
        ("envs/named/main.tf", "locals { a = file(\"../../data/env-${var.a}.txt\") }"),
        ("modules/app/main.tf", "locals { a = file(\"${path.module}/../../data/a.txt\") }"),
        ("modules/app2/main.tf", ""),
        ("common/shared.tf", "locals { a = file(\"${path.module}/../alone/README.md\") }"),
        ("charts/web/Chart.yaml", "repository: file://../base\n"),
        ("charts/base/Chart.yaml", ""),
        ("data/a.txt", ""),
        ("data/b.txt", ""),
        ("data/env-prod.txt", ""),
    ] {
        write_file(&folder.path().join(path), text).unwrap();
    }
    for (link, target) in [("envs/linked/shared.tf", "../../common/shared.tf"), ("shortcut", "data")] {
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
    }
    let worktree = Worktree::exactly(folder.path()).unwrap();
    let snapshot = Snapshot::new(&worktree, &worktree.codebase);
    for (root, expected) in [
        ("alone", "envs/alone"),
        ("calls", "data/a.txt envs/calls modules/app"),
        ("chart", "charts/base charts/web envs/chart"),
        ("given", "data/b.txt envs/given shortcut"),
        ("linked", "common/shared.tf envs/alone/README.md envs/linked"),
        ("named", "data/env-prod.txt envs/named"),
        ("computed", ""),
        ("lost", ""),
    ] {
        let parts = snapshot.reachable_from(&format!("envs/{root}")).parts;
        let parts = parts.iter().filter(|part| snapshot.listing.get(part).is_some());
        assert_eq!(parts.map(|part| part.to_str().unwrap()).collect::<Vec<_>>().join(" "), expected, "{root}");
    }
}
