//! The body of a block that a provider reads. HCL1 had one form for maps and blocks; the schema tells them apart.

use super::Scope;
use super::comments::{Separator, inside};
use super::literals::repeats;
use crate::codebase::{Field, Fields, Type};
use crate::finding::code;
use crate::hcl::legacy::{Member, Node, NodeKind};
use crate::hcl::{Span, is_identifier, quoted};

const FIRST_ONE_COUNTS: [&str; 5] = ["alias", "count", "provider", "source", "version"];

/// What a name in a block stands for.
pub enum Role<'f> {
    Argument(Type),
    /// With the fields of each, where they are known.
    Blocks(Option<&'f Fields>),
}

impl<'a> Scope<'a> {
    pub fn block_body(self, object: &'a Node, fields: Option<&Fields>) -> String {
        let members = object.members();
        self.braces(object, |member| match self.role(member, members, fields) {
            Role::Argument(kind) => self.argument(member, members, &kind),
            Role::Blocks(fields) => self.under_comments(member, self.blocks(member, fields)),
        })
    }

    pub fn argument(self, member: &'a Member, siblings: &'a [Member], kind: &Type) -> String {
        if member.name() == "ignore_changes"
            && repeats(member, siblings).len() == 1
            && let Some(list) = self.ignored_changes(member)
        {
            return self.assignment(member, member.name(), &list);
        }
        let Some(value) = self.value_of(member, siblings, kind) else { return self.leftover(member, siblings) };
        self.check_name(member.name(), &member.span);
        let first = siblings.iter().find(|other| other.name() == member.name()).unwrap_or(member);
        let is_other = self.source(&first.value.span) != self.source(&member.value.span);
        if is_other && FIRST_ONE_COUNTS.contains(&member.name()) {
            let (name, first) = (code(member.name()), self.shown(&first.value.span));
            let message = format!("{name} is given twice, and 0.11 may have taken the first, {first}.");
            self.manual(&member.span, message, "Make sure that the one which is kept is the one in use.");
        }
        let is_remote_state = self.owner.is_some_and(|owner| owner.labels[0].name == "terraform_remote_state");
        let name = if is_remote_state && member.name() == "environment" { "workspace" } else { member.name() };
        self.assignment(member, name, &value.standalone())
    }

    /// For a name that modern code can neither quote nor do without.
    pub fn check_name(self, name: &str, span: &Span) {
        if !is_identifier(name) {
            let message = format!("The name {} is not allowed any more.", code(name));
            self.manual(span, message, "Rename it, and what refers to it.");
        }
    }

    /// It is the same for all members of one name, since an argument stands for the earlier ones.
    pub fn role<'f>(self, member: &Member, siblings: &[Member], fields: Option<&'f Fields>) -> Role<'f> {
        let is_empty = |member: &Member| matches!(&member.value.kind, NodeKind::List(items) if items.is_empty());
        match fields.and_then(|fields| fields.get(member.name())) {
            // An empty list clears a list of objects, where having no blocks would leave it alone.
            Some(Field { is_block: false, kind, .. }) if repeats(member, siblings).into_iter().all(is_empty) => {
                Role::Argument(kind.clone())
            }
            Some(Field { kind, is_block, .. }) if let Some(fields) = kind.block_fields() => {
                if *is_block && member.has_equals {
                    self.note_only_0_11_accepts_this();
                }
                Role::Blocks(Some(fields))
            }
            Some(field) => Role::Argument(field.kind.clone()),
            None => self.role_without_schema(member, &repeats(member, siblings)),
        }
    }

    fn role_without_schema<'f>(self, member: &Member, repeats: &[&Member]) -> Role<'f> {
        let objects: Vec<&Node> = repeats.iter().flat_map(|member| objects_of(member)).collect();
        let members = || objects.iter().flat_map(|object| object.members());
        let is_usual_map = self.converter.knowledge.facts.maps.iter().any(|name| name == member.name());
        // A provider's maps are flat, and the names in its blocks are identifiers in lower case.
        let is_nested = members().any(|inner| matches!(inner.value.kind, NodeKind::Object(_) | NodeKind::List(_)));
        let has_free_keys = members().any(|inner| {
            !inner.name().bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
        });
        let is_repeated = objects.len() > 1;
        let name = code(member.name());
        let is_labelled = repeats.iter().any(|member| !member.labels.is_empty());
        match objects.first() {
            None => Role::Argument(Type::Unknown),
            _ if repeats.iter().any(|member| objects_of(member).is_empty()) => {
                let message = format!("{name} is given as a block and as a value, and no schema says which it is.");
                self.manual(&member.span, message, "Look it up, and write all of them in that form.");
                Role::Argument(Type::Unknown)
            }
            _ if is_nested || is_labelled || member.name() == "timeouts" => Role::Blocks(None),
            _ if has_free_keys || (is_usual_map && !is_repeated) => Role::Argument(Type::Map(Box::new(Type::Text))),
            _ if is_repeated => Role::Blocks(None),
            _ => {
                let message = format!("{name} may be a block or a map, and no schema says which.");
                self.manual(&member.span, message, "Look it up: a map needs `=`, and a block must not have one.");
                if member.has_equals { Role::Argument(Type::Unknown) } else { Role::Blocks(None) }
            }
        }
    }

    /// Every block that one member stands for.
    pub fn blocks(self, member: &'a Member, fields: Option<&Fields>) -> String {
        let name = member.name();
        self.check_name(name, &member.span);
        let labels: String = member.labels.iter().map(|label| format!(" {}", quoted(&label.name))).collect();
        let block = |node: &'a Node| match node.is_object() {
            true => format!("{name}{labels} {}", self.block_body(node, fields)),
            false => self.variants(name, node, fields).unwrap_or_else(|| self.dynamic(name, node, fields)),
        };
        let NodeKind::List(items) = &member.value.kind else { return block(&member.value) };
        let blocks: Vec<(Span, String)> = items.iter().map(|item| (item.span.clone(), block(item))).collect();
        let text = self.between_gaps(&inside(&member.value.span), &blocks, Separator::Line);
        // What follows on the line must not end up in a comment.
        let last = self.file.document.comments_in(&member.value.span).last();
        let ends_in_comment =
            last.is_some_and(|comment| items.last().is_none_or(|item| item.span.end <= comment.start));
        format!("{}{}", text.trim(), if ends_in_comment { "\n" } else { "" })
    }
}

fn objects_of(member: &Member) -> Vec<&Node> {
    match &member.value.kind {
        NodeKind::Object(_) => vec![&member.value],
        NodeKind::List(items) => items.iter().filter(|item| item.is_object()).collect(),
        _ => Vec::new(),
    }
}
