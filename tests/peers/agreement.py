"""What the peer tests share: running commands, and comparing spent's figures with another tool's."""

import json
import subprocess
import sys
from collections.abc import Mapping
from typing import Any


def output(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def top(file: str, metric: str, by: str = "function") -> Any:
    return json.loads(output("spent", "top", file, "--metric", metric, "--by", by, "-n", "0", "--format", "json"))


def total(file: str, metric: str) -> float:
    return float(top(file, metric)["metric"]["total"])


def column(file: str, metric: str, name: str, by: str = "function") -> dict[str, float]:
    """The self or total of each function, or of each FILE:LINE."""
    rows = top(file, metric, by)["rows"]
    return {f"{row['file']}:{row['line']}" if by == "line" else row["name"]: row[name] for row in rows}


def agree(what: str, ours: Mapping[str, float], theirs: Mapping[str, float]) -> None:
    """Exits unless both have the same figures, and some are not 0. A missing name is 0."""
    if not any(theirs.values()):
        sys.exit(f"{what}: the peer gave no figures")
    differences = [
        f"  {name}: spent {ours.get(name, 0)}, the peer {theirs.get(name, 0)}"
        for name in sorted({*ours, *theirs})
        if ours.get(name, 0) != theirs.get(name, 0)
    ]
    if differences:
        sys.exit("\n".join([f"{what} differs:", *differences]))
    print(f"{what}: {len(theirs)} agree")
