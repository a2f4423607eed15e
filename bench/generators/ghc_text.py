"""A GHC +RTS -P report. Scale 1 is 32 MB: 265,000 rows."""

from pathlib import Path

from ghc_tree import label, module, rows, source


def generate(path: Path, scale: float) -> None:
    tree = list(rows(scale))
    ticks, alloc = sum(row.ticks for row in tree), sum(row.alloc for row in tree)
    with path.open("w") as out:
        out.write(
            "\tFri Dec 25 11:09 2026 Time and Allocation Profiling Report  (Final)\n\n\t   big +RTS -P -RTS\n\n"
            f"\ttotal time  = {ticks / 1000:11.2f} secs   ({ticks} ticks @ 1000 us, 1 processor)\n"
            f"\ttotal alloc = {alloc:,} bytes  (excludes profiling overheads)\n\n"
            f"{'individual      inherited':>104}\n"
            f"{'COST CENTRE':19}{'MODULE':22}{'SRC':16}no.        entries  %time %alloc   %time %alloc  ticks     bytes\n\n"
        )
        for number, row in enumerate(tree, 128):
            out.write(
                f"{' ' * row.depth + label(row.centre):19}{module(row.centre):22}{source(row.centre):16}"
                f"{number:7} {1:11}    0.0    0.0     0.0    0.0 {row.ticks:6} {row.alloc:9}\n"
            )
