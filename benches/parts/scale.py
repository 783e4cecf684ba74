"""`check` and `upgrade` on generated code of one size and of ten times that, grown in one direction at a time."""

import json
from collections.abc import Callable, Iterator

from rig import Rig, Row, write_files
from rig.code import REGION, ROOT, call, reader, service
from rig.process import Usage, measured

LIMIT = 12
REPEATS = 3
COMMANDS = {"check": ["check"], "upgrade": ["upgrade", "--proof", "none", "--cleanup"]}


def files(count: int) -> dict[str, str]:
    return {"main.tf": ROOT} | {f"service_{number}.tf": service(number) for number in range(count)}


def roots(count: int) -> dict[str, str]:
    shared = {"modules/shared/main.tf": service(0)}
    own = ROOT + call("shared", "../../modules/shared")
    return shared | {f"roots/{number}/main.tf": own + service(number) for number in range(count)}


def modules(count: int) -> dict[str, str]:
    calls = "".join(call(f"service_{number}", f"./modules/{number}") for number in range(count))
    return {"main.tf": ROOT + calls} | {f"modules/{number}/main.tf": service(number) for number in range(count)}


def blocks(count: int) -> dict[str, str]:
    return {"main.tf": ROOT + "".join(service(number) for number in range(count))}


def references(count: int) -> dict[str, str]:
    return {"main.tf": ROOT + REGION + "".join(reader(number) for number in range(count))}


# Each with its smaller size, at which start-up is already a small part of the cost.
SHAPES: list[tuple[str, Callable[[int], dict[str, str]], int]] = [
    ("files in one module", files, 300),
    ("roots that share a module", roots, 300),
    ("modules that one root calls", modules, 300),
    ("groups of six blocks in one file", blocks, 300),
    ("pairs of references to one data source", references, 2000),
]


def run(rig: Rig, command: list[str], code: dict[str, str], count: int) -> Usage:
    """The cheapest of a few runs, each on a fresh copy."""
    usages = []
    for _ in range(REPEATS):
        folder = rig.folder("code")
        write_files(folder, code)
        usages.append(measured([rig.regrade, *command, folder, "--format", "json"], rig.environment(), (0, 1)))
    findings = json.loads(usages[0].output)["findings"]
    edits = sum(found["rule"].startswith("aws/") and found["outcome"] in ("rewritten", "review") for found in findings)
    if edits < count:
        raise RuntimeError(f"rules made only {edits} edits, in code that has at least {count} to make")
    return min(usages, key=lambda usage: usage.cpu)


def measure(rig: Rig) -> Iterator[Row]:
    for what, generate, count in SHAPES:
        for name, command in COMMANDS.items():
            small, large = (run(rig, command, generate(size), size) for size in (count, 10 * count))
            time, memory = large.cpu / small.cpu, large.mebibytes / small.mebibytes
            yield Row(
                f"`{name}`, {count} and {10 * count} {what}",
                f"{time:.1f} times the CPU ({small.cpu:.2f} s, {large.cpu:.2f} s); "
                f"{memory:.1f} times the memory ({small.mebibytes:.0f} MiB, {large.mebibytes:.0f} MiB)",
                f"at most {LIMIT} times",
                max(time, memory) <= LIMIT,
            )
