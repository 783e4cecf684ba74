//! `id_of`: the id of the resource that the old code gives by its name.

use super::dependencies::{is_read_in_time, needed_by, reference_to};
use super::likeness::{Likeness, likeness};
use super::other_output::{Swap, output_of};
use super::scope::{Declined, Scope};
use super::term::{Precedence, Term};
use super::trace::{End, Key, Site, Trace};
use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Block, Document, Expr, ExprKind, Span};
use crate::rewrite::paths::alternatives;
use crate::rewrite::references::Configuration;

/// One call of `id_of`.
struct Search<'s, 'a> {
    scope: &'s Scope<'a>,
    types: Vec<String>,
    /// The argument that holds the name in those types.
    name_key: &'s str,
    /// Their other arguments, each with the value that it must have, if that could be worked out.
    others: Vec<(&'s str, Option<Document>)>,
    /// The old arguments that the id replaces.
    origins: Vec<Span>,
    pack: &'s Document,
    fallback: Option<&'s Expr>,
}

/// An id that the code has, with what a person should check about it.
struct Found {
    text: String,
    risks: Vec<String>,
}

impl Scope<'_> {
    pub(super) fn id_of(&self, pack: &Document, arguments: &[Expr]) -> Result<Term, Declined> {
        let misused = "the rule's `id_of` needs a type, an object that starts with the name, and at most a fallback";
        let ([types, keys] | [types, keys, _]) = arguments else { return Err(misused.to_owned()) };
        let (Some(types), Some([(name_key, name), others @ ..])) = (types.as_text(), keys.as_object()) else {
            return Err(misused.to_owned());
        };
        let name = self.evaluate(pack, name)?;
        if name.is_null() {
            return Ok(name);
        }
        let mut search = Search {
            scope: self,
            types: alternatives(types),
            name_key: name_key.as_text().ok_or(misused)?,
            others: Vec::new(),
            origins: name.origins.clone(),
            pack,
            fallback: arguments.get(2),
        };
        for (key, value) in others {
            let value = self.evaluate(pack, value).ok();
            search.origins.extend(value.iter().flat_map(|value| value.origins.clone()));
            let value = value.and_then(|value| Document::parse_expression(&value.text).ok());
            search.others.push((key.as_text().ok_or(misused)?, value));
        }
        let document = Document::parse_expression(&name.text).map_err(|_| "the name is no plain expression")?;
        let site = self.site(&document);
        let text = search.id(&site, document.expression().ok_or(misused)?)?;
        let term = search.term(&text).ok_or("the result would not parse")?;
        if let Some(risk) = search.lost_dependency(&term.text) {
            self.needs.add_risk(&term.text, risk);
        }
        Ok(Term { may_be_null: false, guards: name.guards, origins: search.origins, ..term })
    }
}

impl Search<'_, '_> {
    fn id(&self, site: &Site, name: &Expr) -> Result<String, Declined> {
        let problem = match self.find(site, name) {
            Ok(Found { text, risks }) => {
                // `sibling` may yet put another output in the place of `id`.
                let start = text.split(".id").next().unwrap_or_default().trim_start_matches('(');
                for risk in risks {
                    self.scope.needs.add_risk(start, risk);
                }
                return Ok(text);
            }
            Err(problem) => problem,
        };
        // One result of a choice may be in the code, and the other not.
        let results = match &name.kind {
            ExprKind::Wrapped(inner) => return self.id(site, inner),
            ExprKind::Conditional(parts) => &parts[1..],
            ExprKind::Call(function, arguments) if function == "try" => &arguments[..],
            _ => &[],
        };
        if results.iter().any(|result| self.find(site, result).is_ok()) {
            let (mut text, mut cursor) = (String::new(), name.span.start);
            for result in results {
                text += site.file.source(&(cursor..result.span.start));
                let is_nothing = result.is_null() || result.as_text() == Some("");
                let id = if is_nothing { site.file.source(&result.span).to_owned() } else { self.id(site, result)? };
                text += &self.term(&id).ok_or("the result would not parse")?.operand(Precedence::Or);
                cursor = result.span.end;
            }
            return Ok(text + site.file.source(&(cursor..name.span.end)));
        }
        let name = self.term(site.file.source(&name.span)).ok_or("the name is no plain expression")?;
        let scope = self.scope.clone().with("item", Term { may_be_null: false, ..name });
        let built = scope.evaluate(self.pack, self.fallback.ok_or(problem.clone())?)?;
        if built.is_null() { Err(problem) } else { Ok(built.text) }
    }

    fn term(&self, text: &str) -> Option<Term> {
        let document = Document::parse_expression(text).ok()?;
        let file = File { path: self.scope.file.path, document: &document };
        Some(Scope::new(self.scope.module, file, self.scope.top, self.scope.old).written(document.expression()?))
    }

    fn find(&self, site: &Site, name: &Expr) -> Result<Found, Declined> {
        let from: Vec<String> = self.types.iter().map(|kind| format!("{kind}.{}", self.name_key)).collect();
        let found = match (Swap { from: &from, to: "id", takes_variables: true }).apply(site, name) {
            Some(swapped) => {
                let is_paired = ["[each.key]", "[count.index]"].iter().any(|key| swapped.text.contains(key));
                let mut risks = Vec::new();
                for trace in &swapped.traces {
                    for end in &trace.ends {
                        risks.extend(self.check(end, trace, is_paired, &swapped.text)?);
                    }
                }
                Found { text: swapped.text, risks }
            }
            None => self.by_value(site, name).ok_or_else(|| {
                format!(
                    "the code does not show which {} is named {}",
                    code(&self.types[0]),
                    site.file.shown(&name.span)
                )
            })?,
        };
        Ok(found)
    }

    /// The name is read from `end`, but something of that name may also exist elsewhere. Returns the risks.
    fn check(&self, end: &End, trace: &Trace, is_paired: bool, id: &str) -> Result<Vec<String>, Declined> {
        let End::Output { site, block, .. } = end else {
            return Ok(vec![format!("Check that {} is the id of the same thing, also in letter case.", code(id))]);
        };
        let (mut risks, address) = (Vec::new(), code(reference_to(block)));
        for (key, value) in &self.others {
            match self.compare(key, value.as_ref(), (site, block), is_paired) {
                _ if value.as_ref().is_some_and(|value| self.reads_beside(value, trace, key)) => {}
                Likeness::Same => {}
                Likeness::Different => return Err(format!("{address} has another {}", code(key))),
                Likeness::Unknown | Likeness::SameForKnownValues => risks
                    .push(format!("Check that {address} has the {} that was given, also in letter case.", code(key))),
            }
        }
        if !self.shares_provider(site, block) {
            risks.push(format!("Check that the provider of {address} works in the same account as this block's."));
        }
        risks.extend(self.timing(site, block)?);
        Ok(risks)
    }

    fn compare(&self, key: &str, value: Option<&Document>, target: (&Site, &Block), is_paired: bool) -> Likeness {
        match (value.and_then(|value| Some((value, value.expression()?))), target.1.body.value(key)) {
            (Some((document, given)), Some(own)) => {
                likeness((&self.scope.site(document), given), (target.0, own), is_paired)
            }
            _ => Likeness::Unknown,
        }
    }

    /// Whether `value` is the output `key` of the very instances that the name is read from.
    fn reads_beside(&self, value: &Document, name: &Trace, key: &str) -> bool {
        let site = self.scope.site(value);
        let Some((root, steps)) = value.expression().and_then(Expr::as_reference) else { return false };
        Trace::of(&site, root, &Key::all(site.file, steps))
            .is_some_and(|trace| trace.route == name.route && trace.ends.iter().all(|end| output_of(end) == key))
    }

    fn shares_provider(&self, site: &Site, block: &Block) -> bool {
        let is_passed_another = |(_, _, call): &(_, _, &Block)| call.body.has("providers");
        let is_here = site.module.dir == self.scope.module.dir;
        let calls: Vec<_> = site.module.with_all_callers().into_iter().flat_map(|it| it.calls_to_it()).collect();
        Configuration::of(block) == Configuration::of(self.scope.top)
            && (is_here || !(calls.iter().any(is_passed_another) || site.module.declared("provider").next().is_some()))
    }

    /// A data source's name is known before it is read, and its id is not.
    fn timing(&self, site: &Site, block: &Block) -> Result<Option<String>, Declined> {
        if block.kind != "data" || self.scope.top.kind != "resource" {
            return Ok(None);
        }
        is_read_in_time(site.module, Some(block), &reference_to(block))
    }

    /// The first resource, or else data source, in the module that is given the same values.
    fn by_value(&self, site: &Site, name: &Expr) -> Option<Found> {
        let (module, owner) = (self.scope.module, self.scope.top);
        // A data source that came to read a resource would wait for that one's changes.
        let kinds = if owner.kind == "resource" { &["resource", "data"][..] } else { &["data"] };
        let of_kind = |kind| self.types.iter().flat_map(move |name| module.declared_of_type(kind, name));
        for (file, block) in kinds.iter().copied().flat_map(of_kind) {
            let target = Site::new(module, *file, Some(block));
            let (Some(own), Some(index)) = (block.body.value(self.name_key), self.same_instance(&target, block)) else {
                continue;
            };
            let mut worst = likeness((site, name), (&target, own), true);
            for (key, value) in &self.others {
                worst = worst.min(self.compare(key, value.as_ref(), (&target, block), true));
            }
            if worst >= Likeness::SameForKnownValues
                && self.shares_provider(&target, block)
                && module.declared_as(&block.kind, &block.labels).len() == 1
                && !std::ptr::eq(*block, owner)
                && !needed_by(module, block.body.expressions()).contains(&reference_to(owner))
                && let Ok(risk) = self.timing(&target, block)
            {
                let (address, mut risks) = (reference_to(block), Vec::from_iter(risk));
                if worst != Likeness::Same {
                    risks.push(format!(
                        "{} has that name for the values that the repository gives its variables. Check any that come from elsewhere.",
                        code(&address)
                    ));
                }
                return Some(Found { text: format!("{address}{index}.id"), risks });
            }
        }
        None
    }

    /// What picks the instance of `block` that belongs to each of the owner's. It must have just the same keys.
    fn same_instance(&self, target: &Site, block: &Block) -> Option<&'static str> {
        let own = Site::new(self.scope.module, self.scope.file, None);
        for (argument, index) in [("count", "[count.index]"), ("for_each", "[each.key]")] {
            if let Some(theirs) = block.body.value(argument) {
                let ours = self.scope.top.body.value(argument)?;
                return (likeness((&own, ours), (target, theirs), false) == Likeness::Same).then_some(index);
            }
        }
        Some("")
    }

    /// The old arguments may have been all that made the block wait for some resource.
    fn lost_dependency(&self, id: &str) -> Option<String> {
        let (module, document) = (self.scope.module, Document::parse_expression(id).ok()?);
        let is_replaced = |expr: &&Expr| self.origins.iter().any(|origin| origin.contains(&expr.span.start));
        let (old, mut new): (Vec<&Expr>, Vec<&Expr>) =
            self.scope.top.body.expressions().into_iter().partition(is_replaced);
        new.extend(document.expression());
        let (old, new) = (needed_by(module, old), needed_by(module, new));
        let is_lost = |address: &&String| {
            let is_resource = !["local.", "data."].iter().any(|start| address.starts_with(start));
            is_resource && !self.types.iter().any(|kind| address.starts_with(kind))
        };
        let lost = old.difference(&new).find(is_lost)?;
        Some(format!("It no longer waits for {}. Add that to `depends_on` if it must.", code(lost)))
    }
}
