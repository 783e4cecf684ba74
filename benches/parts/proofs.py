"""What each level of proof costs for one root, through `regrade upgrade`."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass

from rig import Rig, Row, write_files
from rig.process import Usage, measured

LEVELS = ["none", "validate", "compare", "plan"]

REQUIREMENT = """terraform {{
  required_providers {{
    {name} = {{
      source  = "hashicorp/{name}"
      version = "{version}"
    }}
  }}
}}
"""

RANDOM = """provider "random" {}

resource "random_pet" "site" {
  length = 2
}
"""

# With these settings the provider plans from empty state without asking any server.
AWS = """provider "aws" {
  region                      = "us-east-1"
  access_key                  = "none"
  secret_key                  = "none"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
}

resource "aws_s3_bucket" "assets" {
  bucket = "assets"
}

resource "aws_sqs_queue" "jobs" {
  name = "jobs"
}
"""


@dataclass(frozen=True)
class Subject:
    name: str
    old: str
    new: str
    code: str
    roots: int


SUBJECTS = [Subject("random", "3.1.0", "3.9.0", RANDOM, 8), Subject("aws", "5.100.0", "6.46.0", AWS, 1)]


def upgrade(rig: Rig, subject: Subject, level: str, *, keep_results: bool = False) -> Usage:
    folder, code = rig.work / subject.name, REQUIREMENT.format(name=subject.name, version=subject.old) + subject.code
    write_files(folder, {f"{number}/main.tf": code for number in range(subject.roots)})
    if not keep_results:
        shutil.rmtree(rig.work / "cache/regrade/proofs", ignore_errors=True)
    options = f"--dry-run --format json --provider {subject.name} --to {subject.new} --proof {level}".split()
    environment = rig.environment(XDG_CACHE_HOME=str(rig.work / "cache"))
    usage = measured([rig.regrade, "upgrade", folder, *options], environment)
    reached = [proof["level"] for proof in json.loads(usage.output)["proofs"] if proof["passed"]]
    if reached != ([] if level == "none" else [level] * subject.roots):
        raise RuntimeError(f"not every root passed `{level}`:\n{usage.output}")
    return usage


def row(subject: Subject, what: str, usage: Usage) -> Row:
    times = f"{usage.cpu / subject.roots:.2f} s of CPU, {usage.wall / subject.roots:.2f} s in all"
    return Row(f"{what}, for each {subject.name} root", f"{times}; largest process {usage.mebibytes:.0f} MiB")


def measure(rig: Rig) -> Iterator[Row]:
    for subject in SUBJECTS:
        releases = rig.tools / "mirror/registry.terraform.io/hashicorp" / subject.name
        if not all((releases / version).is_dir() for version in (subject.old, subject.new)):
            yield Row(f"Proofs of {subject.name} roots", "not measured: the provider is not installed")
            continue
        # Fills the caches that last as long as a release does.
        upgrade(rig, subject, "none")
        for level in LEVELS:
            yield row(subject, f"Proof `{level}`", upgrade(rig, subject, level))
            if level == "compare":
                yield row(subject, "The same again, unchanged", upgrade(rig, subject, level, keep_results=True))
