"""A GHC +RTS -pj profile. Scale 1 is 18 MB: 265,000 nodes."""

from pathlib import Path

from ghc_tree import LEVELS, label, module, rows, source


def generate(path: Path, scale: float) -> None:
    tree = list(rows(scale))
    ticks = sum(row.ticks for row in tree)
    centres = ", ".join(
        f'{{"id": {centre + 1}, "label": "{label(centre)}", "module": "{module(centre)}", '
        f'"src_loc": "{source(centre)}", "is_caf": false}}'
        for centre in range(3 * LEVELS + 1)
    )
    with path.open("w") as out:
        out.write(
            '{\n"program": "big",\n"arguments": ["./big"],\n"rts_arguments": ["-pj"],\n'
            f'"end_time": "Fri Dec 25 11:09 2026",\n"initial_capabilities": 0,\n"total_time": {ticks / 1000:.2f},\n'
            f'"total_ticks": {ticks},\n"tick_interval": 1000,\n"total_alloc":{sum(row.alloc for row in tree)},\n'
            f'"cost_centres": [\n{centres}]\n,\n"profile": '
        )
        opened = 0
        for row in tree:
            out.write("]}\n" * (opened - row.depth) + ("," if opened > row.depth else ""))
            out.write(f'{{"id": {row.centre + 1}, "entries": 1, "alloc": {row.alloc}, "ticks": {row.ticks}, "children": [')
            opened = row.depth + 1
        out.write("]}\n" * opened + "}\n")
