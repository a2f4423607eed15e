"""Times spent beside its peers and prints Markdown tables. It fails if a figure misses its target.

Usage: run.py [peers|start-up|pages|record|explore|growth|CASE]…    The default is the first five.
The peers' table is that of docs/performance.md.
With INPUTS=FOLDER in the environment, the peers' table uses the files that it has instead of generated ones.
"""

import gzip
import json
import math
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from measure import BENCH, WORK, generated, peak_heap, run, side_by_side


@dataclass
class Case:
    name: str
    generator: str
    file: str
    arguments: list[str]
    peer_name: str
    peer: list[str]  # {} is the file.
    target: float
    heap_share: float = 1  # The peak heap stays under this share of the input's size,
    most_heap: float | None = None  # or under so many bytes.

    def spent(self, path: Path) -> list[str]:
        return ["spent", *self.arguments, str(path)]


PROFVIS = 'htmlwidgets::saveWidget(profvis::profvis(prof_input="{}"),"p.html",selfcontained=FALSE)'
AWK = ["mawk", "-f", str(BENCH / "core-hours.awk"), "{}"]
FLAMEGRAPH = ["perl", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl", "{}"]
PPROF = ["go", "tool", "pprof", "-top", "-symbolize=none", "{}"]
ANNOTATE = ["callgrind_annotate", "--auto=no", "{}"]
SACCT_AWK = ["mawk", "-f", str(BENCH / "sacct-hours.awk"), "{}"]
DUCKDB = ["env", "INPUT={}", "duckdb", "-f", str(BENCH / "sacct-hours.sql")]
EVENTS = ["ghc-events", "show", "{}"]
BY_USER = ["jobs", "--by", "user"]
MILLION_JOBS_HEAP = 250 * 1_000_000
LEAVES = ["mawk", "/^\t/ {if (leaf) n[$2]++; leaf = 0; next} /^[^ ]/ {leaf = 1}", "{}"]
CASES = [
    Case("rprof", "rprof", "rprof.out", ["top"], "summaryRprof", ["Rscript", "-e", 'x=summaryRprof("{}")'], 100),
    Case("report", "rprof", "rprof.out", ["report", "-o", "r.html"], "profvis", ["Rscript", "-e", PROFVIS], 300),
    Case("ghc-prof", "ghc_text", "ghc.prof", ["top"], "mawk, one column", ["mawk", "{s[$1]+=$NF}", "{}"], 1),
    Case("ghc-json", "ghc_json", "ghc-json.prof", ["top"], "jq", ["jq", ".total_ticks", "{}"], 7),
    Case("eventlog", "eventlog", "ghc.eventlog", ["top"], "ghc-events show", EVENTS, 40),
    Case("schedule", "schedule", "threads.eventlog", ["top"], "ghc-events show", EVENTS, 40),
    Case("hp", "hp", "ghc.hp", ["top"], "hp2ps", ["hp2ps", "{}"], 80),
    Case("futhark", "futhark", "futhark.json", ["top"], "jq", ["jq", "[.events[].duration]|add", "{}"], 15),
    Case("jobs", "torque", "torque.log", BY_USER, "mawk script", AWK, 10),
    Case("sacct", "sacct", "slurm.sacct", BY_USER, "mawk script", SACCT_AWK, 4, most_heap=MILLION_JOBS_HEAP),
    Case("duckdb", "sacct", "slurm.sacct", BY_USER, "DuckDB", DUCKDB, 2, most_heap=MILLION_JOBS_HEAP),
    Case("normalise", "torque", "torque.log", ["normalise"], "mawk script", AWK, 2),
    Case("pprof", "pprof", "go.pb.gz", ["top"], "go tool pprof -top", PPROF, 20),
    Case("folded", "folded", "go.folded", ["export", "--to", "svg"], "flamegraph.pl", FLAMEGRAPH, 30),
    Case("callgrind", "callgrind", "python.callgrind", ["top"], "callgrind_annotate", ANNOTATE, 100),
    Case("perf", "perf_script", "native.perf", ["top"], "mawk, leaf frames", LEAVES, 2),
    Case("trace", "torch", "torch.json", ["top"], "jq", ["jq", ".traceEvents|length", "{}"], 10, heap_share=0.5),
]
missed: list[str] = []


def judged(what: str, text: str, met: bool) -> str:
    if not met:
        missed.append(what)
    return text if met else f"{text} (missed)"


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def uncompressed_size(path: Path) -> int:
    return len(gzip.decompress(path.read_bytes())) if path.suffix == ".gz" else path.stat().st_size


def two_digits(value: float) -> str:
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.{max(0, 1 - math.floor(math.log10(rounded)))}f}"


def duration(seconds: float) -> str:
    return f"{two_digits(seconds * 1000)} ms" if seconds < 0.995 else f"{two_digits(seconds)} s"


def peers(cases: list[Case]) -> None:
    heading("Command", "Input", "Time", "Peer", "Peer's time", "Ratio", "Target", "Peak heap")
    for case in cases:
        if case.peer is DUCKDB and not shutil.which("duckdb"):
            missed.append("duckdb, which is not installed: run scripts/install-from-conda duckdb duckdb-cli")
            continue
        folder = os.environ.get("INPUTS")
        if folder and Path(folder, case.file).exists():
            path = Path(folder, case.file).resolve()
        else:
            path = generated(case.generator, case.file)
        size = uncompressed_size(path)
        ours, theirs = side_by_side(case.spent(path), [word.replace("{}", str(path)) for word in case.peer])
        heap = peak_heap(case.spent(path))
        row(
            f"`spent {' '.join(case.arguments)}`",
            f"{case.file}, {size / 1e6:.0f} MB",
            duration(ours),
            case.peer_name,
            duration(theirs),
            judged(f"{case.name} ratio", f"{two_digits(theirs / ours)}×", theirs / ours >= case.target),
            f"{case.target:g}×",
            judged(f"{case.name} heap", f"{two_digits(heap / 1e6)} MB", heap < (case.most_heap or case.heap_share * size)),
        )


def start_up() -> None:
    ours, theirs = side_by_side(["spent", str(BENCH.parent / "examples/haskell/wordfreq.prof")], ["jq", "-n", "1"])
    heading("Start-up, on a 7 kB profile", "`jq -n 1`", "Multiple (at most 3)")
    row(f"{ours * 1000:.1f} ms", f"{theirs * 1000:.1f} ms", judged("start-up", f"{ours / theirs:.2f}", ours <= 3 * theirs))


def pages() -> None:
    examples = BENCH.parent / "examples"
    inputs = {
        "the demo": [examples / "r/model.out", examples / "haskell/wordfreq.prof", examples / "futhark/signal.json"],
        "Rprof, 200,000 samples": [generated("rprof", "rprof.out", 10 / 3)],
        "GHC, 265,000 rows": [generated("ghc_text", "ghc.prof")],
    }
    timeline = "1,000 tracks, ten million spans"
    inputs[timeline] = [generated("chrome_trace", "trace.json", 10)]
    files = [WORK / f"page{index}.html" for index in range(len(inputs))]
    for file, paths in zip(files, inputs.values()):
        run(["spent", "report", *map(str, paths), "-o", str(file)])
    loads = json.loads(subprocess.check_output(["node", BENCH / "page_load.mjs", *files[:-1], f"{files[-1]}#tab=timeline"]))["pages"]
    heading("Page of", "Size (under 3 MB, or 10 with the timeline)", "Usable after", "× the demo's (at most 3)", "Zoom frame, median and 95th percentile")
    for name, file, load in zip(inputs, files, loads):
        size, multiple = file.stat().st_size / 1e6, load["usable_ms"] / loads[0]["usable_ms"]
        row(
            name,
            judged(f"size of {name}", f"{size:.2f} MB", size < (10 if name == timeline else 3)),
            f"{load['usable_ms']:.0f} ms",
            judged(f"load of {name}", f"{multiple:.1f}", multiple <= 3),
            f"{load['zoom_frame_median_ms']:.0f} ms, {load['zoom_frame_p95_ms']:.0f} ms",
        )


def script(name: str) -> None:
    if subprocess.run([sys.executable, "-B", BENCH / f"{name}.py"]).returncode != 0:
        missed.append(name)


def main(wanted: list[str]) -> int:
    parts = {"peers": lambda: peers(CASES), "start-up": start_up, "pages": pages}
    parts |= {name: partial(script, name) for name in ("record", "explore", "growth")}
    if unknown := set(wanted) - {*parts, *(case.name for case in CASES)}:
        sys.exit(f"unknown: {', '.join(unknown)}\n{__doc__}")
    WORK.mkdir(parents=True, exist_ok=True)
    if cases := [case for case in CASES if case.name in wanted]:
        peers(cases)
    for name, part in parts.items():
        if name in wanted:
            part()
    if missed:
        print(f"\nMissed: {', '.join(missed)}")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["peers", "start-up", "pages", "record", "explore"]))
