"""200 MB of what `spent record` has perf script print: a source line below each frame, in four threads."""

import random
from pathlib import Path

FUNCTIONS = 1500
LIBRARIES = ["/opt/sim/bin/sim", "/opt/sim/lib/libmesh.so.2", "/usr/lib/x86_64-linux-gnu/libm.so.6"]


def frame(function: int, offset: int) -> str:
    address = 0x1000 + 0x400 * function + offset
    source = f"/home/ann/sim/src/part{function % 90}.cpp:{function + offset // 8}"
    return f"\t{address:16x} sim::Step{function}::run+{offset:#x} ({LIBRARIES[function % 3]})\n  {source}\n"


def generate(path: Path, scale: float) -> None:
    rng = random.Random(1)
    stacks = [[0, 1, 2, 3]]
    with path.open("w", encoding="utf-8") as out:
        size = sample = 0
        while size < 200e6 * scale:
            stack = rng.choice(stacks)
            if rng.random() < 0.1:
                stack = stack[: rng.randint(min(4, len(stack)), min(18, len(stack)))]
                for _ in range(rng.randint(1, 6)):
                    stack.append((stack[-1] * 31 + rng.randrange(8)) % FUNCTIONS)
                stacks.append(stack)
            sample += 1
            time = 1000 + sample / 4000
            header = f"sim {4100 + sample % 4:5} {time:12.6f}:    1000000 cpu-clock:u: \n"
            callers = "".join(frame(function, 0x20) for function in reversed(stack[:-1]))
            size += out.write(f"{header}{frame(stack[-1], 4 * rng.randrange(16))}{callers}\n")
