//! Moves version constraints to the target, and writes one where rewritten code has none.

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

use super::draft::Draft;
use crate::codebase::{Address, File, Module, Requirement, join, parent};
use crate::finding::{Builtin, Finding, Outcome, Place, code};
use crate::hcl::{Edits, ExprKind, quoted};

pub struct Bump<'a> {
    pub provider: &'a Address,
    /// What a new `required_providers` entry names: for a provider that was only implied, its real publisher.
    pub source: &'a Address,
    pub target: &'a Version,
    /// The release that each rewritten file needs.
    pub needs: &'a BTreeMap<String, Version>,
}

impl Bump<'_> {
    pub fn apply<'d>(&self, draft: &mut Draft, dirs: impl Iterator<Item = &'d String>) -> Result<()> {
        let rewritten = draft.code.clone();
        let modules: Vec<Module> = dirs.filter_map(|dir| rewritten.module(dir)).collect();
        // A linked file must suit every module that it is part of.
        let mut floors: BTreeMap<&str, Option<&Version>> = BTreeMap::new();
        for module in &modules {
            for path in module.paths() {
                let floor = floors.entry(path).or_default();
                *floor = (*floor).max(self.floor(*module));
            }
        }
        let mut edits: BTreeMap<String, Edits> = BTreeMap::new();
        let mut findings: Vec<(String, Finding)> = Vec::new();
        for module in &modules {
            let requirements = module.requirements();
            for site in requirements.of(self.provider).flat_map(|requirement| &requirement.versions) {
                let written = site.file.document.source(&site.expr.span).trim_matches('"');
                let moved = site.constraint.moved_to(self.target, floors[site.file.path]);
                if moved != written && !(moved.is_empty() && site.constraint.is_empty()) {
                    edits.entry(site.file.path.to_owned()).or_default().replace(site.expr.span.clone(), quoted(&moved));
                    let change = format!("{} becomes {}", code(written), code(moved));
                    findings.push((module.dir.to_owned(), self.finding(site.file.place(&site.expr.span), &change)));
                }
            }
            let is_unconstrained = requirements
                .of(self.provider)
                .all(|requirement| requirement.versions.is_empty() && !requirement.is_garbled);
            let rewritten = module.files().find(|file| self.needs.contains_key(file.path));
            if let Some((floor, rewritten)) = self.floor(*module).zip(rewritten).filter(|_| is_unconstrained) {
                let named =
                    requirements.providers.iter().find(|(_, requirement)| requirement.provider == *self.provider);
                let constraint =
                    if self.target.pre.is_empty() { format!(">= {floor}") } else { self.target.to_string() };
                let (path, edit) =
                    self.declare(*module, named.map(|(name, requirement)| (*name, requirement)), &constraint);
                edits.entry(path).or_insert(edit);
                let place =
                    named.map_or_else(|| rewritten.place(&(0..0)), |(_, requirement)| requirement.place.clone());
                findings.push((
                    module.dir.to_owned(),
                    self.finding(place, &format!("the module now requires {}", code(constraint))),
                ));
            }
        }
        draft.edit(edits, findings)
    }

    fn floor(&self, module: Module) -> Option<&Version> {
        module.paths().filter_map(|path| self.needs.get(path)).max()
    }

    fn finding(&self, place: Place, change: &str) -> Finding {
        place.finding(
            Builtin::Outdated.id(),
            Outcome::Rewritten,
            format!("{} {} is available: {change}.", self.provider, self.target),
        )
    }

    /// Adds the constraint as close as possible to what the module already declares.
    fn declare(&self, module: Module, known: Option<(&str, &Requirement)>, constraint: &str) -> (String, Edits) {
        let mut edits = Edits::default();
        let version = format!("version = \"{constraint}\"");
        if let Some((file, entry)) = known.and_then(|(_, requirement)| requirement.entry) {
            let members = if let ExprKind::Object(members) = &entry.value.kind { &members[..] } else { &[] };
            let last = members.iter().find(|(key, _)| key.as_text() == Some("source")).or(members.last());
            let after = last.map_or(entry.value.span.start + 1, |(_, value)| value.span.end);
            let line_end = line_end(file, after);
            match (line_end < entry.value.span.end, last) {
                (true, _) => edits.insert(line_end, &format!("{}{version}", file.document.newline())),
                (false, Some(_)) => edits.insert(after, &format!(", {version}")),
                (false, None) => edits.insert(after, &format!(" {version} ")),
            }
            return (file.path.to_owned(), edits);
        }
        let name = known.map_or(self.provider.name.as_str(), |(name, _)| name);
        let entry = format!("{name} = {{\nsource  = \"{}\"\n{version}\n}}\n", self.source);
        let settings = || module.blocks("terraform");
        let providers =
            settings().find_map(|(file, block)| Some((file, block.body.blocks_of("required_providers").next()?)));
        let own_settings = settings().find(|(file, _)| parent(file.path) == module.dir);
        let wrapped = format!("required_providers {{\n{entry}}}\n");
        let Some(((file, block), text)) =
            providers.map(|found| (found, &entry)).or(own_settings.map(|found| (found, &wrapped)))
        else {
            return self.declare_in_new_block(module, &wrapped);
        };
        let (open, close) = (block.braces.start + 1, block.braces.end - 1);
        let inner = &file.document.text[open..close];
        let gap = if block.kind == "terraform" && !block.body.items.is_empty() { "\n" } else { "" };
        let added = format!("\n{gap}{}", text.trim_end()).replace('\n', file.document.newline());
        if inner.contains('\n') {
            edits.insert(open + inner.trim_end().len(), &added);
        } else {
            // A block on one line can hold only one argument.
            let newline = file.document.newline();
            let kept = if inner.trim().is_empty() { String::new() } else { format!("{newline}{}", inner.trim()) };
            edits.replace(block.braces.clone(), format!("{{{kept}{added}{newline}}}"));
        }
        (file.path.to_owned(), edits)
    }

    fn declare_in_new_block(&self, module: Module, providers: &str) -> (String, Edits) {
        let mut edits = Edits::default();
        let newline = module.files().next().map_or("\n", |file| file.document.newline());
        let block = format!("terraform {{\n{providers}}}\n").replace('\n', newline);
        let names =
            (1..).map(|count: usize| if count == 1 { "versions.tf".to_owned() } else { format!("versions{count}.tf") });
        let name = names.take(module.outline.names.len() + 1).find(|name| !module.outline.names.contains(name));
        edits.insert(0, &block);
        (join(module.dir, &name.unwrap_or_default()), edits)
    }
}

/// The offset of the first line end at or after `offset`.
fn line_end(file: File, offset: usize) -> usize {
    offset + file.document.text[offset..].lines().next().unwrap_or_default().len()
}
