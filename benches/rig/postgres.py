"""A real Postgres with its default settings, for several processes to share."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

from . import Rig
from .process import eventually, free_port, output_of


class Postgres:
    def __init__(self, rig: Rig) -> None:
        self.home, self.port = rig.folder("postgres"), free_port()
        self.url = f"postgres://regrade@127.0.0.1:{self.port}/postgres"
        initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        self.programs = Path(initdb).resolve().parent
        # Postgres refuses to run as root.
        self.user = "nobody" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(self.home, self.user)
        if self._spawn("initdb", "--username=regrade", "--auth=trust", "--encoding=UTF8", "--locale=C").wait() != 0:
            raise RuntimeError(f"initdb failed; see {self.home}/log")
        self.start()
        rig.cleanup.callback(self.stop)

    def start(self) -> None:
        self.process = self._spawn("postgres", "-p", str(self.port), "-h", "127.0.0.1", "-k", "")
        ready = [f"{self.programs}/pg_isready", "--quiet", "--dbname", self.url]
        eventually("Postgres", lambda: subprocess.run(ready, check=False).returncode == 0)

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        """SIGQUIT is as a crash: the next start recovers from the log."""
        self.process.send_signal(how)
        self.process.wait()

    def query(self, sql: str) -> str:
        """A line for each row, with `|` between columns."""
        return output_of([self.programs / "psql", "-XAt", "--dbname", self.url, "--command", sql])

    def _spawn(self, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        with (self.home / "log").open("a") as log:
            command = [f"{self.programs}/{program}", "-D", f"{self.home}/data", *arguments]
            return subprocess.Popen(command, user=self.user, cwd="/", stdout=log, stderr=log)
