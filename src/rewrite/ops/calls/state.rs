//! Writes a `moved`, `removed` or `import` block for a resource inside a called module.

use anyhow::{Context, Result};

use crate::codebase::File;
use crate::finding::code;
use crate::hcl::Block;
use crate::rewrite::operation::{
    Adoption, Change, Condition, Fields, Names, Operation, Pass, WrittenFor, address, call_keys, ensure_terraform,
};
use crate::rewrite::paths::Path;
use crate::rewrite::references::Subject;
use crate::rewrite::template::{Certainty, Declined, Formula, Instances, Precedence, Scope, Term};

/// The addresses are expressions that give a text, from the call on.
#[derive(Debug)]
pub struct State {
    kind: Kind,
    /// A list or a map, for each of whose entries a block is written.
    over: Option<Formula>,
    when: Option<Formula>,
    condition: Condition,
}

#[derive(Debug)]
enum Kind {
    Moved { from: Formula, to: Formula },
    Removed { from: Formula },
    Import { to: Formula, id: Formula },
}

impl Operation for State {
    fn names(&self) -> Names {
        Names::default()
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        if pass.written_for == WrittenFor::Old {
            self.write_all(pass, file, owner, &owner.labels[0]);
        }
    }
}

impl State {
    pub fn parse(fields: Fields, keyword: &str) -> Result<Self> {
        let formula = |name: &str| fields.formula(name).with_context(|| fields.missing(name));
        let (kind, keys): (Kind, &[&str]) = match keyword {
            "moved" => (Kind::Moved { from: formula("from")?, to: formula("to")? }, &["from", "to"]),
            "removed" => (Kind::Removed { from: formula("from")? }, &["from"]),
            _ => (Kind::Import { to: formula("to")?, id: formula("id")? }, &["to", "id"]),
        };
        fields.allow(&[keys, &["over", "when", "otherwise"]].concat())?;
        Ok(Self {
            kind,
            over: fields.formula("over"),
            when: fields.formula("when"),
            condition: Condition::parse(fields)?,
        })
    }

    /// `owner` is the call, or an object in it. `to` addresses lie in the call named `destination`.
    pub fn write_all(&self, pass: &mut Pass, file: File, owner: &Block, destination: &str) {
        let Some(call) = pass.module.blocks_named("module", &owner.labels[..1]).next() else { return };
        // An override file has another part of the same call.
        if owner.labels.len() == 1 && !std::ptr::eq(call.1, owner) {
            return;
        }
        let own = Term::code(format!("module.{}", owner.labels[0]), Precedence::Atom);
        let scopes = self.scopes(Scope::new(pass.module, file, owner, owner).with("self", own));
        let written =
            scopes.and_then(|all| all.iter().try_for_each(|scope| self.write(pass, scope, call, destination)));
        if let Err(problem) = written {
            let change = "a resource gets another place in the state";
            let message = format!("{}: {change}. No block was written for it, because {problem}.", address(owner));
            pass.manual(file.place(&owner.span), message, self.condition.remedy(pass));
        }
    }

    fn scopes<'a>(&self, scope: Scope<'a>) -> Result<Vec<Scope<'a>>, Declined> {
        let Some(over) = &self.over else { return Ok(vec![scope]) };
        let collection = over.value(&scope)?;
        if collection.is_null() || self.when.as_ref().is_some_and(|when| when.certainty(&scope) == Certainty::Fails) {
            return Ok(Vec::new());
        }
        let entries = collection.entries().ok_or("the code does not show its keys")?;
        Ok(entries.into_iter().map(|(key, item)| scope.clone().with("key", key).with("item", item)).collect())
    }

    fn write(&self, pass: &mut Pass, scope: &Scope, (file, call): (File, &Block), other: &str) -> Result<(), Declined> {
        let when = self.when.as_ref().map(|when| when.value(scope)).transpose()?;
        let when = when.map_or(Term::constant(true), Term::condition);
        if when.truth() == Some(false) {
            return Ok(());
        }
        let text = |formula: &Formula| match formula.value(scope)?.inlined().constant {
            Some(::hcl::Value::String(text)) => Ok(text),
            _ => Err("the code does not show its key".to_owned()),
        };
        let (name, place, module) = (&call.labels[0], scope.file.place(&scope.top.span), pass.module);
        let needs =
            if let Kind::Moved { .. } = self.kind { Adoption::REMOTE_MOVE_NEEDS } else { Adoption::IMPORT_NEEDS };
        ensure_terraform(module, needs)?;
        // A `moved` or `removed` block for what does not exist does nothing, so it needs no condition.
        let (change, risk) = match &self.kind {
            Kind::Moved { from, to } => {
                let (from, to) = (text(from)?, text(to)?);
                for key in call_keys(module, file, call).ok_or("the code does not show the call's keys")? {
                    let block =
                        format!("moved {{\nfrom = module.{name}{key}.{from}\nto = module.{other}{key}.{to}\n}}");
                    pass.add_after(file, call, &block);
                }
                (format!("{} has another address now, and is kept by a `moved` block", code(from)), None)
            }
            Kind::Removed { from } => {
                let from = text(from)?;
                pass.add_after(
                    file,
                    call,
                    &format!("removed {{\nfrom = module.{name}.{from}\n\nlifecycle {{\ndestroy = false\n}}\n}}"),
                );
                (format!("{} leaves the state, and is not destroyed", code(from)), None)
            }
            Kind::Import { .. } if call.is_repeated() => return Err("the call has several instances".to_owned()),
            Kind::Import { to, id } => {
                let (to, id) = (text(to)?, id.value(&scope.assuming(&when))?.unguarded());
                if id.is_null() {
                    return Err("the code does not show its id".to_owned());
                }
                let (target, instances) = match (to.strip_suffix("[0]"), when.truth()) {
                    (Some(counted), None) => (counted, Instances::One.only_where(&when)),
                    (None, None) => return Err("the code does not show whether it exists".to_owned()),
                    (_, Some(_)) => (to.as_str(), Instances::One),
                };
                let address = format!("module.{other}.{target}");
                pass.adoptions.push(Adoption::import(module, place.clone(), address, &instances, &id.text));
                (
                    format!("{} takes over what exists, through an `import` block", code(&to)),
                    Some(Adoption::IMPORT_RISK.to_owned()),
                )
            }
        };
        pass.adoptions.push(Adoption::in_place(module, place.clone(), needs));
        pass.rewrote(place, format!("{}: {change}.", address(call)), risk);
        Ok(())
    }
}
