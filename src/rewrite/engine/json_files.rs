//! Runs a pack on code in which each JSON file is replaced by its view in HCL.

use std::collections::BTreeMap;

use semver::Version;

use super::survey::InUse;
use crate::codebase::{Address, Codebase, File};
use crate::finding::{Finding, Outcome};
use crate::hcl::{Block, Document};
use crate::rewrite::edit::Rewrite;
use crate::rewrite::json::{Reason, Shapes, View};
use crate::rewrite::rules::Rule;

impl Rewrite {
    /// Where a result cannot be written back, `work` is done again without that file, so no half of an edit stays.
    pub(super) fn with_json_as_hcl(
        &mut self,
        (provider, in_use): (&Address, &BTreeMap<String, InUse>),
        since: &Version,
        rules: &[&Rule],
        work: impl Fn(&mut Self),
    ) {
        let (before, mut views) = (self.codebase.clone(), Vec::new());
        for module in before.modules() {
            let Some(known) = in_use.get(module.dir) else { continue };
            let shapes_of = |kind: &str, name: &str| match module.requirements().providers.get(name) {
                _ if kind != "provider" => Shapes::of(rules, kind, name),
                Some(requirement) if requirement.provider == *provider => Shapes::of(rules, kind, ""),
                _ => Shapes::default(),
            };
            for file in module.json_files() {
                let view = match before.is_linked(file.path) {
                    _ if module.is_0_11() => Err("the module is in Terraform 0.11".to_owned()),
                    true => Err("another module links to the file".to_owned()),
                    false => View::of(file, &shapes_of, known.range.is_below(since)),
                };
                views.extend(view.map_err(|reason| self.leave(file, since, reason)));
            }
        }
        loop {
            let mut code = before.clone();
            for view in &views {
                code.replace_json(view.json.path, &view.path, view.document.clone());
            }
            let mut viewed = Self::new(&code);
            (viewed.proved_old, viewed.bounds) = (self.proved_old.clone(), self.bounds.clone());
            work(&mut viewed);
            let (count, mut written) = (views.len(), BTreeMap::new());
            views.retain(|view| {
                let edited = viewed.codebase.file(&view.path).filter(|it| it.document.text != view.document.text);
                match edited.map(|edited| view.written_back(edited.document)) {
                    Some(Err(reason)) => {
                        self.leave(view.json, since, reason);
                        return false;
                    }
                    Some(Ok(json)) if json.text != view.json.document.text => _ = written.insert(view.json.path, json),
                    _ => {}
                }
                true
            });
            if views.len() == count {
                return self.take_over(viewed, [&before, &code], &views, written);
            }
        }
    }

    fn leave(&mut self, file: File, since: &Version, reason: Reason) {
        self.left_in_json.entry(file.path.to_owned()).or_default().insert(since.clone(), reason);
    }

    /// `viewed` started from `with_views`, which was made from `before`.
    fn take_over(
        &mut self,
        viewed: Self,
        [before, with_views]: [&Codebase; 2],
        views: &[View],
        written: BTreeMap<&str, Document>,
    ) {
        let view_at = |path: &str| views.iter().find(|view| view.path == path);
        let mut findings = Vec::new();
        for (dir, all) in viewed.findings {
            for finding in all {
                let finding = match view_at(&finding.file) {
                    Some(view) if is_void(&finding, view, written.get(view.json.path)) => continue,
                    Some(view) => {
                        Finding { file: view.json.path.to_owned(), line: view.line_in_json(finding.line), ..finding }
                    }
                    None => finding,
                };
                findings.push((dir.clone(), finding));
            }
        }
        self.report(findings, before);
        for (path, release) in viewed.needs {
            match view_at(&path) {
                Some(view) if !written.contains_key(view.json.path) => {}
                view => _ = self.needs.insert(view.map_or(path, |view| view.json.path.to_owned()), release),
            }
        }
        for (since, dirs) in viewed.crossings {
            self.crossings.entry(since).or_default().extend(dirs);
        }
        self.bounds = viewed.bounds;
        for path in viewed.codebase.changed_since(with_views).filter(|path| view_at(path).is_none()) {
            self.codebase.take_file(path, &viewed.codebase);
        }
        for (path, json) in written {
            self.codebase.set(path, json);
        }
    }
}

/// Whether it tells of an edit that JSON does not show, as when blocks become a list.
fn is_void(finding: &Finding, view: &View, written: Option<&Document>) -> bool {
    let (old, line) = (view.json.document, view.line_in_json(finding.line));
    let is_around = |block: &&Block| (old.line_of(block.span.start)..=old.line_of(block.span.end)).contains(&line);
    let is_kept = |new: &Document| {
        let mut around = old.body.blocks().filter(is_around).peekable();
        let is_same = |a: &Block, b: &Block| a.labels == b.labels && old.source(&a.braces) == new.source(&b.braces);
        around.peek().is_some()
            && around.all(|block| new.body.blocks_of(&block.kind).any(|other| is_same(block, other)))
    };
    finding.outcome == Outcome::Rewritten && written.is_none_or(is_kept)
}
