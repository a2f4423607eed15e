"""Times `spent explore` beside `spent tree`, as a Markdown table. It fails if a figure misses its target.

Usage: explore.py [FILE]…    The default is the generated profiles, or with INPUTS=FOLDER that folder's.
"""

import fcntl
import os
import pty
import select
import statistics
import struct
import sys
import termios
import time
from pathlib import Path

from measure import WORK, generated, run

PROFILES = {"rprof.out": "rprof", "ghc.prof": "ghc_text", "ghc-json.prof": "ghc_json",
            "ghc.eventlog": "eventlog", "ghc.hp": "hp", "futhark.json": "futhark", "go.pb.gz": "pprof",
            "go.folded": "folded", "python.callgrind": "callgrind", "torch.json": "chrome_trace",
            "threads.eventlog": "", "native.perf": "perf_script"}
FIRST_SCREEN, KEY = 2, 0.1
ROUNDS = 7
# Each pane is opened and moved about in. Then come the keys that ask for other figures, each with its undo.
MOVES = {"1": "jj", "2": "jlz0kvv", "3": "jjGgss", "4": "jljvv", "5": "jk", "6": "j]", "7": "ll+ad0j"}
WALK = [step for pane, moves in MOVES.items() for step in (("pane", pane), ("move", moves))]
WALK += [step for pane in MOVES for step in (("pane", pane), ("filter", "fuHuiucu.umu"))]


class Session:
    """The view on a terminal of 80 by 24."""

    def __init__(self, path: Path) -> None:
        start = time.perf_counter()
        self.process, self.terminal = pty.fork()
        if self.process == 0:
            fcntl.ioctl(1, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
            os.execvpe("spent", ["spent", "explore", str(path)],
                       {**os.environ, "TERM": "xterm-256color", "LANG": "C.UTF-8"})
        shown = b""
        while b"quit" not in shown:
            shown += os.read(self.terminal, 1 << 16)
        self.first_screen = time.perf_counter() - start
        self.press("")

    def press(self, key: str) -> float:
        """Until the last of what it draws, after which it sleeps until the next key."""
        start = end = time.perf_counter()
        os.write(self.terminal, key.encode())
        while True:
            if select.select([self.terminal], [], [], 0.01)[0]:
                os.read(self.terminal, 1 << 16)
                end = time.perf_counter()
            elif self.sleeps() and not select.select([self.terminal], [], [], 0)[0]:
                return end - start

    def sleeps(self) -> bool:
        """Its first thread also sleeps while it waits for others."""
        status = Path(f"/proc/{self.process}/status").read_text()
        return "State:\tS" in status and "Threads:\t1\n" in status

    def close(self) -> None:
        os.write(self.terminal, b"q")
        os.waitpid(self.process, 0)
        os.close(self.terminal)


def measure(path: Path) -> tuple[float, float, dict[str, list[float]]]:
    """The best of several rounds: of `spent tree`, of the first screen, and of each key by its kind."""
    keys = [(kind, key) for kind, group in WALK for key in group]
    rounds = []
    for _ in range(ROUNDS):
        tree = run(["spent", "tree", str(path)])
        session = Session(path)
        rounds.append([tree, session.first_screen, *(session.press(key) for _, key in keys)])
        session.close()
    tree, first, *best = (min(times) for times in zip(*rounds))
    return tree, first, {kind: [t for (each, _), t in zip(keys, best) if each == kind] for kind, _ in WALK}


def inputs() -> list[Path]:
    if folder := os.environ.get("INPUTS"):
        return [path for name in PROFILES if (path := Path(folder).resolve() / name).exists()]
    return [generated(generator, name) for name, generator in PROFILES.items() if generator]


def table(paths: list[Path]) -> list[str]:
    """Prints it, and returns what missed its target."""
    missed = []

    def judged(what: str, ratio: float, target: float) -> str:
        if ratio > target:
            missed.append(what)
        return f"{ratio:.2f}" + (" (missed)" if ratio > target else "")

    WORK.mkdir(parents=True, exist_ok=True)
    print("| Input | `spent tree` | First screen | Median key | Slowest move | New pane | Filter |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for path in paths:
        tree, first, keys = measure(path)
        median = statistics.median(each for times in keys.values() for each in times)
        cells = [judged(f"{path.name}: first screen", first / tree, FIRST_SCREEN),
                 judged(f"{path.name}: median key", median / tree, KEY),
                 judged(f"{path.name}: moving", max(keys["move"]) / tree, KEY),
                 judged(f"{path.name}: new pane", max(keys["pane"]) / tree, KEY),
                 judged(f"{path.name}: filter", max(keys["filter"]) / tree, KEY)]
        print(f"| {path.name} | {tree * 1000:.0f} ms | {' | '.join(cells)} |", flush=True)
    return missed


if __name__ == "__main__":
    if misses := table([Path(name).resolve() for name in sys.argv[1:]] or inputs()):
        sys.exit("missed: " + ", ".join(misses))
