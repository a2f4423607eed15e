"""Compares the profiles that ghc.sh made with GHC's own headers, and with what ghc-events shows."""

import json
import re
from collections import Counter
from pathlib import Path

from agreement import agree, column, output, top, total


def check_text() -> None:
    text = Path("text.prof").read_text("utf-8")
    header = {"ticks": r"\((\d+) ticks", "alloc": r"total alloc = +([\d,]+)"}
    hot_list = [line.split() for line in text.split("COST CENTRE")[1].split("\n\n")[1].splitlines()]
    for index, (metric, pattern) in zip([-2, -1], header.items()):
        stated = int(re.findall(pattern, text)[0].replace(",", ""))
        agree(f"-P, total {metric}", {"all": total("text.prof", metric)}, {"all": stated})
        listed = {f"{row[1]}.{row[0]}": int(row[index]) for row in hot_list}
        ours = {f"{row['module']}.{row['name']}": row["self"] for row in top("text.prof", metric)["rows"]}
        agree(f"-P, hot list's {metric}", {name: ours.get(name, 0) for name in listed}, listed)


def check_json() -> None:
    header = json.loads(Path("json.prof").read_text("utf-8"))
    stated = {metric: header[f"total_{metric}"] for metric in ["ticks", "alloc"]}
    agree("-pj, totals", {metric: total("json.prof", metric) for metric in stated}, stated)


def check_time_samples() -> None:
    shown = output("ghc-events", "show", "time.eventlog")
    labels = dict(re.findall(r"cost centre (\d+) (\S+) in ", shown))
    stacks = [re.findall(r"\d+", ids) for ids in re.findall(r"prof sample \d+, cost centre stack(.*)", shown)]
    innermost = Counter(labels[stack[0]] if stack else "MAIN" for stack in stacks)
    ours: Counter[str] = Counter()
    for row in top("time.eventlog", "ticks")["rows"]:
        ours[row["name"]] += row["self"]
    agree("eventlog, ticks", ours, innermost)


def check_heap() -> None:
    shown = output("ghc-events", "show", "heap.eventlog")
    peaks: dict[str, float] = {}
    sums = []
    for census in shown.split("start heap prof sample")[1:]:
        bands: Counter[str] = Counter()
        for size, name in re.findall(r"residency (\d+), label (.*)", census):
            bands[name] += int(size)
        peaks |= {name: max(size, peaks.get(name, 0)) for name, size in bands.items()}
        sums.append(bands.total())
    for file in ["heap.eventlog", "leak.hp"]:
        agree(f"{file}, peak", {"all": total(file, "heap_peak")}, {"all": max(sums)})
        agree(f"{file}, bands", column(file, "heap_peak", "self"), peaks)


check_text()
check_json()
check_time_samples()
check_heap()
