"""A repository of many roots on Gitea: commands while it is being proved, and then a change to one root."""

import os
import time
from collections.abc import Iterator

from rig import Rig, Row
from rig.gitea import Gitea
from rig.postgres import Postgres
from rig.process import eventually
from rig.service import Service

ROOTS = int(os.environ.get("REGRADE_BENCH_ROOTS", "500"))
NAME, BRANCH = "monorepo", "regrade/random-3"
PATIENCE = 300 + 6 * ROOTS

ROOT = """terraform {
  required_providers {
    random = {
      source  = "hashicorp/random"
      version = "3.1.0"
    }
  }
}

module "name" {
  source = "../../modules/name"
}

resource "random_id" "root_NUMBER" {
  byte_length = 4
}
"""


class Monorepo:
    def __init__(self, rig: Rig) -> None:
        self.gitea, self.database = Gitea(rig), Postgres(rig)
        self.files = {f"envs/{number}/main.tf": ROOT.replace("NUMBER", str(number)) for number in range(ROOTS)}
        self.gitea.create([NAME], {**self.files, "modules/name/main.tf": 'resource "random_pet" "name" {}\n'})
        self.issue = int(self.gitea.api("POST", f"repos/acme/{NAME}/issues", {"title": "Upgrades"})["number"])
        settings = f'[database]\nurl = "{self.database.url}"\n[proof]\nlevel = "validate"\n[defaults]\nminors = true\n'
        self.service = Service(rig, settings + self.gitea.forge_table(), rig.environment(REGRADE_LOG="regrade=debug"))
        config = self.service.home / "config.toml"
        config.write_text(config.read_text().replace("[server]", f'[server]\npublic_url = "{self.service.url}"'))

    def count(self, rows: str) -> int:
        return int(self.database.query(f"SELECT count(*) FROM {rows}"))

    def proved(self) -> int:
        return self.count("results WHERE round = ''")

    def terraform_runs(self) -> int:
        return sum(" terraform " in line and " after " in line for line in self.service.log.read_text().splitlines())

    def settle(self) -> None:
        eventually("the queue to empty", lambda: self.count("graphile_worker.jobs") == 0, PATIENCE)

    def ask(self, thread: int, command: str, expected: str) -> Row:
        """Only an answer that comes while roots are still being proved counts."""
        earlier, asked = len(self.gitea.comments(NAME, thread)), time.monotonic()
        self.gitea.comment(NAME, thread, command)
        answer = eventually("an answer", lambda: self.gitea.comments(NAME, thread)[earlier + 1 :], PATIENCE)[0]["body"]
        seconds, proved = time.monotonic() - asked, self.proved()
        if expected not in answer:
            raise RuntimeError(f"`{command}` got another answer than `{expected}`; are there too few roots?\n{answer}")
        measure = f"Answer to `{command}`, with {proved} of {ROOTS} roots proved"
        return Row(measure, f"{seconds:.0f} s", "within 60 s", seconds <= 60 and proved < ROOTS)


def measure(rig: Rig) -> Iterator[Row]:
    repository = Monorepo(rig)
    gitea, started = repository.gitea, time.monotonic()
    repository.service.start()
    eventually("the webhook", lambda: gitea.api("GET", f"repos/acme/{NAME}/hooks"))
    eventually("the first result", repository.proved, PATIENCE)
    yield repository.ask(repository.issue, "/regrade ignore random 4", "now ignores")
    yield repository.ask(repository.issue, "/regrade upgrade random", "is working on this")
    repository.settle()
    (pull,) = gitea.pulls(NAME)
    if pull["draft"] or repository.proved() != ROOTS:
        raise RuntimeError(f"not every root passed:\n{pull['body']}")
    runs = repository.terraform_runs()
    yield Row(f"{ROOTS} roots, up to the pull request", f"{time.monotonic() - started:.0f} s, {runs} runs of terraform")

    path, started = "envs/0/main.tf", time.monotonic()
    gitea.push(NAME, {path: repository.files[path] + '\nresource "random_pet" "added" {}\n'})
    eventually("the new branch", lambda: '"added"' in gitea.file(NAME, BRANCH, path), PATIENCE)
    repository.settle()
    again, runs = repository.proved() - ROOTS, repository.terraform_runs() - runs
    figure = f"{again}, with {runs} runs of terraform, in {time.monotonic() - started:.0f} s"
    # `init` and `validate`, before and after.
    yield Row(f"Roots proved again after a change to one of {ROOTS}", figure, "1", (again, runs) == (1, 4))
