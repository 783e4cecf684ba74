"""Runs the parts that are named, or all, and prints a table. Exits with 1 if a target is missed."""

import argparse
import importlib
import pkgutil
import sys

import parts
from rig import Row, open_rig


def main() -> int:
    known = [module.name for module in pkgutil.iter_modules(parts.__path__)]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(known))
    wanted: list[str] = parser.parse_args().parts or known
    if unknown := set(wanted) - set(known):
        parser.error(f"there is no part {min(unknown)}; choose from {', '.join(known)}")
    rows: list[Row] = []
    print("| Measure | Figure | Target | Holds |\n|---|---|---|---|", flush=True)
    for name in wanted:
        with open_rig() as rig:
            for row in importlib.import_module(f"parts.{name}").measure(rig):
                verdict = ("yes" if row.holds else "**no**") if row.target else ""
                print(f"| {row.measure} | {row.figure} | {row.target} | {verdict} |", flush=True)
                rows.append(row)
    return 0 if all(row.holds for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
