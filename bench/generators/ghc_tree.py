"""The cost-centre tree that both GHC generators write: each function calls the three of the next level."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

LEVELS = 11


@dataclass
class Row:
    depth: int
    centre: int  # 0 is MAIN; then three for each level.
    ticks: int
    alloc: int


def label(centre: int) -> str:
    return "MAIN" if centre == 0 else f"f{(centre - 1) // 3}_{(centre - 1) % 3}"


def module(centre: int) -> str:
    return "MAIN" if centre == 0 else "Main"


def source(centre: int) -> str:
    return "<built-in>" if centre == 0 else f"Big.hs:{3 + 2 * centre}:1-51"


def rows(scale: float) -> Iterator[Row]:
    """In pre-order. Scale 1 gives 265,720."""
    rng = random.Random(1)
    yield Row(0, 0, 0, 832)
    pending = [(1, 1 + branch % 3) for branch in range(max(1, round(3 * scale)))]
    while pending:
        depth, centre = pending.pop()
        leaf = depth == LEVELS
        yield Row(depth, centre, int(rng.random() < 0.015), 5536 if leaf else 248)
        if not leaf:
            pending += [(depth + 1, 3 * depth + callee) for callee in (3, 2, 1)]
