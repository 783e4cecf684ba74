"""`regrade check` against a program that only parses the same files, with one process a repository on both sides.

`REGRADE_BENCH_CHECKOUTS` names a folder that holds one checkout for each repository. Without it, code is generated.
"""

import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rig import Rig, Row, write_files
from rig.code import REGION, ROOT, reader, service

LIMIT = 3
REPEATS = 5
# Of CPU to wall time. One core cannot pass 1.
BOTH_CORES = 1.2


@dataclass(frozen=True, order=True)
class Cost:
    cpu: float
    wall: float


def generated(rig: Rig) -> list[Path]:
    """Unlike in real repositories, every root here has several things to rewrite."""
    folders = [rig.folder("generated") for _ in range(10)]
    for index, folder in enumerate(folders):
        for root in range(1 + index * index):
            code = {"versions.tf": ROOT, "main.tf": service(root), "zones.tf": REGION + reader(root)}
            write_files(folder / f"root-{root}", code)
    return folders


def cost(command: Sequence[str | Path], environment: dict[str, str]) -> Cost:
    """With no program in between, whose start-up would be added to both sides."""
    started = time.monotonic()
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    wall = time.monotonic() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise RuntimeError(f"{' '.join(map(str, command))} exited with {process.returncode}")
    return Cost(used.ru_utime + used.ru_stime, wall)


def measure(rig: Rig) -> Iterator[Row]:
    parser = rig.regrade.parent / "examples" / "parse"
    if not parser.exists():
        raise RuntimeError(f"there is no {parser}; build it with `cargo build --release --bin regrade --example parse`")
    given = os.environ.get("REGRADE_BENCH_CHECKOUTS")
    folders = sorted(path for path in Path(given).iterdir() if path.is_dir()) if given else generated(rig)
    for folder in folders:
        cost([rig.regrade, "check", folder], rig.environment())
    # Without terraform, every schema comes from the cache. Without git, no time goes to fetches that must fail.
    environment = rig.environment(PATH=str(rig.folder("empty")))
    pairs = []
    for folder in folders:
        runs = [
            (cost([parser, folder], environment), cost([rig.regrade, "check", folder], environment))
            for _ in range(REPEATS)
        ]
        pairs.append((min(parsed for parsed, _ in runs), min(checked for _, checked in runs)))
    parsing, checking = sum(parsed.cpu for parsed, _ in pairs), sum(checked.cpu for _, checked in pairs)
    what = f"`check` on {len(folders)} {'' if given else 'generated '}repositories"
    yield Row(
        f"{what}, against parsing alone",
        f"{checking / parsing:.1f} times the CPU ({checking:.2f} s, {parsing:.2f} s)",
        f"at most {LIMIT} times" if given else "",
        not given or checking <= LIMIT * parsing,
    )
    wall = sum(checked.wall for _, checked in pairs)
    yield Row(
        f"{what}, cores in use",
        f"{checking / wall:.2f} ({wall:.2f} s of wall time)",
        f"at least {BOTH_CORES}",
        checking / wall >= BOTH_CORES,
    )
