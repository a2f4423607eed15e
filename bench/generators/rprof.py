"""An Rprof file with all flags. Scale 1 is 18 MB: 60,000 samples of 11,800 distinct stacks, 1,400 names."""

import random
from pathlib import Path

SAMPLES = 60_000
STACKS = 11_800
NAMES = 1_300
FILES = 80
OUTER = '"source" "example" 1#5 "...elt" "withVisible" "capture.output" 1#5 "doTryCatch" "tryCatchOne" '
OUTER += '"tryCatchList" "tryCatch" "try" 1#5 "try_topic" 1#10 "tour" "withCallingHandlers" "suppressWarnings" '
WORDS = ["as", "is", "model", "print", "frame", "eval", "match", "fit", "data", "list", "cmp", "arg", "mat"]


def distinct_stacks(rng: random.Random, count: int) -> list[str]:
    """A walk through a call tree: each stack leaves the one before a few frames from its end."""
    names = [f'"{rng.choice(WORDS)}{rng.choice("._")}{number:x}" ' for number in range(NAMES)]
    names += [f'{rng.randint(2, FILES)}#{rng.randint(1, 60)} "eval" ' for _ in range(140)]
    frames: list[str] = []
    stacks = []
    for _ in range(count):
        del frames[rng.randint(0, len(frames)) :]
        frames += rng.choices(names, k=rng.randint(1, 6))
        stacks.append(('"<GC>" ' if rng.random() < 0.1 else "") + "".join(reversed(frames)) + OUTER)
    return stacks


def generate(path: Path, scale: float) -> None:
    rng = random.Random(1)
    stacks = distinct_stacks(rng, round(STACKS * scale))
    samples = round(SAMPLES * scale)
    small, large = 750_000, 2_000_000
    with path.open("w") as out:
        out.write("memory profiling: GC profiling: line profiling: sample.interval=1000\n")
        out.writelines(f"#File {number}: topic{number}.R\n" for number in range(1, FILES + 1))
        seen = 0
        for sample in range(samples):
            if sample * len(stacks) >= seen * samples:
                stack = stacks[seen]
                seen += 1
            else:
                stack = stacks[rng.randrange(seen)]
            small, large = small + rng.randrange(9000), large + rng.randrange(20_000)
            if large > 6_000_000:
                small, large = 750_000, 2_000_000
            out.write(f":{small}:{large}:{small * 89}:{rng.randrange(1200)}:{stack}\n")
