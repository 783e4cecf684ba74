//! What a root needs in order to run, with the modules that it calls.

use std::collections::BTreeMap;

use crate::codebase::{Address, Constraint, Module, is_json, run_target};

pub fn has_0_11_code(root: Module) -> bool {
    root.tree().iter().any(|module| module.is_0_11())
}

/// Without Terraform's built-in one.
pub fn required_providers(root: Module) -> BTreeMap<Address, Constraint> {
    let (local, remote) = (root.tree_providers(), root.remote_modules());
    let providers = local.iter().chain(remote.providers()).filter(|provider| !provider.is_builtin());
    let constraint =
        |provider: &Address| [root.tree_constraint(provider), remote.constraint(provider)].iter().collect();
    providers.map(|provider| (provider.clone(), constraint(provider))).collect()
}

/// Each `run` that has a `module` block, by its file, in the tests that `init` reads. `None` stands for a module that is
/// remote or was not read, and for a test that does not parse.
pub fn test_callees<'a>(root: Module<'a>) -> Vec<(&'a str, Option<Module<'a>>)> {
    let mut callees = Vec::new();
    for module in [root].into_iter().chain(root.unit_source()) {
        callees.extend(module.outline.unread.keys().filter(|path| !is_json(path)).map(|path| (path.as_str(), None)));
        for (file, _) in module.own_tests().filter(|(_, test)| test.directory().is_none()) {
            for run in file.document.body.blocks_of("run").filter(|run| run.body.has("module")) {
                callees.push((file.path, run_target(module.dir, run).and_then(|dir| root.codebase.module(&dir))));
            }
        }
    }
    callees
}
