"""regrade and Renovate on the same repositories and the same registry: up to open pull requests, and then again."""

import json
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rig import Rig, Row
from rig.gitea import Gitea
from rig.process import Usage, measured
from rig.registry import Registry
from rig.service import Service

SIZES = [int(size) for size in os.environ.get("REGRADE_BENCH_FLEETS", "10 100").split()]
OLD, NEW, RANDOM = "5.100.0", "6.46.0", "3.9.0"
LOCK_FILE = ".terraform.lock.hcl"

CODE = {
    "versions.tf": """terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 5.100"
    }
    random = {
      source  = "hashicorp/random"
      version = "~> 3.9"
    }
  }
}
""",
    "main.tf": """resource "random_pet" "site" {
  length = 2
}

resource "aws_s3_bucket" "assets" {
  bucket = "assets-${random_pet.site.id}"
}

# aws 6 has `domain` in the place of `vpc`.
resource "aws_eip" "gateway" {
  vpc = true
}
""",
}


@dataclass(frozen=True)
class Pass:
    """One tool's one run over a fleet."""

    used: Usage
    requests: list[str]


class Arena:
    def __init__(self, rig: Rig) -> None:
        filler = rig.folder("filler") / "provider"
        filler.write_bytes(os.urandom(64 * 1024))
        self.rig, self.gitea = rig, Gitea(rig)
        self.registry = Registry(rig, {"aws": {OLD: filler, NEW: filler}, "random": {RANDOM: filler}})
        locked = self._lock_entry("aws", OLD, "~> 5.100") + "\n" + self._lock_entry("random", RANDOM, "~> 3.9")
        self.files = {**CODE, LOCK_FILE: locked}

    def run(self, tool: str, size: int) -> tuple[Pass, Pass]:
        """From empty caches, and then again with what that left."""
        names = [f"{tool}-{size}-{number}" for number in range(size)]
        self.gitea.create(names, self.files)
        start = self._regrade(size) if tool == "regrade" else self._renovate(names)
        first = self._watched(start)
        again = self._watched(start)
        for name in names:
            self._check(name, is_rewritten=tool == "regrade")
        return first, again

    def _regrade(self, size: int) -> Callable[[], Usage]:
        environment = self.rig.environment(TF_CLI_CONFIG_FILE=str(self.registry.cli_configuration()))
        unproved = '[proof]\nlevel = "none"'
        service = Service(self.rig, self.gitea.forge_table("acme/none") + unproved, environment)
        # A run with nothing to do creates the private Postgres, which is part of installing it.
        self.setup = service.once()
        service.configure(self.gitea.forge_table(f"acme/regrade-{size}-*") + unproved)
        return service.once

    def _renovate(self, names: list[str]) -> Callable[[], Usage]:
        home = self.rig.folder("renovate")
        settings = {
            "platform": "gitea",
            "endpoint": f"{self.gitea.url}/api/v1",
            "token": self.gitea.tokens["bot"],
            "repositories": [f"acme/{name}" for name in names],
            "baseDir": str(home),
            "gitAuthor": "bot <bot@regrade.invalid>",
            "onboarding": False,
            "requireConfig": "optional",
            "extends": ["config:recommended"],
            "enabledManagers": ["terraform"],
            "fetchChangeLogs": "off",
            "hostRules": [{"matchHost": "127.0.0.1", "allowInternal": True}],
            "packageRules": [{"matchDatasources": ["terraform-provider"], "registryUrls": [self.registry.url]}],
        }
        (home / "config.json").write_text(json.dumps(settings))
        environment = self.rig.environment(RENOVATE_CONFIG_FILE=f"{home}/config.json", RENOVATE_X_IGNORE_RE2="true")
        return lambda: measured(["renovate"], environment)

    def _watched(self, start: Callable[[], Usage]) -> Pass:
        # Gitea finishes some work, and writes its log, after it has answered.
        time.sleep(3)
        seen = len(self.gitea.requests())
        used = start()
        time.sleep(1)
        return Pass(used, self.gitea.requests()[seen:])

    def _check(self, name: str, is_rewritten: bool) -> None:
        """A tool that did less than the job must not count as cheap."""
        branches = [pull["head"]["ref"] for pull in self.gitea.pulls(name) if pull["state"] == "open"]
        if len(branches) != 1:
            raise RuntimeError(f"{name} should have one open pull request, and has {branches}")
        expected = [("versions.tf", '"~> 6.'), (LOCK_FILE, NEW), (LOCK_FILE, self.registry.lock_hashes("aws", NEW)[0])]
        for path, text in expected + [("main.tf", 'domain = "vpc"')] * is_rewritten:
            if text not in self.gitea.file(name, branches[0], path):
                raise RuntimeError(f"{path} on {branches[0]} of {name} lacks {text}")

    def _lock_entry(self, name: str, version: str, constraint: str) -> str:
        hashes = "".join(f'    "{each}",\n' for each in self.registry.lock_hashes(name, version))
        settings = f'  version     = "{version}"\n  constraints = "{constraint}"\n  hashes = [\n{hashes}  ]\n'
        return f'provider "registry.terraform.io/hashicorp/{name}" {{\n{settings}}}\n'


def share(measure: str, ours: float, theirs: float, unit: str, at_most: int = 0) -> Row:
    figure = f"{ours:.3g} {unit} against {theirs:.0f} {unit}: 1/{theirs / ours:.0f}"
    return Row(measure, figure, f"1/{at_most}" if at_most else "", ours * at_most <= theirs)


def measure(rig: Rig) -> Iterator[Row]:
    arena = Arena(rig)
    used: dict[int, Usage] = {}
    for size in SIZES:
        (first, again), (their_first, their_again) = arena.run("regrade", size), arena.run("renovate", size)
        used[size] = first.used
        yield share(f"CPU, {size} repositories", first.used.cpu, their_first.used.cpu, "s", 20)
        yield share("… with the creation of its Postgres", first.used.cpu + arena.setup.cpu, their_first.used.cpu, "s")
        yield share(f"CPU, the {size} again", again.used.cpu, their_again.used.cpu, "s", 50)
        own = [line for line in again.requests if f"/regrade-{size}-" in line]
        clones = sum(line.startswith("POST") and "git-upload-pack" in line for line in own)
        figure = f"{len(own) / size:g} each and {len(again.requests) - len(own)} for the listings, with {clones} clones"
        figure += f", against {len(their_again.requests) / size:.0f} each"
        yield Row(f"Forge requests, the {size} again", figure, "1 each, no clone", len(own) <= size and not clones)
        yield share(f"Peak memory, {size} repositories", first.used.mebibytes, their_first.used.mebibytes, "MiB", 10)
    for size in (size for size in SIZES if size * 10 in used):
        few, many = used[size], used[size * 10]
        growth = (many.cpu / few.cpu, many.wall / few.wall, many.mebibytes / few.mebibytes)
        figure = "{:.1f}× the CPU, {:.1f}× the time, {:.1f}× the memory".format(*growth)
        yield Row(f"Ten times {size} repositories", figure, "12×", max(growth) <= 12)
