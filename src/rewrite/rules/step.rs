//! A pack's step for rolling an upgrade out, and the code that it is for.

use anyhow::{Context, Result, bail};
use globset::{Glob, GlobMatcher};

use crate::codebase::{Address, Module};
use crate::hcl::ExprKind;
use crate::rewrite::operation::Fields;
use crate::rewrite::paths::alternatives;

#[derive(Debug)]
pub struct Step {
    pub text: String,
    /// Globs for `TYPE` or `TYPE.ARGUMENT`. Without any, the step is for all code.
    if_used: Vec<GlobMatcher>,
}

/// Each is a text, or an object with `text` and `if_used`.
pub fn read_steps(fields: Fields, is_for_module: bool) -> Result<Vec<Step>> {
    let mut steps = Vec::new();
    for item in fields.list("steps") {
        let ExprKind::Object(members) = &item.kind else {
            steps.push(Step { text: fields.string(item)?, if_used: Vec::new() });
            continue;
        };
        let fields = fields.at(item.span.start);
        let (Some(text), Some(used), 2) = (item.member("text"), item.member("if_used"), members.len()) else {
            bail!(fields.fault("a step is a text, or an object with `text` and `if_used`"));
        };
        if is_for_module {
            bail!(fields.fault("`if_used` is for a provider's pack"));
        }
        let mut if_used = Vec::new();
        for pattern in used.as_items() {
            for pattern in alternatives(&fields.string(pattern)?) {
                let glob = Glob::new(&pattern).with_context(|| fields.fault("`if_used` lists globs"))?;
                if_used.push(glob.compile_matcher());
            }
        }
        steps.push(Step { text: fields.string(text)?, if_used });
    }
    Ok(steps)
}

impl Step {
    pub fn is_for_all(&self) -> bool {
        self.if_used.is_empty()
    }

    /// Whether one of the module's blocks of `provider` has what it is about.
    pub fn concerns(&self, module: Module, provider: &Address) -> bool {
        let is_listed = |name: &str| self.if_used.iter().any(|glob| glob.is_match(name));
        module.blocks_of(provider).into_iter().any(|(_, block)| {
            let name = match (block.kind.as_str(), block.label(0).unwrap_or_default()) {
                ("resource", name) => name.to_owned(),
                (kind, name) => format!("{kind}.{name}"),
            };
            is_listed(&name) || block.body.items.iter().any(|item| is_listed(&format!("{name}.{}", item.name())))
        })
    }
}
