"""A Go heap profile of the stacks in folded.py: 61,000 samples of four values, and 7,500 locations."""

import gzip
import random
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from folded import FUNCTIONS, stacks

LINES_PER_FUNCTION = 5
SAMPLE_TYPES = [
    ("alloc_objects", "count"),
    ("alloc_space", "bytes"),
    ("inuse_objects", "count"),
    ("inuse_space", "bytes"),
]


@cache
def varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def number(field: int, value: int) -> bytes:
    return varint(field << 3) + varint(value)


def message(field: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    return varint(field << 3 | 2) + varint(len(content)) + content


def packed(field: int, values: Iterable[int]) -> bytes:
    return message(field, *map(varint, values))


def locations(stack: list[int], leaf_line: int) -> list[int]:
    """Innermost first. A function makes each of its calls from one line."""
    lines = [callee % LINES_PER_FUNCTION for callee in stack[1:]] + [leaf_line]
    return [1 + function * LINES_PER_FUNCTION + line for function, line in zip(stack, lines)][::-1]


def generate(path: Path, scale: float) -> None:
    rng = random.Random(3)
    strings = {"": 0}

    def text(field: int, value: str) -> bytes:
        return number(field, strings.setdefault(value, len(strings)))

    parts = [message(1, text(1, name), text(2, unit)) for name, unit in SAMPLE_TYPES]
    for stack in stacks(scale):
        size, count = 16 << rng.randrange(8), int(rng.paretovariate(1.2))
        live = count if rng.random() < 0.3 else 0
        values = packed(2, [count, count * size, live, live * size])
        label = message(3, text(1, "bytes"), number(3, size))
        parts.append(message(2, packed(1, locations(stack, rng.randrange(LINES_PER_FUNCTION))), values, label))
    parts.append(message(3, number(1, 1), text(5, "compile"), number(7, 1)))
    for index in range(len(FUNCTIONS) * LINES_PER_FUNCTION):
        line = message(4, number(1, 1 + index // LINES_PER_FUNCTION), number(2, 10 + index % 700))
        parts.append(message(4, number(1, 1 + index), number(2, 1), number(3, 0x400000 + 40 * index), line))
    for index, name in enumerate(FUNCTIONS):
        file = f"{name.split('.')[0]}/part{index % 20}.go"
        parts.append(message(5, number(1, 1 + index), text(2, name), text(3, name), text(4, file)))
    parts += [message(6, value.encode()) for value in strings]
    path.write_bytes(gzip.compress(b"".join(parts), compresslevel=6, mtime=0))
