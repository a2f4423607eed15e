"""Makes the benchmark's inputs, and measures commands on them."""

import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WORK = BENCH.parent / "build" / "bench"
sys.path.insert(0, str(BENCH / "generators"))
os.environ["PATH"] += f"{os.pathsep}{WORK.parent / 'conda' / 'bin'}"


def generated(generator: str, name: str, scale: float = 1) -> Path:
    """A file or folder from `MODULE.FUNCTION`, or a module's `generate`. It is made again when that has changed."""
    module, _, function = generator.partition(".")
    path = WORK / f"x{scale:g}" / name
    if not path.exists() or path.stat().st_mtime < (BENCH / "generators" / f"{module}.py").stat().st_mtime:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"unfinished-{name}")
        # In a process of its own: the memory of this one would count toward that of each command that it starts.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(getattr(importlib.import_module(module), function or "generate"), unfinished, scale).result()
        shutil.rmtree(path, ignore_errors=True)
        unfinished.rename(path)
    return path


def run(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=WORK, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def best_within(command: list[str], seconds: float) -> float:
    times = [run(command)]
    # A virtual machine may have given its free memory back to the host, which slows a first run.
    while sum(times) < seconds or (len(times) < 2 and times[0] < 5):
        times.append(run(command))
    return min(times)


def side_by_side(*commands: list[str]) -> list[float]:
    """Each command's best wall time. They take turns, so that all meet the machine's good and bad moments."""
    start = time.perf_counter()
    rounds: list[list[float]] = []
    while len(rounds) < 2 or (len(rounds) < 5 and time.perf_counter() - start < 10):
        rounds.append([best_within(command, 0.7) for command in commands])
    return [min(times) for times in zip(*rounds)]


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
