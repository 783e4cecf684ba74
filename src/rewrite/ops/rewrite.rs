//! Replaces some of a block's items with what a template makes of them.

use anyhow::{Context, Result};

use super::side_by_side::join_successors;
use crate::codebase::{File, Module};
use crate::finding::{agreeing, code, code_list};
use crate::hcl::{Block, Document, Item, Span};
use crate::rewrite::edit::settings::append;
use crate::rewrite::operation::{
    Change, Fields, Names, Operation, Pass, Phase, Properties, Taking, WrittenFor, address, other_parts, sets_any,
    starts, with_all_comments,
};
use crate::rewrite::paths::{Path, child, path};
use crate::rewrite::references::{Subject, reads, route};
use crate::rewrite::template::{Certainty, Declined, Formula, Renderer, Scope, Template, Usage};

#[derive(Debug)]
pub struct RewriteItems {
    pub within: Path,
    taking: Taking,
    when: Option<Formula>,
    /// The written blocks may stand beside others of their type.
    adds: bool,
    /// Outputs that change along with it, so that nothing may read them.
    pub unread: Vec<Path>,
    /// Unlike the rule's, it leaves out the rule's other operations.
    risk: Option<String>,
    template: Template,
    /// The top of the template: each name, and whether it is a block.
    written: Vec<(String, bool)>,
}

impl Operation for RewriteItems {
    fn names(&self) -> Names {
        let mut names = Names::handling(&self.inside(&self.taking.paths));
        names.read = [self.inside(&self.taking.drops), self.unread.clone()].concat();
        names.add_usage(&self.within, self.usage());
        names
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        let mut all = Change::Taken.at_each(&self.inside(&self.taking.paths));
        all.extend(Change::Leaves(None).at_each(&self.inside(&self.taking.drops)));
        all.extend(self.written.iter().map(|(name, _)| (child(&self.within, name), Change::Written)));
        all
    }

    fn edit(&self, pass: &mut Pass, subject: &Subject, file: File, owner: &Block) {
        for holder in owner.descend(&self.within) {
            let Some((is_plainly_old, planned)) = self.plan(&Scope::new(pass.module, file, owner, holder)) else {
                continue;
            };
            let planned =
                planned.and_then(|planned| reader(pass, subject, owner, &self.unread).map_or(Ok(planned), Err));
            let place = file.place(&self.taking.items(holder)[0].1.span());
            let (shown, names, remedy) =
                (address(owner), self.taking.names(holder), self.taking.condition.remedy(pass));
            match (if is_plainly_old { WrittenFor::Old } else { pass.written_for }, planned) {
                (WrittenFor::New, _) => {}
                (WrittenFor::Unknown, _) => {
                    let means = agreeing(&names, "means", "mean");
                    pass.unsure(place, format!("{shown}: {names} now {means} something else"), &remedy)
                }
                (WrittenFor::Old, Ok(planned)) => {
                    let risks = planned.write(pass);
                    pass.rewrote(place, format!("{shown}: {}", planned.message), risks);
                    report_in_tests(pass, subject, owner, &self.unread);
                }
                (WrittenFor::Old, Err(problem)) => pass.decline(place, owner, &names, &problem, remedy),
            }
        }
    }

    /// An entry of `ignore_changes` follows to the one thing that is written. Other readers need a `redirect`.
    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        for path in self.old_paths() {
            for read in pass.readers(subject, &route(&path)) {
                let is_own = path.len() == self.within.len() + 1;
                match &self.written[..] {
                    [(only, _)] if read.is_ignore_entry && read.after.is_empty() && is_own && !self.adds => {
                        pass.edits(read.file).replace(read.name.clone(), read.renamed(only));
                        pass.rewrote(read.place(), format!("{} now names {}.", read.shown(), code(only)), None);
                    }
                    written => {
                        let remedy = format!("Use {} instead.", code_list(written.iter().map(|(name, _)| name)));
                        pass.report_lost_read(&read, &remedy);
                    }
                }
            }
        }
    }

    /// The taken paths that the template does not write again.
    fn old_paths(&self) -> Vec<Path> {
        self.inside(self.taking.paths.iter().filter(|path| path.len() > 1 || !self.writes(&path[0])))
    }

    fn properties(&self) -> Properties<'_> {
        Properties { phase: Phase::OwnPass { adds_types: false, updates_references: true }, ..Properties::default() }
    }

    fn shows_old_code(&self, _: Module, block: &Block) -> bool {
        self.when.is_none() && sets_any(block, &self.old_paths())
    }
}

/// A rewrite that has passed every check.
pub struct Planned<'a> {
    scope: Scope<'a>,
    taken: Vec<&'a Item>,
    text: String,
    pub message: String,
    risk: Option<String>,
}

impl RewriteItems {
    pub fn parse(fields: Fields, within: &str) -> Result<Self> {
        fields.allow(&[&Taking::KEYS[..], &["when", "adds", "unread", "risk", "write"]].concat())?;
        let write = fields.body.blocks_of("write").next().with_context(|| fields.missing("write"))?;
        let own = write.body.items.iter().filter(|item| !item.name().starts_with('_'));
        let mut written: Vec<(String, bool)> =
            own.map(|item| (item.name().to_owned(), matches!(item, Item::Block(_)))).collect();
        written.dedup();
        Ok(Self {
            within: if within.is_empty() { Vec::new() } else { path(within) },
            taking: Taking::parse(fields)?,
            when: fields.formula("when"),
            adds: fields.flag("adds")?,
            unread: fields.paths("unread")?,
            risk: fields.text("risk")?,
            template: fields.template(write, &[])?,
            written,
        })
    }

    fn usage(&self) -> Usage {
        self.template.usage().with(self.when.iter().chain(&self.taking.condition.only_if))
    }

    /// The same paths, from the resource.
    fn inside<'p>(&self, paths: impl IntoIterator<Item = &'p Path>) -> Vec<Path> {
        paths.into_iter().map(|path| [&self.within[..], path].concat()).collect()
    }

    fn writes(&self, name: &str) -> bool {
        self.written.iter().any(|(written, _)| written == name)
    }

    /// An item that comes back in the same form is no sign of old code.
    fn has_old_shape(&self, holder: &Block) -> bool {
        self.taking.items(holder).iter().any(|(path, item)| {
            // In a call, a template's block is written as an argument.
            let is_back = self.written.contains(&(path[0].clone(), matches!(item, Item::Block(_))))
                || (holder.kind == "module" && self.writes(&path[0]));
            path.len() > 1 || !is_back
        })
    }

    /// `None` where there is nothing to do. The flag says whether the code is old whatever the version in use.
    pub fn plan<'a>(&self, scope: &Scope<'a>) -> Option<(bool, Result<Planned<'a>, Declined>)> {
        let (holder, taken) = (scope.old, self.taking.items(scope.old));
        let has_old_shape = self.has_old_shape(holder);
        let is_only_about_values = self.old_paths().is_empty() && !has_old_shape;
        let is_plainly_old = match self.when.as_ref().map(|when| when.certainty(scope)) {
            _ if taken.is_empty() || !(has_old_shape || is_only_about_values) => return None,
            Some(Certainty::Fails) => return None,
            Some(Certainty::Holds) => true,
            Some(_) if has_old_shape => return None,
            _ => has_old_shape,
        };
        let planned = self.render(scope, taken.into_iter().map(|(_, item)| item).collect());
        let words = |text: &str| text.split_whitespace().collect::<String>();
        let changes_nothing = |planned: &Planned| {
            let old: String = planned.extents(scope.file.document).iter().map(|it| scope.file.source(it)).collect();
            words(&old) == words(&planned.text)
        };
        (has_old_shape || !planned.as_ref().is_ok_and(changes_nothing)).then_some((is_plainly_old, planned))
    }

    fn render<'a>(&self, scope: &Scope<'a>, mut taken: Vec<&'a Item>) -> Result<Planned<'a>, Declined> {
        let (holder, usage) = (scope.old, self.usage());
        let starts_with = |name: &str, path: &Path| path.first().is_some_and(|first| first == name);
        let concerns = |name: &str| match self.within.first() {
            Some(outermost) => outermost == name,
            None => self.writes(name) || usage.reads.iter().chain(&self.taking.paths).any(|it| starts_with(name, it)),
        };
        if other_parts(scope.module, scope.top).flat_map(|part| &part.body.items).any(|item| concerns(item.name())) {
            return Err("an override file has a say in it".to_owned());
        }
        if scope.top.kind == "module" && taken.iter().any(|item| item.is_null()) {
            return Err("to a module, null is not the same as leaving an input out".to_owned());
        }
        let risk = self.taking.check(scope, &usage)?;
        let leaving = starts(taken.iter().copied());
        let text = self.template.parsed(|pack, template| Renderer { pack, leaving }.body(scope, template))??;
        let result = Document::parse(format!("{text}\n")).map_err(|_| "the result would not parse")?;
        let (text, risks) = join_successors(scope, &result, &mut taken, text);
        let risk = risk.into_iter().chain(risks).reduce(|all, it| all + " " + &it);
        let stays = |item: &&Item| !taken.iter().any(|gone| std::ptr::eq(*gone, *item));
        for new in result.body.items.iter().filter(|new| !(self.adds && matches!(new, Item::Block(_)))) {
            if holder.body.items.iter().filter(stays).any(|item| item.name() == new.name()) {
                return Err(format!("{} is set too", code(new.name())));
            }
        }
        let mut names: Vec<&str> = result.body.items.iter().map(Item::name).collect();
        names.dedup();
        let (old, dropped) = (self.taking.names(holder), self.taking.dropped(holder));
        let message = match code_list(names) {
            new if new.is_empty() => {
                let deleted = agreeing(&old, "is deleted; leaving it", "are deleted; leaving them");
                format!("{old} {deleted} out now means the same.{dropped}")
            }
            new if new == old => format!("{old} {} new form.{dropped}", agreeing(&old, "gets its", "get their")),
            new => format!("what was {old} is now {new}.{dropped}"),
        };
        let risk = risk.into_iter().chain(self.risk.clone()).reduce(|all, one| all + " " + &one);
        let mut planned = Planned { scope: scope.clone(), taken, text: String::new(), message, risk };
        planned.text = with_all_comments(scope.file.document, &planned.extents(scope.file.document), &text);
        Ok(planned)
    }
}

impl Planned<'_> {
    fn extents(&self, document: &Document) -> Vec<Span> {
        self.taken.iter().map(|item| document.with_comments(&item.span())).collect()
    }

    /// Returns the risks.
    pub fn write(&self, pass: &mut Pass) -> Vec<String> {
        self.replace_items(pass, self.scope.file, self.scope.old);
        self.risk.iter().cloned().chain(pass.provide_for(&self.scope, &self.text)).collect()
    }

    /// The new text goes where the first of the holder's own items was.
    fn replace_items(&self, pass: &mut Pass, file: File, holder: &Block) {
        let (document, extents) = (file.document, self.extents(file.document));
        let own = &holder.body.items;
        let is_taken = |item: &Item| self.taken.iter().any(|gone| std::ptr::eq(*gone, item));
        let (Some(first), false) = (own.iter().position(is_taken), self.text.is_empty()) else {
            pass.cut(file, &extents);
            if !self.text.is_empty() {
                append(&mut pass.changes, file, holder, &format!("\n{}", self.text));
            }
            return;
        };
        let last = first + own[first..].iter().take_while(|item| is_taken(item)).count() - 1;
        let stretch = document.with_comments(&own[first].span()).start..document.with_comments(&own[last].span()).end;
        let others: Vec<Span> = extents.into_iter().filter(|extent| !stretch.contains(&extent.start)).collect();
        pass.cut(file, &others);
        let result = Document::parse(format!("{}\n", self.text)).map(|result| result.body.items).unwrap_or_default();
        let is_block = |item: Option<&Item>| matches!(item, Some(Item::Block(_)));
        let (edits, newline) = (pass.changes.edits(file), document.newline());
        let touches = |gap: Span| document.source(&gap).matches('\n').count() == 1;
        // A block stands apart from the arguments around it.
        if first > 0 && is_block(result.first()) && touches(own[first - 1].span().end..stretch.start) {
            edits.insert(document.line_start(stretch.start), newline);
        }
        let mut text = self.text.clone();
        let next = own.get(last + 1).map(|next| document.with_comments(&next.span()).start);
        if let Some(next) = next.filter(|next| is_block(result.last()) && touches(stretch.end..*next)) {
            edits.insert(document.line_start(next), newline);
        }
        let braces = &holder.braces;
        let replaced = if document.source(braces).contains('\n') {
            stretch
        } else {
            text = format!("{{\n{}\n}}", with_all_comments(document, std::slice::from_ref(braces), &text));
            braces.clone()
        };
        edits.replace(replaced, text.replace('\n', newline));
    }
}

/// A test that reads one of those outputs does not keep the code from being rewritten.
fn report_in_tests(pass: &mut Pass, subject: &Subject, owner: &Block, outputs: &[Path]) {
    let only = owner.labels.last().map(|name| (pass.module.dir, name.as_str()));
    for path in outputs.iter().filter(|_| pass.module.codebase.sees_tests()) {
        for read in reads::find_of(pass.module, pass.provider, subject, &route(path), only).reads {
            pass.manual(read.place(), format!("{} now gets another value.", read.shown()), "Test the new one.");
        }
    }
}

/// Names something that reads one of the owner's outputs, or may.
fn reader(pass: &Pass, subject: &Subject, owner: &Block, outputs: &[Path]) -> Option<Declined> {
    let only = Some((pass.module.dir, owner.labels.last()?.as_str()));
    let places = outputs
        .iter()
        .flat_map(|path| pass.module.sharing_state().into_iter().map(move |module| (route(path), module)));
    places.into_iter().find_map(|(path, module)| {
        let found = reads::find_of(module, pass.provider, subject, &path, only);
        let reads = found.reads.iter().filter(|read| !read.is_in_test());
        let (file, expr) = reads.map(|read| (read.file, read.expr)).chain(found.escapes).next()?;
        Some(format!("{} would get another value", file.shown(&expr.span)))
    })
}
