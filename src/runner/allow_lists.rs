//! Checks a module against the operator's limits, before terraform sees it.

use anyhow::{Result, bail};

use super::Runner;
use super::needs::{has_0_11_code, test_callees};
use crate::codebase::{Address, Module, is_json};
use crate::finding::code;
use crate::launch;
use crate::registry::{FetchError, refused};

pub enum Isolation {
    Whole,
    /// Those of the system that have a path, such as Docker's.
    ReachesSockets,
    /// Such as "Landlock".
    Lacks(&'static str),
}

impl Runner {
    pub fn check_sandbox(&self) -> Result<()> {
        if let Some(missing) = launch::missing_confinement()
            && !self.settings.allow_unconfined
        {
            bail!(refused(format!(
                "this system has no {missing} to confine terraform; set `proof.allow_unconfined` to run it anyway"
            )));
        }
        Ok(())
    }

    /// What a command with no network may still reach. A test applies code, so this decides which tests are run.
    pub fn isolation(&self) -> Isolation {
        match launch::missing_confinement() {
            Some(missing) => Isolation::Lacks(missing),
            None if launch::keeps_from_sockets(&self.regrade) => Isolation::Whole,
            None => Isolation::ReachesSockets,
        }
    }

    /// A provider is a program. Where it cannot be confined, it runs only if the operator has named it.
    pub(super) fn check_provider(&self, provider: &Address) -> Result<()> {
        self.settings.allowed.check_provider(provider)?;
        if let Some(missing) = launch::missing_confinement()
            && !self.settings.allowed.names_provider(provider)
        {
            bail!(refused(format!(
                "this system has no {missing} to confine the provider {}; if you trust it, allow it with \
                 `--allow-provider`, or for the service in `allow.providers`",
                code(provider)
            )));
        }
        Ok(())
    }

    pub(super) fn check_allowed(&self, root: Module) -> Result<()> {
        self.check_sandbox()?;
        let (allowed, remote) = (&self.settings.allowed, root.remote_modules());
        let local = root.tree_providers();
        // 0.11 names no publisher, so its providers are judged by where they are found.
        let is_0_11 = has_0_11_code(root);
        for provider in local.iter().chain(remote.providers()) {
            if !is_0_11 && !provider.is_builtin() {
                self.check_provider(provider)?;
            }
        }
        if let Some(missing) = launch::missing_confinement()
            && may_run_a_command(root)
        {
            bail!(refused(format!(
                "it has an `encryption` block or an unreadable file, and so may run a command that this system has no {missing} to confine"
            )));
        }
        if !allowed.limits_modules() {
            return Ok(());
        }
        // Terraform would fetch whatever regrade has not seen.
        const UNCHECKED: &str = "its modules cannot be held against `allow.modules`";
        if let Some(gap) = remote.gaps.first() {
            let reason = format!("it calls a module that may not or cannot be fetched: {gap}");
            bail!(if gap.is_transient { FetchError::Unavailable(reason) } else { refused(reason) });
        }
        if let Some(module) = root.tree().into_iter().find(|module| !module.is_fully_read()) {
            bail!("{UNCHECKED}: a file in {} cannot be read", code(module.dir));
        }
        for (path, callee) in test_callees(root) {
            if callee.is_none_or(|callee| !callee.remote_modules().gaps.is_empty()) {
                bail!("{UNCHECKED}: the test {} may call one that was not read", code(path));
            }
        }
        Ok(())
    }
}

/// OpenTofu's `external` key provider and method start a program without any provider.
fn may_run_a_command(root: Module) -> bool {
    let may_run_one = |module: Module| {
        let mut encryption = module.blocks("terraform").flat_map(|(_, block)| block.body.blocks_of("encryption"));
        encryption.any(|it| it.body.blocks().any(|part| part.label(0) == Some("external")))
            || module.outline.unread.iter().any(|(path, text)| is_json(path) && text.contains("encryption"))
            || !module.is_fully_read()
    };
    [root].into_iter().chain(root.unit_source()).any(may_run_one)
}
