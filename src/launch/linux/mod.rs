//! Confinement on Linux: Landlock for files, `seccomp` for the network, and namespaces for `unix_sockets`.

mod seccomp;
mod unix_sockets;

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

use super::{Launch, Network};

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

pub fn keeps_from_sockets(regrade: &Path) -> bool {
    landlock_has(ABI::V9) || unix_sockets::can_hide(regrade)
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
    let is_closed = |dir: &&Path| fs::metadata(dir).is_ok_and(|metadata| metadata.permissions().mode() & 0o001 == 0);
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
