//! Reads the files that go with a module's code: its tests, their mocks, and its README.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::reader::{Reader, key};
use crate::codebase::{MOCK_SUFFIX, Outline, Test, is_test, run_target};
use crate::hcl::Document;
use crate::parallel;

type Outlines = BTreeMap<String, Outline>;
type Documents = BTreeMap<String, Arc<Document>>;

/// One of these is in any file that has a table which an upgrade may change.
const HEADINGS: [&str; 4] = ["# Requirements", "# Providers", "# Modules", "# Resources"];

pub fn read_tests(reader: &Reader, outlines: &mut Outlines, documents: &mut Documents) {
    let mut shared = Vec::new();
    for (owner, path) in find_tests(reader, outlines) {
        let Some(outline) = outlines.get_mut(&owner) else { continue };
        let Some((target, test)) = read_test(reader, &owner, &path, outline, documents) else { continue };
        let document = documents[&target].clone();
        let mut files = vec![(target, test)];
        for source in document.body.blocks_of("mock_provider").filter_map(|mock| mock.body.text("source")) {
            let mut mocks = reader.tree.paths_in(&path_clean::clean(Path::new(&owner).join(source)));
            mocks.retain(|mock| key(mock).ends_with(MOCK_SUFFIX));
            files.extend(mocks.iter().filter_map(|mock| read_test(reader, &owner, mock, outline, documents)));
        }
        outline.tests.extend(files.clone());
        let targets: BTreeSet<String> =
            document.body.blocks_of("run").filter_map(|it| run_target(&owner, it)).collect();
        shared.push((targets, files));
    }
    // Last, so that a module which owns a file and is run by it stays its owner.
    for (targets, files) in shared {
        for dir in targets {
            let Some(outline) = outlines.get_mut(&dir) else { continue };
            for (path, test) in &files {
                outline.tests.entry(path.clone()).or_insert_with(|| test.clone());
            }
        }
    }
}

/// Each with the folder of its module: those that Terraform finds by itself, and those in a folder with no code, which
/// are run from the nearest module above.
fn find_tests(reader: &Reader, outlines: &Outlines) -> BTreeSet<(String, PathBuf)> {
    let has_runs = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        is_test(&name) && !name.ends_with(MOCK_SUFFIX) && !name.starts_with('.')
    };
    let mut found = BTreeSet::new();
    for owner in outlines.keys() {
        let dir = Path::new(owner);
        let mut paths = if reader.tree.has_folder(dir) { Vec::new() } else { reader.tree.paths_in(dir) };
        if reader.tree.may_have(dir, "tests") {
            paths.extend(reader.tree.paths_in(&dir.join("tests")));
        }
        found.extend(paths.into_iter().filter(|path| has_runs(path)).map(|path| (owner.clone(), path)));
    }
    for (path, _) in reader.tree.files().filter(|(path, _)| has_runs(path)) {
        let owner = path.ancestors().skip(1).map(key).find(|dir| outlines.contains_key(dir));
        found.extend(owner.map(|owner| (owner, path.clone())));
    }
    found
}

/// Returns the path that the document is kept under: a link's target.
fn read_test(
    reader: &Reader,
    owner: &str,
    path: &Path,
    outline: &mut Outline,
    documents: &mut Documents,
) -> Option<(String, Test)> {
    let (target, text) = reader.read_text(path).ok()?;
    match Document::parse(&text) {
        Ok(document) if is_test(&target) => documents.entry(target.clone()).or_insert_with(|| Arc::new(document)),
        _ => {
            outline.unread.insert(key(path), text);
            return None;
        }
    };
    Some((target, Test { owner: owner.to_owned(), name: key(path.strip_prefix(owner).unwrap_or(path)) }))
}

/// From each module's folder and its `docs`. A link may lead to the README of another module, and is passed over.
pub fn read_readmes(reader: &Reader, outlines: &mut Outlines, documents: &mut Documents) {
    let dirs: Vec<&String> = outlines.keys().collect();
    let found = parallel::map(&dirs, |dir| {
        let (dir, mut readmes) = (Path::new(dir), Vec::new());
        let (mut paths, docs) = (reader.tree.paths_in(dir), dir.join("docs"));
        if reader.tree.has_folder(&docs) && !outlines.contains_key(&key(&docs)) {
            paths.extend(reader.tree.paths_in(&docs));
        }
        for path in paths.iter().filter(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md"))) {
            if let Ok((target, text)) = reader.read_text(path)
                && target == key(path)
                && HEADINGS.iter().any(|heading| text.contains(heading))
            {
                readmes.push((target, Arc::new(Document::plain(text))));
            }
        }
        readmes
    });
    for (outline, readmes) in outlines.values_mut().zip(found) {
        outline.readmes = readmes.iter().map(|(path, _)| path.clone()).collect();
        documents.extend(readmes);
    }
}
