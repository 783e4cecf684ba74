//! Gives a provider that has changed its source address the new one.

use crate::codebase::{Address, Module};
use crate::finding::code;
use crate::hcl::quoted;
use crate::rewrite::edit::{Changes, Rewrite, settings};

pub const RULE: &str = "terraform/provider-source";

impl Rewrite {
    pub fn move_source(&mut self, dirs: &[&str], old: &Address, new: &Address) {
        let (before, mut all) = (self.codebase.clone(), Vec::new());
        for module in before.modules_in(dirs) {
            let mut changes = Changes::new(module, RULE);
            if source_obstacle(module, old).is_none() {
                declare(&mut changes, old, new);
            }
            all.push(changes);
        }
        self.absorb(all, &before);
    }
}

/// Why the module cannot be given another source for `old`.
pub fn source_obstacle(module: Module, old: &Address) -> Option<&'static str> {
    module.requirements().of(old).find_map(|requirement| match requirement.entry {
        Some((file, _)) if crate::codebase::is_json(file.path) => Some("declares it in JSON"),
        None if module.has_required_providers_elsewhere() => Some("has its `required_providers` in JSON or generated"),
        _ => None,
    })
}

fn declare(changes: &mut Changes, old: &Address, new: &Address) {
    for (name, requirement) in changes.module.requirements().providers.iter().filter(|(_, it)| it.provider == *old) {
        match requirement.entry {
            None => settings::add(changes, Some("required_providers"), settings::entry(name, new, "").trim_end()),
            Some((file, entry)) => {
                let (value, edits, newline) = (&entry.value, changes.edits(file), file.document.newline());
                let line = format!("source = {}", quoted(&new.to_string()));
                match (value.member("source"), value.as_object()) {
                    (Some(source), _) => {
                        // A registry's name stays, since OpenTofu would otherwise take its own.
                        let written = source.as_text().unwrap_or_default();
                        let host = written.split('/').next().filter(|_| written.split('/').count() == 3);
                        edits.replace(source.span.clone(), quoted(&host.map_or(new.to_string(), |host| new.on(host))));
                    }
                    (None, Some([(first, _), ..])) if file.source(&value.span).contains('\n') => {
                        let start = file.document.with_comments(&first.span).start;
                        edits.insert(start, &format!("{line}{newline}"));
                    }
                    (None, Some([(first, _), ..])) => edits.insert(first.span.start, &format!("{line}, ")),
                    (None, Some([])) => edits.insert(value.span.start + 1, &format!(" {line} ")),
                    (None, None) => {
                        let text = format!("{{\n{line}\nversion = {}\n}}", file.source(&value.span));
                        edits.replace(value.span.clone(), text.replace('\n', newline));
                    }
                }
            }
        }
        changes.rewrote(requirement.place.clone(), format!("{} now comes from {new}, and not from {old}.", code(name)));
    }
}
