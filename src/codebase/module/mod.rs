//! One folder of Terraform code. Each file here adds the methods of [`Module`] for one subject.

mod calls;
mod data_files;
mod index;
mod mentions;
mod remote;
mod terragrunt;
mod test_files;
mod tooling;

use std::collections::{BTreeMap, BTreeSet};

pub use calls::UNIT_CALL;
pub use data_files::{decoded_call, decoded_files, file_text};
pub(super) use index::Contents;
pub use mentions::Statement;
pub use remote::{CALL_ARGUMENTS, Call, CallSite, Gap, NestedCall, Reachable, RemoteModule, Remotes};
pub use terragrunt::{Generated, UNKNOWN_TEXT, Unit};
pub use test_files::{Test, run_target};
pub use tooling::{Product, ToolPin, VERSION_FILES};

use super::{Address, Codebase, File, LockEntry, file_name, is_json};
use crate::finding::Finding;
use crate::hcl::Block;

/// What only the file system can tell about a module.
#[derive(Clone, Default)]
pub struct Outline {
    /// Override files come last.
    pub files: Vec<String>,
    /// Code in JSON syntax, which rules see only through a view in HCL. It is also among `unread`.
    pub json: Vec<String>,
    /// By path, its own test and mock files, and those of other modules that run it.
    pub tests: BTreeMap<String, Test>,
    /// The Markdown files that may have its terraform-docs tables.
    pub readmes: Vec<String>,
    pub lock: Option<String>,
    /// What the folder calls its code files, in lower case, be they links or unreadable. A new file needs another name.
    pub names: BTreeSet<String>,
    /// The folder behind each `module` block with a local source.
    pub calls: BTreeMap<String, String>,
    /// JSON files, and tests that do not parse, with their text.
    pub unread: BTreeMap<String, String>,
    /// The files that the code decodes or takes for a template, by their path from the module.
    pub decoded: BTreeMap<String, String>,
    /// The variable files under it and under no other module.
    pub variable_files: Vec<String>,
    /// Those of them that are links.
    pub linked: BTreeSet<String>,
    /// From the version files in its folder and above, the nearest first.
    pub pins: Vec<ToolPin>,
    pub unit: Option<Unit>,
    /// Why some of its code, or a local module that it calls, is missing here. Nothing is upgraded until that is corrected.
    pub unreadable: Vec<Finding>,
}

impl Outline {
    /// In either syntax.
    pub fn code_files(&self) -> impl Iterator<Item = &String> {
        self.files.iter().chain(&self.json)
    }

    pub fn has_json(&self) -> bool {
        self.unread.keys().any(|path| is_json(path))
    }

    pub fn unread_has(&self, word: &str) -> bool {
        self.unread.values().any(|text| text.contains(word))
    }
}

#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub codebase: &'a Codebase,
    pub dir: &'a str,
    pub outline: &'a Outline,
    pub(super) contents: &'a Contents,
}

impl<'a> Module<'a> {
    pub fn is_fully_read(self) -> bool {
        let Outline { names, files, json, unread, .. } = self.outline;
        names.len() <= files.len() && unread.keys().filter(|path| is_json(path)).count() <= json.len()
    }

    /// Its code files and its lock file.
    pub fn paths(self) -> impl Iterator<Item = &'a str> {
        self.outline.code_files().chain(&self.outline.lock).map(String::as_str)
    }

    /// Also its variable files and its own tests.
    pub fn all_paths(self) -> impl Iterator<Item = &'a str> {
        let tests = self.own_tests().map(|(file, _)| file.path);
        self.paths().chain(self.outline.variable_files.iter().map(String::as_str)).chain(tests)
    }

    /// Whether it is read as Terraform 0.11 reads it.
    pub fn is_0_11(self) -> bool {
        self.files().any(|file| file.document.is_legacy())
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
        let lock = self.lock()?.document;
        let is_of_type = |label: &str| file_name(label).eq_ignore_ascii_case(&provider.name);
        let blocks = lock.body.blocks_of("provider").filter(|block| block.label(0).is_some_and(is_of_type));
        blocks.filter_map(|block| LockEntry::read(lock, block)).find(|entry| entry.provider == *provider)
    }
}
