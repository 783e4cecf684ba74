"""What must hold at the end. Each check returns its complaints, and has a fault planted to show that it can fail."""

import os
import subprocess
import urllib.request
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from json import dumps
from pathlib import Path

from rig.gitea import Gitea
from rig.service import Service

from .estate import Command, Repository


@dataclass(frozen=True)
class Child:
    """A terraform or a provider."""

    pid: int
    program: str
    temporary: Path | None


def children(service: Service) -> list[Child]:
    """Whatever works in one of the service's scratch folders, whoever its parent now is."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(process / "cwd").startswith(f"{service.home}/"):
                variables = (process / "environ").read_text().split("\0")
                temporary = next((Path(each[7:]) for each in variables if each.startswith("TMPDIR=")), None)
                found.append(Child(int(process.name), Path(os.readlink(process / "exe")).name, temporary))
        except OSError:
            pass
    return found


@dataclass
class Outcome:
    gitea: Gitea
    repositories: list[Repository]
    services: list[Service]
    # What outlived a kill, and the folders in /tmp that the killed had in use.
    survivors: list[Child] = field(default_factory=list)
    abandoned: set[Path] = field(default_factory=set)

    def said(self, repository: Repository) -> list[str]:
        comments = self.gitea.api("GET", f"repos/acme/{repository.name}/issues/comments?limit=50")
        return [comment["body"] for comment in comments if comment["user"]["login"] == "bot"]

    def replies(self, repository: Repository, command: Command) -> list[str]:
        return [body for body in self.said(repository) if body.startswith(f"<!-- regrade: reply to {command.id} -->")]

    def pull_requests(self) -> list[str]:
        complaints = []
        for repository in self.repositories:
            pulls = self.gitea.pulls(repository.name)
            found = sorted(pull["head"]["ref"] for pull in pulls if pull["state"] == "open")
            # It may have been opened before it was ignored.
            if found != repository.branches() or len(pulls) - len(found) > (repository.kind == "ignored"):
                complaints.append(f"{repository.name} ({repository.kind}) has {len(pulls)}, of which open: {found}")
            unproved = [pull for pull in pulls if pull["draft"] or not pull["body"].startswith("**Valid")]
            complaints += [f"{repository.name}: not proved: {pull['body'][:300]}" for pull in unproved]
        return complaints

    def doubled_comments(self) -> list[str]:
        return [
            f"{repository.name} has {count} of {marker}"
            for repository in self.repositories
            for marker, count in Counter(body.splitlines()[0] for body in self.said(repository)).items()
            if count > 1
        ]

    def answers(self) -> list[str]:
        return [
            f"{repository.name}: `{command.text}` has {count} replies"
            for repository in self.repositories
            for command in repository.commands
            if (count := len(self.replies(repository, command))) != 1
        ]

    def orphans(self) -> list[str]:
        left = {*self.survivors, *(child for service in self.services for child in children(service))}
        return [f"{child.program}, process {child.pid}" for child in left]

    def scratch_folders(self) -> list[str]:
        patterns = ("tmp/*", "data/cache/providers/regrade-*")
        own = {path for service in self.services for pattern in patterns for path in service.home.glob(pattern)}
        return [str(path) for path in own | self.abandoned if path.exists()]

    def checks(self) -> dict[str, Callable[[], list[str]]]:
        return {
            "each repository has exactly its pull requests, proved": self.pull_requests,
            "no comment is doubled": self.doubled_comments,
            "each command is answered once": self.answers,
            "no terraform or provider is orphaned": self.orphans,
            "no scratch folder is left": self.scratch_folders,
        }

    def blind_checks(self) -> list[str]:
        """Plants one fault of each kind while regrade is stopped, and names the checks that still pass."""
        victim = next(each for each in self.repositories if each.kind == "asked")
        route = f"repos/acme/{victim.name}"
        self.gitea.api("POST", f"{route}/branches", {"new_branch_name": "twin", "old_ref_name": victim.branches()[0]})
        self.gitea.api("POST", f"{route}/pulls", {"title": "Twin", "head": "twin", "base": "main", "body": "**Valid"})
        as_bot = {"Authorization": f"token {self.gitea.tokens['bot']}", "Content-Type": "application/json"}
        url, body = f"{self.gitea.url}/api/v1/{route}/issues/{victim.issue}/comments", {"body": "<!-- regrade: x -->"}
        for _ in range(2):
            urllib.request.urlopen(urllib.request.Request(url, dumps(body).encode(), as_bot)).read()
        victim.command(self.gitea, "/regrade help")
        folder = self.services[0].home / "tmp/planted"
        folder.mkdir()
        with subprocess.Popen(["cat"], cwd=folder, stdin=subprocess.PIPE):
            planted = Outcome(self.gitea, [victim], self.services)
            return [name for name, check in planted.checks().items() if not check()]
