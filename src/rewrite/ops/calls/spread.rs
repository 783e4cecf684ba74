//! Hands the members of an input that held defaults to each entry of the map that they were for.

use anyhow::Result;
use itertools::Itertools;

use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Attribute, Block, Document, Expr, Item, Span};
use crate::rewrite::edit::delete;
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, address, with_all_comments};
use crate::rewrite::paths::Path;
use crate::rewrite::references::{Subject, as_block};
use crate::rewrite::template::{Precedence, Scope};

/// With more lines than this to repeat, one `merge` is easier to read.
const MAX_REPEATED_LINES: usize = 12;

#[derive(Debug)]
struct Spread {
    defaults: String,
    into: String,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["into"])?;
    Ok(Box::new(Spread { defaults: label.to_owned(), into: fields.required("into")? }))
}

impl Operation for Spread {
    fn names(&self) -> Names {
        Names::handling(&self.old_paths())
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn old_paths(&self) -> Vec<Path> {
        vec![vec![self.defaults.clone()]]
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let Some(defaults) = owner.body.attribute(&self.defaults) else { return };
        let (document, subject) = (file.document, format!("{}: {}", address(owner), code(&self.defaults)));
        let place = file.place(&defaults.span);
        let Some(map) = owner.body.value(&self.into).filter(|map| !map.is_empty() && !defaults.value.is_empty()) else {
            delete(document, pass.edits(file), &defaults.span, None);
            return pass.rewrote(place, format!("{subject} is gone, and is deleted; it had no effect."), None);
        };
        let mut moved = String::new();
        if let Some(insertions) = copies(document, defaults, map) {
            for (span, lines) in insertions {
                pass.edits(file).replace(span, lines.replace('\n', document.newline()));
                moved += &lines;
            }
        } else {
            let scope = Scope::new(pass.module, file, owner, owner);
            let [shared, own] = [&defaults.value, map].map(|expr| scope.written(expr).operand(Precedence::Or));
            let text = format!("{{\nfor name, settings in {own} : name => merge({shared}, settings)\n}}");
            pass.edits(file).replace(map.span.clone(), text.replace('\n', document.newline()));
            moved = shared + "\n";
        }
        let extent = defaults.span.start..document.with_comments(&defaults.span).end;
        match with_all_comments(document, std::slice::from_ref(&extent), &moved).strip_suffix(&moved).map(str::trim_end)
        {
            None | Some("") => pass.edits(file).delete(document, &extent),
            Some(comments) => pass.edits(file).replace(extent, comments.replace('\n', document.newline())),
        }
        pass.rewrote(place, format!("{subject} is gone, so each entry of {} gets its values.", code(&self.into)), None);
    }
}

/// For each entry, the defaults that it lacks, and where they go. `None` unless all is written out.
fn copies(document: &Document, defaults: &Attribute, map: &Expr) -> Option<Vec<(Span, String)>> {
    let (shared, mut insertions) = (as_block(&defaults.value, Vec::new())?, Vec::new());
    let entries = map.as_object()?;
    for (_, entry) in entries {
        let own = as_block(entry, Vec::new())?;
        let text = |item: &Item| document.source(&document.with_comments(&item.span())).replace("\r\n", "\n");
        let lines = shared.body.items.iter().filter(|item| !own.body.has(item.name())).map(text).join("\n");
        let line = document.line_of(entry.span.start);
        let has_own_line = entries.len() == 1 || line != document.line_of(map.span.start);
        if document.source(&entry.span) == "{}" && has_own_line {
            insertions.push((entry.span.clone(), format!("{{\n{lines}\n}}")));
            continue;
        }
        let first = document.with_comments(&own.body.items.first()?.span()).start;
        if document.line_of(first) == line {
            return None;
        }
        if !lines.is_empty() {
            insertions.push((document.line_start(first)..document.line_start(first), format!("{lines}\n\n")));
        }
    }
    let repeated: usize = insertions.iter().skip(1).map(|(_, lines)| lines.lines().count()).sum();
    (repeated <= MAX_REPEATED_LINES).then_some(insertions)
}
