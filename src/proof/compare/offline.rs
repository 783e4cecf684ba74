//! Reads `offline.hcl`: what each provider needs in order to plan with no account.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use globset::{GlobBuilder, GlobMatcher};

use crate::hcl::{Block, Document, Expr, ExprKind};

pub struct Offline {
    document: Document,
    values: Vec<(GlobMatcher, String)>,
}

/// What to change in a block.
pub struct Substitute<'a> {
    block: &'a Block,
    /// The lines to add.
    pub lines: &'a str,
}

impl Offline {
    pub fn read() -> Result<Self> {
        let document = Document::parse(include_str!("offline.hcl"))?;
        let values = pairs(document.body.value("values")).map(|(pattern, value)| {
            Ok((GlobBuilder::new(pattern).empty_alternates(true).build()?.compile_matcher(), value.to_owned()))
        });
        let values = values.collect::<Result<_>>().context("a pattern in offline.hcl")?;
        Ok(Self { document, values })
    }

    /// `STAND_IN` in a value is for the address of the loopback server.
    pub fn environment(&self) -> BTreeMap<String, String> {
        pairs(self.document.body.value("environment"))
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect()
    }

    pub fn is_local_data(&self, kind: &str) -> bool {
        lists(self.document.body.value("local_data"), kind)
    }

    /// `kind` is `provider` or `resource`.
    pub fn substitute(&self, kind: &str, name: &str) -> Option<Substitute<'_>> {
        let block = self.document.body.blocks().find(|block| block.kind == kind && block.labels == [name])?;
        let lines = block
            .body
            .blocks_of("set")
            .next()
            .map_or("", |set| self.document.source(&(set.braces.start + 1..set.braces.end - 1)));
        Some(Substitute { block, lines })
    }

    /// By their paths from the root module.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.document
            .body
            .blocks_of("file")
            .filter_map(|file| Some((file.labels.first()?.as_str(), file.body.text("text")?)))
    }

    /// A plausible string for `name`, which belongs to something of the type `owner`.
    pub fn text_for(&self, owner: &str, name: &str, position: usize) -> String {
        let name = format!("{owner}.{name}").to_lowercase();
        let spellings = [name.as_str(), name.trim_end_matches('s')];
        let known = self.values.iter().find(|(pattern, _)| spellings.iter().any(|name| pattern.is_match(name)));
        known.map_or("", |(_, value)| value).replace('#', &(position + 1).to_string())
    }
}

impl Substitute<'_> {
    pub fn removes(&self, name: &str) -> bool {
        match self.block.kind.as_str() {
            "provider" => !["alias", "version"].contains(&name) && !lists(self.block.body.value("keep"), name),
            _ => lists(self.block.body.value("drop"), name),
        }
    }
}

fn lists(list: Option<&Expr>, name: &str) -> bool {
    list.and_then(Expr::as_list).unwrap_or_default().iter().any(|item| item.as_text() == Some(name))
}

fn pairs(object: Option<&Expr>) -> impl Iterator<Item = (&str, &str)> {
    let members =
        if let Some(ExprKind::Object(members)) = object.map(|object| &object.kind) { &members[..] } else { &[] };
    members.iter().filter_map(|(key, value)| key.as_text().zip(value.as_text()))
}
