"""Compares work.Rprof with the tables of samples that rprof.sh had summaryRprof write."""

from pathlib import Path

from agreement import agree, column

for by, table in [("function", "functions.tsv"), ("line", "lines.tsv")]:
    rows = [line.split("\t") for line in Path(table).read_text("utf-8").splitlines()]
    for index, figure in [(1, "self"), (2, "total")]:
        theirs = {row[0].strip('"').replace("#", ":"): float(row[index]) for row in rows}
        theirs.pop("<no location>", None)
        agree(f"summaryRprof, {figure} by {by}", column("work.Rprof", "samples", figure, by), theirs)
