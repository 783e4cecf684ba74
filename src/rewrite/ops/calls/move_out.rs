//! Keeps a resource that a module no longer has, by declaring it beside the call.

use anyhow::{Context, Result};

use crate::codebase::File;
use crate::finding::code;
use crate::hcl::{Block, quoted};
use crate::rewrite::edit::settings::append_argument;
use crate::rewrite::operation::{
    Adoption, Change, Condition, Fields, Names, Operation, Pass, WrittenFor, address, ensure_terraform,
};
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::template::{Certainty, Declined, Formula, Renderer, Scope, Template, block};

#[derive(Debug)]
struct MoveOut {
    /// Inside the module, with its key.
    address: String,
    kind: String,
    name: String,
    /// The call's input that gets this output of the resource.
    input: String,
    output: String,
    when: Option<Formula>,
    condition: Condition,
    template: Template,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&["input", "output", "when", "otherwise", "write"])?;
    let write = fields.body.blocks_of("write").next().with_context(|| fields.missing("write"))?;
    let mut parts = label.rsplit('.').map(|part| part.split('[').next().unwrap_or_default().to_owned());
    let (name, kind) =
        parts.next().zip(parts.next()).with_context(|| fields.fault("the label is a resource's address"))?;
    Ok(Box::new(MoveOut {
        address: label.to_owned(),
        kind,
        name,
        input: fields.required("input")?,
        output: fields.required("output")?,
        when: fields.formula("when"),
        condition: Condition::parse(fields)?,
        template: fields.template(write, &[])?,
    }))
}

impl Operation for MoveOut {
    fn names(&self) -> Names {
        Names { written: vec![vec![self.input.clone()]], ..Names::default() }
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let scope = Scope::new(pass.module, file, owner, owner);
        let certainty = self.when.as_ref().map_or(Certainty::Holds, |when| when.certainty(&scope));
        if certainty == Certainty::Fails || pass.written_for != WrittenFor::Old {
            return;
        }
        let (place, call) = (file.place(&owner.span), &owner.labels[0]);
        let (name, subject) = (format!("{call}_{}", self.name), format!("{}: {}", address(owner), code(&self.address)));
        let body = match self.body(&scope, &name, certainty) {
            Ok(body) => body,
            Err(problem) => {
                let message =
                    format!("{subject} would be destroyed. It was not moved out of the module, because {problem}.");
                return pass.manual(place, message, self.condition.remedy(pass));
            }
        };
        let new = format!("{}.{name}", self.kind);
        let value = format!("{new}.{}", self.output);
        match owner.body.value(&self.input) {
            Some(old) => pass.edits(file).replace(old.span.clone(), value),
            None => append_argument(&mut pass.changes, file, owner, &format!("{} = {value}", self.input)),
        }
        pass.add_after(file, owner, &block(&format!("resource {} {}", quoted(&self.kind), quoted(&name)), &body));
        pass.add_after(file, owner, &format!("moved {{\nfrom = module.{call}.{}\nto = {new}\n}}", self.address));
        pass.adoptions.push(Adoption::in_place(pass.module, place.clone(), Adoption::REMOTE_MOVE_NEEDS));
        pass.rewrote(
            place,
            format!("{subject} is now {}, which gives the module its {}.", code(new), code(&self.input)),
            None,
        );
    }
}

impl MoveOut {
    fn body(&self, scope: &Scope, name: &str, certainty: Certainty) -> Result<String, Declined> {
        if certainty != Certainty::Holds {
            return Err("the code does not show whether it exists".to_owned());
        }
        if scope.top.is_repeated() {
            return Err("the call has `count` or `for_each`".to_owned());
        }
        if !scope.module.declared_as("resource", &[&self.kind, name]).is_empty() {
            return Err(format!("there is a {} already", code(format!("{}.{name}", self.kind))));
        }
        ensure_terraform(scope.module, Adoption::REMOTE_MOVE_NEEDS)?;
        self.template.parsed(|pack, template| Renderer { pack, leaving: Default::default() }.body(scope, template))?
    }
}
