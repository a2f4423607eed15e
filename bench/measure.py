"""Makes the benchmark's inputs, and measures commands on them."""

import importlib
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WORK = BENCH.parent / "build" / "bench"
sys.path.insert(0, str(BENCH / "generators"))


def generated(generator: str, name: str, scale: float = 1) -> Path:
    """The generator's output, made again only when the generator has changed."""
    path = WORK / f"x{scale:g}" / name
    if not path.exists() or path.stat().st_mtime < (BENCH / "generators" / f"{generator}.py").stat().st_mtime:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"unfinished-{name}")
        importlib.import_module(generator).generate(unfinished, scale)
        unfinished.rename(path)
    return path


def run(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=WORK, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def best_within(command: list[str], seconds: float) -> float:
    times = [run(command)]
    while sum(times) < seconds:
        times.append(run(command))
    return min(times)


def side_by_side(*commands: list[str]) -> list[float]:
    """Each command's best wall time. They take turns, so that all meet the machine's good and bad moments."""
    start = time.perf_counter()
    rounds: list[list[float]] = []
    while len(rounds) < 2 or (len(rounds) < 5 and time.perf_counter() - start < 10):
        rounds.append([best_within(command, 0.7) for command in commands])
    return [min(times) for times in zip(*rounds)]


def mean_when_warm(command: list[str], runs: int) -> float:
    """The first run is not timed: a virtual machine hands idle memory back to its host, and is slow to get it again."""
    run(command)
    return sum(run(command) for _ in range(runs)) / runs


def time_multiple(small: list[str], large: list[str], scale: int) -> float:
    """The small one is timed `scale` runs at a time, or its best run would be the luckier for being short."""
    rounds = [(mean_when_warm(small, scale), mean_when_warm(large, 1)) for _ in range(9)]
    return min(slow for _, slow in rounds) / min(quick for quick, _ in rounds)


def peak_heap(command: list[str]) -> float:
    """In bytes, as heaptrack counts it."""
    with tempfile.TemporaryDirectory() as scratch:
        run(["heaptrack", "-o", f"{scratch}/trace", *command])
        trace = next(Path(scratch).iterdir())
        summary = subprocess.check_output(["heaptrack_print", "-p0", "-a0", "-T0", str(trace)], text=True)
    match = re.search(r"peak heap memory consumption: ([\d.]+)([BKMG])", summary)
    if not match:
        raise RuntimeError(f"heaptrack gave no peak for {command}")
    return float(match[1]) * 1000.0 ** "BKMG".index(match[2])
