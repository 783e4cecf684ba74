"""A real Gitea, with the organisation `acme` and two of its owners: `bot` and `person`."""

import json
import shutil
import subprocess
import urllib.error
import urllib.request
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import Rig, write_files
from .process import eventually, free_port, output_of

WEBHOOK_SECRET = "a-secret-for-the-rig"

SETTINGS = """I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[repository]
ROOT = {home}/repositories
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
MODE = file
ROOT_PATH = {home}
logger.router.MODE =
logger.access.MODE = requests
ACCESS_LOG_TEMPLATE = {{{{.Ctx.Req.Method}}}} {{{{.Ctx.Req.URL.RequestURI}}}} {{{{.ResponseWriter.Status}}}}
[log.requests]
MODE = file
FILE_NAME = requests.log
FLAGS = none
LOG_ROTATE = false
"""


class Gitea:
    def __init__(self, rig: Rig) -> None:
        self.rig, self.home, port = rig, rig.folder("gitea"), free_port()
        self.url = f"http://127.0.0.1:{port}"
        (self.home / "app.ini").write_text(SETTINGS.format(port=port, home=self.home))
        self.environment = rig.environment(HOME=str(self.home), GITEA_I_AM_BEING_UNSAFE_RUNNING_AS_ROOT="true")
        self.command = [f"{rig.tools}/bin/gitea", f"--work-path={self.home}", f"--config={self.home}/app.ini"]
        self._administer("migrate")
        self.tokens = {user: self._add_user(user) for user in ("person", "bot")}
        self.start()
        rig.cleanup.callback(self.stop)
        self.api("POST", "orgs", {"username": "acme"})
        self.api("PUT", f"teams/{self.api('GET', 'orgs/acme/teams')[0]['id']}/members/bot")

    def start(self) -> None:
        with (self.home / "output.log").open("a") as log:
            self.process = subprocess.Popen([*self.command, "web"], env=self.environment, stdout=log, stderr=log)
        eventually("Gitea", lambda: urllib.request.urlopen(f"{self.url}/api/healthz").read())

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def api(self, method: str, path: str, body: object = None) -> Any:
        """As `person`."""
        headers = {"Authorization": f"token {self.tokens['person']}", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        try:
            answer = urllib.request.urlopen(
                urllib.request.Request(f"{self.url}/api/v1/{path}", data, headers, method=method)
            )
        except urllib.error.HTTPError as error:
            error.add_note(f"{method} {path}: {error.read().decode()}")
            raise
        return json.loads(answer.read() or "null")

    def create(self, names: Iterable[str], files: dict[str, str]) -> None:
        """Private repositories with these files on `main`. Adopting them from disk is much quicker than pushing."""
        seed = self.rig.folder("seed")
        self._git(seed, "init", "--initial-branch=main", "--template=")
        self._commit(seed, files)
        self._git(seed, "config", "core.bare", "true")
        for name in names:
            shutil.copytree(seed / ".git", self.on_disk(name))
            self.api("POST", f"admin/unadopted/acme/{name}")

    def push(self, name: str, files: dict[str, str]) -> None:
        """A commit on `main`, by `person`."""
        clone = self.rig.folder("clone")
        self._git(clone, "clone", f"{self.url}/acme/{name}.git".replace("//", f"//x:{self.tokens['person']}@"), ".")
        self._commit(clone, files)
        self._git(clone, "push")

    def on_disk(self, name: str) -> Path:
        return self.home / "repositories/acme" / f"{name}.git"

    def file(self, name: str, branch: str, path: str) -> str:
        return self._git(self.on_disk(name), "show", f"{branch}:{path}")

    def pulls(self, name: str) -> list[Any]:
        """Open and closed, up to 50."""
        return list(self.api("GET", f"repos/acme/{name}/pulls?state=all&limit=50"))

    def comment(self, name: str, number: int, text: str) -> None:
        self.api("POST", f"repos/acme/{name}/issues/{number}/comments", {"body": text})

    def comments(self, name: str, number: int) -> list[Any]:
        return list(self.api("GET", f"repos/acme/{name}/issues/{number}/comments"))

    def requests(self) -> list[str]:
        """`METHOD PATH STATUS` of all so far, without those that Gitea's own hooks make."""
        return [line for line in (self.home / "requests.log").read_text().splitlines() if "/api/internal" not in line]

    def forge_table(self, repositories: str = "acme/*", url: str | None = None) -> str:
        """For regrade's configuration. Its webhook is `/webhooks/gitea`."""
        return f"""[[forge]]
name = "gitea"
kind = "gitea"
url = "{url or self.url}"
token = "{self.tokens["bot"]}"
webhook_secret = "{WEBHOOK_SECRET}"
repositories = ["{repositories}"]
write_interval = "0s"

[limits]
open = 100000
hourly = 100000
"""

    def _administer(self, arguments: str) -> str:
        return output_of([*self.command, *arguments.split()], self.environment)

    def _add_user(self, user: str) -> str:
        account = f"--username {user} --email {user}@regrade.invalid --random-password --must-change-password=false"
        self._administer(f"admin user create {account}" + (" --admin" if user == "person" else ""))
        return self._administer(f"admin user generate-access-token -u {user} --scopes all --raw").splitlines()[-1]

    def _git(self, folder: Path, *arguments: str) -> str:
        author = ["-c", "user.name=person", "-c", "user.email=person@regrade.invalid"]
        return output_of(["git", "-C", folder, *author, *arguments], self.rig.environment())

    def _commit(self, folder: Path, files: dict[str, str]) -> None:
        write_files(folder, files)
        self._git(folder, "add", "--all")
        self._git(folder, "commit", "--message=Change the infrastructure")
