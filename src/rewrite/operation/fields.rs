//! Typed access to the keys of one block of a pack file.

use anyhow::{Context, Result, anyhow, bail};
use itertools::Itertools;
use semver::Version;

use crate::codebase::parse_version;
use crate::finding::code;
use crate::hcl::{Block, Body, Document, Expr, ExprKind, Item};
use crate::rewrite::paths::{Path, alternatives, path};
use crate::rewrite::template::{DIRECTIVES, Formula, Template, literal};

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub document: &'a Document,
    pub body: &'a Body,
    pub offset: usize,
}

impl<'a> Fields<'a> {
    pub fn top(document: &'a Document) -> Self {
        Self { document, body: &document.body, offset: 0 }
    }

    pub fn of(self, block: &'a Block) -> Self {
        Self { body: &block.body, offset: block.span.start, ..self }
    }

    pub fn at(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    pub fn fault(self, message: &str) -> String {
        format!("line {}: {message}", self.document.line_of(self.offset))
    }

    pub fn missing(self, name: &str) -> String {
        self.fault(&format!("`{name}` is missing"))
    }

    pub fn allow(self, names: &[&str]) -> Result<()> {
        let Some(item) = self.body.items.iter().find(|item| !names.contains(&item.name())) else { return Ok(()) };
        let message = format!("unknown key {}; known here: {}", code(item.name()), names.join(", "));
        bail!(self.at(item.span().start).fault(&message))
    }

    pub fn label(self, block: &'a Block) -> Result<&'a str> {
        let [label] = block.labels.as_slice() else { bail!(self.fault(&format!("`{}` takes one label", block.kind))) };
        Ok(label)
    }

    pub fn string(self, expr: &Expr) -> Result<String> {
        // A heredoc is prose that was wrapped to fit the file.
        if matches!(&expr.kind, ExprKind::Template(parts) if parts.is_empty()) {
            let words: Vec<&str> = self.document.source(&expr.span).split_whitespace().collect();
            return Ok(words.get(1..words.len() - 1).unwrap_or_default().join(" "));
        }
        expr.as_text().map(str::to_owned).ok_or_else(|| anyhow!(self.at(expr.span.start).fault("expected a string")))
    }

    pub fn text(self, name: &str) -> Result<Option<String>> {
        self.body.value(name).map(|expr| self.string(expr)).transpose()
    }

    pub fn required(self, name: &str) -> Result<String> {
        self.text(name)?.with_context(|| self.missing(name))
    }

    /// One value stands for a list of one.
    pub fn list(self, name: &str) -> &'a [Expr] {
        self.body.value(name).map(Expr::as_items).unwrap_or_default()
    }

    pub fn texts(self, name: &str) -> Result<Vec<String>> {
        self.list(name).iter().map(|item| self.string(item)).collect()
    }

    pub fn paths(self, name: &str) -> Result<Vec<Path>> {
        Ok(self.names(name)?.iter().map(|text| path(text)).collect())
    }

    pub fn required_paths(self, name: &str) -> Result<Vec<Path>> {
        Some(self.paths(name)?).filter(|paths| !paths.is_empty()).with_context(|| self.missing(name))
    }

    pub fn names(self, name: &str) -> Result<Vec<String>> {
        Ok(self.texts(name)?.iter().flat_map(|text| alternatives(text)).collect())
    }

    pub fn version(self, name: &str) -> Result<Option<Version>> {
        let parsed = self.text(name)?.map(|text| parse_version(&text).with_context(|| self.fault(&code(name))));
        Ok(parsed.transpose()?.map(|(version, _)| version))
    }

    pub fn flag(self, name: &str) -> Result<bool> {
        match self.body.value(name) {
            None => Ok(false),
            Some(Expr { kind: ExprKind::Bool(value), .. }) => Ok(*value),
            Some(other) => bail!(self.at(other.span.start).fault("expected `true` or `false`")),
        }
    }

    /// An expression, as it is written.
    pub fn source(self, name: &str) -> Option<String> {
        self.body.value(name).map(|expr| self.document.source(&expr.span).to_owned())
    }

    pub fn formula(self, name: &str) -> Option<Formula> {
        self.source(name).map(Formula::new)
    }

    /// `own` are the keys that steer its top level.
    pub fn template(self, block: &'a Block, own: &[&str]) -> Result<Template> {
        let (fields, mut names) = (self.of(block), block.body.items.iter().map(Item::name));
        if let Some(unknown) = names.clone().find(|name| name.starts_with('_') && !own.contains(name)) {
            bail!(fields.fault(&format!("unknown key `{unknown}`; known here: {}", own.join(", "))));
        }
        if names.any(|name| name == "dynamic") {
            bail!(fields.fault("a template has no `dynamic`; use `_each`, `_over` or `_when`"));
        }
        for nested in block.body.blocks() {
            fields.template(nested, &DIRECTIVES)?;
        }
        Ok(Template::new(self.document.source(&block.span).replace("\r\n", "\n")))
    }

    /// A list of strings, numbers or booleans.
    pub fn literals(self, name: &str) -> Result<Vec<String>> {
        let literals: Option<Vec<String>> = self.list(name).iter().map(literal).collect();
        literals.with_context(|| self.fault(&format!("`{name}` lists strings, numbers or booleans")))
    }

    /// The members of an object.
    pub fn pairs(self, name: &str) -> Result<Vec<(String, &'a Expr)>> {
        match self.body.value(name).map(|expr| &expr.kind) {
            None => Ok(Vec::new()),
            Some(ExprKind::Object(members)) => {
                members.iter().map(|(key, value)| Ok((self.string(key)?, value))).collect()
            }
            Some(_) => bail!(self.fault(&format!("`{name}` is an object"))),
        }
    }

    pub fn literal_pairs(self, name: &str) -> Result<Vec<(String, String)>> {
        let pairs: Option<Vec<(String, String)>> =
            self.pairs(name)?.into_iter().map(|(key, value)| Some((key, literal(value)?))).collect();
        pairs.with_context(|| self.fault(&format!("`{name}` holds strings, numbers or booleans")))
    }

    /// The first choice is the default.
    pub fn choice<T: Copy>(self, name: &str, choices: &[(&str, T)]) -> Result<T> {
        let written = self.text(name)?;
        let chosen = choices.iter().find(|(word, _)| written.as_deref().is_none_or(|written| written == *word));
        let words = || choices.iter().map(|(word, _)| *word).join(", ");
        chosen.map(|(_, value)| *value).with_context(|| self.fault(&format!("`{name}` is one of: {}", words())))
    }
}
