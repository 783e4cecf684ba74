//! `ignore_changes`, whose entries 0.11 took for the start of a name, and never checked.

use itertools::Itertools;

use super::Scope;
use super::comments::{Separator, inside};
use crate::codebase::{Fields, Type};
use crate::finding::{code, code_list};
use crate::hcl::legacy::{Member, Node, NodeKind};
use crate::hcl::{Span, is_identifier, quoted};

impl<'a> Scope<'a> {
    /// The list, where an entry names no attribute. Only the old release's schema can tell: a name that the new one
    /// lacks may have a rule.
    pub fn ignored_changes(self, member: &'a Member) -> Option<String> {
        let NodeKind::List(entries) = &member.value.kind else { return None };
        let fields = self.old_fields(self.owner?)?;
        let later = self.fields(self.owner?).unwrap_or_default();
        let came_later = |entry: &Node| {
            let name = entry.verbatim().and_then(|path| path.split('.').next()).unwrap_or_default();
            later.contains_key(name) && !fields.contains_key(name)
        };
        let mut items: Vec<(Span, String)> = Vec::new();
        let mut is_changed = false;
        for entry in entries {
            let Some(names) = matched(entry, &fields).filter(|_| !came_later(entry)) else {
                items.push((entry.span.clone(), self.node(entry, &Type::Unknown).text));
                continue;
            };
            let shown = code(entry.verbatim().unwrap_or_default());
            let message = match &names[..] {
                [] => format!("{shown} leaves `ignore_changes`: it matched no attribute, and is now an error."),
                _ => format!("{shown} becomes {}, which it matched in `ignore_changes`.", code_list(&names)),
            };
            self.rewrote(&entry.span, message);
            self.note_only_0_11_accepts_this();
            items.push((entry.span.clone(), names.iter().map(|name| quoted(name)).join(", ")));
            is_changed = true;
        }
        is_changed.then(|| format!("[{}]", self.between_gaps(&inside(&member.value.span), &items, Separator::Comma)))
    }
}

/// The attributes that an entry matched. `None` if it names one itself.
fn matched<'f>(entry: &Node, fields: &'f Fields) -> Option<Vec<&'f str>> {
    let path: Vec<&str> = entry.verbatim()?.split('.').collect();
    if !is_identifier(path[0]) || path[0] == "id" {
        return None;
    }
    match (fields.get(path[0]), &path[1..]) {
        // A block's position came after its name.
        (Some(field), [next, ..]) if field.is_block && is_identifier(next) && path[0] != "timeouts" => Some(Vec::new()),
        (Some(_), _) => None,
        (None, []) => {
            let names = fields.iter().filter(|(name, field)| name.starts_with(path[0]) && field.can_be_set);
            Some(names.map(|(name, _)| name.as_str()).collect())
        }
        (None, _) => Some(Vec::new()),
    }
}
