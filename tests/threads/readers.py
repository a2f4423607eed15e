"""Reads inputs of many chunks with a ThreadSanitizer build, and holds four threads to one thread's answer.

Then it does the work of `spent explore` on several threads.
"""

import os
import subprocess
import sys
import tempfile
import tty
from importlib import import_module
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench" / "generators"))

# Each scale gives about 3 MB.
CASES = [
    ("rprof", 0.15, ["tree"]),
    ("ghc_text", 0.1, ["top"]),
    ("folded", 0.05, ["tree"]),
    ("callgrind", 0.05, ["top"]),
    ("perf_script", 0.02, ["top"]),
    ("torque", 0.02, ["jobs", "--list"]),
    ("torque", 0.02, ["normalise"]),
    ("sacct", 0.01, ["jobs", "--list"]),
    ("sacct", 0.035, ["jobs", "--by", "day"]),  # Enough jobs to be summed in parts.
]
# Large enough for the view to filter and sum on several threads.
EXPLORED = [("ghc_text", 0.5), ("eventlog", 0.3), ("hp", 0.3)]


def answer(*words, **streams):
    # ThreadSanitizer cannot start under the widest randomisation of addresses.
    command = ["setarch", "--addr-no-randomize"] * can_fix_addresses + [sys.argv[1], *words]
    environment = {**os.environ, "TSAN_OPTIONS": "halt_on_error=1", "TERM": "xterm"}
    streams = streams or {"stdout": subprocess.PIPE}
    return subprocess.run(command, env=environment, check=True, timeout=300, **streams).stdout


def explore(path):
    """Filters in the Summary and Timeline panes. A race ends it with an error."""
    terminal, its_side = os.openpty()
    tty.setraw(its_side)
    os.write(terminal, b"fuHuiucu7fuHuq")
    with subprocess.Popen(["cat"], stdin=terminal, stdout=subprocess.DEVNULL) as reader:
        try:
            answer("explore", path, "--threads", "4", stdin=its_side, stdout=its_side)
        finally:
            reader.kill()


can_fix_addresses = subprocess.run(["setarch", "--addr-no-randomize", "true"]).returncode == 0
with tempfile.TemporaryDirectory() as scratch:
    for generator, scale, words in CASES:
        path = Path(scratch, generator)
        import_module(generator).generate(path, scale)
        alone, together = (answer(*words, path, "--threads", count) for count in "14")
        assert alone and alone == together, f"{generator}: four threads give another answer"
        print(f"spent {words[0]} on {generator}, {path.stat().st_size / 1e6:.0f} MB: passed")
    for generator, scale in EXPLORED:
        path = Path(scratch, generator)
        import_module(generator).generate(path, scale)
        explore(path)
        print(f"spent explore on {generator}, {path.stat().st_size / 1e6:.0f} MB: passed")
