//! Follows a reference to its variable, local, call, data source or resource.

use std::collections::{BTreeMap, BTreeSet};

use super::{Origin, Origins, Scope};
use crate::codebase::Module;
use crate::hcl::{ExprKind, Step};

const MAX_TERM_BYTES: usize = 200;

impl<'a> Origins<'a> {
    /// Also returns how many of the steps it took.
    pub(super) fn reference(&self, scope: &Scope<'a>, root: &str, steps: &'a [Step]) -> (Origin, usize) {
        let module = scope.module;
        if let Some(origin) = scope.variables.get(root) {
            return (origin.clone(), 0);
        }
        let Some(name) = steps.first().and_then(Step::name) else { return (Origin::spelled(root), 0) };
        let later = || steps[1..].iter().filter_map(|step| if step.index().is_some() { None } else { step.name() });
        match root {
            "count" | "path" | "terraform" => (Origin::spelled(root), 0),
            "self" => (Origin { may_be_unknown: true, ..Origin::spelled(root) }, 0),
            "var" => (self.once(module, format!("var.{name}"), || self.of_variable(module, name)), 1),
            "local" => (self.once(module, format!("local.{name}"), || self.local(module, name)), 1),
            "module" if let Some(found) = self.remote_output(scope, name, steps) => found,
            "module" => {
                let output = later().next();
                let key = format!("module.{name}.{}", output.unwrap_or_default());
                (self.once(module, key, || self.call(module, name, output)), 1)
            }
            "data" | "ephemeral" => {
                let label = later().next().unwrap_or_default();
                if self.offline.is_local_data(name) {
                    let key = format!("{root}.{name}.{label}");
                    let mut origin = self.once(module, key, || self.of_blocks(module, root, &[name, label]));
                    // `depends_on` may put off reading it until apply.
                    origin.may_be_unknown |= !origin.resources.is_empty();
                    return (origin, 0);
                }
                let output = steps.iter().rev().find_map(Step::name).unwrap_or_default();
                let output = &format!("{output}{}", inner_positions(steps));
                let has_new_stand_in = self.new_answers.contains(&[module.dir, name, label, output].map(str::to_owned));
                (Origin { is_invented: true, has_new_stand_in, ..Origin::spelled(root) }, 0)
            }
            _ => {
                let output = later().next().unwrap_or_default();
                let key = format!("{root}.{name}.{output}");
                let argument = self.once(module, key, || self.argument(module, [root, name], output));
                let resources = BTreeSet::from([format!("{root}.{name}")]);
                let block = &(module.dir.to_owned(), format!("{root}.{name}"));
                let parts = module.declared_as("resource", &[root, name]);
                let inside = steps.iter().skip(1 + usize::from(parts.iter().any(|(_, it)| it.is_repeated())));
                let inside = inside.filter(|step| step.position().is_none() && !step.is_splat());
                let path: Vec<&str> = inside.map_while(Step::name).collect();
                let may_be_unknown = parts.is_empty() || self.resources.may_be_unknown(block, &path);
                (Origin { spelling: self.resources.spelling(block), may_be_unknown, resources, ..argument }, 1)
            }
        }
    }

    /// An output of a remote module is spelled as its value, whatever a release calls it.
    fn remote_output(&self, scope: &Scope<'a>, call: &str, steps: &'a [Step]) -> Option<(Origin, usize)> {
        let callee = scope.module.callee(call).filter(|callee| callee.is_installed())?;
        let position = 1 + steps[1..].iter().position(|step| step.attribute().is_some())?;
        let output = steps[position].attribute()?;
        let mut origin = self.once(callee, format!("output.{output}"), || self.call(scope.module, call, Some(output)));
        origin.positions.clear();
        if position > 1 || callee.calls_to_it().len() > 1 {
            origin.spelling += &format!(" of {call}");
            self.append_steps(&mut origin, scope, &steps[1..position]);
            origin = origin.digested();
        }
        Some((origin, position + 1))
    }

    /// In a remote module, the name of a variable or a local is no part of the spelling, since releases change them.
    fn once(&self, module: Module<'a>, reference: String, find: impl FnOnce() -> Origin) -> Origin {
        let key = (module.dir, reference);
        if let Some(origin) = self.known.borrow().get(&key) {
            return origin.clone();
        }
        self.known.borrow_mut().insert(key.clone(), Origin::default());
        let mut origin = Origin::spelled(if module.is_installed() { "" } else { key.1.as_str() });
        origin.append(&find());
        let is_one_term = origin.spelling.chars().all(|c| c.is_alphanumeric() || "_.[]\"".contains(c));
        if !module.is_installed() || !is_one_term || origin.spelling.len() > MAX_TERM_BYTES {
            origin = origin.digested();
        }
        self.known.borrow_mut().insert(key, origin.clone());
        origin
    }

    pub fn of_variable(&self, module: Module<'a>, name: &str) -> Origin {
        let mut origin = Origin::default();
        if module.dir == self.dirs[0] {
            origin.is_invented = self.inputs.invented.contains(name);
            origin.reads_default = !origin.is_invented && !self.inputs.given.contains(name);
            return origin;
        }
        // Only a remote module's own declaration differs between the sides.
        let declared = module.declared_as("variable", &[name]).last().filter(|_| module.is_installed());
        let setting = |name: &str| {
            let (file, block) = declared?;
            Some((self.scope(module, *file, block), block.body.value(name)?))
        };
        let refuses_null = setting("nullable").is_some_and(|(_, it)| it.kind == ExprKind::Bool(false));
        for (caller, file, call) in module.calls_to_it() {
            if !self.dirs.contains(&caller.dir) {
                continue;
            }
            match call.body.value(name).filter(|value| !(refuses_null && value.is_null())) {
                Some(value) => origin.append(&self.of_value(&self.scope(caller, file, call), value)),
                None if let Some((scope, default)) = setting("default") => {
                    origin.append(&self.of_value(&scope, default))
                }
                None => {}
            }
        }
        if let Some((scope, kind)) = setting("type") {
            let mut has_defaults = false;
            kind.walk(&mut |part| has_defaults |= part.is_call_to(&["optional"]) && part.children().len() > 1);
            if has_defaults {
                origin.spelling += &format!(" as {}", self.of(&scope, kind).spelling);
            }
        }
        origin
    }

    fn local(&self, module: Module<'a>, name: &str) -> Origin {
        match module.local(name) {
            Some((file, value)) => self.of_value(&Scope { module, file, variables: BTreeMap::new() }, value),
            None => Origin { may_be_unknown: true, ..Origin::default() },
        }
    }

    fn call(&self, module: Module<'a>, name: &str, output: Option<&str>) -> Origin {
        let Some(callee) = module.callee(name) else {
            let arguments = self.of_blocks(module, "module", &[name]);
            return Origin { spelling: String::new(), may_be_unknown: true, ..arguments };
        };
        let mut origin = Origin::default();
        for (file, block) in callee.declared("output") {
            if let Some(value) = block.body.value("value")
                && output.is_none_or(|output| block.labels == [output])
            {
                origin.append(&self.of_value(&self.scope(callee, file, block), value));
            }
        }
        origin
    }

    /// For a top-level block with its overrides.
    pub fn of_blocks(&self, module: Module<'a>, kind: &str, labels: &[&str]) -> Origin {
        let mut origin = Origin::default();
        for (file, block) in module.declared_as(kind, labels) {
            origin.append(&self.of_block(&self.scope(module, *file, block), block));
        }
        origin
    }

    /// An output of a resource is often its argument of that name.
    fn argument(&self, module: Module<'a>, labels: [&str; 2], name: &str) -> Origin {
        let mut origin = Origin::default();
        for (file, block) in module.declared_as("resource", &labels) {
            if let Some(value) = block.body.value(name) {
                origin.append(&self.of_value(&self.scope(module, *file, block), value));
            }
        }
        origin
    }
}

/// Which of several blocks a reference reads from, as in `.rule[1].name`. Rewrites add and drop `[0]`, so that is none.
pub fn inner_positions(steps: &[Step]) -> String {
    let end = steps.iter().rposition(|step| step.name().is_some()).unwrap_or_default();
    let positions = steps.get(3..end).unwrap_or_default().iter().filter_map(Step::position);
    positions.filter(|position| *position > 0).map(|position| format!("[{position}]")).collect()
}
