//! Fills a template's blocks and arguments in from the old code.

use std::collections::BTreeSet;

use ::hcl::Value;

use super::iterator::{mentions, mentions_key, over, unused};
use super::scope::{Declined, Occurrence, Scope};
use super::term::{Precedence, Term};
use crate::finding::code;
use crate::hcl::{Attribute, Block, Document, Expr, Item};

/// `None` where its condition rules it out, or its value is null.
type Written = Result<Option<String>, Declined>;

pub struct Renderer<'p> {
    pub pack: &'p Document,
    /// The old arguments whose comments have yet to go along with their values, by where they start.
    pub leaving: BTreeSet<usize>,
}

impl Renderer<'_> {
    /// The inside of `template`. Lines are not indented.
    pub fn body(&mut self, scope: &Scope, template: &Block) -> Result<String, Declined> {
        let (mut text, mut wants_gap, mut previous_end) = (String::new(), false, None);
        for item in &template.body.items {
            let gap = previous_end.replace(item.span().end).map(|end| self.pack.source(&(end..item.span().start)));
            wants_gap |= gap.is_some_and(|gap| gap.matches('\n').count() > 1);
            let parts: Vec<(String, bool)> = match item {
                Item::Attribute(attribute) if attribute.name == "_copy" => copied(scope, &attribute.value),
                Item::Attribute(attribute) if attribute.name.starts_with('_') => Vec::new(),
                Item::Attribute(it) => self.argument(scope, it)?.map(|line| (line, false)).into_iter().collect(),
                Item::Block(block) if scope.top.kind == "module" => {
                    self.object(scope, block)?.map(|object| (object, true)).into_iter().collect()
                }
                Item::Block(block) => self.blocks(scope, block)?.into_iter().map(|block| (block, true)).collect(),
            };
            for (part, is_block) in parts {
                let has_gap = std::mem::replace(&mut wants_gap, is_block) || is_block;
                if !text.is_empty() {
                    text += if has_gap { "\n\n" } else { "\n" };
                }
                text += &part;
            }
        }
        Ok(text)
    }

    fn argument(&mut self, scope: &Scope, attribute: &Attribute) -> Written {
        let term = scope.evaluate(self.pack, &attribute.value)?;
        if term.is_null() {
            return Ok(None);
        }
        let (term, document) = (term.inlined(), scope.file.document);
        let (mut above, mut beside) = (String::new(), String::new());
        for origin in term.origins.iter().filter(|origin| self.leaving.remove(&origin.start)) {
            let extent = document.with_comments(origin);
            above.extend(document.comment_texts(&(extent.start..origin.start)).map(|comment| format!("{comment}\n")));
            for comment in document.comment_texts(&(origin.end..extent.end)) {
                match beside.is_empty() && !term.text.starts_with("<<") {
                    true => beside = format!(" {comment}"),
                    false => above += &format!("{comment}\n"),
                }
            }
        }
        Ok(Some(format!("{above}{} = {}{beside}", attribute.name, term.text)))
    }

    /// A call has no nested blocks, so one in a template stands for an object.
    fn object(&mut self, scope: &Scope, template: &Block) -> Written {
        if ["_each", "_over", "_over_map"].iter().any(|key| template.body.has(key)) {
            return Err("the rule repeats a block, and a call has none".to_owned());
        }
        let (name, condition) = (&template.kind, self.condition(scope, template)?);
        if condition.truth() == Some(false) {
            return Ok(None);
        }
        let body = self.body(&scope.assuming(&condition), template)?;
        Ok(Some(match condition.truth() {
            Some(_) => block(&format!("{name} ="), &body),
            None => block(&format!("{name} = {} ?", condition.operand(Precedence::Or)), &body) + " : null",
        }))
    }

    fn blocks(&mut self, scope: &Scope, template: &Block) -> Result<Vec<String>, Declined> {
        let mut written = Vec::new();
        if let Some(blocks) = template.body.value("_each") {
            for occurrence in scope.each(blocks)? {
                written.extend(self.for_occurrence(&occurrence, template)?);
            }
            return Ok(written);
        }
        let source = [("_over", "[]"), ("_over_map", "{}")].map(|(key, none)| Some((template.body.value(key)?, none)));
        let Some((collection, none)) = source.into_iter().flatten().next() else {
            return self.nested(scope, template, None, Term::constant(true)).map(Vec::from_iter);
        };
        let collection = scope.evaluate(self.pack, collection)?;
        let entries: Vec<(Value, Value)> = match (collection.constant.clone(), &collection.guards[..]) {
            _ if collection.is_null() => Vec::new(),
            (Some(Value::Array(items)), []) => (0_usize..).map(Value::from).zip(items).collect(),
            (Some(Value::Object(members)), []) => members.into_iter().map(|(key, item)| (key.into(), item)).collect(),
            _ => {
                let name = &template.kind;
                let [key, item] =
                    ["key", "value"].map(|member| Term::code(format!("{name}.{member}"), Precedence::Atom));
                let collection = collection.or_default(Term::code(none.to_owned(), Precedence::Atom));
                let scope = scope.clone().with("key", key).with("item", item);
                let each = Some((name.as_str(), collection));
                return self.nested(&scope, template, each, Term::constant(true)).map(Vec::from_iter);
            }
        };
        for (key, item) in entries {
            let scope = scope.clone().with("key", Term::constant(key)).with("item", Term::constant(item));
            written.extend(self.nested(&scope, template, None, Term::constant(true))?);
        }
        Ok(written)
    }

    fn for_occurrence(&mut self, Occurrence { block, scope, condition }: &Occurrence, template: &Block) -> Written {
        let each =
            if let Some(iterator) = block.iterator() { Some((iterator, scope.collection(block)?)) } else { None };
        let Some(written) = self.nested(scope, template, each, condition.clone())? else { return Ok(None) };
        let (document, mut above) = (scope.file.document, String::new());
        if self.leaving.remove(&block.span.start) {
            for comment in document.comment_texts(&(document.with_comments(&block.span).start..block.span.start)) {
                above += &format!("{comment}\n");
            }
        }
        Ok(Some(above + &written))
    }

    pub fn condition(&self, scope: &Scope, template: &Block) -> Result<Term, Declined> {
        let when = template.body.value("_when").map(|when| scope.evaluate(self.pack, when)).transpose()?;
        Ok(when.map_or(Term::constant(true), Term::condition))
    }

    /// One block, where `around` holds. With `each`, an iterator and its collection, it is repeated.
    fn nested(&mut self, scope: &Scope, template: &Block, each: Option<(&str, Term)>, around: Term) -> Written {
        let (name, condition) = (&template.kind, around.and(self.condition(scope, template)?));
        if condition.truth() == Some(false) {
            return Ok(None);
        }
        let body = self.body(&scope.assuming(&condition), template)?;
        if each.is_none() && condition.truth().is_some() {
            return Ok(Some(block(name, &body)));
        }
        let iterator = match &each {
            Some((iterator, _)) if mentions(&body, iterator) => (*iterator).to_owned(),
            // The block's own name would hide an iterator from further out.
            _ if mentions(&body, name) => unused(name, &[&body]),
            _ => name.clone(),
        };
        let for_each = match (each, condition.truth()) {
            (None, _) => format!("{} ? [1] : []", condition.operand(Precedence::Or)),
            (Some((_, collection)), Some(_)) => collection.text,
            (Some((old, _)), None) if mentions_key(&body, old) => {
                return Err(format!("only some of the {} blocks are wanted, and they use their keys", code(old)));
            }
            (Some((old, collection)), None) => {
                let (names, [value, test]) = over(old, [&format!("{old}.value"), &condition.text]);
                format!("[for {names} in {} : {value} if {test}]", collection.text)
            }
        };
        let iterator = if iterator == *name { String::new() } else { format!("iterator = {iterator}\n") };
        let inside = format!("for_each = {for_each}\n{iterator}\n{}", block("content", &body));
        Ok(Some(block(&format!("dynamic \"{name}\""), &inside)))
    }
}

fn copied(scope: &Scope, names: &Expr) -> Vec<(String, bool)> {
    let names: Vec<&str> = names.as_items().iter().filter_map(Expr::as_text).collect();
    let items = scope.old.body.items.iter().filter(|item| names.contains(&item.name()));
    let document = scope.file.document;
    let text = |item: &Item| document.source(&document.with_comments(&item.span())).replace("\r\n", "\n");
    items.map(|item| (text(item), matches!(item, Item::Block(_)))).collect()
}

pub fn block(header: &str, body: &str) -> String {
    if body.is_empty() { format!("{header} {{}}") } else { format!("{header} {{\n{body}\n}}") }
}
