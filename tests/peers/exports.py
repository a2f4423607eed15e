"""Exports profiles to the folder given, and compares what other tools read there with spent's own tables."""

import re
import sys
from collections import Counter

from agreement import agree, column, output, top, total

# Each has distinct function names, and no functions that call each other, so callgrind can hold its totals.
PROFILES = [
    ("tests/data/interchange/go-heap.pb.gz", "alloc_objects"),
    ("tests/data/interchange/shapes-flat.perf.txt", "samples"),
    ("tests/data/ghc_runtime/wordfreq.eventlog", "ticks"),
]


def exported(file: str, metric: str, to: str) -> str:
    path = f"{sys.argv[1]}/{metric}.{to}"
    output("spent", "export", file, "--metric", metric, "--to", to, "-o", path)
    return path


def by_exported_name(file: str, metric: str, figure: str) -> dict[str, float]:
    """A name that two functions share gains its module in an export; here only CAF is shared."""
    rows = top(file, metric)["rows"]
    return {f"{row['module']}.CAF" if row["name"] == "CAF" else row["name"]: row[figure] for row in rows}


def pprof_rows(path: str, *options: str) -> list[tuple[str, str, str]]:
    """Flat, cum and name. No metric is named, so this also checks the export's default."""
    table = output("go", "tool", "pprof", "-top", "-nodefraction=0", *options, path)
    return re.findall(r"^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(.*)$", table, re.MULTILINE)


def check_pprof(file: str, metric: str) -> None:
    path = exported(file, metric, "pprof")
    rows = pprof_rows(path)
    for index, figure in enumerate(["self", "total"]):
        theirs = {row[2]: int(row[index]) for row in rows}
        agree(f"pprof, {figure} of {file}", by_exported_name(file, metric, figure), theirs)
    if lines := column(file, metric, "self", by="line"):
        by_line: Counter[str] = Counter()
        for flat, _, name in pprof_rows(path, "-lines"):
            if re.search(r":\d+$", name):
                by_line[name.split()[-1]] += int(flat)
        agree(f"pprof, lines of {file}", {name.removeprefix("./"): cost for name, cost in lines.items()}, by_line)


def check_callgrind(file: str, metric: str) -> None:
    path = exported(file, metric, "callgrind")
    for figure, inclusive in [("self", "no"), ("total", "yes")]:
        options = ["--auto=no", "--threshold=100", "--show-percs=no", f"--show={metric}", f"--inclusive={inclusive}"]
        table = output("callgrind_annotate", *options, path)
        costs = re.findall(r"^ *([\d,]+) +(.*?)(?: \[.*\])?$", table, re.MULTILINE)
        theirs = {name.split(":", 1)[-1]: int(cost.replace(",", "")) for cost, name in costs}
        ours = by_exported_name(file, metric, figure) | {"PROGRAM TOTALS": total(file, metric)}
        agree(f"callgrind_annotate, {figure} of {file}", ours, theirs)


for profile in PROFILES:
    check_pprof(*profile)
    check_callgrind(*profile)
