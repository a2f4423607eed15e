"""What a plain `+RTS -l -N2` writes while threads hand a value on through MVars. Scale 1 is 99 MB."""

import random
import struct
from pathlib import Path

RUNS, STOPS, WAKES, COLLECTS, COLLECTED, BLOCK, LABEL = 1, 2, 8, 9, 10, 18, 44
SIZES = {RUNS: 4, STOPS: 10, WAKES: 6, COLLECTS: 0, COLLECTED: 0, BLOCK: 14, LABEL: -1}
BLOCKED_ON_MVAR = 7
CAPABILITIES, THREADS = 2, 17
TURNS, TURNS_IN_BLOCK, TURNS_BETWEEN_COLLECTIONS = 1_980_000, 41_000, 10_000
TURN = struct.Struct(">HQI HQIH HQIHI")


def block(capability: int, start: int, end: int, events: list[bytes]) -> bytes:
    content = b"".join(events)
    return struct.pack(">HQIQH", BLOCK, start, 24 + len(content), end, capability) + content


def label(thread: int) -> bytes:
    name = f"stage {thread % THREADS}".encode()
    return struct.pack(">HQHI", LABEL, 0, 4 + len(name), thread) + name


def turns(capability: int, time: int, count: int, rng: random.Random) -> tuple[list[bytes], int]:
    """The events, and the time after them."""
    events = []
    first = 1 + capability * THREADS
    for turn in range(count):
        thread, woken, length = first + turn % THREADS, first + (turn + 1) % THREADS, rng.randrange(160, 240)
        events.append(TURN.pack(RUNS, time, thread, WAKES, time + 80, woken, capability,
                                STOPS, time + length, thread, BLOCKED_ON_MVAR, 0))
        time += length + 100
        if turn % TURNS_BETWEEN_COLLECTIONS == 0:
            events.append(struct.pack(">HQHQ", COLLECTS, time, COLLECTED, time + 90_000))
            time += 90_100
    return events, time


def generate(path: Path, scale: float) -> None:
    rng = random.Random(1)
    clocks = [0] * CAPABILITIES
    total = round(TURNS * scale)
    with path.open("wb") as out:
        out.write(b"hdrbhetb")
        for kind, size in SIZES.items():
            out.write(b"etb\0" + struct.pack(">HhI", kind, size, 5) + b"event\0\0\0\0ete\0")
        out.write(b"hetehdredatb")
        out.write(block(0, 0, 0, [label(thread) for thread in range(1, CAPABILITIES * THREADS, 2)]))
        for number, done in enumerate(range(0, total, TURNS_IN_BLOCK)):
            capability = number % CAPABILITIES
            start = clocks[capability]
            events, clocks[capability] = turns(capability, start, min(TURNS_IN_BLOCK, total - done), rng)
            out.write(block(capability, start, clocks[capability], events))
        out.write(b"\xff\xff")
