"""A printed Accelerate program: a chain of scans, each with a producer fused into it."""

import random
from pathlib import Path

OPERATIONS = 300


def scan(source: int, factor: float, indent: str) -> str:
    lines = [
        "scanl1",
        "  (\\x0 x1 -> x0 + x1)",
        "  (delayed",
        f"    (shape a{source})",
        f"    (\\(T1 x0) -> let x1 = a{source} ! (T1 x0) in {factor} * x1 + sin x1))",
    ]
    return f"\n{indent}".join(lines) + "\n"


def generate(path: Path, scale: float) -> None:
    numbers = random.Random(1)
    operations = max(2, round(OPERATIONS * scale))
    with path.open("w") as out:
        out.write("\\a0 ->\n  let\n")
        for index in range(1, operations):
            binder = f"    a{index} = "
            out.write(binder + scan(index - 1, round(numbers.uniform(1, 999), 3), " " * len(binder)))
        out.write("  in\n  " + scan(operations - 1, 1.5, "  "))
