"""Runs every command on an input and on one ten times its size.

Usage: growth.py [INPUT]…    It fails if time or memory grows much faster than the input and the output.
"""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from measure import WORK, generated
from run import heading, judged, missed, row

# Sorting, and tables that outgrow the processor's caches, stay below this. Work that grows with the square
# of the input comes to ten.
SLACK = 2
ROUNDS = 3
JSON = "--format json"
TARGETS = ["pprof", "speedscope", "folded", "callgrind", "trace-event", "svg", "frames"]
EXPORTS = [f"export --to {target}" for target in TARGETS]
VIEWS = ["", f"top -n 0 {JSON}", f"tree {JSON}", f"tree --inverted {JSON}", "report -o -", "diff {}"]
SOURCES = ["source", f"source {JSON}"]
JOBS = ["", "jobs --by user", "jobs --by day", "jobs --by node", "jobs --advise", f"jobs --list {JSON}",
        "jobs --compare --by user --since 2026-07-01 --until 2027-01-01",
        "statements --month 2026-03 -o statements", "report -o -"]


@dataclass
class Input:
    file: str
    generator: str
    scale: float
    commands: list[str]  # The file is the last word, and also stands for {}.
    last_word: str = "{}"


INPUTS = [
    Input("rprof.out", "rprof", 0.2, [*VIEWS, *SOURCES, *EXPORTS, "top --by line", "top --hide eval",
                                      "callers tour", "events -n 0", f"events {JSON}"]),
    Input("ghc.prof", "ghc_text", 1 / 3, ["top", f"tree {JSON}", "source"]),
    Input("ghc-json.prof", "ghc_json", 1 / 3, ["top"]),
    Input("ghc.eventlog", "eventlog", 0.2, ["top"]),
    Input("threads.eventlog", "schedule", 0.05, ["", "top", "top --by track", "report -o -"]),
    Input("ghc.hp", "hp", 0.2, ["top", "report -o -"]),
    Input("futhark.json", "futhark", 0.1, ["top", "source", "events --format csv"]),
    Input("go.pb.gz", "pprof", 0.2, ["top", "tree"]),
    Input("go.folded", "folded", 0.1, ["top"]),
    Input("python.callgrind", "callgrind", 0.1, ["top", "tree"]),
    Input("native.perf", "perf_script", 0.05, ["top"]),
    Input("torch.json", "torch", 0.02, ["", "top", "report -o -"]),
    Input("wide.folded", "shapes.wide", 1, [*VIEWS, "callers malloc", f"callers malloc {JSON}",
                                            "export --to svg", "export --to callgrind"]),
    Input("deep.json", "shapes.deep", 1, [*VIEWS, "tree --inverted", "callers step0", "events -n 0",
                                          "export --to callgrind", "export --to trace-event"]),
    Input("nested.json", "shapes.nested", 1, [*SOURCES, "report -o -"]),
    Input("files.json", "shapes.files", 1, [*SOURCES, "report -o -"]),
    Input("tracks.json", "shapes.tracks", 1, ["", "top --by track", "report -o -", "export --to speedscope",
                                              "export --to trace-event"]),
    Input("runs", "shapes.runs", 1, ["diff {}/old", "diff -o page.html {}/old", "top --merge {}/old"],
          last_word="{}/new"),
    Input("tasks", "shapes.tasks", 1, ["", "top --metric held", "report -o -"]),
    Input("chain.acc", "accelerate", 1, ["program", "program --tree", "program --graph", "report -o -"]),
    Input("torque.log", "torque", 0.05, ["jobs --by user", "normalise"]),
    Input("slurm.sacct", "sacct", 0.01, JOBS),
    Input("long.sacct", "sacct.long_jobs", 1, ["jobs --by day"]),
    Input("wide.sacct", "sacct.wide_jobs", 1, ["jobs --by node"]),
]


@dataclass
class Use:
    cpu_seconds: float
    peak_memory: int
    written: int


def size_of(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())


def use_of(command: list[str]) -> Use:
    """CPU time, since other work on the machine changes it less than wall time."""
    with subprocess.Popen(command, cwd=WORK, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout is not None
        descriptor = process.stdout.fileno()
        written = sum(map(len, iter(lambda: os.read(descriptor, 1 << 20), b"")))
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Use(usage.ru_utime + usage.ru_stime, usage.ru_maxrss, written)


def least_use(words: list[str], path: Path) -> Use:
    command = ["spent", *(word.replace("{}", str(path)) for word in words)]
    return min((use_of(command) for _ in range(ROUNDS)), key=lambda use: use.cpu_seconds)


def measure(each: Input) -> None:
    paths = [generated(each.generator, each.file, each.scale * times) for times in (1, 10)]
    for command in each.commands:
        small, large = (least_use([*command.split(), each.last_word], path) for path in paths)
        name = f"`spent {command}`".replace(" `", "`")
        size = max(size_of(paths[1]) / size_of(paths[0]), large.written / small.written)
        multiples = [large.cpu_seconds / small.cpu_seconds, large.peak_memory / small.peak_memory]
        row(each.file, name, f"{size:.0f}×", f"{large.cpu_seconds:.2f} s",
            *(judged(f"{name} on {each.file}", f"{multiple:.0f}×", multiple <= SLACK * size)
              for multiple in multiples))


def main(wanted: list[str]) -> int:
    if unknown := set(wanted) - {each.file for each in INPUTS}:
        sys.exit(f"unknown: {', '.join(unknown)}\n{__doc__}")
    heading("Input", "Command", "Input or output grew", "CPU time", "It grew", "Peak memory grew")
    for each in INPUTS:
        if each.file in wanted or not wanted:
            measure(each)
    if missed:
        print(f"\nGrew too fast: {', '.join(missed)}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
