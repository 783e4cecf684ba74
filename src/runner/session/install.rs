//! Downloads first, checks, and only then lets terraform install. Its `init` has no network, and its one source of
//! providers is a mirror that holds what was checked for this session.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use semver::Version;

use super::Session;
use crate::codebase::{Address, Constraint};
use crate::launch::Network;
use crate::registry::{FetchError, LockedHashes, own_platform};
use crate::runner::{Env, Output, Tool};

pub(super) const INIT: [&str; 4] = ["init", "-backend=false", "-input=false", "-no-color"];
/// Terraform asks for the code's providers before those of the state.
const MAX_ROUNDS: usize = 3;

impl Session<'_> {
    /// Installs modules and providers, without the backend. Once it has succeeded, it does nothing.
    pub async fn install(&self, tool: &Tool, module: &str) -> Result<Output> {
        if self.is_installed.get().is_some() {
            return Ok(Output { succeeded: true, stdout: String::new(), stderr: String::new() });
        }
        let output = if self.is_0_12(tool).await? {
            self.install_for_0_12(tool, module).await?
        } else {
            self.install_from_mirror(tool, module).await?
        };
        if output.succeeded {
            _ = self.is_installed.set(());
        }
        Ok(output)
    }

    /// After `install`, adds what the tests in another folder than the default one need. `flag` names that folder.
    pub async fn install_for_tests(&self, tool: &Tool, module: &str, flag: &str) -> Result<Output> {
        self.init(tool, module, &[&INIT[..], &[flag]].concat(), Network::Closed, &Env::new()).await
    }

    async fn install_from_mirror(&self, tool: &Tool, module: &str) -> Result<Output> {
        if self.prepared.has_unread_modules
            && let Some(failure) = self.get_modules(tool, module).await?
        {
            return Ok(failure);
        }
        for (provider, constraint) in &self.prepared.providers {
            match self.provide(tool, provider, constraint).await {
                // If terraform does need it, it will ask.
                Err(error) if FetchError::is_missing(&error) => {}
                provided => _ = provided?,
            }
        }
        self.init(tool, module, &INIT, Network::Closed, &Env::new()).await
    }

    /// Has terraform fetch the modules that regrade has not. That starts no provider, and none has run before it.
    pub(super) async fn get_modules(&self, tool: &Tool, module: &str) -> Result<Option<Output>> {
        let output = self.start(tool, module, &["get", "-no-color"], Network::Open, &Env::new()).await?;
        if output.succeeded {
            return Ok(None);
        }
        let gaps = &self.prepared.gaps;
        if let Some(gap) = gaps.iter().find(|gap| gap.is_transient) {
            bail!(FetchError::Unavailable(format!("a module cannot be fetched: {gap}")));
        } else if let Some(gap) = gaps.first() {
            bail!(FetchError::Refused(format!("neither regrade nor terraform can fetch a module: {gap}")));
        } else if output.stderr.to_lowercase().contains("download") && FetchError::mentions_outage(&output.stderr) {
            let said = self.redact(output.stderr.trim());
            bail!(FetchError::Unavailable(format!("a module cannot be fetched: {said}")));
        }
        Ok(Some(output))
    }

    /// Runs an `init`, and again once the providers that it missed are in the mirror: a test, a state or a module that regrade has
    /// not read may need more providers.
    pub(super) async fn init(
        &self,
        tool: &Tool,
        module: &str,
        args: &[&str],
        network: Network,
        env: &Env,
    ) -> Result<Output> {
        for _ in 0..MAX_ROUNDS {
            let (output, mut has_more) = (self.start(tool, module, args, network, env).await?, false);
            if !output.succeeded {
                for (provider, constraint) in output.stdout.lines().filter_map(asked_for) {
                    has_more |= self.provide(tool, &provider, &constraint).await?;
                }
            }
            if !has_more {
                return Ok(output);
            }
        }
        self.start(tool, module, args, network, env).await
    }

    /// Puts the locked release into the session's mirror, or else the newest that fits. Returns whether that is new.
    pub(super) async fn provide(&self, tool: &Tool, provider: &Address, constraint: &Constraint) -> Result<bool> {
        if provider.is_builtin() {
            return Ok(false);
        }
        self.runner.check_provider(provider)?;
        let (registry, address) = (&self.runner.registry, provider.on(tool.registry()));
        let locked = self.prepared.locked.get(provider);
        let version = match locked {
            Some(locked) => locked.version.clone(),
            None => {
                let releases = registry.releases(&address).await.with_context(|| address.clone())?.versions;
                let unfit = || FetchError::Missing(format!("{provider} has no release that fits `{constraint}`"));
                releases.into_iter().rfind(|release| constraint.allows(release)).ok_or_else(unfit)?
            }
        };
        if self.mirror_dir(&address, &version).exists() {
            return Ok(false);
        }
        let hashes =
            LockedHashes { hashes: locked.map_or(&[], |locked| &locked.hashes), is_strict: !self.access.is_empty() };
        // The two public registries have different builds, and either tool may run the other's lock file.
        let origin = provider.on(locked.map_or(tool.registry(), |locked| &locked.host));
        let package = match registry.package(&origin, &version, hashes).await {
            Err(error) if origin != address && FetchError::is_missing(&error) => {
                registry.package(&address, &version, hashes).await?
            }
            package => package?,
        };
        self.add_to_mirror(&address, &version, &package.folder)?;
        self.keep(package);
        Ok(true)
    }

    pub(super) fn mirror_dir(&self, address: &str, version: &Version) -> PathBuf {
        self.mirror().join(address).join(version.to_string()).join(own_platform())
    }

    pub(super) fn add_to_mirror(&self, address: &str, version: &Version, package: &Path) -> Result<()> {
        let dir = self.mirror_dir(address, version);
        fs::create_dir_all(dir.parent().context("a package has no folder")?)?;
        Ok(std::os::unix::fs::symlink(package, dir)?)
    }

    /// In a module itself, terraform would first want its backend. So it is asked in an empty one beside the code.
    pub async fn schemas_of(&self, tool: &Tool, releases: &[(Address, Version)]) -> Result<Output> {
        let mut entries = String::new();
        for (index, (provider, version)) in releases.iter().enumerate() {
            self.provide(tool, provider, &version.to_string().parse()?).await?;
            entries += &format!("p{index} = {{ source = \"{provider}\", version = \"{version}\" }}\n");
        }
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        fs::write(folder.path().join("main.tf"), format!("terraform {{\nrequired_providers {{\n{entries}}}\n}}\n"))?;
        let module = folder.path().to_string_lossy();
        let installed = self.run(tool, &module, &INIT).await?;
        if installed.succeeded {
            self.run(tool, &module, &["providers", "schema", "-json"]).await
        } else {
            Ok(installed)
        }
    }
}

/// From a line in which `init` says what it looks for.
fn asked_for(line: &str) -> Option<(Address, Constraint)> {
    let starts = ["- Finding latest version of ", "- Finding ", "- Reusing previous version of "];
    let rest = starts.iter().find_map(|start| line.strip_prefix(start))?;
    let provider = rest.split(' ').next()?.trim_end_matches('.').parse().ok()?;
    Some((provider, rest.split('"').nth(1).unwrap_or_default().parse().ok()?))
}
