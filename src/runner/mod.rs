//! The only code that starts terraform. Even `validate` runs a repository's code, so each run gets a scratch
//! folder, an empty environment, its own CLI configuration, limits on time and output, and a sandbox.

mod legacy;
mod process;
mod session;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use secrecy::SecretString;
use sha2::{Digest, Sha256};

pub use process::Output;
pub use session::Session;

use crate::codebase::{OPENTOFU_REGISTRY, TERRAFORM_REGISTRY};
use crate::launch;
use crate::registry::CliConfig;

pub struct Runner {
    settings: Settings,
    regrade: PathBuf,
    cli_config: String,
    mirrors: Vec<PathBuf>,
    plugin_cache: PathBuf,
}

pub struct Settings {
    /// Instead of `terraform` or `tofu` from `PATH`.
    pub program: Option<PathBuf>,
    /// For each command.
    pub timeout: Duration,
    pub allow_unconfined: bool,
}

/// What a plan may reach beyond the repository.
#[derive(Clone, Default)]
pub struct Access {
    pub env: BTreeMap<String, SecretString>,
    pub readable: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    is_opentofu: bool,
}

impl Runner {
    pub fn new(settings: Settings, config: &CliConfig, cache: &Path) -> Result<Self> {
        let cli_config = config.for_sandbox();
        Ok(Self {
            settings,
            regrade: std::env::current_exe()?,
            mirrors: config.folders().map(Path::to_owned).collect(),
            // Two mirrors may hold different builds of one version.
            plugin_cache: std::path::absolute(cache)?
                .join("providers")
                .join(&hex::encode(Sha256::digest(&cli_config))[..16]),
            cli_config,
        })
    }

    pub fn tool(&self, prefer_opentofu: bool) -> Result<Tool> {
        let names = if prefer_opentofu { ["tofu", "terraform"] } else { ["terraform", "tofu"] };
        let path = match &self.settings.program {
            Some(program) => {
                which::which(program).with_context(|| format!("{} is not a program", program.display()))?
            }
            None => names
                .iter()
                .find_map(|name| which::which(name).ok())
                .context("neither terraform nor tofu is on PATH")?,
        };
        let is_opentofu = path.file_name().is_some_and(|name| name.to_string_lossy().contains("tofu"));
        Ok(Tool { path: std::fs::canonicalize(path)?, is_opentofu })
    }

    pub fn check_sandbox(&self) -> Result<()> {
        ensure!(
            self.settings.allow_unconfined || launch::can_confine(),
            "this system has no Landlock to confine terraform; set `proof.allow_unconfined` to run it anyway"
        );
        Ok(())
    }
}

impl Access {
    pub fn is_empty(&self) -> bool {
        self.env.is_empty() && self.readable.is_empty()
    }
}

impl Tool {
    /// Where it looks for providers whose source names no host.
    pub fn registry(&self) -> &'static str {
        if self.is_opentofu { OPENTOFU_REGISTRY } else { TERRAFORM_REGISTRY }
    }
}
