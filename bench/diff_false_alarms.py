#!/usr/bin/env python3
"""Measures how often `spent diff --fail-over 5%` trips on real repeats of one R script.

It records the script as it is and, in turn with those runs, with 20% more work. Then it compares sets of
those runs, and prints a table of docs/diff.md.
"""

import argparse
import functools
import json
import os
import random
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SCRIPT = Path(__file__).with_suffix(".R")
ROUNDS = {"same": 50, "slower": 60}
SIZES = [(1, 1), (2, 2), (3, 3), (5, 5), (10, 10), (5, 1)]
GATE_TRIPPED = 3

# The repeats of the old side and of the new side.
Split = tuple[tuple[int, ...], tuple[int, ...]]


@dataclass(frozen=True)
class Pool:
    spent: str
    folder: Path
    repeats: range

    def path(self, kind: str, repeat: int) -> Path:
        return self.folder / f"{kind}-{repeat:02}"

    def record(self, kind: str, repeat: int) -> None:
        """A recording gets its name once it is whole."""
        if self.path(kind, repeat).exists():
            return
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            command = ["Rscript", str(SCRIPT), str(ROUNDS[kind])]
            subprocess.run([self.spent, "record", "-o", f"{scratch}/run", "--", *command],
                           check=True, capture_output=True)
            os.rename(f"{scratch}/run", self.path(kind, repeat))


@functools.cache
def answer(pool: Pool, kind: str, split: Split) -> Any:
    old = [f"--old={pool.path('same', repeat)}" for repeat in split[0]]
    new = [f"--new={pool.path(kind, repeat)}" for repeat in split[1]]
    done = subprocess.run([pool.spent, "diff", *old, *new, "--fail-over=5%", "--format=json", "--rows=1"],
                          capture_output=True, text=True)
    if done.returncode not in (0, GATE_TRIPPED):
        raise SystemExit(done.stderr)
    return json.loads(done.stdout)


def in_turn(generator: random.Random, repeats: range, old: int, new: int, kind: str) -> Split:
    """Neighbours in time: a run and the slower one after it, or a run and its next repeat."""
    if kind == "slower":
        drawn = tuple(sorted(generator.sample(repeats, old)))
        return drawn, drawn[:new]
    gaps = sorted(generator.sample(repeats[:-old], old))
    firsts = tuple(gap + index for index, gap in enumerate(gaps))
    seconds = tuple(first + 1 for first in firsts)
    return (firsts, seconds[:new]) if generator.random() < 0.5 else (seconds, firsts[:new])


def in_blocks(generator: random.Random, repeats: range, old: int, new: int, _kind: str) -> Split:
    """Consecutive runs, first of one side and then of the other."""
    start = generator.randrange(len(repeats) - old - new + 1)
    block = tuple(repeats[start:start + old + new])[::generator.choice([1, -1])]
    return block[:old], block[old:]


def at_random(generator: random.Random, repeats: range, old: int, new: int, _kind: str) -> Split:
    drawn = tuple(generator.sample(repeats, old + new))
    return drawn[:old], drawn[old:]


def describe(pool: Pool) -> None:
    singles = [answer(pool, "slower", ((repeat,), (repeat,))) for repeat in pool.repeats]
    for clock in ("total", "cpu_time", "wall_time"):
        same, slower = ([single[clock][side] for single in singles] for side in ("old", "new"))
        mean = statistics.mean(same)
        print(f"{clock}: mean {mean:.3g}, standard deviation {statistics.stdev(same) / mean:.1%}; "
              f"more work adds {statistics.mean(slower) / mean - 1:.1%}")


def report(pool: Pool, draws: int) -> None:
    print("\nEach cell is for the whole gate and, in brackets, for the profile's total alone.\n")
    print("| Runs | Alarms: in turn | in blocks | at random | Caught: in turn | in blocks | at random |")
    print("|--:" * 7 + "|")
    generator = random.Random(1)
    for old, new in SIZES:
        cells = [f"{old} and {new}"]
        for kind in ROUNDS:
            for choose in (in_turn, in_blocks, at_random):
                splits = [choose(generator, pool.repeats, old, new, kind) for _ in range(draws)]
                causes = [answer(pool, kind, split)["gate"]["causes"] for split in splits]
                tripped = statistics.mean(bool(each) for each in causes)
                cells.append(f"{tripped:.1%} ({statistics.mean('total' in each for each in causes):.1%})")
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spent", default="build/release/spent", help="the binary")
    parser.add_argument("--keep", type=Path, help="a folder to keep the runs in, and to reuse them from")
    parser.add_argument("--repeats", type=int, default=40, help="runs of each kind")
    parser.add_argument("--skip", type=int, default=0, help="leaves out the first runs, if tuned on")
    parser.add_argument("--draws", type=int, default=200, help="choices of runs for each cell")
    arguments = parser.parse_args()
    repeats = range(arguments.skip, arguments.repeats)
    if len(repeats) < (needed := max(map(sum, SIZES))):
        parser.error(f"at least {needed} runs of each kind are needed")
    with tempfile.TemporaryDirectory() as scratch:
        pool = Pool(arguments.spent, arguments.keep or Path(scratch), repeats)
        pool.folder.mkdir(parents=True, exist_ok=True)
        for repeat in repeats:
            for kind in ROUNDS:
                pool.record(kind, repeat)
        print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        describe(pool)
        report(pool, arguments.draws)


if __name__ == "__main__":
    main()
