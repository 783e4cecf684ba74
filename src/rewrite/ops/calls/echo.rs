//! `redirect` with `to_input`: an output that only gave an input back is gone, so its readers get that input's value.

use anyhow::Result;

use crate::finding::code;
use crate::rewrite::operation::{Change, Fields, Names, Operation, Pass, Properties};
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::template::{Precedence, Scope};

#[derive(Debug)]
struct Echo {
    output: Path,
    input: String,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["to_input"])?;
    Ok(Box::new(Echo { output: vec![label.to_owned()], input: fields.required("to_input")? }))
}

impl Operation for Echo {
    fn names(&self) -> Names {
        Names::handling([&self.output])
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn properties(&self) -> Properties<'_> {
        Properties { is_about_outputs: true, ..Properties::default() }
    }

    fn update_references(&self, pass: &mut Pass, subject: &Subject) {
        let single = pass.blocks(subject).pop().filter(|(_, call)| !call.is_repeated());
        let value = single.and_then(|(file, call)| {
            Some(Scope::new(pass.module, file, call, call).written(call.body.value(&self.input)?))
        });
        for read in pass.readers(subject, &self.output) {
            let is_direct = read.doubt.is_none() && matches!(read.expr.as_reference(), Some(("module", [_, _])));
            match value.as_ref().filter(|_| is_direct) {
                Some(value) => {
                    pass.edits(read.file).replace(read.expr.span.clone(), value.operand(Precedence::Atom));
                    let message = format!("{} is gone, and becomes the value of {}.", read.shown(), code(&self.input));
                    pass.rewrote(read.place(), message, None);
                }
                None => {
                    pass.report_lost_read(&read, &format!("Use the value that the call gets as {}.", code(&self.input)))
                }
            }
        }
    }
}
