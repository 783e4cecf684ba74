//! The functions that look at how the old code is written, not at its value.

use itertools::Itertools;

use super::dependencies::is_read_in_time;
use super::other_output::Swap;
use super::provider_data::ProviderData;
use super::scope::{Declined, Reference, Scope};
use super::term::{Precedence, Term};
use super::trace::End;
use super::value_text::{is_one_of, literal, may_be};
use crate::codebase::{File, shows_empty, shows_null};
use crate::finding::code;
use crate::hcl::{Document, Expr, ExprKind, Item, Step};
use crate::rewrite::paths::alternatives;

impl Scope<'_> {
    /// `None` for any other function.
    pub(super) fn inspect(&self, pack: &Document, name: &str, arguments: &[Expr]) -> Result<Option<Term>, Declined> {
        let items = |expr: &Expr| Ok::<_, Declined>(self.items(&Reference::to_blocks(expr)?));
        Ok(Some(match (name, arguments) {
            ("written", [path]) => Term::constant(items(path)?.iter().any(|item| !item.is_null())),
            ("is_argument", [path]) => Term::constant(items(path)?.iter().any(|it| matches!(it, Item::Attribute(_)))),
            ("is_dynamic", [path]) => {
                Term::constant(items(path)?.iter().any(|it| matches!(it, Item::Block(block) if block.is_dynamic())))
            }
            ("is_imported", []) if self.has_import_block() => Term::constant(true),
            ("is_imported", []) if self.environment.is_some() => Term::constant(false),
            // `terraform import` leaves no sign in the code.
            ("is_imported", []) => return Err("the code does not show whether it was imported".to_owned()),
            ("shows", [path, values @ ..]) => {
                let shows = |item: &&Item| matches!(item, Item::Attribute(it) if self.shows(&it.value, values));
                Term::constant(items(path)?.iter().any(shows))
            }
            ("calls" | "has_text", [path, wanted @ ..]) => {
                let wanted: Vec<&str> = wanted.iter().filter_map(Expr::as_text).collect();
                let mut values = items(path)?.into_iter().filter_map(|item| Some(&item.as_attribute()?.value));
                Term::constant(values.any(|value| {
                    let (file, value) = self.through_local(value);
                    let text = match &value.kind {
                        _ if name == "calls" => return value.is_call_to(&wanted),
                        ExprKind::Text(_) | ExprKind::Template(_) => Some(value),
                        ExprKind::Call(_, arguments) if value.is_call_to(&["file", "templatefile"]) => {
                            arguments.first()
                        }
                        _ => None,
                    };
                    text.is_some_and(|text| wanted.iter().any(|part| file.source(&text.span).contains(part)))
                }))
            }
            ("sibling", [value, from, to]) if let Some((from, to)) = from.as_text().zip(to.as_text()) => {
                self.sibling(self.evaluate(pack, value)?, from, to)?
            }
            ("argument_of", [value, from, name]) if let Some((from, name)) = from.as_text().zip(name.as_text()) => {
                self.argument_of(self.evaluate(pack, value)?, from, name)?
            }
            ("is_literal", [value]) => {
                Term::constant(self.evaluate(pack, value)?.constant.is_some_and(|it| !it.is_null()))
            }
            ("is_list" | "is_map", [path]) => {
                let values = items(path)?.into_iter().filter_map(|item| Some(&item.as_attribute()?.value));
                Term::constant(values.filter_map(|value| self.is_map(value)).any(|is_map| is_map == (name == "is_map")))
            }
            ("one" | "values" | "length", [collection])
                if self.top.kind == "module"
                    && let Some(entries) = self.evaluate(pack, collection)?.entries() =>
            {
                let mut values: Vec<Term> = entries.into_iter().map(|(_, value)| value).collect();
                match name {
                    "length" => Term::constant(values.len()),
                    "values" => Term::list(values),
                    _ if values.len() > 1 => return Err("it has more than one element".to_owned()),
                    _ => values.pop().unwrap_or_else(Term::null),
                }
            }
            ("id_of", _) => self.id_of(pack, arguments)?,
            ("provider_data", [output])
                if let Some((kind, output)) = output.as_text().and_then(|it| it.split_once('.')) =>
            {
                self.read_provider_data(kind, output)?
            }
            ("length", [list]) if let Some(items) = self.evaluate(pack, list)?.items() => Term::constant(items.len()),
            _ => return Ok(None),
        }))
    }

    /// The value of the local that `expr` names, or else `expr` itself.
    fn through_local<'e>(&'e self, expr: &'e Expr) -> (File<'e>, &'e Expr) {
        match (&expr.kind, expr.as_reference()) {
            (ExprKind::Wrapped(inner), _) => self.through_local(inner),
            (_, Some(("local", [name]))) if let Some(found) = name.name().and_then(|it| self.module.local(it)) => found,
            _ => (self.file, expr),
        }
    }

    fn has_import_block(&self) -> bool {
        for module in self.module.with_all_callers() {
            let targets = module.blocks("import").filter_map(|(_, import)| import.body.value("to")?.as_reference());
            for (first, steps) in targets {
                let names = steps.iter().filter_map(Step::attribute);
                let names: Vec<String> = [first].into_iter().chain(names).map(str::to_owned).collect();
                if names.ends_with(&self.top.labels) && (first == "module") == (module.dir != self.module.dir) {
                    return true;
                }
            }
        }
        false
    }

    fn shows(&self, value: &Expr, wanted: &[Expr]) -> bool {
        let (nulls, others): (Vec<&Expr>, Vec<&Expr>) = wanted.iter().partition(|expr| expr.is_null());
        let literals: Vec<String> = others.iter().copied().filter_map(literal).collect();
        is_one_of(value, &literals)
            || may_be(self.module, self.file, value, &literals)
            || (!nulls.is_empty() && shows_null(self.module, self.file, value))
            || (others.iter().any(|expr| expr.is_empty()) && shows_empty(self.module, self.file, value))
    }

    /// Another output of the resource that `term` reads.
    fn sibling(&self, term: Term, from: &str, to: &str) -> Result<Term, Declined> {
        if term.is_null() {
            return Ok(term);
        }
        let problem = || format!("{} is not plainly {}", code(&term.text), code(from));
        let (from, document) = (alternatives(from), Document::parse_expression(&term.text).map_err(|_| problem())?);
        let expr = document.expression().ok_or_else(problem)?;
        if let Some(text) = with_last_name(&document, expr, &from, to) {
            return Ok(Term { text, may_be_null: false, ..term });
        }
        let site = self.site(&document);
        let swapped = Swap { from: &from, to, takes_variables: false }.apply(&site, expr).ok_or_else(problem)?;
        Ok(Term { text: swapped.text, ..term })
    }

    /// The literal that each resource which `term` may read has for its argument `name`.
    fn argument_of(&self, term: Term, from: &str, name: &str) -> Result<Term, Declined> {
        if term.is_null() {
            return Ok(term);
        }
        let problem = || format!("the code does not show the {} behind {}", code(name), code(&term.text));
        let (from, document) = (alternatives(from), Document::parse_expression(&term.text).map_err(|_| problem())?);
        let site = self.site(&document);
        let swap = Swap { from: &from, to: name, takes_variables: false };
        let swapped = document.expression().and_then(|expr| swap.apply(&site, expr)).ok_or_else(problem)?;
        let mut values = Vec::new();
        for end in swapped.traces.iter().flat_map(|trace| &trace.ends) {
            let End::Output { site, block, .. } = end else { return Err(problem()) };
            let mut scope = Scope::new(site.module, site.file, block, block);
            scope.environment = self.environment.filter(|_| site.module.dir == self.module.dir);
            values.push(match block.body.value(name) {
                Some(value) => scope.written(value).constant.ok_or_else(problem)?,
                // A data source may return any value.
                None if block.kind == "data" => return Err(problem()),
                None => ::hcl::Value::Null,
            });
        }
        values.into_iter().all_equal_value().map(Term::constant).map_err(|_| problem())
    }

    fn read_provider_data(&self, kind: &str, output: &str) -> Result<Term, Declined> {
        let ProviderData { address, missing } = self.provider_data(kind, "current");
        if self.top.kind == "resource"
            && let Some(risk) = is_read_in_time(self.module, None, &address)?
        {
            self.needs.add_risk(&address, risk);
        }
        if let Some(block) = missing {
            self.needs.add_block(&address, block);
        }
        Ok(Term::code(format!("{address}.{output}"), Precedence::Atom))
    }
}

/// A plain reference shows the resource's type, wherever that is declared.
fn with_last_name(document: &Document, expr: &Expr, from: &[String], to: &str) -> Option<String> {
    let (root, steps) = expr.as_reference()?;
    let (kind, steps) = if root == "data" { (steps.first()?.name()?, &steps[1..]) } else { (root, steps) };
    let [_, key @ .., last] = steps else { return None };
    let is_instance = key.len() <= 1 && key.iter().all(|it| it.index().is_some() || it.position().is_some());
    let fits = is_instance && from.contains(&format!("{kind}.{}", last.name()?));
    fits.then(|| format!("{}.{to}", document.source(&(expr.span.start..last.span.start))))
}

impl Term {
    /// The items of a list that is written out.
    pub(super) fn items(&self) -> Option<Vec<Self>> {
        if self.constant.is_some() || !self.guards.is_empty() {
            return None;
        }
        let document = Document::parse_expression(&self.text).ok()?;
        let item = |item: &Expr| {
            let is_atom = item.as_reference().is_some() || item.as_text().is_some();
            let binding = if is_atom { Precedence::Atom } else { Precedence::Choice };
            Self { origins: self.origins.clone(), ..Self::code(document.source(&item.span).to_owned(), binding) }
        };
        Some(document.expression()?.as_list()?.iter().map(item).collect())
    }
}
