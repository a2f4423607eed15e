"""Folded stacks shaped like the Go compiler's allocations: 61,000 lines, half of them distinct, 24 deep."""

import random
from collections.abc import Iterator
from pathlib import Path

PACKAGES = ["ssa", "ssagen", "types2", "noder", "syntax", "typecheck", "walk", "escape", "dwarfgen"]
VERBS = ["compile", "rewrite", "check", "lower", "walk", "emit", "parse", "visit"]
FUNCTIONS = [f"cmd/compile/internal/{PACKAGES[n % 9]}.{VERBS[n % 8]}Op{n}" for n in range(1500)]


def stacks(scale: float) -> Iterator[list[int]]:
    """Stacks of indexes into FUNCTIONS, outermost first. A new one branches off an earlier one."""
    rng = random.Random(1)
    seen = [list(range(24))]
    for _ in range(round(61_000 * scale)):
        stack = rng.choice(seen)
        if rng.random() < 0.53:
            stack = stack[: rng.randint(min(10, len(stack)), min(23, len(stack)))]
            for _ in range(rng.randint(1, 16)):
                stack.append((stack[-1] * 31 + rng.randrange(40)) % len(FUNCTIONS))
            seen.append(stack)
        yield stack


def generate(path: Path, scale: float) -> None:
    rng = random.Random(2)
    with path.open("w", encoding="utf-8") as out:
        for stack in stacks(scale):
            count = int(rng.paretovariate(1.2))
            out.write(f"{';'.join(FUNCTIONS[frame] for frame in stack)} {count}\n")
