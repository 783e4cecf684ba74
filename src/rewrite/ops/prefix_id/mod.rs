//! Puts a prefix in front of an id, in an argument or in `import` blocks.
//!
//! `form` tells whether a value has the prefix already, and `conversion` works out the edits that it needs.

mod conversion;
mod form;

use anyhow::{Result, bail};

use conversion::Conversion;
use form::Id;

use super::rename::rename_readers;
use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Block, Span};
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, Properties, WrittenFor, address, has_item};
use crate::rewrite::paths::{Path, child, path};
use crate::rewrite::references::{Subject, import_target, route};
use crate::rewrite::template::Declined;

#[derive(Debug)]
struct PrefixId {
    /// Empty for the ids of `import` blocks.
    path: Path,
    /// The argument's new name.
    to: Option<String>,
    id: Id,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    let own: &[&str] = if label.is_empty() { &["separator"] } else { &["to", "took_both", "may_be_null"] };
    fields.allow(&[&["prefix", "of", "bare_output"], own].concat())?;
    let separator = match &fields.texts("separator")?[..] {
        [] => None,
        [old, new] => Some((old.clone(), new.clone())),
        _ => bail!(fields.fault("`separator` is a list of the old text and the new")),
    };
    let id = Id {
        prefix: fields.required("prefix")?,
        of: fields.names("of")?,
        bare_output: fields.text("bare_output")?,
        took_both: fields.version("took_both")?,
        may_be_null: fields.flag("may_be_null")?,
        separator,
    };
    let path = if label.is_empty() { Vec::new() } else { path(label) };
    Ok(Box::new(PrefixId { path, to: fields.text("to")?, id }))
}

impl Operation for PrefixId {
    fn names(&self) -> Names {
        let [within @ .., name] = &self.path[..] else { return Names::default() };
        Names { written: vec![child(within, self.to.as_ref().unwrap_or(name))], ..Names::handling([&self.path]) }
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        if self.path.is_empty() {
            return Vec::new();
        }
        let moves = self.to.iter().map(|to| Change::Moves(vec![to.clone()]));
        moves.chain([Change::Prefixed(self.id.prefix.clone())]).map(|change| (self.path.clone(), change)).collect()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        if self.path.is_empty() {
            return;
        }
        for (holder, item) in owner.items_at(&self.path) {
            let Some(attribute) = item.as_attribute() else { continue };
            let (place, name) = (file.place(&attribute.span), code(&attribute.name));
            let conversion = match &self.to {
                Some(to) if holder.body.has(to) => Err(format!("{} is set too", code(to))),
                _ => Conversion::of(&self.id, pass, file, &attribute.value),
            };
            let Some(to) = &self.to else {
                self.write(pass, file, &attribute.span, &format!("{}: {name}", address(owner)), conversion);
                continue;
            };
            match conversion {
                Ok(Conversion { edits, .. }) => {
                    pass.edits(file).replace(attribute.name_span.clone(), to);
                    for (span, text) in edits {
                        pass.edits(file).replace(span, text);
                    }
                    let message = format!("{name} becomes {}, which takes {}.", code(to), self.new_form());
                    pass.rewrote(place, format!("{}: {message}", address(owner)), None);
                }
                Err(problem) => {
                    let remedy = format!("Set only {}, to {}.", code(to), self.new_form());
                    pass.decline(place, owner, &name, &problem, remedy);
                }
            }
        }
    }

    /// Terraform passes over an `import` block whose resource is in the state. So new code may still have an old id
    /// there, and unlike an edit of [`Self::edit`], this one is no sign of old code.
    fn report(&self, pass: &mut Pass, subject: &Subject) {
        if !self.path.is_empty() || pass.is_new_code() {
            return;
        }
        for (file, import) in pass.module.blocks("import") {
            let target = import_target(import);
            if let Some(id) = import.body.attribute("id")
                && is_of_subject(pass, subject, &target)
            {
                let conversion = Conversion::of(&self.id, pass, file, &id.value);
                self.write(pass, file, &id.span, &format!("The import of {}", code(target.join("."))), conversion);
            }
        }
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        let route = route(&self.path);
        if let Some(to) = self.to.as_ref().filter(|_| !pass.rule.redirected.contains(&route)) {
            rename_readers(pass, subject, &route, to, true);
        }
    }

    fn old_paths(&self) -> Vec<Path> {
        if self.to.is_some() { vec![self.path.clone()] } else { Vec::new() }
    }

    fn properties(&self) -> Properties<'_> {
        let holds_unedited = self.to.is_none() && !self.path.is_empty();
        Properties { fixes_syntax: self.to.is_some(), holds_unedited, ..Properties::default() }
    }

    fn lost_outputs(&self) -> Vec<Path> {
        self.old_paths().iter().map(|path| route(path)).collect()
    }

    fn may_apply_to(&self, block: &Block) -> bool {
        self.path.first().is_some_and(|name| has_item(block, name))
    }
}

/// Inside a remote module, the type's name has to do.
fn is_of_subject(pass: &Pass, subject: &Subject, target: &[&str]) -> bool {
    let [calls @ .., kind, name] = target else { return false };
    if subject.key() != ("resource", kind) || calls.last() == Some(&"data") {
        return false;
    }
    let home = calls.iter().skip(1).step_by(2).try_fold(pass.module, |module, call| module.callee(call));
    home.is_none_or(|module| !subject.blocks_named(module, pass.provider, name).is_empty())
}

impl PrefixId {
    fn new_form(&self) -> String {
        match &self.id.separator {
            Some((_, new)) if !new.is_empty() => {
                format!("an id of the form {}", code(format!("{}…{new}…", self.id.prefix)))
            }
            _ => format!("an id of the form {}", code(format!("{}…", self.id.prefix))),
        }
    }

    /// For a value whose name stays, so that it may be new code.
    fn write(&self, pass: &mut Pass, file: File, at: &Span, what: &str, conversion: Result<Conversion, Declined>) {
        let (place, change) = (file.place(at), format!("{what} now takes {}", self.new_form()));
        let remedy = "Give it that form.";
        match (conversion, pass.written_for) {
            (Ok(conversion), _) if conversion.edits.is_empty() => {}
            (Ok(Conversion { is_unsure: true, .. }) | Err(_), WrittenFor::New) => {}
            (Ok(Conversion { is_unsure: true, .. }) | Err(_), WrittenFor::Unknown) => {
                pass.unsure(place, change, remedy)
            }
            (Ok(conversion), _) => {
                for (span, text) in conversion.edits {
                    pass.edits(file).replace(span, text);
                }
                pass.rewrote(place, format!("{change}, and gets it."), None);
            }
            (Err(problem), _) => pass.manual(place, format!("{change}. It stays as it is, because {problem}."), remedy),
        }
    }
}
