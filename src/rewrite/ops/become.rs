//! Gives a resource or a data source another type, and keeps what it manages.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use itertools::Itertools;

use super::redirect::Redirect;
use super::rewrite::{Planned, RewriteItems};
use super::split_off::call_path;
use crate::codebase::{File, Module};
use crate::finding::code;
use crate::hcl::{Block, Span};
use crate::rewrite::operation::{
    Adoption, Change, Condition, Fields, Names, Operation, Pass, Phase, Properties, Stage, address, ensure_terraform,
    other_parts,
};
use crate::rewrite::paths::{Path, alternatives};
use crate::rewrite::references::{Read, Relabel, Subject, reads, route};
use crate::rewrite::template::{Certainty, Declined, Formula, Instances, Scope, Usage};

#[derive(Debug)]
struct Become {
    to: String,
    state: State,
    when: Option<Formula>,
    condition: Condition,
    /// Arguments and outputs that the new type lacks, or has with another meaning.
    lacks: Vec<Path>,
    rewrites: Vec<RewriteItems>,
    redirects: Vec<Redirect>,
}

/// How what exists gets to the new type.
#[derive(Debug)]
enum State {
    /// A data source has no state.
    None,
    Moved,
    Import(Formula),
    /// Creating it again changes nothing, so it is only dropped from the state.
    Forgotten,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["moved", "import", "forget", "lacks", "when", "only_if", "otherwise", "rewrite", "redirect"])?;
    let state = match (fields.flag("moved")?, fields.formula("import"), fields.flag("forget")?) {
        (true, None, false) => State::Moved,
        (false, None, true) => State::Forgotten,
        (false, id, false) => id.map_or(State::None, State::Import),
        _ => bail!(fields.fault("it takes only one of `moved`, `import` and `forget`")),
    };
    Ok(Box::new(Become {
        to: label.to_owned(),
        state,
        when: fields.formula("when"),
        condition: Condition::parse(fields)?,
        lacks: fields.paths("lacks")?,
        rewrites: parse_nested(fields, "rewrite", RewriteItems::parse)?,
        redirects: parse_nested(fields, "redirect", Redirect::parse)?,
    }))
}

fn parse_nested<T>(fields: Fields, kind: &str, parse: fn(Fields, &str) -> Result<T>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for block in fields.body.blocks_of(kind) {
        for label in alternatives(&block.labels.concat()) {
            all.push(parse(fields.of(block), &label)?);
        }
    }
    Ok(all)
}

impl Operation for Become {
    fn names(&self) -> Names {
        let mut inner = Names::handling(&self.lacks);
        for operation in self.nested() {
            inner.add(operation.names());
        }
        let conditions = || self.when.iter().chain(&self.condition.only_if);
        inner.add_formulas(&[], conditions());
        inner.checked = Usage::default().with(conditions()).reads;
        if let State::Import(id) = &self.state {
            inner.add_formulas(&[], [id]);
        }
        let written = inner.written.iter().cloned().chain([Vec::new()]);
        let elsewhere = written.map(|path| (self.to.clone(), path)).collect();
        let read = [&inner.handled[..], &inner.read].concat();
        Names { read, elsewhere, new_type: Some((self.to.clone(), Box::new(inner))), ..Names::handling([&Vec::new()]) }
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        let inner = self.nested().flat_map(|operation| operation.expected_changes());
        inner.chain([(Vec::new(), Change::Retyped(self.to.clone()))]).collect()
    }

    fn edit(&self, pass: &mut Pass, subject: &Subject, file: File, owner: &Block) {
        let [kind, name] = &owner.labels[..] else { return };
        let (place, scope) = (file.place(&owner.span), Scope::new(pass.module, file, owner, owner));
        let certainty = self.when.as_ref().map_or(Certainty::Holds, |when| when.certainty(&scope));
        if matches!(certainty, Certainty::Fails | Certainty::Unknown) {
            return;
        }
        let (old, new) = (format!("{kind}.{name}"), format!("{}.{name}", self.to));
        let mut plan = match self.plan(pass, subject, &scope) {
            Ok(plan) => plan,
            Err(problem) => {
                let message = format!("{} does not become a {}, because {problem}.", address(owner), code(&self.to));
                return pass.manual(place, message, self.condition.remedy(pass));
            }
        };
        plan.risks.extend(certainty.risk());
        let header = owner.kind_span.end..owner.braces.start;
        let label = header.start + file.source(&header).find(kind.as_str()).unwrap_or_default();
        pass.edits(file).replace(label..label + kind.len(), &self.to);
        for planned in &plan.rewrites {
            plan.risks.extend(planned.write(pass));
        }
        plan.risks.extend(pass.provide_for(&scope, plan.import.as_deref().unwrap_or_default()));
        plan.risks = plan.risks.into_iter().unique().collect();
        for (file, span, text) in plan.reads.edits {
            pass.edits(file).replace(span, text);
        }
        for read in plan.reads.lost_in_tests {
            pass.report_lost_read(&read, &format!("Test what a {} has in its place.", code(&self.to)));
        }
        let (from, to, is_data) = (kind.clone(), self.to.clone(), owner.kind == "data");
        pass.relabels.push(Relabel { is_data, name: name.clone(), from, to, outputs: None });
        if matches!(self.state, State::Import(_) | State::Forgotten) {
            pass.add_after(file, owner, &format!("removed {{\nfrom = {old}\n\nlifecycle {{\ndestroy = false\n}}\n}}"));
            if let Some(id) = &plan.import {
                let instances = Instances::of(&scope);
                pass.adoptions.push(Adoption::import(pass.module, place.clone(), new.clone(), &instances, id));
                plan.risks.push(Adoption::IMPORT_RISK.to_owned());
            } else {
                pass.adoptions.push(Adoption::in_place(pass.module, place.clone(), Adoption::IMPORT_NEEDS));
                plan.risks.push("A plan creates it, which takes over what exists.".to_owned());
            }
            if pass.rule.stage == Stage::Required {
                let command = code(format!("terraform state rm {}{old}", call_path(pass.module)));
                plan.risks.push(format!("Terraform cannot plan with a type in the state that the provider has lost. Run {command} first, in every workspace; it destroys nothing."));
            }
        } else if matches!(self.state, State::Moved) {
            pass.add_after(file, owner, &format!("moved {{\nfrom = {old}\nto = {new}\n}}"));
            pass.adoptions.push(Adoption::in_place(pass.module, place.clone(), Adoption::MOVE_NEEDS));
        }
        let details: String = plan.rewrites.iter().map(|planned| format!(" In it, {}", planned.message)).collect();
        let message =
            format!("{} becomes {}.{details}", address(owner), code(if is_data { format!("data.{new}") } else { new }));
        pass.rewrote(place, message, plan.risks);
    }

    fn properties(&self) -> Properties<'_> {
        Properties { phase: Phase::OwnPass { adds_types: true, updates_references: false }, ..Properties::default() }
    }

    fn fault_with(&self, subjects: &[Subject]) -> Option<&'static str> {
        let fits = |subject: &Subject| matches!(self.state, State::None) == matches!(subject, Subject::Data(_));
        let fault = "`become` needs `moved`, `import` or `forget` for a resource, and none of them for a data source";
        if subjects.iter().all(fits) { None } else { Some(fault) }
    }

    fn shows_old_code(&self, _: Module, _: &Block) -> bool {
        true
    }
}

struct Plan<'a> {
    rewrites: Vec<Planned<'a>>,
    reads: UpdatedReads<'a>,
    import: Option<String>,
    risks: Vec<String>,
}

#[derive(Default)]
struct UpdatedReads<'a> {
    edits: Vec<(File<'a>, Span, String)>,
    /// A test does not keep the code from being rewritten.
    lost_in_tests: Vec<Read<'a>>,
}

impl Become {
    fn nested(&self) -> impl Iterator<Item = &dyn Operation> {
        let rewrites = self.rewrites.iter().map(|it| it as &dyn Operation);
        rewrites.chain(self.redirects.iter().map(|it| it as &dyn Operation))
    }

    fn plan<'a>(&self, pass: &Pass<'a>, subject: &Subject, scope: &Scope<'a>) -> Result<Plan<'a>, Declined> {
        let (module, owner) = (pass.module, scope.top);
        let own_address = owner.labels.join(".");
        let imports = module.codebase.remember("imports", module.callers_key(), || imported(module));
        let mut imports =
            own_address.rsplit('.').next().and_then(|name| imports.get(name)).into_iter().flatten().map(String::as_str);
        let names_it =
            |to: &str| to.rsplit_once(&own_address).is_some_and(|(_, key)| key.is_empty() || key.starts_with('['));
        if scope.file.document.is_legacy() {
            return Err("the code is still in Terraform 0.11".to_owned());
        } else if other_parts(module, owner).next().is_some() || module.outline.unread_has(&own_address) {
            return Err("an override file, or one that was not read, names it".to_owned());
        } else if !module.declared_as(&owner.kind, &[&self.to, &owner.labels[1]]).is_empty() {
            return Err(format!("there is a {} of that name already", code(&self.to)));
        } else if imports.any(names_it) {
            return Err("an `import` block names it".to_owned());
        }
        if let Some(path) = self.lacks.iter().find(|path| owner.items_at(path).iter().any(|(_, item)| !item.is_null()))
        {
            return Err(format!("the new type has no place for {}", code(path.join("."))));
        }
        let risks: Vec<String> = self.condition.check(scope)?.into_iter().collect();
        let mut rewrites = Vec::new();
        for rewrite in &self.rewrites {
            for holder in owner.descend(&rewrite.within) {
                if let Some((_, planned)) = rewrite.plan(&Scope::new(module, scope.file, owner, holder)) {
                    rewrites.push(planned?);
                }
            }
        }
        let import = match &self.state {
            State::None => None,
            State::Moved => ensure_terraform(module, Adoption::MOVE_NEEDS).map(|()| None)?,
            State::Forgotten => ensure_terraform(module, Adoption::IMPORT_NEEDS).map(|()| None)?,
            State::Import(id) => {
                ensure_terraform(module, Adoption::IMPORT_NEEDS)?;
                let id = Some(id.value(scope)?).filter(|id| !id.is_null());
                Some(id.ok_or("the code does not show the id to import it by")?.text)
            }
        };
        Ok(Plan { rewrites, reads: self.updated_reads(pass, subject, &owner.labels[1])?, import, risks })
    }

    /// Every reader of what changes must be in this module, and must be updated.
    fn updated_reads<'a>(&self, pass: &Pass<'a>, subject: &Subject, name: &str) -> Result<UpdatedReads<'a>, Declined> {
        let mut paths: Vec<(Path, Option<&Redirect>)> =
            self.redirects.iter().map(|it| (it.path.clone(), Some(it))).collect();
        let unread = self.rewrites.iter().flat_map(|rewrite| &rewrite.unread);
        for lost in
            self.lacks.iter().chain(unread).cloned().chain(self.rewrites.iter().flat_map(RewriteItems::old_paths))
        {
            if self.redirects.iter().all(|redirect| redirect.path != route(&lost)) {
                paths.push((route(&lost), None));
            }
        }
        let (mut all, modules) =
            (UpdatedReads::default(), if paths.is_empty() { Vec::new() } else { pass.module.sharing_state() });
        for (path, redirect) in &paths {
            for &module in &modules {
                let found = reads::find_of(module, pass.provider, subject, path, Some((pass.module.dir, name)));
                if let Some((file, expr)) = found.escapes.first() {
                    let shown = file.shown(&expr.span);
                    return Err(format!("{shown} hands it on whole, and the new type has other outputs"));
                }
                for read in found.reads {
                    let is_here = module.dir == pass.module.dir;
                    let (true, Some(updated)) = (is_here, redirect.and_then(|it| it.edits(&read))) else {
                        if read.is_in_test() {
                            all.lost_in_tests.push(read);
                            continue;
                        }
                        return Err(format!("{} cannot read the new type in the same way", read.shown()));
                    };
                    all.edits.extend(updated.into_iter().map(|(span, text)| (read.file, span, text)));
                }
            }
        }
        Ok(all)
    }
}

/// The `to` of each `import` block among the module's relatives, by each name in it that ends it or has a key.
fn imported(module: Module) -> BTreeMap<String, Vec<String>> {
    let mut by_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let imports = module.sharing_state().into_iter().flat_map(|relative| relative.blocks("import"));
    for to in imports.filter_map(|(file, import)| Some(file.source(&import.body.value("to")?.span))) {
        for name in to.split('[').filter_map(|part| part.rsplit('.').next()) {
            by_name.entry(name.to_owned()).or_default().push(to.to_owned());
        }
    }
    by_name
}
