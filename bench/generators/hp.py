"""A GHC heap profile by closure description: 19,000 censuses, each of about 42 of 100 bands."""

import random
from pathlib import Path

MODULES = ["Main", "GHC.Base", "GHC.List", "GHC.Classes", "Text.Corpus", "Data.OldList"]
BANDS = [f"<{MODULES[n % 6]}.sat_s{n + 4096:x}>" if n % 5 < 3 else f"Con{n}" for n in range(100)]


def generate(path: Path, scale: float) -> None:
    rng = random.Random(4)
    with path.open("w", encoding="utf-8") as out:
        out.write('JOB "wordfreq +RTS -hd -i0"\nDATE "Mon Jan  5 09:00 2026"\n')
        out.write('SAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n')
        out.write("BEGIN_SAMPLE 0.000000\nEND_SAMPLE 0.000000\n")
        for census in range(1, round(19_000 * scale) + 1):
            time = f"{census * 0.0002:.6f}"
            out.write(f"BEGIN_SAMPLE {time}\n")
            for index, band in enumerate(BANDS):
                if index < 36 or rng.random() < 0.1:
                    words = rng.randrange(2, 40) + (census if index % 12 == 0 else 0)
                    out.write(f"{band}\t{8 * words}\n")
            out.write(f"END_SAMPLE {time}\n")
