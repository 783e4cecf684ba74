"""One `regrade serve`, with a data folder of its own."""

import json
import signal
import subprocess
import urllib.request
from pathlib import Path
from typing import Any

from . import Rig
from .process import Usage, eventually, free_port, measured

ADMIN_TOKEN = "a-token-for-the-rig"


class Service:
    def __init__(self, rig: Rig, settings: str, environment: dict[str, str] | None = None) -> None:
        """`settings` go on from the `[server]` table. Nothing runs yet."""
        self.rig, self.home, self.port = rig, rig.folder("regrade"), free_port()
        self.url, self.data, self.log = f"http://127.0.0.1:{self.port}", self.home / "data", self.home / "log"
        self.environment = environment or rig.environment()
        self.configure(settings)
        self.command: list[str | Path] = [rig.regrade, "serve", "--config", self.home / "config.toml"]

    def configure(self, settings: str) -> None:
        server = f'listen = "127.0.0.1:{self.port}"\ndata_dir = "{self.data}"\nadmin_token = "{ADMIN_TOKEN}"'
        (self.home / "config.toml").write_text(f"[server]\n{server}\n{settings}\n")

    def once(self) -> Usage:
        return measured([*self.command, "--once"], self.environment)

    def start(self, *arguments: str) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen([*self.command, *arguments], env=self.environment, stdout=log, stderr=log)
        self.rig.cleanup.callback(self.stop)
        eventually("regrade", lambda: urllib.request.urlopen(f"{self.url}/healthz").status == 200)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        self.process.wait()

    def api(self, path: str) -> Any:
        request = urllib.request.Request(f"{self.url}/api/v1/{path}", None, {"Authorization": f"Bearer {ADMIN_TOKEN}"})
        return json.load(urllib.request.urlopen(request))
