//! Items that an operation takes out of a block: which go, on what condition, and whether all are accounted for.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::blocks::sets;
use super::fields::Fields;
use super::pass::Pass;
use crate::finding::{code, code_list};
use crate::hcl::{Block, Document, Item, Span};
use crate::rewrite::paths::Path;
use crate::rewrite::template::{Certainty, Declined, Formula, Scope, Usage};

/// Items that leave a block.
#[derive(Debug)]
pub struct Taking {
    pub paths: Vec<Path>,
    /// What may be lost among them, and why that changes nothing.
    pub drops: Vec<Path>,
    pub reason: String,
    pub condition: Condition,
}

/// What must hold of the old code, and the remedy where it may not.
#[derive(Debug, Default)]
pub struct Condition {
    pub only_if: Option<Formula>,
    pub otherwise: Option<String>,
}

impl Condition {
    pub fn parse(fields: Fields) -> Result<Self> {
        Ok(Self { only_if: fields.formula("only_if"), otherwise: fields.text("otherwise")? })
    }

    /// `Ok` holds the risk, if there is one.
    pub fn check(&self, scope: &Scope) -> Result<Option<String>, Declined> {
        match self.only_if.as_ref().map_or(Certainty::Holds, |formula| formula.certainty(scope)) {
            holds @ (Certainty::Holds | Certainty::HoldsForKnownValues) => Ok(holds.risk()),
            Certainty::Unknown => Err("the code does not show that the result would be the same".to_owned()),
            Certainty::Fails => Err("the result would not be the same".to_owned()),
        }
    }

    pub fn remedy(&self, pass: &Pass) -> String {
        let command = code(format!("regrade rules explain {}", pass.rule.id));
        self.otherwise.clone().unwrap_or_else(|| format!("Change it by hand, as {command} shows."))
    }
}

impl Taking {
    pub const KEYS: [&str; 5] = ["takes", "drops", "reason", "only_if", "otherwise"];

    pub fn parse(fields: Fields) -> Result<Self> {
        let drops = fields.paths("drops")?;
        let reason = if drops.is_empty() { String::new() } else { fields.required("reason")? };
        Ok(Self { paths: fields.required_paths("takes")?, drops, reason, condition: Condition::parse(fields)? })
    }

    /// In the order of the code.
    pub fn items<'a, 's>(&'s self, holder: &'a Block) -> Vec<(&'s [String], &'a Item)> {
        let mut found = Vec::new();
        for path in &self.paths {
            found.extend(holder.items_at(path).into_iter().map(|(_, item)| (&path[..], item)));
        }
        found.sort_by_key(|(_, item)| item.span().start);
        found
    }

    pub fn check(&self, scope: &Scope, usage: &Usage) -> Result<Option<String>, Declined> {
        if scope.file.document.is_legacy() {
            return Err("the code is still in Terraform 0.11".to_owned());
        }
        let risk = self.condition.check(scope)?;
        for (path, item) in self.items(scope.old) {
            let lost = usage.accounts_for(item, path, &self.drops);
            lost.map_err(|path| format!("the rule has no place for {}", code(path)))?;
        }
        Ok(risk)
    }

    /// A sentence about what is dropped from this block, if anything is.
    pub fn dropped(&self, holder: &Block) -> String {
        let paths = self.drops.iter().filter(|path| sets(holder, path));
        match code_list(paths.map(|path| path.join("."))) {
            names if names.is_empty() => names,
            names => format!(" Dropped: {names}; {}.", self.reason),
        }
    }

    pub fn names(&self, holder: &Block) -> String {
        code_list(self.items(holder).iter().map(|(path, _)| path.join(".")).sorted().dedup())
    }
}

/// Where each of the items, and each item inside them, starts.
pub fn starts<'a>(items: impl IntoIterator<Item = &'a Item>) -> BTreeSet<usize> {
    let mut found = BTreeSet::new();
    for item in items {
        found.insert(item.span().start);
        if let Item::Block(block) = item {
            found.extend(starts(&block.body.items));
        }
    }
    found
}

/// `text`, below those comments of the `extents` that it lacks.
pub fn with_all_comments(document: &Document, extents: &[Span], text: &str) -> String {
    let (mut rest, mut lines) = (text.to_owned(), Vec::new());
    let mut comments: Vec<&Span> = extents.iter().flat_map(|extent| document.comments_in(extent)).collect();
    // One comment may be the start of another.
    comments.sort_by_key(|comment| std::cmp::Reverse(comment.len()));
    for comment in comments {
        let written = document.source(comment).replace("\r\n", "\n");
        match rest.find(&format!("{written}\n")).or(rest.ends_with(&written).then(|| rest.len() - written.len())) {
            Some(at) => rest.replace_range(at..at + written.len(), ""),
            None => lines.push((comment.start, written)),
        }
    }
    lines.sort();
    // They are not about what another comment introduces.
    if let Some((_, last)) = lines.last_mut()
        && text.starts_with(['#', '/'])
    {
        last.push('\n');
    }
    lines.iter().map(|(_, line)| line.as_str()).chain((!text.is_empty()).then_some(text)).join("\n")
}
