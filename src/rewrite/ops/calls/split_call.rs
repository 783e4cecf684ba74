//! Moves some of a call's inputs to a new call, to another module of the same package.

use anyhow::{Context, Result};
use itertools::Itertools;

use super::state::State;
use crate::codebase::{Call, File, Package, Source, tagged};
use crate::finding::code;
use crate::hcl::{Block, quoted};
use crate::rewrite::operation::{
    Change, Fields, Names, Operation, Pass, Taking, WrittenFor, address, starts, with_all_comments,
};
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::template::{Certainty, Declined, Formula, Precedence, Renderer, Scope, Template, Term, block};

#[derive(Debug)]
struct SplitCall {
    /// Follows the call's own name in that of the new one.
    suffix: String,
    folder: String,
    taking: Taking,
    when: Option<Formula>,
    template: Template,
    /// For the resources that go along.
    state: Vec<State>,
}

pub fn parse(fields: Fields, label: &str) -> Result<Box<dyn Operation>> {
    fields.allow(&[&Taking::KEYS[..], &["folder", "when", "write", "moved", "removed", "import"]].concat())?;
    let write = fields.body.blocks_of("write").next().with_context(|| fields.missing("write"))?;
    let state = fields.body.blocks().filter(|block| block.kind != "write");
    Ok(Box::new(SplitCall {
        state: state.map(|block| State::parse(fields.of(block), &block.kind)).collect::<Result<_>>()?,
        suffix: label.to_owned(),
        folder: fields.required("folder")?,
        taking: Taking::parse(fields)?,
        when: fields.formula("when"),
        template: fields.template(write, &[])?,
    }))
}

impl Operation for SplitCall {
    fn names(&self) -> Names {
        Names::handling(&self.taking.paths)
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let own = Term::code(format!("module.{}", owner.labels[0]), Precedence::Atom);
        let scope = Scope::new(pass.module, file, owner, owner).with("self", own);
        let taken = self.taking.items(owner);
        let is_ruled_out = self.when.as_ref().is_some_and(|when| when.certainty(&scope) == Certainty::Fails);
        if taken.is_empty() || is_ruled_out || pass.written_for != WrittenFor::Old {
            return;
        }
        let (place, names) = (file.place(&taken[0].1.span()), self.taking.names(owner));
        let name = format!("{}_{}", owner.labels[0], self.suffix);
        match self.body(pass, &scope, &name) {
            Ok((body, risk)) => {
                let extents = Vec::from_iter(taken.iter().map(|(_, item)| file.document.with_comments(&item.span())));
                let call = block(&format!("module {}", quoted(&name)), &body);
                pass.cut(file, &extents);
                pass.add_after(file, owner, &with_all_comments(file.document, &extents, &call));
                let message = format!("{}: what was {names} is now the module {}.", address(owner), code(&name));
                pass.rewrote(place, message + &self.taking.dropped(owner), risk);
                for state in &self.state {
                    state.write_all(pass, file, owner, &name);
                }
            }
            Err(problem) => pass.decline(place, owner, &names, &problem, self.taking.condition.remedy(pass)),
        }
    }
}

impl SplitCall {
    /// The inside of the new call, and its risk.
    fn body(&self, pass: &Pass, scope: &Scope, name: &str) -> Result<(String, Option<String>), Declined> {
        let (owner, release) = (scope.top, pass.release.since);
        if owner.is_repeated() {
            return Err("the call has several instances".to_owned());
        }
        if !pass.module.declared_as("module", &[name]).is_empty() {
            return Err(format!("there is a module {} already", code(name)));
        }
        let risk = self.taking.check(scope, &self.template.usage().with(&self.when))?;
        let call = pass.module.remote_site(&owner.labels[0]).ok_or("the call has no source")?.call();
        let Call { source, .. } = call.in_folder(&self.folder);
        let head = match source.parse().map(|source: Source| source.package) {
            Ok(Package::Git { reference: Some(ref tag), .. }) if let Some((prefix, _)) = tagged(tag) => {
                format!(
                    "source = {}",
                    quoted(&source.replacen(&format!("ref={tag}"), &format!("ref={prefix}{release}"), 1))
                )
            }
            _ => format!("source = {}\nversion = \"~> {}.{}\"", quoted(&source), release.major, release.minor),
        };
        let providers = owner.body.attribute("providers").map(|it| scope.file.source(&it.span).replace("\r\n", "\n"));
        let leaving = starts(self.taking.items(owner).into_iter().map(|(_, item)| item));
        let inputs = self.template.parsed(|pack, template| Renderer { pack, leaving }.body(scope, template))??;
        Ok(([Some(head), providers, Some(inputs)].into_iter().flatten().join("\n\n"), risk))
    }
}
