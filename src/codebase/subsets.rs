//! Some of a repository's modules, as a [`Codebase`] of their own.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Codebase, Module};

impl Codebase {
    /// These modules, as if there were no others.
    pub fn only(&self, dirs: &[String]) -> Self {
        let modules = || self.modules_in(dirs);
        let paths = || modules().flat_map(Module::all_paths);
        let beside = modules().flat_map(|module| module.outline.tests.keys().chain(&module.outline.readmes));
        let all = paths().chain(modules().flat_map(Module::version_files)).chain(beside.map(String::as_str));
        let documents = all.filter_map(|path| Some((path.to_owned(), self.document(path)?.1.clone())));
        let outlines = modules().map(|module| (module.dir.to_owned(), module.outline.clone()));
        let variable_files = paths().filter_map(|path| Some((path.to_owned(), self.variable_files.get(path)?.clone())));
        Self {
            variable_files: Arc::new(variable_files.collect()),
            remotes: self.remotes.clone(),
            ..Self::new(documents.collect(), outlines.collect())
        }
    }

    /// Groups that share no call and no file, so that each can be rewritten by itself: those with a module that
    /// `is_wanted`, the largest first. A group lists and edits only its own modules, but can look up any other.
    pub fn connected_groups(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Self> {
        let whole = Arc::new(self.clone());
        let groups = self.groups.get_or_init(|| self.find_groups()).iter();
        let group = |dirs: &Vec<Arc<str>>| Self {
            documents: Arc::default(),
            folders: Arc::new(dirs.iter().map(|dir| (dir.clone(), self.folders[dir].clone())).collect()),
            answers: Arc::default(),
            groups: Arc::default(),
            whole: Some(whole.clone()),
            ..self.clone()
        };
        groups.filter(|dirs| dirs.iter().any(|dir| is_wanted(dir))).map(group).collect()
    }

    /// Takes over what was changed in one of its groups.
    pub fn merge_group(&mut self, group: Self) {
        if !group.documents.is_empty() {
            self.answers = Arc::default();
            Arc::make_mut(&mut self.documents).extend(Arc::unwrap_or_clone(group.documents));
            Arc::make_mut(&mut self.folders).extend(Arc::unwrap_or_clone(group.folders));
        }
    }

    fn find_groups(&self) -> Vec<Vec<Arc<str>>> {
        let (mut groups, mut seen, mut shared_files) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for start in self.folders.keys() {
            let (mut group, mut pending): (Vec<Arc<str>>, Vec<&str>) = (Vec::new(), vec![start]);
            while let Some(next) = pending.pop() {
                let (Some((dir, folder)), true) = (self.folders.get_key_value(next), seen.insert(next)) else {
                    continue;
                };
                group.push(dir.clone());
                let callers = self.callers.get(next).into_iter().flat_map(|callers| callers.keys());
                pending.extend(folder.outline.calls.values().chain(callers).map(String::as_str));
                let paths = folder.outline.code_files().chain(folder.outline.tests.keys());
                let linked = paths.filter(|path| self.is_linked(path) && shared_files.insert(*path));
                pending.extend(linked.flat_map(|path| self.holders(path)));
            }
            group.sort_unstable();
            groups.push(group);
        }
        groups.retain(|group| !group.is_empty());
        let bytes = |dir: &Arc<str>| -> usize {
            self.folders[dir].outline.files.iter().filter_map(|path| self.text(path)).map(str::len).sum()
        };
        groups.sort_by_cached_key(|group| Reverse(group.iter().map(bytes).sum::<usize>()));
        groups
    }
}

#[test]
fn calls_and_links_make_one_group_whose_edits_are_taken_over() {
    use super::Outline;
    use crate::hcl::Document;

    let layout = [
        ("app", "app/main.tf", Some("shared")),
        ("db", "db/main.tf", Some("shared")),
        ("shared", "shared/main.tf", None),
        ("lender", "lender/main.tf", None),
        ("linker", "lender/main.tf", None),
        ("alone", "alone/main.tf", None),
    ];
    let documents = layout.map(|(_, path, _)| (path.to_owned(), Arc::new(Document::parse("locals {}\n").unwrap())));
    let outlines = layout.map(|(dir, path, callee)| {
        let calls = callee.map(|callee| ("call".to_owned(), callee.to_owned())).into_iter().collect();
        (dir.to_owned(), Outline { files: vec![path.to_owned()], calls, ..Outline::default() })
    });
    let mut code = Codebase::new(documents.into(), outlines.into());
    let mut groups = code.connected_groups(|dir| dir != "alone");
    let dirs: Vec<Vec<&str>> = groups.iter().map(|group| group.modules().map(|it| it.dir).collect()).collect();
    assert_eq!(dirs, [vec!["app", "db", "shared"], vec!["lender", "linker"]]);
    assert!(groups[0].module("alone").is_some());

    let count = |code: &Codebase, dir: &str| code.module(dir).unwrap().blocks("locals").count();
    assert_eq!(count(&code, "linker"), 1);
    groups[0].set("db/new.tf", Document::parse("locals {}\n").unwrap());
    groups[1].set("lender/main.tf", Document::parse("").unwrap());
    for group in groups {
        code.merge_group(group);
    }
    assert_eq!(["app", "db", "lender", "linker", "alone"].map(|dir| count(&code, dir)), [1, 2, 0, 0, 1]);
}
