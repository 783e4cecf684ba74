//! What a module's files hold, looked up by name. It is worked out on first use, and lasts until one of them changes.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use self_cell::self_cell;

use super::Module;
use super::mentions::Mentions;
use crate::codebase::{File, Requirements, as_0_11, equal_range, is_json, is_override, is_test};
use crate::hcl::{Block, Document, Expr};

pub type Declared<'a> = (File<'a>, &'a Block);
type Documents = Vec<(Arc<str>, Arc<Document>)>;

#[derive(Default)]
pub struct Contents {
    index: OnceLock<IndexCell>,
    mentions: OnceLock<MentionsCell>,
    reads_as_0_11: OnceLock<bool>,
}

/// Each list of blocks is sorted, and keeps the order of the code among equals.
struct Index<'a> {
    files: Vec<File<'a>>,
    json: Vec<File<'a>>,
    requirements: Requirements<'a>,
    by_kind: Vec<Declared<'a>>,
    /// With those in JSON.
    declared_by_kind: Vec<Declared<'a>>,
    /// With those in JSON, which come last.
    by_labels: Vec<Declared<'a>>,
    users_by_type: Vec<Declared<'a>>,
    types: Vec<(&'a str, &'a str)>,
    locals: Vec<(&'a str, File<'a>, &'a Expr)>,
}

self_cell!(
    struct IndexCell {
        owner: Documents,
        #[covariant]
        dependent: Index,
    }
);

self_cell!(
    struct MentionsCell {
        owner: Documents,
        #[covariant]
        dependent: Mentions,
    }
);

impl<'a> Index<'a> {
    fn new(documents: &'a Documents) -> Self {
        let (tests, code): (Vec<File>, Vec<File>) = as_files(documents).partition(|file| is_test(file.path));
        let (json, files): (Vec<File>, Vec<File>) = code.into_iter().partition(|file| is_json(file.path));
        let blocks =
            |files: &[File<'a>]| -> Vec<Declared<'a>> { files.iter().copied().flat_map(File::blocks).collect() };
        let mut all = [&files[..], &json].concat();
        let mut by_labels = blocks(&all);
        by_labels.sort_by_key(|(_, block)| (&block.kind, &block.labels));
        all.sort_by_cached_key(|file| is_override(file.path));
        let [by_kind, declared_by_kind] = [blocks(&files), blocks(&all)].map(|mut blocks| {
            blocks.sort_by_key(|(_, block)| &block.kind);
            blocks
        });
        let users = files.iter().chain(&tests).flat_map(|&file| file.provider_users().map(move |block| (file, block)));
        let users_by_type = users.sorted_by_key(|&(_, block)| type_of(block)).collect_vec();
        let types = users_by_type.iter().map(|&(_, block)| type_of(block)).dedup().collect();
        let mut locals = Vec::new();
        for (file, block) in equal_range(&by_kind, |(_, block)| block.kind.as_str().cmp("locals")) {
            // The last block counts, and in it the first of a name.
            let first = locals.len();
            locals.extend(block.body.attributes().map(|local| (local.name.as_str(), *file, &local.value)));
            locals[first..].reverse();
        }
        locals.sort_by_key(|(name, ..)| *name);
        let requirements = Requirements::read(&[all, tests].concat());
        Self { files, json, requirements, by_kind, declared_by_kind, by_labels, users_by_type, types, locals }
    }
}

impl<'a> Module<'a> {
    pub fn files(self) -> impl Iterator<Item = File<'a>> {
        self.index().files.iter().copied()
    }

    pub fn json_files(self) -> impl Iterator<Item = File<'a>> {
        self.index().json.iter().copied()
    }

    pub fn requirements(self) -> &'a Requirements<'a> {
        &self.index().requirements
    }

    pub fn blocks(self, kind: &str) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        equal_range(&self.index().by_kind, |(_, block)| block.kind.as_str().cmp(kind)).iter().copied()
    }

    /// As [`Self::blocks`], with those in JSON. Override files come last.
    pub fn declared(self, kind: &str) -> impl Iterator<Item = Declared<'a>> + use<'a> {
        equal_range(&self.index().declared_by_kind, |(_, block)| block.kind.as_str().cmp(kind)).iter().copied()
    }

    /// The blocks with just these labels.
    pub fn blocks_named<T: AsRef<str>>(
        self,
        kind: &str,
        labels: &[T],
    ) -> impl Iterator<Item = Declared<'a>> + use<'a, T> {
        self.declared_as(kind, labels).iter().copied().filter(|(file, _)| !is_json(file.path))
    }

    /// As [`Self::blocks_named`], with those in JSON.
    pub fn declared_as(self, kind: &str, labels: &[impl AsRef<str>]) -> &'a [Declared<'a>] {
        self.labelled(kind, labels, usize::MAX)
    }

    /// Those of one type, in either syntax and in the order of their names.
    pub fn declared_of_type(self, kind: &str, name: &str) -> &'a [Declared<'a>] {
        self.labelled(kind, &[name], 1)
    }

    /// Those among [`File::provider_users`]. The name is empty for `provider` blocks.
    pub fn users_of_type(self, kind: &str, name: &str) -> &'a [Declared<'a>] {
        equal_range(&self.index().users_by_type, |(_, block)| type_of(block).cmp(&(kind, name)))
    }

    /// Each kind and name that [`Self::users_of_type`] finds something for.
    pub fn types(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.index().types.iter().copied()
    }

    pub fn local(self, name: &str) -> Option<(File<'a>, &'a Expr)> {
        let &(_, file, value) = equal_range(&self.index().locals, |(other, ..)| (*other).cmp(name)).last()?;
        Some((file, value))
    }

    pub fn mentions(self) -> &'a Mentions<'a> {
        let read = || MentionsCell::new(self.documents(), |all| Mentions::new(as_files(all)));
        self.contents.mentions.get_or_init(read).borrow_dependent()
    }

    /// Whether Terraform 0.11 could read each of its files.
    pub fn reads_as_0_11(self) -> bool {
        let read = || self.files().all(|file| file.document.is_legacy() || as_0_11(file.path, file.document).is_some());
        *self.contents.reads_as_0_11.get_or_init(read)
    }

    /// Only the first `count` of a block's labels are compared.
    fn labelled(self, kind: &str, labels: &[impl AsRef<str>], count: usize) -> &'a [Declared<'a>] {
        equal_range(&self.index().by_labels, |(_, block)| {
            let own = block.labels.iter().take(count).map(String::as_str);
            block.kind.as_str().cmp(kind).then_with(|| own.cmp(labels.iter().map(AsRef::as_ref)))
        })
    }

    fn index(self) -> &'a Index<'a> {
        self.contents.index.get_or_init(|| IndexCell::new(self.documents(), |all| Index::new(all))).borrow_dependent()
    }

    fn documents(self) -> Documents {
        let paths = self.outline.code_files().chain(self.outline.tests.keys().filter(|_| self.codebase.sees_tests()));
        let found = paths.filter_map(|path| self.codebase.document(path));
        found.map(|(path, document)| (path.clone(), document.clone())).collect()
    }
}

fn as_files(documents: &Documents) -> impl Iterator<Item = File<'_>> {
    documents.iter().map(|(path, document)| File { path, document })
}

fn type_of(block: &Block) -> (&str, &str) {
    match block.labels.first() {
        Some(label) if block.kind != "provider" => (&block.kind, label),
        _ => (&block.kind, ""),
    }
}
