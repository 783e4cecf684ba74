//! Runs one command within limits, and leaves none of its children behind.

use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::Command;

const MAX_OUTPUT_BYTES: u64 = 256 << 20;

pub struct Output {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

/// Kills the process group however the run ends, a cancelled job included.
struct Group(Pid);

impl Drop for Group {
    fn drop(&mut self) {
        // It fails only when no process is left.
        _ = killpg(self.0, Signal::SIGKILL);
    }
}

/// `command` must lead a process group of its own.
pub async fn run(mut command: Command, timeout: Duration) -> Result<Output> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().context("it could not be started")?;
    let _group = Group(Pid::from_raw(child.id().context("it ended at once")?.try_into()?));
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("its output is not piped")?;
    let finished = async { tokio::try_join!(read(stdout), read(stderr), async { Ok(child.wait().await?) }) };
    let limit = || format!("it was stopped after {}", humantime_serde::re::humantime::format_duration(timeout));
    let (stdout, stderr, status) = tokio::time::timeout(timeout, finished).await.ok().with_context(limit)??;
    Ok(Output { succeeded: status.success(), stdout, stderr })
}

async fn read(pipe: impl AsyncRead + Unpin) -> Result<String> {
    let mut bytes = Vec::new();
    let length = pipe.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await?;
    ensure!((length as u64) < MAX_OUTPUT_BYTES, "it was stopped after {} MiB of output", MAX_OUTPUT_BYTES >> 20);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
