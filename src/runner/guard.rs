//! Holds a module against the operator's limits, before terraform sees it.

use anyhow::{Context, Result, bail};

use super::Runner;
use crate::codebase::{Codebase, Module, is_json, is_local};
use crate::finding::code;
use crate::hcl::Document;

impl Runner {
    pub(super) fn check_allowed(&self, top: Module) -> Result<()> {
        let (allowed, remote) = (&self.settings.allowed, top.remote_modules());
        let local = Codebase::providers(top.tree().into_iter());
        local.iter().chain(remote.providers()).try_for_each(|provider| allowed.check_provider(provider))?;
        if !allowed.limits_modules() {
            return Ok(());
        }
        // Terraform would fetch whatever regrade has not seen.
        const UNCHECKED: &str = "its modules cannot be held against `allow.modules`";
        if let Some(gap) = remote.gaps.first() {
            bail!("it calls a module that may not or cannot be fetched: {gap}");
        }
        if let Some(module) = top.tree().into_iter().find(|module| !module.is_fully_read()) {
            bail!("{UNCHECKED}: a file in {} cannot be read", code(module.dir));
        }
        let tests = [top].into_iter().chain(top.unit_source()).flat_map(|module| &module.outline.unread);
        for (path, text) in tests.filter(|(path, _)| !is_json(path)) {
            let test = Document::parse(text).with_context(|| format!("{UNCHECKED}: {}", code(path)))?;
            for call in test.body.blocks_of("run").flat_map(|run| run.body.blocks_of("module")) {
                let dir = call.body.text("source").filter(|source| is_local(source));
                let callee =
                    dir.and_then(|dir| top.codebase.module(path_clean::clean(format!("{}/{dir}", top.dir)).to_str()?));
                if callee.is_none_or(|callee| !callee.remote_modules().gaps.is_empty()) {
                    bail!("{UNCHECKED}: the test {} calls one that was not read", code(path));
                }
            }
        }
        Ok(())
    }
}
