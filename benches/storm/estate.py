"""The repositories, what people do in them, and what each should end with."""

import random
from dataclasses import dataclass, field

from rig.gitea import Gitea

RANDOM, HELM = "regrade/random-3", "regrade/helm-3"
# Of every twenty repositories.
KINDS = ["outdated"] * 8 + ["two", "current", "no code", "observed", "asked", "ignored"] * 2
RELEASE = """resource "helm_release" "web" {
  name  = "NAME"
  chart = "./chart"

  set {
    name  = "replicas"
    value = 2
  }
}
"""


@dataclass
class Command:
    thread: int
    id: int
    text: str


@dataclass
class Repository:
    name: str
    # One of KINDS, or `pushed` for one that gets its code during the run.
    kind: str
    issue: int | None = None
    commands: list[Command] = field(default_factory=list)

    def branches(self) -> list[str]:
        """Of the pull requests that should be open at the end."""
        return {"outdated": [RANDOM], "pushed": [RANDOM], "asked": [RANDOM], "two": [HELM, RANDOM]}.get(self.kind, [])

    def files(self) -> dict[str, str]:
        """No two repositories have the same code, so that no proof can stand for another."""
        if self.kind == "no code":
            return {"README.md": self.name}
        pet = f'resource "random_pet" "name" {{\n  prefix = "{self.name}"\n}}\n'
        files = {"names/main.tf": requiring("random", "3.9" if self.kind == "current" else "2.3") + pet}
        if self.kind == "two":
            files["charts/main.tf"] = requiring("helm", "2.17") + RELEASE.replace("NAME", self.name)
        if self.kind in ("observed", "asked"):
            files[".regrade.toml"] = "observe = true\n"
        return files

    def command(self, gitea: Gitea, text: str, thread: int | None = None) -> None:
        """On the repository's one issue, unless a thread is given."""
        if thread is None:
            self.issue = self.issue or gitea.api("POST", f"repos/acme/{self.name}/issues", {"title": "Up"})["number"]
            thread = self.issue
        comment = gitea.api("POST", f"repos/acme/{self.name}/issues/{thread}/comments", {"body": text})
        self.commands.append(Command(thread, comment["id"], text))


def requiring(provider: str, series: str) -> str:
    entry = f'    {provider} = {{\n      source  = "hashicorp/{provider}"\n      version = "~> {series}"\n    }}\n'
    return f"terraform {{\n  required_providers {{\n{entry}  }}\n}}\n\n"


def create(gitea: Gitea, count: int, dice: random.Random) -> list[Repository]:
    kinds = [KINDS[index % len(KINDS)] for index in range(count)]
    dice.shuffle(kinds)
    repositories = [Repository(f"infra-{index:03}", kind) for index, kind in enumerate(kinds)]
    for repository in repositories:
        gitea.create([repository.name], repository.files())
    return repositories


def act_in(repository: Repository, gitea: Gitea, roll: float) -> None:
    """What a person does there once during the run, if anything."""
    match repository.kind:
        case "asked":
            repository.command(gitea, "/regrade upgrade random")
        case "ignored":
            repository.command(gitea, "/regrade ignore random")
        case "no code" if roll < 0.7:
            repository.kind = "pushed"
            gitea.push(repository.name, repository.files())
        case "current" | "observed":
            repository.command(gitea, "/regrade help")
        case "outdated" if roll < 0.25:
            gitea.push(repository.name, {"names/more.tf": 'resource "random_pet" "second" {}\n'})
        case "outdated" | "two" if roll < 0.7:
            pulls = gitea.pulls(repository.name)
            if pulls:
                repository.command(gitea, "/regrade plan" if roll < 0.5 else "/regrade rebase", pulls[0]["number"])
            else:
                repository.command(gitea, "/regrade upgrade")
