//! Children are started through regrade's own binary, which prepares the process and then becomes the child.
//! That keeps the preparation out of a forked, threaded process, where it would be unsafe.

#[cfg(target_os = "linux")]
mod seccomp;
#[cfg(target_os = "linux")]
mod unix_sockets;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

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

#[cfg(target_os = "linux")]
mod platform {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, chown};
    use std::path::{Path, PathBuf};

    use anyhow::{Context, Result, ensure};
    use landlock::{
        ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, Scope,
        path_beneath_rules,
    };
    use nix::sched::{CloneFlags, unshare};
    use nix::sys::{prctl, signal::Signal};
    use nix::unistd::{User, geteuid, setgid, setgroups, setuid};

    use super::{Launch, Network, seccomp, unix_sockets};

    pub fn missing_confinement() -> Option<&'static str> {
        if !landlock_has(ABI::V1) {
            Some("Landlock")
        } else if !seccomp::is_available() {
            Some("seccomp")
        } else {
            None
        }
    }

    pub fn should_hide_sockets(regrade: &Path) -> bool {
        !landlock_has(ABI::V9) && unix_sockets::can_hide(regrade)
    }

    fn landlock_has(rules: ABI) -> bool {
        let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        ruleset.handle_access(AccessFs::from_all(rules)).and_then(Ruleset::create).is_ok()
    }

    pub fn prepare(launch: &Launch, program: &Path) -> Result<()> {
        let on_parent_death = match launch {
            Launch::Confined { readable, writable, network, hides_sockets } => {
                // Landlock would forbid the mounts.
                if *hides_sockets {
                    unix_sockets::hide()?;
                }
                confine(readable, writable)?;
                if *network == Network::Closed {
                    seccomp::close_network()?;
                }
                Signal::SIGKILL
            }
            Launch::TryHidingSockets => unix_sockets::hide().map(|()| Signal::SIGKILL)?,
            Launch::Unprivileged { home } => leave_root(home, program).map(|()| Signal::SIGINT)?,
        };
        Ok(prctl::set_pdeathsig(on_parent_death)?)
    }

    /// Older kernels enforce the part of these rules that they know.
    fn confine(readable: &[PathBuf], writable: &[PathBuf]) -> Result<()> {
        const RULES: ABI = ABI::V9;
        let status = Ruleset::default()
            .handle_access(AccessFs::from_all(RULES))?
            .scope(Scope::from_all(RULES))?
            .create()?
            .add_rules(path_beneath_rules(readable, AccessFs::from_read(RULES)))?
            .add_rules(path_beneath_rules(
                writable,
                AccessFs::from_all(RULES) & !(AccessFs::MakeChar | AccessFs::MakeBlock),
            ))?
            .restrict_self()?;
        ensure!(status.ruleset != RulesetStatus::NotEnforced || !landlock_has(ABI::V1), "the sandbox was not enforced");
        Ok(())
    }

    fn leave_root(home: &Path, program: &Path) -> Result<()> {
        if !geteuid().is_root() {
            return Ok(());
        }
        let nobody = User::from_name("nobody")?.context("there is no user `nobody` to run Postgres as")?;
        let is_closed =
            |dir: &&Path| fs::metadata(dir).is_ok_and(|metadata| metadata.permissions().mode() & 0o001 == 0);
        let program = fs::canonicalize(program)?;
        let closed = [home, &program].into_iter().flat_map(|path| path.ancestors().skip(1)).find(is_closed);
        let Some(closed) = closed else {
            chown(home, Some(nobody.uid.as_raw()), Some(nobody.gid.as_raw()))?;
            setgroups(&[])?;
            setgid(nobody.gid)?;
            return Ok(setuid(nobody.uid)?);
        };
        // In a user namespace the process is `nobody` to itself, and still the owner of root's folders.
        let mapped = unshare(CloneFlags::CLONE_NEWUSER).map_err(std::io::Error::from).and_then(|()| {
            fs::write("/proc/self/setgroups", "deny")?;
            fs::write("/proc/self/uid_map", format!("{} 0 1", nobody.uid))?;
            fs::write("/proc/self/gid_map", format!("{} 0 1", nobody.gid))
        });
        mapped.with_context(|| {
            format!(
                "Postgres refuses root, and `nobody` cannot enter {}; run as another user, or use a folder outside it",
                closed.display()
            )
        })
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub fn missing_confinement() -> Option<&'static str> {
        Some("Landlock")
    }

    pub fn should_hide_sockets(_: &std::path::Path) -> bool {
        false
    }

    pub fn prepare(_: &super::Launch, _: &std::path::Path) -> anyhow::Result<()> {
        Ok(())
    }
}
