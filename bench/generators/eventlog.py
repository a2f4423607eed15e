"""A GHC eventlog of 794,000 time samples: 158 cost centres, 32 stacks, and a new stack every other tick."""

import random
import struct
from pathlib import Path

BLOCK, COST_CENTRE, TIME_SAMPLE, TIME_PROFILE = 18, 161, 167, 168
SIZES = {BLOCK: 14, COST_CENTRE: -1, TIME_SAMPLE: -1, TIME_PROFILE: 8}
TICK_NANOSECONDS = 10_000
EVENTS_PER_BLOCK = 50_000


def event(kind: int, time: int, payload: bytes) -> bytes:
    length = struct.pack(">H", len(payload)) if SIZES[kind] < 0 else b""
    return struct.pack(">HQ", kind, time) + length + payload


def header() -> bytes:
    types = (b"etb\0" + struct.pack(">HhI", kind, size, 5) + b"event\0\0\0\0ete\0" for kind, size in SIZES.items())
    return b"hdrbhetb" + b"".join(types) + b"hetehdredatb"


def block(events: list[bytes], start: int, end: int) -> bytes:
    content = b"".join(events)
    return event(BLOCK, start, struct.pack(">IQH", 24 + len(content), end, 0xFFFF)) + content


def centre(number: int) -> bytes:
    names = f"step{number}\0Text.Part{number % 9}\0Text/Part{number % 9}.hs:{number}:1-40\0\0"
    return event(COST_CENTRE, 0, struct.pack(">I", number) + names.encode())


def generate(path: Path, scale: float) -> None:
    rng = random.Random(5)
    depths = [5, 1, 3, 1, 2, 4] + [rng.randint(1, 6) for _ in range(26)]
    stacks = [struct.pack(f">B{depth}I", depth, *rng.sample(range(1, 159), depth)) for depth in depths]
    weights = [64, 11, 10, 5, 4, 3] + [0.1] * 26
    definitions = [centre(number) for number in range(158, 0, -1)]
    ticks = round(794_000 * scale)
    with path.open("wb") as out:
        out.write(header())
        out.write(block([*definitions, event(TIME_PROFILE, 0, struct.pack(">Q", TICK_NANOSECONDS))], 0, 0))
        for first in range(0, ticks, EVENTS_PER_BLOCK):
            chosen = rng.choices(stacks, weights, k=min(EVENTS_PER_BLOCK, ticks - first))
            samples = [
                event(TIME_SAMPLE, tick * TICK_NANOSECONDS, struct.pack(">IQ", 0, tick) + stack)
                for tick, stack in enumerate(chosen, first + 1)
            ]
            out.write(block(samples, first * TICK_NANOSECONDS, (first + len(chosen)) * TICK_NANOSECONDS))
        out.write(b"\xff\xff")
