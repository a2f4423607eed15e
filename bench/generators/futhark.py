"""A Futhark multicore report. Scale 1 is 68 MB on one line: 420,000 events of 15 names."""

import random
from pathlib import Path

STEPS = 35_000
OPERATIONS = [
    ("segmap", 6469, "steps.fut:11:26-44->lib/stats.fut:11:11-18->lib/stats.fut:7:3-29"),
    ("segred_stage_1", 6481, "steps.fut:12:14-31->lib/stats.fut:11:11-18->lib/stats.fut:4:3-13"),
    ("segmap", 6502, "steps.fut:13:12-40->steps.fut:7:3-38->lib/stats.fut:11:11-18->lib/stats.fut:4:3-13"),
    ("scan_stage_1", 6530, "steps.fut:14:9-27->lib/stats.fut:14:3-30"),
    ("copy", 6555, "steps.fut:15:6-21->lib/stats.fut:13:6-15:12->lib/stats.fut:14:14-25"),
]


def generate(path: Path, scale: float) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        out.write('{"memory":{"default space": 48000},"events":[')
        separator = ""
        for step in range(3 * round(STEPS * scale)):
            kind, number, provenance = OPERATIONS[step % len(OPERATIONS)]
            first, second = rng.randrange(90), rng.randrange(90)
            loop = f"futhark_mc_{kind}_parloop_{number}"
            task = f"futhark_mc_{kind}_task_{number - 2}"
            for name, duration in (loop, first), (loop, second), (loop + "_total", first + 9), (task, first + 10):
                out.write(f'{separator}{{"name":"{name}","provenance":"{provenance}","duration":{duration:f},"details":{{}}}}')
                separator = ","
        out.write("]}")
