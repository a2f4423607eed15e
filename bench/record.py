"""What `spent record` costs a job, in CPU time and in room, and how opening a recording grows with it.

Usage: record.py    It fails if a figure misses its target.
"""

import json
import math
import resource
import shutil
import subprocess
import sys
from pathlib import Path

from measure import WORK, run, side_by_side
from run import heading, judged, missed, row

FOLDER = WORK / "recording"
SECONDS = 20
# Each works for a set CPU time of its own, so whatever is used beyond that is the recording's. A profiler
# inside the process takes from the work instead, which the number of rounds shows.
PYTHON = """import time
def work(n):
    return sum(i * i for i in range(n))
rounds = 0
while time.process_time() < {seconds}:
    work(20000)
    rounds += 1
print(rounds)
"""
R = """work <- function(n) {{ s <- 0; for (i in seq_len(n)) s <- s + sqrt(i); s }}
rounds <- 0
while (sum(proc.time()[1:2]) < {seconds}) {{
  work(2e5)
  rounds <- rounds + 1
}}
cat(rounds, "\\n")
"""
# As in src/record/session.cpp: the interval doubles each time that the job's CPU time does, up to a limit.
CPU_AT_FULL_RATE = 1000
GREATEST_SLOWDOWN = 128


def script(name: str, text: str, seconds: float) -> list[str]:
    (WORK / name).write_text(text.format(seconds=seconds))
    return ["Rscript" if name.endswith(".R") else "python3", name]


def recorded(command: list[str], *options: str, folder: Path = FOLDER) -> list[str]:
    shutil.rmtree(folder, ignore_errors=True)
    return ["spent", "record", "-o", str(folder), *options, "--", *command]


def cpu_and_rounds(command: list[str]) -> tuple[float, int]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output(command, cwd=WORK, stderr=subprocess.DEVNULL, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, int(printed)


def overhead(name: str, command: list[str], profiler: str, target: float) -> None:
    pairs = [(cpu_and_rounds(command), cpu_and_rounds(recorded(command, "--profiler", profiler)))
             for _ in range(3)]
    summary = json.loads(subprocess.check_output(["spent", FOLDER, "--format", "json"]))
    if summary["recording"]["profiler"] != profiler:
        sys.exit(f"{name}: the profiler did not run")
    bare, under = zip(*pairs)
    extra = min(cpu for cpu, _ in under) / min(cpu for cpu, _ in bare) - 1
    slower = max(rounds for _, rounds in bare) / max(rounds for _, rounds in under) - 1
    # Without a profiler nothing touches the process, and its rounds vary only with the machine.
    cost = extra if profiler == "none" else extra + max(slower, 0)
    row(name, f"{extra:.1%}", f"{slower:+.1%}", judged(f"cost of {name}", f"{cost:.1%}", cost < target),
        f"{target:.0%}")


def many(command: list[str], count: int) -> list[str]:
    return ["bash", "-c", f'for _ in $(seq {count}); do "$@" & done; wait', "bash", *command]


def day_of_64(name: str, command: list[str]) -> None:
    """Stacks grow with the samples taken, and the usage with the number of times that it is written down."""
    run(recorded(many(command, 2)))
    sizes = {path: path.stat().st_size for path in FOLDER.rglob("*") if path.is_file()}
    usage = (FOLDER / "usage.tsv").read_text().splitlines(keepends=True)
    stacks = sum(size for path, size in sizes.items() if path.name not in ("usage.tsv", "recording.json"))
    cpu, sampled, slowdown = 64 * 86400.0, 0.0, 1
    while cpu > 0:
        stretch = cpu if slowdown == GREATEST_SLOWDOWN else min(cpu, CPU_AT_FULL_RATE * slowdown)
        cpu, sampled, slowdown = cpu - stretch, sampled + stretch / slowdown, 2 * slowdown
    a_look = sum(map(len, usage)) / sum(line.startswith("use\t") for line in usage)
    # Each second until a 500th of the run's age is longer than that.
    looks = 1000 + 500 * math.log(86400 / 500)
    total = stacks / (2 * SECONDS) * sampled + 64 * a_look * looks
    row(name, f"{sum(sizes.values()) / 1e3:.0f} kB",
        judged(f"size of {name}", f"{total / 1e6:.0f} MB", total < 500e6))


def tracks() -> None:
    folders = [WORK / f"tracks{count}" for count in (100, 1000)]
    busy = ["sh", "-c", "i=0; while [ $i -lt 60000 ]; do i=$((i + 1)); done; sleep 2"]
    for folder, count in zip(folders, (100, 1000)):
        run(recorded(many(busy, count), "--profiler", "none", folder=folder))
    counts = [len(json.loads(subprocess.check_output(["spent", folder, "--format", "json"]))["tracks"])
              for folder in folders]
    if counts[1] < 1000:
        sys.exit(f"only {counts[1]} of 1,000 processes became tracks")
    few, more = side_by_side(*(["spent", str(folder)] for folder in folders))
    heading(f"Opening {counts[0]} tracks", f"{counts[1]:,} tracks", "Multiple (under 10)")
    row(f"{few * 1000:.0f} ms", f"{more * 1000:.0f} ms",
        judged("opening tracks", f"{more / few:.1f}", more < 10 * few))


def main() -> int:
    WORK.mkdir(parents=True, exist_ok=True)
    python, r = script("work.py", PYTHON, SECONDS), script("work.R", R, SECONDS)
    heading("Recording", "More CPU time", "Time for a round of work", "Cost", "Target")
    overhead("usage alone", python, "none", 0.01)
    overhead("R", r, "r", 0.05)
    overhead("Python", python, "python", 0.05)
    heading("Size", f"2 processes for {SECONDS} s", "64 for a day, extrapolated (under 500 MB)")
    day_of_64("R", r)
    day_of_64("Python", python)
    tracks()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
