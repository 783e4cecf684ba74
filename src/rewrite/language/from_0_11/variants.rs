//! 0.11 had no conditional blocks, so people kept one map for each variant in a local, and picked one by its key.
//!
//! ```text
//! probe = ["${local.probes[var.shell ? "exec" : "http"]}"]
//! ```
//!
//! That becomes one block. What the variants share appears once, and the rest depends on the condition.

use super::Scope;
use super::blocks::Role;
use super::coercion::{CONDITIONAL, Written};
use crate::codebase::Fields;
use crate::finding::{Outcome, code};
use crate::hcl::legacy::{Member, Node, NodeKind, TermKind};

/// What one variant has under one name.
enum Setting {
    Argument(Written),
    /// The body of each block.
    Blocks(Vec<String>),
}

impl<'a> Scope<'a> {
    /// Nothing where the local must stay: something else reads it, or it has comments.
    pub fn variants(self, name: &str, node: &'a Node, fields: Option<&Fields>) -> Option<String> {
        let TermKind::Index(parts) = &node.only_term()?.bare().kind else { return None };
        let (TermKind::Reference(reference), TermKind::Conditional(choice)) = (&parts[0].kind, &parts[1].bare().kind)
        else {
            return None;
        };
        let key = (self.module.dir.to_owned(), reference.strip_prefix("local.")?.to_owned());
        let (home, siblings, local) = self.local(&key.1)?;
        let is_single =
            |members: &[Member], name: &str| members.iter().filter(|member| member.name() == name).count() == 1;
        let variant = |position: usize| {
            let name = choice[position].as_literal().filter(|name| is_single(local.value.members(), name))?;
            home.settings(
                local.value.member(name).filter(|variant| variant.labels.is_empty() && variant.value.is_object())?,
                fields,
            )
        };
        let has_comments =
            home.file.document.with_comments(&local.span) != local.span || !home.comments_in(&local.span).is_empty();
        if has_comments || !is_single(siblings, &key.1) || self.converter.settled.read.contains(&key) {
            return None;
        }
        let (yes, no) = (variant(1)?, variant(2)?);
        self.converter.round.needs.borrow_mut().inlined.insert(key);
        let condition = self.as_condition(self.term(&choice[0]));
        let condition = if condition.is_broken { condition.standalone() } else { condition.operand(CONDITIONAL + 1) };
        let (mut arguments, mut blocks) = (String::new(), String::new());
        let find = |settings: &'_ [(&str, Setting)], name: &str| settings.iter().position(|(other, _)| *other == name);
        for (key, _) in yes.iter().chain(no.iter().filter(|(key, _)| find(&yes, key).is_none())) {
            let [yes, no] = [&yes, &no].map(|settings| Some(&settings[find(settings, key)?].1));
            match [yes, no].map(|setting| if let Some(Setting::Argument(value)) = setting { Some(value) } else { None })
            {
                [None, None] => blocks += &conditional_blocks(key, &condition, [yes, no]),
                [Some(yes), Some(no)] if yes.text == no.text => arguments += &format!("{key} = {}\n", yes.standalone()),
                values => {
                    let [yes, no] = values.map(|value| {
                        value.map_or("null".to_owned(), |value| match value.text.starts_with("<<") {
                            true => format!("({}\n)", value.text),
                            false if value.is_broken => value.standalone(),
                            false => value.operand(CONDITIONAL + 1),
                        })
                    });
                    arguments += &format!("{key} = {condition} ? {yes} : {no}\n");
                }
            }
        }
        let message = format!(
            "{} becomes a block, in which the condition picks between the variants of {}.",
            code(name),
            code(reference)
        );
        self.report(&node.span, Outcome::Rewritten, message, None);
        Some(format!(
            "{name} {{\n{}}}",
            if arguments.is_empty() { blocks.trim_start().to_owned() } else { arguments + &blocks }
        ))
    }

    fn settings(self, variant: &'a Member, fields: Option<&Fields>) -> Option<Vec<(&'a str, Setting)>> {
        let (members, mut settings) = (variant.value.members(), Vec::new());
        for member in members {
            let setting = match self.role(member, members, fields) {
                Role::Argument(kind) => Setting::Argument(self.value_of(member, members, &kind)?),
                Role::Blocks(fields) => {
                    let objects = if let NodeKind::List(items) = &member.value.kind {
                        &items[..]
                    } else {
                        std::slice::from_ref(&member.value)
                    };
                    Setting::Blocks(
                        objects
                            .iter()
                            .map(|object| object.is_object().then(|| self.block_body(object, fields)))
                            .collect::<Option<_>>()?,
                    )
                }
            };
            if !crate::hcl::is_identifier(member.name()) || settings.iter().any(|(name, _)| *name == member.name()) {
                return None;
            }
            settings.push((member.name(), setting));
        }
        Some(settings)
    }
}

fn conditional_blocks(name: &str, condition: &str, settings: [Option<&Setting>; 2]) -> String {
    let [yes, no] = settings.map(|setting| if let Some(Setting::Blocks(bodies)) = setting { &bodies[..] } else { &[] });
    if yes == no {
        return yes.iter().map(|body| format!("\n{name} {body}\n")).collect();
    }
    let switched = yes.iter().map(|body| (body, "[1] : []")).chain(no.iter().map(|body| (body, "[] : [1]")));
    switched
        .map(|(body, switch)| {
            format!("\ndynamic \"{name}\" {{\nfor_each = {condition} ? {switch}\ncontent {body}\n}}\n")
        })
        .collect()
}
