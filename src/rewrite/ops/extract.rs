//! Makes resources of their own out of some of a resource's settings.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use itertools::Itertools;

use crate::codebase::{File, Module};
use crate::finding::{agreeing, code, code_list};
use crate::hcl::{Attribute, Block, Body, Document, ExprKind, Item, Span, is_identifier};
use crate::rewrite::operation::{
    Adoption, Change, Fields, Names, Operation, Pass, Phase, Properties, Taking, address, ensure_terraform,
    ignored_changes, other_parts, starts, with_all_comments,
};
use crate::rewrite::paths::Path;
use crate::rewrite::references::{Relabel, Subject, reads, route};
use crate::rewrite::template::{
    Declined, Instances, Occurrence, Precedence, Renderer, Scope, Template, Term, Usage, block, mentions, over,
};

#[derive(Debug)]
struct Extract {
    taking: Taking,
    parts: Vec<Part>,
}

/// The template for resources of one type.
#[derive(Debug)]
struct Part {
    kind: String,
    template: Template,
    /// The owner's outputs that it now gives, under the same names.
    outputs: Vec<String>,
    /// The types that it must be created after.
    after: Vec<String>,
    /// The arguments that tie it to the owner, each with the output that it reads.
    links: Vec<(String, String)>,
}

pub fn parse(fields: Fields, _: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&[&Taking::KEYS[..], &["resource"]].concat())?;
    let link = |attribute: &Attribute| match attribute.value.as_reference()? {
        ("self", steps) => Some((attribute.name.clone(), steps.first()?.name()?.to_owned())),
        _ => None,
    };
    let mut parts = Vec::new();
    for block in fields.body.blocks() {
        let own = fields.of(block);
        parts.push(Part {
            kind: own.label(block)?.to_owned(),
            template: own.template(block, &["_when", "_each", "_key", "_copy", "_import", "_outputs", "_after"])?,
            outputs: own.texts("_outputs")?,
            after: own.texts("_after")?,
            links: block.body.attributes().filter(|it| !it.name.starts_with('_')).filter_map(link).collect(),
        });
    }
    ensure!(!parts.is_empty(), fields.missing("resource"));
    Ok(Box::new(Extract { taking: Taking::parse(fields)?, parts }))
}

impl Operation for Extract {
    fn names(&self) -> Names {
        let mut names = Names::handling(&self.taking.paths);
        names.add_usage(&[], self.usage());
        for part in &self.parts {
            let outputs = part.outputs.iter().map(|output| vec![output.clone()]);
            let written = part.template.usage().writes.into_iter().chain(outputs.clone());
            names.elsewhere.extend(written.map(|path| (part.kind.clone(), path)));
            names.handled.extend(outputs);
        }
        names
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        let mut all = Change::Taken.at_each(&self.taking.paths);
        all.extend(Change::Leaves(None).at_each(&self.taking.drops));
        for part in &self.parts {
            all.push((Vec::new(), Change::Extracted { kind: part.kind.clone(), links: part.links.clone() }));
        }
        all
    }

    fn edit(&self, pass: &mut Pass, subject: &Subject, file: File, owner: &Block) {
        let taken = self.taking.items(owner);
        let (Some((_, first)), [kind, name]) = (taken.first(), &owner.labels[..]) else { return };
        let (place, names, scope) =
            (file.place(&first.span()), self.taking.names(owner), Scope::new(pass.module, file, owner, owner));
        let (resources, risk) = match self.plan(pass, subject, &scope) {
            Ok(planned) => planned,
            Err(problem) => return pass.decline(place, owner, &names, &problem, self.taking.condition.remedy(pass)),
        };
        let extents: Vec<Span> = taken.iter().map(|(_, item)| file.document.with_comments(&item.span())).collect();
        let texts: Vec<String> = resources.iter().map(|new| new.text(&scope, &resources)).collect();
        pass.cut(file, &extents);
        let text = with_all_comments(file.document, &extents, &texts.join("\n\n"));
        if !text.is_empty() {
            pass.add_after(file, owner, &text);
        }
        let mut served: Vec<&String> = Vec::new();
        for new in &resources {
            pass.added.insert(new.address());
            if let Some(id) = &new.import {
                pass.adoptions.push(Adoption::import(pass.module, place.clone(), new.address(), &new.instances, id));
            }
            if new.mirrors_owner && !new.part.outputs.is_empty() {
                served.extend(&new.part.outputs);
                let (from, to, outputs) = (kind.clone(), new.part.kind.clone(), Some(new.part.outputs.clone()));
                pass.relabels.push(Relabel { is_data: false, name: name.clone(), from, to, outputs });
            }
        }
        let (new, dropped) = (code_list(resources.iter().map(NewResource::address)), self.taking.dropped(owner));
        let change = if new.is_empty() {
            format!("{} out means the same", agreeing(&names, "is deleted; leaving it", "are deleted; leaving them"))
        } else {
            format!("{} to {new}", agreeing(&names, "moves", "move"))
        };
        let import_risk = resources.iter().any(|new| new.import.is_some()).then(|| Adoption::IMPORT_RISK.to_owned());
        let ids: String = resources.iter().filter_map(|new| new.import.as_deref()).collect();
        let risk = risk.into_iter().chain(pass.provide_for(&scope, &(text + &ids))).chain(import_risk);
        pass.rewrote(place, format!("{}: {names} {change}.{dropped}", address(owner)), risk);
        let paths = taken.iter().map(|(path, _)| *path).filter(|path| reads::may_be_read(pass.module, path));
        for path in paths.collect::<BTreeSet<&[String]>>() {
            let only = Some((pass.module.dir, name.as_str()));
            for read in reads::find_of(pass.module, pass.provider, subject, &route(path), only).reads {
                if !(served.contains(&&path[0]) && read.expr.root_name() == Some(kind)) {
                    let types = code_list(self.parts.iter().map(|part| &part.kind));
                    pass.report_lost_read(&read, &format!("Read it from {types}."));
                }
            }
        }
    }

    /// Reports the readers of an output that no new resource gives in the owner's place.
    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        for part in &self.parts {
            let paths = part.outputs.iter().map(|output| vec![output.clone()]);
            for path in paths.filter(|path| !self.taking.paths.contains(path)) {
                for read in pass.readers(subject, &path) {
                    if pass.relabels.of(read.expr).next().is_none() {
                        pass.report_lost_read(&read, &format!("Read it from a {}.", code(&part.kind)));
                    }
                }
            }
        }
    }

    fn old_paths(&self) -> Vec<Path> {
        self.taking.paths.clone()
    }

    fn properties(&self) -> Properties<'_> {
        Properties { phase: Phase::OwnPass { adds_types: true, updates_references: true }, ..Properties::default() }
    }
}

struct NewResource<'p> {
    part: &'p Part,
    name: String,
    instances: Instances,
    body: String,
    import: Option<String>,
    /// Whether each instance of the owner has one, under the same key.
    mirrors_owner: bool,
}

impl Extract {
    fn usage(&self) -> Usage {
        let mut all = Usage::default();
        for Usage { reads, copies, top, .. } in self.parts.iter().map(|part| part.template.usage()) {
            all.reads.extend(reads);
            all.copies.extend(copies);
            all.top.extend(top);
        }
        all.with(&self.taking.condition.only_if)
    }

    fn plan<'p>(
        &'p self,
        pass: &Pass,
        subject: &Subject,
        scope: &Scope,
    ) -> Result<(Vec<NewResource<'p>>, Option<String>), Declined> {
        let (owner, own_address) = (scope.top, scope.top.labels.join("."));
        let risk = self.taking.check(scope, &self.usage())?;
        if other_parts(pass.module, owner).next().is_some() {
            return Err("an override file adds to the resource".to_owned());
        }
        let is_taken = |name: &str| name == "all" || self.taking.items(owner).iter().any(|(path, _)| path[0] == name);
        if ignored_changes(owner).any(|entry| entry.root_name().is_some_and(is_taken)) {
            return Err("`ignore_changes` leaves it to something else, which a new resource would overrule".to_owned());
        }
        let instance = Term::code(format!("{own_address}{}", Instances::of(scope).index()), Precedence::Atom);
        let (scope, mut resources) = (scope.clone().with("self", instance), Vec::new());
        let mut leaving = starts(self.taking.items(owner).into_iter().map(|(_, item)| item));
        for part in &self.parts {
            resources.extend(part.template.parsed(|pack, template| {
                let mut renderer = Renderer { pack, leaving: std::mem::take(&mut leaving) };
                let resources = part.resources(&mut renderer, &scope, template);
                leaving = renderer.leaving;
                resources
            })??);
        }
        resources.retain(|new| !new.is_declared_in(pass.module));
        for (index, new) in resources.iter().enumerate() {
            let mut rivals = pass.module.declared_of_type("resource", &new.part.kind).iter().copied();
            if rivals.any(|(file, other)| {
                other.labels.get(1) == Some(&new.name) || new.part.links_to_owner(&scope, file, other)
            }) || resources[..index].iter().any(|other| other.address() == new.address())
                || pass.added.contains(&new.address())
            {
                return Err(format!("there is a {} for it, or of that name, already", code(&new.part.kind)));
            }
        }
        if matches!(subject, Subject::Resource(_)) && resources.iter().any(|new| new.import.is_some()) {
            ensure_terraform(pass.module, Adoption::IMPORT_NEEDS)?;
        }
        Ok((resources, risk))
    }
}

impl Part {
    /// Whether `other` names the owner, by a reference or by one of the owner's own values.
    fn links_to_owner(&self, scope: &Scope, file: File, other: &Block) -> bool {
        self.links.iter().filter_map(|(name, _)| other.body.value(name)).any(|link| {
            let text = file.source(&link.span);
            names_resource(text, &scope.top.labels.join("."))
                || scope.top.body.attributes().any(|own| scope.file.source(&own.value.span) == text)
        })
    }

    fn resources(
        &self,
        renderer: &mut Renderer,
        scope: &Scope,
        template: &Block,
    ) -> Result<Vec<NewResource<'_>>, Declined> {
        let (owner, instances) = (scope.top.labels[1].as_str(), Instances::of(scope));
        let Some(blocks) = template.body.value("_each") else {
            let occurrence = Occurrence { block: scope.top, scope: scope.clone(), condition: Term::constant(true) };
            let resource = self.resource(renderer, &occurrence, template, owner.to_owned(), &instances)?;
            return Ok(resource.into_iter().collect());
        };
        let mut resources = Vec::new();
        for (index, occurrence) in scope.each(blocks)?.iter().enumerate() {
            let key = occurrence.scope.directive(renderer.pack, template, "_key")?;
            let key = key.constant.as_ref().and_then(|key| key.as_str());
            let label = key.map(|key| key.to_lowercase().replace(['-', '.', ' ', '/'], "_"));
            let name = label.map(|label| format!("{owner}_{label}")).filter(|name| is_identifier(name));
            let name =
                name.unwrap_or_else(|| if index == 0 { owner.to_owned() } else { format!("{owner}_{}", index + 1) });
            resources.extend(self.resource(renderer, occurrence, template, name, &instances)?);
        }
        Ok(resources.into_iter().map(|resource| NewResource { mirrors_owner: false, ..resource }).collect())
    }

    fn resource(
        &self,
        renderer: &mut Renderer,
        occurrence: &Occurrence,
        template: &Block,
        name: String,
        owners: &Instances,
    ) -> Result<Option<NewResource<'_>>, Declined> {
        let condition = occurrence.condition.clone().and(renderer.condition(&occurrence.scope, template)?);
        if condition.truth() == Some(false) {
            return Ok(None);
        }
        let types = occurrence.scope.module.types().filter(|(kind, _)| *kind == "resource").map(|(_, name)| name);
        let mut roots = ["data", "module"].into_iter().chain(types);
        if roots.any(|root| condition.text.contains(root) && mentions(&condition.text, root)) {
            return Err(
                "whether it is needed depends on a value that a new workspace does not know when it plans".into()
            );
        }
        let scope = occurrence.scope.assuming(&condition);
        let body = renderer.body(&scope, template)?;
        let [import, key] = ["_import", "_key"].map(|key| scope.directive(renderer.pack, template, key));
        let import = Some(import?).filter(|id| !id.is_null()).map(|id| id.text);
        let Some(iterator) = occurrence.block.iterator() else {
            let instances = owners.only_where(&condition);
            let (body, import) = (instances.adapted(owners, &body), import.map(|id| instances.adapted(owners, &id)));
            let mirrors_owner = condition.truth().is_some();
            return Ok(Some(NewResource { part: self, name, instances, body, import, mirrors_owner }));
        };
        // A resource has one `each`, so every value is worked out in the loops that make the instances.
        let rendered = Document::parse(format!("{body}\n")).map_err(|error| error.to_string())?;
        let key = Some(key?).filter(|key| !key.is_null() && rendered.body.blocks().next().is_none());
        let key = key.ok_or("a `dynamic` block cannot become resources of this type")?.guarded();
        let names: Vec<&str> = rendered.body.items.iter().map(Item::name).collect();
        let members = format!("{body}{}", import.iter().map(|id| format!("\nimport_id = {id}")).collect::<String>());
        let key = match owners {
            Instances::One => key.operand(Precedence::Or),
            _ => format!("\"${{{}}}/${{{}}}\"", owners.key(), key.text),
        };
        let (variables, [key, members, test]) = over(iterator, [&key, &members, &condition.text]);
        let filter = if condition.truth().is_some() { String::new() } else { format!(" if {test}") };
        let collection = scope.collection(occurrence.block)?.operand(Precedence::Or);
        let mut map = format!("{{\nfor {variables} in {collection} : {key} => {{\n{members}\n}}{filter}\n}}");
        if !matches!(owners, Instances::One) {
            let (head, [inner]) = owners.looped([&map]);
            map = format!("merge([\n{head} : {inner}\n]...)");
        }
        let body: Vec<String> = names.iter().map(|name| format!("{name} = each.value.{name}")).collect();
        let (instances, import) =
            (Instances::ForEach(Term::code(map, Precedence::Atom)), import.map(|_| "each.value.import_id".to_owned()));
        Ok(Some(NewResource { part: self, name, instances, body: body.join("\n"), import, mirrors_owner: false }))
    }
}

impl NewResource<'_> {
    /// Whether the module has this very resource, under any name. Some releases wanted a setting in both places.
    fn is_declared_in(&self, module: Module) -> bool {
        let text = format!("{}\n{}\n", self.instances.line().unwrap_or_default(), self.body);
        let Some(own) = Document::parse(text).ok().and_then(|document| arguments(&document, &document.body)) else {
            return false;
        };
        let mut others = module.declared_of_type("resource", &self.part.kind).iter();
        others.any(|(file, other)| arguments(file.document, &other.body).as_ref() == Some(&own))
    }

    fn address(&self) -> String {
        format!("{}.{}", self.part.kind, self.name)
    }

    fn text(&self, scope: &Scope, siblings: &[Self]) -> String {
        let document = scope.file.document;
        let provider =
            scope.top.body.value("provider").map(|name| format!("provider = {}", document.source(&name.span)));
        let head: Vec<String> = self.instances.line().into_iter().chain(provider).collect();
        // A reference to another owner waited for that one's settings too.
        let is_in_play = |name: &String| {
            *name == scope.top.labels[1] || names_resource(&self.body, &format!("{}.{name}", scope.top.labels[0]))
        };
        let has_any = self.part.after.iter().any(|kind| !scope.module.users_of_type("resource", kind).is_empty());
        let others = if has_any { Some(scope.module.blocks("resource")) } else { None };
        let earlier = others.into_iter().flatten().map(|(_, other)| other).filter(
            |other| matches!(&other.labels[..], [kind, name] if self.part.after.contains(kind) && is_in_play(name)),
        );
        let siblings = siblings.iter().filter(|other| self.part.after.contains(&other.part.kind)).map(Self::address);
        let after: Vec<String> = earlier.map(|other| other.labels.join(".")).chain(siblings).collect();
        let tail = (!after.is_empty()).then(|| format!("depends_on = [{}]", after.join(", ")));
        let paragraphs = [head.join("\n"), self.body.clone(), tail.unwrap_or_default()];
        let body = paragraphs.iter().filter(|paragraph| !paragraph.is_empty()).join("\n\n");
        block(&format!("resource \"{}\" \"{}\"", self.part.kind, self.name), &body)
    }
}

fn names_resource(text: &str, address: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    text.match_indices(address).any(|(at, _)| {
        !text[..at].ends_with(|c| is_in_name(c) || c == '.') && !text[at + address.len()..].starts_with(is_in_name)
    })
}

/// Each name with the text of its value. `None` for a body that has blocks.
fn arguments(document: &Document, body: &Body) -> Option<BTreeSet<(String, String)>> {
    let mut all = BTreeSet::new();
    for item in &body.items {
        let argument = item.as_attribute()?;
        let value = if let ExprKind::Wrapped(inner) = &argument.value.kind { &**inner } else { &argument.value };
        all.insert((argument.name.clone(), document.source(&value.span).to_owned()));
    }
    Some(all)
}
