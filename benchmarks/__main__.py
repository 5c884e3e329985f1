"""Measure speed and, given the data folder, quality. docs/benchmarks.md gives the method."""

import argparse
import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks import speed

NEED_DATA = ("product_pages", "listings", "matching", "queries")
SUITES = (
    "speed",
    "server",
    "sitemaps",
    "long_lists",
    "history_speed",
    "alerts",
    "learning_speed",
    *NEED_DATA,
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder of saved pages and labels")
    parser.add_argument("--only", choices=SUITES, action="append", help="may be repeated")
    parser.add_argument("--rounds", type=int, default=3, help="runs behind each speed figure")
    args = parser.parse_args()
    suites = args.only or [suite for suite in SUITES if args.data or suite not in NEED_DATA]
    if set(suites) & set(NEED_DATA) and not (args.data and args.data.is_dir()):
        parser.error("the quality suites need --data FOLDER")
    for suite in suites:
        print(f"\n{suite.replace('_', ' ')}", flush=True)
        _run(suite, args.data, args.rounds)


def _run(suite: str, data: Path, rounds: int) -> None:
    if suite == "speed":
        for row in speed.measure(rounds):
            verdict = "" if row.is_met else "  MISSED"
            print(f"  {row.work}: {row.result} (at most {row.floor}){verdict}")
            print(f"      {row.ours}; beside {row.beside}", flush=True)
    elif suite == "matching":  # in a process of its own, for its peak memory
        options = [str(data), "--left-out", "--scale"]
        subprocess.run([sys.executable, "-m", "benchmarks.matching", *options], check=True)
    elif suite == "product_pages":  # likewise, so that its time includes the start
        subprocess.run([sys.executable, "-m", "benchmarks.product_pages", str(data)], check=True)
    else:
        measure = import_module(f"benchmarks.{suite}").measure
        for name, figure in (measure(data) if suite in NEED_DATA else measure()).items():
            print(f"  {name:50}{figure:9.3f}", flush=True)


main()
