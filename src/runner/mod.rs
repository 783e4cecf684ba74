//! The only code that starts terraform or a provider. Even `validate` runs a repository's code, so each run gets a scratch
//! folder, an empty environment, its own CLI configuration, limits on time and output, and a sandbox.
//! `tools` chooses the program, `allow_lists` says whether it may run, and a `session` runs it, through `process`.

mod allow_lists;
mod needs;
pub mod process;
mod session;
mod tools;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use secrecy::SecretString;
use tokio::sync::{Mutex, Semaphore, SemaphorePermit};

pub use allow_lists::Isolation;
pub use needs::{has_0_11_code, required_providers, test_callees};
pub use process::Output;
pub use session::{Locked, NETWORK_VARIABLES, Plugin, Session};
pub use tools::NO_TOOL_FOR_0_11;

use crate::cache::{Cache, Key};
use crate::codebase::{OPENTOFU_REGISTRY, Product, TERRAFORM_REGISTRY};
use crate::registry::{Allowed, Downloads, Registry};

/// Its clones share one limit on how many roots run at once.
#[derive(Clone)]
pub struct Runner {
    settings: Arc<Settings>,
    regrade: PathBuf,
    /// Two builds from source may have one version number.
    own_size: u64,
    pub registry: Registry,
    /// Of downloaded programs.
    cache: Cache,
    /// What each program said that it is, and when its file last changed.
    names: Arc<Mutex<BTreeMap<(PathBuf, SystemTime), String>>>,
    /// How many roots are proved at once.
    pub parallel: usize,
    /// One for each root that is being proved, whichever job it belongs to.
    turns: Arc<Semaphore>,
}

pub struct Settings {
    /// For every module, instead of the one that it asks for.
    pub program: Option<PathBuf>,
    /// For each command.
    pub timeout: Duration,
    /// How many roots are proved at once. The default is one for each core.
    pub parallel: Option<NonZeroUsize>,
    pub allow_unconfined: bool,
    pub allowed: Allowed,
    pub downloads: Downloads,
}

/// Environment variables for one command.
pub type Env = BTreeMap<String, String>;

/// What a plan may reach beyond the repository.
#[derive(Clone, Default)]
pub struct Access {
    pub env: BTreeMap<String, SecretString>,
    pub readable: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    product: Product,
}

impl Runner {
    pub fn new(settings: Settings, registry: Registry, cache: &Path) -> Result<Self> {
        let cache = std::path::absolute(cache)?;
        let wanted = settings.parallel.or(std::thread::available_parallelism().ok());
        let parallel = wanted.map_or(1, NonZeroUsize::get).min(Semaphore::MAX_PERMITS);
        Ok(Self {
            parallel,
            turns: Semaphore::new(parallel).into(),
            settings: settings.into(),
            regrade: std::env::current_exe()?,
            own_size: std::fs::metadata(std::env::current_exe()?)?.len(),
            registry,
            cache: Cache(cache.join("programs")),
            names: Arc::default(),
        })
    }

    /// The same, with its providers from `registry`.
    pub fn with_registry(&self, registry: Registry) -> Self {
        Self { registry, ..self.clone() }
    }

    /// For work that belongs to no module. Others get theirs from [`Self::tool_for`].
    pub fn tool(&self, prefer_opentofu: bool) -> Result<Tool> {
        let [first, second] = if prefer_opentofu { ["tofu", "terraform"] } else { ["terraform", "tofu"] };
        let path = match &self.settings.program {
            Some(program) => {
                which::which(program).with_context(|| format!("{} is not a program", program.display()))?
            }
            None => which::which(first)
                .or_else(|_| which::which(second))
                .ok()
                .context("neither terraform nor tofu is on PATH")?,
        };
        let is_opentofu = path.file_name().is_some_and(|name| name.to_string_lossy().contains("tofu"));
        let product = if is_opentofu { Product::OpenTofu } else { Product::Terraform };
        Ok(Tool { path: std::fs::canonicalize(path)?, product })
    }

    /// Waits until one more root may be proved. Turns are given in the order of asking.
    pub async fn take_turn(&self) -> Result<SemaphorePermit<'_>> {
        Ok(self.turns.acquire().await?)
    }

    /// What tells this regrade, the tool's build and the operator's sources from others, alike on every worker.
    pub fn identity(&self, tool: &Tool) -> Result<Key> {
        Ok(Key::default()
            .field("regrade", (env!("CARGO_PKG_VERSION"), self.own_size))
            .field("tool size", std::fs::metadata(&tool.path)?.len())
            .field("sources", self.registry.identity()))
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
        if self.product == Product::OpenTofu { OPENTOFU_REGISTRY } else { TERRAFORM_REGISTRY }
    }
}
