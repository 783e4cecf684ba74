//! For `fill`: finds the value of an argument that a resource used to inherit from its provider.

use anyhow::{Context, Result};
use itertools::Itertools;

use crate::codebase::shows_null;
use crate::finding::code;
use crate::hcl::{Block, Expr, ExprKind, Step};
use crate::rewrite::operation::{Fields, Pass};
use crate::rewrite::references::{Configuration, configurations};
use crate::rewrite::template::{Declined, Precedence, Scope, Term, is_read_in_time};

#[derive(Debug)]
pub struct Inherited {
    /// Of the provider block.
    argument: String,
    /// A type whose resources inherit the argument too, and have it as an output.
    or_resource: Option<String>,
    /// The type and the output of a data source that needs no arguments.
    or_data: Option<(String, String)>,
}

impl Inherited {
    pub fn parse(fields: Fields, argument: String) -> Result<Self> {
        let or_data = fields.text("or_data")?.map(|text| {
            let (kind, output) = text.split_once('.').with_context(|| fields.fault("`or_data` is `TYPE.OUTPUT`"))?;
            anyhow::Ok((kind.to_owned(), output.to_owned()))
        });
        Ok(Self { argument, or_resource: fields.text("or_resource")?, or_data: or_data.transpose()? })
    }

    /// With its risk.
    pub fn value(&self, pass: &mut Pass, scope: &Scope) -> Result<(Term, Option<String>), Declined> {
        if let Some(text) = self.in_provider(pass, scope.top) {
            return Ok((Term::code(text, Precedence::Choice), None));
        }
        let unseen = || format!("the code does not show the provider's {}", code(&self.argument));
        if scope.file.document.is_legacy() {
            return Err(unseen());
        }
        if let Some(text) = self.in_resource(scope) {
            return Ok((Term::code(text, Precedence::Atom), None));
        }
        let (kind, output) = self.or_data.as_ref().ok_or_else(unseen)?;
        let data = scope.provider_data(kind, "provider");
        if let Some(block) = &data.missing {
            pass.add_once(scope.file, scope.top, &data.address, block);
        }
        let risk = is_read_in_time(scope.module, None, &data.address)
            .unwrap_or_else(|cause| Some(format!("Check the plan: {cause}.")));
        Ok((Term::code(format!("{}.{output}", data.address), Precedence::Atom), risk))
    }

    /// Another module's expression would mean something else here, so from a caller only a literal is taken.
    fn in_provider(&self, pass: &Pass, owner: &Block) -> Option<String> {
        let values = configurations(pass.module, &Configuration::of(owner)?)?.into_iter().map(|found| {
            let (module, file, provider) = found?;
            let value = provider.body.value(&self.argument).filter(|value| {
                value.as_text().is_some() || (module.dir == pass.module.dir && !shows_null(module, file, value))
            })?;
            Some(file.source(&value.span).to_owned())
        });
        values.collect::<Option<Vec<String>>>()?.into_iter().all_equal_value().ok()
    }

    /// A resource that the block always reads exists wherever the block does, and adds no dependency.
    fn in_resource(&self, scope: &Scope) -> Option<String> {
        let kind = self.or_resource.as_deref()?;
        let is_setting = |name: &str| !["count", "for_each", "depends_on", "provider"].contains(&name);
        let settings = scope.top.body.attributes().filter(|attribute| is_setting(&attribute.name));
        for expr in settings.flat_map(|attribute| always_read(&attribute.value)) {
            let Some((root, [name, key @ .., output])) = expr.as_reference() else { continue };
            let is_instance = key.len() <= 1 && key.iter().all(|it| it.index().is_some() || it.position().is_some());
            if root != kind || !is_instance || Step::attribute(output).is_none() {
                continue;
            }
            if let [(_, other)] = scope.module.declared_as("resource", &[kind, name.name()?])
                && !other.body.has(&self.argument)
                && Configuration::of(other) == Configuration::of(scope.top)
            {
                let instance = scope.file.source(&(expr.span.start..output.span.start)).to_owned();
                return Some(format!("{instance}.{}", self.argument));
            }
        }
        None
    }
}

/// The parts that no condition, loop or `try` stands in front of.
fn always_read(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Template(parts) | ExprKind::List(parts) => parts.iter().flat_map(always_read).collect(),
        ExprKind::Wrapped(inner) => always_read(inner),
        _ => vec![expr],
    }
}
