"""Records a job of two nodes as an ordinary user, and one that meets its time limit."""

import json
from pathlib import Path

from agreement import output
from scheduler import sbatch_lines, submit, wait_for_jobs, wait_until

Path("solve.R").write_text("""
solve <- function(seconds) {
  end <- sum(proc.time()[1:2]) + seconds
  while (sum(proc.time()[1:2]) < end) for (i in 1:2e4) sqrt(i)
}
solve(as.numeric(commandArgs(TRUE)) * (1 + as.numeric(Sys.getenv("SLURM_PROCID"))))
""")


def ask(*words):
    return json.loads(output("spent", *words, "--format", "json"))


wide = submit("ann", "wide", sbatch_lines("-N2 -n2 -c3"), "srun spent record -o wide -- Rscript solve.R 1")
wait_for_jobs([wide])
summary = ask("wide")
assert (summary["recording"]["job_id"], summary["recording"]["nodes"]) == (wide, 2), summary["recording"]
assert summary["held"]["cores"] == 6, summary["held"]
for rank, seconds in enumerate([1, 2]):
    rows = ask("top", "wide", "--track", f"rank {rank}", "-n", "0")["rows"]
    total = sum(row["total"] for row in rows if row["name"] == "solve") / 1e6
    assert abs(total - seconds) < 0.25 * seconds, (rank, total)
assert len({row["host"] for row in ask("top", "wide", "--by", "track")["rows"]}) == 2

# At the time limit Slurm sends the same signals as scancel does.
killed = submit("ann", "killed", [], "spent record -o killed -- Rscript solve.R 600")
wait_until("R is sampled", Path("killed/Rprof.out").exists)
output("scancel", killed)
wait_for_jobs([killed])
assert any(row["name"] == "solve" for row in ask("top", "killed", "-n", "0")["rows"])
