//! Children are started through regrade's own binary, which prepares the process and then becomes the child.
//! That keeps the preparation out of a forked, threaded process, where it would be unsafe.

#[cfg(target_os = "linux")]
mod linux;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

#[cfg(target_os = "linux")]
use linux as platform;

/// The first argument of such a start. It is no part of the command line that people use.
pub const MARKER: &str = "--launch-child";

#[derive(Serialize, Deserialize)]
pub enum Launch {
    /// Sees only these paths, and the network only if it is to, where the kernel can enforce that.
    Confined { readable: Vec<PathBuf>, writable: Vec<PathBuf>, network: Network, hides_sockets: bool },
    /// Starts only where `hides_sockets` works.
    TryHidingSockets,
    /// Does not run as root, can use this folder, and shuts down when regrade ends.
    Unprivileged { home: PathBuf },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Network {
    Open,
    Closed,
}

impl Launch {
    pub fn confined(regrade: &Path, readable: Vec<PathBuf>, writable: Vec<PathBuf>, network: Network) -> Self {
        let hides_sockets = network == Network::Closed && platform::should_hide_sockets(regrade);
        Self::Confined { readable, writable, network, hides_sockets }
    }

    /// A command with an empty environment, in a process group of its own.
    pub fn command(&self, regrade: &Path, program: &Path) -> Result<tokio::process::Command> {
        let mut command = tokio::process::Command::new(regrade);
        command.arg(MARKER).arg(serde_json::to_string(self)?).arg(program);
        command.env_clear().stdin(std::process::Stdio::null()).process_group(0);
        Ok(command)
    }
}

/// Takes the arguments after [`MARKER`], and returns only on failure.
pub fn become_child(mut arguments: impl Iterator<Item = OsString>) -> Result<()> {
    let launch: Launch = serde_json::from_slice(arguments.next().unwrap_or_default().as_encoded_bytes())?;
    let program = PathBuf::from(arguments.next().unwrap_or_default());
    if matches!(launch, Launch::Confined { .. }) {
        // Proofs take every core, and webhooks and pages should not wait for them. A host may forbid this.
        _ = rustix::process::nice(10);
    }
    platform::prepare(&launch, &program)?;
    Err(std::process::Command::new(&program).args(arguments).exec())
        .with_context(|| format!("cannot start {}", program.display()))
}

/// What this system lacks in order to confine a child.
pub use platform::missing_confinement;

/// Whether a child with no network is also kept from the system's Unix sockets.
pub use platform::keeps_from_sockets;

#[cfg(not(target_os = "linux"))]
mod platform {
    pub fn missing_confinement() -> Option<&'static str> {
        Some("Landlock")
    }

    pub fn should_hide_sockets(_: &std::path::Path) -> bool {
        false
    }

    pub fn keeps_from_sockets(_: &std::path::Path) -> bool {
        false
    }

    pub fn prepare(_: &super::Launch, _: &std::path::Path) -> anyhow::Result<()> {
        Ok(())
    }
}
