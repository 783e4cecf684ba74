"""Starts programs, and counts what they use."""

import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Usage:
    # Seconds, user and system, with every child that was waited for.
    cpu: float
    wall: float
    # The peak resident memory of the largest of those processes.
    mebibytes: float
    output: str
    log: str


def measured(command: Sequence[str | Path], environment: dict[str, str], statuses: Collection[int] = (0,)) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        peak, output, log = (Path(folder, name) for name in ("peak", "output", "log"))
        started = time.monotonic()
        # A child's peak memory starts at its parent's, so a small program must stand between it and Python.
        with output.open("w") as stdout, log.open("w") as stderr:
            process = subprocess.Popen(
                ["time", "-q", "-f", "%M", "-o", peak, *command], env=environment, stdout=stdout, stderr=stderr
            )
        _, status, used = os.wait4(process.pid, 0)
        wall = time.monotonic() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise RuntimeError(f"{command[0]} exited with {process.returncode}:\n{log.read_text()[-4000:]}")
        kibibytes = int(peak.read_text())
        return Usage(used.ru_utime + used.ru_stime, wall, kibibytes / 1024, output.read_text(), log.read_text())


def output_of(command: Sequence[str | Path], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}:\n{done.stderr[-4000:]}")
    return done.stdout.strip()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


def eventually(what: str, probe: Callable[[], T | None], patience: float = 180) -> T:
    """The probe's first true result. A server that is not up yet counts as a false one."""
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        try:
            if result := probe():
                return result
        except OSError:
            pass
        time.sleep(0.2)
    raise TimeoutError(f"gave up waiting for {what} after {patience:.0f} s")
