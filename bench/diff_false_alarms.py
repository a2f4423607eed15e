#!/usr/bin/env python3
"""Measures how often `spent diff --fail-over 5%` trips on real repeats of one R script.

It profiles the script 20 times as it is and, in turn with those, 20 times with 20% more work. Then it
compares sets of those runs, and prints the table of docs/diff.md.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import tempfile
from pathlib import Path

SCRIPT = Path(__file__).with_suffix(".R")
REPEATS = 20
ROUNDS = {"same": 50, "slower": 60}
DRAWS = 380  # As many as there are ordered pairs of single runs.
GATE_TRIPPED = 3

Split = tuple[list[int], list[int]]


def profile(folder: Path, kind: str, repeat: int) -> Path:
    return folder / f"{kind}-{repeat:02}.out"


def record(folder: Path) -> None:
    for repeat, (kind, rounds) in itertools.product(range(REPEATS), ROUNDS.items()):
        if not profile(folder, kind, repeat).exists():
            subprocess.run(["Rscript", SCRIPT, profile(folder, kind, repeat), str(rounds)], check=True)


def splits(size: int) -> list[Split]:
    """Two sets of repeats with none in common: every pair of single runs, or else a seeded draw."""
    if size == 1:
        return [([old], [new]) for old, new in itertools.permutations(range(REPEATS), 2)]
    generator = random.Random(size)
    draws = (generator.sample(range(REPEATS), 2 * size) for _ in range(DRAWS))
    return [(drawn[:size], drawn[size:]) for drawn in draws]


def trips(spent: str, folder: Path, kind: str, split: Split) -> bool:
    old = [f"--old={profile(folder, 'same', repeat)}" for repeat in split[0]]
    new = [f"--new={profile(folder, kind, repeat)}" for repeat in split[1]]
    done = subprocess.run([spent, "diff", *old, *new, "--fail-over", "5%"], capture_output=True, text=True)
    if done.returncode not in (0, GATE_TRIPPED):
        raise SystemExit(done.stderr)
    return done.returncode == GATE_TRIPPED


def samples(spent: str, path: Path) -> float:
    answer = subprocess.check_output([spent, "top", path, "--metric", "samples", "--format", "json"])
    return float(json.loads(answer)["metric"]["total"])


def report(spent: str, folder: Path) -> None:
    for kind in ROUNDS:
        counts = [samples(spent, profile(folder, kind, repeat)) for repeat in range(REPEATS)]
        mean, deviation = statistics.mean(counts), statistics.stdev(counts)
        print(f"{kind}: {min(counts):.0f} to {max(counts):.0f} samples, mean {mean:.0f}, "
              f"standard deviation {deviation / mean:.1%} (sampling alone: {mean ** -0.5:.1%})")
    print("\n| Runs a side | False alarms | 20% more work is caught |\n|--:|--:|--:|")
    for size in (1, 3, 5, 10):
        rates = [statistics.mean(trips(spent, folder, kind, split) for split in splits(size)) for kind in ROUNDS]
        print(f"| {size} | {rates[0]:.1%} | {rates[1]:.1%} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spent", default="build/release/spent", help="the binary")
    parser.add_argument("--keep", type=Path, help="a folder to keep the profiles in, and to reuse them from")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        record(folder)
        print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        report(arguments.spent, folder)


if __name__ == "__main__":
    main()
