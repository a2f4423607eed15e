"""A trace in Chrome's format. Scale 1 is a million spans on 1,000 threads of 125 processes."""

import random
from pathlib import Path

THREADS = 1000
STEPS = 250
PHASES = ["load", "forward", "backward", "exchange"]


def generate(path: Path, scale: float) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        out.write("[")
        for thread in range(THREADS):
            start = 0.0
            for _ in range(round(STEPS * scale)):
                for name in PHASES:
                    length = rng.uniform(5, 100)
                    out.write(f'{{"ph":"X","name":"{name}","pid":{thread // 8},"tid":{thread},'
                              f'"ts":{start:.3f},"dur":{length:.3f}}},\n')
                    start += length + rng.uniform(1, 30)
