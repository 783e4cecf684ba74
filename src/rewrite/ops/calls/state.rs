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
use crate::rewrite::template::{Declined, Formula, Instances, Precedence, Scope, Term};

/// The addresses are expressions that give a text, from the call on.
#[derive(Debug)]
struct State {
    kind: Kind,
    when: Option<Formula>,
    condition: Condition,
}

#[derive(Debug)]
enum Kind {
    /// `to_call` is the suffix of a call that `split_call` wrote.
    Moved {
        from: Formula,
        to: Formula,
        to_call: Option<String>,
    },
    Removed {
        from: Formula,
    },
    Import {
        to: Formula,
        id: Formula,
    },
}

pub fn parse(fields: Fields, keyword: &str) -> Result<Box<dyn Operation>> {
    let formula = |name: &str| fields.formula(name).with_context(|| fields.missing(name));
    let (kind, keys): (Kind, &[&str]) = match keyword {
        "moved" => {
            let kind = Kind::Moved { from: formula("from")?, to: formula("to")?, to_call: fields.text("to_call")? };
            (kind, &["from", "to", "to_call"])
        }
        "removed" => (Kind::Removed { from: formula("from")? }, &["from"]),
        _ => (Kind::Import { to: formula("to")?, id: formula("id")? }, &["to", "id"]),
    };
    fields.allow(&[keys, &["when", "otherwise"]].concat())?;
    Ok(Box::new(State { kind, when: fields.formula("when"), condition: Condition::parse(fields)? }))
}

impl Operation for State {
    fn names(&self) -> Names {
        Names::default()
    }

    fn expected_changes(&self) -> Vec<(Path, Change)> {
        Vec::new()
    }

    fn edit(&self, pass: &mut Pass, _: &Subject, file: File, owner: &Block) {
        let Some(call) = pass.module.blocks_named("module", &owner.labels[..1]).next() else { return };
        if pass.written_for != WrittenFor::Old || (owner.labels.len() == 1 && !std::ptr::eq(call.1, owner)) {
            return;
        }
        let own = Term::code(format!("module.{}", owner.labels[0]), Precedence::Atom);
        let scope = Scope::new(pass.module, file, owner, owner).with("self", own);
        if let Err(problem) = self.write(pass, &scope, call) {
            let message = format!(
                "{}: a resource gets another place in the state. No block was written for it, because {problem}.",
                address(owner)
            );
            pass.manual(file.place(&owner.span), message, self.condition.remedy(pass));
        }
    }
}

impl State {
    fn write(&self, pass: &mut Pass, scope: &Scope, (file, call): (File, &Block)) -> Result<(), Declined> {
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
            Kind::Moved { from, to, to_call } => {
                let (from, to) = (text(from)?, text(to)?);
                let other = to_call.as_ref().map_or(name.clone(), |suffix| format!("{name}_{suffix}"));
                if module.declared_as("module", &[&other]).is_empty() {
                    return Err(format!("there is no module {}", code(other)));
                }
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
                let address = format!("module.{name}.{target}");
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
