"""Profiles that are large in one way each, in which a command could take time with the square of the size."""

import json
from pathlib import Path


def wide(path: Path, scale: float) -> None:
    """One function with many callers."""
    path.write_text("".join(f"main;site{site};malloc 3\n" for site in range(round(10_000 * scale))))


def deep(path: Path, scale: float) -> None:
    """Two functions that call each other, with some cost at every depth."""
    depth = round(10_000 * scale)
    events = [{"ph": "X", "name": f"step{level % 2}", "pid": 1, "tid": 1, "ts": level,
               "dur": 2 * (depth - level)}
              for level in range(depth)]
    path.write_text(json.dumps(events))


def futhark_report(path: Path, provenances: list[str]) -> None:
    events = [{"name": f"main.segmap_{number}", "provenance": provenance, "duration": 5, "details": {}}
              for number, provenance in enumerate(provenances)]
    path.write_text(json.dumps({"memory": {}, "events": events}))


def nested(path: Path, scale: float) -> None:
    """Source ranges, each inside the one before."""
    count = round(5000 * scale)
    path.with_name("nested.fut").write_text("let x = (\n" * count + ")\n" * count)
    futhark_report(path, [f"nested.fut:1:1-{2 * count}:1->nested.fut:{line}:9-{2 * count + 1 - line}:1"
                          for line in range(1, count + 1)])


def files(path: Path, scale: float) -> None:
    """Many source files, with a few ranges each."""
    futhark_report(path, [f"part{file}.fut:{line}:1-{line + 1}:5"
                          for file in range(round(1000 * scale)) for line in range(1, 6)])


def runs(path: Path, scale: float) -> None:
    """The folders old and new. Each run has some names of its own, as addresses are."""
    for side in "old", "new":
        (path / side).mkdir(parents=True, exist_ok=True)
        for run in range(round(100 * scale)):
            lines = (f"main;f{row} {1 + (row + run) % 7}\nmain;{side}{run}_{row} 1\n" for row in range(50))
            (path / side / f"{run}.folded").write_text("".join(lines))


def tracks(path: Path, scale: float) -> None:
    """Many threads, with a few spans each."""
    events = [{"ph": "X", "name": f"step{step}", "pid": thread // 8, "tid": thread, "ts": 10 * step, "dur": 9}
              for thread in range(round(2000 * scale)) for step in range(5)]
    path.write_text(json.dumps(events))


def tasks(path: Path, scale: float) -> None:
    """A recording of many ranks, each an R process that is busy for a second."""
    for rank in range(round(100 * scale)):
        own = f"tasks/rank{rank}/" if rank > 0 else ""
        (path / own).mkdir(parents=True, exist_ok=True)
        samples = "".join(f'"step{sample // 10}" "main" \n' for sample in range(100))
        (path / own / "Rprof.out").write_text(f"sample.interval=10000\n{samples}")
        uses = "".join(f"use\t{tenth}00000\t{tenth + 1}00000\t7\t100000\t0\t0\t0\t0\n" for tenth in range(10))
        start = f"process\t0\t7\t1\tR\nstacks\t0\t7\t0\tr\t{own}Rprof.out\n"
        (path / own / "usage.tsv").write_text(start + uses)
        (path / own / "recording.json").write_text(json.dumps({
            "format": "spent-recording", "version": 2, "usage": f"{own}usage.tsv", "profiles": [],
            "sources": {},
            "run": {"command": ["Rscript"], "job_id": "1", "wall_seconds": 1, "exit_status": 0},
            "task": {"family": "1", "host": f"node{rank}", "rank": rank, "epoch": 0, "monotonic": 0}}))
